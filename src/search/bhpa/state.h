/* A worker's state for searching the boundary hierarchy, and the stages of a search. */
#ifndef PB_SEARCH_BHPA_STATE_H
#define PB_SEARCH_BHPA_STATE_H

#include "base/site_heap.h"
#include "search/bhpa/bhpa.h"

enum { PB_BHPA_MAX_LEVELS = 32 };

typedef struct pb_bhpa_list {
    uint32_t *items;
    size_t count, capacity;
} pb_bhpa_list;

/* One end of a query, and its weights to or from the blocks around it. */
typedef struct pb_bhpa_end {
    pb_site site;
    uint32_t x, y;
    bool is_goal; /* so weights are of paths towards it */
    uint32_t tile;
    uint32_t floor;                                  /* the last level; the tile's is 0 */
    const pb_bhpa_block *blocks[PB_BHPA_MAX_LEVELS]; /* by level */
    /* By level and place in the front: the weight of a path within the block. */
    pb_weight *within;
    uint32_t risen; /* the highest level at which `within` is filled in */
    uint32_t exact; /* the highest at which it is exact, and not from a sample */
    /* Every path better than `best` is this much above the lower bound before it leaves the end's
     * blocks that the other end is not in. */
    pb_weight detour;
    pb_aim aim; /* at the other end; none if there is no bound that way */
} pb_bhpa_end;

/* How a tile's boundary cell got its weight. */
typedef enum pb_bhpa_arrival {
    PB_BHPA_ACROSS,  /* from another cell of the tile */
    PB_BHPA_WAITING, /* from outside, and it has yet to be passed on */
    PB_BHPA_ENTERED,
} pb_bhpa_arrival;

typedef struct pb_bhpa_label {
    uint32_t tile, index; /* in its boundary */
} pb_bhpa_label;

/* The search from tile to tile. Arrays by label hold each tile's padded boundary in turn. */
typedef struct pb_bhpa_crossing {
    size_t *first_label;     /* by tile */
    pb_weight *weights;      /* by label, as are the next two; they count in touched tiles only */
    pb_bhpa_label *parents;  /* unless reached across; no tile if straight from the start */
    uint8_t *arrivals;       /* pb_bhpa_arrival */
    pb_weight *lowered;      /* room for one tile's weights */
    uint8_t *is_touched;     /* by tile */
    uint32_t *touched_tiles; /* to clear for the next search */
    uint32_t touched_count;
    pb_site_heap heap; /* of tiles */
    pb_bhpa_list trail;
} pb_bhpa_crossing;

typedef struct pb_bhpa_state {
    const pb_bhpa *bhpa;
    char *memory; /* of all arrays but the lists */
    size_t bytes;
    uint32_t front_room; /* the largest front */

    const pb_search_request *request;
    uint64_t expansions;
    bool is_over_budget, is_out_of_memory;
    pb_weight best;
    uint32_t meeting_level, meeting_index; /* the seam cell where `best` joins the ends, if any */
    pb_bhpa_end start, goal;

    /* Searches of a floor block, by cell within it. */
    pb_weight *cell_weights;
    uint8_t *cell_steps; /* the direction that reached it */
    pb_site_heap cell_heap;

    pb_bhpa_spreader spreader;
    uint32_t *rows;       /* the matrix rows to pass to pb_bhpa_spread */
    pb_weight *estimates; /* room for a lower bound on each row */
    pb_bhpa_crossing crossing;
    pb_bhpa_list path;
    pb_bhpa_list furthest; /* for a direct path */
} pb_bhpa_state;

/* These serve as pb_method's functions. */
pb_status pb_bhpa_new_state(const void *shared, void **state);
void pb_bhpa_free_state(void *state);
void pb_bhpa_match_state(void *state, const void *model);
size_t pb_bhpa_state_bytes(const void *state);
pb_status pb_bhpa_search(const void *shared, void *state, const pb_search_request *request,
                         pb_search_result *result);

/* Lengthens a list, and returns the new items; or NULL, having set is_out_of_memory. */
uint32_t *pb_bhpa_extend(pb_bhpa_state *state, pb_bhpa_list *list, size_t count);

/* Counts an expansion, if the budget allows it. The site is read only if it must be marked. */
static inline bool pb_bhpa_expand(pb_bhpa_state *state, const pb_site *site) {
    if (state->expansions == state->request->max_expansions) {
        state->is_over_budget = true;
        return false;
    }
    state->expansions++;
    if (state->request->visited)
        state->request->visited[*site] = 1;
    return true;
}

