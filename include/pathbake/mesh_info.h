/* What describes a navigation mesh, whether it is in memory (mesh.h) or baked (mesh_table.h). */
#ifndef PATHBAKE_MESH_INFO_H
#define PATHBAKE_MESH_INFO_H

#include <pathbake/point.h>
#include <pathbake/status.h>

#define PB_NO_FACE UINT32_MAX
#define PB_NO_LINK UINT32_MAX
#define PB_MAX_MESH_CORNERS (1u << 28) /* of all faces together; also the most vertices */
#define PB_MAX_FACE_CORNERS 1024
#define PB_MAX_COORDINATE 1e15

/* The axis that points up. Floors of a 3D mesh may lie above one another; faces of a flat one may
 * not. */
typedef enum pb_up {
    PB_UP_FLAT = 0, /* places are x,y, and z is ignored */
    PB_UP_Y = 1,
    PB_UP_Z = 2,
} pb_up;

typedef struct pb_mesh_info {
    size_t size;
    pb_up up;
    uint32_t vertices; /* after welding, and without those that no face uses */
    uint32_t faces;
    uint32_t corners;   /* of all faces together */
    uint32_t triangles; /* that the faces divide into */
    uint32_t components;
    pb_point low, high; /* the box around the vertices */
    double area;        /* as seen from above */
    uint32_t links;
    bool has_costs; /* some face's cost is not 1 */
} pb_mesh_info;

#endif
