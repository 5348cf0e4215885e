#include "support/sample_map.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "support/random.h"

enum { MAX_LINKS = 300, MAX_HUBS = 3, MAX_HUB_DEGREE = 700 };

typedef struct sampler {
    sample_map *sample;
    uint64_t random;
    unsigned costs;        /* the kind of terrain, or of arc costs */
    const pb_rules *rules; /* or NULL to draw them */
} sampler;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

PB_PRINTF(2) static void describe(sampler *s, const char *format, ...) {
    char *text = s->sample->description;
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof s->sample->description - used, format, arguments);
    va_end(arguments);
}

static uint32_t below(sampler *s, uint32_t bound) {
    return random_below(&s->random, bound);
}

static bool chance(sampler *s, unsigned percent) {
    return random_chance(&s->random, percent);
}

static double fraction(sampler *s) {
    return (double)(random_next(&s->random) >> 11) * 0x1p-53;
}

/* From 1 to `most`, and more often large than small. */
static uint32_t random_size(sampler *s, uint32_t most) {
    uint32_t size = most - below(s, chance(s, 75) ? (most + 1) / 2 : most);
    return size ? size : 1;
}

enum {
    UNIT,
    UNIFORM,
    INTEGER,
    DECIMAL,
    IRRATIONAL,
    BELOW_ONE,
    MANY,
    ZEROS,
    HUGE_COSTS,
    COST_KINDS
};
static const char *const cost_names[COST_KINDS] = {"unit",        "uniform",    "integer",
                                                   "decimal",     "irrational", "below-1",
                                                   "many-valued", "often zero", "huge"};

static double random_cost(sampler *s) {
    switch (s->costs) {
    case UNIT:
        return 1;
    case UNIFORM:
        return 2.5;
    case INTEGER:
        return 1 + below(s, 9);
    case DECIMAL:
        return (100 + 35 * below(s, 12)) / 100.0;
    case IRRATIONAL:
        return sqrt(2 + below(s, 6));
    case BELOW_ONE:
        return (1 + below(s, 8)) / 40.0;
    case MANY:
        return 0.5 + 20 * fraction(s);
    case ZEROS:
        return chance(s, 50) ? 0 : below(s, 4);
    default:
        return chance(s, 20) ? below(s, 100) : floor(fraction(s) * 0x1p36);
    }
}

static void fill_box(sample_map *grid, uint32_t left, uint32_t top, uint32_t width, uint32_t height,
                     double cost) {
    for (uint32_t y = top; y < top + height && y < grid->height; y++)
        for (uint32_t x = left; x < left + width && x < grid->width; x++)
            grid->costs[y * grid->width + x] = cost;
}

static void paint_terrain(sampler *s) {
    sample_map *grid = s->sample;
    uint32_t patch = s->costs == MANY ? 1 : 1 + below(s, 4);
    for (uint32_t y = 0; y < grid->height; y += patch)
        for (uint32_t x = 0; x < grid->width; x += patch)
            fill_box(grid, x, y, patch, patch, random_cost(s));
}

static void add_noise(sampler *s) {
    static const double walls[] = {0, INFINITY, NAN};
    uint32_t agent = s->sample->options.rules.agent_size;
    unsigned percent = (5 + below(s, 40)) / (agent * agent);
    for (pb_site site = 0; site < s->sample->sites; site++)
        if (chance(s, percent))
            s->sample->costs[site] = walls[below(s, 3)];
}

/* Rooms `room` cells wide, each with a wall to its east and south. In a maze exactly one of the two
 * has a door; otherwise most do. */
