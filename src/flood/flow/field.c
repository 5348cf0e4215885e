/* Works out every site's step downhill, a band of rows to a task. */
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "flood/flow/narrow.h"

enum { BAND_ROWS = 16, LEAST_BAND_SITES = 1 << 13 };

_Static_assert((int)PB_FLOW_EAST == PB_EAST && (int)PB_FLOW_NORTH_EAST == PB_NORTH_EAST &&
                   (int)PB_FLOW_ARC == PB_DIRECTIONS,
               "a flow is a direction");

typedef struct filling {
    const pb_flow_field *field;
    atomic_size_t level_sites;
} filling;

/* What stays the same for all cells. */
typedef struct stencil {
    const pb_map *map;
    bool backwards;
    pb_weight multiplier;
    int64_t lightest[PB_STEP_KINDS];
    ptrdiff_t offset[PB_DIRECTIONS];
} stencil;

static stencil stencil_of(const pb_flood_view *view) {
    const pb_map *map = view->map;
    stencil made = {.map = map,
                    .backwards = view->direction == PB_FLOOD_FROM_SOURCES,
                    .multiplier = view->units.multiplier};
    for (unsigned kind = 0; kind < PB_STEP_KINDS && map->terrain_count; kind++)
        made.lightest[kind] = (int64_t)(map->terrains[1].price[kind] * made.multiplier);
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        made.offset[direction] =
            pb_direction_y(direction) * (ptrdiff_t)map->layout.width + pb_direction_x(direction);
    return made;
}

/* A bit for each neighbour that is lower by the lightest step or more, without a branch. */
static inline unsigned lower_neighbours(const stencil *cells, const pb_weight *here) {
    unsigned lower = 0;
#pragma GCC unroll 8
    for (unsigned direction = PB_DIRECTIONS; direction-- > 0;) {
        int64_t most = (int64_t)*here - cells->lightest[pb_step_kind(direction)];
        lower = 2 * lower + ((int64_t)here[cells->offset[direction]] <= most);
    }
    return lower;
}

/* A reached cell's direction, or PB_FLOW_END if no step on the grid leads downhill. */
static inline unsigned first_direction(const stencil *cells, pb_site site, const pb_weight *here) {
    const pb_map *map = cells->map;
    unsigned allowed = cells->backwards ? pb_directions_into(map, site) : map->directions[site];
    for (unsigned left = lower_neighbours(cells, here) & allowed; left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        if (map->terrain_count == 1)
            return direction;
        ptrdiff_t offset = cells->offset[direction];
        pb_weight step = cells->backwards ? pb_grid_step_weight(map, site + (pb_site)offset,
                                                                pb_opposite(direction))
                                          : pb_grid_step_weight(map, site, direction);
        if (here[offset] + step * cells->multiplier <= *here)
            return direction;
    }
    return PB_FLOW_END;
}

/* The weights of a band and of the rows beside it, with a cell to spare at each end. */
static const pb_weight *load_band(pb_worker *worker, const pb_flood *flood, size_t begin,
                                  size_t end) {
    const pb_layout *layout = &pb_flood_view_of(flood)->map->layout;
    size_t width = layout->width, count = end - begin;
    pb_weight *weights = pb_scratch(worker, count + 2 * width + 2, sizeof *weights);
    if (!weights)
        return NULL;
    pb_weight *band = weights + width + 1;
    for (size_t i = 0; i <= width; i++)
        weights[i] = band[count + i] = PB_WEIGHT_FAR;
    if (begin > 0)
        pb_flood_weights(flood, (pb_site)(begin - width), width, band - width);
    pb_flood_weights(flood, (pb_site)begin, count, band);
    if (end < layout->sites)
        pb_flood_weights(flood, (pb_site)end, width, band + count);
    return band;
}

static void write_next(const stencil *cells, const uint8_t *directions, size_t begin, size_t end,
                       pb_site *next) {
    pb_site offsets[256] = {0};
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        offsets[direction] = (pb_site)cells->offset[direction];
    for (pb_site site = (pb_site)begin; site < end; site++, directions++)
        next[site] = (site + offsets[*directions]) | -(pb_site)(*directions == PB_FLOW_NONE);
}

