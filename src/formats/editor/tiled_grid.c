/* Lays a Tiled map's tiles on a grid, in each of the editor's orientations.
 *
 * A staggered isometric map is a square grid that is turned by an eighth and cut to a rectangle, so
 * it is turned back. */
#include <inttypes.h>

#include "formats/editor/tiled.h"

static int64_t stagger_of(const pb_tiled_grid *grid, int64_t row) {
    return (row % 2 == 0) == grid->even;
}

void pb_tiled_cell(const pb_tiled_grid *grid, int64_t *x, int64_t *y) {
    if (grid->shape == PB_STAGGERED) {
        /* In half tiles on the screen. */
        int64_t across = grid->columns ? *x : 2 * *x + stagger_of(grid, *y);
        int64_t down = grid->columns ? 2 * *y + stagger_of(grid, *x) : *y;
        *x = (down + across - grid->even) / 2;
        *y = (down - across + grid->even) / 2;
    }
    *x -= grid->left;
    *y -= grid->top;
}

pb_xy pb_tiled_corner(const pb_tiled_grid *grid, int64_t x, int64_t y) {
    pb_xy tile = grid->tile, at = {(double)x, (double)y};
    if (grid->shape == PB_SQUARES)
        return (pb_xy){at.x * tile.x, (at.y + 1) * tile.y};
    if (grid->shape == PB_DIAMONDS)
        return (pb_xy){(at.x - at.y - 1) * tile.x / 2, (at.x + at.y + 2) * tile.y / 2};
    if (grid->columns)
        return (pb_xy){at.x * grid->pitch, (at.y + 1 + (double)stagger_of(grid, x) / 2) * tile.y};
    return (pb_xy){(at.x + (double)stagger_of(grid, y) / 2) * tile.x, at.y * grid->pitch + tile.y};
}

static pb_affine screen_to_tiles(const pb_tiled_grid *grid) {
    pb_xy tile = grid->tile, per = {1 / tile.x, 1 / tile.y};
    double half = (1.0 + grid->even) / 2, pitch = grid->pitch;
    if (grid->shape == PB_SQUARES)
        return (pb_affine){{per.x, 0}, {0, per.y}, {0, 0}};
    if (grid->shape == PB_DIAMONDS)
        return (pb_affine){{per.x, -per.x}, {per.y, per.y}, {0, 0}};
    if (grid->shape == PB_STAGGERED)
        return (pb_affine){{per.x, -per.x}, {per.y, per.y}, {-half, half}};
    if (grid->columns)
        return (pb_affine){{1 / pitch, 0}, {0, per.y}, {0.5 - tile.x / 2 / pitch, 0}};
    return (pb_affine){{per.x, 0}, {0, 1 / pitch}, {0, 0.5 - tile.y / 2 / pitch}};
}

static pb_status read_stagger(const pb_tree *tree, pb_tiled_grid *grid, pb_error *error) {
    const pb_node *root = tree->root;
    bool hexagons = grid->shape == PB_HEXAGONS;
    const char *axis = pb_child_text(root, "staggeraxis");
    const char *index = pb_child_text(root, "staggerindex");
    grid->columns = axis && strcmp(axis, "x") == 0;
    grid->even = index && strcmp(index, "even") == 0;
    /* Staggered maps are older than these two attributes. */
    if ((axis ? !grid->columns && strcmp(axis, "y") != 0 : hexagons) ||
        (index ? !grid->even && strcmp(index, "odd") != 0 : hexagons))
        return pb_node_fail(tree, root, error,
                            "a %s map needs a staggeraxis of x or y, and a staggerindex of odd or "
                            "even",
                            hexagons ? "hexagonal" : "staggered");
    double side = 0;
    pb_status status =
        hexagons ? pb_child_pixels(tree, root, "hexsidelength", &side, error) : PB_OK;
    grid->pitch = ((grid->columns ? grid->tile.x : grid->tile.y) + fmax(side, 0)) / 2;
    return status;
}

static pb_status read_orientation(const pb_tree *tree, pb_tiled_grid *grid, pb_reading *reading,
                                  pb_error *error) {
    const char *name = pb_child_text(tree->root, "orientation");
    pb_span word = pb_span_of(name ? name : "orthogonal");
    pb_note(reading, "orientation", "%s", word.bytes);
    grid->shape = pb_span_is(word, "hexagonal")   ? PB_HEXAGONS
                  : pb_span_is(word, "staggered") ? PB_STAGGERED
                  : pb_span_is(word, "isometric") ? PB_DIAMONDS
                                                  : PB_SQUARES;
    if (grid->shape == PB_SQUARES && !pb_span_is(word, "orthogonal") &&
        !pb_span_is(word, "oblique"))
        return pb_node_fail(tree, tree->root, error,
                            "unknown orientation %s; expected orthogonal, isometric, staggered, "
                            "oblique or hexagonal",
                            pb_quoted(word).text);
    pb_status status =
        pb_child_pixel_pair(tree, tree->root, "tilewidth", "tileheight", &grid->tile, error);
    grid->has_size = grid->tile.x >= 1 && grid->tile.y >= 1;
    if (!grid->has_size)
        grid->tile = (pb_xy){1, 1};
    grid->to_screen = grid->shape == PB_DIAMONDS ? pb_tiled_diamond_axes(grid->tile)
                                                 : pb_affine_shift((pb_xy){0, 0});
    return status == PB_OK && grid->shape >= PB_STAGGERED ? read_stagger(tree, grid, error)
                                                          : status;
}

