/* Reads a world's JSON. People write these by hand, so an unknown key is taken for a slip. */
#include <pathbake/world_file.h>

#include "base/folder.h"
#include "formats/reading.h"
#include "formats/world/json.h"
#include "world/builder.h"

static pb_status check_keys(const pb_node *node, const char *const *keys, pb_error *error) {
    if (node->text || (node->first && !node->first->name[0]))
        return pb_fail(error, PB_ERR_FORMAT, "it must be an object, such as {\"%s\": ...}",
                       keys[0]);
    for (const pb_node *child = node->first; child; child = child->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, child->name) != 0)
            key++;
        if (*key || strcmp(child->name, "note") == 0)
            continue;
        pb_names known = {0};
        for (key = keys; *key; key++)
            pb_names_add(&known, "%s", *key);
        return pb_fail(error, PB_ERR_FORMAT, "unknown key %s; the valid ones are %s, note",
                       pb_quoted(pb_span_of(child->name)).text, known.text);
    }
    return PB_OK;
}

/* Reads [x, y], which the tree holds as one node "x,y" or as two namesakes. */
static bool read_pair(const pb_node *node, pb_xy *pair) {
    if (!node || !node->text)
        return false;
    const pb_node *second = pb_namesake(node);
    pb_span words[2] = {pb_span_of(node->text)};
    const char *comma = strchr(node->text, ',');
    if (comma && !second) {
        words[0].size = (size_t)(comma - node->text);
        words[1] = pb_span_of(comma + 1);
    } else if (second && second->text && !pb_namesake(second)) {
        words[1] = pb_span_of(second->text);
    } else {
        return false;
    }
    pb_number x, y;
    if (!pb_parse_number(words[0], &x) || !pb_parse_number(words[1], &y) || x.mark == ',' ||
        y.mark == ',')
        return false;
    *pair = (pb_xy){x.value, y.value};
    return true;
}

static pb_status read_point(const pb_node *node, const char *key, pb_xy *point, pb_error *error) {
    if (read_pair(pb_child(node, key), point))
        return PB_OK;
    return pb_fail(error, PB_ERR_FORMAT, "\"%s\" %s two numbers, such as [40, 12.5]", key,
                   pb_child(node, key) ? "must be" : "is missing; it takes");
}

static pb_status read_shape(const pb_node *node, pb_world_part kind, pb_world_builder *builder,
                            pb_error *error) {
    pb_status status = check_keys(node, (const char *[]){"corners", "name", NULL}, error);
    if (status != PB_OK)
        return status;
    size_t index = 0;
    for (const pb_node *at = pb_child(node, "corners"); at; at = pb_namesake(at), index++) {
        pb_xy corner;
        if (!read_pair(pb_child(at, ""), &corner))
            return pb_fail(error, PB_ERR_FORMAT, "corner %zu must be two numbers, such as [4, 2.5]",
                           index);
        pb_world_add_corner(builder, kind, corner);
    }
    pb_world_add_shape(builder, kind, pb_child_text(node, "name"));
    return PB_OK;
}

static pb_status read_area(const pb_node *node, pb_world_builder *builder, pb_error *error) {
    return read_shape(node, PB_PART_AREA, builder, error);
}

static pb_status read_obstacle(const pb_node *node, pb_world_builder *builder, pb_error *error) {
    return read_shape(node, PB_PART_OBSTACLE, builder, error);
}

static pb_status read_exit(const pb_node *node, pb_world_builder *builder, pb_error *error) {
    pb_xy from, to;
    pb_status status = check_keys(node, (const char *[]){"from", "to", "name", NULL}, error);
    if (status == PB_OK)
        status = read_point(node, "from", &from, error);
    if (status == PB_OK)
        status = read_point(node, "to", &to, error);
    if (status == PB_OK)
        pb_world_add_exit(builder, from, to, pb_child_text(node, "name"));
    return status;
}

static pb_status read_list(const pb_node *first, const char *noun,
                           pb_status (*read)(const pb_node *, pb_world_builder *, pb_error *),
                           pb_world_builder *builder, pb_error *error) {
    size_t index = 0;
    for (const pb_node *node = first; node; node = pb_namesake(node), index++) {
        pb_status status = read(node, builder, error);
        if (status != PB_OK) {
            const char *name = pb_child_text(node, "name");
            pb_prefix_error(error, "%s", pb_world_label_of(noun, index, name).text);
            return status;
        }
    }
    return PB_OK;
}

