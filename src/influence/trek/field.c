/* Sums the field that all queries share, and each query's changes to it. Sums are in fixed point,
 * so a door's repulsors cancel exactly. */
#include "base/error.h"
#include "base/pages.h"
#include "influence/trek/trek.h"

/* CAN's falloff is 1 / (k1 + k2 r)^2, here scaled to 1 at the centre. `r` is in steps for a source
 * whose sigma squared is 10, and scales with sigma. */
#define CAN_RATE (0.5 / 0.4 * 3.1622776601683795)

static double can_term(const pb_stamp *stamp, double capacity, double x, double y) {
    double squared = (x - stamp->x) * (x - stamp->x) + (y - stamp->y) * (y - stamp->y);
    if (!(squared <= stamp->reach))
        return 0;
    double divisor = 1 + stamp->rate * sqrt(squared), bias = copysign(capacity, stamp->peak);
    return (stamp->peak / (divisor * divisor) + bias) - bias;
}

static void can_add_to_patch(const pb_stamp *stamp, double capacity, const pb_patch *patch) {
    for (size_t row = 0; row < patch->rows; row++)
        for (size_t column = 0; column < patch->columns; column++)
            patch->sums[row * patch->pitch + column] +=
                can_term(stamp, capacity, patch->column_x[column], patch->row_y[row]);
}

static void can_sample(const pb_stamp *stamp, double capacity, const double *x, const double *y,
                       size_t count, double *terms) {
    for (size_t i = 0; i < count; i++)
        terms[i] = can_term(stamp, capacity, x[i], y[i]);
}

static const pb_stamp_kernels can_kernels = {can_add_to_patch, can_sample, NULL};

/* Shapes a source with the rule's falloff, and adds its size to *load. */
static pb_status shape(const pb_trek *trek, pb_source source, double *load, pb_stamp *stamp,
                       pb_error *error) {
    pb_status status = pb_source_check(&source, error);
    if (trek->options.rule == PB_TREK_RAP)
        source.falloff = PB_FALLOFF_CONSTANT;
    if (status == PB_OK)
        status = pb_stamp_shape(&trek->scale, *load, &source, stamp, error);
    if (status != PB_OK)
        return status;
    if (trek->options.rule == PB_TREK_CAN)
        stamp->rate = CAN_RATE / source.sigma;
    *load += fabs(stamp->peak);
    return PB_OK;
}

static pb_status place_source(const pb_trek *trek, const pb_source *sources, size_t index,
                              double *load, pb_placed *placed, pb_error *error) {
    pb_status status = shape(trek, sources[index], load, &placed->stamp, error);
    if (status == PB_OK)
        placed->extent =
            pb_plane_place(&trek->plane, sources[index].x, sources[index].y, &placed->stamp);
    else
        pb_prefix_error(error, "source %zu", index);
    return status;
}

/* The trek's repulsor on a site, or with a `sign` of -1 its opposite. */
static pb_placed place_on_site(const pb_trek *trek, pb_site site, double sign) {
    pb_placed placed = {.stamp = trek->repulsor};
    pb_point at = pb_source_place(&trek->domain.map, site);
    placed.stamp.peak *= sign;
    placed.extent = pb_plane_place(&trek->plane, at.x, at.y, &placed.stamp);
    return placed;
}

static void add(const pb_trek *trek, const pb_placed *placed, double *sums) {
    pb_plane_add(&trek->plane, &placed->stamp, trek->scale.capacity, placed->extent, sums);
}

/* Leaves as much room again for the sources of single queries. */
static pb_status choose_scale(pb_trek *trek, const pb_source *sources, size_t count,
                              pb_error *error) {
    const pb_trek_options *options = &trek->options;
    bool places = options->trail != PB_TRAIL_NONE;
    size_t placed =
        places ? trek->plan.door_sites.count + trek->domain.map.nodes / options->spacing + 1 : 0;
    double load = places ? (double)placed * options->amplitude : 0;
    pb_field_options field = {sizeof field, options->threshold, load};
    for (size_t i = 0; i < count; i++)
        field.capacity += fabs(sources[i].amplitude);
    field.capacity *= 2;
    pb_status status = pb_field_scale_choose(&field, NULL, 0, &trek->scale, error);
    if (status != PB_OK || !places)
        return status;
    pb_source repulsor = {.amplitude = options->amplitude,
                          .sigma = options->sigma_steps * trek->step};
    status = shape(trek, repulsor, &trek->load, &trek->repulsor, error);
    trek->load *= (double)placed;
    if (status != PB_OK)
        pb_prefix_error(error, "the sources that are placed");
    return status;
}