static pb_status fill_cells(pb_worker *worker, size_t begin, size_t end, void *context) {
    filling *job = context;
    const pb_flow_field *field = job->field;
    const pb_flood_view *view = pb_flood_view_of(field->flood);
    const stencil cells = stencil_of(view);
    size_t count = end - begin, level_sites = 0;
    const pb_weight *weights = load_band(worker, field->flood, begin, end);
    uint8_t *directions = field->next ? pb_scratch(worker, count, 1) : field->directions + begin;
    if (!weights || !directions)
        return PB_ERR_MEMORY;
    if (!pb_narrow_directions(worker, view, weights, begin, count, directions))
        for (size_t i = 0; i < count; i++)
            directions[i] =
                weights[i] == PB_WEIGHT_FAR
                    ? PB_FLOW_NONE
                    : (uint8_t)first_direction(&cells, (pb_site)(begin + i), weights + i);
    if (field->next)
        write_next(&cells, directions, begin, end, field->next);
    /* A cell without a step on the grid may have a link. */
    for (const uint8_t *at = directions, *stop = at + count;
         (at = memchr(at, PB_FLOW_END, (size_t)(stop - at))); at++) {
        pb_site site = (pb_site)(begin + (size_t)(at - directions));
        pb_flow_step step = pb_flow_step_from(field->flood, site);
        level_sites += step.flow == PB_FLOW_LEVEL;
        pb_flow_put(field, site, step);
    }
    atomic_fetch_add(&job->level_sites, level_sites);
    return pb_advance(worker, count);
}

static pb_status fill_nodes(pb_worker *worker, size_t begin, size_t end, void *context) {
    filling *job = context;
    size_t level_sites = 0;
    for (pb_site site = (pb_site)begin; site < end; site++) {
        pb_flow_step step = pb_flow_step_from(job->field->flood, site);
        level_sites += step.flow == PB_FLOW_LEVEL;
        pb_flow_put(job->field, site, step);
    }
    atomic_fetch_add(&job->level_sites, level_sites);
    return pb_advance(worker, end - begin);
}

pb_status pb_flow_fill(pb_worker *worker, const pb_flow_field *field) {
    const pb_layout *layout = &pb_flood_view_of(field->flood)->map->layout;
    bool grid = layout->kind == PB_MAP_GRID && !pb_flood_view_of(field->flood)->map->leaps;
    size_t band = grid ? (size_t)layout->width * BAND_ROWS : 1;
    band *= (LEAST_BAND_SITES + band - 1) / band;
    filling job = {.field = field};
    pb_begin_stage(worker, "finding directions", layout->sites);
    pb_status status = pb_for(worker, layout->sites, band, grid ? fill_cells : fill_nodes, &job);
    if (status != PB_OK || !job.level_sites)
        return status;
    pb_query *queue = pb_scratch(worker, job.level_sites, sizeof *queue);
    if (!queue)
        return PB_ERR_MEMORY;
    pb_flow_cross_levels(field, queue);
    return PB_OK;
}

static pb_status fill_task(pb_worker *worker, void *context) {
    return pb_flow_fill(worker, context);
}

static pb_status fill(pb_engine *engine, pb_flow_field field, pb_error *error) {
    if (!engine || !field.flood || (!field.directions && !field.next))
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and array must not be NULL");
    return pb_engine_run(engine, 0, fill_task, &field, error);
}

pb_status pb_flow_directions(pb_engine *engine, const pb_flood *flood, uint8_t *directions,
                             pb_error *error) {
    return fill(engine, (pb_flow_field){.flood = flood, .directions = directions}, error);
}

pb_status pb_flow_next(pb_engine *engine, const pb_flood *flood, pb_site *next, pb_error *error) {
    return fill(engine, (pb_flow_field){.flood = flood, .next = next}, error);
}
