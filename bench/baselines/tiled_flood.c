/* A plain form of the tiled flood, on one thread, for uniform costs, in AVX-512 or AVX2: the speed
 * for floods to beat. It checks itself against a heap Dijkstra.
 *
 *   cc -O3 -march=native tiled_flood.c -o tiled_flood && ./tiled_flood X.map
 */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STRAIGHT = 13860, DIAGONAL = 19601 };
#define FAR 0x7fffffffu

// A vector is one line of a T x T tile. A mask has a bit a lane.
#ifdef __AVX512F__
enum { T = 16 };
typedef __m512i vec;
static inline vec load(const uint32_t *p) {
    return _mm512_loadu_si512(p);
}
static inline void store(uint32_t *p, vec v) {
    _mm512_storeu_si512(p, v);
}
static inline vec all(uint32_t v) {
    return _mm512_set1_epi32(v);
}
static inline vec lower(vec a, vec b) {
    return _mm512_min_epu32(a, b);
}
static inline unsigned differ(vec a, vec b) {
    return _mm512_cmpneq_epu32_mask(a, b);
}
static inline uint32_t lowest(unsigned mask, vec v) {
    return _mm512_mask_reduce_min_epu32(mask, v);
}
static inline vec shift_back(vec v) {
    return _mm512_alignr_epi32(v, all(FAR), 15);
} // lane i = v[i-1]
static inline vec shift_forth(vec v) {
    return _mm512_alignr_epi32(all(FAR), v, 1);
} // lane i = v[i+1]
static inline vec pull(vec to, unsigned may, vec from, uint32_t cost) {
    return _mm512_mask_min_epu32(to, may, to, _mm512_add_epi32(from, all(cost)));
}
static inline void transpose(vec *v) {
    const vec low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
              high = _mm512_add_epi32(low, all(8));
    for (int round = 0; round < 4; round++) {
        vec t[T];
        for (int i = 0; i < T / 2; i++)
            t[2 * i] = _mm512_permutex2var_epi32(v[i], low, v[i + 8]),
                  t[2 * i + 1] = _mm512_permutex2var_epi32(v[i], high, v[i + 8]);
        memcpy(v, t, sizeof t);
    }
}
#else
enum { T = 8 };
typedef __m256i vec;
static uint32_t price[3][256]
                     [T]; // by mask: 0, STRAIGHT or DIAGONAL in its lanes, and FAR in the others
__attribute__((constructor)) static void fill_prices(void) {
    for (int i = 0; i < 3 * 256 * T; i++)
        price[i / T / 256][i / T % 256][i % T] =
            i / T >> i % T & 1 ? (uint32_t[]){0, STRAIGHT, DIAGONAL}[i / T / 256] : FAR;
}
static inline vec load(const uint32_t *p) {
    return _mm256_loadu_si256((const vec *)p);
}
static inline void store(uint32_t *p, vec v) {
    _mm256_storeu_si256((vec *)p, v);
}
static inline vec all(uint32_t v) {
    return _mm256_set1_epi32(v);
}
static inline vec lower(vec a, vec b) {
    return _mm256_min_epu32(a, b);
}
static inline unsigned differ(vec a, vec b) {
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))) ^ 255;
}
static inline uint32_t lowest(unsigned mask, vec v) {
    v = _mm256_or_si256(v, load(price[0][mask]));
    v = lower(v, _mm256_permute2x128_si256(v, v, 1)), v = lower(v, _mm256_shuffle_epi32(v, 0x4e));
    return _mm256_cvtsi256_si32(lower(v, _mm256_shuffle_epi32(v, 0xb1)));
}
static inline vec shift_back(vec v) {
    return _mm256_alignr_epi8(v, _mm256_permute2x128_si256(v, all(FAR), 0x02), 12);
}
static inline vec shift_forth(vec v) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(v, all(FAR), 0x21), v, 4);
}
static inline vec pull(vec to, unsigned may, vec from, uint32_t cost) {
    return lower(to, _mm256_add_epi32(from, load(price[1 + (cost == DIAGONAL)][may])));
}
static inline void transpose(vec *v) {
    vec a[T], b[T];
    for (int i = 0; i < T; i += 2)
        a[i] = _mm256_unpacklo_epi32(v[i], v[i + 1]),
        a[i + 1] = _mm256_unpackhi_epi32(v[i], v[i + 1]);
    for (int i = 0; i < T; i += 2) {
        int k = i / 4 * 4 + i / 2 % 2;
        b[i] = _mm256_unpacklo_epi64(a[k], a[k + 2]),
        b[i + 1] = _mm256_unpackhi_epi64(a[k], a[k + 2]);
    }
    for (int i = 0; i < 4; i++)
        v[i] = _mm256_permute2x128_si256(b[i], b[i + 4], 0x20),
        v[i + 4] = _mm256_permute2x128_si256(b[i], b[i + 4], 0x31);
}
#endif

