/* Holds fragments, writes them to the checkpoint, and takes them up again. */
#include "bake/moves/fragment_store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"

#define SIGNATURE "\x89PBC\r\n\x1a\n"
#define SUFFIX ".checkpoint"

/* A bake that fails sooner leaves no file, unless one was due. */
enum { WORTH_KEEPING_SECONDS = 1 };

/* The words are checked as they are read. */
static bool head_is_sound(const uint8_t *fragment, uint32_t targets, size_t head) {
    uint8_t seen[PB_MAX_PIECE_NODES / 8] = {0};
    for (uint32_t at = 0; at < targets; at++) {
        uint32_t target = pb_get_word(fragment + PB_FRAGMENT_ORDER, at);
        if (target >= targets || seen[target / 8] >> target % 8 & 1)
            return false;
        seen[target / 8] |= (uint8_t)(1U << target % 8);
    }
    uint64_t words = 0;
    for (size_t at = pb_fragment_index_at(targets); at < head; at += 4) {
        if (pb_get32(fragment + at) < words)
            return false;
        words = pb_get32(fragment + at);
    }
    return head + words * PB_WORD_BYTES == pb_entry_bytes(fragment);
}

/* For an intact entry. */
static bool is_sound(const pb_fragment_store *store, const uint8_t *fragment) {
    const pb_pieces *pieces = store->options.pieces;
    uint32_t piece = pb_entry_job(fragment);
    return pb_entry_key(fragment) == store->options.fingerprint && piece < pieces->count &&
           pb_entry_bytes(fragment) >= pb_head_bytes(pieces, piece) &&
           head_is_sound(fragment, pb_piece_nodes(pieces, piece), pb_head_bytes(pieces, piece));
}

static pb_status keep_head(pb_fragment_store *store, uint32_t piece) {
    pb_stored_fragment *stored = &store->fragments[piece];
    size_t size = pb_head_bytes(store->options.pieces, piece);
    uint8_t *head = malloc(size); /* realloc would pin the fragment's place in the heap */
    if (!head)
        return PB_ERR_MEMORY;
    memcpy(head, stored->bytes, size);
    store->held -= pb_entry_bytes(head);
    free(stored->bytes);
    stored->bytes = head;
    stored->whole = false;
    return PB_OK;
}

/* False if the piece has a fragment already. */
static bool hold(pb_fragment_store *store, uint32_t piece, uint8_t *fragment, uint64_t offset) {
    if (store->fragments[piece].bytes) {
        free(fragment);
        return false;
    }
    store->fragments[piece] = (pb_stored_fragment){fragment, true, offset};
    store->held += pb_entry_bytes(fragment);
    store->stored++;
    return true;
}

static pb_status resume_fragment(uint8_t *fragment, uint64_t offset, void *context,
                                 pb_error *error) {
    pb_fragment_store *store = context;
    if (!is_sound(store, fragment)) {
        free(fragment);
        return PB_ERR_DAMAGED;
    }
    uint32_t piece = pb_entry_job(fragment);
    if (hold(store, piece, fragment, offset) && keep_head(store, piece) != PB_OK)
        return pb_fail_memory(error);
    store->resumed = store->stored;
    return PB_OK;
}

pb_status pb_store_open(pb_fragment_store *store, const pb_store_options *options,
                        pb_error *error) {
    store->options = *options;
    store->opened_at = pb_now();
    store->journal = (pb_journal){.signature = SIGNATURE, .key = options->fingerprint};
    store->fragments = calloc((size_t)options->pieces->count + 1, sizeof *store->fragments);
    if (!store->fragments)
        return pb_fail_memory(error);
    pb_mutex_init(&store->lock);
    if (!options->output || !pb_is_file_target(options->output) ||
        isinf(options->checkpoint_seconds))
        return PB_OK;
    size_t size = strlen(options->output) + sizeof SUFFIX;
    store->journal.path = store->checkpoint_path = malloc(size);
    if (!store->checkpoint_path)
        return pb_fail_memory(error);
    snprintf(store->checkpoint_path, size, "%s" SUFFIX, options->output);
    return pb_journal_resume(&store->journal, resume_fragment, store, error);
}

