/* A row has a run for each time that its order crosses the border between two first moves. Those
 * borders are about as long as the map is wide, and every obstacle or change of terrain bends them.
 * The factors are fitted to game maps, rooms, mazes, scattered obstacles, rasters and roads. */
#include "bake/moves/size_model.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

/* Bytes for each node and unit of width. */
static const double on_open_cells = 0.065, for_obstacles = 4.7, for_terrain = 1.9, on_graphs = 2;

static const double step_seconds = 60e-9;

static void search_all(const pb_map *map, pb_site *queue, bool *seen, pb_map_widths *widths) {
    double squares = 0;
    for (pb_site start = 0; start < map->layout.sites; start++) {
        if (seen[start] || !pb_site_is_open(map, start))
            continue;
        widths->searches++;
        seen[start] = true;
        queue[0] = start;
        for (uint32_t at = 0, level_end = 0, end = 1; at < end; at++) {
            if (at == level_end) {
                squares += (double)(end - at) * (end - at);
                widths->widest = end - at > widths->widest ? end - at : widths->widest;
                level_end = end;
            }
            pb_site site = queue[at];
            for (unsigned left = map->directions ? map->directions[site] : 0; left;
                 left &= left - 1) {
                pb_site to =
                    site + pb_direction_offset((unsigned)__builtin_ctz(left), map->layout.width);
                queue[end] = to;
                end += !seen[to];
                seen[to] = true;
            }
            for (uint32_t arc = map->first_arc ? map->first_arc[site] : 0;
                 map->first_arc && arc < map->first_arc[site + 1]; arc++) {
                queue[end] = map->arc_head[arc];
                end += !seen[map->arc_head[arc]];
                seen[map->arc_head[arc]] = true;
            }
        }
    }
    widths->usual = squares / map->nodes;
}

pb_status pb_measure_widths(const pb_map *map, pb_map_widths *widths, pb_error *error) {
    pb_site *queue = malloc(((size_t)map->nodes + 1) * sizeof *queue);
    bool *seen = calloc(map->layout.sites, sizeof *seen), has_room = queue && seen;
    *widths = (pb_map_widths){0};
    if (has_room)
        search_all(map, queue, seen, widths);
    free(queue);
    free(seen);
    return has_room ? PB_OK : pb_fail_memory(error);
}

static bool is_two_way(const pb_map *map, pb_site site, unsigned direction) {
    return map->directions[site] >> direction & 1 &&
           map->directions[site + pb_direction_offset(direction, map->layout.width)] >>
                   pb_opposite(direction) &
               1;
}

/* Obstacles are counted by Euler's formula. A link makes a loop as one does. */
static double grid_factor(const pb_map *map, double components) {
    uint32_t width = map->layout.width;
    int64_t edges = 0, squares = 0, borders = 0, one_way = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        if (!map->directions[site])
            continue;
        bool east = is_two_way(map, site, PB_EAST), south = is_two_way(map, site, PB_SOUTH);
        edges += east + south;
        one_way += (map->directions[site] >> PB_EAST & 1) +
                   (map->directions[site] >> PB_SOUTH & 1) - east - south;
        squares += east && south && is_two_way(map, site + 1, PB_SOUTH) &&
                   is_two_way(map, site + width, PB_EAST);
        borders += (east && pb_terrain_at(map, site) != pb_terrain_at(map, site + 1)) +
                   (south && pb_terrain_at(map, site) != pb_terrain_at(map, site + width));
    }
    double loops = components - map->nodes + (double)(edges + one_way - squares) + map->arc_count;
    return on_open_cells + for_obstacles * sqrt(fmax(loops, 0) / map->nodes) +
           for_terrain * sqrt((double)borders / map->nodes);
}

pb_status pb_guess_moves(const pb_map *map, double *bytes, double *path_seconds, pb_error *error) {
    pb_map_widths widths;
    pb_status status = pb_measure_widths(map, &widths, error);
    if (status != PB_OK)
        return status;
    double factor = map->directions ? grid_factor(map, widths.searches) : on_graphs;
    *bytes = map->nodes * (PB_LEAST_MOVE_BYTES + widths.usual * factor);
    *path_seconds = step_seconds * map->nodes / widths.usual;
    return PB_OK;
}
