/* Reads or maps a file with POSIX calls. Where there are none, as in WebAssembly, stdio reads it.
 */
#include "base/file_image.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#if (defined(__unix__) || defined(__APPLE__)) && !defined(PB_WITHOUT_MMAP)

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Queries leap about a table, so large pages spare them many misses of the TLB. */
static bool allocate_image(size_t size, pb_file_image *file) {
    enum { LARGE_PAGE = 2 << 20, CACHE_LINE = 64 };
    size_t alignment = size >= LARGE_PAGE ? LARGE_PAGE : CACHE_LINE;
    file->block = malloc(size + alignment);
    if (!file->block)
        return false;
    file->bytes = (char *)file->block + alignment - (uintptr_t)file->block % alignment;
#ifdef MADV_HUGEPAGE
    if (size >= LARGE_PAGE)
        madvise(file->bytes, size / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
    return true;
}

/* Returns 0 or an errno. A file that shrinks meanwhile gives a short image. */
static int fill_image(int descriptor, size_t size, bool mapped, pb_file_image *file) {
    if (mapped) {
        void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes == MAP_FAILED)
            return errno;
        file->bytes = bytes;
        file->size = size;
        return 0;
    }
    if (!allocate_image(size, file))
        return ENOMEM;
    while (file->size < size) {
        size_t part = size - file->size < INT32_MAX ? size - file->size : INT32_MAX;
        ssize_t got = read(descriptor, (char *)file->bytes + file->size, part);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got ? errno : 0;
        file->size += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

pb_status pb_file_image_open(const char *path, size_t most, pb_file_image *file, pb_error *error) {
    memset(file, 0, sizeof *file);
    /* Look before opening: opening and closing a named pipe would end its writer. */
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return pb_fail(error, PB_ERR_PATH, "%s: not a regular file", path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return pb_fail_errno(error, errno, path, "open");

    bool mapped = most == PB_MAP_FILE;
    int failure = fstat(descriptor, &about) != 0 ? errno : 0;
    uintmax_t size = failure ? 0 : (uintmax_t)about.st_size;
    size = size < most || mapped ? size : most;
    if (size)
        failure = size > PTRDIFF_MAX ? ENOMEM : fill_image(descriptor, (size_t)size, mapped, file);
    close(descriptor);
    if (!failure)
        return PB_OK;
    pb_file_image_close(file);
    return pb_fail_errno(error, failure, path, "read");
}

void pb_file_image_close(pb_file_image *file) {
    if (file->bytes && !file->block)
        munmap(file->bytes, file->size);
    free(file->block);
    memset(file, 0, sizeof *file);
}

#else

/* Returns 0 or an errno. */
static int read_stream(FILE *stream, size_t most, pb_file_image *file) {
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size <= 0 || fseek(stream, 0, SEEK_SET) != 0)
        return size == 0 ? 0 : EIO;
    file->size = most == PB_MAP_FILE || (size_t)size < most ? (size_t)size : most;
    file->bytes = file->block = malloc(file->size);
    if (!file->bytes)
        return ENOMEM;
    return fread(file->bytes, 1, file->size, stream) == file->size ? 0 : EIO;
}

pb_status pb_file_image_open(const char *path, size_t most, pb_file_image *file, pb_error *error) {
    memset(file, 0, sizeof *file);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return pb_fail_errno(error, errno, path, "open");
    int failure = read_stream(stream, most, file);
    fclose(stream);
    if (!failure)
        return PB_OK;
    pb_file_image_close(file);
    return pb_fail_errno(error, failure, path, "read");
}

void pb_file_image_close(pb_file_image *file) {
    free(file->block);
    memset(file, 0, sizeof *file);
}

#endif
