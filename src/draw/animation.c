/* Encodes a simulation's frames into its page, as base64 of one zlib stream of LEB128 numbers.
 *
 * A frame holds its tick, the number that have arrived, the goal's x and y, then each agent's
 * change in x, change in y and flags, then the number of specks and the x and y of each. Places are
 * in eighths of a pixel, and a change c is written as 2c, or as -2c - 1 if it is negative. */
#include <inttypes.h>
#include <math.h>

#include "draw/animation.h"

#include "draw/picture.h"

#include <zlib.h>

enum {
    STEPS_PER_PIXEL = 8,
    MOST_SPECKS = 2048,
    LONGEST_NUMBER = 10,
    PLAIN_BYTES = 1 << 14,
    PACKED_BYTES = 3 << 12, /* whole groups of base64, so that the pieces join up */
    EFFORT = 3,
};

typedef struct spot {
    int32_t x, y;
} spot;

struct pb_animation {
    pb_printer *printer;
    const pb_simulation *simulation;
    pb_map map; /* a view of the simulation's, with coordinates if it is a graph */
    pb_frame frame;
    spot *spots; /* by agent, in the last frame */
    z_stream stream;
    size_t plain_size;
    uint8_t plain[PLAIN_BYTES], packed[PACKED_BYTES];
    pb_site specks[MOST_SPECKS];
};

static void print_map(pb_animation *animation) {
    pb_printer *printer = animation->printer;
    pb_picture *picture = NULL;
    pb_scene scene = {0};
    if (printer->status == PB_OK)
        printer->status = pb_picture_create(&animation->map, NULL, &picture, printer->error);
    if (printer->status == PB_OK)
        printer->status = pb_picture_add_links(picture, printer->error);
    if (printer->status == PB_OK)
        printer->status = pb_compose(picture, &scene, printer->error);
    if (printer->status == PB_OK) {
        animation->frame = picture->frame;
        pb_print_svg(printer, &scene);
    }
    pb_pen_free(&scene.pen);
    pb_picture_destroy(picture);
}

pb_animation *pb_animation_begin(pb_printer *printer, const pb_simulation *simulation,
                                 const char *title) {
    if (printer->status != PB_OK)
        return NULL;
    pb_animation *animation = calloc(1, sizeof *animation);
    if (animation)
        animation->spots = calloc(simulation->agents, sizeof *animation->spots);
    if (!animation || !animation->spots || deflateInit(&animation->stream, EFFORT) != Z_OK) {
        printer->status = pb_fail_memory(printer->error);
        return animation;
    }
    animation->stream.next_out = animation->packed;
    animation->stream.avail_out = PACKED_BYTES;
    animation->printer = printer;
    animation->simulation = simulation;
    animation->map = *simulation->map;
    if (simulation->made_coordinates)
        animation->map.coordinates = simulation->made_coordinates;
    pb_print_player_head(printer, simulation->kind->name, title ? title : "pathbake");
    print_map(animation);
    const pb_frame *frame = &animation->frame;
    double radius = simulation->radius > 0 ? simulation->radius : 0.36;
    pb_printf(printer,
              "<canvas></canvas></main>\n<script id=\"frames\" type=\"text/plain\" "
              "data-agents=\"%" PRIu32 "\" data-steps=\"%d",
              simulation->agents, STEPS_PER_PIXEL);
    pb_print_real(printer, "\" data-radius=\"", radius * frame->spacing);
    /* A longer move in one tick on a grid is a jump through a link, and is not drawn as a glide. */
    pb_print_real(printer, "\" data-stride=\"",
                  frame->tiling == PB_NODES ? 2 * PB_MAX_PICTURE_SIDE : 5 * frame->spacing);
    pb_print(printer, "\">");
    return animation;
}

static void pack(pb_animation *animation, int flush) {
    z_stream *stream = &animation->stream;
    stream->next_in = animation->plain;
    stream->avail_in = (uInt)animation->plain_size;
    animation->plain_size = 0;
    for (bool full = true; full;) {
        bool ended = deflate(stream, flush) == Z_STREAM_END;
        full = !ended && stream->avail_out == 0;
        if (full || ended) {
            pb_print_base64(animation->printer, animation->packed,
                            PACKED_BYTES - stream->avail_out);
            stream->next_out = animation->packed;
            stream->avail_out = PACKED_BYTES;
        }
    }
}

static void put_number(pb_animation *animation, uint64_t number) {
    if (animation->plain_size > PLAIN_BYTES - LONGEST_NUMBER)
        pack(animation, Z_NO_FLUSH);
    for (; number >= 128; number >>= 7)
        animation->plain[animation->plain_size++] = (uint8_t)(number | 128);
    animation->plain[animation->plain_size++] = (uint8_t)number;
}

static void put_change(pb_animation *animation, int64_t change) {
    put_number(animation, (uint64_t)(change < 0 ? -2 * change - 1 : 2 * change));
}

static spot spot_of(const pb_frame *frame, const pb_pose *pose) {
    double x, y;
    if (frame->tiling == PB_NODES) {
        pb_pixel at = pb_frame_place(frame, pose->x, pose->y);
        x = at.x;
        y = at.y;
    } else {
        double across = frame->tiling == PB_HEXES ? 2 * PB_HEX_RADIUS : 1;
        x = pb_frame_centre(frame, pose->site).x +
            (pose->x - floor(pose->x) - 0.5) * frame->scale * (frame->in_columns ? across : 1);
        y = pb_frame_centre(frame, pose->site).y +
            (pose->y - floor(pose->y) - 0.5) * frame->scale * (frame->in_columns ? 1 : across);
    }
    return (spot){(int32_t)(x * STEPS_PER_PIXEL + 0.5), (int32_t)(y * STEPS_PER_PIXEL + 0.5)};
}

static void put_site(pb_animation *animation, pb_site site) {
    pb_pose pose = pb_pose_at(animation->simulation, site, 0);
    spot at = spot_of(&animation->frame, &pose);
    put_number(animation, (uint64_t)at.x);
    put_number(animation, (uint64_t)at.y);
}

void pb_animation_add(pb_animation *animation, const pb_pose *poses) {
    const pb_simulation *simulation = animation->simulation;
    put_number(animation, simulation->ticks);
    put_number(animation, simulation->arrived);
    put_site(animation, simulation->goal);
    for (uint32_t agent = 0; agent < simulation->agents; agent++) {
        spot at = spot_of(&animation->frame, &poses[agent]);
        put_change(animation, at.x - animation->spots[agent].x);
        put_change(animation, at.y - animation->spots[agent].y);
        put_number(animation, poses[agent].flags);
        animation->spots[agent] = at;
    }
    size_t specks = 0;
    if (simulation->kind->read_specks)
        specks = simulation->kind->read_specks(simulation, animation->specks, MOST_SPECKS);
    put_number(animation, specks);
    for (size_t i = 0; i < specks; i++)
        put_site(animation, animation->specks[i]);
}

void pb_animation_end(pb_animation *animation) {
    pack(animation, Z_FINISH);
    pb_print(animation->printer, "</script>\n");
    pb_print_player_script(animation->printer);
}

void pb_animation_free(pb_animation *animation) {
    if (!animation)
        return;
    deflateEnd(&animation->stream);
    free(animation->spots);
    free(animation);
}
