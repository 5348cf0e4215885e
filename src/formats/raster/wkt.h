/* Picks facts out of a coordinate system's well-known text, in OGC's versions 1 and 2 or ESRI's. */
#ifndef PB_FORMATS_RASTER_WKT_H
#define PB_FORMATS_RASTER_WKT_H

#include <stdint.h>

#include "base/span.h"

/* The first node that starts as `opening`, such as "PROJCS[", or else as `other`, which may be
 * NULL. It is empty if there is none. */
pb_span pb_wkt_node(const char *wkt, const char *opening, const char *other);

/* The number after the name in the last such node within `node`, as in UNIT["Foot",0.3048]; or 0.
 */
double pb_wkt_number(pb_span node, const char *opening);

/* The EPSG code that a coordinate system states, or that ESRI's name for it stands for; or 0. */
uint32_t pb_wkt_code(pb_span node);

#endif
