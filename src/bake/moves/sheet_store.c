/* Holds sheets, writes them to the checkpoint, and takes them up again. */
#include "bake/moves/sheet_store.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/crc32c.h"
#include "base/error.h"

#define SIGNATURE "\x89PBC\r\n\x1a\n"
#define SUFFIX ".checkpoint"

enum {
    SIGNATURE_BYTES = sizeof SIGNATURE - 1,
    WORTH_KEEPING_SECONDS = 1, /* a bake that fails sooner leaves no file, unless one was due */
};

static size_t sheet_bytes(const uint8_t *sheet) {
    return (size_t)pb_get64(sheet + PB_SHEET_BYTES);
}

static uint32_t checksum_of(const uint8_t *sheet) {
    return pb_crc32c(0, sheet + PB_SHEET_PIECE, sheet_bytes(sheet) - PB_SHEET_PIECE);
}

void pb_seal_sheet(uint8_t *sheet, uint32_t piece, uint64_t fingerprint) {
    pb_put32(sheet + PB_SHEET_PIECE, piece);
    pb_put64(sheet + PB_SHEET_FINGERPRINT, fingerprint);
    pb_put32(sheet, checksum_of(sheet));
}

/* The words are checked as they are read. */
static bool head_is_sound(const uint8_t *sheet, uint32_t targets, size_t head) {
    uint8_t seen[PB_MAX_PIECE_NODES / 8] = {0};
    for (uint32_t at = 0; at < targets; at++) {
        uint32_t target = pb_get_word(sheet + PB_SHEET_ORDER, at);
        if (target >= targets || seen[target / 8] >> target % 8 & 1)
            return false;
        seen[target / 8] |= (uint8_t)(1U << target % 8);
    }
    uint64_t words = 0;
    for (size_t at = pb_sheet_index_at(targets); at < head; at += 4) {
        if (pb_get32(sheet + at) < words)
            return false;
        words = pb_get32(sheet + at);
    }
    return head + words * PB_WORD_BYTES == sheet_bytes(sheet);
}

static bool is_sound(const pb_sheet_store *store, const uint8_t *sheet, size_t size) {
    const pb_pieces *pieces = store->options.pieces;
    if (size < PB_SHEET_ORDER || pb_get64(sheet + PB_SHEET_BYTES) != size ||
        pb_get64(sheet + PB_SHEET_FINGERPRINT) != store->options.fingerprint ||
        pb_get32(sheet) != checksum_of(sheet))
        return false;
    uint32_t piece = pb_get32(sheet + PB_SHEET_PIECE);
    return piece < pieces->count && size >= pb_head_bytes(pieces, piece) &&
           head_is_sound(sheet, pb_piece_nodes(pieces, piece), pb_head_bytes(pieces, piece));
}

static pb_status status_of(const pb_sheet_store *store, int failure, const char *action,
                           pb_error *error) {
    if (!failure)
        return PB_OK;
    return pb_fail_errno(error, failure,
                         store->checkpoint ? store->checkpoint : "the file of finished pieces",
                         action);
}

static void give_up_checkpoint(pb_sheet_store *store) {
    pb_work_file_close(store->file, false);
    store->file = NULL;
    free(store->checkpoint);
    store->checkpoint = NULL;
}

/* Sets *size. A file that another job holds, or that is somebody's own, is left alone. */
static int claim_checkpoint(pb_sheet_store *store, bool create, uint64_t *size) {
    char start[SIGNATURE_BYTES];
    *size = 0;
    int failure = pb_work_file_claim(store->checkpoint, create, &store->file);
    if (failure == ENOENT && !create)
        return 0;
    if (!failure)
        failure = pb_work_file_size(store->file, size);
    size_t known = *size < sizeof start ? (size_t)*size : sizeof start;
    if (!failure)
        failure = pb_work_file_read(store->file, 0, start, known);
    if (failure == EBUSY || failure == EACCES || failure == ENAMETOOLONG ||
        (!failure && memcmp(start, SIGNATURE, known) != 0)) {
        give_up_checkpoint(store);
        return 0;
    }
    return failure;
}

