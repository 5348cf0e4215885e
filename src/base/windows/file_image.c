/* Reads or maps a file, on Windows. A file that is mapped can't shrink, so a view is safe to copy.
 */
#include "base/file_image.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/windows/win32.h"

static pb_status map_whole_file(HANDLE handle, const char *path, pb_file_image *file,
                                pb_error *error) {
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &about) ||
        about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return pb_fail(error, PB_ERR_PATH, "%s: not a regular file", path);
    uint64_t size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    if (size > PTRDIFF_MAX)
        return pb_fail_errno(error, ENOMEM, path, "map");
    if (size == 0)
        return PB_OK;
    HANDLE mapping = CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL);
    file->bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    pb_status status = file->bytes ? PB_OK : pb_fail_errno(error, pb_last_errno(), path, "map");
    file->size = file->bytes ? (size_t)size : 0;
    if (mapping)
        CloseHandle(mapping);
    return status;
}

static pb_status copy_view(size_t most, const char *path, pb_file_image *file, pb_error *error) {
    pb_file_image view = *file;
    file->size = view.size < most ? view.size : most;
    file->bytes = file->block = malloc(file->size);
    if (file->bytes)
        memcpy(file->bytes, view.bytes, file->size);
    pb_file_image_close(&view);
    return file->bytes ? PB_OK : pb_fail_errno(error, ENOMEM, path, "read");
}

pb_status pb_file_image_open(const char *path, size_t most, pb_file_image *file, pb_error *error) {
    memset(file, 0, sizeof *file);
    pb_wide_path wide;
    HANDLE handle = pb_widen(path, &wide)
                        ? pb_open_shared(wide.text, GENERIC_READ, FILE_FLAG_BACKUP_SEMANTICS)
                        : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        return pb_fail_errno(error, pb_last_errno(), path, "open");
    pb_status status = map_whole_file(handle, path, file, error);
    CloseHandle(handle);
    return file->bytes && most != PB_MAP_FILE ? copy_view(most, path, file, error) : status;
}

void pb_file_image_close(pb_file_image *file) {
    if (file->bytes && !file->block)
        UnmapViewOfFile(file->bytes);
    free(file->block);
    memset(file, 0, sizeof *file);
}
