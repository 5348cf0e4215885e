/* Counts allocations. The linker sends the calls of malloc and its kin here: see `--wrap` in
 * cmake/baker.cmake. Outside libraries keep small buffers of their own, which are not counted. */
#include "cli/memory_limit.h"

#include <errno.h>
#include <jansson.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cgroup.h"
#include "base/free_space.h"
#include "base/pages.h"

#ifdef _WIN32
#define malloc_usable_size _msize
#endif

enum {
    PROGRAM_BYTES = 10 << 20, /* code, stacks, and what outside libraries hold */
    LEAST_CEILING = 8 << 20,  /* a lower limit binds only what jobs plan on */
    BUFFER_BYTES = 1 << 20,   /* for reading and writing files, which no job plans on */
    BLOCK_OVERHEAD = sizeof(size_t),
};

static size_t limit;
static long long ceiling, set_aside;
static atomic_llong held; /* may drift down a little, when a block that libc made is freed */
static atomic_bool has_refused;

static bool count(long long bytes) {
    if (atomic_fetch_add(&held, bytes) + bytes <= ceiling || bytes <= 0)
        return true;
    atomic_fetch_sub(&held, bytes);
    has_refused = true;
    errno = ENOMEM;
    return false;
}

static long long size_of(void *block) {
    return block ? (long long)malloc_usable_size(block) + BLOCK_OVERHEAD : 0;
}

/* A size too large to count can't be had anyway. */
static long long countable(size_t bytes) {
    return (uint64_t)bytes >> 50 ? 1LL << 50 : (long long)bytes;
}

/* Replaces the bytes that were counted for a block with its true size. */
static void *settle(void *block, long long counted) {
    atomic_fetch_add(&held, size_of(block) - counted);
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t items, size_t item_size);
void *__real_realloc(void *block, size_t bytes);
void __real_free(void *block);

void *__wrap_malloc(size_t bytes) {
    if (!limit)
        return __real_malloc(bytes);
    return count(countable(bytes)) ? settle(__real_malloc(bytes), countable(bytes)) : NULL;
}

void *__wrap_calloc(size_t items, size_t item_size) {
    size_t bytes;
    if (!limit || __builtin_mul_overflow(items, item_size, &bytes))
        return __real_calloc(items, item_size);
    return count(countable(bytes)) ? settle(__real_calloc(items, item_size), countable(bytes))
                                   : NULL;
}

void *__wrap_realloc(void *block, size_t bytes) {
    if (!limit)
        return __real_realloc(block, bytes);
    long long more = countable(bytes) - size_of(block);
    if (!count(more))
        return NULL;
    void *moved = __real_realloc(block, bytes);
    if (moved)
        return settle(moved, countable(bytes));
    atomic_fetch_sub(&held, more);
    return NULL;
}

#ifndef _WIN32
void *__real_aligned_alloc(size_t alignment, size_t bytes);

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    if (!limit)
        return __real_aligned_alloc(alignment, bytes);
    return count(countable(bytes))
               ? settle(__real_aligned_alloc(alignment, bytes), countable(bytes))
               : NULL;
}
#endif

void __wrap_free(void *block) {
    if (limit)
        atomic_fetch_sub(&held, size_of(block));
    __real_free(block);
}

bool __wrap_pb_meter_memory(ptrdiff_t bytes) {
    return !limit || count(bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void pb_memory_limit_start(size_t bytes) {
    limit = (size_t)countable(bytes);
    if (!limit)
        return;
    ceiling =
        limit > PROGRAM_BYTES + LEAST_CEILING ? (long long)limit - PROGRAM_BYTES : LEAST_CEILING;
    json_set_alloc_funcs(__wrap_malloc, __wrap_free); /* a tree is many times its file's size */
    pb_pages_keep_heap_small();
}

size_t pb_memory_limit_budget(unsigned processes) {
    if (limit) {
        long long left = ceiling - BUFFER_BYTES - held;
        size_t budget = left < 1 ? 1 : left < (long long)limit ? (size_t)left : limit;
        set_aside = (long long)(limit - budget);
        return budget;
    }
    uint64_t quota = pb_memory_quota("");
    return quota < pb_physical_memory() && quota < SIZE_MAX ? (size_t)(quota / 4 * 3 / processes)
                                                            : 0;
}

void pb_memory_limit_explain(pb_error *error) {
    size_t length = strlen(error->message), room = sizeof error->message - length;
    if (has_refused)
        snprintf(error->message + length, room,
                 " within the memory limit of %zu bytes (--max-memory)", limit);
    else if (set_aside && strstr(error->message, "limit"))
        snprintf(error->message + length, room,
                 "; --max-memory must also cover the program and its input, %lld bytes", set_aside);
}
