/* Writing a text file piece by piece, whatever the locale, with users' text escaped. */
#ifndef PB_TEXT_PRINTER_H
#define PB_TEXT_PRINTER_H

#include "base/error.h"
#include "base/list.h"
#include "base/output_file.h"

/* After a failure nothing more is written, so `status` need only be read at the end. */
typedef struct pb_printer {
    pb_output *output;
    pb_error *error;
    pb_status status;
    pb_list *memory; /* of bytes; if not NULL, it takes the output's place */
} pb_printer;

/* For a file of its own: closing puts it in place, or after a failure leaves nothing. */
pb_printer pb_printer_open(const char *path, pb_error *error);
pb_status pb_printer_close(pb_printer *printer);

void pb_print_bytes(pb_printer *printer, const void *bytes, size_t size);
void pb_print(pb_printer *printer, const char *text);

/* For short pieces, of integers and our own strings. Reals would follow the locale. */
void pb_printf(pb_printer *printer, const char *format, ...) PB_PRINTF(2);

/* Prints `before`, then the value as pb_format_cost does. */
void pb_print_real(pb_printer *printer, const char *before, double value);

/* The same, rounded to hundredths, which suits pixels. */
void pb_print_pixels(pb_printer *printer, const char *before, double value);

#define PB_REPLACEMENT "\xef\xbf\xbd" /* U+FFFD, for bytes that are not UTF-8 */

/* The bytes in the character that starts here, or 0 if they are not UTF-8. */
size_t pb_character_size(const char *start);

/* Escapes any bytes, for an element's content or an attribute. */
void pb_print_markup_text(pb_printer *printer, const char *text);

#endif
