/* Chooses a table's method from the map and the options alone, so that it is the same everywhere.
 */
#include "bake/choose.h"

#include <math.h>

#include "bake/corners/bake.h"
#include "bake/cuts/cuts.h"
#include "bake/map_sections.h"
#include "bake/moves/size_model.h"
#include "base/clock.h"

static const double small_moves = 1.6e6; /* as guessed; such tables come to about 2 MB at most */
static const double near_fastest = 1.5;
static const double unbeaten_path = 3e-6;  /* seconds; no climb of a hierarchy comes near it */
static const double forecast_margin = 2.5; /* on a size that the method can't cut down */

static const pb_label_baker *const bakers[] = {&pb_corners_baker, &pb_cuts_baker};
enum { BAKERS = sizeof bakers / sizeof bakers[0] };

typedef struct candidate {
    double seconds; /* of the query that matters; infinite if it can't take the map */
    double bytes;
} candidate;

/* The bytes that `max_size` leaves for a method's own sections. */
static double room_of(const pb_bake_job *job) {
    return job->options.max_size ? (double)job->options.max_size - (double)pb_map_table_bytes(job)
                                 : INFINITY;
}

static pb_status consider_moves(const pb_bake_job *job, candidate *result, pb_error *error) {
    *result = (candidate){INFINITY, INFINITY};
    if (job->options.purpose != PB_FOR_PATHS || job->map->nodes * PB_LEAST_MOVE_BYTES > small_moves)
        return PB_OK;
    pb_status status = pb_guess_moves(job->map, &result->bytes, &result->seconds, error);
    if (result->bytes * forecast_margin > room_of(job))
        result->bytes = INFINITY;
    return status;
}

static pb_status consider(const pb_bake_job *job, const pb_label_baker *baker, candidate *result,
                          pb_error *error) {
    *result = (candidate){INFINITY, INFINITY};
    if (baker->check && baker->check(job->map, NULL) != PB_OK)
        return PB_OK;
    pb_forecast forecast;
    pb_status status = baker->forecast(job, &forecast, error);
    if (status == PB_OK)
        *result = (candidate){job->options.purpose == PB_FOR_COSTS ? forecast.cost_seconds
                                                                   : forecast.path_seconds,
                              forecast.table_bytes};
    return status;
}

/* A cut that parts the map, found in a tenth of a forecast's time; or UINT32_MAX. Where moves go
 * both ways, each breadth-first level is one. */
static uint32_t easy_cut(const pb_map *map) {
    const pb_layout *layout = &map->layout;
    if (pb_dissects_by_lines(map))
        return (layout->width < layout->height ? layout->width : layout->height) + map->arc_count;
    pb_map_widths widths;
    return map->symmetric && pb_measure_widths(map, &widths, NULL) == PB_OK ? widths.widest
                                                                            : UINT32_MAX;
}

/* 2 to the power `bits` nodes of a graph, dissected by halving the range of their numbers. */
typedef struct id_range {
    const pb_map *map;
    uint32_t first, bits;
    uint32_t above[32]; /* by bit: its nodes in the separator that parts the numbers there */
    uint32_t depth;     /* the most nodes above one, within it */
} id_range;

static pb_status halve_ids(pb_worker *worker, void *context) {
    enum { LEAF_BITS = 7, FORK_BITS = 13 };
    id_range *range = context;
    const pb_map *map = range->map;
    if (range->first >= map->layout.sites)
        return PB_OK;
    if (range->bits <= LEAF_BITS) {
        range->depth = 1u << range->bits;
        for (pb_site site = range->first;
             site < range->first + range->depth && site < map->layout.sites; site++) {
            pb_site highest = site;
            for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
                highest = map->arc_head[arc] > highest ? map->arc_head[arc] : highest;
            range->above[31 - __builtin_clz((highest ^ site) | 1)]++;
        }
        return PB_OK;
    }
    const uint32_t bit = range->bits - 1;
    id_range low = {.map = map, .first = range->first, .bits = bit}, high = low;
    high.first += 1u << bit;
    pb_status status = pb_on_halves(worker, bit >= FORK_BITS, halve_ids, &low, &high);
    for (unsigned i = bit; i < 32; i++)
        range->above[i] = low.above[i] + high.above[i];
    range->depth = range->above[bit] + (low.depth > high.depth ? low.depth : high.depth);
    return status;
}

