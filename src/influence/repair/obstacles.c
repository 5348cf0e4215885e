/* Finds the blocked squares and hexes near a place in the plane, and their corners. */
#include "influence/repair/obstacles.h"

#define HEX_PITCH 0.8660254037844386  /* between lines of hexes */
#define HEX_RADIUS 0.5773502691896258 /* to a corner */
#define HAIR 1e-6                     /* far more than any rounding */
#define BOX_SIDE 0.25                 /* of the boxes that cover a line, at most */

static bool is_square(const pb_map *map) {
    return map->rules.moves == PB_MOVES_8 || map->rules.moves == PB_MOVES_4;
}

static bool has_hex_columns(const pb_map *map) {
    return map->rules.moves == PB_MOVES_HEX_ODD_Q || map->rules.moves == PB_MOVES_HEX_EVEN_Q;
}

static pb_point cell_centre(const pb_map *map, int32_t x, int32_t y) {
    if (is_square(map))
        return (pb_point){x + 0.5, y + 0.5, 0};
    bool odd = map->rules.moves == PB_MOVES_HEX_ODD_R || map->rules.moves == PB_MOVES_HEX_ODD_Q;
    int32_t line = has_hex_columns(map) ? x : y;
    double across = line * HEX_PITCH + HEX_RADIUS, shift = (line % 2 != 0) == odd ? 1 : 0.5;
    return has_hex_columns(map) ? (pb_point){across, y + shift, 0}
                                : (pb_point){x + shift, across, 0};
}

pb_point pb_site_centre(const pb_map *map, pb_site site) {
    if (map->layout.kind != PB_MAP_GRID)
        return (pb_point){map->coordinates[2 * (size_t)site],
                          map->coordinates[2 * (size_t)site + 1], 0};
    return cell_centre(map, (int32_t)pb_site_x(&map->layout, site),
                       (int32_t)pb_site_y(&map->layout, site));
}

static bool is_blocked(const pb_obstacles *obstacles, int32_t x, int32_t y) {
    const pb_map *map = obstacles->map;
    pb_site site = pb_cell_site(&map->layout, x, y);
    return site == PB_NO_SITE || !pb_terrain_at(map, site) ||
           !(obstacles->media >> pb_medium_at(map, site) & 1) ||
           pb_cost_at(map, site) > obstacles->dearest ||
           (obstacles->field && obstacles->field[site] > obstacles->strongest);
}

pb_obstacles pb_obstacles_beside(const pb_map *map, const pb_site *path, size_t length,
                                 const double *field) {
    pb_obstacles obstacles = {.map = map, .field = field};
    for (size_t i = 0; i < length && map->layout.kind == PB_MAP_GRID; i++) {
        obstacles.media |= 1u << pb_medium_at(map, path[i]);
        obstacles.dearest = fmax(obstacles.dearest, pb_cost_at(map, path[i]));
        obstacles.strongest = fmax(obstacles.strongest, field ? field[path[i]] : 0);
    }
    return obstacles;
}

typedef struct box {
    pb_point low, high;
} box;

static box box_around(pb_point a, pb_point b, double margin) {
    return (box){{(a.x < b.x ? a.x : b.x) - margin, (a.y < b.y ? a.y : b.y) - margin, 0},
                 {(a.x < b.x ? b.x : a.x) + margin, (a.y < b.y ? b.y : a.y) + margin, 0}};
}

static pb_point nearest_in(box area, pb_point place) {
    return (pb_point){fmin(fmax(place.x, area.low.x), area.high.x),
                      fmin(fmax(place.y, area.low.y), area.high.y), 0};
}

typedef struct cells {
    int32_t left, top, right, bottom; /* all included */
} cells;

/* The squares that touch a box; of hexes, those and a few more. */
static cells cells_under(const pb_map *map, box area) {
    double spare = is_square(map) ? 0 : 0.6;
    double width = has_hex_columns(map) ? HEX_PITCH : 1;
    double height = is_square(map) || has_hex_columns(map) ? 1 : HEX_PITCH;
    return (cells){
        (int32_t)floor(area.low.x / width - spare), (int32_t)floor(area.low.y / height - spare),
        (int32_t)floor(area.high.x / width + spare), (int32_t)floor(area.high.y / height + spare)};
}

