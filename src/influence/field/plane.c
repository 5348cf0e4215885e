/* Lays out the sites of grids, hexes and graphs in the plane, for the influence kernels. */
#include "influence/field/plane.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "kernels/vec.h"
#include "map/map.h"

#define HEX_PITCH 0.8660254037844386 /* between lines of hexes whose centres are 1 apart */

static bool has_hex_rows(pb_moves moves) {
    return moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R;
}

static bool has_hex_columns(pb_moves moves) {
    return moves == PB_MOVES_HEX_ODD_Q || moves == PB_MOVES_HEX_EVEN_Q;
}

/* How far a line of hexes is shifted along itself. Between lines it changes evenly, so that a
 * moving source never jumps. */
static double hex_shift(pb_moves moves, double line) {
    double oddness = 1 - fabs(fmod(fabs(line), 2) - 1);
    bool odd_shifted = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    return (odd_shifted ? oddness : 1 - oddness) / 2;
}

/* Places one lattice's columns or rows, which are either the lines of hexes or cross them. */
static void lay_axis(const pb_plane *plane, unsigned lattice, bool are_lines, uint32_t count,
                     double *places) {
    double shift = plane->lattices == 2 ? hex_shift(plane->moves, lattice) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (are_lines)
            places[i] = i % 2 == lattice ? i * HEX_PITCH : INFINITY;
        else
            places[i] = i + shift;
    }
}

static pb_status lay_grid(pb_plane *plane, const pb_layout *layout, pb_error *error) {
    plane->columns = layout->width;
    plane->rows = layout->height;
    plane->lattices = has_hex_rows(plane->moves) || has_hex_columns(plane->moves) ? 2 : 1;
    size_t each = (size_t)plane->columns + plane->rows;
    plane->block = calloc(plane->lattices * each + PB_STAMP_SLACK, sizeof(double));
    if (!plane->block)
        return pb_fail_memory(error);
    for (unsigned i = 0; i < plane->lattices; i++) {
        plane->column_x[i] = plane->block + i * each;
        plane->row_y[i] = plane->column_x[i] + plane->columns;
        lay_axis(plane, i, has_hex_columns(plane->moves), plane->columns, plane->column_x[i]);
        lay_axis(plane, i, has_hex_rows(plane->moves), plane->rows, plane->row_y[i]);
    }
    return PB_OK;
}

typedef struct keyed_site {
    double key;
    pb_site site;
} keyed_site;

static int compare_keys(const void *first, const void *second) {
    const keyed_site *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

/* `nodes` are the strip's own, by rising y. */
static void lay_strip(pb_plane *plane, const double *xy, size_t strip, keyed_site *nodes) {
    size_t count = pb_plane_strip_nodes(plane, strip), first = strip * plane->strip_size;
    plane->strip_top[strip] = nodes[0].key;
    plane->strip_bottom[strip] = nodes[count - 1].key;
    for (size_t i = 0; i < count; i++)
        nodes[i].key = xy[2 * (size_t)nodes[i].site];
    qsort(nodes, count, sizeof *nodes, compare_keys);
    for (size_t i = 0; i < count; i++) {
        plane->node_site[first + i] = nodes[i].site;
        plane->node_x[first + i] = nodes[i].key;
        plane->node_y[first + i] = xy[2 * (size_t)nodes[i].site + 1];
    }
}

/* Strips of equal counts, rather than of equal heights, suit clustered nodes too. */
static pb_status lay_graph(pb_plane *plane, const double *xy, pb_error *error) {
    size_t sites = plane->sites;
    plane->strip_size = 4 * (uint32_t)sqrt((double)sites) + 1;
    plane->columns = 1;
    plane->rows = (plane->sites + plane->strip_size - 1) / plane->strip_size;
    plane->block = calloc(2 * (sites + plane->rows) + PB_STAMP_SLACK, sizeof(double));
    plane->node_site = calloc(sites + 1, sizeof(pb_site));
    keyed_site *nodes = calloc(sites + 1, sizeof *nodes);
    if (!plane->block || !plane->node_site || !nodes) {
        free(nodes);
        return pb_fail_memory(error);
    }
    plane->node_x = plane->block;
    plane->node_y = plane->node_x + sites;
    plane->strip_top = plane->node_y + sites;
    plane->strip_bottom = plane->strip_top + plane->rows;
    for (size_t site = 0; site < sites; site++)
        nodes[site] = (keyed_site){xy[2 * site + 1], (pb_site)site};
    qsort(nodes, sites, sizeof *nodes, compare_keys);
    for (size_t strip = 0; strip < plane->rows; strip++)
        lay_strip(plane, xy, strip, nodes + strip * plane->strip_size);
    free(nodes);
    return PB_OK;
}

size_t pb_plane_bytes(const pb_map *map) {
    const pb_layout *layout = &map->layout;
    if (layout->kind == PB_MAP_GRID)
        return 2 * sizeof(double) * ((size_t)layout->width + layout->height + PB_STAMP_SLACK);
    return ((size_t)layout->sites + PB_STAMP_SLACK) * (3 * sizeof(double) + sizeof(keyed_site));
}

pb_status pb_plane_init(pb_plane *plane, const pb_map *map, pb_isa isa, pb_error *error) {
    *plane = (pb_plane){
        .kernels = pb_stamp_for(isa), .sites = map->layout.sites, .moves = map->rules.moves};
    if (map->layout.kind == PB_MAP_GRID)
        return lay_grid(plane, &map->layout, error);
    if (!map->coordinates)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the graph has no coordinates to measure a field by; a .gr file takes them "
                       "from a .co file of the same name");
    return lay_graph(plane, map->coordinates, error);
}

