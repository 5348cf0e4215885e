/* Finds the closest reachable site with a tree of bounding boxes. Its sites are sorted by strong
 * component and then along a Z-order curve, so a subtree is both a range of components and a small
 * area, and either can rule it out. */
#include "search/nearest.h"

#include <math.h>
#include <stdlib.h>

enum { LEAF_SITES = 16, CURVE_BITS = 16 };

typedef struct point {
    double x, y; /* axial on hexes */
} point;

typedef struct box {
    point low, high;
} box;

typedef struct entry {
    point at;
    uint32_t component, curve;
    pb_site site;
} entry;

struct pb_nearest {
    entry *entries;
    size_t count;
    box *boxes; /* a heap: the root is 1, and box i's halves are 2i and 2i + 1 */
    size_t box_count;
};

typedef struct subtree {
    size_t box, begin, end;
} subtree;

const char *pb_nearest_refusal(const pb_map *map) {
    bool placed = map->layout.kind == PB_MAP_GRID || map->coordinates || !map->nodes;
    return placed ? NULL : "the graph has no coordinates";
}

static bool is_hex(const pb_map *map) {
    return map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4;
}

static point place_of(const pb_map *map, pb_site site) {
    if (map->layout.kind != PB_MAP_GRID)
        return (point){map->coordinates[2 * (size_t)site], map->coordinates[2 * (size_t)site + 1]};
    int64_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    pb_moves moves = map->rules.moves;
    if (moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R)
        x -= (y + (moves == PB_MOVES_HEX_EVEN_R)) / 2;
    else if (is_hex(map))
        y -= (x + (moves == PB_MOVES_HEX_EVEN_Q)) / 2;
    return (point){(double)x, (double)y};
}

/* A cell that its own component surrounds always has a neighbour nearer to a goal outside it. */
static bool can_be_nearest(const pb_map *map, const uint32_t *strong, pb_site site) {
    const pb_layout *layout = &map->layout;
    if (layout->kind != PB_MAP_GRID)
        return true;
    if (strong[site] == PB_NO_COMPONENT)
        return false;
    int64_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    for (unsigned way = 0; way < PB_DIRECTIONS; way++) {
        pb_site next = pb_cell_site(layout, x + pb_direction_x(way), y + pb_direction_y(way));
        if (next == PB_NO_SITE || strong[next] != strong[site])
            return true;
    }
    return false;
}

