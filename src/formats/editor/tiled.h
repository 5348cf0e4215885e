/* The parts of the Tiled reader. Each takes the XML and the JSON spelling of the format. */
#ifndef PB_FORMATS_EDITOR_TILED_H
#define PB_FORMATS_EDITOR_TILED_H

#include "formats/grid/palette.h"
#include "text/tree.h"

/* A child of which XML has one element for each, and JSON one list, named in the plural. */
static inline const pb_node *pb_tiled_first(const pb_tree *tree, const pb_node *node,
                                            const char *element, const char *list) {
    return pb_child(node, tree->is_xml ? element : list);
}

/* In Tiled's own coordinates, which on an infinite map may be negative. */
typedef struct pb_tile_area {
    int64_t x, y, width, height;
} pb_tile_area;

/* Widens `area`, which starts as all zero, to hold a layer's chunks. */
pb_status pb_tiled_add_chunks(const pb_tree *tree, const pb_node *layer, pb_tile_area *area,
                              pb_error *error);

/* Sets *gids, which the caller frees also on failure, to the layer's cells over `area`, without
 * their flip bits. */
pb_status pb_tiled_read_layer(const pb_tree *tree, const pb_node *layer, pb_tile_area area,
                              bool infinite, pb_reading *reading, uint32_t **gids, pb_error *error);

/* Names the palette's kinds from the map's tilesets, and prices them by their `cost` properties
 * and then by `terrain`. */
pb_status pb_tiled_price(const pb_tree *tree, const char *terrain, pb_palette *palette,
                         pb_reading *reading, pb_error *error);

#endif
