/* Reads which ways a row's arc goes, and at what cost, in the forms that graph tools write. */
#include "formats/graph/arc_rows.h"

#include <math.h>

#include "base/hash_table.h"
#include "formats/map_source.h"

/* The first four are sets of two bits. A letter waits for the rest of its column. */
typedef enum way { CLOSED, FORWARD, BACKWARD, BOTH, LETTER_F, LETTER_T, LETTER_N, UNKNOWN } way;

/* Marks an arc that has a cost of its own, and so stands for only one of its row's ways. */
enum { ONLY_FORWARD = 8, ONLY_BACKWARD = 16, WAY_BITS = 7 };

enum { GEOFABRIK_CODES = 1, ARCGIS_CODES = 2 };

static const char *const way_words[] = {
    [CLOSED] = "closed neither ",
    [FORWARD] = "forward forwards fwd ft ab oneway one-way one_way directed unidirectional -> ",
    [BACKWARD] = "backward backwards bwd reverse reversed tf ba <- ",
    [BOTH] = ("both b bothways both-ways both_ways twoway two-way two_way bidirectional "
              "bi-directional bi undirected mutual <-> ")};

#define TRUE_WORDS "1 1.0 true t yes y "
#define FALSE_WORDS "0 0.0 false f no n "

static way named_way(pb_span word) {
    for (way named = CLOSED; named <= BOTH; named++)
        if (pb_is_among(word, way_words[named]))
            return named;
    return pb_span_is(word, "one way")                                    ? FORWARD
           : pb_span_is(word, "two way") || pb_span_is(word, "both ways") ? BOTH
                                                                          : UNKNOWN;
}

/* Looks a value up in a text such as "F=forward,other=both". False if the text is malformed. */
static bool look_up(const char *directions, pb_span word, way *found) {
    way other = *found = UNKNOWN;
    for (const char *at = directions; at;) {
        size_t size = strcspn(at, ","), key_size = strcspn(at, "=");
        if (key_size >= size)
            return false;
        pb_span key = pb_span_trim((pb_span){at, key_size});
        way meaning = named_way(pb_span_trim((pb_span){at + key_size + 1, size - key_size - 1}));
        if (meaning == UNKNOWN)
            return false;
        if (key.size == word.size && memcmp(key.bytes, word.bytes, key.size) == 0)
            *found = meaning;
        else if (pb_span_is(key, "other"))
            other = meaning;
        at = at[size] ? at + size + 1 : NULL;
    }
    *found = *found == UNKNOWN ? other : *found;
    return true;
}

static bool is_capital(pb_span word, char letter) {
    return word.size == 1 && word.bytes[0] == letter;
}

/* OpenStreetMap's values, and the letters of its exports. PostgreSQL's t and f are in lower case.
 * A reversible or alternating road goes each way at some time. */
static way read_oneway(pb_span word) {
    if (is_capital(word, 'F') || is_capital(word, 'T') || pb_span_is(word, "n"))
        return word.bytes[0] == 'F' ? LETTER_F : word.bytes[0] == 'T' ? LETTER_T : LETTER_N;
    if (pb_is_among(word, TRUE_WORDS))
        return FORWARD;
    if (!word.size || pb_is_among(word, FALSE_WORDS "na nan null none reversible alternating "))
        return BOTH;
    return pb_is_among(word, "-1 -1.0 ") ? BACKWARD : named_way(word);
}

static way read_word(pb_column_role role, pb_span word) {
    if (role == PB_COLUMN_TYPE)
        return word.size > 2 && named_way(word) == BOTH ? BOTH : FORWARD;
    if (role == PB_COLUMN_ONEWAY)
        return read_oneway(word);
    if (role == PB_COLUMN_DIRECTION)
        return is_capital(word, 'F')   ? LETTER_F
               : is_capital(word, 'T') ? LETTER_T
                                       : named_way(word);
    bool truth = pb_is_among(word, TRUE_WORDS);
    if (truth || pb_is_among(word, FALSE_WORDS))
        return truth == (role == PB_COLUMN_TWO_WAY) ? BOTH : FORWARD;
    return !word.size && role == PB_COLUMN_TWO_WAY ? FORWARD : named_way(word);
}

