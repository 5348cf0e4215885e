/* Large blocks of memory straight from the system, which takes them back at once when freed. */
#ifndef PB_BASE_PAGES_H
#define PB_BASE_PAGES_H

#include <stddef.h>

#define PB_HUGE_PAGE ((size_t)2 << 20)

/* Zeroed, page-aligned and committed on first touch, on huge pages where the block is large enough
 * and the system has them. NULL if there is no memory. */
void *pb_pages_alloc(size_t bytes);

/* pb_pages_alloc, and then pb_pages_advise_sparse. */
void *pb_pages_alloc_sparse(size_t bytes);

/* Commits a range now, to spare its first user the faults, by writing a zero to each page. */
void pb_pages_commit(void *start, size_t bytes);

/* `bytes` is as allocated. Takes NULL too. */
void pb_pages_free(void *pages, size_t bytes);

/* As pb_pages_alloc and pb_pages_free, for an owner that itself tells pb_meter_memory how much of
 * the block it uses. */
void *pb_pages_reserve(size_t bytes);
void pb_pages_unreserve(void *pages, size_t bytes);

/* Keeps a block that is touched only here and there off huge pages, if it is very large. */
void pb_pages_advise_sparse(void *pages, size_t bytes);

/* Lets the system take back the whole pages between two offsets of a block. They stay usable, but
 * their content is lost. */
void pb_pages_release(void *pages, size_t begin, size_t end);

/* Hands back the pages that malloc keeps for blocks that have been freed, where it can. */
void pb_pages_trim_heap(void);

/* Makes malloc do so at once for all large blocks. It affects the whole process. */
void pb_pages_keep_heap_small(void);

#endif
