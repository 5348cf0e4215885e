/* Fits a PCHIP (Fritsch and Butland, 1984) to a path's elastic band. It starts with few waypoints,
 * and splits each piece that strays. A piece is monotone, so any part of it lies in the box of
 * that part's ends: clear boxes prove it clear. The last resort is the band's own line. */
#include <pathbake/curve.h>
#include <string.h>

#include "base/sized.h"
#include "influence/repair/band.h"
#include "map/layers/layers.h"
#include "map/step.h"
#include "map/surface/surface.h"

enum { LONGEST_PATH = 1 << 26, POINTS_PER_CELL = 4, POINTS_PER_ARC = 9 };

#define MOST_STRAY 0.2      /* from the band, in cells */
#define KEPT_CLEARANCE 0.97 /* of the band's */

typedef struct knot {
    bool is_waypoint;
    bool is_sharp; /* the curve comes to rest here, so it is straight between two such */
    bool is_fit;   /* the piece from here has passed, and nothing near it has changed since */
} knot;

typedef struct fitting {
    const pb_map *map;
    pb_obstacles obstacles;
    double clearance;
    pb_point *band; /* of one section between links, like the knots */
    knot *knots;
    size_t count;
    pb_list corners, pieces, points;
    bool out_of_memory;
} fitting;

void pb_curve_options_default(pb_curve_options *options, size_t size) {
    const pb_curve_options defaults = {.size = sizeof defaults, .clearance = 1};
    pb_fill_defaults(options, size, &defaults);
}

pb_point pb_curve_piece_at(const pb_curve_piece *piece, double share) {
    pb_point at[4];
    memcpy(at, piece->controls, sizeof at);
    for (size_t left = 3; left > 0; left--)
        for (size_t i = 0; i < left; i++)
            at[i] = pb_point_towards(at[i], at[i + 1], share);
    return share == 1 ? piece->controls[3] : at[0];
}

/* The waypoints on either side; an end is its own. */
static size_t waypoint_before(const fitting *fit, size_t at) {
    while (at > 0 && !fit->knots[--at].is_waypoint) {
    }
    return at;
}

static size_t waypoint_after(const fitting *fit, size_t at) {
    while (at + 1 < fit->count && !fit->knots[++at].is_waypoint) {
    }
    return at;
}

/* The weighted harmonic mean of two slopes, which is at most three times either; 0 at a turn. */
static double blend_slopes(double rise, double run, double next_rise, double next_run) {
    if (!(rise * next_rise > 0))
        return 0;
    double weight = 2 * next_run + run, next_weight = next_run + 2 * run;
    return (weight + next_weight) / (weight * run / rise + next_weight * next_run / next_rise);
}

/* The parameter is the length of the chords. */
static pb_point tangent_at(const fitting *fit, size_t at) {
    pb_point here = fit->band[at], before = fit->band[waypoint_before(fit, at)],
             after = fit->band[waypoint_after(fit, at)];
    double run = pb_point_gap(before, here), next_run = pb_point_gap(here, after);
    if (fit->knots[at].is_sharp || run + next_run == 0)
        return (pb_point){0, 0, 0};
    if (run == 0 || next_run == 0)
        return (pb_point){(after.x - before.x) / (run + next_run),
                          (after.y - before.y) / (run + next_run), 0};
    return (pb_point){blend_slopes(here.x - before.x, run, after.x - here.x, next_run),
                      blend_slopes(here.y - before.y, run, after.y - here.y, next_run), 0};
}

static pb_curve_piece piece_between(const fitting *fit, size_t from, size_t to) {
    pb_point a = fit->band[from], b = fit->band[to];
    pb_point out = tangent_at(fit, from), in = tangent_at(fit, to);
    double third = pb_point_gap(a, b) / 3;
    return (pb_curve_piece){.controls = {a,
                                         {a.x + out.x * third, a.y + out.y * third, 0},
                                         {b.x - in.x * third, b.y - in.y * third, 0},
                                         b}};
}

/* It is odd, so that no point falls on the corner in the middle of a diagonal step. */
static uint32_t lines_in(const fitting *fit, const pb_curve_piece *piece) {
    if (fit->map->layout.kind != PB_MAP_GRID)
        return POINTS_PER_ARC;
    return ((uint32_t)(pb_point_gap(piece->controls[0], piece->controls[3]) * POINTS_PER_CELL) +
            2) |
           1;
}

static double corner_gap(fitting *fit, pb_point a, pb_point b, double most) {
    fit->out_of_memory |= !pb_find_corners(&fit->obstacles, a, b, most, &fit->corners);
    return pb_corner_gap(&fit->corners, a, b, most);
}

