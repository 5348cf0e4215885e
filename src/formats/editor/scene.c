/* Keeps a scene's levels and costs, and joins the levels into one grid by their positions. */
#include "formats/editor/scene.h"

#include <inttypes.h>
#include <pathbake/layers.h>
#include <stdarg.h>

enum { MOST_SUBDIVISIONS = 64 };
#define MOST_WORK (8 * (uint64_t)PB_MAX_LAYER_CELLS)
#define MOST_PIXELS 1e9

bool pb_parse_pixels(pb_span text, double *value) {
    pb_number number;
    if (!pb_parse_number(pb_span_trim(text), &number) || !(fabs(number.value) <= MOST_PIXELS))
        return false;
    *value = number.value;
    return true;
}

pb_status pb_child_pixels(const pb_tree *tree, const pb_node *node, const char *name, double *value,
                          pb_error *error) {
    const char *text = pb_child_text(node, name);
    if (text && !pb_parse_pixels(pb_span_of(text), value))
        return pb_node_fail(tree, node, error, "'%s' is %s; expected a number from -1e9 to 1e9",
                            name, pb_quoted(pb_span_of(text)).text);
    return PB_OK;
}

pb_status pb_child_pixel_pair(const pb_tree *tree, const pb_node *node, const char *x,
                              const char *y, pb_xy *pair, pb_error *error) {
    pb_status status = pb_child_pixels(tree, node, x, &pair->x, error);
    return status == PB_OK ? pb_child_pixels(tree, node, y, &pair->y, error) : status;
}

pb_status pb_scene_begin(pb_editor_scene *scene, const char *path, const pb_read_options *options,
                         pb_map_source *source, pb_error *error) {
    *scene = (pb_editor_scene){.path = path, .options = options, .source = source, .error = error};
    scene->subdivide = options->subdivide ? options->subdivide : 1;
    if (scene->subdivide > MOST_SUBDIVISIONS)
        return pb_fail(error, PB_ERR_ARGUMENT, "`subdivide` must be from 1 to %d, not %" PRIu32,
                       MOST_SUBDIVISIONS, scene->subdivide);
    for (size_t i = 0; i < options->layer_count; i++)
        if (!options->layers || !options->layers[i])
            return pb_fail(error, PB_ERR_ARGUMENT, "the name of layer %zu is NULL", i);
    double *costs = pb_list_extend(&scene->costs, PB_CODE_PLAIN + 1, sizeof *costs);
    if (!costs)
        return pb_fail_memory(error);
    costs[PB_CODE_OUTSIDE] = costs[PB_CODE_WALL] = 0;
    costs[PB_CODE_EMPTY] = costs[PB_CODE_PLAIN] = 1;
    return PB_OK;
}

pb_status pb_scene_spend(pb_editor_scene *scene, uint64_t work) {
    scene->work += work;
    if (scene->work <= MOST_WORK)
        return PB_OK;
    return pb_fail_at(scene->error, PB_ERR_LIMIT, scene->path, 0,
                      "its layers and shapes are past the limit of %" PRIu64 " cells in all",
                      MOST_WORK);
}

const char *pb_scene_text(pb_editor_scene *scene, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    char **kept = pb_list_extend(&scene->texts, 1, sizeof *kept);
    if (kept && (*kept = malloc(strlen(text) + 1)))
        return memcpy(*kept, text, strlen(text) + 1);
    scene->source->reading->incomplete = true;
    return "";
}

