/* An open table: where its sections lie, and how to read them without trusting their content.
 *
 * Opening proves that each section has as many items as the META section implies. The items
 * themselves may be anything, so whatever is used as an index is checked where it is read. */
#ifndef PB_RUNTIME_VIEW_H
#define PB_RUNTIME_VIEW_H

#include <pathbake/runtime.h>

#include "base/bytes.h"
#include "kernels/steps.h"
#include "runtime/container.h"
#include "runtime/corners/view.h"
#include "runtime/cuts/view.h"
#include "runtime/format.h"
#include "runtime/moves/view.h"

#define PB_NO_NODE UINT32_MAX

typedef struct pb_table_reader pb_table_reader;

typedef struct PB_MAY_ALIAS pb_view {
    pb_map_info map;
    pb_table_info info;
    const pb_table_reader *reader; /* NULL unless the table is open */
    const uint8_t *bytes;
    pb_section sections[PB_SECTION_COUNT];
    unsigned price_items; /* for each terrain, in the PRIC section */
    unsigned measured;    /* PB_MOVES_LEAPING and so on, or 0 */
    double cost_factor;   /* from the costs that the file holds to those that `map.scale` gives */
    uint32_t offsets[PB_DIRECTIONS]; /* from a site to its neighbour */
    pb_file_image file;
    union {
        pb_moves_view moves;
        pb_corners_view corners;
        pb_cuts_view cuts;
    } as;
} pb_view;

_Static_assert(sizeof(pb_view) <= sizeof(pb_table), "a view must fit the caller's pb_table");

static inline const pb_view *pb_view_of(const pb_table *table) {
    return (const pb_view *)table;
}

/* `index` must be below the section's count. */
static inline uint64_t pb_item(const pb_view *view, pb_section_id id, uint64_t index) {
    return pb_section_item(&view->sections[id], index);
}

/* How far past a section's items a load may read. */
static inline uint64_t pb_bytes_after(const pb_view *view, const pb_section *section) {
    return section->bytes ? view->info.bytes - (uint64_t)(section->bytes - view->bytes) -
                                section->count * section->width
                          : 0;
}

static inline double pb_double_item(const pb_view *view, pb_section_id id, uint64_t index) {
    return pb_get_double(view->sections[id].bytes + index * sizeof(double));
}

/* Reads items `index` and the next as a range of the section `of`. False if they aren't one. */
static inline bool pb_item_range(const pb_view *view, pb_section_id id, uint64_t index,
                                 pb_section_id of, uint64_t *begin, uint64_t *end) {
    *begin = pb_item(view, id, index);
    *end = pb_item(view, id, index + 1);
    return *begin <= *end && *end <= view->sections[of].count;
}

/* A cell's place among the open ones, or PB_NO_NODE if it is blocked or out of bounds. */
static inline uint32_t pb_cell_node(const pb_view *view, pb_site site) {
    if (site >= view->map.layout.sites)
        return PB_NO_NODE;
    const uint8_t *word =
        view->sections[PB_SECTION_OPEN].bytes + (size_t)site / PB_SITES_PER_WORD * 8;
    uint32_t from_here = pb_get32(word) << (PB_SITES_PER_WORD - 1 - site % PB_SITES_PER_WORD);
    uint32_t node = pb_get32(word + 4) + pb_count_bits(from_here) - 1;
    return from_here >> (PB_SITES_PER_WORD - 1) && node < view->map.nodes ? node : PB_NO_NODE;
}

static inline uint32_t pb_site_node(const pb_view *view, pb_site site) {
    if (view->map.layout.kind == PB_MAP_GRID)
        return pb_cell_node(view, site);
    return site < view->map.nodes ? site : PB_NO_NODE;
}

/* The price of a kind of step on a terrain, which counts from 0 and must exist. */
static inline pb_weight pb_price_item(const pb_view *view, uint64_t terrain, unsigned kind) {
    unsigned items = view->price_items;
    unsigned down = items == PB_PRICE_ITEMS ? PB_PRICE_DOWN : PB_PRICE_STRAIGHT;
    return pb_item(view, PB_SECTION_PRICES, terrain * items + (kind == PB_STEP_DOWN ? down : kind));
}

/* From 0; past the last terrain if the table is damaged. */
static inline uint64_t pb_node_terrain(const pb_view *view, uint32_t node) {
    return view->sections[PB_SECTION_TERRAIN].count ? pb_item(view, PB_SECTION_TERRAIN, node) : 0;
}

#endif
