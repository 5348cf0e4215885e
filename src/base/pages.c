/* Large blocks of memory straight from the system. */
#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#define MAX_DENSE_BLOCK ((size_t)16 << 20)

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static size_t mapped_length(size_t bytes) {
    return round_up(bytes ? bytes : 1, page_size());
}

static char *map_zeroes(size_t length) {
    void *pages = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pb_pages_reserve(size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        return NULL;
    size_t length = mapped_length(bytes);
    if (length < PB_HUGE_PAGE)
        return map_zeroes(length);

    /* Huge pages need an aligned address: map too much, and cut off both ends. */
    char *padded = map_zeroes(length + PB_HUGE_PAGE);
    if (!padded)
        return NULL;
    size_t lead = round_up((uintptr_t)padded, PB_HUGE_PAGE) - (uintptr_t)padded;
    char *pages = padded + lead;
    if (lead)
        munmap(padded, lead);
    munmap(pages + length, PB_HUGE_PAGE - lead);
#ifdef MADV_HUGEPAGE
    madvise(pages, length, MADV_HUGEPAGE);
#endif
    return pages;
}

void pb_pages_advise_sparse(void *pages, size_t bytes) {
#ifdef MADV_NOHUGEPAGE
    if (bytes > MAX_DENSE_BLOCK)
        madvise(pages, mapped_length(bytes), MADV_NOHUGEPAGE);
#else
    (void)pages, (void)bytes;
#endif
}

void pb_pages_commit(void *start, size_t bytes) {
    volatile char *first = start; /* a read alone would only map the shared page of zeroes */
    for (size_t at = 0, page = page_size(); at < bytes; at += page)
        first[at] = 0;
}

void pb_pages_unreserve(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, mapped_length(bytes));
}

void pb_pages_release(void *pages, size_t begin, size_t end) {
    size_t page = page_size();
    size_t first = round_up(begin, page);
    size_t last = end / page * page;
    if (first < last)
        madvise((char *)pages + first, last - first, MADV_DONTNEED);
}

void pb_pages_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* Setting the threshold, even to its usual value, stops glibc from raising it. */
void pb_pages_keep_heap_small(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
}
