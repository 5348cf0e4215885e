/* A map's moves without their directions, which is how regions and spanning trees see them. */
#ifndef PB_INFLUENCE_TREK_EDGES_H
#define PB_INFLUENCE_TREK_EDGES_H

#include <pathbake/engine.h>
#include <pathbake/point.h>

#include "flood/moves.h"
#include "kernels/vec.h"

typedef struct pb_edges {
    pb_map map;              /* a shallow copy */
    pb_reverse_arcs reverse; /* needed only if the map is not symmetric */
} pb_edges;

/* Goes through the moves out of a site and into it, so a neighbour may come twice:
 *
 *     for (pb_edge_cursor edge = pb_edges_at(edges, site); pb_next_edge(edges, &edge);)
 */
typedef struct pb_edge_cursor {
    pb_move_cursor move;
    bool inward;
} pb_edge_cursor;

static inline pb_edge_cursor pb_edges_at(const pb_edges *edges, pb_site site) {
    return (pb_edge_cursor){pb_moves_from(&edges->map, site), false};
}

PB_INLINE bool pb_next_edge(const pb_edges *edges, pb_edge_cursor *edge) {
    if (!edge->inward) {
        if (pb_next_move(&edges->map, &edge->move))
            return true;
        if (edges->map.symmetric)
            return false;
        *edge =
            (pb_edge_cursor){pb_moves_into(&edges->map, &edges->reverse, edge->move.from), true};
    }
    return pb_next_move_into(&edges->map, &edges->reverse, &edge->move);
}

/* The x and y of a source on this site. A graph must have coordinates. */
static inline pb_point pb_source_place(const pb_map *map, pb_site site) {
    if (map->layout.kind == PB_MAP_GRID)
        return (pb_point){pb_site_x(&map->layout, site), pb_site_y(&map->layout, site), 0};
    return (pb_point){map->coordinates[2 * (size_t)site], map->coordinates[2 * (size_t)site + 1],
                      0};
}

/* For a long loop: looks for cancellation at every so many items. */
static inline pb_status pb_check_in(pb_worker *worker, size_t item) {
    return item % 16384 ? PB_OK : pb_advance(worker, 0);
}

#endif
