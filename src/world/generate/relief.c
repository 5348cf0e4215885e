/* Caves and terrain: the contours of a noisy relief, in which passes are dug until all of the open
 * ground is connected. */
#include "base/heap.h"
#include "world/generate/generate.h"

/* A contour keeps a share of the way from each post, which leaves a raster room to pass. */
#define PITCH 4.0
#define LEAST_SHARE 0.5
#define MOST_SHARE 0.88
#define DUG_DEPTH 0.05

typedef struct post {
    double height; /* open below 0 */
    uint32_t came_from;
    bool reached, joined;
    uint8_t traced; /* a bit for each direction in which a contour has passed it */
} post;

/* The posts span the bounds. Around them is a ring of solid ones in caves, or else of open ones. */
typedef struct relief {
    pb_generator *generator;
    bool caves;
    int columns, rows;
    post *posts;
} relief;

static const int step_x[] = {1, 0, -1, 0}, step_y[] = {0, 1, 0, -1};

static double lattice_value(uint64_t seed, double x, double y) {
    uint64_t state = seed + ((uint64_t)x << 32) + (uint64_t)y;
    state = pb_random_next(&state);
    return (double)(pb_random_next(&state) >> 11) * 0x1p-52 - 1;
}

/* Smooth value noise from -1 to 1, for x and y of 0 or more. */
static double noise(uint64_t seed, double x, double y) {
    double left = floor(x), top = floor(y), u = x - left, v = y - top, rows[2];
    u = u * u * (3 - 2 * u);
    v = v * v * (3 - 2 * v);
    for (int i = 0; i < 2; i++)
        rows[i] = lattice_value(seed, left, top + i) * (1 - u) +
                  lattice_value(seed, left + 1, top + i) * u;
    return rows[0] * (1 - v) + rows[1] * v;
}

/* Each octave is turned, so that no direction stands out. */
static double fractal(uint64_t seed, pb_xy at, double wavelength) {
    double sum = 0, weight = 0.6;
    at = (pb_xy){at.x / wavelength, at.y / wavelength};
    for (int octave = 0; octave < 3; octave++, weight /= 2) {
        at = pb_xy_step(pb_xy_step((pb_xy){0, 0}, at, 0.8), pb_xy_left(at), 0.6);
        sum += weight * noise(pb_random_next(&seed), at.x + 0x1p24, at.y + 0x1p24);
        at = (pb_xy){2 * at.x, 2 * at.y};
    }
    return sum;
}

static bool has_post(const relief *r, int x, int y) {
    return x >= 0 && y >= 0 && x < r->columns && y < r->rows;
}

static double height_at(const relief *r, int x, int y) {
    return has_post(r, x, y) ? r->posts[y * r->columns + x].height : r->caves ? 1 : -1;
}

/* Caves leave room for their outer wall. */
static pb_xy post_place(const relief *r, int x, int y) {
    pb_xy size = r->generator->builder.bounds.high;
    if (r->caves)
        return (pb_xy){size.x * (x + 1) / (r->columns + 1), size.y * (y + 1) / (r->rows + 1)};
    return (pb_xy){size.x * x / (r->columns - 1), size.y * y / (r->rows - 1)};
}

static double posts_from_rim(const relief *r, int x, int y) {
    return pb_lesser(pb_lesser(x, r->columns - 1 - x), pb_lesser(y, r->rows - 1 - y));
}

static void raise_ground(relief *r) {
    uint64_t first = pb_random_next(&r->generator->dice),
             second = pb_random_next(&r->generator->dice);
    for (int y = 0; y < r->rows; y++)
        for (int x = 0; x < r->columns; x++) {
            pb_xy at = post_place(r, x, y);
            double *height = &r->posts[y * r->columns + x].height;
            if (r->caves) /* chambers, and tunnels where a second relief is level */
                *height =
                    pb_lesser(fractal(first, at, 17) + 0.1, fabs(fractal(second, at, 34)) - 0.05) +
                    0.06 * pb_greater(0, 3 - posts_from_rim(r, x, y));
            else /* lakes and crags */
                *height = pb_greater(fractal(first, at, 55) - 0.18, fractal(second, at, 15) - 0.3);
        }
}

static void dig_back(relief *r, uint32_t from) {
    for (post *p = &r->posts[from]; !p->joined; p = &r->posts[p->came_from]) {
        p->joined = true;
        if (p->height >= 0)
            p->height = -DUG_DEPTH;
    }
}

