/* Lists folders and identifies files, on Windows. */
#include "base/folder.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/array.h"
#include "base/error.h"
#include "base/windows/win32.h"

pb_file_id pb_identify_file(const char *path) {
    pb_file_id id = {PB_FILE_MISSING, 0, 0, 0};
    pb_wide_path wide;
    HANDLE file = pb_widen(path, &wide) ? pb_open_shared(wide.text, 0, FILE_FLAG_BACKUP_SEMANTICS)
                                        : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return id;
    BY_HANDLE_FILE_INFORMATION facts;
    id.kind = PB_FILE_OTHER;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts)) {
        id.kind =
            facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PB_FILE_FOLDER : PB_FILE_REGULAR;
        id.device = facts.dwVolumeSerialNumber;
        id.number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
        id.bytes = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    }
    CloseHandle(file);
    return id;
}

pb_status pb_make_folder(const char *path, pb_error *error) {
    pb_wide_path wide;
    int failure = pb_widen(path, &wide) && CreateDirectoryW(wide.text, NULL) ? 0 : pb_last_errno();
    return pb_identify_file(path).kind == PB_FILE_FOLDER
               ? PB_OK
               : pb_fail_errno(error, failure, path, "make the folder");
}

typedef struct name_list {
    char (*names)[3 * MAX_PATH]; /* a unit of UTF-16 is three bytes of UTF-8 at most */
    size_t count, room;
} name_list;

static bool add_name(name_list *list, const wchar_t *name) {
    if (!PB_RESERVE(list->names, list->room, list->count + 1))
        return false;
    list->count += WideCharToMultiByte(CP_UTF8, 0, name, -1, list->names[list->count],
                                       sizeof *list->names, NULL, NULL) > 0;
    return true;
}

/* Returns 0 or an errno. */
static int read_names(const char *path, name_list *list) {
    pb_wide_path pattern;
    if (!pb_widen(path, &pattern))
        return pb_last_errno();
    if (wcscat_s(pattern.text, PB_MAX_WIDE_PATH, L"\\*") != 0)
        return ENAMETOOLONG;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : pb_last_errno();
    int failure = 0;
    do {
        if (entry.cFileName[0] != L'.' && !add_name(list, entry.cFileName))
            failure = ENOMEM;
    } while (!failure && FindNextFileW(search, &entry));
    if (!failure && GetLastError() != ERROR_NO_MORE_FILES)
        failure = pb_last_errno();
    FindClose(search);
    return failure;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

pb_status pb_list_folder(const char *path, pb_entry_fn visit, void *context, pb_error *error) {
    name_list list = {0};
    int failure = read_names(path, &list);
    pb_status status = failure ? pb_fail_errno(error, failure, path, "list the folder") : PB_OK;
    if (list.count)
        qsort(list.names, list.count, sizeof *list.names, compare_names);
    for (size_t i = 0; status == PB_OK && i < list.count; i++)
        status = visit(list.names[i], context);
    free(list.names);
    return status;
}
