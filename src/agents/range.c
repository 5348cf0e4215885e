/* Checks parameters against their ranges. */
#include "agents/range.h"

#include <pathbake/query_file.h>

#include "base/error.h"
#include "base/number.h"

pb_status pb_check_range(const char *name, double value, double least, double most,
                         pb_error *error) {
    if (value >= least && value <= most)
        return PB_OK;
    char texts[3][PB_COST_TEXT_SIZE];
    pb_format_cost(least, texts[0]);
    pb_format_cost(most, texts[1]);
    pb_format_cost(value, texts[2]);
    return pb_fail(error, PB_ERR_ARGUMENT, "the %s must be from %s to %s, not %s", name, texts[0],
                   texts[1], texts[2]);
}

pb_status pb_check_ranges(const pb_range *ranges, size_t count, pb_error *error) {
    pb_status status = PB_OK;
    for (const pb_range *range = ranges; status == PB_OK && range < ranges + count; range++)
        status = pb_check_range(range->name, range->value, range->least, range->most, error);
    return status;
}
