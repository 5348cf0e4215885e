/* Blocks of pages that count, whole, against a program's memory limit. */
#include <stdint.h>

#include "base/memory_meter.h"
#include "base/pages.h"

void *pb_pages_alloc(size_t bytes) {
    if (bytes > PTRDIFF_MAX / 2 || !pb_meter_memory((ptrdiff_t)bytes))
        return NULL;
    void *pages = pb_pages_reserve(bytes);
    if (!pages)
        pb_meter_memory(-(ptrdiff_t)bytes);
    return pages;
}

void *pb_pages_alloc_sparse(size_t bytes) {
    void *pages = pb_pages_alloc(bytes);
    if (pages)
        pb_pages_advise_sparse(pages, bytes);
    return pages;
}

void pb_pages_free(void *pages, size_t bytes) {
    if (pages)
        pb_meter_memory(-(ptrdiff_t)bytes);
    pb_pages_unreserve(pages, bytes);
}
