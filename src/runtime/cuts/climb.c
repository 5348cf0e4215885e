/* Finds a path by climbing the hierarchy from both its ends. All that is above a node lies on one
 * line of fronts, so a climb takes their slots in turn and needs no queue. It stops at the nodes
 * that have labels, which stand for all the rest of it. */
#include "runtime/cuts/lanes.h"
#include "runtime/cuts/query.h"

typedef struct climber {
    unsigned side;
    uint32_t start;        /* a slot */
    pb_front_cursor first; /* the start's front */
    pb_front_cursor top;   /* the lowest one with labels; `end` is 0 if there is none */
    uint8_t *costs;        /* by slot: by arcs from nodes without labels */
    uint8_t *label;        /* by slot: by the labels of the nodes so reached */
    uint8_t *came_from;    /* by slot: the slot before it in `costs`, in two bytes */
} climber;

typedef struct meeting {
    uint64_t weight;
    uint32_t slot;
    bool by_labels;
} meeting;

typedef struct arc_range {
    uint32_t begin, end;
} arc_range;

/* Empty if the table is damaged. */
PB_SPECIALISED arc_range arcs_from_slot(const pb_cuts_view *cuts, const pb_front_cursor *at,
                                        uint32_t slot, unsigned side) {
    size_t position = at->front.position + (slot - at->front.slot);
    const uint8_t *first =
        cuts->first_arcs + (position * cuts->sides + (side & (cuts->sides - 1))) * 4;
    arc_range arcs = {pb_get32(first), pb_get32(first + 4)};
    arcs.end = arcs.end <= cuts->arc_count ? arcs.end : 0;
    return arcs;
}

/* NULL if the table is damaged. */
PB_SPECIALISED const uint8_t *label_of_slot(const pb_cuts_view *cuts, const pb_front_cursor *at,
                                            uint32_t slot, unsigned side, unsigned width) {
    uint64_t first = at->front.label + pb_lanes_before(at->front.slot, slot - at->front.slot);
    return first + slot < cuts->label_lanes ? cuts->labels[side] + first * width : NULL;
}

/* Without branches, since whether an arc helps is a coin toss. */
PB_SPECIALISED void relax_slot(const pb_cuts_view *cuts, const climber *end,
                               const pb_front_cursor *at, uint32_t slot, uint64_t bound,
                               unsigned width, bool traced) {
    uint8_t *costs = end->costs, *came_from = end->came_from;
    const uint8_t *heads = cuts->heads, *weights = cuts->weights;
    const uint64_t cost = pb_get_lane(costs, slot, width);
    if (cost >= bound)
        return;
    const arc_range arcs = arcs_from_slot(cuts, at, slot, end->side);
    for (size_t arc = arcs.begin; arc < arcs.end; arc++) {
        const size_t head = (size_t)pb_get_lane(heads, arc, 2);
        if (head >= slot)
            return;
        const uint64_t old = pb_get_lane(costs, head, width);
        const uint64_t sum = cost + pb_get_lane(weights, arc, width);
        if (traced) {
            const uint64_t before = pb_get_lane(came_from, head, 2),
                           helps = 0 - ((sum - old) >> 63);
            pb_put_lane(came_from, head, before ^ ((before ^ slot) & helps), 2);
        }
        pb_put_lane(costs, head, sum < old ? sum : old, width);
    }
}

/* The lowest fronts are seldom in the cache, and a climb would wait for each in turn. */
PB_SPECIALISED void fetch_lowest_arcs(const pb_view *view, pb_front_cursor at, unsigned width) {
    enum { LINE = 64, MOST_ARCS = 2048 };
    const pb_cuts_view *cuts = &view->as.cuts;
    for (size_t left = MOST_ARCS; at.front.label == PB_UNLABELLED;) {
        const uint8_t *first = cuts->first_arcs + (size_t)at.front.position * cuts->sides * 4;
        const size_t begin = pb_get32(first),
                     end = pb_get32(first + (size_t)at.front.own * cuts->sides * 4);
        if (end > cuts->arc_count || end - begin > left)
            return;
        left -= end - begin;
        for (size_t arc = begin; arc < end; arc += LINE / width) {
            PB_PREFETCH(cuts->heads + arc * 2);
            PB_PREFETCH(cuts->weights + arc * width);
        }
        if (!pb_read_parent(view, &at))
            return;
    }
}

