/* Places, queries and answers: the words that maps, tables and solvers share. */
#ifndef PATHBAKE_QUERY_H
#define PATHBAKE_QUERY_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A place on a map: y * width + x on a grid, and the node's index from 0 on a graph. */
typedef uint32_t pb_site;
#define PB_NO_SITE UINT32_MAX /* out of bounds on every map */

typedef enum pb_map_kind {
    PB_MAP_GRID = 0,
    PB_MAP_GRAPH = 1,
    /* Only in a router's layout (route.h), which has no sites: its places are points. */
    PB_MAP_POINTS_2D = 2,
    PB_MAP_POINTS_3D = 3,
} pb_map_kind;

/* Where a grid lies in the world, whose y axis points up: a robot's map says so. All zero if that
 * is not known. placement.h converts between cells and metres. */
typedef struct pb_placement {
    double cell_size;          /* in metres */
    double origin_x, origin_y; /* the grid's bottom left corner */
    double cos_yaw, sin_yaw;   /* its turn about that corner, anticlockwise */
} pb_placement;

/* What a raster's coordinates measure. */
typedef enum pb_projection_kind {
    PB_PROJECTION_UNKNOWN = 0,      /* so the raster can't be priced in metres */
    PB_PROJECTION_PLANE = 1,        /* lengths, as in UTM */
    PB_PROJECTION_DEGREES = 2,      /* longitude and latitude on Earth */
    PB_PROJECTION_WEB_MERCATOR = 3, /* EPSG:3857, whose metres shrink towards the poles */
} pb_projection_kind;

/* Where a raster lies on Earth. All zero on any other map. */
typedef struct pb_georeference {
    /* As rasterio orders it: the top left corner of a cell is at x = t[0] column + t[1] row + t[2]
     * and y = t[3] column + t[4] row + t[5]. */
    double transform[6];
    double unit; /* on a plane, the metres in one of its units: 0.3048 for feet */
    pb_projection_kind projection;
    uint32_t epsg; /* the code of the coordinate system, or 0 */
} pb_georeference;

/* How a map's sites are named. */
typedef struct pb_layout {
    pb_map_kind kind;
    uint32_t sites;         /* every site is below this; blocked cells count */
    uint32_t width, height; /* 0 on a graph */
    uint32_t first_node;    /* the number that a graph's file gives site 0; 1 for DIMACS */
    uint32_t in_metres;     /* 1 if costs, and places in text and files, are in metres; else 0 */
    uint32_t agent_size; /* as in pb_rules, or 0 for 1: a place in metres is the agent's centre */
    /* A grid may be in layers, which are floors or headings (layers.h). They lie one under another,
     * each followed by `layer_gap` rows of wall, and `height` counts all those rows. */
    uint16_t layers; /* 0 on any other map */
    uint8_t layer_gap;
    uint8_t compass; /* 0 for floors; else a bit for each heading, clockwise from east in eighths */
    pb_placement placement;
    /* NULL unless the nodes are a mesh's faces, which places then name by points (mesh_graph.h). It
     * lasts as long as the map, which must therefore outlive the readers and writers of its files.
     */
    struct pb_mesh_sites *mesh;
    /* NULL unless a graph's nodes have ids of their own, in place of numbers that count up from
     * `first_node`. They last as long as the map or table, likewise. */
    const uint8_t *ids;
    pb_georeference georeference;
} pb_layout;

/* The site of column x and row y, from the top left. PB_NO_SITE if the map has no such cell. */
static inline pb_site pb_cell_site(const pb_layout *layout, int64_t x, int64_t y) {
    bool inside = x >= 0 && y >= 0 && x < layout->width && y < layout->height;
    return inside ? (pb_site)(y * layout->width + x) : PB_NO_SITE;
}

/* A graph's nodes have either 64-bit ids, which may just count up, or names. These take constant
 * time, on any thread. A site is PB_NO_SITE if no node has that id or name. Of a site out of bounds
 * or of the other kind, the id is -1 and the name is NULL. */
