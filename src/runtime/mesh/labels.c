/* Answers a query from hub labels: the least cost to each hub through any node that the start sees,
 * and then the least sum through any node that the goal sees. It needs 17 kB of stack. */
#include "runtime/mesh/labels.h"

/* The first hubs are in most labels, and have a slot each. The others are hashed. */
enum { DIRECT_HUBS = 1024, HASHED_SLOTS = 512, MOST_HASHED = 384, STEPS_AT_ONCE = 128 };

enum { OPEN_WEDGES = 768 };
static const double NEARLY_STRAIGHT = 1.004;

/* A slot has a cost's bits above its entry, so the least slot is the best. */
typedef struct hub_costs {
    uint64_t slots[DIRECT_HUBS + HASHED_SLOTS];
    uint32_t hashed[HASHED_SLOTS]; /* each slot's hub, or 0 */
    uint32_t hashed_count;
} hub_costs;

/* Above every cost, but still a number. */
static const uint64_t UNREACHED_HUB = UINT64_C(0x7f7f7f7f7f7f7f7f);

typedef struct label_range {
    uint32_t begin, end;
} label_range;

/* The entries for a path that comes to the label's node by a cone. */
static label_range label_entries(const pb_mesh_labels *labels, uint32_t label, uint32_t cone) {
    const uint8_t *first = labels->first + (size_t)label * PB_LABEL_PARTS * 4;
    uint32_t end = pb_get32(first + (cone == PB_CONE_LEFT ? 8 : 12));
    return (label_range){pb_get32(first + (cone == PB_CONE_RIGHT ? 4 : 0)),
                         end <= labels->entry_count ? end : 0};
}

static float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t pack_cost(float cost, uint32_t entry) {
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)bits << 32 | entry;
}

static uint32_t entry_hub(const pb_mesh_labels *labels, uint32_t entry) {
    return pb_get32(labels->hubs + (size_t)entry * PB_LABEL_ENTRY_BYTES);
}

static float entry_cost(const pb_mesh_labels *labels, uint32_t entry) {
    return float_of_bits(pb_get32(labels->hubs + (size_t)entry * PB_LABEL_ENTRY_BYTES + 4));
}

static uint32_t entry_node(const pb_mesh_labels *labels, uint32_t entry) {
    return pb_get32(labels->steps + (size_t)entry * PB_LABEL_ENTRY_BYTES);
}

/* Damage reads as having come to the hub. */
static uint32_t next_entry(const pb_mesh_labels *labels, uint32_t entry) {
    uint32_t next = pb_get32(labels->steps + (size_t)entry * PB_LABEL_ENTRY_BYTES + 4);
    return next < labels->entry_count ? next : entry;
}

static void clear_hub_costs(hub_costs *costs) {
    memset(costs->slots, 0x7f, sizeof costs->slots);
    memset(costs->hashed, 0, sizeof costs->hashed);
    costs->hashed_count = 0;
}

/* The hashed slot that has the hub, or the vacant one where it would go. */
static uint32_t hashed_slot(const hub_costs *costs, uint32_t hub) {
    uint32_t slot = hub * 0x9e3779b1u >> 23;
    while (costs->hashed[slot] != hub && costs->hashed[slot] != 0)
        slot = (slot + 1) % HASHED_SLOTS;
    return slot;
}

typedef struct label_query {
    const pb_mesh_view *view;
    const pb_mesh_sight *sight;
    pb_mesh_labels labels;
    const pb_mesh_place *ends;
    double reach; /* a node is passed over if even straight lines through it are longer */
    pb_meeting best;
    hub_costs costs;
} label_query;

/* The entries that one end can use of a node that it sees, whose cost from there it sets. From a
 * notch, it also tries the way round that corner alone. */
static inline label_range use_node(label_query *query, const pb_sightings *from, unsigned end,
                                   uint32_t seen, float *cost) {
    uint32_t node = seen / 4;
    pb_mesh_place other = query->ends[!end];
    double near = pb_sighting_cost(from, node), spare = query->reach - near;
    *cost = (float)near;
    if (pb_plan_distance_squared(pb_node_plan(query->sight, node), other.point) >
        spare * fabs(spare))
        return (label_range){0, 0};
    if (seen % 4 == PB_CONE_NOTCH) {
        near += pb_straight_cost(query->view, query->sight,
                                 pb_node_place(query->view, query->sight, node), other);
        if (near < query->best.cost)
            query->best = (pb_meeting){near, PB_NO_ENTRY, PB_NO_ENTRY, node};
    }
    return label_entries(&query->labels, (end ? query->labels.inward : 0) + node, seen % 4);
}

