/* Shortest paths in a world by a plain visibility graph. It takes only the list of walls from the
 * library, and tests every link against every wall. */
#ifndef TESTS_SUPPORT_SIGHT_ORACLE_H
#define TESTS_SUPPORT_SIGHT_ORACLE_H

#include <pathbake/world.h>

typedef struct sight_oracle sight_oracle;

/* Its nodes ring each wall's ends, and lie up to 4 % further out than `radius`, which is above 0.
 * So its paths are all legal, but it may miss a gap that is only just wide enough. */
sight_oracle *sight_oracle_make(const pb_world *world, double radius);
void sight_oracle_free(sight_oracle *oracle);

/* Infinite if it finds no path. */
double sight_oracle_length(sight_oracle *oracle, pb_point from, pb_point to);

/* How near segment a-b comes to any wall; 0 if it crosses one. */
double wall_clearance(const pb_world *world, pb_point a, pb_point b);

#endif
