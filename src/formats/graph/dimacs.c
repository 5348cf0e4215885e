/* Reads the .gr graphs and .co coordinates of the 9th DIMACS Implementation Challenge. */
#include <inttypes.h>
#include <math.h>

#include "formats/map_source.h"

enum {
    MOST_WORDS = 5,
    /* Nodes cost memory but no text, so a file may claim only this many beyond its arcs' ends. */
    MOST_SPARE_NODES = 1 << 22,
};

typedef struct record {
    pb_span line; /* its bytes are NULL at the end */
    pb_span words[MOST_WORDS];
    size_t count;
} record;

/* Reads the next line that is not a comment. */
static pb_status next_record(pb_text *text, record *next, pb_error *error) {
    next->count = 0;
    do {
        pb_status status = pb_text_filled_line(text, &next->line, error);
        if (status != PB_OK || !next->line.bytes)
            return status;
    } while (pb_lower(next->line.bytes[0]) == 'c' || next->line.bytes[0] == '#');
    next->count = pb_split_words(next->line, next->words, MOST_WORDS);
    return PB_OK;
}

static bool has_form(const record *line, const char *kind, size_t count) {
    return line->count == count && pb_span_is(line->words[0], kind);
}

static pb_status fail_form(const pb_text *text, const record *line, const char *form,
                           pb_error *error) {
    return pb_text_fail(text, error, "expected '%s', but found %s", form,
                        line->line.bytes ? pb_quoted(line->line).text : "the end of the file");
}

static pb_status read_node(pb_text *text, pb_span word, const pb_layout *layout, pb_site *site,
                           pb_error *error) {
    int64_t number;
    pb_status status = pb_text_integer(text, word, "the node", &number, error);
    if (status != PB_OK)
        return status;
    *site = pb_node_site(layout, number);
    if (*site == PB_NO_SITE)
        return pb_text_fail(text, error, "there is no node %" PRId64 "; nodes are 1 to %" PRIu32,
                            number, layout->sites);
    return PB_OK;
}

static pb_status read_problem(pb_text *text, pb_layout *layout, int64_t *arcs, pb_error *error) {
    record line;
    pb_status status = next_record(text, &line, error);
    if (status != PB_OK)
        return status;
    int64_t nodes;
    if (!has_form(&line, "p", 4) || !pb_span_is(line.words[1], "sp") ||
        !pb_parse_integer(line.words[2], &nodes) || !pb_parse_integer(line.words[3], arcs) ||
        *arcs < 0)
        return fail_form(text, &line, "p sp NODES ARCS", error);
    if (nodes < 1)
        return pb_text_fail(text, error, "a graph needs at least one node");
    if (nodes > PB_MAX_SITES || *arcs >= UINT32_MAX)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "%s is past the limit of %" PRIu32 " nodes and %" PRIu32 " arcs",
                          pb_quoted(line.line).text, PB_MAX_SITES, UINT32_MAX - 1);
    if (nodes > 2 * *arcs + MOST_SPARE_NODES)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "%s is past the limit of %d nodes that no arc can touch; number the "
                          "nodes without gaps",
                          pb_quoted(line.line).text, MOST_SPARE_NODES);
    *layout = (pb_layout){.kind = PB_MAP_GRAPH, .sites = (uint32_t)nodes, .first_node = 1};
    return PB_OK;
}

static pb_status add_arc(pb_text *text, const record *line, pb_map_source *source,
                         pb_error *error) {
    if (!has_form(line, "a", 4))
        return fail_form(text, line, "a FROM TO WEIGHT", error);
    pb_arc *arc = pb_list_extend(&source->arcs, 1, sizeof *arc);
    if (!arc)
        return pb_fail_memory(error);
    pb_status status = read_node(text, line->words[1], &source->layout, &arc->from, error);
    if (status == PB_OK)
        status = read_node(text, line->words[2], &source->layout, &arc->to, error);
    return status == PB_OK ? pb_read_arc_cost(text, line->words[3], &arc->cost, error) : status;
}

