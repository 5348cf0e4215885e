/* Recast's pipeline, for C. Its axes have y up, and start at the level's least corner. */
#ifndef PB_MESH_GEOMETRY_RECAST_H
#define PB_MESH_GEOMETRY_RECAST_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PB_RECAST_CORNERS = 6,   /* the most that a polygon has */
    PB_RECAST_NONE = 0xffff, /* a corner past its last, or the neighbour at a wall */
    PB_RECAST_AREAS = 63,    /* area 0 is too steep to walk on */
    PB_RECAST_BLOCKED = 63,  /* wins over any floor that it lies on, and is then taken away */
    PB_RECAST_MOST_LAYERS = 8000,
};

typedef struct pb_recast_level {
    float *corners; /* nine for each triangle */
    uint8_t *areas;
    int triangle_count;
    float cell_width, cell_height;
    int columns, rows, layers;
    int radius, height, climb;         /* in cells */
    pb_status (*check)(void *context); /* between the stages; a failure ends the work */
    void *context;
} pb_recast_level;

typedef struct pb_recast_mesh {
    uint32_t polygon_count;
    const uint16_t *vertices; /* x, y and z, in cells */
    const uint16_t *polygons; /* PB_RECAST_CORNERS vertices, and as many neighbours */
    const uint8_t *areas;
    /* Four for each polygon, of which two give its first sample and their number. The samples are
     * its corners, and then further points of the surface, as x, y and z. */
    const uint32_t *details;
    const float *samples;
    void *owners[2];
} pb_recast_mesh;

enum { PB_RECAST_STAGES = 4 };

/* Returns PB_ERR_LIMIT if Recast can't take the level, or PB_ERR_MEMORY. Free the zeroed mesh on
 * failure too. */
pb_status pb_recast_run(const pb_recast_level *level, pb_recast_mesh *mesh);
void pb_recast_free(pb_recast_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
