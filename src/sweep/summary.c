/* Sorts a sweep's maps into families, and takes each run's geometric means over each. */
#include <stdio.h>

#include "base/path.h"
#include "base/span.h"
#include "sweep/sweep.h"

enum { MOST_NAMED_FAMILIES = 16, LEAST_CLASS_QUERIES = 3 };

static const pb_sweep_job *job_at(const pb_sweep *sweep, size_t index) {
    return (const pb_sweep_job *)sweep->jobs.items + index;
}

static bool has_run(const pb_sweep *sweep, size_t job) {
    return *pb_sweep_record_at(sweep, job_at(sweep, job)->first_record)->algorithm;
}

const pb_sweep_record *pb_sweep_right_record(const pb_sweep *sweep, size_t job, size_t run) {
    const pb_sweep_record *record =
        pb_sweep_record_at(sweep, job_at(sweep, job)->first_record + run);
    return run < job_at(sweep, job)->record_count && record->verdict == PB_VERDICT_OK ? record
                                                                                      : NULL;
}

const pb_sweep_summary *pb_sweep_summary_at(const pb_sweep *sweep, size_t index) {
    return index < sweep->summaries.count ? (pb_sweep_summary *)sweep->summaries.items + index
                                          : NULL;
}

static bool is_same(pb_span a, pb_span b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* Ends in its separator, unless it is empty. */
static pb_span folder_of(const char *path) {
    return (pb_span){path, (size_t)(pb_last_name(path) - path)};
}

/* The letters that a file's name starts with. */
static pb_span stem_of(const char *path) {
    pb_span stem = {pb_last_name(path), 0};
    while (pb_is_letter(stem.bytes[stem.size]) || (unsigned char)stem.bytes[stem.size] >= 0x80)
        stem.size++;
    return stem;
}

typedef struct families {
    pb_span *names;
    size_t *of_job;  /* SIZE_MAX for one that failed before any run */
    double *spreads; /* room for one from each job */
    size_t count, maps;
} families;

static void sort_by(const pb_sweep *sweep, pb_span (*name_of)(const char *), families *found) {
    found->count = found->maps = 0;
    for (size_t job = 0; job < sweep->jobs.count; job++) {
        found->of_job[job] = SIZE_MAX;
        if (!has_run(sweep, job))
            continue;
        pb_span name = name_of(job_at(sweep, job)->map);
        size_t family = 0;
        while (family < found->count && !is_same(found->names[family], name))
            family++;
        found->names[family] = name;
        found->count += family == found->count;
        found->of_job[job] = family;
        found->maps++;
    }
}

/* Leaves out the folders that all have in common, as far as each keeps a name. */
static void shorten_folders(families *found) {
    size_t common = 0;
    for (size_t end = 1; end <= found->names[0].size; end++) {
        bool is_shared = true;
        for (size_t i = 0; is_shared && i < found->count; i++)
            is_shared = found->names[i].size > end &&
                        found->names[i].bytes[end - 1] == found->names[0].bytes[end - 1];
        if (!is_shared)
            break;
        if (found->names[0].bytes[end - 1] == '/')
            common = end;
    }
    for (size_t i = 0; i < found->count; i++) {
        pb_span name = pb_span_after(found->names[i], common);
        found->names[i] =
            name.size ? (pb_span){name.bytes, name.size - (name.size > 1)} : pb_span_of(".");
    }
}

/* Published sets keep a family in a folder. Within one, it shows in the maps' names, if at all. */
static void find_families(const pb_sweep *sweep, families *found) {
    sort_by(sweep, folder_of, found);
    if (found->count > 1) {
        shorten_folders(found);
        return;
    }
    sort_by(sweep, stem_of, found);
    if (found->count < 2 || found->count > MOST_NAMED_FAMILIES || 2 * found->count > found->maps)
        found->count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!found->names[i].size)
            found->names[i] = pb_span_of("0-9");
}

/* It passes over what is not above 0, and so was not measured. */
typedef struct mean {
    double sum_of_logs, least, most;
    size_t count;
} mean;

static void add(mean *values, double value) {
    if (!(value > 0 && isfinite(value)))
        return;
    values->least = values->count ? fmin(values->least, value) : value;
    values->most = fmax(values->most, value);
    values->sum_of_logs += log(value);
    values->count++;
}

static double geometric(const mean *values) {
    if (values->least == values->most)
        return values->most;
    return exp(values->sum_of_logs / (double)values->count);
}

static double query_seconds(const pb_sweep_record *record) {
    return record->seconds / (double)record->queries;
}

