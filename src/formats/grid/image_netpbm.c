/* Decodes PGM, and its colour sibling PPM, in binary or as text. */
#include <inttypes.h>

#include "formats/grid/image.h"

typedef struct netpbm {
    pb_span rest;
    bool binary;
    unsigned channels, sample_bytes;
} netpbm;

static void skip_gap(pb_span *rest) {
    for (bool comment = false; rest->size; *rest = pb_span_after(*rest, 1)) {
        char c = rest->bytes[0];
        comment = (comment || c == '#') && c != '\n' && c != '\r';
        if (!comment && !pb_is_space(c))
            return;
    }
}

static bool take_number(pb_span *rest, uint64_t *value) {
    skip_gap(rest);
    size_t digits = 0;
    for (*value = 0; digits < rest->size && pb_is_digit(rest->bytes[digits]); digits++)
        if (*value <= UINT32_MAX)
            *value = *value * 10 + (uint64_t)(rest->bytes[digits] - '0');
    *rest = pb_span_after(*rest, digits);
    return digits > 0;
}

static bool take_sample(netpbm *file, uint64_t *value) {
    if (!file->binary)
        return take_number(&file->rest, value);
    const uint8_t *bytes = (const uint8_t *)file->rest.bytes;
    *value = file->sample_bytes == 2 ? (uint64_t)bytes[0] << 8 | bytes[1] : bytes[0];
    file->rest = pb_span_after(file->rest, file->sample_bytes);
    return true;
}

static pb_status read_samples(netpbm *file, uint64_t most, pb_image *image, pb_error *error) {
    /* A colour's grey falls between the file's steps, so those are made finer. */
    uint32_t steps = file->channels == 1 ? 1 : UINT16_MAX / (uint32_t)most;
    image->white = (uint16_t)(most * steps);
    for (uint32_t i = 0; i < image->width * image->height; i++) {
        uint32_t samples[3] = {0};
        for (unsigned channel = 0; channel < file->channels; channel++) {
            uint64_t value;
            if (!take_sample(file, &value) || value > most)
                return pb_fail(error, PB_ERR_FORMAT,
                               "pixel %" PRIu32 ",%" PRIu32
                               " is missing, or not a number from 0 to %" PRIu64,
                               i % image->width, i / image->width, most);
            samples[channel] = (uint32_t)value * steps;
        }
        image->greys[i] = file->channels == 1 ? (uint16_t)samples[0]
                                              : pb_image_grey(samples[0], samples[1], samples[2]);
    }
    return PB_OK;
}

/* One byte parts the header from binary pixels. If it is the CR of a CRLF, the LF would shift them
 * all, which shows as a byte left over. */
static pb_status check_end(netpbm *file, bool after_crlf, pb_error *error) {
    if (file->binary && after_crlf && file->rest.size)
        return pb_fail(error, PB_ERR_FORMAT,
                       "the header ends in CRLF, so the file was changed as if it were text; copy "
                       "it again in binary");
    while (file->binary && file->rest.size && pb_is_space(file->rest.bytes[0]))
        file->rest = pb_span_after(file->rest, 1);
    if (!file->binary)
        skip_gap(&file->rest);
    if (file->rest.size)
        return pb_fail(error, PB_ERR_FORMAT,
                       "there are more pixels than the header's size calls for");
    return PB_OK;
}

pb_status pb_decode_netpbm(pb_span bytes, pb_image *image, pb_reading *reading, pb_error *error) {
    if (pb_span_starts(bytes, "\xEF\xBB\xBF"))
        bytes = pb_span_after(bytes, 3);
    skip_gap(&bytes);
    bool colour = pb_span_starts(bytes, "P3") || pb_span_starts(bytes, "P6");
    if (!colour && !pb_span_starts(bytes, "P2") && !pb_span_starts(bytes, "P5"))
        return pb_fail(
            error, PB_ERR_FORMAT,
            "this is not a PNG, a BMP, or a PGM or PPM in binary or ASCII: it starts with %s",
            pb_quoted((pb_span){bytes.bytes, bytes.size < 4 ? bytes.size : 4}).text);
    netpbm file = {pb_span_after(bytes, 2), bytes.bytes[1] >= '5', colour ? 3 : 1, 1};
    uint64_t width, height, most;
    if (!take_number(&file.rest, &width) || !take_number(&file.rest, &height) ||
        !take_number(&file.rest, &most) || most < 1 || most > UINT16_MAX || !file.rest.size ||
        (file.binary && !pb_is_space(file.rest.bytes[0])))
        return pb_fail(error, PB_ERR_FORMAT,
                       "the header must give a width, a height and a largest value from 1 to "
                       "65535, and the pixels must follow");
    bool after_crlf = pb_span_starts(file.rest, "\r\n");
    file.rest = pb_span_after(file.rest, file.binary);
    file.sample_bytes = file.binary && most > UINT8_MAX ? 2 : 1;
    pb_note(reading, "pixels", "%s %s, 0 to %" PRIu64, file.binary ? "binary" : "ASCII",
            colour ? "PPM" : "PGM", most);
    pb_status status = pb_image_reserve(
        image, width, height, file.rest.size / file.sample_bytes / file.channels, false, error);
    if (status == PB_OK)
        status = read_samples(&file, most, image, error);
    return status == PB_OK ? check_end(&file, after_crlf, error) : status;
}
