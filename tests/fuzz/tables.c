/* The targets that read tables and shards. Their checksums are mended first, so that a change
 * reaches the code behind them. */
#include <math.h>
#include <pathbake/live.h>
#include <pathbake/mesh_bake.h>
#include <stdio.h>
#include <stdlib.h>

#include "bake/moves/fragment_store.h"
#include "bake/moves/shard.h"
#include "base/crc32c.h"
#include "fuzz.h"
#include "runtime/format.h"

enum { VERIFY = 4, UNSEALED = 128, QUERIES = 20, CAPACITY = 6 };

static void seal_table(fuzz_bytes table) {
    uint8_t *bytes = table.bytes;
    if (table.size < PB_HEADER_BYTES)
        return;
    size_t directory = (size_t)pb_get32(bytes + PB_HEADER_SECTIONS) * PB_ENTRY_BYTES;
    if (directory > table.size - PB_HEADER_BYTES)
        directory = 0;
    size_t offset = PB_HEADER_BYTES + directory;
    for (size_t at = 0; at < directory; at += PB_ENTRY_BYTES) {
        uint8_t *entry = bytes + PB_HEADER_BYTES + at;
        uint64_t size =
            pb_padded_bytes(pb_get64(entry + PB_ENTRY_COUNT) * pb_get32(entry + PB_ENTRY_WIDTH));
        pb_put64(entry + PB_ENTRY_OFFSET, offset);
        if (size > table.size - offset)
            break;
        pb_put32(entry + PB_ENTRY_CRC, pb_crc32c(0, bytes + offset, size));
        offset += size;
    }
    pb_put64(bytes + PB_HEADER_FILE_BYTES, table.size);
    pb_put32(bytes + PB_HEADER_DIRECTORY_CRC, pb_crc32c(0, bytes + PB_HEADER_BYTES, directory));
    pb_put32(bytes + PB_HEADER_CRC, pb_crc32c(0, bytes, PB_HEADER_CRC));
}

/* Paths walked together must be those walked alone, however damaged the table. */
static void query_table(const fuzz_input *input, const pb_table *table) {
    uint32_t sites = pb_table_layout(table)->sites;
    pb_query queries[QUERIES];
    pb_answer answers[QUERIES];
    pb_site paths[QUERIES * CAPACITY], path[CAPACITY], next;
    for (uint32_t i = 0; i < QUERIES; i++)
        queries[i] = (pb_query){(input->format + i * 7) % (sites + 1), i * 41 % (sites + 1)};
    pb_table_paths(table, queries, QUERIES, answers, paths, CAPACITY);
    for (size_t i = 0; i < QUERIES; i++) {
        pb_site from = queries[i].from, to = queries[i].to;
        pb_answer answer = pb_table_path(table, from, to, path, CAPACITY);
        REQUIRE(answer.outcome == answers[i].outcome && answer.length == answers[i].length);
        for (size_t step = 0; step < answer.length && step < CAPACITY; step++)
            REQUIRE(path[step] < sites && path[step] == paths[i * CAPACITY + step]);
        REQUIRE(answer.outcome != PB_FOUND || pb_table_reach(table, from, to) == PB_FOUND);
        REQUIRE(pb_table_next(table, from, to, &next) != PB_FOUND || next < sites);
    }
}

