/* A* over a mesh's corridors, by taut distances.
 *
 * A branch is a corridor with its funnel. Its estimate is the taut path to the goal if nothing lay
 * behind its last portal, so the first to reach the goal is the shortest. It runs on without the
 * queue while only one side can lead to the goal. A branch ends if it bends where no wall is, or if
 * another has reached its apex sooner, as in Polyanya (Cui, Harabor and Grastien, 2017), or both
 * ends of its portal: a path that beat that other one in between would cross one of its chains, and
 * so beat it at an end too. */
#include "mesh/search/search.h"

#include "base/heap.h"
#include "mesh/search/funnels.h"

#define NONE UINT32_MAX

enum { BRANCHES_PER_CHECK = 4096, MOST_RIVALS = 8 };

/* Distances within this factor are equal, but for rounding. */
static const double SAME = 1 + 0x1p-40;
/* Distances that differ by more than this factor surely differ. */
static const double LONGER = 1 + 0x1p-36;

/* How the search came to a node of the tree, each of which is the far corner of one triangle. */
typedef struct step {
    pb_side side;      /* of the triangle before */
    uint32_t previous; /* that triangle's node; 0 for the first triangle */
} step;

typedef struct branch {
    pb_funnel funnel;
    step way;
    uint32_t rival; /* once expanded: the last that was expanded at the same side */
} branch;

/* A mark is valid only if `search` is the number of the current search. */
typedef struct vertex_mark {
    double distance;
    uint64_t search;
} vertex_mark;

typedef struct side_mark {
    uint32_t branch, search;
} side_mark;

static const size_t NODE_BYTES = sizeof(pb_taut_node) + sizeof(step) + sizeof(pb_side) +
                                 2 * (sizeof(branch) + sizeof(pb_heap_entry));

struct pb_mesh_search {
    const pb_mesh_layout *layout;
    double slack; /* of the goal's place */
    bool strict;  /* branches end where they bend in the open */
    uint32_t number;
    pb_mesh_place from, to;
    vertex_mark *vertices;
    side_mark *sides;
    pb_side *corridor;
    pb_heap queue;
    /* There are never more branches or queue entries than twice the nodes. */
    pb_taut_node *tree;
    step *steps;
    branch *branches;
    uint32_t node_count, branch_count, node_room, most_nodes;
};

pb_mesh_search *pb_mesh_search_create(const pb_mesh_layout *layout, size_t max_memory) {
    pb_mesh_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    size_t fitting = max_memory / NODE_BYTES + PB_ROOT_NODES;
    search->most_nodes =
        max_memory && fitting < UINT32_MAX / 4 ? (uint32_t)fitting : UINT32_MAX / 4;
    search->layout = layout;
    search->slack = 2 * pb_mesh_tolerance(&layout->view);
    search->vertices = calloc(layout->view.vertex_count + 1, sizeof(vertex_mark));
    search->sides = calloc(layout->view.triangle_count + 1, 4 * sizeof(side_mark));
    if (search->vertices && search->sides)
        return search;
    pb_mesh_search_destroy(search);
    return NULL;
}

void pb_mesh_search_destroy(pb_mesh_search *search) {
    free(search->vertices);
    free(search->sides);
    free(search->corridor);
    free(search->queue.entries);
    free(search->tree);
    free(search->steps);
    free(search->branches);
    free(search);
}

size_t pb_mesh_search_bytes(const pb_mesh_layout *layout) {
    return layout->view.vertex_count * sizeof(vertex_mark) +
           layout->view.triangle_count * (4 * sizeof(side_mark) + NODE_BYTES);
}

static bool grow(pb_mesh_search *search) {
    if (search->node_room == search->most_nodes)
        return false;
    size_t room = 2 * (size_t)search->node_room + 256;
    room = room < search->most_nodes ? room : search->most_nodes;
    bool grown = PB_RESIZE(search->tree, room) && PB_RESIZE(search->steps, room) &&
                 PB_RESIZE(search->corridor, room) && PB_RESIZE(search->branches, 2 * room) &&
                 PB_RESIZE(search->queue.entries, 2 * room);
    if (grown)
        search->node_room = (uint32_t)room;
    return grown;
}

