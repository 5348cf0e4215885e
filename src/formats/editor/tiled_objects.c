/* Reads Tiled's objects, in layers and in tiles, as outlines on the screen. */
#include <inttypes.h>

#include "formats/editor/tiled.h"

/* An object takes what it does not say itself from its template, and then from its tile. */
enum { OWN, TEMPLATE, TILE, SOURCES };

typedef struct object {
    pb_tiled_map *map;
    const pb_tree *trees[SOURCES];
    const pb_node *nodes[SOURCES]; /* NULL where there is none */
    pb_xy at, size;
    double rotation;
    uint32_t gid;
    const pb_tileset *set;
    const pb_tile *tile;
    pb_tileset template_set;
} object;

typedef enum outline_kind { SPOT, LINE, POLYGON } outline_kind;

/* JSON says "ellipse": true where XML has an element. */
static bool has(const pb_node *node, const char *name) {
    return pb_child(node, name) && !pb_child_is(node, name, "false");
}

static const char *text_of(const object *item, const char *name) {
    const char *text = pb_child_text(item->nodes[OWN], name);
    text = text ? text : pb_child_text(item->nodes[TEMPLATE], name);
    return text && *text ? text : NULL;
}

static pb_status read_numbers(object *item) {
    pb_error *error = item->map->scene->error;
    pb_status status =
        pb_child_pixel_pair(item->trees[OWN], item->nodes[OWN], "x", "y", &item->at, error);
    for (int from = TEMPLATE; from >= OWN && status == PB_OK; from--) {
        const pb_tree *tree = item->trees[from];
        status =
            pb_child_pixel_pair(tree, item->nodes[from], "width", "height", &item->size, error);
        if (status == PB_OK)
            status = pb_child_pixels(tree, item->nodes[from], "rotation", &item->rotation, error);
    }
    return status;
}

/* Turns clockwise about 0,0, and then moves there. */
static pb_affine turn_about(pb_xy pivot, double degrees) {
    double angle = fmod(degrees, 360) * M_PI / 180;
    pb_xy across = {cos(angle), sin(angle)};
    return (pb_affine){across, pb_xy_left(across), pivot};
}

static pb_status read_json_points(pb_editor_scene *scene, const pb_tree *tree,
                                  const pb_node *first) {
    pb_status status = PB_OK;
    for (const pb_node *node = first; node && status == PB_OK; node = pb_namesake(node)) {
        pb_xy point = {0, 0};
        if (!pb_child(node, "x") || !pb_child(node, "y"))
            return pb_node_fail(tree, node, scene->error, "a point of its %s lacks 'x' or 'y'",
                                node->name);
        status = pb_child_pixel_pair(tree, node, "x", "y", &point, scene->error);
        if (status == PB_OK)
            status = pb_outline_add(scene, point);
    }
    return status;
}

static pb_status read_xml_points(pb_editor_scene *scene, const pb_tree *tree, const pb_node *list) {
    pb_status status = PB_OK;
    const char *text = pb_child_text(list, "points");
    for (pb_span rest = pb_span_of(text ? text : ""), word;
         status == PB_OK && (word = pb_next_word(&rest)).size;) {
        const char *comma = memchr(word.bytes, ',', word.size);
        pb_span x = {word.bytes, comma ? (size_t)(comma - word.bytes) : 0};
        pb_xy point;
        if (!comma || !pb_parse_pixels(x, &point.x) ||
            !pb_parse_pixels(pb_span_after(word, x.size + 1), &point.y))
            return pb_node_fail(tree, list, scene->error, "its %s has the point %s; expected x,y",
                                list->name, pb_quoted(word).text);
        status = pb_outline_add(scene, point);
    }
    if (status == PB_OK && !scene->outline.count)
        return pb_node_fail(tree, list, scene->error, "its %s has no points", list->name);
    return status;
}

