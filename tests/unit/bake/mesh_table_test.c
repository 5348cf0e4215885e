/* Tables of meshes: their moves, their codings, stored files, and bytes that are damaged. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/mesh_bake.h>
#include <stdlib.h>

#include "runtime/mesh/table.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_mesh.h"

typedef struct baked_mesh {
    void *bytes;
    size_t size;
    pb_mesh_table table;
} baked_mesh;

static baked_mesh bake_mesh(const pb_mesh *mesh, pb_mesh_coding coding, unsigned threads) {
    pb_engine *engine = make_engine(threads, PB_ISA_AUTO);
    pb_mesh_bake_options options = {
        .size = sizeof options, .coding = coding, .method = PB_TABLE_MOVES};
    baked_mesh made;
    cr_assert_eq(pb_mesh_bake_memory(engine, mesh, &options, &made.bytes, &made.size, NULL, NULL),
                 PB_OK);
    cr_assert_eq(pb_mesh_table_open_memory(&made.table, made.bytes, made.size, 0, NULL), PB_OK);
    pb_engine_destroy(engine);
    return made;
}

static uint64_t wrong_moves(const pb_mesh_table *table) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    pb_verify_options options = {sizeof options, PB_VERIFY_ALL, 0};
    pb_verify_report report = {.size = sizeof report};
    cr_assert_eq(pb_mesh_table_verify(engine, table, &options, &report, NULL), PB_OK);
    pb_engine_destroy(engine);
    return report.wrong;
}

/* Follows the moves by hand, and compares each with the other table's and with the corridor. */
static bool moves_arrive(const baked_mesh *one, const baked_mesh *other, const pb_mesh *mesh,
                         uint32_t from, uint32_t to) {
    enum { ROOM = 256 };
    uint32_t corridor[ROOM];
    pb_answer answer = pb_mesh_table_corridor(&one->table, from, to, corridor, ROOM);
    pb_mesh_triangle at, goal;
    pb_mesh_table_triangle(&one->table, from, &at);
    pb_mesh_table_triangle(&one->table, to, &goal);
    if (pb_mesh_face(mesh, at.face).component != pb_mesh_face(mesh, goal.face).component)
        return answer.outcome == PB_NO_PATH;
    for (uint32_t step = 0; step < answer.length && corridor[step] == from; step++) {
        unsigned edge, other_edge;
        if (pb_mesh_table_move(&one->table, from, to, &edge) != PB_FOUND ||
            pb_mesh_table_move(&other->table, from, to, &other_edge) != PB_FOUND ||
            edge != other_edge || !pb_mesh_table_triangle(&one->table, from, &at))
            return false;
        if (edge == PB_ARRIVED)
            return from == to && step + 1 == answer.length;
        from = at.neighbours[edge];
    }
    return false;
}

Test(mesh_table, moves_never_loop_in_either_coding_on_any_threads) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        pb_mesh *mesh = sample_mesh(seed, 9, PB_UP_FLAT);
        baked_mesh runs = bake_mesh(mesh, PB_MESH_CODING_RUNS, 1);
        baked_mesh pairs = bake_mesh(mesh, PB_MESH_CODING_PAIRS, 1), usual = bake_mesh(mesh, 0, 3);
        const baked_mesh *smaller = runs.size < pairs.size ? &runs : &pairs;
        cr_assert_eq(usual.size, smaller->size);
        cr_assert_arr_eq(usual.bytes, smaller->bytes, usual.size);
        uint32_t count = mesh_info_of(mesh).triangles;
        for (uint32_t pair = 0; pair < count * count; pair++)
            if (!moves_arrive(&runs, &pairs, mesh, pair / count, pair % count))
                cr_assert_fail("seed %u, from %u to %u", (unsigned)seed, pair / count,
                               pair % count);
        cr_assert_eq(wrong_moves(&usual.table), 0);
        pb_bake_free(runs.bytes);
        pb_bake_free(pairs.bytes);
        pb_bake_free(usual.bytes);
        pb_mesh_destroy(mesh);
    }
}

Test(mesh_table, verifying_finds_a_loop) {
    pb_mesh *mesh = drawn_mesh("...\n");
    baked_mesh made = bake_mesh(mesh, PB_MESH_CODING_PAIRS, 1);
    uint32_t corridor[6];
    pb_mesh_place from, to;
    pb_mesh_table_locate(&made.table, (pb_point){0, 0.5, 0}, 0, &from);
    pb_mesh_table_locate(&made.table, (pb_point){3, 0.5, 0}, 0, &to);
    cr_assert_geq(
        pb_mesh_table_corridor(&made.table, from.triangle, to.triangle, corridor, 6).length, 4);
    unsigned onwards, back;
    pb_mesh_table_move(&made.table, corridor[1], to.triangle, &onwards);
    pb_mesh_table_move(&made.table, corridor[1], from.triangle, &back);
    uint32_t pair = to.triangle * 6 + corridor[1];
    uint8_t *pairs = (uint8_t *)pb_baked_mesh_of(&made.table)->moves.pairs;
    pairs[pair / 4] ^= (uint8_t)((onwards ^ back) << pair % 4 * 2);
    cr_expect_geq(wrong_moves(&made.table), 2);
    cr_expect_eq(pb_mesh_table_path(&made.table, from.point, to.point, 0, NULL, 0).outcome,
                 PB_BAD_TABLE);
    pb_bake_free(made.bytes);
    pb_mesh_destroy(mesh);
}

