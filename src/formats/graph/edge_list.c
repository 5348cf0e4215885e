/* Reads a graph from a CSV of arcs, and tells such a file from a cost grid by its header. */
#include <inttypes.h>

#include "formats/graph/arc_ways.h"
#include "formats/map_source.h"

enum { FROM, TO, COST, LENGTH, COLUMNS };
enum { MOST_GAPS = 1 << 22 }; /* numbers cost memory, whether or not an arc uses them */

/* The names that graph tools give an arc's two ends. */
static const char *const end_names[][2] = {
    {"from", "to"},       {"source", "target"}, {"src", "dst"},
    {"u", "v"},           {"tail", "head"},     {"from_node", "to_node"},
    {"from_id", "to_id"}, {"node1", "node2"},   {"origin", "destination"}};

#define NUMBER_THEM "`named_nodes` numbers nodes that have names or large ids"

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
    pb_arc_ways ways;
    bool named;
    int64_t lowest, highest;
    pb_map_source *source;
} edge_reader;

static bool is_used(const edge_reader *reader, size_t field) {
    const pb_arc_ways *ways = &reader->ways;
    return field == reader->table.position[FROM] || field == reader->table.position[TO] ||
           field == ways->cost || field == ways->reverse_cost || field == ways->flag ||
           field == ways->type;
}

static bool has_part(pb_span name, const char *part) {
    for (size_t size = strlen(part); name.size >= size; name = pb_span_after(name, 1))
        if (pb_span_is((pb_span){name.bytes, size}, part))
            return true;
    return false;
}

/* A column that is not known may well hold the costs or the directions, so it is not always passed
 * over in silence. */
static pb_status check_unused(const edge_reader *reader, pb_span name, pb_error *error) {
    const pb_csv_table *table = &reader->table;
    pb_reading *reading = reader->source->reading;
    if (!name.size || pb_csv_is_named(name, "id") || pb_csv_is_named(name, "label"))
        return PB_OK;
    if (reader->ways.cost == SIZE_MAX)
        return pb_text_fail(table->csv.text, error,
                            "no column is named cost, weight, length or distance; rename %s if "
                            "it holds the costs, or remove it to make every arc cost 1",
                            pb_quoted(name).text);
    if (!pb_csv_table_has(table, COST) && (has_part(name, "cost") || has_part(name, "weight")))
        pb_note_warning(reading, "the costs are from the column %s; to use %s, rename it cost",
                        pb_quoted(pb_csv_field(&table->csv, reader->ways.cost)).text,
                        pb_quoted(name).text);
    if (pb_csv_is_named(name, "direction") || pb_csv_is_named(name, "dir"))
        pb_note_warning(reading,
                        "the column %s is ignored; a row goes both ways if its oneway is false",
                        pb_quoted(name).text);
    return PB_OK;
}

static pb_status choose_columns(edge_reader *reader, pb_error *error) {
    const pb_csv_table *table = &reader->table;
    pb_reading *reading = reader->source->reading;
    size_t cost = table->position[pb_csv_table_has(table, COST) ? COST : LENGTH];
    pb_status status = pb_find_arc_ways(table, cost, &reader->ways, error);
    if (cost == SIZE_MAX)
        pb_note(reading, "costs", "1 for every arc");
    else
        pb_note(reading, "costs", "the column %s%s",
                pb_quoted(pb_csv_field(&table->csv, cost)).text,
                reader->ways.reverse_cost == SIZE_MAX ? "" : ", and reverse_cost for the way back");
    for (size_t i = 0; status == PB_OK && i < table->csv.count; i++)
        if (!is_used(reader, i))
            status = check_unused(reader, table->csv.fields[i], error);
    return status;
}

static pb_status read_number(edge_reader *reader, size_t column, int64_t *number, pb_error *error) {
    pb_text *text = reader->table.csv.text;
    const char *name = reader->table.columns[column].name;
    pb_span word = pb_csv_table_field(&reader->table, column);
    if (!word.size)
        return pb_text_fail(text, error, "%s is missing", name);
    if (reader->named) {
        pb_site site = pb_node_names_site(&reader->source->reading->node_names, word);
        *number = (int64_t)site + 1;
        return site == PB_NO_SITE ? pb_fail_memory(error) : PB_OK;
    }
    pb_number parsed;
    if (pb_parse_integer(word, number))
        return PB_OK;
    if (!pb_parse_number(word, &parsed))
        return pb_text_fail(text, error, "%s is %s, which is not a node's number; " NUMBER_THEM,
                            name, pb_quoted(word).text);
    return pb_text_integer(text, word, name, number, error);
}

static pb_status read_end(edge_reader *reader, size_t column, pb_site *site, pb_error *error) {
    int64_t number;
    pb_status status = read_number(reader, column, &number, error);
    if (status != PB_OK)
        return status;
    if (number < 0 || number >= PB_NO_SITE)
        return pb_text_fail(reader->table.csv.text, error,
                            "%s is %" PRId64 "; number the nodes from 0 or 1, below %" PRIu32
                            "; " NUMBER_THEM,
                            reader->table.columns[column].name, number, PB_NO_SITE);
    reader->lowest = number < reader->lowest ? number : reader->lowest;
    reader->highest = number > reader->highest ? number : reader->highest;
    *site = (pb_site)number;
    return PB_OK;
}

static pb_status add_row(edge_reader *reader, pb_error *error) {
    pb_query ends;
    pb_arc arcs[2];
    size_t count;
    pb_status status = read_end(reader, FROM, &ends.from, error);
    if (status == PB_OK)
        status = read_end(reader, TO, &ends.to, error);
    if (status == PB_OK)
        status =
            pb_read_arcs(&reader->table, &reader->ways, ends.from, ends.to, arcs, &count, error);
    if (status != PB_OK)
        return status;
    pb_arc *added = pb_list_extend(&reader->source->arcs, count, sizeof *added);
    if (!added)
        return pb_fail_memory(error);
    memcpy(added, arcs, count * sizeof *added);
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
                          "of %d that no arc can touch; number them without gaps; " NUMBER_THEM,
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

static pb_status read_edges(pb_text *text, const char *const *ends, bool named,
                            pb_map_source *source, pb_error *error) {
    const pb_column columns[COLUMNS] = {[FROM] = {ends[0], NULL, false},
                                        [TO] = {ends[1], NULL, false},
                                        [COST] = {"cost", "weight", true},
                                        [LENGTH] = {"length", "distance", true}};
    edge_reader reader = {.named = named, .lowest = INT64_MAX, .source = source};
    pb_note(source->reading, "format", "CSV edge list");
    pb_status status = pb_csv_table_open(&reader.table, text, columns, COLUMNS, error);
    if (status == PB_OK)
        status = choose_columns(&reader, error);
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
    if (ends)
        return read_edges(text, ends, options->named_nodes, source, error);
    if (options->named_nodes)
        return pb_fail_at(error, PB_ERR_ARGUMENT, text->path, 0,
                          "`named_nodes` is for an edge list, which starts with a header such as "
                          "from,to,cost");
    return pb_read_csv_grid(text, options, source, error);
}
