/* Maps from files. The extension, in any letter case, names the format:
 *
 *     .map             Moving AI grid, `octile` or `octile-corner`
 *     .csv .asc .npy   cost grid, as a spreadsheet, an ESRI ASCII raster or a NumPy array
 *     .tif .tiff       cost grid, as a band of a GeoTIFF, which `layer` may number
 *     .gr              DIMACS graph, with coordinates from a .co file beside it, if there is one
 *     .csv             with a header such as from,to,cost: a graph
 *     .tsv             the same as .csv
 *     .png .pgm .bmp   picture: light is open, and dark is blocked
 *     .yaml .yml       ROS occupancy map
 *     .tmx .tmj        Tiled map; a hexagonal one sets the rules' moves itself
 *     .world           Tiled world, whose maps are joined
 *     .mesh .obj       navigation mesh, as the graph of its faces
 *     .ldtk .ldtkl     LDtk project, or one of its levels
 *     .json            either editor's, or a world's raster (world_file.h), as the content tells
 *
 * Text may be UTF-8 or UTF-16, with any line ends. A file is read once, so it may be a pipe. */
#ifndef PATHBAKE_MAP_FILE_H
#define PATHBAKE_MAP_FILE_H

#include <pathbake/map.h>
#include <pathbake/mesh.h>
#include <pathbake/reading.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_unknown { PB_UNKNOWN_BLOCKED = 0, PB_UNKNOWN_OPEN = 1 } pb_unknown;

/* An option that does not apply to the file's format is an error. */
typedef struct pb_read_options {
    size_t size;
    pb_rules rules; /* as in pb_map_options */
    /* For .map files: changes to the symbols' costs, such as "S=3,W=8,T=blocked", or NULL. It may
     * define new symbols. Otherwise . G S and E cost 1, @ O and T are blocked, and W is `water`,
     * in either letter case.
     * For Tiled, LDtk and ROS: the same by tile id, value or name, such as "0-7=1,swamp=3". */
    const char *terrain;
    /* A CSV of extra arcs, or NULL: from_x,from_y,to_x,to_y,cost, or from,to,cost on a graph. */
    const char *links_path;
    /* A CSV of moves to leave out, or NULL: the same columns, without the cost. */
    const char *forbid_path;
    /* The Tiled or LDtk layer that blocks, and the level of a project or a world: a name,
     * "GROUP/NAME" or "#2" for the second. Without a layer, all that the map marks as solid blocks.
     * The level "all" joins them by position, on floors (layers.h) if their depths differ. */
    const char *layer, *level;
    pb_unknown unknown; /* for ROS maps: the cells that are neither free nor occupied */
    bool in_metres;     /* for ROS maps and rasters: sets the layout's, which the links obey too */
    /* For meshes: the axis that points up in an .obj; how far off the mesh a place may be, as in
     * pb_mesh_graph; and the agent's radius, by which the mesh is shrunk into other faces. */
    pb_up up;
    double snap, radius;
    /* For edge lists: the ends are names, or ids of any size. The nodes are numbered from 1 in the
     * order of their first use, and the reading has their names. */
    bool named_nodes;

    /* What may have two meanings is refused, and these say which is meant. NULL leaves it open. */
    /* For a CSV grid, its labels: "none", "row", "column" or "both". For an edge list that has no
     * header, its columns, such as "from,to,cost". */
    const char *header;
    /* The columns of an edge list, of links and of forbidden moves, each in the files that have it;
     * or "none", for a cost of 1 on every edge, or to ignore all columns of direction. */
    const char *cost_column, *direction_column;
    /* What the direction's values mean, such as "F=forward,T=backward,N=closed,other=both". */
    const char *directions;
    /* Read a picture by its brightness, even if it is a ROS map's or only transparency marks it. */
    bool as_picture;

    /* For Tiled and LDtk. These layers block as well as `layer`. */
    const char *const *layers;
    size_t layer_count;
    const char *solid;  /* Tiled's property that marks a solid; NULL for "collides" and "solid" */
    uint32_t subdivide; /* a tile becomes this many cells each way, up to 64; 0 is the same as 1 */
    /* The classes of the objects that are links, and doors, parted by commas; or "none". NULL takes
     * those that say so, such as "Teleport", "stairs" and "IronDoor". */
    const char *link_class, *door_class;

    /* A raster of heights in metres, with the map's cells, or NULL. A picture's are its greys. If
     * it is the map's own file, every cell that has a height costs 1. The next three are as in
     * pb_map_options, and `cell_size` is for files that don't give it. */
    const char *elevation_path;
    double cell_size, max_slope;
    pb_slope_cost slope_cost;

    double turn_cost; /* these two as in pb_map_options */
    bool headings;

    /* For ROS maps, as in Nav2's costmap, with lengths in metres. Cells within `radius` of a wall
     * are blocked. Out to `inflate` they have a cost that falls from 252 at the rate `cost_scaling`
     * (10), and a step there costs 1 + `cost_multiplier` (2) * cost / 252 times as much. */
    double inflate, cost_scaling, cost_multiplier;
    /* The YAML files of filter masks, or NULL. A speed mask's value v limits the speed to
     * `speed_base` (100) + `speed_multiplier` (-1) * v percent, and costs rise to match. */
    const char *keepout_path, *speed_path;
    double speed_base, speed_multiplier;
    /* An edge list's nodes keep their ids even if those are small numbers, so that a number that
     * no row has is no node. Names and large ids are always kept, unless `named_nodes` is set. */
    bool ids;
    /* What a raster's coordinates are in, whatever it says: "metres", "feet" or "degrees". */
    const char *units;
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

/* The same, and says how the file was understood. The caller frees *reading with
 * pb_reading_destroy; it is NULL on failure. */
PB_API pb_status pb_map_read_noted(const char *path, const pb_read_options *options, pb_map **map,
                                   pb_reading **reading, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
