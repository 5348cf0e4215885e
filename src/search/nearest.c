/* Finds the closest reachable site with a tree of bounding boxes. Its sites are sorted by strong
 * component and then along a Z-order curve, so a subtree is both a range of components and a small
 * area, and either can rule it out. */
#include "search/nearest.h"

#include <math.h>
#include <stdlib.h>

#include "map/layers/layers.h"

enum { LEAF_SITES = 16, CURVE_BITS = 16 };

typedef struct point {
    double x, y; /* axial on hexes */
    double floor;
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
    if (map->layout.compass)
        return "the agent has a heading";
    bool placed = map->layout.kind == PB_MAP_GRID || map->coordinates || !map->nodes;
    return placed ? NULL : "the graph has no coordinates";
}

static bool is_hex(const pb_map *map) {
    return map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4;
}

static point place_of(const pb_map *map, pb_site site) {
    if (map->layout.kind != PB_MAP_GRID)
        return (point){map->coordinates[2 * (size_t)site], map->coordinates[2 * (size_t)site + 1],
                       0};
    int64_t x = pb_site_x(&map->layout, site),
            y = pb_site_y(&map->layout, pb_site_cell(&map->layout, site));
    pb_moves moves = map->rules.moves;
    if (moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R)
        x -= (y + (moves == PB_MOVES_HEX_EVEN_R)) / 2;
    else if (is_hex(map))
        y -= (x + (moves == PB_MOVES_HEX_EVEN_Q)) / 2;
    return (point){(double)x, (double)y, pb_site_layer(&map->layout, site)};
}

/* A cell that its own component surrounds always has a neighbour nearer to a goal outside it. */
static bool can_be_nearest(const pb_map *map, const uint32_t *strong, pb_site site) {
    const pb_layout *layout = &map->layout;
    if (layout->kind != PB_MAP_GRID)
        return true;
    if (strong[site] == PB_NO_COMPONENT)
        return false;
    if (layout->layers) /* a goal may lie right above it */
        return true;
    if (is_hex(map) && map->rules.agent_size > 1) /* its footprint changes shape as it moves */
        return true;
    int64_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    for (unsigned way = 0; way < PB_DIRECTIONS; way++) {
        pb_site next = pb_cell_site(layout, x + pb_direction_x(way), y + pb_direction_y(way));
        if (next == PB_NO_SITE || strong[next] != strong[site])
            return true;
    }
    return false;
}

static box join(box a, box b) {
    return (box){
        {fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y), fmin(a.low.floor, b.low.floor)},
        {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y), fmax(a.high.floor, b.high.floor)}};
}

