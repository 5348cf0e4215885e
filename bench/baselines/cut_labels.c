/* Exact costs between any two nodes of a two-way graph, by one vector pass over two short arrays.
 *
 * The graph is cut in two again and again (inertial flow). A node's label is its cost to each node
 * of each cut above it, within that cut's region. Two nodes' labels start with the same cuts, one
 * of which every path between them crosses, so their cost is the least sum over that common start.
 * The query is the point here. The build is a slow Dijkstra per cut node: a top-down sweep over a
 * contraction hierarchy gives the same labels at vector speed.
 *
 *   cc -O3 -march=native [-DCOST=uint16_t] cut_labels.c -o cut_labels && ./cut_labels X.gr X.co
 */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef COST
#define COST uint32_t
#endif
typedef uint32_t u32;
#define BY_WIDTH(name) (sizeof(COST) == 2 ? name##16 : name##32)
enum { LANES = 32 / sizeof(COST), FAR = (COST)-1 / 2, LEAF = 4, DEPTH = 64, QUERIES = 2000000 };
typedef struct {
    u32 head, weight;
} Arc;
typedef struct {
    uint64_t sides : 58, depth : 6;
    uint16_t *ends;
} Node; /* the label follows ends[depth] */

static u32 n, *first, *region_of, regions, *cost, *came, *queue, *flow_from, *mark, marks;
static Arc *arcs;
static double (*place)[2], *along;
static Node *nodes;
static COST **growing;
static uint64_t *heap;
static uint16_t ends[DEPTH];
static double bytes;

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}
static int by_along(const void *a, const void *b) {
    double d = along[*(u32 *)a] - along[*(u32 *)b];
    return (d > 0) - (d < 0);
}

static void dijkstra(u32 root, const u32 *set, u32 count) {
    size_t size = 1, i, c;
    for (i = 0; i < count; i++)
        cost[set[i]] = FAR;
    for (cost[root] = 0, heap[0] = root; size;) {
        uint64_t top = heap[0], key = heap[--size];
        for (i = 0;
             (c = 2 * i + 1) < size && heap[c += c + 1 < size && heap[c + 1] < heap[c]] < key;
             i = c)
            heap[i] = heap[c];
        heap[i] = key;
        u32 v = (u32)top;
        if (top >> 32 > cost[v])
            continue;
        for (Arc *a = arcs + first[v]; a < arcs + first[v + 1]; a++) {
            if (region_of[a->head] != region_of[v] || cost[v] + a->weight >= cost[a->head])
                continue;
            key = (uint64_t)(cost[a->head] = cost[v] + a->weight) << 32 | a->head;
            for (i = size++; i && heap[(i - 1) / 2] > key; i = (i - 1) / 2)
                heap[i] = heap[(i - 1) / 2];
            heap[i] = key;
        }
    }
}

/* The fewest nodes between the first and last 30 % of `set`. State 2v enters node v and 2v + 1
 * leaves it. Afterwards a node is on the near side if both are marked, and in the cut if only the
 * first is. */
static u32 least_cut(const u32 *set, u32 count, u32 give_up) {
    u32 end = count * 3 / 10, size = 0;
    for (u32 i = 0; i < count; i++)
        flow_from[set[i]] = n, cost[set[i]] = i >= count - end;
    for (; size < give_up; size++) {
        u32 head = 0, tail = 0, goal = -1;
        marks++;
#define VISIT(state, from)                                                                         \
    (mark[state] != marks ? mark[state] = marks, came[state] = (from), queue[tail++] = (state) : 0)
        for (u32 i = end; i--;)
            VISIT(2 * set[i], -1u);
        while (head < tail && goal == -1u) {
            u32 state = queue[head++], v = state / 2;
            if (!(state & 1)) {
                if (flow_from[v] == n)
                    VISIT(state + 1, state);
                else if (flow_from[v] != v)
                    VISIT(2 * flow_from[v] + 1, state);
            } else if (cost[v])
                goal = state;
            else {
                if (flow_from[v] != n)
                    VISIT(state - 1, state);
                for (Arc *a = arcs + first[v]; a < arcs + first[v + 1]; a++)
                    if (region_of[a->head] == region_of[v])
                        VISIT(2 * a->head, state);
            }
        }
        if (goal == -1u)
            break;
        for (u32 state = goal; state != -1u; state = came[state])
            if (!(state & 1))
                flow_from[state / 2] = came[state] == -1u         ? state / 2
                                       : came[state] == state + 1 ? n
                                                                  : came[state] / 2;
    }
    return size;
}

