/* Packs a job's records into bytes, and unpacks them. */
#include "sweep/piece.h"

#define AT(field) offsetof(pb_sweep_record, field)

/* A record is four small numbers, then these of 64 bits, and then these texts with their NULs. The
 * first small one has the verdict, and above it a mark of the second layout. A record of the first
 * layout stops at `optimal_cost` and at `message`. */
static const struct {
    size_t offset, count;
} wide_fields[] = {{AT(queries), 1},
                   {AT(found), 1},
                   {AT(wrong), 1},
                   {AT(bad_rows), 1},
                   {AT(first_bad_line), 1},
                   {AT(prepare_seconds), 1},
                   {AT(seconds), 1},
                   {AT(mean_seconds), 1},
                   {AT(median_seconds), 1},
                   {AT(p99_seconds), 1},
                   {AT(expansions), 1},
                   {AT(memory_bytes), 1},
                   {AT(held), 1},
                   {AT(cost), 1},
                   {AT(optimal_cost), 1},
                   {AT(longer), 1},
                   {AT(repeats), 1},
                   {AT(warm_ups), 1},
                   {AT(least_seconds), 1},
                   {AT(most_seconds), 1},
                   {AT(edit_seconds), 1},
                   {AT(table_bytes), 1},
                   {AT(class_queries), PB_SWEEP_CLASSES},
                   {AT(class_seconds), PB_SWEEP_CLASSES}};
static const size_t text_fields[] = {AT(algorithm), AT(chosen), AT(message), AT(cpu)};

enum {
    WIDE_FIELDS = sizeof wide_fields / sizeof *wide_fields,
    TEXT_FIELDS = sizeof text_fields / sizeof *text_fields,
    FIRST_WIDE_FIELDS = 15,
    FIRST_TEXT_FIELDS = 3,
    SECOND_LAYOUT = 1 << 16,
    SMALL_BYTES = 16,
};

pb_status pb_sweep_piece_add(const pb_sweep_record *record, void *piece, pb_error *error) {
    size_t head = ((pb_list *)piece)->count ? 0 : PB_JOURNAL_BODY;
    uint8_t *at = pb_list_extend(piece, head + SMALL_BYTES, 1);
    if (!at)
        return pb_fail_memory(error);
    at += head;
    pb_put32(at, record->verdict | SECOND_LAYOUT);
    pb_put32(at + 4, record->status);
    pb_put32(at + 8, record->threads);
    pb_put32(at + 12, record->nodes);
    for (size_t i = 0; i < WIDE_FIELDS; i++) {
        if (!(at = pb_list_extend(piece, 8 * wide_fields[i].count, 1)))
            return pb_fail_memory(error);
        for (size_t byte = 0; byte < 8 * wide_fields[i].count; byte += 8) {
            uint64_t bits;
            memcpy(&bits, (const char *)record + wide_fields[i].offset + byte, sizeof bits);
            pb_put64(at + byte, bits);
        }
    }
    for (size_t i = 0; i < TEXT_FIELDS; i++) {
        const char *text;
        memcpy(&text, (const char *)record + text_fields[i], sizeof text);
        size_t size = strlen(text) + 1;
        at = pb_list_extend(piece, size, 1);
        if (!at)
            return pb_fail_memory(error);
        memcpy(at, text, size);
    }
    const pb_list *bytes = piece;
    pb_put64((uint8_t *)bytes->items + PB_JOURNAL_SIZE, bytes->count);
    return PB_OK;
}

/* Returns where the next record starts, or NULL if this one is not sound. */
static const uint8_t *unpack(const uint8_t *at, const uint8_t *end, pb_sweep_record *record) {
    if (end - at < SMALL_BYTES)
        return NULL;
    uint32_t verdict = pb_get32(at) & ~(uint32_t)SECOND_LAYOUT;
    bool is_first = verdict == pb_get32(at);
    if (verdict > PB_VERDICT_FAILED || pb_get32(at + 4) >= PB_ERR_CANCELLED)
        return NULL;
    *record = (pb_sweep_record){.map = record->map,
                                .scenario = record->scenario,
                                .verdict = (pb_verdict)verdict,
                                .status = (pb_status)pb_get32(at + 4),
                                .threads = pb_get32(at + 8),
                                .nodes = pb_get32(at + 12),
                                .cpu = ""};
    at += SMALL_BYTES;
    for (size_t i = 0; i < (is_first ? FIRST_WIDE_FIELDS : WIDE_FIELDS); i++) {
        for (size_t byte = 0; byte < 8 * wide_fields[i].count; byte += 8, at += 8) {
            if (end - at < 8)
                return NULL;
            uint64_t bits = pb_get64(at);
            memcpy((char *)record + wide_fields[i].offset + byte, &bits, sizeof bits);
        }
    }
    for (size_t i = 0; i < (is_first ? FIRST_TEXT_FIELDS : TEXT_FIELDS); i++) {
        const uint8_t *nul = memchr(at, '\0', (size_t)(end - at));
        if (!nul)
            return NULL;
        memcpy((char *)record + text_fields[i], &at, sizeof at);
        at = nul + 1;
    }
    if (is_first && pb_record_was_timed(record)) {
        record->repeats = 1;
        record->least_seconds = record->most_seconds = record->seconds;
    }
    return record->queries || !pb_record_was_timed(record) ? at : NULL;
}

bool pb_sweep_piece_is_sound(const pb_sweep *sweep, const uint8_t *bytes, size_t size) {
    if (!pb_entry_is_intact(bytes, size))
        return false;
    pb_sweep_record record = {0};
    size_t count = 0;
    const uint8_t *at = bytes + PB_JOURNAL_BODY;
    for (; at && at < bytes + size; count++)
        at = unpack(at, bytes + size, &record);
    return at && (count == sweep->lineup.run_count ||
                  (count == 1 && record.verdict == PB_VERDICT_FAILED));
}

bool pb_sweep_piece_has_first_layout(const uint8_t *bytes) {
    return !(pb_get32(bytes + PB_JOURNAL_BODY) & SECOND_LAYOUT);
}

pb_status pb_sweep_piece_replay(const uint8_t *bytes, const pb_sweep_job *job, pb_record_sink *sink,
                                void *context, pb_error *error) {
    const uint8_t *end = bytes + pb_entry_bytes(bytes);
    pb_sweep_record record = {.map = job->map, .scenario = job->scenario};
    pb_status status = PB_OK;
    for (const uint8_t *at = bytes + PB_JOURNAL_BODY;
         status == PB_OK && (at = unpack(at, end, &record));)
        status = sink(&record, context, error);
    return status;
}
