/* Labels a mesh's visibility graph and the graph of its triangles, and packs the labels.
 *
 * This is Euclidean hub labelling (Du, Shen and Cheema, 2023), but a triangle keeps only the wedges
 * of the corners that it sees, and their labels are merged when a query asks. */
#include "bake/mesh/labels.h"

#include "bake/hubs/hubs.h"
#include "engine/scratch.h"
#include "runtime/mesh/labels.h"

typedef struct cost_graph {
    uint32_t nodes;
    const uint32_t *first_arc;
    const pb_sight_arc *arcs;
    bool symmetric, shows_no_progress;
    pb_hubs hubs;
    double unit; /* the cost of a weight of 1 */
} cost_graph;

static pb_status find_hubs(pb_worker *worker, cost_graph *graph) {
    size_t count = graph->first_arc[graph->nodes];
    uint32_t *heads = PB_TAKE(worker, uint32_t, count + 1);
    pb_weight *weights = PB_TAKE(worker, pb_weight, count + 1);
    if (!heads || !weights)
        return PB_ERR_MEMORY;
    double longest = 0; /* that a path could be */
    for (uint32_t node = 0; node < graph->nodes; node++) {
        double most = 0;
        for (uint32_t i = graph->first_arc[node]; i < graph->first_arc[node + 1]; i++)
            most = fmax(most, graph->arcs[i].cost);
        longest += most;
    }
    int exponent;
    frexp(fmax(longest, 0x1p-500), &exponent);
    graph->unit = ldexp(1, exponent - 60);
    for (size_t i = 0; i < count; i++) {
        heads[i] = graph->arcs[i].head;
        weights[i] = (pb_weight)(graph->arcs[i].cost / graph->unit) + 1;
    }
    pb_hub_graph weighted = {.nodes = graph->nodes,
                             .first = graph->first_arc,
                             .head = heads,
                             .weight = weights,
                             .symmetric = graph->symmetric,
                             .shows_no_progress = graph->shows_no_progress};
    return pb_label_hubs(worker, &weighted, &graph->hubs);
}

/* An arc costs the way between two centres through the middle of their edge, and a little more: so
 * much that rounding to floats can't hide a move's progress, and make the moves loop. */
static bool make_triangle_graph(pb_worker *worker, const pb_mesh_view *view,
                                const pb_mesh_sight *sight, cost_graph *graph) {
    uint32_t triangles = view->triangle_count, count = 0;
    uint32_t *first = PB_TAKE_ZEROED(worker, uint32_t, (size_t)triangles + 1);
    pb_sight_arc *arcs = PB_TAKE(worker, pb_sight_arc, 3 * (size_t)triangles + 1);
    if (!first || !arcs)
        return false;
    double total = 0;
    for (uint32_t from = 0; from < triangles; first[++from] = count)
        for (pb_side side = 4 * from; side < 4 * from + 3; side++) {
            pb_side across = pb_side_across(view, side);
            if (across == PB_WALL)
                continue;
            pb_point a = pb_side_plan(view, side), b = pb_side_plan(view, across);
            pb_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2, 0};
            double cost = 0;
            for (unsigned end = 0; end < 2; end++) {
                uint32_t triangle = end ? across / 4 : from;
                cost += pb_area_cost(sight, triangle) *
                        sqrt(pb_plan_distance_squared(pb_triangle_centre(view, triangle), middle));
            }
            arcs[count++] = (pb_sight_arc){cost, across / 4, {PB_CONE_NONE, PB_CONE_NONE}};
            total += cost;
        }
    for (uint32_t i = 0; i < count; i++)
        arcs[i].cost += 0x1p-22 * total;
    *graph = (cost_graph){.nodes = triangles,
                          .first_arc = first,
                          .arcs = arcs,
                          .symmetric = true,
                          .shows_no_progress = true};
    return true;
}

