/* UTF-16 to UTF-8, on Windows. */
#include "text/utf16.h"

#include <windows.h>

pb_status pb_utf16_to_utf8(uint16_t *units, size_t count, char *out, size_t *size) {
    *size = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, out,
                                        3 * (int)count, NULL, NULL);
    return *size || !count ? PB_OK : PB_ERR_FORMAT;
}