static void add_walls(sampler *s, uint32_t room, bool maze) {
    sample_map *grid = s->sample;
    uint32_t door = grid->options.rules.agent_size;
    for (uint32_t y = 0; y < grid->height; y += room + 1) {
        for (uint32_t x = 0; x < grid->width; x += room + 1) {
            bool east = y + room + 1 >= grid->height ||
                        (x + room + 1 < grid->width && chance(s, maze ? 50 : 80));
            bool south = maze ? !east : chance(s, 80);
            uint32_t at = below(s, room - door + 1);
            uint32_t after_east = east ? at + door : 0, after_south = south ? at + door : 0;
            fill_box(grid, x + room, y, 1, at, 0);
            fill_box(grid, x + room, y + after_east, 1, room + 1 - after_east, 0);
            fill_box(grid, x, y + room, at, 1, 0);
            fill_box(grid, x + after_south, y + room, room + 1 - after_south, 1, 0);
        }
    }
}

static void add_obstacles(sampler *s) {
    uint32_t agent = s->sample->options.rules.agent_size;
    uint32_t shape = below(s, 8);
    describe(s, ", %s", shape < 1 ? "open" : shape < 4 ? "noisy" : shape < 6 ? "rooms" : "maze");
    if (shape >= 6)
        add_walls(s, agent + below(s, 2), true);
    else if (shape >= 4)
        add_walls(s, agent + 2 + below(s, 5), false);
    else if (shape >= 1)
        add_noise(s);
}

static void choose_rules(sampler *s) {
    static const double diagonals[] = {1, 1.5, 2.5, 0.7, M_PI / 2};
    pb_rules *rules = &s->sample->options.rules;
    rules->moves = chance(s, 45) ? PB_MOVES_8 : (pb_moves)(1 + below(s, 5));
    rules->corners = (pb_corners)below(s, 3);
    rules->step_cost = (pb_step_cost)below(s, 3);
    if (chance(s, 50))
        rules->diagonal = diagonals[below(s, 5)];
    if (chance(s, 25))
        rules->agent_size = 2 + below(s, 2);
    if (s->rules)
        *rules = *s->rules;
    describe(s, ", moves %d, corners %d, step cost %d, diagonal %g, agent %" PRIu32, rules->moves,
             rules->corners, rules->step_cost, rules->diagonal, rules->agent_size);
}

static bool is_wall(const sample_map *sample, pb_site site) {
    return sample->costs && (sample->costs[site] == 0 || !isfinite(sample->costs[site]));
}

static void add_links(sampler *s) {
    sample_map *sample = s->sample;
    bool from_one = chance(s, 30), two_way = chance(s, 30);
    unsigned percent_free = chance(s, 40) ? 50 : 0;
    uint32_t tries = 1 + below(s, from_one ? MAX_LINKS : 12);
    sample->options.links = sample->links = allocate(2 * (size_t)tries, sizeof(pb_arc));
    pb_arc link = {0};
    for (uint32_t i = 0; i < tries; i++) {
        if (!from_one || sample->options.link_count == 0)
            link.from = below(s, sample->sites);
        link.to = chance(s, 20) ? (link.from + 1) % sample->sites : below(s, sample->sites);
        link.cost = chance(s, percent_free) ? 0 : random_cost(s);
        link.cost *= 1 << below(s, 4);
        if (is_wall(sample, link.from) || is_wall(sample, link.to))
            continue;
        sample->links[sample->options.link_count++] = link;
        if (two_way)
            sample->links[sample->options.link_count++] = (pb_arc){link.to, link.from, link.cost};
    }
    describe(s, ", %zu links", sample->options.link_count);
}

static void forbid_steps(sampler *s) {
    sample_map *grid = s->sample;
    pb_layout layout = {.width = grid->width, .height = grid->height};
    bool two_way = chance(s, 30);
    uint32_t tries = 1 + below(s, grid->sites * (chance(s, 30) ? 8 : 1));
    grid->options.forbidden = grid->forbidden = allocate(2 * (size_t)tries, sizeof(pb_query));
    for (uint32_t i = 0; i < tries; i++) {
        int64_t x = below(s, grid->width), y = below(s, grid->height);
        pb_site from = pb_cell_site(&layout, x, y);
        x += (int64_t)below(s, 3) - 1;
        y += (int64_t)below(s, 3) - 1;
        pb_site to = pb_cell_site(&layout, x, y);
        if (to == PB_NO_SITE || to == from)
            continue;
        grid->forbidden[grid->options.forbidden_count++] = (pb_query){from, to};
        if (two_way)
            grid->forbidden[grid->options.forbidden_count++] = (pb_query){to, from};
    }
    describe(s, ", %zu forbidden", grid->options.forbidden_count);
}

