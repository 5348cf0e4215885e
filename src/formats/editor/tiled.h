/* The parts of the Tiled reader. Each takes the XML and the JSON spelling of the format. */
#ifndef PB_FORMATS_EDITOR_TILED_H
#define PB_FORMATS_EDITOR_TILED_H

#include "formats/editor/choice.h"
#include "formats/editor/scene.h"

/* A gid's top bits flip its tile: across the diagonal first. */
#define PB_GID_BITS UINT32_C(0x0FFFFFFF)
#define PB_FLIP_DIAGONAL UINT32_C(0x20000000)
#define PB_FLIP_VERTICAL UINT32_C(0x40000000)
#define PB_FLIP_HORIZONTAL UINT32_C(0x80000000)

/* A child of which XML has one element for each, and JSON one list, named in the plural. */
static inline const pb_node *pb_tiled_first(const pb_tree *tree, const pb_node *node,
                                            const char *element, const char *list) {
    return pb_child(node, tree->is_xml ? element : list);
}

/* In Tiled's own coordinates, which on an infinite map may be negative. */
typedef struct pb_tile_area {
    int64_t x, y, width, height;
} pb_tile_area;

/* How a map's tiles lie on the screen, whose pixels are the level's, and in the grid. */
typedef struct pb_tiled_grid {
    enum { PB_SQUARES, PB_DIAMONDS, PB_STAGGERED, PB_HEXAGONS } shape;
    bool columns, even; /* which tiles are staggered */
    bool has_size;      /* the map gives `tile`, which objects need */
    pb_xy tile;
    double pitch; /* of the staggered rows or columns */
    pb_tile_area area;
    int64_t left, top;   /* cell 0,0 before the area is moved there */
    pb_affine to_screen; /* from an object's coordinates */
} pb_tiled_grid;

/* Isometric objects are measured along a tile's own axes, both in tile heights. */
static inline pb_affine pb_tiled_diamond_axes(pb_xy tile) {
    double wide = tile.x / tile.y / 2;
    return (pb_affine){{wide, 0.5}, {-wide, 0.5}, {0, 0}};
}

/* A tile of which its tileset says something. */
typedef struct pb_tile {
    int64_t id;
    const pb_node *node;
    const pb_node *old_properties; /* JSON before Tiled 1.2 has them apart */
    const pb_node *shapes;         /* the first of its collision shapes, or NULL */
    bool is_solid;                 /* by a property or a shape */
} pb_tile;

typedef struct pb_tileset {
    int64_t first_gid;
    const char *name;
    const pb_tree *tree;
    const pb_node *node;
    pb_list tiles; /* pb_tile, by rising id */
} pb_tileset;

typedef struct pb_tiled_layer {
    enum { PB_TILE_LAYER, PB_OBJECT_LAYER, PB_GROUP_LAYER, PB_IMAGE_LAYER } kind;
    const pb_node *node;
    const char *group; /* as for pb_choice_offer */
    const char *name;  /* with its groups */
    size_t end;        /* the place after the layers that it holds */
    pb_xy offset;      /* with its groups' */
    bool is_taken;     /* what it marks as solid blocks */
    bool is_wall;      /* all that it holds blocks */
    pb_tile_area area;
    uint32_t *cells; /* each tile's place in the palette, under its flip bits */
    size_t blockers; /* tiles and objects */
    bool has_costs, has_markers;
} pb_tiled_layer;

typedef struct pb_tiled_map {
    pb_editor_scene *scene;
    const pb_tree *tree;
    pb_tiled_grid grid;
    pb_list layers;   /* pb_tiled_layer, from the bottom up */
    pb_list tilesets; /* pb_tileset, by rising first gid */
    pb_list files;    /* the tilesets and templates that were read */
    uint64_t file_bytes, file_nodes;
    bool has_solid_tiles; /* in its tilesets, used or not */
} pb_tiled_map;

/* ---- tiled.c ---- */

static inline bool pb_is_tiled_map(const pb_tree *tree) {
    return tree->is_xml ? strcmp(tree->root->name, "map") == 0
                        : pb_child_is(tree->root, "type", "map") || pb_child(tree->root, "layers");
}

/* Adds a map to the scene as a level, which has the name and position of `level`. */
pb_status pb_tiled_add_map(pb_editor_scene *scene, const pb_tree *tree, pb_level level, bool last);

/* ---- tiled_grid.c ---- */

/* Sets the grid, and adds the level, with an empty cell for each tile of `area`. */
pb_status pb_tiled_add_level(pb_tiled_map *map, pb_tile_area area, pb_level level);

/* A tile's cell before it is subdivided, and the bottom left of its picture on the screen. */
void pb_tiled_cell(const pb_tiled_grid *grid, int64_t *x, int64_t *y);
pb_xy pb_tiled_corner(const pb_tiled_grid *grid, int64_t x, int64_t y);

/* ---- tiled_layer.c ---- */

/* Widens `area`, which starts as all zero, to hold a layer's chunks. */
pb_status pb_tiled_add_chunks(const pb_tree *tree, const pb_node *layer, pb_tile_area *area,
                              pb_error *error);

/* Sets *gids, which the caller frees also on failure, to the layer's cells over `area`. */
pb_status pb_tiled_read_layer(const pb_tree *tree, const pb_node *layer, pb_tile_area area,
                              bool infinite, pb_reading *reading, uint32_t **gids, pb_error *error);

/* ---- tiled_tilesets.c ---- */

/* The node whose text is a custom property's value, or NULL. `owner` may be NULL. */
const pb_node *pb_tiled_property(const pb_tree *tree, const pb_node *owner, const char *name);

/* The text of the property that says whether `owner` is solid, or NULL. */
const char *pb_tiled_solidity(pb_editor_scene *scene, const pb_tree *tree, const pb_node *owner);

/* NULL if it has none. */
const char *pb_tiled_class(const pb_node *node);

/* Reads a file that `owner` names, once for each map, as `what` it is called in messages. */
pb_status pb_tiled_open(pb_tiled_map *map, const pb_tree *owner, const char *name, const char *what,
                        const pb_tree **tree);

/* Reads the tileset of an entry in a map or a template. The caller frees its tiles. */
pb_status pb_tiled_read_tileset(pb_tiled_map *map, const pb_tree *owner, const pb_node *entry,
                                pb_tileset *set);
pb_status pb_tiled_read_tilesets(pb_tiled_map *map);
void pb_tiled_free_files(pb_tiled_map *map);

/* These two take a gid with or without flip bits, and return NULL if there is no such thing. */
const pb_tileset *pb_tiled_tileset_of(const pb_tiled_map *map, uint32_t gid);
const pb_tile *pb_tiled_tile_of(const pb_tileset *set, uint32_t gid);

/* Names the palette's kinds from the tilesets, and prices them by their `cost` properties. */
pb_status pb_tiled_name_kinds(const pb_tiled_map *map, pb_palette *palette);

/* ---- tiled_objects.c ---- */

/* The size of a tile's picture, and how far it is drawn from its place. `tile` may be NULL. */
pb_status pb_tiled_measure_tile(const pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                                pb_xy *size, pb_xy *offset);

/* Blocks the collision shapes of a tile of a tile layer, whose bottom left is at `corner`. */
pb_status pb_tiled_block_tile(pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                              uint32_t flips, pb_xy corner);

/* Blocks what is solid in an object layer, and gives the scene its markers. */
pb_status pb_tiled_read_objects(pb_tiled_map *map, pb_tiled_layer *layer);

#endif
