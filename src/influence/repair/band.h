/* A path as an elastic band (Quinlan and Khatib, 1993) among repulsors on the obstacles' corners.
 */
#ifndef PB_INFLUENCE_REPAIR_BAND_H
#define PB_INFLUENCE_REPAIR_BAND_H

#include "influence/repair/obstacles.h"

/* Moves all but the first and last points, which start as the centres of a path's cells. A line
 * between two of them is then clear, or else is as it was. No move brings the band nearer to a
 * corner that is within `clearance`. `corners` is scratch. Returns false without memory. */
bool pb_relax_band(const pb_obstacles *obstacles, pb_point *points, size_t count, double clearance,
                   pb_list *corners);

#endif
