/* Folds stretches into runs, logs them as they end, and sorts the log into sheets. */
#include "bake/recorder.h"

#include <stdlib.h>

#include "engine/scratch.h"

enum {
    SWEEP_RECORDS = PB_SWEEP_NODES * PB_MAX_LANES + 1, /* the most that one sweep can log */
    RECORDS_PER_SOURCE = 4, /* in a full log; more makes denser sheets, and takes more scratch */
    LEAST_RECORDS = 1 << 16,
};

void pb_sheets_free(pb_sheet *sheets) {
    while (sheets) {
        pb_sheet *next = sheets->next;
        free(sheets);
        sheets = next;
    }
}

static pb_status list_sources(pb_recorder *recorder, const pb_region_graph *graph, uint32_t all) {
    size_t words = ((size_t)all + 63) / 64, mark = pb_scratch_mark(recorder->worker);
    uint64_t *present = PB_TAKE_ZEROED(recorder->worker, uint64_t, words);
    if (!present)
        return PB_ERR_MEMORY;
    for (uint32_t node = 0; node < graph->lanes.nodes; node++)
        present[graph->source[node] / 64] |= UINT64_C(1) << graph->source[node] % 64;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t bits = present[word]; bits; bits &= bits - 1)
            recorder->sources[recorder->source_count++] =
                word * 64 + (uint32_t)__builtin_ctzll(bits);
    pb_scratch_rewind(recorder->worker, mark);
    return PB_OK;
}

pb_status pb_recorder_open(pb_worker *worker, const pb_root_graph *root,
                           const pb_region_graph *graph, pb_region *region, pb_sheet_budget *budget,
                           pb_recorder *recorder) {
    uint32_t all = root->graph.lanes.nodes;
    size_t capacity = (size_t)graph->lanes.nodes * RECORDS_PER_SOURCE + LEAST_RECORDS;
    pb_sheet **next_sheet = &region->sheets;
    while (*next_sheet)
        next_sheet = &(*next_sheet)->next;
    *recorder = (pb_recorder){.worker = worker,
                              .budget = budget,
                              .next_sheet = next_sheet,
                              .sources = PB_TAKE(worker, uint32_t, graph->lanes.nodes),
                              .open = PB_TAKE(worker, pb_stretch, all),
                              .folding = PB_TAKE(worker, uint8_t, all),
                              .tally = PB_TAKE(worker, uint32_t, all),
                              .log = PB_TAKE(worker, pb_record, capacity),
                              .capacity = capacity};
    if (!recorder->sources || !recorder->open || !recorder->folding || !recorder->tally ||
        !recorder->log || list_sources(recorder, graph, all) != PB_OK)
        return PB_ERR_MEMORY;
    for (uint32_t at = 0; at < recorder->source_count; at++) {
        uint32_t source = recorder->sources[at];
        recorder->open[source] = region->begin << 8 | PB_ANY_MOVE;
        recorder->folding[source] = region->begin == 0;
        recorder->tally[source] = 0;
    }
    return PB_OK;
}

static pb_status add_sheet(pb_recorder *recorder, uint32_t count, pb_sheet **made) {
    size_t bytes = sizeof(pb_sheet) + (2 * (size_t)count + 1 + recorder->logged) * sizeof(uint32_t);
    if (atomic_fetch_add(&recorder->budget->used, bytes) + bytes > recorder->budget->limit)
        return pb_worker_fail(recorder->worker, PB_ERR_MEMORY,
                              "the table does not fit in the memory allowed; raise the limit");
    pb_sheet *sheet = malloc(bytes);
    if (!sheet)
        return PB_ERR_MEMORY;
    uint32_t *items = (uint32_t *)(sheet + 1);
    *sheet = (pb_sheet){NULL, count, items, items + count, items + 2 * (size_t)count + 1};
    *made = *recorder->next_sheet = sheet;
    recorder->next_sheet = &sheet->next;
    return PB_OK;
}

