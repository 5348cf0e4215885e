/* Turns lanes into a matrix's values, and refuses those that its type can't hold. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "matrix/job.h"
#include "matrix/names.h"

enum { TILE_COLUMNS = 256, TILES_AT_ONCE = 8 };

static double largest_value(pb_dtype type) {
    if (type == PB_DTYPE_F64 || type == PB_DTYPE_F32)
        return type == PB_DTYPE_F64 ? DBL_MAX : FLT_MAX;
    return type == PB_DTYPE_U32 ? UINT32_MAX - 1 : UINT16_MAX - 1;
}

/* The heaviest weight that rounds to `value` or less. */
static uint64_t heaviest_up_to(const pb_value_format *format, double value) {
    uint64_t fits = 0, too_dear = PB_WEIGHT_FAR;
    while (too_dear - fits > 1) {
        uint64_t middle = fits + (too_dear - fits) / 2;
        if (rint((double)middle / format->units * format->scale) <= value)
            fits = middle;
        else
            too_dear = middle;
    }
    return fits;
}

/* The heaviest weight that an integer type rounds to 0, or 0 if no move is as light as that. */
static uint64_t vanishing_weight(const pb_map *map, const pb_value_format *format) {
    if (format->type == PB_DTYPE_F64 || format->type == PB_DTYPE_F32)
        return 0;
    uint64_t vanishing = heaviest_up_to(format, 0);
    bool found = map->terrain_count && pb_lowest_price(&map->terrains[1]) <= vanishing;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        found |= map->arc_weight[arc] - 1 < vanishing;
    return found ? vanishing : 0;
}

/* Two products are faster than a division. The first part has 22 bits, so its product with a lane
 * is exact, and the sum is within 2^-72 of the quotient. A quotient by a whole number below 2^17 is
 * over 2^-71 from any point where rounding turns, so both round to the same double. */
static void split_inverse(pb_value_format *format) {
    double units = format->units;
    if (units != floor(units) || units >= 0x1p17)
        return;
    int exponent;
    double digits = floor(frexp(1 / units, &exponent) * 0x1p22);
    format->inverse[0] = ldexp(digits, exponent - 22);
    format->inverse[1] = (1 - format->inverse[0] * units) / units;
}

/* Below its normal range, a float has too few digits. */
static bool has_tiny_step(const pb_map *map) {
    if (1 / map->scale >= FLT_MIN)
        return false;
    for (pb_site site = 0; site < map->layout.sites; site++)
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            if (move.weight && (double)move.weight / map->scale < FLT_MIN)
                return true;
    return false;
}

pb_status pb_matrix_choose_format(pb_matrix_job *job, const pb_matrix_options *options,
                                  pb_error *error) {
    const pb_map *map = job->graph.map;
    job->format =
        (pb_value_format){.type = options->type, .units = map->scale, .scale = options->scale};
    job->format.largest = heaviest_up_to(&job->format, largest_value(options->type));
    job->vanishing = vanishing_weight(map, &job->format);
    split_inverse(&job->format);
    job->value_size = pb_dtype_size(options->type);
    if (options->type == PB_DTYPE_F32 && has_tiny_step(map))
        return pb_fail(error, PB_ERR_LIMIT, "f32 can't hold this map's smallest costs; use f64");
    return PB_OK;
}

static pb_status refuse_type(pb_worker *worker, pb_dtype type) {
    pb_error error;
    if (type == PB_DTYPE_F32 || type == PB_DTYPE_F64)
        pb_set_error(&error, PB_ERR_LIMIT, "%s can't hold the result: a cost is above its range",
                     pb_dtype_name(type));
    else
        pb_set_error(&error, PB_ERR_LIMIT,
                     "%s can't hold the result: a cost times the scale is above %lu, and the next "
                     "value means unreachable; use a smaller scale or a wider type",
                     pb_dtype_name(type), (unsigned long)largest_value(type));
    return pb_worker_fail(worker, PB_ERR_LIMIT, error.message);
}

static pb_status convert(pb_worker *worker, const pb_matrix_job *job, const pb_value_format *format,
                         void *values, const void *lanes, size_t count) {
    uint64_t far = job->graph.wide ? PB_WEIGHT_FAR : PB_MIN_PLUS_FAR;
    for (size_t i = 0; job->vanishing && i < count; i++) {
        uint64_t weight =
            job->graph.wide ? ((const uint64_t *)lanes)[i] : ((const uint32_t *)lanes)[i];
        if (weight == 0 || weight > job->vanishing || weight == far)
            continue;
        pb_error error;
        pb_set_error(&error, PB_ERR_LIMIT,
                     "%s would round a cost above 0 to 0, as if there were no distance; raise "
                     "`scale`, or use a real type",
                     pb_dtype_name(format->type));
        return pb_worker_fail(worker, PB_ERR_LIMIT, error.message);
    }
    return job->kernels->convert(values, lanes, count, format) ? PB_OK
                                                               : refuse_type(worker, format->type);
}

