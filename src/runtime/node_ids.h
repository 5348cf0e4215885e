/* The block of a graph's own ids, which is the same in memory and in a table's NIDS section.
 *
 * After its header come 8 bytes by site: the id, or where the name starts in the text. Then an
 * open-addressed index of 4 bytes a slot: a site plus 1, or 0. Then the names, each with its NUL.
 */
#ifndef PB_RUNTIME_NODE_IDS_H
#define PB_RUNTIME_NODE_IDS_H

#include <pathbake/query.h>

#include "base/bytes.h"

enum { PB_IDS_TEXT_BYTES = 0, PB_IDS_HEADER_BYTES = 8 }; /* no text means numbers */

static inline uint64_t pb_id_slots(uint32_t sites) {
    return 2 * (uint64_t)sites + 1;
}

static inline uint64_t pb_ids_index_offset(uint32_t sites) {
    return PB_IDS_HEADER_BYTES + 8 * (uint64_t)sites;
}

static inline uint64_t pb_ids_text_offset(uint32_t sites) {
    return pb_ids_index_offset(sites) + 4 * pb_id_slots(sites);
}

static inline bool pb_has_names(const pb_layout *layout) {
    return layout->ids && pb_get64(layout->ids + PB_IDS_TEXT_BYTES);
}

/* Whether `size` bytes can be the block of so many sites. Lookups check the rest as they go. */
bool pb_ids_are_sound(const uint8_t *ids, uint64_t size, uint32_t sites);

/* The site that has this name, or this id if `name` is NULL. If that is PB_NO_SITE, *slot is where
 * it would go, as an offset in the block. The layout must have ids of that kind. */
pb_site pb_look_up_node(const pb_layout *layout, int64_t id, const char *name, size_t size,
                        uint64_t *slot);

#endif
