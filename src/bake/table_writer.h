/* Lays out a table's header, directory and sections, in a file or in memory. */
#ifndef PB_BAKE_TABLE_WRITER_H
#define PB_BAKE_TABLE_WRITER_H

#include "bake/moves/memory_plan.h"
#include "bake/moves/rows.h"
#include "bake/moves/sheet_store.h"
#include "bake/table_front.h"
#include "base/output_file.h"

typedef struct pb_table_writer {
    pb_output *file; /* or NULL, to write to `memory` */
    uint8_t *memory; /* from malloc */
    size_t capacity;
    uint64_t size, runs;
    double seconds; /* spent on anything but making the rows */
    pb_written_section sections[PB_SECTION_COUNT];
} pb_table_writer;

/* All that a table holds. */
typedef struct pb_table_subject {
    const pb_map *map;
    const pb_components *components;
    const pb_reach *reach;
    const pb_order *order;
    const pb_row_maker *rows;
    const pb_sheet_store *store; /* NULL for a table without rows */
} pb_table_subject;

/* Writes the whole table through a writer that is zeroed but for its file. */
pb_status pb_write_table(pb_worker *worker, pb_table_writer *writer,
                         const pb_table_subject *subject, const pb_memory_plan *memory);

/* Adds room at the table's end. */
pb_status pb_extend_table(pb_table_writer *writer, uint64_t bytes);

/* Several workers may call it at once. */
pb_status pb_write_at(pb_worker *worker, const pb_table_writer *writer, uint64_t offset,
                      const void *bytes, size_t size);

/* The memory that the largest block of a full store's rows takes to make. */
uint64_t pb_least_join_bytes(const pb_sheet_store *store);

/* Fills the RUNS section, which has been started. */
pb_status pb_write_rows(pb_worker *worker, pb_table_writer *writer, const pb_table_subject *subject,
                        const pb_memory_plan *memory);

/* A section's bytes, padded, in scratch. */
typedef struct pb_section_image {
    uint8_t *bytes;
    uint64_t count;
    unsigned width;
} pb_section_image;

/* Makes any section but RUNS. */
pb_status pb_make_section(pb_worker *worker, const pb_table_subject *subject, uint64_t runs,
                          pb_section_id id, pb_section_image *image);

#endif
