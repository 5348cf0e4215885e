/* Keeps, and looks up, what a map was made from. */
#include "map/origin.h"

#include <string.h>

#include "map/builder.h"
#include "map/directions.h"

int pb_compare_sites(const void *a, const void *b) {
    pb_site left = *(const pb_site *)a, right = *(const pb_site *)b;
    return (left > right) - (left < right);
}

int pb_compare_site_pairs(const void *a, const void *b) {
    int order = pb_compare_sites(a, b);
    return order ? order : pb_compare_sites((const pb_site *)a + 1, (const pb_site *)b + 1);
}

void *pb_map_copy_array(const void *items, size_t count, size_t item_size) {
    void *copy = malloc(count ? count * item_size : 1);
    if (copy && count)
        memcpy(copy, items, count * item_size);
    return copy;
}

void pb_origin_destroy(pb_map_origin *origin) {
    if (!origin)
        return;
    free(origin->cramped);
    free(origin->links);
    free(origin->forbidden);
    free(origin->arc_costs);
    free(origin->doors.items);
    free(origin);
}

/* An edit's lists are in order already. */
static void sort_pairs(void *items, size_t count, size_t item_size) {
    for (size_t i = 1; i < count; i++) {
        const char *item = (const char *)items + i * item_size;
        if (pb_compare_site_pairs(item - item_size, item) > 0) {
            qsort(items, count, item_size, pb_compare_site_pairs);
            return;
        }
    }
}

static int compare_doors(const void *a, const void *b) {
    return strcmp(((const pb_door *)a)->name, ((const pb_door *)b)->name);
}

/* Adds the first of some doors to a list, with the cells of all that follow it under its name.
 * Returns how many it took. */
static size_t join_doors(const pb_door *doors, size_t count, pb_door_list *list,
                         pb_door_room *room) {
    size_t taken = 0, gathered = 0, kept = 0, name_bytes = strlen(doors->name) + 1;
    pb_site *cells = room->cells;
    for (; taken < count && compare_doors(doors, doors + taken) == 0; taken++)
        for (size_t i = 0; i < doors[taken].cell_count; i++)
            cells[gathered++] = doors[taken].cells[i];
    qsort(cells, gathered, sizeof *cells, pb_compare_sites);
    for (size_t i = 0; i < gathered; i++)
        if (!kept || cells[i] != cells[kept - 1])
            cells[kept++] = cells[i];
    list->items[list->count++] =
        (pb_door){memcpy(room->names, doors->name, name_bytes), cells, kept};
    room->cells += kept;
    room->names += name_bytes;
    return taken;
}

bool pb_copy_doors(const pb_door *doors, size_t count, const pb_allocator *from,
                   pb_door_list *list) {
    if (!count)
        return true;
    size_t cells = 0, name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        cells += doors[i].cell_count;
        name_bytes += strlen(doors[i].name) + 1;
    }
    pb_door_room room;
    pb_door *sorted = PB_ALLOCATE(from, pb_door, count);
    bool done = sorted && pb_reserve_doors(from, count, cells, name_bytes, list, &room);
    if (done)
        qsort(memcpy(sorted, doors, count * sizeof *doors), count, sizeof *doors, compare_doors);
    for (size_t i = 0; done && i < count;)
        i += join_doors(sorted + i, count - i, list, &room);
    pb_deallocate(from, sorted);
    return done;
}

pb_map_origin *pb_origin_create(const pb_map_options *options, uint32_t agent_size) {
    pb_map_origin *origin = malloc(sizeof *origin);
    if (!origin)
        return NULL;
    *origin = (pb_map_origin){
        .agent_size = agent_size,
        .links = pb_map_copy_array(options->links, options->link_count, sizeof(pb_arc)),
        .link_count = options->link_count,
        .forbidden =
            pb_map_copy_array(options->forbidden, options->forbidden_count, sizeof(pb_query)),
        .forbidden_count = options->forbidden_count,
    };
    if (!origin->links || !origin->forbidden ||
        !pb_copy_doors(options->doors, options->door_count, NULL, &origin->doors)) {
        pb_origin_destroy(origin);
        return NULL;
    }
    sort_pairs(origin->links, origin->link_count, sizeof(pb_arc));
    sort_pairs(origin->forbidden, origin->forbidden_count, sizeof(pb_query));
    return origin;
}

static bool is_cramped(const pb_map *map, const pb_cells *cells, pb_site site) {
    return !pb_terrain_at(map, site) && pb_cost_is_open(pb_cell_cost(cells, site));
}

bool pb_origin_list_cramped(pb_map *map, const pb_cells *cells) {
    pb_map_origin *origin = map->origin;
    size_t count = 0;
    for (pb_site site = 0; site < map->layout.sites; site++)
        count += is_cramped(map, cells, site);
    origin->cramped = pb_map_array(count, sizeof *origin->cramped);
    for (pb_site site = 0; origin->cramped && site < map->layout.sites; site++)
        if (is_cramped(map, cells, site))
            origin->cramped[origin->cramped_count++] =
                (pb_site_cost){site, pb_cell_cost(cells, site)};
    return origin->cramped != NULL;
}

