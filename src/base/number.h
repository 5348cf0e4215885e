/* Numbers from and to text, whatever the locale. */
#ifndef PB_BASE_NUMBER_H
#define PB_BASE_NUMBER_H

#include <stdint.h>

#include "base/span.h"

/* A number, and how it was written. */
typedef struct pb_number {
    double value;
    int digits;        /* from the first that is not 0 to the last written */
    int decimals;      /* the last digit counts 10^-decimals */
    char mark;         /* '.', ',' or 0 */
    bool may_be_group; /* the mark could also separate thousands, as in 1,234 */
} pb_number;

/* Reads all of `text`: a decimal with a point or a comma and perhaps an exponent, or inf, infinity
 * or nan in any case. False otherwise, and for a value that would become 0 or infinite. */
bool pb_parse_number(pb_span text, pb_number *number);

/* Reads all of `text` as a sign, if any, and digits. False otherwise, and beyond 64 bits. */
bool pb_parse_integer(pb_span text, int64_t *value);

double pb_power_of_ten(int exponent);

#define PB_INTEGER_TEXT_SIZE 20

/* These write at most PB_INTEGER_TEXT_SIZE bytes and no NUL, and return the end. */
char *pb_put_unsigned(char *out, uint64_t value);
char *pb_put_integer(char *out, int64_t value);

#define PB_EXACT_TEXT_SIZE 32

/* As those, but at most PB_EXACT_TEXT_SIZE bytes: enough digits to read back the same double. */
char *pb_put_exact(char *out, double value);

#define PB_COST_TEXT_SIZE 32

/* Writes a cost and a NUL, and returns its length: a whole number exactly, any other to at least 10
 * significant digits without trailing zeros, and "inf" or "nan". A finite one is valid JSON. */
size_t pb_format_cost(double cost, char text[PB_COST_TEXT_SIZE]);

#endif
