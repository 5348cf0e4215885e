/* A sweep through the C API. The command's tests cover its checks and reports. */
#include <criterion/criterion.h>

#include "support/scratch_dir.h"
#include "sweep/sweep.h"

Test(sweep, times_are_summarised) {
    double times[200];
    for (int i = 0; i < 200; i++)
        times[i] = i * 7 % 200 + 1;
    pb_sweep_record record;
    pb_summarise_times(times, 200, &record);
    cr_expect(record.mean_seconds == 100.5 && record.median_seconds == 100.5 &&
              record.p99_seconds == 198);
    pb_summarise_times((double[]){9, 1, 2}, 3, &record);
    cr_expect(record.mean_seconds == 4 && record.median_seconds == 2 && record.p99_seconds == 9);
}

static void cancel_engine(const pb_sweep_record *record, void *engine) {
    cr_expect_eq(record->verdict, PB_VERDICT_OK);
    pb_engine_cancel(engine);
}

Test(sweep, runs_with_the_defaults_and_can_be_cancelled) {
    scratch_dir *dir = scratch_dir_create();
    const char *path = scratch_dir_write_text(dir, "costs.csv", "1,2\n0,3\n");
    pb_engine *engine;
    pb_sweep *sweep;
    cr_assert_eq(pb_engine_create(NULL, &engine, NULL), PB_OK);
    cr_assert_eq(pb_sweep_run(engine, &path, 1, NULL, &sweep, NULL), PB_OK);
    const pb_sweep_record *record = pb_sweep_record_at(sweep, 0);
    cr_expect_str_eq(record->algorithm, "auto");
    cr_expect(record->nodes == 3 && record->found == 100 && record->wrong == 0);
    cr_expect_eq(record->threads, pb_engine_threads(engine));
    cr_expect_null(pb_sweep_record_at(sweep, 1));
    pb_sweep_destroy(sweep);

    pb_sweep_options options;
    pb_sweep_options_default(&options, sizeof options);
    options.threads = (unsigned[]){1, 2};
    options.thread_count = 2;
    options.reports = (const char *[]){scratch_dir_path(dir, "report.html")};
    options.report_count = 1;
    options.on_record = cancel_engine;
    options.record_context = engine;
    cr_expect_eq(pb_sweep_run(engine, &path, 1, &options, &sweep, NULL), PB_ERR_CANCELLED);
    cr_expect_null(sweep);
    cr_expect_eq(scratch_dir_count(dir), 1);
    pb_engine_destroy(engine);
    scratch_dir_remove(dir);
}