static uint64_t hub_slot(const hub_costs *costs, uint32_t hub) {
    return costs->slots[hub < DIRECT_HUBS ? hub : DIRECT_HUBS + hashed_slot(costs, hub)];
}

/* Improves the meeting by any of the hubs that the goal's nodes share with the start's. */
static void meet_at_hubs(label_query *query) {
    const pb_mesh_labels labels = query->labels;
    uint64_t least = UNREACHED_HUB;
    pb_sightings goal;
    for (pb_sightings_start(&goal, query->view, query->sight, query->ends[1]);
         pb_sightings_next(&goal);)
        for (uint32_t i = 0; i < goal.count; i++) {
            float last;
            for (label_range at = use_node(query, &goal, 1, goal.seen[i], &last); at.begin < at.end;
                 at.begin++) {
                uint64_t slot = hub_slot(&query->costs, entry_hub(&labels, at.begin));
                float to_hub = float_of_bits((uint32_t)(slot >> 32));
                uint64_t sum = pack_cost(to_hub + (entry_cost(&labels, at.begin) + last), at.begin);
                least = sum < least ? sum : least;
            }
        }
    double cost = float_of_bits((uint32_t)(least >> 32));
    if (least >> 32 == UNREACHED_HUB >> 32 || !(cost < query->best.cost))
        return;
    uint64_t slot = hub_slot(&query->costs, entry_hub(&labels, (uint32_t)least));
    if (slot != UNREACHED_HUB)
        query->best = (pb_meeting){cost, (uint32_t)slot, (uint32_t)least, PB_NO_ENTRY};
}

/* When the hash table is full, the goal meets the hubs so far, and the start goes on afresh. */
static void merge_hubs(label_query *query) {
    const pb_mesh_labels labels = query->labels;
    hub_costs *costs = &query->costs;
    pb_sightings start;
    clear_hub_costs(costs);
    for (pb_sightings_start(&start, query->view, query->sight, query->ends[0]);
         pb_sightings_next(&start);)
        for (uint32_t i = 0; i < start.count; i++) {
            float first;
            for (label_range at = use_node(query, &start, 0, start.seen[i], &first);
                 at.begin < at.end; at.begin++) {
                uint32_t hub = entry_hub(&labels, at.begin), slot = hub;
                if (hub >= DIRECT_HUBS) {
                    if (costs->hashed_count == MOST_HASHED) {
                        meet_at_hubs(query);
                        clear_hub_costs(costs);
                    }
                    slot = hashed_slot(costs, hub);
                    costs->hashed_count += costs->hashed[slot] == 0;
                    costs->hashed[slot] = hub;
                    slot += DIRECT_HUBS;
                }
                uint64_t cost = pack_cost(first + entry_cost(&labels, at.begin), at.begin);
                costs->slots[slot] = cost < costs->slots[slot] ? cost : costs->slots[slot];
            }
        }
    meet_at_hubs(query);
}

static uint32_t count_wedges(const pb_mesh_sight *sight, uint32_t triangle) {
    const uint8_t *first = sight->first_wedge + (size_t)triangle * 4;
    return pb_get32(first + 4) - pb_get32(first);
}

pb_meeting pb_labels_meet(const pb_mesh_view *view, const pb_mesh_sight *sight,
                          const pb_mesh_labels *labels, const pb_mesh_place ends[2]) {
    label_query query; /* not zeroed, for its size */
    query.best = (pb_meeting){pb_straight_cost(view, sight, ends[0], ends[1]), PB_NO_ENTRY,
                              PB_NO_ENTRY, PB_NO_ENTRY};
    bool plain = !sight->link_count && !sight->area_costs;
    if (plain && query.best.cost < INFINITY)
        return query.best;
    query.view = view;
    query.sight = sight;
    query.labels = *labels;
    query.ends = ends;
    /* Ends that see so much are in the open, where a path is nearly straight. So the few nodes near
     * that line go first, and what they find bounds the rest. */
    if (plain && count_wedges(sight, ends[0].triangle) + count_wedges(sight, ends[1].triangle) >
                     OPEN_WEDGES) {
        query.reach =
            NEARLY_STRAIGHT * pb_root(pb_plan_distance_squared(ends[0].point, ends[1].point));
        merge_hubs(&query);
        if (query.best.cost <= query.reach)
            return query.best;
    }
    query.reach = plain ? query.best.cost : INFINITY;
    merge_hubs(&query);
    return query.best;
}

