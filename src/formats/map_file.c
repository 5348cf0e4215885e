/* Picks a map file's reader, and makes the map from what it read and the options. */
#include <inttypes.h>

#include "base/folder.h"
#include "base/sized.h"
#include "formats/grid/costmap.h"
#include "formats/grid/elevation.h"
#include "formats/map_source.h"
#include "formats/query/move_list.h"
#include "map/georeference.h"
#include "map/layers/headings.h"
#include "map/make.h"
#include "map/origin.h"
#include "mesh/graph.h"

/* The options that only some formats take. */
enum {
    TERRAIN = 1,
    LAYER = 2,
    LEVEL = 4,
    UNKNOWN = 8,
    WORLD = 16,
    MESH = 32,
    NAMES = 64,
    UNITS = 1024,
    HEIGHTS = 1 << 12
};

typedef struct map_format {
    const char *extension;
    const char *name; /* a reader may note a closer one */
    pb_map_reader *read;
    unsigned takes;
} map_format;

static const map_format formats[] = {
    {".map", "Moving AI map", pb_read_moving_ai, TERRAIN},
    {".csv", "CSV cost grid", pb_read_csv_map, NAMES | HEIGHTS},
    {".tsv", "CSV cost grid", pb_read_csv_map, NAMES | HEIGHTS},
    {".asc", "ESRI ASCII raster", pb_read_esri_grid, WORLD | UNITS | HEIGHTS},
    {".tif", "GeoTIFF", pb_read_geotiff, WORLD | UNITS | HEIGHTS},
    {".tiff", "GeoTIFF", pb_read_geotiff, WORLD | UNITS | HEIGHTS},
    {".npy", "NumPy array", pb_read_npy_grid, HEIGHTS},
    {".gr", "DIMACS graph", pb_read_dimacs, 0},
    {".png", "picture", pb_read_picture, HEIGHTS},
    {".pgm", "picture", pb_read_picture, HEIGHTS},
    {".bmp", "picture", pb_read_picture, HEIGHTS},
    {".yaml", "ROS occupancy map", pb_read_ros_map, TERRAIN | UNKNOWN | WORLD},
    {".yml", "ROS occupancy map", pb_read_ros_map, TERRAIN | UNKNOWN | WORLD},
    {".tmx", "Tiled map", pb_read_editor_map, TERRAIN | LAYER},
    {".tmj", "Tiled map", pb_read_editor_map, TERRAIN | LAYER},
    {".world", "Tiled world", pb_read_editor_map, TERRAIN | LAYER | LEVEL},
    {".ldtk", "LDtk project", pb_read_editor_map, TERRAIN | LAYER | LEVEL},
    {".ldtkl", "LDtk project", pb_read_editor_map, TERRAIN | LAYER | LEVEL},
    {".mesh", "Polyanya mesh", pb_read_mesh_graph, MESH},
    {".obj", "Wavefront mesh", pb_read_mesh_graph, MESH | TERRAIN},
    {".json", "JSON", pb_read_editor_map, TERRAIN | LAYER | LEVEL},
};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

void pb_read_options_default(pb_read_options *options, size_t size) {
    pb_map_options map_options;
    pb_map_options_default(&map_options, sizeof map_options);
    pb_read_options defaults = {.size = sizeof defaults,
                                .rules = map_options.rules,
                                .up = PB_UP_Y,
                                .snap = -1,
                                .cost_scaling = 10,
                                .cost_multiplier = 2,
                                .speed_base = 100,
                                .speed_multiplier = -1};
    pb_fill_defaults(options, size, &defaults);
}

