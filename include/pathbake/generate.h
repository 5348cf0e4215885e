/* Worlds made from a seed. The same options give the same world on every machine. All of its
 * walkable ground is connected, and so is its raster, even with 4 moves. */
#ifndef PATHBAKE_GENERATE_H
#define PATHBAKE_GENERATE_H

#include <pathbake/world.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_GENERATE_MIN_SIDE 8
#define PB_GENERATE_MAX_AREA (UINT32_C(1) << 24) /* unless it is a village with set buildings */
#define PB_GENERATE_MAX_BUILDINGS 50000

typedef enum pb_world_kind {
    PB_WORLD_DUNGEON = 0, /* rooms and corridors in solid rock, with some loops */
    PB_WORLD_VILLAGE = 1, /* buildings of crooked rooms, at any angle, among trees */
    PB_WORLD_MAZE = 2,    /* passages with one way between any two places */
    PB_WORLD_CAVES = 3,   /* one winding area, with pillars */
    PB_WORLD_TERRAIN = 4, /* open land with lakes and crags */
} pb_world_kind;

typedef struct pb_generate_options {
    size_t size;
    pb_world_kind kind;
    uint32_t width, height; /* 256 by default */
    uint32_t buildings;     /* in a village; 0, the default, suits them to its size */
    uint64_t seed;          /* 1 by default */
} pb_generate_options;

PB_API void pb_generate_options_default(pb_generate_options *options, size_t size);

/* Takes NULL for the default options, and sets *world to NULL on failure. Returns PB_ERR_ARGUMENT
 * for a bad option or more buildings than fit, PB_ERR_LIMIT or PB_ERR_MEMORY. */
PB_API pb_status pb_generate(const pb_generate_options *options, pb_world **world, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
