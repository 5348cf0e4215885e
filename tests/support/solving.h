/* Solvers for tests. Every call asserts that it succeeds. */
#ifndef TESTS_SUPPORT_SOLVING_H
#define TESTS_SUPPORT_SOLVING_H

#include <pathbake/solver.h>

/* The defaults, with paths. */
pb_solver_options path_options(pb_algorithm algorithm);

/* From the table if it is not NULL, or else from the map. */
pb_solver *make_solver(pb_engine *engine, const pb_map *map, const pb_table *table,
                       const pb_solver_options *options);

pb_solver_info info_of(const pb_solver *solver);
pb_answer_detail detail_of(const pb_solver *solver, size_t index);
pb_answer solve_one(pb_solver *solver, pb_site from, pb_site to);

/* A grid whose rows each end in a newline: # is blocked, . costs 1, and a digit costs itself. Takes
 * NULL for the default options. */
pb_map *drawn_map(const char *rows, const pb_map_options *options);

/* A grid whose cells all cost 1. */
pb_map *wall_free_map(uint32_t width, uint32_t height);

/* A square grid with a fifth of its cells blocked, and the rest costing 1 to `terrains`. */
pb_map *scattered_map(uint64_t seed, uint32_t side, uint32_t terrains);

void fill_queries(uint64_t seed, const pb_map *map, pb_query *queries, size_t count);

#endif