/* With no rival, cut labels need only be possible. Most graphs are numbered district by district,
 * which shows that without a search. */
static pb_status see_if_cuts_win(const pb_bake_job *job, candidate moves, bool *wins,
                                 pb_error *error) {
    enum { CUTS_ABOVE = 4 }; /* the most nodes above one, as a multiple of the first cut */
    const pb_map *map = job->map;
    const size_t most_above = PB_MAX_CLIMB_BYTES / pb_climb_bytes(1, sizeof(uint64_t));
    if (!isinf(moves.bytes) || pb_corners_baker.check(map, NULL) == PB_OK)
        return PB_OK;
    if (map->layout.kind != PB_MAP_GRID && map->symmetric && map->arc_count) {
        id_range all = {.map = map, .bits = pb_bits_for(map->layout.sites)};
        pb_status status = pb_engine_run(job->engine, 0, halve_ids, &all, error);
        if (status != PB_OK || (*wins = all.depth <= most_above))
            return status;
    }
    *wins = easy_cut(map) <= most_above / CUTS_ABOVE;
    return PB_OK;
}

/* The smallest table that is nearly as fast as any. Cut labels shrink to fit `max_size`, so others
 * must surely fit it, or else be the smallest. First moves grow with the square of a node's degree,
 * so they set no pace, and win only on a map without short cuts, where they are smaller too. */
static pb_status choose_labels(const pb_bake_job *job, candidate moves,
                               const pb_label_baker **baker, pb_error *error) {
    candidate found[BAKERS];
    double room = room_of(job), least_bytes = INFINITY, least_seconds = INFINITY;
    for (size_t i = 0; i < BAKERS; i++) {
        pb_status status = consider(job, bakers[i], &found[i], error);
        if (status != PB_OK)
            return status;
        if (job->options.purpose == PB_FOR_PATHS && bakers[i] == &pb_corners_baker &&
            found[i].seconds < unbeaten_path && found[i].bytes * forecast_margin <= room) {
            *baker = bakers[i]; /* a forecast of cuts would take half as long as this bake */
            return PB_OK;
        }
        if (isfinite(found[i].seconds))
            least_bytes = fmin(least_bytes, found[i].bytes);
    }
    for (size_t i = 0; i < BAKERS; i++) {
        bool fits = bakers[i] == &pb_cuts_baker || found[i].bytes * forecast_margin <= room;
        if (!fits && found[i].bytes > least_bytes)
            found[i].seconds = INFINITY;
        least_seconds = fmin(least_seconds, found[i].seconds);
    }
    least_bytes = INFINITY;
    for (size_t i = 0; i < BAKERS && isfinite(least_seconds); i++) {
        if (found[i].seconds <= near_fastest * least_seconds && found[i].bytes < least_bytes) {
            least_bytes = found[i].bytes;
            *baker = bakers[i];
        }
    }
    if (moves.seconds <= near_fastest * least_seconds && moves.bytes < least_bytes)
        *baker = NULL;
    return PB_OK;
}

pb_status pb_choose_method(pb_bake_job *job, const pb_label_baker **baker, pb_error *error) {
    double start = pb_now();
    pb_status status = PB_OK;
    *baker = NULL;
    for (size_t i = 0; i < BAKERS; i++)
        if (bakers[i]->method == job->options.method)
            *baker = bakers[i];
    if (*baker && (*baker)->check)
        status = (*baker)->check(job->map, error);
    if (job->options.method == PB_TABLE_AUTO) {
        candidate moves;
        status = consider_moves(job, &moves, error);
        bool cuts_win = false;
        if (status == PB_OK)
            status = see_if_cuts_win(job, moves, &cuts_win, error);
        if (cuts_win)
            *baker = &pb_cuts_baker;
        else if (status == PB_OK && moves.bytes > small_moves)
            status = choose_labels(job, moves, baker, error);
    }
    job->report.method = *baker ? (*baker)->method : PB_TABLE_MOVES;
    job->report.choose_seconds = pb_now() - start;
    job->report.prepare_seconds += job->report.choose_seconds;
    return status;
}
