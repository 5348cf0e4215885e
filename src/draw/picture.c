/* The public calls on a picture: they check and keep its layers, and save it. */
#include "draw/picture.h"

#include <inttypes.h>
#include <math.h>

#include "base/headings.h"
#include "base/sized.h"
#include "base/span.h"
#include "draw/headings.h"
#include "map/layers/layers.h"

enum { CHEAPEST = PB_FLOOR, DEAREST = 0xa87b45, WATER = 0xb9d7ee };

void pb_picture_options_default(pb_picture_options *options, size_t size) {
    pb_fill_defaults(options, size, &(pb_picture_options){.size = sizeof(pb_picture_options)});
}

/* log2 at each power of two and straight between them: unlike log2, the same in every libm. */
static double rough_log(double value) {
    int exponent;
    double fraction = frexp(value, &exponent);
    return exponent + 2 * fraction;
}

static pb_colour terrain_colour(const pb_map *map, double cost) {
    if (cost == 0 || cost == map->terrains[1].cost)
        return cost > 0 ? CHEAPEST : PB_INK;
    double least = rough_log(map->terrains[1].cost);
    double range = rough_log(map->terrains[map->terrain_count].cost) - least;
    double place = range > 0 ? (rough_log(cost) - least) / range : 1;
    /* Two terrains alone need less contrast, and leave more for the layers above. */
    return pb_mix(CHEAPEST, DEAREST, map->terrain_count == 2 && !map->surface ? 0.55 : place);
}

pb_status pb_picture_create(const pb_map *map, const pb_picture_options *options,
                            pb_picture **picture, pb_error *error) {
    *picture = NULL;
    pb_picture_options chosen;
    pb_picture_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_picture *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    made->layout = &map->layout;
    if (map->layout.compass) {
        made->plane = pb_plane_of(map);
        map = &made->plane;
    }
    pb_frame frame;
    pb_status status = pb_frame_fit(map, chosen.scale, &frame, error);
    if (status != PB_OK) {
        free(made);
        return status;
    }
    made->headings = calloc(made->plane.layout.sites + (size_t)1, 1);
    made->frame = frame;
    made->colours = calloc(map->layout.sites, sizeof *made->colours);
    made->visited = calloc(map->layout.sites, sizeof *made->visited);
    if (!made->colours || !made->visited || !made->headings) {
        pb_picture_destroy(made);
        return pb_fail_memory(error);
    }
    for (pb_site site = 0; site < map->layout.sites; site++)
        made->colours[site] = frame.tiling == PB_NODES                ? PB_NODE
                              : pb_site_is_in_gap(&map->layout, site) ? PB_PAPER
                              : pb_site_is_water(map, site)
                                  ? WATER
                                  : terrain_colour(map, pb_cost_at(map, site));
    *picture = made;
    return PB_OK;
}

void pb_picture_destroy(pb_picture *picture) {
    if (!picture)
        return;
    free(picture->headings);
    free(picture->colours);
    free(picture->visited);
    free(picture->next);
    free(picture->path_sites.items);
    free(picture->curve_lines.items);
    for (unsigned mark = 0; mark <= PB_MARK_TRAIL; mark++)
        free(picture->marks[mark].items);
    free(picture);
}

static pb_site shown_site(const pb_picture *picture, pb_site site) {
    return picture->layout->compass ? pb_site_cell(picture->layout, site) : site;
}

static pb_status check_sites(const pb_picture *picture, const pb_site *sites, size_t count,
                             bool may_be_none, pb_error *error) {
    uint32_t bound = picture->layout->sites;
    for (size_t i = 0; i < count; i++)
        if ((sites[i] >= bound && !(may_be_none && sites[i] == PB_NO_SITE)) ||
            (picture->layout->compass && sites[i] < bound &&
             pb_site_is_in_gap(picture->layout, sites[i]) && !may_be_none))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "cannot draw site %" PRIu32 " (at index %zu): the map has %" PRIu32
                           " sites",
                           sites[i], i, bound);
    return PB_OK;
}

