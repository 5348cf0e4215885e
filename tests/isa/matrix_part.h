/* The dense matrices' part of the instruction-set check. */
#ifndef TESTS_ISA_MATRIX_PART_H
#define TESTS_ISA_MATRIX_PART_H

#include <pathbake/matrix.h>

#include "matrix/names.h"

#include "base/crc32c.h"

static bool hash_matrices(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    enum { MANY = 150, FEW = 70 };
    static double values[MANY * MANY];
    pb_site sites[MANY];
    for (uint32_t i = 0; i < MANY; i++)
        sites[i] = i * 7919 % pb_map_layout(map)->sites;
    pb_matrix_options options = {.size = sizeof options,
                                 .sources = sites,
                                 .targets = sites,
                                 .target_count = MANY,
                                 .scale = 1};
    for (options.method = PB_MATRIX_LANES; pb_matrix_method_name(options.method);
         options.method++) {
        pb_matrix_report report = {.size = sizeof report};
        options.type = (pb_dtype)((pb_map_layout(map)->sites + options.method) % 4);
        options.source_count = pb_map_layout(map)->sites % 3 ? MANY : FEW;
        pb_status status =
            pb_matrix_fill(engine, map, &options, values, sizeof values, &report, NULL);
        if (status != PB_OK && status != PB_ERR_LIMIT) /* a narrow type may be refused */
            return false;
        *hash = pb_crc32c(*hash + status, values, report.bytes);
    }
    return true;
}

#endif
