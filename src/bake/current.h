/* Tells whether a table is up to date, by its content and not by its age. */
#ifndef PB_BAKE_CURRENT_H
#define PB_BAKE_CURRENT_H

#include "bake/job.h"

/* Records the options that shaped a table's labels. */
pb_status pb_write_goal(pb_worker *worker, const pb_bake_job *job, pb_table_writer *writer);

/* Whether the file is a sound table of this map, by the method that these options lead to. If so,
 * sets the report's method and bytes. Any failure means no. */
bool pb_table_is_current(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         const char *path, pb_bake_report *report);

#endif
