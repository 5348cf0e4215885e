#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/query_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "formats/query/places.h"
#include "formats/query/query_reader.h"
#include "formats/query/result_writer.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/scratch_dir.h"

static const pb_layout grid = {.kind = PB_MAP_GRID, .sites = 200, .width = 20, .height = 10};
static const pb_layout graph = {.kind = PB_MAP_GRAPH, .sites = 5, .first_node = 1};

static scratch_dir *dir;
static pb_query_row rows[8];
static size_t count;
static pb_error error;

static void set_up(void) {
    dir = scratch_dir_create();
}

static void tear_down(void) {
    scratch_dir_remove(dir);
}

TestSuite(query_file, .init = set_up, .fini = tear_down);

static pb_status read_path(const char *path, const pb_layout *layout) {
    pb_query_reader *reader;
    count = 0;
    error.message[0] = '\0';
    pb_status status = pb_query_reader_open(path, layout, &reader, &error);
    if (status == PB_OK)
        status = pb_query_reader_read(reader, rows, sizeof rows / sizeof *rows, &count, &error);
    pb_query_reader_close(reader);
    return status;
}

static void read_text(const char *name, const pb_layout *layout, const char *text) {
    pb_status status = read_path(scratch_dir_write_text(dir, name, text), layout);
    cr_assert_eq(status, PB_OK, "%s, from:\n%s", error.message, text);
}

static void expect_bad(const char *name, const char *text, const char *message) {
    cr_expect_eq(read_path(scratch_dir_write_text(dir, name, text), &grid), PB_ERR_FORMAT, "%s",
                 text);
    cr_expect_not_null(strstr(error.message, message), "'%s' lacks '%s'", error.message, message);
}

static bool matches(size_t row, double cost) {
    return pb_answer_matches(&rows[row], &(pb_answer){cost, 2, PB_FOUND});
}

static bool matches_outcome(size_t row, pb_outcome outcome) {
    return pb_answer_matches(&rows[row], &(pb_answer){INFINITY, 0, outcome});
}

#define HEADER "from_x,from_y,to_x,to_y"
#define ROW "0\ta.map\t20\t10\t1\t2\t3\t4\t"

Test(query_file, every_form_gives_the_same_queries) {
    const char *forms[][2] = {
        {"q.scen", "version 1\n" ROW "3\n0\ta.map\t20\t10\t-1\t0\t20\t9\t5\n\n\n"},
        {"q.SCEN", "version 1.0\r\n0 my a.map 20 10 1 2 3 4 3.00\r\n0 a 20 10 -1 0 20 9 5.00"},
        {"q.scen", "0 a.map 1 2 3 4 3\n0 a.map -1 0 20 9 5\n"},
        {"q.txt", "version 1\n" ROW "3\nversion 1\n0 a.map 20 10 -1 0 20 9 5\n"},
        {"q.txt", HEADER "\n1,2,3,4\n-1,0,20,9\n"},
        {"q.csv", "\xEF\xBB\xBFTo Y;toX;FROM-Y;from_x\r4;3;2;1,0\r;;;\r9;20;0;-1"},
        {"q.csv",
         "My \"best\" queries, 2\n\n" HEADER ",note\n1,2,3,4,\"a,\nb\"\n-1,0,20,9,5\" pipe"},
        {"q.csv", "sep=:\n\"from_x\":from_y:to_x:to_y:\n 1 :\"2\":3.0:4:\n-1:0:2e1:9\n"},
        {"q.csv", "# " HEADER "\n1,2,3,4\n#5,5,5,5\n# more\n" HEADER "\n-1,0,20,9\n"},
        {"q.csv", "id\tstart_x\tstart_y\tgoal_x\tgoal_y\n#1\t1\t2\t3\t4\n# 2\t-1\t0\t20\t9\n"},
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        read_text(forms[i][0], &grid, forms[i][1]);
        cr_assert_eq(count, 2, "form %zu", i);
        cr_expect(rows[0].query.from == 41 && rows[0].query.to == 83, "form %zu", i);
        cr_expect(rows[1].query.from == PB_NO_SITE && rows[1].query.to == PB_NO_SITE);
        cr_expect(rows[1].from.x == -1 && rows[1].to.x == 20 && rows[1].to.y == 9, "form %zu", i);
    }
    read_text("q.csv", &graph, "to,from\n\n5,1\n0,6\n");
    cr_expect(rows[0].query.from == 0 && rows[0].query.to == 4 && rows[0].line == 3);
    cr_expect(rows[1].query.from == PB_NO_SITE && rows[1].query.to == PB_NO_SITE);
}

