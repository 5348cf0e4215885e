/* Chooses the columns of cost and direction from a header, by the options or by their names. */
#include "formats/graph/arc_columns.h"

typedef struct chooser {
    const pb_csv_table *table;
    const pb_csv *header;
    pb_column_choice *choice;
    pb_arc_columns *columns;
    pb_error *error;
} chooser;

static bool is_none(const char *option) {
    return option && pb_span_is(pb_span_of(option), "none");
}

static pb_quote quoted(const chooser *job, size_t field) {
    return pb_quoted(job->header->fields[field]);
}

/* Columns that are taken, or that have no name, count as labels. */
static pb_column_name name_of(const chooser *job, size_t field) {
    bool taken = field == job->columns->direction;
    for (size_t i = 0; i < job->table->column_count; i++)
        taken |= job->table->position[i] == field;
    if (taken || !job->header->fields[field].size)
        return (pb_column_name){.role = PB_COLUMN_LABEL};
    return pb_read_column_name(job->header->fields[field]);
}

/* The first field from `start` on whose role is in this range, and that is not of the way back. */
static size_t find_role(const chooser *job, pb_column_role least, pb_column_role most,
                        size_t start) {
    for (size_t field = start; field < job->header->count; field++) {
        pb_column_name name = name_of(job, field);
        if (name.role >= least && name.role <= most && !name.reverse)
            return field;
    }
    return SIZE_MAX;
}

static pb_status find_once(const chooser *job, const char *name, size_t *field) {
    *field = pb_csv_find_field(job->header, name, 0);
    if (*field != SIZE_MAX && pb_csv_find_field(job->header, name, *field + 1) != SIZE_MAX)
        return pb_text_fail(job->header->text, job->error, "two columns are named %s; rename one",
                            name);
    return PB_OK;
}

static pb_status fail_two_costs(const chooser *job, size_t one, size_t other) {
    return pb_text_fail(job->header->text, job->error,
                        "the columns %s and %s may each hold the costs; %s", quoted(job, one).text,
                        quoted(job, other).text,
                        job->choice ? "choose one with `cost_column`" : "rename one cost");
}

static pb_status choose_cost(const chooser *job, pb_arc_list_kind kind) {
    static const char *const usual[] = {"cost", "weight", "length", "distance"};
    const char *wanted = job->choice ? job->choice->options->cost_column : NULL;
    size_t *cost = &job->columns->cost;
    pb_status status = find_once(job, wanted, cost);
    if (wanted && (*cost != SIZE_MAX || (kind == PB_EDGES && is_none(wanted)))) {
        job->choice->found_cost = true;
        return status;
    }
    if (wanted && kind == PB_EDGES && !job->choice->options->links_path)
        return pb_text_fail(job->header->text, job->error, "`cost_column`: no column is named %s",
                            pb_quoted(pb_span_of(wanted)).text);
    size_t rank = 0;
    while (rank < sizeof usual / sizeof *usual && *cost == SIZE_MAX)
        status = find_once(job, usual[rank++], cost);
    if (status != PB_OK || rank <= 2)
        return status;
    /* A length is the cost only if nothing has a better claim. */
    pb_column_role most = *cost == SIZE_MAX ? PB_COLUMN_AMOUNT : PB_COLUMN_COST;
    size_t rival = find_role(job, PB_COLUMN_COST, most, 0);
    if (*cost == SIZE_MAX && rival != SIZE_MAX) {
        *cost = rival;
        rival = find_role(job, PB_COLUMN_COST, most, rival + 1);
    }
    if (rival != SIZE_MAX)
        return fail_two_costs(job, *cost, rival);
    if (*cost == SIZE_MAX && kind != PB_EDGES)
        return pb_text_fail(job->header->text, job->error, "the header has no column cost%s",
                            job->choice ? "; add it, or name another with `cost_column`" : "");
    size_t unknown = find_role(job, PB_COLUMN_OTHER, PB_COLUMN_OTHER, 0);
    if (*cost == SIZE_MAX && unknown != SIZE_MAX)
        return pb_text_fail(job->header->text, job->error,
                            "no column is named cost, weight, length or distance; set "
                            "`cost_column` to %s if it holds the costs, or to none to make every "
                            "arc cost 1",
                            quoted(job, unknown).text);
    return PB_OK;
}

/* The way back is priced by the cost's twin, such as TF_Minutes for FT_Minutes. Sets *stray to a
 * column of the way back that is no twin. */
