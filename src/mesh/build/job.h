/* The making of one mesh: its lattice, and the stages that every kind of floor goes through. */
#ifndef PB_MESH_BUILD_JOB_H
#define PB_MESH_BUILD_JOB_H

#include <pathbake/mesh_build.h>

#include "mesh/build/contours.h"

typedef struct pb_mesh_job pb_mesh_job;

/* Something that has a floor. */
typedef struct pb_floor_source {
    const void *owner;
    pb_point low, high;
    /* Sets the job's outline. It may use the job's PSLG and triangles on the way. */
    pb_status (*trace)(pb_mesh_job *job);
    /* The rest are NULL unless the floor has area costs. The first adds their borders to the PSLG.
     * The last, which may be NULL even so, says whether a wall without thickness is on an edge. */
    void (*add_borders)(pb_mesh_job *job);
    double (*cost_at)(const pb_mesh_job *job, pb_point point);
    bool (*has_wall)(const pb_mesh_job *job, pb_point from, pb_point to);
} pb_floor_source;

struct pb_mesh_job {
    pb_floor_source source;
    pb_mesh_build_options options;
    int exponent;               /* a unit of the lattice is 10^-exponent */
    int64_t centre_x, centre_y; /* in such units */
    pb_pslg pslg;
    pb_triangulation triangles;
    pb_contours outline;
    pb_mesh *mesh;
    pb_error fault; /* of a stage that has more to say than its status */
};

/* A point must be within the source's bounds. */
pb_lattice_point pb_job_to_lattice(const pb_mesh_job *job, pb_point point);
pb_point pb_job_from_lattice(const pb_mesh_job *job, pb_lattice_point vertex);

/* Replaces the triangles with those of the PSLG, which it clears. */
pb_status pb_job_triangulate(pb_mesh_job *job);

pb_status pb_build_mesh(pb_engine *engine, const pb_floor_source *source,
                        const pb_mesh_build_options *options, pb_mesh **mesh, pb_error *error);

/* Fills in what is not given, and refuses what is out of range. */
pb_status pb_choose_build_options(const pb_mesh_build_options *given,
                                  pb_mesh_build_options *options, pb_error *error);

#endif
