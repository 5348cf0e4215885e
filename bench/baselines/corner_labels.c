/* Exact paths on a uniform 8-way grid (no corner cutting) from hub labels on its corners alone.
 *
 * A shortest path bends only at corners, so: join the corners that see each other (Uras and
 * Koenig's subgoal graph), label that small graph (Akiba's pruned landmark labelling, in an order
 * from sampled shortest-path trees), and give each cell the list of corners that it may turn at.
 * A query merges the labels of both ends' lists. One thread, no vectors, nothing packed.
 *
 *   cc -O3 -march=native corner_labels.c -o corner_labels && ./corner_labels MAP SCEN
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef uint32_t u32;
enum { STRAIGHT = 13860, DIAGONAL = 19601, FAR = 0x7fffffff, TREES = 16 };
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        T *at;                                                                                     \
        size_t n, room;                                                                            \
    }
#define PUSH(l, ...)                                                                               \
    ((l).n == (l).room ? (l).at = realloc((l).at, ((l).room = 2 * (l).room + 4) * sizeof *(l).at)  \
                       : 0,                                                                        \
     (l).at[(l).n++] = __VA_ARGS__)
typedef struct {
    u32 node, cost;
} Pair;
typedef struct {
    u32 hub, cost, next;
} Entry; /* `next` is the corner after this one, towards the hub */
typedef struct {
    int16_t x, y;
} Place;

static int W, H, S; /* S is the stride: a wall runs all round */
static uint8_t *is_open,
    *turns; /* turns: bit q if the cell is a corner with its obstacle in quadrant q */
static u32 *corner_at, corners, *list_at;
static uint16_t
    *clear[4]; /* steps east, west, south, north to the next corner, or to the last open cell */
static u32 (*jump)[4]; /* that way's first corner with an obstacle beside and behind it, plus 1 */
static uint64_t *bits[2]; /* the walls, by rows and by columns */
static Pair *memo;
static LIST(Place) places;
static LIST(Pair) * edges;
static LIST(Entry) * labels;
static LIST(u32) found, lists;

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}
static inline int cell(Place p) {
    return (p.y + 1) * S + p.x + 1;
}
static inline u32 octile(Place a, Place b) {
    u32 x = abs(a.x - b.x), y = abs(a.y - b.y);
    return x > y ? x * STRAIGHT + y * (DIAGONAL - STRAIGHT)
                 : y * STRAIGHT + x * (DIAGONAL - STRAIGHT);
}

static u32 corner_cost(u32 a, u32 b) {
    u32 best = FAR;
    for (Entry *p = labels[a].at, *q = labels[b].at;
         p < labels[a].at + labels[a].n && q < labels[b].at + labels[b].n;)
        if (p->hub == q->hub)
            best = p->cost + q->cost < best ? p->cost + q->cost : best, p++, q++;
        else
            p->hub < q->hub ? p++ : q++;
    return best;
}

static inline int step_of(int way) {
    return way < 2 ? 1 - 2 * way : way == 2 ? S : -S;
}

/* The corners that a corner reaches with no other in between. */
static void find_neighbours(int from) {
    int limits[4];
    found.n = 0;
    for (int way = 0; way < 4; way++) {
        int run = limits[way] = clear[way][from], end = from + run * step_of(way);
        if (run && turns[end])
            PUSH(found, corner_at[end]), limits[way]--;
    }
    for (int q = 0; q < 4; q++) {
        int dx = q & 1 ? 1 : -1, dy = q & 2 ? S : -S, ways[2] = {dx < 0, 2 + (dy < 0)},
            limit[2] = {limits[ways[0]], limits[ways[1]]};
        for (int c = from; is_open[c + dx] && is_open[c + dy] && is_open[c + dx + dy];) {
            if (turns[c += dx + dy]) {
                PUSH(found, corner_at[c]);
                break;
            }
            for (int k = 0; k < 2; k++) {
                int run = clear[ways[k]][c], end = c + run * step_of(ways[k]);
                if (run <= limit[k])
                    limit[k] = run && turns[end] ? PUSH(found, corner_at[end]), run - 1 : run;
            }
        }
    }
}

