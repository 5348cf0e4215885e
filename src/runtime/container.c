/* Checks the frame of a table of any kind: its header, its directory and its checksums. */
#include "runtime/container.h"

#include <inttypes.h>
#include <pathbake/runtime.h>

#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/error.h"
#include "runtime/mesh/format.h"

#define MAGIC_BYTES (sizeof PB_TABLE_MAGIC - 1)
#define REBAKE "; bake it again"

static pb_status check_header(const uint8_t *bytes, size_t size, pb_error *error) {
    if (size == 0)
        return pb_fail(error, PB_ERR_FORMAT, "not a path table: the file is empty");
    if (memcmp(bytes, PB_TABLE_MAGIC, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0)
        return pb_fail(error, PB_ERR_FORMAT,
                       "not a path table, or a damaged one: it does not start with the signature");
    if (size < PB_HEADER_BYTES)
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is truncated: %zu bytes, not even its header" REBAKE, size);

    uint32_t version = pb_get32(bytes + PB_HEADER_VERSION);
    bool sound = pb_crc32c(0, bytes, PB_HEADER_CRC) == pb_get32(bytes + PB_HEADER_CRC);
    if (version > PB_TABLE_VERSION)
        return pb_fail(error, PB_ERR_VERSION,
                       "the table %shas format version %" PRIu32
                       ", and this release reads up to version %d" PB_UPGRADE,
                       sound ? "" : "is damaged, or ", version, PB_TABLE_VERSION);
    if (!sound || version == 0)
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is damaged: its header fails its checksum" REBAKE);

    uint64_t expected = pb_get64(bytes + PB_HEADER_FILE_BYTES);
    if (size != expected)
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is %s: %zu bytes, where its header says %" PRIu64 REBAKE,
                       size < expected ? "truncated" : "damaged", size, expected);
    return PB_OK;
}

pb_status pb_fail_section(pb_error *error, const char *tag, const char *fault) {
    return pb_fail(error, PB_ERR_DAMAGED, "the table is damaged: its %.4s section %s" REBAKE, tag,
                   fault);
}

pb_status pb_check_section(const pb_section *section, const char *tag, uint64_t count,
                           unsigned widths, pb_error *error) {
    return section->count == count && (!count || section->width & widths)
               ? PB_OK
               : pb_fail_section(error, tag, "has the wrong size for its map");
}

pb_section pb_find_section(const uint8_t *table, const char *tag) {
    pb_section section = {NULL, 0, 0};
    const uint8_t *entry = table + PB_HEADER_BYTES;
    for (uint32_t left = pb_get32(table + PB_HEADER_SECTIONS); left; left--) {
        if (memcmp(entry, tag, PB_TAG_BYTES) == 0) {
            section.bytes = table + pb_get64(entry + PB_ENTRY_OFFSET);
            section.count = pb_get64(entry + PB_ENTRY_COUNT);
            section.width = pb_get32(entry + PB_ENTRY_WIDTH);
        }
        entry += PB_ENTRY_BYTES;
    }
    return section;
}

typedef struct container_reader {
    const uint8_t *bytes;
    uint64_t size;
    unsigned flags;
    const pb_table_kind *kind;
    pb_section *sections;
} container_reader;

