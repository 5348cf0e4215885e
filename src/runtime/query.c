/* Answers queries from an open table: settles those that need no path, and asks its method. */
#include "base/headings.h"
#include "runtime/method.h"

const char *pb_outcome_name(pb_outcome outcome) {
    static const char *const names[] = {"ok",      "out-of-bounds", "start-blocked", "goal-blocked",
                                        "no-path", "bad-table",     "nearest",       "over-budget"};
    return (size_t)outcome < sizeof names / sizeof *names ? names[outcome] : "unknown";
}

pb_outcome pb_node_reaches(const pb_view *view, uint32_t from, uint32_t to) {
    uint64_t source = pb_item(view, PB_SECTION_COMPONENT, from);
    uint64_t target = pb_item(view, PB_SECTION_COMPONENT, to);
    if (source == target)
        return PB_FOUND;
    if (!view->sections[PB_SECTION_REACH].count)
        return PB_NO_PATH;
    uint64_t low, high;
    if (source >= view->map.strong_components ||
        !pb_item_range(view, PB_SECTION_REACH_FIRST, source, PB_SECTION_REACH, &low, &high))
        return PB_BAD_TABLE;
    /* Each interval is two items: its first component and its last. */
    for (low /= 2, high /= 2; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (target < pb_item(view, PB_SECTION_REACH, 2 * middle))
            high = middle;
        else if (target > pb_item(view, PB_SECTION_REACH, 2 * middle + 1))
            low = middle + 1;
        else
            return PB_FOUND;
    }
    return PB_NO_PATH;
}

pb_outcome pb_table_reach(const pb_table *table, pb_site from, pb_site to) {
    pb_ends ends;
    const pb_view *view = pb_view_of(table);
    return pb_find_ends(view, pb_first_state(&view->map.layout, from),
                        pb_first_state(&view->map.layout, to), &ends);
}

static inline pb_query states_of(const pb_view *view, pb_site from, pb_site to) {
    pb_query query = {from, to};
    return view->map.layout.compass ? pb_choose_headings(view, from, to) : query;
}

static pb_answer write_path(const pb_view *view, pb_site to, pb_path_writer *writer) {
    pb_ends ends;
    pb_outcome outcome =
        view->reader ? pb_find_ends(view, writer->at, to, &ends) : PB_OUT_OF_BOUNDS;
    if (outcome != PB_FOUND)
        return pb_answer_without_path(outcome);
    pb_weight weight = ends.from == to ? 0 : view->reader->path(view, &ends, writer);
    if (weight >= PB_WEIGHT_FAR || writer->length > view->map.nodes ||
        (writer->at != to && !pb_path_is_enough(writer)))
        return pb_answer_without_path(PB_BAD_TABLE);
    pb_answer answer = {pb_cost_of_weight(view, weight), (uint32_t)writer->length, PB_FOUND};
    return answer;
}

static pb_answer path_in_form(const pb_view *view, pb_path_form form, pb_site from, pb_site to,
                              pb_site *sites, size_t capacity) {
    pb_path_writer writer;
    pb_query query = states_of(view, from, to);
    pb_start_path(&writer, &view->map, form, query.from, sites, capacity);
    return write_path(view, query.to, &writer);
}

void pb_table_paths(const pb_table *table, const pb_query *queries, size_t count,
                    pb_answer *answers, pb_site *sites, size_t capacity) {
    const pb_view *view = pb_view_of(table);
    if (view->reader && view->reader->paths && !view->map.layout.compass) {
        pb_path_batch batch = {queries, count, answers, sites, capacity};
        view->reader->paths(view, &batch);
        return;
    }
    for (size_t i = 0; i < count; i++)
        answers[i] = path_in_form(view, PB_FORM_SITES, queries[i].from, queries[i].to,
                                  capacity ? sites + i * capacity : NULL, capacity);
}

pb_answer pb_table_path(const pb_table *table, pb_site from, pb_site to, pb_site *sites,
                        size_t capacity) {
    pb_answer answer;
    pb_query query = {from, to};
    pb_table_paths(table, &query, 1, &answer, sites, capacity);
    return answer;
}

pb_answer pb_table_turns(const pb_table *table, pb_site from, pb_site to, pb_site *sites,
                         size_t capacity) {
    return path_in_form(pb_view_of(table), PB_FORM_TURNS, from, to, sites, capacity);
}

static inline double cost_between_states(const pb_view *view, pb_site from, pb_site to) {
    if (view->reader && view->reader->cost)
        return view->reader->cost(view, from, to);
    pb_ends ends;
    if (!view->reader || pb_find_ends(view, from, to, &ends) != PB_FOUND)
        return INFINITY;
    return from == to ? 0 : pb_cost_of_weight(view, view->reader->weight(view, &ends));
}

PB_NEVER_INLINE static double cost_with_headings(const pb_view *view, pb_site from, pb_site to) {
    pb_query query = {from, to};
    double cost;
    pb_costs_with_headings(view, &query, 1, &cost);
    return cost;
}

double pb_table_cost(const pb_table *table, pb_site from, pb_site to) {
    const pb_view *view = pb_view_of(table);
    if (view->map.layout.compass && (from > to ? from : to) >= view->map.layout.sites)
        return cost_with_headings(view, from, to);
    return cost_between_states(view, from, to);
}

