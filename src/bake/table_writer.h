/* Lays out a table's header, directory and sections, in a file or in memory. */
#ifndef PB_BAKE_TABLE_WRITER_H
#define PB_BAKE_TABLE_WRITER_H

#include <pathbake/engine.h>

#include "bake/table_front.h"
#include "base/bytes.h"
#include "base/output_file.h"

enum { PB_MAX_SECTIONS = 48 };

/* Starts as all zero, but for its file. */
typedef struct pb_table_writer {
    pb_output *file; /* or NULL, to write to `memory` */
    uint8_t *memory; /* which the writer's owner frees */
    size_t capacity;
    uint64_t size;
    double seconds;      /* spent on writing */
    bool shows_progress; /* each byte appended advances the stage */
    unsigned section_count;
    pb_written_section sections[PB_MAX_SECTIONS];
} pb_table_writer;

/* Leaves room for the directory of exactly so many sections. */
pb_status pb_start_table(pb_table_writer *writer, unsigned sections);

/* Writes the header and the directory, now that the sizes and checksums are known. */
pb_status pb_finish_table(pb_worker *worker, pb_table_writer *writer);

/* A section of items of `width` bytes starts at `writer->size`, a multiple of 8; is appended to any
 * number of times; and is ended. */
pb_written_section *pb_begin_section(pb_table_writer *writer, const char *tag, unsigned width);
pb_status pb_append_section(pb_worker *worker, pb_table_writer *writer, const void *bytes,
                            size_t size);
pb_status pb_end_section(pb_worker *worker, pb_table_writer *writer);

/* All three at once. */
pb_status pb_write_section(pb_worker *worker, pb_table_writer *writer, const char *tag,
                           unsigned width, const void *bytes, uint64_t count);

/* To append from several workers: add room for bytes that have this checksum, which start at the
 * old `writer->size`; and write them there later, with no room being added meanwhile. */
pb_status pb_extend_section(pb_table_writer *writer, uint64_t size, uint32_t crc);
pb_status pb_write_at(pb_worker *worker, const pb_table_writer *writer, uint64_t offset,
                      const void *bytes, size_t size);

/* A section's items are listed twice: to count and measure them, and then to store them. */
typedef struct pb_item_list {
    uint8_t *bytes; /* NULL the first time */
    unsigned width;
    uint64_t count, all_bits;
    unsigned part, parts;
} pb_item_list;

/* Where the list's part of so many things begins, and ends. */
static inline size_t pb_part_begin(const pb_item_list *list, uint64_t count) {
    return (size_t)(count * list->part / list->parts);
}

static inline size_t pb_part_end(const pb_item_list *list, uint64_t count) {
    return (size_t)(count * (list->part + 1) / list->parts);
}

static inline void pb_add_item(pb_item_list *list, uint64_t item) {
    if (list->bytes)
        pb_put_sized(list->bytes + list->count * list->width, list->width, item);
    list->count++;
    list->all_bits |= item;
}

static inline void pb_add_double(pb_item_list *list, double item) {
    uint64_t bits;
    memcpy(&bits, &item, sizeof bits);
    pb_add_item(list, bits);
}

typedef void pb_item_lister(pb_item_list *list, const void *context, unsigned which);

/* Writes a section as narrow as its items allow, from `least_width` up. */
pb_status pb_write_items(pb_worker *worker, pb_table_writer *writer, const char *tag,
                         unsigned least_width, pb_item_lister *lister, const void *context,
                         unsigned which);

enum { PB_MAX_ITEM_PARTS = 64 };

/* How many parts suit a list of so many things. */
static inline unsigned pb_parts_for(uint64_t count) {
    enum { PART_ITEMS = 1 << 14 };
    return count / PART_ITEMS < PB_MAX_ITEM_PARTS ? (unsigned)(count / PART_ITEMS) + 1
                                                  : PB_MAX_ITEM_PARTS;
}

/* The same, by a lister that lists only the part that it is asked for. */
pb_status pb_write_items_in_parts(pb_worker *worker, pb_table_writer *writer, const char *tag,
                                  unsigned least_width, pb_item_lister *lister, const void *context,
                                  unsigned which, unsigned parts);

/* The bytes that it would take. */
uint64_t pb_measure_items(unsigned least_width, pb_item_lister *lister, const void *context,
                          unsigned which);

#endif
