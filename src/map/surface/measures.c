/* Checks and keeps what a measured grid is made from. */
#include <inttypes.h>
#include <string.h>

#include "base/pages.h"
#include "map/origin.h"
#include "map/surface/surface.h"
#include "runtime/view.h"

#define DEFAULT_SLOPE 45
#define MOST_SLOPE 89 /* Tobler's function passes 2^280 there */

static pb_status check_elevation(const pb_map_options *options, pb_error *error) {
    if (!options->elevation) {
        return options->cell_size != 0 || options->max_slope != 0 || options->slope_cost
                   ? pb_fail(error, PB_ERR_ARGUMENT,
                             "`cell_size`, `max_slope` and `slope_cost` need an `elevation`")
                   : PB_OK;
    }
    if (options->cell_size == 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "slopes need the width of a cell; give `cell_size`, in metres");
    if (!(options->cell_size >= 1e-9 && options->cell_size <= 1e9))
        return pb_fail(error, PB_ERR_ARGUMENT, "`cell_size` must be from 1e-9 to 1e9, not %g",
                       options->cell_size);
    if (!(options->max_slope >= 0 && options->max_slope <= MOST_SLOPE))
        return pb_fail(error, PB_ERR_ARGUMENT, "`max_slope` must be above 0 and at most %d degrees",
                       MOST_SLOPE);
    if ((unsigned)options->slope_cost > PB_SLOPE_DISTANCE)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown slope cost %d", (int)options->slope_cost);
    return PB_OK;
}

static pb_status check_row_lengths(const pb_map *map, const double *lengths, pb_error *error) {
    const pb_rules *rules = &map->rules;
    double aspect = pb_step_length(rules, PB_STEP_DOWN);
    if (rules->moves != PB_MOVES_8 && rules->moves != PB_MOVES_4)
        return pb_fail(error, PB_ERR_ARGUMENT, "hexes can't be laid on rows that differ in size");
    if (fabs(rules->diagonal / sqrt(1 + aspect * aspect) - 1) > 1e-9)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a `diagonal` can't be given where the rows differ in size");
    for (size_t i = 0; i < 2 * (size_t)map->layout.height; i++)
        if (!(lengths[i] >= 1e-9 && lengths[i] <= 1e9))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "a step %s in row %zu has the length %g; it must be from 1e-9 to 1e9",
                           i % 2 ? "south" : "east", i / 2, lengths[i]);
    return PB_OK;
}

static size_t height_bytes(const pb_map *map) {
    return map->layout.sites * sizeof(double);
}

static size_t row_bytes(const pb_map *map) {
    return map->layout.height * (2 * sizeof(double));
}

static pb_status copy_heights(pb_map *map, const double *given, pb_error *error) {
    double *heights = map->measures->heights = pb_pages_alloc(height_bytes(map));
    if (!heights)
        return pb_fail_memory(error);
    for (pb_site site = 0, sites = map->layout.sites; site < sites; site++) {
        heights[site] = isnan(given[site]) ? NAN : given[site]; /* one NaN, for a table's bytes */
        if (isinf(given[site]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "cell %" PRIu32 ",%" PRIu32 " has an infinite height; use NaN for none",
                           pb_site_x(&map->layout, site), pb_site_y(&map->layout, site));
    }
    return PB_OK;
}

pb_status pb_builder_measures(pb_map_builder *builder) {
    const pb_map_options *options = &builder->options;
    pb_map *map = builder->map;
    pb_status status = check_elevation(options, builder->error);
    if (status == PB_OK && options->row_lengths)
        status = check_row_lengths(map, options->row_lengths, builder->error);
    bool has_leaps = options->rules.moves == PB_MOVES_16;
    if (status != PB_OK || !(has_leaps || options->elevation || options->row_lengths))
        return status;
    pb_measures *measures = map->measures = calloc(1, sizeof *measures);
    if (measures && options->row_lengths)
        measures->row_lengths = pb_map_copy_array(options->row_lengths, row_bytes(map), 1);
    if (!measures || (options->row_lengths && !measures->row_lengths))
        return pb_fail_memory(builder->error);
    measures->has_leaps = has_leaps;
    if (!options->elevation)
        return PB_OK;
    measures->cell_size = options->cell_size;
    measures->max_slope = options->max_slope > 0 ? options->max_slope : DEFAULT_SLOPE;
    measures->slope_cost = options->slope_cost;
    return copy_heights(map, options->elevation, builder->error);
}

void pb_options_from_measures(const pb_measures *measures, pb_map_options *options) {
    if (measures->has_leaps)
        options->rules.moves = PB_MOVES_16;
    options->elevation = measures->heights;
    options->cell_size = measures->cell_size;
    options->max_slope = measures->max_slope;
    options->slope_cost = measures->slope_cost;
    options->row_lengths = measures->row_lengths;
}

static bool same_or_both_null(const void *a, const void *b, size_t bytes) {
    return a && b ? !memcmp(a, b, bytes) : a == b;
}

bool pb_have_same_measures(const pb_map *a, const pb_map *b) {
    const pb_measures *one = a->measures, *other = b->measures;
    if (!one || !other)
        return one == other;
    return one->has_leaps == other->has_leaps && one->cell_size == other->cell_size &&
           one->max_slope == other->max_slope && one->slope_cost == other->slope_cost &&
           same_or_both_null(one->heights, other->heights, height_bytes(a)) &&
           same_or_both_null(one->row_lengths, other->row_lengths, row_bytes(a));
}

/* Leaves `values` alone if it is NULL. The maker checks what they hold. */
static bool read_doubles(const pb_view *view, pb_measure_section id, double *values, size_t count) {
    pb_section section = pb_find_section(view->bytes, pb_tag_at(PB_MEASURE_TAGS, id));
    if (section.count != count || (count && section.width != sizeof(double)))
        return false;
    for (size_t i = 0; values && i < count; i++)
        values[i] = pb_get_double(section.bytes + i * sizeof(double));
    return true;
}

pb_status pb_measures_from_table(const pb_table *table, pb_map *map) {
    const pb_view *view = pb_view_of(table);
    size_t heights = view->measured & PB_MOVES_SLOPED ? map->layout.sites : 0;
    size_t lengths = view->measured & PB_MOVES_BY_ROW ? 2 * (size_t)map->layout.height : 0;
    if (!read_doubles(view, PB_MEASURE_HEIGHTS, NULL, heights) ||
        !read_doubles(view, PB_MEASURE_ROW_LENGTHS, NULL, lengths))
        return PB_ERR_DAMAGED;
    pb_measures *measures = map->measures = calloc(1, sizeof *measures);
    if (!measures || (heights && !(measures->heights = pb_pages_alloc(height_bytes(map)))) ||
        (lengths && !(measures->row_lengths = malloc(row_bytes(map)))))
        return PB_ERR_MEMORY;
    read_doubles(view, PB_MEASURE_HEIGHTS, measures->heights, heights);
    read_doubles(view, PB_MEASURE_ROW_LENGTHS, measures->row_lengths, lengths);
    measures->has_leaps = view->measured & PB_MOVES_LEAPING;
    measures->cell_size = view->map.cell_size;
    measures->max_slope = view->map.max_slope;
    measures->slope_cost = view->map.slope_cost;
    return PB_OK;
}

pb_status pb_refuse_measures(const pb_map *map, const char *work, pb_error *error) {
    const char *reason = pb_measures_refusal(map);
    return reason ? pb_fail(error, PB_ERR_ARGUMENT, "%s can't be made, as %s", work, reason)
                  : PB_OK;
}
