/* Reads the dynamic scenarios of the Grid-based Path Planning Competition, and their patches. */
#include "formats/query/dynamic_scenario.h"

#include <inttypes.h>

#include "base/folder.h"
#include "base/path.h"
#include "formats/map_source.h"
#include "formats/query/query_reader.h"

enum { MOST_COSTS = 16, QUERY_WORDS = 6 /* before the lengths */, PATCH_WORDS = 5 };

typedef struct scenario_reader {
    pb_text text;
    pb_dynamic_scenario *scenario;
    pb_error *error;
    int64_t width, height;
    size_t cost_count, octile; /* the lengths in a query, and which of them is ours */
    bool has_patches;
    int decimals;
} scenario_reader;

/* The next line that is no comment, as its first word and the rest. */
static pb_status next_entry(pb_text *text, pb_span *key, pb_span *rest, pb_error *error) {
    pb_status status;
    do
        status = pb_text_filled_line(text, rest, error);
    while (status == PB_OK && rest->bytes && rest->bytes[0] == '#');
    *key = (pb_span){0};
    if (status == PB_OK && rest->bytes) {
        *key = pb_next_word(rest);
        *rest = pb_span_trim(*rest);
    }
    return status;
}

/* Reads the line `word VALUE`. */
static pb_status expect_entry(pb_text *text, const char *word, const char *example, pb_span *value,
                              pb_error *error) {
    pb_span key;
    pb_status status = next_entry(text, &key, value, error);
    if (status != PB_OK || (key.bytes && pb_span_is(key, word)))
        return status;
    return key.bytes ? pb_text_fail(text, error, "expected '%s %s', not %s", word, example,
                                    pb_quoted(key).text)
                     : pb_text_fail(text, error, "the file ends before '%s %s'", word, example);
}

static pb_status keep_patch(pb_dynamic_scenario *scenario, const pb_map_source *source,
                            pb_error *error) {
    size_t first = scenario->costs.count;
    pb_scenario_patch *patch = pb_list_extend(&scenario->patches, 1, sizeof *patch);
    double *costs = pb_list_extend(&scenario->costs, source->layout.sites, sizeof *costs);
    if (!patch || !costs)
        return pb_fail_memory(error);
    *patch = (pb_scenario_patch){source->layout.width, source->layout.height, first};
    for (size_t i = 0; i < source->layout.sites; i++)
        costs[i] = source->legend[((const uint8_t *)source->symbols.items)[i]];
    return PB_OK;
}

static pb_status read_patch(pb_text *text, pb_dynamic_scenario *scenario, pb_error *error) {
    pb_span value;
    int64_t number;
    pb_status status = expect_entry(text, "patch", "NUMBER", &value, error);
    if (status == PB_OK)
        status = pb_text_integer(text, value, "the patch's number", &number, error);
    if (status != PB_OK)
        return status;
    if (number != (int64_t)scenario->patches.count)
        return pb_text_fail(text, error, "this is patch %" PRId64 ", but patch %zu is next", number,
                            scenario->patches.count);
    pb_map_source source = {0};
    status = pb_read_moving_ai_cells(text, NULL, &source, error);
    if (status == PB_OK)
        status = keep_patch(scenario, &source, error);
    pb_map_source_free(&source);
    return status;
}

static pb_status read_patch_text(pb_text *text, pb_dynamic_scenario *scenario, pb_error *error) {
    pb_span key, value;
    int64_t count = 0;
    pb_status status = expect_entry(text, "type", "patch", &value, error);
    if (status == PB_OK && !pb_span_is(value, "patch"))
        return pb_text_fail(text, error, "the type is %s; expected patch", pb_quoted(value).text);
    if (status == PB_OK)
        status = expect_entry(text, "patches", "COUNT", &value, error);
    if (status == PB_OK)
        status = pb_text_integer(text, value, "the count of patches", &count, error);
    for (int64_t patch = 0; status == PB_OK && patch < count; patch++)
        status = read_patch(text, scenario, error);
    if (status == PB_OK)
        status = next_entry(text, &key, &value, error);
    if (status == PB_OK && key.bytes)
        return pb_text_fail(text, error, "the file goes on after its %" PRId64 " patches", count);
    return status;
}

