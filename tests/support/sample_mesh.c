#include "sample_mesh.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "random.h"

enum { MOST_SIDE = 24, MOST_FACES = 2 * MOST_SIDE * MOST_SIDE };
static const double SLACK = 1e-9;

typedef struct builder {
    pb_point vertices[(MOST_SIDE + 1) * (MOST_SIDE + 1)];
    uint32_t corners[3 * MOST_FACES], sizes[MOST_FACES], corner_count;
    pb_mesh_source source;
} builder;

static double random_share(uint64_t *seed) {
    return random_below(seed, 1 << 20) / (double)(1 << 20);
}

/* Adds the corners of a square, from its `first`. */
static void add_face(builder *made, uint32_t x, uint32_t y, uint32_t first, uint32_t count) {
    uint32_t at = y * (MOST_SIDE + 1) + x;
    const uint32_t square[4] = {at, at + 1, at + MOST_SIDE + 2, at + MOST_SIDE + 1};
    for (uint32_t k = 0; k < count; k++)
        made->corners[made->corner_count++] = square[(first + k) % 4];
    made->sizes[made->source.face_count++] = count;
}

static void start_builder(builder *made, pb_up up) {
    uint32_t count = sizeof made->vertices / sizeof *made->vertices;
    made->corner_count = 0;
    made->source = (pb_mesh_source){.size = sizeof made->source,
                                    .up = up,
                                    .vertex_count = count,
                                    .vertices = made->vertices,
                                    .corners = made->corners,
                                    .face_sizes = made->sizes};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / (MOST_SIDE + 1);
        made->vertices[i] = (pb_point){i % (MOST_SIDE + 1), row, 0};
    }
}

static pb_mesh *finish_builder(const builder *made) {
    pb_mesh *mesh;
    pb_error error;
    cr_assert_eq(pb_mesh_create(&made->source, &mesh, &error), PB_OK, "%s", error.message);
    return mesh;
}

pb_mesh *sample_mesh(uint64_t seed, uint32_t side, pb_up up) {
    builder made;
    start_builder(&made, up);
    double jitter = seed % 2 ? 0.4 : 0;
    unsigned holes = 10 * (unsigned)(seed / 2 % 4);
    for (pb_point *at = made.vertices; at < made.vertices + made.source.vertex_count; at++)
        *at = (pb_point){at->x + jitter * random_share(&seed), at->y + jitter * random_share(&seed),
                         random_below(&seed, 3) / 4.0};
    for (uint32_t cell = 0; cell < side * side; cell++) {
        uint32_t x = cell % side, y = cell / side, first = random_below(&seed, 4);
        if (cell > 0 && random_chance(&seed, holes))
            continue;
        bool square = up == PB_UP_FLAT && random_chance(&seed, 30);
        add_face(&made, x, y, first, square ? 4 : 3);
        if (!square && !random_chance(&seed, holes))
            add_face(&made, x, y, first + 2, 3);
    }
    pb_mesh *joined = finish_builder(&made);
    uint32_t neighbours[3 * MOST_FACES], *next = neighbours;
    for (uint32_t index = 0; index < made.source.face_count; index++) {
        pb_face face = pb_mesh_face(joined, index);
        for (uint32_t k = 0; k < face.corner_count; k++)
            *next++ = random_chance(&seed, 2) ? PB_NO_FACE : face.neighbours[k];
    }
    pb_mesh_destroy(joined);
    made.source.neighbours = neighbours;
    return finish_builder(&made);
}

pb_mesh *drawn_mesh(const char *rows) {
    builder made;
    start_builder(&made, PB_UP_FLAT);
    uint32_t stride = (uint32_t)strcspn(rows, "\n") + 1;
    for (uint32_t at = 0; rows[at]; at++)
        if (rows[at] == '.')
            add_face(&made, at % stride, at / stride, 0, 4);
    return finish_builder(&made);
}

pb_mesh_info mesh_info_of(const pb_mesh *mesh) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    return info;
}

static pb_point corner_of(const pb_mesh *mesh, pb_face face, uint32_t k) {
    return pb_mesh_vertices(mesh)[face.vertices[k < face.corner_count ? k : k - face.corner_count]];
}

static pb_point mix(pb_point a, pb_point b, double share) {
    return (pb_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                      a.z + (b.z - a.z) * share};
}

