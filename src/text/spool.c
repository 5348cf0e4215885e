#include "text/spool.h"

#include <stdlib.h>

enum { PAGES_PER_WORKER = 8, MOST_PAGES = 256 };

typedef struct page_set {
    pb_list pages[MOST_PAGES];
    size_t count;
} page_set;

struct pb_spool {
    pb_printer file;
    pb_error failure;
    page_set sets[2], *printing, *waiting;
};

typedef struct printing {
    page_set *set;
    pb_spooled_rows rows;
    size_t first_row;
} printing;

pb_status pb_spool_open(const char *path, pb_spool **spool, pb_error *error) {
    pb_spool *opened = *spool = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    opened->file.error = &opened->failure;
    opened->printing = &opened->sets[0];
    opened->waiting = &opened->sets[1];
    return pb_output_open(path, &opened->file.output, error);
}

pb_printer *pb_spool_head(pb_spool *spool) {
    return &spool->file;
}

static pb_status write_waiting(pb_spool *spool) {
    page_set *set = spool->waiting;
    for (size_t i = 0; i < set->count; i++)
        pb_print_bytes(&spool->file, set->pages[i].items, set->pages[i].count);
    set->count = 0;
    return spool->file.status;
}

pb_printer *pb_spool_tail(pb_spool *spool) {
    write_waiting(spool);
    return &spool->file;
}

static pb_status write_pages(pb_worker *worker, void *context) {
    pb_spool *spool = context;
    pb_status status = write_waiting(spool);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, spool->failure.message);
}

static pb_status print_page(pb_worker *worker, size_t index, size_t end, void *context) {
    (void)worker;
    const printing *job = context;
    pb_list bytes = job->set->pages[index]; /* a copy, since its neighbours share a cache line */
    pb_printer page = {.memory = &bytes};
    size_t begin = job->first_row + index * job->rows.per_page;
    end =
        job->rows.count - begin < job->rows.per_page ? job->rows.count : begin + job->rows.per_page;
    bytes.count = 0;
    job->rows.print(job->rows.context, begin, end, &page);
    job->set->pages[index] = bytes;
    return page.status;
}

static pb_status print_pages(pb_worker *worker, void *context) {
    const printing *job = context;
    return pb_for(worker, job->set->count, 1, print_page, context);
}

pb_status pb_spool_print(pb_worker *worker, unsigned workers, pb_spool *spool,
                         pb_spooled_rows rows) {
    size_t most = (size_t)workers * PAGES_PER_WORKER;
    most = most < MOST_PAGES ? most : MOST_PAGES;
    pb_status status = PB_OK;
    for (size_t done = 0; status == PB_OK && done < rows.count; done += most * rows.per_page) {
        printing job = {spool->printing, rows, done};
        size_t pages = (rows.count - done - 1) / rows.per_page + 1;
        job.set->count = pages < most ? pages : most;
        status = pb_fork(worker, write_pages, spool, print_pages, &job);
        spool->printing = spool->waiting;
        spool->waiting = job.set;
    }
    return status;
}

pb_status pb_spool_commit(pb_spool *spool, pb_error *error) {
    write_waiting(spool);
    pb_status status = pb_printer_close(&spool->file);
    if (status != PB_OK && error)
        *error = spool->failure;
    pb_spool_discard(spool);
    return status;
}

void pb_spool_discard(pb_spool *spool) {
    if (!spool)
        return;
    pb_output_discard(spool->file.output);
    for (size_t i = 0; i < MOST_PAGES; i++) {
        free(spool->sets[0].pages[i].items);
        free(spool->sets[1].pages[i].items);
    }
    free(spool);
}
