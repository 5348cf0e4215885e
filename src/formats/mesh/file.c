/* Picks a mesh file's reader or writer. */
#include "formats/mesh/file.h"
#include "base/sized.h"
#include "formats/mesh/builder.h"
#include "mesh/flatten.h"

#define UNKNOWN_EXTENSION "unknown extension; a mesh's name ends in .mesh or .obj"

void pb_mesh_read_options_default(pb_mesh_read_options *options, size_t size) {
    pb_mesh_read_options defaults = {.size = sizeof defaults, .up = PB_UP_Y, .snap = -1};
    pb_fill_defaults(options, size, &defaults);
}

bool pb_is_mesh_path(const char *path) {
    return path && (pb_has_extension(path, ".mesh") || pb_has_extension(path, ".obj"));
}

static pb_status keep_if_read(pb_status status, pb_mesh **mesh) {
    if (status != PB_OK) {
        pb_mesh_destroy(*mesh);
        *mesh = NULL;
    }
    return status;
}

pb_status pb_read_mesh_text(pb_text *text, pb_up up, const char *terrain, pb_mesh **mesh,
                            pb_error *error) {
    if ((unsigned)up > PB_UP_Z)
        return pb_fail(error, PB_ERR_ARGUMENT, "up is %u, which is no pb_up", (unsigned)up);
    bool obj = pb_has_extension(text->path, ".obj");
    if (terrain && !obj)
        return pb_fail_at(error, PB_ERR_ARGUMENT, text->path, 0,
                          "`terrain` prices the materials of an .obj, and a .mesh has none");
    pb_mesh_builder builder = {0};
    pb_status status = obj ? pb_read_obj(text, up, terrain, &builder, mesh, error)
                           : pb_read_polyanya(text, &builder, mesh, error);
    if (status == PB_OK)
        status = pb_add_links_of_file(text->path, builder.links.items, builder.link_lines.items,
                                      builder.links.count, -1, *mesh, error);
    pb_mesh_builder_free(&builder);
    return keep_if_read(status, mesh);
}

pb_status pb_begin_mesh_read(const char *path, const pb_mesh_read_options *given,
                             pb_mesh_read_options *options, pb_mesh **mesh, pb_error *error) {
    if (mesh)
        *mesh = NULL;
    if (!path || !mesh)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path and mesh must not be NULL");
    pb_mesh_read_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    if (!options->links_path &&
        (options->cost_column || options->direction_column || options->directions))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "a mesh has no columns without `links_path`");
    return PB_OK;
}

pb_status pb_end_mesh_read(pb_status status, const pb_mesh_read_options *options, pb_mesh **mesh,
                           pb_error *error) {
    if (status == PB_OK && options->links_path)
        status = pb_read_mesh_links(options, *mesh, error);
    return keep_if_read(status, mesh);
}

pb_status pb_mesh_read(const char *path, const pb_mesh_read_options *options, pb_mesh **mesh,
                       pb_error *error) {
    pb_mesh_read_options chosen;
    pb_status status = pb_begin_mesh_read(path, options, &chosen, mesh, error);
    if (status != PB_OK)
        return status;
    if (!pb_is_mesh_path(path))
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0, UNKNOWN_EXTENSION);
    pb_text text;
    status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_read_mesh_text(&text, chosen.up, chosen.terrain, mesh, error);
    pb_text_close(&text);
    return pb_end_mesh_read(status, &chosen, mesh, error);
}

static pb_status write_file(const pb_mesh *mesh, const char *path,
                            void (*print)(pb_printer *, const pb_mesh *), pb_error *error) {
    pb_printer printer = pb_printer_open(path, error);
    if (printer.status == PB_OK)
        print(&printer, mesh);
    return pb_printer_close(&printer);
}

pb_status pb_mesh_write(const pb_mesh *mesh, const char *path, pb_error *error) {
    if (!mesh || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the mesh and path must not be NULL");
    if (!pb_is_mesh_path(path))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, UNKNOWN_EXTENSION);
    if (pb_has_extension(path, ".obj"))
        return write_file(mesh, path, pb_print_obj, error);
    pb_mesh *flat;
    pb_status status = pb_mesh_flatten(mesh, "a .mesh file", &flat, error);
    if (status == PB_OK)
        status = write_file(flat ? flat : mesh, path, pb_print_polyanya, error);
    else
        pb_locate_error(error, path, 0);
    pb_mesh_destroy(flat);
    return status;
}