static bool is_even(const pb_map *map, pb_site site) {
    bool even = map->rules.moves == PB_MOVES_8;
    for (unsigned left = map->directions[site]; left && map->terrain_count > 1; left &= left - 1) {
        uint32_t offset = pb_direction_offset((unsigned)__builtin_ctz(left), map->layout.width);
        even &= pb_cost_at(map, site + offset) == pb_cost_at(map, site);
    }
    return even;
}

static pb_status survey_field(pb_trek *trek, pb_error *error) {
    const pb_map *map = &trek->domain.map;
    for (pb_site site = 0; site < map->layout.sites; site++)
        trek->minimum = trek->values[site] < trek->minimum ? trek->values[site] : trek->minimum;
    if (map->layout.kind != PB_MAP_GRID)
        return PB_OK;
    trek->kinds = malloc((size_t)map->layout.sites + 1);
    if (!trek->kinds)
        return pb_fail_memory(error);
    for (pb_site site = 0; site < map->layout.sites; site++)
        trek->kinds[site] =
            (uint8_t)(pb_kind_of_value(trek->values[site], pb_trek_threshold(trek)) |
                      (is_even(map, site) ? 0 : PB_UNEVEN));
    return PB_OK;
}

pb_status pb_trek_sum_field(pb_worker *worker, pb_trek *trek, const pb_source *sources,
                            size_t count, pb_error *error) {
    const pb_map *map = &trek->domain.map;
    trek->values = pb_pages_alloc(pb_trek_field_bytes(trek));
    if (!trek->values)
        return pb_fail_memory(error);
    pb_status status = choose_scale(trek, sources, count, error);
    if (status == PB_OK)
        status = pb_plane_init(&trek->plane, map, pb_worker_isa(worker), error);
    if (trek->options.rule == PB_TREK_CAN)
        trek->plane.kernels = &can_kernels;
    const pb_site *door_sites = trek->plan.door_sites.items;
    for (size_t i = 0; status == PB_OK && i < count + trek->plan.door_sites.count; i++) {
        pb_placed placed;
        if (i < count)
            status = place_source(trek, sources, i, &trek->load, &placed, error);
        else
            placed = place_on_site(trek, door_sites[i - count], 1);
        if (status != PB_OK)
            return status;
        add(trek, &placed, trek->values);
        status = pb_advance(worker, 0);
        if (status != PB_OK)
            return pb_fail(error, status, "cancelled");
    }
    return status == PB_OK ? survey_field(trek, error) : status;
}

static uint64_t area(pb_extent extent) {
    return (uint64_t)(extent.right - extent.left) * (extent.bottom - extent.top);
}

static pb_extent around_both(pb_extent a, pb_extent b) {
    return (pb_extent){a.left < b.left ? a.left : b.left, a.right > b.right ? a.right : b.right,
                       a.top < b.top ? a.top : b.top, a.bottom > b.bottom ? a.bottom : b.bottom};
}

/* Adds a source to the query's changes. A grid's are undone by clearing their extents, so those
 * that mostly overlap, as a door's do, are kept as one. */
static pb_status change(pb_trekker *trekker, const pb_placed *placed) {
    pb_list *list = &trekker->placed;
    pb_placed *kept = list->count ? (pb_placed *)list->items + list->count - 1 : NULL;
    if (kept && trekker->trek->plane.lattices &&
        area(around_both(kept->extent, placed->extent)) <=
            area(kept->extent) + area(placed->extent)) {
        kept->extent = around_both(kept->extent, placed->extent);
    } else {
        kept = pb_list_extend(list, 1, sizeof *kept);
        if (!kept)
            return PB_ERR_MEMORY;
        *kept = *placed;
    }
    add(trekker->trek, placed, trekker->changes);
    return PB_OK;
}

