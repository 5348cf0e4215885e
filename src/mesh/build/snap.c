/* Makes a PSLG's segments meet only at its vertices, by Hobby's snap rounding: each crossing
 * becomes the nearest vertex, and each segment is bent through every vertex whose unit square it
 * touches. That makes no new crossing, however the segments lie. */
#include "mesh/build/pslg.h"

enum { GAP = 2, PAIRS_BETWEEN_CHECKS = 1 << 18 }; /* a gap of this many units is an accident */

/* Square cells about as wide as a segment is long, folded onto a table of buckets that is about as
 * large as the PSLG. So empty land costs nothing. */
typedef struct buckets {
    unsigned cell_bits, side_bits;
    pb_list visits;      /* uint32_t: the buckets that each segment passes, segment by segment */
    size_t *first_visit; /* by segment, and one more */
    uint32_t *first, *members; /* each bucket's segments, or its vertices */
} buckets;

typedef struct hit {
    int64_t along;
    uint32_t vertex;
} hit;

static size_t bucket_count(const buckets *table) {
    return (size_t)1 << 2 * table->side_bits;
}

static uint32_t cell_of(const buckets *table, int64_t coordinate) {
    return (uint32_t)(coordinate + PB_LATTICE_BOUND) >> table->cell_bits;
}

/* Rows are skewed, so that a thin strip, upright, level or diagonal, spreads over the table too. */
static uint32_t bucket_of(const buckets *table, uint32_t column, uint32_t row) {
    uint32_t stride = (1u << table->side_bits) + 3;
    return (row * stride + column) & (uint32_t)(bucket_count(table) - 1);
}

/* Lists the buckets within a gap of the segment, column by column. */
static bool add_visits(buckets *table, pb_lattice_point a, pb_lattice_point b) {
    const int64_t margin = 2 * GAP + 2;
    pb_lattice_point left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
    double slope = a.x == b.x ? 0 : (double)(right.y - left.y) / (right.x - left.x);
    uint32_t last = cell_of(table, right.x + margin);
    for (uint32_t column = cell_of(table, left.x - margin); column <= last; column++) {
        int64_t start = ((int64_t)column << table->cell_bits) - PB_LATTICE_BOUND - margin;
        int64_t end = start + ((int64_t)1 << table->cell_bits) + 2 * margin;
        int64_t y0 =
            start <= left.x ? left.y : left.y + (int64_t)(slope * (double)(start - left.x));
        int64_t y1 = end >= right.x ? right.y : left.y + (int64_t)(slope * (double)(end - left.x));
        uint32_t low = cell_of(table, (y0 < y1 ? y0 : y1) - margin);
        uint32_t rows = cell_of(table, (y0 < y1 ? y1 : y0) + margin) - low + 1;
        uint32_t *visits = pb_list_extend(&table->visits, rows, sizeof *visits);
        if (!visits)
            return false;
        for (uint32_t i = 0; i < rows; i++)
            visits[i] = bucket_of(table, column, low + i);
    }
    return true;
}

static bool make_buckets(const pb_pslg *pslg, buckets *table) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    const pb_pslg_segment *segments = pslg->segments.items;
    size_t count = pslg->segments.count;
    uint64_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += (uint64_t)pb_lattice_steps(vertices[segments[i].from], vertices[segments[i].to]);
    table->cell_bits = 4;
    while ((uint64_t)count << table->cell_bits < length && table->cell_bits < 30)
        table->cell_bits++;
    while (bucket_count(table) < count)
        table->side_bits++;
    table->first_visit = calloc(count + 1, sizeof *table->first_visit);
    if (!table->first_visit)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!add_visits(table, vertices[segments[i].from], vertices[segments[i].to]))
            return false;
        table->first_visit[i + 1] = table->visits.count;
    }
    return table->visits.count < UINT32_MAX;
}

/* Sorts vertices into the buckets that `homes` gives or, without it, segments into those they
 * visit. */
