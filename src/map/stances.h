/* The places from which a large agent covers a cell. It takes a link from any stance over one end
 * to any over the other. */
#ifndef PB_MAP_STANCES_H
#define PB_MAP_STANCES_H

#include <pathbake/rules.h>

/* A rectangle of sites. The agent need not fit at them. */
typedef struct pb_stances {
    pb_site first;
    uint32_t columns, count, stride;
} pb_stances;

/* An agent of size 1 has the one stance, also on a graph. */
static inline pb_stances pb_stances_over(const pb_layout *layout, uint32_t size, pb_site cell) {
    pb_stances stances = {cell, 1, 1, layout->width};
    if (size <= 1)
        return stances;
    uint32_t x = pb_site_x(layout, cell), y = pb_site_y(layout, cell);
    uint32_t back = x < size ? x : size - 1, up = y < size ? y : size - 1;
    stances.first -= up * layout->width + back;
    stances.columns += back;
    stances.count = stances.columns * (up + 1);
    return stances;
}

static inline pb_site pb_stance(const pb_stances *stances, uint32_t index) {
    return stances->first + index / stances->columns * stances->stride + index % stances->columns;
}

/* The moves that one link gives, among which may be loops. */
typedef struct pb_link_ways {
    pb_stances tails, heads;
    uint64_t count;
} pb_link_ways;

static inline pb_link_ways pb_ways_of_link(const pb_layout *layout, uint32_t size, pb_site from,
                                           pb_site to) {
    pb_link_ways ways = {pb_stances_over(layout, size, from), pb_stances_over(layout, size, to), 0};
    ways.count = from == to ? 0 : (uint64_t)ways.tails.count * ways.heads.count;
    return ways;
}

static inline pb_query pb_link_way(const pb_link_ways *ways, uint64_t index) {
    pb_query move = {pb_stance(&ways->tails, (uint32_t)(index / ways->heads.count)),
                     pb_stance(&ways->heads, (uint32_t)(index % ways->heads.count))};
    return move;
}

#endif
