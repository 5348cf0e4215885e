/* Large blocks of memory straight from the system, which takes them back at once when freed. */
#ifndef PB_BASE_PAGES_H
#define PB_BASE_PAGES_H

#include <stddef.h>

/* Zeroed, page-aligned and committed on first touch, on huge pages where the block is large enough
 * and the system has them. NULL if there is no memory. */
void *pb_pages_alloc(size_t bytes);

/* As pb_pages_alloc, for a block that may be touched only here and there: a very large one keeps to
 * small pages. */
void *pb_pages_alloc_sparse(size_t bytes);

/* Commits a range now, to spare its first user the faults, by writing a zero to each page. */
void pb_pages_commit(void *start, size_t bytes);

/* `bytes` is as allocated. Takes NULL too. */
void pb_pages_free(void *pages, size_t bytes);

/* Lets the system take back the whole pages between two offsets of a block. They stay usable, but
 * their content is lost. */
void pb_pages_release(void *pages, size_t begin, size_t end);

/* Hands back the pages that malloc keeps for blocks that have been freed, where it can. */
void pb_pages_trim_heap(void);

#endif
