/* The command's own calls to the system, on Windows. pathbake.manifest makes UTF-8 the process's
 * code page, so the arguments arrive in it and the calls that take narrow strings expect it. */
#include "cli/system.h"

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static UINT first_code_page;
static void (*interrupt_handler)(int);

/* The console outlives the process. */
static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(first_code_page);
}

void pb_system_start(void) {
    /* Output is the same bytes on every system. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    first_code_page = GetConsoleOutputCP();
    if (first_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

double pb_cli_now(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

bool pb_stderr_is_terminal(void) {
    return pb_terminal_columns() > 0;
}

int pb_terminal_columns(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen))
        return 0;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

/* The system starts a thread for each event. */
static BOOL WINAPI on_console_event(DWORD event) {
    (void)event;
    interrupt_handler(SIGINT);
    return TRUE;
}

void pb_system_on_interrupt(void (*handler)(int)) {
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void pb_system_interrupt_after(unsigned seconds) {
    Sleep(seconds * 1000);
    interrupt_handler(SIGINT);
}

bool pb_system_identify(const char *path, pb_file_identity *identity) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION facts = {0};
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    *identity = (pb_file_identity){on_disk && !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY),
                                   facts.dwVolumeSerialNumber,
                                   (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
    return true;
}

const char *pb_system_last_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\:", name[-1]))
        name--;
    return name;
}

bool pb_system_same_name(const char *one, const char *other) {
    return _stricmp(one, other) == 0;
}
