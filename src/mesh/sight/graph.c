/* Builds a visibility graph. Each node casts its wedges, and notes the nodes within them. Two nodes
 * are joined if each saw the other, so the line between them could be part of a taut path at both.
 */
#include "mesh/sight/graph.h"

#include "engine/scratch.h"

enum { BLOCK_NODES = 32 };

typedef struct seen_node {
    uint32_t node;
    pb_cone cone;
    double rate; /* the area cost on the way */
} seen_node;

/* What the nodes of one block saw. */
typedef struct node_block {
    pb_list wedges, seen;
    size_t first_seen[BLOCK_NODES + 1];
} node_block;

typedef struct sight_job {
    pb_sight_graph *graph;
    pb_wedge_caster **casters; /* by worker */
    node_block *blocks;
    size_t block_count;
    bool near; /* the first pass, which learns the nodes in each triangle */
} sight_job;

static int compare_seen(const void *left, const void *right) {
    const seen_node *a = left, *b = right;
    return (a->node > b->node) - (a->node < b->node);
}

/* Sorts what one node saw, from `first` on, and leaves one item for each node. */
static void merge_seen(pb_list *list, size_t first) {
    if (list->count == first)
        return;
    seen_node *seen = list->items, *kept = seen + first;
    qsort(kept, list->count - first, sizeof *seen, compare_seen);
    for (size_t i = first + 1; i < list->count; i++) {
        if (seen[i].node != kept->node)
            *++kept = seen[i];
        kept->cone = seen[i].cone == kept->cone ? kept->cone : PB_CONE_NONE;
        kept->rate = fmin(kept->rate, seen[i].rate);
    }
    list->count = (size_t)(kept - seen) + 1;
}

/* The graph's wedges are still those of the first pass. */
static bool note_seen(const pb_sight_graph *graph, const pb_wedge *wedge, pb_list *seen) {
    const pb_mesh_sight *sight = &graph->sight;
    const uint8_t *first = sight->first_wedge + (size_t)wedge->triangle * 4;
    pb_point apex = pb_node_plan(sight, wedge->source / 4);
    double slack = 2 * pb_mesh_tolerance(graph->view);
    for (size_t i = pb_get32(first); i < pb_get32(first + 4); i++) {
        uint32_t node = pb_get32(sight->wedges + i * PB_WEDGE_BYTES) / 4;
        if (node == wedge->source / 4 ||
            !pb_wedge_holds(graph->view, apex, wedge->right, wedge->left, pb_node_plan(sight, node),
                            slack))
            continue;
        seen_node *added = pb_list_extend(seen, 1, sizeof *added);
        if (!added)
            return false;
        *added =
            (seen_node){node, (pb_cone)(wedge->source % 4), pb_area_cost(sight, wedge->triangle)};
    }
    return true;
}

static pb_status cast_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    const sight_job *job = context;
    pb_wedge_caster **caster = &job->casters[pb_worker_index(worker)];
    node_block *block = &job->blocks[begin / BLOCK_NODES];
    if (!*caster && !(*caster = pb_wedge_caster_create(job->graph)))
        return PB_ERR_MEMORY;
    block->wedges.count = 0;
    for (size_t node = begin; node < end; node++) {
        size_t first = block->wedges.count;
        if (!pb_cast_wedges(*caster, (uint32_t)node, job->near, &block->wedges))
            return PB_ERR_MEMORY;
        for (size_t i = first; !job->near && i < block->wedges.count; i++)
            if (!note_seen(job->graph, (const pb_wedge *)block->wedges.items + i, &block->seen))
                return PB_ERR_MEMORY;
        merge_seen(&block->seen, block->first_seen[node - begin]);
        block->first_seen[node - begin + 1] = block->seen.count;
    }
    return pb_advance(worker, job->near ? 0 : end - begin);
}

/* A counting sort of the blocks' wedges by triangle. */
static pb_status gather_wedges(pb_worker *worker, const sight_job *job) {
    pb_sight_graph *graph = job->graph;
    size_t triangles = graph->view->triangle_count, total = 0;
    const node_block *end = job->blocks + job->block_count;
    for (const node_block *block = job->blocks; block < end; block++)
        total += block->wedges.count;
    if (total > UINT32_MAX / 4)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the mesh's corners see over 2^30 triangles");
    uint32_t *next = PB_TAKE_ZEROED(worker, uint32_t, triangles + 1);
    if (!next || !PB_RESIZE(graph->first_wedge, 4 * (triangles + 1)) ||
        !PB_RESIZE(graph->wedges, total * PB_WEDGE_BYTES))
        return PB_ERR_MEMORY;
    for (const node_block *block = job->blocks; block < end; block++)
        for (size_t i = 0; i < block->wedges.count; i++)
            next[((const pb_wedge *)block->wedges.items)[i].triangle + 1]++;
    for (size_t triangle = 0; triangle <= triangles; triangle++) {
        next[triangle] += triangle ? next[triangle - 1] : 0;
        pb_put32(graph->first_wedge + 4 * triangle, next[triangle]);
    }
    for (const node_block *block = job->blocks; block < end; block++)
        for (size_t i = 0; i < block->wedges.count; i++) {
            pb_wedge wedge = ((const pb_wedge *)block->wedges.items)[i];
            uint8_t *at = graph->wedges + (size_t)next[wedge.triangle]++ * PB_WEDGE_BYTES;
            pb_put32(at, wedge.source);
            pb_put32(at + 4, wedge.right);
            pb_put32(at + 8, wedge.left);
        }
    graph->sight.first_wedge = graph->first_wedge;
    graph->sight.wedges = graph->wedges;
    graph->sight.wedge_count = (uint32_t)total;
    return PB_OK;
}