/* Whether a path from `me` to the corner `new` may as well go through `old`. */
static inline int on_the_way(Place me, u32 old, u32 new) {
    u32 line = octile(places.at[old], places.at[new]);
    if (octile(me, places.at[old]) + line != octile(me, places.at[new]))
        return 0;
    if (memo[new].node != old + 1)
        memo[new] = (Pair){old + 1, corner_cost(old, new)};
    return memo[new].cost == line;
}

/* A cell's jump points (Harabor and Grastien), less those that an earlier one leads to. */
static void find_turns(int from) {
    Place me = {from % S - 1, from / S - 1};
    found.n = 0;
    for (int way = 0; way < 4; way++)
        if (jump[from][way])
            PUSH(found, jump[from][way] - 1);
    for (int q = 0; q < 4; q++) {
        int dx = q & 1 ? 1 : -1, dy = q & 2 ? S : -S, ways[2] = {dx < 0, 2 + (dy < 0)};
        u32 last[2] = {jump[from][ways[0]], jump[from][ways[1]]};
        for (int c = from; is_open[c + dx] && is_open[c + dy] && is_open[c + dx + dy];) {
            c += dx + dy;
            for (int k = 0; k < 2; k++) {
                u32 turn = jump[c][ways[k]];
                if (turn && !(last[k] && on_the_way(me, last[k] - 1, turn - 1)))
                    PUSH(found, (last[k] = turn) - 1);
            }
        }
    }
}

static LIST(uint64_t) heap;
static void heap_push(u32 cost, u32 node) {
    uint64_t key = (uint64_t)cost << 32 | node;
    size_t i = heap.n;
    for (PUSH(heap, key); i && heap.at[(i - 1) / 2] > key; i = (i - 1) / 2)
        heap.at[i] = heap.at[(i - 1) / 2];
    heap.at[i] = key;
}
static uint64_t heap_pop(void) {
    uint64_t top = heap.at[0], key = heap.at[--heap.n];
    size_t i = 0;
    for (size_t c; (c = 2 * i + 1) < heap.n; i = c) {
        c += c + 1 < heap.n && heap.at[c + 1] < heap.at[c];
        if (heap.at[c] >= key)
            break;
        heap.at[i] = heap.at[c];
    }
    heap.at[i] = key;
    return top;
}

/* Dijkstra that stops wherever the labels so far already give the cost. It leaves `tree`, parents
 * first. */
static u32 *cost_of, *parent_of, *by_hub;
static LIST(Entry) tree; /* `hub` holds the corner here */
static void pruned_search(u32 root) {
    static LIST(u32) touched;
    for (size_t i = 0; i < labels[root].n; i++)
        by_hub[labels[root].at[i].hub] = labels[root].at[i].cost;
    tree.n = touched.n = cost_of[root] = 0, parent_of[root] = root;
    for (heap_push(0, root), PUSH(touched, root); heap.n;) {
        uint64_t key = heap_pop();
        u32 v = (u32)key, cost = key >> 32, covered = 0;
        if (cost > cost_of[v])
            continue;
        for (size_t i = labels[v].n; i-- && !covered;)
            covered = by_hub[labels[v].at[i].hub] + labels[v].at[i].cost <= cost;
        if (covered)
            continue;
        PUSH(tree, (Entry){v, cost, parent_of[v]});
        for (Pair *e = edges[v].at, *end = e + edges[v].n; e < end; e++)
            if (cost + e->cost < cost_of[e->node]) {
                if (cost_of[e->node] == FAR)
                    PUSH(touched, e->node);
                heap_push(cost_of[e->node] = cost + e->cost, e->node), parent_of[e->node] = v;
            }
    }
    for (size_t i = 0; i < touched.n; i++)
        cost_of[touched.at[i]] = FAR;
    for (size_t i = 0; i < labels[root].n; i++)
        by_hub[labels[root].at[i].hub] = FAR;
}

