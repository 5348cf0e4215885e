/* Reads a Tiled map as a level: chooses the layers that block, and lays their tiles on its cells.
 */
#include "formats/editor/tiled.h"

#include <inttypes.h>

#include "base/path.h"

/* What a kind of tile does, besides what the palette says. */
typedef struct tile_role {
    const pb_tileset *set;
    const pb_tile *tile;
    bool is_in_wall_layer;
    bool is_solid;   /* in any layer */
    bool has_cost;   /* which holds in any layer */
    bool has_shapes; /* which block in place of its cell */
    uint32_t code;
} tile_role;

typedef struct tiled_reader {
    pb_tiled_map map;
    pb_tile_area chunks; /* of all layers, so that a cell has one name in all of them */
    pb_palette palette;
    tile_role *roles;   /* by place in the palette */
    bool reads_marks;   /* of tiles */
    size_t tile_layers; /* that are taken */
} tiled_reader;

static pb_tiled_layer *layer_at(const tiled_reader *reader, size_t index) {
    return index < reader->map.layers.count ? (pb_tiled_layer *)reader->map.layers.items + index
                                            : NULL;
}

static bool find_kind(const pb_tree *tree, const pb_node *node, pb_tiled_layer *layer) {
    static const char *const elements[] = {"layer", "objectgroup", "group", "imagelayer"};
    for (unsigned kind = 0; kind <= PB_IMAGE_LAYER; kind++) {
        layer->kind = kind;
        if (tree->is_xml ? strcmp(node->name, elements[kind]) == 0
                         : strcmp(node->name, "layers") == 0 &&
                               pb_child_is(node, "type", kind ? elements[kind] : "tilelayer"))
            return true;
    }
    return false;
}

static pb_status list_layers(tiled_reader *reader, pb_tiled_layer group) {
    pb_editor_scene *scene = reader->map.scene;
    const pb_tree *tree = reader->map.tree;
    const char *prefix = group.name ? pb_scene_text(scene, "%.250s/", group.name) : "";
    pb_status status = PB_OK;
    for (const pb_node *node = group.node->first; node && status == PB_OK; node = node->next) {
        pb_tiled_layer layer = {.node = node, .group = prefix, .is_taken = true};
        if (!find_kind(tree, node, &layer))
            continue;
        const char *name = pb_child_text(node, "name");
        const char *said = pb_tiled_solidity(scene, tree, node);
        layer.name = pb_scene_text(scene, "%s%s", prefix, name ? name : "");
        layer.is_wall = said ? pb_is_true(said)
                             : group.is_wall || pb_name_says(name, PB_WALL_WORDS) ||
                                   pb_name_says(pb_child_text(node, "class"), PB_WALL_WORDS);
        status = pb_child_pixel_pair(tree, node, "offsetx", "offsety", &layer.offset, scene->error);
        layer.offset = pb_xy_step(layer.offset, group.offset, 1);
        size_t index = reader->map.layers.count;
        if (!pb_list_extend(&reader->map.layers, 1, sizeof layer))
            return pb_fail_memory(scene->error);
        *layer_at(reader, index) = layer;
        if (status == PB_OK && layer.kind == PB_TILE_LAYER)
            status = pb_tiled_add_chunks(tree, node, &reader->chunks, scene->error);
        if (status == PB_OK && layer.kind == PB_GROUP_LAYER)
            status = list_layers(reader, layer);
        layer_at(reader, index)->end = reader->map.layers.count;
    }
    return status;
}

static void offer_layers(const tiled_reader *reader, unsigned kind, pb_choice *choice) {
    const pb_tiled_layer *layer;
    for (size_t i = 0; (layer = layer_at(reader, i)); i++)
        if (layer->kind == kind)
            pb_choice_offer(choice, layer->node, layer->group, pb_child_text(layer->node, "name"));
}