PB_SPECIALISED bool start_climb(const pb_view *view, climber *end, uint32_t node, unsigned width) {
    end->start = pb_label_length(pb_node_record(view, node)) - 1;
    if (!pb_read_front(view, pb_front_of_node(view, node), &end->first) ||
        end->start < end->first.front.slot || end->start >= end->first.end)
        return false;
    fetch_lowest_arcs(view, end->first, width);
    end->top = end->first;
    end->top.end = 0;
    pb_clear_lanes(end->costs, end->first.end, width);
    memset(end->came_from, 0, (size_t)end->first.end * 2);
    pb_put_lane(end->costs, end->start, 0, width);
    return true;
}

/* Whether the climb has reached the labels by this front. */
static inline bool meets_labels(climber *end, const pb_front_cursor *at) {
    if (at->front.label != PB_UNLABELLED && !end->top.end)
        end->top = *at;
    return at->front.label != PB_UNLABELLED;
}

/* Climbs each end to the lowest front above both. */
PB_SPECIALISED bool climb_apart(const pb_view *view, climber ends[2], pb_front_cursor *common,
                                unsigned width, bool traced) {
    pb_front_cursor fronts[2];
    fronts[0] = ends[0].first;
    fronts[1] = ends[1].first;
    while (fronts[0].index != fronts[1].index) {
        const unsigned side = fronts[1].index > fronts[0].index;
        pb_front_cursor *at = &fronts[side];
        if (!meets_labels(&ends[side], at))
            for (uint32_t slot = at->end; slot-- > at->front.slot;)
                relax_slot(&view->as.cuts, &ends[side], at, slot, pb_no_path_lane(width), width,
                           traced);
        if (!pb_read_parent(view, at))
            return false;
    }
    *common = fronts[0];
    return true;
}

/* Goes on with both, where a node that costs as much as the best meeting leads nowhere. */
PB_SPECIALISED bool climb_together(const pb_view *view, climber ends[2], pb_front_cursor *at,
                                   meeting *best, unsigned width, bool traced) {
    while (!meets_labels(&ends[0], at)) {
        for (uint32_t slot = at->end; slot-- > at->front.slot;) {
            uint64_t sum =
                pb_get_lane(ends[0].costs, slot, width) + pb_get_lane(ends[1].costs, slot, width);
            if (sum < best->weight) {
                best->weight = sum;
                best->slot = slot;
            }
            for (unsigned side = 0; side < 2; side++)
                relax_slot(&view->as.cuts, &ends[side], at, slot, best->weight, width, traced);
        }
        if (!at->front.slot)
            break;
        if (!pb_read_parent(view, at))
            return false;
    }
    meets_labels(&ends[1], at);
    return true;
}

/* Makes the first `count` lanes of the end's label from those of the nodes that it has reached. */
PB_SPECIALISED bool merge_labels(const pb_view *view, const climber *end, uint32_t count,
                                 uint64_t bound, unsigned width, bool modern) {
    pb_clear_lanes(end->label, count, width);
    for (pb_front_cursor at = end->top;;) {
        for (uint32_t slot = at.end; slot-- > at.front.slot;) {
            const uint64_t cost = pb_get_lane(end->costs, slot, width);
            if (cost >= bound)
                continue;
            const uint8_t *label = label_of_slot(&view->as.cuts, &at, slot, end->side, width);
            if (!label)
                return false;
            pb_lower_lanes(end->label, label, cost, slot < count ? slot + 1 : count, width, modern);
        }
        if (!at.front.slot)
            return true;
        if (!pb_read_parent(view, &at))
            return false;
    }
}

PB_SPECIALISED bool meet_by_labels(const pb_view *view, const climber ends[2], uint32_t count,
                                   meeting *best, unsigned width, bool modern) {
    for (unsigned side = 0; side < 2; side++)
        if (!merge_labels(view, &ends[side], count, best->weight, width, modern))
            return false;
    const uint64_t least = pb_least_sum(ends[0].label, ends[1].label, count, width, modern, false);
    if (least >= best->weight)
        return true;
    best->weight = least;
    best->by_labels = true;
    for (best->slot = 0; best->slot + 1 < count; best->slot++)
        if (pb_get_lane(ends[0].label, best->slot, width) +
                pb_get_lane(ends[1].label, best->slot, width) ==
            least)
            break;
    return true;
}