static pb_status save(pb_fragment_store *store, pb_error *error) {
    pb_status status = PB_OK;
    for (uint32_t piece = 0; piece < store->options.pieces->count && status == PB_OK; piece++) {
        pb_stored_fragment *stored = &store->fragments[piece];
        if (!stored->bytes || stored->offset)
            continue;
        pb_entry_seal(stored->bytes, piece, store->options.fingerprint);
        status = pb_journal_append(&store->journal, stored->bytes, &stored->offset, error);
    }
    return status;
}

static pb_status write_checkpoint(pb_fragment_store *store, pb_error *error) {
    pb_status status = save(store, error);
    return status == PB_OK ? pb_journal_sync(&store->journal, error) : status;
}

static pb_status spill(pb_fragment_store *store, pb_error *error) {
    if (!store->options.output)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the table does not fit in the memory allowed; raise the limit, or bake to "
                       "a file");
    store->spilled = true;
    const char *output = store->options.output;
    pb_status status =
        pb_journal_require_file(&store->journal, pb_is_file_target(output) ? output : NULL, error);
    if (status == PB_OK)
        status = save(store, error);
    for (uint32_t piece = 0; piece < store->options.pieces->count && status == PB_OK; piece++)
        if (store->fragments[piece].whole && keep_head(store, piece) != PB_OK)
            status = pb_fail_memory(error);
    return status;
}

pb_status pb_store_add(pb_fragment_store *store, uint32_t piece, uint8_t *fragment,
                       pb_error *error) {
    pb_mutex_lock(&store->lock);
    hold(store, piece, fragment, 0);
    pb_status status = store->held > store->options.limit ? spill(store, error) : PB_OK;
    if (status == PB_OK && store->journal.path &&
        pb_now() - store->journal.synced_at >= store->options.checkpoint_seconds)
        status = write_checkpoint(store, error);
    pb_mutex_unlock(&store->lock);
    return status;
}

pb_status pb_store_accept(pb_fragment_store *store, uint8_t *fragment, size_t size,
                          pb_error *error) {
    if (pb_entry_is_intact(fragment, size) && is_sound(store, fragment))
        return pb_store_add(store, pb_entry_job(fragment), fragment, error);
    free(fragment);
    return pb_fail(error, PB_ERR_DAMAGED,
                   "a piece is damaged, or was baked from another map or with other options");
}

pb_status pb_store_set_limit(pb_fragment_store *store, size_t limit, pb_error *error) {
    pb_mutex_lock(&store->lock);
    store->options.limit = limit;
    pb_status status = store->held > limit ? spill(store, error) : PB_OK;
    pb_mutex_unlock(&store->lock);
    return status;
}

pb_status pb_store_settle(pb_fragment_store *store, pb_error *error) {
    return store->spilled ? spill(store, error) : PB_OK;
}

pb_status pb_store_read(const pb_fragment_store *store, uint32_t piece, uint64_t from, void *bytes,
                        size_t size, pb_error *error) {
    return pb_journal_read(&store->journal, store->fragments[piece].offset + from, bytes, size,
                           error);
}

void pb_store_close(pb_fragment_store *store, bool done) {
    if (!store->fragments)
        return;
    /* The job's own failure is the one to report, so this one's is dropped. */
    if (!done && store->journal.path && store->stored &&
        (store->journal.file || pb_now() - store->opened_at >= WORTH_KEEPING_SECONDS))
        write_checkpoint(store, NULL);
    pb_journal_close(&store->journal, done);
    for (uint32_t piece = 0; piece < store->options.pieces->count; piece++)
        free(store->fragments[piece].bytes);
    free(store->fragments);
    free(store->checkpoint_path);
    pb_mutex_destroy(&store->lock);
    *store = (pb_fragment_store){0};
}
