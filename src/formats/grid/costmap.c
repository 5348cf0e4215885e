/* Prices a ROS map as Nav2 would: its inflation layer, then its keepout filter, and a step as its
 * Smac 2D planner does. The speed filter's limit then stretches each cost into a time. */
#include "formats/grid/costmap.h"

#include <inttypes.h>
#include <math.h>
#include <pathbake/placement.h>

#include "map/clearance.h"

enum { HIGHEST_OPEN = 252, INSCRIBED = 253, LETHAL = 254, PERCENT = 100 };

#define SLACK 1e-6 /* of a cell: in binary, 0.15 / 0.05 falls just short of 3 */

/* Nav2's cost of each cell, and its speed in percent by the speed mask's value there. */
typedef struct costmap {
    const pb_read_options *options;
    pb_map_source *source;
    uint8_t *costs;
    uint8_t *speed_values;
} costmap;

static pb_read_options default_options(void) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    return options;
}

bool pb_tunes_costmap(const pb_read_options *options) {
    const pb_read_options usual = default_options();
    return options->inflate != 0 || options->keepout_path || options->speed_path ||
           options->cost_scaling != usual.cost_scaling ||
           options->cost_multiplier != usual.cost_multiplier ||
           options->speed_base != usual.speed_base ||
           options->speed_multiplier != usual.speed_multiplier;
}

static const char *fault_of(const pb_read_options *options, double cell_size) {
    const pb_read_options usual = default_options();
    const double farthest = (PB_MAX_CLEARANCE_CELLS - 2) * cell_size;
    if (!(options->radius >= 0 && options->radius < farthest))
        return "`radius` must be 0 or more, and less than 65,000 cells";
    if (!(options->inflate >= 0 && options->inflate < farthest))
        return "`inflate` must be 0 or more, and less than 65,000 cells";
    if (options->inflate > 0 && options->inflate < options->radius)
        return "`inflate` is measured from the wall, so it must be at least `radius`";
    if (options->radius > 0 && options->rules.agent_size > 1)
        return "`radius` makes the agent round, and `agent_size` square; give one of them";
    if (!(options->cost_scaling >= 0 && isfinite(options->cost_scaling) &&
          options->cost_multiplier >= 0 && isfinite(options->cost_multiplier)))
        return "`cost_scaling` and `cost_multiplier` must be finite, and 0 or more";
    if (!isfinite(options->speed_base) || !isfinite(options->speed_multiplier))
        return "`speed_base` and `speed_multiplier` must be finite";
    if (options->inflate == 0 && options->cost_scaling != usual.cost_scaling)
        return "`cost_scaling` needs `inflate`";
    if (options->inflate == 0 && !options->keepout_path &&
        options->cost_multiplier != usual.cost_multiplier)
        return "`cost_multiplier` needs `inflate` or `keepout_path`";
    if (!options->speed_path && (options->speed_base != usual.speed_base ||
                                 options->speed_multiplier != usual.speed_multiplier))
        return "`speed_base` and `speed_multiplier` need `speed_path`";
    return NULL;
}

static bool is_open(double cost) {
    return cost != 0 && isfinite(cost);
}

/* Nothing spreads from unknown cells, or from the map's edge. */
static pb_status inflate(const costmap *map, pb_error *error) {
    const pb_read_options *options = map->options;
    const pb_layout *layout = &map->source->layout;
    const uint8_t *cells = map->source->symbols.items;
    uint32_t *squares = calloc(layout->sites, sizeof *squares);
    for (size_t i = 0; squares && i < layout->sites; i++)
        squares[i] = cells[i] == PB_ROS_UNKNOWN || is_open(map->source->legend[cells[i]]);
    if (!squares || !pb_square_clearances(layout->width, layout->height, squares)) {
        free(squares);
        return pb_fail_memory(error);
    }
    const double size = layout->placement.cell_size;
    const double inscribed = options->radius / size + SLACK;
    const double inflated = ceil(options->inflate / size - SLACK);
    for (size_t i = 0; i < layout->sites; i++) {
        if (squares[i] <= inscribed * inscribed)
            map->costs[i] = INSCRIBED;
        else if (squares[i] <= inflated * inflated)
            map->costs[i] =
                (uint8_t)(HIGHEST_OPEN * exp(-options->cost_scaling *
                                             (sqrt(squares[i]) * size - options->radius)));
    }
    free(squares);
    return PB_OK;
}

