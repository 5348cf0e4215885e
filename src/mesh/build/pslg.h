/* A planar straight-line graph (PSLG): distinct vertices and the segments between them, from which
 * a triangulation is made. */
#ifndef PB_MESH_BUILD_PSLG_H
#define PB_MESH_BUILD_PSLG_H

#include "base/hash_table.h"
#include "base/list.h"
#include "mesh/build/lattice.h"
#include "mesh/serial.h"

typedef struct pb_pslg_segment {
    uint32_t from, to;
    int32_t winding; /* how much higher the winding number is on its left than on its right */
} pb_pslg_segment;

/* After a failure nothing more is added, so `status` need only be read at the end. */
typedef struct pb_pslg {
    pb_worker *worker; /* or NULL */
    size_t most;       /* vertices, and segments: past it the status is PB_ERR_LIMIT */
    pb_status status;
    pb_list vertices; /* pb_lattice_point */
    pb_list segments; /* pb_pslg_segment */
    pb_hash_table vertex_table;
} pb_pslg;

/* Frees what it holds, and leaves it empty and ready for use. */
void pb_pslg_clear(pb_pslg *pslg);

/* The vertex's index, after adding it if it is new. */
uint32_t pb_pslg_add_vertex(pb_pslg *pslg, pb_lattice_point vertex);

/* A segment from a vertex to itself is left out. */
void pb_pslg_add_segment(pb_pslg *pslg, uint32_t from, uint32_t to, int32_t winding);

/* Adds a closed loop that winds once around what is on its left. */
void pb_pslg_add_loop(pb_pslg *pslg, const pb_lattice_point *vertices, size_t count);

/* Bends the segments through the vertices that they miss by a rounding error, so that a wall which
 * was meant to end on another does. */
pb_status pb_pslg_close_gaps(pb_pslg *pslg);

/* Splits the segments until none crosses another, moving none by more than 0.71 of a unit. */
pb_status pb_pslg_untangle(pb_pslg *pslg);

#endif