static void dissect(u32 *set, u32 count, int depth, uint64_t sides) {
    u32 near = 0, far = 0, cut = count, *best = malloc(count * 4 + 1),
        before = depth ? ends[depth - 1] : 0;
    regions++;
    for (u32 i = 0; i < count; i++)
        region_of[best[i] = set[i]] = regions;
    for (int way = 0; way < 4 && count > LEAF; way++) {
        for (u32 i = 0; i < count; i++)
            along[set[i]] =
                place[set[i]][0] * (way != 1) + place[set[i]][1] * (way == 3 ? -1 : way != 0);
        qsort(set, count, 4, by_along);
        u32 size = least_cut(set, count, cut), k = 0;
        if (size >= cut)
            continue;
        for (int part = 0; part < 3; part++) { /* the near side, the far side, the cut */
            for (u32 i = 0; i < count; i++)
                if ((mark[2 * set[i] + 1] == marks ? 0 : mark[2 * set[i]] == marks ? 2 : 1) == part)
                    best[k++] = set[i];
            part == 0 ? near = k : part == 1 ? far = k - near : (cut = count - near - far);
        }
    }
    memcpy(set, best, count * 4), free(best), ends[depth] = before + cut;
    for (u32 i = 0; i < count; i++)
        growing[set[i]] = realloc(growing[set[i]], (ends[depth] + 1) * sizeof(COST));
    for (u32 k = 0; k < cut; k++) {
        dijkstra(set[near + far + k], set, count);
        for (u32 i = 0; i < count; i++)
            growing[set[i]][before + k] = cost[set[i]];
    }
    for (u32 *v = set + near + far; v < set + count; v++) {
        size_t head = (depth + 1) * 2, size = head + ends[depth] * sizeof(COST);
        nodes[*v] = (Node){sides, depth, malloc(size + 32)}, bytes += size + 12;
        memcpy(nodes[*v].ends, ends, head),
            memcpy((char *)nodes[*v].ends + head, growing[*v], size - head), free(growing[*v]);
    }
    if (near)
        dissect(set, near, depth + 1, sides);
    if (far)
        dissect(set + near, far, depth + 1, sides | 1ull << depth);
}

static inline u32 distance(Node a, Node b) {
    static const COST tail[2 * LANES] = {[LANES... 2 * LANES - 1] = -1};
    int shared =
        a.ends[__builtin_ctzll((uint64_t)(a.sides ^ b.sides) | 1ull << a.depth | 1ull << b.depth)];
    const __m256i_u *p = (void *)(a.ends + a.depth + 1), *q = (void *)(b.ends + b.depth + 1);
    __m256i best = _mm256_set1_epi8(-1);
    for (; shared > LANES; shared -= LANES)
        best = BY_WIDTH(_mm256_min_epu)(best, BY_WIDTH(_mm256_add_epi)(*p++, *q++));
    best = BY_WIDTH(_mm256_min_epu)(best, BY_WIDTH(_mm256_add_epi)(*p, *q) |
                                              *(const __m256i_u *)(tail + LANES - shared));
    __m128i half =
        BY_WIDTH(_mm_min_epu)(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));
    if (sizeof(COST) == 2)
        half = _mm_minpos_epu16(half);
    else
        half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4e)),
        half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 1));
    COST least = _mm_cvtsi128_si32(half);
    return least < FAR ? least : FAR;
}

int main(int argc, char **argv) {
    FILE *gr = argc == 3 ? fopen(argv[1], "r") : NULL, *co = gr ? fopen(argv[2], "r") : NULL;
    if (!co)
        return puts("usage: cut_labels X.gr X.co"), 2;
    char line[256];
    u32 m = 0, u, v, w, wrong = 0;
    while (fgets(line, sizeof line, gr) && sscanf(line, "p sp %u %u", &n, &m) != 2) {
    }
    first = calloc(n + 2, 4), arcs = malloc(m * sizeof *arcs), place = calloc(n, sizeof *place);
    while (fgets(line, sizeof line, gr))
        if (sscanf(line, "a %u", &u) == 1)
            first[u + 1]++;
    for (v = 0; v < n; v++)
        first[v + 2] += first[v + 1];
    for (rewind(gr); fgets(line, sizeof line, gr);)
        if (sscanf(line, "a %u %u %u", &u, &v, &w) == 3)
            arcs[first[u]++] = (Arc){v - 1, w};
    for (double x, y; fgets(line, sizeof line, co);)
        if (sscanf(line, "v %u %lf %lf", &v, &x, &y) == 3)
            place[v - 1][0] = x, place[v - 1][1] = y;
    u32 *set = malloc(n * 4), *ask = malloc(2 * QUERIES * 4);
    region_of = calloc(n, 4), cost = calloc(n, 4), flow_from = calloc(n, 4), came = calloc(n, 8),
    queue = calloc(n, 8), mark = calloc(n, 8);
    along = calloc(n, 8), nodes = calloc(n, sizeof *nodes), growing = calloc(n, sizeof *growing),
    heap = calloc(m + 1, 8);
    for (v = 0; v < n; v++)
        set[v] = v;
    dissect(set, n, 0, 0);

    memset(region_of, 0, n * 4);
    for (int k = 0; k < 20; k++)
        for (dijkstra(u = random() % n, set, n), v = 0; v < n; v++)
            wrong += distance(nodes[u], nodes[v]) != cost[v];
    for (int i = 0; i < 2 * QUERIES; i++)
        ask[i] = random() % n;
    double start = now(), sum = 0, entries = 0;
    for (int i = 0; i < QUERIES; i++)
        sum += distance(nodes[ask[2 * i]], nodes[ask[2 * i + 1]]);
    double each = (now() - start) / QUERIES;
    for (v = 0; v < n; v++)
        entries += nodes[v].ends[nodes[v].depth];
    printf("%u nodes, %.0f entries a label, %.1f MB; %u wrong; ns for a random pair: %.0f\n", n,
           entries / n, bytes * 1e-6, wrong, each * 1e9 + 0 * sum);
    return wrong != 0;
}
