/* Makes a sketch's strokes meet only at its dots, by Hobby's snap rounding: each crossing becomes
 * the nearest dot, and each stroke is bent through every dot whose unit square it touches. That
 * makes no new crossing, however the strokes lie. */
#include "mesh/build/sketch.h"

enum { GAP = 2, PAIRS_BETWEEN_CHECKS = 1 << 18 }; /* a gap of this many units is an accident */

/* Square cells about as wide as a stroke is long, folded onto a table of buckets that is about as
 * large as the sketch. So empty land costs nothing. */
typedef struct buckets {
    unsigned cell_bits, side_bits;
    pb_list visits;            /* uint32_t: the buckets that each stroke passes, stroke by stroke */
    size_t *first_visit;       /* by stroke, and one more */
    uint32_t *first, *members; /* each bucket's strokes, or its dots */
} buckets;

typedef struct hit {
    int64_t along;
    uint32_t dot;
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

/* Lists the buckets within a gap of the stroke, column by column. */
static bool add_visits(buckets *table, pb_dot a, pb_dot b) {
    const int64_t margin = 2 * GAP + 2;
    pb_dot left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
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

static bool make_buckets(const pb_sketch *sketch, buckets *table) {
    const pb_dot *dots = sketch->dots.items;
    const pb_stroke *strokes = sketch->strokes.items;
    size_t count = sketch->strokes.count;
    uint64_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += (uint64_t)pb_dot_steps(dots[strokes[i].from], dots[strokes[i].to]);
    table->cell_bits = 4;
    while ((uint64_t)count << table->cell_bits < length && table->cell_bits < 30)
        table->cell_bits++;
    while (bucket_count(table) < count)
        table->side_bits++;
    table->first_visit = calloc(count + 1, sizeof *table->first_visit);
    if (!table->first_visit)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!add_visits(table, dots[strokes[i].from], dots[strokes[i].to]))
            return false;
        table->first_visit[i + 1] = table->visits.count;
    }
    return table->visits.count < UINT32_MAX;
}

/* Sorts dots into the buckets that `homes` gives or, without it, strokes into those they visit. */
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

static bool fill_with_dots(const pb_sketch *sketch, buckets *table) {
    const pb_dot *dots = sketch->dots.items;
    uint32_t *homes = calloc(sketch->dots.count, sizeof *homes);
    for (size_t i = 0; homes && i < sketch->dots.count; i++)
        homes[i] = bucket_of(table, cell_of(table, dots[i].x), cell_of(table, dots[i].y));
    bool filled = homes && fill_buckets(table, homes, sketch->dots.count);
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

static void add_crossing(pb_sketch *sketch, pb_dot a, pb_dot b, const pb_stroke *other) {
    const pb_dot *dots = sketch->dots.items;
    pb_dot c = dots[other->from], d = dots[other->to];
    int64_t before = pb_dot_side(c, d, a), after = pb_dot_side(c, d, b);
    if (!differ_in_sign(before, after) ||
        !differ_in_sign(pb_dot_side(a, b, c), pb_dot_side(a, b, d)))
        return;
    int64_t part = llabs(before), whole = part + llabs(after);
    pb_sketch_dot(sketch, (pb_dot){round_between(a.x, b.x, part, whole),
                                   round_between(a.y, b.y, part, whole)});
}

/* Looks for a cancellation once in a while. */
static void count_pairs(pb_sketch *sketch, size_t *pairs, size_t more) {
    *pairs += more;
    if (*pairs >= PAIRS_BETWEEN_CHECKS && sketch->status == PB_OK) {
        *pairs = 0;
        sketch->status = pb_advance(sketch->worker, 0);
    }
}

static void add_crossings(pb_sketch *sketch, const buckets *table) {
    const pb_stroke *strokes = sketch->strokes.items;
    size_t pairs = 0;
    for (size_t bucket = 0; bucket < bucket_count(table); bucket++) {
        uint32_t end = table->first[bucket + 1];
        for (uint32_t i = table->first[bucket]; i + 1 < end && sketch->status == PB_OK; i++) {
            const pb_dot *dots = sketch->dots.items;
            pb_dot a = dots[strokes[table->members[i]].from],
                   b = dots[strokes[table->members[i]].to];
            for (uint32_t j = i + 1; j < end; j++)
                add_crossing(sketch, a, b, &strokes[table->members[j]]);
            count_pairs(sketch, &pairs, end - i);
        }
    }
}

/* Whether the stroke comes within `gap` of a dot that is not its end or, without a gap, touches
 * the dot's unit square. Of its corners the square owns only the lowest, as the rounding of
 * crossings has it. */
static bool passes(pb_dot a, pb_dot b, pb_dot dot, int32_t gap) {
    int64_t side = 2 * pb_dot_side(a, b, dot), steps = pb_dot_steps(a, b);
    int64_t detour = pb_dot_steps(a, dot) + pb_dot_steps(dot, b) - steps; /* 0 within their box */
    bool at_start = pb_dot_steps(a, dot) == 0, at_end = pb_dot_steps(dot, b) == 0;
    if ((llabs(side) > steps * (2 * gap + 1)) | (detour > 4 * (int64_t)gap) | at_start | at_end)
        return false;
    return gap || llabs(side) < steps || side == (int64_t)(b.x - a.x) - (b.y - a.y);
}

static int compare_hits(const void *left, const void *right) {
    const hit *a = left, *b = right;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->dot > b->dot) - (a->dot < b->dot);
}

