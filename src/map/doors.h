/* The named doors of a map, a table or a live map. */
#ifndef PB_MAP_DOORS_H
#define PB_MAP_DOORS_H

#include "base/allocator.h"
#include "runtime/view.h"

/* By rising name, each with rising cells. `items` is one block, which holds those too. */
typedef struct pb_door_list {
    pb_door *items;
    size_t count;
} pb_door_list;

/* Where the next cell and the next name of a list go. */
typedef struct pb_door_room {
    pb_site *cells;
    char *names;
} pb_door_room;

/* Makes an empty list with room for so much. False when out of memory. */
bool pb_reserve_doors(const pb_allocator *from, size_t doors, size_t cells, size_t name_bytes,
                      pb_door_list *list, pb_door_room *room);

/* Returns PB_ERR_DAMAGED or PB_ERR_MEMORY, without a message. Free the items also then. */
pb_status pb_doors_from_table(const pb_view *view, const pb_allocator *from, pb_door_list *list);

/* Returns PB_ERR_ARGUMENT, with the names that there are. */
pb_status pb_find_door(const pb_door_list *list, const char *name, size_t *index, pb_error *error);

/* Sorts doors, and joins those of one name. False when out of memory. It is in origin.c, which the
 * drop-in pair lacks. */
bool pb_copy_doors(const pb_door *doors, size_t count, const pb_allocator *from,
                   pb_door_list *list);

#endif