/* In rounds: sample trees of the paths not yet covered, then take the corners that cover the most.
 */
static void label(void) {
    typedef struct {
        u32 corner, parent, child, sibling, size, twin;
    } Twig; /* twin: the corner in another tree */
    LIST(Twig) twigs = {0};
    LIST(u32) stack = {0};
    u32 *score = malloc(corners * 4), *twig_of = malloc(corners * 4), *slot = malloc(corners * 4),
        hubs = 0;
    uint8_t *done = calloc(corners, 1);
    while (hubs < corners) {
        twigs.n = 0, PUSH(twigs, (Twig){0});
        memset(score, 0, corners * 4), memset(twig_of, 0, corners * 4);
        for (u32 tries = 0; twigs.n < (size_t)TREES * corners && tries < corners; tries++) {
            u32 root = random() % corners, first = twigs.n;
            if (done[root])
                continue;
            pruned_search(root);
            for (size_t i = 0; i < tree.n; i++) {
                u32 v = tree.at[i].hub, up = i ? slot[tree.at[i].next] : 0, me = slot[v] = twigs.n;
                Twig twig = {v, up, 0, twigs.at[up].child, 1, twig_of[v]};
                PUSH(twigs, twig), twigs.at[up].child = twig_of[v] = me;
            }
            for (u32 i = twigs.n; i-- > first + 1;)
                twigs.at[twigs.at[i].parent].size += twigs.at[i].size,
                    score[twigs.at[i].corner] += twigs.at[i].size;
        }
        LIST(uint64_t) best = {0};
        for (u32 v = 0; v < corners; v++)
            if (!done[v])
                heap_push(FAR - score[v], v);
        memcpy(&best, &heap, sizeof best), memset(&heap, 0, sizeof heap);
        for (size_t left = twigs.n, enough = twigs.n < 2 * corners ? 0 : left / 3;
             best.n && left > enough;) {
            __typeof__(heap) spare = heap; /* borrow the heap's code for the queue of scores */
            memcpy(&heap, &best, sizeof best);
            uint64_t key;
            while (key = heap_pop(), FAR - (key >> 32) != score[(u32)key])
                heap_push(FAR - score[(u32)key], (u32)key);
            memcpy(&best, &heap, sizeof best), heap = spare;
            u32 hub = (u32)key;
            pruned_search(hub);
            for (size_t i = 0; i < tree.n; i++)
                PUSH(labels[tree.at[i].hub], (Entry){hubs, tree.at[i].cost, tree.at[i].next});
            done[hub] = 1, hubs++;
            for (u32 t = twig_of[hub]; t; t = twigs.at[t].twin) {
                u32 size = twigs.at[t].size;
                for (u32 up = twigs.at[t].parent; up && size; up = twigs.at[up].parent)
                    twigs.at[up].size -= size,
                        score[twigs.at[up].corner] -= twigs.at[up].parent ? size : 0;
                for (PUSH(stack, t); stack.n;) {
                    Twig *twig = &twigs.at[stack.at[--stack.n]];
                    if (!twig->size)
                        continue;
                    score[twig->corner] -= twig->parent ? twig->size : 0, twig->size = 0, left--;
                    for (u32 c = twig->child; c; c = twigs.at[c].sibling)
                        PUSH(stack, c);
                }
            }
        }
        free(best.at);
    }
}

static u32 *label_start,
    *up_entry; /* the labels end to end; up_entry is the same hub's entry at the next corner */
static Pair *entries;
static uint64_t *merged; /* a query's scratch: by hub, the best cost from the start and its entry */
static Place *entry_place;

static inline int no_wall(const uint64_t *plane, int from, int to) {
    int low = from < to ? from : to, high = from < to ? to : from;
    for (uint64_t walls = plane[low / 64] >> low % 64 << low % 64;; walls = plane[low / 64]) {
        if (low / 64 == high / 64)
            return !(walls << (63 - high % 64));
        if (walls)
            return 0;
        low += 64;
    }
}

