/* Reads an LDtk layer's entities as markers, and as walls. */
#include "formats/editor/ldtk.h"

typedef struct entity_reader {
    pb_editor_scene *scene;
    const pb_tree *tree;
    pb_xy offset; /* of the layer */
    double side;
} entity_reader;

/* A list of whole numbers is one node of the tree, and any other list has a node for each item. */
static pb_status read_pair(const entity_reader *reader, const pb_node *entity, const char *name,
                           pb_xy *pair) {
    const pb_node *first = pb_child(entity, name), *second = pb_namesake(first);
    const char *x = first && first->text ? first->text : "";
    const char *y = second ? second->text : strchr(x, ',');
    if (!y || !pb_parse_pixels((pb_span){x, strcspn(x, ",")}, &pair->x) ||
        !pb_parse_pixels(pb_span_of(y + (*y == ',')), &pair->y))
        return pb_node_fail(reader->tree, entity, reader->scene->error,
                            "its '%s' must be two numbers", name);
    return PB_OK;
}

static pb_status trace_entity(const entity_reader *reader, const pb_node *entity) {
    pb_editor_scene *scene = reader->scene;
    pb_xy at, pivot = {0, 0}, size = {reader->side, reader->side};
    pb_status status = read_pair(reader, entity, "px", &at);
    if (status == PB_OK && pb_child(entity, "__pivot"))
        status = read_pair(reader, entity, "__pivot", &pivot);
    if (status == PB_OK)
        status = pb_child_pixel_pair(reader->tree, entity, "width", "height", &size, scene->error);
    if (status != PB_OK)
        return status;
    scene->outline.count = 0;
    status = pb_outline_box(scene, size, (pb_xy){0, 0});
    at = (pb_xy){at.x - pivot.x * size.x, at.y - pivot.y * size.y};
    pb_outline_move(scene, pb_affine_shift(pb_xy_step(at, reader->offset, 1)));
    return status;
}

static pb_status take_field(const entity_reader *reader, const pb_node *field, pb_marker *marker) {
    pb_editor_scene *scene = reader->scene;
    const char *name = pb_child_text(field, "__identifier");
    const pb_node *value = pb_child(field, "__value");
    if (!name || !value)
        return PB_OK;
    if (value->text && *value->text && pb_same_name(pb_span_of(name), "name"))
        marker->name = pb_scene_text(scene, "%s", value->text);
    pb_marker_take(scene, marker, name, value->text, pb_child_text(value, "entityIid"));
    if ((!marker->is_link && !marker->is_door) || !pb_child(value, "cx"))
        return PB_OK;
    pb_xy cell = {0, 0};
    pb_status status = pb_child_pixel_pair(reader->tree, value, "cx", "cy", &cell, scene->error);
    pb_xy middle = {cell.x + 0.5, cell.y + 0.5};
    pb_marker_take_point(scene, marker, name, pb_xy_step(reader->offset, middle, reader->side));
    return status;
}

static pb_status read_entity(const entity_reader *reader, const pb_node *entity, bool is_wall,
                             size_t *blockers, bool *has_markers) {
    pb_editor_scene *scene = reader->scene;
    const char *class_name = pb_child_text(entity, "__identifier");
    const char *id = pb_child_text(entity, "iid"), *cell = pb_child_text(entity, "__grid");
    pb_marker marker = pb_marker_of_class(scene, class_name);
    marker.id = id ? pb_scene_text(scene, "%s", id) : NULL;
    marker.label =
        pb_scene_text(scene, "%.64s at %.32s of %s", class_name ? class_name : "entity",
                      cell ? cell : "?", pb_quoted(pb_span_of(pb_scene_level(scene)->name)).text);
    pb_status status = PB_OK;
    for (const pb_node *field = pb_child(entity, "fieldInstances"); field && status == PB_OK;
         field = pb_namesake(field))
        status = take_field(reader, field, &marker);
    *has_markers |= marker.is_door || marker.target || marker.has_goal;
    if (status == PB_OK && is_wall && !marker.is_door && !marker.is_link) {
        ++*blockers;
        status = trace_entity(reader, entity);
        if (status == PB_OK)
            status = pb_outline_cover(scene, true, NULL);
    }
    if (status == PB_OK)
        status = trace_entity(reader, entity);
    if (status == PB_OK)
        status = pb_scene_add_marker(scene, marker, true);
    if (status == PB_ERR_FORMAT)
        pb_prefix_error(scene->error, "%s", marker.label);
    return status;
}

pb_status pb_ldtk_read_entities(pb_editor_scene *scene, const pb_tree *tree, const pb_node *layer,
                                bool is_wall, size_t *blockers, bool *has_markers) {
    entity_reader reader = {.scene = scene, .tree = tree};
    pb_status status =
        pb_ldtk_measure_layer(tree, layer, &reader.offset, &reader.side, scene->error);
    for (const pb_node *entity = pb_child(layer, "entityInstances"); entity && status == PB_OK;
         entity = pb_namesake(entity))
        status = read_entity(&reader, entity, is_wall, blockers, has_markers);
    return status;
}
