/* Reads shards' headers, and checks that they are all the shards of one bake. */
#ifndef PB_BAKE_MOVES_SHARD_SET_H
#define PB_BAKE_MOVES_SHARD_SET_H

#include <stdio.h>

#include "bake/moves/shard.h"

typedef struct pb_shard_reader {
    const char *path;
    FILE *file;
    uint64_t left; /* bytes */
    uint8_t header[PB_SHARD_HEADER_BYTES];
} pb_shard_reader;

/* Leaves the reader after a sound header. Close it afterwards, on failure too. */
pb_status pb_shard_open(const char *path, pb_shard_reader *shard, pb_error *error);

/* Sets *bytes, from malloc, to `kept` bytes of `start` and then the file's next, `size` in all. */
pb_status pb_shard_take(pb_shard_reader *shard, const uint8_t *start, size_t kept, uint64_t size,
                        uint8_t **bytes, pb_error *error);

/* Fails with "PATH: the shard is damaged: FAULT". */
pb_status pb_shard_damaged(const pb_shard_reader *shard, const char *fault, pb_error *error);

void pb_shard_close(pb_shard_reader *shard);

/* Names every shard that is missing, repeated or foreign. */
pb_status pb_check_shard_set(const char *const *paths, size_t count, pb_error *error);

#endif