pb_status pb_picture_add_regions(pb_picture *picture, const uint32_t *regions, pb_error *error) {
    /* No blue or red, which mean visited, attracting and repelling. */
    static const pb_colour tints[] = {0xf2cf3a, 0x6fc46a, 0xc9a0e8, 0xf5a960, 0x7fd6b4, 0xb9b9b0,
                                      0xbfd648, 0xd9b38c, 0x3f9e6e, 0xefb4dc, 0xa39440};
    (void)error;
    const pb_map *map = picture->frame.map;
    double share = picture->frame.tiling == PB_NODES ? 1 : 0.35;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        pb_colour tint = tints[regions[site] % (sizeof tints / sizeof *tints)];
        if (pb_site_is_open(map, site))
            picture->colours[site] = pb_mix(picture->colours[site], tint, share);
    }
    return PB_OK;
}

pb_status pb_picture_add_values(pb_picture *picture, const double *values, pb_error *error) {
    if (picture->has_values)
        return pb_fail(error, PB_ERR_ARGUMENT, "the picture has a layer of values already");
    const pb_map *map = picture->frame.map;
    double *lowest = NULL;
    if (picture->layout->compass) {
        lowest = calloc(map->layout.sites, sizeof *lowest);
        if (!lowest)
            return pb_fail_memory(error);
        pb_lowest_by_cell(picture->layout, values, lowest, picture->headings);
        values = lowest;
    }
    picture->has_values = true;
    pb_legend_fit(&picture->legend, &picture->frame, values);
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (isfinite(values[site]) && pb_site_is_open(map, site))
            picture->colours[site] = pb_legend_colour(&picture->legend, values[site]);
    free(lowest);
    return PB_OK;
}

pb_status pb_picture_add_visited(pb_picture *picture, const uint8_t *visited, pb_error *error) {
    (void)error;
    double share = picture->frame.tiling == PB_NODES && !picture->has_values ? 1 : 0.5;
    for (pb_site state = 0; state < picture->layout->sites; state++) {
        pb_site site = visited[state] ? shown_site(picture, state) : PB_NO_SITE;
        if (site < picture->frame.map->layout.sites && !picture->visited[site]) {
            picture->colours[site] = pb_mix(picture->colours[site], PB_VISITED, share);
            picture->visited[site] = true;
        }
    }
    return PB_OK;
}

pb_status pb_picture_add_arrows(pb_picture *picture, const pb_site *next, pb_error *error) {
    size_t count = picture->frame.map->layout.sites;
    pb_status status = check_sites(picture, next, picture->layout->sites, true, error);
    if (status != PB_OK || count == 0)
        return status;
    if (!picture->next)
        picture->next = calloc(count, sizeof *next);
    if (!picture->next)
        return pb_fail_memory(error);
    memcpy(picture->next, next, count * sizeof *next);
    for (pb_site cell = 0; picture->layout->compass && cell < count; cell++) {
        pb_site to = pb_next_cell(picture->layout, next, cell, picture->headings[cell]);
        picture->next[cell] = to < count ? to : PB_NO_SITE;
    }
    return PB_OK;
}

pb_status pb_picture_add_links(pb_picture *picture, pb_error *error) {
    (void)error;
    picture->has_links = true;
    return PB_OK;
}

pb_status pb_picture_add_path(pb_picture *picture, const pb_site *sites, size_t count,
                              pb_error *error) {
    pb_status status = check_sites(picture, sites, count, false, error);
    if (status != PB_OK || count == 0)
        return status;
    pb_site *copy = pb_list_extend(&picture->path_sites, count + 1, sizeof *copy);
    if (!copy)
        return pb_fail_memory(error);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        copy[kept] = shown_site(picture, sites[i]);
        kept += !kept || !picture->layout->compass || copy[kept] != copy[kept - 1];
    }
    copy[kept] = PB_NO_SITE;
    picture->path_sites.count -= count - kept;
    picture->path_count++;
    return PB_OK;
}

