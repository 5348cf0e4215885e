/* Guides the example's fleet as most planners do: by a breadth-first search from each goal, which
 * is kept, in 16 bits for each open state. It takes only the walls from the library. */
#include "cached_searches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

struct guide {
    uint32_t sites, nodes, headings;
    uint32_t *node_of;     /* by cell */
    uint32_t (*behind)[4]; /* by node: the one from which each way leads to it */
    uint32_t *queue;
    uint16_t **kept, *room; /* by goal's cell */
};

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

guide *guide_open(const pb_map *map, const char *path, pb_error *error) {
    static const int across[4] = {1, 0, -1, 0}, down[4] = {0, 1, 0, -1};
    (void)path;
    (void)error;
    const pb_layout *layout = pb_map_layout(map);
    guide *own = zeroed(1, sizeof *own);
    own->sites = pb_layer_stride(layout);
    own->headings = layout->compass ? 4 : 1;
    own->node_of = zeroed(own->sites, sizeof(uint32_t));
    for (pb_site cell = 0; cell < own->sites; cell++)
        own->node_of[cell] = pb_map_is_open(map, cell) ? own->nodes++ : NONE;
    own->behind = zeroed(own->nodes, sizeof *own->behind);
    for (pb_site cell = 0; cell < own->sites; cell++) {
        for (int way = 0; way < 4 && own->node_of[cell] != NONE; way++) {
            pb_site from = pb_layer_site(layout, (int64_t)pb_site_x(layout, cell) - across[way],
                                         (int64_t)pb_site_y(layout, cell) - down[way], 0);
            own->behind[own->node_of[cell]][way] = from == PB_NO_SITE ? NONE : own->node_of[from];
        }
    }
    own->queue = zeroed(own->nodes, own->headings * sizeof(uint32_t));
    own->room = zeroed(own->nodes, own->headings * sizeof(uint16_t));
    own->kept = zeroed(own->sites, sizeof(uint16_t *));
    return own;
}

void guide_close(guide *own) {
    if (!own)
        return;
    for (pb_site cell = 0; cell < own->sites; cell++)
        free(own->kept[cell]);
    free(own->kept);
    free(own->room);
    free(own->queue);
    free(own->behind);
    free(own->node_of);
    free(own);
}

static inline void visit(uint32_t state, uint16_t cost, uint16_t *costs, uint32_t **end) {
    if (costs[state] == UINT16_MAX) {
        costs[state] = cost;
        *(*end)++ = state;
    }
}

static uint16_t *search(const guide *own, pb_site goal, uint16_t *costs) {
    memset(costs, UINT8_MAX, (size_t)own->nodes * own->headings * sizeof *costs);
    uint32_t *end = own->queue;
    for (uint32_t heading = 0; heading < own->headings; heading++)
        visit(own->node_of[goal] * own->headings + heading, 0, costs, &end);
    if (own->headings == 1) {
        for (const uint32_t *at = own->queue; at < end; at++) {
            const uint32_t *behind = own->behind[*at];
            const uint16_t cost = (uint16_t)(costs[*at] + 1);
            for (int way = 0; way < 4; way++)
                if (behind[way] != NONE)
                    visit(behind[way], cost, costs, &end);
        }
        return costs;
    }
    for (const uint32_t *at = own->queue; at < end; at++) {
        const uint32_t node = *at / 4, heading = *at % 4, behind = own->behind[node][heading];
        const uint16_t cost = (uint16_t)(costs[*at] + 1);
        if (behind != NONE)
            visit(4 * behind + heading, cost, costs, &end);
        visit(4 * node + (heading + 1) % 4, cost, costs, &end);
        visit(4 * node + (heading + 3) % 4, cost, costs, &end);
    }
    return costs;
}

const uint16_t *search_afresh(guide *own, pb_site goal) {
    return search(own, goal, own->room);
}

void guide_costs(guide *own, const pb_query *queries, size_t count, double *costs) {
    for (size_t i = 0; i < count; i++) {
        const pb_site goal = queries[i].to % own->sites, from = queries[i].from;
        if (!own->kept[goal])
            own->kept[goal] =
                search(own, goal, zeroed(own->nodes, own->headings * sizeof(uint16_t)));
        uint16_t cost =
            own->kept[goal][own->node_of[from % own->sites] * own->headings + from / own->sites];
        costs[i] = cost == UINT16_MAX ? INFINITY : cost;
    }
}
