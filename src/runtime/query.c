/* Answers queries from an open table: a path is a chain of searches in short rows. */
#include <math.h>

#include "runtime/view.h"

/* Functions that take `plain` are compiled twice: once for the view of that name, where it removes
 * every test of a width or a kind from the inner loop, and once for any table. */
#ifdef __GNUC__
#define SPECIALISED static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define SPECIALISED static inline
#define PREFETCH(address) ((void)(address))
#endif

enum {
    WALKERS = 16,     /* enough paths at once to cover a miss to memory */
    FIXED_PROBES = 6, /* of a binary search; most rows need no more */
};

/* One path on its way. */
typedef struct walker {
    pb_site at, goal;
    uint32_t node;   /* of `at` */
    uint32_t length; /* so far, with `at` */
    uint64_t key;    /* the greatest run that could cover the goal */
    pb_weight weight;
    const uint8_t *row;
    uint64_t runs;
    size_t query;
} walker;

const char *pb_outcome_name(pb_outcome outcome) {
    switch (outcome) {
    case PB_FOUND:
        return "ok";
    case PB_OUT_OF_BOUNDS:
        return "out-of-bounds";
    case PB_START_BLOCKED:
        return "start-blocked";
    case PB_GOAL_BLOCKED:
        return "goal-blocked";
    case PB_NO_PATH:
        return "no-path";
    case PB_BAD_TABLE:
        return "bad-table";
    case PB_NEAREST:
        return "nearest";
    case PB_OVER_BUDGET:
        return "over-budget";
    }
    return "unknown";
}

