/* A whole map as bytes, to hand to another process. They are an image of its memory, which only the
 * same release on the same kind of machine reads. To store a map, write it or bake it. */
#ifndef PATHBAKE_MAP_PACK_H
#define PATHBAKE_MAP_PACK_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the number of bytes, and writes them unless `bytes` is NULL. */
PB_API size_t pb_map_pack(const pb_map *map, void *bytes);

/* A checksum finds damage, but not malice: take bytes only from a source that you trust. Returns
 * PB_ERR_DAMAGED, PB_ERR_VERSION or PB_ERR_MEMORY, with *map NULL. */
PB_API pb_status pb_map_unpack(const void *bytes, size_t size, pb_map **map, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
