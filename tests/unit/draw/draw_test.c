/* Pictures, read back pixel by pixel. */
#include <criterion/criterion.h>
#include <math.h>
#include <png.h>

#include "draw/picture.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/scratch_dir.h"
#include "support/seeds.h"

static scratch_dir *dir;
static pb_map *map;
static pb_picture *picture;
static png_image image;
static uint8_t *rgb;

static void set_up(void) {
    dir = scratch_dir_create();
}

static void tear_down(void) {
    pb_picture_destroy(picture);
    pb_map_destroy(map);
    free(rgb);
    scratch_dir_remove(dir);
}

TestSuite(draw, .init = set_up, .fini = tear_down);

static pb_status begin(const pb_map *of, double scale) {
    pb_picture_destroy(picture);
    pb_picture_options options = {sizeof options, scale};
    return pb_picture_create(of, &options, &picture, NULL);
}

static void make_grid(uint32_t width, uint32_t height, const double *costs, pb_moves moves) {
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map_destroy(map);
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &map, NULL), PB_OK);
}

static void make_open_grid(uint32_t width, uint32_t height) {
    double *costs = calloc((size_t)width * height, sizeof *costs);
    for (uint32_t i = 0; i < width * height; i++)
        costs[i] = 1;
    make_grid(width, height, costs, PB_MOVES_8);
    free(costs);
}

static char *save(const char *name, size_t *size) {
    pb_error error;
    cr_assert_eq(pb_picture_save(picture, scratch_dir_path(dir, name), &error), PB_OK, "%s",
                 error.message);
    return scratch_dir_read(dir, name, size);
}

static void render(void) {
    size_t size;
    const char *bytes = save("p.png", &size);
    image = (png_image){.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_memory(&image, bytes, size));
    image.format = PNG_FORMAT_RGB;
    free(rgb);
    rgb = calloc((size_t)image.width * image.height, 3);
    cr_assert(png_image_finish_read(&image, NULL, rgb, 0, NULL));
}

static pb_colour pixel(double x, double y) {
    const uint8_t *at = rgb + 3 * ((size_t)y * image.width + (size_t)x);
    return (pb_colour)(at[0] << 16 | at[1] << 8 | at[2]);
}

static pb_colour colour_of(pb_site site) {
    pb_pixel at = pb_frame_centre(&picture->frame, site);
    return pixel(at.x, at.y);
}

static unsigned red(pb_colour colour) {
    return colour >> 16;
}
static unsigned green(pb_colour colour) {
    return colour >> 8 & 0xff;
}
static unsigned blue(pb_colour colour) {
    return colour & 0xff;
}

Test(draw, dearer_terrain_is_darker_and_walls_darkest) {
    make_grid(4, 1, (double[]){1, 2, 9, 0}, PB_MOVES_8);
    cr_assert_eq(begin(map, 10), PB_OK);
    render();
    cr_assert(image.width == 40 && image.height == 10);
    for (int x = 5; x < 35; x += 10)
        cr_expect_gt(green(pixel(x, 5)), green(pixel(x + 10, 5)));
    cr_expect_eq(pixel(35, 5), PB_INK);
}

Test(draw, a_scale_below_one_averages_cells) {
    make_grid(4, 2, (double[]){1, 1, 0, 1, 1, 1, 1, 0}, PB_MOVES_8);
    cr_assert_eq(begin(map, 0.5), PB_OK);
    render();
    cr_assert(image.width == 2 && image.height == 1);
    cr_expect_eq(green(pixel(1, 0)), (green(pixel(0, 0)) + green(PB_INK)) / 2);
}

Test(draw, hexes_touch_exactly_their_neighbours_and_have_six_sides) {
    double costs[20];
    for (int i = 0; i < 20; i++)
        costs[i] = i == 7 ? 9 : 1;
    for (pb_moves moves = PB_MOVES_HEX_ODD_R; moves <= PB_MOVES_HEX_EVEN_Q; moves++) {
        make_grid(5, 4, costs, moves);
        cr_assert_eq(begin(map, 60), PB_OK);
        render();
        pb_arc arcs[8];
        cr_assert_eq(pb_map_moves(map, 7, arcs, 8), 6);
        pb_pixel centre = pb_frame_centre(&picture->frame, 7);
        cr_assert_neq(colour_of(7), colour_of(0));
        for (int i = 0; i < 6; i++) {
            pb_pixel other = pb_frame_centre(&picture->frame, arcs[i].to);
            double x = other.x - centre.x, y = other.y - centre.y;
            cr_expect_float_eq(hypot(x, y), 60, 1e-9);
            cr_expect_eq(pixel(centre.x + 0.54 * x, centre.y + 0.54 * y), colour_of(0));
            /* At right angles to a neighbour lies a corner, which reaches further. */
            cr_expect_eq(pixel(centre.x + 0.54 * y, centre.y - 0.54 * x), colour_of(7));
        }
    }
}