static box join(box a, box b) {
    return (box){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                 {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}

static box box_around(const entry *entries, size_t count) {
    box all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++)
        all = join(all, (box){entries[i].at, entries[i].at});
    return all;
}

/* The bits of `share`, from 0 to 1, in the even places. */
static uint32_t spread_bits(double share) {
    uint32_t level = share > 0 && share <= 1 ? (uint32_t)(share * ((1 << CURVE_BITS) - 1)) : 0;
    uint32_t spread = 0;
    for (unsigned bit = 0; bit < CURVE_BITS; bit++)
        spread |= (level >> bit & 1) << 2 * bit;
    return spread;
}

static int compare_entries(const void *a, const void *b) {
    const entry *left = a, *right = b;
    if (left->component != right->component)
        return left->component < right->component ? -1 : 1;
    return (left->curve > right->curve) - (left->curve < right->curve);
}

static void sort_entries(entry *entries, size_t count) {
    box all = box_around(entries, count);
    double side = fmax(all.high.x - all.low.x, all.high.y - all.low.y);
    for (size_t i = 0; i < count && side > 0; i++)
        entries[i].curve = spread_bits((entries[i].at.x - all.low.x) / side) |
                           spread_bits((entries[i].at.y - all.low.y) / side) << 1;
    qsort(entries, count, sizeof *entries, compare_entries);
}

static bool is_leaf(subtree tree) {
    return tree.end - tree.begin <= LEAF_SITES;
}

static subtree half_of(subtree tree, bool upper) {
    size_t middle = tree.begin + (tree.end - tree.begin) / 2;
    return upper ? (subtree){2 * tree.box + 1, middle, tree.end}
                 : (subtree){2 * tree.box, tree.begin, middle};
}

static box fill_boxes(pb_nearest *nearest, subtree tree) {
    nearest->boxes[tree.box] =
        is_leaf(tree) ? box_around(nearest->entries + tree.begin, tree.end - tree.begin)
                      : join(fill_boxes(nearest, half_of(tree, false)),
                             fill_boxes(nearest, half_of(tree, true)));
    return nearest->boxes[tree.box];
}

pb_nearest *pb_nearest_create(const pb_map *map, const pb_components *components) {
    pb_nearest *nearest = calloc(1, sizeof *nearest);
    if (!nearest)
        return NULL;
    for (pb_site site = 0; site < map->layout.sites; site++)
        nearest->count += can_be_nearest(map, components->strong, site);
    nearest->box_count = 2;
    while (nearest->box_count / 2 * LEAF_SITES < nearest->count)
        nearest->box_count *= 2;
    nearest->entries = calloc(nearest->count + 1, sizeof *nearest->entries);
    nearest->boxes = calloc(nearest->box_count, sizeof *nearest->boxes);
    if (!nearest->entries || !nearest->boxes) {
        pb_nearest_destroy(nearest);
        return NULL;
    }
    entry *next = nearest->entries;
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (can_be_nearest(map, components->strong, site))
            *next++ = (entry){place_of(map, site), components->strong[site], 0, site};
    sort_entries(nearest->entries, nearest->count);
    fill_boxes(nearest, (subtree){1, 0, nearest->count});
    return nearest;
}

void pb_nearest_destroy(pb_nearest *nearest) {
    if (!nearest)
        return;
    free(nearest->entries);
    free(nearest->boxes);
    free(nearest);
}

size_t pb_nearest_bytes(const pb_nearest *nearest) {
    return sizeof *nearest + nearest->count * sizeof(entry) + nearest->box_count * sizeof(box);
}

typedef struct hunt {
    const pb_nearest *nearest;
    const pb_reach *reach;
    bool hex;
    uint32_t component; /* of the start */
    point start, goal;
    pb_near_site best;
    double best_from_start;
} hunt;

static double outside(double value, double low, double high) {
    return value < low ? low - value : value > high ? value - high : 0;
}

/* No point in the box has a smaller gap to `at`; exact for a box that is one point. */
static double gap_to(const hunt *search, point at, box area) {
    double x = outside(at.x, area.low.x, area.high.x), y = outside(at.y, area.low.y, area.high.y);
    if (!search->hex)
        return x * x + y * y;
    double z = outside(at.x + at.y, area.low.x + area.low.y, area.high.x + area.high.y);
    return fmax(fmax(x, y), z);
}

static bool reaches(const hunt *search, const entry *first, const entry *last) {
    return pb_reach_meets(search->reach, search->component,
                          (pb_interval){first->component, last->component});
}

static void consider(hunt *search, const entry *candidate) {
    box spot = {candidate->at, candidate->at};
    double gap = gap_to(search, search->goal, spot);
    if (gap > search->best.gap || !reaches(search, candidate, candidate))
        return;
    double from_start = gap_to(search, search->start, spot);
    bool wins_tie = from_start != search->best_from_start ? from_start < search->best_from_start
                                                          : candidate->site < search->best.site;
    if (gap < search->best.gap || wins_tie) {
        search->best = (pb_near_site){candidate->site, gap};
        search->best_from_start = from_start;
    }
}

static void visit(hunt *search, subtree tree, double gap) {
    const entry *entries = search->nearest->entries;
    if (gap > search->best.gap || !reaches(search, &entries[tree.begin], &entries[tree.end - 1]))
        return;
    if (is_leaf(tree)) {
        for (size_t i = tree.begin; i < tree.end; i++)
            consider(search, &entries[i]);
        return;
    }
    const box *halves = &search->nearest->boxes[2 * tree.box];
    double gaps[2] = {gap_to(search, search->goal, halves[0]),
                      gap_to(search, search->goal, halves[1])};
    bool upper_first = gaps[1] < gaps[0];
    visit(search, half_of(tree, upper_first), gaps[upper_first]);
    visit(search, half_of(tree, !upper_first), gaps[!upper_first]);
}

pb_near_site pb_nearest_find(const pb_nearest *nearest, const pb_map *map,
                             const pb_components *components, const pb_reach *reach, pb_site from,
                             pb_site goal) {
    hunt search = {.nearest = nearest,
                   .reach = reach,
                   .hex = is_hex(map),
                   .component = components->strong[from],
                   .start = place_of(map, from),
                   .goal = place_of(map, goal)};
    search.best =
        (pb_near_site){from, gap_to(&search, search.goal, (box){search.start, search.start})};
    visit(&search, (subtree){1, 0, nearest->count}, 0);
    return search.best;
}