pb_status pb_scene_add_level(pb_editor_scene *scene, pb_level level, int64_t width,
                             int64_t height) {
    pb_map_source measured;
    double parts = scene->subdivide;
    pb_status status = pb_set_layer_size(scene->path, width, height, &measured, scene->error);
    if (status != PB_OK)
        return status;
    level.width = width * scene->subdivide;
    level.height = height * scene->subdivide;
    level.to_cells = pb_affine_then(level.to_cells, (pb_affine){{parts, 0}, {0, parts}, {0, 0}});
    status = pb_set_layer_size(scene->path, level.width, level.height, &measured, scene->error);
    if (status == PB_OK)
        status = pb_scene_spend(scene, measured.layout.sites);
    if (status != PB_OK)
        return status;
    level.cells = calloc(measured.layout.sites, sizeof *level.cells);
    if (!level.cells || !pb_list_extend(&scene->levels, 1, sizeof level)) {
        free(level.cells);
        return pb_fail_memory(scene->error);
    }
    *pb_scene_level(scene) = level;
    return PB_OK;
}

pb_status pb_scene_price(pb_editor_scene *scene, pb_palette *palette, bool last) {
    palette->keys_used = scene->keys_used;
    palette->more_follow = !last;
    pb_kind *empty;
    pb_status status = pb_palette_kind(palette, scene->path, 0, &empty, scene->error);
    if (status == PB_OK)
        status = pb_palette_price(palette, scene->options->terrain, scene->source->reading,
                                  scene->error);
    if (status == PB_OK)
        ((double *)scene->costs.items)[PB_CODE_EMPTY] = empty->cost;
    scene->keys_used = palette->keys_used;
    scene->palettes++;
    return status;
}

pb_status pb_scene_code(pb_editor_scene *scene, double cost, uint32_t *code) {
    enum { SHARED_CODES = 256 }; /* with more, the grid is one of costs anyway */
    const double *costs = scene->costs.items;
    *code = PB_CODE_WALL;
    if (cost == 0)
        return PB_OK;
    for (*code = PB_CODE_PLAIN + 1; *code < scene->costs.count && *code < SHARED_CODES; ++*code)
        if (costs[*code] == cost)
            return PB_OK;
    *code = (uint32_t)scene->costs.count;
    double *added = pb_list_extend(&scene->costs, 1, sizeof *added);
    if (!added)
        return pb_fail_memory(scene->error);
    *added = cost;
    return PB_OK;
}

void pb_scene_paint(const pb_editor_scene *scene, int64_t x, int64_t y, int64_t side,
                    uint32_t code) {
    const pb_level *level = pb_scene_level(scene);
    for (int64_t row = y > 0 ? y : 0; row < y + side && row < level->height; row++) {
        uint32_t *cells = level->cells + row * level->width;
        for (int64_t column = x > 0 ? x : 0; column < x + side && column < level->width; column++)
            if (code == PB_CODE_EMPTY || cells[column] == PB_CODE_EMPTY ||
                (code != PB_CODE_PLAIN && cells[column] > PB_CODE_WALL))
                cells[column] = code;
    }
}

pb_site pb_scene_site(const pb_editor_scene *scene, const pb_level *level, int64_t x, int64_t y) {
    return pb_layer_site(&scene->source->layout, level->left + x, level->top + y, level->floor);
}

/* Sets the level's corner in the world's cells. A world may lie between cells as a whole, so
 * positions count from the first level's. */
static pb_status place_level(pb_editor_scene *scene, const pb_level *first, pb_level *level) {
    const pb_affine *own = &level->to_cells, *wanted = &first->to_cells;
    if (!pb_xy_equal(own->x, wanted->x) || !pb_xy_equal(own->y, wanted->y) ||
        !level->moves != !first->moves)
        return pb_fail_at(
            scene->error, PB_ERR_FORMAT, scene->path, 0,
            "the levels %s and %s can't be joined: their cells differ in size or shape",
            pb_quoted(pb_span_of(first->name)).text, pb_quoted(pb_span_of(level->name)).text);
    pb_xy corner = pb_xy_sub(pb_affine_point(wanted, pb_xy_sub(level->position, first->position)),
                             own->origin);
    pb_xy whole = {floor(corner.x + 0.5), floor(corner.y + 0.5)};
    if (pb_xy_distance2(corner, whole) > 1e-9)
        pb_note_warning(scene->source->reading,
                        "the level %s lies between cells, and is moved to the nearest",
                        pb_quoted(pb_span_of(level->name)).text);
    level->left = (int64_t)whole.x;
    level->top = (int64_t)whole.y;
    return PB_OK;
}

