/* Traces the parts of an untangled sketch that have a positive winding number.
 *
 * Around a dot, and from dot to dot, the number changes only by the strokes that are passed. So one
 * ray for each connected group of strokes settles all of them, and no triangulation is needed. */
#include "mesh/build/outline.h"

enum { STROKES_BETWEEN_CHECKS = 4096 };

/* All strokes between two dots, as seen from one of those. */
typedef struct spoke {
    uint32_t to;
    int32_t winding; /* as a stroke's */
    int32_t left;    /* the winding number on its left, less that around its group */
} spoke;

typedef struct hub {
    uint32_t first, count; /* its spokes, counter-clockwise from the west */
    uint32_t group;        /* PB_NO_INDEX until it is reached */
} hub;

/* The ray that leaves a group westwards from its lowest dot. */
typedef struct ray {
    pb_dot start;
    uint32_t group;
} ray;

typedef struct web {
    const pb_dot *dots;
    uint32_t dot_count, group_count;
    hub *hubs;
    spoke *spokes;
    ray *rays;
    int32_t *around; /* by group: the winding number just outside it */
} web;

static bool is_lower(pb_dot a, pb_dot b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

static bool comes_before(pb_dot centre, pb_dot a, pb_dot b) {
    bool a_lower = is_lower(a, centre);
    return a_lower != is_lower(b, centre) ? a_lower : pb_dot_side(centre, a, b) > 0;
}

static void add_spoke(web *w, uint32_t from, uint32_t to, int32_t winding) {
    hub *at = &w->hubs[from];
    spoke *spokes = w->spokes + at->first;
    for (uint32_t i = 0; i < at->count; i++)
        if (spokes[i].to == to) {
            spokes[i].winding += winding;
            return;
        }
    uint32_t place = at->count++;
    for (; place && comes_before(w->dots[from], w->dots[to], w->dots[spokes[place - 1].to]);
         place--)
        spokes[place] = spokes[place - 1];
    spokes[place] = (spoke){to, winding, 0};
}

static void add_spokes(web *w, const pb_stroke *strokes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        w->hubs[strokes[i].from].count++;
        w->hubs[strokes[i].to].count++;
    }
    for (uint32_t dot = 0, first = 0; dot < w->dot_count; dot++) {
        uint32_t room = w->hubs[dot].count;
        w->hubs[dot] = (hub){first, 0, PB_NO_INDEX};
        first += room;
    }
    for (size_t i = 0; i < count; i++) {
        add_spoke(w, strokes[i].from, strokes[i].to, strokes[i].winding);
        add_spoke(w, strokes[i].to, strokes[i].from, -strokes[i].winding);
    }
}

/* The place among a dot's spokes of the one that leads to another dot. */
static uint32_t find_spoke(const web *w, uint32_t from, uint32_t to) {
    uint32_t place = 0;
    while (w->spokes[w->hubs[from].first + place].to != to)
        place++;
    return place;
}

/* Numbers all of a hub's spokes, given the number on the right of one. */
static void number_hub(web *w, uint32_t dot, uint32_t place, int32_t number) {
    hub *at = &w->hubs[dot];
    at->group = w->group_count;
    for (uint32_t i = 0; i < at->count; i++, place = place + 1 < at->count ? place + 1 : 0) {
        spoke *next = &w->spokes[at->first + place];
        next->left = number += next->winding;
    }
}

/* Numbers the group of `seed`, and aims its ray. `queue` has room for every dot. */
static void number_group(web *w, uint32_t seed, uint32_t *queue) {
    uint32_t count = 0, lowest = queue[count++] = seed;
    number_hub(w, seed, 0, 0);
    for (uint32_t done = 0; done < count; done++) {
        uint32_t dot = queue[done];
        lowest = is_lower(w->dots[dot], w->dots[lowest]) ? dot : lowest;
        for (uint32_t i = 0; i < w->hubs[dot].count; i++) {
            spoke out = w->spokes[w->hubs[dot].first + i];
            if (w->hubs[out.to].group != PB_NO_INDEX)
                continue;
            number_hub(w, out.to, find_spoke(w, out.to, dot), out.left);
            queue[count++] = out.to;
        }
    }
    spoke first = w->spokes[w->hubs[lowest].first];
    w->around[w->group_count] = first.winding - first.left;
    w->rays[w->group_count] = (ray){w->dots[lowest], w->group_count};
    w->group_count++;
}

