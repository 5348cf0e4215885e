/* Asks Windows how much room there is. */
#include "base/free_space.h"

#include "base/folder.h"
#include "base/windows/win32.h"

uint64_t pb_free_space(const char *path) {
    pb_wide_path given, folder;
    wchar_t *name = NULL;
    if (pb_identify_file(path).kind == PB_FILE_OTHER || !pb_widen(path, &given) ||
        GetFullPathNameW(given.text, PB_MAX_WIDE_PATH, folder.text, &name) >= PB_MAX_WIDE_PATH ||
        !name)
        return UINT64_MAX;
    *name = L'\0';
    ULARGE_INTEGER room;
    return GetDiskFreeSpaceExW(folder.text, &room, NULL, NULL) ? room.QuadPart : UINT64_MAX;
}

uint64_t pb_physical_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : UINT64_MAX;
}

bool pb_address_space_is_limited(void) {
    return false;
}