/* Spreads from one post, over open ground for free, and digs to each open post that it comes to. */
static bool connect_ground(relief *r) {
    /* Terrain is open at the rim, so no solid can enclose it. */
    uint32_t start = r->caves ? (uint32_t)(r->rows / 2 * r->columns + r->columns / 2) : 0;
    r->posts[start].height = pb_lesser(r->posts[start].height, -DUG_DEPTH);
    r->posts[start].reached = r->posts[start].joined = true;
    pb_heap heap = {0};
    bool ok = pb_heap_push_growing(&heap, (pb_heap_entry){0, start, start});
    while (ok && heap.count) {
        pb_heap_entry entry = pb_heap_pop(&heap);
        if (r->posts[entry.item].height < 0) {
            dig_back(r, entry.item);
            entry.key = 0;
        }
        for (int way = 0; ok && way < 4; way++) {
            int x = (int)entry.item % r->columns + step_x[way];
            int y = (int)entry.item / r->columns + step_y[way];
            uint32_t next = (uint32_t)(y * r->columns + x);
            if (!has_post(r, x, y) || r->posts[next].reached)
                continue;
            r->posts[next].reached = true;
            r->posts[next].came_from = entry.item;
            uint64_t toil = (uint64_t)(1000 * pb_greater(0, r->posts[next].height));
            ok = pb_heap_push_growing(&heap, (pb_heap_entry){entry.key + toil, next, next});
        }
    }
    free(heap.entries);
    return ok;
}

/* An open post, which may be in the ring, and the direction of a solid one beside it. */
typedef struct crossing {
    int x, y, way;
} crossing;

static pb_xy crossing_place(const relief *r, crossing c) {
    int x = c.x + step_x[c.way], y = c.y + step_y[c.way];
    double open = height_at(r, c.x, c.y), share = open / (open - height_at(r, x, y));
    share = LEAST_SHARE + (MOST_SHARE - LEAST_SHARE) * share;
    return pb_xy_rounded(pb_xy_mix(post_place(r, c.x, c.y), post_place(r, x, y), share));
}

/* Marching squares, in which open posts that touch only at a corner stay apart. */
static crossing next_crossing(const relief *r, crossing c) {
    int ahead = (c.way + 1) % 4, x = c.x + step_x[ahead], y = c.y + step_y[ahead];
    if (height_at(r, x, y) >= 0)
        return (crossing){c.x, c.y, ahead};
    if (height_at(r, x + step_x[c.way], y + step_y[c.way]) >= 0)
        return (crossing){x, y, c.way};
    return (crossing){x + step_x[c.way], y + step_y[c.way], (c.way + 3) % 4};
}

static void trace_contour(relief *r, crossing c, pb_world_part kind) {
    for (crossing first = c;;) {
        if (has_post(r, c.x, c.y))
            r->posts[c.y * r->columns + c.x].traced |= (uint8_t)(1 << c.way);
        pb_world_add_corner(&r->generator->builder, kind, crossing_place(r, c));
        c = next_crossing(r, c);
        if (c.x == first.x && c.y == first.y && c.way == first.way)
            break;
    }
    pb_world_add_shape(&r->generator->builder, kind, NULL);
}

/* The first contour, above the first open post, is the caves' outer wall. */
static void trace_contours(relief *r) {
    pb_world_part kind = r->caves ? PB_PART_AREA : PB_PART_OBSTACLE;
    for (int y = 0; y < r->rows; y++)
        for (int x = 0; x < r->columns; x++)
            for (int way = 3; way >= 0 && height_at(r, x, y) < 0; way--)
                if (height_at(r, x + step_x[way], y + step_y[way]) >= 0 &&
                    !(r->posts[y * r->columns + x].traced >> way & 1)) {
                    trace_contour(r, (crossing){x, y, way}, kind);
                    kind = PB_PART_OBSTACLE;
                }
}

static pb_status generate_relief(pb_generator *generator, bool caves) {
    int rim = caves ? -1 : 1;
    relief r = {.generator = generator,
                .caves = caves,
                .columns = (int)(generator->options.width / PITCH) + rim,
                .rows = (int)(generator->options.height / PITCH) + rim};
    generator->builder.outside_solid = caves;
    r.posts = calloc((size_t)r.columns * (size_t)r.rows, sizeof *r.posts);
    if (!r.posts)
        return pb_fail_memory(generator->error);
    raise_ground(&r);
    bool ok = connect_ground(&r);
    if (ok)
        trace_contours(&r);
    free(r.posts);
    return ok ? PB_OK : pb_fail_memory(generator->error);
}

pb_status pb_generate_caves(pb_generator *generator) {
    return generate_relief(generator, true);
}

pb_status pb_generate_terrain(pb_generator *generator) {
    return generate_relief(generator, false);
}