Test(query_file, bad_rows_are_named) {
    expect_bad("q.csv", HEADER "\n1,2,3,4\n\n1,x,3,4\n", "q.csv:4: from_y is 'x'");
    cr_expect_eq(count, 1);
    expect_bad("q.csv", HEADER "\n1,2,3\n", ":2: to_y is missing");
    expect_bad("q.csv", HEADER "\n1,2,3,4.5\n", ":2: to_y is '4.5'; expected a whole number");
    expect_bad("q.csv", HEADER "\n1,2,3,99999999999999999999\n", "out of range");
    expect_bad("q.csv", HEADER "\n#N/A,2,3,4\n", ":2: from_x is '#N/A'");
    expect_bad("q.csv", HEADER ",cost\n1,2,3,4,2,5\n", ":2: the row has 6 fields");
    expect_bad("q.csv", HEADER ",note\n1,2,3,4,\"a\n1,2,3,4,\"b\"\n", ":2: a quote");
    expect_bad("q.csv", "from_x;from_y;to_x;to_y\n1.000;2;3;4\n", ":2: the '.' in '1.000'");
    expect_bad("q.csv", HEADER ",To X\n", ":1: two columns are named to_x");
    expect_bad("q.csv", "from_x,from_y,to_x\n", ":1: the header has no column to_y");
    expect_bad("q.csv", "1,2,3,4\n", "start the file with the line " HEADER);
    expect_bad("q.csv", "1,2,3,4\n" HEADER "\n", ":1: this row of numbers is above the header");
    expect_bad("q.scen", "", "the file is empty");
    expect_bad("q.scen", "version 3\n", "unknown scenario version '3'");
    expect_bad("q.scen", "version 2\n", "dynamic scenario");
    expect_bad("q.scen", "version 1\n" ROW "3\n" ROW "\n", ":3: the row has 8 columns");
    expect_bad("q.scen", "version 1\n" ROW "-3\n", ":2: the length '-3' is negative");
    expect_bad("q.scen", "version 1\n0 b.map 10 20 1 2 3 4 3\n",
               "10 x 20, but this map is 20 x 10");
    cr_expect_eq(read_path(scratch_dir_path(dir, "q.scen"), &graph), PB_ERR_FORMAT);
    cr_expect_not_null(strstr(error.message, "the map is a graph"));
}

Test(query_file, tolerance_follows_the_written_precision) {
    read_text("q.scen", &grid, "version 1\n" ROW "3\n" ROW "317.4\n" ROW "1.41421\n" ROW "1234.57");
    cr_expect(matches(0, 3) && !matches(0, 3.0001) && !matches(0, 2.82843));
    cr_expect(matches(1, 317.4004) && !matches(1, 317.402));
    cr_expect(matches(2, sqrt(2)) && !matches(2, 1.41423));
    cr_expect(matches(3, 1234.5651) && !matches(3, 1234.56));
    cr_expect(!matches_outcome(0, PB_NO_PATH));
    read_text("q.scen", &grid, "version 1\n" ROW "3\n");
    cr_expect(matches(0, 3) && !matches(0, 3.0001));
    read_text("q.scen", &grid, "version 1\n" ROW "2.00000000\n" ROW "2.41421356\n");
    cr_expect(matches(1, 1 + sqrt(2)) && !matches(1, 2.414217) && !matches(0, 2.000004));
    read_text("q.scen", &grid, "version 1.0\n" ROW "317.43\n" ROW "3.00\n");
    cr_expect(matches(0, 317.4349) && !matches(0, 317.44) && !matches(1, 3.01));
    read_text("q.csv", &graph, "from,to,length\n1,2,5000000001\n1,3,0\n");
    cr_expect(matches(0, 5000000001) && !matches(0, 5000000002) && !matches(1, 1) && matches(1, 0));
}

