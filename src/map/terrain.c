/* Finds where on a grid the agent fits, and numbers the distinct costs of those cells. */
#include <inttypes.h>
#include <string.h>

#include "base/array.h"
#include "base/hash_table.h"
#include "map/layers/layers.h"
#include "map/surface/surface.h"

enum {
    SYMBOLS = 256,
    /* With more distinct costs than this, a grid is a surface. That makes no difference to weights
     * that would be rounded anyway, and those that could be exact are kept so for longer. */
    MOST_ROUNDED_TERRAINS = 1 << 10,
    MOST_EXACT_TERRAINS = 1 << 16,
};

/* Distinct costs. Collecting stops once there are more than `most`. */
typedef struct cost_set {
    double *costs;
    size_t count, capacity, most;
    pb_hash_table index;
} cost_set;

static void free_set(cost_set *set) {
    free(set->costs);
    free(set->index.slots);
}

static int compare_costs(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void sort_set(cost_set *set) {
    if (set->count < 2)
        return;
    qsort(set->costs, set->count, sizeof *set->costs, compare_costs);
    memset(set->index.slots, 0, pb_hash_table_bytes(&set->index));
    for (uint32_t i = 0; i < set->count; i++)
        pb_hash_table_add(&set->index, pb_hash_double(0, set->costs[i]), i);
}

/* The cost's place in the set, from 1, or 0 if it is not there. */
static inline uint32_t place_in_set(const cost_set *set, double cost) {
    for (pb_lookup lookup = pb_hash_table_find(&set->index, pb_hash_double(0, cost));
         pb_lookup_next(&lookup);)
        if (set->costs[lookup.item] == cost)
            return lookup.item + 1;
    return 0;
}

static bool add_to_set(cost_set *set, double cost) {
    if (set->count && place_in_set(set, cost))
        return true;
    if (!pb_hash_table_reserve(&set->index, set->count + 1) ||
        !PB_RESERVE(set->costs, set->capacity, set->count + 1))
        return false;
    if (set->most == MOST_EXACT_TERRAINS && !pb_is_short_decimal(cost))
        set->most = MOST_ROUNDED_TERRAINS;
    pb_hash_table_add(&set->index, pb_hash_double(0, cost), (uint32_t)set->count);
    set->costs[set->count++] = cost;
    return true;
}

static bool is_negative(double cost) {
    return (cost < 0) & (cost != PB_WATER);
}

/* Sets each site's pb_medium. Returns whether a cell may have a negative cost. */
static bool mark_media(const pb_cells *cells, size_t sites, uint8_t *restrict media) {
    bool negative = false;
    if (cells->costs) {
        for (size_t site = 0; site < sites; site++) {
            media[site] = pb_medium_of_cost(cells->costs[site]);
            negative |= is_negative(cells->costs[site]);
        }
        return negative;
    }
    uint8_t of_symbol[SYMBOLS];
    for (size_t symbol = 0; symbol < SYMBOLS; symbol++) {
        of_symbol[symbol] = pb_medium_of_cost(cells->legend[symbol]);
        negative |= is_negative(cells->legend[symbol]);
    }
    for (size_t site = 0; site < sites; site++)
        media[site] = of_symbol[cells->symbols[site]];
    return negative;
}

static pb_status refuse_negative(const pb_layout *layout, const pb_cells *cells, pb_error *error) {
    for (pb_site site = 0; site < layout->sites; site++)
        if (is_negative(pb_cell_cost(cells, site)))
            return pb_fail(error, PB_ERR_ARGUMENT, "cell %s has the negative cost %g",
                           pb_name_cell(layout, site).text, pb_cell_cost(cells, site));
    return PB_OK;
}

bool pb_erode(const pb_layout *layout, uint32_t size, uint8_t *media) {
    /* By column: how many rows, from this one down, stay in one medium for `size` cells. */
    struct {
        uint32_t rows;
        uint8_t medium;
    } *wide = calloc(layout->width, sizeof *wide);
    if (!wide)
        return false;
    for (size_t y = layout->height; y-- > 0;) {
        uint8_t *row = media + y * layout->width, east = PB_MEDIUM_BLOCKED;
        uint32_t run = 0;
        for (size_t x = layout->width; x-- > 0;) {
            run = run * (row[x] == east) + 1;
            wide[x].rows = (wide[x].rows * (row[x] == wide[x].medium) + 1) * (run >= size);
            wide[x].medium = east = row[x];
            row[x] = wide[x].rows >= size ? east : PB_MEDIUM_BLOCKED;
        }
    }
    free(wide);
    return true;
}

/* Moves the water from terrain8 to its own array, which leaves 1 for every open cell. */
static bool separate_water(pb_map *map) {
    size_t sites = map->layout.sites;
    uint8_t *media = map->terrain8;
    if (!memchr(media, PB_MEDIUM_WATER, sites))
        return true;
    uint8_t *water = map->water = malloc(sites);
    for (size_t site = 0; water && site < sites; site++) {
        water[site] = media[site] == PB_MEDIUM_WATER;
        media[site] = media[site] != PB_MEDIUM_BLOCKED;
    }
    return water != NULL;
}

static bool collect_costs(const double *costs, const uint8_t *open, size_t sites, cost_set *set) {
    double last = 0;
    for (size_t site = 0; site < sites; site++) {
        if (open[site] & (costs[site] != last)) {
            last = costs[site];
            if (!add_to_set(set, pb_unit_cost(last)))
                return false;
            if (set->count > set->most)
                break;
        }
    }
    return true;
}

static bool collect_symbols(const pb_cells *cells, const uint8_t *open, size_t sites,
                            cost_set *set) {
    uint8_t seen[2][SYMBOLS] = {{0}};
    for (size_t site = 0; site < sites; site++)
        seen[open[site]][cells->symbols[site]] = 1;
    return collect_costs(cells->legend, seen[1], SYMBOLS, set);
}

/* Turns the ones in terrain8 into the cells' terrains. */
static bool number_cells(pb_map *map, const pb_cells *cells, const cost_set *set) {
    size_t sites = map->layout.sites;
    uint8_t *narrow = map->terrain8;
    uint32_t *wide = NULL;
    if (map->terrain_count > UINT8_MAX) {
        wide = calloc(sites, sizeof *wide);
        if (!wide)
            return false;
    }
    double last = 0;
    uint32_t terrain = 0;
    for (pb_site site = 0; site < sites; site++) {
        if (!narrow[site])
            continue;
        double cost = pb_cell_cost(cells, site);
        if (cost != last)
            terrain = place_in_set(set, pb_unit_cost(cost));
        last = cost;
        if (wide)
            wide[site] = terrain;
        else
            narrow[site] = (uint8_t)terrain;
    }
    if (wide) {
        free(narrow);
        map->terrain8 = NULL;
        map->terrain32 = wide;
    }
    return true;
}

static bool set_terrains(pb_map *map, const pb_cells *cells, cost_set *set) {
    sort_set(set);
    map->terrains = calloc(set->count + 1, sizeof *map->terrains);
    if (!map->terrains)
        return false;
    map->terrain_count = (uint32_t)set->count;
    for (size_t i = 0; i < set->count; i++)
        map->terrains[i + 1].cost = set->costs[i];
    return set->count <= 1 || number_cells(map, cells, set);
}

bool pb_number_terrains(pb_map *map, const double *costs) {
    cost_set set = {.most = SIZE_MAX};
    bool done = collect_costs(costs, map->terrain8, map->layout.sites, &set) &&
                set_terrains(map, &(pb_cells){.costs = costs}, &set);
    free_set(&set);
    return done;
}

bool pb_count_costs(const pb_map *map, uint32_t *count) {
    cost_set set = {.most = SIZE_MAX};
    bool done = collect_costs(map->surface->costs, map->terrain8, map->layout.sites, &set);
    *count = (uint32_t)set.count;
    free_set(&set);
    return done;
}

static uint32_t count_open(const uint8_t *open, size_t sites) {
    uint32_t count = 0;
    for (size_t site = 0; site < sites; site++)
        count += open[site];
    return count;
}

pb_status pb_builder_terrain(pb_map_builder *builder, const pb_cells *cells) {
    pb_map *map = builder->map;
    map->terrain8 = malloc(map->layout.sites);
    if (!map->terrain8)
        return pb_fail_memory(builder->error);
    if (mark_media(cells, map->layout.sites, map->terrain8)) {
        pb_status status = refuse_negative(&map->layout, cells, builder->error);
        if (status != PB_OK)
            return status;
    }
    for (size_t site = 0, sites = cells->heights ? map->layout.sites : 0; site < sites; site++)
        if (isnan(cells->heights[site]))
            map->terrain8[site] = PB_MEDIUM_BLOCKED;
    if (map->rules.agent_size > 1 && !pb_erode(&map->layout, map->rules.agent_size, map->terrain8))
        return pb_fail_memory(builder->error);
    if (!separate_water(map))
        return pb_fail_memory(builder->error);
    map->nodes = count_open(map->terrain8, map->layout.sites);

    cost_set set = {.most = MOST_EXACT_TERRAINS};
    bool done = map->measures ||
                (cells->costs ? collect_costs(cells->costs, map->terrain8, map->layout.sites, &set)
                              : collect_symbols(cells, map->terrain8, map->layout.sites, &set));
    done = done && (map->measures || set.count > set.most ? pb_make_surface(map, cells)
                                                          : set_terrains(map, cells, &set));
    free_set(&set);
    return done ? PB_OK : pb_fail_memory(builder->error);
}
