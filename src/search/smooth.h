/* Pulls a path on a square grid straight, wherever a line is legal and costs no more. */
#ifndef PB_SEARCH_SMOOTH_H
#define PB_SEARCH_SMOOTH_H

#include "map/map.h"
#include "runtime/view.h"

/* Why paths on this map can't be smoothed, or NULL. */
const char *pb_smooth_refusal(const pb_map *map);

/* The cost in map units of the line between the centres of two open cells, or infinity if the agent
 * may not follow it. A line along a row, a column or a diagonal costs what its steps do. */
double pb_line_cost(const pb_map *map, pb_site from, pb_site to);

/* Leaves in `path`, which has at least one site, those where it turns or takes a link. Returns the
 * cost of what is left. */
double pb_smooth(const pb_map *map, pb_site *path, uint32_t *length);

/* The cells and links that lines cross: those of a map, a table or a live map. */
typedef struct pb_projection {
    const pb_layout *layout;
    const pb_rules *rules;
    const pb_map *map; /* or else NULL, with the next two */
    const pb_view *view;
    const uint8_t *water; /* a bit for each site, or NULL */
    bool is_uniform;
    /* Between open cells; infinity without a link. NULL if there are none at all. */
    double (*link_cost)(const struct pb_projection *surface, pb_site from, pb_site to);
    const void *owner; /* for a `link_cost` of the caller's */
} pb_projection;

pb_projection pb_projection_of_map(const pb_map *map);
pb_projection pb_projection_of_table(const pb_view *view);

/* The two calls above, on any surface; and the cost of a path's first legs, by lines or links. */
double pb_line_cost_on(const pb_projection *on, pb_site from, pb_site to);
double pb_smooth_on(const pb_projection *on, pb_site *path, uint32_t *length);
double pb_legs_cost(const pb_projection *on, const pb_site *path, size_t legs);

#endif
