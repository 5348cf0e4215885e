/* The part of the shards' target that reads a sweep's checkpoint. */
#include "base/bytes.h"
#include "fuzz.h"
#include "sweep/piece.h"

static pb_status check_record(const pb_sweep_record *record, void *context, pb_error *error) {
    (void)error;
    size_t texts = strlen(record->algorithm) + strlen(record->chosen) + strlen(record->message) +
                   strlen(record->cpu);
    REQUIRE(record->verdict <= PB_VERDICT_FAILED && texts < *(const size_t *)context);
    return PB_OK;
}

static pb_status replay(uint8_t *entry, uint64_t offset, void *sweep, pb_error *error) {
    (void)offset;
    size_t size = pb_entry_bytes(entry);
    pb_status status = PB_ERR_DAMAGED;
    if (pb_sweep_piece_is_sound(sweep, entry, size))
        status = pb_sweep_piece_replay(entry, &(pb_sweep_job){0}, check_record, &size, error);
    free(entry);
    return status;
}

void fuzz_sweep_checkpoint(const fuzz_input *input) {
    enum { HEAD_BYTES = 16 };
    fuzz_bytes file = input->file;
    for (size_t at = HEAD_BYTES, size; at + PB_JOURNAL_BODY <= file.size; at += size) {
        size = pb_get64(file.bytes + at + PB_JOURNAL_SIZE);
        if (size < PB_JOURNAL_BODY || size > file.size - at)
            break;
        pb_entry_seal(file.bytes + at, 0, 0);
    }
    sandbox_write("sweep.checkpoint", file);
    pb_sweep sweep = {.lineup.run_count = 1 + input->options % 2};
    pb_journal checkpoint = {.path = sandbox_path("sweep.checkpoint"),
                             .signature = PB_SWEEP_SIGNATURE,
                             .key_in_head = true};
    fuzz_had_memory(input, pb_journal_resume(&checkpoint, replay, &sweep, input->error));
    pb_journal_close(&checkpoint, true);
}
