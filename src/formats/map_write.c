/* Picks a map file's writer, and works out what the file can't hold. */
#include <math.h>

#include "base/sized.h"
#include "formats/map_writer.h"
#include "formats/raster/raster_writer.h"
#include "map/directions.h"
#include "map/georeference.h"

typedef struct map_output {
    const char *extension;
    pb_map_writer *write;
    bool holds_costs, holds_moves;
} map_output;

static const map_output outputs[] = {
    {".map", pb_write_moving_ai, false, false}, {".csv", pb_write_csv_grid, true, false},
    {".npy", pb_write_npy_grid, true, false},   {".png", pb_write_picture, false, false},
    {".gr", pb_write_dimacs, true, true},       {".tif", pb_write_raster, true, false},
    {".tiff", pb_write_raster, true, false},    {".asc", pb_write_raster, true, false},
};

void pb_write_options_default(pb_write_options *options, size_t size) {
    static const pb_write_options defaults = {.size = sizeof defaults};
    pb_fill_defaults(options, size, &defaults);
}

const char *pb_loss_text(pb_loss loss) {
    switch (loss) {
    case PB_LOST_COSTS:
        return "the cells' costs are left out, so each open cell costs 1; .csv, .npy and .gr hold "
               "them";
    case PB_LOST_RULES:
        return "the rules of movement are left out; give them again with the file, or write a .gr";
    case PB_LOST_LINKS:
        return "the links are left out; give them again with the file, or write a .gr";
    case PB_LOST_FORBIDDEN:
        return "the forbidden moves are left out; give them again with the file, or write a .gr";
    case PB_LOST_PLACEMENT:
        return "the resolution and origin are left out, so places can't be given in metres";
    case PB_LOST_NUMBERS:
        return "the nodes are renumbered in the same order, since DIMACS counts from 1";
    case PB_LOST_FRACTIONS:
        return "the weights are rounded to whole numbers";
    case PB_LOST_CRS:
        return "the coordinate system is left out; a .tif holds it";
    case PB_LOST_DOORS:
        return "the doors are left out, as open cells; a table holds them";
    case PB_LOST_WATER:
        return "water is written as blocked; .map and .gr hold it";
    }
    return NULL;
}

static bool has_default_rules(const pb_map *map, bool keeps_aspect) {
    pb_map_options defaults;
    pb_map_options_default(&defaults, sizeof defaults);
    const pb_rules *rules = &map->rules, *usual = &defaults.rules;
    return rules->moves == usual->moves && rules->corners == usual->corners &&
           rules->step_cost == usual->step_cost && rules->diagonal == usual->diagonal &&
           (keeps_aspect || pb_cells_are_square(rules)) && !map->measures;
}

static pb_status find_losses(const pb_map *map, const map_output *output, uint32_t *lost,
                             pb_error *error) {
    const pb_georeference at = pb_georeference_of(&map->layout);
    const bool placed = pb_is_transform(at.transform), raster = output->write == pb_write_raster;
    *lost = placed && !raster ? PB_LOST_PLACEMENT : 0;
    if (raster && !pb_is_geotiff_path(output->extension) && (map->crs || at.epsg))
        *lost |= PB_LOST_CRS;
    if (map->layout.kind == PB_MAP_GRAPH && (map->layout.first_node != 1 || map->ids))
        *lost |= PB_LOST_NUMBERS;
    *lost |= pb_map_door(map, 0) ? PB_LOST_DOORS : 0;
    if (output->holds_moves)
        return PB_OK;
    bool every_step;
    if (pb_grid_has_every_step(map, &every_step) != PB_OK)
        return pb_fail_memory(error);
    bool priced = map->terrain_count &&
                  (map->terrains[1].cost != 1 || map->terrains[map->terrain_count].cost != 1);
    *lost |= priced && !output->holds_costs ? PB_LOST_COSTS : 0;
    *lost |= has_default_rules(map, raster && placed &&
                                        map->rules.aspect == pb_transform_aspect(at.transform))
                 ? 0
                 : PB_LOST_RULES;
    *lost |= map->arc_count ? PB_LOST_LINKS : 0;
    bool wet = map->water && memchr(map->water, 1, map->layout.sites);
    *lost |= wet && output->write != pb_write_moving_ai ? PB_LOST_WATER : 0;
    bool is_sloped = map->measures && map->measures->heights; /* which bars steps too */
    *lost |= every_step || (is_sloped && map->surface->is_two_way) ? 0 : PB_LOST_FORBIDDEN;
    return PB_OK;
}

static const map_output *find_output(const char *path) {
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        if (pb_has_extension(path, outputs[i].extension))
            return &outputs[i];
    return NULL;
}

static pb_status check_output(const pb_map_writing *job, const map_output *output,
                              pb_error *error) {
    double scale = job->options.scale;
    if (!output->holds_moves && job->map->layout.kind != PB_MAP_GRID)
        return pb_fail_at(error, PB_ERR_ARGUMENT, job->path, 0,
                          "a %s holds a grid, and this map is a graph; write it as .gr",
                          output->extension);
    if (!output->holds_moves && job->map->layout.layers)
        return pb_fail_at(error, PB_ERR_ARGUMENT, job->path, 0,
                          "a %s holds one grid, and this map has %s; write it as .gr",
                          output->extension, job->map->layout.compass ? "headings" : "floors");
    if (!isfinite(scale) || scale < 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "the scale must be finite and above 0, not %g",
                       scale);
    if (scale > 0 && !output->holds_moves)
        return pb_fail_at(error, PB_ERR_ARGUMENT, job->path, 0,
                          "`scale` is for the weights of a .gr");
    return PB_OK;
}

typedef struct write_task {
    pb_map_writing job;
    const map_output *output;
} write_task;

static pb_status run_writer(pb_worker *worker, void *context) {
    write_task *task = context;
    pb_error cause = {0};
    task->job.worker = worker;
    task->job.error = &cause;
    pb_begin_stage(worker, "writing", task->job.map->layout.sites);
    pb_status status = task->output->write(&task->job);
    task->job.error = NULL;
    return status == PB_OK || !cause.message[0] ? status
                                                : pb_worker_fail(worker, status, cause.message);
}

pb_status pb_map_write(pb_engine *engine, const pb_map *map, const char *path,
                       const pb_write_options *options, pb_write_report *report, pb_error *error) {
    if (!engine || !map || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, map and path must not be NULL");
    write_task task = {.job = {.map = map, .path = path, .report.size = sizeof(pb_write_report)}};
    pb_write_options_default(&task.job.options, sizeof task.job.options);
    pb_copy_sized(&task.job.options, options);
    task.output = find_output(path);
    if (!task.output)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "a map is written as .map, .csv, .npy, .tif, .asc, .png or .gr");
    pb_status status = check_output(&task.job, task.output, error);
    if (status == PB_OK)
        status = find_losses(map, task.output, &task.job.report.lost, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, 1, run_writer, &task, error);
    if (status == PB_OK)
        pb_copy_sized(report, &task.job.report);
    return status;
}