static pb_status check_version(const pb_node *root, pb_error *error) {
    const char *text = pb_child_text(root, PB_WORLD_MARKER);
    pb_number version;
    if (!text || !pb_parse_number(pb_span_of(text), &version) || !(version.value >= 1))
        return pb_fail(error, PB_ERR_FORMAT, "a world must have \"%s\": %d", PB_WORLD_MARKER,
                       PB_WORLD_VERSION);
    if (version.value != PB_WORLD_VERSION)
        return pb_fail(error, PB_ERR_VERSION,
                       "this world is of version %g, but this release reads version %d",
                       version.value, PB_WORLD_VERSION);
    return PB_OK;
}

static pb_status read_ground(const pb_node *root, pb_world_builder *builder, pb_error *error) {
    const pb_node *outside = pb_child(root, "outside");
    pb_span word = pb_span_trim(pb_span_of(outside && outside->text ? outside->text : ""));
    builder->outside_solid = pb_span_is(word, "solid");
    if (outside && !builder->outside_solid && !pb_span_is(word, "walkable"))
        return pb_fail(error, PB_ERR_FORMAT, "\"outside\" must be \"walkable\" or \"solid\"");
    pb_status status = read_point(root, "size", &builder->bounds.high, error);
    if (status == PB_OK && pb_child(root, "origin"))
        status = read_point(root, "origin", &builder->bounds.low, error);
    builder->bounds.high = pb_xy_step(builder->bounds.low, builder->bounds.high, 1);
    return status;
}

pb_status pb_world_from_tree(const pb_tree *tree, pb_world **world, pb_error *error) {
    static const char *const keys[] = {PB_WORLD_MARKER, "size",  "origin",    "outside",
                                       "areas",         "exits", "obstacles", NULL};
    const pb_node *root = tree->root;
    pb_world_builder builder = {0};
    pb_status status = check_version(root, error);
    if (status == PB_OK)
        status = check_keys(root, keys, error);
    if (status == PB_OK)
        status = read_ground(root, &builder, error);
    if (status == PB_OK)
        status = read_list(pb_child(root, "areas"), "area", read_area, &builder, error);
    if (status == PB_OK)
        status = read_list(pb_child(root, "exits"), "exit", read_exit, &builder, error);
    if (status == PB_OK)
        status = read_list(pb_child(root, "obstacles"), "obstacle", read_obstacle, &builder, error);
    status = pb_world_builder_finish(&builder, status, world, error);
    if (status == PB_OK)
        return PB_OK;
    if (status == PB_ERR_ARGUMENT)
        status = PB_ERR_FORMAT;
    if (error)
        error->status = status;
    pb_locate_error(error, tree->path, 0);
    return status;
}

pb_status pb_world_read(const char *path, pb_world **world, pb_error *error) {
    if (world)
        *world = NULL;
    if (!path || !world)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path and world must not be NULL");
    pb_text text;
    pb_tree tree = {0};
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_read_json(&text, &tree, error);
    if (status == PB_OK)
        status = pb_world_from_tree(&tree, world, error);
    pb_tree_free(&tree);
    pb_text_close(&text);
    return status;
}

static bool has_marker(pb_span line) {
    for (const char *quote; (quote = memchr(line.bytes, '"', line.size));) {
        line = pb_span_after(line, (size_t)(quote + 1 - line.bytes));
        if (!pb_span_starts(line, PB_WORLD_MARKER "\""))
            continue;
        pb_span rest = pb_span_trim(pb_span_after(line, sizeof PB_WORLD_MARKER));
        if (!rest.size || rest.bytes[0] == ':')
            return true;
    }
    return false;
}

bool pb_is_world_file(const char *path) {
    if (!path || !pb_has_extension(path, ".json") || pb_identify_file(path).kind != PB_FILE_REGULAR)
        return false;
    pb_text text;
    pb_span line;
    bool found = false;
    if (pb_text_open(&text, path, NULL, NULL) == PB_OK)
        while (!found && pb_text_line(&text, &line, NULL) == PB_OK && line.bytes)
            found = has_marker(line);
    pb_text_close(&text);
    return found;
}