static const map_format *find_format(const char *path) {
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (pb_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

static bool is_csv(const char *path) {
    const map_format *format = path ? find_format(path) : NULL;
    return format && format->read == pb_read_csv_map;
}

static pb_status fail_extension(const char *path, pb_error *error) {
    char known[FORMAT_COUNT * 12] = "";
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        size_t used = strlen(known);
        const char *joint = i + 1 == FORMAT_COUNT ? " or " : ", ";
        snprintf(known + used, sizeof known - used, "%s%s", i ? joint : "", formats[i].extension);
    }
    pb_file_kind kind = pb_identify_file(path).kind;
    if (kind == PB_FILE_MISSING)
        return pb_fail_at(error, PB_ERR_PATH, path, 0,
                          "found no such file or folder; a map's name ends in %s", known);
    const char *cause = "unknown extension";
    if (kind == PB_FILE_FOLDER)
        cause = "this is a folder, not a map";
    else if (pb_has_extension(path, ".pbt"))
        cause = "this is a baked table, not a map";
    else if (pb_has_extension(path, ".tsx") || pb_has_extension(path, ".tsj"))
        cause = "this is a tileset, not a map";
    else if (pb_has_extension(path, ".scen"))
        cause = "this is a scenario, not a map";
    else if (pb_has_extension(path, ".xlsx") || pb_has_extension(path, ".xls") ||
             pb_has_extension(path, ".ods"))
        cause = "this is a workbook, so save its sheet as CSV";
    return pb_fail_at(error, PB_ERR_FORMAT, path, 0, "%s; a map's name ends in %s", cause, known);
}

static pb_status check_options(const char *path, const map_format *format,
                               const pb_read_options *options, pb_error *error) {
    if ((unsigned)options->unknown > PB_UNKNOWN_OPEN)
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is no meaning for unknown cells",
                       (int)options->unknown);
    if (options->terrain && !(format->takes & TERRAIN))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "`terrain` prices symbols, but a %s file holds its own costs",
                          format->extension);
    const char *stray = NULL;
    pb_read_options bandless = *options;
    if (format->read == pb_read_geotiff) {
        bandless.layer = NULL;
        bandless.layer_count -= bandless.layer_count == 1 && !options->layer;
    }
    if (!(format->takes & LAYER))
        stray = pb_editor_option(&bandless);
    if (options->level && !(format->takes & LEVEL))
        stray = "`level` is for LDtk projects and Tiled worlds";
    if (options->unknown && !(format->takes & UNKNOWN))
        stray = "`unknown` is for a ROS map's .yaml";
    if (options->in_metres && !(format->takes & WORLD))
        stray = "`in_metres` is for a ROS map's .yaml, a .tif or an .asc";
    if (options->units && !(format->takes & UNITS))
        stray = "`units` is for a .tif or an .asc";
    if (options->header && format->read != pb_read_csv_map && !is_csv(options->elevation_path))
        stray = "`header` is for a CSV map";
    if (options->as_picture && format->read != pb_read_picture)
        stray = "`as_picture` is for a picture";
    if (options->named_nodes && !(format->takes & NAMES))
        stray = "`named_nodes` is for an edge list";
    if (options->ids && (!(format->takes & NAMES) || options->named_nodes))
        stray = "`ids` is for an edge list whose nodes are not renumbered";
    if ((options->up != PB_UP_Y || options->snap >= 0) && !(format->takes & MESH))
        stray = "`up` and `snap` are for meshes";
    if (options->radius != 0 && !(format->takes & MESH) && format->read != pb_read_ros_map)
        stray = "`radius` is for meshes and a ROS map's .yaml";
    if (pb_tunes_costmap(options) && format->read != pb_read_ros_map)
        stray =
            "`inflate`, `keepout_path`, `speed_path` and their settings are for a ROS map's .yaml";
    if (stray)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "%s, not a %s file", stray,
                          format->extension);
    return PB_OK;
}

static pb_status read_source(const char *path, const pb_read_options *options,
                             pb_map_source *source, pb_error *error) {
    const map_format *format = find_format(path);
    if (!format)
        return fail_extension(path, error);
    if (source->heights && !(format->takes & HEIGHTS))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "an `elevation` must be a raster or a picture, not a %s file",
                          format->extension);
    pb_status status = check_options(path, format, options, error);
    if (status != PB_OK)
        return status;
    pb_note(source->reading, "format", "%s", format->name);
    pb_note_file(source->reading, path);
    pb_text text;
    status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = format->read(&text, options, source, error);
    pb_text_close(&text);
    return status;
}

static pb_status read_heights(const pb_read_options *options, pb_map_source *heights,
                              pb_error *error) {
    pb_read_options own;
    pb_read_options_default(&own, sizeof own);
    const map_format *format = find_format(options->elevation_path);
    own.units = format && format->takes & UNITS ? options->units : NULL;
    own.header = is_csv(options->elevation_path) ? options->header : NULL;
    pb_reading *reading = calloc(1, sizeof *reading);
    if (!reading)
        return pb_fail_memory(error);
    *heights = (pb_map_source){.reading = reading, .columns.options = &own, .heights = true};
    pb_status status = read_source(options->elevation_path, &own, heights, error);
    heights->reading = NULL;
    heights->columns.options = NULL;
    pb_reading_destroy(reading);
    return status;
}

