/* Paints a scene with smooth edges, and encodes it as a PNG. */
#include <math.h>
#include <png.h>

#include "draw/picture.h"

typedef struct canvas {
    uint32_t width, height;
    pb_colour *pixels;
    uint8_t *cover; /* how much of each pixel the current stroke covers; all 0 between strokes */
} canvas;

/* A stroke is first gathered in `cover`, so that it is no darker where its lines overlap. */
typedef enum pass { GATHER, BLEND } pass;

static double distance_to_line(pb_pixel at, pb_pixel from, pb_pixel span) {
    double x = at.x - from.x, y = at.y - from.y, squared = span.x * span.x + span.y * span.y;
    double t = squared > 0 ? pb_clamp((x * span.x + y * span.y) / squared, 0, 1) : 0;
    x -= t * span.x;
    y -= t * span.y;
    return sqrt(x * x + y * y);
}

static void paint_line(canvas *target, const pb_stroke *stroke, pb_pixel from, pb_pixel to,
                       pass step) {
    double reach = stroke->width / 2 + 0.5;
    pb_pixel span = {to.x - from.x, to.y - from.y};
    uint32_t top = (uint32_t)pb_clamp(fmin(from.y, to.y) - reach, 0, target->height);
    uint32_t bottom = (uint32_t)pb_clamp(fmax(from.y, to.y) + reach + 1, 0, target->height);
    for (uint32_t y = top; y < bottom; y++) {
        /* Only the part of the line that passes near this row can touch it. */
        double enters = from.x, leaves = to.x;
        if (span.y != 0) {
            enters = from.x + span.x * pb_clamp((y + 0.5 - reach - from.y) / span.y, 0, 1);
            leaves = from.x + span.x * pb_clamp((y + 0.5 + reach - from.y) / span.y, 0, 1);
        }
        uint32_t left = (uint32_t)pb_clamp(fmin(enters, leaves) - reach, 0, target->width);
        uint32_t right = (uint32_t)pb_clamp(fmax(enters, leaves) + reach + 1, 0, target->width);
        for (uint32_t x = left; x < right; x++) {
            size_t at = (size_t)y * target->width + x;
            if (step == GATHER) {
                double inside = reach - distance_to_line((pb_pixel){x + 0.5, y + 0.5}, from, span);
                uint8_t cover = (uint8_t)(255 * pb_clamp(inside, 0, fmin(1, stroke->width)));
                if (cover > target->cover[at])
                    target->cover[at] = cover;
            } else if (target->cover[at]) {
                target->pixels[at] = pb_mix(target->pixels[at], stroke->colour,
                                            stroke->opacity * target->cover[at] / 255);
                target->cover[at] = 0;
            }
        }
    }
}

/* The first pixel whose centre is at or past `at`. */
static uint32_t pixel_from(double at, uint32_t size) {
    return (uint32_t)pb_clamp(ceil(at - 0.5), 0, size);
}

/* Each edge flips `cover` where a row crosses it, so a row is inside after an odd number. */
static void fill_polygon(canvas *target, pb_colour colour, const pb_vertex *corners, size_t count) {
    uint32_t left = target->width, right = 0, top = target->height, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        const pb_vertex *one = &corners[i], *other = &corners[(i + 1) % count];
        const pb_vertex *upper = one->y < other->y ? one : other;
        const pb_vertex *lower = upper == one ? other : one;
        uint32_t end = pixel_from(lower->y, target->height);
        for (uint32_t y = pixel_from(upper->y, target->height); y < end; y++) {
            double share = (y + 0.5 - upper->y) / (lower->y - upper->y);
            uint32_t x = pixel_from(upper->x + share * (lower->x - upper->x), target->width - 1);
            target->cover[(size_t)y * target->width + x] ^= 1;
            left = x < left ? x : left;
            right = x > right ? x : right;
            top = y < top ? y : top;
            bottom = y > bottom ? y : bottom;
        }
    }
    for (size_t y = top; y <= bottom; y++) {
        uint8_t inside = 0;
        for (size_t at = y * target->width + left; at <= y * target->width + right; at++) {
            inside ^= target->cover[at];
            target->cover[at] = 0;
            target->pixels[at] = inside ? colour : target->pixels[at];
        }
    }
}