/* How many nodes come before the hub; UINT32_MAX if the steps are damaged. */
static uint32_t count_steps(const pb_mesh_labels *labels, uint32_t entry, uint32_t nodes) {
    for (uint32_t count = 0; count < nodes && entry_node(labels, entry) < nodes; count++) {
        if (next_entry(labels, entry) == entry)
            return count;
        entry = next_entry(labels, entry);
    }
    return UINT32_MAX;
}

/* The steps lead from the goal to the hub, so they are turned round, the hub's end first. */
static void add_inward_steps(pb_node_path *path, const pb_mesh_labels *labels, uint32_t last,
                             uint32_t count) {
    uint32_t nodes[STEPS_AT_ONCE];
    while (count > 0) {
        for (uint32_t step = 0, entry = last; step < count; step++) {
            nodes[step % STEPS_AT_ONCE] = entry_node(labels, entry);
            entry = next_entry(labels, entry);
        }
        for (unsigned taken = 0; taken < STEPS_AT_ONCE && count > 0; taken++)
            pb_node_path_add(path, nodes[--count % STEPS_AT_ONCE]);
    }
}

pb_answer pb_labels_path(const pb_mesh_view *view, const pb_mesh_sight *sight,
                         const pb_mesh_labels *labels, const pb_mesh_place ends[2],
                         pb_point *points, size_t capacity) {
    pb_meeting meeting = pb_labels_meet(view, sight, labels, ends);
    if (!(meeting.cost < INFINITY)) {
        bool joined = pb_triangles_connect(view, ends[0].triangle, ends[1].triangle);
        return (pb_answer){INFINITY, 0, joined ? PB_BAD_TABLE : PB_NO_PATH};
    }
    pb_node_path path = pb_node_path_start(view, sight, ends[0], points, capacity);
    if (meeting.corner != PB_NO_ENTRY)
        pb_node_path_add(&path, meeting.corner);
    if (meeting.outward != PB_NO_ENTRY) {
        uint32_t before = count_steps(labels, meeting.outward, sight->node_count);
        uint32_t after = count_steps(labels, meeting.inward, sight->node_count);
        if (before == UINT32_MAX || after == UINT32_MAX)
            return (pb_answer){INFINITY, 0, PB_BAD_TABLE};
        for (uint32_t step = 0, entry = meeting.outward; step <= before; step++) {
            pb_node_path_add(&path, entry_node(labels, entry));
            entry = next_entry(labels, entry);
        }
        add_inward_steps(&path, labels, meeting.inward, after);
    }
    return pb_node_path_end(&path, ends[1]);
}

unsigned pb_labels_move(const pb_mesh_view *view, const pb_mesh_labels *labels, uint32_t from,
                        uint32_t goal) {
    label_range out = label_entries(labels, labels->of_triangles + from, PB_CONE_NONE);
    label_range in = label_entries(labels, labels->of_triangles + goal, PB_CONE_NONE);
    pb_meeting best = {INFINITY, PB_NO_ENTRY, PB_NO_ENTRY, PB_NO_ENTRY};
    while (out.begin < out.end && in.begin < in.end) {
        uint32_t one = entry_hub(labels, out.begin), other = entry_hub(labels, in.begin);
        double cost = (double)entry_cost(labels, out.begin) + entry_cost(labels, in.begin);
        if (one == other && cost < best.cost)
            best = (pb_meeting){cost, out.begin, in.begin, PB_NO_ENTRY};
        out.begin += one <= other;
        in.begin += other <= one;
    }
    if (best.outward == PB_NO_ENTRY)
        return PB_ARRIVED;
    uint32_t next = next_entry(labels, best.outward);
    if (next == best.outward) { /* this triangle is the hub */
        uint32_t steps = count_steps(labels, best.inward, view->triangle_count);
        for (next = best.inward; steps > 1 && steps != UINT32_MAX; steps--)
            next = next_entry(labels, next);
    }
    unsigned edge = 0;
    while (edge < PB_ARRIVED &&
           pb_side_across(view, 4 * from + edge) / 4 != entry_node(labels, next))
        edge++;
    return edge;
}