/* However damaged the table, a live map on it ends each call, and names only its own sites. */
static void play_on_table(const fuzz_input *input, const pb_table *table) {
    const pb_layout *layout = pb_table_layout(table);
    pb_live *live;
    pb_live_searcher *searcher = NULL;
    pb_live_flow *flow = NULL;
    pb_site goal = 0, path[CAPACITY];
    if (!fuzz_succeeded(input, pb_live_from_table(table, NULL, &live, input->error)))
        return;
    fuzz_succeeded(input, pb_live_flow_create(live, &goal, 1, &flow, input->error));
    bool can_search = fuzz_succeeded(input, pb_live_searcher_create(live, &searcher, input->error));
    for (uint32_t i = 0; can_search && i < QUERIES; i++) {
        pb_site from = (input->format + i * 7) % (layout->sites + 1),
                to = i * 41 % (layout->sites + 1);
        pb_edit edit = {i * 13 % (layout->sites + 1), from, i % 2 ? INFINITY : 40.5 - 2 * i};
        pb_answer answer;
        fuzz_succeeded(input, pb_live_edit(live, &edit, 1, input->error));
        const pb_door *door = pb_live_door(live, i % 2);
        if (door)
            fuzz_succeeded(input, pb_live_set_door(live, door->name, i % 3, input->error));
        if (fuzz_succeeded(input, pb_live_path(searcher, from, to, i % 8, 0, path, CAPACITY,
                                               &answer, input->error)))
            for (size_t step = 0; step < answer.length && step < CAPACITY; step++)
                REQUIRE(path[step] < layout->sites);
        pb_site nearest = pb_table_nearest(table, from, to);
        REQUIRE(nearest == PB_NO_SITE || nearest < layout->sites);
        pb_table_line_cost(table, from, to);
    }
    pb_live_flow_destroy(flow);
    pb_live_searcher_destroy(searcher);
    pb_live_destroy(live);
}

void fuzz_tables(const fuzz_input *input) {
    enum { FLAGS = PB_TABLE_UNCHECKED | PB_TABLE_IN_METRES };
    if (!(input->options & UNSEALED))
        seal_table(input->file);
    pb_table table;
    pb_map *map;
    if (!fuzz_succeeded(input, pb_table_open_memory(&table, input->file.bytes, input->file.size,
                                                    input->options & FLAGS, input->error)))
        return;
    const pb_layout *layout = pb_table_layout(&table);
    for (pb_site site = 0; layout->ids && site < CAPACITY; site++) {
        pb_site found = pb_site_name(layout, site)
                            ? pb_name_site(layout, pb_site_name(layout, site))
                            : pb_node_site(layout, pb_site_id(layout, site));
        REQUIRE(found == PB_NO_SITE || found < layout->sites);
    }
    query_table(input, &table);
    play_on_table(input, &table);
    if (fuzz_succeeded(input, pb_map_from_table(&table, &map, input->error)))
        fuzz_use_map(input, map);
    pb_verify_report report = {.size = sizeof report};
    if (input->options & VERIFY)
        fuzz_succeeded(input, pb_table_verify(input->engine, &table, NULL, &report, input->error));
}

