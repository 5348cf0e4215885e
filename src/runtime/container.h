/* The frame that every kind of table has: a header, a directory and checksummed sections. */
#ifndef PB_RUNTIME_CONTAINER_H
#define PB_RUNTIME_CONTAINER_H

#include <pathbake/status.h>

#include "base/mapped_file.h"

#ifdef __GNUC__
#define PB_MAY_ALIAS __attribute__((may_alias))
#else
#define PB_MAY_ALIAS
#endif

#define PB_UPGRADE "; upgrade pathbake, or bake it again with this release"

typedef struct pb_section {
    const uint8_t *bytes;
    uint64_t count; /* 0 if the section is absent */
    unsigned width;
} pb_section;

typedef struct pb_table_kind {
    bool is_mesh;
    unsigned flags; /* that it may be opened with */
    unsigned section_count;
    unsigned meta; /* the section that is checked even with PB_TABLE_UNCHECKED */
    const char *(*tag)(unsigned section);
} pb_table_kind;

/* Checks the frame, and fills those of the zeroed `sections` that the table has. */
pb_status pb_read_container(const uint8_t *bytes, size_t size, unsigned flags,
                            const pb_table_kind *kind, pb_section *sections, pb_error *error);

/* Whether the bytes start as a mesh's table does. */
bool pb_holds_mesh(const uint8_t *bytes, size_t size);

/* Fails with PB_ERR_DAMAGED: "its TAG section FAULT". */
pb_status pb_fail_section(pb_error *error, const char *tag, const char *fault);

/* Ends the opening of a file with that `status`: keeps its mapping, or else releases it and names
 * the file in the error. */
pb_status pb_keep_mapping(pb_status status, const char *path, pb_mapped_file *file,
                          pb_mapped_file *kept, pb_error *error);

#endif