static void note_distance(pb_mesh_search *search, const pb_taut_node *node) {
    vertex_mark *mark = &search->vertices[node->vertex];
    double known = mark->search == search->number ? mark->distance : INFINITY;
    *mark = (vertex_mark){node->distance < known ? node->distance : known, search->number};
}

static bool is_overtaken(const pb_mesh_search *search, uint32_t node) {
    const pb_taut_node *at = &search->tree[node];
    return at->distance > search->vertices[at->vertex].distance * SAME;
}

/* Whether every path through one of the halves that `node` split a funnel into, as the path to the
 * node itself does, bends where no wall is. */
static bool bends_in_the_open(const pb_mesh_search *search, pb_funnel whole, pb_funnel half,
                              uint32_t node) {
    const pb_taut_node *tree = search->tree, *apex = &tree[half.apex];
    return search->strict && half.apex != whole.apex && search->layout->inland[apex->vertex] &&
           tree[node].distance >
               pb_taut_distance(&tree[apex->parent], pb_taut_point(&tree[node])) * LONGER;
}

/* The shortest way through a funnel's portal and on to the goal, with no obstacles behind it. */
static double estimate(const pb_mesh_search *search, pb_funnel funnel) {
    const pb_taut_node *tree = search->tree;
    pb_point left = pb_taut_point(&tree[funnel.left]), right = pb_taut_point(&tree[funnel.right]);
    pb_point goal = search->to.point;
    double behind = pb_plan_turn(left, right, goal);
    if (behind < 0) { /* its mirror image is as far from every point of the portal */
        double shift = 2 * behind / pb_plan_distance_squared(left, right);
        goal.x += shift * (right.y - left.y);
        goal.y -= shift * (right.x - left.x);
    }
    return pb_taut_distance(&tree[pb_funnel_tangent(tree, funnel, goal, search->slack).node], goal);
}

static void enqueue(pb_mesh_search *search, pb_funnel funnel, step way) {
    uint32_t index = search->branch_count++;
    search->branches[index] = (branch){funnel, way, NONE};
    /* Among estimates that differ by rounding alone, the newest goes first. */
    uint64_t key = pb_heap_key(estimate(search, funnel)) >> 12;
    pb_heap_push(&search->queue, (pb_heap_entry){key, ~index, index});
}

/* Enters a branch among those of its side, unless one of the latest is as near to both ends. */
static bool admit(pb_mesh_search *search, uint32_t index) {
    branch *at = &search->branches[index];
    const pb_taut_node *tree = search->tree;
    side_mark *mark = &search->sides[at->way.side];
    double left = tree[at->funnel.left].distance * SAME;
    double right = tree[at->funnel.right].distance * SAME;
    at->rival = mark->search == search->number ? mark->branch : NONE;
    for (uint32_t rival = at->rival, tried = 0; rival != NONE && tried < MOST_RIVALS;
         rival = search->branches[rival].rival, tried++) {
        pb_funnel other = search->branches[rival].funnel;
        if (tree[other.left].distance <= left && tree[other.right].distance <= right)
            return false;
    }
    *mark = (side_mark){index, search->number};
    return true;
}

/* Follows a branch until it forks, ends or comes to the goal. False if there is no memory. */
static bool follow(pb_mesh_search *search, pb_funnel funnel, step way) {
    const pb_mesh_layout *layout = search->layout;
    uint32_t goal = search->to.triangle;
    while (!is_overtaken(search, funnel.apex)) {
        pb_side entry = pb_side_across(&layout->view, way.side);
        if (entry / 4 == search->from.triangle)
            break;
        if (search->node_count == search->node_room && !grow(search))
            return false;
        uint32_t node = search->node_count++;
        pb_funnel halves[2];
        pb_funnel_split(&layout->view, search->tree, node, funnel, entry, halves);
        note_distance(search, &search->tree[node]);
        search->steps[node] = way;
        if (entry / 4 == goal) {
            enqueue(search, funnel, way);
            break;
        }
        pb_side exits[2] = {pb_next_side(entry), pb_previous_side(entry)};
        bool right = pb_side_leads_to(layout, exits[0], goal) &&
                     !bends_in_the_open(search, funnel, halves[0], node);
        bool left = pb_side_leads_to(layout, exits[1], goal) &&
                    !bends_in_the_open(search, funnel, halves[1], node);
        if (left == right) {
            for (unsigned half = 0; left && half < 2; half++)
                enqueue(search, halves[half], (step){exits[half], node});
            break;
        }
        funnel = halves[left];
        way = (step){exits[left], node};
    }
    return true;
}

