/* Which strong components reach which, as interval lists (Agrawal, Borgida and Jagadish, 1989).
 * Components are numbered as a depth-first search finishes them, so all that the search found from
 * one of them is a single interval. */
#include "map/components.h"

#include <string.h>

#include "base/array.h"
#include "map/builder.h"

/* The moves between strong components, by the one that they leave. */
typedef struct crossings {
    size_t *first; /* by strong component, and one more */
    uint32_t *into;
} crossings;

/* Counts them into `first` while `into` is NULL; then files them, counting `first` back down. */
static void visit_crossings(const pb_map *map, const uint32_t *strong, const crossings *cross) {
    for (pb_site site = 0; site < map->layout.sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
            if (strong[site] == strong[move.to])
                continue;
            if (cross->into)
                cross->into[--cross->first[strong[site]]] = strong[move.to];
            else
                cross->first[strong[site]]++;
        }
    }
}

static bool list_crossings(const pb_map *map, const pb_components *components, crossings *cross) {
    uint32_t count = components->strong_count;
    cross->first = calloc((size_t)count + 1, sizeof *cross->first);
    if (!cross->first)
        return false;
    visit_crossings(map, components->strong, cross);
    for (uint32_t component = 0; component < count; component++)
        cross->first[component + 1] += cross->first[component];
    cross->into = pb_map_array(cross->first[count], sizeof *cross->into);
    if (!cross->into)
        return false;
    visit_crossings(map, components->strong, cross);
    return true;
}

static bool make_room(pb_reach *reach, size_t *capacity, size_t more) {
    return PB_RESERVE(reach->intervals, *capacity, reach->interval_count + more);
}

static int compare_starts(const void *a, const void *b) {
    uint32_t left = ((const pb_component_range *)a)->first,
             right = ((const pb_component_range *)b)->first;
    return (left > right) - (left < right);
}

/* Joins the intervals, at least one, that overlap or touch. Returns how many are left. */
static size_t merge(pb_component_range *intervals, size_t count) {
    qsort(intervals, count, sizeof *intervals, compare_starts);
    pb_component_range *last = intervals;
    for (size_t i = 1; i < count; i++) {
        if (intervals[i].first > last->last + 1)
            *++last = intervals[i];
        else if (intervals[i].last > last->last)
            last->last = intervals[i].last;
    }
    return (size_t)(last - intervals) + 1;
}

/* A component's successors have lower numbers, so their lists are done before its own.
 * `taken_by` says which component last took each list; 0 has no successor, so it means none. */
static bool list_intervals(const crossings *cross, uint32_t count, uint32_t *taken_by,
                           uint64_t max_intervals, pb_reach *reach) {
    size_t capacity = 0;
    uint64_t *first = reach->first_interval;
    for (uint32_t component = 0; component < count; component++) {
        if (!make_room(reach, &capacity, 1))
            return false;
        reach->intervals[reach->interval_count++] = (pb_component_range){component, component};
        for (size_t i = cross->first[component]; i < cross->first[component + 1]; i++) {
            uint32_t next = cross->into[i];
            if (taken_by[next] == component)
                continue;
            taken_by[next] = component;
            size_t length = first[next + 1] - first[next];
            if (!make_room(reach, &capacity, length))
                return false;
            memcpy(reach->intervals + reach->interval_count, reach->intervals + first[next],
                   length * sizeof(pb_component_range));
            reach->interval_count += length;
        }
        uint64_t start = first[component];
        reach->interval_count =
            start + merge(reach->intervals + start, reach->interval_count - start);
        first[component + 1] = reach->interval_count;
        if (reach->interval_count > max_intervals)
            return false;
    }
    return true;
}

pb_status pb_reach_find(const pb_map *map, const pb_components *components, pb_reach *reach,
                        pb_error *error) {
    return pb_reach_find_within(map, components, UINT64_MAX, reach, error);
}

pb_status pb_reach_find_within(const pb_map *map, const pb_components *components,
                               uint64_t max_intervals, pb_reach *reach, pb_error *error) {
    *reach = (pb_reach){0};
    uint32_t count = components->strong_count;
    if (count == components->weak_count)
        return PB_OK;
    crossings cross = {0};
    uint32_t *taken_by = pb_map_array(count, sizeof *taken_by);
    reach->first_interval = calloc((size_t)count + 1, sizeof *reach->first_interval);
    bool done = taken_by && reach->first_interval && list_crossings(map, components, &cross) &&
                list_intervals(&cross, count, taken_by, max_intervals, reach);
    free(taken_by);
    free(cross.first);
    free(cross.into);
    if (done)
        return PB_OK;
    bool too_many = reach->interval_count > max_intervals;
    pb_reach_free(reach);
    return too_many ? pb_fail(error, PB_ERR_LIMIT, "the map's one-way moves are too tangled")
                    : pb_fail_memory(error);
}

void pb_reach_free(pb_reach *reach) {
    free(reach->first_interval);
    free(reach->intervals);
    *reach = (pb_reach){0};
}

bool pb_reach_meets(const pb_reach *reach, uint32_t from, pb_component_range targets) {
    if (!reach->intervals)
        return targets.first <= from && from <= targets.last;
    uint64_t low = reach->first_interval[from], high = reach->first_interval[from + 1];
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (targets.last < reach->intervals[middle].first)
            high = middle;
        else if (targets.first > reach->intervals[middle].last)
            low = middle + 1;
        else
            return true;
    }
    return false;
}
