/* Maps a file with POSIX calls. */
#include "base/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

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
