/* Calls an entry that has the competition's classic interface, which is C++. */
#ifndef PB_SWEEP_CONTENDERS_CLASSIC_H
#define PB_SWEEP_CONTENDERS_CLASSIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cell, as both interfaces pass it. */
typedef struct pb_entry_point {
    uint16_t x, y;
} pb_entry_point;

/* It lasts until the process ends. A lack of memory ends the process. */
typedef struct pb_classic pb_classic;

/* Returns NULL, and names the function that the loaded library lacks. */
pb_classic *pb_classic_open(void *library, const char **missing);

const char *pb_classic_name(pb_classic *entry);

/* `open` has a byte for each cell. */
void pb_classic_set_map(pb_classic *entry, const uint8_t *open, int width, int height,
                        const char *file);
void pb_classic_preprocess(pb_classic *entry);
void pb_classic_prepare(pb_classic *entry);

/* Calls it until the path is complete or has more than `most` points, and returns their number. */
size_t pb_classic_find(pb_classic *entry, pb_entry_point start, pb_entry_point goal, size_t most,
                       const pb_entry_point **points);

#ifdef __cplusplus
}
#endif
#endif