/* Whether diagonal steps and then straight ones lead from a to b. */
static int line_is_clear(Place a, Place b) {
    int dx = b.x > a.x ? 1 : -1, dy = b.y > a.y ? 1 : -1, x = abs(b.x - a.x), y = abs(b.y - a.y),
        slant = x < y ? x : y;
    Place knee = {a.x + slant * dx, a.y + slant * dy};
    if (x > y ? !no_wall(bits[0], cell(knee), cell(b))
              : !no_wall(bits[1], (b.x + 1) * (H + 2) + knee.y + 1, (b.x + 1) * (H + 2) + b.y + 1))
        return 0;
    for (int c = cell(a); slant--; c += dx + dy * S)
        if (!is_open[c + dx] || !is_open[c + dy * S] || !is_open[c + dx + dy * S])
            return 0;
    return 1;
}

/* A shortest path is a clear line, or runs through a corner of a's list. From b, that corner is
 * again at the end of a clear line, or lies beyond a corner of b's list. So it has one of three
 * shapes: */
typedef struct {
    enum { LINE, ONE_TURN, HUB } shape;
    u32 cost, near, far;
} Route;

static Route route(Place a, Place b) {
    const u32 *near = lists.at + list_at[cell(a)], *far = lists.at + list_at[cell(b)];
    Route best = {HUB, FAR, 0, 0};
    for (u32 i = 1; i <= far[0]; i++)
        __builtin_prefetch(entries + label_start[far[i]]);
    if (line_is_clear(a, b))
        return (Route){LINE, octile(a, b), 0, 0};
    for (u32 i = 1; i <= near[0]; i++)
        for (u32 lead = octile(a, places.at[near[i]]), e = label_start[near[i]],
                 end = label_start[near[i] + 1];
             e < end; e++) {
            uint64_t key = (uint64_t)(lead + entries[e].cost) << 32 | e,
                     *old = merged + entries[e].node;
            *old = key < *old ? key : *old;
        }
    for (u32 i = 1; i <= far[0]; i++)
        for (u32 lead = octile(b, places.at[far[i]]), e = label_start[far[i]],
                 end = label_start[far[i] + 1];
             e < end; e++) {
            uint64_t key = merged[entries[e].node];
            if ((key >> 32) + lead + entries[e].cost < best.cost)
                best = (Route){HUB, (key >> 32) + lead + entries[e].cost, (u32)key, e};
        }
    for (u32 i = 1; i <= near[0]; i++) {
        Place turn = places.at[near[i]];
        for (u32 e = label_start[near[i]], end = label_start[near[i] + 1]; e < end; e++)
            merged[entries[e].node] = UINT64_MAX;
        if (octile(a, turn) + octile(turn, b) < best.cost && line_is_clear(b, turn))
            best = (Route){ONE_TURN, octile(a, turn) + octile(turn, b), near[i], 0};
    }
    return best;
}

/* Writes the cells after a, up to b, diagonal steps first. */
static inline u32 *leg(u32 *out, Place a, Place b) {
    int x = abs(b.x - a.x), y = abs(b.y - a.y), dx = b.x > a.x ? 1 : -1, dy = b.y > a.y ? S : -S;
    int slant = x < y ? x : y, rest = abs(x - y), step = x > y ? dx : dy, c = cell(a);
    for (int i = 0; i < slant; i++)
        out[i] = c + (i + 1) * (dx + dy);
    for (int i = 0; i < rest; i++)
        out[slant + i] = c + slant * (dx + dy) + (i + 1) * step;
    return out + slant + rest;
}

static u32 *half_path(u32 *out, Place from, u32 e) {
    for (*out++ = cell(from);; from = entry_place[e], e = up_entry[e]) {
        out = leg(out, from, entry_place[e]);
        if (up_entry[e] == e)
            return out;
    }
}

