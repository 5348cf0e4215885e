/* What the level editors' readers fill in: levels of cells, and the objects that stand on them.
 * Joining a scene lays the levels side by side and on floors, and makes links and doors. */
#ifndef PB_FORMATS_EDITOR_SCENE_H
#define PB_FORMATS_EDITOR_SCENE_H

#include "base/plane.h"
#include "formats/grid/palette.h"

/* Takes a point p to origin + p.x * x + p.y * y. */
typedef struct pb_affine {
    pb_xy x, y, origin;
} pb_affine;

static inline pb_xy pb_affine_vector(const pb_affine *map, pb_xy vector) {
    return pb_xy_step(pb_xy_step((pb_xy){0, 0}, map->x, vector.x), map->y, vector.y);
}

static inline pb_xy pb_affine_point(const pb_affine *map, pb_xy point) {
    return pb_xy_step(map->origin, pb_affine_vector(map, point), 1);
}

static inline pb_affine pb_affine_then(pb_affine first, pb_affine second) {
    return (pb_affine){pb_affine_vector(&second, first.x), pb_affine_vector(&second, first.y),
                       pb_affine_point(&second, first.origin)};
}

static inline pb_affine pb_affine_shift(pb_xy by) {
    return (pb_affine){{1, 0}, {0, 1}, by};
}

/* A cell holds one of these, or another place in the scene's costs. A plain cell has a tile that
 * says nothing of its cost. */
enum { PB_CODE_OUTSIDE, PB_CODE_WALL, PB_CODE_EMPTY, PB_CODE_PLAIN };

typedef struct pb_level {
    const char *name;
    int64_t width, height;
    uint32_t *cells;
    pb_moves moves;     /* of hexes; else 0 */
    double tip;         /* how far a hex reaches beyond its brick, into the next row or column */
    pb_affine to_cells; /* from the level's pixels. Hexes count as bricks, before their shift */
    pb_xy position;     /* of pixel 0,0 in the world */
    int64_t depth;
    int64_t left, top, floor; /* in the joined map */
} pb_level;

/* An object or entity. Any may be where a link leads. Its texts last as long as the scene. */
typedef struct pb_marker {
    const char *label; /* for messages */
    const char *id;    /* what a reference calls it; one that starts with # holds in its level */
    const char *name;  /* or NULL */
    bool is_link, is_door, two_way;
    const char *target;       /* an id or a name, or NULL */
    const char *target_level; /* where that is, or NULL */
    unsigned target_rank;     /* how surely the property that gave the target or goal meant that */
    bool has_goal;            /* it leads to the point `goal`, in the level's pixels */
    pb_xy goal;
    double cost; /* in tiles */

    /* The scene sets the rest. */
    size_t level;
    pb_xy_box box;                 /* in the level's cells */
    size_t first_cell, cell_count; /* a door's, in `door_cells` */
    bool is_target;
} pb_marker;

typedef struct pb_editor_scene {
    const char *path;
    const pb_read_options *options;
    pb_map_source *source;
    pb_error *error;
    uint32_t subdivide;
    bool joins;       /* it is a world, rather than one level */
    bool needs_marks; /* a Tiled map that marks nothing is open, and its one layer is no wall */
    bool has_marks;   /* some Tiled map does */

    pb_list levels;      /* pb_level; the last is the one being read */
    pb_list costs;       /* double, by code */
    pb_list markers;     /* pb_marker */
    pb_list door_cells;  /* uint32_t */
    pb_list outline;     /* pb_xy: the shape in hand, in the level's pixels */
    pb_list crossings;   /* double */
    pb_list texts;       /* char * */
    uint64_t work;       /* so far, in cells and edges */
    size_t palettes;     /* priced so far */
    uint64_t keys_used;  /* as in pb_palette */
    bool solid_is_known; /* something has the property that `solid` names */
    pb_names blocking, unused;
} pb_editor_scene;

/* ---- scene.c ---- */

/* End the scene also if this fails. */
pb_status pb_scene_begin(pb_editor_scene *scene, const char *path, const pb_read_options *options,
                         pb_map_source *source, pb_error *error);

