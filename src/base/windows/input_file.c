/* Opens a file for reading by its UTF-8 path, on Windows. */
#include "base/input_file.h"

#include "base/windows/win32.h"

FILE *pb_open_input(const char *path) {
    pb_wide_path wide;
    if (pb_widen(path, &wide))
        return _wfopen(wide.text, L"rbN");
    errno = pb_last_errno();
    return NULL;
}