static void fill_polygons(canvas *target, const pb_stroke *stroke, const pb_vertex *vertices) {
    for (size_t first = 0, end = 1; first < stroke->count; first = end++) {
        while (end < stroke->count && vertices[stroke->first + end].joined)
            end++;
        fill_polygon(target, stroke->colour, vertices + stroke->first + first, end - first);
    }
}

static void paint_strokes(canvas *target, const pb_pen *pen) {
    const pb_vertex *vertices = pen->vertices.items;
    for (size_t s = 0; s < pen->strokes.count; s++) {
        const pb_stroke *stroke = (const pb_stroke *)pen->strokes.items + s;
        if (stroke->width == 0) {
            fill_polygons(target, stroke, vertices);
            continue;
        }
        for (pass step = GATHER; step <= BLEND; step++)
            for (size_t i = stroke->first + 1; i < stroke->first + stroke->count; i++)
                if (vertices[i].joined)
                    paint_line(target, stroke, (pb_pixel){vertices[i - 1].x, vertices[i - 1].y},
                               (pb_pixel){vertices[i].x, vertices[i].y}, step);
    }
}

static bool paint_legend(canvas *target, const pb_legend *legend) {
    for (size_t y = legend->top; y < legend->top + legend->height; y++)
        for (uint32_t x = 0; x < legend->width; x++)
            target->pixels[y * target->width + legend->left + x] =
                pb_ramp_colour(legend->ramp, (double)x / (legend->width - 1));
    pb_pen pen = {0};
    pb_pen_begin(&pen, PB_INK, 1.2, 1);
    for (unsigned i = 0; i < legend->tick_count; i++)
        pb_pen_figures(&pen, legend->ticks[i].text,
                       (pb_pixel){legend->ticks[i].x, legend->text_base}, 10);
    paint_strokes(target, &pen);
    pb_pen_free(&pen);
    return !pen.failed;
}

static bool paint_scene(canvas *target, const pb_scene *scene) {
    for (size_t i = 0; i < (size_t)target->width * target->height; i++)
        target->pixels[i] = PB_PAPER;
    if (scene->frame->tiling != PB_NODES)
        pb_paint_cells(scene->frame, scene->colours, target->pixels, target->width);
    paint_strokes(target, &scene->pen);
    return !scene->legend->ramp || paint_legend(target, scene->legend);
}

pb_status pb_encode_png(const pb_colour *pixels, uint32_t width, uint32_t height, uint8_t **bytes,
                        size_t *size, pb_error *error) {
    /* libpng's simplified interface returns its errors, where the full one prints and jumps. */
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    size_t count = (size_t)width * height;
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *rgb = calloc(count, 3);
    for (size_t i = 0; rgb && i < count; i++) {
        rgb[3 * i] = (uint8_t)(pixels[i] >> 16);
        rgb[3 * i + 1] = (uint8_t)(pixels[i] >> 8);
        rgb[3 * i + 2] = (uint8_t)pixels[i];
    }
    *bytes = rgb ? malloc(room) : NULL;
    /* Without room for the worst case, encode once more to learn the true size. */
    if (rgb && !*bytes && png_image_write_get_memory_size(image, room, 0, rgb, 0, NULL))
        *bytes = malloc(room);
    bool encoded =
        rgb && *bytes && png_image_write_to_memory(&image, *bytes, &room, 0, rgb, 0, NULL);
    free(rgb);
    *size = room;
    if (encoded)
        return PB_OK;
    free(*bytes);
    *bytes = NULL;
    return pb_fail(error, PB_ERR_MEMORY, "cannot encode the picture: %s",
                   image.message[0] ? image.message : "out of memory");
}

void pb_print_png(pb_printer *printer, const pb_scene *scene) {
    size_t count = (size_t)scene->width * scene->height, size = 0;
    canvas target = {scene->width, scene->height, calloc(count, sizeof(pb_colour)),
                     calloc(count, 1)};
    bool painted = target.pixels && target.cover && paint_scene(&target, scene);
    free(target.cover);
    uint8_t *bytes = NULL;
    if (painted)
        printer->status = pb_encode_png(target.pixels, target.width, target.height, &bytes, &size,
                                        printer->error);
    else
        printer->status = pb_fail_memory(printer->error);
    pb_print_bytes(printer, bytes, size);
    free(bytes);
    free(target.pixels);
}