/* The cone by which the way between a node and its hub leaves or enters the node. */
static pb_cone cone_towards(const cost_graph *graph, pb_hub_way way, uint32_t node, uint32_t next) {
    uint32_t tail = way == PB_TO_HUB ? node : next, head = way == PB_TO_HUB ? next : node;
    for (uint32_t i = graph->first_arc[tail]; node != next && i < graph->first_arc[tail + 1]; i++)
        if (graph->arcs[i].head == head)
            return (pb_cone)graph->arcs[i].cones[way == PB_FROM_HUB];
    return PB_CONE_NONE;
}

typedef struct packing {
    const cost_graph *graph;
    pb_hub_way way;
    pb_mesh_labelling *out;
    size_t first_label;    /* of this graph and way, among all */
    uint32_t *first_entry; /* by node */
    size_t *first_member;  /* by hub, in `entries` */
    uint32_t *entries;     /* by member of each hub's tree: where it went */
} packing;

static void put_pair(const pb_list *list, uint32_t entry, uint32_t first, uint32_t second) {
    pb_put64((uint8_t *)list->items + (size_t)entry * PB_LABEL_ENTRY_BYTES,
             (uint64_t)second << 32 | first);
}

/* Sorts a label's entries into its three parts. `parts` has room for each. */
static void place_label(const packing *job, uint32_t node, uint8_t *parts) {
    static const uint8_t part_of_cone[] = {
        [PB_CONE_RIGHT] = 0, [PB_CONE_NONE] = 1, [PB_CONE_LEFT] = 2};
    const pb_hubs *hubs = &job->graph->hubs;
    const pb_hub_label *label = &hubs->labels[job->way][node];
    for (uint32_t i = 0; i < label->count; i++) {
        const pb_hub_member *members = hubs->trees[job->way][label->entries[i].hub].members;
        uint32_t next = members[members[label->entries[i].member].parent].node;
        parts[i] = part_of_cone[cone_towards(job->graph, job->way, node, next)];
    }
    uint32_t entry = job->first_entry[node];
    for (unsigned part = 0; part < PB_LABEL_PARTS; part++) {
        size_t index = (job->first_label + node) * PB_LABEL_PARTS + part;
        pb_put32((uint8_t *)job->out->first.items + 4 * index, entry);
        for (uint32_t i = 0; i < label->count; i++) {
            if (parts[i] != part)
                continue;
            pb_hub_entry from = label->entries[i];
            float cost = (float)((double)from.weight * job->graph->unit);
            uint32_t bits;
            memcpy(&bits, &cost, sizeof bits);
            put_pair(&job->out->hubs, entry, from.hub, bits);
            job->entries[job->first_member[from.hub] + from.member] = entry++;
        }
    }
}

static pb_status place_labels(pb_worker *worker, size_t begin, size_t end, void *context) {
    const packing *job = context;
    uint8_t *parts = PB_TAKE(worker, uint8_t, job->first_entry[end] - job->first_entry[begin]);
    if (!parts)
        return PB_ERR_MEMORY;
    for (size_t node = begin; node < end; node++)
        place_label(job, (uint32_t)node, parts);
    return pb_advance(worker, 0);
}

static pb_status put_steps(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const packing *job = context;
    for (size_t hub = begin; hub < end; hub++) {
        const pb_hub_tree *tree = &job->graph->hubs.trees[job->way][hub];
        const uint32_t *entries = job->entries + job->first_member[hub];
        for (uint32_t i = 0; i < tree->count; i++)
            put_pair(&job->out->steps, entries[i], tree->members[i].node,
                     entries[tree->members[i].parent]);
    }
    return PB_OK;
}

