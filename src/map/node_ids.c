/* Lays out and indexes a graph's own ids, as the runtime reads them. */
#include "map/node_ids.h"

#include "base/error.h"
#include "base/number.h"

pb_node_label pb_label_node(const pb_layout *layout, pb_site site) {
    pb_node_label label;
    _Static_assert(sizeof label == sizeof(pb_quote), "a label must hold a quoted name");
    const char *name = pb_site_name(layout, site);
    if (name)
        memcpy(label.text, pb_quoted(pb_span_of(name)).text, sizeof label);
    else
        *pb_put_integer(label.text, pb_site_id(layout, site)) = '\0';
    return label;
}

pb_status pb_make_node_ids(uint32_t sites, const int64_t *ids, const char *const *names,
                           pb_shared_bytes **block, pb_error *error) {
    size_t text_bytes = 0, text = (size_t)pb_ids_text_offset(sites);
    for (pb_site site = 0; names && site < sites; site++) {
        if (!names[site] || !*names[site])
            return pb_fail(error, PB_ERR_ARGUMENT, "name %zu is empty", (size_t)site);
        text_bytes += strlen(names[site]) + 1;
    }
    *block = pb_share_bytes(NULL, text + text_bytes);
    if (!*block)
        return pb_fail_memory(error);
    uint8_t *bytes = (*block)->bytes;
    const pb_layout layout = {.kind = PB_MAP_GRAPH, .sites = sites, .ids = bytes};
    pb_put64(bytes + PB_IDS_TEXT_BYTES, text_bytes);
    uint64_t start = 0, slot = 0;
    for (pb_site site = 0; site < sites; site++) {
        const char *name = names ? names[site] : NULL;
        size_t size = name ? strlen(name) : 0;
        pb_site twin = pb_look_up_node(&layout, name ? 0 : ids[site], name, size, &slot);
        if (twin != PB_NO_SITE)
            return pb_fail(error, PB_ERR_ARGUMENT, "two nodes are called %s",
                           pb_label_node(&layout, twin).text);
        pb_put32(bytes + slot, site + 1);
        pb_put64(bytes + PB_IDS_HEADER_BYTES + 8 * (size_t)site,
                 name ? start : (uint64_t)ids[site]);
        if (name)
            memcpy(bytes + text + start, name, size + 1);
        start += size + 1;
    }
    return PB_OK;
}
