/* The influence fields' part of the instruction-set check. */
#ifndef TESTS_ISA_FIELD_PART_H
#define TESTS_ISA_FIELD_PART_H

#include <stdlib.h>

#include "base/crc32c.h"
#include "support/sample_sources.h"

static bool hash_field(pb_engine *engine, const pb_map *map, uint32_t *hash) {
    enum { SOURCES = 30 };
    size_t sites = pb_map_layout(map)->sites;
    uint64_t seed = sites;
    pb_source sources[SOURCES];
    for (size_t i = 0; i < SOURCES; i++)
        sources[i] = sample_source(&seed, 48, 48, i % 10 ? 8 : 500);
    pb_field *field;
    pb_status status = pb_field_create(engine, map, sources, SOURCES, NULL, &field, NULL);
    if (status != PB_OK) /* not every sample graph has coordinates */
        return status == PB_ERR_ARGUMENT && pb_map_layout(map)->kind == PB_MAP_GRAPH;
    float *floats = calloc(sites, sizeof *floats);
    bool ran = pb_field_compute(engine, map, sources, SOURCES, NULL, floats, NULL) == PB_OK;
    for (size_t id = 0; id < SOURCES / 2; id++)
        ran = ran && pb_field_move(field, id, sources[id].y, sources[id].x, NULL) == PB_OK;
    if (ran) {
        *hash = pb_crc32c(*hash, floats, sites * sizeof *floats);
        *hash = pb_crc32c(*hash, pb_field_values(field), sites * sizeof(double));
    }
    free(floats);
    pb_field_destroy(field);
    return ran;
}

#endif