static int compare_depths(const void *a, const void *b) {
    int64_t left = (*(pb_level *const *)a)->depth, right = (*(pb_level *const *)b)->depth;
    return (left > right) - (left < right);
}

/* Each depth that has a level is a floor, from the lowest up. Returns 0 when out of memory. */
static uint32_t number_floors(pb_editor_scene *scene) {
    size_t count = scene->levels.count;
    pb_level **sorted = calloc(count + 1, sizeof(pb_level *));
    if (!sorted)
        return 0;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (pb_level *)scene->levels.items + i;
    qsort(sorted, count, sizeof(pb_level *), compare_depths);
    pb_names depths = {0};
    for (size_t i = 0; i < count; i++) {
        if (!i || sorted[i]->depth != sorted[i - 1]->depth)
            pb_names_add(&depths, "%" PRId64, sorted[i]->depth);
        sorted[i]->floor = (int64_t)depths.count - 1;
    }
    if (depths.count > 1)
        pb_note(scene->source->reading, "depths", "%s", depths.text);
    free(sorted);
    return (uint32_t)depths.count;
}

/* The layout of hexes that a level's rows or columns have, counted from the joined map's first. */
static pb_moves joined_moves(const pb_level *level) {
    bool columns = level->moves >= PB_MOVES_HEX_ODD_Q;
    bool swapped = level->moves && (columns ? level->left : level->top) % 2 != 0;
    return (pb_moves)(level->moves ^ swapped); /* the odd and even layouts differ in bit 0 */
}

/* Moves the levels so that the map starts at 0,0, and says where each now lies. */
static pb_status shift_levels(pb_editor_scene *scene, int64_t left, int64_t top, bool has_floors) {
    pb_level *levels = scene->levels.items;
    pb_names corners = {0};
    for (size_t i = 0; i < scene->levels.count; i++) {
        pb_level *level = &levels[i];
        level->left -= left;
        level->top -= top;
        if (joined_moves(level) != joined_moves(levels))
            return pb_fail_at(scene->error, PB_ERR_FORMAT, scene->path, 0,
                              "the hexagons of the level %s do not mesh with those of %s",
                              pb_quoted(pb_span_of(level->name)).text,
                              pb_quoted(pb_span_of(levels->name)).text);
        char floor[PB_INTEGER_TEXT_SIZE + 2] = "";
        if (has_floors)
            snprintf(floor, sizeof floor, ",%" PRId64, level->floor);
        pb_names_add(&corners, "'%.128s' at %" PRId64 ",%" PRId64 "%s", level->name, level->left,
                     level->top, floor);
    }
    scene->source->moves = joined_moves(levels);
    if (scene->joins)
        pb_note(scene->source->reading, "levels", "%s", corners.text);
    return PB_OK;
}

static pb_status lay_out(pb_editor_scene *scene) {
    pb_level *levels = scene->levels.items;
    pb_layout *layout = &scene->source->layout;
    int64_t left = 0, top = 0, right = 0, bottom = 0;
    for (size_t i = 0; i < scene->levels.count; i++) {
        pb_level *level = &levels[i];
        pb_status status = place_level(scene, levels, level);
        if (status != PB_OK)
            return status;
        left = level->left < left ? level->left : left;
        top = level->top < top ? level->top : top;
        right = level->left + level->width > right ? level->left + level->width : right;
        bottom = level->top + level->height > bottom ? level->top + level->height : bottom;
    }
    uint32_t floors = number_floors(scene);
    if (!floors)
        return pb_fail_memory(scene->error);
    pb_status status = shift_levels(scene, left, top, floors > 1);
    if (status == PB_OK)
        status =
            pb_set_layer_size(scene->path, right - left, bottom - top, scene->source, scene->error);
    if (status != PB_OK || floors == 1)
        return status;
    status = pb_scene_spend(scene, (uint64_t)layout->sites * floors);
    return status == PB_OK
               ? pb_floors_layout(layout->width, layout->height, floors, layout, scene->error)
               : status;
}

