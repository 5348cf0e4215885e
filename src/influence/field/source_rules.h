/* What makes an influence source valid, whether it comes from a file or from memory. */
#ifndef PB_INFLUENCE_FIELD_SOURCE_RULES_H
#define PB_INFLUENCE_FIELD_SOURCE_RULES_H

#include <pathbake/field.h>

/* Within these, no square or quotient of a source's numbers leaves the range of a double. */
#define PB_SOURCE_LEAST 1e-100
#define PB_SOURCE_MOST 1e100

/* A source's numbers, in the order of its members. */
enum { PB_SOURCE_X, PB_SOURCE_Y, PB_SOURCE_AMPLITUDE, PB_SOURCE_SIGMA, PB_SOURCE_NUMBERS };

static inline const char *pb_source_number_name(unsigned number) {
    static const char *const names[PB_SOURCE_NUMBERS] = {"x", "y", "amplitude", "sigma"};
    return names[number];
}

/* What the number should have been, or NULL if it is valid. */
static inline const char *pb_source_number_fault(unsigned number, double value) {
    if (number == PB_SOURCE_SIGMA)
        return value >= PB_SOURCE_LEAST && value <= PB_SOURCE_MOST
                   ? NULL
                   : "a positive number, from 1e-100 to 1e100";
    return value >= -PB_SOURCE_MOST && value <= PB_SOURCE_MOST
               ? NULL
               : "a finite number, from -1e100 to 1e100";
}

#endif