static size_t whole_path(Place a, Place b, u32 *out, u32 *spare) {
    Route r = route(a, b);
    if (r.cost == FAR)
        return 0;
    *out = cell(a), *spare = cell(b);
    if (r.shape == LINE)
        return leg(out + 1, a, b) - out;
    size_t n =
        (r.shape == HUB ? half_path(out, a, r.near) : leg(out + 1, a, places.at[r.near])) - out;
    size_t back =
        (r.shape == HUB ? half_path(spare, b, r.far) : leg(spare + 1, b, places.at[r.near])) -
        spare - 1;
    for (size_t i = 0; i < back; i++)
        out[n + i] = spare[back - 1 - i];
    return n + back;
}

int main(int argc, char **argv) {
    FILE *f = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!f || fscanf(f, "type %*s height %d width %d map", &H, &W) != 2)
        return puts("usage: corner_labels MAP SCEN"), 2;
    int size = (S = W + 2) * (H + 2), cells = 0;
    is_open = calloc(size, 1), turns = calloc(size, 1), corner_at = calloc(size, 4),
    list_at = calloc(size, 4);
    for (int i = 0; i < W * H; i++) {
        char c = '@';
        if (fscanf(f, " %c", &c) == 1)
            cells += is_open[cell((Place){i % W, i / W})] = c == '.' || c == 'G' || c == 'S';
    }
    double t0 = now();
    for (int c = S; c < size - S; c++) {
        for (int q = 0; q < 4 && is_open[c]; q++) {
            int dx = q & 1 ? 1 : -1, dy = q & 2 ? S : -S;
            turns[c] |= (is_open[c + dx] && is_open[c + dy] && !is_open[c + dx + dy]) << q;
        }
        if (turns[c])
            corner_at[c] = corners++, PUSH(places, (Place){c % S - 1, c / S - 1});
    }
    jump = calloc(size, sizeof *jump), memo = calloc(corners, sizeof *memo);
    bits[0] = calloc(size / 64 + 2, 8), bits[1] = calloc(size / 64 + 2, 8);
    for (int c = 0; c < size; c++) {
        int turned = c % S * (H + 2) + c / S;
        bits[0][c / 64] |= (uint64_t)!is_open[c] << c % 64,
            bits[1][turned / 64] |= (uint64_t)!is_open[c] << turned % 64;
    }
    for (int way = 0; way < 4; way++) {
        int step = step_of(way), behind = (int[]){5, 10, 3, 12}[way];
        clear[way] = calloc(size, 2);
        for (int i = S; i < size - S; i++) {
            int c = step > 0 ? size - 1 - i : i;
            clear[way][c] = !is_open[c] || !is_open[c + step] ? 0
                            : turns[c + step]                 ? 1
                                                              : clear[way][c + step] + 1;
            jump[c][way] = !clear[way][c]             ? 0
                           : turns[c + step] & behind ? corner_at[c + step] + 1
                                                      : jump[c + step][way];
        }
    }
    edges = calloc(corners, sizeof *edges), labels = calloc(corners, sizeof *labels);
    cost_of = malloc(corners * 4), parent_of = malloc(corners * 4), by_hub = malloc(corners * 4);
    for (u32 v = 0; v < corners; v++) {
        find_neighbours(cell(places.at[v])), cost_of[v] = by_hub[v] = FAR;
        for (size_t i = 0; i < found.n; i++)
            PUSH(edges[v], (Pair){found.at[i], octile(places.at[v], places.at[found.at[i]])});
    }
    label();
    double t1 = now(), listed = 0;
    u32 *known = calloc(1 << 22, 4), stretches = 0; /* equal lists are stored once */
    PUSH(lists, 0);
    for (int c = S; c < size - S; c++) {
        if (!is_open[c])
            continue;
        if (turns[c])
            found.n = 0, PUSH(found, corner_at[c]);
        else
            find_turns(c);
        u32 hash = found.n;
        for (size_t i = 0; i < found.n; i++)
            hash = (hash ^ found.at[i]) * 0x9e3779b1;
        u32 *seen = known + (hash >> 10);
        if (lists.at[*seen] != found.n ||
            memcmp(lists.at + *seen + 1, found.at, found.n * 4) != 0) {
            *seen = lists.n, PUSH(lists, found.n);
            for (size_t i = 0; i < found.n; i++)
                PUSH(lists, found.at[i]);
        }
        list_at[c] = *seen, listed += found.n, stretches += list_at[c] != list_at[c - 1];
    }
    label_start = calloc(corners + 1, 4);
    for (u32 v = 0; v < corners; v++)
        label_start[v + 1] = label_start[v] + labels[v].n;
    u32 total = label_start[corners];
    entries = malloc(total * sizeof *entries), up_entry = malloc(total * 4),
    entry_place = malloc(total * sizeof(Place));
    for (u32 v = 0, e = 0; v < corners; v++)
        for (Entry *l = labels[v].at; e < label_start[v + 1]; l++, e++) {
            u32 low = 0;
            for (u32 n = labels[l->next].n; n > 1; n -= n / 2)
                low += labels[l->next].at[low + n / 2].hub <= l->hub ? n / 2 : 0;
            entries[e] = (Pair){l->hub, l->cost}, up_entry[e] = label_start[l->next] + low,
            entry_place[e] = places.at[v];
        }
    double t2 = now();

    typedef struct {
        Place a, b;
        double length;
    } Query;
    LIST(Query) queries = {0};
    if (!(f = fopen(argv[2], "r")) || fscanf(f, "version %*s") == EOF)
        return 2;
    for (Query q; fscanf(f, "%*d %*s %*d %*d %hd %hd %hd %hd %lf", &q.a.x, &q.a.y, &q.b.x, &q.b.y,
                         &q.length) == 5;)
        PUSH(queries, q);
    u32 *path = malloc(size * 4), *spare = malloc(size * 4), wrong = 0;
    memset(merged = malloc(corners * 8), 255, corners * 8);
    double t3 = now(), sum = 0;
    for (size_t i = 0; i < queries.n; i++)
        sum += whole_path(queries.at[i].a, queries.at[i].b, path, spare);
    double t4 = now();
    for (size_t i = 0; i < queries.n; i++)
        sum += route(queries.at[i].a, queries.at[i].b).cost;
    double t5 = now();
    for (Query *q = queries.at; q < queries.at + queries.n; q++) { /* walk each path */
        size_t n = whole_path(q->a, q->b, path, spare);
        double length = 0;
        for (size_t i = 1; i < n; i++) {
            int dx = (int)(path[i] % S - path[i - 1] % S),
                dy = (int)(path[i] / S - path[i - 1] / S);
            int legal = abs(dx) < 2 && abs(dy) < 2 && is_open[path[i]] &&
                        is_open[path[i - 1] + dx] && is_open[path[i - 1] + dy * S];
            length += !legal ? 1e9 : dx && dy ? 1.4142135623730951 : 1;
        }
        wrong += __builtin_fabs(length - q->length) > 0.0051 + 1e-5 * length ||
                 (n && (path[0] != (u32)cell(q->a) || path[n - 1] != (u32)cell(q->b)));
    }
    printf("%d cells, %u corners, %.1f entries a label, %.1f corners a cell\n", cells, corners,
           (double)total / corners, listed / cells);
    printf("labels %.3f s, lists %.3f s; %.2f MB at 8 bytes an entry, %.2f MB of lists\n", t1 - t0,
           t2 - t1, total * 8e-6, (lists.n * 2.0 + stretches * 4.0) * 1e-6);
    printf("%u wrong of %zu; cost %.2f us; whole path %.2f\n", wrong, queries.n,
           (t5 - t4) / queries.n * 1e6 + 0 * sum, (t4 - t3) / queries.n * 1e6);
    return wrong != 0;
}
