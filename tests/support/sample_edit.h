/* Seeded random edits of sample maps. */
#ifndef TESTS_SUPPORT_SAMPLE_EDIT_H
#define TESTS_SUPPORT_SAMPLE_EDIT_H

#include <pathbake/map_edit.h>

enum { MAX_SAMPLE_EDITS = 400 };

/* Mostly a few, with costs that the map has; sometimes many, or with new costs. Returns how many.
 */
size_t sample_edits(const pb_map *map, uint64_t *random, pb_edit edits[MAX_SAMPLE_EDITS]);

#endif
