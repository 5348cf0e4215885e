/* The makers of maps, for callers that can say where a bad link or forbidden move came from. */
#ifndef PB_MAP_MAKE_H
#define PB_MAP_MAKE_H

#include <pathbake/map.h>

struct pb_shared_bytes;

typedef struct pb_map_fault {
    enum { PB_FAULT_OTHER, PB_FAULT_LINK, PB_FAULT_FORBIDDEN } kind;
    size_t index; /* in the options' links or forbidden moves */
} pb_map_fault;

/* As the pb_map_from_ functions, but the message about a link or forbidden move has only the cause,
 * and `fault`, which may be NULL, says which one it was. Of `shape`, only the size and floors
 * count. */
pb_status pb_make_from_costs(const pb_layout *shape, const double *costs,
                             const pb_map_options *options, pb_map **map, pb_map_fault *fault,
                             pb_error *error);
pb_status pb_make_from_symbols(const pb_layout *shape, const uint8_t *symbols,
                               const double legend[256], const pb_map_options *options,
                               pb_map **map, pb_map_fault *fault, pb_error *error);
/* The map shares `ids`, unless that is NULL. */
pb_status pb_make_from_arcs(uint32_t nodes, const pb_arc *arcs, size_t arc_count,
                            struct pb_shared_bytes *ids, const pb_map_options *options,
                            pb_map **map, pb_map_fault *fault, pb_error *error);

/* Puts the number of the link or forbidden move before the message, and returns `status`. */
pb_status pb_name_fault(pb_status status, const pb_map_fault *fault, pb_error *error);

#endif
