/* Chooses a flood's units: the map's own where the start values allow it, a small multiple where
 * that makes them whole, and otherwise ones so fine that rounding them does not show, or the finest
 * that fit. */
#include "flood/units.h"

#include <float.h>

#include "base/error.h"

enum {
    USUAL_STEP_SAMPLES = 1024,
    ROUNDED_BITS = 21, /* of the lightest weight of a map whose weights are rounded */
    FINE_BITS = 24,    /* below one map unit or the lightest move, for rounded start values */
    START_BITS = 21,   /* of each such value itself, where there is room */
};

#define MOST_EXCESS 1e-6

static void include_weight(pb_weight_range *range, pb_weight weight) {
    if (weight && (!range->lightest || weight < range->lightest))
        range->lightest = weight;
    if (weight > range->heaviest)
        range->heaviest = weight;
}

/* The harmonic mean over some cells, as shortest paths keep to the cheap ones. */
static pb_weight usual_step(const pb_map *map) {
    if (map->terrain_count < 2)
        return map->terrain_count ? map->terrains[1].price[0] : 1;
    double cells = 1, speed = 1 / (double)map->terrains[1].price[0];
    for (uint64_t i = 0; i < USUAL_STEP_SAMPLES; i++) {
        pb_site site = (pb_site)(i * 2654435761U % map->layout.sites);
        uint32_t terrain = pb_terrain_at(map, site);
        if (terrain) {
            double dearness = map->surface ? pb_cost_at(map, site) / map->terrains[1].cost : 1;
            cells++;
            speed += 1 / ((double)map->terrains[terrain].price[0] * dearness);
        }
    }
    return (pb_weight)fmax(1, cells / speed);
}

/* A map does not keep its arcs' costs, but a rounded scale can be told by its form. */
static bool looks_rounded(const pb_map *map, pb_weight lightest) {
    int exponent;
    return map->scale > 1 && frexp(map->scale, &exponent) == 0.5 && lightest >> ROUNDED_BITS &&
           lightest <= UINT64_C(2) << ROUNDED_BITS;
}

pb_weight_range pb_weight_range_of(const pb_map *map) {
    pb_weight_range range = {.usual_step = usual_step(map)};
    for (uint32_t i = 1; i <= map->terrain_count; i++) {
        const pb_terrain *terrain = &map->terrains[i];
        for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++) {
            double exact = terrain->cost * pb_step_length(&map->rules, kind) * map->scale;
            include_weight(&range, terrain->price[kind]);
            range.excess = fmax(range.excess, (double)terrain->price[kind] / exact - 1);
        }
    }
    if (map->surface) /* its terrains are only bounds */
        range.excess = 0.5 / (double)range.lightest;
    range.excess = fmin(range.excess, MOST_EXCESS); /* a price of mere residue is far above it */
    range.heaviest_step = range.heaviest;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        include_weight(&range, map->arc_weight[arc]);
    if (map->move_error > 0)
        range.excess = MOST_EXCESS;
    else if (map->arc_count && looks_rounded(map, range.lightest))
        range.excess = fmax(range.excess, 0.5 / (double)range.lightest);
    return range;
}

/* The highest cost that is printed as `cap`: to ten digits, or six decimals if those are more, and
 * never to more than 15 digits. */
static double as_printed(double cap) {
    if (cap == 0 || !isfinite(cap))
        return cap;
    double last_digit = 1e-6;
    while (last_digit * 1e9 > fabs(cap))
        last_digit /= 10;
    while (last_digit < 1 && last_digit * 1e15 <= fabs(cap))
        last_digit *= 10;
    return last_digit < 1 ? cap + last_digit / 2 : cap;
}

pb_weight pb_flood_seed_weight(const pb_flood_view *view, const pb_seed *seed) {
    if ((seed->start > view->max_cost && seed->start > as_printed(view->max_cost)) ||
        !pb_map_is_open(view->map, seed->site))
        return PB_WEIGHT_FAR;
    const pb_flood_units *units = &view->units;
    double weight = (seed->start - units->offset) * units->scale;
    if (!(weight >= 0 && weight < 0x1p62))
        return PB_WEIGHT_FAR;
    pb_weight nearest = (pb_weight)llround(weight);
    return nearest <= units->cap ? nearest : PB_WEIGHT_FAR;
}

/* The error that a few operations on doubles may leave in the weight of `cost`. */
static double noise(const pb_flood_units *units, double cost) {
    return (fabs(cost) + fabs(units->offset)) * (4 * DBL_EPSILON) * units->scale;
}

