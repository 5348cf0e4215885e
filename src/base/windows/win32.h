/* Between the library's UTF-8 paths and errno values, and those of Windows. */
#ifndef PB_BASE_WINDOWS_WIN32_H
#define PB_BASE_WINDOWS_WIN32_H

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

enum { PB_MAX_WIDE_PATH = 4096 };

typedef struct pb_wide_path {
    wchar_t text[PB_MAX_WIDE_PATH];
} pb_wide_path;

/* On failure it sets the last error, as the system's calls do. */
static inline bool pb_widen(const char *path, pb_wide_path *wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text,
                               PB_MAX_WIDE_PATH) > 0;
}

/* Opens a file that exists, and keeps nobody else from using it. */
static inline HANDLE pb_open_shared(const wchar_t *path, DWORD access, DWORD flags) {
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, flags, NULL);
}

/* The errno nearest to GetLastError(). Never 0. */
static inline int pb_last_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    default:
        return EIO;
    }
}

/* As pb_transfer in base/transfer.h, for a handle. */
static inline int pb_transfer(HANDLE file, int64_t offset, char *to, const char *from,
                              size_t size) {
    enum { MAX_TRANSFER = 1 << 30 };
    for (size_t done = 0; done < size;) {
        uint64_t at = (uint64_t)offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        DWORD wanted = size - done < MAX_TRANSFER ? (DWORD)(size - done) : MAX_TRANSFER, moved;
        if (!(to ? ReadFile(file, to + done, wanted, &moved, &place)
                 : WriteFile(file, from + done, wanted, &moved, offset < 0 ? NULL : &place)))
            return pb_last_errno();
        if (!moved)
            return to ? EIO : ENOSPC;
        done += moved;
    }
    return 0;
}

#endif
