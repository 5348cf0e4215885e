/* The frame that every kind of table has: a header, a directory and checksummed sections. */
#ifndef PB_RUNTIME_CONTAINER_H
#define PB_RUNTIME_CONTAINER_H

#include <pathbake/status.h>

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/file_image.h"

#define PB_UPGRADE "; upgrade pathbake, or bake it again with this release"

typedef struct pb_section {
    const uint8_t *bytes;
    uint64_t count; /* 0 if the section is absent */
    unsigned width;
} pb_section;

/* `index` must be below the section's count. */
static inline uint64_t pb_section_item(const pb_section *section, uint64_t index) {
    return pb_get_sized(section->bytes + index * section->width, section->width);
}

/* The section with this tag in a table whose frame is sound. Its bytes are NULL if there is none.
 */
pb_section pb_find_section(const uint8_t *table, const char *tag);

/* Fails unless it has `count` items, of one of the `widths`, which are ORed together. */
pb_status pb_check_section(const pb_section *section, const char *tag, uint64_t count,
                           unsigned widths, pb_error *error);

typedef struct pb_table_kind {
    bool is_mesh;
    unsigned flags; /* that it may be opened with */
    unsigned section_count;
    unsigned meta; /* the section that is checked even with PB_TABLE_UNCHECKED */
    const char *(*tag)(unsigned section); /* four letters, perhaps with no null */
} pb_table_kind;

/* Checks the frame, and fills those of the zeroed `sections` that the table has. */
pb_status pb_read_container(const uint8_t *bytes, size_t size, unsigned flags,
                            const pb_table_kind *kind, pb_section *sections, pb_error *error);

/* Whether the bytes start as a mesh's table does. */
bool pb_holds_mesh(const uint8_t *bytes, size_t size);

/* Fails with PB_ERR_DAMAGED: "its TAG section FAULT". */
pb_status pb_fail_section(pb_error *error, const char *tag, const char *fault);

/* Ends the opening of a file with that `status`: keeps its image, or else releases it and names
 * the file in the error. */
pb_status pb_keep_image(pb_status status, const char *path, pb_file_image *file,
                        pb_file_image *kept, pb_error *error);

#endif
