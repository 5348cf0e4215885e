/* Maps from files. The extension, in any letter case, names the format:
 *
 *     .map        Moving AI grid, `octile` or `octile-corner`
 *     .csv .asc   cost grid, as a spreadsheet or an ESRI ASCII raster
 *     .gr         DIMACS graph, with coordinates from a .co file beside it, if there is one
 *
 * Text may be UTF-8 or UTF-16, with any line ends. A file is read once, so it may be a pipe. */
#ifndef PATHBAKE_MAP_FILE_H
#define PATHBAKE_MAP_FILE_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An option that does not apply to the file's format is an error. */
typedef struct pb_read_options {
    size_t size;
    pb_rules rules; /* as in pb_map_options */
    /* For .map files: changes to the symbols' costs, such as "S=3,W=8,T=blocked", or NULL. It may
     * define new symbols. Otherwise . G S and E cost 1, and @ O T and W are blocked. */
    const char *terrain;
    /* A CSV of extra arcs, or NULL: from_x,from_y,to_x,to_y,cost, or from,to,cost on a graph. */
    const char *links_path;
    /* A CSV of moves to leave out, or NULL: the same columns, without the cost. */
    const char *forbid_path;
} pb_read_options;

PB_API void pb_read_options_default(pb_read_options *options, size_t size);

/* Takes NULL for the default options. The caller frees *map with pb_map_destroy; it is NULL on
 * failure. Any number of threads may read at once.
 *
 * Returns PB_ERR_PATH or PB_ERR_SYSTEM for a file that can't be read; PB_ERR_FORMAT for an unknown
 * extension or bad content, naming the file and line; PB_ERR_ARGUMENT for a bad option;
 * PB_ERR_LIMIT; or PB_ERR_MEMORY. */
PB_API pb_status pb_map_read(const char *path, const pb_read_options *options, pb_map **map,
                             pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
