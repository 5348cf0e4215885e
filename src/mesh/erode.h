/* Shrinks a 3D mesh by an agent's radius, floor by floor. */
#ifndef PB_MESH_ERODE_H
#define PB_MESH_ERODE_H

#include <pathbake/engine.h>
#include <pathbake/mesh.h>

/* Sets *eroded to what lies, as seen from above, at least `radius` from every wall of its own
 * floor; that includes all that lies 1.02 radii from them. The engine may be NULL. Returns
 * PB_ERR_LIMIT, PB_ERR_MEMORY or PB_ERR_CANCELLED. */
pb_status pb_mesh_erode(pb_engine *engine, const pb_mesh *mesh, double radius, pb_mesh **eroded,
                        pb_error *error);

/* Returns PB_ERR_ARGUMENT unless it is from 0 to PB_MAX_COORDINATE. */
pb_status pb_check_agent_radius(double radius, pb_error *error);

#endif
