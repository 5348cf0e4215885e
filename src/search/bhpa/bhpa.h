/* BHPA*, the boundary hierarchy: tiles that cover a grid, each halved again and again. */
#ifndef PB_SEARCH_BHPA_BHPA_H
#define PB_SEARCH_BHPA_BHPA_H

#include "search/bhpa/block.h"
#include "search/heuristic.h"
#include "search/method.h"

typedef struct pb_bhpa {
    pb_bhpa_input input;
    pb_bhpa_shape wanted; /* before links made the tiles smaller */
    pb_heuristic heuristic;
    uint32_t tile_columns, tile_rows, tile_count;
    pb_bhpa_block **tiles; /* row by row */
    size_t bytes;
} pb_bhpa;

/* As the method's `prepare`, which chooses the shape from the map's size. */
pb_status pb_bhpa_prepare_shaped(pb_worker *worker, const pb_map *map, pb_bhpa_shape shape,
                                 void **shared);

/* The last row or column of tiles that holds a cell's row or column. */
static inline uint32_t pb_bhpa_tile_line(const pb_bhpa *bhpa, uint32_t cell, uint32_t lines) {
    uint32_t line = cell / bhpa->input.shape.tile_side;
    return line < lines ? line : lines - 1;
}

/* One of the tiles that hold a cell. */
static inline uint32_t pb_bhpa_tile_at(const pb_bhpa *bhpa, uint32_t x, uint32_t y) {
    return pb_bhpa_tile_line(bhpa, y, bhpa->tile_rows) * bhpa->tile_columns +
           pb_bhpa_tile_line(bhpa, x, bhpa->tile_columns);
}

/* The factor by which an edit changed the weights of the cells that it left alone. */
pb_bhpa_ratio pb_bhpa_edit_ratio(const pb_map *old, const pb_map *edited);

/* Whether a rectangle has the same open cells, link ends and steps, with weights in that ratio. */
bool pb_bhpa_is_unedited(const pb_bhpa_input *old, const pb_bhpa_input *edited, pb_bhpa_ratio ratio,
                         pb_bhpa_rect rect);

#endif
