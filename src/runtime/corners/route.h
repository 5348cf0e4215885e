/* The shape of a shortest path, as corner labels give it.
 *
 * A shortest path from a cell is one clear leg, or its first leg ends at a jump point of the
 * cell's list. The same holds for the way back from the goal to that jump point. So the path is one
 * leg, or two that meet at a jump point of the start, or it passes a jump point of each end, and
 * then also a hub that their labels share. */
#ifndef PB_RUNTIME_CORNERS_ROUTE_H
#define PB_RUNTIME_CORNERS_ROUTE_H

#include "runtime/method.h"

typedef enum pb_route_shape { PB_ONE_LEG, PB_TWO_LEGS, PB_THROUGH_HUB } pb_route_shape;

/* The arrays hold the start's half, and then the goal's. */
typedef struct pb_corner_route {
    pb_weight weight; /* before the divisor; PB_DAMAGED_WEIGHT if there is no route */
    pb_route_shape shape;
    pb_leg_cell ends[2], jump_points[2];
    pb_leg_cell seconds[2]; /* the jump points that those forward to, or else the same */
    uint32_t hub, nodes[2]; /* where each half joins the hub's tree */
} pb_corner_route;

pb_status pb_open_corners(pb_view *view, const pb_section *sections, pb_error *error);

/* Without `whole`, only the weight is set. */
void pb_find_corner_route(const pb_view *view, const pb_ends *ends, bool whole,
                          pb_corner_route *route);

/* False if the table is damaged. */
bool pb_write_corner_route(const pb_corners_view *corners, const pb_corner_route *route,
                           pb_path_writer *writer);

PB_SPECIALISED uint32_t pb_corner_number(const uint8_t *at, bool wide) {
    return wide ? pb_get32(at) : (uint32_t)(at[0] | at[1] << 8);
}

#endif
