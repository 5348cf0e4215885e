/* Checks a mesh's table through its public queries. From each sampled goal, a flood across shared
 * edges finds the triangles that reach it, and a flood against the moves those that are led there.
 * A table of labels must also have the cost that Dijkstra's algorithm finds between their centres.
 */
#include <pathbake/mesh_bake.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/random.h"
#include "base/sized.h"
#include "engine/scratch.h"
#include "mesh/sight/search.h"
#include "runtime/mesh/table.h"

typedef struct goal_audit {
    uint32_t goal, first_wrong, wrong;
} goal_audit;

typedef struct mesh_audit {
    const pb_mesh_table *table;
    uint32_t triangles;
    uint32_t (*neighbours)[3];
    goal_audit *goals;
    pb_sight_graph graph; /* without a view unless the table has labels */
    pb_verify_options options;
    pb_verify_report report;
} mesh_audit;

/* Whether the edge is shared; and if only `by_moves` count, whether `from` leaves by it. */
static bool leads_into(const mesh_audit *job, uint32_t from, uint32_t into, uint32_t goal,
                       bool by_moves) {
    const uint32_t *neighbours = job->neighbours[from];
    unsigned edge;
    if (!by_moves)
        return neighbours[0] == into || neighbours[1] == into || neighbours[2] == into;
    return pb_mesh_table_move(job->table, from, goal, &edge) == PB_FOUND && edge != PB_ARRIVED &&
           neighbours[edge] == into;
}

static void flood(const mesh_audit *job, uint32_t goal, bool by_moves, bool *reached,
                  uint32_t *stack) {
    reached[stack[0] = goal] = true;
    for (size_t count = 1; count > 0;) {
        uint32_t at = stack[--count];
        for (unsigned k = 0; k < 3; k++) {
            uint32_t next = job->neighbours[at][k];
            if (next != PB_NO_FACE && !reached[next] && leads_into(job, next, at, goal, by_moves))
                reached[stack[count++] = next] = true;
        }
    }
}

static pb_mesh_place centre_of(const pb_mesh_view *view, uint32_t triangle) {
    return (pb_mesh_place){pb_triangle_centre(view, triangle), triangle};
}

/* Whether the labels have the flooded cost, and steps that lead there. Slopes lengthen a path, and
 * a straight line along a border between costs may be cheaper than the arcs that it follows. */
static bool path_is_right(const pb_baked_mesh *baked, const pb_sight_search *flooded,
                          const pb_mesh_place ends[2]) {
    double expected = pb_sight_search_cost(flooded, ends[1]);
    double slack = 1e-6 * expected + 16 * pb_mesh_tolerance(&baked->view);
    pb_answer answer = pb_baked_mesh_path(baked, ends, true, NULL, 0);
    if (expected == INFINITY || answer.outcome != PB_FOUND)
        return expected == INFINITY && answer.outcome == PB_NO_PATH;
    if (baked->view.low.z == baked->view.high.z && !baked->sight.area_costs)
        return fabs(answer.cost - expected) <= slack;
    return fabs(pb_labels_meet(&baked->view, &baked->sight, &baked->moves.labels, ends).cost -
                expected) <= slack;
}

/* The grain is 1, so a range is one goal. */
static pb_status check_goal(pb_worker *worker, size_t begin, size_t end, void *context) {
    const mesh_audit *job = context;
    goal_audit *check = &job->goals[begin];
    bool *joined = PB_TAKE_ZEROED(worker, bool, job->triangles);
    bool *led = PB_TAKE_ZEROED(worker, bool, job->triangles);
    uint32_t *stack = PB_TAKE(worker, uint32_t, job->triangles);
    const pb_baked_mesh *baked = pb_baked_mesh_of(job->table);
    pb_mesh_place ends[2] = {centre_of(&baked->view, check->goal)};
    pb_sight_search *search = job->graph.view ? pb_sight_search_create(&job->graph) : NULL;
    if (!joined || !led || !stack ||
        (job->graph.view && (!search || pb_sight_search_flood(search, ends[0]) != PB_OK))) {
        pb_sight_search_destroy(search);
        return PB_ERR_MEMORY;
    }
    flood(job, check->goal, false, joined, stack);
    flood(job, check->goal, true, led, stack);
    for (uint32_t from = 0; from < job->triangles; from++) {
        unsigned edge;
        bool right = joined[from]
                         ? led[from]
                         : pb_mesh_table_move(job->table, from, check->goal, &edge) == PB_NO_PATH;
        ends[1] = centre_of(&baked->view, from);
        right = right && (!search || path_is_right(baked, search, ends));
        if (!right && check->wrong++ == 0)
            check->first_wrong = from;
    }
    pb_sight_search_destroy(search);
    return pb_advance(worker, end - begin);
}

