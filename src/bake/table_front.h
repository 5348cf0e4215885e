/* The header and directory that every kind of table starts with. */
#ifndef PB_BAKE_TABLE_FRONT_H
#define PB_BAKE_TABLE_FRONT_H

#include <stdbool.h>

#include "runtime/format.h"

#define PB_FRONT_BYTES(sections) (PB_HEADER_BYTES + (sections)*PB_ENTRY_BYTES)

typedef struct pb_written_section {
    const char *tag;
    uint64_t offset;
    unsigned width;
    uint64_t bytes; /* without its padding */
    uint32_t crc;
    bool skippable;
} pb_written_section;

/* `front` is PB_FRONT_BYTES(count) zeros. */
void pb_put_table_front(uint8_t *front, const pb_written_section *sections, unsigned count,
                        uint64_t file_bytes);

#endif
