/* Makes the names of algorithms and the paths of entries into contenders, and finds the baseline.
 */
#include "sweep/lineup.h"

#include "base/number.h"
#include "base/path.h"
#include "solve/algorithms.h"
#include "sweep/trial.h"

static const struct {
    const char *name;
    const pb_contender_kind *kind;
    pb_table_method method;
} others[] = {{"textbook", &pb_textbook_contender, PB_TABLE_AUTO},
              {"table", &pb_table_contender, PB_TABLE_AUTO},
              {"moves", &pb_table_contender, PB_TABLE_MOVES},
              {"corners", &pb_table_contender, PB_TABLE_CORNERS},
              {"cuts", &pb_table_contender, PB_TABLE_CUTS},
              {"textbook-flood", &pb_textbook_flood_contender, PB_TABLE_AUTO},
              {"flood", &pb_flood_contender, PB_TABLE_AUTO},
              {"matrix", &pb_matrix_contender, PB_TABLE_AUTO}};

bool pb_contender_floods(const pb_contender *contender) {
    return contender->kind->check_costs != NULL;
}

static pb_status parse_algorithm(const char *name, pb_contender *contender, pb_error *error) {
    *contender = (pb_contender){.kind = &pb_search_contender, .weight = 1, .bound = 1};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (strcmp(name, others[i].name) == 0) {
            contender->kind = others[i].kind;
            contender->method = others[i].method;
            return PB_OK;
        }
    }
    if (pb_span_starts(pb_span_of(name), "astar:")) {
        pb_number weight;
        if (!pb_parse_number(pb_span_of(strchr(name, ':') + 1), &weight) ||
            !isfinite(weight.value) || weight.value < 1)
            return pb_fail(error, PB_ERR_ARGUMENT, "the weight in %s must be a number from 1 up",
                           pb_quoted(pb_span_of(name)).text);
        contender->algorithm = PB_ALGORITHM_ASTAR;
        contender->weight = contender->bound = weight.value;
        return PB_OK;
    }
    pb_error cause;
    if (pb_algorithm_parse(name, &contender->algorithm, &cause) != PB_OK)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "%s, astar:WEIGHT, textbook, textbook-flood, flood, matrix, moves, corners, "
                       "cuts, or table",
                       cause.message);
    contender->bound = pb_algorithm_is_guided(contender->algorithm) ? INFINITY : 1;
    return PB_OK;
}

static const char *without_dot(const char *path) {
    return pb_span_starts(pb_span_of(path), "./") ? path + 2 : path;
}

static pb_status add(pb_lineup *lineup, pb_contender contender, const char *name, pb_error *error) {
    size_t size = strlen(name) + 1;
    if (!(contender.name = malloc(size)))
        return pb_fail_memory(error);
    memcpy(contender.name, name, size);
    lineup->contenders[lineup->contender_count++] = contender;
    return PB_OK;
}

static pb_status add_algorithm(pb_lineup *lineup, const char *name, pb_error *error) {
    pb_contender contender;
    pb_status status = parse_algorithm(name, &contender, error);
    return status == PB_OK ? add(lineup, contender, name, error) : status;
}

static pb_status add_entry(pb_lineup *lineup, const char *path, const pb_sweep_options *options,
                           pb_error *error) {
    pb_contender entry = {
        .kind = &pb_entry_contender, .weight = 1, .bound = 1 + options->max_excess, .path = path};
    pb_status status = pb_entry_introduce(&entry, options->time_limit, error);
    return status == PB_OK ? add(lineup, entry, without_dot(path), error) : status;
}

/* An entry also answers to its file's name and to its own. */
static const pb_contender *find(const pb_lineup *lineup, const char *name) {
    const pb_contender *found = NULL;
    for (size_t i = 0; i < lineup->contender_count; i++) {
        const pb_contender *contender = &lineup->contenders[i];
        if (strcmp(contender->name, without_dot(name)) == 0)
            return contender;
        if (!found && contender->path &&
            (!strcmp(pb_last_name(contender->path), name) || !strcmp(contender->title, name)))
            found = contender;
    }
    return found;
}

static pb_status add_contenders(pb_lineup *lineup, const pb_sweep_options *options,
                                pb_error *error) {
    pb_status status = PB_OK;
    if (!options->algorithm_count && !options->entry_count)
        status = add_algorithm(lineup, "auto", error);
    for (size_t i = 0; status == PB_OK && i < options->algorithm_count; i++)
        status = add_algorithm(lineup, options->algorithms[i], error);
    for (size_t i = 0; status == PB_OK && i < options->entry_count; i++)
        status = add_entry(lineup, options->entries[i], options, error);
    if (status != PB_OK || !options->baseline || find(lineup, options->baseline))
        return status;
    status = add_algorithm(lineup, options->baseline, error);
    if (status == PB_ERR_ARGUMENT)
        pb_prefix_error(error, "`baseline` names no entry");
    return status;
}

/* Paths are compared with paths, and floods with floods, on as many threads if it can be. */
static size_t find_baseline(const pb_lineup *lineup, const char *name, const pb_lineup_run *run) {
    const bool floods = pb_contender_floods(run->contender);
    const pb_contender *baseline = name ? find(lineup, name) : NULL;
    if (!baseline || pb_contender_floods(baseline) != floods)
        baseline = find(lineup, floods ? "textbook-flood" : "textbook");
    for (size_t i = 0; !baseline; i++)
        if (pb_contender_floods(&lineup->contenders[i]) == floods)
            baseline = &lineup->contenders[i];
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < lineup->run_count; i++)
        if (lineup->runs[i].contender == baseline &&
            (found == SIZE_MAX || lineup->runs[i].threads == run->threads))
            found = i;
    return found;
}

pb_status pb_lineup_make(const pb_engine *engine, const pb_sweep_options *options,
                         pb_lineup *lineup, pb_error *error) {
    const unsigned own = pb_engine_threads(engine);
    const unsigned *threads = options->thread_count ? options->threads : &own;
    const size_t counts = options->thread_count ? options->thread_count : 1;
    const size_t most = options->algorithm_count + options->entry_count + 2;
    *lineup = (pb_lineup){.contenders = calloc(most, sizeof *lineup->contenders),
                          .runs = calloc(most * counts, sizeof *lineup->runs)};
    if (!lineup->contenders || !lineup->runs)
        return pb_fail_memory(error);
    pb_status status = add_contenders(lineup, options, error);
    if (status != PB_OK)
        return status;
    for (size_t i = 0; i < lineup->contender_count; i++) {
        const pb_contender *contender = &lineup->contenders[i];
        bool is_serial = contender->kind->is_serial;
        for (size_t t = 0; t < (is_serial ? 1 : counts); t++)
            lineup->runs[lineup->run_count++] =
                (pb_lineup_run){contender, is_serial ? 1 : threads[t], t == 0, 0};
    }
    for (size_t i = 0; i < lineup->run_count; i++)
        lineup->runs[i].baseline = find_baseline(lineup, options->baseline, &lineup->runs[i]);
    return PB_OK;
}

void pb_lineup_free(pb_lineup *lineup) {
    for (size_t i = 0; i < lineup->contender_count; i++)
        free(lineup->contenders[i].name);
    free(lineup->contenders);
    free(lineup->runs);
}
