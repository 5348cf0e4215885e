/* Checks a mesh's table through its public queries. From each sampled goal, a flood across shared
 * edges finds the triangles that reach it, and a flood against the moves those that are led there.
 */
#include <pathbake/mesh_bake.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/random.h"
#include "base/sized.h"
#include "engine/scratch.h"

typedef struct goal_audit {
    uint32_t goal, first_wrong, wrong;
} goal_audit;

typedef struct mesh_audit {
    const pb_mesh_table *table;
    uint32_t triangles;
    uint32_t (*neighbours)[3];
    goal_audit *goals;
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

/* The grain is 1, so a range is one goal. */
static pb_status check_goal(pb_worker *worker, size_t begin, size_t end, void *context) {
    const mesh_audit *job = context;
    goal_audit *check = &job->goals[begin];
    bool *joined = PB_TAKE_ZEROED(worker, bool, job->triangles);
    bool *led = PB_TAKE_ZEROED(worker, bool, job->triangles);
    uint32_t *stack = PB_TAKE(worker, uint32_t, job->triangles);
    if (!joined || !led || !stack)
        return PB_ERR_MEMORY;
    flood(job, check->goal, false, joined, stack);
    flood(job, check->goal, true, led, stack);
    for (uint32_t from = 0; from < job->triangles; from++) {
        unsigned edge;
        bool right = joined[from]
                         ? led[from]
                         : pb_mesh_table_move(job->table, from, check->goal, &edge) == PB_NO_PATH;
        if (!right && check->wrong++ == 0)
            check->first_wrong = from;
    }
    return pb_advance(worker, end - begin);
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
    pb_begin_stage(worker, "verifying", wanted);
    pb_status status = pb_for(worker, wanted, 1, check_goal, job);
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
    job.report.seconds = pb_now() - began;
    if (status == PB_OK)
        pb_copy_sized(report, &job.report);
    return status;
}