Test(draw, paths_are_smooth_lines_over_visited_cells_and_under_marks) {
    make_open_grid(9, 5);
    cr_assert_eq(begin(map, 20), PB_OK);
    cr_assert_eq(pb_picture_add_mark(picture, 0, PB_MARK_START, NULL), PB_OK);
    cr_assert_eq(pb_picture_add_mark(picture, 44, PB_MARK_GOAL, NULL), PB_OK);
    cr_assert_eq(pb_picture_add_path(picture, (pb_site[]){0, 44}, 2, NULL), PB_OK);
    cr_assert_eq(pb_picture_add_visited(picture, (uint8_t[45]){[7] = 1, [8] = 1}, NULL), PB_OK);
    cr_assert_eq(pb_picture_add_visited(picture, (uint8_t[45]){[8] = 1, [22] = 1}, NULL), PB_OK);
    render();
    cr_expect_gt(green(colour_of(0)), 2 * red(colour_of(0)));
    cr_expect_gt(red(pixel(174, 90)), 2 * green(pixel(174, 90)));
    cr_expect_gt(red(colour_of(22)), 4 * blue(colour_of(22)));
    cr_expect_gt(blue(colour_of(7)), red(colour_of(7)) + 40);
    cr_expect_eq(colour_of(7), colour_of(8));
    unsigned partly_covered = 0;
    for (int y = 21; y < 40; y++)
        partly_covered += blue(pixel(50, y)) > 30 && blue(pixel(50, y)) < 220;
    cr_expect_geq(partly_covered, 1);
}

Test(draw, small_scattered_visits_become_dots) {
    make_open_grid(20, 1);
    cr_assert_eq(begin(map, 1), PB_OK);
    cr_assert_eq(pb_picture_add_visited(picture, (uint8_t[20]){[3] = 1, [15] = 1}, NULL), PB_OK);
    render();
    cr_expect(colour_of(4) == PB_VISITED && colour_of(9) != PB_VISITED);
}

Test(draw, values_get_a_labelled_ramp_and_infinity_stays_blank) {
    make_open_grid(5, 1);
    cr_assert_eq(begin(map, 20), PB_OK);
    render();
    pb_colour blank = colour_of(0);
    double values[] = {0, 40, 100, INFINITY, NAN};
    cr_assert_eq(pb_picture_add_values(picture, values, NULL), PB_OK);
    cr_expect_eq(pb_picture_add_values(picture, values, NULL), PB_ERR_ARGUMENT);
    render();
    cr_expect(green(colour_of(0)) > green(colour_of(1)) &&
              green(colour_of(1)) > green(colour_of(2)));
    cr_expect(colour_of(3) == blank && colour_of(4) == blank);
    const pb_legend *legend = &picture->legend;
    cr_expect_eq(pixel(legend->left, legend->top), colour_of(0));
    cr_expect_eq(pixel(legend->left + legend->width - 1, legend->top), colour_of(2));
    const char *svg = save("p.svg", NULL);
    cr_expect(strstr(svg, ">0</text>") && strstr(svg, ">100</text>"));
}

Test(draw, negative_values_diverge_from_zero) {
    make_open_grid(3, 1);
    cr_assert_eq(begin(map, 20), PB_OK);
    cr_assert_eq(pb_picture_add_values(picture, (double[]){-0.5, 0, 1}, NULL), PB_OK);
    render();
    cr_expect_gt(blue(colour_of(0)), red(colour_of(0)) + 40);
    cr_expect_eq(blue(colour_of(1)), red(colour_of(1)));
    cr_expect_gt(red(colour_of(2)), blue(colour_of(2)) + 40);
    cr_expect(strstr(save("p.svg", NULL), ">-1</text>"));
}

Test(draw, extreme_values_get_labels_within_the_bar) {
    static const double pairs[][2] = {{0, 0},      {7, 7},           {-1e308, 1.7e308},
                                      {0, 5e-324}, {1e15, 1e15 + 1}, {-3, -3}};
    make_open_grid(2, 1);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        cr_assert_eq(begin(map, 4), PB_OK);
        cr_assert_eq(pb_picture_add_values(picture, pairs[i], NULL), PB_OK);
        render();
        const pb_legend *legend = &picture->legend;
        cr_assert_geq(legend->tick_count, 1);
        for (unsigned t = 0; t < legend->tick_count; t++) {
            cr_expect(legend->ticks[t].x > legend->left &&
                      legend->ticks[t].x < legend->left + legend->width);
            cr_expect(isfinite(strtod(legend->ticks[t].text, NULL)));
        }
    }
}

