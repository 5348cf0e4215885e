/* Reads which ways a row's arc goes, and at what cost, in the forms that graph tools write. */
#include "formats/graph/arc_ways.h"

#include "formats/map_source.h"

static const struct {
    const char *name;
    bool true_is_both;
} flags[] = {{"oneway", false}, {"directed", false}, {"bidirectional", true},
             {"two_way", true}, {"both_ways", true}, {"undirected", true}};

pb_status pb_find_arc_ways(const pb_csv_table *table, size_t cost, pb_arc_ways *ways,
                           pb_error *error) {
    const pb_csv *csv = &table->csv;
    *ways = (pb_arc_ways){.cost = cost,
                          .reverse_cost = SIZE_MAX,
                          .type = pb_csv_find_field(csv, "type", 0),
                          .flag = SIZE_MAX};
    if (cost != SIZE_MAX)
        ways->reverse_cost = pb_csv_find_field(csv, "reverse_cost", 0);
    if (ways->reverse_cost != SIZE_MAX)
        return PB_OK;
    for (size_t field = 0; field < csv->count; field++) {
        for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
            if (!pb_csv_is_named(csv->fields[field], flags[i].name))
                continue;
            if (ways->name)
                return pb_text_fail(csv->text, error,
                                    "the columns %s and %s both say which ways a row goes; remove "
                                    "one",
                                    ways->name, flags[i].name);
            ways->flag = field;
            ways->name = flags[i].name;
            ways->true_is_both = flags[i].true_is_both;
        }
    }
    return PB_OK;
}

static pb_status read_both_ways(const pb_csv *csv, const pb_arc_ways *ways, bool *both,
                                pb_error *error) {
    static const char *const truths[] = {"0", "1", "false", "true", "no",  "yes",
                                         "f", "t", "n",     "y",    "0.0", "1.0"};
    *both = !ways->name && pb_span_is(pb_csv_field(csv, ways->type), "undirected");
    pb_span word = pb_csv_field(csv, ways->flag);
    /* An empty `oneway` might be false or the default, which differ. */
    if (!ways->name || (!word.size && ways->true_is_both))
        return PB_OK;
    for (size_t i = 0; i < sizeof truths / sizeof *truths; i++) {
        if (pb_span_is(word, truths[i])) {
            *both = (i % 2 == 1) == ways->true_is_both;
            return PB_OK;
        }
    }
    return pb_text_fail(csv->text, error, "%s is %s; expected true or false", ways->name,
                        pb_quoted(word).text);
}

/* As in pgRouting, where a negative cost closes that way. */
static pb_status add_if_open(const pb_csv *csv, size_t position, pb_arc arc, pb_arc arcs[2],
                             size_t *count, pb_error *error) {
    pb_span word = pb_csv_field(csv, position);
    pb_number number;
    if (pb_parse_number(word, &number) && number.value < 0)
        return PB_OK;
    pb_status status = pb_read_arc_cost(csv->text, word, &arc.cost, error);
    arcs[(*count)++] = arc;
    return status;
}

pb_status pb_read_arcs(const pb_csv_table *table, const pb_arc_ways *ways, pb_site from, pb_site to,
                       pb_arc arcs[2], size_t *count, pb_error *error) {
    const pb_csv *csv = &table->csv;
    pb_arc there = {from, to, 1}, back = {to, from, 1};
    pb_status status = PB_OK;
    *count = 0;
    if (ways->reverse_cost != SIZE_MAX) {
        status = add_if_open(csv, ways->cost, there, arcs, count, error);
        if (status == PB_OK && pb_csv_field(csv, ways->reverse_cost).size)
            status = add_if_open(csv, ways->reverse_cost, back, arcs, count, error);
        return status;
    }
    bool both = false;
    if (ways->cost != SIZE_MAX)
        status = pb_read_arc_cost(csv->text, pb_csv_field(csv, ways->cost), &there.cost, error);
    if (status == PB_OK)
        status = read_both_ways(csv, ways, &both, error);
    back.cost = there.cost;
    arcs[0] = there;
    arcs[1] = back;
    *count = both ? 2 : 1;
    return status;
}