/* A hex counts as the circle through its corners. */
bool pb_box_is_clear(const pb_obstacles *obstacles, pb_point a, pb_point b) {
    const pb_map *map = obstacles->map;
    box area = box_around(a, b, HAIR);
    cells under = cells_under(map, area);
    for (int32_t y = under.top; y <= under.bottom; y++) {
        for (int32_t x = under.left; x <= under.right; x++) {
            if (!is_blocked(obstacles, x, y))
                continue;
            pb_point centre = cell_centre(map, x, y);
            if (is_square(map) || pb_point_gap(centre, nearest_in(area, centre)) <= HEX_RADIUS)
                return false;
        }
    }
    return true;
}

bool pb_line_is_clear(const pb_obstacles *obstacles, pb_point a, pb_point b) {
    if (pb_box_is_clear(obstacles, a, b))
        return true;
    unsigned boxes = (unsigned)(pb_point_gap(a, b) / BOX_SIDE) + 1;
    for (unsigned i = 0; i < boxes; i++)
        if (!pb_box_is_clear(obstacles, pb_point_towards(a, b, (double)i / boxes),
                             pb_point_towards(a, b, (double)(i + 1) / boxes)))
            return false;
    return true;
}

static bool add_corner(pb_list *corners, pb_point centre, pb_point corner) {
    pb_point *slot = pb_list_extend(corners, 1, sizeof *slot);
    if (slot)
        *slot = pb_point_towards(corner, centre, HAIR);
    return slot != NULL;
}

/* A corner juts out if the cells on both of its sides are open. */
static bool add_square_corners(const pb_obstacles *obstacles, int32_t x, int32_t y,
                               pb_list *corners) {
    const pb_map *map = obstacles->map;
    pb_point centre = cell_centre(map, x, y);
    for (int32_t across = -1; across <= 1; across += 2) {
        if (is_blocked(obstacles, x + across, y))
            continue;
        for (int32_t down = -1; down <= 1; down += 2)
            if (!is_blocked(obstacles, x, y + down) &&
                !add_corner(corners, centre,
                            (pb_point){centre.x + across * 0.5, centre.y + down * 0.5, 0}))
                return false;
    }
    return true;
}

static bool add_hex_corners(const pb_obstacles *obstacles, int32_t x, int32_t y, pb_list *corners) {
    const pb_map *map = obstacles->map;
    pb_point centre = cell_centre(map, x, y), open[9];
    size_t count = 0;
    for (int32_t i = 0; i < 9; i++) {
        if (is_blocked(obstacles, x + i % 3 - 1, y + i / 3 - 1))
            continue;
        open[count] = cell_centre(map, x + i % 3 - 1, y + i / 3 - 1);
        count += pb_point_gap(centre, open[count]) < 1.25;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            pb_point between = pb_point_towards(open[i], open[j], 0.5);
            if (pb_point_gap(open[i], open[j]) < 1.25 &&
                !add_corner(corners, centre, pb_point_towards(centre, between, 2.0 / 3)))
                return false;
        }
    }
    return true;
}

bool pb_find_corners(const pb_obstacles *obstacles, pb_point a, pb_point b, double reach,
                     pb_list *corners) {
    const pb_map *map = obstacles->map;
    cells under = cells_under(map, box_around(a, b, reach + HAIR));
    corners->count = 0;
    for (int32_t y = under.top; y <= under.bottom; y++)
        for (int32_t x = under.left; x <= under.right; x++)
            if (is_blocked(obstacles, x, y) &&
                !(is_square(map) ? add_square_corners : add_hex_corners)(obstacles, x, y, corners))
                return false;
    return true;
}

bool pb_add_walls(const pb_obstacles *obstacles, pb_point place, double reach, pb_list *points) {
    const pb_map *map = obstacles->map;
    cells under = cells_under(map, box_around(place, place, reach));
    for (int32_t y = under.top; y <= under.bottom; y++) {
        for (int32_t x = under.left; x <= under.right; x++) {
            if (!is_blocked(obstacles, x, y))
                continue;
            pb_point centre = cell_centre(map, x, y);
            pb_point nearest =
                is_square(map) ? nearest_in(box_around(centre, centre, 0.5), place)
                               : pb_point_towards(centre, place, 0.5 / pb_point_gap(centre, place));
            if (pb_point_gap(nearest, place) < reach && !add_corner(points, centre, nearest))
                return false;
        }
    }
    return true;
}

double pb_corner_gap(const pb_list *corners, pb_point a, pb_point b, double most) {
    const pb_point *corner = corners->items;
    for (size_t i = 0; i < corners->count; i++) {
        double gap = pb_point_gap(corner[i], pb_nearest_on_line(a, b, corner[i]));
        most = gap < most ? gap : most;
    }
    return most;
}
