/* Reads the IntGrid layers of an LDtk level as its cells. */
#include "formats/editor/ldtk.h"

typedef struct level_reader {
    pb_editor_scene *scene;
    const pb_tree *project, *tree;
    const pb_node *level;
    pb_list taken; /* const pb_node *: the layers that block */
} level_reader;

/* Gives the values the names that the project's definition of the layer has for them. */
static pb_status name_values(const level_reader *reader, const char *layer, pb_palette *palette) {
    const pb_node *definition = pb_child(pb_child(reader->project->root, "defs"), "layers");
    while (definition && !pb_child_is(definition, "identifier", layer))
        definition = pb_namesake(definition);
    int64_t place = 1; /* which is the value, in a project too old to give that */
    for (const pb_node *entry = pb_child(definition, "intGridValues"); entry;
         entry = pb_namesake(entry), place++) {
        const char *text = pb_child_text(entry, "value");
        int64_t value = place;
        if ((text && !pb_parse_integer(pb_span_of(text), &value)) || value < 1 ||
            value > UINT32_MAX)
            continue;
        pb_kind *kind;
        pb_status status = pb_palette_kind(palette, reader->project->path, (uint32_t)value, &kind,
                                           reader->scene->error);
        if (status != PB_OK)
            return status;
        kind->name = pb_child_text(entry, "identifier");
    }
    return PB_OK;
}

/* Before LDtk 0.8 a layer lists only its filled cells, and counts their values from 0. */
static pb_status parse_old_values(const pb_tree *tree, const pb_node *first, uint32_t *cells,
                                  size_t count, pb_error *error) {
    pb_status status = PB_OK;
    for (const pb_node *cell = first; cell && status == PB_OK; cell = pb_namesake(cell)) {
        int64_t site, value;
        status = pb_child_integer(tree, cell, "coordId", 0, (int64_t)count - 1, &site, error);
        if (status == PB_OK)
            status = pb_child_integer(tree, cell, "v", -1, UINT32_MAX - 1, &value, error);
        if (status == PB_OK && cells)
            cells[site] = (uint32_t)(value + 1);
    }
    return status;
}

static const char *name_of(const pb_node *layer) {
    const char *name = pb_child_text(layer, "__identifier");
    return name ? name : "";
}

static bool is_int_grid(const pb_node *layer) {
    return pb_child_is(layer, "__type", "IntGrid");
}

static pb_status parse_values(const level_reader *reader, const pb_node *layer, uint32_t *cells,
                              size_t count) {
    pb_error *error = reader->scene->error;
    const char *version = pb_child_text(reader->project->root, "jsonVersion");
    const pb_node *values = pb_child(layer, "intGridCsv"), *old = pb_child(layer, "intGrid");
    if (!values && (old || (version && version[0] == '0'))) /* an empty list leaves no node */
        return parse_old_values(reader->tree, old, cells, count, error);
    pb_status status;
    if (pb_namesake(values))
        status = pb_fail(error, PB_ERR_FORMAT, "its values must be whole numbers");
    else
        status = pb_parse_cells(values ? values->text : NULL, cells, count, error);
    if (status != PB_OK)
        pb_prefix_error(error, "%s: intGridCsv of layer %s", reader->tree->path,
                        pb_quoted(pb_span_of(name_of(layer))).text);
    return status;
}

pb_status pb_ldtk_measure_layer(const pb_tree *tree, const pb_node *layer, pb_xy *offset,
                                double *side, pb_error *error) {
    *offset = (pb_xy){0, 0};
    *side = 1;
    pb_status status = pb_child_pixels(tree, layer, "__gridSize", side, error);
    if (status == PB_OK && *side < 1)
        return pb_node_fail(tree, layer, error, "the layer %s has a __gridSize below 1",
                            pb_quoted(pb_span_of(name_of(layer))).text);
    return status == PB_OK ? pb_child_pixel_pair(tree, layer, "__pxTotalOffsetX",
                                                 "__pxTotalOffsetY", offset, error)
                           : status;
}

typedef struct layer_grid {
    int64_t width, height;
    pb_xy offset;
    double side;
} layer_grid;

static pb_status measure(const level_reader *reader, const pb_node *layer, layer_grid *grid) {
    const pb_tree *tree = reader->tree;
    pb_error *error = reader->scene->error;
    pb_map_source measured;
    pb_status status = pb_child_integer(tree, layer, "__cWid", 1, INT64_MAX, &grid->width, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, layer, "__cHei", 1, INT64_MAX, &grid->height, error);
    if (status == PB_OK)
        status = pb_set_layer_size(tree->path, grid->width, grid->height, &measured, error);
    if (status == PB_OK && is_int_grid(layer)) /* the size may be a lie */
        status = parse_values(reader, layer, NULL, measured.layout.sites);
    return status == PB_OK ? pb_ldtk_measure_layer(tree, layer, &grid->offset, &grid->side, error)
                           : status;
}

