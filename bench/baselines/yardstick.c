/* Textbook A* and Dijkstra on an 8-way grid without corner cutting: binary heap,
 * lazy deletion, generation stamps, double costs. Every peer is stated as a ratio
 * to this program, so do not tune it. The figure is the last word printed.
 *
 *   cc -O3 -march=native yardstick.c -o yardstick
 *   yardstick astar MAP SCEN   mean CPU microseconds per query
 *   yardstick flood MAP        CPU nanoseconds per reached cell
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SQRT2 1.4142135623730951
#define MAX_QUERIES 1000
#define FLOOD_SOURCES 16

/* Cells are stored with a one-cell wall all round, so stride = w + 2. */
typedef struct {
    int w, h, stride, size, open_cells;
    unsigned char *open;
} Grid;
typedef struct {
    int sx, sy, gx, gy;
    double length;
} Query;

static inline void die(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}
static inline double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}
static inline int cell_at(const Grid *g, int x, int y) {
    return (y + 1) * g->stride + x + 1;
}

static inline void *zalloc(size_t count, size_t size) {
    void *p = calloc(count, size);
    if (!p)
        die("out of memory");
    return p;
}

static inline Grid read_map(const char *path) {
    Grid g;
    FILE *f = fopen(path, "r");
    if (!f || fscanf(f, "type %*s height %d width %d map", &g.h, &g.w) != 2)
        die("bad map");
    g.stride = g.w + 2;
    g.size = g.stride * (g.h + 2);
    g.open = (unsigned char *)zalloc(g.size, 1);
    g.open_cells = 0;
    for (int y = 0; y < g.h; y++)
        for (int x = 0; x < g.w; x++) {
            char c;
            if (fscanf(f, " %c", &c) != 1)
                die("short map");
            g.open_cells += g.open[cell_at(&g, x, y)] = c == '.' || c == 'G' || c == 'S';
        }
    fclose(f);
    return g;
}

/* Keeps at most MAX_QUERIES evenly spaced lines: line i * total / kept. */
static inline int read_scenario(const char *path, Query *out) {
    FILE *f = fopen(path, "r");
    if (!f || fscanf(f, "version %*s") == EOF)
        die("bad scenario");
    Query q, *all = NULL;
    long total = 0;
    while (fscanf(f, "%*d %*s %*d %*d %d %d %d %d %lf", &q.sx, &q.sy, &q.gx, &q.gy, &q.length) ==
           5) {
        if (total % 1024 == 0 && !(all = (Query *)realloc(all, (total + 1024) * sizeof q)))
            die("out of memory");
        all[total++] = q;
    }
    fclose(f);
    if (!total)
        die("empty scenario");
    int kept = total < MAX_QUERIES ? (int)total : MAX_QUERIES;
    for (int i = 0; i < kept; i++)
        out[i] = all[i * total / kept];
    free(all);
    return kept;
}

/* Scenario files print as few as six significant digits. */
static inline int length_matches(double got, double want) {
    double slack = 1e-3 + 1e-5 * want;
    return got >= want - slack && got <= want + slack;
}

/* The k-th of FLOOD_SOURCES open cells, evenly spaced in row-major order. */
static inline int flood_source(const Grid *g, int k) {
    long skip = (2L * k + 1) * g->open_cells / (2 * FLOOD_SOURCES);
    for (int c = 0; c < g->size; c++)
        if (g->open[c] && skip-- == 0)
            return c;
    die("no open cell");
    return 0;
}

typedef struct {
    double key;
    int cell;
} Entry;

static const int DX[8] = {1, -1, 0, 0, 1, 1, -1, -1};
static const int DY[8] = {0, 0, 1, -1, 1, -1, 1, -1};

static Grid grid;
static Entry *heap;
static int heap_size, *parent;
static double *cost;
static unsigned *seen, *closed, generation;
static long expanded;

static void push(double key, int cell) {
    int i = heap_size++;
    for (; i > 0 && key < heap[(i - 1) / 2].key; i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = (Entry){key, cell};
}

static int pop(void) {
    int top = heap[0].cell, i = 0;
    Entry last = heap[--heap_size];
    for (int child; (child = 2 * i + 1) < heap_size; i = child) {
        if (child + 1 < heap_size && heap[child + 1].key < heap[child].key)
            child++;
        if (last.key <= heap[child].key)
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return top;
}

static double octile(int dx, int dy) {
    dx = abs(dx);
    dy = abs(dy);
    return dx > dy ? dx + (SQRT2 - 1) * dy : dy + (SQRT2 - 1) * dx;
}

/* Returns the cost to goal, or -1. A negative goal floods everything reachable. */
static double search(int start, int goal) {
    int stride = grid.stride, gx = goal % stride, gy = goal / stride;
    generation++;
    heap_size = 0;
    cost[start] = 0;
    parent[start] = -1;
    seen[start] = generation;
    push(0, start);
    while (heap_size) {
        int cell = pop();
        if (closed[cell] == generation)
            continue;
        closed[cell] = generation;
        expanded++;
        if (cell == goal)
            return cost[cell];
        int x = cell % stride, y = cell / stride;
        for (int d = 0; d < 8; d++) {
            int next = cell + DY[d] * stride + DX[d];
            if (!grid.open[next] || closed[next] == generation)
                continue;
            if (d >= 4 && !(grid.open[cell + DX[d]] && grid.open[cell + DY[d] * stride]))
                continue;
            double g = cost[cell] + (d < 4 ? 1 : SQRT2);
            if (seen[next] == generation && cost[next] <= g)
                continue;
            seen[next] = generation;
            cost[next] = g;
            parent[next] = cell;
            push(goal < 0 ? g : g + octile(x + DX[d] - gx, y + DY[d] - gy), next);
        }
    }
    return -1;
}

static int run_astar(const char *scenario) {
    static Query q[MAX_QUERIES];
    int n = read_scenario(scenario, q), wrong = 0;
    double begin = cpu_seconds();
    for (int i = 0; i < n; i++) {
        double got = search(cell_at(&grid, q[i].sx, q[i].sy), cell_at(&grid, q[i].gx, q[i].gy));
        wrong += !length_matches(got, q[i].length);
    }
    double spent = cpu_seconds() - begin;
    printf("queries %d wrong %d expanded/query %ld us/query %.2f\n", n, wrong, expanded / n,
           1e6 * spent / n);
    return wrong != 0;
}

static int run_flood(void) {
    int sources[FLOOD_SOURCES], floods = 0;
    for (int k = 0; k < FLOOD_SOURCES; k++)
        sources[k] = flood_source(&grid, k);
    double begin = cpu_seconds(), spent;
    do {
        for (int k = 0; k < FLOOD_SOURCES; k++, floods++)
            search(sources[k], -1);
    } while ((spent = cpu_seconds() - begin) < 0.5);
    printf("floods %d cells/flood %ld ns/cell %.2f\n", floods, expanded / floods,
           1e9 * spent / expanded);
    return 0;
}

int main(int argc, char **argv) {
    int astar = argc == 4 && !strcmp(argv[1], "astar");
    if (!astar && !(argc == 3 && !strcmp(argv[1], "flood")))
        die("usage: yardstick astar MAP SCEN | yardstick flood MAP");
    grid = read_map(argv[2]);
    heap = zalloc(8 * (size_t)grid.open_cells + 1, sizeof *heap);
    cost = zalloc(grid.size, sizeof *cost);
    parent = zalloc(grid.size, sizeof *parent);
    seen = zalloc(grid.size, sizeof *seen);
    closed = zalloc(grid.size, sizeof *closed);
    return astar ? run_astar(argv[3]) : run_flood();
}
