/* Joins shards into a table. They hold the map, the order and the pieces, so nothing here depends
 * on how the release that baked them chose those. */
#include <math.h>
#include <stdlib.h>

#include "bake/moves/plan.h"
#include "bake/moves/shard_set.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "base/error.h"
#include "runtime/view.h"

typedef struct merger {
    pb_engine *engine;
    pb_map *map;
    pb_plan plan;
    pb_fragment_store store;
} merger;

static pb_status take_order(const pb_view *view, pb_plan *plan) {
    const pb_map *map = plan->job.map;
    pb_order *order = &plan->order;
    order->site_of_rank = malloc(((size_t)map->nodes + 1) * sizeof *order->site_of_rank);
    order->rank_of_site = malloc(((size_t)map->layout.sites + 1) * sizeof *order->rank_of_site);
    if (!order->site_of_rank || !order->rank_of_site)
        return PB_ERR_MEMORY;
    memset(order->site_of_rank, 0xff, map->nodes * sizeof *order->site_of_rank);
    for (pb_site site = 0, node = 0; site < map->layout.sites; site++) {
        if (!pb_site_is_open(map, site))
            continue;
        uint64_t rank = pb_section_item(&view->as.moves.ranks, node++);
        if (rank >= map->nodes || order->site_of_rank[rank] != PB_NO_SITE)
            return PB_ERR_DAMAGED;
        order->site_of_rank[rank] = site;
        order->rank_of_site[site] = (uint32_t)rank;
    }
    return PB_OK;
}

static pb_status take_pieces(const pb_shard_reader *shard, const uint8_t *list, pb_plan *plan) {
    uint32_t count = pb_get32(shard->header + PB_SHARD_PIECES);
    uint32_t *begins = malloc(((size_t)count + 1) * sizeof *begins);
    if (!begins)
        return PB_ERR_MEMORY;
    plan->pieces = (pb_pieces){count, begins};
    begins[count] = plan->job.map->nodes;
    for (uint32_t piece = count; piece--;) {
        begins[piece] = pb_get32(list + (size_t)piece * 4);
        if (begins[piece] >= begins[piece + 1] ||
            pb_piece_nodes(&plan->pieces, piece) > PB_MAX_PIECE_NODES)
            return PB_ERR_DAMAGED;
    }
    return begins[0] ? PB_ERR_DAMAGED : PB_OK;
}

static pb_status make_plan(merger *m, const pb_shard_reader *shard, const uint8_t *list,
                           const uint8_t *bytes, pb_error *error) {
    pb_table table = {0};
    const pb_view *view = pb_view_of(&table);
    pb_status status = pb_table_open_memory(
        &table, bytes, (size_t)pb_get64(shard->header + PB_SHARD_TABLE_BYTES), 0, error);
    if (status == PB_OK)
        status = pb_map_from_table(&table, &m->map, error);
    if (status != PB_OK) {
        pb_prefix_error(error, "%s", shard->path);
        return status;
    }
    if (view->info.method != PB_TABLE_MOVES)
        return pb_shard_damaged(shard, "it contradicts itself", error);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.optimize =
        view->info.row_coding == PB_CODING_RUNS ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE;
    options.checkpoint_seconds = INFINITY;
    status = pb_plan_open(&m->plan, m->engine, m->map, &options, error);
    if (status != PB_OK)
        return status;
    m->plan.fingerprint = pb_get64(shard->header + PB_SHARD_FINGERPRINT);
    status = m->plan.coding.coding == view->info.row_coding ? take_order(view, &m->plan)
                                                            : PB_ERR_DAMAGED;
    if (status == PB_OK)
        status = take_pieces(shard, list, &m->plan);
    if (status == PB_ERR_MEMORY)
        return pb_fail_memory(error);
    return status == PB_OK ? PB_OK : pb_shard_damaged(shard, "it contradicts itself", error);
}

