/* Reads a mesh file as a map: the graph of its faces. */
#include "formats/map_source.h"
#include "formats/mesh/builder.h"
#include "mesh/build/clearance.h"
#include "mesh/graph.h"

/* What an agent of this radius can stand on. */
static pb_status make_room(const pb_mesh *mesh, double radius, pb_mesh **shrunk, pb_error *error) {
    pb_status status = pb_mesh_for_radius(NULL, mesh, radius, shrunk, error);
    if (status == PB_OK && !pb_mesh_face(*shrunk, 0).corner_count)
        return pb_fail(error, PB_ERR_ARGUMENT, "an agent of radius %g fits nowhere", radius);
    return status;
}

pb_status pb_read_mesh_graph(pb_text *text, const pb_read_options *options, pb_map_source *source,
                             pb_error *error) {
    pb_mesh *mesh = NULL, *shrunk = NULL;
    pb_status status = pb_read_mesh_text(text, options->up, options->terrain, &mesh, error);
    if (status != PB_OK)
        return status;
    pb_graph_parts parts = {0};
    if (options->radius != 0)
        status = make_room(mesh, options->radius, &shrunk, error);
    if (status == PB_OK)
        status = pb_mesh_graph_parts(shrunk ? shrunk : mesh, mesh, options->snap, &parts, error);
    if (status != PB_OK)
        pb_locate_error(error, text->path, 0);
    pb_mesh_destroy(mesh);
    pb_mesh_destroy(shrunk);
    source->layout = parts.layout;
    source->arcs = (pb_list){parts.arcs, parts.arc_count, parts.arc_count};
    source->coordinates = parts.coordinates;
    return status;
}