static pb_status keep_head(pb_sheet_store *store, uint32_t piece) {
    pb_stored_sheet *stored = &store->sheets[piece];
    size_t size = pb_head_bytes(store->options.pieces, piece);
    uint8_t *head = malloc(size); /* realloc would pin the sheet's place in the heap */
    if (!head)
        return PB_ERR_MEMORY;
    memcpy(head, stored->bytes, size);
    store->held -= sheet_bytes(head);
    free(stored->bytes);
    stored->bytes = head;
    stored->whole = false;
    return PB_OK;
}

/* False if the piece has a sheet already. */
static bool hold(pb_sheet_store *store, uint32_t piece, uint8_t *sheet, uint64_t offset) {
    if (store->sheets[piece].bytes) {
        free(sheet);
        return false;
    }
    store->sheets[piece] = (pb_stored_sheet){sheet, true, offset};
    store->held += sheet_bytes(sheet);
    store->stored++;
    return true;
}

/* Moves file_end past the next sheet, or sets *more to false. */
static int resume_sheet(pb_sheet_store *store, uint64_t file_size, bool *more) {
    uint8_t front[PB_SHEET_ORDER];
    uint64_t left = file_size - store->file_end;
    *more = false;
    if (left < sizeof front)
        return 0;
    int failure = pb_work_file_read(store->file, store->file_end, front, sizeof front);
    size_t size = sheet_bytes(front);
    if (failure || size > left || size < sizeof front ||
        pb_get64(front + PB_SHEET_FINGERPRINT) != store->options.fingerprint)
        return failure;
    uint8_t *sheet = malloc(size);
    failure = sheet ? pb_work_file_read(store->file, store->file_end, sheet, size) : ENOMEM;
    *more = !failure && is_sound(store, sheet, size);
    if (!*more) {
        free(sheet);
        return failure;
    }
    uint32_t piece = pb_get32(sheet + PB_SHEET_PIECE);
    store->file_end += size;
    return hold(store, piece, sheet, store->file_end - size) && keep_head(store, piece) != PB_OK
               ? ENOMEM
               : 0;
}

static int resume(pb_sheet_store *store) {
    uint64_t size;
    int failure = claim_checkpoint(store, false, &size);
    if (failure || !store->file || size < SIGNATURE_BYTES)
        return failure;
    store->file_end = SIGNATURE_BYTES;
    for (bool more = true; more && !failure;)
        failure = resume_sheet(store, size, &more);
    store->resumed = store->stored;
    return failure ? failure : pb_work_file_shorten(store->file, store->file_end);
}

pb_status pb_store_open(pb_sheet_store *store, const pb_store_options *options, pb_error *error) {
    store->options = *options;
    store->opened_at = store->saved_at = pb_now();
    store->sheets = calloc((size_t)options->pieces->count + 1, sizeof *store->sheets);
    if (!store->sheets)
        return pb_fail_memory(error);
    pb_mutex_init(&store->lock);
    if (!options->output || !pb_is_file_target(options->output) ||
        isinf(options->checkpoint_seconds))
        return PB_OK;
    size_t size = strlen(options->output) + sizeof SUFFIX;
    store->checkpoint = malloc(size);
    if (!store->checkpoint)
        return pb_fail_memory(error);
    snprintf(store->checkpoint, size, "%s" SUFFIX, options->output);
    pb_status status = status_of(store, resume(store), "read", error);
    if (status != PB_OK)
        give_up_checkpoint(store);
    return status;
}

/* Leaves no file if a checkpoint can't be had and none is `needed`. */
static int start_file(pb_sheet_store *store, bool needed) {
    const char *output = store->options.output;
    uint64_t size;
    int failure = !store->file && store->checkpoint ? claim_checkpoint(store, true, &size) : 0;
    if (!failure && !store->file && needed)
        failure = pb_work_file_nameless(pb_is_file_target(output) ? output : NULL, &store->file);
    if (failure || !store->file || store->file_end)
        return failure;
    failure = pb_work_file_shorten(store->file, 0);
    if (!failure)
        failure = pb_work_file_write(store->file, 0, SIGNATURE, SIGNATURE_BYTES);
    store->file_end = failure ? 0 : SIGNATURE_BYTES;
    return failure;
}