static inline const pb_bhpa_end *pb_bhpa_other_end(const pb_bhpa_state *state,
                                                   const pb_bhpa_end *end) {
    return end->is_goal ? &state->start : &state->goal;
}

/* A lower bound on a whole path, of which `weight` lies between this end and a site. */
static inline pb_weight pb_bhpa_estimate(const pb_bhpa_state *state, const pb_bhpa_end *end,
                                         pb_site site, pb_weight weight) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    if (heuristic->metric != PB_METRIC_OCTILE || heuristic->shortcut_count > 0)
        return weight + (end->aim.count ? pb_heuristic_bound(heuristic, &end->aim, site) : 0);
    const pb_bhpa_end *other = pb_bhpa_other_end(state, end);
    const pb_layout *layout = &heuristic->map->layout;
    return weight + pb_heuristic_octile(heuristic, (int32_t)(pb_site_x(layout, site) - other->x),
                                        (int32_t)(pb_site_y(layout, site) - other->y));
}

static inline pb_weight *pb_bhpa_within(const pb_bhpa_state *state, const pb_bhpa_end *end,
                                        uint32_t level) {
    return end->within + (size_t)level * state->front_room;
}

static inline pb_weight *pb_bhpa_boundary_weights(const pb_bhpa_state *state,
                                                  const pb_bhpa_end *end, uint32_t level) {
    return pb_bhpa_within(state, end, level) + pb_bhpa_pad(end->blocks[level]->seam_count);
}

/* Finds the weights within an end's floor block. Afterwards, and until the next search of cells,
 * pb_bhpa_floor_weight gives any cell's. */
void pb_bhpa_flood_floor(pb_bhpa_state *state, const pb_bhpa_end *end);
pb_weight pb_bhpa_floor_weight(const pb_bhpa_state *state, const pb_bhpa_end *end, pb_site site);

/* Moves an end's weights from a half's boundary to their places in the front of the block at a
 * level. It may be done again, after they have fallen. */
void pb_bhpa_rise_to(const pb_bhpa_state *state, pb_bhpa_end *end, uint32_t level);

/* Then carries them from the seam to the boundary: those that could beat `best`, or a sample. */
void pb_bhpa_reach_boundary(pb_bhpa_state *state, pb_bhpa_end *end, uint32_t level, bool roughly);

/* Lowers `best` by the paths that touch the seam of a block that both ends have risen to. */
void pb_bhpa_meet(pb_bhpa_state *state, uint32_t level);

/* What pb_bhpa_estimate stays below on a path better than `best`, outside the other end's own
 * blocks. */
pb_weight pb_bhpa_limit(const pb_bhpa_state *state, const pb_bhpa_end *end);

/* A piece of a shortest path. */
typedef struct pb_bhpa_leg {
    pb_site from, to;
    pb_weight weight;
} pb_bhpa_leg;

/* These add a leg's cells to the path, but for the first. They return false, adding nothing, if
 * they find no way of that weight. The first searches a floor block's cells. The second takes any
 * block with both ends in its front, and is sure to find a way that lies inside it. */
bool pb_bhpa_refine_cells(pb_bhpa_state *state, pb_bhpa_rect rect, pb_bhpa_leg leg);
bool pb_bhpa_refine(pb_bhpa_state *state, const pb_bhpa_block *block, pb_bhpa_leg leg);

/* The same, but it tries only a few nearly straight ways, which need no block. */
bool pb_bhpa_refine_simply(pb_bhpa_state *state, pb_bhpa_leg leg);

/* Tries briefly for a path as light as the lower bound. If there is one, sets `best` and adds its
 * cells. */
bool pb_bhpa_try_direct_path(pb_bhpa_state *state);

/* Searches from the start's tile to the goal's. If that lowers `best`, returns the index of the
 * cell where the path last meets the goal tile's boundary; otherwise PB_BHPA_NOWHERE. */
uint32_t pb_bhpa_cross(pb_bhpa_state *state);

/* Each adds the cells between the start and the goal that a search found: through a seam cell of
 * a block that both ends climbed, or through the cell that pb_bhpa_cross returned. */
void pb_bhpa_trace_meeting(pb_bhpa_state *state, uint32_t level, uint32_t seam_index);
void pb_bhpa_trace_crossing(pb_bhpa_state *state, uint32_t last_index);

#endif
