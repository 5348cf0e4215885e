/* A dungeon: a room in each plot of a lattice, and corridors that bend only in the strips of rock
 * between plots, where they can't meet. Every wall is on whole units but the rooms' bevels. */
#include "world/generate/generate.h"

enum { PITCH = 26, WIDEST_CORRIDOR = 3, LOOP_PERCENT = 30 };

/* Indexed by axis. */
typedef struct room {
    int low[2], high[2];
    int border[2]; /* of its plot, on the high side */
    int cut;       /* taken off each corner */
} room;

static pb_xy point_on(int axis, int along, int across) {
    return axis ? (pb_xy){across, along} : (pb_xy){along, across};
}

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static void place_room(pb_generator *generator, room *r, int axis, int index, int count) {
    int64_t side = axis ? generator->options.height : generator->options.width;
    r->border[axis] = (int)(side * (index + 1) / count);
    int low = (int)(side * index / count) + (index ? WIDEST_CORRIDOR : 1);
    int high = r->border[axis] - (index + 1 < count ? 2 : 1);
    int size = pb_roll(generator, lesser(high - low, 8), high - low);
    r->low[axis] = pb_roll(generator, low, high - size);
    r->high[axis] = r->low[axis] + size;
}

static void add_pillars(pb_generator *generator, const room *r) {
    int inset = r->cut + 3;
    for (int i = 0; i < 4; i++) {
        pb_xy low = {i & 1 ? r->high[0] - inset - 2 : r->low[0] + inset,
                     i & 2 ? r->high[1] - inset - 2 : r->low[1] + inset};
        pb_world_add_box(&generator->builder, PB_PART_OBSTACLE,
                         (pb_xy_box){low, {low.x + 2, low.y + 2}});
    }
}

/* A rectangle, an octagon or a cross. */
static void add_room(pb_generator *generator, room *r) {
    int least = lesser(r->high[0] - r->low[0], r->high[1] - r->low[1]);
    r->cut = least >= 9 && pb_roll_chance(generator, 55) ? pb_roll(generator, 2, least / 3) : 0;
    bool notched = pb_roll_chance(generator, 40);
    for (int i = 0; i < 4; i++) {
        bool east = i == 1 || i == 2, south = i >= 2;
        pb_xy corner = {east ? r->high[0] : r->low[0], south ? r->high[1] : r->low[1]};
        pb_xy inner = {corner.x + (east ? -r->cut : r->cut), corner.y + (south ? -r->cut : r->cut)};
        pb_xy ends[] = {{corner.x, inner.y}, {inner.x, corner.y}};
        pb_world_add_corner(&generator->builder, PB_PART_AREA, ends[i & 1]);
        if (r->cut && notched)
            pb_world_add_corner(&generator->builder, PB_PART_AREA, inner);
        if (r->cut)
            pb_world_add_corner(&generator->builder, PB_PART_AREA, ends[!(i & 1)]);
    }
    pb_world_add_shape(&generator->builder, PB_PART_AREA, NULL);
    if (least - 2 * r->cut >= 13 && pb_roll_chance(generator, 50))
        add_pillars(generator, r);
}

/* From room `a` to the next room along an axis. */
static void add_corridor(pb_generator *generator, const room *a, const room *b, int axis) {
    pb_world_builder *builder = &generator->builder;
    int width = pb_roll(generator, 2, WIDEST_CORRIDOR), across = !axis;
    int out = pb_roll(generator, a->low[across] + a->cut, a->high[across] - a->cut - width);
    int least = b->low[across] + b->cut, most = b->high[across] - b->cut - width;
    int in = out >= least && out <= most ? out : pb_roll(generator, least, most);
    int near = a->border[axis] - 1, far = near + width;
    int bends[] = {in > out ? far : near, in > out ? near : far};
    pb_xy corners[] = {point_on(axis, a->high[axis], out),
                       point_on(axis, bends[0], out),
                       point_on(axis, bends[0], in),
                       point_on(axis, b->low[axis], in),
                       point_on(axis, b->low[axis], in + width),
                       point_on(axis, bends[1], in + width),
                       point_on(axis, bends[1], out + width),
                       point_on(axis, a->high[axis], out + width)};
    for (int i = 0; i < 8; i++)
        if (in != out || i % 4 == 0 || i % 4 == 3)
            pb_world_add_corner(builder, PB_PART_AREA, corners[i]);
    pb_world_add_shape(builder, PB_PART_AREA, NULL);
    pb_world_add_exit(builder, corners[0], corners[7], NULL);
    pb_world_add_exit(builder, corners[3], corners[4], NULL);
}

static int plots_along(uint32_t side) {
    return side < PITCH ? 1 : (int)(side + PITCH / 2) / PITCH;
}

pb_status pb_generate_dungeon(pb_generator *generator) {
    int columns = plots_along(generator->options.width);
    int rows = plots_along(generator->options.height), count = columns * rows;
    uint8_t *plots = calloc((size_t)count, 1);
    room *rooms = calloc((size_t)count, sizeof *rooms);
    bool ok = plots && rooms && pb_join_plots(generator, plots, columns, rows, LOOP_PERCENT);
    generator->builder.outside_solid = true;
    for (int i = 0; ok && i < count; i++) {
        place_room(generator, &rooms[i], 0, i % columns, columns);
        place_room(generator, &rooms[i], 1, i / columns, rows);
        add_room(generator, &rooms[i]);
    }
    for (int i = 0; ok && i < count; i++) {
        if (plots[i] & PB_PLOT_JOINS_EAST)
            add_corridor(generator, &rooms[i], &rooms[i + 1], 0);
        if (plots[i] & PB_PLOT_JOINS_SOUTH)
            add_corridor(generator, &rooms[i], &rooms[i + columns], 1);
    }
    free(plots);
    free(rooms);
    return ok ? PB_OK : pb_fail_memory(generator->error);
}
