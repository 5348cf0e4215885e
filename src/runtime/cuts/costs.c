/* Finds costs where every node has a label. Two labels start with the same cuts, and every path
 * between the two nodes crosses one, so their cost is the least sum over that common start. */
#include "runtime/cuts/lanes.h"
#include "runtime/cuts/query.h"

enum {
    LABEL_LINE = 64,
    LINES_AT_ONCE = 3, /* are fetched, for the same reason as vectors are summed so */
    PAIRS_AT_ONCE = 64,
};

/* The common start of two labels. */
typedef struct label_pair {
    const uint8_t *from, *to;
    size_t count;
} label_pair;

/* The slots down to the end of the lowest front above both nodes. */
static uint32_t slots_in_common(const pb_view *view, uint32_t from, uint32_t to) {
    uint32_t a = pb_front_of_node(view, from), b = pb_front_of_node(view, to);
    while (a != b) {
        uint32_t lower = a > b ? a : b;
        if (lower >= view->as.cuts.front_count)
            return 0;
        a = a > b ? b : a;
        b = pb_get32(view->as.cuts.fronts + (size_t)lower * PB_FRONT_ITEMS * 4);
        if (b >= lower)
            return 0;
    }
    pb_front_cursor at;
    return pb_read_front(view, a, &at) ? at.end : 0;
}

static inline unsigned bit_length(uint32_t bits) {
#ifdef __GNUC__
    return 32 - (unsigned)__builtin_clz(bits);
#else
    return pb_bits_for(bits + 1);
#endif
}

/* A zone is a node's first few turns down the tree, so most pairs need no walk up it. */
PB_SPECIALISED label_pair pair_labels(const pb_view *view, uint32_t from, uint32_t to,
                                      unsigned width) {
    const pb_cuts_view *cuts = &view->as.cuts;
    const uint64_t a = pb_node_record(view, from), b = pb_node_record(view, to);
    const uint32_t apart = (uint32_t)((a ^ b) >> PB_NODE_ZONE_SHIFT);
    const uint32_t zone =
        ((uint32_t)(a >> PB_NODE_ZONE_SHIFT) & (cuts->zone_limit - 1)) | cuts->zone_limit;
    uint32_t count = apart ? (uint32_t)pb_get_lane(cuts->zones, zone >> bit_length(apart), 2)
                           : slots_in_common(view, from, to);
    count = count < pb_label_length(a) ? count : pb_label_length(a);
    count = count < pb_label_length(b) ? count : pb_label_length(b);
    label_pair pair = {cuts->labels[0], cuts->labels[0], 0};
    if ((uint32_t)a + (uint64_t)count <= cuts->label_lanes &&
        (uint32_t)b + (uint64_t)count <= cuts->label_lanes) {
        pair.from = cuts->labels[0] + (size_t)(uint32_t)a * width;
        pair.to = cuts->labels[1] + (size_t)(uint32_t)b * width;
        pair.count = count;
    }
    return pair;
}

PB_SPECIALISED pb_weight weigh_pair(const pb_view *view, label_pair pair, unsigned width,
                                    bool modern, bool in_batch) {
    uint64_t least = pb_least_sum(pair.from, pair.to, pair.count, width, modern, in_batch);
    return least < pb_no_path_lane(width) ? least >> view->as.cuts.tie_bits : PB_WEIGHT_FAR;
}

/* Apart from the rest, which then calls nothing and so saves no registers. */
PB_NEVER_INLINE static double cost_within_zone(const pb_view *view, uint32_t from, uint32_t to) {
    pb_ends ends = {PB_NO_SITE, PB_NO_SITE, from, to};
    return pb_cost_of_weight(view, view->reader->weight(view, &ends));
}

/* Labels show a missing path by themselves, so the components need no look. */
PB_SPECIALISED double cost_by_labels(const pb_view *view, pb_site from, pb_site to, unsigned width,
                                     bool modern) {
    const uint32_t a = pb_site_node(view, from), b = pb_site_node(view, to);
    if (a == PB_NO_NODE || b == PB_NO_NODE)
        return INFINITY;
    if (!((pb_node_record(view, a) ^ pb_node_record(view, b)) >> PB_NODE_ZONE_SHIFT))
        return cost_within_zone(view, a, b);
    return pb_cost_of_weight(
        view, weigh_pair(view, pair_labels(view, a, b, width), width, modern, false));
}

/* From each of `from` to its `to`. Those are `from_step` and `to_step` bytes apart. */
typedef struct cost_batch {
    const uint8_t *from, *to;
    size_t from_step, to_step, count;
    double *costs;
} cost_batch;

PB_SPECIALISED uint32_t node_in_batch(const pb_view *view, const uint8_t *site_bytes) {
    pb_site site;
    memcpy(&site, site_bytes, sizeof site);
    uint32_t node = pb_site_node(view, site);
    PB_PREFETCH(view->as.cuts.nodes + (size_t)(node == PB_NO_NODE ? 0 : node) * 8);
    return node;
}

