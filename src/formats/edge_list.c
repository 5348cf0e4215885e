/* Reads a graph from a CSV of arcs, and tells such a file from a cost grid by its header. */
#include <inttypes.h>

#include "formats/csv_table.h"
#include "formats/map_source.h"

enum { FROM, TO, COST, LENGTH, ONE_WAY, TYPE, COLUMNS };
enum { MOST_GAPS = 1 << 22 }; /* numbers cost memory, whether or not an arc uses them */

/* The names that graph tools give an arc's two ends. */
static const char *const end_names[][2] = {
    {"from", "to"},   {"source", "target"},     {"src", "dst"},      {"u", "v"},
    {"tail", "head"}, {"from_node", "to_node"}, {"from_id", "to_id"}};

static bool has_field(pb_span line, const char *name) {
    for (size_t start = 0, end = 0; end <= line.size; end++) {
        if (end < line.size && !strchr(",;\t|", line.bytes[end]))
            continue;
        if (pb_csv_is_named((pb_span){line.bytes + start, end - start}, name))
            return true;
        start = end + 1;
    }
    return false;
}

/* Looks ahead for a header that names two ends, and sets *ends to those names or to NULL. */
static pb_status find_ends(pb_text *text, const char *const **ends, pb_error *error) {
    enum { MOST_LINES = 1001, MOST_BYTES = 1 << 16 };
    pb_status status = PB_OK;
    *ends = NULL;
    pb_text_bookmark(text);
    while (!*ends && text->line < MOST_LINES && pb_text_looked_ahead(text) < MOST_BYTES) {
        pb_span line;
        status = pb_text_line(text, &line, error);
        if (status != PB_OK || !line.bytes)
            break;
        for (size_t i = 0; !*ends && i < sizeof end_names / sizeof *end_names; i++)
            if (has_field(line, end_names[i][0]) && has_field(line, end_names[i][1]))
                *ends = end_names[i];
    }
    pb_text_rewind(text);
    return status;
}

typedef struct edge_reader {
    pb_csv_table table;
    size_t cost_column; /* COLUMNS if every arc costs 1 */
    int64_t lowest, highest;
    pb_map_source *source;
} edge_reader;

/* An unknown column may well hold the costs, so it is not passed over when no known one does. */
static pb_status choose_cost_column(edge_reader *reader, pb_error *error) {
    const pb_csv_table *table = &reader->table;
    reader->cost_column = pb_csv_table_has(table, COST)     ? COST
                          : pb_csv_table_has(table, LENGTH) ? LENGTH
                                                            : COLUMNS;
    if (reader->cost_column != COLUMNS) {
        pb_span name = pb_csv_table_field(table, reader->cost_column);
        pb_note(reader->source->reading, "costs", "the column %s", pb_quoted(name).text);
        return PB_OK;
    }
    pb_note(reader->source->reading, "costs", "1 for every arc");
    for (size_t i = 0; i < table->csv.count; i++) {
        pb_span name = table->csv.fields[i];
        bool known = !name.size || pb_csv_is_named(name, "id") || pb_csv_is_named(name, "label");
        for (size_t column = 0; column < COLUMNS; column++)
            known |= table->position[column] == i;
        if (!known)
            return pb_text_fail(table->csv.text, error,
                                "no column is named cost, weight, length or distance; rename %s if "
                                "it holds the costs, or remove it to make every arc cost 1",
                                pb_quoted(name).text);
    }
    return PB_OK;
}

static pb_status read_end(edge_reader *reader, size_t column, pb_site *site, pb_error *error) {
    pb_text *text = reader->table.csv.text;
    const char *name = reader->table.columns[column].name;
    int64_t number;
    pb_status status =
        pb_text_integer(text, pb_csv_table_field(&reader->table, column), name, &number, error);
    if (status != PB_OK)
        return status;
    if (number < 0 || number >= PB_NO_SITE)
        return pb_text_fail(text, error,
                            "%s is %" PRId64 "; number the nodes from 0 or 1, below %" PRIu32, name,
                            number, PB_NO_SITE);
    reader->lowest = number < reader->lowest ? number : reader->lowest;
    reader->highest = number > reader->highest ? number : reader->highest;
    *site = (pb_site)number;
    return PB_OK;
}

/* An arc goes both ways if its `oneway` is false, or as Gephi has it, its `type` is undirected. */
static pb_status read_both_ways(const pb_csv_table *table, bool *both_ways, pb_error *error) {
    pb_span word = pb_csv_table_field(table, ONE_WAY);
    *both_ways = pb_span_is(pb_csv_table_field(table, TYPE), "undirected");
    if (!pb_csv_table_has(table, ONE_WAY))
        return PB_OK;
    *both_ways = pb_span_is(word, "0") || pb_span_is(word, "false") || pb_span_is(word, "no");
    if (*both_ways || pb_span_is(word, "1") || pb_span_is(word, "true") || pb_span_is(word, "yes"))
        return PB_OK;
    return pb_text_fail(table->csv.text, error, "oneway is %s; expected true or false",
                        pb_quoted(word).text);
}