// Line i of a tile, a bit a cell: open, and may step diagonally to the line before, back or forth.
typedef struct {
    uint16_t open[T], back[T + 1], forth[T + 1];
} steps;
typedef struct {
    uint32_t west[T], east[T], key;
    steps rows, columns;
} tile;

static int stride, across; // cells and tiles in a row; a ring of blocked tiles surrounds the map
static char *open_cell;
static uint32_t *dist;
static tile *tiles;

static uint64_t *heap;
static int heap_size;
static void push(uint32_t key, uint32_t item) {
    uint64_t entry = (uint64_t)key << 32 | item;
    int i = ++heap_size;
    for (; i > 1 && heap[i / 2] > entry; i /= 2)
        heap[i] = heap[i / 2];
    heap[i] = entry;
}
static uint64_t pop(void) {
    uint64_t top = heap[1], entry = heap[heap_size--];
    int i = 1;
    for (int c;
         (c = 2 * i) <= heap_size && heap[c += c < heap_size && heap[c + 1] < heap[c]] < entry;
         i = c)
        heap[i] = heap[c];
    heap[i] = entry;
    return top;
}

static inline vec from_before(const steps *s, int i, vec line, vec other, vec back, vec forth) {
    return pull(pull(pull(line, s->open[i], other, STRAIGHT), s->back[i], back, DIAGONAL),
                s->forth[i], forth, DIAGONAL);
}
// A diagonal needs all four cells of its square, so the two diagonals of a square share one bit.
static inline vec from_after(const steps *s, int i, vec line, vec other, vec back, vec forth) {
    return pull(pull(pull(line, s->open[i], other, STRAIGHT), s->back[i + 1], back, DIAGONAL),
                s->forth[i + 1], forth, DIAGONAL);
}

static inline int sweep(const steps *s, vec *v) {
    unsigned fell = 0;
    for (int i = 1; i < T; i++) {
        vec line = from_before(s, i, v[i], v[i - 1], shift_back(v[i - 1]), shift_forth(v[i - 1]));
        fell |= differ(line, v[i]), v[i] = line;
    }
    for (int i = T - 2; i >= 0; i--) {
        vec line = from_after(s, i, v[i], v[i + 1], shift_back(v[i + 1]), shift_forth(v[i + 1]));
        fell |= differ(line, v[i]), v[i] = line;
    }
    return fell != 0;
}

static void wake(int t, vec now, unsigned fell) {
    uint32_t key = fell ? lowest(fell, now) : FAR;
    if (key < tiles[t].key)
        tiles[t].key = key, push(key, t);
}

// Take in the neighbours' borders, sweep until nothing falls, wake the neighbours of fallen
// borders.
static void settle(int t, int seeded) {
    tile *me = tiles + t;
    uint32_t *cells = dist + t / across * T * stride + t % across * T, *above = cells - stride,
             *below = cells + T * stride;
    vec v[T], old_top = load(cells), old_bottom = load(below - stride), old_west = load(me->west),
              old_east = load(me->east);
    vec w = load(me[-1].east), e = load(me[1].west);
    vec top = from_before(&me->rows, 0, old_top, load(above), load(above - 1), load(above + 1));
    vec bottom =
        from_after(&me->rows, T - 1, old_bottom, load(below), load(below - 1), load(below + 1));
    vec west = from_before(&me->columns, 0, old_west, w, shift_back(w), shift_forth(w));
    vec east = from_after(&me->columns, T - 1, old_east, e, shift_back(e), shift_forth(e));
    if (seeded)
        old_top = old_bottom = old_west = old_east = all(FAR);
    else if (!(differ(top, old_top) | differ(bottom, old_bottom) | differ(west, old_west) |
               differ(east, old_east)))
        return;
    for (int y = 1; y < T - 1; y++)
        v[y] = load(cells + y * stride);
    v[0] = top, v[T - 1] = bottom;
    sweep(&me->rows, v);
    for (int again = 1; again;) {
        transpose(v);
        v[0] = lower(v[0], west), v[T - 1] = lower(v[T - 1], east);
        sweep(&me->columns, v);
        west = v[0], east = v[T - 1];
        transpose(v);
        again = sweep(&me->rows, v);
    }
    for (int y = 0; y < T; y++)
        store(cells + y * stride, v[y]);
    store(me->west, west), store(me->east, east);
    unsigned up = differ(v[0], old_top), down = differ(v[T - 1], old_bottom);
    wake(t - 1, west, differ(west, old_west) & me[-1].columns.open[T - 1]);
    wake(t + 1, east, differ(east, old_east) & me[1].columns.open[0]);
    wake(t - across, v[0], up & me[-across].rows.open[T - 1]),
        wake(t + across, v[T - 1], down & me[across].rows.open[0]);
    wake(t - across - 1, v[0], up & me->rows.back[0] & 1),
        wake(t - across + 1, v[0], up & me->rows.forth[0] & 1 << (T - 1));
    wake(t + across - 1, v[T - 1], down & me->rows.back[T] & 1),
        wake(t + across + 1, v[T - 1], down & me->rows.forth[T] & 1 << (T - 1));
}