/* Between the triangles' corners, and the middles of their edges. */
static void query_mesh_table(const fuzz_input *input, const pb_mesh_table *table) {
    pb_mesh_info mesh = {.size = sizeof mesh};
    pb_mesh_table_describe(table, NULL, &mesh);
    pb_point from = mesh.low, points[CAPACITY];
    for (uint32_t i = 0, last = 0; i < QUERIES; i++) {
        uint32_t index = (input->format + i * 7) % (mesh.triangles + 1), corridor[CAPACITY];
        pb_answer answer = pb_mesh_table_corridor(table, last, index, corridor, CAPACITY);
        for (size_t step = 0; step < answer.length && step < CAPACITY; step++)
            REQUIRE(corridor[step] < mesh.triangles);
        unsigned edge;
        REQUIRE(pb_mesh_table_move(table, last, index, &edge) != PB_FOUND || edge <= PB_ARRIVED);
        pb_mesh_triangle triangle;
        pb_point to = mesh.high;
        if (pb_mesh_table_triangle(table, index, &triangle)) {
            pb_point a = triangle.corners[i % 3], b = triangle.corners[i % 2];
            to = (pb_point){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
        }
        answer = pb_mesh_table_path(table, from, to, i % 4 ? -1 : 100, points, CAPACITY);
        REQUIRE((answer.outcome == PB_FOUND) == (answer.length > 0));
        from = to;
        last = index;
    }
}

void fuzz_mesh_tables(const fuzz_input *input) {
    if (!(input->options & UNSEALED))
        seal_table(input->file);
    pb_mesh_table table;
    if (!fuzz_succeeded(
            input, pb_mesh_table_open_memory(&table, input->file.bytes, input->file.size,
                                             input->options & PB_TABLE_UNCHECKED, input->error)))
        return;
    query_mesh_table(input, &table);
    pb_verify_report report = {.size = sizeof report};
    if (input->options & VERIFY)
        fuzz_succeeded(input,
                       pb_mesh_table_verify(input->engine, &table, NULL, &report, input->error));
}

/* Returns the shard's table, which its fragments follow; or nothing, if the file is too short. */
static fuzz_bytes seal_shard(fuzz_bytes shard) {
    if (shard.size < PB_SHARD_HEADER_BYTES)
        return (fuzz_bytes){0};
    uint8_t *header = shard.bytes, *list = header + PB_SHARD_HEADER_BYTES;
    size_t left = shard.size - PB_SHARD_HEADER_BYTES;
    size_t list_bytes = (size_t)pb_get32(header + PB_SHARD_PIECES) * 4;
    fuzz_bytes table = {0};
    if (list_bytes <= left && pb_get64(header + PB_SHARD_TABLE_BYTES) <= left - list_bytes) {
        table = (fuzz_bytes){list + list_bytes, pb_get64(header + PB_SHARD_TABLE_BYTES)};
        seal_table(table);
        pb_put32(header + PB_SHARD_PIECES_CRC, pb_crc32c(0, list, list_bytes));
        pb_put32(header + PB_SHARD_TABLE_CRC, pb_crc32c(0, table.bytes, table.size));
        left -= list_bytes + table.size;
        for (uint64_t size; left >= PB_FRAGMENT_ORDER; left -= size) {
            uint8_t *fragment = shard.bytes + shard.size - left;
            size = pb_get64(fragment + PB_JOURNAL_SIZE);
            if (size < PB_FRAGMENT_ORDER || size > left)
                break;
            pb_entry_seal(fragment, pb_get32(fragment + PB_JOURNAL_JOB),
                          pb_get64(header + PB_SHARD_FINGERPRINT));
        }
    }
    pb_put32(header + PB_SHARD_HEADER_CRC, pb_crc32c(0, header, PB_SHARD_HEADER_CRC));
    return table;
}

/* Bakes the shard's map, with the shard's fragments as a checkpoint. */
static pb_status resume(const fuzz_input *input, fuzz_bytes table) {
    static const char signature[8] = "\x89PBC\r\n\x1a\n";
    pb_table opened;
    pb_map *map = NULL;
    pb_status status = pb_table_open_memory(&opened, table.bytes, table.size, 0, input->error);
    if (status == PB_OK)
        status = pb_map_from_table(&opened, &map, input->error);
    if (status != PB_OK)
        return status;
    uint8_t *start = table.bytes + table.size - sizeof signature;
    memcpy(start, signature, sizeof signature);
    sandbox_write("out.pbt.checkpoint",
                  (fuzz_bytes){start, input->file.size - (size_t)(start - input->file.bytes)});
    status = pb_bake_file(input->engine, map, NULL, sandbox_path("out.pbt"), NULL, input->error);
    remove(sandbox_path("out.pbt.checkpoint"));
    pb_map_destroy(map);
    return status;
}

static pb_status merge(const fuzz_input *input) {
    static const char *const names[] = {"first.shard", "second.shard"};
    char output[4300];
    sandbox_save(input, names[0]);
    snprintf(output, sizeof output, "%s", sandbox_path("out.pbt"));
    return pb_merge_shards(input->engine, names, input->second.bytes ? 2 : 1, output, NULL,
                           input->error);
}

void fuzz_shards(const fuzz_input *input) {
    if (input->format % 4 == 2) {
        fuzz_sweep_checkpoint(input);
        return;
    }
    fuzz_bytes table = {0};
    if (!(input->options & UNSEALED)) {
        table = seal_shard(input->file);
        seal_shard(input->second);
    }
    if (!fuzz_succeeded(input,
                        input->format % 2 && table.size ? resume(input, table) : merge(input)))
        return;
    pb_table made;
    REQUIRE(pb_table_open(&made, sandbox_path("out.pbt"), 0, input->error) == PB_OK);
    query_table(input, &made);
    pb_table_close(&made);
}
