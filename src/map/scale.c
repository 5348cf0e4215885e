/* Turns a map's costs into integer weights: exact and as small as can be where the costs allow it,
 * and otherwise rounded finely enough to keep every path within 1e-6. Rounding residue,
 * for which no scale is fine enough, gets a bound on its error instead. */
#include <float.h>

#include "kernels/surface_prices.h"
#include "map/builder.h"

enum {
    MAX_PLACES = 9, /* of a short decimal */
    /* A rounded step is off by 1.25 units at most: a half from its prices, and three quarters from
     * their mean. That is 6e-7 of 2^21. */
    ROUNDED_BITS = 21,
    /* Beside residue, a scale leaves this much room for a flood's start values and a bake's ties,
     * as long as ordinary costs keep AMPLE_BITS. */
    SPARE_BITS = 16,
    AMPLE_BITS = 34,
};
#define RESIDUE 1e-9    /* a cost below this may lose its digits */
#define MAX_DIGITS 1e12 /* a short decimal's digits, read as an integer, stay below this */

/* The length of each kind of step, in some common unit. */
typedef struct lengths {
    uint64_t of[PB_STEP_KINDS];
} lengths;

/* Convergents of the square root of 2, good to 1.3e-9 and 2.6e-7. */
static const lengths fine_root = {{13860, 19601, 13860}}, coarse_root = {{985, 1393, 985}};

