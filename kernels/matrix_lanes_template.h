/* The part of matrix_template.h that is compiled once for each width of lane. */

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

/* Lowers `costs` by way of one arc, and returns the cheapest arc that still beats them. */
PB_INLINE LANE SIZED(take_arc)(LANE *restrict costs, const LANE *restrict arcs,
                               const LANE *restrict onward, LANE weight, size_t lanes) {
    LANE cheapest = FAR;
    for (size_t i = 0; i < lanes; i++) {
        LANE arc = arcs[i], cost = SIZED(least)(costs[i], weight + onward[i]);
        costs[i] = cost;
        cheapest = SIZED(least)(cheapest, arc | (LANE) - (LANE)(arc >= cost));
    }
    return cheapest;
}

/* The last arc of this weight that beats `costs`. */
PB_INLINE uint32_t SIZED(find_arc)(const LANE *costs, const LANE *arcs, LANE weight, size_t lanes) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < (uint32_t)lanes; i++) {
        uint32_t match = i & -(uint32_t)((arcs[i] == weight) & (costs[i] > weight));
        found = match > found ? match : found;
    }
    return found;
}

/* Cheapest first, as in Dijkstra's algorithm, so that of two arcs that could each stand in for the
 * other, exactly one stays. The time goes with the arcs that are kept. */
static size_t SIZED(prune)(void *cost_row, void *arc_row, size_t count, pb_rows among,
                           pb_row_arc *kept) {
    LANE *costs = cost_row, *arcs = arc_row, weight = FAR;
    size_t lanes = (count + LINE_LANES - 1) / LINE_LANES * LINE_LANES, kept_count = 0;
    for (uint32_t i = 0; i < (uint32_t)lanes; i++) {
        LANE arc = SIZED(least)(FAR, arcs[i] | (LANE) - (LANE)(i >= (uint32_t)count));
        arcs[i] = arc;
        weight = SIZED(least)(weight, arc);
    }
    SIZED(clear)(costs, lanes * sizeof(LANE));
    while (weight < FAR) {
        uint32_t row = SIZED(find_arc)(costs, arcs, weight, lanes);
        kept[kept_count++] = (pb_row_arc){weight, row};
        weight = SIZED(take_arc)(costs, arcs, pb_row(among, row), weight, lanes);
    }
    return kept_count;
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
                                      size_t count, const pb_value_format *format) {
    const double units = format->units, scale = format->scale;
    const SIGNED_LANE *weights = (const SIGNED_LANE *)lanes;
    if (format->type == PB_DTYPE_F64)
        for (size_t i = 0; i < count; i++)
            ((double *)values)[i] = infinite_if(lanes[i] == FAR, (double)weights[i] / units);
    else if (format->type == PB_DTYPE_F32)
        for (size_t i = 0; i < count; i++)
            ((float *)values)[i] = (float)infinite_if(lanes[i] == FAR, (double)weights[i] / units);
    else if (format->type == PB_DTYPE_U32)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)values)[i] =
                rounded((double)weights[i] / units * scale) | -(uint32_t)(lanes[i] == FAR);
    else
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)values)[i] = (uint16_t)(rounded((double)weights[i] / units * scale) |
                                                 -(uint32_t)(lanes[i] == FAR));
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
    if (!format->past_cache) {
        SIZED(convert_plainly)(values, lanes, count, format);
        return true;
    }
    _Alignas(LINE) union {
        double f64[CHUNK];
        float f32[CHUNK];
        uint32_t u32[CHUNK];
        uint16_t u16[CHUNK];
    } chunk;
    size_t size = format->type == PB_DTYPE_F64 ? 8 : format->type == PB_DTYPE_U16 ? 2 : 4;
    for (size_t done = 0; done < count; done += CHUNK) {
        size_t part = count - done < CHUNK ? count - done : CHUNK;
        SIZED(convert_plainly)(&chunk, lanes + done, part, format);
        stream_bytes((char *)values + done * size, (const char *)&chunk, part * size);
    }
    return true;
}

#undef LINE_LANES
#undef LANE
#undef SIGNED_LANE
#undef FAR
#undef SIZED