/* Reads the mask's value under each cell's centre; 0 where it is unknown, or ends. */
static pb_status read_mask(const pb_map_source *source, const char *path, uint8_t *values,
                           pb_error *error) {
    const pb_read_options options = default_options();
    pb_map_source mask = {.reading = calloc(1, sizeof(pb_reading))};
    if (!mask.reading)
        return pb_fail_memory(error);
    pb_text text;
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_read_occupancies(&text, &options, &mask, error);
    pb_text_close(&text);
    pb_note_file(source->reading, path);
    for (size_t i = 0; pb_reading_file(mask.reading, i); i++)
        pb_note_file(source->reading, pb_reading_file(mask.reading, i));
    source->reading->incomplete |= mask.reading->incomplete;
    const uint8_t *cells = mask.symbols.items;
    uint32_t covered = 0, unknown = 0;
    for (pb_site site = 0; status == PB_OK && site < source->layout.sites; site++) {
        pb_site under = pb_metres_site(&mask.layout, pb_site_metres(&source->layout, site));
        covered += under != PB_NO_SITE;
        unknown += under != PB_NO_SITE && cells[under] == PB_ROS_UNKNOWN;
        values[site] = under == PB_NO_SITE || cells[under] == PB_ROS_UNKNOWN ? 0 : cells[under];
    }
    if (status == PB_OK && !covered)
        status = pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                            "the mask lies wholly outside the map; check its 'origin'");
    if (unknown)
        pb_note_warning(source->reading,
                        "%s is unknown over %" PRIu32 " cells, and leaves them as they are; a mask "
                        "with shades needs 'mode: scale'",
                        path, unknown);
    pb_reading_destroy(mask.reading);
    pb_map_source_free(&mask);
    return status;
}

/* A filter comes after the layers, so its zones are not inflated. */
static pb_status keep_out(const costmap *map, uint8_t *values, pb_error *error) {
    pb_status status = read_mask(map->source, map->options->keepout_path, values, error);
    for (size_t i = 0; status == PB_OK && i < map->source->layout.sites; i++) {
        uint8_t cost = (uint8_t)((values[i] * LETHAL + PB_ROS_OCCUPIED / 2) / PB_ROS_OCCUPIED);
        map->costs[i] = cost > map->costs[i] ? cost : map->costs[i];
        values[i] = 0;
    }
    return status;
}

/* To Nav2 a value of 0, and a limit of 0 or one out of range, all mean that there is none. */
static double slowness_of(const pb_read_options *options, uint8_t value) {
    double limit = options->speed_base + options->speed_multiplier * value;
    return value && limit > 0 && limit <= PERCENT ? PERCENT / limit : 1;
}

/* The costs take the place of the symbols. */
static pb_status price(const costmap *map, pb_error *error) {
    pb_map_source *source = map->source;
    const uint8_t *cells = source->symbols.items;
    double *prices = pb_make_cost_cells(source);
    if (!prices)
        return pb_fail_memory(error);
    const double free_price = is_open(source->legend[0]) ? fmax(source->legend[0], 0) : 1;
    for (size_t i = 0; i < source->layout.sites; i++) {
        double own = source->legend[cells[i]];
        if (!is_open(own) || map->costs[i] >= INSCRIBED)
            continue;
        if (map->costs[i] && own != PB_WATER)
            own = fmax(own, free_price *
                                (1 + map->options->cost_multiplier * map->costs[i] / HIGHEST_OPEN));
        prices[i] = own == PB_WATER ? own : own * slowness_of(map->options, map->speed_values[i]);
    }
    source->symbols.count = 0;
    return PB_OK;
}

static pb_status apply_costmap(const pb_read_options *options, pb_map_source *source,
                               pb_error *error) {
    uint8_t *bytes = calloc(source->layout.sites, 2);
    if (!bytes)
        return pb_fail_memory(error);
    const costmap map = {options, source, bytes, bytes + source->layout.sites};
    pb_status status = options->radius > 0 || options->inflate > 0 ? inflate(&map, error) : PB_OK;
    if (status == PB_OK && options->keepout_path)
        status = keep_out(&map, map.speed_values, error);
    if (status == PB_OK && options->speed_path)
        status = read_mask(source, options->speed_path, map.speed_values, error);
    if (status == PB_OK)
        status = price(&map, error);
    free(bytes);
    return status;
}

pb_status pb_read_ros_map(pb_text *text, const pb_read_options *options, pb_map_source *source,
                          pb_error *error) {
    pb_status status = pb_read_occupancies(text, options, source, error);
    if (status != PB_OK || (options->radius == 0 && !pb_tunes_costmap(options)))
        return status;
    const char *fault = fault_of(options, source->layout.placement.cell_size);
    if (fault)
        return pb_fail_at(error, PB_ERR_ARGUMENT, text->path, 0, "%s", fault);
    if (options->radius > 0)
        pb_note_number(source->reading, "radius", options->radius);
    if (options->inflate > 0)
        pb_note_number(source->reading, "inflate", options->inflate);
    return apply_costmap(options, source, error);
}