static uint64_t gcd(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Weights saturate at PB_WEIGHT_FAR, which marks a scale that does not fit. */
static pb_weight times(pb_weight a, uint64_t b) {
    pb_weight product;
    return __builtin_mul_overflow(a, b, &product) || product > PB_WEIGHT_FAR ? PB_WEIGHT_FAR
                                                                             : product;
}

static pb_weight nearest_weight(double value) {
    return value < 0x1p62 ? (pb_weight)round(value) : PB_WEIGHT_FAR;
}

static pb_weight larger(pb_weight a, pb_weight b) {
    return a > b ? a : b;
}

/* All of a map's weights in one sequence: the prices of each terrain, and then the arcs. */
static size_t weight_count(const pb_map *map) {
    return PB_STEP_KINDS * (size_t)map->terrain_count + map->arc_count;
}

static pb_weight *weight_at(const pb_map *map, size_t i) {
    size_t prices = PB_STEP_KINDS * (size_t)map->terrain_count;
    return i < prices ? &map->terrains[1 + i / PB_STEP_KINDS].price[i % PB_STEP_KINDS]
                      : &map->arc_weight[i - prices];
}

/* The cost that weight i stands for, before a step's length is applied. */
static double cost_at(const pb_map_builder *builder, size_t i) {
    size_t prices = PB_STEP_KINDS * (size_t)builder->map->terrain_count;
    return i < prices ? builder->map->terrains[1 + i / PB_STEP_KINDS].cost
                      : builder->arc_costs[i - prices];
}

/* An arc counts as a step across, whose length is 1. */
static unsigned kind_at(const pb_map *map, size_t i) {
    return i < PB_STEP_KINDS * (size_t)map->terrain_count ? (unsigned)(i % PB_STEP_KINDS)
                                                          : PB_STEP_ACROSS;
}

static double length_at(const pb_map *map, size_t i) {
    if (map->surface && i < PB_STEP_KINDS * (size_t)map->terrain_count)
        return (i < PB_STEP_KINDS ? map->surface->shortest
                                  : map->surface->longest)[kind_at(map, i)];
    return pb_step_length(&map->rules, kind_at(map, i));
}

static pb_weight heaviest_weight(const pb_map *map) {
    pb_weight heaviest = 0;
    for (size_t i = 0; i < weight_count(map); i++)
        heaviest = larger(heaviest, *weight_at(map, i));
    return heaviest;
}

/* A bound on every simple path with one more arc at either end, or PB_WEIGHT_FAR. */
static pb_weight path_bound(const pb_map *map, pb_weight heaviest) {
    pb_weight bound = heaviest;
    for (pb_site site = 0; site < map->layout.sites && bound < PB_WEIGHT_FAR; site++) {
        pb_weight dearest = 0;
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            dearest = larger(dearest, move.weight);
        bound += dearest;
    }
    return bound < PB_WEIGHT_FAR ? bound : PB_WEIGHT_FAR;
}

static bool can_hold(const pb_map *map, pb_weight sum) {
    return sum < PB_WEIGHT_FAR && isfinite((double)sum / map->scale);
}

/* As path_bound, without weighing every step. None costs more than the cells round its start. */
static pb_weight surface_bound(const pb_map *map, pb_weight heaviest) {
    const pb_cost_surface *surface = map->surface;
    double longest = fmax(surface->longest[PB_STEP_ACROSS],
                          fmax(surface->longest[PB_STEP_DIAGONAL], surface->longest[PB_STEP_DOWN]));
    double bound = (map->leaps ? 17 : 9) * surface->total_cost * longest * map->scale;
    bound += (double)heaviest + map->nodes;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        bound += (double)map->arc_weight[arc];
    return nearest_weight(bound);
}

/* Whether every sum of weights fits, both as a weight and as a cost. */
static bool weights_fit(const pb_map_builder *builder) {
    const pb_map *map = builder->map;
    pb_weight heaviest = heaviest_weight(map);
    if (!isnormal(map->scale) || heaviest == PB_WEIGHT_FAR ||
        (map->measures && map->terrains[2].price[0] >= PB_MEASURED_WEIGHT_LIMIT))
        return false;
    return can_hold(map, times(heaviest, (uint64_t)map->nodes + 1)) ||
           can_hold(map, map->surface && !builder->weighs_every_step ? surface_bound(map, heaviest)
                                                                     : path_bound(map, heaviest));
}

/* A number as digits / power, where the power of ten is 0 if it is no integer or short decimal. */
typedef struct decimal {
    uint64_t digits, power;
} decimal;

static decimal as_decimal(double value) {
    if (value == floor(value))
        return (decimal){nearest_weight(value), 1};
    uint64_t power = 1;
    for (int places = 1; places <= MAX_PLACES; places++) {
        power *= 10;
        double digits = round(value * (double)power);
        if (digits < MAX_DIGITS && digits / (double)power == value)
            return (decimal){(uint64_t)digits, power};
    }
    return (decimal){0, 0};
}

bool pb_is_short_decimal(double cost) {
    return as_decimal(cost).power != 0;
}

static bool is_uniform(const pb_map_builder *builder) {
    for (size_t i = 0; i < weight_count(builder->map); i++)
        if (cost_at(builder, i) != 0 && cost_at(builder, i) != cost_at(builder, 0))
            return false;
    return builder->map->terrain_count == 1;
}

/* The scale as a fraction, so that it is rounded only once. */
typedef struct fraction {
    double above, below;
} fraction;

/* Most graphs have whole costs, and many of them, so they get one quick pass. */
static bool take_whole_arc_costs(const pb_map_builder *builder) {
    const double *costs = builder->arc_costs;
    pb_weight *weights = builder->map->arc_weight;
    for (size_t arc = 0, count = builder->map->arc_count; arc < count; arc++) {
        if (costs[arc] >= 0x1p62 || (double)(int64_t)costs[arc] != costs[arc])
            return false;
        weights[arc] = (pb_weight)(int64_t)costs[arc];
    }
    return true;
}

/* Sets each weight to its cost in a unit that makes all of them whole, if there is one. */
static bool count_in_units(const pb_map_builder *builder, fraction *scale) {
    const pb_map *map = builder->map;
    if (is_uniform(builder)) {
        for (size_t i = 0; i < weight_count(map); i++)
            *weight_at(map, i) = cost_at(builder, i) != 0;
        *scale = (fraction){1, cost_at(builder, 0)};
        return true;
    }
    *scale = (fraction){1, 1};
    if (!map->terrain_count && take_whole_arc_costs(builder))
        return true;
    uint64_t power = 1;
    for (size_t i = 0; i < weight_count(map); i++) {
        decimal cost = as_decimal(cost_at(builder, i));
        if (!cost.power)
            return false;
        power = larger(power, cost.power);
    }
    for (size_t i = 0; i < weight_count(map); i++) {
        decimal cost = as_decimal(cost_at(builder, i));
        *weight_at(map, i) = times(cost.digits, power / larger(cost.power, 1));
    }
    *scale = (fraction){(double)power, 1};
    return heaviest_weight(map) < PB_WEIGHT_FAR;
}

static void divide_by_gcd(const pb_map *map, fraction *scale) {
    uint64_t divisor = 0;
    for (size_t i = 0; i < weight_count(map) && divisor != 1; i++)
        divisor = gcd(*weight_at(map, i), divisor);
    if (divisor <= 1)
        return;
    if (map->layout.kind == PB_MAP_GRAPH) {
        /* A graph's sums must come back exactly, so its scale must be exact as a double:
         * 1 / (1.0 / 49) is not 49. Only twos, and factors of the power of ten, may go. */
        uint64_t twos = divisor & (0 - divisor);
        divisor = twos * gcd(divisor / twos, (uint64_t)scale->above);
    }
    for (size_t i = 0; i < weight_count(map); i++)
        *weight_at(map, i) /= divisor;
    scale->below *= (double)divisor;
}

/* The least factor after which every mean of prices is whole. A mean of n prices is whole if all
 * of them are congruent modulo n. */
static uint64_t factor_for_means(const pb_map *map) {
    if (map->rules.step_cost == PB_STEP_ENTER)
        return 1;
    uint64_t cells[PB_STEP_KINDS] = {2, 2, 2};
    if (pb_sides_are_priced(&map->rules))
        cells[PB_STEP_DIAGONAL] =
            map->rules.corners == PB_CORNERS_NEVER ? 4 : 12; /* else 3 may be open */
    uint64_t factor = 1;
    for (size_t kind = 0; kind < PB_STEP_KINDS; kind++) {
        uint64_t shared = cells[kind];
        for (uint32_t terrain = 2; terrain <= map->terrain_count; terrain++)
            shared = gcd(shared, map->terrains[terrain].price[kind] - map->terrains[1].price[kind]);
        uint64_t needed = cells[kind] / shared;
        factor *= needed / gcd(factor, needed);
    }
    return factor;
}

/* Returns false if a weight saturates. */
static bool multiply(const pb_map *map, lengths by, fraction *scale) {
    for (size_t i = 0; i < weight_count(map); i++) {
        pb_weight *weight = weight_at(map, i);
        *weight = times(*weight, by.of[kind_at(map, i)]);
    }
    scale->above *= (double)by.of[PB_STEP_ACROSS];
    return heaviest_weight(map) < PB_WEIGHT_FAR;
}

static bool try_exact(const pb_map_builder *builder, lengths steps) {
    pb_map *map = builder->map;
    fraction scale;
    if (!count_in_units(builder, &scale))
        return false;
    divide_by_gcd(map, &scale);
    if (steps.of[PB_STEP_ACROSS] != steps.of[PB_STEP_DIAGONAL] ||
        steps.of[PB_STEP_ACROSS] != steps.of[PB_STEP_DOWN]) {
        if (!multiply(map, steps, &scale))
            return false;
        divide_by_gcd(map, &scale);
    }
    uint64_t factor = factor_for_means(map);
    if (factor > 1 && !multiply(map, (lengths){{factor, factor, factor}}, &scale))
        return false;
    map->scale = scale.above / scale.below;
    return weights_fit(builder);
}

static bool try_exact_scales(const pb_map_builder *builder) {
    const pb_map *map = builder->map;
    if (map->layout.kind != PB_MAP_GRID)
        return try_exact(builder, (lengths){{1, 1, 1}});
    if (pb_step_length(&map->rules, PB_STEP_DIAGONAL) == M_SQRT2 &&
        pb_cells_are_square(&map->rules))
        return try_exact(builder, fine_root) || try_exact(builder, coarse_root);
    decimal diagonal = as_decimal(pb_step_length(&map->rules, PB_STEP_DIAGONAL));
    decimal down = as_decimal(pb_step_length(&map->rules, PB_STEP_DOWN));
    if (!diagonal.power || !down.power)
        return false;
    uint64_t across = larger(diagonal.power, down.power);
    uint64_t slanted = times(diagonal.digits, across / diagonal.power);
    uint64_t upright = times(down.digits, across / down.power);
    uint64_t shared = gcd(across, gcd(slanted, upright));
    return larger(slanted, upright) < PB_WEIGHT_FAR &&
           try_exact(builder, (lengths){{across / shared, slanted / shared, upright / shared}});
}

/* At a scale of 2^exponent. An arc may become free, but a cell's price may not. */
static bool try_rounded(const pb_map_builder *builder, int exponent) {
    pb_map *map = builder->map;
    map->scale = ldexp(1, exponent);
    if (map->surface)
        map->surface->scale = map->scale;
    if (!isnormal(map->scale))
        return false;
    for (size_t i = 0; i < weight_count(map); i++) {
        pb_weight weight = nearest_weight(cost_at(builder, i) * length_at(map, i) * map->scale);
        *weight_at(map, i) = larger(weight, i < weight_count(map) - map->arc_count);
    }
    return weights_fit(builder);
}

/* Takes the finest scale that fits, provided that `ordinary` and all dearer costs keep their
 * precision. Otherwise one huge cost would silently flatten the rest. */
static bool try_coarse(const pb_map_builder *builder, double ordinary, double dearest) {
    if (!isnormal(dearest))
        return false;
    int fits = ROUNDED_BITS - ilogb(ordinary), too_fine = 62 - ilogb(dearest);
    if (!try_rounded(builder, fits))
        return false;
    int ample = fits - ROUNDED_BITS + AMPLE_BITS;
    while (too_fine - fits > 1) {
        int middle = fits + (too_fine - fits) / 2;
        *(try_rounded(builder, middle) ? &fits : &too_fine) = middle;
    }
    if (fits > ample)
        fits = fits - SPARE_BITS > ample ? fits - SPARE_BITS : ample;
    builder->map->move_error = ldexp(2, -fits);
    return try_rounded(builder, fits);
}

pb_status pb_builder_scale(pb_map_builder *builder) {
    pb_map *map = builder->map;
    if (map->water && map->terrain_count > 1 &&
        pb_check_mixed_water(&map->rules, builder->error) != PB_OK)
        return PB_ERR_ARGUMENT;
    map->scale = 1;
    if (weight_count(map) == 0 || (!map->surface && try_exact_scales(builder)))
        return PB_OK;
    double cheapest = INFINITY, above_residue = INFINITY, dearest = 0;
    for (size_t i = 0; i < weight_count(map); i++) {
        double cost = cost_at(builder, i) * length_at(map, i);
        cheapest = cost_at(builder, i) > 0 ? fmin(cheapest, cost) : cheapest;
        above_residue = cost >= RESIDUE ? fmin(above_residue, cost) : above_residue;
        dearest = fmax(dearest, cost);
    }
    if (isnormal(cheapest) && try_rounded(builder, ROUNDED_BITS - ilogb(cheapest)))
        return PB_OK;
    if (isfinite(above_residue) &&
        try_coarse(builder, fmax(above_residue, fmin(dearest, 1)), dearest))
        return PB_OK;
    if (map->surface && !builder->weighs_every_step) {
        builder->weighs_every_step = true;
        return pb_builder_scale(builder);
    }
    const char *cause = "too far apart to be summed in 62 bits; raise the cheapest, lower or block "
                        "the dearest, or round them to fewer digits";
    if (map->measures && map->measures->heights)
        cause = "too far apart to be summed in 62 bits; lower `max_slope`, or bring the cells' "
                "costs closer together";
    if (!isfinite(ldexp(1, ROUNDED_BITS + 1) / cheapest))
        cause = "too small to be scaled; multiply all costs by one factor";
    else if (dearest > DBL_MAX / ((double)map->nodes + 1) && cheapest > DBL_MAX * 0x1p-62)
        cause = "too large to be summed; divide all costs by one factor";
    return pb_fail(builder->error, PB_ERR_LIMIT, "moves cost from %g to %g, which is %s", cheapest,
                   dearest, cause);
}
