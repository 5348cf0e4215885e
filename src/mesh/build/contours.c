/* Traces the outline of a grid's open cells, or of a triangulation's floor. */
#include "mesh/build/contours.h"

#include "map/map.h"

void pb_contours_clear(pb_contours *outline) {
    free(outline->vertices.items);
    free(outline->ends.items);
    *outline = (pb_contours){0};
}

static bool add_vertex(pb_contours *outline, pb_lattice_point vertex) {
    pb_lattice_point *added = pb_list_extend(&outline->vertices, 1, sizeof *added);
    if (added)
        *added = vertex;
    return added;
}

typedef struct grid_tracer {
    const pb_map *map;
    uint8_t *traced; /* by site: a bit for each heading in which its walls have been followed */
    pb_lattice_point origin;
    int32_t cell;
} grid_tracer;

bool pb_cells_join(const pb_map *map, pb_site site, unsigned direction) {
    return (map->directions[site] >> direction & 1) &&
           (map->directions[site + pb_direction_offset(direction, map->layout.width)] >>
                pb_opposite(direction) &
            1);
}

/* Follows a wall along the sides of cells until it is back. The wall is always in the direction
 * before the heading: north of one who heads east. */
static bool trace_cells(const grid_tracer *tracer, pb_site site, unsigned heading,
                        pb_contours *outline) {
    const pb_map *map = tracer->map;
    uint32_t width = map->layout.width;
    while (!(tracer->traced[site] >> heading & 1)) {
        tracer->traced[site] |= (uint8_t)(1 << heading);
        unsigned wall = (heading + 3) % 4;
        pb_site ahead = site + pb_direction_offset(heading, width);
        bool goes_ahead = pb_cells_join(map, site, heading);
        if (goes_ahead && !pb_cells_join(map, ahead, wall)) {
            site = ahead;
            continue;
        }
        int32_t x = (int32_t)(site % width) + (heading == PB_EAST || heading == PB_SOUTH);
        int32_t y = (int32_t)(site / width) + (heading == PB_SOUTH || heading == PB_WEST);
        if (!add_vertex(outline, (pb_lattice_point){tracer->origin.x + x * tracer->cell,
                                                    tracer->origin.y + y * tracer->cell}))
            return false;
        if (!goes_ahead) {
            heading = (heading + 1) % 4;
            continue;
        }
        site = ahead + pb_direction_offset(wall, width);
        unsigned back = pb_opposite(heading);
        heading = wall;
        if (pb_cells_join(map, site, back)) { /* around the end of a wall without thickness */
            site += pb_direction_offset(back, width);
            heading = back;
        }
    }
    return pb_contours_end_loop(outline);
}

pb_status pb_contours_grid(pb_worker *worker, const pb_map *map, pb_lattice_point origin,
                           int32_t cell, size_t most, pb_contours *outline) {
    grid_tracer tracer = {map, calloc(map->layout.sites, 1), origin, cell};
    pb_status status = tracer.traced ? PB_OK : PB_ERR_MEMORY;
    for (pb_site row = 0; status == PB_OK && row < map->layout.sites; row += map->layout.width) {
        status = outline->vertices.count > most ? PB_ERR_LIMIT : pb_serial_advance(worker, 0);
        for (pb_site site = row; status == PB_OK && site < row + map->layout.width; site++) {
            if (pb_medium_at(map, site) != PB_MEDIUM_LAND)
                continue;
            /* Every loop has a wall to the north or to the west of some cell. */
            for (unsigned wall = PB_WEST; wall <= PB_NORTH; wall++) {
                unsigned heading = (wall + 1) % 4;
                if (!pb_cells_join(map, site, wall) && !(tracer.traced[site] >> heading & 1) &&
                    !trace_cells(&tracer, site, heading, outline))
                    status = PB_ERR_MEMORY;
            }
        }
    }
    free(tracer.traced);
    return status;
}

static bool is_sliver(const pb_lattice_point *vertices, size_t count) {
    pb_int128 twice_area = 0, length = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        twice_area += pb_lattice_side(vertices[0], vertices[before], vertices[i]);
        length += pb_lattice_steps(vertices[before], vertices[i]);
    }
    return twice_area > 0 && twice_area < 2 * length;
}

bool pb_contours_turn(pb_contours *outline, pb_lattice_point from, pb_lattice_point at,
                      pb_lattice_point to) {
    bool straight = pb_lattice_side(at, from, to) == 0 && pb_lattice_along(at, from, to) < 0;
    return straight || add_vertex(outline, at);
}

bool pb_contours_end_loop(pb_contours *outline) {
    size_t first =
        outline->ends.count ? ((size_t *)outline->ends.items)[outline->ends.count - 1] : 0;
    if (is_sliver((pb_lattice_point *)outline->vertices.items + first,
                  outline->vertices.count - first)) {
        outline->vertices.count = first;
        return true;
    }
    size_t *end = pb_list_extend(&outline->ends, 1, sizeof *end);
    if (end)
        *end = outline->vertices.count;
    return end;
}

/* Follows segments from one until it is back. */
static bool trace_edges(const pb_triangulation *triangles, uint32_t start, bool *traced,
                        pb_contours *outline) {
    const pb_half_edge *edges = triangles->edges;
    const pb_lattice_point *vertices = triangles->vertices;
    for (uint32_t edge = start, next; !traced[edge]; edge = next) {
        traced[edge] = true;
        for (next = pb_edge_after(edge); !edges[next].constrained;)
            next = pb_edge_after(edges[next].twin);
        if (!pb_contours_turn(outline, vertices[edges[edge].from], vertices[edges[next].from],
                              vertices[edges[pb_edge_after(next)].from]))
            return false;
    }
    return pb_contours_end_loop(outline);
}

pb_status pb_contours_triangles(const pb_triangulation *triangles, pb_contours *outline) {
    bool *traced = calloc(triangles->triangle_count, 3 * sizeof *traced), has_room = traced;
    for (uint32_t edge = 0; has_room && edge < 3 * triangles->triangle_count; edge++)
        if (triangles->windings[edge / 3] > 0 && triangles->edges[edge].constrained &&
            !traced[edge])
            has_room = trace_edges(triangles, edge, traced, outline);
    free(traced);
    return has_room ? PB_OK : PB_ERR_MEMORY;
}
