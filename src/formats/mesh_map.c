/* Reads a mesh file as a map: the graph of its faces. */
#include "formats/map_source.h"
#include "formats/mesh_draft.h"
#include "map/mesh_erode.h"
#include "map/mesh_graph.h"

/* Replaces the mesh with what an agent of this radius can stand on. */
static pb_status make_room(double radius, pb_mesh **mesh, pb_error *error) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    pb_engine *engine = NULL;
    pb_mesh *eroded = NULL;
    pb_status status = pb_engine_create(&options, &engine, error);
    if (status == PB_OK)
        status = pb_mesh_erode(engine, *mesh, radius, &eroded, error);
    pb_engine_destroy(engine);
    pb_mesh_destroy(*mesh);
    *mesh = eroded;
    if (status == PB_OK && !pb_mesh_face(eroded, 0).corner_count)
        return pb_fail(error, PB_ERR_ARGUMENT, "an agent of radius %g fits nowhere", radius);
    return status;
}

pb_status pb_read_mesh_graph(pb_text *text, const pb_read_options *options, pb_map_source *source,
                             pb_error *error) {
    pb_mesh *mesh = NULL;
    pb_status status = pb_read_mesh_text(text, options->up, &mesh, error);
    if (status != PB_OK)
        return status;
    pb_graph_parts parts = {0};
    if (options->radius != 0)
        status = make_room(options->radius, &mesh, error);
    if (status == PB_OK)
        status = pb_mesh_graph_parts(mesh, options->snap, &parts, error);
    if (status != PB_OK)
        pb_locate_error(error, text->path, 0);
    pb_mesh_destroy(mesh);
    source->layout = parts.layout;
    source->arcs = (pb_list){parts.arcs, parts.arc_count, parts.arc_count};
    source->coordinates = parts.coordinates;
    return status;
}
