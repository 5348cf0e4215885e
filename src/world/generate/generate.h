/* What the generators of worlds share. They use no function of libm that rounds, but sqrt, and
 * never draw two random numbers in one expression, whose order C leaves open. */
#ifndef PB_WORLD_GENERATE_GENERATE_H
#define PB_WORLD_GENERATE_GENERATE_H

#include <pathbake/generate.h>

#include "base/error.h"
#include "base/random.h"
#include "world/builder.h"

typedef struct pb_generator {
    pb_generate_options options;
    uint64_t dice;
    pb_world_builder builder;
    pb_error *error;
} pb_generator;

typedef pb_status pb_generate_fn(pb_generator *generator);
pb_generate_fn pb_generate_dungeon, pb_generate_village, pb_generate_maze, pb_generate_caves,
    pb_generate_terrain;

/* Both ends included. */
static inline int pb_roll(pb_generator *generator, int least, int most) {
    return least + (int)pb_random_below(&generator->dice, (uint32_t)(most - least + 1));
}

static inline double pb_roll_real(pb_generator *generator, double least, double most) {
    return least + (most - least) * (double)(pb_random_next(&generator->dice) >> 11) * 0x1p-53;
}

static inline bool pb_roll_chance(pb_generator *generator, int percent) {
    return pb_roll(generator, 0, 99) < percent;
}

static inline pb_xy pb_roll_point(pb_generator *generator, pb_xy low, pb_xy high) {
    double x = pb_roll_real(generator, low.x, high.x);
    return (pb_xy){x, pb_roll_real(generator, low.y, high.y)};
}

/* To hundredths, which keeps files short. */
static inline pb_xy pb_xy_rounded(pb_xy p) {
    return (pb_xy){floor(p.x * 100 + 0.5) / 100, floor(p.y * 100 + 0.5) / 100};
}

/* A byte for each plot of a lattice, row by row. */
enum { PB_PLOT_UNUSED = 1, PB_PLOT_JOINS_EAST = 2, PB_PLOT_JOINS_SOUTH = 4, PB_PLOT_SEEN = 8 };

/* Joins the used plots, which must be connected, by a random tree. Each other pair of neighbours is
 * joined with a chance of `loops` percent. False when out of memory. */
bool pb_join_plots(pb_generator *generator, uint8_t *plots, int columns, int rows, int loops);

/* A building of at least one room, within `most_radius` of 0,0; which must be at least: */
#define PB_LEAST_BUILDING_RADIUS 5.0

enum { PB_MOST_PLOTS_ACROSS = 3, PB_MOST_ROOMS = 9, PB_MOST_ROOM_CORNERS = 12 };

typedef struct pb_building {
    double radius;
    size_t room_count, exit_count;
    struct pb_building_room {
        size_t count;
        pb_xy corners[PB_MOST_ROOM_CORNERS];
    } rooms[PB_MOST_ROOMS];
    pb_xy exits[4 * PB_MOST_ROOMS][2];
} pb_building;

bool pb_design_building(pb_generator *generator, double most_radius, pb_building *building);

/* "dungeon", "village", "maze", "caves" or "terrain"; NULL past the last. */
const char *pb_world_kind_name(pb_world_kind kind);

#endif
