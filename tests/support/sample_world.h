/* Worlds for tests. Every call asserts that it succeeds. */
#ifndef TESTS_SUPPORT_SAMPLE_WORLD_H
#define TESTS_SUPPORT_SAMPLE_WORLD_H

#include <pathbake/generate.h>

#define WORLD_BOX(x0, y0, x1, y1) ((pb_point[]){{x0, y0, 0}, {x1, y0, 0}, {x1, y1, 0}, {x0, y1, 0}})

pb_world *planned_world(const pb_world_plan *plan);
pb_world *generated_world(pb_world_kind kind, uint64_t seed, uint32_t width, uint32_t height,
                          uint32_t buildings);

/* What no generator makes, in 30 x 30: spiky rooms with exits of any width or none, thin walls on
 * whole units, and obstacles that overlap them and each other. */
pb_world *cluttered_world(uint64_t seed);

/* A random place where an agent of this radius can stand. */
pb_point walkable_point(const pb_world *world, double radius, uint64_t *dice);

#endif
