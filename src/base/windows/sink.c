/* Output files that appear whole or not at all, on Windows.
 *
 * A temporary file is in the target's folder. Until it is whole it is marked for deletion, so that
 * the system removes it however the process ends. */
#include "base/sink.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/windows/win32.h"

enum { MAX_NAME_TRIES = 100, TEMPORARY_NAME_ROOM = 64 };

struct pb_sink {
    HANDLE file;
    bool direct; /* `file` is the target itself */
    bool stream;
    pb_wide_path target;
    wchar_t temporary[PB_MAX_WIDE_PATH + TEMPORARY_NAME_ROOM]; /* empty if there is none */
};

static bool mark_for_deletion(HANDLE file, bool doomed) {
    FILE_DISPOSITION_INFO mark = {doomed};
    return SetFileInformationByHandle(file, FileDispositionInfo, &mark, sizeof mark);
}

static int open_temporary(pb_sink *sink) {
    wchar_t *name;
    DWORD length = GetFullPathNameW(sink->target.text, PB_MAX_WIDE_PATH, sink->temporary, &name);
    int failure = !length                      ? pb_last_errno()
                  : length >= PB_MAX_WIDE_PATH ? ENAMETOOLONG
                  : !name                      ? EISDIR
                                               : EEXIST;
    for (unsigned tries = 0; failure == EEXIST && tries < MAX_NAME_TRIES; tries++) {
        swprintf(name, TEMPORARY_NAME_ROOM, L".pathbake-%lu-%p-%u.tmp", GetCurrentProcessId(),
                 (void *)sink, tries);
        sink->file = CreateFileW(sink->temporary, GENERIC_WRITE | DELETE, 0, NULL, CREATE_NEW,
                                 FILE_ATTRIBUTE_NORMAL, NULL);
        failure = sink->file == INVALID_HANDLE_VALUE ? pb_last_errno() : 0;
    }
    if (failure)
        sink->temporary[0] = L'\0';
    else
        mark_for_deletion(sink->file, true);
    return failure;
}

/* So that a link is followed rather than replaced. */
static void follow_links(HANDLE file, pb_wide_path *path) {
    pb_wide_path followed;
    DWORD length = GetFinalPathNameByHandleW(file, followed.text, PB_MAX_WIDE_PATH, 0);
    if (length && length < PB_MAX_WIDE_PATH)
        *path = followed;
}

int pb_sink_open(const char *path, pb_sink **opened) {
    pb_sink *sink = *opened = calloc(1, sizeof *sink);
    if (!sink)
        return ENOMEM;
    sink->file = INVALID_HANDLE_VALUE;
    if (!pb_widen(path, &sink->target))
        return pb_last_errno();
    HANDLE old = pb_open_shared(sink->target.text, GENERIC_WRITE, 0);
    if (old == INVALID_HANDLE_VALUE) {
        int failure = pb_last_errno();
        if (failure == ENOENT)
            return open_temporary(sink);
        DWORD traits = GetFileAttributesW(sink->target.text);
        bool folder = traits != INVALID_FILE_ATTRIBUTES && traits & FILE_ATTRIBUTE_DIRECTORY;
        return folder ? EISDIR : failure;
    }
    if (GetFileType(old) != FILE_TYPE_DISK) {
        sink->file = old;
        sink->direct = true;
        sink->stream = _stricmp(path, "NUL") != 0;
        return 0;
    }
    if (GetFileAttributesW(sink->target.text) & FILE_ATTRIBUTE_REPARSE_POINT)
        follow_links(old, &sink->target);
    CloseHandle(old);
    return open_temporary(sink);
}

bool pb_sink_is_stream(const pb_sink *sink) {
    return sink->stream;
}

int pb_sink_write(pb_sink *sink, int64_t offset, const char *bytes, size_t size) {
    return pb_transfer(sink->file, sink->direct ? PB_SINK_APPEND : offset, NULL, bytes, size);
}

int pb_sink_publish(pb_sink *sink) {
    if (sink->direct)
        return 0;
    if (!FlushFileBuffers(sink->file))
        return pb_last_errno();
    mark_for_deletion(sink->file, false);
    CloseHandle(sink->file);
    sink->file = INVALID_HANDLE_VALUE;
    if (!MoveFileExW(sink->temporary, sink->target.text,
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return pb_last_errno();
    sink->temporary[0] = L'\0';
    return 0;
}

void pb_sink_close(pb_sink *sink) {
    if (!sink)
        return;
    if (sink->file != INVALID_HANDLE_VALUE)
        CloseHandle(sink->file);
    if (sink->temporary[0])
        DeleteFileW(sink->temporary);
    free(sink);
}
