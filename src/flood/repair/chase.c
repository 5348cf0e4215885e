/* A flood to a moving goal.
 *
 * Each site has a next step, and the steps form a tree whose root is the goal. When the goal moves,
 * the way from the old goal to the new joins the tree, and its weight is added to one offset that
 * every site's weight includes. So all weights rise at once and remain those of real paths, and
 * relaxing only ever lowers them. */
#include <pathbake/chase.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/site_heap.h"
#include "base/sized.h"
#include "flood/moves.h"
#include "map/layers/layers.h"

/* Weights and a link to a neighbour, by site. */
typedef struct tree {
    int64_t *weights;
    uint32_t *links; /* the neighbour plus 1, so that 0 is a site outside the tree */
} tree;

struct pb_chase {
    const pb_map *map;
    pb_reverse_arcs reverse;
    void *reverse_memory;
    pb_site goal;
    tree steps;     /* with weights less the offset: from -offset to below PB_WEIGHT_FAR */
    int64_t offset; /* at most PB_WEIGHT_FAR between calls */

    /* Sites whose weight has yet to spread. Each move of the goal starts the near wave again from
     * the goal, so on its own it would never get far. The far wave is left to run to its end. */
    pb_site_heap near, far;
    bool fars_turn;

    /* For the search from the old goal. Its tree is empty between calls. */
    tree search;
    pb_site_heap open;
    pb_site *seen;
};

static bool allocate(pb_chase *chase) {
    size_t sites = (size_t)chase->map->layout.sites + 1;
    bool done = true;
    tree *trees[] = {&chase->steps, &chase->search};
    for (size_t i = 0; i < 2; i++) {
        *trees[i] = (tree){malloc(sites * sizeof(int64_t)), calloc(sites, sizeof(uint32_t))};
        done = done && trees[i]->weights && trees[i]->links;
    }
    pb_site_heap *heaps[] = {&chase->near, &chase->far, &chase->open};
    for (size_t i = 0; i < 3; i++) {
        heaps[i]->entries = calloc(sites, sizeof(pb_site_entry));
        done = done && heaps[i]->entries;
    }
    chase->near.places = chase->far.places = calloc(sites, sizeof(uint32_t));
    chase->open.places = calloc(sites, sizeof(uint32_t));
    chase->seen = calloc(sites, sizeof(pb_site));
    chase->reverse_memory = malloc(pb_reverse_arcs_bytes(chase->map) + 1);
    return done && chase->near.places && chase->open.places && chase->seen && chase->reverse_memory;
}

pb_status pb_chase_create(const pb_map *map, pb_chase **chase, pb_error *error) {
    if (chase)
        *chase = NULL;
    if (!map || !chase)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map and chase must not be NULL");
    if (map->layout.compass)
        return pb_refuse_layers(&map->layout, "a chase", error);
    pb_chase *made = malloc(sizeof *made);
    if (made)
        *made = (pb_chase){.map = map, .goal = PB_NO_SITE};
    if (!made || !allocate(made)) {
        pb_chase_destroy(made);
        return pb_fail_memory(error);
    }
    made->reverse = pb_reverse_arcs_build(map, made->reverse_memory);
    *chase = made;
    return PB_OK;
}

void pb_chase_destroy(pb_chase *chase) {
    if (!chase)
        return;
    free(chase->reverse_memory);
    free(chase->steps.weights);
    free(chase->steps.links);
    free(chase->near.entries);
    free(chase->near.places);
    free(chase->far.entries);
    free(chase->search.weights);
    free(chase->search.links);
    free(chase->open.entries);
    free(chase->open.places);
    free(chase->seen);
    free(chase);
}

static bool improves(const tree *t, pb_site site, int64_t weight) {
    return !t->links[site] || weight < t->weights[site];
}

static void attach(const tree *t, pb_site site, pb_site neighbour, int64_t weight) {
    t->weights[site] = weight;
    t->links[site] = neighbour + 1;
}

static void set_step(pb_chase *chase, pb_site_heap *wave, pb_site site, pb_site next,
                     int64_t weight) {
    pb_site_heap *other = wave == &chase->near ? &chase->far : &chase->near;
    if (pb_site_heap_has(other, site))
        pb_site_heap_take(other, other->places[site]);
    attach(&chase->steps, site, next, weight);
    pb_site_heap_offer(wave, site, weight);
}

