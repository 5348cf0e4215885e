/* The part of matrix_template.h that is compiled once for each width of lane. */

#define WIDE (sizeof(LANE) == 8)
#define LINE_LANES (LINE / sizeof(LANE))

PB_INLINE LANE SIZED(least)(LANE a, LANE b) {
    return a < b ? a : b;
}

static void SIZED(clear)(void *row, size_t bytes) {
    for (LANE *line = row; bytes; bytes -= LINE, line += LINE_LANES)
        for (size_t i = 0; i < LINE_LANES; i++)
            line[i] = FAR;
}

static void SIZED(gather)(void *restrict to, const void *restrict from, const uint32_t *index,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        ((LANE *)to)[i] = ((const LANE *)from)[index[i]];
}

static void SIZED(scatter)(void *restrict to, const void *restrict from, const uint32_t *index,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        LANE *lane = (LANE *)to + index[i];
        *lane = SIZED(least)(*lane, ((const LANE *)from)[i]);
    }
}

static void SIZED(transpose)(pb_rows to, pb_rows from, size_t rows, size_t columns) {
    size_t row = 0;
    for (; rows - row >= TILE; row += TILE)
        for (size_t column = 0; column < columns; column++)
            for (size_t i = row; i < row + TILE; i++)
                ((LANE *)pb_row(to, column))[i] = ((const LANE *)pb_row(from, i))[column];
    for (; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            ((LANE *)pb_row(to, column))[row] = ((const LANE *)pb_row(from, row))[column];
}

/* Orders arcs by weight, with the row in the low bits. All ones for an arc that does not beat the
 * cost found so far. */
PB_INLINE LANE SIZED(arc_key)(LANE arc, LANE cost, LANE row, key_shape shape) {
    return (LANE)(arc >> shape.dropped_bits << shape.row_bits) | row | (LANE) - (LANE)(arc >= cost);
}

/* Lowers `costs` by way of one arc, and returns the least key. */
PB_INLINE LANE SIZED(take_arc)(LANE *restrict costs, const LANE *restrict arcs,
                               const LANE *restrict onward, LANE weight, LANE lanes,
                               key_shape shape) {
    LANE key = (LANE)-1;
    for (LANE i = 0; i < lanes; i++) {
        costs[i] = SIZED(least)(costs[i], weight + onward[i]);
        key = SIZED(least)(key, SIZED(arc_key)(arcs[i], costs[i], i, shape));
    }
    return key;
}

/* Keeps an arc unless those kept before it already match it. That is exact in any order, and of two
 * arcs that could each stand in for the other, one stays. Cheapest first keeps the fewest, and the
 * time goes with the arcs that are kept. */
static size_t SIZED(prune)(void *cost_row, void *arc_row, size_t count, pb_rows among,
                           pb_row_arc *kept) {
    LANE *restrict costs = cost_row, *restrict arcs = arc_row, used_bits = 0, key = (LANE)-1;
    const LANE lanes = (LANE)((count + LINE_LANES - 1) / LINE_LANES * LINE_LANES);
    for (LANE i = 0; i < lanes; i++) {
        arcs[i] = SIZED(least)(FAR, arcs[i] | (LANE) - (LANE)(i >= (LANE)count));
        used_bits |= arcs[i] & (LANE) - (LANE)(arcs[i] != FAR);
    }
    key_shape shape = shape_keys(used_bits, lanes, 8 * sizeof(LANE) - 1);
    for (LANE i = 0; i < lanes; i++) {
        costs[i] = FAR;
        key = SIZED(least)(key, SIZED(arc_key)(arcs[i], FAR, i, shape));
    }
    size_t kept_count = 0;
    while (key != (LANE)-1) {
        uint32_t row = (uint32_t)(key & (((LANE)1 << shape.row_bits) - 1));
        kept[kept_count++] = (pb_row_arc){arcs[row], row};
        key = SIZED(take_arc)(costs, arcs, pb_row(among, row), arcs[row], lanes, shape);
    }
    return kept_count;
}

static void SIZED(pull)(void *row, size_t bytes, pb_rows rows, const pb_row_arc *arcs,
                        size_t count) {
    const size_t strip = (size_t)STRIP_VECTORS * PB_VEC_BYTES(WIDE);
    const unsigned line = LINE / PB_VEC_BYTES(WIDE);
    size_t at = 0;
    for (; bytes - at >= strip; at += strip)
        pull_strip((char *)row + at, (pb_rows){rows.first + at, rows.stride}, STRIP_VECTORS, arcs,
                   count, WIDE);
    if (2 * line < STRIP_VECTORS)
        for (; bytes - at >= 2 * (size_t)LINE; at += 2 * (size_t)LINE)
            pull_strip((char *)row + at, (pb_rows){rows.first + at, rows.stride}, 2 * line, arcs,
                       count, WIDE);
    if (line < STRIP_VECTORS && at < bytes)
        pull_strip((char *)row + at, (pb_rows){rows.first + at, rows.stride}, line, arcs, count,
                   WIDE);
}

static void SIZED(push)(void *restrict rows, const void *restrict from,
                        const pb_row_arc *restrict arcs, size_t count) {
    for (size_t arc = 0; arc < count; arc++) {
        LANE *to = (LANE *)rows + (size_t)arcs[arc].row * PB_GROUP_LANES;
        LANE weight = (LANE)arcs[arc].weight;
        /* Unrolled first, it would not become vectors. */
#pragma GCC unroll 1
        for (size_t i = 0; i < PB_GROUP_LANES; i++)
            to[i] = SIZED(least)(to[i], ((const LANE *)from)[i] + weight);
    }
}

static bool SIZED(relax)(void *restrict to, const void *restrict from, uint64_t weight,
                         size_t bytes) {
    LANE *costs = to, fallen = 0;
    for (size_t i = 0; i < bytes / LINE * LINE_LANES; i++) {
        LANE old = costs[i], sum = ((const LANE *)from)[i] + (LANE)weight;
        costs[i] = SIZED(least)(old, sum);
        fallen |= old ^ costs[i];
    }
    return fallen != 0;
}

PB_INLINE void SIZED(convert_plainly)(void *restrict values, const LANE *restrict lanes,
                                      size_t count, pb_value_format format, pb_dtype type,
                                      bool divide) {
    for (size_t i = 0; i < count; i++) {
        double weight = (double)(SIGNED_LANE)lanes[i];
        double cost = divide ? weight / format.units
                             : weight * format.inverse[0] + weight * format.inverse[1];
        uint32_t far_bits = -(uint32_t)(lanes[i] == FAR);
        if (type == PB_DTYPE_F64)
            ((double *)values)[i] = infinite_if(lanes[i] == FAR, cost);
        else if (type == PB_DTYPE_F32)
            ((float *)values)[i] = (float)infinite_if(lanes[i] == FAR, cost);
        else if (type == PB_DTYPE_U32)
            ((uint32_t *)values)[i] = rounded(cost * format.scale) | far_bits;
        else
            ((uint16_t *)values)[i] = (uint16_t)(rounded(cost * format.scale) | far_bits);
    }
}

/* Past the cache, whole lines are written without being read first. The chunks are short, so that
 * one's divisions overlap the stores of the one before. */
PB_INLINE void SIZED(convert_to)(char *values, const LANE *lanes, size_t count,
                                 pb_value_format format, pb_dtype type, size_t size) {
    size_t done = 0, head = (size_t)(-(uintptr_t)values % LINE) / size;
    if (format.past_cache && count >= head + CHUNK) {
        SIZED(convert_plainly)(values, lanes, head, format, type, true);
        for (done = head; count - done >= CHUNK; done += CHUNK) {
            value_chunk chunk;
            if (WIDE || format.inverse[0] == 0)
                SIZED(convert_plainly)(&chunk, lanes + done, CHUNK, format, type, true);
            else
                SIZED(convert_plainly)(&chunk, lanes + done, CHUNK, format, type, false);
            for (size_t at = 0; at < CHUNK * size; at += LINE)
                pb_stream_line(values + done * size + at, (const char *)&chunk + at);
        }
    }
    SIZED(convert_plainly)(values + done * size, lanes + done, count - done, format, type, true);
}

PB_INLINE bool SIZED(all_fit)(const LANE *lanes, size_t count, LANE largest) {
    LANE misfits = 0;
    for (size_t i = 0; i < count; i++)
        misfits |= (LANE)((lanes[i] > largest) & (lanes[i] != FAR));
    return !misfits;
}

static bool SIZED(convert)(void *values, const void *row, size_t count,
                           const pb_value_format *format) {
    const LANE *lanes = row;
    if (format->largest < FAR - 1 && !SIZED(all_fit)(lanes, count, (LANE)format->largest))
        return false;
    if (format->type == PB_DTYPE_F64)
        SIZED(convert_to)(values, lanes, count, *format, PB_DTYPE_F64, sizeof(double));
    else if (format->type == PB_DTYPE_F32)
        SIZED(convert_to)(values, lanes, count, *format, PB_DTYPE_F32, sizeof(float));
    else if (format->type == PB_DTYPE_U32)
        SIZED(convert_to)(values, lanes, count, *format, PB_DTYPE_U32, sizeof(uint32_t));
    else
        SIZED(convert_to)(values, lanes, count, *format, PB_DTYPE_U16, sizeof(uint16_t));
    return true;
}

#undef WIDE
#undef LINE_LANES
#undef LANE
#undef SIGNED_LANE
#undef FAR
#undef SIZED