/* Tile layers answer first, then object layers, and then groups, which stand for all they hold. */
static pb_status take_layer(tiled_reader *reader, const char *wanted) {
    pb_editor_scene *scene = reader->map.scene;
    pb_choice choice = {.noun = wanted ? "layer" : "tile layer", .option = "`layer`"};
    choice.wanted = wanted;
    for (unsigned kind = 0; kind <= (wanted ? PB_GROUP_LAYER : 0) && !choice.chosen; kind++)
        offer_layers(reader, kind, &choice);
    pb_status status = pb_choice_settle(&choice, reader->map.tree->path, scene->error);
    pb_tiled_layer *layer;
    for (size_t i = 0, end = 0; status == PB_OK && (layer = layer_at(reader, i)); i++) {
        end = layer->node == choice.chosen ? layer->end : end;
        if (i >= end)
            continue;
        layer->is_taken = true;
        layer->is_wall = !wanted || !scene->options->solid || layer->kind != PB_TILE_LAYER;
    }
    return status;
}

static pb_status take_named_layers(tiled_reader *reader) {
    const pb_read_options *options = reader->map.scene->options;
    bool any = pb_named_layer(options, 0) != NULL;
    reader->reads_marks = !any || options->solid;
    for (size_t i = 0; any && layer_at(reader, i); i++)
        layer_at(reader, i)->is_taken = layer_at(reader, i)->is_wall = false;
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && pb_named_layer(options, i); i++)
        status = take_layer(reader, pb_named_layer(options, i));
    return status;
}

/* `layer` may be NULL, for the map's own size. */
static pb_status measure(const tiled_reader *reader, const pb_node *layer, pb_tile_area *area) {
    const pb_tree *tree = reader->map.tree;
    pb_error *error = reader->map.scene->error;
    pb_map_source measured;
    pb_status status = PB_OK;
    *area = reader->chunks;
    if (!area->width) {
        if (pb_is_true(pb_child_text(tree->root, "infinite")))
            return pb_node_fail(tree, tree->root, error, "the map is infinite, and has no tiles");
        const pb_node *owner = pb_child(layer, "width") ? layer : tree->root;
        status = pb_child_integer(tree, owner, "width", 1, INT64_MAX, &area->width, error);
        if (status == PB_OK)
            status = pb_child_integer(tree, owner, "height", 1, INT64_MAX, &area->height, error);
    }
    return status == PB_OK
               ? pb_set_layer_size(tree->path, area->width, area->height, &measured, error)
               : status;
}

static size_t tiles_in(const pb_tiled_layer *layer) {
    return (size_t)(layer->area.width * layer->area.height);
}

static pb_status decode_layer(tiled_reader *reader, pb_tiled_layer *layer) {
    pb_editor_scene *scene = reader->map.scene;
    const pb_tree *tree = reader->map.tree;
    pb_status status = measure(reader, layer->node, &layer->area);
    if (status == PB_OK) /* it is held until all are priced */
        status = pb_scene_spend(scene, 2 * (uint64_t)tiles_in(layer));
    if (status == PB_OK)
        status = pb_tiled_read_layer(tree, layer->node, layer->area, reader->chunks.width > 0,
                                     scene->source->reading, &layer->cells, scene->error);
    pb_kind *kind = NULL;
    for (size_t i = 0, count = tiles_in(layer); status == PB_OK && i < count; i++) {
        uint32_t gid = layer->cells[i] & PB_GID_BITS;
        if (!kind || kind->value != gid)
            status = pb_palette_kind(&reader->palette, tree->path, gid, &kind, scene->error);
        if (status != PB_OK)
            break;
        kind->cells++;
        layer->cells[i] += (uint32_t)(kind - (pb_kind *)reader->palette.kinds.items) - gid;
    }
    return status;
}

