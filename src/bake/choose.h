/* The methods of baking, and the choice among them. */
#ifndef PB_BAKE_CHOOSE_H
#define PB_BAKE_CHOOSE_H

#include "bake/job.h"

/* Sets the report's method: the one that was asked for, if it can take the map, or the best. Sets
 * *baker to NULL for first moves. */
pb_status pb_choose_method(pb_bake_job *job, const pb_label_baker **baker, pb_error *error);

#endif
