/* Sums a whole field: bins its sources by tile, then sums the tiles in parallel, each in cache. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "influence/field/field.h"
#include "kernels/vec.h"

enum {
    /* A tile's sums take 132 KB, which any recent CPU's second-level cache holds. The padding keeps
     * its rows out of each other's cache sets. A graph's tiles are its strips. */
    TILE_COLUMNS_LOG = 8,
    TILE_ROWS_LOG = 6,
    TILE_PITCH = (1 << TILE_COLUMNS_LOG) + PB_STAMP_SLACK,
    CACHE_LINE = 64,
    PREFETCH_AHEAD = 8,       /* sources */
    SOURCES_PER_CHECK = 1024, /* for cancellation */
};

typedef struct tiling {
    const pb_field *field;
    float *floats;
    unsigned columns_log, rows_log;
    size_t across, count;
    size_t sums_per_tile;
    size_t *bin_start; /* by tile, then the last bin's, then its end */
    uint32_t *binned;  /* slots */
} tiling;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* Counts a slot at the end of a bin, or stores it below that end. */
static void enter(tiling *tiles, size_t bin, size_t slot, bool storing) {
    if (storing)
        tiles->binned[--tiles->bin_start[bin]] = (uint32_t)slot;
    else
        tiles->bin_start[bin]++;
}

static void enter_slots(tiling *tiles, bool storing) {
    /* A source on more tiles goes in one last bin, which every tile looks through. That bounds the
     * bins' memory, and costs little beside the source's own work. */
    size_t most_tiles = 16 + tiles->count / 256;
    for (size_t slot = 0; slot < tiles->field->slot_count; slot++) {
        pb_extent box = tiles->field->slots[slot].box;
        if (!box.right)
            continue;
        size_t left = box.left >> tiles->columns_log, right = (box.right - 1) >> tiles->columns_log;
        size_t top = box.top >> tiles->rows_log, bottom = (box.bottom - 1) >> tiles->rows_log;
        if ((right - left + 1) * (bottom - top + 1) > most_tiles) {
            enter(tiles, tiles->count, slot, storing);
            continue;
        }
        for (size_t row = top; row <= bottom; row++)
            for (size_t column = left; column <= right; column++)
                enter(tiles, row * tiles->across + column, slot, storing);
    }
}

static pb_extent tile_box(const tiling *tiles, size_t tile) {
    const pb_plane *plane = &tiles->field->plane;
    uint32_t left = (uint32_t)(tile % tiles->across) << tiles->columns_log;
    uint32_t top = (uint32_t)(tile / tiles->across) << tiles->rows_log;
    return (pb_extent){left, least(left + (1U << tiles->columns_log), plane->columns), top,
                       least(top + (1U << tiles->rows_log), plane->rows)};
}

static void add_source(const pb_field *field, const pb_field_slot *slot, pb_extent tile,
                       double *sums) {
    pb_extent box = {most(slot->box.left, tile.left), least(slot->box.right, tile.right),
                     most(slot->box.top, tile.top), least(slot->box.bottom, tile.bottom)};
    if (box.left >= box.right || box.top >= box.bottom)
        return;
    size_t corner = (size_t)(box.top - tile.top) * TILE_PITCH + (box.left - tile.left);
    if (field->plane.lattices)
        pb_plane_add_to_cells(&field->plane, &slot->stamp, field->scale.capacity, box,
                              sums + corner, TILE_PITCH);
    else
        pb_plane_add_to_strip(&field->plane, &slot->stamp, field->scale.capacity, tile.top, sums,
                              false);
}

/* Fetching a row of the output after each source overlaps the wait for memory with the sums. */
PB_INLINE void prefetch_output(const tiling *tiles, pb_extent tile, size_t row) {
    const pb_field *field = tiles->field;
    if (!field->plane.lattices || row >= tile.bottom)
        return;
    size_t site = row * field->plane.columns + tile.left;
    const char *output =
        tiles->floats ? (char *)(tiles->floats + site) : (char *)(field->values + site);
    size_t bytes = (tile.right - tile.left) * (tiles->floats ? sizeof(float) : sizeof(double));
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch(output + at, 1, 2);
}

