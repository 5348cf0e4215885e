/* Runs one large flood on many threads. */
#ifndef PB_FLOOD_WAVEFRONT_H
#define PB_FLOOD_WAVEFRONT_H

#include "flood/state.h"

/* Whether the flood may reach enough of its map to gain by threads. */
bool pb_wavefront_pays(const pb_flood *flood);

/* Runs the flood to its end, or until pb_advance fails. */
pb_status pb_wavefront_run(pb_worker *worker, pb_flood *flood);

#endif