/* Sets the scene's outline to the object's shape, before it is turned and moved. */
static pb_status trace_shape(const object *item, outline_kind *kind) {
    static const char *const shapes[] = {"polygon", "polyline", "ellipse",
                                         "capsule", "point",    "text"};
    pb_editor_scene *scene = item->map->scene;
    int from = TEMPLATE;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        from = has(item->nodes[OWN], shapes[i]) ? OWN : from;
    const pb_node *node = item->nodes[from];
    scene->outline.count = 0;
    *kind = has(node, "polyline") ? LINE : POLYGON;
    const pb_node *points = pb_child(node, shapes[*kind == LINE]);
    if (points && has(node, points->name))
        return (item->trees[from]->is_xml ? read_xml_points
                                          : read_json_points)(scene, item->trees[from], points);
    pb_xy size = item->size, radii = {0, 0};
    if (has(node, "point") || has(node, "text") || (size.x == 0 && size.y == 0)) {
        *kind = SPOT;
        return pb_outline_add(scene, (pb_xy){0, 0});
    }
    if (has(node, "ellipse"))
        radii = (pb_xy){size.x / 2, size.y / 2};
    if (has(node, "capsule"))
        radii.x = radii.y = fmin(size.x, size.y) / 2;
    return pb_outline_box(scene, size, radii);
}

pb_status pb_tiled_measure_tile(const pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                                pb_xy *size, pb_xy *offset) {
    pb_error *error = map->scene->error;
    *size = map->grid.tile;
    *offset = (pb_xy){0, 0};
    if (!set)
        return PB_OK;
    const pb_node *node = tile ? tile->node : NULL;
    const struct {
        const pb_node *node;
        const char *x, *y;
        pb_xy *pair;
    } parts[] = {{set->node, "tilewidth", "tileheight", size},
                 {pb_child(node, "image"), "width", "height", size},
                 {node, "imagewidth", "imageheight", size},
                 {node, "width", "height", size},
                 {pb_child(set->node, "tileoffset"), "x", "y", offset}};
    pb_status status = PB_OK;
    for (size_t i = 0; i < sizeof parts / sizeof *parts && status == PB_OK; i++)
        status = pb_child_pixel_pair(set->tree, parts[i].node, parts[i].x, parts[i].y,
                                     parts[i].pair, error);
    if (status == PB_OK && (size->x < 1 || size->y < 1))
        return pb_node_fail(set->tree, set->node, error, "the tileset %s has a tile of no size",
                            pb_quoted(pb_span_of(set->name)).text);
    return status;
}

/* From the pixels of a picture of this size to a box from 0,0 to 1,1, in which it is flipped. */
static pb_affine flip_into_box(pb_xy size, uint32_t flips) {
    pb_affine flip = {{1 / size.x, 0}, {0, 1 / size.y}, {0, 0}};
    if (flips & PB_FLIP_DIAGONAL)
        flip = pb_affine_then(flip, (pb_affine){{0, 1}, {1, 0}, {0, 0}});
    if (flips & PB_FLIP_HORIZONTAL)
        flip = pb_affine_then(flip, (pb_affine){{-1, 0}, {0, 1}, {1, 0}});
    if (flips & PB_FLIP_VERTICAL)
        flip = pb_affine_then(flip, (pb_affine){{1, 0}, {0, -1}, {0, 1}});
    return flip;
}

/* From a collision shape's coordinates to the pixels of its tile's picture. An isometric tileset
 * measures shapes along the axes of a diamond at the picture's bottom left. */
static pb_status project_shapes(const pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                                pb_affine *to_picture) {
    const pb_node *grid = pb_child(set->node, "grid");
    *to_picture = pb_affine_shift((pb_xy){0, 0});
    if (!pb_child_is(grid, "orientation", "isometric"))
        return PB_OK;
    pb_error *error = map->scene->error;
    pb_xy size, offset, diamond = {0, 0};
    pb_status status = pb_tiled_measure_tile(map, set, tile, &size, &offset);
    if (status == PB_OK)
        status = pb_child_pixel_pair(set->tree, grid, "width", "height", &diamond, error);
    if (status != PB_OK)
        return status;
    if (diamond.x < 1 || diamond.y < 1)
        return pb_node_fail(set->tree, grid, error, "the tileset's grid has no size");
    *to_picture = pb_tiled_diamond_axes(diamond);
    to_picture->origin = (pb_xy){diamond.x / 2, size.y - diamond.y};
    return PB_OK;
}