static void begin(pb_mesh_search *search, const pb_mesh_place ends[2]) {
    const pb_mesh_view *view = &search->layout->view;
    if (++search->number == 0) {
        memset(search->vertices, 0, (view->vertex_count + 1) * sizeof(vertex_mark));
        memset(search->sides, 0, (size_t)view->triangle_count * 4 * sizeof(side_mark));
        search->number = 1;
    }
    search->from = ends[0];
    search->to = ends[1];
    search->queue.count = search->branch_count = 0;
    pb_funnels_start(view, search->tree, ends[0]);
    for (search->node_count = 0; search->node_count < PB_ROOT_NODES; search->node_count++)
        note_distance(search, &search->tree[search->node_count]);
    uint32_t first = ends[0].triangle;
    for (pb_side side = 4 * first; side < 4 * first + 3 && first != ends[1].triangle; side++)
        if (pb_side_leads_to(search->layout, side, ends[1].triangle))
            enqueue(search, pb_first_funnel(side), (step){side, 0});
}

static const pb_side *trace_back(pb_mesh_search *search, step way) {
    pb_side *first = search->corridor + search->node_room;
    for (*--first = way.side; way.previous != 0; *--first = way.side)
        way = search->steps[way.previous];
    return first;
}

static bool add_behind(const pb_mesh_view *view, pb_point_list *list, pb_side side) {
    pb_point centre = pb_triangle_centre(view, pb_side_across(view, side) / 4);
    return pb_point_list_add(list, pb_from_plan(view->up, centre));
}

static bool list_nodes(const pb_mesh_search *search, pb_route_job *job) {
    const pb_mesh_view *view = &search->layout->view;
    bool listed = true;
    for (uint32_t node = PB_ROOT_NODES; listed && node < search->node_count; node++)
        listed = add_behind(view, job->closed, search->steps[node].side);
    for (size_t i = 0; listed && i < search->queue.count; i++)
        listed =
            add_behind(view, job->open, search->branches[search->queue.entries[i].item].way.side);
    return listed;
}

static pb_status find_corridor(pb_mesh_search *search, const pb_mesh_place ends[2],
                               pb_worker *worker, const pb_side **sides) {
    begin(search, ends);
    *sides = ends[0].triangle == ends[1].triangle ? search->corridor : NULL;
    pb_status status = PB_OK;
    for (uint32_t taken = 1; status == PB_OK && !*sides && search->queue.count > 0; taken++) {
        uint32_t index = pb_heap_pop(&search->queue).item;
        branch at = search->branches[index];
        if (pb_side_across(&search->layout->view, at.way.side) / 4 == ends[1].triangle)
            *sides = trace_back(search, at.way);
        else if (admit(search, index) && !follow(search, at.funnel, at.way))
            status = PB_ERR_MEMORY;
        else if (worker && taken % BRANCHES_PER_CHECK == 0)
            status = pb_advance(worker, 0);
    }
    return status;
}

pb_status pb_mesh_search_run(pb_mesh_search *search, const pb_mesh_place ends[2], pb_route_job *job,
                             const pb_side **sides) {
    if (search->node_room == 0 && !grow(search))
        return PB_ERR_MEMORY;
    search->strict = true;
    pb_status status = find_corridor(search, ends, job->worker, sides);
    /* Rounding may, just, let a branch that bends in the open end one that does not. */
    search->strict = false;
    if (status == PB_OK && !*sides)
        status = find_corridor(search, ends, job->worker, sides);
    job->route.nodes = search->node_count - PB_ROOT_NODES + 1;
    return status == PB_OK && job->closed && !list_nodes(search, job) ? PB_ERR_MEMORY : status;
}