static pb_status pack_labels(pb_worker *worker, const cost_graph *graph, pb_hub_way way,
                             pb_mesh_labelling *out) {
    size_t nodes = graph->nodes, total = 0, before = out->hubs.count;
    if (nodes == 0)
        return PB_OK;
    packing job = {graph,
                   way,
                   out,
                   out->first.count / PB_LABEL_PARTS,
                   PB_TAKE(worker, uint32_t, nodes + 1),
                   PB_TAKE(worker, size_t, nodes),
                   NULL};
    if (!job.first_entry || !job.first_member)
        return PB_ERR_MEMORY;
    job.first_entry[0] = (uint32_t)before;
    for (size_t i = 0; i < nodes; i++) {
        job.first_entry[i + 1] = job.first_entry[i] + graph->hubs.labels[way][i].count;
        job.first_member[i] = total;
        total += graph->hubs.trees[way][i].count;
    }
    if (before + total > UINT32_MAX / 2)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the table's labels have over 2^31 entries");
    job.entries = PB_TAKE(worker, uint32_t, total);
    if (!job.entries || !pb_list_extend(&out->first, nodes * PB_LABEL_PARTS, 4) ||
        !pb_list_extend(&out->hubs, total, PB_LABEL_ENTRY_BYTES) ||
        !pb_list_extend(&out->steps, total, PB_LABEL_ENTRY_BYTES))
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, nodes, 64, place_labels, &job);
    return status == PB_OK ? pb_for(worker, nodes, 16, put_steps, &job) : status;
}

static pb_status label_graph(pb_worker *worker, void *context) {
    cost_graph *graph = context;
    return graph->nodes ? find_hubs(worker, graph) : PB_OK;
}

static pb_status narrow_wedges(pb_worker *worker, void *graph) {
    (void)worker;
    return pb_sight_graph_narrow(graph) ? PB_OK : PB_ERR_MEMORY;
}

typedef struct sighting {
    pb_sight_graph *graph;
    cost_graph *nodes;
} sighting;

static pb_status sight_and_label(pb_worker *worker, void *context) {
    const sighting *job = context;
    pb_sight_graph *graph = job->graph;
    pb_status status = pb_sight_graph_build(worker, graph);
    if (status != PB_OK)
        return status;
    *job->nodes = (cost_graph){.nodes = graph->sight.node_count,
                               .first_arc = graph->first_arc,
                               .arcs = graph->arcs,
                               .symmetric = graph->symmetric};
    pb_begin_stage(worker, "labelling", PB_HUB_PROGRESS);
    return pb_fork(worker, label_graph, job->nodes, narrow_wedges, graph);
}

pb_status pb_label_mesh(pb_worker *worker, const pb_mesh *mesh, const pb_mesh_view *view,
                        pb_mesh_labelling *labelling) {
    pb_sight_graph *graph = &labelling->graph;
    cost_graph nodes = {0}, triangles;
    graph->view = view;
    if (!pb_sight_graph_from_mesh(graph, mesh) ||
        !make_triangle_graph(worker, view, &graph->sight, &triangles))
        return PB_ERR_MEMORY;
    /* The triangles fill the gaps between the other's steps. */
    pb_status status =
        pb_fork(worker, sight_and_label, &(sighting){graph, &nodes}, label_graph, &triangles);
    if (status == PB_OK)
        status = pack_labels(worker, &nodes, PB_TO_HUB, labelling);
    if (status == PB_OK)
        status = pack_labels(worker, &triangles, PB_TO_HUB, labelling);
    if (status == PB_OK && !nodes.symmetric)
        status = pack_labels(worker, &nodes, PB_FROM_HUB, labelling);
    pb_hubs_free(&nodes.hubs);
    pb_hubs_free(&triangles.hubs);
    uint8_t *end = pb_list_extend(&labelling->first, 1, 4);
    if (!end)
        return PB_ERR_MEMORY;
    pb_put32(end, (uint32_t)labelling->hubs.count);
    return status;
}

void pb_mesh_labelling_free(pb_mesh_labelling *labelling) {
    pb_sight_graph_free(&labelling->graph);
    free(labelling->first.items);
    free(labelling->hubs.items);
    free(labelling->steps.items);
}
