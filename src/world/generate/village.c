/* A village: buildings and then trees, each dropped at random where its circle is clear. */
#include "world/generate/generate.h"

#define LANE 3.2 /* the least gap between circles, and from the bounds */
#define MOST_BUILDING_RADIUS 20.0
#define LAND_PER_BUILDING 1100 /* by default */
#define FILL 0.42              /* the share of the land that random circles fill with ease */

enum { TRIES_PER_DESIGN = 60, DESIGNS = 200, TREE_SIDES = 6 };

typedef struct circle {
    pb_xy centre;
    double radius;
    uint32_t next; /* in its bucket */
} circle;

/* Circles count from 1. A bucket is wide enough that only its neighbours can hold one in the way.
 */
typedef struct village {
    pb_generator *generator;
    pb_xy size;
    double bucket_side;
    size_t columns, rows;
    uint32_t *buckets, count;
    circle *circles;
} village;

static size_t bucket_along(const village *v, double position) {
    return (size_t)(position / v->bucket_side) + 1;
}

static bool is_clear(const village *v, pb_xy centre, double radius) {
    size_t x = bucket_along(v, centre.x), y = bucket_along(v, centre.y);
    for (size_t i = 0; i < 9; i++)
        for (uint32_t c = v->buckets[(y + i / 3 - 1) * v->columns + x + i % 3 - 1]; c;
             c = v->circles[c].next)
            if (pb_xy_distance(v->circles[c].centre, centre) < v->circles[c].radius + radius + LANE)
                return false;
    return true;
}

static bool claim_land(village *v, double radius, pb_xy *centre) {
    pb_xy low = {radius + LANE, radius + LANE}, high = pb_xy_sub(v->size, low);
    for (int try = 0; try < TRIES_PER_DESIGN && low.x <= high.x && low.y <= high.y; try++) {
        *centre = pb_roll_point(v->generator, low, high);
        if (!is_clear(v, *centre, radius))
            continue;
        uint32_t *bucket =
            &v->buckets[bucket_along(v, centre->y) * v->columns + bucket_along(v, centre->x)];
        v->circles[++v->count] = (circle){*centre, radius, *bucket};
        *bucket = v->count;
        return true;
    }
    return false;
}

static pb_xy roll_heading(pb_generator *generator) {
    for (;;) {
        pb_xy point = pb_roll_point(generator, (pb_xy){-1, -1}, (pb_xy){1, 1});
        if (pb_xy_dot(point, point) <= 1 && fabs(point.x * point.y) > 0.02)
            return pb_xy_heading((pb_xy){0, 0}, point);
    }
}

static pb_xy placed(pb_xy point, pb_xy centre, pb_xy heading) {
    return pb_xy_rounded(
        pb_xy_step(pb_xy_step(centre, heading, point.x), pb_xy_left(heading), point.y));
}

static void build(village *v, const pb_building *building, pb_xy centre) {
    pb_world_builder *builder = &v->generator->builder;
    pb_xy heading = roll_heading(v->generator);
    for (size_t r = 0; r < building->room_count; r++) {
        for (size_t c = 0; c < building->rooms[r].count; c++)
            pb_world_add_corner(builder, PB_PART_AREA,
                                placed(building->rooms[r].corners[c], centre, heading));
        pb_world_add_shape(builder, PB_PART_AREA, NULL);
    }
    for (size_t e = 0; e < building->exit_count; e++)
        pb_world_add_exit(builder, placed(building->exits[e][0], centre, heading),
                          placed(building->exits[e][1], centre, heading), NULL);
}

/* Returns PB_ERR_ARGUMENT if even the smallest finds no room. */
static pb_status add_building(village *v, double most_radius) {
    for (int design = 0; design < DESIGNS; design++) {
        pb_building building;
        pb_xy centre;
        if (!pb_design_building(v->generator, most_radius, &building))
            return pb_fail_memory(v->generator->error);
        if (claim_land(v, building.radius, &centre)) {
            build(v, &building, centre);
            return PB_OK;
        }
        most_radius = pb_greater(PB_LEAST_BUILDING_RADIUS, 0.85 * building.radius);
    }
    return PB_ERR_ARGUMENT;
}

static void add_tree(village *v) {
    static const pb_xy outline[TREE_SIDES] = {{1, 0},  {0.5, 0.86},   {-0.5, 0.86},
                                              {-1, 0}, {-0.5, -0.86}, {0.5, -0.86}};
    double radius = pb_roll_real(v->generator, 1.2, 2.6);
    pb_xy centre, heading = pb_xy_step((pb_xy){0, 0}, roll_heading(v->generator), radius);
    if (!claim_land(v, radius, &centre))
        return;
    for (size_t i = 0; i < TREE_SIDES; i++)
        pb_world_add_corner(&v->generator->builder, PB_PART_OBSTACLE,
                            placed(outline[i], centre, heading));
    pb_world_add_shape(&v->generator->builder, PB_PART_OBSTACLE, NULL);
}

pb_status pb_generate_village(pb_generator *generator) {
    const pb_generate_options *options = &generator->options;
    village v = {.generator = generator, .size = generator->builder.bounds.high};
    double land = v.size.x * v.size.y;
    uint32_t wanted =
        options->buildings ? options->buildings : (uint32_t)(land / LAND_PER_BUILDING) + 1;
    double share = sqrt(FILL * land / wanted / 3.14) - LANE / 2;
    double most_radius =
        pb_greater(PB_LEAST_BUILDING_RADIUS, pb_lesser(1.5 * share, MOST_BUILDING_RADIUS));
    v.bucket_side = pb_greater(2 * MOST_BUILDING_RADIUS + LANE, sqrt(land / wanted));
    v.columns = bucket_along(&v, v.size.x) + 2;
    v.rows = bucket_along(&v, v.size.y) + 2;
    v.buckets = calloc(v.columns * v.rows, sizeof *v.buckets);
    v.circles = calloc(2 * (size_t)wanted + 1, sizeof *v.circles);
    pb_status status = v.buckets && v.circles ? PB_OK : pb_fail_memory(generator->error);
    while (status == PB_OK && v.count < wanted)
        status = add_building(&v, most_radius);
    if (status == PB_ERR_ARGUMENT && options->buildings)
        pb_set_error(generator->error, status,
                     "only %u of %u buildings found room in %ux%u; allow about 500 square units "
                     "for each",
                     (unsigned)v.count, (unsigned)wanted, (unsigned)options->width,
                     (unsigned)options->height);
    else if (status == PB_ERR_ARGUMENT)
        status = PB_OK;
    for (uint32_t i = 0; status == PB_OK && i < (wanted + 1) / 2; i++)
        add_tree(&v);
    free(v.buckets);
    free(v.circles);
    return status;
}
