/* Reads a world's file as a grid. */
#include "formats/map_source.h"
#include "formats/world/json.h"
#include "world/raster.h"

pb_status pb_read_world_raster(const pb_tree *tree, const pb_read_options *options,
                               pb_map_source *source, pb_error *error) {
    if (options->terrain || options->layer || options->level)
        return pb_node_fail(tree, tree->root, error,
                            "a world takes no `terrain`, `layer` or `level`");
    if (pb_editor_option(options))
        return pb_node_fail(tree, tree->root, error, "%s, not a world", pb_editor_option(options));
    pb_world *world = NULL;
    pb_status status = pb_world_from_tree(tree, &world, error);
    if (status != PB_OK)
        return status;
    pb_note(source->reading, "format", "world");
    pb_note_number(source->reading, "areas", (double)world->plan.area_count);
    pb_note_number(source->reading, "exits", (double)world->plan.exit_count);
    pb_note_number(source->reading, "obstacles", (double)world->plan.obstacle_count);
    uint8_t *cells;
    status = pb_rasterise(world, &source->layout, &cells, error);
    source->symbols = (pb_list){cells, source->layout.sites, source->layout.sites};
    source->legend[PB_RASTER_OPEN] = 1;
    if (status != PB_OK)
        pb_locate_error(error, tree->path, 0);
    pb_world_destroy(world);
    return status;
}
