/* Distinct dots and the strokes between them: what a triangulation is made from. */
#ifndef PB_MESH_BUILD_SKETCH_H
#define PB_MESH_BUILD_SKETCH_H

#include <pathbake/engine.h>

#include "base/list.h"
#include "mesh/build/lattice.h"

typedef struct pb_stroke {
    uint32_t from, to;
    int32_t winding; /* how much higher the winding number is on its left than on its right */
} pb_stroke;

/* After a failure nothing more is added, so `status` need only be read at the end. */
typedef struct pb_sketch {
    pb_worker *worker;
    size_t most; /* dots, and strokes: past it the status is PB_ERR_LIMIT */
    pb_status status;
    pb_list dots;    /* pb_dot */
    pb_list strokes; /* pb_stroke */
    uint32_t *slots; /* a hash table of the dots' indices */
    unsigned slot_bits;
} pb_sketch;

/* Frees what it holds, and leaves it empty and ready for use. */
void pb_sketch_clear(pb_sketch *sketch);

/* The dot's index, after adding it if it is new. */
uint32_t pb_sketch_dot(pb_sketch *sketch, pb_dot dot);

/* A stroke from a dot to itself is left out. */
void pb_sketch_stroke(pb_sketch *sketch, uint32_t from, uint32_t to, int32_t winding);

/* Adds a closed loop that winds once around what is on its left. */
void pb_sketch_loop(pb_sketch *sketch, const pb_dot *dots, size_t count);

/* Bends the strokes through the dots that they miss by a rounding error, so that a wall which was
 * meant to end on another does. */
pb_status pb_sketch_close_gaps(pb_sketch *sketch);

/* Splits the strokes until none crosses another, moving none by more than 0.71 of a unit. */
pb_status pb_sketch_untangle(pb_sketch *sketch);

#endif