static pb_status paint_values(pb_editor_scene *scene, const layer_grid *grid,
                              const pb_palette *palette, const uint32_t *cells, size_t *blockers) {
    const pb_affine *to_cells = &pb_scene_level(scene)->to_cells;
    pb_xy corner = pb_affine_point(to_cells, grid->offset);
    int64_t left = llround(corner.x), top = llround(corner.y);
    int64_t side = llround(grid->side * to_cells->x.x);
    const pb_kind *kinds = palette->kinds.items;
    uint32_t *codes = calloc(palette->kinds.count, sizeof *codes);
    pb_status status = codes ? PB_OK : pb_fail_memory(scene->error);
    for (size_t i = 1; status == PB_OK && i < palette->kinds.count; i++) {
        status = pb_scene_code(scene, kinds[i].cost, &codes[i]);
        *blockers += kinds[i].cost > 0 ? 0 : kinds[i].cells;
    }
    for (int64_t y = 0; status == PB_OK && y < grid->height; y++)
        for (int64_t x = 0; x < grid->width; x++, cells++)
            if (*cells)
                pb_scene_paint(scene, left + x * side, top + y * side, side, codes[*cells]);
    free(codes);
    return status;
}

static pb_status read_values(const level_reader *reader, const pb_node *layer, bool last,
                             size_t *blockers) {
    pb_editor_scene *scene = reader->scene;
    const pb_level *level = pb_scene_level(scene);
    layer_grid grid;
    pb_status status = measure(reader, layer, &grid);
    if (status != PB_OK)
        return status;
    size_t count = (size_t)(grid.width * grid.height);
    double side = grid.side * level->to_cells.x.x;
    if (fabs(side - round(side)) > 1e-6)
        return pb_node_fail(reader->tree, layer, scene->error,
                            "the cells of layer %s are no whole number of the smallest; set "
                            "`subdivide` so that they are",
                            pb_quoted(pb_span_of(name_of(layer))).text);
    status = pb_scene_spend(scene, count + (uint64_t)(level->width * level->height));
    if (status != PB_OK)
        return status;
    uint32_t *cells = calloc(count, sizeof *cells);
    if (!cells)
        return pb_fail_memory(scene->error);
    pb_palette palette = {0};
    status = parse_values(reader, layer, cells, count);
    if (status == PB_OK)
        status = pb_palette_count(&palette, reader->tree->path, cells, count, scene->error);
    if (status == PB_OK)
        status = name_values(reader, name_of(layer), &palette);
    if (status == PB_OK)
        status = pb_scene_price(scene, &palette, last);
    if (status == PB_OK)
        status = paint_values(scene, &grid, &palette, cells, blockers);
    pb_palette_free(&palette);
    free(cells);
    return status;
}

static void offer_layers(const level_reader *reader, const char *type, pb_choice *choice) {
    for (const pb_node *layer = pb_child(reader->level, "layerInstances"); layer;
         layer = pb_namesake(layer))
        if (pb_child_is(layer, "__type", type))
            pb_choice_offer(choice, layer, "", name_of(layer));
}

static pb_status take(level_reader *reader, const pb_node *layer) {
    const pb_node **taken = pb_list_extend(&reader->taken, 1, sizeof(pb_node *));
    if (!taken)
        return pb_fail_memory(reader->scene->error);
    *taken = layer;
    return PB_OK;
}

/* Without a name, it takes the only IntGrid layer, or those of several whose names say wall. */
static pb_status take_layer(level_reader *reader, const char *wanted) {
    pb_editor_scene *scene = reader->scene;
    pb_choice choice = {.noun = wanted ? "layer" : "IntGrid layer", .option = "`layer`"};
    choice.wanted = wanted;
    offer_layers(reader, "IntGrid", &choice);
    if (wanted && !choice.chosen)
        offer_layers(reader, "Entities", &choice);
    pb_note(scene->source->reading, "layer", "%s", choice.name);
    pb_note(scene->source->reading, "layers", "%s", choice.all.text);
    pb_status status = PB_OK;
    for (const pb_node *layer = pb_child(reader->level, "layerInstances");
         !wanted && layer && status == PB_OK; layer = pb_namesake(layer)) {
        if (!is_int_grid(layer) || !pb_name_says(name_of(layer), PB_WALL_WORDS))
            continue;
        pb_note(scene->source->reading, "layer", "%s", name_of(layer));
        status = take(reader, layer);
        if (status == PB_OK) /* each layer is later sought among them */
            status = pb_scene_spend(scene, 64 * (uint64_t)choice.all.count);
    }
    if (status != PB_OK || (!wanted && reader->taken.count))
        return status;
    status = pb_choice_settle(&choice, reader->tree->path, scene->error);
    return status == PB_OK ? take(reader, choice.chosen) : status;
}

