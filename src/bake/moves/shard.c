/* Bakes one part of a table into a shard file. */
#include "bake/moves/shard.h"

#include <stdlib.h>

#include "bake/moves/plan.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "base/error.h"

static pb_status write_front(pb_plan *plan, uint32_t index, uint32_t count, pb_output *file,
                             pb_error *error) {
    pb_table_writer table = {0};
    size_t list_bytes = (size_t)plan->pieces.count * 4;
    uint8_t *front = malloc(PB_SHARD_HEADER_BYTES + list_bytes);
    if (!front)
        return pb_fail_memory(error);
    pb_status status = pb_plan_write(plan, NULL, &table, error);
    if (status == PB_OK) {
        uint8_t *list = front + PB_SHARD_HEADER_BYTES;
        for (uint32_t piece = 0; piece < plan->pieces.count; piece++)
            pb_put32(list + (size_t)piece * 4, plan->pieces.begins[piece]);
        memcpy(front, PB_SHARD_MAGIC, PB_SHARD_VERSION);
        pb_put32(front + PB_SHARD_VERSION, PB_SHARD_FORMAT);
        pb_put32(front + PB_SHARD_INDEX, index);
        pb_put32(front + PB_SHARD_COUNT, count);
        pb_put32(front + PB_SHARD_PIECES, plan->pieces.count);
        pb_put64(front + PB_SHARD_FINGERPRINT, plan->fingerprint);
        pb_put64(front + PB_SHARD_TABLE_BYTES, table.size);
        pb_put32(front + PB_SHARD_PIECES_CRC, pb_crc32c(0, list, list_bytes));
        pb_put32(front + PB_SHARD_TABLE_CRC, pb_crc32c(0, table.memory, (size_t)table.size));
        pb_put32(front + PB_SHARD_HEADER_CRC, pb_crc32c(0, front, PB_SHARD_HEADER_CRC));
        plan->job.report.bytes = PB_SHARD_HEADER_BYTES + list_bytes + table.size;
        status = pb_output_write(file, front, PB_SHARD_HEADER_BYTES + list_bytes, error);
    }
    if (status == PB_OK)
        status = pb_output_write(file, table.memory, (size_t)table.size, error);
    free(table.memory);
    free(front);
    return status;
}

static pb_status write_fragment(pb_plan *plan, const pb_fragment_store *store, uint32_t piece,
                                pb_output *file, pb_error *error) {
    const pb_stored_fragment *stored = &store->fragments[piece];
    size_t size = (size_t)pb_get64(stored->bytes + PB_JOURNAL_SIZE);
    plan->job.report.bytes += size;
    if (stored->whole) {
        pb_entry_seal(stored->bytes, piece, plan->fingerprint);
        return pb_output_write(file, stored->bytes, size, error);
    }
    uint8_t *fragment = malloc(size);
    if (!fragment)
        return pb_fail_memory(error);
    pb_status status = pb_store_read(store, piece, 0, fragment, size, error);
    if (status == PB_OK)
        status = pb_output_write(file, fragment, size, error);
    free(fragment);
    return status;
}

static pb_status bake_shard(pb_plan *plan, pb_fragment_store *store, uint32_t index, uint32_t count,
                            pb_output *file, pb_error *error) {
    uint32_t first = pb_shard_first_piece(&plan->pieces, index, count),
             end = pb_shard_first_piece(&plan->pieces, index + 1, count);
    pb_status status = pb_plan_bake(plan, first, end, store, error);
    if (status == PB_OK)
        status = write_front(plan, index, count, file, error);
    double start = pb_now();
    for (uint32_t piece = first; piece < end && status == PB_OK; piece++)
        status = write_fragment(plan, store, piece, file, error);
    plan->job.report.write_seconds += pb_now() - start;
    return status;
}

pb_status pb_bake_shard(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                        uint32_t index, uint32_t count, const char *path, pb_bake_report *report,
                        pb_error *error) {
    if (!engine || !map || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bake needs an engine, a map and a path");
    if (index >= count || count > PB_MAX_SHARDS)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "there is no shard %u/%u: the first number counts from 0 to below the "
                       "second, which may be up to %d",
                       index, count, PB_MAX_SHARDS);
    pb_output *file;
    pb_status status = pb_output_open(path, &file, error);
    if (status != PB_OK)
        return status;
    pb_plan plan;
    pb_fragment_store store = {0};
    status = pb_plan_open(&plan, engine, map, options, error);
    if (status == PB_OK)
        status = pb_plan_order(&plan, error);
    if (status == PB_OK)
        status = pb_plan_open_store(&plan, path, &store, error);
    if (status == PB_OK)
        status = bake_shard(&plan, &store, index, count, file, error);
    return pb_plan_conclude(&plan, &store, file, status, report, error);
}
