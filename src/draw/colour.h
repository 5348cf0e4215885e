/* Colours, and the ramps that values are shown in. */
#ifndef PB_DRAW_COLOUR_H
#define PB_DRAW_COLOUR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t pb_colour; /* 0xRRGGBB */

enum {
    PB_PAPER = 0xffffff,
    PB_INK = 0x2b3140, /* walls and text */
    PB_FLOOR = 0xf7f5ef,
    PB_SOLID = 0xb4b9c4,
    PB_NODE = 0x8b93a3,
    PB_START = 0x12a05c,
    PB_GOAL = 0xd92d3a,
    PB_VISITED = 0x4aa3ef,
    PB_RAMP_STOPS = 9,
};

/* How far the lines between large cells lean towards the ink. */
#define PB_SEAM_OPACITY 0.12

static inline pb_colour pb_path_colour(size_t index) {
    static const pb_colour colours[] = {0xf2600c, 0x1f6fd6, 0xc5319b, 0x0d9c9c,
                                        0xd9a400, 0x6a4bd6, 0x5b9a1b, 0x9c4a22};
    return colours[index % (sizeof colours / sizeof *colours)];
}

static inline pb_colour pb_mix(pb_colour from, pb_colour to, double share) {
    uint32_t part = (uint32_t)(share * 256 + 0.5);
    uint32_t red_blue = (from & 0xff00ff) * (256 - part) + (to & 0xff00ff) * part + 0x800080;
    uint32_t green = (from & 0xff00) * (256 - part) + (to & 0xff00) * part + 0x8000;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

static inline bool pb_is_dark(pb_colour colour) {
    return 2 * (colour >> 16) + 7 * (colour >> 8 & 0xff) + (colour & 0xff) < 10 * 128;
}

/* `place` runs from 0 to 1. */
static inline pb_colour pb_ramp_colour(const pb_colour ramp[PB_RAMP_STOPS], double place) {
    double stop = place * (PB_RAMP_STOPS - 1);
    int below = stop < PB_RAMP_STOPS - 1 ? (int)stop : PB_RAMP_STOPS - 2;
    return pb_mix(ramp[below], ramp[below + 1], stop - below);
}

#endif