static pb_status block_shapes(pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                              pb_affine to_screen) {
    pb_editor_scene *scene = map->scene;
    pb_xy offset = {0, 0};
    pb_affine to_picture;
    pb_status status = project_shapes(map, set, tile, &to_picture);
    if (status == PB_OK)
        status = pb_child_pixel_pair(set->tree, tile->shapes->parent, "offsetx", "offsety", &offset,
                                     scene->error);
    pb_affine axes = {to_picture.x, to_picture.y, {0, 0}};
    for (const pb_node *node = tile->shapes; node && status == PB_OK; node = pb_namesake(node)) {
        object shape = {map, {set->tree}, {node}, .rotation = 0};
        outline_kind kind = SPOT;
        status = read_numbers(&shape);
        if (status == PB_OK)
            status = trace_shape(&shape, &kind);
        if (status == PB_OK)
            status = pb_scene_spend(scene, 16 + 4 * (uint64_t)scene->outline.count);
        pb_xy pivot = pb_xy_step(pb_affine_point(&to_picture, shape.at), offset, 1);
        pb_affine place = pb_affine_then(axes, turn_about(pivot, shape.rotation));
        pb_outline_move(scene, pb_affine_then(place, to_screen));
        if (status == PB_OK && kind != SPOT)
            status = pb_outline_cover(scene, kind == POLYGON, NULL);
    }
    if (status == PB_ERR_FORMAT)
        pb_prefix_error(scene->error, "a collision shape of tile %" PRId64, tile->id);
    return status;
}

pb_status pb_tiled_block_tile(pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                              uint32_t flips, pb_xy corner) {
    pb_xy size, offset;
    pb_status status = pb_tiled_measure_tile(map, set, tile, &size, &offset);
    if (status != PB_OK)
        return status;
    pb_xy drawn = pb_child_is(set->node, "tilerendersize", "grid") ? map->grid.tile : size;
    corner.x += offset.x * drawn.x / size.x;
    corner.y += offset.y * drawn.y / size.y;
    if (flips & PB_FLIP_DIAGONAL)
        drawn = (pb_xy){drawn.y, drawn.x};
    pb_affine place = {{drawn.x, 0}, {0, drawn.y}, {corner.x, corner.y - drawn.y}};
    return block_shapes(map, set, tile, pb_affine_then(flip_into_box(size, flips), place));
}

/* Where in its picture, from 0,0 to 1,1, a tile object has its position. */
static pb_xy anchor_of(const object *item) {
    const char *name = item->set ? pb_child_text(item->set->node, "objectalignment") : NULL;
    if (!name || strcmp(name, "unspecified") == 0)
        return (pb_xy){item->map->grid.shape == PB_DIAMONDS ? 0.5 : 0, 1};
    return (pb_xy){strstr(name, "left")    ? 0
                   : strstr(name, "right") ? 1
                                           : 0.5,
                   strstr(name, "top")      ? 0
                   : strstr(name, "bottom") ? 1
                                            : 0.5};
}

/* The map's hexagon, in a box from 0,0 to 1,1. */
static pb_status trace_hexagon(pb_editor_scene *scene, const pb_tiled_grid *grid) {
    double cut = fmax(0, 1 - grid->pitch / (grid->columns ? grid->tile.x : grid->tile.y));
    const pb_xy corners[] = {{0.5, 0}, {1, cut}, {1, 1 - cut}, {0.5, 1}, {0, 1 - cut}, {0, cut}};
    pb_status status = PB_OK;
    for (unsigned i = 0; i < 6 && status == PB_OK; i++)
        status =
            pb_outline_add(scene, grid->columns ? (pb_xy){corners[i].y, corners[i].x} : corners[i]);
    return status;
}

/* Sets the outline to a tile object's picture, the hexagon in that, or the diamond at its foot; and
 * *picture to the way from the picture's pixels to the object's. */
