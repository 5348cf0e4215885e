/* Each robot claims the neighbouring cell that is best for it, and whoever stands there must claim
 * another or refuse. A robot with a heading keeps its claim while it turns, and those behind it
 * wait. */
#include "pibt.h"

#include <math.h>
#include <stdlib.h>

bool fleet_open(fleet *all, const pb_map *map, guide *costs, const pb_site *cells, uint32_t count) {
    static const int across[WAYS] = {1, 0, -1, 0}, down[WAYS] = {0, 1, 0, -1};
    const pb_layout *layout = pb_map_layout(map);
    const uint32_t sites = pb_layer_stride(layout);
    *all = (fleet){.layout = layout,
                   .guide = costs,
                   .robots = calloc(count, sizeof(robot)),
                   .count = count,
                   .order = calloc(count, sizeof(uint32_t)),
                   .arrived = calloc(count, sizeof(uint32_t)),
                   .neighbours = calloc(sites, sizeof *all->neighbours),
                   .standing = calloc(sites, sizeof(robot *)),
                   .claiming = calloc(sites, sizeof(robot *)),
                   .queries = calloc(count, WAYS * sizeof(pb_query)),
                   .costs = calloc(count, WAYS * sizeof(double))};
    if (!all->robots || !all->order || !all->arrived || !all->neighbours || !all->standing ||
        !all->claiming || !all->queries || !all->costs)
        return false;
    for (pb_site cell = 0; cell < sites; cell++) {
        for (unsigned way = 0; way < WAYS; way++) {
            pb_site next = pb_layer_site(layout, (int64_t)pb_site_x(layout, cell) + across[way],
                                         (int64_t)pb_site_y(layout, cell) + down[way], 0);
            all->neighbours[cell][way] = pb_map_is_open(map, next) ? next : PB_NO_SITE;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        all->robots[i] = (robot){.cell = cells[i], .next = PB_NO_SITE};
        all->standing[cells[i]] = &all->robots[i];
        all->order[i] = i;
    }
    return true;
}

void fleet_close(fleet *all) {
    free(all->robots);
    free(all->order);
    free(all->arrived);
    free(all->neighbours);
    free(all->standing);
    free(all->claiming);
    free(all->queries);
    free(all->costs);
}

/* All the robots that have moved ask at once, so that the table's waits for memory overlap. */
static void look_up_costs(fleet *all) {
    const pb_site stride = all->layout->compass ? pb_layer_stride(all->layout) : 0;
    const pb_site any_heading = all->layout->layers * stride;
    size_t count = 0;
    for (const robot *one = all->robots; one < all->robots + all->count; one++) {
        for (unsigned way = 0; one->is_stale && way < WAYS; way++) {
            pb_site next = all->neighbours[one->cell][way];
            all->queries[count] = (pb_query){next + way * stride, one->goal + any_heading};
            count += next != PB_NO_SITE;
        }
    }
    guide_costs(all->guide, all->queries, count, all->costs);
    const double *cost = all->costs;
    for (robot *one = all->robots; one < all->robots + all->count; one++) {
        for (unsigned way = 0; one->is_stale && way < WAYS; way++)
            one->costs[way] =
                all->neighbours[one->cell][way] == PB_NO_SITE ? INFINITY : (float)*cost++;
        one->is_stale = false;
    }
}

static void claim(fleet *all, robot *one, pb_site cell) {
    one->next = cell;
    all->claiming[cell] = one;
}

/* Claims a cell for a robot, and returns whether that is another than its own. */
static bool plan(fleet *all, robot *one, bool is_pushed) {
    static const float turns[WAYS] = {0, 1, 2, 1};
    float costs[WAYS], best = INFINITY;
    for (unsigned way = 0; way < WAYS; way++) {
        costs[way] =
            one->costs[way] + (all->layout->compass ? turns[(way - one->heading) % WAYS] : 0);
        best = costs[way] < best ? costs[way] : best;
    }
    /* Unless it must make way, it would rather wait a step than lose more than that. */
    const float worst = is_pushed ? INFINITY : one->cell == one->goal ? 0 : best + 1.5F;
    const unsigned first = random_below(&all->random, WAYS);
    for (;;) {
        unsigned way = first;
        for (unsigned i = 1; i < WAYS; i++)
            way = costs[(first + i) % WAYS] < costs[way] ? (first + i) % WAYS : way;
        if (costs[way] >= worst)
            break;
        one->is_best = costs[way] == best;
        costs[way] = INFINITY;
        const pb_site cell = all->neighbours[one->cell][way];
        robot *other = all->standing[cell];
        if (all->claiming[cell] || (other && other->next == one->cell))
            continue;
        claim(all, one, cell);
        one->way = (uint8_t)way;
        if (!other || other->next != PB_NO_SITE || plan(all, other, true))
            return true;
    }
    claim(all, one, one->cell);
    return false;
}

/* It must face its cell, and whoever stands there must move too. A ring of robots moves as one. */
static bool can_move(const fleet *all, robot *one) {
    if (one->checked_at != all->step) {
        one->checked_at = all->step;
        one->moves = one->next != one->cell && (!all->layout->compass || one->heading == one->way);
        robot *ahead = all->standing[one->next];
        if (one->moves && ahead)
            one->moves = can_move(all, ahead);
    }
    return one->moves;
}

/* A shortest path never doubles back, so a robot that came by one and has a single way on needs to
 * look nothing up. Only the differences of its costs matter. */
static bool follow_aisle(const fleet *all, robot *one) {
    unsigned ways_on = 0;
    for (unsigned way = 0; way < WAYS; way++) {
        const bool is_open = all->neighbours[one->cell][way] != PB_NO_SITE;
        const bool is_back = way == (one->way + 2U) % WAYS;
        one->costs[way] = !is_open ? INFINITY : is_back ? 2 : 0;
        ways_on += is_open && !is_back;
    }
    return ways_on == 1;
}

static void act(fleet *all, robot *one) {
    const bool stays = one->next == one->cell;
    one->action = all->layout->compass ? 'W' : '-';
    if (one->moves) {
        one->action = (all->layout->compass ? "FFFF" : "ESWN")[one->way];
        if (all->standing[one->cell] == one)
            all->standing[one->cell] = NULL;
        all->standing[one->cell = one->next] = one;
        one->is_stale = !one->is_best || !follow_aisle(all, one);
    } else if (!stays && one->heading != one->way) {
        const bool clockwise = (one->heading + WAYS - 1) % WAYS != one->way;
        one->heading = (uint8_t)((one->heading + (clockwise ? 1 : WAYS - 1)) % WAYS);
        one->action = clockwise ? 'R' : 'C';
    }
    if (one->moves || stays) {
        all->claiming[one->next] = NULL;
        one->next = PB_NO_SITE;
    }
}

uint32_t fleet_step(fleet *all) {
    all->step++;
    look_up_costs(all);
    for (uint32_t i = 0; i < all->count; i++)
        if (all->robots[all->order[i]].next == PB_NO_SITE)
            plan(all, &all->robots[all->order[i]], false);
    for (uint32_t i = 0; i < all->count; i++)
        can_move(all, &all->robots[i]);
    for (uint32_t i = 0; i < all->count; i++)
        act(all, &all->robots[i]);

    uint32_t kept = 0, arrivals = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const robot *one = &all->robots[all->order[i]];
        *(one->cell == one->goal ? &all->arrived[arrivals++] : &all->order[kept++]) = all->order[i];
    }
    for (uint32_t i = 0; i < arrivals; i++)
        all->order[kept++] = all->arrived[i];
    return arrivals;
}