static pb_status choose_reverse_cost(const chooser *job, size_t *stray) {
    pb_arc_columns *columns = job->columns;
    pb_column_name cost = {0};
    if (columns->cost != SIZE_MAX)
        cost = name_of(job, columns->cost);
    for (size_t field = 0; field < job->header->count; field++) {
        pb_column_name name = name_of(job, field);
        if (!name.reverse || field == columns->cost)
            continue;
        bool plain =
            columns->cost != SIZE_MAX && pb_is_among(pb_span_of(name.stem), "cost weight ");
        if (strcmp(name.stem, cost.stem) != 0 &&
            (!plain || pb_csv_find_field(job->header, name.stem, 0) != SIZE_MAX))
            *stray = field;
        else if (columns->reverse_cost == SIZE_MAX)
            columns->reverse_cost = field;
        else
            return pb_text_fail(job->header->text, job->error,
                                "the columns %s and %s both price the way back; remove one",
                                quoted(job, columns->reverse_cost).text, quoted(job, field).text);
    }
    return PB_OK;
}

static pb_status choose_direction(const chooser *job, size_t stray_cost) {
    pb_arc_columns *columns = job->columns;
    const char *cure = job->choice ? "set `direction_column` to the column that does, or to none"
                                   : "keep one column, named oneway, both_ways or direction";
    /* pgRouting's costs decide alone. */
    if (columns->reverse_cost != SIZE_MAX &&
        pb_is_among((pb_span){job->header->fields[columns->reverse_cost].bytes, 1}, "r "))
        return PB_OK;
    size_t first = find_role(job, PB_COLUMN_ONEWAY, PB_COLUMN_DIRECTION, 0);
    if (first != SIZE_MAX) {
        size_t second = find_role(job, PB_COLUMN_ONEWAY, PB_COLUMN_DIRECTION, first + 1);
        columns->direction = first;
        if (second == SIZE_MAX)
            return PB_OK;
        return pb_text_fail(job->header->text, job->error,
                            "the columns %s and %s may both say which ways a row goes; %s",
                            quoted(job, first).text, quoted(job, second).text, cure);
    }
    if (columns->reverse_cost != SIZE_MAX)
        return PB_OK;
    size_t unclear = find_role(job, PB_COLUMN_UNCLEAR, PB_COLUMN_UNCLEAR, 0);
    if (unclear != SIZE_MAX || stray_cost != SIZE_MAX)
        return pb_text_fail(job->header->text, job->error,
                            "the column %s may say which ways a row goes; %s",
                            quoted(job, unclear != SIZE_MAX ? unclear : stray_cost).text, cure);
    columns->direction = find_role(job, PB_COLUMN_TYPE, PB_COLUMN_TYPE, 0);
    return PB_OK;
}

pb_status pb_choose_arc_columns(const pb_csv_table *table, pb_arc_list_kind kind,
                                pb_column_choice *choice, pb_arc_columns *columns,
                                pb_error *error) {
    *columns = (pb_arc_columns){.cost = SIZE_MAX, .reverse_cost = SIZE_MAX};
    chooser job = {table, &table->csv, choice, columns, error};
    const char *wanted = choice ? choice->options->direction_column : NULL;
    size_t stray_cost = SIZE_MAX;
    pb_status status = find_once(&job, wanted, &columns->direction);
    bool chosen = wanted && (columns->direction != SIZE_MAX || is_none(wanted));
    if (status == PB_OK && kind != PB_FORBIDDEN)
        status = choose_cost(&job, kind);
    if (status == PB_OK && kind != PB_FORBIDDEN)
        status = choose_reverse_cost(&job, &stray_cost);
    if (chosen)
        choice->found_direction = true;
    else if (status == PB_OK)
        status = choose_direction(&job, stray_cost);
    if (status != PB_OK || columns->direction == SIZE_MAX)
        return status;
    pb_column_role role = pb_read_column_name(table->csv.fields[columns->direction]).role;
    bool known = role >= (chosen ? PB_COLUMN_ONEWAY : PB_COLUMN_TYPE) && role != PB_COLUMN_UNCLEAR;
    columns->direction_role = known ? role : PB_COLUMN_DIRECTION;
    columns->direction_name = quoted(&job, columns->direction);
    if (choice)
        choice->found_values = true;
    return PB_OK;
}

pb_status pb_check_column_choice(const char *path, const pb_column_choice *choice,
                                 pb_error *error) {
    const pb_read_options *options = choice->options;
    const char *idle = options->cost_column && !choice->found_cost             ? "cost_column"
                       : options->direction_column && !choice->found_direction ? "direction_column"
                       : options->directions && !choice->found_values          ? "directions"
                                                                               : NULL;
    if (!idle)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                      "`%s` is for a column of an edge list, of links or of forbidden moves, and "
                      "there is no such column",
                      idle);
}
