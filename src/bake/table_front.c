/* The header and directory that every kind of table starts with. */
#include "bake/table_front.h"

#include "base/bytes.h"
#include "base/crc32c.h"

void pb_put_table_front(uint8_t *front, const pb_written_section *sections, unsigned count,
                        uint64_t file_bytes) {
    uint8_t *directory = front + PB_HEADER_BYTES;
    for (unsigned id = 0; id < count; id++) {
        uint8_t *entry = directory + (size_t)id * PB_ENTRY_BYTES;
        memcpy(entry, sections[id].tag, PB_TAG_BYTES);
        pb_put32(entry + PB_ENTRY_FLAGS, sections[id].skippable ? PB_SECTION_SKIPPABLE : 0);
        pb_put64(entry + PB_ENTRY_OFFSET, sections[id].offset);
        pb_put64(entry + PB_ENTRY_COUNT, sections[id].bytes / sections[id].width);
        pb_put32(entry + PB_ENTRY_WIDTH, sections[id].width);
        pb_put32(entry + PB_ENTRY_CRC, sections[id].crc);
    }
    memcpy(front, PB_TABLE_MAGIC, PB_HEADER_VERSION);
    pb_put32(front + PB_HEADER_VERSION, PB_TABLE_VERSION);
    pb_put32(front + PB_HEADER_SECTIONS, count);
    pb_put64(front + PB_HEADER_FILE_BYTES, file_bytes);
    pb_put32(front + PB_HEADER_DIRECTORY_CRC,
             pb_crc32c(0, directory, (size_t)count * PB_ENTRY_BYTES));
    pb_put32(front + PB_HEADER_CRC, pb_crc32c(0, front, PB_HEADER_CRC));
}
