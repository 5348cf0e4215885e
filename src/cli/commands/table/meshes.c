/* Bakes and verifies the tables of meshes. */
#include "cli/commands/table/meshes.h"

#include <pathbake/mesh_file.h>

#include "cli/commands/table/baking.h"
#include "cli/depfile.h"
#include "formats/mesh/file.h"

bool pb_cli_has_mesh(const pb_cli *cli) {
    const char *path = cli->arguments.operands[0];
    return pb_is_mesh_path(path) || pb_is_mesh_table_file(path);
}

pb_status pb_cli_refuse_for_meshes(pb_cli *cli) {
    static const pb_option *const refused[] = {&pb_optimize_option, &pb_checkpoint_option,
                                               &pb_purpose_option, &pb_snap_option, NULL};
    return pb_cli_refuse_any(cli, refused, "baking a mesh");
}

pb_mesh_bake_options pb_cli_mesh_bake_options(const pb_cli *cli) {
    pb_mesh_bake_options options;
    pb_mesh_bake_options_default(&options, sizeof options);
    options.radius = pb_option_number(&cli->arguments, &pb_radius_option, options.radius);
    options.method =
        (pb_table_method)pb_option_count(&cli->arguments, &pb_table_method_option, options.method);
    options.max_size = pb_option_count(&cli->arguments, &pb_max_size_option, options.max_size);
    return options;
}

pb_status pb_cli_bake_mesh(pb_cli *cli, const char *path, pb_bake_report *report) {
    pb_mesh_bake_options options = pb_cli_mesh_bake_options(cli);
    pb_input input;
    pb_status status = pb_input_open_any(cli, cli->arguments.operands[0], &input);
    if (status == PB_OK && !input.mesh)
        status = pb_cli_refuse(
            &cli->error, "%s: a mesh's table can't be baked; give a .mesh or an .obj", input.path);
    if (status == PB_OK)
        status = pb_cli_write_depfile(cli, &input, path);
    if (status == PB_OK)
        status = pb_mesh_bake_file(cli->engine, input.mesh, &options, path, report, &cli->error);
    if (status == PB_OK && report->method == PB_TABLE_MOVES)
        pb_cli_note("%s: a mesh's table of moves is approximate; the default method is exact",
                    path);
    pb_input_close(&input);
    return status;
}

pb_status pb_cli_verify_mesh_table(pb_cli *cli, const char *path, const pb_verify_options *options,
                                   pb_verify_report *report) {
    pb_mesh_table table;
    pb_status status = pb_mesh_table_open(&table, path, 0, &cli->error);
    if (status == PB_OK)
        status = pb_mesh_table_verify(cli->engine, &table, options, report, &cli->error);
    if (status == PB_OK && report->wrong > 0)
        pb_cli_note("%s: the first wrong move or path is between the triangles %u and %u", path,
                    report->first_wrong.from, report->first_wrong.to);
    pb_mesh_table_close(&table);
    return status;
}