pb_status pb_picture_add_curve(pb_picture *picture, const pb_curve *curve, pb_error *error) {
    pb_curve_vertex *vertices =
        pb_list_extend(&picture->curve_lines, curve->point_count, sizeof *vertices);
    if (!vertices)
        return pb_fail_memory(error);
    const pb_frame *frame = &picture->frame;
    for (uint32_t i = 0; i < curve->point_count; i++) {
        pb_pixel at = {curve->points[i].x, curve->points[i].y};
        at = frame->tiling == PB_NODES ? pb_frame_place(frame, at.x, at.y)
                                       : (pb_pixel){at.x * frame->scale + frame->margin,
                                                    at.y * frame->scale + frame->margin};
        vertices[i] = (pb_curve_vertex){at, i == 0};
    }
    for (uint32_t i = 0; i < curve->piece_count; i++)
        vertices[curve->pieces[i].last_point].is_start = curve->pieces[i].is_link;
    return PB_OK;
}

pb_status pb_picture_add_mark(pb_picture *picture, pb_site site, pb_mark mark, pb_error *error) {
    if ((unsigned)mark > PB_MARK_TRAIL)
        return pb_fail(error, PB_ERR_ARGUMENT, "unknown kind of mark %d", (int)mark);
    site = pb_first_state(picture->layout, site);
    pb_status status = check_sites(picture, &site, 1, false, error);
    if (status != PB_OK)
        return status;
    pb_site *slot = pb_list_extend(&picture->marks[mark], 1, sizeof *slot);
    if (!slot)
        return pb_fail_memory(error);
    *slot = shown_site(picture, site);
    return PB_OK;
}

struct pb_picture_writer {
    pb_output *output;
    bool is_png, begun, whole;
};

pb_status pb_picture_writer_open(const char *path, pb_picture_writer **writer, pb_error *error) {
    *writer = NULL;
    bool is_png = pb_has_extension(path, ".png");
    if (!is_png && !pb_has_extension(path, ".svg"))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: a picture's name must end in .png or .svg",
                       path);
    pb_picture_writer *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pb_fail_memory(error);
    opened->is_png = is_png;
    pb_status status = pb_output_open(path, &opened->output, error);
    if (status == PB_OK)
        *writer = opened;
    else
        free(opened);
    return status;
}

static pb_status write_scene(pb_picture_writer *writer, const pb_scene *scene, pb_error *error) {
    pb_printer printer = {.output = writer->output, .error = error};
    (writer->is_png ? pb_print_png : pb_print_svg)(&printer, scene);
    writer->whole = printer.status == PB_OK;
    return printer.status;
}

pb_status pb_picture_writer_write(pb_picture_writer *writer, const pb_picture *picture,
                                  pb_error *error) {
    if (writer->begun)
        return pb_fail(error, PB_ERR_ARGUMENT, "a file holds one picture");
    writer->begun = true;
    pb_scene scene;
    pb_status status = pb_compose(picture, &scene, error);
    if (status == PB_OK)
        status = write_scene(writer, &scene, error);
    pb_pen_free(&scene.pen);
    return status;
}

pb_status pb_picture_writer_commit(pb_picture_writer *writer, pb_error *error) {
    if (!writer->whole) {
        pb_picture_writer_discard(writer);
        return pb_fail(error, PB_ERR_ARGUMENT, "the file has no picture");
    }
    pb_status status = pb_output_commit(writer->output, error);
    free(writer);
    return status;
}

void pb_picture_writer_discard(pb_picture_writer *writer) {
    if (writer)
        pb_output_discard(writer->output);
    free(writer);
}

pb_status pb_scene_save(const pb_scene *scene, const char *path, pb_error *error) {
    pb_picture_writer *writer;
    pb_status status = pb_picture_writer_open(path, &writer, error);
    if (status == PB_OK)
        status = write_scene(writer, scene, error);
    if (status == PB_OK)
        return pb_picture_writer_commit(writer, error);
    pb_picture_writer_discard(writer);
    return status;
}

pb_status pb_picture_save(const pb_picture *picture, const char *path, pb_error *error) {
    pb_scene scene;
    pb_status status = pb_compose(picture, &scene, error);
    if (status == PB_OK)
        status = pb_scene_save(&scene, path, error);
    pb_pen_free(&scene.pen);
    return status;
}
