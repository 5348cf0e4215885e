/* Reads the maps of a Tiled world, each at its position. */
#include "formats/editor/tiled.h"

static pb_status add_map(pb_editor_scene *scene, const pb_tree *world, const pb_node *entry,
                         bool last) {
    pb_error *error = scene->error;
    const char *name = pb_child_text(entry, "fileName");
    if (!name)
        return pb_node_fail(world, entry, error, "one of its maps has no 'fileName'");
    pb_level level = {.name = name};
    pb_status status = pb_child_pixel_pair(world, entry, "x", "y", &level.position, error);
    if (status != PB_OK)
        return status;
    pb_text text;
    pb_tree tree = {0};
    bool xml = pb_has_extension(name, ".tmx") || pb_has_extension(name, ".xml");
    status = pb_open_named_file(scene->source->reading, world->path, name, "map", &text, error);
    if (status == PB_OK)
        status = (xml ? pb_read_xml : pb_read_json)(&text, &tree, error);
    if (status == PB_OK && !pb_is_tiled_map(&tree))
        status = pb_node_fail(&tree, tree.root, error, "this is not a Tiled map");
    if (status == PB_OK)
        status = pb_scene_spend(scene, PB_FILE_WORK + 32 * (uint64_t)tree.nodes);
    if (status == PB_OK)
        status = pb_tiled_add_map(scene, &tree, level, last);
    pb_tree_free(&tree);
    pb_text_close(&text);
    return status;
}

static bool joins_all(const pb_read_options *options) {
    return !options->level || strcmp(options->level, "all") == 0;
}

static pb_status add_maps(pb_editor_scene *scene, const pb_tree *world) {
    const pb_node *first = pb_child(world->root, "maps");
    const char *wanted = scene->options->level;
    scene->joins = joins_all(scene->options);
    if (pb_child(world->root, "patterns"))
        return pb_node_fail(world, world->root, scene->error,
                            "a world that finds its maps by 'patterns' is not read; list them "
                            "under 'maps', each with its fileName, x and y");
    if (scene->joins && first) {
        pb_status status = PB_OK;
        for (const pb_node *entry = first; entry && status == PB_OK; entry = pb_namesake(entry))
            status = add_map(scene, world, entry, !pb_namesake(entry));
        return status;
    }
    pb_choice choice = {.noun = "map", .option = "`level`", .wanted = wanted};
    for (const pb_node *entry = first; entry; entry = pb_namesake(entry))
        pb_choice_offer(&choice, entry, "", pb_child_text(entry, "fileName"));
    pb_note(scene->source->reading, "level", "%s", choice.name);
    pb_note(scene->source->reading, "levels", "%s", choice.all.text);
    pb_status status = pb_choice_settle(&choice, world->path, scene->error);
    return status == PB_OK ? add_map(scene, world, choice.chosen, true) : status;
}

pb_status pb_read_tiled_world(const pb_tree *tree, const pb_read_options *options,
                              pb_map_source *source, pb_error *error) {
    pb_note(source->reading, "format", "Tiled world");
    pb_editor_scene scene;
    pb_status status = pb_scene_begin(&scene, tree->path, options, source, error);
    /* Among maps that mark their solids, one that marks none has none. */
    scene.needs_marks = joins_all(options);
    if (status == PB_OK)
        status = add_maps(&scene, tree);
    if (status != PB_OK || scene.has_marks || !scene.needs_marks)
        return pb_scene_end(&scene, status);
    pb_scene_end(&scene, PB_ERR_CANCELLED);
    pb_list *warnings = &source->reading->warnings; /* which would come twice */
    while (warnings->count)
        free(((char **)warnings->items)[--warnings->count]);
    status = pb_scene_begin(&scene, tree->path, options, source, error);
    return pb_scene_end(&scene, status == PB_OK ? add_maps(&scene, tree) : status);
}
