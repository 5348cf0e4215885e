/* Chooses every triangle's move towards every goal.
 *
 * Corridors grow outwards from the goal's centre, each with its funnel, and a triangle joins the
 * one with the shortest taut path to it. It joins once, and only a corridor that is already there,
 * so the moves to a goal form a tree and cannot loop. */
#include "bake/mesh/moves.h"

#include <stdatomic.h>

#include "base/heap.h"
#include "engine/scratch.h"
#include "mesh/search/funnels.h"

enum { BLOCK_GOALS = 64, UNCHOSEN = 4 };

typedef struct bake {
    const pb_mesh_layout *layout;
    /* By triangle: whether it is in a dead end, whose only way out is `usual`. For the others, and
     * for a triangle that is itself the goal, any move will do there. */
    bool *dead_end;
    uint8_t *usual;
    uint8_t *blank; /* the moves before a goal's corridors grow: usual in dead ends */
    pb_move_changes *changes;
    size_t most_changes;
    _Atomic uint64_t change_count;
} bake;

/* One worker's state. */
typedef struct grower {
    const bake *job;
    uint32_t goal;
    uint8_t *moves;
    pb_taut_node *tree;
    pb_funnel *offers; /* by the side that they enter through */
    pb_heap queue;
} grower;

size_t pb_mesh_moves_worker_bytes(const pb_mesh_layout *layout) {
    return (layout->view.triangle_count + (size_t)PB_ROOT_NODES) *
           (2 + sizeof(pb_taut_node) + 4 * sizeof(pb_funnel) + 2 * sizeof(pb_heap_entry));
}

/* In depth-first order a triangle's parent comes before it, and in a dead end all else after. */
static void find_dead_ends(bake *job) {
    const pb_mesh_view *view = &job->layout->view;
    for (uint32_t triangle = view->triangle_count; triangle-- > 0;) {
        unsigned earlier = 0, later_loops = 0;
        uint32_t latest = 0;
        for (uint8_t k = 0; k < 3; k++) {
            pb_side across = pb_side_across(view, 4 * triangle + k);
            if (across == PB_WALL)
                continue;
            if (across / 4 > triangle) {
                later_loops += !job->dead_end[across / 4];
            } else if (earlier++ == 0 || across / 4 > latest) {
                latest = across / 4;
                job->usual[triangle] = k;
            }
        }
        job->dead_end[triangle] = earlier == 1 && later_loops == 0;
        job->blank[triangle] = job->dead_end[triangle] ? job->usual[triangle] : UNCHOSEN;
    }
}

static void offer(grower *work, pb_side exit, pb_funnel funnel) {
    const pb_mesh_view *view = &work->job->layout->view;
    pb_side entry = pb_side_across(view, exit);
    if (entry == PB_WALL || work->moves[entry / 4] != UNCHOSEN)
        return;
    pb_point left = pb_taut_point(&work->tree[funnel.left]);
    pb_point right = pb_taut_point(&work->tree[funnel.right]);
    pb_point far = pb_side_plan(view, pb_previous_side(entry));
    pb_point centre = {(left.x + right.x + far.x) / 3, (left.y + right.y + far.y) / 3, 0};
    uint32_t last_bend = pb_funnel_tangent(work->tree, funnel, centre, 0).node;
    uint64_t key = pb_heap_key(pb_taut_distance(&work->tree[last_bend], centre));
    work->offers[entry] = funnel;
    pb_heap_push(&work->queue, (pb_heap_entry){key, entry, entry});
}

/* Sets the moves of the goal's component, from `begin` to `end`. */
static void grow(grower *work, uint32_t begin, uint32_t end) {
    const bake *job = work->job;
    const pb_mesh_view *view = &job->layout->view;
    uint32_t goal = work->goal, nodes = PB_ROOT_NODES;
    memcpy(work->moves + begin, job->blank + begin, end - begin);
    for (uint32_t on_way = goal; job->dead_end[on_way];
         on_way = pb_side_across(view, 4 * on_way + job->usual[on_way]) / 4)
        work->moves[on_way] = UNCHOSEN;
    work->moves[goal] = job->usual[goal];
    pb_funnels_start(view, work->tree, (pb_mesh_place){pb_triangle_centre(view, goal), goal});
    for (pb_side side = 4 * goal; side < 4 * goal + 3; side++)
        offer(work, side, pb_first_funnel(side));
    while (work->queue.count > 0) {
        pb_side entry = pb_heap_pop(&work->queue).item;
        if (work->moves[entry / 4] != UNCHOSEN)
            continue;
        work->moves[entry / 4] = entry % 4;
        pb_funnel halves[2];
        pb_funnel_split(view, work->tree, nodes++, work->offers[entry], entry, halves);
        offer(work, pb_next_side(entry), halves[0]);
        offer(work, pb_previous_side(entry), halves[1]);
    }
}

