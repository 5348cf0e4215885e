/* Writes in memory all that a table says of its map and options, and compares that with the file.
 */
#include "bake/current.h"

#include <stdlib.h>

#include "bake/choose.h"
#include "bake/map_sections.h"
#include "bake/moves/rows.h"
#include "runtime/view.h"

pb_status pb_write_goal(pb_worker *worker, const pb_bake_job *job, pb_table_writer *writer) {
    uint8_t goal[2 * 8];
    pb_put64(goal, job->options.purpose);
    pb_put64(goal + 8, job->options.max_size);
    pb_status status = pb_write_section(worker, writer, "GOAL", 8, goal, 2);
    writer->sections[writer->section_count - 1].skippable = true;
    return status;
}

typedef struct comparison {
    const pb_bake_job *job;
    const pb_label_baker *baker;
    const pb_view *view;
    bool same;
} comparison;

static bool holds_sections(const pb_view *view, const pb_table_writer *writer) {
    for (unsigned i = 0; i < writer->section_count; i++) {
        const pb_written_section *written = &writer->sections[i];
        pb_section held = pb_find_section(view->bytes, written->tag);
        if (!held.bytes || held.width != written->width ||
            held.count * held.width != written->bytes ||
            memcmp(held.bytes, writer->memory + written->offset, (size_t)written->bytes) != 0)
            return false;
    }
    return true;
}

static pb_status compare(pb_worker *worker, void *context) {
    comparison *work = context;
    const pb_bake_job *job = work->job;
    const pb_label_baker *baker = work->baker;
    pb_row_coding rows = pb_choose_coding(job->map, job->options.optimize == PB_OPTIMIZE_SIZE);
    pb_table_coding coding = {rows.coding, rows.move_bits, work->view->info.runs};
    if (baker)
        coding = (pb_table_coding){.coding = baker->coding};
    bool has_goal = baker && baker->heeds_goal;
    pb_table_writer writer = {0};
    pb_status status = pb_start_map_table(
        job->map, pb_tag_count(baker ? baker->tags : PB_MOVES_TAGS) + has_goal, &writer);
    bool as_many =
        writer.size == PB_FRONT_BYTES((uint64_t)pb_get32(work->view->bytes + PB_HEADER_SECTIONS));
    if (status == PB_OK)
        status = pb_write_map_sections(worker, job, coding, &writer);
    if (status == PB_OK && has_goal)
        status = pb_write_goal(worker, job, &writer);
    work->same = status == PB_OK && as_many && holds_sections(work->view, &writer);
    free(writer.memory);
    return status;
}

bool pb_table_is_current(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         const char *path, pb_bake_report *report) {
    pb_table table;
    if (pb_table_open(&table, path, PB_TABLE_MAPPED, NULL) != PB_OK)
        return false;
    pb_bake_job job;
    comparison work = {.job = &job, .view = pb_view_of(&table)};
    if (pb_bake_job_open(&job, engine, map, options, NULL) == PB_OK &&
        (!job.options.max_size || work.view->info.bytes <= job.options.max_size) &&
        pb_choose_method(&job, &work.baker, NULL) == PB_OK)
        pb_engine_run(engine, 1, compare, &work, NULL);
    if (work.same) {
        report->method = work.view->info.method;
        report->bytes = work.view->info.bytes;
    }
    pb_bake_job_close(&job);
    pb_table_close(&table);
    return work.same;
}
