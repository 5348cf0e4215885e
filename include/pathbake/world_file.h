/* Worlds from and to files, and as grids. docs/formats.md describes the JSON. */
#ifndef PATHBAKE_WORLD_FILE_H
#define PATHBAKE_WORLD_FILE_H

#include <pathbake/engine.h>
#include <pathbake/map.h>
#include <pathbake/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether this is a .json file with the key "pathbake_world". Other .json files may be editors'
 * maps. False if it can't be read, and for a pipe, which it leaves unread. */
PB_API bool pb_is_world_file(const char *path);

/* Sets *world to NULL on failure. Returns PB_ERR_PATH or PB_ERR_SYSTEM for a file that can't be
 * read; PB_ERR_FORMAT naming the file and the line, area, exit or obstacle; PB_ERR_VERSION;
 * PB_ERR_LIMIT; or PB_ERR_MEMORY. */
PB_API pb_status pb_world_read(const char *path, pb_world **world, pb_error *error);

/* The world's raster, which pb_map_read gives for its file too. Cell x,y covers x to x + 1, and is
 * open if all of it is walkable. A wall between two cells takes the right or lower one. No move
 * crosses a wall, whatever the rules; so a narrow exit may close, though none of width 3 does.
 *
 * Fails as pb_map_from_symbols does, and with PB_ERR_LIMIT if the bounds reach below 0, or
 * give more than 2^28 cells or 2^20 a side. */
PB_API pb_status pb_map_from_world(const pb_world *world, const pb_map_options *options,
                                   pb_map **map, pb_error *error);

typedef struct pb_world_write_options {
    size_t size;
    /* With a .map: a Moving AI scenario to write too, or NULL. Its queries join random open cells
     * that have a path, with their true lengths under the default rules, shortest first. */
    const char *scenario_path;
    uint32_t queries; /* 100 by default; at most 1,000,000 */
    uint64_t seed;
} pb_world_write_options;

PB_API void pb_world_write_options_default(pb_world_write_options *options, size_t size);

/* Writes a .json that reads back as the same world, or its raster as a .map. A file is replaced
 * only once the new one is whole. Takes NULL for the default options. Returns PB_ERR_ARGUMENT for
 * another extension or a bad option, PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_LIMIT, PB_ERR_MEMORY or
 * PB_ERR_CANCELLED. */
PB_API pb_status pb_world_write(pb_engine *engine, const pb_world *world, const char *path,
                                const pb_world_write_options *options, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