/* The graph's builder trusts its mesh, which a table that passed its checksums may still not merit.
 */
static bool mesh_is_sound(const pb_mesh_view *view) {
    for (pb_side side = 0; side < 4 * view->triangle_count; side += side % 4 == 2 ? 2 : 1) {
        pb_side across = pb_side_across(view, side);
        if (!(pb_plan_turn(pb_side_plan(view, side), pb_side_plan(view, pb_next_side(side)),
                           pb_side_plan(view, pb_previous_side(side))) > -INFINITY) ||
            (across != PB_WALL &&
             (!pb_is_side(view, across) || pb_side_across(view, across) != side ||
              pb_side_vertex(view, across) != pb_side_vertex(view, pb_next_side(side)))))
            return false;
    }
    return true;
}

static pb_status make_graph(pb_worker *worker, mesh_audit *job) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(job->table);
    if (baked->info.method != PB_TABLE_CORNERS || job->triangles == 0)
        return PB_OK;
    if (!mesh_is_sound(&baked->view))
        return pb_worker_fail(worker, PB_ERR_DAMAGED,
                              "the table is damaged: its triangles don't fit together");
    job->graph.view = &baked->view;
    if (!pb_sight_graph_from_table(&job->graph, &baked->sight))
        return PB_ERR_MEMORY;
    return pb_sight_graph_build(worker, &job->graph);
}

static pb_status check_all(pb_worker *worker, void *context) {
    mesh_audit *job = context;
    pb_verify_report *report = &job->report;
    uint64_t random = job->options.seed;
    uint32_t count = job->triangles;
    uint32_t wanted = job->options.samples < count ? (uint32_t)job->options.samples : count;
    job->neighbours = pb_scratch(worker, count + 1, sizeof *job->neighbours);
    job->goals = PB_TAKE_ZEROED(worker, goal_audit, wanted + 1);
    if (!job->neighbours || !job->goals)
        return PB_ERR_MEMORY;
    pb_mesh_triangle triangle;
    for (uint32_t at = 0; pb_mesh_table_triangle(job->table, at, &triangle); at++) {
        memcpy(job->neighbours[at], triangle.neighbours, sizeof *job->neighbours);
        if (pb_random_below(&random, count - at) < wanted - report->goals)
            job->goals[report->goals++].goal = at;
    }
    report->pairs = report->goals * count;
    pb_status status = make_graph(worker, job);
    if (status != PB_OK)
        return status;
    pb_begin_stage(worker, "verifying", wanted);
    status = pb_for(worker, wanted, 1, check_goal, job);
    for (const goal_audit *check = job->goals; check < job->goals + wanted; check++) {
        if (check->wrong && !report->wrong)
            report->first_wrong = (pb_query){check->first_wrong, check->goal};
        report->wrong += check->wrong;
    }
    return status;
}

pb_status pb_mesh_table_verify(pb_engine *engine, const pb_mesh_table *table,
                               const pb_verify_options *options, pb_verify_report *report,
                               pb_error *error) {
    pb_mesh_info mesh = {.size = sizeof mesh};
    pb_mesh_table_describe(table, NULL, &mesh);
    mesh_audit job = {.table = table,
                      .triangles = mesh.triangles,
                      .report = {.size = sizeof *report, .first_wrong = {PB_NO_SITE, PB_NO_SITE}}};
    pb_verify_options_default(&job.options, sizeof job.options);
    pb_copy_sized(&job.options, options);
    if (!job.options.samples)
        return pb_fail(error, PB_ERR_ARGUMENT, "at least one goal must be sampled");
    double began = pb_now();
    pb_status status = pb_engine_run(engine, 0, check_all, &job, error);
    pb_sight_graph_free(&job.graph);
    job.report.seconds = pb_now() - began;
    if (status == PB_OK)
        pb_copy_sized(report, &job.report);
    return status;
}
