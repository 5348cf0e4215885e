/* Parses a level editor's XML or JSON, and tells by its content which editor's it is. */
#include "formats/editor/tiled.h"

const char *pb_editor_option(const pb_read_options *options) {
    return options->layer || options->layer_count ? "`layer` is for Tiled and LDtk maps"
           : options->solid                       ? "`solid` is for Tiled maps"
           : options->subdivide > 1               ? "`subdivide` is for Tiled and LDtk maps"
           : options->link_class                  ? "`link_class` is for Tiled and LDtk maps"
           : options->door_class                  ? "`door_class` is for Tiled and LDtk maps"
                                                  : NULL;
}

static pb_status read_tree(const pb_tree *tree, const pb_read_options *options,
                           pb_map_source *source, pb_error *error) {
    const pb_node *root = tree->root;
    if (!tree->is_xml && pb_child(root, "pathbake_world"))
        return pb_read_world_raster(tree, options, source, error);
    if (pb_is_tiled_map(tree))
        return pb_read_tiled(tree, options, source, error);
    if (pb_child_is(root, "type", "world") || pb_child(root, "maps") || pb_child(root, "patterns"))
        return pb_read_tiled_world(tree, options, source, error);
    if (pb_child(root, "levels") || pb_child(root, "worlds") || pb_child(root, "layerInstances"))
        return pb_read_ldtk(tree, options, source, error);
    if (strcmp(root->name, "tileset") == 0 || pb_child_is(root, "type", "tileset"))
        return pb_node_fail(tree, root, error, "this is a tileset; give the map that uses it");
    return pb_node_fail(tree, root, error, "%s",
                        tree->is_xml
                            ? "this is not a Tiled map, whose outer element is <map>"
                            : "this is no kind of map: a Tiled map has 'layers', an "
                              "LDtk project has 'levels', and a world has 'pathbake_world'");
}

pb_status pb_read_editor_map(pb_text *text, const pb_read_options *options, pb_map_source *source,
                             pb_error *error) {
    pb_tree tree = {0};
    bool xml = pb_has_extension(text->path, ".tmx");
    pb_status status = (xml ? pb_read_xml : pb_read_json)(text, &tree, error);
    if (status == PB_OK)
        status = read_tree(&tree, options, source, error);
    pb_tree_free(&tree);
    return status;
}
