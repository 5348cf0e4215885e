/* Guides a fleet by one table of cut labels, which serves every goal. */
#include "guide.h"

#include <stdlib.h>

#include <pathbake/bake.h>

struct guide {
    pb_table table;
};

guide *guide_open(const pb_map *map, const char *path, pb_error *error) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CUTS;
    options.purpose = PB_FOR_COSTS;
    guide *own = calloc(1, sizeof *own);
    pb_engine *engine = NULL;
    const bool baked = own && pb_engine_create(NULL, &engine, error) == PB_OK &&
                       pb_bake_file(engine, map, &options, path, NULL, error) == PB_OK;
    pb_engine_destroy(engine);
    if (baked && pb_table_open(&own->table, path, 0, error) == PB_OK)
        return own;
    free(own);
    return NULL;
}

void guide_close(guide *own) {
    if (own)
        pb_table_close(&own->table);
    free(own);
}

void guide_costs(guide *own, const pb_query *queries, size_t count, double *costs) {
    pb_table_costs(&own->table, queries, count, costs);
}
