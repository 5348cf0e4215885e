/* What each method of table gives the runtime, and the checks that come before any of them. */
#ifndef PB_RUNTIME_METHOD_H
#define PB_RUNTIME_METHOD_H

#include <math.h>

#include "runtime/path_writer.h"
#include "runtime/view.h"

#define PB_DAMAGED_WEIGHT UINT64_MAX /* a method's answer if the table contradicts itself */

enum { PB_MAX_METHOD_SECTIONS = 16 };

typedef struct pb_ends {
    pb_site from, to;
    uint32_t from_node, to_node;
} pb_ends;

typedef struct pb_path_batch {
    const pb_query *queries;
    size_t count;
    pb_answer *answers;
    pb_site *sites;
    size_t capacity;
} pb_path_batch;

struct pb_table_reader {
    pb_table_method method;
    const char *tags; /* of its own sections: four letters each, with a space between */

    /* Checks those sections against the map, which is ready, and fills in its part of the view. */
    pb_status (*open)(pb_view *view, const pb_section *sections, pb_error *error);

    /* These two get different ends, with a path between them, and return its weight. The path from
     * any site of a path must lead on to the goal, however many moves cost nothing. */
    pb_weight (*path)(const pb_view *view, const pb_ends *ends, pb_path_writer *writer);
    pb_weight (*weight)(const pb_view *view, const pb_ends *ends);

    /* The rest may be NULL, where they would be no faster than the two above. `next` gets ends as
     * they do, and returns PB_NO_SITE if the table is damaged. The others get any queries. */
    pb_site (*next)(const pb_view *view, const pb_ends *ends);
    void (*paths)(const pb_view *view, const pb_path_batch *batch);
    void (*costs)(const pb_view *view, const pb_query *queries, size_t count, double *costs);
    void (*costs_to)(const pb_view *view, const pb_site *from, size_t count, pb_site to,
                     double *costs);
    double (*cost)(const pb_view *view, pb_site from, pb_site to);
};

extern const pb_table_reader pb_moves_reader;
extern const pb_table_reader pb_corners_reader;
extern const pb_table_reader pb_cuts_reader;

/* For a table of several strong components. */
pb_outcome pb_node_reaches(const pb_view *view, uint32_t from, uint32_t to);

/* What stands in for a reader's `next`. */
pb_site pb_next_by_path(const pb_view *view, const pb_ends *ends);

/* On a map with headings: the states at the ends of the cheapest path, and costs of queries whose
 * ends may have any heading. */
pb_query pb_choose_headings(const pb_view *view, pb_site from, pb_site to);
void pb_costs_with_headings(const pb_view *view, const pb_query *queries, size_t count,
                            double *costs);

/* As pb_table_costs, where a site of any heading is out of bounds. */
void pb_costs_between_states(const pb_view *view, const pb_query *queries, size_t count,
                             double *costs);

/* PB_FOUND if there is a path, or why not. */
PB_SPECIALISED pb_outcome pb_find_ends(const pb_view *view, pb_site from, pb_site to,
                                       pb_ends *ends) {
    if (from >= view->map.layout.sites || to >= view->map.layout.sites)
        return PB_OUT_OF_BOUNDS;
    ends->from = from;
    ends->to = to;
    ends->from_node = pb_site_node(view, from);
    ends->to_node = pb_site_node(view, to);
    if (ends->from_node == PB_NO_NODE)
        return PB_START_BLOCKED;
    if (ends->to_node == PB_NO_NODE)
        return PB_GOAL_BLOCKED;
    return view->sections[PB_SECTION_COMPONENT].count
               ? pb_node_reaches(view, ends->from_node, ends->to_node)
               : PB_FOUND;
}

static inline double pb_cost_of_weight(const pb_view *view, pb_weight weight) {
    return weight < PB_WEIGHT_FAR ? (double)(int64_t)weight / view->map.scale : INFINITY;
}

static inline pb_answer pb_answer_without_path(pb_outcome outcome) {
    pb_answer answer = {INFINITY, 0, outcome};
    return answer;
}

#endif
