/* The cells where robots start, and those that they are sent to. */
#ifndef FLEET_LISTS_H
#define FLEET_LISTS_H

#include <pathbake/map.h>

typedef struct stop {
    pb_site cell;
    bool ends_row;
} stop;

typedef struct stop_list {
    stop *stops; /* the owner frees them */
    size_t count, capacity;
} stop_list;

/* Each adds at least one stop to an empty list, or prints why not and returns false. */

/* An .agents or .tasks file of the League of Robot Runners: comments after #, the number of rows,
 * and on each row cells as y * width + x, with commas between them. */
bool read_stops(const char *path, const pb_map *map, stop_list *list);

/* Distinct open cells. */
bool draw_starts(const pb_map *map, size_t count, stop_list *list);

/* Rows of a pick-up, S, and a delivery, E. Any open cell stands in for a kind that the map lacks.
 */
bool draw_tasks(const char *map_path, size_t count, stop_list *list);

#endif
