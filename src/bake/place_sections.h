/* The sections of a table that name its places: a graph's ids, or a raster's georeference. */
#ifndef PB_BAKE_PLACE_SECTIONS_H
#define PB_BAKE_PLACE_SECTIONS_H

#include "bake/table_writer.h"
#include "map/map.h"

unsigned pb_place_section_count(const pb_map *map);
uint64_t pb_place_section_bytes(const pb_map *map);
pb_status pb_write_place_sections(pb_worker *worker, const pb_map *map, pb_table_writer *writer);

#endif