static box box_around(const entry *entries, size_t count) {
    box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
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
    if (left->at.floor != right->at.floor)
        return left->at.floor < right->at.floor ? -1 : 1;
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

typedef struct lookup {
    const pb_nearest *nearest;
    const pb_nearest_query *query;
    bool hex;
    uint32_t component; /* of the start */
    uint32_t overhang;  /* of the footprint, in cells past its first */
    point goal;
    double floor_gap;
    double least;            /* the smallest gap so far */
    pb_tie_visitor *visitor; /* or NULL */
    void *context;
} lookup;

static double outside(double value, double low, double high) {
    return value < low ? low - value : value > high ? value - high : 0;
}

static double hex_steps(point at, box area) {
    double x = outside(at.x, area.low.x, area.high.x), y = outside(at.y, area.low.y, area.high.y);
    double z = outside(at.x + at.y, area.low.x + area.low.y, area.high.x + area.high.y);
    return fmax(fmax(x, y), z);
}

static double gap_of_floors(const lookup *search, box area) {
    return outside(search->goal.floor, area.low.floor, area.high.floor) * search->floor_gap;
}

/* No agent in the box has a smaller gap to the goal. */
static double box_gap(const lookup *search, box area) {
    if (search->hex)
        return gap_of_floors(search, area) +
               (hex_steps(search->goal, area) - 2.0 * search->overhang);
    double x = outside(search->goal.x, area.low.x, area.high.x + search->overhang);
    double y = outside(search->goal.y, area.low.y, area.high.y + search->overhang) *
               pb_step_length(&search->query->map->rules, PB_STEP_DOWN);
    return gap_of_floors(search, area) + (x * x + y * y);
}

static double site_gap(const lookup *search, const entry *site) {
    if (!search->hex || !search->overhang)
        return box_gap(search, (box){site->at, site->at});
    const pb_map *map = search->query->map;
    double gap = INFINITY;
    for (uint32_t y = 0; y <= search->overhang; y++) {
        for (uint32_t x = 0; x <= search->overhang; x++) {
            point cell = place_of(map, site->site + y * map->layout.width + x);
            gap = fmin(gap, hex_steps(search->goal, (box){cell, cell}));
        }
    }
    return gap_of_floors(search, (box){site->at, site->at}) + gap;
}

static bool reaches(const lookup *search, uint32_t first, uint32_t last) {
    return pb_reach_meets(search->query->reach, search->component,
                          (pb_component_range){first, last});
}

static void consider(lookup *search, const entry *candidate) {
    double gap = site_gap(search, candidate);
    if (gap > search->least || !reaches(search, candidate->component, candidate->component))
        return;
    search->least = gap;
    if (search->visitor)
        search->visitor(search->context, candidate->site);
}

static void visit(lookup *search, subtree tree, double gap) {
    const entry *entries = search->nearest->entries;
    if (gap > search->least ||
        !reaches(search, entries[tree.begin].component, entries[tree.end - 1].component))
        return;
    if (is_leaf(tree)) {
        for (size_t i = tree.begin; i < tree.end; i++)
            consider(search, &entries[i]);
        return;
    }
    const box *halves = &search->nearest->boxes[2 * tree.box];
    double gaps[2] = {box_gap(search, halves[0]), box_gap(search, halves[1])};
    bool upper_first = gaps[1] < gaps[0];
    visit(search, half_of(tree, upper_first), gaps[upper_first]);
    visit(search, half_of(tree, !upper_first), gaps[!upper_first]);
}

static lookup begin_lookup(const pb_nearest *nearest, const pb_nearest_query *query, double least) {
    return (lookup){.nearest = nearest,
                    .query = query,
                    .hex = is_hex(query->map),
                    .component = query->components->strong[query->from],
                    .overhang = query->map->rules.agent_size - 1,
                    .goal = place_of(query->map, query->goal),
                    .floor_gap = pb_floor_gap(&query->map->layout, &query->map->rules),
                    .least = least};
}

double pb_nearest_gap(const pb_nearest *nearest, const pb_nearest_query *query) {
    lookup search = begin_lookup(nearest, query, INFINITY);
    visit(&search, (subtree){1, 0, nearest->count}, 0);
    return search.least;
}

/* A large agent may cover the goal from the inside of its component, which the tree leaves out. */
static void visit_covering(const lookup *search) {
    const pb_nearest_query *query = search->query;
    const pb_layout *layout = &query->map->layout;
    for (uint32_t up = 0; up <= search->overhang && up <= search->goal.y; up++) {
        for (uint32_t back = 0; back <= search->overhang && back <= search->goal.x; back++) {
            pb_site site = query->goal - up * layout->width - back;
            uint32_t component = query->components->strong[site];
            if (component != PB_NO_COMPONENT && reaches(search, component, component))
                search->visitor(search->context, site);
        }
    }
}

void pb_nearest_visit(const pb_nearest *nearest, const pb_nearest_query *query, double gap,
                      pb_tie_visitor *visitor, void *context) {
    lookup search = begin_lookup(nearest, query, gap);
    search.visitor = visitor;
    search.context = context;
    if (gap == 0 && search.overhang && !search.hex)
        visit_covering(&search);
    else
        visit(&search, (subtree){1, 0, nearest->count}, 0);
}
