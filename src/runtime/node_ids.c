/* Finds a graph's nodes by their own ids or names, without trusting the block that holds them. */
#include "runtime/node_ids.h"

#include <pathbake/rules.h>

bool pb_ids_are_sound(const uint8_t *ids, uint64_t size, uint32_t sites) {
    uint64_t text = pb_ids_text_offset(sites);
    return sites <= PB_MAX_SITES && size >= text &&
           size - text == pb_get64(ids + PB_IDS_TEXT_BYTES) && (size == text || !ids[size - 1]);
}

static uint64_t id_value(const pb_layout *layout, pb_site site) {
    return pb_get64(layout->ids + PB_IDS_HEADER_BYTES + 8 * (size_t)site);
}

int64_t pb_site_id(const pb_layout *layout, pb_site site) {
    if (layout->kind != PB_MAP_GRAPH || site >= layout->sites || pb_has_names(layout))
        return -1;
    return layout->ids ? (int64_t)id_value(layout, site) : (int64_t)site + layout->first_node;
}

const char *pb_site_name(const pb_layout *layout, pb_site site) {
    if (site >= layout->sites || !pb_has_names(layout))
        return NULL;
    uint64_t start = id_value(layout, site);
    return start < pb_get64(layout->ids + PB_IDS_TEXT_BYTES)
               ? (const char *)layout->ids + pb_ids_text_offset(layout->sites) + start
               : "";
}

/* FNV-1a folds a name into a number, and SplitMix64's first round spreads that. */
static uint64_t hash_node_id(int64_t id, const char *name, size_t size) {
    uint64_t hash = name ? UINT64_C(0xcbf29ce484222325) : (uint64_t)id;
    for (size_t i = 0; name && i < size; i++)
        hash = (hash ^ (uint8_t)name[i]) * UINT64_C(0x100000001b3);
    hash *= UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
}

static bool node_has_name(const pb_layout *layout, pb_site site, const char *name, size_t size) {
    const char *held = pb_site_name(layout, site);
    size_t same = 0;
    while (same < size && held[same] && held[same] == name[same])
        same++;
    return same == size && !held[same];
}

pb_site pb_look_up_node(const pb_layout *layout, int64_t id, const char *name, size_t size,
                        uint64_t *slot) {
    uint64_t slots = pb_id_slots(layout->sites);
    uint64_t at = (hash_node_id(id, name, size) >> 32) * slots >> 32;
    for (uint64_t left = slots; left; left--, at = at + 1 < slots ? at + 1 : 0) {
        *slot = pb_ids_index_offset(layout->sites) + 4 * at;
        pb_site site = pb_get32(layout->ids + *slot) - 1;
        if (site >= layout->sites)
            break;
        if (name ? node_has_name(layout, site, name, size) : id_value(layout, site) == (uint64_t)id)
            return site;
    }
    return PB_NO_SITE;
}

pb_site pb_node_site(const pb_layout *layout, int64_t id) {
    uint64_t slot;
    if (!layout->ids)
        return layout->kind == PB_MAP_GRAPH && id >= layout->first_node &&
                       id - layout->first_node < layout->sites
                   ? (pb_site)(id - layout->first_node)
                   : PB_NO_SITE;
    return pb_has_names(layout) ? PB_NO_SITE : pb_look_up_node(layout, id, NULL, 0, &slot);
}

pb_site pb_name_site(const pb_layout *layout, const char *name) {
    uint64_t slot;
    return name && pb_has_names(layout) ? pb_look_up_node(layout, 0, name, strlen(name), &slot)
                                        : PB_NO_SITE;
}
