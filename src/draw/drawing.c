/* A drawing: keeps its shapes in pixels, and turns them into the strokes of a scene. */
#include <math.h>
#include <pathbake/drawing.h>

#include "base/sized.h"
#include "draw/drawing_mark.h"
#include "draw/picture.h"

enum { KINDS = PB_SHAPE_KINDS, MARGIN = 12, FLOOR_SHADES = 16 };
enum { HIGH_FLOOR = 0xd2b07e, ROOM = 0xefe2c4, EXIT = 0x12a05c, OPEN = 0xe8a013 };

/* A shape starts at a point that is not joined to the one before. */
typedef struct shape_point {
    pb_vertex at;
    uint8_t shade; /* of its shape, if that is a floor */
} shape_point;

struct pb_drawing {
    pb_frame frame;
    pb_up up;
    pb_point low, high; /* as it is seen */
    pb_list points[KINDS];
    size_t shapes[KINDS];
};

/* x goes right, y down the page, and z towards the viewer. */
static pb_point as_seen(pb_up up, pb_point point) {
    return up == PB_UP_Y   ? (pb_point){point.x, point.z, point.y}
           : up == PB_UP_Z ? (pb_point){point.x, -point.y, point.z}
                           : (pb_point){point.x, point.y, 0};
}

pb_status pb_drawing_create(pb_point low, pb_point high, pb_up up,
                            const pb_picture_options *options, pb_drawing **drawing,
                            pb_error *error) {
    *drawing = NULL;
    pb_picture_options chosen;
    pb_picture_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_point a = as_seen(up, low), b = as_seen(up, high);
    pb_drawing made = {.up = up,
                       .low = {fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)},
                       .high = {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}};
    pb_pixel extent = {fabs(a.x - b.x), fabs(a.y - b.y)};
    if (!isfinite(extent.x + extent.y))
        return pb_fail(error, PB_ERR_ARGUMENT, "a drawing's box must be finite");
    pb_status status = pb_frame_fit_box(extent, MARGIN, chosen.scale, &made.frame, error);
    if (status != PB_OK)
        return status;
    if (!(*drawing = malloc(sizeof made)))
        return pb_fail_memory(error);
    **drawing = made;
    return PB_OK;
}

void pb_drawing_destroy(pb_drawing *drawing) {
    for (unsigned kind = 0; drawing && kind < KINDS; kind++)
        free(drawing->points[kind].items);
    free(drawing);
}

/* What lies far off the page, or nowhere, is brought near enough for a float. */
static float to_pixels(const pb_drawing *drawing, double offset) {
    double pixels = MARGIN + offset * drawing->frame.scale, far = 64.0 * PB_MAX_PICTURE_SIDE;
    return (float)(isnan(pixels) ? far : pb_clamp(pixels, -far, far));
}

