/* The baker against the verifier, and its bytes against themselves. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "map/map.h"
#include "support/baked.h"
#include "support/sample_map.h"
#include "support/seeds.h"

static void check_samples(uint64_t first_seed, unsigned count, uint32_t max_side, uint32_t goals) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        sample_map *sample = sample_map_random(seed, max_side);
        pb_optimize goal = seed % 4 == 3 ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE;
        if (sample->map->nodes) {
            baked table = bake_with(engine, sample->map, goal, false);
            assert_table_is_exact(&table.table, sample->map, goals, sample->description);
            baked_free(&table);
        }
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

Test(bake, is_exact_for_all_pairs_of_small_maps) {
    check_samples(0, 250, 14, 1000);
}

/* These are large enough to be contracted, several times over. */
Test(bake, is_exact_on_larger_maps) {
    check_samples(1000, TRIED(90), 80, 20);
}

static void assert_same_bytes(const baked *expected, const sample_map *sample, unsigned threads,
                              pb_isa isa, bool wide) {
    pb_engine *engine = make_engine(threads, isa);
    baked table = bake_on(engine, sample->map, wide);
    cr_assert(table.size == expected->size && !memcmp(table.bytes, expected->bytes, table.size),
              "%s: %u threads, %s, wide %d", sample->description, threads, pb_isa_name(isa), wide);
    baked_free(&table);
    pb_engine_destroy(engine);
}

Test(bake, gives_the_same_bytes_at_any_thread_count_and_lane_width_on_any_instruction_set) {
    static const unsigned threads[] = {2, 3, 8, 33};
    for (uint64_t seed = 2000; seed < 2000 + TRIED(18); seed++) {
        sample_map *sample = sample_map_random(seed, 64);
        baked expected = bake_plainly(sample->map);
        for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
            assert_same_bytes(&expected, sample, threads[i], PB_ISA_AUTO, false);
        for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++)
            for (int wide = 0; wide < 2 && pb_isa_available(isa); wide++)
                assert_same_bytes(&expected, sample, 1, isa, wide);
        baked_free(&expected);
        sample_map_destroy(sample);
    }
}