static pb_status trace_picture(const object *item, pb_affine *picture) {
    const pb_tiled_grid *grid = &item->map->grid;
    pb_editor_scene *scene = item->map->scene;
    pb_xy own, offset, anchor = anchor_of(item);
    pb_status status = pb_tiled_measure_tile(item->map, item->set, item->tile, &own, &offset);
    if (status != PB_OK)
        return status;
    pb_xy size = {item->size.x != 0 ? item->size.x : own.x,
                  item->size.y != 0 ? item->size.y : own.y};
    pb_xy corner = {(offset.x / own.x - anchor.x) * size.x, (offset.y / own.y - anchor.y) * size.y};
    *picture = pb_affine_then(flip_into_box(own, item->gid),
                              (pb_affine){{size.x, 0}, {0, size.y}, corner});
    pb_affine place = {{size.x, 0}, {0, size.y}, corner};
    if (grid->shape == PB_DIAMONDS || grid->shape == PB_STAGGERED) {
        pb_xy half = {size.x / 2, size.x / 2 * grid->tile.y / grid->tile.x};
        place = (pb_affine){
            half, {-half.x, half.y}, {corner.x + half.x, corner.y + size.y - 2 * half.y}};
    }
    scene->outline.count = 0;
    status = grid->shape == PB_HEXAGONS ? trace_hexagon(scene, grid)
                                        : pb_outline_box(scene, (pb_xy){1, 1}, (pb_xy){0, 0});
    pb_outline_move(scene, place);
    return status;
}

static pb_status read_template(object *item) {
    const char *name = pb_child_text(item->nodes[OWN], "template");
    if (!name)
        return PB_OK;
    pb_status status =
        pb_tiled_open(item->map, item->trees[OWN], name, "template", &item->trees[TEMPLATE]);
    if (status != PB_OK)
        return status;
    const pb_tree *tree = item->trees[TEMPLATE];
    item->nodes[TEMPLATE] = pb_child(tree->root, "object");
    if (!item->nodes[TEMPLATE])
        return pb_node_fail(tree, tree->root, item->map->scene->error,
                            "this is not a Tiled template: it has no object");
    return PB_OK;
}

/* A template counts its gid in a tileset of its own. */
static pb_status find_tile(object *item) {
    pb_tiled_map *map = item->map;
    int from = pb_child(item->nodes[OWN], "gid") ? OWN : TEMPLATE;
    if (!pb_child(item->nodes[from], "gid"))
        return PB_OK;
    const pb_tree *tree = item->trees[from];
    int64_t gid;
    pb_status status =
        pb_child_integer(tree, item->nodes[from], "gid", 0, UINT32_MAX, &gid, map->scene->error);
    item->gid = (uint32_t)gid;
    const pb_node *entry = pb_child(tree->root, "tileset");
    if (status == PB_OK && from == TEMPLATE && entry)
        status = pb_tiled_read_tileset(map, tree, entry, &item->template_set);
    if (status != PB_OK)
        return status;
    item->set = from == OWN ? pb_tiled_tileset_of(map, item->gid)
                : entry     ? &item->template_set
                            : NULL;
    item->tile = pb_tiled_tile_of(item->set, item->gid);
    item->trees[TILE] = item->set ? item->set->tree : NULL;
    item->nodes[TILE] = item->tile ? item->tile->node : NULL;
    return PB_OK;
}

static void take_properties(const object *item, int from, pb_marker *marker) {
    pb_editor_scene *scene = item->map->scene;
    const pb_node *list = pb_child(item->nodes[from], "properties");
    bool is_xml = list && item->trees[from]->is_xml;
    bool is_old = list && !is_xml && !pb_child(list, "value");
    for (const pb_node *old = is_old ? list->first : NULL; old; old = old->next)
        pb_marker_take(scene, marker, old->name, old->text, NULL);
    for (const pb_node *property = is_xml ? pb_child(list, "property") : list; property && !is_old;
         property = pb_namesake(property)) {
        const char *value = pb_child_text(property, "value");
        bool refers = value && pb_child_is(property, "type", "object");
        char id[PB_INTEGER_TEXT_SIZE + 2];
        snprintf(id, sizeof id, "#%s", refers ? value : "");
        if (!refers || strcmp(value, "0") != 0) /* which refers to none */
            pb_marker_take(scene, marker, pb_child_text(property, "name"), value,
                           refers ? id : NULL);
    }
}

static bool is_solid(const object *item, const pb_tiled_layer *layer, const char *class_name) {
    for (int from = OWN; from <= TEMPLATE && item->nodes[from]; from++) {
        const char *said =
            pb_tiled_solidity(item->map->scene, item->trees[from], item->nodes[from]);
        if (said)
            return pb_is_true(said);
    }
    return layer->is_wall || pb_name_says(class_name, PB_WALL_WORDS) ||
           (item->tile && item->tile->is_solid);
}

