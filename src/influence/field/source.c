/* Checks influence sources, chooses their fixed point, and turns them into stamps. */
#include <math.h>
#include <pathbake/query_file.h>
#include <string.h>

#include "base/error.h"
#include "base/number.h"
#include "base/sized.h"
#include "influence/field/field.h"
#include "influence/field/source_rules.h"

#define LN_2 0.6931471805599453
#define MOST_CAPACITY 1e110

/* The finest resolution is 2^22 below the threshold, and the coarsest 2^21 below an amplitude. */
enum { SUM_BITS = 52, THRESHOLD_BITS = 22, AMPLITUDE_BITS = 21 };

typedef struct number_text {
    char text[PB_COST_TEXT_SIZE];
} number_text;

static number_text written(double value) {
    number_text number;
    pb_format_cost(value, number.text);
    return number;
}

void pb_field_options_default(pb_field_options *options, size_t size) {
    static const pb_field_options defaults = {.size = sizeof defaults, .threshold = 0.1};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_source_check(const pb_source *source, pb_error *error) {
    const double numbers[] = {source->x, source->y, source->amplitude, source->sigma};
    for (unsigned i = 0; i < PB_SOURCE_NUMBERS; i++) {
        const char *expected = pb_source_number_fault(i, numbers[i]);
        if (expected)
            return pb_fail(error, PB_ERR_ARGUMENT, "%s is %s; expected %s",
                           pb_source_number_name(i), written(numbers[i]).text, expected);
    }
    if ((unsigned)source->falloff > PB_FALLOFF_LINEAR)
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no falloff %d", (int)source->falloff);
    if (source->reserved)
        return pb_fail(error, PB_ERR_ARGUMENT, "the reserved member must be 0");
    return PB_OK;
}

/* A little over the sum of the amplitudes' sizes. In integers, so that their order cannot show. */
static double total_amplitude(const pb_source *sources, size_t count, double threshold,
                              double largest) {
    double per_unit = ldexp(1, 30 - ilogb(largest));
    uint64_t units = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(sources[i].amplitude);
        units += size < threshold ? 0 : (uint64_t)(int64_t)(size * per_unit) + 1;
    }
    return (double)units / per_unit;
}

pb_status pb_field_scale_choose(const pb_field_options *options, const pb_source *sources,
                                size_t count, pb_field_scale *scale, pb_error *error) {
    pb_field_options own;
    pb_field_options_default(&own, sizeof own);
    pb_copy_sized(&own, options);
    if (!(own.threshold >= PB_SOURCE_LEAST && own.threshold <= PB_SOURCE_MOST))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the threshold is %s; expected a positive number, from 1e-100 to 1e100",
                       written(own.threshold).text);
    if (!(own.capacity >= 0 && own.capacity <= MOST_CAPACITY))
        return pb_fail(error, PB_ERR_ARGUMENT, "the capacity is %s; expected 0 to 1e110",
                       written(own.capacity).text);
    if (count > UINT32_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "a field takes fewer than 2^32 sources at once");
    double largest = own.threshold;
    for (size_t i = 0; i < count; i++) {
        pb_status status = pb_source_check(&sources[i], error);
        if (status != PB_OK) {
            pb_prefix_error(error, "source %zu", i);
            return status;
        }
        largest = fabs(sources[i].amplitude) > largest ? fabs(sources[i].amplitude) : largest;
    }
    double room = fmax(own.capacity, 2 * total_amplitude(sources, count, own.threshold, largest));
    double capacity = ldexp(1, ilogb(own.threshold) - THRESHOLD_BITS + SUM_BITS);
    while (capacity < room)
        capacity *= 2;
    *scale = (pb_field_scale){own.threshold, ldexp(capacity, -SUM_BITS), capacity};
    return PB_OK;
}

/* ln x to about 1e-15, for x of 1 or more. The C library's last bit differs between systems, and
 * would move the rim. */
static double natural_log(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    /* Splits x into 2^power times a number between 1 / sqrt 2 and sqrt 2. */
    uint64_t power = (bits - UINT64_C(0x3fe6a09e667f3bcd)) >> 52;
    bits -= power << 52;
    memcpy(&x, &bits, sizeof x);
    /* The series of 2 atanh s, in two halves that run side by side. */
    double s = (x - 1) / (x + 1), s2 = s * s, s4 = s2 * s2;
    double even = 1 + s4 * (1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17))));
    double odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
    return (double)(int)power * LN_2 + 2 * s * (even + s2 * odd);
}

pb_status pb_stamp_shape(const pb_field_scale *scale, double load, const pb_source *source,
                         pb_stamp *stamp, pb_error *error) {
    double size = fabs(source->amplitude);
    *stamp = (pb_stamp){.falloff = source->falloff};
    if (size < scale->threshold)
        return PB_OK;
    if (size > scale->capacity - load)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the amplitude %s takes the amplitudes' sum past the field's capacity of "
                       "%s; create the field with a larger one",
                       written(source->amplitude).text, written(scale->capacity).text);
    if (size < scale->resolution * (1 << AMPLITUDE_BITS))
        return pb_fail(error, PB_ERR_LIMIT,
                       "the amplitude %s is too small to sum accurately in a field whose "
                       "amplitudes may add up to %s; bring the largest and smallest closer",
                       written(source->amplitude).text, written(scale->capacity).text);

    /* Rounded up, so that an amplitude equal to the threshold still reaches it. */
    double peak = (size + scale->capacity) - scale->capacity;
    stamp->peak = copysign(peak + (peak < size) * scale->resolution, source->amplitude);
    double spread = 2 * source->sigma * source->sigma;
    stamp->reach = spread * natural_log(size / scale->threshold);
    if (source->falloff == PB_FALLOFF_GAUSSIAN)
        stamp->rate = -1 / (spread * LN_2);
    else if (source->falloff == PB_FALLOFF_LINEAR && stamp->reach > 0)
        stamp->rate = (scale->threshold / size - 1) / sqrt(stamp->reach);
    return PB_OK;
}