static pb_status add_row(edge_reader *reader, pb_error *error) {
    const pb_csv_table *table = &reader->table;
    pb_arc arc = {.cost = 1};
    bool both_ways = false;
    pb_status status = read_end(reader, FROM, &arc.from, error);
    if (status == PB_OK)
        status = read_end(reader, TO, &arc.to, error);
    if (status == PB_OK && reader->cost_column != COLUMNS)
        status = pb_read_arc_cost(table->csv.text, pb_csv_table_field(table, reader->cost_column),
                                  &arc.cost, error);
    if (status == PB_OK)
        status = read_both_ways(table, &both_ways, error);
    if (status != PB_OK)
        return status;
    pb_arc *added = pb_list_extend(&reader->source->arcs, both_ways ? 2 : 1, sizeof *added);
    if (!added)
        return pb_fail_memory(error);
    added[0] = arc;
    if (both_ways)
        added[1] = (pb_arc){arc.to, arc.from, arc.cost};
    return PB_OK;
}

static pb_status warn_of_gaps(pb_map_source *source, pb_error *error) {
    const pb_arc *arcs = source->arcs.items;
    bool *used = calloc(source->layout.sites, sizeof *used);
    if (!used)
        return pb_fail_memory(error);
    for (size_t i = 0; i < source->arcs.count; i++)
        used[arcs[i].from] = used[arcs[i].to] = true;
    uint32_t unused = 0;
    for (pb_site site = 0; site < source->layout.sites; site++)
        unused += !used[site];
    free(used);
    if (unused)
        pb_note_warning(source->reading,
                        "gaps in the numbering count as nodes without arcs: %" PRIu32
                        " of %" PRIu32,
                        unused, source->layout.sites);
    return PB_OK;
}

/* The nodes are all numbers from the lowest in the file to the highest. */
static pb_status number_nodes(const edge_reader *reader, pb_error *error) {
    const char *path = reader->table.csv.text->path;
    pb_map_source *source = reader->source;
    int64_t nodes = reader->highest - reader->lowest + 1;
    if (!source->arcs.count)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0, "the file has no arc below its header");
    if (nodes > PB_MAX_SITES || nodes > 2 * (int64_t)source->arcs.count + MOST_GAPS)
        return pb_fail_at(error, PB_ERR_LIMIT, path, 0,
                          "the nodes' numbers run from %" PRId64 " to %" PRId64 ", past the limit "
                          "of %d that no arc can touch; number them without gaps",
                          reader->lowest, reader->highest, MOST_GAPS);
    pb_site first = (pb_site)reader->lowest;
    source->layout =
        (pb_layout){.kind = PB_MAP_GRAPH, .sites = (uint32_t)nodes, .first_node = first};
    pb_arc *arcs = source->arcs.items;
    for (size_t i = 0; i < source->arcs.count; i++) {
        arcs[i].from -= first;
        arcs[i].to -= first;
    }
    pb_note_number(source->reading, "first_node", (double)reader->lowest);
    pb_note_number(source->reading, "last_node", (double)reader->highest);
    return warn_of_gaps(source, error);
}

static pb_status read_edges(pb_text *text, const char *const *ends, pb_map_source *source,
                            pb_error *error) {
    const pb_column columns[COLUMNS] = {
        [FROM] = {ends[0], NULL, false},          [TO] = {ends[1], NULL, false},
        [COST] = {"cost", "weight", true},        [LENGTH] = {"length", "distance", true},
        [ONE_WAY] = {"oneway", "directed", true}, [TYPE] = {"type", NULL, true}};
    edge_reader reader = {.lowest = INT64_MAX, .source = source};
    pb_note(source->reading, "format", "CSV edge list");
    pb_status status = pb_csv_table_open(&reader.table, text, columns, COLUMNS, error);
    if (status == PB_OK)
        status = choose_cost_column(&reader, error);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(&reader.table, &found, error);
        if (found)
            status = add_row(&reader, error);
    }
    if (status == PB_OK)
        status = number_nodes(&reader, error);
    pb_csv_close(&reader.table.csv);
    return status;
}

pb_status pb_read_csv_map(pb_text *text, const pb_read_options *options, pb_map_source *source,
                          pb_error *error) {
    const char *const *ends;
    pb_status status = find_ends(text, &ends, error);
    if (status != PB_OK)
        return status;
    return ends ? read_edges(text, ends, source, error)
                : pb_read_csv_grid(text, options, source, error);
}