static pb_status place_object(const object *item, pb_tiled_layer *layer, const char *label) {
    pb_tiled_map *map = item->map;
    pb_editor_scene *scene = map->scene;
    const char *class_name = NULL, *id = text_of(item, "id"), *name = text_of(item, "name");
    for (int from = OWN; from < SOURCES && !class_name; from++)
        class_name = pb_tiled_class(item->nodes[from]);
    pb_marker marker = pb_marker_of_class(scene, class_name);
    marker.label = label;
    marker.id = id ? pb_scene_text(scene, "#%s", id) : NULL;
    marker.name = name ? pb_scene_text(scene, "%s", name) : NULL;
    for (int from = TILE; from >= OWN; from--)
        take_properties(item, from, &marker);

    layer->has_markers |= marker.is_door || marker.is_link;

    pb_xy pivot = pb_xy_step(pb_affine_point(&map->grid.to_screen, item->at), layer->offset, 1);
    pb_affine place = turn_about(pivot, item->rotation), picture = place;
    bool blocks = is_solid(item, layer, class_name) && layer->is_taken;
    /* A door is open until it is shut, and a link's end must be. */
    bool is_line = has(item->nodes[OWN], "polyline") || has(item->nodes[TEMPLATE], "polyline");
    blocks &= !marker.is_door && !(marker.is_link && (marker.target || is_line));
    pb_status status = PB_OK;
    for (int pass = !blocks; pass < 2 && status == PB_OK; pass++) {
        outline_kind kind = POLYGON;
        status = item->gid ? trace_picture(item, &picture) : trace_shape(item, &kind);
        if (status == PB_OK)
            status = pb_scene_spend(scene, 4 * (uint64_t)scene->outline.count);
        if (status != PB_OK)
            break;
        pb_outline_move(scene, item->gid ? place : pb_affine_then(map->grid.to_screen, place));
        layer->blockers += pass == 0 && kind != SPOT;
        if (pass == 1)
            status = pb_scene_add_marker(scene, marker, kind == POLYGON);
        else if (item->tile && item->tile->shapes)
            status = block_shapes(map, item->set, item->tile, pb_affine_then(picture, place));
        else if (kind != SPOT)
            status = pb_outline_cover(scene, kind == POLYGON, NULL);
    }
    return status;
}

static const char *label_of(pb_editor_scene *scene, const pb_node *node,
                            const pb_tiled_layer *layer) {
    const char *id = pb_child_text(node, "id"), *name = pb_child_text(node, "name");
    bool is_named = name && *name;
    return pb_scene_text(scene, "object %.20s%s%s%sof layer %s%s%s", id ? id : "", id ? " " : "",
                         is_named ? pb_quoted(pb_span_of(name)).text : "", is_named ? " " : "",
                         pb_quoted(pb_span_of(layer->name)).text, scene->joins ? " in " : "",
                         scene->joins ? pb_scene_level(scene)->name : "");
}

static pb_status read_object(pb_tiled_map *map, pb_tiled_layer *layer, const pb_node *node) {
    pb_editor_scene *scene = map->scene;
    const char *label = label_of(scene, node, layer);
    object item = {map, {map->tree}, {node}, .gid = 0};
    pb_status status = read_template(&item);
    if (status == PB_OK && !map->grid.has_size)
        status = pb_node_fail(map->tree, map->tree->root, scene->error,
                              "the map needs a tilewidth and a tileheight");
    if (status == PB_OK)
        status = read_numbers(&item);
    if (status == PB_OK)
        status = find_tile(&item);
    if (status == PB_OK)
        status = place_object(&item, layer, label);
    free(item.template_set.tiles.items);
    if (status != PB_ERR_FORMAT && status != PB_ERR_PATH)
        return status;
    if (!layer->is_taken && !scene->options->link_class && !scene->options->door_class) {
        pb_note_warning(scene->source->reading, "%s can't be read, and is left out", label);
        return PB_OK;
    }
    pb_prefix_error(scene->error, "%s", label);
    return status;
}

pb_status pb_tiled_read_objects(pb_tiled_map *map, pb_tiled_layer *layer) {
    pb_status status = PB_OK;
    for (const pb_node *node = pb_tiled_first(map->tree, layer->node, "object", "objects");
         node && status == PB_OK; node = pb_namesake(node))
        status = read_object(map, layer, node);
    return status;
}
