/* Reads a table's doors, and finds a door by its name. */
#include "map/doors.h"

#include <stdio.h>

#include "base/error.h"

enum { NAMES_LISTED = 8 };

bool pb_reserve_doors(const pb_allocator *from, size_t doors, size_t cells, size_t name_bytes,
                      pb_door_list *list, pb_door_room *room) {
    uint64_t bytes = (uint64_t)doors * sizeof(pb_door) + (uint64_t)cells * sizeof(pb_site);
    list->count = 0;
    list->items = bytes + name_bytes < SIZE_MAX / 2
                      ? (pb_door *)pb_allocate(from, (size_t)bytes + name_bytes, 1)
                      : NULL;
    if (!list->items)
        return false;
    room->cells = (pb_site *)(list->items + doors);
    room->names = (char *)(room->cells + cells);
    return true;
}

pb_status pb_doors_from_table(const pb_view *view, const pb_allocator *from, pb_door_list *list) {
    pb_section names = pb_find_section(view->bytes, pb_tag_at(PB_DOOR_TAGS, PB_DOOR_NAMES));
    pb_section cells = pb_find_section(view->bytes, pb_tag_at(PB_DOOR_TAGS, PB_DOOR_CELLS));
    if (!names.count)
        return PB_OK;
    if (names.width != 1 || names.bytes[names.count - 1] || view->map.layout.kind != PB_MAP_GRID)
        return PB_ERR_DAMAGED;
    size_t doors = 0;
    for (uint64_t at = 0; at < names.count; at++)
        doors += !names.bytes[at];
    pb_door_room room;
    if (!pb_reserve_doors(from, doors, (size_t)cells.count, (size_t)names.count, list, &room))
        return PB_ERR_MEMORY;
    const char *name = (const char *)memcpy(room.names, names.bytes, (size_t)names.count);
    for (uint64_t item = 0; list->count < doors; name += strlen(name) + 1) {
        uint64_t count = item < cells.count ? pb_section_item(&cells, item++) : UINT64_MAX;
        if (count > cells.count - item ||
            strcmp(list->count ? list->items[list->count - 1].name : "", name) >= 0)
            return PB_ERR_DAMAGED;
        pb_door door = {name, room.cells, (size_t)count};
        list->items[list->count++] = door;
        for (uint64_t least = 0; count--; least = *room.cells++ + UINT64_C(1)) {
            uint64_t site = pb_section_item(&cells, item++);
            if (site < least || site >= view->map.layout.sites)
                return PB_ERR_DAMAGED;
            *room.cells = (pb_site)site;
        }
    }
    return PB_OK;
}

static int compare_with_door(const void *name, const void *door) {
    return strcmp((const char *)name, ((const pb_door *)door)->name);
}

pb_status pb_find_door(const pb_door_list *list, const char *name, size_t *index, pb_error *error) {
    if (!name)
        return pb_fail(error, PB_ERR_ARGUMENT, "the door's name is NULL");
    if (!list->count)
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no door '%.80s': the map has none", name);
    const pb_door *door =
        (const pb_door *)bsearch(name, list->items, list->count, sizeof *door, compare_with_door);
    if (door) {
        *index = (size_t)(door - list->items);
        return PB_OK;
    }
    char known[NAMES_LISTED * 90] = "";
    for (size_t i = 0; error && i < list->count && i < NAMES_LISTED; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s'%.80s'", i ? ", " : "",
                 list->items[i].name);
    return pb_fail(error, PB_ERR_ARGUMENT, "there is no door '%.80s'; the map has %s%s", name,
                   known, list->count > NAMES_LISTED ? " and more" : "");
}