/* `before` holds the moves to the goal before, unless this is its component's first. */
static bool note_changes(const grower *work, const uint8_t *before, uint32_t begin, uint32_t end,
                         pb_list *list) {
    enum { STRIDE = 16 };
    bool first = work->goal == begin;
    for (uint32_t at = begin; at < end; at++) {
        while (!first && end - at > STRIDE && memcmp(work->moves + at, before + at, STRIDE) == 0)
            at += STRIDE;
        if (!first && work->moves[at] == before[at])
            continue;
        pb_move_change *change = pb_list_extend(list, 1, sizeof *change);
        if (!change)
            return false;
        *change = (pb_move_change){at, 4 * work->goal + work->moves[at]};
    }
    return true;
}

static void find_component(const pb_mesh_view *view, uint32_t of, uint32_t *begin, uint32_t *end) {
    for (*begin = of; *begin > 0 && pb_triangles_connect(view, *begin - 1, of);)
        --*begin;
    for (*end = of; *end < view->triangle_count && pb_triangles_connect(view, *end, of);)
        ++*end;
}

static pb_status choose_block(pb_worker *worker, size_t first, size_t last, void *context) {
    bake *job = context;
    const pb_mesh_view *view = &job->layout->view;
    size_t count = view->triangle_count + (size_t)PB_ROOT_NODES;
    uint8_t *before = PB_TAKE(worker, uint8_t, count);
    grower work = {.job = job,
                   .moves = PB_TAKE(worker, uint8_t, count),
                   .tree = PB_TAKE(worker, pb_taut_node, count),
                   .offers = PB_TAKE(worker, pb_funnel, 4 * count),
                   .queue = {PB_TAKE(worker, pb_heap_entry, 2 * count), 0, 2 * count}};
    if (!before || !work.moves || !work.tree || !work.offers || !work.queue.entries)
        return PB_ERR_MEMORY;
    pb_list *list = &job->changes->blocks[first / BLOCK_GOALS];
    uint32_t begin, end;
    find_component(view, (uint32_t)first, &begin, &end);
    pb_status status = PB_OK;
    for (work.goal = (uint32_t)first - (first > begin); status == PB_OK && work.goal < last;
         work.goal++) {
        if (work.goal == end)
            find_component(view, work.goal, &begin, &end);
        grow(&work, begin, end);
        if (work.goal >= first)
            status = note_changes(&work, before, begin, end, list) ? pb_advance(worker, 1)
                                                                   : PB_ERR_MEMORY;
        uint8_t *spare = before;
        before = work.moves;
        work.moves = spare;
    }
    if (atomic_fetch_add(&job->change_count, list->count) + list->count > job->most_changes)
        return pb_worker_fail(worker, PB_ERR_MEMORY, "the table does not fit the memory limit");
    return status;
}

pb_status pb_mesh_choose_moves(pb_worker *worker, const pb_mesh_layout *layout, size_t most_bytes,
                               pb_move_changes *changes) {
    size_t count = layout->view.triangle_count;
    bake job = {.layout = layout,
                .dead_end = PB_TAKE(worker, bool, count + 1),
                .usual = PB_TAKE_ZEROED(worker, uint8_t, count + 1),
                .blank = PB_TAKE(worker, uint8_t, count + 1),
                .changes = changes,
                .most_changes = most_bytes / sizeof(pb_move_change)};
    changes->blocks = calloc(count / BLOCK_GOALS + 1, sizeof *changes->blocks);
    if (!job.dead_end || !job.usual || !job.blank || !changes->blocks)
        return PB_ERR_MEMORY;
    changes->block_count = count / BLOCK_GOALS + 1;
    find_dead_ends(&job);
    pb_begin_stage(worker, "baking", count);
    pb_status status = pb_for(worker, count, BLOCK_GOALS, choose_block, &job);
    changes->count = job.change_count;
    return status;
}

void pb_move_changes_free(pb_move_changes *changes) {
    for (size_t block = 0; block < changes->block_count; block++)
        free(changes->blocks[block].items);
    free(changes->blocks);
}
