/* Reads a tile layer of a Tiled map as a grid. */
#include "formats/editor/tiled.h"

#include <inttypes.h>

#include "formats/editor/choice.h"

typedef struct layer_survey {
    const pb_tree *tree;
    pb_choice choice;
    pb_tile_area chunks;     /* of all layers, so that a cell has one name in all of them */
    bool names_another_kind; /* `layer` is a group, or holds objects or an image */
} layer_survey;

static bool is_layer(const pb_tree *tree, const pb_node *node, const char *element,
                     const char *type) {
    if (tree->is_xml)
        return strcmp(node->name, element) == 0;
    return strcmp(node->name, "layers") == 0 && pb_child_is(node, "type", type);
}

static pb_status survey_layers(layer_survey *survey, const pb_node *parent, const char *group,
                               pb_error *error) {
    const pb_tree *tree = survey->tree;
    pb_status status = PB_OK;
    for (const pb_node *node = parent->first; node && status == PB_OK; node = node->next) {
        const char *name = pb_child_text(node, "name"), *wanted = survey->choice.wanted;
        bool is_group = is_layer(tree, node, "group", "group");
        if (is_layer(tree, node, "layer", "tilelayer")) {
            pb_choice_offer(&survey->choice, node, group, name);
            status = pb_tiled_add_chunks(tree, node, &survey->chunks, error);
        } else if (is_group || is_layer(tree, node, "objectgroup", "objectgroup") ||
                   is_layer(tree, node, "imagelayer", "imagelayer")) {
            survey->names_another_kind |= wanted && pb_child_is(node, "name", wanted);
        }
        if (is_group) {
            char inner[sizeof survey->choice.name];
            snprintf(inner, sizeof inner, "%s%s/", group, name ? name : "");
            status = survey_layers(survey, node, inner, error);
        }
    }
    return status;
}

static pb_status choose_layer(layer_survey *survey, pb_error *error) {
    const pb_tree *tree = survey->tree;
    const pb_choice *choice = &survey->choice;
    pb_status status = survey_layers(survey, tree->root, "", error);
    if (status == PB_OK && survey->names_another_kind && !choice->chosen && choice->all.count)
        return pb_fail_at(error, PB_ERR_ARGUMENT, tree->path, 0,
                          "%s is a group or a layer of objects or an image; choose a tile layer "
                          "with `layer`: %s",
                          pb_quoted(pb_span_of(choice->wanted)).text, choice->all.text);
    return status == PB_OK ? pb_choice_settle(choice, tree->path, error) : status;
}

static pb_status measure_finite(const pb_tree *tree, const pb_node *layer, pb_tile_area *area,
                                pb_error *error) {
    if (pb_child_is(tree->root, "infinite", "1") || pb_child_is(tree->root, "infinite", "true"))
        return pb_node_fail(tree, tree->root, error, "the map is infinite, and has no tiles");
    const pb_node *owner = pb_child(layer, "width") ? layer : tree->root;
    pb_status status = pb_child_integer(tree, owner, "width", 1, INT64_MAX, &area->width, error);
    if (status == PB_OK)
        status = pb_child_integer(tree, owner, "height", 1, INT64_MAX, &area->height, error);
    return status;
}

static pb_status read_hex_layout(const pb_tree *tree, pb_tile_area area, pb_map_source *source,
                                 pb_error *error) {
    const pb_node *map = tree->root;
    bool columns = pb_child_is(map, "staggeraxis", "x");
    bool even = pb_child_is(map, "staggerindex", "even");
    if ((!columns && !pb_child_is(map, "staggeraxis", "y")) ||
        (!even && !pb_child_is(map, "staggerindex", "odd")))
        return pb_node_fail(tree, map, error,
                            "a hexagonal map needs a staggeraxis of x or y, and a staggerindex of "
                            "odd or even");
    /* Our rows and columns count from the first chunk, which may start at an odd one. */
    even ^= (columns ? area.x : area.y) % 2 != 0;
    if (columns)
        source->moves = even ? PB_MOVES_HEX_EVEN_Q : PB_MOVES_HEX_ODD_Q;
    else
        source->moves = even ? PB_MOVES_HEX_EVEN_R : PB_MOVES_HEX_ODD_R;
    return PB_OK;
}

