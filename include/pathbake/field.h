/* Influence fields: at each site of a map, the sum of what nearby sources give it.
 *
 * Distances are straight lines, and walls neither block a field nor lack one. On square and hex
 * grids, neighbouring cells' centres are 1 apart. On a graph, distances are in the units of its
 * coordinates. Sums are in fixed point, so their bytes do not depend on the threads, the
 * instruction set, the order of the sources, or the updates that led to them. */
#ifndef PATHBAKE_FIELD_H
#define PATHBAKE_FIELD_H

#include <pathbake/engine.h>
#include <pathbake/map.h>
#include <pathbake/placement.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a source of amplitude a gives at distance d. Every falloff gives 0 beyond the radius
 * sigma * sqrt(2 ln(|a| / threshold)), and everywhere if |a| is below the threshold. */
typedef enum pb_falloff {
    PB_FALLOFF_GAUSSIAN = 0, /* a * exp(-d^2 / (2 sigma^2)) */
    PB_FALLOFF_CONSTANT = 1, /* a */
    PB_FALLOFF_LINEAR = 2,   /* from a at the centre to the threshold, with a's sign, at the rim */
} pb_falloff;

/* No number may pass 1e100 in size. */
typedef struct pb_source {
    /* On a grid, a column and a row: whole numbers are that cell's centre. On a graph, coordinates.
     * They may be fractional, and off the map. */
    double x, y;
    double amplitude; /* positive repels, negative attracts */
    double sigma;     /* at least 1e-100 */
    pb_falloff falloff;
    uint32_t reserved; /* 0 */
} pb_source;

/* Fields, treks and repairs take sources in cells. On a map that is in metres, this converts their
 * places and sigmas from those; on any other it does nothing. */
static inline void pb_sources_to_cells(const pb_layout *layout, pb_source *sources, size_t count) {
    for (size_t i = 0; layout->in_metres && i < count; i++) {
        pb_point metres = {sources[i].x, sources[i].y, 0};
        pb_point point = pb_metres_to_grid(layout, metres);
        sources[i].x = point.x - 0.5;
        sources[i].y = point.y - 0.5;
        sources[i].sigma /= layout->placement.cell_size;
    }
}

typedef struct pb_field_options {
    size_t size;
    double threshold; /* below which a source is cut to 0: 0.1, or from 1e-100 to 1e100 */
    /* The sum of the amplitudes' sizes that the field must have room for, up to 1e110. It always
     * has room for 5e8 thresholds, and for twice the sources that it starts with. More room makes
     * the resolution coarser; fields give the same bytes if their resolutions are the same. */
    double capacity;
} pb_field_options;

PB_API void pb_field_options_default(pb_field_options *options, size_t size);

/* Any number of threads may read a field, but an update needs it to itself. */
typedef struct pb_field pb_field;

/* Computes a field, which keeps no pointer to the engine, the map or the sources. Source i gets the
 * id i. Takes NULL for the default options; *field is NULL on failure. Returns PB_ERR_ARGUMENT
 * naming a bad source or option, or for a graph without coordinates; PB_ERR_LIMIT if an amplitude
 * is too small beside the capacity to be held to 1e-6; PB_ERR_MEMORY or PB_ERR_CANCELLED. */
PB_API pb_status pb_field_create(pb_engine *engine, const pb_map *map, const pb_source *sources,
                                 size_t count, const pb_field_options *options, pb_field **field,
                                 pb_error *error);

PB_API void pb_field_destroy(pb_field *field); /* takes NULL too */

/* One value for each site. The pointer lasts as long as the field, and shows each update. */
PB_API const double *pb_field_values(const pb_field *field);

/* For a field that needs no updates: writes the values that pb_field_create would give, rounded to
 * float, to an array with one for each site. That is faster, and takes half the memory. It fails
 * in the same ways, and with PB_ERR_LIMIT if a float might not hold a value. */
PB_API pb_status pb_field_compute(pb_engine *engine, const pb_map *map, const pb_source *sources,
                                  size_t count, const pb_field_options *options, float *values,
                                  pb_error *error);

/* Updates run on the calling thread, and take time in proportion to the source's square. One that
 * fails changes nothing. They return PB_ERR_ARGUMENT for a bad value or an id that is not in use.
 */

/* `id` may be NULL. The id of a removed source may be given out again. Also returns PB_ERR_LIMIT
 * for an amplitude past the capacity or too small beside it, or PB_ERR_MEMORY. */
PB_API pb_status pb_field_add(pb_field *field, const pb_source *source, size_t *id,
                              pb_error *error);
PB_API pb_status pb_field_move(pb_field *field, size_t id, double x, double y, pb_error *error);
PB_API pb_status pb_field_remove(pb_field *field, size_t id, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