/* Adds the pieces of one old stroke, and returns how many dots it tried. */
static size_t bend_stroke(pb_sketch *sketch, const buckets *table, pb_stroke stroke, size_t index,
                          int32_t gap, pb_list *found) {
    const pb_dot *dots = sketch->dots.items;
    const uint32_t *visits = table->visits.items;
    pb_dot a = dots[stroke.from], b = dots[stroke.to];
    size_t tried = found->count = 0;
    for (size_t v = table->first_visit[index]; v < table->first_visit[index + 1]; v++)
        for (uint32_t i = table->first[visits[v]]; i < table->first[visits[v] + 1]; i++, tried++) {
            uint32_t dot = table->members[i];
            if (!passes(a, b, dots[dot], gap))
                continue;
            hit *added = pb_list_extend(found, 1, sizeof *added);
            if (added)
                *added = (hit){pb_dot_along(a, b, dots[dot]), dot};
            else
                sketch->status = PB_ERR_MEMORY;
        }
    hit *hits = found->items;
    if (found->count > 1)
        qsort(hits, found->count, sizeof *hits, compare_hits);
    for (size_t i = 0; i < found->count; stroke.from = hits[i++].dot)
        pb_sketch_stroke(sketch, stroke.from, hits[i].dot, stroke.winding);
    pb_sketch_stroke(sketch, stroke.from, stroke.to, stroke.winding);
    return tried;
}

static void bend_strokes(pb_sketch *sketch, const buckets *table, int32_t gap) {
    pb_list old = sketch->strokes, found = {0};
    const pb_stroke *strokes = old.items;
    sketch->strokes = (pb_list){0};
    for (size_t i = 0, pairs = 0; i < old.count && sketch->status == PB_OK; i++)
        count_pairs(sketch, &pairs, bend_stroke(sketch, table, strokes[i], i, gap, &found));
    free(found.items);
    free(old.items);
}

static pb_status snap(pb_sketch *sketch, int32_t gap) {
    if (sketch->status != PB_OK || !sketch->strokes.count)
        return sketch->status;
    buckets table = {0};
    bool has_room = make_buckets(sketch, &table);
    if (has_room && !gap) {
        has_room = fill_buckets(&table, NULL, sketch->strokes.count);
        if (has_room)
            add_crossings(sketch, &table);
    }
    if (has_room && fill_with_dots(sketch, &table))
        bend_strokes(sketch, &table, gap);
    else
        sketch->status = PB_ERR_MEMORY;
    free(table.visits.items);
    free(table.first_visit);
    free(table.first);
    free(table.members);
    return sketch->status;
}

pb_status pb_sketch_close_gaps(pb_sketch *sketch) {
    return snap(sketch, GAP);
}

pb_status pb_sketch_untangle(pb_sketch *sketch) {
    return snap(sketch, 0);
}