static void spread(pb_chase *chase, pb_site_heap *wave) {
    pb_site_entry from = pb_site_heap_take(wave, 0);
    for (pb_move_cursor move = pb_moves_into(chase->map, &chase->reverse, from.site);
         pb_next_move_into(chase->map, &chase->reverse, &move);) {
        int64_t weight = from.key + (int64_t)move.weight;
        if (improves(&chase->steps, move.to, weight))
            set_step(chase, wave, move.to, from.site, weight);
    }
}

bool pb_chase_relax(pb_chase *chase, uint64_t budget) {
    for (; budget > 0 && (chase->near.count || chase->far.count); budget--) {
        chase->fars_turn = chase->far.count && (!chase->fars_turn || !chase->near.count);
        spread(chase, chase->fars_turn ? &chase->far : &chase->near);
    }
    return !chase->near.count && !chase->far.count;
}

/* Dijkstra from the present goal, until it settles `target`. Returns how many sites it saw. */
static size_t search_for(pb_chase *chase, pb_site target) {
    size_t seen = 0;
    chase->seen[seen++] = chase->goal;
    attach(&chase->search, chase->goal, chase->goal, 0);
    chase->open.count = 0;
    pb_site_heap_offer(&chase->open, chase->goal, 0);
    while (chase->open.count && improves(&chase->search, target, chase->open.entries[0].key)) {
        pb_site_entry from = pb_site_heap_take(&chase->open, 0);
        for (pb_move_cursor move = pb_moves_from(chase->map, from.site);
             pb_next_move(chase->map, &move);) {
            int64_t weight = from.key + (int64_t)move.weight;
            if (!improves(&chase->search, move.to, weight))
                continue;
            if (!chase->search.links[move.to])
                chase->seen[seen++] = move.to;
            attach(&chase->search, move.to, from.site, weight);
            pb_site_heap_offer(&chase->open, move.to, weight);
        }
    }
    return seen;
}

/* Points the sites of the way that was found at the new goal. */
static void join(pb_chase *chase, pb_site goal) {
    if (!chase->far.count) {
        pb_site_heap idle = chase->far;
        chase->far = chase->near;
        chase->near = idle;
    }
    for (pb_site site = goal, next = goal; next != chase->goal;
         next = site, site = chase->search.links[site] - 1)
        set_step(chase, &chase->near, site, next, -chase->search.weights[site] - chase->offset);
    chase->offset += chase->search.weights[goal];
}

/* Takes the offset into the weights before it can overflow. Only exact ones are sure to fit. */
static void fold_offset(pb_chase *chase) {
    pb_chase_relax(chase, UINT64_MAX);
    for (pb_site site = 0; site < chase->map->layout.sites; site++)
        if (chase->steps.links[site])
            chase->steps.weights[site] += chase->offset;
    chase->offset = 0;
}

static void restart(pb_chase *chase, pb_site goal) {
    if (chase->goal != PB_NO_SITE)
        memset(chase->steps.links, 0, chase->map->layout.sites * sizeof *chase->steps.links);
    chase->near.count = chase->far.count = 0;
    chase->offset = 0;
    set_step(chase, &chase->near, goal, goal, 0);
}

pb_status pb_chase_move_goal(pb_chase *chase, pb_site goal, pb_chase_move *move, pb_error *error) {
    const pb_layout *layout = &chase->map->layout;
    if (goal >= layout->sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "the goal is outside the map");
    if (!pb_site_is_open(chase->map, goal))
        return pb_fail(error, PB_ERR_ARGUMENT, "the goal's cell %s is blocked",
                       pb_name_cell(layout, goal).text);
    pb_chase_move whole = {.size = sizeof whole};
    if (goal != chase->goal) {
        whole.searched = chase->goal == PB_NO_SITE ? 0 : search_for(chase, goal);
        whole.restarted = !chase->search.links[goal];
        if (whole.restarted)
            restart(chase, goal);
        else
            join(chase, goal);
        for (size_t i = 0; i < whole.searched; i++)
            chase->search.links[chase->seen[i]] = 0;
        chase->goal = goal;
    }
    if (chase->offset > (int64_t)PB_WEIGHT_FAR)
        fold_offset(chase);
    pb_copy_sized(move, &whole);
    return PB_OK;
}

pb_site pb_chase_step(const pb_chase *chase, pb_site site) {
    return site < chase->map->layout.sites ? chase->steps.links[site] - 1 : PB_NO_SITE;
}

double pb_chase_cost(const pb_chase *chase, pb_site site) {
    if (pb_chase_step(chase, site) == PB_NO_SITE)
        return INFINITY;
    return (double)(chase->steps.weights[site] + chase->offset) / chase->map->scale;
}
