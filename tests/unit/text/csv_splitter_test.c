#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "support/scratch_dir.h"
#include "text/csv_rows.h"
#include "text/csv_splitter.h"

/* Splits the next row, and expects what libcsv made of it. False after the last, or a fault. */
static bool check_row(pb_csv *csv, pb_splitter *splitter, const char **rest, const char *whole) {
    pb_list bytes = {0}, spans = {0};
    pb_status status;
    do {
        pb_span line = {*rest, strcspn(*rest, "\n")};
        status = **rest ? pb_split_line(splitter, line, &bytes, &spans) : PB_ERR_FORMAT;
        *rest += line.size + (**rest != '\0');
    } while (status == PB_OK && splitter->in_quotes);

    if (pb_csv_next(csv, NULL) != status || (status == PB_OK && csv->count != spans.count))
        cr_assert_fail("the rows differ in [%s]", whole);
    const char *at = bytes.items;
    for (size_t i = 0; status == PB_OK && i < spans.count; i++) {
        size_t size = ((pb_span *)spans.items)[i].size;
        pb_span got = pb_span_trim((pb_span){at, size}), want = csv->fields[i];
        if (got.size != want.size || memcmp(got.bytes, want.bytes, got.size) != 0)
            cr_assert_fail("field %zu differs in [%s]", i, whole);
        at += size;
    }
    free(bytes.items);
    free(spans.items);
    return status == PB_OK && **rest;
}

Test(csv_splitter, agrees_with_libcsv) {
    static const char letters[] = "ab,,\"\"\" \t\n";
    scratch_dir *dir = scratch_dir_create();
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        char content[20] = "";
        size_t size = 1 + pb_random_below(&seed, sizeof content - 2);
        for (size_t i = 0; i < size; i++)
            content[i] = letters[pb_random_below(&seed, sizeof letters - 1)];
        content[size] = '\n';
        const char *path = scratch_dir_write_text(dir, "sample.csv", content);
        pb_text text;
        pb_csv csv;
        if (pb_text_open(&text, path, NULL, NULL) != PB_OK ||
            pb_csv_open(&csv, &text, NULL) != PB_OK)
            cr_assert_fail("cannot read the sample");
        pb_splitter splitter = {.delimiter = round % 4 ? ',' : '\t'};
        pb_csv_use_delimiter(&csv, splitter.delimiter);
        for (const char *rest = content; check_row(&csv, &splitter, &rest, content);)
            continue;
        pb_csv_close(&csv);
        pb_text_close(&text);
        remove(path);
    }
    scratch_dir_remove(dir);
}
