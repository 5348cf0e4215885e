/* Reads an LDtk project: one of its levels, or all of a world's at their positions. */
#include "formats/editor/ldtk.h"

static void offer_levels(const pb_editor_scene *scene, const pb_node *world, const char *group,
                         pb_choice *choice) {
    for (const pb_node *level = pb_child(world, "levels"); level; level = pb_namesake(level)) {
        pb_choice_offer(choice, level, group, pb_child_text(level, "identifier"));
        pb_note_named_file(scene->source->reading, scene->path,
                           pb_child_text(level, "externalRelPath"));
    }
}

static void offer_all_levels(const pb_editor_scene *scene, const pb_node *root, pb_choice *choice) {
    if (pb_child(root, "layerInstances")) /* a level's own file */
        pb_choice_offer(choice, root, "", pb_child_text(root, "identifier"));
    offer_levels(scene, root, "", choice);
    for (const pb_node *world = pb_child(root, "worlds"); world; world = pb_namesake(world)) {
        const char *name = pb_child_text(world, "identifier");
        char group[sizeof choice->name];
        snprintf(group, sizeof group, "%s/", name ? name : "");
        offer_levels(scene, world, group, choice);
    }
}

static pb_status add_level(pb_editor_scene *scene, const pb_tree *project, const pb_node *node,
                           pb_level level, bool last) {
    const char *external = pb_child_text(node, "externalRelPath");
    level.name = pb_child_text(node, "identifier") ? pb_child_text(node, "identifier") : "";
    if (!external || pb_child(node, "layerInstances"))
        return pb_ldtk_add_level(scene, project, project, node, level, last);
    pb_text text;
    pb_tree tree = {0};
    pb_status status = pb_open_named_file(scene->source->reading, project->path, external, "level",
                                          &text, scene->error);
    if (status == PB_OK)
        status = pb_read_json(&text, &tree, scene->error);
    if (status == PB_OK)
        status = pb_scene_spend(scene, PB_FILE_WORK + 4 * (uint64_t)tree.nodes);
    if (status == PB_OK)
        status = pb_ldtk_add_level(scene, project, &tree, tree.root, level, last);
    pb_tree_free(&tree);
    pb_text_close(&text);
    return status;
}

/* A linear layout keeps no positions: each level follows the one before. */
static pb_status add_world(pb_editor_scene *scene, const pb_tree *project, const pb_node *world) {
    bool across = pb_child_is(world, "worldLayout", "LinearHorizontal");
    bool down = pb_child_is(world, "worldLayout", "LinearVertical");
    pb_error *error = scene->error;
    pb_xy next = {0, 0};
    pb_status status = PB_OK;
    scene->joins = true;
    for (const pb_node *node = pb_child(world, "levels"); node && status == PB_OK;
         node = pb_namesake(node)) {
        pb_level level = {.position = next};
        pb_xy size = {0, 0};
        const char *x = across || down ? "pxWid" : "worldX",
                   *y = across || down ? "pxHei" : "worldY";
        if (!pb_child(node, x) || !pb_child(node, y))
            status = pb_node_fail(project, node, error, "it lacks '%s' or '%s'", x, y);
        else
            status = pb_child_pixel_pair(project, node, x, y,
                                         across || down ? &size : &level.position, error);
        next = (pb_xy){next.x + across * size.x, next.y + down * size.y};
        if (status == PB_OK && pb_child(node, "worldDepth"))
            status = pb_child_integer(project, node, "worldDepth", INT32_MIN, INT32_MAX,
                                      &level.depth, error);
        if (status == PB_OK)
            status = add_level(scene, project, node, level, !pb_namesake(node));
        const char *name = pb_child_text(node, "identifier");
        if (status == PB_ERR_FORMAT && name)
            pb_prefix_error(error, "level %s", pb_quoted(pb_span_of(name)).text);
    }
    return status;
}

/* `wanted` is "all" or "WORLD/all", where `size` bytes name the world. */
static pb_status join_world(pb_editor_scene *scene, const pb_tree *project, const char *wanted,
                            size_t size) {
    pb_choice choice = {.noun = "world", .option = "`level` WORLD/all"};
    choice.wanted = size ? pb_scene_text(scene, "%.*s", (int)size - 1, wanted) : NULL;
    if (pb_child(project->root, "levels"))
        pb_choice_offer(&choice, project->root, "", "World");
    for (const pb_node *world = pb_child(project->root, "worlds"); world;
         world = pb_namesake(world))
        if (pb_child(world, "levels"))
            pb_choice_offer(&choice, world, "", pb_child_text(world, "identifier"));
    pb_note(scene->source->reading, "level", "%s", wanted);
    pb_status status = pb_choice_settle(&choice, project->path, scene->error);
    return status == PB_OK ? add_world(scene, project, choice.chosen) : status;
}

static pb_status add_chosen(pb_editor_scene *scene, const pb_tree *project) {
    const char *wanted = scene->options->level;
    pb_choice choice = {.noun = "level", .option = "`level`", .wanted = wanted};
    if (scene->options->solid)
        return pb_fail_at(scene->error, PB_ERR_ARGUMENT, project->path, 0,
                          "`solid` is for Tiled maps; price an LDtk layer's values with `terrain`");
    offer_all_levels(scene, project->root, &choice);
    pb_note(scene->source->reading, "level", "%s", choice.name);
    pb_note(scene->source->reading, "levels", "%s", choice.all.text);
    const char *slash = wanted ? strrchr(wanted, '/') : NULL, *own = slash ? slash + 1 : wanted;
    if (!choice.chosen && own && strcmp(own, "all") == 0)
        return join_world(scene, project, wanted, (size_t)(own - wanted));
    if (!wanted && choice.all.count > 1)
        return pb_fail_at(scene->error, PB_ERR_ARGUMENT, project->path, 0,
                          "there are %zu levels; join them with `level` all, or choose one with "
                          "`level`: %s",
                          choice.all.count, choice.all.text);
    pb_status status = pb_choice_settle(&choice, project->path, scene->error);
    return status == PB_OK ? add_level(scene, project, choice.chosen, (pb_level){0}, true) : status;
}

pb_status pb_read_ldtk(const pb_tree *tree, const pb_read_options *options, pb_map_source *source,
                       pb_error *error) {
    pb_note(source->reading, "format", "LDtk project");
    pb_editor_scene scene;
    pb_status status = pb_scene_begin(&scene, tree->path, options, source, error);
    return pb_scene_end(&scene, status == PB_OK ? add_chosen(&scene, tree) : status);
}