static int save(pb_sheet_store *store, bool needed) {
    int failure = start_file(store, needed);
    for (uint32_t piece = 0; piece < store->options.pieces->count && store->file && !failure;
         piece++) {
        pb_stored_sheet *stored = &store->sheets[piece];
        if (!stored->bytes || stored->offset)
            continue;
        pb_seal_sheet(stored->bytes, piece, store->options.fingerprint);
        failure = pb_work_file_write(store->file, store->file_end, stored->bytes,
                                     sheet_bytes(stored->bytes));
        stored->offset = failure ? 0 : store->file_end;
        store->file_end += failure ? 0 : sheet_bytes(stored->bytes);
    }
    return failure;
}

static int write_checkpoint(pb_sheet_store *store) {
    int failure = save(store, false);
    if (!failure && store->file)
        failure = pb_work_file_sync(store->file);
    store->saved_at = pb_now();
    return failure;
}

static pb_status spill(pb_sheet_store *store, pb_error *error) {
    if (!store->options.output)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the table does not fit in the memory allowed; raise the limit, or bake to "
                       "a file");
    store->spilled = true;
    pb_status status = status_of(store, save(store, true), "write", error);
    for (uint32_t piece = 0; piece < store->options.pieces->count && status == PB_OK; piece++)
        if (store->sheets[piece].whole && keep_head(store, piece) != PB_OK)
            status = pb_fail_memory(error);
    return status;
}

pb_status pb_store_add(pb_sheet_store *store, uint32_t piece, uint8_t *sheet, pb_error *error) {
    pb_mutex_lock(&store->lock);
    hold(store, piece, sheet, 0);
    pb_status status = store->held > store->options.limit ? spill(store, error) : PB_OK;
    if (status == PB_OK && store->checkpoint &&
        pb_now() - store->saved_at >= store->options.checkpoint_seconds)
        status = status_of(store, write_checkpoint(store), "write", error);
    pb_mutex_unlock(&store->lock);
    return status;
}

pb_status pb_store_accept(pb_sheet_store *store, uint8_t *sheet, size_t size, pb_error *error) {
    if (is_sound(store, sheet, size))
        return pb_store_add(store, pb_get32(sheet + PB_SHEET_PIECE), sheet, error);
    free(sheet);
    return pb_fail(error, PB_ERR_DAMAGED,
                   "a piece is damaged, or was baked from another map or with other options");
}

pb_status pb_store_set_limit(pb_sheet_store *store, size_t limit, pb_error *error) {
    pb_mutex_lock(&store->lock);
    store->options.limit = limit;
    pb_status status = store->held > limit ? spill(store, error) : PB_OK;
    pb_mutex_unlock(&store->lock);
    return status;
}

pb_status pb_store_settle(pb_sheet_store *store, pb_error *error) {
    return store->spilled ? spill(store, error) : PB_OK;
}

pb_status pb_store_read(const pb_sheet_store *store, uint32_t piece, uint64_t from, void *bytes,
                        size_t size, pb_error *error) {
    return status_of(
        store, pb_work_file_read(store->file, store->sheets[piece].offset + from, bytes, size),
        "read", error);
}

void pb_store_close(pb_sheet_store *store, bool done) {
    if (!store->sheets)
        return;
    /* The job's own failure is the one to report, so this one's is dropped. */
    if (!done && store->checkpoint && store->stored &&
        (store->file || pb_now() - store->opened_at >= WORTH_KEEPING_SECONDS))
        write_checkpoint(store);
    pb_work_file_close(store->file, done || store->file_end <= SIGNATURE_BYTES);
    for (uint32_t piece = 0; piece < store->options.pieces->count; piece++)
        free(store->sheets[piece].bytes);
    free(store->sheets);
    free(store->checkpoint);
    pb_mutex_destroy(&store->lock);
    *store = (pb_sheet_store){0};
}
