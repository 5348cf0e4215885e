/* Maps a file, on Windows. */
#include "base/mapped_file.h"

#include "base/error.h"
#include "base/windows/win32.h"

static pb_status map_whole_file(HANDLE handle, const char *path, pb_mapped_file *file,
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

pb_status pb_mapped_file_open(const char *path, pb_mapped_file *file, pb_error *error) {
    file->bytes = NULL;
    file->size = 0;
    pb_wide_path wide;
    HANDLE handle = pb_widen(path, &wide)
                        ? pb_open_shared(wide.text, GENERIC_READ, FILE_FLAG_BACKUP_SEMANTICS)
                        : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        return pb_fail_errno(error, pb_last_errno(), path, "open");
    pb_status status = map_whole_file(handle, path, file, error);
    CloseHandle(handle);
    return status;
}

void pb_mapped_file_close(pb_mapped_file *file) {
    if (file->bytes)
        UnmapViewOfFile(file->bytes);
    file->bytes = NULL;
    file->size = 0;
}