static void sample_grid(sampler *s, uint32_t max_side, bool plain) {
    sample_map *grid = s->sample;
    grid->width = chance(s, 4) ? 1 : random_size(s, max_side);
    grid->height = chance(s, 4) ? 1 : random_size(s, max_side);
    grid->sites = grid->width * grid->height;
    grid->costs = allocate(grid->sites, sizeof(double));
    s->costs = plain ? UNIT : below(s, MANY + 1);
    describe(s, "%" PRIu32 "x%" PRIu32 " grid, %s costs", grid->width, grid->height,
             cost_names[s->costs]);
    if (!plain || s->rules)
        choose_rules(s);
    paint_terrain(s);
    add_obstacles(s);
    if (!plain && chance(s, 35))
        add_links(s);
    if (!plain && chance(s, 35))
        forbid_steps(s);
}

static void add_arc(sampler *s, pb_site from, pb_site to, bool two_way) {
    sample_map *graph = s->sample;
    double cost = random_cost(s);
    graph->arcs[graph->arc_count++] = (pb_arc){from, to, cost};
    if (two_way)
        graph->arcs[graph->arc_count++] = (pb_arc){to, from, cost};
}

/* A lattice with some streets missing and perhaps some one-way. */
static void add_roads(sampler *s, unsigned percent_two_way) {
    sample_map *graph = s->sample;
    uint32_t side = (uint32_t)ceil(sqrt(graph->sites));
    graph->options.coordinates = graph->coordinates = allocate(graph->sites, 2 * sizeof(double));
    for (pb_site node = 0; node < graph->sites; node++) {
        uint32_t x = node % side, y = node / side;
        graph->coordinates[2 * (size_t)node] = x + fraction(s) / 2;
        graph->coordinates[2 * (size_t)node + 1] = y + fraction(s) / 2;
        pb_site ends[2] = {x + 1 < side ? node + 1 : PB_NO_SITE, node + side};
        for (size_t i = 0; i < 2; i++) {
            if (ends[i] >= graph->sites || chance(s, 20))
                continue;
            bool outward = chance(s, 50);
            add_arc(s, outward ? node : ends[i], outward ? ends[i] : node,
                    chance(s, percent_two_way));
        }
    }
}

/* Arcs between nodes that are congruent modulo `islands`; loops and repeats are left in. */
static void add_random_arcs(sampler *s, uint32_t islands, unsigned percent_two_way) {
    uint32_t nodes = s->sample->sites;
    for (uint32_t left = nodes / 2 + below(s, 2 * nodes); left > 0; left--) {
        pb_site from = below(s, nodes);
        pb_site to = below(s, nodes) / islands * islands + from % islands;
        add_arc(s, from, to < nodes ? to : from, chance(s, percent_two_way));
    }
}

/* Arcs only rise in an order of the nodes that differs from their numbers. */
static void add_acyclic_arcs(sampler *s) {
    uint32_t nodes = s->sample->sites, shift = below(s, nodes);
    uint32_t span = chance(s, 50) ? 8 : nodes;
    for (uint32_t i = 0; i < 3 * nodes; i++) {
        uint32_t from = below(s, nodes), to = from + 1 + below(s, span);
        if (to < nodes)
            add_arc(s, (from + shift) % nodes, (to + shift) % nodes, false);
    }
}

static void add_hubs(sampler *s, unsigned percent_two_way) {
    for (uint32_t hubs = 1 + below(s, MAX_HUBS); hubs > 0; hubs--) {
        pb_site hub = below(s, s->sample->sites);
        for (uint32_t degree = random_size(s, MAX_HUB_DEGREE); degree > 0; degree--) {
            pb_site spoke = below(s, s->sample->sites);
            add_arc(s, hub, spoke, chance(s, percent_two_way));
        }
    }
}

