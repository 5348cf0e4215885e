/* A village's building: rooms on a small, crooked lattice that may lack some corners, with bays on
 * its outer walls. */
#include "world/generate/generate.h"

#define DOOR_WIDTH 3.0 /* over 2 sqrt 2, which a raster needs at any angle */
#define LEAST_ROOM 5.8
#define CROOKEDNESS 0.11 /* of a room's size */

typedef struct layout {
    pb_generator *generator;
    pb_building *building;
    int columns, rows;
    uint8_t plots[PB_MOST_ROOMS];
    pb_xy posts[PB_MOST_PLOTS_ACROSS + 1][PB_MOST_PLOTS_ACROSS + 1]; /* by row, then column */
    bool has_entrance;
} layout;

static void place_posts(layout *l, double most_room) {
    pb_xy room =
        pb_roll_point(l->generator, (pb_xy){LEAST_ROOM, LEAST_ROOM}, (pb_xy){most_room, most_room});
    pb_xy play = {room.x * CROOKEDNESS, room.y * CROOKEDNESS};
    for (int y = 0; y <= l->rows; y++)
        for (int x = 0; x <= l->columns; x++) {
            pb_xy post = {(x - l->columns / 2.0) * room.x, (y - l->rows / 2.0) * room.y};
            l->posts[y][x] =
                pb_roll_point(l->generator, pb_xy_sub(post, play), pb_xy_step(post, play, 1));
        }
}

/* Only corners go, and never two that touch, so the rest stays connected. */
static void drop_corners(layout *l) {
    if (l->columns < 2 || l->rows < 2)
        return;
    if (pb_roll_chance(l->generator, 75))
        l->plots[0] = PB_PLOT_UNUSED;
    if (l->columns == 3 && pb_roll_chance(l->generator, 55))
        l->plots[pb_roll_chance(l->generator, 50) ? 2 : l->columns * l->rows - 1] = PB_PLOT_UNUSED;
}

static void add_exit(layout *l, pb_xy a, pb_xy b, bool whole_wall) {
    pb_xy *exit = l->building->exits[l->building->exit_count++];
    exit[0] = a;
    exit[1] = b;
    if (whole_wall)
        return;
    double spare = pb_xy_distance(a, b) - DOOR_WIDTH;
    exit[0] = pb_xy_step(a, pb_xy_heading(a, b), spare * pb_roll_real(l->generator, 0.35, 0.65));
    exit[1] = pb_xy_step(exit[0], pb_xy_heading(a, b), DOOR_WIDTH);
}

/* Adds the side from `a`, which has the room on its left, as a door, a bay or a plain wall. */
static void add_outer_side(layout *l, struct pb_building_room *room, pb_xy a, pb_xy b,
                           bool on_rim) {
    if (!l->has_entrance || pb_roll_chance(l->generator, 22)) {
        l->has_entrance = true;
        add_exit(l, a, b, false);
    } else if (on_rim && pb_roll_chance(l->generator, 25)) {
        pb_xy inwards = pb_xy_left(pb_xy_sub(b, a));
        double depth = pb_roll_real(l->generator, 0.18, 0.3);
        room->corners[room->count++] = pb_xy_step(pb_xy_mix(a, b, 0.28), inwards, -depth);
        room->corners[room->count++] = pb_xy_step(pb_xy_mix(a, b, 0.72), inwards, -depth);
    }
}

static void add_room(layout *l, int x, int y) {
    static const int post_x[] = {0, 1, 1, 0, 0}, post_y[] = {0, 0, 1, 1, 0};
    static const int step_x[] = {0, 1, 0, -1}, step_y[] = {-1, 0, 1, 0};
    static const int joins[] = {0, PB_PLOT_JOINS_EAST, PB_PLOT_JOINS_SOUTH, 0};
    struct pb_building_room *room = &l->building->rooms[l->building->room_count++];
    room->count = 0;
    for (int side = 0; side < 4; side++) {
        pb_xy a = l->posts[y + post_y[side]][x + post_x[side]];
        pb_xy b = l->posts[y + post_y[side + 1]][x + post_x[side + 1]];
        int next_x = x + step_x[side], next_y = y + step_y[side];
        bool on_rim = next_x < 0 || next_y < 0 || next_x == l->columns || next_y == l->rows;
        room->corners[room->count++] = a;
        if (on_rim || l->plots[next_y * l->columns + next_x] & PB_PLOT_UNUSED)
            add_outer_side(l, room, a, b, on_rim);
        else if (l->plots[y * l->columns + x] & joins[side])
            add_exit(l, a, b, pb_roll_chance(l->generator, 20));
    }
    for (size_t i = 0; i < room->count; i++)
        l->building->radius =
            pb_greater(l->building->radius, sqrt(pb_xy_dot(room->corners[i], room->corners[i])));
}

/* Random designs are tried, with ever fewer and smaller rooms, until one fits. */
bool pb_design_building(pb_generator *generator, double most_radius, pb_building *building) {
    static const int sizes[][2] = {{1, 1}, {2, 1}, {2, 2}, {2, 2}, {3, 2}, {3, 2}, {3, 3}};
    int size = pb_roll(generator, 0, sizeof sizes / sizeof *sizes - 1);
    for (double most_room = 9.5;; most_room = (most_room + LEAST_ROOM) / 2, size -= size > 0) {
        layout l = {.generator = generator,
                    .building = building,
                    .columns = sizes[size][0],
                    .rows = sizes[size][1]};
        place_posts(&l, most_room);
        drop_corners(&l);
        if (!pb_join_plots(generator, l.plots, l.columns, l.rows, 25))
            return false;
        building->radius = 0;
        building->room_count = building->exit_count = 0;
        for (int i = 0; i < l.columns * l.rows; i++)
            if (!(l.plots[i] & PB_PLOT_UNUSED))
                add_room(&l, i % l.columns, i / l.columns);
        if (building->radius <= most_radius)
            return true;
    }
}