static pb_status read_orientation(const pb_tree *tree, pb_tile_area area, pb_map_source *source,
                                  pb_error *error) {
    const char *name = pb_child_text(tree->root, "orientation");
    pb_span word = pb_span_of(name ? name : "orthogonal");
    pb_note(source->reading, "orientation", "%s", word.bytes);
    if (pb_span_is(word, "hexagonal"))
        return read_hex_layout(tree, area, source, error);
    if (pb_span_is(word, "staggered"))
        return pb_node_fail(tree, tree->root, error,
                            "staggered isometric maps are not supported: their diamonds have the "
                            "neighbours of neither squares nor hexagons; use the orientation "
                            "'isometric'");
    if (!pb_span_is(word, "orthogonal") && !pb_span_is(word, "isometric") &&
        !pb_span_is(word, "oblique"))
        return pb_node_fail(
            tree, tree->root, error,
            "unknown orientation %s; expected orthogonal, isometric, oblique or hexagonal",
            pb_quoted(word).text);
    return PB_OK;
}

static void note_layer(const layer_survey *survey, pb_tile_area area, pb_reading *reading) {
    const char *x = pb_child_text(survey->choice.chosen, "offsetx");
    const char *y = pb_child_text(survey->choice.chosen, "offsety");
    pb_note(reading, "layer", "%s", survey->choice.name);
    pb_note(reading, "layers", "%s", survey->choice.all.text);
    if (x || y)
        pb_note(reading, "offset", "%s,%s pixels, not applied", x ? x : "0", y ? y : "0");
    if (survey->chunks.width) {
        pb_note_number(reading, "left", (double)area.x);
        pb_note_number(reading, "top", (double)area.y);
    }
}

static pb_status read_cells(const layer_survey *survey, pb_tile_area area, const char *terrain,
                            pb_map_source *source, pb_error *error) {
    const pb_tree *tree = survey->tree;
    const pb_node *layer = survey->choice.chosen;
    uint32_t *gids = NULL;
    pb_palette palette = {0};
    pb_status status = pb_tiled_read_layer(tree, layer, area, survey->chunks.width > 0,
                                           source->reading, &gids, error);
    if (status == PB_OK)
        status = pb_palette_count(&palette, tree->path, gids, source->layout.sites, error);
    if (status == PB_OK)
        status = pb_tiled_price(tree, terrain, &palette, source->reading, error);
    if (status == PB_OK)
        status = pb_palette_paint(&palette, gids, source, error);
    pb_palette_free(&palette);
    free(gids);
    return status;
}

pb_status pb_read_tiled(const pb_tree *tree, const pb_read_options *options, pb_map_source *source,
                        pb_error *error) {
    pb_note(source->reading, "format", "Tiled map (%s)", tree->is_xml ? "XML" : "JSON");
    if (options->level)
        return pb_fail_at(error, PB_ERR_ARGUMENT, tree->path, 0,
                          "`level` does not apply to a Tiled map, which is one level");
    layer_survey survey = {
        .tree = tree,
        .choice = {.noun = "tile layer", .option = "`layer`", .wanted = options->layer}};
    pb_status status = choose_layer(&survey, error);
    pb_tile_area area = survey.chunks;
    if (status == PB_OK && !area.width)
        status = measure_finite(tree, survey.choice.chosen, &area, error);
    if (status == PB_OK)
        status = read_orientation(tree, area, source, error);
    if (status == PB_OK)
        status = pb_set_layer_size(tree->path, area.width, area.height, source, error);
    if (status != PB_OK)
        return status;
    note_layer(&survey, area, source->reading);
    return read_cells(&survey, area, options->terrain, source, error);
}