static void forbid_arcs(sampler *s) {
    sample_map *graph = s->sample;
    graph->options.forbidden = graph->forbidden = allocate(graph->arc_count, sizeof(pb_query));
    for (size_t i = 0; i < graph->arc_count; i++)
        if (chance(s, 10))
            graph->forbidden[graph->options.forbidden_count++] =
                (pb_query){graph->arcs[i].from, graph->arcs[i].to};
    describe(s, ", %zu forbidden", graph->options.forbidden_count);
}

static void sample_graph(sampler *s, uint32_t max_side) {
    enum { ROADS, RANDOM, ISLANDS, ACYCLIC, HUBS, SHAPES };
    static const char *const names[SHAPES] = {"road", "random", "island", "acyclic", "hub"};
    static const unsigned two_way_percents[] = {100, 80, 0};
    sample_map *graph = s->sample;
    graph->sites = random_size(s, max_side * max_side);
    graph->arcs =
        allocate(5 * (size_t)graph->sites + 2 * MAX_HUBS * MAX_HUB_DEGREE, sizeof(pb_arc));
    graph->options.first_node = below(s, 2);
    s->costs = chance(s, 40) ? ZEROS + below(s, 2) : below(s, COST_KINDS);
    uint32_t shape = below(s, SHAPES);
    unsigned two_way = two_way_percents[below(s, 3)];
    if (shape == ROADS)
        add_roads(s, two_way);
    else if (shape == ACYCLIC)
        add_acyclic_arcs(s);
    else
        add_random_arcs(s, shape == ISLANDS ? 2 + below(s, 4) : 1, two_way);
    if (shape == HUBS)
        add_hubs(s, two_way);
    describe(s, "%s graph of %" PRIu32 " nodes and %zu arcs, %s costs", names[shape], graph->sites,
             graph->arc_count, cost_names[s->costs]);
    if (shape != ACYCLIC && chance(s, 15))
        add_links(s);
    if (chance(s, 15))
        forbid_arcs(s);
}

sample_map *sample_map_with_rules(uint64_t seed, uint32_t max_side, const pb_rules *rules) {
    sample_map *sample = allocate(1, sizeof *sample);
    sampler s = {.sample = sample, .random = seed, .rules = rules};
    pb_map_options_default(&sample->options, sizeof sample->options);
    describe(&s, "seed %" PRIu64 ": ", seed);
    pb_error error;
    pb_status status;
    if (rules || seed % 3 == 0 || chance(&s, 60)) {
        sample_grid(&s, max_side, rules ? chance(&s, 50) : seed % 3 == 0);
        status = pb_map_from_costs(sample->width, sample->height, sample->costs, &sample->options,
                                   &sample->map, &error);
    } else {
        sample_graph(&s, max_side);
        status = pb_map_from_arcs(sample->sites, sample->arcs, sample->arc_count, &sample->options,
                                  &sample->map, &error);
    }
    if (status != PB_OK) {
        fprintf(stderr, "%s: %s\n", sample->description, error.message);
        abort();
    }
    return sample;
}

sample_map *sample_map_random(uint64_t seed, uint32_t max_side) {
    return sample_map_with_rules(seed, max_side, NULL);
}

static void remake_grid(sample_map *grid) {
    pb_error error;
    pb_map_destroy(grid->map);
    if (pb_map_from_costs(grid->width, grid->height, grid->costs, &grid->options, &grid->map,
                          &error) != PB_OK) {
        fprintf(stderr, "%s: %s\n", grid->description, error.message);
        abort();
    }
}