static double cross(pb_point a, pb_point b, pb_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double apart(pb_point a, pb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Whether the point is on the plane of the face's first three corners. */
static bool is_level_with(const pb_mesh *mesh, pb_face face, pb_point point) {
    pb_point a = corner_of(mesh, face, 0), b = corner_of(mesh, face, 1),
             c = corner_of(mesh, face, 2);
    double sum = a.z * cross(b, c, point) + b.z * cross(c, a, point) + c.z * cross(a, b, point);
    return fabs(sum / cross(a, b, c) - point.z) < 1e-5;
}

typedef struct sight {
    const pb_mesh *mesh;
    pb_point from, to;
    bool on_surface;
    bool seen[MOST_FACES], ends[MOST_FACES];
} sight;

/* Follows the segment into a face, from one that held the given span of it. */
static void look(sight *line, uint32_t index, double begin, double end) {
    if (index == PB_NO_FACE || line->seen[index])
        return;
    pb_face face = pb_mesh_face(line->mesh, index);
    double low = 0, high = 1;
    for (uint32_t k = 0; k < face.corner_count; k++) {
        pb_point a = corner_of(line->mesh, face, k), b = corner_of(line->mesh, face, k + 1);
        double first = cross(a, b, line->from) + SLACK, last = cross(a, b, line->to) + SLACK;
        if (first < 0 && last < 0)
            return;
        if (first < 0)
            low = fmax(low, first / (first - last));
        if (last < 0)
            high = fmin(high, first / (first - last));
    }
    if (fmax(low, begin) > fmin(high, end) ||
        (line->on_surface && !(is_level_with(line->mesh, face, mix(line->from, line->to, low)) &&
                               is_level_with(line->mesh, face, mix(line->from, line->to, high)))))
        return;
    line->seen[index] = true;
    line->ends[index] = high == 1;
    for (uint32_t k = 0; k < face.corner_count; k++)
        look(line, face.neighbours[k], low, high);
}

/* Whether all the faces that have the point, which is in `face`, are joined there. */
static bool is_one_place(const pb_mesh *mesh, mesh_spot spot) {
    sight joined = {.mesh = mesh, .from = spot.point, .to = spot.point}, any = joined;
    look(&joined, spot.face, 0, 0);
    for (uint32_t face = 0, count = mesh_info_of(mesh).faces; face < count; face++)
        look(&any, face, 0, 0);
    return memcmp(joined.seen, any.seen, sizeof any.seen) == 0;
}

mesh_spot sample_spot(uint64_t *seed, const pb_mesh *mesh) {
    for (;;) {
        mesh_spot spot = {.face = random_below(seed, mesh_info_of(mesh).faces)};
        pb_face face = pb_mesh_face(mesh, spot.face);
        uint32_t k = random_below(seed, face.corner_count), kind = random_below(seed, 4);
        spot.point = mix(corner_of(mesh, face, k), corner_of(mesh, face, k + 1), kind ? 0.5 : 0);
        if (kind > 1)
            spot.point = mix(spot.point, corner_of(mesh, face, k + 2), random_share(seed));
        if (is_one_place(mesh, spot))
            return spot;
    }
}

/* A node is a corner of a face, since where faces only touch, a path can't pass between them. */
double true_mesh_distance(const pb_mesh *mesh, mesh_spot from, mesh_spot to) {
    mesh_spot nodes[3 * MOST_FACES + 2] = {from, to};
    double distances[3 * MOST_FACES + 2];
    bool done[3 * MOST_FACES + 2] = {0};
    size_t count = 2;
    pb_face face;
    for (uint32_t index = 0; (face = pb_mesh_face(mesh, index)).corner_count; index++)
        for (uint32_t k = 0; k < face.corner_count; k++)
            if (face.neighbours[k] == PB_NO_FACE)
                nodes[count++] = (mesh_spot){corner_of(mesh, face, k), index};
    for (size_t i = 0; i < count; i++)
        distances[i] = i ? INFINITY : 0;
    for (;;) {
        size_t nearest = 1;
        for (size_t i = 0; i < count; i++)
            if (!done[i] && distances[i] < distances[nearest])
                nearest = i;
        if (nearest == 1)
            return distances[1];
        done[nearest] = true;
        for (size_t i = 0; i < count; i++) {
            double through = distances[nearest] + apart(nodes[nearest].point, nodes[i].point);
            if (through >= distances[i])
                continue;
            sight line = {.mesh = mesh, .from = nodes[nearest].point, .to = nodes[i].point};
            look(&line, nodes[nearest].face, 0, 0);
            if (line.ends[nodes[i].face])
                distances[i] = through;
        }
    }
}

bool path_is_on_mesh(const pb_mesh *mesh, mesh_spot from, mesh_spot to, const pb_point *path,
                     size_t count) {
    bool reached[MOST_FACES] = {0};
    reached[from.face] = true;
    for (size_t i = 0; i < count; i++) {
        sight line = {.mesh = mesh, .from = path[i ? i - 1 : 0], .to = path[i], .on_surface = true};
        for (uint32_t face = 0; face < MOST_FACES; face++)
            if (reached[face])
                look(&line, face, 0, 0);
        memcpy(reached, line.ends, sizeof reached);
    }
    return count > 0 && reached[to.face] && apart(path[0], from.point) < SLACK &&
           apart(path[count - 1], to.point) < SLACK;
}

static double distance_to_segment(pb_point point, pb_point a, pb_point b) {
    double along = (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y);
    return apart(point, along > 0 ? mix(a, b, fmin(1, along / apart(a, b) / apart(a, b))) : a);
}

double mesh_clearance(const pb_mesh *mesh, pb_point from, pb_point to) {
    double least = INFINITY;
    pb_face face;
    for (uint32_t index = 0; (face = pb_mesh_face(mesh, index)).corner_count; index++)
        for (uint32_t k = 0; k < face.corner_count; k++) {
            pb_point a = corner_of(mesh, face, k), b = corner_of(mesh, face, k + 1);
            if (face.neighbours[k] != PB_NO_FACE)
                continue;
            least = fmin(least,
                         fmin(distance_to_segment(a, from, to), distance_to_segment(b, from, to)));
            least =
                fmin(least, fmin(distance_to_segment(from, a, b), distance_to_segment(to, a, b)));
        }
    return least;
}
