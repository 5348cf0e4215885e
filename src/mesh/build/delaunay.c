/* Triangulates a PSLG. Vertices go in by Lawson's flips, in random rounds that each follow a
 * Hilbert curve (Amenta, Choi and Rote), and then segments by Sloan's flips. */
#include "mesh/build/delaunay.h"

#include <string.h>

#include "base/random.h"

enum { FRAME_VERTICES = 4, CURVE_BITS = 15, ROUNDS = 4, STEPS_BETWEEN_CHECKS = 4096 };

typedef struct vertex_pair {
    uint32_t from, to;
} vertex_pair;

typedef struct builder {
    const pb_lattice_point *vertices;
    pb_half_edge *edges;
    uint32_t edge_count;
    uint32_t *leaving; /* by vertex: one of the edges from it */
    pb_list suspects;  /* uint32_t: edges that may not be Delaunay */
    pb_list crossed;   /* vertex_pair: edges in a segment's way, since flips renumber them */
    pb_status status;
} builder;

static uint32_t hilbert_index(uint32_t x, uint32_t y) {
    uint32_t index = 0;
    for (int bit = CURVE_BITS - 1; bit >= 0; bit--) {
        uint32_t right = x >> bit & 1, up = y >> bit & 1;
        index = index << 2 | (3 * right ^ up);
        uint32_t mirror = 0u - (right & ~up), swap = (x ^ y) & (up - 1);
        x ^= mirror ^ swap;
        y ^= mirror ^ swap;
    }
    return index;
}

/* Sets keys[i] to vertex i's round and place on the curve, above i itself. */
static void key_vertices(const pb_lattice_point *vertices, uint32_t count, uint64_t *keys) {
    int32_t low = PB_LATTICE_BOUND, high = -PB_LATTICE_BOUND;
    for (uint32_t i = 0; i < count; i++) {
        int32_t least = vertices[i].x < vertices[i].y ? vertices[i].x : vertices[i].y;
        int32_t most = vertices[i].x + vertices[i].y - least;
        low = least < low ? least : low;
        high = most > high ? most : high;
    }
    unsigned shift = 0;
    while (high > low && (high - low) >> shift >> CURVE_BITS)
        shift++;
    uint64_t random = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t round = ROUNDS - 1; /* each is a sixteenth of the next */
        for (uint64_t dice = pb_random_next(&random); round && dice % 16 == 0; dice /= 16)
            round--;
        uint32_t place = hilbert_index((uint32_t)(vertices[i].x - low) >> shift,
                                       (uint32_t)(vertices[i].y - low) >> shift);
        keys[i] = (uint64_t)(round << 2 * CURVE_BITS | place) << 32 | i;
    }
}

