/* Makes up coordinates for a graph that has none, so that it can be watched. */
#include <stdlib.h>

#include "agents/simulation.h"

enum { SIDE = 1000 };

/* Breadth-first order keeps the children of neighbours together, so few arcs cross. */
double *pb_lay_out_graph(const pb_map *map, pb_site root) {
    size_t sites = map->layout.sites;
    double *xy = calloc(2 * sites, sizeof *xy);
    pb_site *queue = calloc(sites, sizeof *queue);
    bool *seen = calloc(sites, sizeof *seen);
    if (!xy || !queue || !seen) {
        free(xy);
        xy = NULL;
    }
    size_t placed = 0, queued = 0, columns = 0;
    for (pb_site unseen = 0; xy && placed < sites; columns++) {
        if (placed == queued) {
            while (seen[root])
                root = unseen++;
            seen[root] = true;
            queue[queued++] = root;
        }
        for (size_t first = placed, end = queued; placed < end; placed++) {
            pb_site site = queue[placed];
            xy[2 * (size_t)site] = (double)columns;
            xy[2 * (size_t)site + 1] =
                SIDE * ((double)(placed - first) + 0.5) / (double)(end - first);
            for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
                if (!seen[move.to])
                    queue[queued++] = move.to;
                seen[move.to] = true;
            }
        }
    }
    for (size_t site = 0; xy && site < sites; site++)
        xy[2 * site] = SIDE * (xy[2 * site] + 0.5) / (double)columns;
    free(queue);
    free(seen);
    return xy;
}