/* Every shard repeats the front, which is checked in each and used from the first. */
static pb_status read_front(merger *m, pb_shard_reader *shard, const char *output,
                            pb_error *error) {
    uint64_t list_bytes = (uint64_t)pb_get32(shard->header + PB_SHARD_PIECES) * 4,
             table_bytes = pb_get64(shard->header + PB_SHARD_TABLE_BYTES);
    uint8_t *list, *table = NULL;
    pb_status status = pb_shard_take(shard, NULL, 0, list_bytes, &list, error);
    if (status == PB_OK)
        status = pb_shard_take(shard, NULL, 0, table_bytes, &table, error);
    if (status == PB_OK &&
        (pb_crc32c(0, list, (size_t)list_bytes) != pb_get32(shard->header + PB_SHARD_PIECES_CRC) ||
         pb_crc32c(0, table, (size_t)table_bytes) != pb_get32(shard->header + PB_SHARD_TABLE_CRC)))
        status = pb_shard_damaged(shard, "its map fails its checksum", error);
    if (status == PB_OK && !m->map)
        status = make_plan(m, shard, list, table, error);
    free(list);
    free(table);
    return status == PB_OK && !m->store.fragments
               ? pb_plan_open_store(&m->plan, output, &m->store, error)
               : status;
}

static pb_status read_fragment(merger *m, pb_shard_reader *shard, uint32_t piece, pb_error *error) {
    uint8_t *front, *fragment = NULL;
    pb_status status = pb_shard_take(shard, NULL, 0, PB_FRAGMENT_ORDER, &front, error);
    if (status != PB_OK)
        return status;
    uint64_t size = pb_get64(front + PB_JOURNAL_SIZE);
    status = pb_shard_take(shard, front, PB_FRAGMENT_ORDER, size, &fragment, error);
    free(front);
    if (status != PB_OK)
        return status;
    status = pb_store_accept(&m->store, fragment, (size_t)size, error);
    return status == PB_ERR_DAMAGED || (status == PB_OK && !m->store.fragments[piece].bytes)
               ? pb_shard_damaged(shard, "a piece fails its checks", error)
               : status;
}

static pb_status check_cancelled(pb_worker *worker, void *context) {
    (void)context;
    return pb_advance(worker, 0);
}

static pb_status read_shard(merger *m, pb_shard_reader *shard, const char *output,
                            pb_error *error) {
    pb_status status = read_front(m, shard, output, error);
    if (status != PB_OK)
        return status;
    uint32_t index = pb_get32(shard->header + PB_SHARD_INDEX),
             count = pb_get32(shard->header + PB_SHARD_COUNT),
             end = pb_shard_first_piece(&m->plan.pieces, index + 1, count);
    for (uint32_t piece = pb_shard_first_piece(&m->plan.pieces, index, count);
         piece < end && status == PB_OK; piece++) {
        status = read_fragment(m, shard, piece, error);
        if (status == PB_OK)
            status = pb_engine_run(m->engine, 1, check_cancelled, NULL, error);
    }
    return status == PB_OK && shard->left
               ? pb_shard_damaged(shard, "it runs on past its end", error)
               : status;
}

pb_status pb_merge_shards(pb_engine *engine, const char *const *shards, size_t count,
                          const char *path, pb_bake_report *report, pb_error *error) {
    if (!engine || !shards || !count || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "a merge needs an engine, shards and a path");
    pb_table_writer writer = {0};
    double start = pb_now();
    pb_status status = pb_check_shard_set(shards, count, error);
    if (status == PB_OK)
        status = pb_output_open(path, &writer.file, error);
    merger m = {.engine = engine};
    for (size_t at = 0; at < count && status == PB_OK; at++) {
        pb_shard_reader shard;
        status = pb_shard_open(shards[at], &shard, error);
        if (status == PB_OK)
            status = read_shard(&m, &shard, path, error);
        pb_shard_close(&shard);
    }
    m.plan.job.report.prepare_seconds = pb_now() - start;
    m.plan.job.report.pieces = m.store.stored;
    if (status == PB_OK && m.store.stored < m.plan.pieces.count)
        status = pb_fail(error, PB_ERR_DAMAGED, "the shards changed while they were being merged");
    if (status == PB_OK)
        status = pb_plan_write(&m.plan, &m.store, &writer, error);
    status = pb_plan_conclude(&m.plan, &m.store, writer.file, status, report, error);
    pb_map_destroy(m.map);
    return status;
}
