/* The maps of a folder's bake, each with its table's name, in the order that they should start. */
#ifndef PB_ASSETS_LIST_H
#define PB_ASSETS_LIST_H

#include <pathbake/bake_folder.h>

typedef struct pb_asset {
    const char *map;
    char *table;
    size_t index; /* among the caller's maps */
    uint64_t
        bytes; /* of the map's file, which is all that is known of its work before it is read */
} pb_asset;

/* Makes the folder too. Free the list also on failure. */
pb_status pb_list_assets(const char *const *maps, size_t count, const char *folder,
                         pb_asset **assets, pb_error *error);
void pb_assets_free(pb_asset *assets, size_t count);

/* Bakes one. `options` are whole. */
void pb_bake_asset(pb_engine *engine, const pb_asset *asset, const pb_bake_folder_options *options,
                   pb_baked_map *result);

#endif
