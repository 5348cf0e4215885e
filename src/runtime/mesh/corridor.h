/* Corridors: the sides by which a path leaves each triangle, from a list or from a table's moves.
 */
#ifndef PB_RUNTIME_MESH_CORRIDOR_H
#define PB_RUNTIME_MESH_CORRIDOR_H

#include "runtime/mesh/labels.h"

/* A table's moves, as docs/formats.md lays them out. */
typedef struct pb_mesh_moves {
    pb_mesh_coding coding;
    const uint8_t *pairs, *rows, *runs;
    uint32_t run_count;
    pb_mesh_labels labels;
} pb_mesh_moves;

/* The edge by which to leave `from`, for a goal that it is not but connects to. PB_ARRIVED here is
 * a sign of damage. */
static inline unsigned pb_mesh_move(const pb_mesh_view *view, const pb_mesh_moves *moves,
                                    uint32_t from, uint32_t goal) {
    if (moves->coding == PB_MESH_CODING_PAIRS) {
        uint64_t pair = (uint64_t)goal * view->triangle_count + from;
        return moves->pairs[pair / 4] >> pair % 4 * 2 & 3;
    }
    if (moves->coding == PB_MESH_CODING_LABELS)
        return pb_labels_move(view, &moves->labels, from, goal);
    const uint8_t *row = moves->rows + (size_t)from * 4;
    uint32_t begin = pb_get32(row), end = pb_get32(row + 4), key = 4 * goal + 3;
    if (begin >= end || end > moves->run_count)
        return PB_ARRIVED;
    const uint8_t *run = moves->runs + (size_t)begin * 4;
    for (size_t count = end - begin; count > 1; count -= count / 2) {
        const uint8_t *middle = run + count / 2 * 4;
        run = pb_get32(middle) <= key ? middle : run;
    }
    return run[0] & 3;
}

typedef struct pb_corridor {
    const pb_mesh_view *view;
    pb_mesh_place from, to; /* which connect */
    const pb_mesh_moves *moves;
    const pb_side *sides; /* in place of the moves: the list, up to the goal's triangle */
} pb_corridor;

/* Two values of a portal's side that are no side. */
#define PB_AT_GOAL (UINT32_MAX - 4)
#define PB_BROKEN UINT32_MAX

/* An edge that a corridor crosses. Facing out through it, its side starts on the right. */
typedef struct pb_portal {
    pb_side side;
    uint32_t index; /* how many come before it */
} pb_portal;

static inline pb_portal pb_portal_out_of(const pb_corridor *corridor, uint32_t triangle,
                                         uint32_t index) {
    if (triangle == corridor->to.triangle)
        return (pb_portal){PB_AT_GOAL, index};
    if (corridor->sides)
        return (pb_portal){corridor->sides[index], index};
    unsigned move = pb_mesh_move(corridor->view, corridor->moves, triangle, corridor->to.triangle);
    return (pb_portal){move == PB_ARRIVED ? PB_BROKEN : 4 * triangle + move, index};
}

static inline pb_portal pb_first_portal(const pb_corridor *corridor) {
    return pb_portal_out_of(corridor, corridor->from.triangle, 0);
}

static inline bool pb_is_open(pb_portal portal) {
    return portal.side < PB_AT_GOAL;
}

/* `portal` must be open. A corridor that is longer than the mesh has a loop, and is broken. */
static inline pb_portal pb_next_portal(const pb_corridor *corridor, pb_portal portal) {
    pb_side entry = pb_side_across(corridor->view, portal.side);
    if (!pb_is_side(corridor->view, entry) || portal.index >= corridor->view->triangle_count)
        return (pb_portal){PB_BROKEN, portal.index + 1};
    return pb_portal_out_of(corridor, entry / 4, portal.index + 1);
}

/* Writes the first `capacity` points of the path through a corridor, in the mesh's own axes: the
 * shortest one if `taut`, and else the one through the middle of each portal. The outcome is
 * PB_FOUND or PB_BAD_TABLE. */
pb_answer pb_corridor_path(const pb_corridor *corridor, bool taut, pb_point *points,
                           size_t capacity);

#endif
