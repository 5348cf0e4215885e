/* Dijkstra's algorithm with a binary heap, written to be obviously right rather than fast. */
#include "search/verifier.h"

#include <stdlib.h>

#include "base/error.h"

typedef struct adjacency {
    size_t *first; /* by site, and one more */
    pb_site *neighbour;
    pb_weight *weight;
} adjacency;

struct pb_verifier {
    const pb_map *map;
    adjacency forward, reverse;
};

static bool list_moves(const pb_map *map, bool reversed, adjacency *list) {
    uint32_t sites = map->layout.sites;
    list->first = calloc((size_t)sites + 1, sizeof *list->first);
    if (!list->first)
        return false;
    for (pb_site site = 0; site < sites; site++)
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            list->first[reversed ? move.to : site]++;
    for (pb_site site = 0; site < sites; site++)
        list->first[site + 1] += list->first[site];

    list->neighbour = calloc(list->first[sites] + 1, sizeof *list->neighbour);
    list->weight = calloc(list->first[sites] + 1, sizeof *list->weight);
    if (!list->neighbour || !list->weight)
        return false;
    /* Each entry of `first` is now the end of its site's moves, and falls to their start. */
    for (pb_site site = 0; site < sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
            size_t at = --list->first[reversed ? move.to : site];
            list->neighbour[at] = reversed ? site : move.to;
            list->weight[at] = move.weight;
        }
    }
    return true;
}

static void free_adjacency(adjacency *list) {
    free(list->first);
    free(list->neighbour);
    free(list->weight);
}

pb_status pb_verifier_create(const pb_map *map, pb_verifier **verifier, pb_error *error) {
    *verifier = NULL;
    pb_verifier *made = calloc(1, sizeof *made);
    if (!made || !list_moves(map, false, &made->forward) ||
        !list_moves(map, true, &made->reverse)) {
        pb_verifier_destroy(made);
        return pb_fail_memory(error);
    }
    made->map = map;
    *verifier = made;
    return PB_OK;
}

void pb_verifier_destroy(pb_verifier *verifier) {
    if (!verifier)
        return;
    free_adjacency(&verifier->forward);
    free_adjacency(&verifier->reverse);
    free(verifier);
}

/* The sites that are reached but not settled, lightest first. */
typedef struct heap {
    const pb_weight *weights; /* by site */
    pb_site *sites;
    uint32_t *place; /* by site, for those in the heap */
    uint32_t count;
} heap;

size_t pb_verifier_scratch_bytes(const pb_verifier *verifier) {
    return ((size_t)verifier->map->layout.sites + 1) * (sizeof(pb_site) + sizeof(uint32_t));
}

static void put(heap *queue, uint32_t place, pb_site site) {
    queue->sites[place] = site;
    queue->place[site] = place;
}

static pb_weight weight_in(const heap *queue, uint32_t place) {
    return queue->weights[queue->sites[place]];
}

static void sift_up(heap *queue, uint32_t place, pb_site site) {
    while (place > 0 && weight_in(queue, (place - 1) / 2) > queue->weights[site]) {
        put(queue, place, queue->sites[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    put(queue, place, site);
}

static pb_site pop(heap *queue) {
    pb_site lightest = queue->sites[0], last = queue->sites[--queue->count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < queue->count; child = 2 * place + 1) {
        if (child + 1 < queue->count && weight_in(queue, child + 1) < weight_in(queue, child))
            child++;
        if (weight_in(queue, child) >= queue->weights[last])
            break;
        put(queue, place, queue->sites[child]);
        place = child;
    }
    put(queue, place, last);
    return lightest;
}

/* Whether a state is that site, or a heading of a site that has any. */
static bool is_meant(const pb_verifier *verifier, pb_site site, pb_site state) {
    const pb_layout *layout = &verifier->map->layout;
    return state == site || (pb_has_any_heading(layout, site) &&
                             pb_site_cell(layout, state) == pb_site_cell(layout, site));
}

pb_weight pb_verifier_weight_at(const pb_verifier *verifier, const pb_weight *weights_by_site,
                                pb_site site) {
    const pb_layout *layout = &verifier->map->layout;
    if (site < layout->sites)
        return weights_by_site[site];
    pb_weight least = PB_WEIGHT_FAR;
    for (pb_site state = site - layout->sites; state < layout->sites;
         state += pb_layer_stride(layout))
        if (is_meant(verifier, site, state) && weights_by_site[state] < least)
            least = weights_by_site[state];
    return least;
}

void pb_verifier_flood(const pb_verifier *verifier, pb_site site, bool towards,
                       pb_weight *weights_by_site, void *scratch) {
    const adjacency *list = towards ? &verifier->reverse : &verifier->forward;
    uint32_t sites = verifier->map->layout.sites;
    for (pb_site other = 0; other < sites; other++)
        weights_by_site[other] = PB_WEIGHT_FAR;
    if (!pb_map_is_open(verifier->map, site))
        return;

    heap queue = {weights_by_site, scratch, (uint32_t *)scratch + sites, 0};
    for (pb_site state = site < sites ? site : 0; state < sites && state <= site; state++) {
        if (is_meant(verifier, site, state)) {
            weights_by_site[state] = 0;
            put(&queue, queue.count++, state);
        }
    }
    while (queue.count > 0) {
        pb_site here = pop(&queue);
        for (size_t i = list->first[here]; i < list->first[here + 1]; i++) {
            pb_site next = list->neighbour[i];
            pb_weight weight = weights_by_site[here] + list->weight[i];
            if (weight >= weights_by_site[next])
                continue;
            bool is_new = weights_by_site[next] == PB_WEIGHT_FAR;
            weights_by_site[next] = weight;
            sift_up(&queue, is_new ? queue.count++ : queue.place[next], next);
        }
    }
}

pb_weight pb_verifier_step(const pb_verifier *verifier, pb_site from, pb_site to) {
    const adjacency *list = &verifier->forward;
    pb_weight cheapest = PB_WEIGHT_FAR;
    if (from >= verifier->map->layout.sites)
        return cheapest;
    for (size_t i = list->first[from]; i < list->first[from + 1]; i++)
        if (list->neighbour[i] == to && list->weight[i] < cheapest)
            cheapest = list->weight[i];
    return cheapest;
}

pb_path_verdict pb_verifier_check_path(const pb_verifier *verifier, pb_site from, pb_site to,
                                       const pb_site *sites, size_t length, pb_weight weight) {
    if (length == 0 || !is_meant(verifier, from, sites[0]) ||
        !is_meant(verifier, to, sites[length - 1]) || sites[0] >= verifier->map->layout.sites ||
        !pb_map_is_open(verifier->map, from))
        return PB_PATH_WRONG_ENDS;
    pb_weight left = weight; /* counting down cannot overflow, however long the path */
    for (size_t i = 1; i < length; i++) {
        pb_weight step = pb_verifier_step(verifier, sites[i - 1], sites[i]);
        if (step == PB_WEIGHT_FAR)
            return PB_PATH_ILLEGAL_STEP;
        if (step > left)
            return PB_PATH_WRONG_WEIGHT;
        left -= step;
    }
    return left == 0 ? PB_PATH_RIGHT : PB_PATH_WRONG_WEIGHT;
}