static void flood(int source, int size) {
    for (int i = 0; i < size; i++)
        dist[i] = FAR;
    for (tile *t = tiles; t < tiles + size / T / T; t++)
        store(t->west, all(FAR)), store(t->east, all(FAR)), t->key = FAR;
    dist[source] = 0;
    settle(source / stride / T * across + source % stride / T, 1);
    while (heap_size) {
        uint64_t top = pop();
        if (tiles[(uint32_t)top].key == top >> 32)
            tiles[(uint32_t)top].key = FAR, settle((uint32_t)top, 0);
    }
}

static long dijkstra(int source, uint32_t *d, int size) {
    long reached = 0;
    for (int i = 0; i < size; i++)
        d[i] = FAR;
    for (d[source] = 0, push(0, source); heap_size;) {
        uint64_t top = pop();
        int c = (uint32_t)top;
        if (d[c] != top >> 32)
            continue;
        reached++;
        for (int y = -stride; y <= stride; y += stride)
            for (int x = -1; x <= 1; x++) {
                uint32_t via = d[c] + (x && y ? DIAGONAL : STRAIGHT);
                if (open_cell[c + x + y] && open_cell[c + x] && open_cell[c + y] &&
                    via < d[c + x + y])
                    d[c + x + y] = via, push(via, c + x + y);
            }
    }
    return reached;
}

static void find_steps(steps *s, const char *origin, int along, int down) {
    for (int i = 0; i <= T; i++)
        for (int k = 0; k < T; k++) {
            const char *c = origin + i * down + k * along;
            if (i < T)
                s->open[i] |= *c << k;
            s->back[i] |= (*c & c[-down] & c[-along] & c[-down - along]) << k;
            s->forth[i] |= (*c & c[-down] & c[along] & c[-down + along]) << k;
        }
}

int main(int argc, char **argv) {
    int width, height;
    FILE *f = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!f || fscanf(f, " type %*s height %d width %d map", &height, &width) != 2)
        return puts("usage: tiled_flood X.map"), 2;
    across = (width + T - 1) / T + 2, stride = across * T;
    int down = (height + T - 1) / T + 2, size = stride * down * T;
    open_cell = calloc(size, 1), dist = aligned_alloc(64, 4 * size),
    tiles = calloc(across * down, sizeof(tile)), heap = malloc(64ul * size);
    for (int i = 0; i < width * height; i++) {
        char c;
        if (fscanf(f, " %c", &c) != 1)
            return puts("the map ends early"), 2;
        open_cell[(i / width + T) * stride + i % width + T] = c == '.' || c == 'G' || c == 'S';
    }
    for (int y = 1; y < down - 1; y++)
        for (int x = 1; x < across - 1; x++) {
            const char *origin = open_cell + y * T * stride + x * T;
            find_steps(&tiles[y * across + x].rows, origin, 1, stride),
                find_steps(&tiles[y * across + x].columns, origin, stride, 1);
        }
    uint32_t *expected = malloc(4 * size);
    long reached = 0, wrong = 0;
    clock_t tiled = 0, plain = 0;
    for (int i = 0; i < 30; i++) {
        int source;
        do
            source = rand() % size;
        while (!open_cell[source]);
        tiled -= clock(), flood(source, size), tiled += clock();
        plain -= clock(), reached += dijkstra(source, expected, size), plain += clock();
        for (int c = 0; c < size; c++)
            wrong += dist[c] != expected[c];
    }
    double ns = 1e9 / CLOCKS_PER_SEC / reached;
    printf("tiled %.1f ns/cell  heap Dijkstra %.1f ns/cell  ratio %.1f  wrong %ld\n", tiled * ns,
           plain * ns, (double)plain / tiled, wrong);
    return wrong != 0;
}
