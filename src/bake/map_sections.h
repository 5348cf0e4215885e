/* The sections that describe a table's map, which follow those of its method. */
#ifndef PB_BAKE_MAP_SECTIONS_H
#define PB_BAKE_MAP_SECTIONS_H

#include "bake/job.h"

/* What the META section says of the method. */
typedef struct pb_table_coding {
    unsigned coding, move_bits;
    uint64_t runs;
} pb_table_coding;

/* Starts a table whose method has so many sections. */
pb_status pb_start_map_table(const pb_map *map, unsigned sections, pb_table_writer *writer);

/* A method may write the map first, while other workers make its own sections. */
pb_status pb_write_map_sections(pb_worker *worker, const pb_bake_job *job, pb_table_coding coding,
                                pb_table_writer *writer);

/* Or else this writes it after them. It finishes the table. Fails if that is over the job's
 * `max_size`. */
pb_status pb_finish_map_table(pb_worker *worker, const pb_bake_job *job, pb_table_coding coding,
                              pb_table_writer *writer);

/* The bytes of a table that are not in its method's sections, at most. */
uint64_t pb_map_table_bytes(const pb_bake_job *job);

#endif