void pb_trekker_reset_field(pb_trekker *trekker) {
    const pb_trek *trek = trekker->trek;
    for (size_t i = 0; i < trekker->placed.count; i++) {
        pb_placed *placed = (pb_placed *)trekker->placed.items + i;
        pb_extent extent = placed->extent;
        if (!trek->plane.lattices) {
            placed->stamp.peak = -placed->stamp.peak;
            add(trek, placed, trekker->changes);
            continue;
        }
        for (size_t row = extent.top; row < extent.bottom; row++) {
            size_t first = row * trek->plane.columns + extent.left,
                   count = extent.right - extent.left;
            memset(trekker->changes + first, 0, count * sizeof(double));
            memcpy(trekker->kinds + first, trek->kinds + first, count);
        }
    }
    trekker->placed.count = 0;
    trekker->minimum = trek->minimum;
    trekker->has_own_attractors = trek->minimum < 0;
}

static pb_status attract_at(pb_trekker *trekker, pb_site site) {
    pb_placed placed = place_on_site(trekker->trek, site, -1);
    return change(trekker, &placed);
}

static pb_status switch_doors_off(pb_trekker *trekker, pb_trek_result *result) {
    const pb_trek *trek = trekker->trek;
    const uint32_t *door_of = trek->plan.door_of;
    pb_status status = PB_OK;
    for (uint32_t i = 0; status == PB_OK && i < result->trail_length; i++) {
        uint32_t index = door_of[result->trail[i]];
        if (index == PB_NO_DOOR || trekker->door_is_off[index])
            continue;
        trekker->door_is_off[index] = true;
        result->doors_passed++;
        const pb_doorway *door = pb_trek_door(trek, index);
        for (uint32_t k = 0; status == PB_OK && k < door->site_count; k++)
            status = attract_at(trekker, door->sites[k]);
    }
    for (uint32_t i = 0; i < result->trail_length; i++)
        if (door_of[result->trail[i]] != PB_NO_DOOR)
            trekker->door_is_off[door_of[result->trail[i]]] = false;
    return status;
}

pb_status pb_trekker_lay_trail(pb_trekker *trekker, pb_trek_result *result) {
    const pb_trek *trek = trekker->trek;
    int64_t last = (int64_t)result->trail_length - 1, spacing = trek->options.spacing;
    pb_status status = switch_doors_off(trekker, result);
    /* One on the start would only hold the search back. */
    for (int64_t i = last; status == PB_OK && i > 0; i -= spacing) {
        status = attract_at(trekker, result->trail[i]);
        result->attractors++;
    }
    for (int64_t i = last; i > 0; i -= spacing)
        trekker->minimum = fmin(trekker->minimum, pb_trekker_value(trekker, result->trail[i]));
    return status;
}

pb_status pb_trekker_add_sources(pb_trekker *trekker, const pb_source *sources, size_t count,
                                 pb_error *error) {
    double load = trekker->trek->load;
    for (size_t i = 0; i < count; i++) {
        pb_placed placed;
        pb_status status = place_source(trekker->trek, sources, i, &load, &placed, error);
        if (status != PB_OK)
            return status;
        if (change(trekker, &placed) != PB_OK)
            return pb_fail_memory(error);
        trekker->minimum += fmin(placed.stamp.peak, 0); /* a bound does as well */
        trekker->has_own_attractors |= placed.stamp.peak < 0;
    }
    return PB_OK;
}

static void sort_row(const double *restrict values, const double *restrict changes, size_t count,
                     double threshold, uint8_t *restrict kinds) {
    for (size_t i = 0; i < count; i++)
        kinds[i] =
            (uint8_t)((kinds[i] & PB_UNEVEN) | pb_kind_of_value(values[i] + changes[i], threshold));
}

void pb_trekker_sort_cells(pb_trekker *trekker) {
    const pb_trek *trek = trekker->trek;
    for (size_t i = 0; trek->kinds && i < trekker->placed.count; i++) {
        pb_extent extent = ((const pb_placed *)trekker->placed.items)[i].extent;
        for (size_t row = extent.top; row < extent.bottom; row++) {
            size_t first = row * trek->plane.columns + extent.left;
            sort_row(trek->values + first, trekker->changes + first, extent.right - extent.left,
                     pb_trek_threshold(trek), trekker->kinds + first);
        }
    }
}

void pb_trekker_read_field(const pb_trekker *trekker, double *values) {
    for (pb_site site = 0; site < trekker->trek->domain.map.layout.sites; site++)
        values[site] = pb_trekker_value(trekker, site);
}
