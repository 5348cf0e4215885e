/* Prim's algorithm (1957), with ties first in, first out. Where edges weigh the same, the tree then
 * spreads breadth first from its root, and a root in the middle keeps its paths short. */
#include "influence/trek/spanning_tree.h"

#include <math.h>

#include "base/heap.h"

typedef struct grower {
    pb_worker *worker;
    const pb_edges *edges;
    pb_tree_node *tree;
    pb_weight *lightest; /* by site: 1 more than the best edge to the tree; 0 until it is listed */
    pb_site *members;    /* of one component */
    pb_heap heap;
} grower;

/* Lists the component of `first`, and finds its site nearest to its centre of mass. */
static pb_status find_middle(grower *job, pb_site first, pb_site *middle) {
    const pb_map *map = &job->edges->map;
    pb_point sum = {0};
    uint32_t count = 1;
    *middle = job->members[0] = first;
    job->lightest[first] = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        pb_site site = job->members[i];
        pb_point place = pb_source_place(map, site);
        sum = (pb_point){sum.x + place.x, sum.y + place.y, 0};
        for (pb_edge_cursor edge = pb_edges_at(job->edges, site);
             pb_next_edge(job->edges, &edge);) {
            if (!job->lightest[edge.move.to]) {
                job->lightest[edge.move.to] = UINT64_MAX;
                job->members[count++] = edge.move.to;
            }
        }
        pb_status status = pb_check_in(job->worker, site);
        if (status != PB_OK)
            return status;
    }
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        pb_point place = pb_source_place(map, job->members[i]);
        double x = place.x - sum.x / count, y = place.y - sum.y / count;
        if (x * x + y * y < least) {
            least = x * x + y * y;
            *middle = job->members[i];
        }
    }
    return PB_OK;
}

static pb_status grow_from(grower *job, pb_site root) {
    pb_tree_node *tree = job->tree;
    uint32_t arrivals = 0;
    tree[root].parent = root;
    for (pb_site site = root;;) {
        tree[site].depth = tree[tree[site].parent].depth + 1;
        job->lightest[site] = 1; /* no edge improves on that */
        for (pb_edge_cursor edge = pb_edges_at(job->edges, site);
             pb_next_edge(job->edges, &edge);) {
            pb_site to = edge.move.to;
            if (edge.move.weight + 1 >= job->lightest[to])
                continue;
            job->lightest[to] = edge.move.weight + 1;
            tree[to].parent = site;
            if (!pb_heap_push_growing(&job->heap,
                                      (pb_heap_entry){edge.move.weight, arrivals++, to}))
                return PB_ERR_MEMORY;
        }
        pb_status status = pb_check_in(job->worker, site);
        while (tree[site].depth && job->heap.count)
            site = pb_heap_pop(&job->heap).item;
        if (status != PB_OK || tree[site].depth)
            return status;
    }
}

pb_status pb_tree_grow(pb_worker *worker, const pb_edges *edges, pb_tree_node *tree) {
    const pb_map *map = &edges->map;
    grower job = {worker, edges, tree, .lightest = calloc(map->layout.sites, sizeof(pb_weight)),
                  .members = calloc(map->layout.sites, sizeof(pb_site))};
    pb_status status = job.lightest && job.members ? PB_OK : PB_ERR_MEMORY;
    for (pb_site site = 0, root; status == PB_OK && site < map->layout.sites; site++) {
        if (tree[site].depth || !pb_site_is_open(map, site))
            continue;
        status = find_middle(&job, site, &root);
        if (status == PB_OK)
            status = grow_from(&job, root);
    }
    free(job.lightest);
    free(job.members);
    free(job.heap.entries);
    return status;
}

pb_status pb_tree_path(const pb_tree_node *tree, pb_site from, pb_site to, pb_list *path) {
    size_t most = (size_t)tree[from].depth + tree[to].depth;
    path->count = 0;
    pb_site *sites = pb_list_extend(path, most, sizeof *sites);
    if (!sites)
        return PB_ERR_MEMORY;
    /* The ends climb to where they meet, and fill the list from its two ends. */
    size_t front = 0, back = most;
    for (uint32_t depth = tree[from].depth > tree[to].depth ? tree[from].depth : tree[to].depth;
         from != to; depth--) {
        if (depth == 1) {
            path->count = 0;
            return PB_OK;
        }
        if (tree[from].depth == depth) {
            sites[front++] = from;
            from = tree[from].parent;
        }
        if (tree[to].depth == depth) {
            sites[--back] = to;
            to = tree[to].parent;
        }
    }
    sites[front++] = from;
    memmove(sites + front, sites + back, (most - back) * sizeof *sites);
    path->count = front + most - back;
    return PB_OK;
}