pb_status pb_matrix_put(pb_worker *worker, const pb_matrix_block *block, size_t row, size_t column,
                        const void *lanes, size_t count) {
    const pb_matrix_job *job = block->job;
    char *values = block->values + (row * job->targets.count + column) * job->value_size;
    return convert(worker, job, &job->format, values, lanes, count);
}

pb_status pb_matrix_put_down(pb_worker *worker, const pb_matrix_block *block, size_t row,
                             size_t column, const void *lanes, size_t count) {
    const pb_matrix_job *job = block->job;
    const size_t size = job->value_size, stride = job->targets.count * size,
                 mark = pb_scratch_mark(worker);
    pb_value_format format = job->format;
    format.past_cache = false;
    char *values = pb_scratch(worker, count, size),
         *to = block->values + row * stride + column * size;
    if (!values)
        return PB_ERR_MEMORY;
    pb_status status = convert(worker, job, &format, values, lanes, count);
    if (status != PB_OK)
        return status;
    for (size_t i = 0; i < count; i++)
        if (size == sizeof(double)) /* the usual size, spared a call */
            memcpy(to + i * stride, values + i * size, sizeof(double));
        else
            memcpy(to + i * stride, values + i * size, size);
    pb_scratch_rewind(worker, mark);
    return PB_OK;
}

pb_status pb_matrix_advance(pb_worker *worker, const pb_matrix_job *job, uint64_t values) {
    job->kernels->fence();
    return pb_advance(worker, values);
}

static pb_status put_rows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_matrix_strip *strip = context;
    const pb_matrix_block *block = strip->block;
    pb_status status = PB_OK;
    for (size_t row = begin; row < end && status == PB_OK; row++) {
        const void *lanes = pb_row(strip->costs, strip->by_site ? block->sources.sites[row] : row);
        status = pb_matrix_put(worker, block, row, strip->first, lanes, strip->count);
    }
    return status == PB_OK ? pb_matrix_advance(worker, block->job, (end - begin) * strip->count)
                           : status;
}

/* The strip's lanes for some targets, in rows that follow each other. */
static pb_rows tile_of(const pb_matrix_strip *strip, size_t column, size_t columns, pb_rows room) {
    if (!strip->by_site)
        return (pb_rows){pb_row(strip->costs, column), strip->costs.stride};
    for (size_t i = 0; i < columns; i++)
        memcpy(pb_row(room, i), pb_row(strip->costs, strip->block->job->targets.sites[column + i]),
               room.stride);
    return room;
}

static pb_status put_columns(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_matrix_strip *strip = context;
    const pb_matrix_job *job = strip->block->job;
    size_t stride = pb_row_stride(TILE_COLUMNS, job->graph.wide);
    pb_rows turned = {pb_scratch(worker, strip->count, stride), stride};
    pb_rows room = {pb_scratch(worker, TILE_COLUMNS, strip->costs.stride), strip->costs.stride};
    pb_status status = turned.first && room.first ? PB_OK : PB_ERR_MEMORY;
    for (size_t column = begin; column < end && status == PB_OK; column += TILE_COLUMNS) {
        size_t columns = pb_matrix_least(TILE_COLUMNS, end - column);
        job->kernels->transpose(turned, tile_of(strip, column, columns, room), columns,
                                strip->count);
        for (size_t i = 0; i < strip->count && status == PB_OK; i++)
            status = pb_matrix_put(worker, strip->block, strip->first + i, column,
                                   pb_row(turned, i), columns);
    }
    return status == PB_OK ? pb_matrix_advance(worker, job, (end - begin) * strip->count) : status;
}

pb_status pb_matrix_put_strip(pb_worker *worker, const pb_matrix_strip *strip) {
    const size_t grain = (size_t)TILE_COLUMNS * TILES_AT_ONCE;
    size_t count = pb_matrix_ends(strip->block, !strip->side).count;
    pb_range_fn put = strip->side == PB_FORWARD ? put_columns : put_rows;
    pb_matrix_strip own = *strip;
    if (!strip->by_site)
        return pb_for(worker, count, grain, put, &own);
    /* Floods run side by side already, and a worker that waited here might start a second. */
    pb_status status = PB_OK;
    for (size_t begin = 0; begin < count && status == PB_OK; begin += grain) {
        size_t mark = pb_scratch_mark(worker);
        status = put(worker, begin, pb_matrix_least(begin + grain, count), &own);
        pb_scratch_rewind(worker, mark);
    }
    return status;
}