static int compare_rays(const void *left, const void *right) {
    const ray *a = left, *b = right;
    return (a->start.y > b->start.y) - (a->start.y < b->start.y);
}

/* The first of the sorted rays that is at this height or above. */
static const ray *first_ray(const web *w, int32_t y) {
    const ray *first = w->rays;
    for (uint32_t count = w->group_count; count > 1; count -= count / 2)
        first += first[count / 2 - 1].start.y < y ? count / 2 : 0;
    return first + (first->start.y < y);
}

static pb_status cast_rays(web *w, const pb_sketch *sketch) {
    const pb_stroke *strokes = sketch->strokes.items;
    const ray *end = w->rays + w->group_count;
    qsort(w->rays, w->group_count, sizeof *w->rays, compare_rays);
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < sketch->strokes.count; i++) {
        pb_dot from = w->dots[strokes[i].from], to = w->dots[strokes[i].to];
        bool falls = to.y < from.y;
        pb_dot low = falls ? to : from, high = falls ? from : to;
        int32_t winding = falls ? strokes[i].winding : -strokes[i].winding;
        for (const ray *r = low.y < high.y ? first_ray(w, low.y) : end;
             r < end && r->start.y < high.y; r++)
            w->around[r->group] += pb_dot_side(low, high, r->start) < 0 ? winding : 0;
        if (i % STROKES_BETWEEN_CHECKS == 0)
            status = pb_advance(sketch->worker, 0);
    }
    return status;
}

static bool is_wall(const spoke *edge, int32_t around) {
    return edge->left + around > 0 && edge->left + around - edge->winding <= 0;
}

/* Follows walls from a spoke until it is back. */
static bool trace_loop(const web *w, uint32_t from, uint32_t index, bool *traced,
                       pb_outline *outline) {
    int32_t around = w->around[w->hubs[from].group];
    while (!traced[index]) {
        traced[index] = true;
        uint32_t dot = w->spokes[index].to, place = find_spoke(w, dot, from);
        do {
            place = (place ? place : w->hubs[dot].count) - 1;
            index = w->hubs[dot].first + place;
        } while (!is_wall(&w->spokes[index], around));
        if (!pb_outline_turn(outline, w->dots[from], w->dots[dot], w->dots[w->spokes[index].to]))
            return false;
        from = dot;
    }
    return pb_outline_end_loop(outline);
}

static bool trace_loops(const web *w, bool *traced, pb_outline *outline) {
    for (uint32_t dot = 0; dot < w->dot_count; dot++) {
        hub at = w->hubs[dot];
        for (uint32_t i = at.first; i < at.first + at.count; i++)
            if (!traced[i] && is_wall(&w->spokes[i], w->around[at.group]) &&
                !trace_loop(w, dot, i, traced, outline))
                return false;
    }
    return true;
}

pb_status pb_outline_sketch(const pb_sketch *sketch, pb_outline *outline) {
    size_t dots = sketch->dots.count, spokes = 2 * sketch->strokes.count;
    if (!spokes)
        return PB_OK;
    web w = {.dots = sketch->dots.items,
             .dot_count = (uint32_t)dots,
             .hubs = calloc(dots, sizeof *w.hubs),
             .spokes = calloc(spokes, sizeof *w.spokes),
             .rays = malloc(dots * sizeof *w.rays),
             .around = malloc(dots * sizeof *w.around)};
    uint32_t *queue = malloc(dots * sizeof *queue);
    bool *traced = calloc(spokes, sizeof *traced);
    pb_status status = PB_ERR_MEMORY;
    if (w.hubs && w.spokes && w.rays && w.around && queue && traced) {
        add_spokes(&w, sketch->strokes.items, sketch->strokes.count);
        for (uint32_t dot = 0; dot < dots; dot++)
            if (w.hubs[dot].count && w.hubs[dot].group == PB_NO_INDEX)
                number_group(&w, dot, queue);
        status = cast_rays(&w, sketch);
    }
    if (status == PB_OK && !trace_loops(&w, traced, outline))
        status = PB_ERR_MEMORY;
    free(w.hubs);
    free(w.spokes);
    free(w.rays);
    free(w.around);
    free(queue);
    free(traced);
    return status;
}
