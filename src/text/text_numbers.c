/* The numbers of a text file, held to one decimal mark so that thousands are never misread. */
#include <inttypes.h>
#include <math.h>

#include "text/text.h"

pb_status pb_text_note_mark(pb_text *text, pb_span word, const pb_number *number, pb_error *error) {
    pb_decimal_style *style = &text->decimal;
    if (!number->mark)
        return PB_OK;
    if (!style->seen) {
        style->seen = number->mark;
        style->first_line = text->line;
        style->first = pb_quoted(word);
    }
    if (number->mark != style->seen)
        return pb_text_fail(text, error,
                            "%s has another decimal mark than %s on line %" PRIu64
                            "; use one mark throughout, and no thousands separators",
                            pb_quoted(word).text, style->first.text, style->first_line);
    style->proven |= !number->may_be_group;
    return PB_OK;
}

pb_status pb_text_settle_mark(const pb_text *text, pb_error *error) {
    const pb_decimal_style *style = &text->decimal;
    if (!style->seen || style->seen == style->usual || style->proven)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_FORMAT, text->path, style->first_line,
                      "the '%c' in %s may mark decimals or thousands; write decimals with '%c', "
                      "and no thousands separators",
                      style->seen, style->first.text, style->usual);
}

pb_status pb_text_number(pb_text *text, pb_span word, const char *what, pb_number *number,
                         pb_error *error) {
    if (pb_parse_number(word, number))
        return pb_text_note_mark(text, word, number, error);
    if (!word.size)
        return pb_text_fail(text, error, "%s is missing", what);
    return pb_text_fail(text, error,
                        "%s is %s; expected a number, without units or thousands separators", what,
                        pb_quoted(word).text);
}

pb_status pb_text_integer(pb_text *text, pb_span word, const char *what, int64_t *value,
                          pb_error *error) {
    if (pb_parse_integer(word, value))
        return PB_OK;
    if (!word.size)
        return pb_text_fail(text, error, "%s is missing", what);
    pb_number number;
    if (!pb_parse_number(word, &number) || number.value != floor(number.value))
        return pb_text_fail(text, error,
                            "%s is %s; expected a whole number, without thousands separators", what,
                            pb_quoted(word).text);
    if (fabs(number.value) > 0x1p53)
        return pb_text_fail(text, error, "%s is %s, which is out of range", what,
                            pb_quoted(word).text);
    *value = (int64_t)number.value;
    return pb_text_note_mark(text, word, &number, error);
}
