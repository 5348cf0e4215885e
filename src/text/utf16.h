/* UTF-16 to UTF-8, by the system's converter. */
#ifndef PB_TEXT_UTF16_H
#define PB_TEXT_UTF16_H

#include "base/error.h"

/* Converts units in this machine's byte order. `out` has room for three bytes a unit. Half a
 * surrogate pair is PB_ERR_FORMAT. */
pb_status pb_utf16_to_utf8(uint16_t *units, size_t count, char *out, size_t *size);

#endif
