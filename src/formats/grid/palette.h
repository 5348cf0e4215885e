/* Grids of numbered kinds, such as tiles, and the terrain text that prices those kinds. */
#ifndef PB_FORMATS_GRID_PALETTE_H
#define PB_FORMATS_GRID_PALETTE_H

#include "base/hash_table.h"
#include "formats/map_source.h"

/* An editor's layer may be compressed or sparse, so a small file can claim any size. */
#define PB_MAX_LAYER_CELLS (INT64_C(1) << 26)

typedef struct pb_kind {
    uint32_t value; /* as the cells have it */
    uint32_t cells;
    double cost;
    bool priced;      /* by the file itself, so that the key `other` leaves it alone */
    bool is_repriced; /* by a terrain text */
    /* What the terrain text may call it. */
    int64_t id;       /* negative if it has none */
    const char *name; /* or NULL */
    const char *set;  /* the tileset, or NULL; each has ids of its own */
} pb_kind;

/* Starts as all zero. */
typedef struct pb_palette {
    pb_list kinds; /* pb_kind */
    pb_hash_table by_value;
    bool repriced; /* by a terrain text */
    /* One text may price the palettes of several levels, and a key need only fit in one. */
    uint64_t keys_used; /* a bit for each of the first 63 keys, and one for the rest */
    bool more_follow;
} pb_palette;

void pb_palette_free(pb_palette *palette);

/* Finds or adds a value's kind; *kind is valid until the next is added. A new one has its value for
 * an id, and is blocked unless that is 0, which is called "empty". Messages name `path`. */
pb_status pb_palette_kind(pb_palette *palette, const char *path, uint32_t value, pb_kind **kind,
                          pb_error *error);

/* Adds the cells' kinds, and replaces each cell's value with its kind's place. */
pb_status pb_palette_count(pb_palette *palette, const char *path, uint32_t *cells, size_t count,
                           pb_error *error);

/* Reprices the kinds that `terrain` names, if it is not NULL, and notes what each now costs. */
pb_status pb_palette_price(pb_palette *palette, const char *terrain, pb_reading *reading,
                           pb_error *error);

/* Gives the source, whose size is set, the costs of the cells that pb_palette_count left. */
pb_status pb_palette_paint(const pb_palette *palette, const uint32_t *cells, pb_map_source *source,
                           pb_error *error);

/* Reads exactly `count` values parted by commas; `text` may be NULL. Without `cells` it only
 * checks them. The message has only the cause. */
pb_status pb_parse_cells(const char *text, uint32_t *cells, size_t count, pb_error *error);

/* A positive number or "blocked", which gives 0, as do the other spellings of a wall. */
bool pb_parse_terrain_cost(pb_span text, double *cost);

/* Sets the source's layout, unless that is past PB_MAX_LAYER_CELLS. Both sides are positive. */
pb_status pb_set_layer_size(const char *path, int64_t width, int64_t height, pb_map_source *source,
                            pb_error *error);

#endif