/* The name counts from the scenario's folder. */
static pb_status read_patches(scenario_reader *reader, pb_span name) {
    if (!name.size || memchr(name.bytes, '\0', name.size))
        return pb_text_fail(&reader->text, reader->error, "'patch' must name a file");
    const char *beside = reader->text.path;
    size_t folder = name.bytes[0] == '/' ? 0 : (size_t)(pb_last_name(beside) - beside);
    char *path = calloc(folder + name.size + 1, 1);
    if (!path)
        return pb_fail_memory(reader->error);
    memcpy(path, beside, folder);
    memcpy(path + folder, name.bytes, name.size);
    pb_text text;
    pb_status status = pb_text_open(&text, path, NULL, reader->error);
    if (status == PB_OK)
        status = read_patch_text(&text, reader->scenario, reader->error);
    else
        pb_locate_error(reader->error, beside, reader->text.line);
    pb_text_close(&text);
    free(path);
    reader->has_patches = true;
    return status;
}

static pb_status read_cost_names(scenario_reader *reader, pb_span value) {
    pb_span words[1 + MOST_COSTS];
    size_t count = pb_split_words(value, words, 1 + MOST_COSTS);
    int64_t stated;
    if (count && count <= 1 + MOST_COSTS && pb_parse_integer(words[0], &stated) &&
        stated + 1 == (int64_t)count) {
        reader->cost_count = count - 1;
        for (reader->octile = 0; reader->octile < reader->cost_count; reader->octile++)
            if (pb_span_is(words[1 + reader->octile], "octile"))
                return PB_OK;
    }
    return pb_text_fail(&reader->text, reader->error,
                        "the costs are %s; expected their count and names, with octile among them, "
                        "as in 'cost 1 octile'",
                        pb_quoted(value).text);
}

static pb_status read_setting(scenario_reader *reader, pb_span key, pb_span value) {
    pb_text *text = &reader->text;
    if (!key.bytes)
        return pb_text_fail(text, reader->error, "the file ends before its 'commands' line");
    if (pb_span_is(key, "width") && !reader->width)
        return pb_text_integer(text, value, "the width", &reader->width, reader->error);
    if (pb_span_is(key, "height") && !reader->height)
        return pb_text_integer(text, value, "the height", &reader->height, reader->error);
    if (pb_span_is(key, "cost"))
        return read_cost_names(reader, value);
    if (pb_span_is(key, "patch") && !reader->has_patches)
        return read_patches(reader, value);
    return pb_text_fail(text, reader->error,
                        "unexpected %s; the header has one each of height, width, cost and patch, "
                        "and then 'commands'",
                        pb_quoted(key).text);
}

static pb_status read_header(scenario_reader *reader) {
    pb_text *text = &reader->text;
    pb_span key, value;
    pb_number version;
    pb_status status = expect_entry(text, "version", "2", &value, reader->error);
    if (status == PB_OK && (!pb_parse_number(value, &version) || version.value != 2))
        return pb_text_fail(text, reader->error,
                            "the version is %s, but a dynamic scenario's is 2; one without edits "
                            "is solved on its map",
                            pb_quoted(value).text);
    while (status == PB_OK && (status = next_entry(text, &key, &value, reader->error)) == PB_OK &&
           !(key.bytes && pb_span_is(key, "commands")))
        status = read_setting(reader, key, value);
    if (status != PB_OK)
        return status;
    if (!reader->width || !reader->height)
        return pb_text_fail(text, reader->error, "the header gives no %s",
                            reader->width ? "height" : "width");
    pb_map_source source = {0};
    status = pb_set_grid_size(text, reader->width, reader->height, &source, reader->error);
    reader->scenario->layout = source.layout;
    return status;
}

static pb_status read_numbers(scenario_reader *reader, const pb_span *words,
                              const char *const *names, size_t count, int64_t *values) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = pb_text_integer(&reader->text, words[i], names[i], &values[i], reader->error);
    return status;
}

static pb_status read_laying(scenario_reader *reader, const pb_span *words,
                             pb_dynamic_command *command) {
    static const char *const names[] = {"the bucket", "the patch", "x", "y"};
    const pb_list *patches = &reader->scenario->patches;
    int64_t values[4];
    pb_status status = read_numbers(reader, words, names, 4, values);
    if (status != PB_OK)
        return status;
    int64_t number = values[1], x = values[2], y = values[3];
    if ((uint64_t)number >= patches->count)
        return pb_text_fail(&reader->text, reader->error,
                            "there is no patch %" PRId64 "; there are %zu, counting from 0", number,
                            patches->count);
    const pb_scenario_patch *patch = (const pb_scenario_patch *)patches->items + number;
    if (x < 0 || y < 0 || x > reader->width - patch->width || y > reader->height - patch->height)
        return pb_text_fail(
            &reader->text, reader->error,
            "patch %" PRId64 ", of %" PRIu32 " x %" PRIu32 " cells, does not fit at "
            "%" PRId64 ",%" PRId64 " on the grid of %" PRId64 " x %" PRId64,
            number, patch->width, patch->height, x, y, reader->width, reader->height);
    *command = (pb_dynamic_command){
        (uint32_t)number, (uint32_t)x, (uint32_t)y, {.line = reader->text.line}};
    return PB_OK;
}