/* Moves up to the front that has this slot. */
static inline bool seek_slot(const pb_view *view, pb_front_cursor *at, uint32_t slot) {
    while (slot < at->front.slot)
        if (!pb_read_parent(view, at))
            return false;
    return true;
}

/* What a slot's label gives for the hub, or no path. */
PB_SPECIALISED uint64_t weight_to_hub(const pb_view *view, pb_front_cursor *at, uint32_t slot,
                                      uint32_t hub, unsigned side, unsigned width) {
    const uint8_t *label =
        seek_slot(view, at, slot) ? label_of_slot(&view->as.cuts, at, slot, side, width) : NULL;
    return label ? pb_get_lane(label, hub, width) : pb_no_path_lane(width);
}

/* The slot whose label gave the end its way to the hub. */
PB_SPECIALISED uint32_t find_entry(const pb_view *view, const climber *end, uint32_t hub,
                                   unsigned width) {
    const uint64_t total = pb_get_lane(end->label, hub, width);
    pb_front_cursor at = end->top;
    for (uint32_t slot = at.end - 1; slot > hub; slot--) {
        const uint64_t cost = pb_get_lane(end->costs, slot, width);
        if (cost < total && cost + weight_to_hub(view, &at, slot, hub, end->side, width) == total)
            return slot;
    }
    return hub;
}

/* Turns the links from `last` back to the start round, so that they lead up. */
static bool turn_links(const climber *end, uint32_t last) {
    for (uint32_t slot = last, above = last;;) {
        const uint32_t below = (uint32_t)pb_get_lane(end->came_from, slot, 2);
        pb_put_lane(end->came_from, slot, above, 2);
        if (slot == end->start)
            return true;
        if (below <= slot || below > end->start)
            return false;
        above = slot;
        slot = below;
    }
}

/* The arc from a labelled slot to one whose label agrees, or the end of its arcs. Heads fall. */
PB_SPECIALISED uint32_t arc_towards_hub(const pb_view *view, pb_front_cursor at, uint32_t slot,
                                        arc_range arcs, uint32_t hub, unsigned side,
                                        unsigned width) {
    const pb_cuts_view *cuts = &view->as.cuts;
    const uint64_t left = weight_to_hub(view, &at, slot, hub, side, width);
    for (uint32_t arc = arcs.begin; arc < arcs.end; arc++) {
        const uint32_t head = (uint32_t)pb_get_lane(cuts->heads, arc, 2);
        const uint64_t weight = pb_get_lane(cuts->weights, arc, width);
        if (head >= slot || head < hub)
            break;
        slot = head;
        if (weight <= left && weight + weight_to_hub(view, &at, head, hub, side, width) == left)
            return arc;
    }
    return arcs.end;
}

/* Lists the arcs from the start up to the meeting, over the end's `costs` and `label`. */
PB_SPECIALISED bool trace_climb(const pb_view *view, const climber *end, const meeting *best,
                                uint32_t *count, unsigned width) {
    const pb_cuts_view *cuts = &view->as.cuts;
    const uint32_t entry = best->by_labels ? find_entry(view, end, best->slot, width) : best->slot;
    if (!turn_links(end, entry))
        return false;
    pb_front_cursor at = end->first;
    *count = 0;
    for (uint32_t slot = end->start; slot != best->slot; ++*count) {
        if (!seek_slot(view, &at, slot))
            return false;
        const arc_range arcs = arcs_from_slot(cuts, &at, slot, end->side);
        uint32_t arc = arcs.begin;
        if (slot > entry) {
            const uint64_t head = pb_get_lane(end->came_from, slot, 2);
            while (arc < arcs.end && pb_get_lane(cuts->heads, arc, 2) != head)
                arc++;
        } else {
            arc = arc_towards_hub(view, at, slot, arcs, best->slot, end->side, width);
        }
        if (arc >= arcs.end)
            return false;
        pb_put32(end->costs + (size_t)*count * 4, arc);
        slot = (uint32_t)pb_get_lane(cuts->heads, arc, 2);
    }
    return true;
}

