/* The JSON form of a world. */
#ifndef PB_FORMATS_WORLD_JSON_H
#define PB_FORMATS_WORLD_JSON_H

#include "text/tree.h"
#include "world/world.h"

#define PB_WORLD_MARKER "pathbake_world" /* the key that holds the version */
#define PB_WORLD_VERSION 1

pb_status pb_world_from_tree(const pb_tree *tree, pb_world **world, pb_error *error);
pb_status pb_world_write_json(const pb_world *world, const char *path, pb_error *error);

#endif
