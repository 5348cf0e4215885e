/* What Nav2's costmap adds to a ROS map: a round robot, inflation, and filter masks. */
#ifndef PB_FORMATS_GRID_COSTMAP_H
#define PB_FORMATS_GRID_COSTMAP_H

#include "formats/map_source.h"

enum { PB_ROS_OCCUPIED = 100, PB_ROS_UNKNOWN };

/* A ROS map as its files have it. Each symbol is an occupancy, from 0 to those above. */
pb_map_reader pb_read_occupancies;

/* Whether any option from `inflate` to `speed_multiplier` is set. */
bool pb_tunes_costmap(const pb_read_options *options);

#endif