static pb_status read_way(pb_arc_rows *rows, way *read, pb_error *error) {
    const pb_arc_columns *columns = &rows->columns;
    *read = columns->reverse_cost == SIZE_MAX ? FORWARD : BOTH;
    if (columns->direction == SIZE_MAX)
        return PB_OK;
    pb_span word = pb_csv_field(rows->csv, columns->direction);
    look_up(rows->directions, word, read);
    if (*read == UNKNOWN)
        *read = read_word(columns->direction_role, word);
    if (*read == UNKNOWN)
        return pb_text_fail(rows->csv->text, error,
                            "the column %s has %s; expected %sforward, backward or both%s",
                            columns->direction_name.text, pb_quoted(word).text,
                            columns->direction_role == PB_COLUMN_DIRECTION ? "" : "true, false, ",
                            rows->takes_options ? "; say what it means with `directions`, or set "
                                                  "`direction_column` to none"
                                                : "");
    if (word.size <= 2)
        rows->codes |= pb_span_is(word, "b")         ? GEOFABRIK_CODES
                       : pb_is_among(word, "ft tf ") ? ARCGIS_CODES
                                                     : 0u;
    if (!rows->letter_line && (*read == LETTER_F || *read == LETTER_T))
        rows->letter_line = rows->csv->line;
    return PB_OK;
}

static pb_status add_arc(pb_arc_rows *rows, pb_arc arc, unsigned marks, pb_error *error) {
    pb_arc *added = pb_list_extend(&rows->arcs, 1, sizeof *added);
    uint8_t *kept = pb_list_extend(&rows->ways, 1, sizeof *kept);
    uint64_t *line = pb_list_extend(&rows->lines, rows->kind != PB_EDGES, sizeof *line);
    if (!added || !kept || !line)
        return pb_fail_memory(error);
    *added = arc;
    *kept = (uint8_t)marks;
    if (rows->kind != PB_EDGES)
        *line = rows->csv->line;
    rows->seen |= 1u << marks;
    return PB_OK;
}

static pb_status add_priced(pb_arc_rows *rows, pb_arc arc, size_t column, unsigned marks,
                            pb_error *error) {
    pb_span word = pb_csv_field(rows->csv, column);
    pb_number number;
    if (rows->kind == PB_EDITED_ARCS) {
        bool is_number = pb_parse_number(word, &number) && number.value >= 0;
        if (pb_span_is(word, "blocked") || (is_number && isinf(number.value)))
            return add_arc(rows, (pb_arc){arc.from, arc.to, INFINITY}, marks, error);
        if (!is_number)
            return pb_text_fail(rows->csv->text, error,
                                "the cost is %s; write a number of 0 or more, or blocked",
                                pb_quoted(word).text);
    } else if (marks > WAY_BITS && pb_parse_number(word, &number) && number.value < 0) {
        return PB_OK; /* as in pgRouting, a negative cost closes that way */
    }
    pb_status status = pb_read_arc_cost(rows->csv->text, word, &arc.cost, error);
    return status == PB_OK ? add_arc(rows, arc, marks, error) : status;
}

pb_status pb_arc_rows_start(pb_arc_rows *rows, const pb_csv_table *table, pb_arc_list_kind kind,
                            pb_column_choice *choice, pb_error *error) {
    *rows = (pb_arc_rows){.csv = &table->csv,
                          .kind = kind,
                          .takes_options = choice != NULL,
                          .directions = choice ? choice->options->directions : NULL};
    way unused;
    if (!look_up(rows->directions, pb_span_of(""), &unused))
        return pb_fail(
            error, PB_ERR_ARGUMENT,
            "`directions`: expected a list such as F=forward,T=backward,B=both,N=closed");
    return pb_choose_arc_columns(table, kind, choice, &rows->columns, error);
}

pb_status pb_arc_rows_add(pb_arc_rows *rows, pb_site from, pb_site to, pb_error *error) {
    const pb_arc_columns *columns = &rows->columns;
    pb_arc arc = {from, to, 1};
    way read;
    pb_status status = read_way(rows, &read, error);
    if (status != PB_OK)
        return status;
    if (columns->cost == SIZE_MAX)
        return add_arc(rows, arc, read, error);
    if (columns->reverse_cost == SIZE_MAX)
        return add_priced(rows, arc, columns->cost, read, error);
    if (read != BACKWARD && read != CLOSED)
        status = add_priced(rows, arc, columns->cost, read | ONLY_FORWARD, error);
    if (status == PB_OK && pb_csv_field(rows->csv, columns->reverse_cost).size)
        status = add_priced(rows, arc, columns->reverse_cost, read | ONLY_BACKWARD, error);
    return status;
}