/* A counting sort, which keeps each source's stretches in order. */
static pb_status flush_log(pb_recorder *recorder) {
    const pb_record *log = recorder->log, *log_end = log + recorder->logged;
    uint32_t *tally = recorder->tally, count = 0;
    for (const pb_record *record = log; record < log_end; record++)
        count += tally[record->source]++ == 0;
    pb_sheet *sheet = NULL;
    pb_status status = count ? add_sheet(recorder, count, &sheet) : PB_OK;
    if (!sheet)
        return status;

    uint32_t total = 0;
    for (uint32_t at = 0, listed = 0; listed < count; at++) {
        uint32_t source = recorder->sources[at], stretches = tally[source];
        sheet->sources[listed] = source;
        sheet->first[listed] = total;
        tally[source] = stretches ? total : 0;
        total += stretches;
        listed += stretches != 0;
    }
    sheet->first[count] = total;
    for (const pb_record *record = log; record < log_end; record++)
        sheet->stretches[tally[record->source]++] = record->stretch;
    for (uint32_t listed = 0; listed < count; listed++)
        tally[sheet->sources[listed]] = 0;
    recorder->logged = 0;
    return PB_OK;
}

static pb_status make_room(pb_recorder *recorder, size_t records) {
    return recorder->capacity - recorder->logged >= records ? PB_OK : flush_log(recorder);
}

/* Whether the run ends is a coin toss, so it is logged either way, and kept only if it did. */
static inline pb_record *fold(pb_record *log, pb_record *open, pb_stretch next) {
    *log = *open;
    return log + pb_fold_stretch(&open->stretch, next);
}

static inline pb_record *keep_apart(pb_record *log, pb_record *open, pb_stretch next,
                                    uint8_t *folding) {
    uint32_t before = open->stretch & PB_ANY_MOVE, moves = next & PB_ANY_MOVE;
    if (moves == before || moves == PB_ANY_MOVE)
        return log;
    *log = *open;
    *folding = (before & moves) == 0;
    open->stretch = next;
    return log + (before != PB_ANY_MOVE);
}

pb_status pb_record_settled(pb_recorder *recorder, const pb_region_graph *graph,
                            const pb_verdict *verdicts, uint32_t rank) {
    pb_status status = make_room(recorder, (size_t)graph->lanes.nodes + 1);
    if (status != PB_OK)
        return status;
    pb_record *log = recorder->log + recorder->logged;
    pb_stretch *opens = recorder->open;
    uint8_t *folding = recorder->folding;
    const uint32_t *sources = graph->source;
    for (uint32_t node = 0, nodes = graph->lanes.nodes; node < nodes; node++) {
        uint32_t moves = pb_settling_moves(verdicts[node]);
        if (!moves)
            continue;
        pb_record open = {sources[node], opens[sources[node]]};
        log = folding[open.source]
                  ? fold(log, &open, rank << 8 | moves)
                  : keep_apart(log, &open, rank << 8 | moves, &folding[open.source]);
        opens[open.source] = open.stretch;
    }
    recorder->logged = (size_t)(log - recorder->log);
    return PB_OK;
}

/* A target that can't be reached, or is the source itself, fits any run. */
static inline pb_stretch stretch_at(const pb_lane_moves *moves, uint64_t changes, uint32_t rank) {
    uint32_t lane = (uint32_t)__builtin_ctzll(changes), shortest = moves->lane[lane];
    return (rank + lane) << 8 | (shortest ? shortest : PB_ANY_MOVE);
}

pb_status pb_record_lanes(pb_recorder *recorder, const uint32_t *sources, uint32_t count,
                          const pb_lane_moves *moves, const uint64_t *changes, uint32_t rank) {
    pb_status status = make_room(recorder, SWEEP_RECORDS);
    if (status != PB_OK)
        return status;
    pb_record *log = recorder->log + recorder->logged;
    pb_stretch *opens = recorder->open;
    uint8_t *folding = recorder->folding;
    for (uint32_t at = 0; at < count; at++) {
        pb_record open = {sources[at], opens[sources[at]]};
        uint64_t left = changes[at];
        for (; !folding[open.source] && left; left &= left - 1)
            log = keep_apart(log, &open, stretch_at(&moves[at], left, rank), &folding[open.source]);
        for (; left; left &= left - 1)
            log = fold(log, &open, stretch_at(&moves[at], left, rank));
        opens[open.source] = open.stretch;
    }
    recorder->logged = (size_t)(log - recorder->log);
    return PB_OK;
}

pb_status pb_recorder_close(pb_recorder *recorder) {
    pb_status status = make_room(recorder, recorder->source_count);
    for (uint32_t at = 0; at < recorder->source_count && status == PB_OK; at++) {
        pb_record open = {recorder->sources[at], recorder->open[recorder->sources[at]]};
        recorder->log[recorder->logged] = open;
        recorder->logged += (open.stretch & PB_ANY_MOVE) != PB_ANY_MOVE;
    }
    return status == PB_OK ? flush_log(recorder) : status;
}
