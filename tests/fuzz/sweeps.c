/* The part of the shards' target that reads a sweep's checkpoint. */
#include "base/bytes.h"
#include "fuzz.h"
#include "sweep/piece.h"

static pb_status check_record(const pb_sweep_record *record, void *context, pb_error *error) {
    (void)error;
    size_t texts = strlen(record->algorithm) + strlen(record->chosen) + strlen(record->message);
    REQUIRE(record->verdict <= PB_VERDICT_FAILED && texts < *(const size_t *)context);
    return PB_OK;
}

static pb_status replay(const uint8_t *bytes, size_t size, void *context, pb_error *error) {
    (void)context;
    return pb_sweep_piece_replay(bytes, &(pb_sweep_job){0}, check_record, &size, error);
}

void fuzz_sweep_checkpoint(const fuzz_input *input) {
    enum { HEAD_BYTES = 16 };
    fuzz_bytes file = input->file;
    for (size_t at = HEAD_BYTES, size; at + PB_PIECE_RECORDS <= file.size; at += size) {
        size = pb_get64(file.bytes + at + PB_PIECE_SIZE);
        if (size < PB_PIECE_RECORDS || size > file.size - at)
            break;
        pb_sweep_piece_seal(&(pb_list){file.bytes + at, size, size}, 0, 0);
    }
    sandbox_write("sweep.checkpoint", file);
    pb_sweep sweep = {.algorithm_count = 1 + input->options % 2, .thread_count = 1};
    pb_sweep_checkpoint checkpoint = {.path = sandbox_path("sweep.checkpoint")};
    fuzz_had_memory(input,
                    pb_sweep_checkpoint_read(&checkpoint, &sweep, replay, NULL, input->error));
    pb_sweep_checkpoint_close(&checkpoint, true);
}