/* The cells of the area's tiles. Those furthest out are among the 2 x 2 at its corners. */
static pb_tile_area bounds_of(const pb_tiled_grid *grid) {
    pb_tile_area area = grid->area;
    int64_t low[2] = {INT64_MAX, INT64_MAX}, high[2] = {INT64_MIN, INT64_MIN};
    for (unsigned i = 0; i < 16; i++) {
        int64_t in_x = i & 4 && area.width > 1, in_y = i & 8 && area.height > 1;
        int64_t cell[2] = {area.x + (i & 1 ? area.width - 1 - in_x : in_x),
                           area.y + (i & 2 ? area.height - 1 - in_y : in_y)};
        pb_tiled_cell(grid, &cell[0], &cell[1]);
        for (unsigned axis = 0; axis < 2; axis++) {
            low[axis] = cell[axis] < low[axis] ? cell[axis] : low[axis];
            high[axis] = cell[axis] > high[axis] ? cell[axis] : high[axis];
        }
    }
    return (pb_tile_area){low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1};
}

static pb_moves hex_moves(const pb_tiled_grid *grid) {
    /* Our rows and columns count from the first chunk, which may start at an odd one. */
    bool even = grid->even ^ ((grid->columns ? grid->left : grid->top) % 2 != 0);
    if (grid->columns)
        return even ? PB_MOVES_HEX_EVEN_Q : PB_MOVES_HEX_ODD_Q;
    return even ? PB_MOVES_HEX_EVEN_R : PB_MOVES_HEX_ODD_R;
}

/* Says which cell a staggered tile is, so that a game can name its places. */
static void note_turn(const pb_tiled_grid *grid, pb_reading *reading) {
    int64_t x = 0, y = 0;
    pb_tiled_cell(grid, &x, &y);
    const char *less = grid->even ? "" : "+1", *more = grid->even ? "+1" : "";
    if (grid->columns)
        pb_note(reading, "tile_x_y", "cell %" PRId64 "+y+(x%s)/2, %" PRId64 "+y-(x%s)/2", x, less,
                y, more);
    else
        pb_note(reading, "tile_x_y", "cell %" PRId64 "+x+(y%s)/2, %" PRId64 "-x+(y%s)/2", x, less,
                y, more);
}

pb_status pb_tiled_add_level(pb_tiled_map *map, pb_tile_area area, pb_level level) {
    pb_editor_scene *scene = map->scene;
    pb_tiled_grid *grid = &map->grid;
    const pb_tree *tree = map->tree;
    grid->area = area;
    pb_status status = read_orientation(tree, grid, scene->source->reading, scene->error);
    if (status != PB_OK)
        return status;
    if (grid->shape == PB_HEXAGONS && scene->subdivide > 1)
        return pb_fail_at(scene->error, PB_ERR_ARGUMENT, tree->path, 0,
                          "`subdivide` does not apply to hexagons");
    if (scene->joins && !grid->has_size)
        return pb_node_fail(tree, tree->root, scene->error,
                            "a map in a world needs a tilewidth and a tileheight");
    pb_tile_area cells = bounds_of(grid);
    grid->left = cells.x;
    grid->top = cells.y;
    level.moves = grid->shape == PB_HEXAGONS ? hex_moves(grid) : 0;
    if (grid->shape == PB_HEXAGONS)
        level.tip = fmax(0, ((grid->columns ? grid->tile.x : grid->tile.y) / grid->pitch - 1) / 2);
    level.to_cells = pb_affine_then(screen_to_tiles(grid),
                                    pb_affine_shift((pb_xy){(double)-cells.x, (double)-cells.y}));
    if (grid->shape == PB_DIAMONDS) { /* a world places it by its left corner, not its top */
        double rows = 0;
        status = pb_child_pixels(tree, tree->root, "height", &rows, scene->error);
        level.position.x += rows * grid->tile.x / 2;
    }
    if (grid->shape == PB_STAGGERED && !scene->joins)
        note_turn(grid, scene->source->reading);
    if (status == PB_OK)
        status = pb_scene_add_level(scene, level, cells.width, cells.height);
    if (status == PB_OK && grid->shape != PB_STAGGERED) {
        pb_scene_paint(scene, 0, 0, (area.width + area.height) * scene->subdivide, PB_CODE_EMPTY);
        return PB_OK;
    }
    for (int64_t row = 0; status == PB_OK && row < area.height; row++) {
        for (int64_t column = 0, side = scene->subdivide; column < area.width; column++) {
            int64_t x = area.x + column, y = area.y + row;
            pb_tiled_cell(grid, &x, &y);
            pb_scene_paint(scene, x * side, y * side, side, PB_CODE_EMPTY);
        }
    }
    return status;
}
