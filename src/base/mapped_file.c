/* Maps a file with POSIX calls. Where there are none, as in WebAssembly, reads it instead. */
#include "base/mapped_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

#if (defined(__unix__) || defined(__APPLE__)) && !defined(PB_WITHOUT_MMAP)

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

pb_status pb_mapped_file_open(const char *path, pb_mapped_file *file, pb_error *error) {
    *file = (pb_mapped_file){0};
    /* Look before opening: opening and closing a named pipe would end its writer. */
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return pb_fail(error, PB_ERR_PATH, "%s: not a regular file", path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return pb_fail_errno(error, errno, path, "open");

    pb_status status = PB_OK;
    if (fstat(descriptor, &about) != 0) {
        status = pb_fail_errno(error, errno, path, "read");
    } else if ((uintmax_t)about.st_size > PTRDIFF_MAX) {
        status = pb_fail_errno(error, ENOMEM, path, "map");
    } else if (about.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes == MAP_FAILED)
            status = pb_fail_errno(error, errno, path, "map");
        else
            *file = (pb_mapped_file){bytes, (size_t)about.st_size};
    }
    close(descriptor);
    return status;
}

void pb_mapped_file_close(pb_mapped_file *file) {
    if (file->bytes)
        munmap(file->bytes, file->size);
    *file = (pb_mapped_file){0};
}

#else

/* Returns 0 or an errno. */
static int read_whole_stream(FILE *stream, pb_mapped_file *file) {
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size <= 0 || fseek(stream, 0, SEEK_SET) != 0)
        return size == 0 ? 0 : EIO;
    file->size = (size_t)size;
    file->bytes = malloc(file->size);
    if (!file->bytes)
        return ENOMEM;
    return fread(file->bytes, 1, file->size, stream) == file->size ? 0 : EIO;
}

pb_status pb_mapped_file_open(const char *path, pb_mapped_file *file, pb_error *error) {
    *file = (pb_mapped_file){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return pb_fail_errno(error, errno, path, "open");
    int failure = read_whole_stream(stream, file);
    fclose(stream);
    if (!failure)
        return PB_OK;
    pb_mapped_file_close(file);
    return pb_fail_errno(error, failure, path, "read");
}

void pb_mapped_file_close(pb_mapped_file *file) {
    free(file->bytes);
    *file = (pb_mapped_file){0};
}

#endif