static pb_outcome node_reaches(const pb_view *view, uint32_t from, uint32_t to) {
    if (!view->sections[PB_SECTION_COMPONENT].count)
        return PB_FOUND;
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

static pb_outcome start_walk(const pb_view *view, pb_site from, pb_site to, walker *walk) {
    if (from >= view->map.layout.sites || to >= view->map.layout.sites)
        return PB_OUT_OF_BOUNDS;
    uint32_t start = pb_site_node(view, from), goal = pb_site_node(view, to);
    if (start == PB_NO_NODE)
        return PB_START_BLOCKED;
    if (goal == PB_NO_NODE)
        return PB_GOAL_BLOCKED;
    uint64_t key = ((pb_item(view, PB_SECTION_RANK, goal) + 1) << view->move_bits) - 1;
    *walk = (walker){.at = from, .goal = to, .node = start, .length = 1, .key = key};
    return node_reaches(view, start, goal);
}

SPECIALISED unsigned run_width(const pb_view *view, bool plain) {
    return plain ? 4 : view->sections[PB_SECTION_RUNS].width;
}

/* False, here and below, if the table is damaged. */
SPECIALISED bool find_row(const pb_view *view, walker *walk, bool plain) {
    uint32_t rank = pb_get32(view->sections[PB_SECTION_RANK].bytes + (size_t)walk->node * 4);
    if (rank >= view->map.nodes)
        return false;
    unsigned width = plain ? 4 : view->sections[PB_SECTION_ROWS].width;
    const uint8_t *starts = view->sections[PB_SECTION_ROWS].bytes + (size_t)rank * width;
    uint64_t begin = pb_get_sized(starts, width), end = pb_get_sized(starts + width, width);
    if (begin >= end || end > view->sections[PB_SECTION_RUNS].count)
        return false;
    walk->row = view->sections[PB_SECTION_RUNS].bytes + begin * run_width(view, plain);
    walk->runs = end - begin;
    return true;
}

SPECIALISED void prefetch_row(const pb_view *view, const walker *walk, bool plain) {
    size_t last = (size_t)(walk->runs - 1) * run_width(view, plain);
    PREFETCH(walk->row);
    PREFETCH(walk->row + last / 2);
    PREFETCH(walk->row + last);
}

SPECIALISED void halve_row(const uint8_t **row, uint64_t *runs, uint64_t key, unsigned width) {
    const uint8_t *middle = *row + *runs / 2 * width;
    *row = pb_get_sized(middle, width) <= key ? middle : *row;
    *runs -= *runs / 2;
}

/* Halving a row of one run changes nothing, so a fixed number of probes spares the branch that a
 * varying number would mispredict. */
SPECIALISED uint64_t find_move(const pb_view *view, const walker *walk, bool plain) {
    unsigned width = run_width(view, plain);
    const uint8_t *row = walk->row;
    uint64_t runs = walk->runs;
    while (runs > 1U << FIXED_PROBES)
        halve_row(&row, &runs, walk->key, width);
    for (int probe = 0; probe < FIXED_PROBES; probe++)
        halve_row(&row, &runs, walk->key, width);
    return pb_get_sized(row, width) & ((UINT64_C(1) << (plain ? 3 : view->move_bits)) - 1);
}

/* 0 for a blocked cell. */
static pb_weight node_price(const pb_view *view, uint32_t node, bool diagonal) {
    if (node == PB_NO_NODE)
        return 0;
    uint64_t terrain = pb_node_terrain(view, node);
    return terrain < view->map.terrains
               ? pb_item(view, PB_SECTION_PRICES, terrain * PB_PRICE_ITEMS + diagonal)
               : 0;
}

static pb_weight terrain_step_weight(const pb_view *view, const walker *walk, unsigned direction,
                                     uint32_t to) {
    bool diagonal = pb_is_diagonal(direction);
    pb_weight side = 0, other_side = 0;
    if (diagonal && pb_sides_are_priced(&view->map.rules)) {
        uint32_t across = (uint32_t)pb_direction_x(direction);
        side = node_price(view, pb_cell_node(view, walk->at + across), true);
        other_side = node_price(
            view, pb_cell_node(view, walk->at + view->offsets[direction] - across), true);
    }
    return pb_step_weight(view->map.rules.step_cost, node_price(view, walk->node, diagonal),
                          node_price(view, to, diagonal), side, other_side);
}

static bool follow_arc(const pb_view *view, walker *walk, uint64_t index) {
    uint64_t begin, end;
    if (!view->map.arcs ||
        !pb_item_range(view, PB_SECTION_ARC_FIRST, walk->node, PB_SECTION_ARC_HEAD, &begin, &end) ||
        index >= end - begin)
        return false;
    walk->weight += pb_item(view, PB_SECTION_ARC_WEIGHT, begin + index);
    walk->at = (pb_site)pb_item(view, PB_SECTION_ARC_HEAD, begin + index);
    walk->node = pb_site_node(view, walk->at);
    return true;
}

/* Takes the move that the walker's row gives. No shortest path is longer than the map has nodes,
 * which ends a walk round a damaged table's loop. */
SPECIALISED bool take_step(const pb_view *view, walker *walk, bool plain) {
    uint64_t move = find_move(view, walk, plain);
    uint64_t directions = plain || view->map.layout.kind == PB_MAP_GRID ? PB_DIRECTIONS : 0;
    if (move < directions) {
        pb_site to = walk->at + view->offsets[move];
        uint32_t node = pb_cell_node(view, to);
        walk->weight += plain || view->map.terrains == 1
                            ? view->prices[move]
                            : terrain_step_weight(view, walk, (unsigned)move, node);
        walk->at = to;
        walk->node = node;
    } else if (!follow_arc(view, walk, move - directions)) {
        return false;
    }
    return walk->node != PB_NO_NODE && walk->length++ < view->map.nodes;
}

static pb_answer without_path(pb_outcome outcome) {
    return (pb_answer){.cost = INFINITY, .outcome = outcome};
}

static pb_answer arrival(const pb_view *view, const walker *walk) {
    return (pb_answer){(double)walk->weight / view->map.scale, walk->length, PB_FOUND};
}

static inline void note_site(const walker *walk, pb_site *sites, size_t capacity) {
    if (walk->length <= capacity)
        sites[walk->query * capacity + walk->length - 1] = walk->at;
}

SPECIALISED pb_answer walk_one(const pb_view *view, walker walk, pb_site *sites, size_t capacity,
                               bool plain) {
    note_site(&walk, sites, capacity);
    while (walk.at != walk.goal) {
        if (!find_row(view, &walk, plain))
            return without_path(PB_BAD_TABLE);
        prefetch_row(view, &walk, plain);
        if (!take_step(view, &walk, plain))
            return without_path(PB_BAD_TABLE);
        note_site(&walk, sites, capacity);
    }
    return arrival(view, &walk);
}

/* Moves the walkers a step at a time each, in turn, so that one's row arrives from memory while the
 * others search theirs. */
SPECIALISED void walk_many(const pb_view *table_view, const pb_query *queries, size_t count,
                           pb_answer *answers, pb_site *sites, size_t capacity, bool plain) {
    /* A copy, which stores to the answers and the paths can't be taken to change. */
    const pb_view view = *table_view;
    walker walkers[WALKERS];
    size_t started = 0, active = 0;
    while (started < count || active) {
        for (; active < WALKERS && started < count; started++) {
            walker *walk = &walkers[active];
            pb_outcome outcome =
                start_walk(table_view, queries[started].from, queries[started].to, walk);
            answers[started] = without_path(outcome == PB_FOUND ? PB_BAD_TABLE : outcome);
            walk->query = started;
            active += outcome == PB_FOUND;
        }
        for (size_t i = active; i--;) {
            walker *walk = &walkers[i];
            note_site(walk, sites, capacity);
            if (walk->at != walk->goal && find_row(&view, walk, plain)) {
                prefetch_row(&view, walk, plain);
                continue;
            }
            if (walk->at == walk->goal)
                answers[walk->query] = arrival(table_view, walk);
            *walk = walkers[--active];
        }
        for (size_t i = active; i--;)
            if (!take_step(&view, &walkers[i], plain))
                walkers[i] = walkers[--active];
    }
}

pb_outcome pb_table_reach(const pb_table *table, pb_site from, pb_site to) {
    walker walk;
    return start_walk(pb_view_of(table), from, to, &walk);
}

pb_outcome pb_table_next(const pb_table *table, pb_site from, pb_site to, pb_site *next) {
    const pb_view *view = pb_view_of(table);
    walker walk;
    pb_outcome outcome = start_walk(view, from, to, &walk);
    if (outcome == PB_FOUND && from != to) {
        bool stepped = view->plain ? find_row(view, &walk, true) && take_step(view, &walk, true)
                                   : find_row(view, &walk, false) && take_step(view, &walk, false);
        outcome = stepped ? PB_FOUND : PB_BAD_TABLE;
    }
    *next = outcome == PB_FOUND ? walk.at : PB_NO_SITE;
    return outcome;
}

pb_answer pb_table_path(const pb_table *table, pb_site from, pb_site to, pb_site *sites,
                        size_t capacity) {
    const pb_view *view = pb_view_of(table);
    walker walk;
    pb_outcome outcome = start_walk(view, from, to, &walk);
    if (outcome != PB_FOUND)
        return without_path(outcome);
    return view->plain ? walk_one(view, walk, sites, capacity, true)
                       : walk_one(view, walk, sites, capacity, false);
}

double pb_table_cost(const pb_table *table, pb_site from, pb_site to) {
    return pb_table_path(table, from, to, NULL, 0).cost;
}

void pb_table_paths(const pb_table *table, const pb_query *queries, size_t count,
                    pb_answer *answers, pb_site *sites, size_t capacity) {
    const pb_view *view = pb_view_of(table);
    if (view->plain)
        walk_many(view, queries, count, answers, sites, capacity, true);
    else
        walk_many(view, queries, count, answers, sites, capacity, false);
}
