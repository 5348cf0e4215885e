/* Counts the calls to the allocator, which the linker sends here, and fails one of them. */
#include "stress/allocator.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

atomic_long allocations, failing_allocation;

bool allocation_allowed(void) {
    return ++allocations != failing_allocation;
}

void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "%s (failing allocation %ld)\n", what, (long)failing_allocation);
    abort();
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_mmap64(void *at, size_t size, int access, int flags, int file, off_t offset);

void *__wrap_malloc(size_t size) {
    return allocation_allowed() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocation_allowed() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    return allocation_allowed() ? __real_realloc(block, size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return allocation_allowed() ? __real_aligned_alloc(alignment, size) : NULL;
}

void *__wrap_mmap64(void *at, size_t size, int access, int flags, int file, off_t offset) {
    return allocation_allowed() ? __real_mmap64(at, size, access, flags, file, offset) : MAP_FAILED;
}
/* NOLINTEND(bugprone-reserved-identifier) */