Test(query_file, length_zero_has_three_meanings) {
    read_text("q.scen", &grid, "version 1\n" ROW "0\n0 a.map 20 10 1 1 1 1 0\n");
    cr_expect(matches(0, 7) && matches_outcome(0, PB_NO_PATH) && !matches_outcome(0, PB_BAD_TABLE));
    cr_expect(matches(1, 0) && !matches(1, 1));
    cr_expect(matches_outcome(1, PB_START_BLOCKED) && !matches_outcome(1, PB_NO_PATH));
}

Test(query_file, a_pipe_is_read_once) {
    const char text[] = "Title\nfrom;to\n1;2\n";
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_assert_eq(write(ends[1], text, strlen(text)), (ssize_t)strlen(text));
    close(ends[1]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    cr_assert_eq(read_path(path, &graph), PB_OK, "%s", error.message);
    cr_expect(count == 1 && rows[0].query.to == 1);
    close(ends[0]);
}

/* Rows of 5 characters put a CRLF across the edge of some read, whatever power of two it takes. */
Test(query_file, lines_stay_counted_across_reads) {
    enum { ROWS = 100000 };
    for (int wide = 0; wide < 2; wide++) {
        const char *path = scratch_dir_path(dir, "q.csv");
        FILE *file = fopen(path, "wb");
        cr_assert_not_null(file);
        for (int i = -1; i < ROWS; i++)
            for (const char *at = i < 0 ? "from,to\r\n" : "1,2\r\n"; *at; at++)
                fwrite((char[]){*at, 0}, 1, wide ? 2 : 1, file);
        cr_assert_eq(fclose(file), 0);
        pb_query_reader *reader;
        cr_assert_eq(pb_query_reader_open(path, &graph, &reader, NULL), PB_OK);
        cr_expect(!pb_query_reader_has_costs(reader));
        size_t right = 0;
        while (pb_query_reader_read(reader, rows, 7, &count, NULL) == PB_OK && count)
            for (size_t i = 0; i < count; i++)
                right += rows[i].line == right + 2 && rows[i].query.to == 1;
        cr_expect_eq(right, ROWS);
        pb_query_reader_close(reader);
    }
}

typedef struct appending {
    pb_result_writer *writer;
    pb_results results;
} appending;

static pb_result result_in(const void *results, size_t index) {
    return ((const pb_result *)results)[index];
}

static pb_status run_append(pb_worker *worker, void *context) {
    const appending *job = context;
    return pb_result_writer_write(worker, 1, job->writer, job->results);
}

static void append(pb_result_writer *writer, const pb_result *result) {
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    appending job = {writer, {1, result->answer.length, result_in, result}};
    cr_assert_eq(pb_engine_run(engine, 0, run_append, &job, NULL), PB_OK);
    pb_engine_destroy(engine);
}

static const char *write_results(const char *name, const pb_layout *layout, bool everything) {
    pb_result_options options = {0};
    options.paths = options.expansions = options.seconds = everything;
    const pb_result results[] = {
        {{1, 0, 0}, {2, 1, 0}, {sqrt(2), 2, PB_FOUND}, (pb_site[]){1, 22}, 9, 0.00025, 22},
        {{-1, 0, 0}, {2, 1, 0}, {INFINITY, 0, PB_OUT_OF_BOUNDS}, NULL, 0, 0, PB_NO_SITE},
    };
    pb_result_writer *writer;
    const char *path = scratch_dir_path(dir, name);
    cr_assert_eq(pb_result_writer_open(path, layout, &options, &writer, NULL), PB_OK);
    for (size_t i = 0; i < 2; i++)
        append(writer, &results[i]);
    cr_assert_eq(pb_result_writer_commit(writer, NULL), PB_OK);
    return scratch_dir_read(dir, name, NULL);
}

Test(query_file, results_are_written_and_read_back) {
    cr_expect_str_eq(write_results("r.csv", &graph, false),
                     "from,to,status,cost\n1,2,ok,1.414213562\n-1,2,out-of-bounds,\n");
    cr_expect_str_eq(write_results("r.jsonl", &graph, true),
                     "{\"from\":1,\"to\":2,\"status\":\"ok\",\"cost\":1.414213562,\"expansions\":9,"
                     "\"seconds\":0.00025,\"path\":[2,23]}\n"
                     "{\"from\":-1,\"to\":2,\"status\":\"out-of-bounds\",\"cost\":null,"
                     "\"expansions\":0,\"seconds\":0,\"path\":[]}\n");
    cr_expect_str_eq(write_results("r.csv", &grid, true),
                     HEADER ",status,cost,expansions,seconds,path\n"
                            "1,0,2,1,ok,1.414213562,9,0.00025,\"[[1,0],[2,1]]\"\n"
                            "-1,0,2,1,out-of-bounds,,0,0,\"[]\"\n");
    cr_assert_eq(read_path(scratch_dir_path(dir, "r.csv"), &grid), PB_OK);
    cr_expect(count == 2 && matches(0, sqrt(2)) && !matches(0, 1.4143));
    cr_expect(matches_outcome(1, PB_OUT_OF_BOUNDS) && !matches(1, 3));
}

Test(query_file, long_paths_are_whole_and_discarded_results_leave_nothing) {
    enum { STEPS = 50000 };
    static const pb_site sites[STEPS];
    pb_result_options options = {.paths = true};
    pb_result result = {.answer = {1, STEPS, PB_FOUND}, .path = sites};
    const char *path = scratch_dir_path(dir, "r.csv");
    pb_result_writer *writer;
    for (size_t keep = 0; keep < 2; keep++) {
        cr_assert_eq(pb_result_writer_open(path, &grid, &options, &writer, NULL), PB_OK);
        append(writer, &result);
        if (keep)
            cr_assert_eq(pb_result_writer_commit(writer, NULL), PB_OK);
        else
            pb_result_writer_discard(writer);
        cr_expect_eq(scratch_dir_count(dir), keep);
    }
    size_t size;
    scratch_dir_read(dir, "r.csv", &size);
    cr_expect_eq(size, strlen(HEADER ",status,cost,path\n0,0,0,0,ok,1,\"[]\"\n") + 6 * STEPS - 1);
    cr_expect_eq(pb_result_writer_open("r.json", &grid, NULL, &writer, &error), PB_ERR_ARGUMENT);
    cr_expect_not_null(strstr(error.message, ".csv, .jsonl or .geojson"));
}

Test(query_file, places) {
    pb_site site;
    pb_place place;
    cr_expect(pb_parse_place(" 3, 2", &grid, &site, NULL, NULL) == PB_OK && site == 43);
    cr_expect(pb_parse_place("5", &graph, &site, NULL, NULL) == PB_OK && site == 4);
    cr_expect_eq(pb_parse_place("4294967296,-2", &grid, &site, &place, NULL), PB_OK);
    cr_expect(site == PB_NO_SITE && place.x == 4294967296 && place.y == -2);
    const char *bad[] = {"", "3", "3,", ",3", "1,2,3", "1.5,2", "a,b", "9223372036854775808,0"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect_eq(pb_parse_place(bad[i], &grid, &site, NULL, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_parse_place("1,2", &graph, &site, NULL, &error), PB_ERR_ARGUMENT);
    cr_expect_not_null(strstr(error.message, "'1,2' is not a node"));
}

Test(query_file, costs_as_text) {
    const struct {
        double cost;
        const char *text;
    } cases[] = {{-0.0, "0"},
                 {-2.5, "-2.5"},
                 {0.1 + 0.2, "0.3"},
                 {9.99999999999, "10"},
                 {4294967296.25, "4294967296.25"},
                 {0x1p62, "4611686018427387904"},
                 {1.5e-9, "1.5e-09"},
                 {0x1p70, "1.1805916207174113e+21"},
                 {INFINITY, "inf"},
                 {NAN, "nan"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[PB_COST_TEXT_SIZE];
        cr_expect_eq(pb_format_cost(cases[i].cost, text), strlen(cases[i].text));
        cr_expect_str_eq(text, cases[i].text);
    }
}

Test(query_file, numbers_agree_with_the_c_library) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double value = ldexp(1 + (double)(random_next(&seed) >> 12) * 0x1p-52, i % 160 - 80);
        char text[64];
        pb_format_cost(value, text);
        if (fabs(strtod(text, NULL) - value) > 5.01e-10 * value)
            cr_assert_fail("%s for %.17g", text, value);
        snprintf(text, sizeof text, "%.*g", 1 + i % 23, value);
        pb_number number;
        if (!pb_parse_number(pb_span_of(text), &number) || number.value != strtod(text, NULL))
            cr_assert_fail("%s", text);
    }
}