static bool is_taken(const level_reader *reader, const pb_node *layer) {
    for (size_t i = 0; i < reader->taken.count; i++)
        if (((const pb_node **)reader->taken.items)[i] == layer)
            return true;
    return false;
}

/* The level has the cells of the finest layer that is taken. */
static pb_status add_level(const level_reader *reader, pb_level level) {
    pb_editor_scene *scene = reader->scene;
    layer_grid finest = {.side = INFINITY};
    for (size_t i = 0; i < reader->taken.count; i++) {
        layer_grid grid;
        pb_status status = measure(reader, ((const pb_node **)reader->taken.items)[i], &grid);
        if (status != PB_OK)
            return status;
        finest = grid.side < finest.side ? grid : finest;
    }
    double per = 1 / finest.side;
    level.to_cells =
        (pb_affine){{per, 0}, {0, per}, {-finest.offset.x * per, -finest.offset.y * per}};
    pb_status status = pb_scene_add_level(scene, level, finest.width, finest.height);
    if (status == PB_OK)
        pb_scene_paint(scene, 0, 0, (finest.width + finest.height) * scene->subdivide,
                       PB_CODE_EMPTY);
    return status;
}

/* A world's levels all have the same layers, so only the first lists them. */
static void note_layer(pb_editor_scene *scene, const pb_node *layer, size_t blockers,
                       bool is_used) {
    if (scene->levels.count > 1)
        return;
    if (!is_used)
        pb_names_add(&scene->unused, "'%s'", name_of(layer));
    else if (scene->joins && is_int_grid(layer))
        pb_names_add(&scene->blocking, "'%s'", name_of(layer));
    else if (blockers)
        pb_names_add(&scene->blocking, "'%s' (%zu)", name_of(layer), blockers);
}

/* LDtk lists the top layer first, and that is to be painted last. */
static pb_status read_layers(const level_reader *reader, bool last) {
    pb_editor_scene *scene = reader->scene;
    pb_list list = {0};
    const pb_node *top_grid = NULL;
    pb_status status = PB_OK;
    for (const pb_node *layer = pb_child(reader->level, "layerInstances"); layer && status == PB_OK;
         layer = pb_namesake(layer)) {
        const pb_node **added = pb_list_extend(&list, 1, sizeof(pb_node *));
        if (added)
            *added = layer;
        else
            status = pb_fail_memory(scene->error);
        if (!top_grid && is_int_grid(layer) && is_taken(reader, layer))
            top_grid = layer;
    }
    for (size_t i = list.count; status == PB_OK && i-- > 0;) {
        const pb_node *layer = ((const pb_node **)list.items)[i];
        size_t blockers = 0;
        bool taken = is_taken(reader, layer), has_markers = false;
        if (is_int_grid(layer) && taken)
            status = read_values(reader, layer, last && layer == top_grid, &blockers);
        else if (pb_child_is(layer, "__type", "Entities"))
            status =
                pb_ldtk_read_entities(scene, reader->tree, layer, taken, &blockers, &has_markers);
        if (!scene->joins || !pb_child_is(layer, "__type", "Entities"))
            note_layer(scene, layer, blockers, taken || has_markers);
    }
    free(list.items);
    pb_palette none = {0}; /* so that `terrain` is still checked */
    if (status == PB_OK && !top_grid)
        status = pb_scene_price(scene, &none, last);
    pb_palette_free(&none);
    return status;
}

pb_status pb_ldtk_add_level(pb_editor_scene *scene, const pb_tree *project, const pb_tree *tree,
                            const pb_node *node, pb_level level, bool last) {
    level_reader reader = {scene, project, tree, node, {0}};
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && (!i || pb_named_layer(scene->options, i)); i++)
        status = take_layer(&reader, pb_named_layer(scene->options, i));
    if (status == PB_OK)
        status = add_level(&reader, level);
    if (status == PB_OK)
        status = read_layers(&reader, last);
    free(reader.taken.items);
    return status;
}
