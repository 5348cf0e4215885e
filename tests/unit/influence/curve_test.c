#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/curve.h>
#include <pathbake/path_repair.h>
#include <string.h>

#include "base/random.h"
#include "map/map.h"
#include "support/sample_map.h"

static pb_point centre_of(pb_moves moves, int x, int y) {
    double pitch = sqrt(3) / 2, radius = 1 / sqrt(3);
    int shifted = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    if (moves <= PB_MOVES_4)
        return (pb_point){x + 0.5, y + 0.5, 0};
    if (moves <= PB_MOVES_HEX_EVEN_R)
        return (pb_point){x + 0.5 + 0.5 * ((y & 1) == shifted), y * pitch + radius, 0};
    return (pb_point){x * pitch + radius, y + 0.5 + 0.5 * ((x & 1) == shifted), 0};
}

/* A point is in the cell with the nearest centre. Only a corner that is cut may be touched. */
static bool is_open_at(const pb_map *map, pb_point point) {
    double nearest[2] = {INFINITY, INFINITY}; /* blocked, and open */
    pb_moves moves = map->rules.moves;
    int column = (int)(point.x / (moves >= PB_MOVES_HEX_ODD_Q ? sqrt(3) / 2 : 1));
    int row = (int)(point.y / (moves > PB_MOVES_4 && moves < PB_MOVES_HEX_ODD_Q ? sqrt(3) / 2 : 1));
    for (int i = 0; i < 9; i++) {
        int x = column + i % 3 - 1, y = row + i / 3 - 1;
        pb_point centre = centre_of(moves, x, y);
        double across = point.x - centre.x, down = point.y - centre.y;
        double *least = &nearest[pb_map_is_open(map, pb_cell_site(&map->layout, x, y))];
        *least = fmin(*least, across * across + down * down);
    }
    return nearest[1] < nearest[0] + (map->rules.corners == PB_CORNERS_NEVER ? 0 : 1e-12);
}

static bool is_between(double from, double value, double to) {
    return value >= fmin(from, to) - 1e-9 && value <= fmax(from, to) + 1e-9;
}

static bool is_sound(const pb_map *map, const pb_curve *curve) {
    bool sound = true, is_grid = map->layout.kind == PB_MAP_GRID;
    for (uint32_t i = 0, first = 0; i < curve->piece_count; first = curve->pieces[i++].last_point) {
        const pb_curve_piece *piece = &curve->pieces[i];
        pb_point last = piece->controls[0], end = piece->controls[3];
        sound &= last.x == curve->points[first].x && last.y == curve->points[first].y;
        uint32_t lines = piece->last_point - first, samples = 8 * lines;
        for (uint32_t j = 0; j < samples && !piece->is_link; j++) {
            pb_point at = pb_curve_piece_at(piece, (double)j / samples);
            const pb_point *line = &curve->points[first + j / 8];
            pb_point on_line = {line[0].x + (line[1].x - line[0].x) * (j % 8) / 8,
                                line[0].y + (line[1].y - line[0].y) * (j % 8) / 8, 0};
            sound &= is_between(last.x, at.x, end.x) && is_between(last.y, at.y, end.y) &&
                     (!is_grid || (is_open_at(map, at) && is_open_at(map, on_line)));
            last = at;
        }
    }
    return sound;
}

/* NULL if there is no path. */
static pb_curve *curve_between(const pb_map *map, pb_site from, pb_site to, double clearance) {
    pb_repairer *repairer;
    pb_repair_request request = {sizeof request, (pb_site[]){from, to}, 2, .threshold = 1};
    pb_repair_result found = {.size = sizeof found};
    cr_assert(pb_repairer_create(map, &repairer, NULL) == PB_OK &&
              pb_repair_path(repairer, &request, &found, NULL) == PB_OK);
    pb_curve *curve = NULL;
    pb_curve_options options = {sizeof options, clearance, NULL};
    if (found.answer.length)
        cr_assert_eq(pb_curve_create(map, found.path, found.answer.length, &options, &curve, NULL),
                     PB_OK);
    pb_repairer_destroy(repairer);
    return curve;
}