/* Takes in the section of one directory entry, which must start at *offset, and moves past it. */
static pb_status read_entry(const container_reader *reader, const uint8_t *entry, uint64_t *offset,
                            pb_error *error) {
    char tag[5] = {0};
    for (int i = 0; i < 4; i++)
        tag[i] = (char)(entry[i] > ' ' && entry[i] <= '~' ? entry[i] : '?');
    pb_section section = {reader->bytes + *offset, pb_get64(entry + PB_ENTRY_COUNT),
                          pb_get32(entry + PB_ENTRY_WIDTH)};
    uint64_t room = reader->size - *offset;
    bool known_width =
        section.width == 1 || section.width == 2 || section.width == 4 || section.width == 8;
    if (pb_get64(entry + PB_ENTRY_OFFSET) != *offset || !known_width ||
        section.count > room / section.width ||
        pb_padded_bytes(section.count * section.width) > room)
        return pb_fail_section(error, tag, "does not fit the file");

    size_t size = (size_t)pb_padded_bytes(section.count * section.width);
    bool checked = !(reader->flags & PB_TABLE_UNCHECKED) ||
                   strncmp(tag, reader->kind->tag(reader->kind->meta), PB_TAG_BYTES) == 0;
    if (checked && pb_crc32c(0, section.bytes, size) != pb_get32(entry + PB_ENTRY_CRC))
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is damaged: its %s section, %zu bytes from byte %" PRIu64
                       ", fails its checksum" REBAKE,
                       tag, size, *offset);
    *offset += size;

    for (unsigned id = 0; id < reader->kind->section_count; id++) {
        if (strncmp(tag, reader->kind->tag(id), PB_TAG_BYTES) != 0)
            continue;
        if (reader->sections[id].bytes)
            return pb_fail_section(error, tag, "comes twice");
        reader->sections[id] = section;
        return PB_OK;
    }
    if (pb_get32(entry + PB_ENTRY_FLAGS) & PB_SECTION_SKIPPABLE)
        return PB_OK;
    return pb_fail(error, PB_ERR_VERSION,
                   "the table has a %s section, which this release does not know" PB_UPGRADE, tag);
}

/* The sections must follow one another to the end, so that a checksum covers every byte. */
static pb_status read_directory(const container_reader *reader, pb_error *error) {
    const uint8_t *bytes = reader->bytes;
    uint64_t size = (uint64_t)pb_get32(bytes + PB_HEADER_SECTIONS) * PB_ENTRY_BYTES;
    const uint8_t *directory = bytes + PB_HEADER_BYTES;
    if (size > reader->size - PB_HEADER_BYTES ||
        pb_crc32c(0, directory, (size_t)size) != pb_get32(bytes + PB_HEADER_DIRECTORY_CRC))
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is damaged: its directory fails its checksum" REBAKE);

    if (pb_holds_mesh(bytes, (size_t)reader->size) != reader->kind->is_mesh)
        return pb_fail(error, PB_ERR_FORMAT, "the table is of %s, and one of %s is needed here",
                       reader->kind->is_mesh ? "a grid or a graph" : "a mesh",
                       reader->kind->is_mesh ? "a mesh" : "a grid or a graph");

    uint64_t offset = PB_HEADER_BYTES + size;
    for (uint64_t at = 0; at < size; at += PB_ENTRY_BYTES) {
        pb_status status = read_entry(reader, directory + at, &offset, error);
        if (status != PB_OK)
            return status;
    }
    if (offset != reader->size)
        return pb_fail(error, PB_ERR_DAMAGED,
                       "the table is damaged: no section covers its end" REBAKE);
    return PB_OK;
}

pb_status pb_read_container(const uint8_t *bytes, size_t size, unsigned flags,
                            const pb_table_kind *kind, pb_section *sections, pb_error *error) {
    if (flags & ~kind->flags)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown flags %#x for opening a table", flags);
    container_reader reader = {bytes, size, flags, kind, sections};
    pb_status status = check_header(bytes, size, error);
    return status == PB_OK ? read_directory(&reader, error) : status;
}

bool pb_holds_mesh(const uint8_t *bytes, size_t size) {
    return size >= PB_HEADER_BYTES + PB_ENTRY_FLAGS &&
           memcmp(bytes, PB_TABLE_MAGIC, MAGIC_BYTES) == 0 &&
           memcmp(bytes + PB_HEADER_BYTES, pb_mesh_section_tag(PB_MESH_META), PB_ENTRY_FLAGS) == 0;
}

pb_status pb_keep_image(pb_status status, const char *path, pb_file_image *file,
                        pb_file_image *kept, pb_error *error) {
    if (status == PB_OK) {
        *kept = *file;
    } else {
        pb_prefix_error(error, "%s", path);
        pb_file_image_close(file);
    }
    return status;
}

bool pb_is_table_file(const char *path) {
    pb_file_image file;
    bool table = pb_file_image_open(path, PB_HEADER_BYTES + PB_ENTRY_BYTES, &file, NULL) == PB_OK &&
                 file.size >= MAGIC_BYTES && memcmp(file.bytes, PB_TABLE_MAGIC, MAGIC_BYTES) == 0;
    pb_file_image_close(&file);
    return table;
}