PB_SPECIALISED bool find_meeting(const pb_view *view, climber ends[2], meeting *best,
                                 unsigned width, bool traced, bool modern) {
    pb_front_cursor common;
    if (!climb_apart(view, ends, &common, width, traced) ||
        !climb_together(view, ends, &common, best, width, traced))
        return false;
    return common.front.label == PB_UNLABELLED || !common.end ||
           meet_by_labels(view, ends, common.end, best, width, modern);
}

PB_SPECIALISED pb_weight climb_in(const pb_view *view, const pb_ends *query, pb_path_writer *writer,
                                  uint8_t *room, unsigned width, bool modern) {
    const size_t slots = view->as.cuts.slots;
    climber ends[2];
    for (unsigned side = 0; side < 2; side++) {
        ends[side].side = side;
        ends[side].costs = room + 2 * slots * width * side;
        ends[side].label = ends[side].costs + slots * width;
        ends[side].came_from = room + 4 * slots * width + 2 * slots * side;
        if (!start_climb(view, &ends[side], side ? query->to_node : query->from_node, width))
            return PB_DAMAGED_WEIGHT;
    }
    meeting best = {pb_no_path_lane(width), 0, false};
    if (!(writer ? find_meeting(view, ends, &best, width, true, modern)
                 : find_meeting(view, ends, &best, width, false, modern)) ||
        best.weight == pb_no_path_lane(width))
        return PB_DAMAGED_WEIGHT;
    uint32_t counts[2];
    for (unsigned side = 0; writer && side < 2; side++)
        if (!trace_climb(view, &ends[side], &best, &counts[side], width))
            return PB_DAMAGED_WEIGHT;
    for (unsigned side = 0; writer && side < 2; side++)
        if (!pb_unpack_arcs(view, ends[side].costs, counts[side], side, ends[0].came_from, writer))
            return PB_DAMAGED_WEIGHT;
    return best.weight >> view->as.cuts.tie_bits;
}

PB_SPECIALISED pb_weight climb_by_width(const pb_view *view, const pb_ends *ends,
                                        pb_path_writer *writer, uint8_t *room, bool modern) {
    switch (view->as.cuts.lane_bytes) {
    case 2:
        return climb_in(view, ends, writer, room, 2, modern);
    case 4:
        return climb_in(view, ends, writer, room, 4, modern);
    default:
        return climb_in(view, ends, writer, room, 8, modern);
    }
}

#ifdef PB_MODERN
PB_MODERN static pb_weight climb_with_vectors(const pb_view *view, const pb_ends *ends,
                                              pb_path_writer *writer, uint8_t *room) {
    return climb_by_width(view, ends, writer, room, true);
}
#endif

static pb_weight climb_in_room(const pb_view *view, const pb_ends *ends, pb_path_writer *writer,
                               uint8_t *room) {
#ifdef PB_MODERN
    if (pb_cpu_is_modern())
        return climb_with_vectors(view, ends, writer, room);
#endif
    return climb_by_width(view, ends, writer, room, false);
}

/* A small table takes a small stack. Calls through the array keep the rooms in frames apart. */
#define CLIMB_WITH_ROOM(name, bytes)                                                               \
    static pb_weight name(const pb_view *view, const pb_ends *ends, pb_path_writer *writer) {      \
        uint64_t room[((bytes) + PB_LABEL_SLACK) / 8];                                             \
        return climb_in_room(view, ends, writer, (uint8_t *)room);                                 \
    }

CLIMB_WITH_ROOM(climb_in_small_room, PB_MAX_CLIMB_BYTES / 16)
CLIMB_WITH_ROOM(climb_in_middle_room, PB_MAX_CLIMB_BYTES / 4)
CLIMB_WITH_ROOM(climb_in_large_room, PB_MAX_CLIMB_BYTES)

pb_weight pb_climb(const pb_view *view, const pb_ends *ends, pb_path_writer *writer) {
    static pb_weight (*const climbs[])(const pb_view *, const pb_ends *, pb_path_writer *) = {
        climb_in_small_room, climb_in_middle_room, climb_in_large_room};
    size_t bytes = pb_climb_bytes(view->as.cuts.slots, view->as.cuts.lane_bytes);
    return climbs[(bytes > PB_MAX_CLIMB_BYTES / 16) + (bytes > PB_MAX_CLIMB_BYTES / 4)](view, ends,
                                                                                        writer);
}