Test(draw, arrows_point_to_the_next_site) {
    make_open_grid(3, 1);
    cr_assert_eq(begin(map, 40), PB_OK);
    cr_assert_eq(pb_picture_add_arrows(picture, (pb_site[]){1, 1, PB_NO_SITE}, NULL), PB_OK);
    cr_expect(strstr(save("p.svg", NULL), "d=\"M8 20 32 20M23.6 14.96 32 20 23.6 25.04\""));
}

Test(draw, a_graph_has_north_up_and_needs_coordinates) {
    pb_arc arcs[] = {{0, 1, 1}, {1, 2, 1}};
    cr_assert_eq(pb_map_from_arcs(3, arcs, 2, NULL, &map, NULL), PB_OK);
    pb_error error;
    cr_assert_eq(pb_picture_create(map, NULL, &picture, &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "no coordinates"));
    pb_map_destroy(map);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.coordinates = (double[]){-5, 0, 5, 0, 5, 10};
    cr_assert_eq(pb_map_from_arcs(3, arcs, 2, &options, &map, NULL), PB_OK);
    cr_assert_eq(begin(map, 10), PB_OK);
    render();
    cr_expect_neq(pixel(74, 124), PB_PAPER);
    cr_expect_neq(pixel(124, 24), PB_PAPER);
    cr_expect_eq(pixel(24, 24), PB_PAPER);
}

Test(draw, a_large_noisy_map_makes_a_small_svg) {
    enum { SIDE = 1024 };
    double *costs = calloc(SIDE * SIDE, sizeof *costs);
    uint64_t seed = 1;
    for (int i = 0; i < SIDE * SIDE; i++)
        costs[i] = random_chance(&seed, 95);
    make_grid(SIDE, SIDE, costs, PB_MOVES_8);
    free(costs);
    cr_assert_eq(begin(map, 0), PB_OK);
    size_t size;
    cr_expect(strstr(save("p.svg", &size), "width=\"1024\" height=\"1024\""));
    cr_expect_lt(size, 300000);
}

Test(draw, bad_calls_are_refused_and_leave_no_file) {
    make_open_grid(2, 2);
    cr_expect_eq(begin(map, -1), PB_ERR_ARGUMENT);
    cr_expect_eq(begin(map, NAN), PB_ERR_ARGUMENT);
    cr_expect_eq(begin(map, 8193), PB_ERR_LIMIT);
    cr_assert_eq(begin(map, 0), PB_OK);
    pb_site sites[] = {0, 1, 2, 4};
    cr_expect_eq(pb_picture_add_path(picture, sites, 4, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_picture_add_arrows(picture, sites, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_picture_add_mark(picture, PB_NO_SITE, PB_MARK_GOAL, NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_picture_save(picture, scratch_dir_path(dir, "p.jpg"), NULL), PB_ERR_ARGUMENT);
    cr_expect_eq(pb_picture_save(picture, scratch_dir_path(dir, "no/p.png"), NULL), PB_ERR_PATH);
    cr_expect_eq(scratch_dir_count(dir), 0);
    render();
    cr_expect_eq(colour_of(0), colour_of(3));
}

static void add_every_layer(uint64_t seed, uint32_t count) {
    pb_site *sites = calloc(count, sizeof *sites);
    double *values = calloc(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++) {
        sites[i] = random_below(&seed, count);
        values[i] = sites[i] - 3.0;
    }
    cr_assert(!pb_picture_add_values(picture, values, NULL) &&
              !pb_picture_add_visited(picture, (const uint8_t *)sites, NULL) &&
              !pb_picture_add_arrows(picture, sites, NULL) &&
              !pb_picture_add_links(picture, NULL) &&
              !pb_picture_add_path(picture, sites, count, NULL) &&
              !pb_picture_add_mark(picture, sites[0], PB_MARK_GOAL, NULL));
    free(sites);
    free(values);
}

Test(draw, any_map_gives_the_same_bytes_twice) {
    for (uint64_t seed = 0; seed < TRIED(24); seed++) {
        sample_map *sample = sample_map_random(seed, 8);
        bool drawable = sample->width || sample->options.coordinates;
        const char *name = seed % 2 ? "p.png" : "p.svg", *bytes[2];
        size_t sizes[2];
        for (int i = 0; drawable && i < 2; i++) {
            cr_assert_eq(begin(sample->map, sample->width ? 0.3 + (double)seed : 0), PB_OK);
            add_every_layer(seed, sample->sites);
            bytes[i] = save(name, &sizes[i]);
        }
        if (drawable)
            cr_expect(sizes[0] == sizes[1] && !memcmp(bytes[0], bytes[1], sizes[0]), "%s",
                      sample->description);
        sample_map_destroy(sample);
    }
}
