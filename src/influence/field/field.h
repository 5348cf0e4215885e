/* The state of an influence field, and the calls between its files. */
#ifndef PB_INFLUENCE_FIELD_FIELD_H
#define PB_INFLUENCE_FIELD_FIELD_H

#include "influence/field/plane.h"

/* A field's fixed point. */
typedef struct pb_field_scale {
    double threshold;
    double resolution, capacity; /* powers of two, 2^52 apart */
} pb_field_scale;

/* A source's place in a field: one cache line. */
typedef struct pb_field_slot {
    pb_stamp stamp; /* its peak is NaN while the slot is free */
    union {
        pb_extent box;
        size_t next_free; /* SIZE_MAX after the last */
    };
} pb_field_slot;

struct pb_field {
    pb_plane plane;
    pb_field_scale scale;
    double load;    /* the sum of the peaks' sizes, which bounds every sum */
    double *values; /* by site, and PB_STAMP_SLACK more */
    pb_field_slot *slots;
    size_t slot_count, slot_capacity;
    size_t first_free; /* SIZE_MAX if there is none */
    size_t sources;
};

/* source.c */

/* Returns PB_ERR_ARGUMENT, naming the value. */
pb_status pb_source_check(const pb_source *source, pb_error *error);

/* Checks the options and the sources, and chooses a scale with room for both. */
pb_status pb_field_scale_choose(const pb_field_options *options, const pb_source *sources,
                                size_t count, pb_field_scale *scale, pb_error *error);

/* Fills all but the stamp's place from a valid source. Returns PB_ERR_LIMIT if the scale is too
 * coarse for it, or has less room than it needs beside `load`. */
pb_status pb_stamp_shape(const pb_field_scale *scale, double load, const pb_source *source,
                         pb_stamp *stamp, pb_error *error);

/* tiles.c */

/* Sums the field's slots, of which none is free, into `floats` or else into its zeroed values.
 * `budget` is the most memory that it may take. */
pb_status pb_field_sum(pb_engine *engine, pb_field *field, float *floats, size_t budget,
                       pb_error *error);

typedef struct pb_field_info {
    size_t size;
    size_t sources;
    double threshold, capacity;
    double resolution;       /* a power of two, of which every value is a multiple */
    double minimum, maximum; /* over all sites, blocked ones included */
    size_t attracting;       /* sites whose value is at most -threshold */
    size_t repelling;        /* sites whose value is at least the threshold */
} pb_field_info;

/* Reads every value, so it takes time in proportion to the map. */
void pb_field_describe(const pb_field *field, pb_field_info *info);

#endif