/* `heights` is all zero, and stays so without an elevation. */
static pb_status read_sources(const char *path, const pb_read_options *options,
                              pb_map_source *source, pb_map_source *heights, pb_error *error) {
    const char *elevation = options->elevation_path;
    source->heights =
        elevation && pb_same_file(pb_identify_file(path), pb_identify_file(elevation));
    pb_status status = read_source(path, options, source, error);
    if (status != PB_OK || !elevation)
        return status;
    if (source->heights && source->layout.kind == PB_MAP_GRID) {
        status = pb_split_off_heights(source, heights, error);
    } else {
        status = read_heights(options, heights, error);
        pb_note_file(source->reading, elevation);
    }
    return status == PB_OK ? pb_fit_elevation(path, options, heights, source, error) : status;
}

/* Slopes need the true lengths of steps, whatever places are given in. */
static bool is_measured_by_row(const pb_read_options *options, const pb_map_source *source) {
    return (options->in_metres || options->elevation_path) && pb_steps_vary(&source->layout) &&
           source->layout.placement.cell_size > 0;
}

/* Hexes bring their own moves, rasters their cells' shape, and metres their own costs. */
static pb_status adapt_options(const char *path, pb_read_options *options, pb_map_source *source,
                               pb_error *error) {
    static const char *const hex_names[] = {"odd-r", "even-r", "odd-q", "even-q"};
    pb_moves *moves = &options->rules.moves;
    if (source->moves && *moves != PB_MOVES_8 && *moves != source->moves)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "the map's hexagons call for `moves` hex-%s; leave that option out",
                          hex_names[source->moves - PB_MOVES_HEX_ODD_R]);
    if (source->moves) {
        *moves = source->moves;
        pb_note(source->reading, "moves", "hex-%s", hex_names[*moves - PB_MOVES_HEX_ODD_R]);
    }
    if (options->in_metres && pb_has_georeference(&source->layout) &&
        !pb_cells_are_square(&options->rules))
        return pb_fail_at(
            error, PB_ERR_ARGUMENT, path, 0,
            "with `in_metres` the raster gives its cells' shape, so leave out `aspect`");
    if (source->aspect > 0 && pb_cells_are_square(&options->rules) &&
        !is_measured_by_row(options, source))
        options->rules.aspect = source->aspect;
    source->layout.in_metres = options->in_metres;
    source->layout.agent_size = options->rules.agent_size;
    for (size_t i = 0; options->in_metres && i < sizeof source->legend / sizeof(double); i++)
        source->legend[i] *= source->layout.placement.cell_size;
    double *costs = source->costs.items;
    for (size_t i = 0; options->in_metres && i < source->costs.count; i++)
        costs[i] *= source->layout.placement.cell_size;
    return PB_OK;
}

static pb_status make_map(const pb_map_source *source, const pb_map_options *options, pb_map **map,
                          pb_map_fault *fault, pb_error *error) {
    const pb_layout *layout = &source->layout;
    if (layout->kind == PB_MAP_GRAPH)
        return pb_make_from_arcs(layout->sites, source->arcs.items, source->arcs.count, source->ids,
                                 options, map, fault, error);
    if (source->symbols.count)
        return pb_make_from_symbols(layout, source->symbols.items, source->legend, options, map,
                                    fault, error);
    return pb_make_from_costs(layout, source->costs.items, options, map, fault, error);
}

/* The map's own links follow the listed ones, which so keep their lines. */
static pb_status add_own_links(const pb_map_source *source, pb_arc_rows *links, pb_error *error) {
    if (!source->links.count)
        return PB_OK;
    pb_arc *added = pb_list_extend(&links->arcs, source->links.count, sizeof *added);
    if (!added)
        return pb_fail_memory(error);
    memcpy(added, source->links.items, source->links.count * sizeof *added);
    return PB_OK;
}

