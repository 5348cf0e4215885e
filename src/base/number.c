/* Numbers from and to text. The C library only ever reads digits and an exponent here, never a
 * decimal mark, so its locale does not matter. The quick conversion is from Clinger, "How to read
 * floating point numbers accurately" (1990). */
#include "base/number.h"

#include <math.h>
#include <pathbake/query_file.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 15, /* a double holds any integer of this many digits... */
    EXACT_POWER = 22,  /* ...and every power of ten up to this */
    LONGEST_NUMBER = 400,
    LARGEST_EXPONENT = 9999,
};

double pb_power_of_ten(int exponent) {
    static const double exact[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent < -EXACT_POWER || exponent > EXACT_POWER)
        return pow(10, exponent);
    return exponent < 0 ? 1 / exact[-exponent] : exact[exponent];
}

/* Takes any sign off `text`, and tells whether it was a minus. */
static bool take_sign(pb_span *text) {
    static const char typeset_minus[] = "\xE2\x88\x92";
    if (pb_span_starts(*text, typeset_minus)) {
        *text = pb_span_after(*text, strlen(typeset_minus));
        return true;
    }
    if (!text->size || (text->bytes[0] != '-' && text->bytes[0] != '+'))
        return false;
    bool negative = text->bytes[0] == '-';
    *text = pb_span_after(*text, 1);
    return negative;
}

bool pb_parse_integer(pb_span text, int64_t *value) {
    bool negative = take_sign(&text);
    int64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = text.bytes[i] - '0';
        if (digit < 0 || digit > 9 || (i >= 18 && sum > (INT64_MAX - digit) / 10))
            return false;
        sum = sum * 10 + digit;
    }
    *value = negative ? -sum : sum;
    return text.size > 0;
}

static bool parse_word(pb_span text, double *value) {
    if (pb_span_is(text, "inf") || pb_span_is(text, "infinity"))
        *value = INFINITY;
    else if (pb_span_is(text, "nan"))
        *value = NAN;
    else
        return false;
    return true;
}

/* `digits` has room for an exponent after its `count` digits. */
static double scale_digits(char *digits, int count, int exponent) {
    if (count > EXACT_DIGITS || abs(exponent) > EXACT_POWER) {
        digits[count] = 'e';
        *pb_put_integer(digits + count + 1, exponent) = '\0';
        return strtod(digits, NULL);
    }
    int64_t whole = 0;
    for (int i = 0; i < count; i++)
        whole = whole * 10 + (digits[i] - '0');
    return exponent < 0 ? (double)whole / pb_power_of_ten(-exponent)
                        : (double)whole * pb_power_of_ten(exponent);
}

/* Reads what follows a number's digits: nothing, or an exponent. */
static bool parse_exponent(pb_span text, int64_t *exponent) {
    *exponent = 0;
    if (!text.size)
        return true;
    return pb_lower(text.bytes[0]) == 'e' && pb_parse_integer(pb_span_after(text, 1), exponent) &&
           llabs(*exponent) <= LARGEST_EXPONENT;
}

static bool parse_decimal(pb_span text, pb_number *number) {
    char digits[LONGEST_NUMBER + PB_INTEGER_TEXT_SIZE + 2];
    int before = 0, after = 0;
    size_t at = 0;
    for (; at < text.size; at++) {
        char c = text.bytes[at];
        if (pb_is_digit(c)) {
            if (number->digits || c != '0')
                digits[number->digits++] = c;
            before += !number->mark;
            after += !!number->mark;
        } else if ((c == '.' || c == ',') && !number->mark) {
            number->mark = c;
        } else {
            break;
        }
    }
    int64_t exponent;
    if (before + after == 0 || !parse_exponent(pb_span_after(text, at), &exponent))
        return false;
    if (number->mark == ',' && (!before || !after))
        return false; /* that comma parts fields */
    number->decimals = after - (int)exponent;
    number->may_be_group =
        after == 3 && before >= 1 && before <= 3 && text.bytes[0] != '0' && at == text.size;
    if (!number->digits)
        return true;
    number->value = scale_digits(digits, number->digits, -number->decimals);
    return number->value != 0 && isfinite(number->value);
}