static void compare_with_baselines(pb_sweep *sweep) {
    for (size_t job = 0; job < sweep->jobs.count; job++) {
        for (size_t run = 0; run < sweep->lineup.run_count; run++) {
            pb_sweep_record *record = (pb_sweep_record *)pb_sweep_right_record(sweep, job, run);
            const pb_sweep_record *baseline =
                pb_sweep_right_record(sweep, job, sweep->lineup.runs[run].baseline);
            if (record && baseline && record->seconds > 0)
                record->speed_up = query_seconds(baseline) / query_seconds(record);
        }
    }
}

/* `family` is SIZE_MAX for all the maps. */
static void summarise_run(const pb_sweep *sweep, const families *found, size_t family, size_t run,
                          pb_sweep_summary *summary) {
    const pb_lineup_run *own = &sweep->lineup.runs[run];
    mean query = {0}, prepare = {0}, memory = {0}, table = {0}, stretch = {0}, speed_up = {0};
    mean classes[PB_SWEEP_CLASSES] = {0};
    uint64_t class_queries[PB_SWEEP_CLASSES] = {0};
    for (size_t job = 0; job < sweep->jobs.count; job++) {
        if (found->of_job[job] == SIZE_MAX || (family != SIZE_MAX && found->of_job[job] != family))
            continue;
        summary->family_maps++;
        const pb_sweep_record *record = pb_sweep_right_record(sweep, job, run);
        const pb_sweep_record *baseline = pb_sweep_right_record(sweep, job, own->baseline);
        if (!record)
            continue;
        found->spreads[summary->maps++] = pb_record_spread(record);
        summary->longer += record->longer;
        add(&query, query_seconds(record));
        add(&prepare, record->prepare_seconds);
        add(&memory, (double)record->memory_bytes);
        add(&table, (double)record->table_bytes);
        add(&stretch, pb_record_stretch(record));
        add(&speed_up, record->speed_up);
        for (size_t class = 0; baseline && class < PB_SWEEP_CLASSES; class ++) {
            class_queries[class] += record->class_queries[class];
            if (record->class_seconds[class] > 0)
                add(&classes[class], baseline->class_seconds[class] / record->class_seconds[class]);
        }
    }
    summary->algorithm = own->contender->name;
    summary->baseline = sweep->lineup.runs[own->baseline].contender->name;
    summary->threads = own->threads;
    summary->spread = summary->maps ? pb_sorted_median(found->spreads, summary->maps) : 0;
    summary->query_seconds = geometric(&query);
    summary->prepare_seconds = geometric(&prepare);
    summary->memory_bytes = geometric(&memory);
    summary->table_bytes = geometric(&table);
    summary->stretch = geometric(&stretch);
    summary->speed_up = geometric(&speed_up);
    summary->least_speed_up = speed_up.least;
    summary->most_speed_up = speed_up.most;
    for (size_t class = 0; class < PB_SWEEP_CLASSES; class ++)
        if (class_queries[class] >= LEAST_CLASS_QUERIES)
            summary->class_speed_ups[class] = geometric(&classes[class]);
}

/* A cluster's machines, and those of a resumed sweep, may differ. */
static bool list_cpus(pb_sweep *sweep) {
    char list[400] = "";
    for (size_t i = 0; i < sweep->records.count; i++) {
        const pb_sweep_record *record = pb_sweep_record_at(sweep, i);
        const char *name = *record->cpu ? record->cpu : "an unknown CPU";
        size_t used = strlen(list);
        if (*record->algorithm && !strstr(list, name))
            snprintf(list + used, sizeof list - used, "%s%s", used ? " and " : "", name);
    }
    return (sweep->cpus = pb_sweep_keep(sweep, "", 0, *list ? list : "no CPU")) != NULL;
}

pb_status pb_sweep_summarise(pb_sweep *sweep, pb_error *error) {
    const size_t runs = sweep->lineup.run_count;
    families found = {calloc(sweep->jobs.count, sizeof *found.names),
                      calloc(sweep->jobs.count, sizeof *found.of_job),
                      calloc(sweep->jobs.count, sizeof *found.spreads), 0, 0};
    bool has_room = found.names && found.of_job && found.spreads && list_cpus(sweep);
    if (has_room)
        find_families(sweep, &found);
    compare_with_baselines(sweep);
    for (size_t i = 0; has_room && i <= found.count; i++) {
        const char *name =
            i ? pb_sweep_keep(sweep, found.names[i - 1].bytes, found.names[i - 1].size, "") : "";
        pb_sweep_summary *rows =
            name ? pb_list_extend(&sweep->summaries, runs, sizeof *rows) : NULL;
        has_room = rows != NULL;
        for (size_t run = 0; has_room && run < runs; run++) {
            rows[run] = (pb_sweep_summary){.family = name};
            summarise_run(sweep, &found, i ? i - 1 : SIZE_MAX, run, &rows[run]);
        }
    }
    free(found.names);
    free(found.of_job);
    free(found.spreads);
    return has_room ? PB_OK : pb_fail_memory(error);
}
