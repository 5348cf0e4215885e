/* UTF-16 to UTF-8, through iconv. */
#include "text/utf16.h"

#include <errno.h>
#include <iconv.h>

pb_status pb_utf16_to_utf8(uint16_t *units, size_t count, char *out, size_t *size) {
    iconv_t converter =
        iconv_open("UTF-8", __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? PB_ERR_MEMORY : PB_ERR_SYSTEM;
    char *in = (char *)units;
    size_t unread = count * sizeof *units, room = 3 * count;
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    *size = 3 * count - room;
    return unread ? PB_ERR_FORMAT : PB_OK;
}