static pb_status read_query(scenario_reader *reader, const pb_span *words,
                            pb_dynamic_command *command) {
    static const char *const names[] = {"the bucket", "start x", "start y", "goal x", "goal y"};
    const pb_layout *layout = &reader->scenario->layout;
    int64_t at[5];
    pb_status status = read_numbers(reader, words, names, 5, at);
    if (status != PB_OK)
        return status;
    *command = (pb_dynamic_command){
        .patch = PB_NO_PATCH,
        .row = {.query = {pb_cell_site(layout, at[1], at[2]), pb_cell_site(layout, at[3], at[4])},
                .from = {at[1], at[2], 0},
                .to = {at[3], at[4], 0},
                .line = reader->text.line}};
    pb_span length = words[5 + reader->octile];
    pb_number number;
    if (pb_parse_number(length, &number) && number.value == -1) {
        command->row.expectation = PB_EXPECT_NO_PATH;
        return PB_OK;
    }
    return pb_read_scenario_length(&reader->text, length, &reader->decimals, &command->row,
                                   reader->error);
}

static pb_status read_command(scenario_reader *reader, pb_span key, pb_span rest) {
    pb_span words[QUERY_WORDS + MOST_COSTS];
    size_t count = 1 + pb_split_words(rest, words, QUERY_WORDS + MOST_COSTS);
    bool is_query = pb_span_is(key, "q");
    size_t expected = is_query ? QUERY_WORDS + reader->cost_count : PATCH_WORDS;
    if (!is_query && !pb_span_is(key, "p"))
        return pb_text_fail(&reader->text, reader->error, "unknown command %s; expected P or Q",
                            pb_quoted(key).text);
    if (count != expected)
        return pb_text_fail(&reader->text, reader->error,
                            "the row has %zu columns; expected %zu: %s", count, expected,
                            is_query ? "Q, bucket, start x, start y, goal x, goal y, length"
                                     : "P, bucket, patch, x, y");
    pb_dynamic_command *command = pb_list_extend(&reader->scenario->commands, 1, sizeof *command);
    if (!command)
        return pb_fail_memory(reader->error);
    return (is_query ? read_query : read_laying)(reader, words, command);
}

pb_status pb_scenario_is_dynamic(const char *path, bool *is_dynamic) {
    *is_dynamic = false;
    if (pb_identify_file(path).kind != PB_FILE_REGULAR)
        return PB_OK;
    pb_text text;
    pb_span value;
    pb_number version;
    pb_status status = pb_text_open(&text, path, NULL, NULL);
    if (status == PB_OK)
        status = expect_entry(&text, "version", "2", &value, NULL);
    *is_dynamic = status == PB_OK && pb_parse_number(value, &version) && version.value == 2;
    pb_text_close(&text);
    return status == PB_ERR_MEMORY ? status : PB_OK;
}

pb_status pb_read_dynamic_scenario(const char *path, pb_dynamic_scenario *scenario,
                                   pb_error *error) {
    *scenario = (pb_dynamic_scenario){0};
    scenario_reader reader = {.scenario = scenario, .error = error, .cost_count = 1};
    pb_status status = pb_text_open(&reader.text, path, NULL, error);
    if (status == PB_OK)
        status = read_header(&reader);
    for (pb_span key, rest; status == PB_OK &&
                            (status = next_entry(&reader.text, &key, &rest, error)) == PB_OK &&
                            key.bytes;)
        status = read_command(&reader, key, rest);
    if (status == PB_OK)
        status = pb_text_settle_mark(&reader.text, error);
    pb_text_close(&reader.text);
    return status;
}

void pb_dynamic_scenario_free(pb_dynamic_scenario *scenario) {
    free(scenario->patches.items);
    free(scenario->costs.items);
    free(scenario->commands.items);
}
