/* Reads a graph from a CSV of arcs, and tells such a file from a cost grid by its header. */
#include <inttypes.h>

#include "formats/graph/arc_rows.h"
#include "formats/graph/node_ends.h"

enum { FROM, TO, COLUMNS };

/* The names that graph tools give an arc's two ends. */
static const char *const end_names[][2] = {{"from", "to"},
                                           {"source", "target"},
                                           {"src", "dst"},
                                           {"u", "v"},
                                           {"tail", "head"},
                                           {"from_node", "to_node"},
                                           {"from_id", "to_id"},
                                           {"node1", "node2"},
                                           {"origin", "destination"},
                                           {"from_node_id", "to_node_id"},
                                           {"source_id", "target_id"},
                                           {"source_node", "target_node"},
                                           {"start_node", "end_node"},
                                           {"init_node", "term_node"},
                                           {"f_node", "t_node"},
                                           {"a_node", "b_node"},
                                           {"src", "dest"},
                                           {"source", "destination"}};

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

static bool has_word(pb_span line) {
    for (size_t i = 0; i < line.size; i++)
        if (pb_is_letter(line.bytes[i]))
            return true;
    return false;
}

static const char *const *ends_named_in(pb_span line) {
    for (size_t i = 0; i < sizeof end_names / sizeof *end_names; i++)
        if (has_field(line, end_names[i][0]) && has_field(line, end_names[i][1]))
            return end_names[i];
    return NULL;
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
        if (has_word(line))
            *ends = ends_named_in(line);
    }
    pb_text_rewind(text);
    return status;
}

typedef struct edge_reader {
    pb_csv_table table;
    pb_arc_rows rows;
    pb_node_ends ends;
    pb_map_source *source;
} edge_reader;

static void note_columns(const edge_reader *reader) {
    const pb_arc_columns *columns = &reader->rows.columns;
    pb_reading *reading = reader->source->reading;
    pb_quote cost = pb_quoted(pb_csv_field(&reader->table.csv, columns->cost));
    if (columns->cost == SIZE_MAX)
        pb_note(reading, "costs", "1 for every arc");
    else if (columns->reverse_cost == SIZE_MAX)
        pb_note(reading, "costs", "the column %s", cost.text);
    else
        pb_note(reading, "costs", "the column %s, and %s for the way back", cost.text,
                pb_quoted(reader->table.csv.fields[columns->reverse_cost]).text);
    if (columns->direction != SIZE_MAX)
        pb_note(reading, "directions", "the column %s", columns->direction_name.text);
}

static pb_status add_row(edge_reader *reader, pb_error *error) {
    pb_csv_table *table = &reader->table;
    pb_site marks[COLUMNS] = {0};
    pb_status status = PB_OK;
    for (size_t end = 0; status == PB_OK && end < COLUMNS; end++)
        status = pb_mark_end(&reader->ends, table->csv.text, pb_csv_table_field(table, end),
                             table->columns[end].name, &marks[end], error);
    size_t arcs = reader->rows.arcs.count;
    if (status == PB_OK)
        status = pb_arc_rows_add(&reader->rows, marks[FROM], marks[TO], error);
    if (status != PB_OK || reader->rows.arcs.count > arcs)
        return status;
    pb_arc *closed = pb_list_extend(&reader->ends.lonely, 1, sizeof *closed);
    if (!closed)
        return pb_fail_memory(error);
    *closed = (pb_arc){marks[FROM], marks[TO], 0};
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
                        "gaps in the numbering count as nodes without arcs: %" PRIu32 " of %" PRIu32
                        "; `ids` leaves them out",
                        unused, source->layout.sites);
    return PB_OK;
}

static pb_status read_edges(pb_text *text, const char *const *ends, const pb_read_options *options,
                            pb_map_source *source, pb_error *error) {
    const pb_column columns[COLUMNS] = {[FROM] = {.name = ends[0]}, [TO] = {.name = ends[1]}};
    edge_reader reader = {.ends.numbered = options->named_nodes, .source = source};
    pb_csv_table *table = &reader.table;
    pb_note(source->reading, "format", "CSV edge list");
    pb_status status =
        options->header && strchr(options->header, ',')
            ? pb_csv_table_open_headless(table, text, options->header, columns, COLUMNS, error)
            : pb_csv_table_open(table, text, columns, COLUMNS, error);
    if (status == PB_OK)
        status = pb_arc_rows_start(&reader.rows, table, PB_EDGES, &source->columns, error);
    if (status == PB_OK)
        note_columns(&reader);
    for (bool found = true; status == PB_OK && found;) {
        status = pb_csv_table_next(table, &found, error);
        if (found)
            status = add_row(&reader, error);
    }
    if (status == PB_OK)
        status = pb_settle_ends(&reader.ends, text->path, &reader.rows.arcs, source, error);
    if (status == PB_OK)
        status = pb_arc_rows_finish(&reader.rows, error);
    source->arcs = reader.rows.arcs;
    reader.rows.arcs = (pb_list){0};
    if (status == PB_OK && !source->arcs.count)
        status = pb_fail_at(error, PB_ERR_FORMAT, text->path, 0, "every row of the file is closed");
    if (status == PB_OK && !source->ids)
        status = warn_of_gaps(source, error);
    pb_node_ends_free(&reader.ends);
    pb_arc_rows_free(&reader.rows);
    pb_csv_close(&table->csv);
    return status;
}

pb_status pb_read_csv_map(pb_text *text, const pb_read_options *options, pb_map_source *source,
                          pb_error *error) {
    const char *header = options->header;
    const char *const *ends = header ? ends_named_in(pb_span_of(header)) : NULL;
    if (ends && strchr(header, ','))
        return read_edges(text, ends, options, source, error);
    if (header && !pb_is_among(pb_span_of(header), "none row column both "))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "`header` is %s; expected a grid's labels (none, row, column or both), or "
                       "an edge list's columns, such as from,to,cost",
                       pb_quoted(pb_span_of(header)).text);
    pb_status status = find_ends(text, &ends, error);
    if (status != PB_OK)
        return status;
    if (ends && (!header || pb_span_is(pb_span_of(header), "row")))
        return read_edges(text, ends, options, source, error);
    if (options->named_nodes || options->ids)
        return pb_fail_at(error, PB_ERR_ARGUMENT, text->path, 0,
                          "%s is for an edge list, which starts with a header such as "
                          "from,to,cost, or is given one as `header`",
                          options->ids ? "`ids`" : "`named_nodes`");
    return pb_read_csv_grid(text, options, source, error);
}
