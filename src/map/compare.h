/* Where two maps differ. */
#ifndef PB_MAP_COMPARE_H
#define PB_MAP_COMPARE_H

#include "map/map.h"

/* Returns false to stop. */
typedef bool pb_site_visitor(void *context, pb_site site);

/* Visits every site that is open on only one of two maps of one layout, and both ends of every move
 * whose weight or presence differs. It may visit a site again, and some others close by. Returns
 * false if it was stopped. */
bool pb_map_visit_differences(const pb_map *a, const pb_map *b, pb_site_visitor *visit,
                              void *context);

#endif