static double gap_to_band(const fitting *fit, size_t line, pb_point point) {
    return pb_point_gap(point, pb_nearest_on_line(fit->band[line], fit->band[line + 1], point));
}

static bool follows_band(fitting *fit, size_t from, size_t to) {
    pb_curve_piece piece = piece_between(fit, from, to);
    uint32_t lines = lines_in(fit, &piece);
    size_t beside = from;
    double wanted = corner_gap(fit, fit->band[from], fit->band[from + 1], fit->clearance);
    pb_point last = piece.controls[0];
    for (uint32_t i = 1; i <= lines; i++) {
        pb_point point = pb_curve_piece_at(&piece, (double)i / lines);
        double least = wanted;
        while (beside + 1 < to &&
               gap_to_band(fit, beside + 1, point) <= gap_to_band(fit, beside, point)) {
            beside++;
            wanted = corner_gap(fit, fit->band[beside], fit->band[beside + 1], fit->clearance);
            least = fmin(least, wanted);
        }
        least *= KEPT_CLEARANCE;
        if (gap_to_band(fit, beside, point) > MOST_STRAY ||
            !pb_box_is_clear(&fit->obstacles, last, point) ||
            corner_gap(fit, last, point, least) < least)
            return false;
        last = point;
    }
    return true;
}

/* The point that is furthest from the chord, within the middle half so that splits are few. */
static size_t split_point(const fitting *fit, size_t from, size_t to) {
    size_t margin = (to - from + 3) / 4, best = from + (to - from) / 2;
    double furthest = MOST_STRAY / 4;
    for (size_t i = from + margin; i + margin <= to; i++) {
        pb_point at = fit->band[i];
        double gap = pb_point_gap(at, pb_nearest_on_line(fit->band[from], fit->band[to], at));
        best = gap > furthest ? i : best;
        furthest = fmax(gap, furthest);
    }
    return best;
}

/* Changes the waypoints in or beside a piece. Returns false if it is the band's own line. */
static bool refine(fitting *fit, size_t from, size_t to) {
    knot *knots = fit->knots;
    size_t before = waypoint_before(fit, from), after = waypoint_after(fit, to);
    if (to > from + 1)
        knots[split_point(fit, from, to)].is_waypoint = true;
    else if (before + 1 < from || to + 1 < after) /* nearer neighbours give truer tangents */
        knots[before < from ? from - 1 : from].is_waypoint =
            knots[to < after ? to + 1 : to].is_waypoint = true;
    else if (!knots[from].is_sharp || !knots[to].is_sharp)
        knots[from].is_sharp = knots[to].is_sharp = true;
    else
        return false;
    knots[waypoint_before(fit, before)].is_fit = false;
    knots[before].is_fit = knots[to].is_fit = knots[after].is_fit = false;
    return true;
}

static void choose_waypoints(fitting *fit) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t from = 0, to; from + 1 < fit->count; from = to) {
            to = waypoint_after(fit, from);
            if (fit->knots[from].is_fit)
                continue;
            bool refined = !follows_band(fit, from, to) && refine(fit, from, to);
            fit->knots[from].is_fit = !refined;
            changed |= refined;
        }
    }
}

/* A link is one line. */
static void add_piece(fitting *fit, pb_curve_piece piece) {
    uint32_t lines = piece.is_link ? 1 : lines_in(fit, &piece);
    pb_point *points = pb_list_extend(&fit->points, lines, sizeof *points);
    pb_curve_piece *slot = pb_list_extend(&fit->pieces, 1, sizeof *slot);
    if (!points || !slot) {
        fit->out_of_memory = true;
        return;
    }
    for (uint32_t i = 1; i <= lines; i++)
        points[i - 1] = pb_curve_piece_at(&piece, (double)i / lines);
    piece.last_point = (uint32_t)fit->points.count - 1;
    *slot = piece;
}

static double least_gap(fitting *fit, const pb_point *points, size_t count, double least) {
    double reach = fit->clearance + 1;
    for (size_t i = 1; i < count && fit->map->layout.kind == PB_MAP_GRID; i++) {
        double gap = corner_gap(fit, points[i - 1], points[i], reach);
        least = gap < reach && gap < least ? gap : least;
    }
    return least;
}

