/* Tables baked in memory, for tests. Every call asserts that it succeeds. */
#ifndef TESTS_SUPPORT_BAKED_H
#define TESTS_SUPPORT_BAKED_H

#include <pathbake/bake.h>

typedef struct baked {
    void *bytes;
    size_t size;
    pb_table table;
    pb_bake_report report;
} baked;

pb_engine *make_engine(unsigned threads, pb_isa isa);
pb_engine *make_limited_engine(unsigned threads, pb_isa isa, size_t max_memory);
baked bake_as(pb_engine *engine, const pb_map *map, const pb_bake_options *options);
baked bake_by(pb_engine *engine, const pb_map *map, pb_table_method method);

/* These bake first moves. */
baked bake_on(pb_engine *engine, const pb_map *map, bool wide_lanes);
baked bake_with(pb_engine *engine, const pb_map *map, pb_optimize goal, bool wide_lanes);
baked bake_for(const pb_map *map, pb_optimize goal); /* on one thread */
baked bake_plainly(const pb_map *map);
void baked_free(baked *table);

/* Compares every node's reach and next move with the verifier's, and some costs, whole paths,
 * turning points and cursors, for about `goals` goals. */
void assert_table_is_exact(const pb_table *table, const pb_map *map, uint32_t goals,
                           const char *what);

#endif
