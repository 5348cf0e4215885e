#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/array_file.h>
#include <pathbake/engine.h>
#include <stdio.h>
#include <string.h>

#include "formats/array_writer.h"
#include "matrix/names.h"
#include "support/scratch_dir.h"

static scratch_dir *dir;

static void create_dir(void) {
    dir = scratch_dir_create();
}

static void remove_dir(void) {
    scratch_dir_remove(dir);
}

TestSuite(array_file, .init = create_dir, .fini = remove_dir);

static pb_array_writer *begin(const char *name, pb_dtype type, const uint64_t *shape,
                              size_t dimensions) {
    pb_array_writer *writer;
    pb_error error;
    const char *path = scratch_dir_path(dir, name);
    cr_assert_eq(pb_array_writer_open(path, type, shape, dimensions, &writer, &error), PB_OK, "%s",
                 error.message);
    return writer;
}

static void expect_npy(const char *descr, const char *shape, const void *values, size_t bytes) {
    char dictionary[128], padded[160];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%s', 'fortran_order': False, 'shape': %s, }", descr, shape);
    snprintf(padded, sizeof padded, "%-117s\n", dictionary);
    size_t size;
    const char *file = scratch_dir_read(dir, "a.npy", &size);
    cr_assert_eq(size, 128 + bytes);
    cr_expect_arr_eq(file, "\x93NUMPY\x01\x00\x76\x00", 10);
    cr_expect_arr_eq(file + 10, padded, 118, "%.118s", file + 10);
    cr_expect_arr_eq(file + 128, values, bytes);
}

Test(array_file, every_type_has_its_numpy_name_and_its_text) {
    static const char *const descrs[] = {"<f8", "<f4", "<u4", "<u2", "|u1",
                                         "<u8", "<i4", "<i2", "|i1", "<i8"};
    static const char *const texts[] = {
        "nan\n", "nan\n", "4294967295\n", "65535\n", "255\n", "18446744073709551615\n",
        "-1\n",  "-1\n",  "-1\n",         "-1\n"};
    _Alignas(8) unsigned char ones[8];
    memset(ones, 0xff, sizeof ones);
    pb_dtype type = 0;
    for (; pb_dtype_name(type); type++) {
        for (int csv = 0; csv < 2; csv++) {
            pb_array_writer *writer = begin(csv ? "a.csv" : "a.npy", type, (uint64_t[]){1}, 1);
            cr_assert_eq(pb_array_writer_append(writer, ones, 1, NULL), PB_OK);
            cr_assert_eq(pb_array_writer_commit(writer, NULL), PB_OK);
        }
        expect_npy(descrs[type], "(1,)", ones, pb_dtype_size(type));
        cr_expect_str_eq(scratch_dir_read(dir, "a.csv", NULL), texts[type]);
    }
    cr_expect_eq(type, 10);
}

Test(array_file, csv_rows_may_arrive_in_pieces) {
    const double values[] = {0, 1.5, INFINITY, -2, 1e15, 0.25};
    pb_array_writer *writer = begin("a.csv", PB_DTYPE_F64, (uint64_t[]){2, 3}, 2);
    cr_expect_not(pb_array_writer_can_seek(writer));
    cr_expect_eq(pb_array_writer_write_at(writer, 0, values, 1, NULL), PB_ERR_ARGUMENT);
    cr_assert_eq(pb_array_writer_append(writer, values, 2, NULL), PB_OK);
    cr_assert_eq(pb_array_writer_append(writer, values + 2, 4, NULL), PB_OK);
    cr_assert_eq(pb_array_writer_commit(writer, NULL), PB_OK);
    cr_expect_str_eq(scratch_dir_read(dir, "a.csv", NULL), "0,1.5,inf\n-2,1000000000000000,0.25\n");
}

enum { COUNT = 3 * 50 * 70 };

typedef struct blocks {
    pb_array_writer *writer;
    uint32_t values[COUNT];
} blocks;

static pb_status write_block(pb_worker *worker, size_t first, size_t end, void *context) {
    (void)worker;
    blocks *job = context;
    return pb_array_writer_write_at(job->writer, first, job->values + first, end - first, NULL);
}

static pb_status write_blocks(pb_worker *worker, void *context) {
    return pb_for(worker, COUNT, 333, write_block, context);
}

Test(array_file, threads_write_blocks_in_place) {
    static blocks job;
    for (uint32_t i = 0; i < COUNT; i++)
        job.values[i] = i * 2654435761u;
    job.writer = begin("a.npy", PB_DTYPE_U32, (uint64_t[]){3, 50, 70}, 3);
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 3;
    pb_engine *engine;
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    cr_assert_eq(pb_engine_run(engine, 0, write_blocks, &job, NULL), PB_OK);
    pb_engine_destroy(engine);
    cr_expect_eq(pb_array_writer_append(job.writer, job.values, 1, NULL), PB_ERR_ARGUMENT);
    cr_assert_eq(pb_array_writer_commit(job.writer, NULL), PB_OK);
    expect_npy("<u4", "(3, 50, 70)", job.values, sizeof job.values);
}

Test(array_file, an_empty_array_is_a_header) {
    cr_assert_eq(pb_array_writer_commit(begin("a.npy", PB_DTYPE_F32, (uint64_t[]){4, 0}, 2), NULL),
                 PB_OK);
    expect_npy("<f4", "(4, 0)", "", 0);
}

Test(array_file, a_wrong_array_leaves_no_file) {
    const uint16_t values[3] = {0};
    pb_array_writer *writer = begin("a.npy", PB_DTYPE_U16, (uint64_t[]){2}, 1);
    cr_expect_eq(pb_array_writer_append(writer, values, 3, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_array_writer_write_at(writer, 2, values, 1, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_array_writer_append(writer, values, 1, NULL), PB_OK);
    cr_expect_eq(pb_array_writer_commit(writer, NULL), PB_ERR_ARGUMENT);

    const uint64_t huge[] = {1 << 30, 1 << 30, 1 << 30};
    const struct {
        const char *name;
        size_t dimensions;
        pb_status status;
    } cases[] = {{"a.txt", 1, PB_ERR_ARGUMENT},
                 {"a.csv", 3, PB_ERR_ARGUMENT},
                 {"a.npy", 0, PB_ERR_ARGUMENT},
                 {"a.npy", 3, PB_ERR_LIMIT},
                 {"missing/a.npy", 1, PB_ERR_PATH}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect_eq(pb_array_writer_open(scratch_dir_path(dir, cases[i].name), PB_DTYPE_U8, huge,
                                          cases[i].dimensions, &writer, NULL),
                     cases[i].status, "case %zu", i);
    cr_expect_eq(scratch_dir_count(dir), 0);
}