static void fit_section(fitting *fit, const pb_site *sites, size_t count, pb_curve *curve) {
    bool is_grid = fit->map->layout.kind == PB_MAP_GRID;
    fit->count = count;
    for (size_t i = 0; i < count; i++) {
        fit->band[i] = pb_site_centre(fit->map, sites[i]);
        fit->knots[i] = (knot){.is_waypoint = !is_grid || i == 0 || i + 1 == count};
    }
    curve->path_clearance = least_gap(fit, fit->band, count, curve->path_clearance);
    if (is_grid) {
        fit->out_of_memory |=
            !pb_relax_band(&fit->obstacles, fit->band, count, fit->clearance, &fit->corners);
        choose_waypoints(fit);
    }
    size_t first = fit->points.count - 1;
    for (size_t from = 0; from + 1 < count; from = waypoint_after(fit, from))
        add_piece(fit, piece_between(fit, from, waypoint_after(fit, from)));
    if (fit->out_of_memory)
        return;
    const pb_point *points = fit->points.items;
    curve->clearance = least_gap(fit, points + first, fit->points.count - first, curve->clearance);
    for (size_t i = first + 1; i < fit->points.count; i++)
        curve->length += pb_point_gap(points[i - 1], points[i]);
}

static void fit_path(fitting *fit, const pb_site *path, size_t length, pb_curve *curve) {
    const pb_map *map = fit->map;
    for (size_t first = 0, next = 1; next <= length && !fit->out_of_memory; next++) {
        if (next < length && (map->layout.kind != PB_MAP_GRID ||
                              pb_step_direction(map, path[next - 1], path[next]) < PB_DIRECTIONS))
            continue;
        fit_section(fit, path + first, next - first, curve);
        if (next < length) {
            pb_point a = pb_site_centre(map, path[next - 1]), b = pb_site_centre(map, path[next]);
            add_piece(fit, (pb_curve_piece){.controls = {a, a, b, b}, .is_link = 1});
        }
        first = next;
    }
}

static pb_status check_input(const pb_map *map, const pb_site *path, uint32_t length,
                             double clearance, pb_error *error) {
    if (!(clearance >= 0 && clearance <= PB_MAX_CLEARANCE))
        return pb_fail(error, PB_ERR_ARGUMENT, "the clearance is %g; expected 0 to %d", clearance,
                       PB_MAX_CLEARANCE);
    if (map->layout.kind != PB_MAP_GRID && !map->coordinates)
        return pb_fail(error, PB_ERR_ARGUMENT, "the graph has no coordinates to draw a curve by");
    if (map->layout.layers)
        return pb_refuse_layers(&map->layout, "a curve", error);
    if (map->measures)
        return pb_refuse_measures(map, "a curve", error);
    if (length > LONGEST_PATH)
        return pb_fail(error, PB_ERR_LIMIT, "the path has %" PRIu32 " sites, and the limit is %d",
                       length, LONGEST_PATH);
    pb_status status = pb_check_path_sites(map, path, length, error);
    for (uint32_t i = 0; status == PB_OK && i < length; i++)
        if (i ? !pb_has_move(map, path[i - 1], path[i]) : !pb_site_is_open(map, path[0]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "no move leads to site %" PRIu32 ", at index %" PRIu32 " of the path",
                           path[i], i);
    return status;
}

pb_status pb_curve_create(const pb_map *map, const pb_site *path, uint32_t length,
                          const pb_curve_options *options, pb_curve **curve, pb_error *error) {
    if (curve)
        *curve = NULL;
    if (!map || !path || !length || !curve)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the map and curve must not be NULL, nor the path empty");
    pb_curve_options chosen;
    pb_curve_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_status status = check_input(map, path, length, chosen.clearance, error);
    if (status != PB_OK)
        return status;
    fitting fit = {.map = map,
                   .obstacles = pb_obstacles_beside(map, path, length, chosen.field),
                   .clearance = chosen.clearance,
                   .band = calloc(length, sizeof(pb_point)),
                   .knots = calloc(length, sizeof(knot))};
    pb_curve *made = malloc(sizeof *made);
    pb_point *start = pb_list_extend(&fit.points, 1, sizeof *start);
    fit.out_of_memory = !fit.band || !fit.knots || !made || !start;
    pb_curve whole = {.clearance = INFINITY, .path_clearance = INFINITY};
    if (!fit.out_of_memory) {
        *start = pb_site_centre(map, path[0]);
        fit_path(&fit, path, length, &whole);
    }
    free(fit.band);
    free(fit.knots);
    free(fit.corners.items);
    if (fit.out_of_memory) {
        free(fit.pieces.items);
        free(fit.points.items);
        free(made);
        return pb_fail_memory(error);
    }
    whole.pieces = fit.pieces.items;
    whole.piece_count = (uint32_t)fit.pieces.count;
    whole.points = fit.points.items;
    whole.point_count = (uint32_t)fit.points.count;
    *made = whole;
    *curve = made;
    return PB_OK;
}

void pb_curve_destroy(pb_curve *curve) {
    if (!curve)
        return;
    free(curve->pieces);
    free(curve->points);
    free(curve);
}