/* Makes the map, and blames any fault on the file and line that it came from. */
static pb_status apply_options(const char *path, const pb_read_options *options,
                               const pb_map_source *source, pb_map_source *heights,
                               const pb_arc_rows *links, const pb_arc_rows *forbidden, pb_map **map,
                               pb_error *error) {
    pb_map_options map_options;
    pb_map_options_default(&map_options, sizeof map_options);
    map_options.rules = options->rules;
    map_options.links = links->arcs.items;
    map_options.link_count = links->arcs.count;
    pb_query *moves = calloc(forbidden->arcs.count + 1, sizeof *moves);
    if (!moves)
        return pb_fail_memory(error);
    const pb_arc *arcs = forbidden->arcs.items;
    for (size_t i = 0; i < forbidden->arcs.count; i++)
        moves[i] = (pb_query){arcs[i].from, arcs[i].to};
    map_options.forbidden = moves;
    map_options.forbidden_count = forbidden->arcs.count;
    map_options.doors = source->doors.items;
    map_options.door_count = source->doors.count;
    map_options.first_node = source->layout.first_node;
    map_options.coordinates = source->coordinates;
    pb_give_elevation(options, source, heights, &map_options);
    pb_map_fault fault = {PB_FAULT_OTHER, 0};
    double *row_lengths = NULL;
    pb_status status;
    if (is_measured_by_row(options, source) &&
        !(map_options.row_lengths = row_lengths = pb_row_lengths(&source->layout)))
        status = pb_fail_memory(error);
    else
        status = make_map(source, &map_options, map, &fault, error);
    free(row_lengths);
    free(moves);
    if (status == PB_OK)
        return PB_OK;
    if (fault.kind == PB_FAULT_OTHER ||
        (fault.kind == PB_FAULT_LINK && fault.index >= links->lines.count)) {
        pb_locate_error(error, path, 0);
        return status;
    }
    bool is_link = fault.kind == PB_FAULT_LINK;
    const uint64_t *lines = (is_link ? links : forbidden)->lines.items;
    pb_error cause = error ? *error : (pb_error){0};
    return pb_fail_at(error, PB_ERR_FORMAT, is_link ? options->links_path : options->forbid_path,
                      lines[fault.index], "bad %s: %s", is_link ? "link" : "forbidden move",
                      cause.message);
}

static pb_status finish_map(const pb_read_options *options, const pb_map_source *source,
                            pb_map *map, pb_error *error) {
    pb_reading *reading = source->reading;
    map->layout = source->layout;
    pb_retain(map->layout.mesh);
    pb_retain(map->crs = source->crs);
    if (source->coded) {
        free(map->symbols);
        map->symbols = NULL;
    }
    uint32_t unused = pb_count_unused_links(map);
    if (unused)
        pb_note_warning(reading,
                        "the agent does not fit at an end of %" PRIu32
                        " of the %zu links, and can't use %s",
                        unused, map->origin->link_count, unused == 1 ? "it" : "them");
    pb_note_file(reading, options->links_path);
    pb_note_file(reading, options->forbid_path);
    return reading->incomplete ? pb_fail_memory(error) : PB_OK;
}

pb_status pb_map_read(const char *path, const pb_read_options *options, pb_map **map,
                      pb_error *error) {
    return pb_map_read_noted(path, options, map, NULL, error);
}

pb_status pb_map_read_noted(const char *path, const pb_read_options *options, pb_map **map,
                            pb_reading **reading, pb_error *error) {
    if (map)
        *map = NULL;
    if (reading)
        *reading = NULL;
    if (!path || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the path and map must not be NULL");
    if (options && options->size < sizeof options->size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the options have no size; fill them with pb_read_options_default first");
    pb_read_options chosen;
    pb_read_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_map_source source = {.reading = calloc(1, sizeof(pb_reading)), .columns.options = &chosen};
    if (!source.reading)
        return pb_fail_memory(error);
    pb_arc_rows links = {0}, forbidden = {0};
    pb_map_source heights = {0};
    pb_status status = read_sources(path, &chosen, &source, &heights, error);
    if (status == PB_OK)
        status = adapt_options(path, &chosen, &source, error);
    if (status == PB_OK)
        status = pb_read_move_list(chosen.links_path, &source.layout, PB_LINKS, &source.columns,
                                   &links, error);
    if (status == PB_OK)
        status = pb_read_move_list(chosen.forbid_path, &source.layout, PB_FORBIDDEN,
                                   &source.columns, &forbidden, error);
    if (status == PB_OK)
        status = pb_check_column_choice(path, &source.columns, error);
    if (status == PB_OK)
        status = add_own_links(&source, &links, error);
    if (status == PB_OK)
        status = apply_options(path, &chosen, &source, &heights, &links, &forbidden, map, error);
    if (status == PB_OK)
        status = finish_map(&chosen, &source, *map, error);
    if (status == PB_OK) {
        status = pb_add_headings(map, chosen.headings, chosen.turn_cost, error);
        if (status != PB_OK)
            pb_locate_error(error, path, 0);
    }
    if (status != PB_OK) {
        pb_map_destroy(*map);
        *map = NULL;
    }
    if (status == PB_OK && reading)
        *reading = source.reading;
    else
        pb_reading_destroy(source.reading);
    pb_arc_rows_free(&links);
    pb_arc_rows_free(&forbidden);
    pb_map_source_free(&source);
    pb_map_source_free(&heights);
    return status;
}
