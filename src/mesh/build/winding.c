/* Traces the parts of an untangled PSLG that have a positive winding number.
 *
 * Around a vertex, and from vertex to vertex, the number changes only by the segments that are
 * passed. So one ray for each connected group of segments settles all of them, and no triangulation
 * is needed. */
#include "mesh/build/contours.h"

enum { SEGMENTS_BETWEEN_CHECKS = 4096 };

/* All segments between two vertices, as seen from one of those. */
typedef struct spoke {
    uint32_t to;
    int32_t winding; /* as a segment's */
    int32_t left;    /* the winding number on its left, less that around its group */
} spoke;

typedef struct hub {
    uint32_t first, count; /* its spokes, counter-clockwise from the west */
    uint32_t group;        /* PB_NO_INDEX until it is reached */
} hub;

/* The ray that leaves a group westwards from its lowest vertex. */
typedef struct ray {
    pb_lattice_point start;
    uint32_t group;
} ray;

typedef struct web {
    const pb_lattice_point *vertices;
    uint32_t vertex_count, group_count;
    hub *hubs;
    spoke *spokes;
    ray *rays;
    int32_t *around; /* by group: the winding number just outside it */
} web;

static bool is_lower(pb_lattice_point a, pb_lattice_point b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

static bool comes_before(pb_lattice_point centre, pb_lattice_point a, pb_lattice_point b) {
    bool a_lower = is_lower(a, centre);
    return a_lower != is_lower(b, centre) ? a_lower : pb_lattice_side(centre, a, b) > 0;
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
    for (; place &&
           comes_before(w->vertices[from], w->vertices[to], w->vertices[spokes[place - 1].to]);
         place--)
        spokes[place] = spokes[place - 1];
    spokes[place] = (spoke){to, winding, 0};
}

static void add_spokes(web *w, const pb_pslg_segment *segments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        w->hubs[segments[i].from].count++;
        w->hubs[segments[i].to].count++;
    }
    for (uint32_t vertex = 0, first = 0; vertex < w->vertex_count; vertex++) {
        uint32_t room = w->hubs[vertex].count;
        w->hubs[vertex] = (hub){first, 0, PB_NO_INDEX};
        first += room;
    }
    for (size_t i = 0; i < count; i++) {
        add_spoke(w, segments[i].from, segments[i].to, segments[i].winding);
        add_spoke(w, segments[i].to, segments[i].from, -segments[i].winding);
    }
}

/* The place among a vertex's spokes of the one that leads to another vertex. */
static uint32_t find_spoke(const web *w, uint32_t from, uint32_t to) {
    uint32_t place = 0;
    while (w->spokes[w->hubs[from].first + place].to != to)
        place++;
    return place;
}

/* Numbers all of a hub's spokes, given the number on the right of one. */
static void number_hub(web *w, uint32_t vertex, uint32_t place, int32_t number) {
    hub *at = &w->hubs[vertex];
    at->group = w->group_count;
    for (uint32_t i = 0; i < at->count; i++, place = place + 1 < at->count ? place + 1 : 0) {
        spoke *next = &w->spokes[at->first + place];
        next->left = number += next->winding;
    }
}

/* Numbers the group of `seed`, and aims its ray. `queue` has room for every vertex. */
static void number_group(web *w, uint32_t seed, uint32_t *queue) {
    uint32_t count = 0, lowest = queue[count++] = seed;
    number_hub(w, seed, 0, 0);
    for (uint32_t done = 0; done < count; done++) {
        uint32_t vertex = queue[done];
        lowest = is_lower(w->vertices[vertex], w->vertices[lowest]) ? vertex : lowest;
        for (uint32_t i = 0; i < w->hubs[vertex].count; i++) {
            spoke out = w->spokes[w->hubs[vertex].first + i];
            if (w->hubs[out.to].group != PB_NO_INDEX)
                continue;
            number_hub(w, out.to, find_spoke(w, out.to, vertex), out.left);
            queue[count++] = out.to;
        }
    }
    spoke first = w->spokes[w->hubs[lowest].first];
    w->around[w->group_count] = first.winding - first.left;
    w->rays[w->group_count] = (ray){w->vertices[lowest], w->group_count};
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

static pb_status cast_rays(web *w, const pb_pslg *pslg) {
    const pb_pslg_segment *segments = pslg->segments.items;
    const ray *end = w->rays + w->group_count;
    qsort(w->rays, w->group_count, sizeof *w->rays, compare_rays);
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < pslg->segments.count; i++) {
        pb_lattice_point from = w->vertices[segments[i].from], to = w->vertices[segments[i].to];
        bool falls = to.y < from.y;
        pb_lattice_point low = falls ? to : from, high = falls ? from : to;
        int32_t winding = falls ? segments[i].winding : -segments[i].winding;
        for (const ray *r = low.y < high.y ? first_ray(w, low.y) : end;
             r < end && r->start.y < high.y; r++)
            w->around[r->group] += pb_lattice_side(low, high, r->start) < 0 ? winding : 0;
        if (i % SEGMENTS_BETWEEN_CHECKS == 0)
            status = pb_serial_advance(pslg->worker, 0);
    }
    return status;
}

static bool is_wall(const spoke *edge, int32_t around) {
    return edge->left + around > 0 && edge->left + around - edge->winding <= 0;
}

/* Follows walls from a spoke until it is back. */
static bool trace_loop(const web *w, uint32_t from, uint32_t index, bool *traced,
                       pb_contours *outline) {
    int32_t around = w->around[w->hubs[from].group];
    while (!traced[index]) {
        traced[index] = true;
        uint32_t vertex = w->spokes[index].to, place = find_spoke(w, vertex, from);
        do {
            place = (place ? place : w->hubs[vertex].count) - 1;
            index = w->hubs[vertex].first + place;
        } while (!is_wall(&w->spokes[index], around));
        if (!pb_contours_turn(outline, w->vertices[from], w->vertices[vertex],
                              w->vertices[w->spokes[index].to]))
            return false;
        from = vertex;
    }
    return pb_contours_end_loop(outline);
}

static bool trace_loops(const web *w, bool *traced, pb_contours *outline) {
    for (uint32_t vertex = 0; vertex < w->vertex_count; vertex++) {
        hub at = w->hubs[vertex];
        for (uint32_t i = at.first; i < at.first + at.count; i++)
            if (!traced[i] && is_wall(&w->spokes[i], w->around[at.group]) &&
                !trace_loop(w, vertex, i, traced, outline))
                return false;
    }
    return true;
}

pb_status pb_contours_pslg(const pb_pslg *pslg, pb_contours *outline) {
    size_t vertices = pslg->vertices.count, spokes = 2 * pslg->segments.count;
    if (!spokes)
        return PB_OK;
    web w = {.vertices = pslg->vertices.items,
             .vertex_count = (uint32_t)vertices,
             .hubs = calloc(vertices, sizeof *w.hubs),
             .spokes = calloc(spokes, sizeof *w.spokes),
             .rays = malloc(vertices * sizeof *w.rays),
             .around = malloc(vertices * sizeof *w.around)};
    uint32_t *queue = malloc(vertices * sizeof *queue);
    bool *traced = calloc(spokes, sizeof *traced);
    pb_status status = PB_ERR_MEMORY;
    if (w.hubs && w.spokes && w.rays && w.around && queue && traced) {
        add_spokes(&w, pslg->segments.items, pslg->segments.count);
        for (uint32_t vertex = 0; vertex < vertices; vertex++)
            if (w.hubs[vertex].count && w.hubs[vertex].group == PB_NO_INDEX)
                number_group(&w, vertex, queue);
        status = cast_rays(&w, pslg);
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
