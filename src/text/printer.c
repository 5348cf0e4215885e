/* Prints pieces of text, numbers and escaped strings to an output file. */
#include "text/printer.h"

#include <math.h>
#include <pathbake/query_file.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

pb_printer pb_printer_open(const char *path, pb_error *error) {
    pb_printer printer = {.error = error};
    printer.status = pb_output_open(path, &printer.output, error);
    return printer;
}

pb_status pb_printer_close(pb_printer *printer) {
    if (printer->status == PB_OK && printer->output)
        printer->status = pb_output_commit(printer->output, printer->error);
    else
        pb_output_discard(printer->output);
    printer->output = NULL;
    return printer->status;
}

void pb_print_bytes(pb_printer *printer, const void *bytes, size_t size) {
    if (printer->status != PB_OK)
        return;
    if (!printer->memory) {
        printer->status = pb_output_write(printer->output, bytes, size, printer->error);
        return;
    }
    char *room = pb_list_extend(printer->memory, size, 1);
    if (room)
        memcpy(room, bytes, size);
    else
        printer->status = pb_fail_memory(printer->error);
}

void pb_print(pb_printer *printer, const char *text) {
    pb_print_bytes(printer, text, strlen(text));
}

void pb_printf(pb_printer *printer, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses va_start after the first file
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof text)
        pb_print_bytes(printer, text, (size_t)length);
    else if (printer->status == PB_OK)
        printer->status = pb_fail(printer->error, PB_ERR_LIMIT, "a piece of output is too long");
}

void pb_print_real(pb_printer *printer, const char *before, double value) {
    char text[PB_COST_TEXT_SIZE];
    pb_print(printer, before);
    pb_print_bytes(printer, text, pb_format_cost(value, text));
}

void pb_print_pixels(pb_printer *printer, const char *before, double value) {
    pb_print_real(printer, before, round(value * 100) / 100);
}

size_t pb_character_size(const char *start) {
    const unsigned char *text = (const unsigned char *)start;
    unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    /* The second byte's range rules out long forms, surrogates and what lies past U+10FFFF. */
    unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < least || text[1] > most)
        return 0;
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 2; i < size; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

void pb_print_markup_text(pb_printer *printer, const char *text) {
    while (*text) {
        size_t size = pb_character_size(text);
        if (strchr("<>&\"'\t\n", *text))
            pb_printf(printer, "&#%d;", *text);
        else if (!size || (unsigned char)*text < ' ' || *text == 0x7f)
            pb_print(printer, PB_REPLACEMENT);
        else
            pb_print_bytes(printer, text, size);
        text += size ? size : 1;
    }
}
