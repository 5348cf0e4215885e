/* Packs a job's records into bytes, and unpacks them. */
#include "sweep/piece.h"

#define AT(field) offsetof(pb_sweep_record, field)

/* A record is four small numbers, then these of 64 bits, and then these texts with their NULs. */
static const size_t wide_fields[] = {
    AT(queries),         AT(found),        AT(wrong),        AT(bad_rows),       AT(first_bad_line),
    AT(prepare_seconds), AT(seconds),      AT(mean_seconds), AT(median_seconds), AT(p99_seconds),
    AT(expansions),      AT(memory_bytes), AT(held),         AT(cost),           AT(optimal_cost)};
static const size_t text_fields[] = {AT(algorithm), AT(chosen), AT(message)};

enum {
    WIDE_FIELDS = sizeof wide_fields / sizeof *wide_fields,
    TEXT_FIELDS = sizeof text_fields / sizeof *text_fields,
    SMALL_BYTES = 16,
    NUMBER_BYTES = SMALL_BYTES + 8 * WIDE_FIELDS,
};

pb_status pb_sweep_piece_add(const pb_sweep_record *record, void *piece, pb_error *error) {
    size_t head = ((pb_list *)piece)->count ? 0 : PB_JOURNAL_BODY;
    uint8_t *at = pb_list_extend(piece, head + NUMBER_BYTES, 1);
    if (!at)
        return pb_fail_memory(error);
    at += head;
    pb_put32(at, record->verdict);
    pb_put32(at + 4, record->status);
    pb_put32(at + 8, record->threads);
    pb_put32(at + 12, record->nodes);
    for (size_t i = 0; i < WIDE_FIELDS; i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)record + wide_fields[i], sizeof bits);
        pb_put64(at + SMALL_BYTES + 8 * i, bits);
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
    if (end - at < NUMBER_BYTES || pb_get32(at) > PB_VERDICT_FAILED ||
        pb_get32(at + 4) >= PB_ERR_CANCELLED)
        return NULL;
    record->verdict = (pb_verdict)pb_get32(at);
    record->status = (pb_status)pb_get32(at + 4);
    record->threads = pb_get32(at + 8);
    record->nodes = pb_get32(at + 12);
    at += SMALL_BYTES;
    for (size_t i = 0; i < WIDE_FIELDS; i++, at += 8) {
        uint64_t bits = pb_get64(at);
        memcpy((char *)record + wide_fields[i], &bits, sizeof bits);
    }
    for (size_t i = 0; i < TEXT_FIELDS; i++) {
        const uint8_t *nul = memchr(at, '\0', (size_t)(end - at));
        if (!nul)
            return NULL;
        memcpy((char *)record + text_fields[i], &at, sizeof at);
        at = nul + 1;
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
    return at && (count == sweep->algorithm_count * sweep->thread_count ||
                  (count == 1 && record.verdict == PB_VERDICT_FAILED));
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