void pb_costs_between_states(const pb_view *view, const pb_query *queries, size_t count,
                             double *costs) {
    if (view->reader && view->reader->costs) {
        view->reader->costs(view, queries, count, costs);
        return;
    }
    for (size_t i = 0; i < count; i++)
        costs[i] = cost_between_states(view, queries[i].from, queries[i].to);
}

void pb_table_costs(const pb_table *table, const pb_query *queries, size_t count, double *costs) {
    const pb_view *view = pb_view_of(table);
    (view->map.layout.compass ? pb_costs_with_headings : pb_costs_between_states)(view, queries,
                                                                                  count, costs);
}

void pb_table_costs_to(const pb_table *table, const pb_site *from, size_t count, pb_site to,
                       double *costs) {
    const pb_view *view = pb_view_of(table);
    if (view->reader && view->reader->costs_to && !view->map.layout.compass) {
        view->reader->costs_to(view, from, count, to, costs);
        return;
    }
    enum { PART = 256 };
    pb_query queries[PART];
    for (size_t first = 0; first < count; first += PART) {
        size_t part = count - first < PART ? count - first : (size_t)PART;
        for (size_t i = 0; i < part; i++) {
            queries[i].from = from[first + i];
            queries[i].to = to;
        }
        pb_table_costs(table, queries, part, costs + first);
    }
}

/* Reads up to `capacity` more legs. The length is 0 at the goal. */
static pb_answer read_legs(const pb_view *view, pb_site from, pb_site to, pb_site *ends,
                           uint8_t *directions, size_t capacity) {
    pb_path_writer writer;
    pb_start_path(&writer, &view->map, PB_FORM_LEGS, from, ends, capacity);
    writer.directions = directions;
    pb_answer answer = write_path(view, to, &writer);
    answer.length = answer.length < capacity ? answer.length : (uint32_t)capacity;
    return answer;
}

static pb_site step_along(const pb_view *view, pb_site at, pb_site end, unsigned direction) {
    return direction == PB_LEG_ARC ? end : at + view->offsets[direction];
}

pb_site pb_next_by_path(const pb_view *view, const pb_ends *ends) {
    pb_site end = PB_NO_SITE;
    uint8_t direction = PB_LEG_ARC;
    return read_legs(view, ends->from, ends->to, &end, &direction, 1).length
               ? step_along(view, ends->from, end, direction)
               : PB_NO_SITE;
}

pb_outcome pb_table_next(const pb_table *table, pb_site from, pb_site to, pb_site *next) {
    const pb_view *view = pb_view_of(table);
    const pb_query query = states_of(view, from, to);
    pb_ends ends;
    pb_outcome outcome = pb_find_ends(view, query.from, query.to, &ends);
    pb_site end;
    if (outcome != PB_FOUND || query.from == query.to)
        end = outcome == PB_FOUND ? query.to : PB_NO_SITE;
    else if (view->reader->next)
        end = view->reader->next(view, &ends);
    else
        end = pb_next_by_path(view, &ends);
    *next = end < view->map.layout.sites ? end : PB_NO_SITE;
    return outcome == PB_FOUND && *next == PB_NO_SITE ? PB_BAD_TABLE : outcome;
}

enum { CURSOR_LEGS = 22 };

typedef struct PB_MAY_ALIAS cursor_state {
    pb_site at, goal;
    uint32_t steps_left; /* before the walk must be a damaged table's loop */
    uint8_t leg, legs;
    uint8_t directions[CURSOR_LEGS];
    pb_site ends[CURSOR_LEGS];
} cursor_state;

_Static_assert(sizeof(cursor_state) <= sizeof(pb_cursor), "a cursor must fit the caller's room");

static pb_outcome fill_cursor(const pb_view *view, cursor_state *cursor) {
    pb_answer answer =
        read_legs(view, cursor->at, cursor->goal, cursor->ends, cursor->directions, CURSOR_LEGS);
    cursor->leg = 0;
    cursor->legs = (uint8_t)answer.length;
    if (!answer.length)
        cursor->steps_left = 0;
    return answer.outcome;
}

pb_outcome pb_cursor_start(pb_cursor *cursor, const pb_table *table, pb_site from, pb_site to) {
    cursor_state *state = (cursor_state *)cursor;
    const pb_query query = states_of(pb_view_of(table), from, to);
    state->at = query.from;
    state->goal = query.to;
    state->steps_left = pb_view_of(table)->map.nodes;
    return fill_cursor(pb_view_of(table), state);
}

pb_site pb_cursor_next(pb_cursor *cursor, const pb_table *table) {
    const pb_view *view = pb_view_of(table);
    cursor_state *state = (cursor_state *)cursor;
    if (state->steps_left && state->leg == state->legs)
        fill_cursor(view, state);
    if (!state->steps_left)
        return PB_NO_SITE;
    pb_site end = state->ends[state->leg];
    state->at = step_along(view, state->at, end, state->directions[state->leg]);
    if (state->at == end)
        state->leg++;
    state->steps_left = state->at < view->map.layout.sites ? state->steps_left - 1 : 0;
    return state->at < view->map.layout.sites ? state->at : PB_NO_SITE;
}

void pb_cursors_next(pb_cursor *cursors, size_t count, const pb_table *table, pb_site *sites) {
    for (size_t i = 0; i < count; i++)
        sites[i] = pb_cursor_next(&cursors[i], table);
}