/* A radix sort by the upper 32 bits. */
static void sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
    for (unsigned shift = 32; shift < 64; shift += 8) {
        uint32_t next[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            next[(keys[i] >> shift & 255) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            spare[next[keys[i] >> shift & 255]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
}

/* Copies the vertices in their order of insertion, and notes where each went. */
static bool order_vertices(const pb_pslg *pslg, pb_lattice_point *ordered, uint32_t *new_index) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    uint32_t count = (uint32_t)pslg->vertices.count;
    uint64_t *keys = calloc(2 * (size_t)count + 1, sizeof *keys);
    if (!keys)
        return false;
    key_vertices(vertices, count, keys);
    sort_keys(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        ordered[FRAME_VERTICES + i] = vertices[(uint32_t)keys[i]];
        new_index[(uint32_t)keys[i]] = FRAME_VERTICES + i;
    }
    free(keys);
    return true;
}

static inline void suspect(builder *b, uint32_t edge) {
    uint32_t *added = pb_list_extend(&b->suspects, 1, sizeof *added);
    if (added)
        *added = edge;
    else
        b->status = PB_ERR_MEMORY;
}

static inline pb_lattice_point start_of(const builder *b, uint32_t edge) {
    return b->vertices[b->edges[edge].from];
}

static inline void put_edge(builder *b, uint32_t index, pb_half_edge edge) {
    b->edges[index] = edge;
    b->leaving[edge.from] = index;
    if (edge.twin != PB_NO_INDEX)
        b->edges[edge.twin].twin = index;
}

/* Turns the diagonal of two triangles. Each side of the old one takes the place of the edge that
 * was before its twin, and those two places hold the new diagonal. */
static inline void flip(builder *b, uint32_t edge) {
    uint32_t twin = b->edges[edge].twin, before = pb_edge_before(edge);
    uint32_t twin_before = pb_edge_before(twin);
    b->leaving[b->edges[edge].from] = pb_edge_after(twin);
    b->leaving[b->edges[twin].from] = pb_edge_after(edge);
    put_edge(b, edge, b->edges[twin_before]);
    put_edge(b, twin, b->edges[before]);
    b->edges[before] = (pb_half_edge){b->edges[before].from, twin_before, 0};
    b->edges[twin_before] = (pb_half_edge){b->edges[twin_before].from, before, 0};
}

/* Flips until no suspect is left. Around a new vertex, its own edges need no second look. */
static inline void restore_delaunay(builder *b, bool around_new_vertex) {
    while (b->suspects.count) {
        uint32_t edge = ((uint32_t *)b->suspects.items)[--b->suspects.count];
        uint32_t twin = b->edges[edge].twin;
        if (twin == PB_NO_INDEX || b->edges[edge].constrained ||
            !pb_lattice_in_circle(start_of(b, edge), start_of(b, twin),
                                  start_of(b, pb_edge_before(edge)),
                                  start_of(b, pb_edge_before(twin))))
            continue;
        flip(b, edge);
        suspect(b, edge);
        suspect(b, pb_edge_after(twin));
        if (!around_new_vertex) {
            suspect(b, twin);
            suspect(b, pb_edge_after(edge));
        }
    }
}

/* Walks from an edge's triangle to the one that holds the vertex, and returns its first edge. */
static uint32_t locate(const builder *b, uint32_t edge, pb_lattice_point vertex) {
    if (pb_lattice_side(start_of(b, edge), start_of(b, pb_edge_after(edge)), vertex) < 0)
        edge = b->edges[edge].twin;
    for (;;) {
        uint32_t after = pb_edge_after(edge), before = pb_edge_before(edge);
        if (pb_lattice_side(start_of(b, after), start_of(b, before), vertex) < 0)
            edge = b->edges[after].twin;
        else if (pb_lattice_side(start_of(b, before), start_of(b, edge), vertex) < 0)
            edge = b->edges[before].twin;
        else
            return edge - edge % 3;
    }
}

/* A vertex on an edge leaves a flat triangle, which fails the circle test and is flipped away. */
static void insert_vertex(builder *b, uint32_t vertex) {
    uint32_t old = locate(b, b->leaving[vertex - 1], b->vertices[vertex]);
    uint32_t parts[3] = {old, b->edge_count, b->edge_count + 3};
    pb_half_edge rim[3] = {b->edges[old], b->edges[old + 1], b->edges[old + 2]};
    b->edge_count += 6;
    for (unsigned i = 0; i < 3; i++) {
        put_edge(b, parts[i], rim[i]);
        b->edges[parts[i] + 1] = (pb_half_edge){rim[(i + 1) % 3].from, parts[(i + 1) % 3] + 2, 0};
        b->edges[parts[i] + 2] = (pb_half_edge){vertex, parts[(i + 2) % 3] + 1, 0};
        suspect(b, parts[i]);
    }
    b->leaving[vertex] = old + 2;
    restore_delaunay(b, true);
}

/* The next edge counter-clockwise from the same vertex. */
static uint32_t turn_left(const builder *b, uint32_t edge) {
    return b->edges[pb_edge_before(edge)].twin;
}

static uint32_t end_vertex(const builder *b, uint32_t edge) {
    return b->edges[pb_edge_after(edge)].from;
}

/* One side of the edge between two vertices: from `from`, unless that is a corner of the frame,
 * which has no full circle of edges. */
static uint32_t find_edge(const builder *b, uint32_t from, uint32_t to) {
    uint32_t edge = b->leaving[from < FRAME_VERTICES ? to : from];
    while (end_vertex(b, edge) != (from < FRAME_VERTICES ? from : to))
        edge = turn_left(b, edge);
    return edge;
}

/* The edge from a vertex that points at the target, or else the nearest one to the right of it. */
static uint32_t aim(const builder *b, uint32_t from, pb_lattice_point target) {
    pb_lattice_point start = b->vertices[from];
    for (uint32_t edge = b->leaving[from];; edge = turn_left(b, edge))
        if (pb_lattice_side(start, b->vertices[end_vertex(b, edge)], target) >= 0 &&
            pb_lattice_side(start, start_of(b, pb_edge_before(edge)), target) < 0)
            return edge;
}

/* Lists the edges in the way, from `edge` to the first vertex on the line, which it returns. */
static uint32_t list_crossed(builder *b, uint32_t edge, pb_lattice_point start,
                             pb_lattice_point target) {
    for (b->crossed.count = 0;;) {
        vertex_pair *added = pb_list_extend(&b->crossed, 1, sizeof *added);
        if (!added || b->edges[edge].constrained) {
            b->status = added ? PB_ERR_ARGUMENT : PB_ERR_MEMORY;
            return PB_NO_INDEX;
        }
        *added = (vertex_pair){b->edges[edge].from, end_vertex(b, edge)};
        uint32_t twin = b->edges[edge].twin, before = pb_edge_before(twin);
        int64_t side = pb_lattice_side(start, target, start_of(b, before));
        if (side == 0)
            return b->edges[before].from;
        edge = side > 0 ? pb_edge_after(twin) : before;
    }
}

static bool separates(pb_lattice_point a, pb_lattice_point b, pb_lattice_point one,
                      pb_lattice_point other) {
    int64_t side = pb_lattice_side(a, b, one), other_side = pb_lattice_side(a, b, other);
    return side && other_side && (side < 0) != (other_side < 0);
}

/* Flips the listed edges out of the way. In each pass, at least one can be flipped. */
static void clear_way(builder *b, pb_lattice_point start, pb_lattice_point target) {
    vertex_pair *crossed = b->crossed.items;
    for (size_t count = b->crossed.count, kept; count; count = kept) {
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            vertex_pair pair = crossed[i];
            uint32_t edge = find_edge(b, pair.from, pair.to), twin = b->edges[edge].twin;
            vertex_pair turned = {b->edges[pb_edge_before(edge)].from,
                                  b->edges[pb_edge_before(twin)].from};
            if (separates(b->vertices[turned.from], b->vertices[turned.to], b->vertices[pair.from],
                          b->vertices[pair.to])) {
                flip(b, edge);
                pair = turned;
                for (uint32_t side = 0; side < 3; side++) {
                    suspect(b, edge - edge % 3 + side);
                    suspect(b, twin - twin % 3 + side);
                }
            }
            if (separates(start, target, b->vertices[pair.from], b->vertices[pair.to]))
                crossed[kept++] = pair;
        }
    }
}

static void insert_segment(builder *b, uint32_t from, uint32_t to, int32_t winding) {
    while (from != to && b->status == PB_OK) {
        pb_lattice_point start = b->vertices[from], target = b->vertices[to];
        uint32_t edge = aim(b, from, target), reached = end_vertex(b, edge);
        if (pb_lattice_side(start, b->vertices[reached], target) != 0) {
            reached = list_crossed(b, pb_edge_after(edge), start, target);
            if (reached == PB_NO_INDEX)
                return;
            clear_way(b, start, target);
            edge = find_edge(b, from, reached);
        }
        pb_half_edge *left = &b->edges[edge], *right = &b->edges[left->twin];
        left->constrained = (left->constrained | 1) + 2 * winding;
        right->constrained = (right->constrained | 1) - 2 * winding;
        restore_delaunay(b, false);
        from = reached;
    }
}

static void start_frame(builder *b, pb_lattice_point *vertices) {
    const int32_t far = PB_LATTICE_BOUND;
    const pb_lattice_point corners[FRAME_VERTICES] = {
        {-far, -far}, {far, -far}, {far, far}, {-far, far}};
    static const pb_half_edge halves[6] = {{0, PB_NO_INDEX, 0}, {1, PB_NO_INDEX, 0},
                                           {2, 3, 0},           {0, 2, 0},
                                           {2, PB_NO_INDEX, 0}, {3, PB_NO_INDEX, 0}};
    memcpy(vertices, corners, sizeof corners);
    memcpy(b->edges, halves, sizeof halves);
    b->edge_count = 6;
    b->leaving[FRAME_VERTICES - 1] = 5;
}

/* Spreads winding numbers from the frame. `stack` has room for every triangle. */
static void count_windings(pb_triangulation *result, uint32_t outer_edge, uint32_t *stack) {
    for (uint32_t i = 0; i < result->triangle_count; i++)
        result->windings[i] = INT32_MIN;
    stack[0] = outer_edge / 3;
    result->windings[stack[0]] = 0;
    for (size_t height = 1; height;) {
        uint32_t triangle = stack[--height];
        for (uint32_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
            pb_half_edge edge = result->edges[i];
            if (edge.twin == PB_NO_INDEX || result->windings[edge.twin / 3] != INT32_MIN)
                continue;
            result->windings[edge.twin / 3] =
                result->windings[triangle] - (edge.constrained & ~1) / 2;
            stack[height++] = edge.twin / 3;
        }
    }
}

static bool goes_on(builder *b, pb_worker *worker, size_t step) {
    if (step % STEPS_BETWEEN_CHECKS == 0 && b->status == PB_OK)
        b->status = pb_serial_advance(worker, 0);
    return b->status == PB_OK;
}

pb_status pb_triangulate(const pb_pslg *pslg, pb_triangulation *result) {
    *result = (pb_triangulation){0};
    if (pslg->status != PB_OK)
        return pslg->status;
    result->vertex_count = (uint32_t)pslg->vertices.count + FRAME_VERTICES;
    result->triangle_count = 2 * (uint32_t)pslg->vertices.count + 2;
    result->vertices = calloc(result->vertex_count, sizeof *result->vertices);
    result->edges = calloc(result->triangle_count, 3 * sizeof *result->edges);
    result->windings = calloc(result->triangle_count, sizeof *result->windings);
    uint32_t *spare = calloc(result->vertex_count, 2 * sizeof *spare);
    builder b = {.vertices = result->vertices, .edges = result->edges, .leaving = spare};
    if (!result->vertices || !result->edges || !result->windings || !spare ||
        !order_vertices(pslg, result->vertices, spare + result->vertex_count)) {
        free(spare);
        return PB_ERR_MEMORY;
    }
    start_frame(&b, result->vertices);
    for (uint32_t vertex = FRAME_VERTICES;
         vertex < result->vertex_count && goes_on(&b, pslg->worker, vertex); vertex++)
        insert_vertex(&b, vertex);
    const uint32_t *new_index = spare + result->vertex_count;
    const pb_pslg_segment *segments = pslg->segments.items;
    for (size_t i = 0; i < pslg->segments.count && goes_on(&b, pslg->worker, i); i++)
        insert_segment(&b, new_index[segments[i].from], new_index[segments[i].to],
                       segments[i].winding);
    if (b.status == PB_OK)
        count_windings(result, b.leaving[FRAME_VERTICES - 1], spare);
    free(spare);
    free(b.suspects.items);
    free(b.crossed.items);
    return b.status;
}

void pb_triangulation_free(pb_triangulation *triangulation) {
    free(triangulation->vertices);
    free(triangulation->edges);
    free(triangulation->windings);
    *triangulation = (pb_triangulation){0};
}
