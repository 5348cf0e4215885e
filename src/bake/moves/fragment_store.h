/* Keeps the finished pieces' fragments: in memory, and in a journal when a checkpoint is due or
 * memory is short. */
#ifndef PB_BAKE_MOVES_FRAGMENT_STORE_H
#define PB_BAKE_MOVES_FRAGMENT_STORE_H

#include "bake/moves/fragment.h"
#include "bake/moves/pieces.h"
#include "base/threads.h"

typedef struct pb_stored_fragment {
    uint8_t *bytes;  /* NULL until the piece is baked */
    bool whole;      /* or else `bytes` is only the head */
    uint64_t offset; /* in the file; 0 if it is not there */
} pb_stored_fragment;

typedef struct pb_store_options {
    const pb_pieces *pieces;
    uint64_t fingerprint; /* of all that the fragments depend on */
    const char *output;   /* which the file goes beside; NULL to keep all in memory */
    double checkpoint_seconds;
    size_t limit; /* on the bytes of whole fragments in memory */
} pb_store_options;

typedef struct pb_fragment_store {
    pb_store_options options;
    pb_stored_fragment *fragments; /* by piece */
    uint32_t stored, resumed;
    size_t held;  /* bytes of whole fragments */
    bool spilled; /* some went to the file for want of memory */
    char *checkpoint_path;
    pb_journal journal;
    double opened_at;
    pb_mutex lock;
} pb_fragment_store;

/* Takes up the fragments of a checkpoint with the same fingerprint, if there is one that no other
 * job is using. The store must be zeroed; close it afterwards, on failure too. */
pb_status pb_store_open(pb_fragment_store *store, const pb_store_options *options, pb_error *error);

/* Takes over a piece's fragment, on failure too. Any thread may call it. */
pb_status pb_store_add(pb_fragment_store *store, uint32_t piece, uint8_t *fragment,
                       pb_error *error);

/* As pb_store_add, for `size` bytes from outside. Returns PB_ERR_DAMAGED if they are not a sealed
 * fragment of this bake. */
pb_status pb_store_accept(pb_fragment_store *store, uint8_t *fragment, size_t size,
                          pb_error *error);

/* Changes the limit, and meets it. Any thread may call it. */
pb_status pb_store_set_limit(pb_fragment_store *store, size_t limit, pb_error *error);

/* If memory has been short, frees all that the fragments hold. */
pb_status pb_store_settle(pb_fragment_store *store, pb_error *error);

/* Copies a part of a fragment that is not whole in memory. Any thread may call it. */
pb_status pb_store_read(const pb_fragment_store *store, uint32_t piece, uint64_t from, void *bytes,
                        size_t size, pb_error *error);

/* Removes the checkpoint if the job is `done`. If not, adds the finished pieces to it. */
void pb_store_close(pb_fragment_store *store, bool done);

static inline size_t pb_head_bytes(const pb_pieces *pieces, uint32_t piece) {
    return pb_fragment_head_bytes(pb_piece_nodes(pieces, piece),
                                  pb_block_count(pieces->begins[pieces->count]));
}

#endif
