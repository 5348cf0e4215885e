/* A sweep's checkpoint: a signature, the key of its options, and the pieces as they were finished.
 * The key covers the release, so no other ever reads them. */
#include <errno.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "sweep/piece.h"

#define SIGNATURE "\x89PBW\r\n\x1a\n"

enum { SIGNATURE_BYTES = sizeof SIGNATURE - 1, HEAD_BYTES = SIGNATURE_BYTES + 8 };
enum { SYNC_SECONDS = 5, MAX_PIECE_BYTES = 1 << 28 };

static pb_status status_of(const pb_sweep_checkpoint *checkpoint, int failure, const char *action,
                           pb_error *error) {
    return failure ? pb_fail_errno(error, failure, checkpoint->path, action) : PB_OK;
}

/* Sets `end` past the head, if that is ours. The sweep does without a checkpoint rather than touch
 * a file that another job holds, or that is somebody's own. */
static int claim(pb_sweep_checkpoint *checkpoint, bool create, uint64_t *size) {
    uint8_t head[HEAD_BYTES] = SIGNATURE;
    int failure = pb_work_file_claim(checkpoint->path, create, &checkpoint->file);
    if (!failure)
        failure = pb_work_file_size(checkpoint->file, size);
    if (!failure)
        failure = pb_work_file_read(checkpoint->file, 0, head,
                                    *size < HEAD_BYTES ? (size_t)*size : HEAD_BYTES);
    if (!failure && memcmp(head, SIGNATURE, SIGNATURE_BYTES) == 0) {
        if (*size >= HEAD_BYTES && pb_get64(head + SIGNATURE_BYTES) == checkpoint->key)
            checkpoint->end = HEAD_BYTES;
        return 0;
    }
    pb_work_file_close(checkpoint->file, false);
    checkpoint->file = NULL;
    if (failure == ENOENT && !create)
        return 0;
    if (failure && failure != EBUSY && failure != EACCES && failure != ENAMETOOLONG)
        return failure;
    checkpoint->path = NULL;
    return 0;
}

/* Leaves `piece` empty where the file ends, or is torn. */
static int read_next(const pb_sweep_checkpoint *checkpoint, uint64_t file_size, pb_list *piece) {
    uint8_t head[PB_PIECE_RECORDS];
    uint64_t left = file_size - checkpoint->end;
    piece->count = 0;
    if (left < sizeof head)
        return 0;
    int failure = pb_work_file_read(checkpoint->file, checkpoint->end, head, sizeof head);
    uint64_t size = failure ? 0 : pb_get64(head + PB_PIECE_SIZE);
    if (failure || size > left || size > MAX_PIECE_BYTES)
        return failure;
    if (!pb_list_extend(piece, (size_t)size, 1))
        return ENOMEM;
    return pb_work_file_read(checkpoint->file, checkpoint->end, piece->items, piece->count);
}

pb_status pb_sweep_checkpoint_read(pb_sweep_checkpoint *checkpoint, const pb_sweep *sweep,
                                   pb_saved_piece_fn *visit, void *context, pb_error *error) {
    if (!checkpoint->path)
        return PB_OK;
    uint64_t size = 0;
    pb_list piece = {0};
    pb_status status = status_of(checkpoint, claim(checkpoint, false, &size), "read", error);
    while (status == PB_OK && checkpoint->end) {
        status = status_of(checkpoint, read_next(checkpoint, size, &piece), "read", error);
        if (status != PB_OK || !pb_sweep_piece_is_sound(sweep, piece.items, piece.count))
            break;
        checkpoint->end += piece.count;
        status = visit(piece.items, piece.count, context, error);
    }
    free(piece.items);
    return status;
}

static int start_afresh(pb_sweep_checkpoint *checkpoint) {
    uint8_t head[HEAD_BYTES] = SIGNATURE;
    pb_put64(head + SIGNATURE_BYTES, checkpoint->key);
    checkpoint->end = HEAD_BYTES;
    int failure = pb_work_file_shorten(checkpoint->file, 0);
    return failure ? failure : pb_work_file_write(checkpoint->file, 0, head, sizeof head);
}

static int append(pb_sweep_checkpoint *checkpoint, const uint8_t *bytes, size_t size) {
    int failure = checkpoint->end ? 0 : start_afresh(checkpoint);
    if (!failure)
        failure = pb_work_file_write(checkpoint->file, checkpoint->end, bytes, size);
    if (failure)
        return failure;
    checkpoint->end += size;
    if (pb_now() - checkpoint->synced_at < SYNC_SECONDS)
        return 0;
    checkpoint->synced_at = pb_now();
    return pb_work_file_sync(checkpoint->file);
}

pb_status pb_sweep_checkpoint_add(pb_sweep_checkpoint *checkpoint, const uint8_t *bytes,
                                  size_t size, pb_error *error) {
    uint64_t file_size;
    int failure = checkpoint->path && !checkpoint->file ? claim(checkpoint, true, &file_size) : 0;
    if (checkpoint->file)
        failure = append(checkpoint, bytes, size);
    return status_of(checkpoint, failure, "write", error);
}

void pb_sweep_checkpoint_close(pb_sweep_checkpoint *checkpoint, bool remove) {
    pb_work_file_close(checkpoint->file, remove || checkpoint->end == HEAD_BYTES);
    checkpoint->file = NULL;
}
