/* The recursion: each region's graph is smaller than its parent's, down to leaves in which every
 * target gets a lane. */
#ifndef PB_BAKE_DESCEND_H
#define PB_BAKE_DESCEND_H

#include "bake/recorder.h"

/* Leaves the stretches of every row on the sheets of `region` and the regions below it. The work is
 * split to suit that many workers, which changes the sheets but not the rows that they make. */
pb_status pb_descend(pb_worker *worker, const pb_flooder *flooder, pb_region *region,
                     unsigned workers, pb_sheet_budget *budget);

#endif
