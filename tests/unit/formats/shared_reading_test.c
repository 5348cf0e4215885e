/* A file of queries that is read on several cores gives the rows and errors that one core gets. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/query/query_reader.h"
#include "support/baked.h"
#include "support/scratch_dir.h"

enum { ROWS = 9000, WINDOW = 4000 };

static const pb_layout grid = {.kind = PB_MAP_GRID, .sites = 200, .width = 20, .height = 10};

typedef struct reading {
    pb_query_reader *reader;
    pb_query_row rows[WINDOW];
    size_t count;
} reading;

static pb_status read_shared(pb_worker *worker, void *context) {
    reading *job = context;
    return pb_query_reader_read_shared(worker, job->reader, job->rows, WINDOW, &job->count);
}

/* Every `period`th row is `odd`. Returns how the reading ended. */
static pb_status compare(const char *odd, int period) {
    scratch_dir *dir = scratch_dir_create();
    const char *path = scratch_dir_path(dir, "q.csv");
    FILE *file = fopen(path, "wb");
    fputs("from_x;from_y;to_x;to_y;cost;note\n", file);
    for (int i = 1; i <= ROWS; i++)
        if (i % period)
            fprintf(file, "%d;%d;3;4;%d;a note that fills the line\r\n", i % 20, i % 7, i);
        else
            fputs(odd, file);
    fclose(file);

    pb_engine *engine = make_engine(3, PB_ISA_AUTO);
    reading *alone = calloc(2, sizeof *alone), *shared = alone + 1;
    cr_assert_eq(pb_query_reader_open(path, &grid, &alone->reader, NULL), PB_OK);
    cr_assert_eq(pb_query_reader_open(path, &grid, &shared->reader, NULL), PB_OK);
    pb_status status;
    do {
        pb_error want, got;
        status = pb_query_reader_read(alone->reader, alone->rows, WINDOW, &alone->count, &want);
        cr_assert_eq(pb_engine_run(engine, 0, read_shared, shared, &got), status, "%s", odd);
        cr_assert_eq(shared->count, alone->count, "%s", odd);
        cr_assert_arr_eq(shared->rows, alone->rows, alone->count * sizeof *alone->rows, "%s", odd);
        if (status != PB_OK)
            cr_assert_str_eq(got.message, want.message);
    } while (status == PB_OK && alone->count == WINDOW);
    pb_query_reader_close(alone->reader);
    pb_query_reader_close(shared->reader);
    free(alone);
    pb_engine_destroy(engine);
    scratch_dir_remove(dir);
    return status;
}

Test(shared_reading, rows_are_those_of_one_core) {
    cr_expect_eq(compare("\n# a comment\nfrom_x;from_y;to_x;to_y;cost;note\n", 97), PB_OK);
    cr_expect_eq(compare("1;1;2;2;3;\"a note\n5;5;6;6;7;that looks like rows\n\"\n", 2), PB_OK);
    cr_expect_eq(compare("1;1;2;2;3,14159265;\n", 3001), PB_OK); /* it narrows later tolerances */
    cr_expect_eq(compare("1;1;2;2;3;the last has no end", ROWS), PB_OK);
}

Test(shared_reading, errors_are_those_of_one_core) {
    cr_expect_eq(compare("1;1;2;two;3;\n", 5003), PB_ERR_FORMAT);
    cr_expect_eq(compare("1;1;2;2;3;\"left open\n", 5003), PB_ERR_FORMAT);
    cr_expect_eq(compare("1;1;2;2;1.234;\n", 5003), PB_ERR_FORMAT); /* known only at the end */
}