static pb_status read_graph(pb_text *text, pb_map_source *source, pb_error *error) {
    int64_t claimed = 0;
    pb_status status = read_problem(text, &source->layout, &claimed, error);
    uint64_t problem_line = text->line;
    while (status == PB_OK) {
        record line;
        status = next_record(text, &line, error);
        if (status != PB_OK || !line.count)
            break;
        status = add_arc(text, &line, source, error);
    }
    if (status == PB_OK && source->arcs.count != (uint64_t)claimed)
        return pb_fail_at(error, PB_ERR_FORMAT, text->path, problem_line,
                          "this line gives %" PRId64 " arcs, but the file has %zu", claimed,
                          source->arcs.count);
    return status == PB_OK ? pb_text_settle_mark(text, error) : status;
}

static pb_status place_node(pb_text *text, const record *line, pb_map_source *source,
                            pb_error *error) {
    if (!has_form(line, "v", 4))
        return fail_form(text, line, "v NODE X Y", error);
    pb_site site;
    pb_status status = read_node(text, line->words[1], &source->layout, &site, error);
    if (status != PB_OK)
        return status;
    double *point = source->coordinates + 2 * (size_t)site;
    if (!isnan(point[0]))
        return pb_text_fail(text, error, "node %" PRIu32 " is given twice", site + 1);
    for (size_t axis = 0; axis < 2; axis++) {
        pb_number number;
        status = pb_text_number(text, line->words[2 + axis], axis ? "y" : "x", &number, error);
        if (status != PB_OK)
            return status;
        if (!isfinite(number.value))
            return pb_text_fail(text, error, "coordinates must be finite");
        point[axis] = number.value;
    }
    return PB_OK;
}

static pb_status read_coordinates_problem(pb_text *text, uint32_t nodes, pb_error *error) {
    record line;
    pb_status status = next_record(text, &line, error);
    if (status != PB_OK)
        return status;
    int64_t claimed;
    if (!has_form(&line, "p", 5) || !pb_span_is(line.words[3], "co") ||
        !pb_parse_integer(line.words[4], &claimed))
        return fail_form(text, &line, "p aux sp co NODES", error);
    if (claimed != nodes)
        return pb_text_fail(
            text, error, "these are coordinates of %" PRId64 " nodes, but the graph has %" PRIu32,
            claimed, nodes);
    return PB_OK;
}

static pb_status read_coordinates(pb_text *text, pb_map_source *source, pb_error *error) {
    size_t nodes = source->layout.sites;
    pb_status status = read_coordinates_problem(text, source->layout.sites, error);
    if (status != PB_OK)
        return status;
    source->coordinates = calloc(nodes, 2 * sizeof *source->coordinates);
    if (!source->coordinates)
        return pb_fail_memory(error);
    for (size_t i = 0; i < nodes; i++)
        source->coordinates[2 * i] = NAN;
    while (status == PB_OK) {
        record line;
        status = next_record(text, &line, error);
        if (status != PB_OK || !line.count)
            break;
        status = place_node(text, &line, source, error);
    }
    for (size_t i = 0; status == PB_OK && i < nodes; i++)
        if (isnan(source->coordinates[2 * i]))
            return pb_text_fail(text, error, "the file ends without node %zu", i + 1);
    return status == PB_OK ? pb_text_settle_mark(text, error) : status;
}

/* Reads NAME.co or NAME.CO, if there is one beside NAME.gr. */
static pb_status find_coordinates(const char *graph_path, pb_map_source *source, pb_error *error) {
    static const char extensions[][3] = {"co", "CO"};
    size_t size = strlen(graph_path) + 1;
    char *path = malloc(size);
    if (!path)
        return pb_fail_memory(error);
    memcpy(path, graph_path, size);
    pb_status status = PB_OK;
    bool missing = true;
    for (size_t i = 0; status == PB_OK && missing && i < 2; i++) {
        memcpy(path + size - sizeof extensions[i], extensions[i], sizeof extensions[i]);
        pb_text text;
        status = pb_text_open(&text, path, &missing, error);
        if (status == PB_OK && !missing) {
            pb_note(source->reading, "coordinates", "%s", path);
            pb_note_file(source->reading, path);
            status = read_coordinates(&text, source, error);
        }
        pb_text_close(&text);
    }
    free(path);
    return status;
}

pb_status pb_read_dimacs(pb_text *text, const pb_read_options *options, pb_map_source *source,
                         pb_error *error) {
    (void)options;
    pb_status status = read_graph(text, source, error);
    return status == PB_OK ? find_coordinates(text->path, source, error) : status;
}