static pb_status decode_layers(tiled_reader *reader, pb_tile_area *area) {
    pb_kind *empty; /* takes place 0 */
    pb_status status = pb_palette_kind(&reader->palette, reader->map.tree->path, 0, &empty,
                                       reader->map.scene->error);
    pb_tiled_layer *layer;
    for (size_t i = 0; status == PB_OK && (layer = layer_at(reader, i)); i++) {
        if (layer->kind != PB_TILE_LAYER || !layer->is_taken)
            continue;
        status = decode_layer(reader, layer);
        reader->tile_layers++;
        *area = layer->area;
    }
    return status == PB_OK && reader->tile_layers != 1 ? measure(reader, NULL, area) : status;
}

static pb_status find_roles(tiled_reader *reader) {
    const pb_kind *kinds = reader->palette.kinds.items;
    reader->roles = calloc(reader->palette.kinds.count, sizeof *reader->roles);
    if (!reader->roles)
        return pb_fail_memory(reader->map.scene->error);
    for (size_t i = 1; i < reader->palette.kinds.count; i++) {
        tile_role *role = &reader->roles[i];
        role->set = pb_tiled_tileset_of(&reader->map, kinds[i].value);
        role->tile = pb_tiled_tile_of(role->set, kinds[i].value);
        role->is_solid = reader->reads_marks && role->tile && role->tile->is_solid;
    }
    return PB_OK;
}

/* Where there are several layers or maps, it is no surprise that one has no solid tile on it. */
static bool has_marks(const tiled_reader *reader) {
    const pb_editor_scene *scene = reader->map.scene;
    bool found = scene->options->solid ||
                 (reader->map.has_solid_tiles && (scene->joins || reader->tile_layers > 1));
    for (size_t i = 0; i < reader->palette.kinds.count; i++)
        found |= reader->roles[i].is_solid && ((pb_kind *)reader->palette.kinds.items)[i].cells;
    const pb_tiled_layer *layer;
    for (size_t i = 0; (layer = layer_at(reader, i)); i++)
        found |= layer->blockers || (layer->is_wall && layer->cells);
    return found;
}

/* Without subdivision, a tile that lies in its cell, or mostly so, blocks just that. */
static pb_status choose_shapes(const tiled_reader *reader, tile_role *role) {
    const pb_tiled_map *map = &reader->map;
    if (!role->tile || !role->tile->shapes || !map->grid.has_size || map->grid.shape == PB_HEXAGONS)
        return PB_OK;
    pb_xy size, offset;
    pb_status status = pb_tiled_measure_tile(map, role->set, role->tile, &size, &offset);
    pb_xy cell = map->grid.tile;
    bool leaves_cell = size.x > cell.x || size.y > cell.y || 2 * fabs(offset.x) > cell.x ||
                       2 * fabs(offset.y) > cell.y;
    role->has_shapes = map->scene->subdivide > 1 ||
                       (reader->reads_marks && map->grid.shape == PB_SQUARES && leaves_cell);
    return status;
}

static pb_status price_tiles(tiled_reader *reader, bool last) {
    pb_editor_scene *scene = reader->map.scene;
    pb_kind *kinds = reader->palette.kinds.items;
    const pb_tiled_layer *layer;
    for (size_t i = 0; (layer = layer_at(reader, i)); i++)
        for (size_t at = 0; layer->cells && layer->is_wall && at < tiles_in(layer); at++)
            reader->roles[layer->cells[at] & PB_GID_BITS].is_in_wall_layer = true;
    /* Where there is ground beside the walls, the key `other` means that. */
    bool keeps_walls = reader->tile_layers > 1 && !pb_named_layer(scene->options, 0);
    for (size_t i = 1; i < reader->palette.kinds.count; i++) {
        tile_role *role = &reader->roles[i];
        role->has_cost = kinds[i].priced && !role->is_solid;
        if (!role->has_cost)
            kinds[i].cost = role->is_solid || role->is_in_wall_layer ? 0 : 1;
        kinds[i].priced |= role->is_solid || (keeps_walls && role->is_in_wall_layer);
    }
    pb_status status = pb_scene_price(scene, &reader->palette, last);
    for (size_t i = 1; i < reader->palette.kinds.count && status == PB_OK; i++) {
        tile_role *role = &reader->roles[i];
        role->is_solid &= !kinds[i].is_repriced;
        role->has_cost |= kinds[i].is_repriced;
        if (kinds[i].cells)
            status = role->has_cost ? pb_scene_code(scene, kinds[i].cost, &role->code)
                                    : choose_shapes(reader, role);
    }
    return status;
}

