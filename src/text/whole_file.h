/* Whole files in memory, for the formats that are not read line by line. */
#ifndef PB_TEXT_WHOLE_FILE_H
#define PB_TEXT_WHOLE_FILE_H

#include "base/list.h"
#include "text/text.h"

/* Appends up to `most` bytes of a file from which no line has been read. The list grows with what
 * the file holds, not with `most`. */
pb_status pb_read_bytes(pb_text *file, uint64_t most, pb_list *bytes, pb_error *error);

/* These two fail with PB_ERR_LIMIT past `limit` bytes, a whole number of MiB. */
pb_status pb_read_all_bytes(pb_text *file, size_t limit, pb_list *bytes, pb_error *error);
/* As UTF-8 with LF line ends. */
pb_status pb_read_all_text(pb_text *text, size_t limit, pb_list *bytes, pb_error *error);

#endif