/* Where levels overlap, a wall in either is one. */
static uint32_t *merge_levels(pb_editor_scene *scene) {
    pb_level *levels = scene->levels.items;
    uint32_t *cells = levels->cells;
    if (scene->levels.count == 1) {
        levels->cells = NULL;
        return cells;
    }
    cells = calloc(scene->source->layout.sites, sizeof *cells);
    for (int walls = 0; cells && walls < 2; walls++) {
        for (const pb_level *level = levels; level < levels + scene->levels.count; level++) {
            for (int64_t y = 0; y < level->height; y++) {
                uint32_t *row = cells + pb_scene_site(scene, level, 0, y);
                const uint32_t *own = level->cells + y * level->width;
                for (int64_t x = 0; x < level->width; x++)
                    if (own[x] != PB_CODE_OUTSIDE && walls == (own[x] == PB_CODE_WALL))
                        row[x] = own[x];
            }
        }
    }
    return cells;
}

static pb_status paint_source(const pb_editor_scene *scene, uint32_t *cells) {
    pb_map_source *source = scene->source;
    pb_palette palette = {0};
    pb_status status =
        pb_palette_count(&palette, scene->path, cells, source->layout.sites, scene->error);
    for (size_t i = 0; i < palette.kinds.count; i++) {
        pb_kind *kind = (pb_kind *)palette.kinds.items + i;
        kind->cost = ((const double *)scene->costs.items)[kind->value];
        kind->id = -1;
        kind->name = kind->value == PB_CODE_OUTSIDE ? "outside"
                     : kind->value == PB_CODE_EMPTY ? "empty"
                                                    : "filled";
    }
    if (status == PB_OK && scene->palettes != 1) /* no one palette's list tells the whole */
        status = pb_palette_price(&palette, NULL, source->reading, scene->error);
    palette.repriced = scene->options->terrain != NULL;
    if (status == PB_OK)
        status = pb_palette_paint(&palette, cells, source, scene->error);
    pb_palette_free(&palette);
    return status;
}

static pb_status join(pb_editor_scene *scene) {
    pb_reading *reading = scene->source->reading;
    if (scene->options->solid && !scene->solid_is_known)
        return pb_fail_at(scene->error, PB_ERR_ARGUMENT, scene->path, 0,
                          "`solid`: no tile, layer or object has a property called %s",
                          pb_quoted(pb_span_of(scene->options->solid)).text);
    pb_status status = lay_out(scene);
    if (status != PB_OK)
        return status;
    uint32_t *cells = merge_levels(scene);
    if (!cells)
        return pb_fail_memory(scene->error);
    if (scene->subdivide > 1)
        pb_note_number(reading, "subdivide", scene->subdivide);
    if (scene->blocking.count)
        pb_note(reading, "blocked_by", "%s", scene->blocking.text);
    status = pb_scene_connect(scene, cells);
    if (scene->unused.count)
        pb_note(reading, "not_used", "%s", scene->unused.text);
    if (status == PB_OK)
        status = paint_source(scene, cells);
    free(cells);
    return status;
}

pb_status pb_scene_end(pb_editor_scene *scene, pb_status status) {
    if (status == PB_OK)
        status = join(scene);
    if (scene->source->reading
            ->incomplete) /* a text was lost, which may be the cause of an error */
        status = pb_fail_memory(scene->error);
    for (size_t i = 0; i < scene->levels.count; i++)
        free(((pb_level *)scene->levels.items)[i].cells);
    for (size_t i = 0; i < scene->texts.count; i++)
        free(((char **)scene->texts.items)[i]);
    const pb_list lists[] = {scene->levels,  scene->costs,     scene->markers, scene->door_cells,
                             scene->outline, scene->crossings, scene->texts};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i].items);
    return status;
}