static pb_status paint_layer(tiled_reader *reader, pb_tiled_layer *layer, pb_xy offset) {
    pb_tiled_map *map = &reader->map;
    pb_editor_scene *scene = map->scene;
    int64_t side = scene->subdivide;
    pb_xy shift = pb_affine_vector(&pb_scene_level(scene)->to_cells, offset);
    int64_t right = llround(shift.x), down = llround(shift.y);
    const uint32_t *cell = layer->cells;
    pb_status status = pb_scene_spend(scene, tiles_in(layer) * (uint64_t)(side * side));
    for (int64_t row = layer->area.y; row < layer->area.y + layer->area.height; row++) {
        for (int64_t column = layer->area.x;
             column < layer->area.x + layer->area.width && status == PB_OK; column++, cell++) {
            if (!(*cell & PB_GID_BITS))
                continue;
            const tile_role *role = &reader->roles[*cell & PB_GID_BITS];
            bool blocks = !role->has_cost && (role->is_solid || layer->is_wall);
            uint32_t code = role->has_cost                ? role->code
                            : blocks && !role->has_shapes ? PB_CODE_WALL
                                                          : PB_CODE_PLAIN;
            layer->blockers += blocks || code == PB_CODE_WALL;
            layer->has_costs |= role->has_cost;
            int64_t x = column, y = row;
            pb_tiled_cell(&map->grid, &x, &y);
            pb_scene_paint(scene, x * side + right, y * side + down, side, code);
            if (blocks && role->has_shapes)
                status = pb_tiled_block_tile(
                    map, role->set, role->tile, *cell,
                    pb_xy_step(pb_tiled_corner(&map->grid, column, row), offset, 1));
        }
    }
    return status;
}

/* A tile layer that is the whole map has nothing to be offset from. */
static pb_status paint_layers(tiled_reader *reader) {
    bool is_alone = reader->tile_layers == 1;
    pb_tiled_layer *layer;
    for (size_t i = 0; (layer = layer_at(reader, i)); i++)
        is_alone &= !layer->blockers && !layer->has_markers;
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && (layer = layer_at(reader, i)); i++) {
        pb_xy offset = layer->offset;
        if (!layer->cells)
            continue;
        if ((is_alone || reader->map.grid.shape == PB_HEXAGONS) &&
            (offset.x != 0 || offset.y != 0)) {
            pb_note(reader->map.scene->source->reading, "offset", "%g,%g pixels, not applied",
                    offset.x, offset.y);
            offset = (pb_xy){0, 0};
        }
        status = paint_layer(reader, layer, offset);
    }
    return status;
}

static void note_layers(const tiled_reader *reader) {
    pb_editor_scene *scene = reader->map.scene;
    pb_reading *reading = scene->source->reading;
    const char *in = scene->joins ? " in " : "";
    const char *level = scene->joins ? pb_scene_level(scene)->name : "";
    pb_names all = {0}, pricing = {0};
    const pb_tiled_layer *layer;
    for (size_t i = 0; (layer = layer_at(reader, i)); i++) {
        if (layer->kind > PB_OBJECT_LAYER)
            continue;
        pb_names_add(&all, "'%s'", layer->name);
        if (layer->has_costs)
            pb_names_add(&pricing, "'%s'", layer->name);
        if (layer->blockers)
            pb_names_add(&scene->blocking, "'%s'%s%s (%zu %s%s%s)", layer->name, in, level,
                         layer->blockers, layer->is_wall ? "" : "solid ",
                         layer->cells ? "tile" : "object", layer->blockers == 1 ? "" : "s");
        else if (!layer->has_costs && !layer->has_markers)
            pb_names_add(&scene->unused, "'%s'%s%s", layer->name, in, level);
        if (layer->cells && reader->tile_layers == 1 && !scene->joins)
            pb_note(reading, "layer", "%s", layer->name);
    }
    if (scene->joins)
        return;
    pb_note(reading, "layers", "%s", all.text);
    if (pricing.count && reader->tile_layers > 1)
        pb_note(reading, "priced_by", "%s", pricing.text);
    if (reader->chunks.width && reader->map.grid.shape != PB_STAGGERED) {
        pb_note_number(reading, "left", (double)reader->chunks.x);
        pb_note_number(reading, "top", (double)reader->chunks.y);
    }
}

