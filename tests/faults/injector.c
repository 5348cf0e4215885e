#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "faults/injector.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pathbake/engine.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WATCHED_DESCRIPTORS = 64 };

fault_plan planned;
atomic_long fallible_calls, allocations;
static atomic_long blocks, pages;

holdings held_now(void) {
    holdings held = {blocks, pages, 0};
    struct pollfd all[WATCHED_DESCRIPTORS];
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++)
        all[i] = (struct pollfd){.fd = i};
    poll(all, WATCHED_DESCRIPTORS, 0);
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++)
        held.descriptors += !(all[i].revents & POLLNVAL);
    return held;
}

static bool fails(fault_kind kind) {
    if (kind != planned.kind)
        return false;
    long call = ++fallible_calls;
    if (!planned.first || call < planned.first || (call > planned.first && !planned.lasting))
        return false;
    errno = kind == FAULT_MEMORY ? ENOMEM : ENOSPC;
    return true;
}

static bool allocation_fails(void) {
    allocations++;
    return fails(FAULT_MEMORY);
}

static void *counted(void *block) {
    blocks += block != NULL;
    return block;
}

static long pages_in(size_t bytes) {
    long page = sysconf(_SC_PAGESIZE);
    return ((long)bytes + page - 1) / page;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) {
    return allocation_fails() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return allocation_fails() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    void *moved = allocation_fails() ? NULL : __real_realloc(block, size);
    return block ? moved : counted(moved);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    return allocation_fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(void, free, void *block) {
    blocks -= block != NULL;
    __real_free(block);
}

WRAP(void *, mmap64, void *at, size_t size, int access, int flags, int file, off_t offset) {
    at = allocation_fails() ? MAP_FAILED : __real_mmap64(at, size, access, flags, file, offset);
    pages += at == MAP_FAILED ? 0 : pages_in(size);
    return at;
}

WRAP(int, munmap, void *at, size_t size) {
    pages -= pages_in(size);
    return __real_munmap(at, size);
}

WRAP(FILE *, fopen64, const char *path, const char *mode) {
    return allocation_fails() ? NULL : __real_fopen64(path, mode);
}

WRAP(int, scandir64, const char *path, struct dirent ***entries, void *filter, void *order) {
    int count = allocation_fails() ? -1 : __real_scandir64(path, entries, filter, order);
    blocks += count < 0 ? 0 : count + (*entries != NULL);
    return count;
}

WRAP(void *, pb_scratch, pb_worker *worker, size_t count, size_t item_size) {
    return fails(FAULT_MEMORY) ? NULL : __real_pb_scratch(worker, count, item_size);
}

/* A write that fails leaves half of its bytes behind, as on a disk that fills up. */
WRAP(ssize_t, write, int file, const void *bytes, size_t size) {
    bool torn = fails(FAULT_DISK);
    ssize_t written = __real_write(file, bytes, torn ? size / 2 : size);
    return torn ? -1 : written;
}

WRAP(ssize_t, pwrite64, int file, const void *bytes, size_t size, off_t offset) {
    bool torn = fails(FAULT_DISK);
    ssize_t written = __real_pwrite64(file, bytes, torn ? size / 2 : size, offset);
    return torn ? -1 : written;
}

/* Nothing here has to outlast a power cut, so the syncs that succeed don't wait for the disk. */
WRAP(int, fsync, int file) {
    (void)file;
    return fails(FAULT_DISK) ? -1 : 0;
}

WRAP(int, fdatasync, int file) {
    return __wrap_fsync(file);
}

WRAP(int, sync_file_range, int file, off_t offset, off_t size, unsigned flags) {
    (void)offset, (void)size, (void)flags;
    return __wrap_fsync(file);
}

WRAP(int, ftruncate64, int file, off_t size) {
    return fails(FAULT_DISK) ? -1 : __real_ftruncate64(file, size);
}

WRAP(int, mkstemp64, char *pattern) {
    return fails(FAULT_DISK) ? -1 : __real_mkstemp64(pattern);
}

WRAP(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return fails(FAULT_DISK) ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

WRAP(int, renameat, int from_folder, const char *from, int to_folder, const char *to) {
    return fails(FAULT_DISK) ? -1 : __real_renameat(from_folder, from, to_folder, to);
}

int __real_openat64(int folder, const char *path, int flags, ...);

static int open_in(int folder, const char *path, int flags, va_list rest) {
    if (!(flags & O_CREAT) && (flags & O_TMPFILE) != O_TMPFILE)
        return __real_openat64(folder, path, flags);
    return fails(FAULT_DISK) ? -1 : __real_openat64(folder, path, flags, va_arg(rest, mode_t));
}

int __wrap_openat64(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int file = open_in(folder, path, flags, rest);
    va_end(rest);
    return file;
}

int __wrap_open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int file = open_in(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return file;
}
/* NOLINTEND(bugprone-reserved-identifier) */