static bool fill_buckets(buckets *table, const uint32_t *homes, size_t items) {
    const size_t *first_home = homes ? NULL : table->first_visit;
    homes = homes ? homes : table->visits.items;
    size_t total = first_home ? first_home[items] : items;
    free(table->first);
    free(table->members);
    table->first = calloc(bucket_count(table) + 2, sizeof *table->first);
    table->members = calloc(total + 1, sizeof *table->members);
    if (!table->first || !table->members)
        return false;
    for (size_t i = 0; i < total; i++)
        table->first[homes[i] + 2]++;
    for (size_t i = 2; i < bucket_count(table) + 2; i++)
        table->first[i] += table->first[i - 1];
    for (size_t item = 0, i = 0; item < items; item++)
        for (size_t end = first_home ? first_home[item + 1] : item + 1; i < end; i++)
            table->members[table->first[homes[i] + 1]++] = (uint32_t)item;
    return true;
}

static bool fill_with_vertices(const pb_pslg *pslg, buckets *table) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    uint32_t *homes = calloc(pslg->vertices.count, sizeof *homes);
    for (size_t i = 0; homes && i < pslg->vertices.count; i++)
        homes[i] = bucket_of(table, cell_of(table, vertices[i].x), cell_of(table, vertices[i].y));
    bool filled = homes && fill_buckets(table, homes, pslg->vertices.count);
    free(homes);
    return filled;
}

/* from + (to - from) * part / whole, to the nearest integer, with halves going up. */
static int32_t round_between(int32_t from, int32_t to, int64_t part, int64_t whole) {
    pb_int128 above_zero =
        (pb_int128)(from + PB_LATTICE_BOUND) * whole + (pb_int128)(to - from) * part;
    return (int32_t)((2 * above_zero + whole) / (2 * (pb_int128)whole)) - PB_LATTICE_BOUND;
}

static bool differ_in_sign(int64_t a, int64_t b) {
    return (pb_int128)a * b < 0;
}

static void add_crossing(pb_pslg *pslg, pb_lattice_point a, pb_lattice_point b,
                         const pb_pslg_segment *other) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    pb_lattice_point c = vertices[other->from], d = vertices[other->to];
    int64_t before = pb_lattice_side(c, d, a), after = pb_lattice_side(c, d, b);
    if (!differ_in_sign(before, after) ||
        !differ_in_sign(pb_lattice_side(a, b, c), pb_lattice_side(a, b, d)))
        return;
    int64_t part = llabs(before), whole = part + llabs(after);
    pb_pslg_add_vertex(pslg, (pb_lattice_point){round_between(a.x, b.x, part, whole),
                                                round_between(a.y, b.y, part, whole)});
}

/* Looks for a cancellation once in a while. */
static void count_pairs(pb_pslg *pslg, size_t *pairs, size_t more) {
    *pairs += more;
    if (*pairs >= PAIRS_BETWEEN_CHECKS && pslg->status == PB_OK) {
        *pairs = 0;
        pslg->status = pb_serial_advance(pslg->worker, 0);
    }
}

static void add_crossings(pb_pslg *pslg, const buckets *table) {
    const pb_pslg_segment *segments = pslg->segments.items;
    size_t pairs = 0;
    for (size_t bucket = 0; bucket < bucket_count(table); bucket++) {
        uint32_t end = table->first[bucket + 1];
        for (uint32_t i = table->first[bucket]; i + 1 < end && pslg->status == PB_OK; i++) {
            const pb_lattice_point *vertices = pslg->vertices.items;
            pb_lattice_point a = vertices[segments[table->members[i]].from],
                             b = vertices[segments[table->members[i]].to];
            for (uint32_t j = i + 1; j < end; j++)
                add_crossing(pslg, a, b, &segments[table->members[j]]);
            count_pairs(pslg, &pairs, end - i);
        }
    }
}