PB_SPECIALISED label_pair fetch_pair(const pb_view *view, const uint32_t nodes[2], unsigned width) {
    label_pair pair = {view->as.cuts.labels[0], view->as.cuts.labels[0], 0};
    if (nodes[0] != PB_NO_NODE && nodes[1] != PB_NO_NODE)
        pair = pair_labels(view, nodes[0], nodes[1], width);
    size_t bytes = pair.count * width;
    size_t next = 0;
    do {
        for (unsigned i = 0; i < LINES_AT_ONCE; i++, next += LABEL_LINE) {
            const size_t at = i && PB_COIN_TOSS(next > bytes) ? bytes : next;
            PB_PREFETCH(pair.from + at);
            PB_PREFETCH(pair.to + at);
        }
    } while (next < bytes);
    PB_PREFETCH(pair.from + bytes);
    PB_PREFETCH(pair.to + bytes);
    return pair;
}

/* In stages, each fetching what the next will read, so that the waits for memory overlap. */
PB_SPECIALISED void weigh_batch(const pb_view *view, const cost_batch *batch, unsigned width,
                                bool modern) {
    uint32_t nodes[PAIRS_AT_ONCE][2];
    label_pair pairs[PAIRS_AT_ONCE];
    pb_weight weights[PAIRS_AT_ONCE];
    for (size_t first = 0; first < batch->count; first += PAIRS_AT_ONCE) {
        const size_t left = batch->count - first,
                     count = left < PAIRS_AT_ONCE ? left : (size_t)PAIRS_AT_ONCE;
        for (size_t i = 0; i < count; i++) {
            nodes[i][0] = node_in_batch(view, batch->from + (first + i) * batch->from_step);
            nodes[i][1] = node_in_batch(view, batch->to + (first + i) * batch->to_step);
        }
        for (size_t i = 0; i < count; i++)
            pairs[i] = fetch_pair(view, nodes[i], width);
        for (size_t i = 0; i < count; i++)
            weights[i] = weigh_pair(view, pairs[i], width, modern, true);
        for (size_t i = 0; i < count; i++)
            batch->costs[first + i] = pb_cost_of_weight(view, weights[i]);
    }
}

static cost_batch batch_of_queries(const pb_query *queries, size_t count, double *costs) {
    cost_batch batch = {NULL, NULL, sizeof *queries, sizeof *queries, count, costs};
    if (count) {
        batch.from = (const uint8_t *)queries + offsetof(pb_query, from);
        batch.to = (const uint8_t *)queries + offsetof(pb_query, to);
    }
    return batch;
}

static pb_weight path_with_labels(const pb_view *view, const pb_ends *ends,
                                  pb_path_writer *writer) {
    return (view->as.cuts.first_arcs ? pb_climb : pb_step_by_labels)(view, ends, writer);
}

/* Each width of lane and kind of CPU has a reader of its own, so that a cost tests neither. */
/* NOLINTBEGIN(bugprone-macro-parentheses): TARGET is an attribute */
#define LABEL_READER(name, TARGET, width, modern)                                                  \
    TARGET static pb_weight name##_weight(const pb_view *view, const pb_ends *ends) {              \
        return weigh_pair(view, pair_labels(view, ends->from_node, ends->to_node, width), width,   \
                          modern, false);                                                          \
    }                                                                                              \
    TARGET static double name##_cost(const pb_view *view, pb_site from, pb_site to) {              \
        return cost_by_labels(view, from, to, width, modern);                                      \
    }                                                                                              \
    TARGET static void name##_costs(const pb_view *view, const pb_query *queries, size_t count,    \
                                    double *costs) {                                               \
        cost_batch batch = batch_of_queries(queries, count, costs);                                \
        weigh_batch(view, &batch, width, modern);                                                  \
    }                                                                                              \
    TARGET static void name##_costs_to(const pb_view *view, const pb_site *from, size_t count,     \
                                       pb_site to, double *costs) {                                \
        cost_batch batch = {                                                                       \
            (const uint8_t *)from, (const uint8_t *)&to, sizeof *from, 0, count, costs};           \
        weigh_batch(view, &batch, width, modern);                                                  \
    }                                                                                              \
    static const pb_table_reader name = {                                                          \
        PB_TABLE_CUTS,     PB_CUTS_TAGS, pb_open_cuts, path_with_labels, name##_weight,            \
        pb_next_by_labels, NULL,         name##_costs, name##_costs_to,  name##_cost}
/* NOLINTEND(bugprone-macro-parentheses) */

#define ANY_CPU
LABEL_READER(plain_labels16, ANY_CPU, 2, false);
LABEL_READER(plain_labels32, ANY_CPU, 4, false);
LABEL_READER(plain_labels64, ANY_CPU, 8, false);
#ifdef PB_MODERN
LABEL_READER(modern_labels16, PB_MODERN, 2, true);
LABEL_READER(modern_labels32, PB_MODERN, 4, true);
LABEL_READER(modern_labels64, PB_MODERN, 8, true);
#endif

void pb_choose_label_reader(pb_view *view) {
    unsigned width = view->as.cuts.lane_bytes;
    view->reader = width == 2 ? &plain_labels16 : width == 4 ? &plain_labels32 : &plain_labels64;
#ifdef PB_MODERN
    if (pb_cpu_is_modern())
        view->reader = width == 2   ? &modern_labels16
                       : width == 4 ? &modern_labels32
                                    : &modern_labels64;
#endif
}