Test(curve, is_monotone_and_never_enters_a_blocked_cell) {
    unsigned pieces = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        sample_map *sample = sample_map_random(seed, 24);
        uint64_t random = seed;
        pb_site from = pb_random_below(&random, sample->sites);
        pb_site to = pb_random_below(&random, sample->sites);
        double clearance = pb_random_below(&random, 6) * 0.5;
        pb_curve *curve = sample->width || sample->coordinates
                              ? curve_between(sample->map, from, to, clearance)
                              : NULL;
        if (curve) {
            cr_assert(is_sound(sample->map, curve), "%s", sample->description);
            cr_assert_geq(curve->clearance, 0.96 * fmin(curve->path_clearance, clearance) - 1e-5,
                          "%s", sample->description);
            pieces += curve->piece_count;
        }
        pb_curve_destroy(curve);
        sample_map_destroy(sample);
    }
    cr_expect_gt(pieces, 2000);
}

static pb_map *drawn(uint32_t width, const char *cells, pb_corners corners) {
    const double legend[256] = {['.'] = 1};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.corners = corners;
    pb_map *map;
    cr_assert_eq(pb_map_from_symbols(width, (uint32_t)strlen(cells) / width, (const uint8_t *)cells,
                                     legend, &options, &map, NULL),
                 PB_OK);
    return map;
}

Test(curve, threads_diagonal_gaps_and_narrow_corridors_between_any_ends) {
    pb_map *map = drawn(7,
                        "..#...."
                        "..#.##."
                        "##.#..."
                        ".#.#.##"
                        "#.#....",
                        PB_CORNERS_ALWAYS);
    for (pb_site pair = 0; pair < 35 * 35; pair++) {
        pb_curve *curve = curve_between(map, pair / 35, pair % 35, 1);
        cr_assert(!curve || is_sound(map, curve), "%u to %u", pair / 35, pair % 35);
        pb_curve_destroy(curve);
    }
    pb_map_destroy(map);
}

Test(curve, keeps_its_clearance_from_the_end_of_a_wall) {
    enum { SIDE = 30, WALL = 15 };
    char cells[SIDE * SIDE + 1] = "";
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = i % SIDE == WALL && i / SIDE < WALL ? '#' : '.';
    for (pb_corners corners = PB_CORNERS_NEVER; corners <= PB_CORNERS_ONE; corners++) {
        pb_map *map = drawn(SIDE, cells, corners);
        for (int clearance = 1; clearance <= 4; clearance++) {
            pb_curve *curve = curve_between(map, 2, SIDE - 2, clearance);
            double least = INFINITY;
            for (const pb_point *at = curve->points; at < curve->points + curve->point_count; at++)
                least = fmin(least, hypot(fabs(at->x - WALL - 0.5) - 0.5, at->y - WALL));
            cr_expect(least > 0.95 * clearance && least < clearance + 0.4, "%g", least);
            cr_expect_float_eq(curve->clearance, least, 0.03);
            cr_expect_leq(curve->path_clearance, 0.501);
            pb_curve_destroy(curve);
        }
        pb_map_destroy(map);
    }
}

Test(curve, a_side_door_does_not_press_it_against_the_far_wall) {
    pb_map *map = drawn(12,
                        "#####.######"
                        "............",
                        PB_CORNERS_NEVER);
    pb_curve *curve = curve_between(map, 12, 23, 2);
    for (uint32_t i = 0; i < curve->point_count; i++)
        cr_assert_float_eq(curve->points[i].y, 1.5, 0.1);
    pb_curve_destroy(curve);
    pb_map_destroy(map);
}

Test(curve, bad_values_are_named) {
    pb_map *map = drawn(3, "...", PB_CORNERS_NEVER);
    pb_curve *curve;
    pb_error error;
    const pb_site path[] = {0, 2};
    cr_expect_eq(pb_curve_create(map, path, 2, NULL, &curve, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "site 2, at index 1"));
    pb_curve_options options = {sizeof options, NAN, NULL};
    cr_expect_eq(pb_curve_create(map, path, 1, &options, &curve, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "clearance is nan"));
    pb_map_destroy(map);
}
