/* Pulls each point of a path towards its neighbours' middle, and pushes it away from corners. */
#include "influence/repair/band.h"

enum { LEAST_SWEEPS = 32, SWEEPS_PER_CELL = 12, TRIES = 3 };

#define LONGEST_MOVE 0.25 /* less than OVERREACH, so no move meets a corner that was not found */
#define TENSION 0.5
#define STIFFNESS 0.6
#define OVERREACH                                                                                  \
    0.3 /* repulsors reach so far past the clearance, as the tension works against them */

/* The mean of the corners' pushes on the two lines through a point, in which the nearest counts
 * most. Each is as long as the lines fall short of the clearance. */
static pb_point repulsion(const pb_list *corners, const pb_point *at, double clearance) {
    const pb_point *corner = corners->items;
    pb_point sum = {0, 0, 0};
    double weights = 0;
    for (size_t i = 0; i < corners->count; i++) {
        for (int side = -1; side <= 1; side += 2) {
            pb_point nearest = pb_nearest_on_line(*at, at[side], corner[i]);
            double gap = pb_point_gap(nearest, corner[i]), lack = clearance - gap;
            if (lack <= 0 || gap <= 0)
                continue;
            double weight = lack / (gap * gap * gap * gap);
            sum.x += weight * lack * (nearest.x - corner[i].x) / gap;
            sum.y += weight * lack * (nearest.y - corner[i].y) / gap;
            weights += weight;
        }
    }
    return weights > 0 ? (pb_point){sum.x / weights, sum.y / weights, 0} : sum;
}

/* Only the part of the push across the band is kept, or its points would flee from a door. */
static pb_point force_on(const pb_list *corners, const pb_point *at, double clearance) {
    pb_point middle = pb_point_towards(at[-1], at[1], 0.5),
             push = repulsion(corners, at, clearance);
    double x = at[1].x - at[-1].x, y = at[1].y - at[-1].y, square = x * x + y * y;
    double across = square > 0 ? (push.y * x - push.x * y) / square : 0;
    across *= STIFFNESS;
    return (pb_point){TENSION * (middle.x - at->x) - across * y,
                      TENSION * (middle.y - at->y) + across * x, 0};
}

static double gap_through(const pb_list *corners, const pb_point *at, pb_point point, double most) {
    return pb_corner_gap(corners, point, at[1], pb_corner_gap(corners, at[-1], point, most));
}

/* `all` are the corners and then the walls, without which a corner would press the band against the
 * far side of a corridor. */
static void move_point(const pb_obstacles *obstacles, const pb_list *corners, const pb_list *all,
                       pb_point *at, double clearance) {
    pb_point force = force_on(all, at, clearance + OVERREACH);
    double size = pb_point_gap(force, (pb_point){0, 0, 0});
    double share = size > LONGEST_MOVE ? LONGEST_MOVE / size : 1;
    double gap = gap_through(corners, at, *at, clearance);
    double wall_gap = pb_corner_gap(all, *at, *at, gap);
    for (int i = 0; i < TRIES; i++) {
        pb_point moved = {at->x + force.x * share, at->y + force.y * share, 0};
        if (gap_through(corners, at, moved, clearance) >= gap &&
            pb_corner_gap(all, moved, moved, wall_gap) >= wall_gap &&
            pb_line_is_clear(obstacles, at[-1], moved) &&
            pb_line_is_clear(obstacles, moved, at[1])) {
            *at = moved;
            return;
        }
        share /= 3;
    }
}

bool pb_relax_band(const pb_obstacles *obstacles, pb_point *points, size_t count, double clearance,
                   pb_list *corners) {
    unsigned sweeps = LEAST_SWEEPS + (unsigned)(SWEEPS_PER_CELL * clearance);
    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        for (size_t i = 1; i + 1 < count; i++) {
            pb_point *at = &points[sweep % 2 ? count - 1 - i : i];
            double bow = pb_point_gap(*at, pb_nearest_on_line(at[-1], at[1], *at));
            if (!pb_find_corners(obstacles, at[-1], at[1], clearance + OVERREACH + bow, corners))
                return false;
            size_t corner_count = corners->count;
            if (!pb_add_walls(obstacles, *at, clearance + OVERREACH, corners))
                return false;
            move_point(obstacles, &(pb_list){corners->items, corner_count, 0}, corners, at,
                       clearance);
        }
    }
    return true;
}