static const seen_node *seen_by(const sight_job *job, uint32_t node, size_t *count) {
    const node_block *block = &job->blocks[node / BLOCK_NODES];
    const size_t *first = &block->first_seen[node % BLOCK_NODES];
    *count = first[1] - first[0];
    return *count ? (const seen_node *)block->seen.items + first[0] : NULL;
}

static bool add_arc(pb_list *arcs, double cost, uint32_t head, pb_cone at_tail, pb_cone at_head) {
    pb_sight_arc *arc = arcs->count < UINT32_MAX ? pb_list_extend(arcs, 1, sizeof *arc) : NULL;
    if (arc)
        *arc = (pb_sight_arc){cost, head, {(uint8_t)at_tail, (uint8_t)at_head}};
    return arc;
}

/* `cursors` has, by node, how many of those that it saw come before the latest tail. */
static bool add_arcs(const sight_job *job, uint32_t tail, uint32_t *cursors, pb_list *arcs) {
    pb_sight_graph *graph = job->graph;
    const pb_mesh_sight *sight = &graph->sight;
    uint32_t link_head = UINT32_MAX;
    if (tail % 2 == 0 && tail / 2 < sight->link_count && pb_link_cost(sight, tail / 2) < INFINITY) {
        link_head = tail + 1;
        graph->symmetric = false;
        if (!add_arc(arcs, pb_link_cost(sight, tail / 2), link_head, PB_CONE_NONE, PB_CONE_NONE))
            return false;
    }
    size_t count, back_count;
    const seen_node *seen = seen_by(job, tail, &count);
    for (size_t i = 0; i < count; i++) {
        uint32_t head = seen[i].node, *at = &cursors[head];
        const seen_node *back = seen_by(job, head, &back_count);
        while (*at < back_count && back[*at].node < tail)
            ++*at;
        if (*at == back_count || back[*at].node != tail || head == link_head)
            continue;
        double length =
            sqrt(pb_plan_distance_squared(pb_node_plan(sight, tail), pb_node_plan(sight, head)));
        if (!add_arc(arcs, length * fmax(seen[i].rate, back[*at].rate), head, seen[i].cone,
                     back[*at].cone))
            return false;
    }
    return true;
}

static pb_status join_nodes(pb_worker *worker, const sight_job *job) {
    pb_sight_graph *graph = job->graph;
    uint32_t nodes = graph->sight.node_count;
    uint32_t *cursors = PB_TAKE_ZEROED(worker, uint32_t, (size_t)nodes + 1);
    graph->first_arc = calloc((size_t)nodes + 1, sizeof *graph->first_arc);
    graph->symmetric = true;
    pb_list arcs = {0};
    bool made = cursors && graph->first_arc;
    for (uint32_t node = 0; made && node < nodes; node++) {
        made = add_arcs(job, node, cursors, &arcs);
        graph->first_arc[node + 1] = (uint32_t)arcs.count;
    }
    graph->arcs = arcs.items;
    return made ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_sight_graph_build(pb_worker *worker, void *context) {
    pb_sight_graph *graph = context;
    if (!pb_sight_add_nodes(graph))
        return PB_ERR_MEMORY;
    uint32_t nodes = graph->sight.node_count;
    size_t block_count = nodes / BLOCK_NODES + 1;
    sight_job job = {graph, PB_TAKE_ZEROED(worker, pb_wedge_caster *, PB_MAX_THREADS),
                     PB_TAKE_ZEROED(worker, node_block, block_count), block_count, true};
    if (!job.casters || !job.blocks)
        return PB_ERR_MEMORY;
    pb_begin_stage(worker, "sighting", nodes);
    pb_status status = PB_OK;
    for (int pass = 0; status == PB_OK && pass < 2; pass++, job.near = false) {
        status = pb_for(worker, nodes, BLOCK_NODES, cast_block, &job);
        if (status == PB_OK)
            status = gather_wedges(worker, &job);
    }
    if (status == PB_OK)
        status = join_nodes(worker, &job);
    for (size_t i = 0; i < block_count; i++) {
        free(job.blocks[i].wedges.items);
        free(job.blocks[i].seen.items);
    }
    for (size_t i = 0; i < PB_MAX_THREADS; i++)
        pb_wedge_caster_destroy(job.casters[i]);
    return status;
}

void pb_sight_graph_free(pb_sight_graph *graph) {
    free(graph->first_arc);
    free(graph->arcs);
    free(graph->fans.items);
    free(graph->nodes.items);
    free(graph->first_wedge);
    free(graph->wedges);
    free(graph->link_costs);
    free(graph->area_costs);
}