void sample_map_add_water(sample_map *sample, uint64_t seed) {
    const pb_rules *rules = &sample->options.rules;
    if (!sample->costs || (rules->step_cost == PB_STEP_MEAN4 && rules->corners != PB_CORNERS_NEVER))
        return;
    sampler s = {.sample = sample, .random = seed};
    for (uint32_t lakes = 1 + below(&s, 12); lakes > 0; lakes--) {
        uint32_t left = below(&s, sample->width), top = below(&s, sample->height);
        uint32_t size = chance(&s, 40) ? 1 : random_size(&s, sample->width / 2 + 1);
        unsigned percent = chance(&s, 70) ? 100 : 70;
        for (uint32_t y = top; y < top + size && y < sample->height; y++)
            for (uint32_t x = left; x < left + size && x < sample->width; x++)
                if (!is_wall(sample, y * sample->width + x) && chance(&s, percent))
                    sample->costs[y * sample->width + x] = PB_WATER;
    }
    describe(&s, ", water");
    remake_grid(sample);
}

void sample_map_reshape_cells(sample_map *sample, uint64_t seed) {
    static const double aspects[] = {0.1, 0.75, 1.001, 2, M_PI, 10};
    pb_rules *rules = &sample->options.rules;
    if (!sample->costs || (rules->moves != PB_MOVES_8 && rules->moves != PB_MOVES_4))
        return;
    sampler s = {.sample = sample, .random = seed};
    rules->aspect = aspects[below(&s, 6)];
    if (rules->diagonal == M_SQRT2)
        rules->diagonal = hypot(1, rules->aspect);
    describe(&s, ", aspect %g", rules->aspect);
    remake_grid(sample);
}

/* Hills, with some cliffs and some cells that have no height. Links keep their ends. */
static void raise_hills(sampler *s) {
    sample_map *sample = s->sample;
    pb_map_options *options = &sample->options;
    options->cell_size = chance(s, 50) ? 30 : 0.7;
    options->max_slope = chance(s, 50) ? 0 : 5 + below(s, 50);
    options->slope_cost = chance(s, 75) ? PB_SLOPE_TOBLER : PB_SLOPE_DISTANCE;
    options->elevation = sample->elevation = calloc(sample->sites, sizeof(double));
    if (!sample->elevation)
        abort();
    double relief = options->cell_size * below(s, 30) / 10;
    for (pb_site site = 0; site < sample->sites; site++) {
        uint32_t x = site % sample->width, y = site / sample->width;
        double shape = sin(x * 0.4) * cos(y * 0.3) + below(s, 1000) / 5000.0 + 3 * chance(s, 3);
        sample->elevation[site] = !options->link_count && chance(s, 2) ? NAN : relief * shape - 20;
    }
    describe(s, ", hills of %g on cells of %g, max slope %g, slope cost %d", relief,
             options->cell_size, options->max_slope, (int)options->slope_cost);
}

static void taper_rows(sampler *s) {
    sample_map *sample = s->sample;
    sample->options.row_lengths = sample->row_lengths = calloc(sample->height, 2 * sizeof(double));
    if (!sample->row_lengths)
        abort();
    double top = below(s, 100) / 100.0;
    for (size_t y = 0; y < sample->height; y++) {
        sample->row_lengths[2 * y] = cos(top + 0.5 * (double)y / sample->height);
        sample->row_lengths[2 * y + 1] = 1 + 0.003 * (double)y;
    }
    describe(s, ", rows from latitude %g", top);
}

void sample_map_measure(sample_map *sample, uint64_t seed) {
    pb_rules *rules = &sample->options.rules;
    if (!sample->costs)
        return;
    sampler s = {.sample = sample, .random = seed};
    bool leaps = rules->moves == PB_MOVES_8 && chance(&s, 50);
    bool tapers = rules->moves <= PB_MOVES_4 && chance(&s, 35);
    if (leaps) {
        rules->moves = PB_MOVES_16;
        describe(&s, ", 16 moves");
    }
    if (tapers) {
        rules->diagonal = M_SQRT2;
        taper_rows(&s);
    }
    if (!(leaps || tapers) || chance(&s, 50))
        raise_hills(&s);
    remake_grid(sample);
}

void sample_map_destroy(sample_map *sample) {
    if (!sample)
        return;
    pb_map_destroy(sample->map);
    free(sample->costs);
    free(sample->arcs);
    free(sample->links);
    free(sample->forbidden);
    free(sample->coordinates);
    free(sample->elevation);
    free(sample->row_lengths);
    free(sample);
}
