/* A plain form of the recursive first-move bake, on one thread: the speed for the baker to beat.
 * It drops no useless moves, reads only clean Moving AI maps, bakes their largest component, writes
 * no file, and checks the result against a plain Dijkstra.
 *
 *   cc -O3 -march=native recursive_bake.c -o recursive_bake && ./recursive_bake X.map
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

// 19601/13860 is sqrt(2) to 1.3e-9, so integer sums order and tie as the real lengths do.
enum { STRAIGHT = 13860, DIAGONAL = 19601, LANES = 64, LEAF = 256, SMALLEST = 16, BAND = 4 };
#define FAR 0x7fffffffu

typedef struct {
    _Alignas(64) uint32_t lane[LANES];
} lanes;
typedef struct {
    uint32_t node, cost, moves;
} arc; // moves: the grid moves that this arc stands for
typedef struct {
    int n, *first_out, *first_in, *source;
    arc *out, *in;
} graph;
typedef struct region {
    int lo, hi;
    struct region *left, *right;
} region;
typedef struct {
    uint32_t *runs, count, capacity, start, moves;
} row; // a run: first target << 3 | move

static char *arena;
static lanes *dist;
static row *rows;
static void *take(size_t bytes) {
    void *p = arena;
    arena += (bytes + 63) & ~(size_t)63;
    return p;
}
static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

// ---- The two vector operations.

// a = min(a, b + cost) in every lane; true if a lane fell.
static inline int relax(lanes *restrict a, const lanes *restrict b, uint32_t cost) {
    uint32_t fell = 0;
#ifdef __AVX512F__
    for (int i = 0; i < LANES; i += 16) {
        __m512i old = _mm512_load_si512(a->lane + i);
        __m512i via = _mm512_add_epi32(_mm512_load_si512(b->lane + i), _mm512_set1_epi32(cost));
        fell |= _mm512_cmplt_epu32_mask(via, old);
        _mm512_store_si512(a->lane + i, _mm512_min_epu32(old, via));
    }
#else
    for (int i = 0; i < LANES; i++) {
        uint32_t via = b->lane[i] + cost, low = via < a->lane[i] ? via : a->lane[i];
        fell |= low ^ a->lane[i];
        a->lane[i] = low;
    }
#endif
    return fell != 0;
}

// One bit for each lane in which a == b + cost: the arc is on a shortest path to that lane's
// target.
static inline uint64_t tight(const lanes *a, const lanes *b, uint32_t cost) {
    uint64_t bits = 0;
#ifdef __AVX512F__
    for (int i = 0; i < LANES; i += 16) {
        __m512i via = _mm512_add_epi32(_mm512_load_si512(b->lane + i), _mm512_set1_epi32(cost));
        bits |= (uint64_t)_mm512_cmpeq_epu32_mask(via, _mm512_load_si512(a->lane + i)) << i;
    }
#else
    for (int i = 0; i < LANES; i++)
        bits |= (uint64_t)(a->lane[i] == b->lane[i] + cost) << i;
#endif
    return bits;
}

// ---- Floods.

// Dijkstra towards the targets, with buckets one cheapest step wide in place of a heap.
static void scalar_flood(const graph *g, const int *targets, int count, uint32_t *d, int *order) {
    static int head[FAR / STRAIGHT + 2];
    char *mark = arena;
    struct {
        int node, next;
    } *item = take(sizeof *item * (g->first_in[g->n] + count + 1));
    char *done = memset(take(g->n), 0, g->n);
    int items = 1, found = 0, last = 0;
    for (int v = 0; v < g->n; v++)
        d[v] = FAR;
    for (int i = 0; i < count; i++) {
        d[targets[i]] = 0;
        item[items].node = targets[i], item[items].next = head[0], head[0] = items++;
    }
    for (int b = 0; b <= last; head[b++] = 0)
        for (int i = head[b]; i; i = item[i].next) {
            int v = item[i].node;
            if (done[v])
                continue;
            done[v] = 1, order[found++] = v;
            for (const arc *a = g->in + g->first_in[v]; a < g->in + g->first_in[v + 1]; a++) {
                uint32_t via = d[v] + a->cost;
                if (via >= d[a->node])
                    continue;
                int to = via / STRAIGHT;
                d[a->node] = via, last = to > last ? to : last;
                item[items].node = a->node, item[items].next = head[to], head[to] = items++;
            }
        }
    arena = mark;
}

// dist[v].lane[i] = cost from v to targets[i]. Nodes pull from their neighbours in the order of one
// scalar flood from the whole batch; what that order gets wrong for a lane, a FIFO puts right.
static void lane_flood(const graph *g, const int *targets, int count) {
    enum { UNSEEN, SEEN, QUEUED };
    char *mark = arena, *state = memset(take(g->n), UNSEEN, g->n);
    uint32_t *d = take(4 * g->n);
    int *order = take(4 * g->n), *fifo = take(4 * (g->n + 1)), front = 0, back = 0;
    scalar_flood(g, targets, count, d, order);
    uint32_t band = 0;
    for (int i = 0; i < g->n; i++) {
        int v = order[i];
        lanes mine;
        for (int l = 0; l < LANES; l++)
            mine.lane[l] = FAR;
        if (d[v] == 0)
            for (int l = 0; l < count; l++)
                mine.lane[l] = targets[l] == v ? 0 : FAR;
        for (const arc *a = g->out + g->first_out[v]; a < g->out + g->first_out[v + 1]; a++)
            if (state[a->node])
                relax(&mine, dist + a->node, a->cost);
        dist[v] = mine, state[v] = SEEN;
        for (;;) {
            mine = dist[v];
            for (const arc *a = g->in + g->first_in[v]; a < g->in + g->first_in[v + 1]; a++)
                if (state[a->node] && relax(dist + a->node, &mine, a->cost) &&
                    state[a->node] == SEEN)
                    state[a->node] = QUEUED, fifo[back] = a->node,
                    back = back == g->n ? 0 : back + 1;
            if (i + 1 < g->n && d[order[i + 1]] < band)
                break; // repairs wait for the end of a band
            if (front == back) {
                band = i + 1 < g->n ? d[order[i + 1]] + BAND * STRAIGHT : 0;
                break;
            }
            v = fifo[front], state[v] = SEEN, front = front == g->n ? 0 : front + 1;
        }
    }
    arena = mark;
}

// ---- Rows: a run grows while one move stays optimal for all of its targets.

static void close_run(row *r) {
    if (r->count == r->capacity)
        r->runs = realloc(r->runs, 4 * (r->capacity = r->capacity * 2 + 16));
    r->runs[r->count++] = r->start << 3 | __builtin_ctz(r->moves);
}

static inline void fold(row *r, int first_target, uint32_t moves) {
    if (r->moves & moves)
        r->moves &= moves;
    else
        close_run(r), r->start = first_target, r->moves = moves;
}

// Every target of a small region gets a lane. `base` is the region's first node in g.
static void bake_leaf(const graph *g, int base, const region *r) {
    for (int lo = r->lo; lo < r->hi; lo += LANES, base += LANES) {
        int count = r->hi - lo < LANES ? r->hi - lo : LANES, targets[LANES];
        for (int i = 0; i < count; i++)
            targets[i] = base + i;
        lane_flood(g, targets, count);
        for (int v = 0; v < g->n; v++) {
            const arc *a = g->out + g->first_out[v];
            int degree = g->first_out[v + 1] - g->first_out[v];
            uint64_t good[8], any = count < LANES ? ~0ull << count : 0;
            if (v >= base && v < base + count)
                any |= 1ull << (v - base);
            for (int k = 0; k < degree; k++)
                good[k] = tight(dist + v, dist + a[k].node, a[k].cost) | any;
            row *mine = rows + g->source[v];
            for (int at = 0;;) {
                int reach = 0;
                uint32_t moves = 0;
                for (int k = 0; k < degree; k++) {
                    if (!(a[k].moves & mine->moves))
                        continue;
                    uint64_t bad = ~good[k] >> at;
                    int length = bad ? __builtin_ctzll(bad) : LANES - at;
                    if (length > reach)
                        reach = length, moves = 0;
                    if (length == reach)
                        moves |= a[k].moves;
                }
                if (reach)
                    mine->moves &= moves;
                if ((at += reach) >= count)
                    break;
                close_run(mine), mine->start = lo + at, mine->moves = 0xff;
            }
        }
    }
}

// ---- The recursion.

static void add_in_arcs(graph *g) {
    int arcs = g->first_out[g->n], *at = memset(take(4 * (g->n + 2)), 0, 4 * (g->n + 2));
    g->in = take(sizeof(arc) * arcs), g->first_in = at;
    for (int k = 0; k < arcs; k++)
        at[g->out[k].node + 2]++;
    for (int v = 0; v < g->n; v++)
        at[v + 2] += at[v + 1];
    for (int v = 0; v < g->n; v++)
        for (int k = g->first_out[v]; k < g->first_out[v + 1]; k++)
            g->in[at[g->out[k].node + 1]++] = (arc){v, g->out[k].cost, 0};
}

// A path into the region enters by one of its boundary nodes. So a move that is optimal for all of
// them is optimal for the whole region: its node is settled, and leaves the graph. Returns the
// graph of what is left, in which distances to the region are unchanged, and moves *base into it.
static graph contract(const graph *g, int *base, const region *r) {
    int lo = *base, hi = lo + r->hi - r->lo, count = 0, *boundary = take(4 * (hi - lo));
    for (int v = lo; v < hi; v++)
        for (int k = g->first_in[v]; k < g->first_in[v + 1]; k++)
            if ((int)g->in[k].node < lo || (int)g->in[k].node >= hi) {
                boundary[count++] = v;
                break;
            }
    if (count == 0 || 2 * count > hi - lo)
        return *g;

    uint8_t *common = memset(take(g->n), 0xff, g->n);
    memset(common + lo, 0, hi - lo);
    for (int at = 0; at < count; at += LANES) {
        int batch = count - at < LANES ? count - at : LANES;
        uint64_t unused = batch < LANES ? ~0ull << batch : 0;
        lane_flood(g, boundary + at, batch);
        for (int v = 0; v < g->n; v++) {
            uint32_t moves = 0;
            for (const arc *a = g->out + g->first_out[v];
                 common[v] && a < g->out + g->first_out[v + 1]; a++)
                if ((a->moves & common[v]) &&
                    (tight(dist + v, dist + a->node, a->cost) | unused) == ~0ull)
                    moves |= a->moves;
            common[v] &= moves;
        }
    }

    // A settled node stands for the first kept node down its moves, plus an offset.
    graph small = {.source = take(4 * g->n)};
    int *stands_for = take(4 * g->n), *stack = take(4 * g->n);
    uint32_t *offset = memset(take(4 * g->n), 0, 4 * g->n);
    for (int v = 0; v < g->n; v++)
        if (common[v])
            stands_for[v] = -1, fold(rows + g->source[v], r->lo, common[v]);
        else
            small.source[stands_for[v] = small.n++] = g->source[v];
    for (int start = 0; start < g->n; start++) {
        int depth = 0, v = start;
        for (; stands_for[v] < 0; depth++) {
            const arc *a = g->out + g->first_out[v];
            while (!(a->moves & common[v]))
                a++;
            stack[depth] = v, offset[v] = a->cost, v = a->node;
        }
        for (; depth--; v = stack[depth])
            stands_for[stack[depth]] = stands_for[v], offset[stack[depth]] += offset[v];
    }
    small.first_out = take(4 * (small.n + 1)), small.out = take(sizeof(arc) * 8 * small.n);
    int arcs = 0;
    for (int v = 0; v < g->n; v++) {
        if (common[v])
            continue;
        int first = small.first_out[stands_for[v]] = arcs;
        for (const arc *a = g->out + g->first_out[v]; a < g->out + g->first_out[v + 1]; a++) {
            arc new = {stands_for[a->node], a->cost + offset[a->node], a->moves};
            if ((int)new.node == stands_for[v])
                continue;
            int k = first;
            while (k < arcs && small.out[k].node != new.node)
                k++;
            if (k == arcs)
                small.out[arcs++] = new;
            else if (new.cost < small.out[k].cost)
                small.out[k] = new;
            else if (new.cost == small.out[k].cost)
                small.out[k].moves |= new.moves;
        }
    }
    small.first_out[small.n] = arcs;
    add_in_arcs(&small);
    *base = stands_for[lo];
    return small;
}

static void bake(const graph *g, int base, const region *r, int depth) {
    char *mark = arena;
    graph small = depth % 2 == 0 ? contract(g, &base, r) : *g;
    if (r->hi - r->lo <= LEAF)
        bake_leaf(&small, base, r);
    else
        bake(&small, base, r->left, depth + 1),
            bake(&small, base + r->left->hi - r->lo, r->right, depth + 1);
    arena = mark;
}

// ---- Node order: recursive bisection, so that a region is a range of ranks with a short boundary.

typedef struct {
    int n, *first, *to;
} piece; // a region's own graph
typedef struct {
    double score;
    char *side;
} cut;

// Levels from `start`, going on to any part that it does not reach.
static void breadth_first(const piece *p, int start, int *order, int *level) {
    memset(level, -1, 4 * p->n);
    order[0] = start, level[start] = 0;
    for (int i = 0, found = 1, next = 0; i < p->n; i++) {
        if (i == found) {
            while (level[next] >= 0)
                next++;
            order[found++] = next, level[next] = level[order[i - 1]] + 1;
        }
        for (int v = order[i], k = p->first[v]; k < p->first[v + 1]; k++)
            if (level[p->to[k]] < 0)
                level[p->to[k]] = level[v] + 1, order[found++] = p->to[k];
    }
}

// Tries every prefix of `order` as one side: few arcs across, for the sizes of the sides, is best.
static void try_prefixes(const piece *p, const int *order, int *rank, cut *best) {
    int across = 0, split = 0, least = p->n * 15L / 100;
    for (int i = 0; i < p->n; i++)
        rank[order[i]] = i;
    for (int i = 0; i < p->n - least; i++) {
        for (int v = order[i], k = p->first[v]; k < p->first[v + 1]; k++)
            across += rank[p->to[k]] > i ? 1 : -1;
        double score = (across + 0.5) / ((double)(i + 1) * (p->n - i - 1));
        if (i + 1 >= least && score < best->score)
            best->score = score, split = i + 1;
    }
    for (int v = 0; split && v < p->n; v++)
        best->side[v] = rank[v] >= split;
}

// Candidate orders: by level from each of a few far-apart poles, and by the difference of two
// poles' levels.
static char *find_cut(const piece *p) {
    int n = p->n, *order = take(4 * n), *level = take(4 * n), *before = take(4 * n),
        *nearest = take(4 * n);
    int *rank = take(4 * n), *between = take(4 * n), *count = take(8 * n + 8);
    cut best = {1e300, take(n)};
    breadth_first(p, 0, order, level);
    for (int i = 0, pole = order[n - 1]; i < (n > LEAF ? 4 : 1); i++) {
        breadth_first(p, pole, order, level);
        try_prefixes(p, order, rank, &best);
        if (i % 2) {
            memset(count, 0, 8 * n + 8);
            for (int v = 0; v < n; v++)
                count[level[v] - before[v] + n + 1]++;
            for (int d = 0; d <= 2 * n; d++)
                count[d + 1] += count[d];
            for (int k = 0; k < n; k++)
                between[count[level[order[k]] - before[order[k]] + n]++] = order[k];
            try_prefixes(p, between, rank, &best);
        }
        memcpy(before, level, 4 * n);
        for (int v = 0; v < n; v++)
            nearest[v] = i && nearest[v] < level[v] ? nearest[v] : level[v];
        for (int v = 0; v < n; v++)
            pole = nearest[v] > nearest[pole] ? v : pole;
    }
    return best.side;
}

// `lean` counts a node's neighbours that are ranked later, less those ranked earlier. The half that
// leans back goes first, so that neighbours in rank are neighbours on the map.
static region *bisect(const graph *g, int *nodes, int *local, int *lean, int lo, int hi) {
    region *r = calloc(1, sizeof *r);
    r->lo = lo, r->hi = hi;
    int n = hi - lo, arcs = 0, at = 0, mid = lo, tilt = 0;
    if (n <= SMALLEST)
        return r;
    char *mark = arena;
    int *first = take(4 * (n + 1)), *to = take(32 * n), *sorted = take(4 * n);
    for (int i = 0; i < n; i++)
        local[nodes[lo + i]] = i;
    for (int i = 0; i < n; i++) {
        first[i] = arcs;
        for (int k = g->first_out[nodes[lo + i]]; k < g->first_out[nodes[lo + i] + 1]; k++)
            if (local[g->out[k].node] >= 0)
                to[arcs++] = local[g->out[k].node];
    }
    first[n] = arcs;
    char *side = find_cut(&(piece){n, first, to});
    for (int i = 0; i < n; i++)
        tilt += side[i] ? -lean[nodes[lo + i]] : lean[nodes[lo + i]];
    for (int i = 0; i < n; i++)
        side[i] ^= tilt > 0;
    for (int i = 0; i < n; i++)
        for (int k = first[i]; k < first[i + 1]; k++)
            lean[nodes[lo + i]] += side[to[k]] - side[i];
    for (int s = 0; s < 2; mid = s++ ? mid : lo + at)
        for (int i = 0; i < n; i++)
            if (side[i] == s)
                sorted[at++] = nodes[lo + i], local[nodes[lo + i]] = -1;
    memcpy(nodes + lo, sorted, 4 * n);
    arena = mark;
    r->left = bisect(g, nodes, local, lean, lo, mid),
    r->right = bisect(g, nodes, local, lean, mid, hi);
    return r;
}

// ---- The map, and the check.

static int width, height;
static char *open_cell; // with a blocked border

static int step(int cell, int move) {
    static const int dx[8] = {1, 0, -1, 0, 1, -1, -1, 1}, dy[8] = {0, 1, 0, -1, 1, 1, -1, -1};
    int x = dx[move], y = dy[move] * (width + 2);
    return open_cell[cell + x + y] && open_cell[cell + x] && open_cell[cell + y] ? cell + x + y : 0;
}

static graph grid_graph(const int *cells, int n, int *node_of) {
    graph g = {.n = n,
               .first_out = take(4 * (n + 1)),
               .source = take(4 * n),
               .out = take(sizeof(arc) * 8 * n)};
    int arcs = 0;
    for (int v = 0; v < n; v++)
        node_of[cells[v]] = g.source[v] = v;
    for (int v = 0; v < n; v++) {
        g.first_out[v] = arcs;
        for (int move = 0, to; move < 8; move++)
            if ((to = step(cells[v], move)))
                g.out[arcs++] = (arc){node_of[to], move < 4 ? STRAIGHT : DIAGONAL, 1u << move};
    }
    g.first_out[n] = arcs;
    add_in_arcs(&g);
    return g;
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static int largest_component(int *best, int size) {
    int *queue = take(4 * size), n = 0;
    char *seen = memset(take(size), 0, size);
    for (int start = 0; start < size; start++) {
        if (!open_cell[start] || seen[start])
            continue;
        int found = 1;
        queue[0] = start, seen[start] = 1;
        for (int i = 0; i < found; i++)
            for (int move = 0, to; move < 4; move++)
                if ((to = step(queue[i], move)) && !seen[to])
                    seen[to] = 1, queue[found++] = to;
        if (found > n)
            memcpy(best, queue, 4 * (n = found));
    }
    qsort(best, n, 4, by_value);
    return n;
}

static long count_wrong_moves(const graph *g, int samples) {
    uint32_t *d = take(4 * g->n);
    int *order = take(4 * g->n);
    long wrong = 0;
    for (int i = 0; i < samples; i++) {
        int target = rand() % g->n;
        scalar_flood(g, &target, 1, d, order);
        for (int v = 0; v < g->n; v++) {
            int lo = 0, hi = rows[v].count, good = v == target;
            while (hi - lo > 1)
                *((int)(rows[v].runs[(lo + hi) / 2] >> 3) <= target ? &lo : &hi) = (lo + hi) / 2;
            for (const arc *a = g->out + g->first_out[v]; a < g->out + g->first_out[v + 1]; a++)
                good |= a->moves == 1u << (rows[v].runs[lo] & 7) && d[v] == d[a->node] + a->cost;
            wrong += !good;
        }
    }
    return wrong;
}

int main(int argc, char **argv) {
    FILE *f = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!f || fscanf(f, " type %*s height %d width %d map", &height, &width) != 2)
        return puts("usage: recursive_bake X.map"), 2;
    int size = (width + 2) * (height + 2);
    arena = aligned_alloc(64, (size_t)size * 4096);
    open_cell = calloc(size, 1);
    for (int i = 0; i < width * height; i++) {
        char c;
        if (fscanf(f, " %c", &c) != 1)
            return puts("the map ends early"), 2;
        open_cell[(i / width + 1) * (width + 2) + i % width + 1] = c == '.' || c == 'G' || c == 'S';
    }
    double start = cpu_seconds();
    int *cells = take(4 * size), *node_of = take(4 * size), n = largest_component(cells, size);
    int *nodes = take(4 * n), *local = memset(take(4 * n), -1, 4 * n);
    graph g = grid_graph(cells, n, node_of);
    for (int v = 0; v < n; v++)
        nodes[v] = v;
    region *root = bisect(&g, nodes, local, calloc(n, 4), 0, n);
    for (int v = 0; v < n; v++)
        nodes[v] = cells[nodes[v]];
    g = grid_graph(nodes, n, node_of);
    double ordered = cpu_seconds();

    dist = take(sizeof(lanes) * n), rows = calloc(n, sizeof(row));
    for (int v = 0; v < n; v++)
        rows[v].moves = 0xff;
    bake(&g, 0, root, 0);
    long runs = 0;
    for (int v = 0; v < n; v++)
        close_run(rows + v), runs += rows[v].count;
    double done = cpu_seconds();
    long wrong = count_wrong_moves(&g, 20);
    printf("cells %d  order %.2f s  total %.2f s  runs/row %.1f  %.1f MB  wrong %ld\n", n,
           ordered - start, done - start, (double)runs / n, runs * 4e-6, wrong);
    return wrong != 0;
}
