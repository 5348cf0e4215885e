/* Work files, on Windows, where a handle that shares nothing is the lock. */
#include "base/work_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/windows/win32.h"

struct pb_work_file {
    HANDLE handle;
};

bool pb_is_file_target(const char *path) {
    return _stricmp(path, "NUL") != 0 && strncmp(path, "\\\\.\\", 4) != 0;
}

static int open_alone(const wchar_t *path, DWORD how, DWORD flags, pb_work_file **file) {
    HANDLE handle =
        CreateFileW(path, GENERIC_READ | GENERIC_WRITE | DELETE, 0, NULL, how, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? EBUSY : pb_last_errno();
    *file = malloc(sizeof **file);
    if (!*file) {
        CloseHandle(handle);
        return ENOMEM;
    }
    (*file)->handle = handle;
    return 0;
}

int pb_work_file_claim(const char *path, bool create, pb_work_file **file) {
    *file = NULL;
    pb_wide_path wide;
    if (!pb_widen(path, &wide))
        return pb_last_errno();
    return open_alone(wide.text, create ? OPEN_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, file);
}

int pb_work_file_nameless(const char *beside, pb_work_file **file) {
    *file = NULL;
    pb_wide_path given, folder;
    wchar_t *name = NULL, path[MAX_PATH];
    bool found = beside ? pb_widen(beside, &given) &&
                              GetFullPathNameW(given.text, PB_MAX_WIDE_PATH, folder.text, &name)
                        : GetTempPathW(PB_MAX_WIDE_PATH, folder.text) != 0;
    if (name)
        *name = L'\0';
    if (!found || !GetTempFileNameW(folder.text, L"pb", 0, path))
        return pb_last_errno();
    return open_alone(path, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, file);
}

int pb_work_file_size(pb_work_file *file, uint64_t *size) {
    LARGE_INTEGER bytes;
    if (!GetFileSizeEx(file->handle, &bytes))
        return pb_last_errno();
    *size = (uint64_t)bytes.QuadPart;
    return 0;
}

int pb_work_file_shorten(pb_work_file *file, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(file->handle, FileEndOfFileInfo, &end, sizeof end)
               ? 0
               : pb_last_errno();
}

int pb_work_file_sync(pb_work_file *file) {
    return FlushFileBuffers(file->handle) ? 0 : pb_last_errno();
}

int pb_work_file_read(pb_work_file *file, uint64_t offset, void *bytes, size_t size) {
    return pb_transfer(file->handle, (int64_t)offset, bytes, NULL, size);
}

int pb_work_file_write(pb_work_file *file, uint64_t offset, const void *bytes, size_t size) {
    return pb_transfer(file->handle, (int64_t)offset, NULL, bytes, size);
}

void pb_work_file_close(pb_work_file *file, bool remove) {
    if (!file)
        return;
    FILE_DISPOSITION_INFO doomed = {TRUE};
    if (remove)
        SetFileInformationByHandle(file->handle, FileDispositionInfo, &doomed, sizeof doomed);
    CloseHandle(file->handle);
    free(file);
}
