/* A plain breadth-first search to a goal, over a grid's open cells or their four headings. */
#ifndef BASELINES_CACHED_SEARCHES_H
#define BASELINES_CACHED_SEARCHES_H

#include "examples/fleet/guide.h"

/* Searches anew, in room of its own. Costs are by open cell and then heading, and all ones where
 * there is no path. */
const uint16_t *search_afresh(guide *own, pb_site goal);

#endif