static bool is_whole(const pb_flood_units *units, double start) {
    double weight = (start - units->offset) * units->scale;
    return fabs(weight - rint(weight)) <= noise(units, start);
}

static void set_multiplier(pb_flood_units *units, const pb_map *map, pb_weight multiplier) {
    units->multiplier = multiplier;
    units->scale = map->scale * (double)multiplier;
}

/* Tries to make every start value whole with a multiplier below `limit`. */
static bool try_exact(const pb_map *map, const pb_seed *seeds, size_t count, double max_cost,
                      double limit, pb_flood_units *units) {
    static const uint32_t multipliers[] = {1, 2, 4, 5, 8, 10, 16, 20, 50, 100, 1000, 10000};
    for (size_t i = 0; i < sizeof multipliers / sizeof *multipliers && multipliers[i] < limit;
         i++) {
        set_multiplier(units, map, multipliers[i]);
        size_t seed = 0;
        while (seed < count && (seeds[seed].start > max_cost || is_whole(units, seeds[seed].start)))
            seed++;
        if (seed == count)
            return true;
    }
    return false;
}

/* The sum of each site's heaviest move bounds every shortest path. */
static double longest_path(const pb_map *map) {
    double sum = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        pb_weight heaviest = 0;
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            heaviest = move.weight > heaviest ? move.weight : heaviest;
        sum += (double)heaviest;
    }
    return sum;
}

static bool sums_fit(const pb_map *map, const pb_weight_range *range, const pb_flood_units *units,
                     double highest_start) {
    if (units->multiplier == 1 && highest_start == units->offset)
        return true; /* the map sees to that */
    double room =
        (0x1.fp61 - (highest_start - units->offset) * units->scale) / (double)units->multiplier -
        (double)range->heaviest;
    return (double)range->heaviest * map->nodes < room || longest_path(map) < room;
}

/* A start value far below one move would lose its digits, so use what room the sums leave. */
static void refine(const pb_map *map, const pb_weight_range *range, double smallest_start,
                   double highest_start, pb_flood_units *units) {
    for (pb_flood_units finer = *units;
         smallest_start * units->scale < 1 << START_BITS && units->multiplier < PB_WEIGHT_FAR / 16;
         *units = finer) {
        set_multiplier(&finer, map, units->multiplier * 16);
        if (!sums_fit(map, range, &finer, highest_start))
            return;
    }
}

pb_status pb_flood_units_choose(const pb_map *map, const pb_weight_range *range,
                                const pb_seed *seeds, size_t seed_count, double max_cost,
                                pb_flood_units *units, pb_error *error) {
    max_cost = as_printed(max_cost);
    double lowest = INFINITY, highest = -INFINITY, smallest = INFINITY;
    for (size_t i = 0; i < seed_count; i++) {
        double start = seeds[i].start;
        if (start <= max_cost) {
            lowest = start < lowest ? start : lowest;
            highest = start > highest ? start : highest;
            smallest = start != 0 && fabs(start) < smallest ? fabs(start) : smallest;
        }
    }
    *units = (pb_flood_units){.scale = map->scale, .multiplier = 1};
    if (lowest > highest) { /* no seed is within the cap, so put them all below the offset */
        units->offset = seed_count ? INFINITY : 0;
        return PB_OK;
    }
    units->offset = lowest + 0.0; /* never minus zero */

    double unit = range->lightest ? fmin(map->scale, (double)range->lightest) : map->scale;
    double fine = ldexp(1, (int)fmin(fmax(FINE_BITS - ilogb(unit), 0), 62));
    bool exact = try_exact(map, seeds, seed_count, max_cost, fmax(fine, 2), units) &&
                 sums_fit(map, range, units, highest);
    if (!exact)
        set_multiplier(units, map, (pb_weight)fine);
    while (!exact && units->multiplier > 1 && !sums_fit(map, range, units, highest))
        set_multiplier(units, map, units->multiplier / 2);
    if (!sums_fit(map, range, units, highest))
        return pb_fail(error, PB_ERR_LIMIT,
                       "start values from %g to %g can't be summed with this map's costs in 62 "
                       "bits; bring them closer together",
                       lowest, highest);
    if (!exact)
        refine(map, range, smallest, highest, units);

    double cap = (max_cost - lowest) * units->scale;
    double slack = noise(units, max_cost);
    cap += cap * range->excess + (exact ? fmin(slack, 0.5) : slack + 0.5);
    units->cap = cap < 0x1p62 ? (pb_weight)cap : PB_WEIGHT_FAR - 1;
    return PB_OK;
}
