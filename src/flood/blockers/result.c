/* Gives out what the search for blockers found. */
#include "flood/blockers/bridging.h"

void pb_blockers_destroy(pb_blockers *blockers) {
    if (!blockers)
        return;
    free(blockers->cells.items);
    free(blockers->bridges.items);
    free(blockers);
}

double pb_blockers_cost(const pb_blockers *blockers) {
    return blockers->cost;
}

const pb_site *pb_blockers_cells(const pb_blockers *blockers, size_t *count) {
    *count = blockers->cells.count;
    return blockers->cells.items;
}

const pb_bridge *pb_blockers_bridges(const pb_blockers *blockers, size_t *count) {
    *count = blockers->bridges.count;
    return blockers->bridges.items;
}
