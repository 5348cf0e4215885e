/* All of the pathbake library. A program that only queries tables needs just runtime.h. */
#ifndef PATHBAKE_PATHBAKE_H
#define PATHBAKE_PATHBAKE_H

#include <pathbake/array_file.h>
#include <pathbake/bake.h>
#include <pathbake/blockers.h>
#include <pathbake/chase.h>
#include <pathbake/draw.h>
#include <pathbake/engine.h>
#include <pathbake/field.h>
#include <pathbake/flock.h>
#include <pathbake/flood.h>
#include <pathbake/flood_repair.h>
#include <pathbake/flow.h>
#include <pathbake/generate.h>
#include <pathbake/hybrid.h>
#include <pathbake/map.h>
#include <pathbake/map_edit.h>
#include <pathbake/map_file.h>
#include <pathbake/map_write.h>
#include <pathbake/matrix.h>
#include <pathbake/mesh.h>
#include <pathbake/mesh_build.h>
#include <pathbake/mesh_file.h>
#include <pathbake/mesh_graph.h>
#include <pathbake/particle_simulation.h>
#include <pathbake/particles.h>
#include <pathbake/placement.h>
#include <pathbake/point.h>
#include <pathbake/query.h>
#include <pathbake/query_file.h>
#include <pathbake/reading.h>
#include <pathbake/route.h>
#include <pathbake/rules.h>
#include <pathbake/runtime.h>
#include <pathbake/seed_file.h>
#include <pathbake/simulate.h>
#include <pathbake/solver.h>
#include <pathbake/states.h>
#include <pathbake/status.h>
#include <pathbake/sweep.h>
#include <pathbake/trek.h>
#include <pathbake/verify.h>
#include <pathbake/world.h>
#include <pathbake/world_file.h>

#endif
