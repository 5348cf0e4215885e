/* Writes a graph's ids, or a raster's georeference, into its table. */
#include "bake/place_sections.h"

#include <pathbake/placement.h>

#include "base/shared_bytes.h"
#include "runtime/format.h"

static size_t section_bytes(const pb_map *map, unsigned id) {
    if (id == PB_PLACES_GEOREFERENCE)
        return pb_has_georeference(&map->layout) ? 8 * PB_GEOR_ITEMS : 0;
    const pb_shared_bytes *block = id == PB_PLACES_IDS ? map->ids : map->crs;
    return block ? block->size : 0;
}

unsigned pb_place_section_count(const pb_map *map) {
    unsigned count = 0;
    for (unsigned id = 0; id < PB_PLACES_SECTIONS; id++)
        count += section_bytes(map, id) > 0;
    return count;
}

uint64_t pb_place_section_bytes(const pb_map *map) {
    uint64_t bytes = 0;
    for (unsigned id = 0; id < PB_PLACES_SECTIONS; id++)
        bytes += pb_padded_bytes(section_bytes(map, id));
    return bytes;
}

static void list_georeference(pb_item_list *list, const void *context, unsigned which) {
    (void)which;
    const pb_georeference *at = context;
    for (size_t i = 0; i < PB_GEOR_UNIT; i++)
        pb_add_double(list, at->transform[i]);
    pb_add_double(list, at->unit);
    pb_add_item(list, at->projection);
    pb_add_item(list, at->epsg);
}

pb_status pb_write_place_sections(pb_worker *worker, const pb_map *map, pb_table_writer *writer) {
    for (unsigned id = 0; id < PB_PLACES_SECTIONS; id++) {
        const char *tag = pb_tag_at(PB_PLACES_TAGS, id);
        size_t size = section_bytes(map, id);
        if (!size)
            continue;
        pb_status status =
            id == PB_PLACES_GEOREFERENCE
                ? pb_write_items(worker, writer, tag, 8, list_georeference,
                                 &map->layout.georeference, id)
                : pb_write_section(worker, writer, tag, 1,
                                   (id == PB_PLACES_IDS ? map->ids : map->crs)->bytes, size);
        if (status != PB_OK)
            return status;
        /* A reader that skipped what places are given in would answer for other places. */
        writer->sections[writer->section_count - 1].skippable =
            id != PB_PLACES_IDS && !map->layout.in_metres;
    }
    return PB_OK;
}