pb_status pb_drawing_add(pb_drawing *drawing, pb_shape_kind kind, const pb_point *points,
                         size_t count, pb_error *error) {
    if ((unsigned)kind >= KINDS)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown kind of shape %d", (int)kind);
    if (count == 0)
        return PB_OK;
    shape_point *added = pb_list_extend(&drawing->points[kind], count, sizeof *added);
    if (!added)
        return pb_fail_memory(error);
    double height = 0;
    for (size_t i = 0; i < count; i++) {
        pb_point seen = as_seen(drawing->up, points[i]);
        added[i].at = (pb_vertex){to_pixels(drawing, seen.x - drawing->low.x),
                                  to_pixels(drawing, seen.y - drawing->low.y), i > 0};
        height += (seen.z - drawing->low.z) / (drawing->high.z - drawing->low.z) / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        added[i].shade = kind == PB_SHAPE_FLOOR && height > 0
                             ? (uint8_t)fmin(height * FLOOR_SHADES, FLOOR_SHADES - 1)
                             : 0;
    drawing->shapes[kind]++;
    return PB_OK;
}

pb_drawing_mark pb_mark_drawing(const pb_drawing *drawing) {
    pb_drawing_mark mark;
    for (unsigned kind = 0; kind < KINDS; kind++) {
        mark.points[kind] = drawing->points[kind].count;
        mark.shapes[kind] = drawing->shapes[kind];
    }
    return mark;
}

pb_status pb_drawing_settle(pb_drawing *drawing, const pb_drawing_mark *mark, pb_status status) {
    for (unsigned kind = 0; status != PB_OK && kind < KINDS; kind++) {
        drawing->points[kind].count = mark->points[kind];
        drawing->shapes[kind] = mark->shapes[kind];
    }
    return status;
}

static pb_pixel pixel_of(const shape_point *point) {
    return (pb_pixel){point->at.x, point->at.y};
}

/* Traces one shape, and returns the next. */
static const shape_point *trace(pb_pen *pen, const pb_list *points, const shape_point *at) {
    const shape_point *end = (const shape_point *)points->items + points->count;
    pb_pen_move(pen, pixel_of(at));
    while (++at < end && at->at.joined)
        pb_pen_line(pen, pixel_of(at));
    return at;
}

static void trace_all(pb_pen *pen, const pb_list *points, unsigned shade) {
    const shape_point *items = points->items;
    for (size_t i = 0; i < points->count; i++)
        if (!items[i].at.joined && items[i].shade == shade)
            trace(pen, points, &items[i]);
}

static void draw_dots(pb_pen *pen, const pb_list *points, pb_colour colour, double width) {
    pb_pen_begin(pen, colour, width, 1);
    for (size_t i = 0; i < points->count; i++)
        pb_pen_dot(pen, pixel_of((const shape_point *)points->items + i));
}

static void draw_floors(pb_pen *pen, const pb_drawing *drawing) {
    const pb_list *points = drawing->points;
    double right = drawing->frame.width - MARGIN, bottom = drawing->frame.height - MARGIN;
    pb_pen_begin_fill(pen, PB_SOLID);
    pb_pen_move(pen, (pb_pixel){MARGIN, MARGIN});
    pb_pen_line(pen, (pb_pixel){right, MARGIN});
    pb_pen_line(pen, (pb_pixel){right, bottom});
    pb_pen_line(pen, (pb_pixel){MARGIN, bottom});
    for (unsigned shade = 0; shade < FLOOR_SHADES; shade++) {
        pb_pen_begin_fill(pen, pb_mix(PB_FLOOR, HIGH_FLOOR, shade / (FLOOR_SHADES - 1.0)));
        trace_all(pen, &points[PB_SHAPE_FLOOR], shade);
    }
    pb_pen_begin_fill(pen, ROOM);
    trace_all(pen, &points[PB_SHAPE_ROOM], 0);
    pb_pen_begin_fill(pen, PB_SOLID);
    trace_all(pen, &points[PB_SHAPE_SOLID], 0);
    pb_pen_begin(pen, PB_INK, 0.8, 2 * PB_SEAM_OPACITY);
    trace_all(pen, &points[PB_SHAPE_SEAM], 0);
    pb_pen_begin(pen, PB_INK, 1.4, 1);
    trace_all(pen, &points[PB_SHAPE_WALL], 0);
    pb_pen_begin(pen, EXIT, 2, 0.8);
    trace_all(pen, &points[PB_SHAPE_EXIT], 0);
}

static void draw_routes(pb_pen *pen, const pb_drawing *drawing) {
    const pb_list *points = drawing->points, *paths = &points[PB_SHAPE_PATH];
    double nodes = (double)(points[PB_SHAPE_CLOSED].count + points[PB_SHAPE_OPEN].count + 1);
    double dot = pb_clamp(0.2 * sqrt(drawing->frame.width / nodes * drawing->frame.height), 2, 5);
    draw_dots(pen, &points[PB_SHAPE_CLOSED], PB_VISITED, dot);
    draw_dots(pen, &points[PB_SHAPE_OPEN], OPEN, dot);

    bool crowded = drawing->shapes[PB_SHAPE_PATH] > PB_CROWD;
    const shape_point *path = paths->items;
    for (size_t i = 0; i < drawing->shapes[PB_SHAPE_PATH]; i++) {
        if (!crowded) {
            pb_pen_begin(pen, PB_PAPER, 5, 0.8);
            trace(pen, paths, path);
        }
        pb_pen_begin(pen, pb_path_colour(i), crowded ? 1.25 : 3, crowded ? 0.6 : 1);
        path = trace(pen, paths, path);
    }
    double mark = points[PB_SHAPE_GOAL].count > PB_CROWD ? 5 : 12;
    draw_dots(pen, &points[PB_SHAPE_START], PB_PAPER, 1.25 * mark);
    draw_dots(pen, &points[PB_SHAPE_START], PB_START, mark);
    draw_dots(pen, &points[PB_SHAPE_GOAL], PB_PAPER, 1.25 * mark);
    draw_dots(pen, &points[PB_SHAPE_GOAL], PB_GOAL, mark);
    draw_dots(pen, &points[PB_SHAPE_GOAL], PB_PAPER, 0.4 * mark);
}

pb_status pb_drawing_save(const pb_drawing *drawing, const char *path, pb_error *error) {
    static const pb_legend no_legend;
    pb_scene scene = {.width = drawing->frame.width,
                      .height = drawing->frame.height,
                      .frame = &drawing->frame,
                      .legend = &no_legend};
    draw_floors(&scene.pen, drawing);
    draw_routes(&scene.pen, drawing);
    pb_status status;
    if (scene.pen.failed)
        status = pb_fail_memory(error);
    else
        status = pb_scene_save(&scene, path, error);
    pb_pen_free(&scene.pen);
    return status;
}