static pb_status read_depth(const pb_tree *tree, int64_t *depth, pb_error *error) {
    const pb_node *value = pb_tiled_property(tree, tree->root, "depth");
    pb_span text = pb_span_of(value && value->text ? value->text : "0");
    if (!pb_parse_integer(text, depth))
        return pb_node_fail(tree, tree->root, error,
                            "the map's property 'depth' is %s; expected a whole number",
                            pb_quoted(text).text);
    return PB_OK;
}

static pb_status read_map(tiled_reader *reader, pb_level level, bool last) {
    pb_tiled_map *map = &reader->map;
    pb_editor_scene *scene = map->scene;
    pb_tile_area area = {0};
    pb_status status = list_layers(reader, (pb_tiled_layer){.node = map->tree->root});
    if (status == PB_OK && scene->joins)
        status = read_depth(map->tree, &level.depth, scene->error);
    if (status == PB_OK)
        status = take_named_layers(reader);
    if (status == PB_OK)
        status = decode_layers(reader, &area);
    if (status == PB_OK)
        status = pb_tiled_read_tilesets(map);
    if (status == PB_OK)
        status = pb_tiled_add_level(map, area, level);
    for (size_t i = 0; status == PB_OK && layer_at(reader, i); i++)
        if (layer_at(reader, i)->kind == PB_OBJECT_LAYER)
            status = pb_tiled_read_objects(map, layer_at(reader, i));
    if (status == PB_OK)
        status = pb_tiled_name_kinds(map, &reader->palette);
    if (status == PB_OK)
        status = find_roles(reader);
    bool is_marked = status == PB_OK && (pb_named_layer(scene->options, 0) || has_marks(reader));
    scene->has_marks |= is_marked;
    if (status == PB_OK && !is_marked && !scene->needs_marks)
        status = take_layer(reader, NULL);
    if (status == PB_OK)
        status = price_tiles(reader, last);
    if (status == PB_OK)
        status = paint_layers(reader);
    if (status == PB_OK)
        note_layers(reader);
    return status;
}

pb_status pb_tiled_add_map(pb_editor_scene *scene, const pb_tree *tree, pb_level level, bool last) {
    tiled_reader reader = {.map = {.scene = scene, .tree = tree}};
    pb_status status = read_map(&reader, level, last);
    for (size_t i = 0; layer_at(&reader, i); i++)
        free(layer_at(&reader, i)->cells);
    free(reader.map.layers.items);
    free(reader.roles);
    pb_palette_free(&reader.palette);
    pb_tiled_free_files(&reader.map);
    return status;
}

pb_status pb_read_tiled(const pb_tree *tree, const pb_read_options *options, pb_map_source *source,
                        pb_error *error) {
    pb_note(source->reading, "format", "Tiled map (%s)", tree->is_xml ? "XML" : "JSON");
    if (options->level)
        return pb_fail_at(error, PB_ERR_ARGUMENT, tree->path, 0,
                          "`level` is for LDtk projects and Tiled worlds, not one Tiled map");
    pb_editor_scene scene;
    pb_status status = pb_scene_begin(&scene, tree->path, options, source, error);
    if (status == PB_OK)
        status = pb_tiled_add_map(&scene, tree, (pb_level){.name = pb_last_name(tree->path)}, true);
    return pb_scene_end(&scene, status);
}
