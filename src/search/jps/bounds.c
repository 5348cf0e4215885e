/* Bounds the goals that each dead end of a jump point graph can lead to.
 *
 * A dead end is a node from which no cycle can be reached. All that lies beyond it is then the
 * cells that it sweeps and those beyond its successors, so one pass from the leaves up finds a box
 * round them. Other nodes get the whole map. */
#include <stdlib.h>

#include "search/jps/graph.h"

#define NODES_PER_TASK 512

enum { UNSEEN, ENDLESS, DEAD_END };

typedef struct bounder {
    pb_jps_graph *graph;
    const pb_jps_point *corners;
    uint8_t *kinds;     /* by node */
    pb_jps_box *boxes;  /* by node */
    uint32_t *order;    /* the dead ends, each after its successors; a stack grows from the end */
    uint32_t *cursors;  /* beside the stack: each node's next edge */
    uint32_t dead_ends; /* in `order` */
} bounder;

static pb_jps_box join(pb_jps_box a, pb_jps_box b) {
    pb_jps_box both = 0;
    for (uint32_t side = 0xff; side; side <<= 8)
        both |= (a & side) < (b & side) ? a & side : b & side;
    return both;
}

/* A depth-first search. A node on the stack counts as endless, since an edge to it closes a cycle;
 * and then so is the whole stack. */
static void find_dead_ends(bounder *job, uint32_t root, uint32_t nodes) {
    const pb_jps_graph *graph = job->graph;
    uint32_t top = nodes, next = root;
    for (;;) {
        if (job->kinds[next] == ENDLESS)
            return;
        if (job->kinds[next] == UNSEEN) {
            job->kinds[next] = ENDLESS;
            job->order[--top] = next;
            job->cursors[top] = graph->first_edge[next];
        }
        while (top < nodes && job->cursors[top] == graph->first_edge[job->order[top] + 1]) {
            job->kinds[job->order[top]] = DEAD_END;
            job->order[job->dead_ends++] = job->order[top++];
        }
        if (top == nodes)
            return;
        next = graph->edges[job->cursors[top]++].node;
    }
}

typedef struct extent {
    pb_jps_point low, high;
} extent;

/* Takes in a cell, and as far as can be seen from it in a set of straight directions. */
static void add_rays(const pb_jps_grid *grid, extent *seen, pb_jps_point from, unsigned rays) {
    int32_t reach[4];
    for (unsigned direction = 0; direction < 4; direction++)
        reach[direction] =
            rays >> direction & 1 ? (int32_t)pb_jps_clearance(grid, from, direction) : 0;
    pb_jps_point low = {from.x - reach[PB_WEST], from.y - reach[PB_NORTH]};
    pb_jps_point high = {from.x + reach[PB_EAST], from.y + reach[PB_SOUTH]};
    seen->low.x = low.x < seen->low.x ? low.x : seen->low.x;
    seen->low.y = low.y < seen->low.y ? low.y : seen->low.y;
    seen->high.x = high.x > seen->high.x ? high.x : seen->high.x;
    seen->high.y = high.y > seen->high.y ? high.y : seen->high.y;
}

/* The corner at which a node's sweep hands over to another node, or a place off the map. */
static pb_jps_point handover(const pb_jps_graph *graph, uint32_t node, unsigned lead) {
    for (uint32_t edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++) {
        if (graph->edges[edge].node % PB_DIRECTIONS == lead)
            return graph->edges[edge].to;
    }
    return (pb_jps_point){-1, -1};
}

static pb_jps_box swept_box(const pb_jps_graph *graph, uint32_t node, pb_jps_point from) {
    const pb_jps_grid *grid = &graph->grid;
    bool four = grid->rules.style == PB_JPS_FOUR;
    unsigned turns = graph->turns[node];
    extent seen = {from, from};
    add_rays(grid, &seen, from, turns);
    for (unsigned left = turns & pb_jps_leads(grid->rules.style); left; left &= left - 1) {
        unsigned lead = (unsigned)__builtin_ctz(left);
        unsigned rays = four ? 1u << PB_EAST | 1u << PB_WEST : pb_jps_rotate(3, lead % 4);
        pb_jps_point cell = from, end = handover(graph, node, lead);
        while (cell.y != end.y && grid->map->directions[pb_jps_site(grid, cell)] >> lead & 1) {
            cell.x += pb_direction_x(lead);
            cell.y += pb_direction_y(lead);
            add_rays(grid, &seen, cell, rays);
        }
    }
    return join(pb_jps_box_at(graph, seen.low), pb_jps_box_at(graph, seen.high));
}

static pb_status sweep_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const bounder *job = context;
    for (size_t i = begin; i < end; i++) {
        uint32_t node = job->order[i];
        job->boxes[node] = swept_box(job->graph, node, job->corners[node / PB_DIRECTIONS]);
    }
    return pb_advance(worker, 0);
}

static pb_status bound_all(pb_worker *worker, bounder *job, uint32_t nodes) {
    const pb_jps_graph *graph = job->graph;
    for (uint32_t node = 0; node < nodes; node++) {
        if (graph->turns[node])
            find_dead_ends(job, node, nodes);
    }
    pb_status status = pb_for(worker, job->dead_ends, NODES_PER_TASK, sweep_range, job);
    if (status != PB_OK)
        return status;
    for (uint32_t i = 0; i < job->dead_ends; i++) {
        uint32_t node = job->order[i];
        for (uint32_t edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++)
            job->boxes[node] = join(job->boxes[node], job->boxes[graph->edges[edge].node]);
    }
    for (uint32_t edge = 0; edge < graph->first_edge[nodes]; edge++) {
        uint32_t node = graph->edges[edge].node;
        graph->edges[edge].box = job->kinds[node] == DEAD_END ? job->boxes[node] : 0;
    }
    return PB_OK;
}

static unsigned box_shift(uint32_t cells) {
    unsigned shift = 0;
    while ((cells - 1) >> shift > PB_JPS_BOX_LIMIT)
        shift++;
    return shift;
}

pb_status pb_jps_bound_dead_ends(pb_worker *worker, pb_jps_graph *graph,
                                 const pb_jps_point *corners) {
    graph->box_shift_x = box_shift(graph->grid.map->layout.width);
    graph->box_shift_y = box_shift(graph->grid.map->layout.height);
    uint32_t nodes = graph->grid.corner_count * PB_DIRECTIONS;
    size_t room = (size_t)nodes + 1;
    bounder job = {.graph = graph,
                   .corners = corners,
                   .kinds = calloc(room, sizeof *job.kinds),
                   .boxes = calloc(room, sizeof *job.boxes),
                   .order = calloc(room, sizeof *job.order),
                   .cursors = calloc(room, sizeof *job.cursors)};
    pb_status status = job.kinds && job.boxes && job.order && job.cursors
                           ? bound_all(worker, &job, nodes)
                           : PB_ERR_MEMORY;
    free(job.kinds);
    free(job.boxes);
    free(job.order);
    free(job.cursors);
    return status;
}
