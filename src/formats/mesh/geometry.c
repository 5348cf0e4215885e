/* Reads an .obj as level geometry. Only programs that use this file need Recast. */
#include <pathbake/mesh_geometry.h>

#include "base/sized.h"
#include "formats/mesh/builder.h"

static pb_status mesh_level(pb_engine *engine, const char *path, pb_up up,
                            const pb_mesh_builder *builder, const pb_geometry_options *options,
                            pb_mesh **mesh, pb_error *error) {
    pb_mesh_source level = pb_mesh_builder_source(builder, up);
    pb_status status = pb_mesh_from_geometry(engine, &level, options, mesh, error);
    if (status != PB_OK)
        pb_locate_error(error, path, 0);
    return status;
}

pb_status pb_mesh_read_geometry(pb_engine *engine, const char *path,
                                const pb_mesh_read_options *reading,
                                const pb_geometry_options *options, pb_mesh **mesh,
                                pb_error *error) {
    pb_mesh_read_options chosen;
    pb_status status = pb_begin_mesh_read(path, reading, &chosen, mesh, error);
    if (status != PB_OK)
        return status;
    if (!pb_has_extension(path, ".obj"))
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0, "level geometry is read from an .obj");
    pb_geometry_options agent;
    pb_geometry_options_default(&agent, sizeof agent);
    pb_copy_sized(&agent, options);
    chosen.snap = chosen.snap < 0 ? agent.height : chosen.snap;
    pb_text text;
    pb_mesh_builder builder = {0};
    status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_read_obj(&text, chosen.up, chosen.terrain, &builder, NULL, error);
    if (status == PB_OK)
        status = pb_text_settle_mark(&text, error);
    pb_text_close(&text);
    if (status == PB_OK)
        status = mesh_level(engine, path, chosen.up, &builder, &agent, mesh, error);
    if (status == PB_OK)
        status = pb_add_links_of_file(path, builder.links.items, builder.link_lines.items,
                                      builder.links.count, chosen.snap, *mesh, error);
    pb_mesh_builder_free(&builder);
    return pb_end_mesh_read(status, &chosen, mesh, error);
}