bool pb_parse_number(pb_span text, pb_number *number) {
    *number = (pb_number){0};
    bool negative = take_sign(&text);
    if (!text.size || text.size > LONGEST_NUMBER)
        return false;
    bool parsed = pb_is_letter(text.bytes[0]) ? parse_word(text, &number->value)
                                              : parse_decimal(text, number);
    if (negative)
        number->value = -number->value;
    return parsed;
}

/* Writes exactly `count` digits. */
static char *put_digits(char *out, uint64_t value, int count) {
    for (int i = count - 1; i >= 0; i--) {
        out[i] = (char)('0' + value % 10);
        value /= 10;
    }
    return out + count;
}

static int count_digits(uint64_t value) {
    int count = 1;
    for (; value >= 10; value /= 10)
        count++;
    return count;
}

char *pb_put_unsigned(char *out, uint64_t value) {
    return put_digits(out, value, count_digits(value));
}

char *pb_put_integer(char *out, int64_t value) {
    if (value >= 0)
        return pb_put_unsigned(out, (uint64_t)value);
    *out = '-';
    return pb_put_unsigned(out + 1, 0 - (uint64_t)value);
}

/* Writes scaled / 10^decimals, without trailing zeros. */
static char *put_scaled(char *out, uint64_t scaled, int decimals) {
    for (; decimals && scaled % 10 == 0; decimals--)
        scaled /= 10;
    uint64_t unit = (uint64_t)pb_power_of_ten(decimals);
    out = pb_put_unsigned(out, scaled / unit);
    if (!decimals)
        return out;
    *out = '.';
    return put_digits(out + 1, scaled % unit, decimals);
}

/* Ten significant digits. Large costs keep six decimals while a double holds them, so that a sum
 * such as 4294967296.25 shows in full. */
static char *put_fraction(char *out, double value) {
    int whole_digits = count_digits((uint64_t)value);
    while (value < pb_power_of_ten(whole_digits - 1))
        whole_digits--;
    int decimals = whole_digits <= 4 ? 10 - whole_digits : 6;
    if (whole_digits + decimals > EXACT_DIGITS)
        decimals = whole_digits < EXACT_DIGITS ? EXACT_DIGITS - whole_digits : 0;
    return put_scaled(out, (uint64_t)llround(value * pb_power_of_ten(decimals)), decimals);
}

/* Takes the digits from the C library, and leaves its decimal mark behind. */
static char *put_scientific(char *out, double value, int decimals) {
    char text[64];
    snprintf(text, sizeof text, "%.*e", decimals, value);
    uint64_t scaled = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        if (pb_is_digit(*at))
            scaled = scaled * 10 + (uint64_t)(*at - '0');
    out = put_scaled(out, scaled, decimals);
    while (*at)
        *out++ = *at++;
    return out;
}

static char *put_magnitude(char *out, double value) {
    if (!isfinite(value)) {
        memcpy(out, isnan(value) ? "nan" : "inf", sizeof "inf");
        return out + strlen("inf");
    }
    if (value >= 0x1p64)
        return put_scientific(out, value, 16);
    if (value == (double)(uint64_t)value)
        return pb_put_unsigned(out, (uint64_t)value);
    return value < 1e-6 ? put_scientific(out, value, 9) : put_fraction(out, value);
}

size_t pb_format_cost(double cost, char text[PB_COST_TEXT_SIZE]) {
    char *out = text;
    if (cost < 0)
        *out++ = '-';
    out = put_magnitude(out, fabs(cost));
    *out = '\0';
    return (size_t)(out - text);
}

char *pb_put_exact(char *out, double value) {
    char *end = out + pb_format_cost(value, out);
    pb_number number;
    for (int decimals = EXACT_DIGITS - 1; isfinite(value) && decimals <= 16; decimals++) {
        if (pb_parse_number((pb_span){out, (size_t)(end - out)}, &number) && number.value == value)
            break;
        end = put_scientific(out + (value < 0), fabs(value), decimals);
        if (memcmp(end - strlen("e+00"), "e+00", strlen("e+00")) == 0)
            end -= strlen("e+00");
    }
    return end;
}