static pb_status check_doors(const pb_map_options *options, const pb_layout *layout,
                             pb_error *error) {
    if (options->door_count && !options->doors)
        return pb_fail(error, PB_ERR_ARGUMENT, "the doors are NULL");
    if (options->door_count && layout->kind != PB_MAP_GRID)
        return pb_fail(error, PB_ERR_ARGUMENT, "doors are for grids, not graphs");
    for (size_t i = 0; i < options->door_count; i++) {
        const pb_door *door = &options->doors[i];
        if (!door->name || !*door->name)
            return pb_fail(error, PB_ERR_ARGUMENT, "door %zu has no name", i);
        for (size_t cell = 0; cell < door->cell_count; cell++)
            if (!door->cells || door->cells[cell] >= layout->sites)
                return pb_fail(error, PB_ERR_ARGUMENT, "door '%.80s' has a cell outside the map",
                               door->name);
    }
    return PB_OK;
}

pb_status pb_builder_origin(pb_map_builder *builder, const pb_cells *cells) {
    pb_map *map = builder->map;
    pb_status status = check_doors(&builder->options, &map->layout, builder->error);
    if (status != PB_OK)
        return status;
    map->origin = pb_origin_create(&builder->options, map->rules.agent_size);
    if (!map->origin || (map->rules.agent_size > 1 && !pb_origin_list_cramped(map, cells)))
        return pb_fail_memory(builder->error);
    return PB_OK;
}

/* Counts the steps that the rules give but the map lacks, and stores them unless `moves` is NULL.
 */
static size_t list_missing_steps(const pb_map *map, const uint8_t *every_step, pb_query *moves) {
    size_t count = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        unsigned missing = every_step[site] & ~(unsigned)map->directions[site];
        for (; missing; missing &= missing - 1, count++) {
            unsigned direction = (unsigned)__builtin_ctz(missing);
            if (moves)
                moves[count] =
                    (pb_query){site, site + pb_direction_offset(direction, map->layout.width)};
        }
    }
    return count;
}

static bool infer_forbidden(const pb_map *map, pb_map_origin *origin) {
    uint8_t *every_step = pb_grid_every_step(map);
    if (!every_step)
        return false;
    origin->forbidden = pb_map_array(list_missing_steps(map, every_step, NULL), sizeof(pb_query));
    if (origin->forbidden) {
        origin->forbidden_count = list_missing_steps(map, every_step, origin->forbidden);
        sort_pairs(origin->forbidden, origin->forbidden_count, sizeof(pb_query));
    }
    free(every_step);
    return origin->forbidden != NULL;
}

static bool infer_arc_costs(const pb_map *map, pb_map_origin *origin) {
    origin->arc_costs = pb_map_array(map->arc_count, sizeof *origin->arc_costs);
    for (uint32_t arc = 0; origin->arc_costs && arc < map->arc_count; arc++)
        origin->arc_costs[arc] = (double)map->arc_weight[arc] / map->scale;
    return origin->arc_costs != NULL;
}

static bool infer_links(const pb_map *map, pb_map_origin *origin) {
    origin->links = pb_map_array(map->arc_count, sizeof *origin->links);
    if (!origin->links)
        return false;
    for (pb_site site = 0; site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            origin->links[arc] = (pb_arc){site, map->arc_head[arc], origin->arc_costs[arc]};
    origin->link_count = map->arc_count;
    return true;
}

pb_map_origin *pb_origin_infer(const pb_map *map) {
    pb_map_origin *origin = calloc(1, sizeof *origin);
    if (!origin)
        return NULL;
    origin->agent_size = 1;
    origin->inferred = true;
    bool done = !map->first_arc || infer_arc_costs(map, origin);
    if (done && map->layout.kind == PB_MAP_GRID)
        done = infer_forbidden(map, origin) && (!map->first_arc || infer_links(map, origin));
    if (done)
        return origin;
    pb_origin_destroy(origin);
    return NULL;
}

bool pb_origin_forbids(const pb_map_origin *origin, pb_site from, pb_site to) {
    pb_query move = {from, to};
    return origin->forbidden_count && bsearch(&move, origin->forbidden, origin->forbidden_count,
                                              sizeof move, pb_compare_site_pairs);
}

uint8_t pb_origin_allowed_steps(const pb_map_origin *origin, const pb_layout *layout, pb_site site,
                                uint8_t steps) {
    for (unsigned left = origin->forbidden_count ? steps : 0; left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        if (pb_origin_forbids(origin, site, site + pb_direction_offset(direction, layout->width)))
            steps &= (uint8_t) ~(1u << direction);
    }
    return steps;
}

double pb_origin_link_cost(const pb_map_origin *origin, pb_site from, pb_site to) {
    pb_query move = {from, to};
    const pb_arc *link = origin->link_count ? bsearch(&move, origin->links, origin->link_count,
                                                      sizeof *link, pb_compare_site_pairs)
                                            : NULL;
    double cost = INFINITY;
    if (!link)
        return cost;
    while (link > origin->links && pb_compare_site_pairs(link - 1, &move) == 0)
        link--;
    const pb_arc *end = origin->links + origin->link_count;
    for (; link < end && pb_compare_site_pairs(link, &move) == 0; link++)
        cost = fmin(cost, link->cost);
    return cost;
}

double pb_origin_cell_cost(const pb_map_origin *origin, const pb_map *map, pb_site site) {
    if (pb_terrain_at(map, site) || !origin->cramped_count)
        return pb_cost_at(map, site);
    const pb_site_cost *cell =
        bsearch(&site, origin->cramped, origin->cramped_count, sizeof *cell, pb_compare_sites);
    return cell ? cell->cost : 0;
}