void pb_plane_free(pb_plane *plane) {
    free(plane->block);
    free(plane->node_site);
}

/* A little over the radius, so that rounding never keeps a site from the kernels' own test. */
static double outer_radius(const pb_stamp *stamp) {
    return sqrt(stamp->reach) * (1 + 1e-9) + (fabs(stamp->x) + fabs(stamp->y)) * 1e-15 + 1e-150;
}

/* How many of the numbers 0 to count - 1 are at most `place`. */
static uint32_t lines_up_to(double place, uint32_t count) {
    return place < 0 ? 0 : place >= count ? count : (uint32_t)place + 1;
}

/* The same, for rising places. */
static size_t places_up_to(double place, const double *places, size_t count) {
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        low += places[low + half] <= place ? count - half : 0;
        count = half;
    }
    return low;
}

/* A hair too wide, for the rounding of large places. */
PB_INLINE pb_extent cells_around(const pb_plane *plane, double x, double y, double half_width,
                                 double half_height) {
    return (pb_extent){lines_up_to(x - half_width - 1e-6, plane->columns),
                       lines_up_to(x + half_width + 1e-6, plane->columns),
                       lines_up_to(y - half_height - 1e-6, plane->rows),
                       lines_up_to(y + half_height + 1e-6, plane->rows)};
}

pb_extent pb_plane_place(const pb_plane *plane, double x, double y, pb_stamp *stamp) {
    stamp->x = x;
    stamp->y = y;
    if (stamp->peak == 0)
        return (pb_extent){0};
    double radius = outer_radius(stamp);
    pb_extent box;
    if (!plane->lattices) {
        box =
            (pb_extent){0, 1, (uint32_t)places_up_to(y - radius, plane->strip_bottom, plane->rows),
                        (uint32_t)places_up_to(y + radius, plane->strip_top, plane->rows)};
    } else if (has_hex_rows(plane->moves)) {
        stamp->x += hex_shift(plane->moves, y);
        stamp->y *= HEX_PITCH;
        box = cells_around(plane, x, y, radius + 0.5, radius / HEX_PITCH);
    } else if (has_hex_columns(plane->moves)) {
        stamp->x *= HEX_PITCH;
        stamp->y += hex_shift(plane->moves, x);
        box = cells_around(plane, x, y, radius / HEX_PITCH, radius + 0.5);
    } else {
        box = cells_around(plane, x, y, radius, radius);
    }
    return box.left < box.right && box.top < box.bottom ? box : (pb_extent){0};
}

static size_t at_most_a_side(size_t count) {
    return count < PB_STAMP_SIDE ? count : PB_STAMP_SIDE;
}

void pb_plane_add_to_cells(const pb_plane *plane, const pb_stamp *stamp, double capacity,
                           pb_extent box, double *sums, size_t pitch) {
    for (size_t top = box.top; top < box.bottom; top += PB_STAMP_SIDE) {
        for (unsigned i = 0; i < plane->lattices; i++) {
            pb_patch patch = {.sums = sums + (top - box.top) * pitch,
                              .pitch = pitch,
                              .column_x = plane->column_x[i] + box.left,
                              .row_y = plane->row_y[i] + top,
                              .columns = box.right - box.left,
                              .rows = at_most_a_side(box.bottom - top)};
            plane->kernels->add_to_patch(stamp, capacity, &patch);
        }
    }
}

void pb_plane_add_to_strip(const pb_plane *plane, const pb_stamp *stamp, double capacity,
                           size_t strip, double *sums, bool by_site) {
    size_t first = strip * plane->strip_size, nodes = pb_plane_strip_nodes(plane, strip);
    const double *x = plane->node_x + first, *y = plane->node_y + first;
    const pb_site *sites = plane->node_site + first;
    double radius = outer_radius(stamp);
    size_t end = places_up_to(stamp->x + radius, x, nodes);
    for (size_t at = places_up_to(stamp->x - radius, x, end); at < end; at += PB_STAMP_SIDE) {
        double terms[PB_STAMP_SIDE];
        size_t count = at_most_a_side(end - at);
        plane->kernels->sample(stamp, capacity, x + at, y + at, count, terms);
        for (size_t i = 0; i < count; i++)
            sums[by_site ? sites[at + i] : at + i] += terms[i];
    }
}

void pb_plane_add(const pb_plane *plane, const pb_stamp *stamp, double capacity, pb_extent box,
                  double *sums) {
    if (plane->lattices) {
        double *corner = sums + (size_t)box.top * plane->columns + box.left;
        pb_plane_add_to_cells(plane, stamp, capacity, box, corner, plane->columns);
        return;
    }
    for (size_t strip = box.top; strip < box.bottom; strip++)
        pb_plane_add_to_strip(plane, stamp, capacity, strip, sums, true);
}
