/* Reads an IntGrid layer of a level of an LDtk project as a grid. */
#include "formats/editor/choice.h"
#include "formats/grid/palette.h"

typedef struct ldtk_reader {
    const pb_tree *project;
    const pb_read_options *options;
    pb_map_source *source;
    pb_error *error;
} ldtk_reader;

static void offer_levels(const ldtk_reader *reader, const pb_node *world, const char *group,
                         pb_choice *choice) {
    for (const pb_node *level = pb_child(world, "levels"); level; level = pb_namesake(level)) {
        pb_choice_offer(choice, level, group, pb_child_text(level, "identifier"));
        pb_note_named_file(reader->source->reading, reader->project->path,
                           pb_child_text(level, "externalRelPath"));
    }
}

static pb_status choose_level(const ldtk_reader *reader, pb_choice *choice) {
    const pb_node *root = reader->project->root;
    if (pb_child(root, "layerInstances")) /* a level's own file */
        pb_choice_offer(choice, root, "", pb_child_text(root, "identifier"));
    offer_levels(reader, root, "", choice);
    for (const pb_node *world = pb_child(root, "worlds"); world; world = pb_namesake(world)) {
        const char *name = pb_child_text(world, "identifier");
        char group[sizeof choice->name];
        snprintf(group, sizeof group, "%s/", name ? name : "");
        offer_levels(reader, world, group, choice);
    }
    pb_note(reader->source->reading, "level", "%s", choice->name);
    pb_note(reader->source->reading, "levels", "%s", choice->all.text);
    return pb_choice_settle(choice, reader->project->path, reader->error);
}

/* Gives the values the names that the project's definition of the layer has for them. */
static pb_status name_values(const ldtk_reader *reader, const char *layer, pb_palette *palette) {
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
        pb_status status =
            pb_palette_kind(palette, reader->project->path, (uint32_t)value, &kind, reader->error);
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

static pb_status parse_values(const ldtk_reader *reader, const pb_tree *tree,
                              const pb_choice *layer, uint32_t *cells, size_t count) {
    pb_error *error = reader->error;
    const char *version = pb_child_text(reader->project->root, "jsonVersion");
    const pb_node *values = pb_child(layer->chosen, "intGridCsv");
    const pb_node *old = pb_child(layer->chosen, "intGrid");
    if (!values && (old || (version && version[0] == '0'))) /* an empty list leaves no node */
        return parse_old_values(tree, old, cells, count, error);
    pb_status status;
    if (pb_namesake(values))
        status = pb_fail(error, PB_ERR_FORMAT, "its values must be whole numbers");
    else
        status = pb_parse_cells(values ? values->text : NULL, cells, count, error);
    if (status != PB_OK)
        pb_prefix_error(error, "%s: intGridCsv of layer %s", tree->path,
                        pb_quoted(pb_span_of(layer->name)).text);
    return status;
}

static pb_status read_cells(const ldtk_reader *reader, const pb_tree *tree,
                            const pb_choice *layer) {
    pb_map_source *source = reader->source;
    pb_error *error = reader->error;
    size_t count = source->layout.sites;
    pb_palette palette = {0};
    pb_status status = parse_values(reader, tree, layer, NULL, count); /* the size may be a lie */
    if (status != PB_OK)
        return status;
    uint32_t *cells = calloc(count, sizeof *cells);
    if (!cells)
        return pb_fail_memory(error);
    status = parse_values(reader, tree, layer, cells, count);
    if (status == PB_OK)
        status = pb_palette_count(&palette, tree->path, cells, count, error);
    if (status == PB_OK)
        status = name_values(reader, layer->name, &palette);
    if (status == PB_OK)
        status = pb_palette_price(&palette, reader->options->terrain, source->reading, error);
    if (status == PB_OK)
        status = pb_palette_paint(&palette, cells, source, error);
    pb_palette_free(&palette);
    free(cells);
    return status;
}

static pb_status read_level(const ldtk_reader *reader, const pb_tree *tree, const pb_node *level) {
    pb_error *error = reader->error;
    pb_choice choice = {.noun = "IntGrid layer", .option = "`layer`"};
    choice.wanted = reader->options->layer;
    for (const pb_node *layer = pb_child(level, "layerInstances"); layer;
         layer = pb_namesake(layer))
        if (pb_child_is(layer, "__type", "IntGrid"))
            pb_choice_offer(&choice, layer, "", pb_child_text(layer, "__identifier"));
    pb_note(reader->source->reading, "layer", "%s", choice.name);
    pb_note(reader->source->reading, "layers", "%s", choice.all.text);
    int64_t width = 0, height = 0;
    pb_status status = pb_choice_settle(&choice, tree->path, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, choice.chosen, "__cWid", 1, INT64_MAX, &width, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, choice.chosen, "__cHei", 1, INT64_MAX, &height, error);
    if (status == PB_OK)
        status = pb_set_layer_size(tree->path, width, height, reader->source, error);
    return status == PB_OK ? read_cells(reader, tree, &choice) : status;
}

static pb_status read_external_level(const ldtk_reader *reader, const char *name) {
    pb_text text;
    pb_tree tree = {0};
    pb_status status = pb_open_named_file(reader->source->reading, reader->project->path, name,
                                          "level", &text, reader->error);
    if (status == PB_OK)
        status = pb_read_json(&text, &tree, reader->error);
    if (status == PB_OK)
        status = read_level(reader, &tree, tree.root);
    pb_tree_free(&tree);
    pb_text_close(&text);
    return status;
}

pb_status pb_read_ldtk(const pb_tree *tree, const pb_read_options *options, pb_map_source *source,
                       pb_error *error) {
    ldtk_reader reader = {tree, options, source, error};
    pb_choice level = {.noun = "level", .option = "`level`", .wanted = options->level};
    pb_note(source->reading, "format", "LDtk project");
    pb_status status = choose_level(&reader, &level);
    if (status != PB_OK)
        return status;
    const char *external = pb_child_text(level.chosen, "externalRelPath");
    if (external && !pb_child(level.chosen, "layerInstances"))
        return read_external_level(&reader, external);
    return read_level(&reader, tree, level.chosen);
}
