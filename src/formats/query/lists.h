/* The lists that the command takes: a flood's goals, edits, and a field's sources. */
#ifndef PB_FORMATS_QUERY_LISTS_H
#define PB_FORMATS_QUERY_LISTS_H

#include <pathbake/field.h>
#include <pathbake/flood.h>
#include <pathbake/map_edit.h>

/* Reads a place as pb_parse_place does, and perhaps "=START" after it, such as "3,7=2.5". Returns
 * PB_ERR_ARGUMENT for malformed text, or for a place that is off the map or blocked. */
pb_status pb_parse_seed(const char *text, const pb_map *map, pb_seed *seed, pb_error *error);

/* Reads a CSV with x,y (node for a graph), and perhaps `start`, which is 0 where it is empty. The
 * caller frees *seeds; it is NULL on failure, and for a file without rows. Returns PB_ERR_FORMAT
 * naming the line of a row that is malformed, off the map or blocked; PB_ERR_PATH, PB_ERR_SYSTEM,
 * PB_ERR_LIMIT or PB_ERR_MEMORY. */
pb_status pb_seeds_read(const char *path, const pb_map *map, pb_seed **seeds, size_t *count,
                        pb_error *error);

/* Reads a CSV with the columns x,y,cost, or from,to,cost for a graph. The cost may be `blocked`, or
 * `water` for a cell. The caller frees *edits; it is NULL on failure. Returns
 * PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_FORMAT naming the file and line, PB_ERR_LIMIT or
 * PB_ERR_MEMORY. */
pb_status pb_edits_read(const char *path, const pb_layout *layout, pb_edit **edits, size_t *count,
                        pb_error *error);

/* Reads a CSV with the columns x,y,amplitude,sigma and perhaps falloff. The caller frees *sources;
 * it is NULL on failure, or if there are none. Returns PB_ERR_PATH, PB_ERR_FORMAT naming the line
 * and the value, PB_ERR_LIMIT, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
pb_status pb_sources_read(const char *path, pb_source **sources, size_t *count, pb_error *error);

/* "gaussian", "constant" or "linear"; NULL past the last. */
const char *pb_falloff_name(pb_falloff falloff);

#endif
