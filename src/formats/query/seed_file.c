/* Reads seeds: one from a piece of text, or many from a CSV. */
#include <pathbake/seed_file.h>

#include <math.h>

#include "base/list.h"
#include "formats/graph/column_names.h"
#include "formats/query/lists.h"
#include "formats/query/places.h"

static pb_status parse_start(const char *text, double *start, pb_error *error) {
    pb_span word = pb_span_trim(pb_span_of(text));
    pb_number number;
    if (!pb_parse_number(word, &number) || !isfinite(number.value) || number.mark == ',')
        return pb_fail(error, PB_ERR_ARGUMENT, "the start value %s is not a number such as 2.5",
                       pb_quoted(word).text);
    *start = number.value;
    return PB_OK;
}

pb_status pb_parse_seed(const char *text, const pb_map *map, pb_seed *seed, pb_error *error) {
    if (!text || !map || !seed)
        return pb_fail(error, PB_ERR_ARGUMENT, "the text, map and seed must not be NULL");
    const pb_layout *layout = pb_map_layout(map);
    pb_span name = {text, strcspn(text, "=")};
    if (pb_has_names(layout) && text[name.size]) /* a name may have an = of its own */
        name.size = pb_name_site(layout, text) != PB_NO_SITE ? strlen(text)
                                                             : (size_t)(strrchr(text, '=') - text);
    char *place = calloc(name.size + 1, 1);
    if (!place)
        return pb_fail_memory(error);
    memcpy(place, text, name.size);
    *seed = (pb_seed){0};
    pb_place parsed;
    pb_status status = pb_parse_place(place, layout, &seed->site, &parsed, error);
    free(place);
    if (status != PB_OK)
        return status;
    if (!pb_map_is_open(map, seed->site))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s is %s%s", pb_quoted(name).text,
                       seed->site != PB_NO_SITE ? "blocked"
                       : layout->ids            ? "no node of the graph"
                       : layout->mesh           ? "not on the mesh"
                                                : "outside the map",
                       seed->site == PB_NO_SITE ? pb_place_hint(layout, parsed) : "");
    return text[name.size] ? parse_start(text + name.size + 1, &seed->start, error) : PB_OK;
}

/* The table's last column is the start value, and those before it the place. */
static pb_status read_site(pb_csv_table *table, const pb_map *map, pb_site *site, pb_error *error) {
    pb_text *text = table->csv.text;
    const pb_layout *layout = pb_map_layout(map);
    pb_place place;
    pb_status status = pb_read_place(table, layout, 0, &place, error);
    if (status == PB_OK)
        status = pb_find_site(text, layout, place, site, error);
    if (status == PB_OK && !pb_map_is_open(map, *site)) {
        char name[PB_PLACE_TEXT_SIZE];
        pb_format_place(layout, place, name);
        return pb_text_fail(text, error, "%s %s is blocked",
                            layout->in_metres ? "the place" : "cell", name);
    }
    return status;
}

static pb_status add_seed(pb_csv_table *table, const pb_map *map, pb_list *seeds, pb_error *error) {
    pb_seed *seed = pb_list_extend(seeds, 1, sizeof *seed);
    if (!seed)
        return pb_fail_memory(error);
    pb_span word = pb_span_trim(pb_csv_table_field(table, table->column_count - 1));
    pb_number start = {0};
    pb_status status = read_site(table, map, &seed->site, error);
    if (status == PB_OK && word.size)
        status = pb_text_number(table->csv.text, word, "the start value", &start, error);
    if (status == PB_OK && !isfinite(start.value))
        return pb_text_fail(table->csv.text, error, "the start value is %s; it must be finite",
                            pb_quoted(word).text);
    seed->start = start.value;
    return status;
}

/* Without a column `start`, one such as `cost` gives the start values. A weight or a priority may
 * just as well draw agents as deter them, so it is refused. */
static pb_status find_start(pb_csv_table *table, pb_error *error) {
    const pb_csv *csv = &table->csv;
    size_t *start = &table->position[table->column_count - 1];
    if (*start != SIZE_MAX)
        return PB_OK;
    for (size_t field = 0; field < csv->count; field++) {
        pb_column_name name = pb_read_column_name(csv->fields[field]);
        pb_span stem = pb_span_of(name.stem);
        bool sure = pb_is_among(stem, "cost startvalue startcost initial initialvalue initialcost "
                                      "offset penalty handicap ");
        if (!sure && name.role != PB_COLUMN_COST && name.role != PB_COLUMN_AMOUNT &&
            !pb_is_among(stem, "value bias priority reward price delay "))
            continue;
        if (!sure || *start != SIZE_MAX)
            return pb_text_fail(csv->text, error,
                                "the column %s may hold the cost that each place starts with; "
                                "rename it start if it does, and otherwise remove it",
                                pb_quoted(csv->fields[field]).text);
        *start = field;
    }
    return PB_OK;
}

static pb_status read_rows(pb_text *text, const pb_map *map, pb_list *seeds, pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    size_t count = pb_site_columns(pb_map_layout(map), columns);
    columns[count++] = (pb_column){"start", NULL, true};
    pb_csv_table table = {0};
    pb_status status = pb_csv_table_open(&table, text, columns, count, error);
    if (status == PB_OK)
        status = find_start(&table, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&table, &found, error);
        if (status == PB_OK)
            status = found ? add_seed(&table, map, seeds, error) : pb_text_settle_mark(text, error);
    }
    pb_csv_close(&table.csv);
    return status;
}

pb_status pb_seeds_read(const char *path, const pb_map *map, pb_seed **seeds, size_t *count,
                        pb_error *error) {
    if (!path || !map || !seeds || !count)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path, map, seeds and count must not be NULL");
    pb_text text;
    pb_list list = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = read_rows(&text, map, &list, error);
    pb_text_close(&text);
    if (status != PB_OK) {
        free(list.items);
        list = (pb_list){0};
    }
    *seeds = list.items;
    *count = list.count;
    return status;
}
