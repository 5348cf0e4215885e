/* Checks of parameters, whose errors name the value. */
#ifndef PB_AGENTS_RANGE_H
#define PB_AGENTS_RANGE_H

#include <pathbake/status.h>

/* Returns PB_ERR_ARGUMENT unless the value is from `least` to `most`. */
pb_status pb_check_range(const char *name, double value, double least, double most,
                         pb_error *error);

typedef struct pb_range {
    const char *name;
    double value, least, most;
} pb_range;

/* The same for each in turn. */
pb_status pb_check_ranges(const pb_range *ranges, size_t count, pb_error *error);

#endif