/* Whether the segment comes within `gap` of a vertex that is not its end or, without a gap, touches
 * the vertex's unit square. Of its corners the square owns only the lowest, as the rounding of
 * crossings has it. */
static bool passes(pb_lattice_point a, pb_lattice_point b, pb_lattice_point vertex, int32_t gap) {
    int64_t side = 2 * pb_lattice_side(a, b, vertex), steps = pb_lattice_steps(a, b);
    int64_t detour =
        pb_lattice_steps(a, vertex) + pb_lattice_steps(vertex, b) - steps; /* 0 within their box */
    bool at_start = pb_lattice_steps(a, vertex) == 0, at_end = pb_lattice_steps(vertex, b) == 0;
    if ((llabs(side) > steps * (2 * gap + 1)) | (detour > 4 * (int64_t)gap) | at_start | at_end)
        return false;
    return gap || llabs(side) < steps || side == (int64_t)(b.x - a.x) - (b.y - a.y);
}

static int compare_hits(const void *left, const void *right) {
    const hit *a = left, *b = right;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Adds the pieces of one old segment, and returns how many vertices it tried. */
static size_t bend_segment(pb_pslg *pslg, const buckets *table, pb_pslg_segment segment,
                           size_t index, int32_t gap, pb_list *found) {
    const pb_lattice_point *vertices = pslg->vertices.items;
    const uint32_t *visits = table->visits.items;
    pb_lattice_point a = vertices[segment.from], b = vertices[segment.to];
    size_t tried = found->count = 0;
    for (size_t v = table->first_visit[index]; v < table->first_visit[index + 1]; v++)
        for (uint32_t i = table->first[visits[v]]; i < table->first[visits[v] + 1]; i++, tried++) {
            uint32_t vertex = table->members[i];
            if (!passes(a, b, vertices[vertex], gap))
                continue;
            hit *added = pb_list_extend(found, 1, sizeof *added);
            if (added)
                *added = (hit){pb_lattice_along(a, b, vertices[vertex]), vertex};
            else
                pslg->status = PB_ERR_MEMORY;
        }
    hit *hits = found->items;
    if (found->count > 1)
        qsort(hits, found->count, sizeof *hits, compare_hits);
    for (size_t i = 0; i < found->count; segment.from = hits[i++].vertex)
        pb_pslg_add_segment(pslg, segment.from, hits[i].vertex, segment.winding);
    pb_pslg_add_segment(pslg, segment.from, segment.to, segment.winding);
    return tried;
}

static void bend_segments(pb_pslg *pslg, const buckets *table, int32_t gap) {
    pb_list old = pslg->segments, found = {0};
    const pb_pslg_segment *segments = old.items;
    pslg->segments = (pb_list){0};
    for (size_t i = 0, pairs = 0; i < old.count && pslg->status == PB_OK; i++)
        count_pairs(pslg, &pairs, bend_segment(pslg, table, segments[i], i, gap, &found));
    free(found.items);
    free(old.items);
}

static pb_status snap(pb_pslg *pslg, int32_t gap) {
    if (pslg->status != PB_OK || !pslg->segments.count)
        return pslg->status;
    buckets table = {0};
    bool has_room = make_buckets(pslg, &table);
    if (has_room && !gap) {
        has_room = fill_buckets(&table, NULL, pslg->segments.count);
        if (has_room)
            add_crossings(pslg, &table);
    }
    if (has_room && fill_with_vertices(pslg, &table))
        bend_segments(pslg, &table, gap);
    else
        pslg->status = PB_ERR_MEMORY;
    free(table.visits.items);
    free(table.first_visit);
    free(table.first);
    free(table.members);
    return pslg->status;
}

pb_status pb_pslg_close_gaps(pb_pslg *pslg) {
    return snap(pslg, GAP);
}

pb_status pb_pslg_untangle(pb_pslg *pslg) {
    return snap(pslg, 0);
}
