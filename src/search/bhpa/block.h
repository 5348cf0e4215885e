/* A block of the boundary hierarchy: a rectangle of cells, and the weights of the shortest paths
 * that stay inside it.
 *
 * Neighbouring blocks share the row or column between them, so every step lies inside some block.
 * A block's boundary is the open cells of its sides, but for the map's edges, and the ends of
 * links. Its seam is the open cells that its two halves share. Its front is the seam, padded, and
 * then the boundary; a cell that is in both goes by its place in the seam. */
#ifndef PB_SEARCH_BHPA_BLOCK_H
#define PB_SEARCH_BHPA_BLOCK_H

#include "map/map.h"
#include "search/bhpa/matrix.h"

enum { PB_BHPA_LEAF_SIDE = 8 };
#define PB_BHPA_NOWHERE UINT32_MAX

typedef struct pb_bhpa_rect {
    uint32_t left, top, right, bottom; /* all included */
} pb_bhpa_rect;

/* Sides are in steps, and are PB_BHPA_LEAF_SIDE times a power of two. */
typedef struct pb_bhpa_shape {
    uint32_t floor_side; /* a block this small keeps no halves, and is searched cell by cell */
    uint32_t edit_side;  /* a block this small is rebuilt whole */
    uint32_t tile_side;  /* of the largest blocks, which tile the map */
} pb_bhpa_shape;

/* Never changes once built, so the hierarchies of a map and of its edit may share it. */
typedef struct pb_bhpa_block {
    pb_bhpa_rect rect;
    struct pb_bhpa_block *halves[2]; /* NULL in a floor block, which has no seam either */
    uint32_t seam_count, boundary_count;
    bool seam_is_row;
    uint32_t seam_line;       /* the seam's row or column */
    pb_site *seam, *boundary; /* rising */
    uint32_t *offsets;    /* each seam cell's column if the seam is a row, and otherwise its row */
    uint32_t *columns[2]; /* the place in the front of each half's boundary cells */
    /* By seam cell and place in the front: the weight from the seam cell, and that to it. The
     * second has no data where it would equal the first. */
    pb_bhpa_matrix from_seam, to_seam;
    /* The weights between neighbours on the seam, in 64 bits: row 0 is from each cell to the next,
     * and row 1 is back. A search uses them to choose the rows worth reading. */
    pb_bhpa_matrix along;
    pb_bhpa_matrix across; /* between boundary cells; kept where a search or an edit needs it */
    /* A leaf that has every step, at one straight weight and one diagonal, has them here. */
    pb_weight even_steps[2];
} pb_bhpa_block;

/* What blocks are built from. */
typedef struct pb_bhpa_input {
    const pb_map *map;
    uint8_t *link_ends; /* by site, or NULL without links */
    pb_bhpa_shape shape;
    const pb_min_plus_kernels *min_plus;
} pb_bhpa_input;

static inline bool pb_bhpa_holds(pb_bhpa_rect rect, uint32_t x, uint32_t y) {
    return x - rect.left <= rect.right - rect.left && y - rect.top <= rect.bottom - rect.top;
}

static inline bool pb_bhpa_fits(pb_bhpa_rect rect, uint32_t side) {
    return rect.right - rect.left <= side && rect.bottom - rect.top <= side;
}

static inline bool pb_bhpa_is_link_end(const pb_bhpa_input *input, pb_site site) {
    return input->link_ends && input->link_ends[site];
}

static inline uint32_t pb_bhpa_front_size(const pb_bhpa_block *block) {
    return pb_bhpa_pad(block->seam_count) + pb_bhpa_pad(block->boundary_count);
}

static inline const pb_bhpa_matrix *pb_bhpa_seam_matrix(const pb_bhpa_block *block, bool towards) {
    return towards && block->to_seam.data ? &block->to_seam : &block->from_seam;
}

/* How many sites of a rising list are below one. */
static inline uint32_t pb_bhpa_rank(const pb_site *sites, uint32_t count, pb_site site) {
    uint32_t low = 0;
    for (; count > 1; count -= count / 2)
        low += sites[low + count / 2] < site ? count / 2 : 0;
    return low + (count > 0 && sites[low] < site);
}

/* The index of a site in a rising list, or PB_BHPA_NOWHERE. */
static inline uint32_t pb_bhpa_find(const pb_site *sites, uint32_t count, pb_site site) {
    uint32_t index = pb_bhpa_rank(sites, count, site);
    return index < count && sites[index] == site ? index : PB_BHPA_NOWHERE;
}

/* The place of a site that is in the front. */
static inline uint32_t pb_bhpa_column(const pb_bhpa_block *block, pb_site site) {
    uint32_t index = pb_bhpa_find(block->seam, block->seam_count, site);
    if (index != PB_BHPA_NOWHERE)
        return index;
    return pb_bhpa_pad(block->seam_count) +
           pb_bhpa_find(block->boundary, block->boundary_count, site);
}

/* Cuts a rectangle that is larger than a leaf across its longer side. */
void pb_bhpa_split(pb_bhpa_rect rect, pb_bhpa_rect halves[2]);

/* Fills in a block that has its rectangle and either both halves or, in a leaf, none. On failure
 * the block is still fit to free. */
pb_status pb_bhpa_block_build(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block);

/* Works out the matrices of a block that has its lists of cells. */
pb_status pb_bhpa_block_weigh(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block);

/* Copies a block and those inside it, with their weights rescaled. NULL if there is no memory. */
pb_bhpa_block *pb_bhpa_block_rescale(const pb_bhpa_block *block, pb_bhpa_ratio ratio);

/* Frees a block and those inside it, but for any that it shares with `kept`. Both may be NULL. */
void pb_bhpa_block_free(pb_bhpa_block *block, const pb_bhpa_block *kept);

size_t pb_bhpa_block_bytes(const pb_bhpa_block *block);

#endif