/* tests/tables/README.md shows the meshes. */
Test(mesh_table, opens_version_1_files) {
    pb_mesh_table table;
    pb_mesh_table_info info = {.size = sizeof info};
    pb_point points[3] = {[2] = {-1, -1, -1}};
    cr_assert_eq(
        pb_mesh_table_open(&table, PB_SOURCE_DIR "/tests/tables/v1-mesh-pairs.pbt", 0, NULL),
        PB_OK);
    pb_mesh_table_describe(&table, &info, NULL);
    pb_answer answer =
        pb_mesh_table_path(&table, (pb_point){0, 0, 1}, (pb_point){8, 3, 1}, 0.1, points, 2);
    cr_expect(info.coding == PB_MESH_CODING_PAIRS && answer.length == 3 &&
              wrong_moves(&table) == 0);
    cr_expect_float_eq(answer.cost, 4 + 5, 1e-12);
    cr_expect(points[1].x == 4 && points[1].y == 0 && points[1].z == 1 && points[2].x == -1);
    pb_mesh_table_close(&table);

    const char *path = PB_SOURCE_DIR "/tests/tables/v1-mesh-runs.pbt";
    cr_assert_eq(pb_mesh_table_open(&table, path, 0, NULL), PB_OK);
    pb_mesh_table_describe(&table, &info, NULL);
    answer = pb_mesh_table_path(&table, (pb_point){0, 0, 0}, (pb_point){40, 1, 0}, 0, NULL, 0);
    cr_expect(info.coding == PB_MESH_CODING_RUNS && answer.length == 2 && wrong_moves(&table) == 0);
    cr_expect_float_eq(answer.cost, sqrt(1601), 1e-12);
    pb_mesh_table_close(&table);

    pb_table other;
    cr_expect_eq(pb_table_open(&other, path, 0, NULL), PB_ERR_FORMAT);
    path = PB_SOURCE_DIR "/tests/tables/v1-plain.pbt";
    cr_expect(pb_mesh_table_open(&table, path, 0, NULL) == PB_ERR_FORMAT &&
              !pb_is_mesh_table_file(path));
    cr_expect_neq(pb_mesh_table_path(&table, points[0], points[1], -1, NULL, 0).outcome, PB_FOUND);
}

/* Under ASan this also shows that no query reads out of bounds. */
Test(mesh_table, damage_is_refused_or_else_harmless) {
    unsigned noticed = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        pb_mesh *mesh = sample_mesh(seed + 2, 4, seed % 2 ? PB_UP_Z : PB_UP_FLAT);
        baked_mesh made = bake_mesh(mesh, seed / 2 ? PB_MESH_CODING_RUNS : PB_MESH_CODING_PAIRS, 1);
        uint64_t dice = seed;
        pb_point places[8], points[4];
        for (size_t i = 0; i < 8; i++)
            places[i] = sample_spot(&dice, mesh).point;
        for (uint8_t *at = made.bytes; at < (uint8_t *)made.bytes + made.size; at++) {
            uint8_t flip = (uint8_t)(1 << random_below(&dice, 8));
            pb_mesh_table table;
            *at ^= flip;
            if (pb_mesh_table_open_memory(&table, made.bytes, made.size, 0, NULL) == PB_OK)
                cr_assert_fail("damage at %td passed", at - (uint8_t *)made.bytes);
            pb_mesh_table_open_memory(&table, made.bytes, made.size, PB_TABLE_UNCHECKED, NULL);
            for (size_t i = 0; i < 8; i++)
                noticed +=
                    pb_mesh_table_path(&table, places[i], places[7 - i], 2, points, 4).outcome ==
                    PB_BAD_TABLE;
            *at ^= flip;
        }
        pb_bake_free(made.bytes);
        pb_mesh_destroy(mesh);
    }
    cr_expect_gt(noticed, 0);
}

Test(mesh_table, a_bake_keeps_to_the_memory_limit) {
    pb_mesh *mesh = sample_mesh(1, 12, PB_UP_FLAT);
    for (size_t limit = 1 << 12; limit <= 1 << 22; limit <<= 5) {
        pb_engine *engine = make_limited_engine(2, PB_ISA_AUTO, limit);
        void *bytes;
        size_t size;
        pb_mesh_bake_options options = {.size = sizeof options, .method = PB_TABLE_MOVES};
        cr_expect_eq(pb_mesh_bake_memory(engine, mesh, &options, &bytes, &size, NULL, NULL),
                     limit < 1 << 22 ? PB_ERR_MEMORY : PB_OK);
        pb_bake_free(bytes);
        pb_engine_destroy(engine);
    }
    pb_mesh_destroy(mesh);
}
