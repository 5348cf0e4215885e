/* Large blocks of memory straight from Windows. */
#include "base/pages.h"

#include "base/windows/win32.h"

enum { PAGE = 4096 };

void *pb_pages_reserve(size_t bytes) {
    return VirtualAlloc(NULL, bytes ? bytes : 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pb_pages_advise_sparse(void *pages, size_t bytes) {
    (void)pages, (void)bytes;
}

void pb_pages_commit(void *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += PAGE)
        ((volatile char *)start)[at] = 0;
}

void pb_pages_unreserve(void *pages, size_t bytes) {
    (void)bytes;
    if (pages)
        VirtualFree(pages, 0, MEM_RELEASE);
}

void pb_pages_release(void *pages, size_t begin, size_t end) {
    size_t first = (begin + PAGE - 1) / PAGE * PAGE, last = end / PAGE * PAGE;
    if (first < last)
        VirtualAlloc((char *)pages + first, last - first, MEM_RESET, PAGE_READWRITE);
}

/* Its malloc gives large blocks pages of their own. */
void pb_pages_trim_heap(void) {}
void pb_pages_keep_heap_small(void) {}