/* Gives the source the joined map if `status` is PB_OK, and frees the scene. */
pb_status pb_scene_end(pb_editor_scene *scene, pb_status status);

/* Adds a level of `width` x `height` tiles, each subdivided, and all outside until painted empty.
 * `level` has its other fields up to `depth`, and its `to_cells` leads to whole tiles. */
pb_status pb_scene_add_level(pb_editor_scene *scene, pb_level level, int64_t width, int64_t height);

static inline pb_level *pb_scene_level(const pb_editor_scene *scene) {
    return (pb_level *)scene->levels.items + scene->levels.count - 1;
}

/* A small file can ask for endless painting, so this fails once there has been too much. */
pb_status pb_scene_spend(pb_editor_scene *scene, uint64_t work);
enum { PB_FILE_WORK = 1 << 15 }; /* for opening a level's file */

/* A text that lasts as long as the scene. Out of memory, it is empty and the reading fails. */
const char *pb_scene_text(pb_editor_scene *scene, const char *format, ...) PB_PRINTF(2);

/* Applies `terrain`. A key is unknown only if the `last` palette lacks it, and all before did. */
pb_status pb_scene_price(pb_editor_scene *scene, pb_palette *palette, bool last);
pb_status pb_scene_code(pb_editor_scene *scene, double cost, uint32_t *code);

/* Lays a code over a square of the last level's cells, as far as it lies in the level. Walls stay,
 * and a plain tile does not hide a cost below it. */
void pb_scene_paint(const pb_editor_scene *scene, int64_t x, int64_t y, int64_t side,
                    uint32_t code);

/* A cell of a level as a site of the joined map. */
pb_site pb_scene_site(const pb_editor_scene *scene, const pb_level *level, int64_t x, int64_t y);

/* A number of pixels or degrees, which is left alone if `node` has no such child. */
pb_status pb_child_pixels(const pb_tree *tree, const pb_node *node, const char *name, double *value,
                          pb_error *error);
pb_status pb_child_pixel_pair(const pb_tree *tree, const pb_node *node, const char *x,
                              const char *y, pb_xy *pair, pb_error *error);
bool pb_parse_pixels(pb_span text, double *value);

/* ---- shapes.c: each works on the scene's outline ---- */

pb_status pb_outline_add(pb_editor_scene *scene, pb_xy point);

/* A rectangle from 0,0, whose corners are quarter ellipses of these radii. */
pb_status pb_outline_box(pb_editor_scene *scene, pb_xy size, pb_xy radii);

void pb_outline_move(pb_editor_scene *scene, pb_affine by);
pb_xy_box pb_outline_bounds(const pb_editor_scene *scene);

/* Blocks the last level's cells that a polygon overlaps, or that a line passes through; or, if
 * `cells` is not NULL, lists them there instead. Uses the outline up. */
pb_status pb_outline_cover(pb_editor_scene *scene, bool closed, pb_list *cells);

/* The cell that holds a point in cells, which may lie outside the level. */
void pb_level_cell_at(const pb_level *level, pb_xy point, int64_t *x, int64_t *y);

/* ---- markers.c ---- */

/* Sets `is_link`, `is_door` and the defaults that go with the class, which may be NULL. */
pb_marker pb_marker_of_class(const pb_editor_scene *scene, const char *class_name);

/* Takes a property or field, if it means something to the marker. `reference` is the id that it
 * refers to, or NULL if it is no reference. */
void pb_marker_take(pb_editor_scene *scene, pb_marker *marker, const char *name, const char *value,
                    const char *reference);

/* Takes a field that is a point, in the level's pixels, if that is where the marker leads. */
void pb_marker_take_point(const pb_editor_scene *scene, pb_marker *marker, const char *name,
                          pb_xy point);

/* Adds a marker that has the shape of the outline, and uses that up. */
pb_status pb_scene_add_marker(pb_editor_scene *scene, pb_marker marker, bool closed);

/* Gives the source its links and doors, once the levels are placed in `cells`. */
pb_status pb_scene_connect(pb_editor_scene *scene, const uint32_t *cells);

#endif