PB_API pb_site pb_node_site(const pb_layout *layout, int64_t id);
PB_API pb_site pb_name_site(const pb_layout *layout, const char *name);
PB_API int64_t pb_site_id(const pb_layout *layout, pb_site site);
PB_API const char *pb_site_name(const pb_layout *layout, pb_site site);

/* The column and row of a site on a grid. */
static inline uint32_t pb_site_x(const pb_layout *layout, pb_site site) {
    return site % layout->width;
}
static inline uint32_t pb_site_y(const pb_layout *layout, pb_site site) {
    return site / layout->width;
}

/* On a grid in layers: the sites from one layer to the next, and a layer's own rows. */
static inline uint32_t pb_layer_stride(const pb_layout *layout) {
    return layout->layers ? layout->sites / layout->layers : layout->sites;
}
static inline uint32_t pb_layer_height(const pb_layout *layout) {
    return layout->layers ? layout->height / layout->layers - layout->layer_gap : layout->height;
}

/* In place of a layer: whichever heading is cheapest. Such sites lie past `sites`. */
#define PB_ANY_HEADING (-1)

/* The site of a cell on a floor or with a heading, both from 0. PB_NO_SITE if there is none. */
static inline pb_site pb_layer_site(const pb_layout *layout, int64_t x, int64_t y, int64_t layer) {
    bool any = layer == PB_ANY_HEADING && layout->compass;
    if (x < 0 || y < 0 || x >= layout->width || y >= pb_layer_height(layout) ||
        (!any && layer && (layer < 0 || layer >= layout->layers)))
        return PB_NO_SITE;
    return (pb_site)((any ? layout->layers : layer) * pb_layer_stride(layout) + y * layout->width +
                     x);
}

static inline bool pb_has_any_heading(const pb_layout *layout, pb_site site) {
    return site >= layout->sites && layout->compass &&
           site - layout->sites < pb_layer_stride(layout);
}

/* A site's layer or PB_ANY_HEADING, and the site of the same cell in the first layer. */
static inline int32_t pb_site_layer(const pb_layout *layout, pb_site site) {
    return site < layout->sites ? (int32_t)(site / pb_layer_stride(layout)) : PB_ANY_HEADING;
}
static inline pb_site pb_site_cell(const pb_layout *layout, pb_site site) {
    return site % pb_layer_stride(layout);
}

/* "E", "SE" and so on; NULL if the layout has no such heading. North is up. */
static inline const char *pb_heading_name(const pb_layout *layout, int64_t heading) {
    static const char names[8][3] = {"E", "SE", "S", "SW", "W", "NW", "N", "NE"};
    for (unsigned eighth = 0; eighth < 8; eighth++)
        if (layout->compass >> eighth & 1 && heading-- == 0)
            return names[eighth];
    return NULL;
}

/* What became of a query. Where several apply, the first of out of bounds, start blocked, goal
 * blocked and no path is given. An open start equal to its goal is found, at cost 0. */
typedef enum pb_outcome {
    PB_FOUND = 0,
    PB_OUT_OF_BOUNDS = 1,
    PB_START_BLOCKED = 2,
    PB_GOAL_BLOCKED = 3,
    PB_NO_PATH = 4,
    PB_BAD_TABLE = 5,   /* the table contradicts itself: it is damaged, and was opened unchecked */
    PB_NEAREST = 6,     /* the goal can't be reached, and the path ends as near to it as any can */
    PB_OVER_BUDGET = 7, /* the search gave up at its limit of expansions */
} pb_outcome;

/* The name that the command prints: "ok", "out-of-bounds", "start-blocked" and so on. */
PB_API const char *pb_outcome_name(pb_outcome outcome);

typedef struct pb_query {
    pb_site from, to;
} pb_query;

typedef struct pb_answer {
    double cost;     /* in map units; infinite without a path */
    uint32_t length; /* sites on the path, both ends included; 0 without a path */
    pb_outcome outcome;
} pb_answer;

#ifdef __cplusplus
}
#endif
#endif
