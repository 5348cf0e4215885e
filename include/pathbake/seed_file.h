/* A flood's goals or sources, from text and from files. Nothing depends on the locale. */
#ifndef PATHBAKE_SEED_FILE_H
#define PATHBAKE_SEED_FILE_H

#include <pathbake/flood.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a place as pb_parse_place does, and perhaps "=START" after it, such as "3,7=2.5". Returns
 * PB_ERR_ARGUMENT for malformed text, or for a place that is off the map or blocked. */
PB_API pb_status pb_parse_seed(const char *text, const pb_map *map, pb_seed *seed, pb_error *error);

/* Reads a CSV with x,y (node for a graph), and perhaps `start`, which is 0 where it is empty. Free
 * *seeds with pb_seeds_free; it is NULL on failure, and for a file without rows. Returns
 * PB_ERR_FORMAT naming the line of a row that is malformed, off the map or blocked; PB_ERR_PATH,
 * PB_ERR_SYSTEM, PB_ERR_LIMIT or PB_ERR_MEMORY. */
PB_API pb_status pb_seeds_read(const char *path, const pb_map *map, pb_seed **seeds, size_t *count,
                               pb_error *error);

PB_API void pb_seeds_free(pb_seed *seeds); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
