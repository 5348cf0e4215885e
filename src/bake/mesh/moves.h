/* Chooses every triangle's move towards every goal. */
#ifndef PB_BAKE_MESH_MOVES_H
#define PB_BAKE_MESH_MOVES_H

#include <pathbake/engine.h>

#include "base/list.h"
#include "mesh/layout.h"

/* Where one of a triangle's runs starts. */
typedef struct pb_move_change {
    uint32_t triangle;
    uint32_t run; /* 4 * the first goal + the move */
} pb_move_change;

/* The changes, by rising goal, in lists that each cover a block of goals. */
typedef struct pb_move_changes {
    pb_list *blocks;
    size_t block_count;
    uint64_t count;
} pb_move_changes;

/* The scratch that each worker takes. */
size_t pb_mesh_moves_worker_bytes(const pb_mesh_layout *layout);

/* Takes zeroed changes, which are to be freed on failure too. They may come to `most_bytes`. */
pb_status pb_mesh_choose_moves(pb_worker *worker, const pb_mesh_layout *layout, size_t most_bytes,
                               pb_move_changes *changes);

void pb_move_changes_free(pb_move_changes *changes);

#endif