static pb_status add_bin(pb_worker *worker, const tiling *tiles, size_t bin, pb_extent tile,
                         double *sums) {
    const pb_field_slot *slots = tiles->field->slots;
    for (size_t i = tiles->bin_start[bin], end = tiles->bin_start[bin + 1]; i < end; i++) {
        __builtin_prefetch(&slots[tiles->binned[i + PREFETCH_AHEAD]]);
        prefetch_output(tiles, tile, tile.top + (i - tiles->bin_start[bin]));
        add_source(tiles->field, &slots[tiles->binned[i]], tile, sums);
        pb_status status = i % SOURCES_PER_CHECK ? PB_OK : pb_advance(worker, 0);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

static void output_cells(const tiling *tiles, pb_extent tile, const double *sums) {
    const pb_plane *plane = &tiles->field->plane;
    size_t columns = tile.right - tile.left;
    for (size_t row = tile.top; row < tile.bottom; row++, sums += TILE_PITCH) {
        size_t site = row * plane->columns + tile.left;
        if (tiles->floats)
            plane->kernels->to_floats(sums, columns, tiles->floats + site);
        else
            memcpy(tiles->field->values + site, sums, columns * sizeof *sums);
    }
}

static void output_strip(const tiling *tiles, pb_extent tile, const double *sums) {
    const pb_plane *plane = &tiles->field->plane;
    const pb_site *sites = plane->node_site + (size_t)tile.top * plane->strip_size;
    for (size_t i = 0, nodes = pb_plane_strip_nodes(plane, tile.top); i < nodes; i++) {
        if (tiles->floats)
            tiles->floats[sites[i]] = (float)sums[i];
        else
            tiles->field->values[sites[i]] = sums[i];
    }
}

static pb_status sum_tile(pb_worker *worker, size_t tile, size_t end, void *context) {
    (void)end;
    const tiling *tiles = context;
    /* A field's own values start as zero, and take no memory until they are written. */
    const size_t *start = tiles->bin_start;
    if (!tiles->floats && start[tile] == start[tile + 1] &&
        start[tiles->count] == start[tiles->count + 1])
        return pb_advance(worker, 1);
    double *sums = pb_scratch(worker, tiles->sums_per_tile, sizeof *sums);
    if (!sums)
        return PB_ERR_MEMORY;
    memset(sums, 0, tiles->sums_per_tile * sizeof *sums);
    pb_extent box = tile_box(tiles, tile);
    pb_status status = add_bin(worker, tiles, tile, box, sums);
    if (status == PB_OK)
        status = add_bin(worker, tiles, tiles->count, box, sums);
    if (status != PB_OK)
        return status;
    (tiles->field->plane.lattices ? output_cells : output_strip)(tiles, box, sums);
    return pb_advance(worker, 1);
}

static pb_status sum_tiles(pb_worker *worker, void *context) {
    const tiling *tiles = context;
    pb_begin_stage(worker, "summing", tiles->count);
    return pb_for(worker, tiles->count, 1, sum_tile, context);
}

static pb_status bin_and_sum(pb_engine *engine, tiling *tiles, size_t budget, pb_error *error) {
    enter_slots(tiles, false);
    for (size_t bin = 1; bin < tiles->count + 2; bin++)
        tiles->bin_start[bin] += tiles->bin_start[bin - 1];
    size_t entries = tiles->bin_start[tiles->count] + PREFETCH_AHEAD;
    size_t bin_bytes = entries * sizeof *tiles->binned + tiles->count * sizeof *tiles->bin_start;
    size_t tile_bytes = tiles->sums_per_tile * sizeof(double);
    if (budget < bin_bytes + tile_bytes)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the field needs %zu bytes more than the memory limit allows",
                       bin_bytes + tile_bytes - budget);
    tiles->binned = calloc(entries, sizeof *tiles->binned);
    if (!tiles->binned)
        return pb_fail_memory(error);
    enter_slots(tiles, true);
    size_t workers = (budget - bin_bytes) / tile_bytes;
    return pb_engine_run(engine, workers < pb_engine_threads(engine) ? (unsigned)workers : 0,
                         sum_tiles, tiles, error);
}

pb_status pb_field_sum(pb_engine *engine, pb_field *field, float *floats, size_t budget,
                       pb_error *error) {
    const pb_plane *plane = &field->plane;
    tiling tiles = {.field = field, .floats = floats, .sums_per_tile = plane->strip_size};
    if (plane->lattices) {
        tiles.columns_log = TILE_COLUMNS_LOG;
        tiles.rows_log = TILE_ROWS_LOG;
        tiles.sums_per_tile = (size_t)TILE_PITCH * least(1 << TILE_ROWS_LOG, plane->rows);
    }
    tiles.across = (plane->columns + (1U << tiles.columns_log) - 1) >> tiles.columns_log;
    tiles.count = tiles.across * ((plane->rows + (1U << tiles.rows_log) - 1) >> tiles.rows_log);
    tiles.bin_start = calloc(tiles.count + 2, sizeof *tiles.bin_start);
    if (!tiles.bin_start)
        return pb_fail_memory(error);
    pb_status status = bin_and_sum(engine, &tiles, budget, error);
    free(tiles.bin_start);
    free(tiles.binned);
    return status;
}
