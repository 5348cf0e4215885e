/* Shows that every instruction set gives the same bytes, here and on other CPUs: each part's output
 * on seeded maps must have the hash written below. A plain program, so that it also runs
 * cross-compiled under qemu, and with AVX-512 emulated.
 *
 *     isa-check [ISA]     that instruction set, which must be available; or all that are */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <pathbake/bake.h>

#include "base/crc32c.h"
#include "isa/field_part.h"
#include "isa/flock_part.h"
#include "isa/flood_part.h"
#include "isa/matrix_part.h"
#include "isa/particle_part.h"
#include "support/sample_map.h"

static bool hash_tables(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    static const pb_table_method methods[] = {PB_TABLE_MOVES, PB_TABLE_MOVES, PB_TABLE_CUTS,
                                              PB_TABLE_CORNERS};
    for (size_t variant = 0; variant < sizeof methods / sizeof *methods; variant++) {
        void *bytes;
        size_t size;
        pb_table table;
        options.method = methods[variant];
        options.wide_lanes = variant == 1;
        options.optimize =
            variant == 1 && pb_map_layout(map)->sites % 2 ? PB_OPTIMIZE_SPEED : PB_OPTIMIZE_SIZE;
        pb_status status = pb_bake_memory(engine, map, &options, &bytes, &size, NULL, NULL);
        if (status != PB_OK) /* corners take only some maps */
            return status == PB_ERR_ARGUMENT && options.method == PB_TABLE_CORNERS;
        bool opened = pb_table_open_memory(&table, bytes, size, 0, NULL) == PB_OK;
        /* Not the header, whose own checksum would cancel out of a CRC. */
        *hash = pb_crc32c(*hash, (const char *)bytes + 32, size - 32);
        for (pb_site from = 0, sites = pb_map_layout(map)->sites; from < sites; from += 7) {
            pb_answer answer = pb_table_path(&table, from, sites - 1 - from, NULL, 0);
            *hash = pb_crc32c(*hash, &answer, sizeof answer);
        }
        pb_bake_free(bytes);
        if (!opened)
            return false;
    }
    return true;
}

static const struct part {
    const char *name;
    bool (*hash)(pb_engine *engine, const pb_map *map, uint32_t *hash);
    unsigned samples, max_side;
    uint32_t expected;
} parts[] = {
    {"tables", hash_tables, 24, 48, 0x72a3e52c},
    {"fields", hash_field, 48, 48, 0x93f63a2d},
    {"floods", hash_floods, 60, 32, 0x54f697d6},
    {"matrices", hash_matrices, 24, 20, 0x59d6ee0e},
    {"flocks", hash_flock, 24, 20, 0x8c64d5a4},
    {"particles", hash_particles, 24, 20, 0x46e38dfc},
    {"surfaces", hash_surfaces, 16, 32, 0xdaf1c7f3},
};

static bool check_part(const struct part *part, pb_isa isa) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.isa = isa;
    options.threads = 2;
    pb_engine *engine = NULL;
    bool ran = pb_engine_create(&options, &engine, NULL) == PB_OK;
    uint32_t hash = 0;
    for (uint64_t seed = 0; seed < part->samples && ran; seed++) {
        sample_map *sample = sample_map_random(seed, part->max_side);
        ran = part->hash(engine, sample->map, &hash);
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
    bool right = ran && hash == part->expected;
    printf("%s, %s: %s (hash %#" PRIx32 ")\n", pb_isa_name(isa), part->name,
           right ? "right"
           : ran ? "WRONG"
                 : "FAILED TO RUN",
           hash);
    return right;
}

int main(int argc, char **argv) {
    unsigned passed = 0, failed = 0, skipped = 0;
    for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
        if (argc > 1 && strcmp(argv[1], pb_isa_name(isa)) != 0)
            continue;
        for (const struct part *part = parts; part < parts + sizeof parts / sizeof *parts; part++) {
            if (argc == 1 && !pb_isa_available(isa))
                skipped++;
            else if (check_part(part, isa))
                passed++;
            else
                failed++;
        }
    }
    printf("%u passed, %u failed, %u skipped\n", passed, failed, skipped);
    return failed || !passed;
}