/* The ways that the arc at `index` is to be listed. */
static unsigned settled_way(const pb_arc_rows *rows, size_t index) {
    unsigned marks = ((const uint8_t *)rows->ways.items)[index], read = marks & WAY_BITS;
    if (read == LETTER_N)
        read = rows->codes ? CLOSED : BOTH;
    else if (read > BOTH)
        read = read == LETTER_F ? FORWARD : BACKWARD;
    return read & (marks & ONLY_FORWARD ? FORWARD : marks & ONLY_BACKWARD ? BACKWARD : BOTH);
}

static pb_arc reversed(pb_arc arc) {
    return (pb_arc){arc.to, arc.from, arc.cost};
}

/* The arc that a row states, as opposed to the mirror that it may imply. */
static pb_arc stated_arc(const pb_arc_rows *rows, size_t index) {
    pb_arc arc = ((const pb_arc *)rows->arcs.items)[index];
    return settled_way(rows, index) == BACKWARD ? reversed(arc) : arc;
}

static bool is_stated(const pb_arc_rows *rows, const pb_hash_table *table, pb_arc arc,
                      pb_lookup *lookup) {
    *lookup = pb_hash_table_find(table, pb_hash_integer(0, (uint64_t)arc.from << 32 | arc.to));
    while (pb_lookup_next(lookup)) {
        pb_arc other = stated_arc(rows, lookup->item);
        if (other.from == arc.from && other.to == arc.to)
            return true;
    }
    return false;
}

/* Lists each row's arc and then its mirror, unless some row states that way itself. Among edits
 * the later row wins instead. */
static pb_status list_arcs(const pb_arc_rows *rows, const pb_hash_table *stated, pb_arc_rows *out,
                           pb_error *error) {
    pb_lookup lookup;
    for (size_t i = 0; rows->kind != PB_EDITED_ARCS && i < rows->arcs.count; i++)
        if (settled_way(rows, i) && !is_stated(rows, stated, stated_arc(rows, i), &lookup))
            pb_lookup_add(&lookup, (uint32_t)i);
    for (size_t i = 0; i < rows->arcs.count; i++) {
        unsigned ways = settled_way(rows, i);
        const pb_arc pair[2] = {stated_arc(rows, i), reversed(stated_arc(rows, i))};
        size_t count = ways == BOTH && !is_stated(rows, stated, pair[1], &lookup) ? 2 : ways > 0;
        size_t line_count = rows->kind == PB_EDGES ? 0 : count;
        pb_arc *arcs = pb_list_extend(&out->arcs, count, sizeof *arcs);
        uint64_t *lines = pb_list_extend(&out->lines, line_count, sizeof *lines);
        if (!arcs || !lines)
            return pb_fail_memory(error);
        memcpy(arcs, pair, count * sizeof *arcs);
        while (line_count--)
            lines[line_count] = ((const uint64_t *)rows->lines.items)[i];
    }
    return PB_OK;
}

pb_status pb_arc_rows_finish(pb_arc_rows *rows, pb_error *error) {
    const char *path = rows->csv->text->path;
    if (rows->letter_line && !(rows->codes & GEOFABRIK_CODES))
        return pb_fail_at(error, PB_ERR_FORMAT, path, rows->letter_line,
                          "in the column %s, F and T may mean false and true, or forward and "
                          "backward as in Geofabrik's files; %s",
                          rows->columns.direction_name.text,
                          rows->takes_options
                              ? "set `directions` to F=both,T=forward or to F=forward,T=backward"
                              : "write those words in full");
    if (rows->seen == (1u << LETTER_N | 1u << BOTH) && !rows->codes)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                          "in the column %s, N may mean no, or closed as in ArcGIS; %s",
                          rows->columns.direction_name.text,
                          rows->takes_options ? "set `directions` to N=both or to N=closed"
                                              : "write that word in full");
    if (!(rows->seen & ~(1u << FORWARD)))
        return PB_OK;
    if (rows->arcs.count >= UINT32_MAX)
        return pb_fail_at(error, PB_ERR_LIMIT, path, 0, "the file has 2^32 arcs or more");
    pb_hash_table stated = {0};
    if (!pb_hash_table_reserve(&stated, rows->arcs.count))
        return pb_fail_memory(error);
    pb_arc_rows listed = {.columns = rows->columns};
    pb_status status = list_arcs(rows, &stated, &listed, error);
    free(stated.slots);
    pb_arc_rows_free(rows);
    *rows = listed;
    return status;
}

void pb_arc_rows_free(pb_arc_rows *rows) {
    free(rows->arcs.items);
    free(rows->lines.items);
    free(rows->ways.items);
}
