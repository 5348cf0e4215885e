/* Turns a picture's layers into strokes, sized to suit its scale and how crowded it is. */
#include <math.h>

#include "draw/mesh_floor.h"
#include "draw/picture.h"
#include "map/origin.h"

enum { ARC = 0xc5cad4, LINK = 0x8e5bd0 };
enum { DOOR = 0x5c0f1c, TRAIL = 0x6a1fc2, CURVE = 0x086b3c };

enum { ARROW_SPACING = 16 }; /* at least, in pixels */

static pb_pixel step_from(pb_pixel from, pb_pixel heading, double forward, double leftward) {
    return (pb_pixel){from.x + heading.x * forward + heading.y * leftward,
                      from.y + heading.y * forward - heading.x * leftward};
}

static pb_pixel heading_of(pb_pixel from, pb_pixel to) {
    double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    return length > 0 ? (pb_pixel){x / length, y / length} : (pb_pixel){0, 0};
}

static void draw_head(pb_pen *pen, pb_pixel tip, pb_pixel heading, double size) {
    pb_pen_move(pen, step_from(tip, heading, -size, 0.6 * size));
    pb_pen_line(pen, tip);
    pb_pen_line(pen, step_from(tip, heading, -size, -0.6 * size));
}

static bool has_arc(const pb_map *map, pb_site from, pb_site to) {
    if (!map->first_arc)
        return false;
    uint32_t low = map->first_arc[from], end = map->first_arc[from + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (map->arc_head[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && map->arc_head[low] == to;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

uint64_t *pb_sites_by_colour(const pb_scene *scene) {
    uint32_t count = scene->frame->map->layout.sites;
    uint64_t *keys = calloc(count, sizeof *keys);
    if (!keys)
        return NULL;
    for (pb_site site = 0; site < count; site++)
        keys[site] = (uint64_t)scene->colours[site] << 32 | site;
    qsort(keys, count, sizeof *keys, compare_keys);
    return keys;
}

static double node_width(const pb_frame *frame) {
    return pb_clamp(0.55 * frame->spacing, 1.5, 12);
}

static void draw_arcs(pb_pen *pen, const pb_frame *frame) {
    const pb_map *map = frame->map;
    pb_pen_begin(pen, ARC, pb_clamp(frame->spacing / 8, 0.6, 1.6), 1);
    for (pb_site site = 0; site < map->layout.sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
            bool two_way = has_arc(map, move.to, site);
            if (two_way && move.to < site)
                continue;
            pb_pixel from = pb_frame_centre(frame, site), to = pb_frame_centre(frame, move.to);
            pb_pen_move(pen, from);
            pb_pen_line(pen, to);
            pb_pixel heading = heading_of(from, to);
            if (!two_way && frame->spacing >= ARROW_SPACING)
                draw_head(pen, step_from(to, heading, -node_width(frame) / 2 - 2, 0), heading, 7);
        }
    }
}

static void draw_nodes(pb_scene *scene) {
    uint64_t *keys = pb_sites_by_colour(scene);
    scene->pen.failed |= !keys;
    for (uint32_t i = 0; keys && i < scene->frame->map->layout.sites; i++) {
        if (i == 0 || keys[i] >> 32 != keys[i - 1] >> 32)
            pb_pen_begin(&scene->pen, (pb_colour)(keys[i] >> 32), node_width(scene->frame), 1);
        pb_pen_dot(&scene->pen, pb_frame_centre(scene->frame, (pb_site)keys[i]));
    }
    free(keys);
}

/* Small visited cells that mostly stand alone, as jump points do, would be lost as a mere tint. */
static void draw_scattered_visits(pb_pen *pen, const pb_picture *picture) {
    enum { DOT_WIDTH = 5 };
    const pb_frame *frame = &picture->frame;
    uint32_t sites = frame->map->layout.sites, visits = 0, in_runs = 0;
    for (pb_site site = 0; site < sites; site++) {
        visits += picture->visited[site];
        in_runs += site > 0 && picture->visited[site] && picture->visited[site - 1];
    }
    if (frame->spacing > DOT_WIDTH || in_runs >= visits / 2)
        return;
    pb_pen_begin(pen, PB_VISITED, DOT_WIDTH, 1);
    for (pb_site site = 0; site < sites; site++)
        if (picture->visited[site])
            pb_pen_dot(pen, pb_frame_centre(frame, site));
}

/* Draws the arrows of the dark cells in white, or those of the rest in ink. */
static void draw_arrows(pb_pen *pen, const pb_picture *picture, bool on_dark) {
    const pb_frame *frame = &picture->frame;
    const pb_site *next = picture->next;
    const pb_layout *layout = &frame->map->layout;
    bool on_grid = frame->tiling != PB_NODES;
    uint32_t every = on_grid ? (uint32_t)fmin(ceil(ARROW_SPACING / frame->spacing), 1e9) : 1;
    double length = pb_clamp(0.6 * every * frame->spacing, 6, 24);
    pb_pen_begin(pen, on_dark ? PB_PAPER : PB_INK, pb_clamp(length / 12, 1, 1.6), 0.7);
    for (pb_site site = 0; site < layout->sites; site++) {
        if (next[site] == PB_NO_SITE || next[site] == site ||
            on_dark != (on_grid && pb_is_dark(picture->colours[site])))
            continue;
        if (on_grid && (pb_site_x(layout, site) % every != every / 2 ||
                        pb_site_y(layout, site) % every != every / 2))
            continue;
        pb_pixel centre = pb_frame_centre(frame, site);
        pb_pixel heading = heading_of(centre, pb_frame_centre(frame, next[site]));
        pb_pixel tail =
            step_from(centre, heading, on_grid ? -length / 2 : node_width(frame) / 2, 0);
        pb_pixel tip = step_from(tail, heading, length, 0);
        pb_pen_move(pen, tail);
        pb_pen_line(pen, tip);
        draw_head(pen, tip, heading, 0.35 * length);
    }
}

/* A link bows to its left, so that it is not taken for a walk, nor hidden by its reverse. Returns
 * the heading with which it arrives. */
static pb_pixel draw_bow(pb_pen *pen, const pb_frame *frame, pb_pixel from, pb_pixel to) {
    pb_pixel control = {pb_clamp((from.x + to.x) / 2 + (to.y - from.y) / 5, 0, frame->width),
                        pb_clamp((from.y + to.y) / 2 - (to.x - from.x) / 5, 0, frame->height)};
    pb_pen_curve(pen, from, control, to);
    return heading_of(control, to);
}

static void draw_link(pb_pen *pen, const pb_frame *frame, pb_site tail, pb_site head,
                      double width) {
    pb_pixel from = pb_frame_centre(frame, tail), to = pb_frame_centre(frame, head);
    pb_pen_move(pen, from);
    draw_head(pen, to, draw_bow(pen, frame, from, to), 5 * width);
}

/* A large agent's link is drawn once, and not for each move that it gives. */
static void draw_links(pb_pen *pen, const pb_frame *frame) {
    const pb_map *map = frame->map;
    double width = pb_clamp(frame->spacing / 12, 1.3, 2.5);
    bool is_wide = pb_link_reach(map) > 1;
    pb_pen_begin(pen, LINK, width, 0.9);
    for (size_t i = 0; is_wide && i < map->origin->link_count; i++) {
        const pb_arc *link = &map->origin->links[i];
        if (pb_count_open_stances(map, link->from) && pb_count_open_stances(map, link->to))
            draw_link(pen, frame, link->from, link->to, width);
    }
    for (pb_site site = 0; !is_wide && site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            if (map->arc_head[arc] < map->layout.sites) /* else it is a turn */
                draw_link(pen, frame, site, map->arc_head[arc], width);
}

/* `path` ends in PB_NO_SITE. */
static void trace_path(pb_pen *pen, const pb_frame *frame, const pb_site *path) {
    pb_pen_move(pen, pb_frame_centre(frame, path[0]));
    if (path[1] == PB_NO_SITE)
        pb_pen_line(pen, pb_frame_centre(frame, path[0]));
    for (; path[1] != PB_NO_SITE; path++) {
        pb_pixel to = pb_frame_centre(frame, path[1]);
        if (frame->tiling != PB_NODES && has_arc(frame->map, path[0], path[1]))
            draw_bow(pen, frame, pb_frame_centre(frame, path[0]), to);
        else
            pb_pen_line(pen, to);
    }
}

static void draw_paths(pb_pen *pen, const pb_picture *picture) {
    const pb_frame *frame = &picture->frame;
    bool crowded = picture->path_count > PB_CROWD;
    double width = pb_clamp(0.25 * frame->spacing, 2.5, 7) * (crowded ? 0.5 : 1);
    const pb_site *path = picture->path_sites.items;
    for (size_t i = 0; i < picture->path_count; i++) {
        if (!crowded) {
            pb_pen_begin(pen, PB_PAPER, width + 2, 0.8);
            trace_path(pen, frame, path);
        }
        pb_pen_begin(pen, pb_path_colour(i), width, crowded ? 0.6 : 1);
        trace_path(pen, frame, path);
        while (*path++ != PB_NO_SITE) {
        }
    }
}

static void draw_curves(pb_pen *pen, const pb_picture *picture) {
    const pb_curve_vertex *vertices = picture->curve_lines.items;
    if (vertices)
        pb_pen_begin(pen, CURVE, pb_clamp(0.18 * picture->frame.spacing, 2, 5), 1);
    for (size_t i = 0; vertices && i < picture->curve_lines.count; i++)
        (vertices[i].is_start ? pb_pen_move : pb_pen_line)(pen, vertices[i].at);
}

static void draw_discs(pb_pen *pen, const pb_frame *frame, const pb_list *sites, pb_colour colour,
                       double width) {
    pb_pen_begin(pen, colour, width, 1);
    for (size_t i = 0; i < sites->count; i++)
        pb_pen_dot(pen, pb_frame_centre(frame, ((const pb_site *)sites->items)[i]));
}

static void draw_small_marks(pb_pen *pen, const pb_picture *picture) {
    const pb_frame *frame = &picture->frame;
    double width =
        frame->tiling == PB_NODES ? 0.6 * node_width(frame) : pb_clamp(0.6 * frame->spacing, 2, 12);
    if (picture->marks[PB_MARK_DOOR].count)
        draw_discs(pen, frame, &picture->marks[PB_MARK_DOOR], DOOR, width);
    if (picture->marks[PB_MARK_TRAIL].count)
        draw_discs(pen, frame, &picture->marks[PB_MARK_TRAIL], TRAIL, width);
}

static void draw_marks(pb_pen *pen, const pb_picture *picture) {
    const pb_frame *frame = &picture->frame;
    const pb_list *starts = &picture->marks[PB_MARK_START], *goals = &picture->marks[PB_MARK_GOAL];
    bool crowded = starts->count > PB_CROWD || goals->count > PB_CROWD;
    double width = pb_clamp(0.6 * frame->spacing, 12, 24) * (crowded ? 0.4 : 1);
    draw_discs(pen, frame, starts, PB_PAPER, 1.25 * width);
    draw_discs(pen, frame, starts, PB_START, width);
    draw_discs(pen, frame, goals, PB_PAPER, 1.25 * width);
    draw_discs(pen, frame, goals, PB_GOAL, width);
    draw_discs(pen, frame, goals, PB_PAPER, 0.4 * width);
}

static void draw_ticks(pb_pen *pen, const pb_legend *legend) {
    pb_pen_begin(pen, PB_INK, 1, 1);
    for (unsigned i = 0; i < legend->tick_count; i++) {
        pb_pen_move(pen, (pb_pixel){legend->ticks[i].x, legend->top + legend->height + 0.5});
        pb_pen_line(pen, (pb_pixel){legend->ticks[i].x, legend->top + legend->height + 3.5});
    }
}

pb_status pb_compose(const pb_picture *picture, pb_scene *scene, pb_error *error) {
    const pb_frame *frame = &picture->frame;
    *scene = (pb_scene){.width = frame->width,
                        .height = frame->height,
                        .frame = frame,
                        .colours = picture->colours,
                        .legend = &picture->legend};
    pb_pen *pen = &scene->pen;
    if (frame->map->layout.mesh)
        pb_draw_mesh_floor(scene);
    if (frame->tiling == PB_NODES) {
        draw_arcs(pen, frame);
        draw_nodes(scene);
    } else {
        draw_scattered_visits(pen, picture);
    }
    if (picture->next) {
        draw_arrows(pen, picture, false);
        draw_arrows(pen, picture, true);
    }
    if (picture->has_links && frame->tiling != PB_NODES && frame->map->first_arc)
        draw_links(pen, frame);
    draw_small_marks(pen, picture);
    draw_paths(pen, picture);
    draw_curves(pen, picture);
    draw_marks(pen, picture);
    if (picture->legend.ramp) {
        scene->height += PB_LEGEND_HEIGHT;
        if (scene->width < PB_LEGEND_LEAST_WIDTH)
            scene->width = PB_LEGEND_LEAST_WIDTH;
        draw_ticks(pen, &picture->legend);
    }
    return pen->failed ? pb_fail_memory(error) : PB_OK;
}
