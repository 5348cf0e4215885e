/* A text file whose rows are printed on all cores, a page of them at a time, and written in order
 * while the next pages are printed. */
#ifndef PB_TEXT_SPOOL_H
#define PB_TEXT_SPOOL_H

#include <pathbake/engine.h>

#include "text/printer.h"

typedef struct pb_spool pb_spool;

typedef struct pb_spooled_rows {
    size_t count, per_page;
    void (*print)(const void *context, size_t begin, size_t end, pb_printer *page);
    const void *context;
} pb_spooled_rows;

/* These are as for pb_output. */
pb_status pb_spool_open(const char *path, pb_spool **spool, pb_error *error);
pb_status pb_spool_commit(pb_spool *spool, pb_error *error);
void pb_spool_discard(pb_spool *spool);

/* For what comes before the rows. */
pb_printer *pb_spool_head(pb_spool *spool);

/* For what comes after them. */
pb_printer *pb_spool_tail(pb_spool *spool);

/* Holds a few pages for each of `workers`. A failure fails the run. */
pb_status pb_spool_print(pb_worker *worker, unsigned workers, pb_spool *spool,
                         pb_spooled_rows rows);

#endif
