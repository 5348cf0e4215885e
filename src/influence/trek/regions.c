/* The water-level decomposition of Halldórsson and Björnsson (2015). A site is as deep as it is far
 * from the walls. Water rises from the deepest sites, and each basin that it fills is a region. */
#include "influence/trek/regions.h"

#include "base/radix_queue.h"

/* Depths are in fifths of a step, which makes a diagonal nearly whole. */
enum { STRAIGHT = 5, DIAGONAL = 7, MOST_DEGREE = 64 };
#define UNSOUNDED UINT32_MAX

typedef struct basin {
    uint32_t joined; /* the basin that it became part of, or itself */
    uint32_t depth;  /* of its deepest site */
} basin;

typedef struct flooder {
    pb_worker *worker;
    const pb_edges *edges;
    uint32_t *depths, *basin_of; /* by site */
    pb_site *order;              /* the open sites, by rising depth */
    pb_site *wet;                /* those of one level, as the water reaches them */
    basin *basins;               /* with room for one on each open site */
    uint32_t basin_count, least_dip;
} flooder;

static uint32_t degree_of(const pb_edges *edges, pb_site site) {
    const pb_map *map = &edges->map;
    if (map->directions)
        return pb_count_bits(map->directions[site] | pb_directions_into(map, site));
    const uint32_t *inward = edges->reverse.first;
    return pb_move_count(map, site) + (inward ? inward[site + 1] - inward[site] : 0);
}

/* A site with fewer neighbours than this is beside a wall. A graph shows no walls, so its shore is
 * wherever it is sparser than at its median node. */
static uint32_t full_degree(const pb_edges *edges) {
    const pb_map *map = &edges->map;
    if (map->directions)
        return map->rules.moves == PB_MOVES_8 ? 8 : map->rules.moves == PB_MOVES_4 ? 4 : 6;
    uint32_t nodes_with[MOST_DEGREE + 1] = {0}, median = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        uint32_t degree = degree_of(edges, site);
        nodes_with[degree < MOST_DEGREE ? degree : MOST_DEGREE]++;
    }
    for (uint32_t seen = nodes_with[0]; median < MOST_DEGREE && seen <= map->nodes / 2;)
        seen += nodes_with[++median];
    return median;
}

/* Sets the depths and the order, by Dijkstra's algorithm from the shore. */
static pb_status sound(flooder *job, pb_radix_queue *queue) {
    const pb_edges *edges = job->edges;
    const pb_map *map = &edges->map;
    uint32_t full = full_degree(edges), count = 0;
    bool has_diagonals = map->directions && map->rules.moves == PB_MOVES_8, has_room = true;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        bool is_shore = pb_site_is_open(map, site) && degree_of(edges, site) < full;
        job->depths[site] = is_shore ? STRAIGHT : UNSOUNDED;
        has_room &= !is_shore || pb_radix_queue_push(queue, STRAIGHT, site);
    }
    uint64_t depth;
    for (pb_site site; has_room && pb_radix_queue_pop(queue, &depth, &site);) {
        if (depth != job->depths[site])
            continue;
        job->order[count++] = site;
        for (pb_edge_cursor edge = pb_edges_at(edges, site); pb_next_edge(edges, &edge);) {
            bool diagonal = has_diagonals && pb_is_diagonal(edge.move.number);
            uint64_t next = depth + (diagonal ? DIAGONAL : STRAIGHT);
            if (next < job->depths[edge.move.to]) {
                job->depths[edge.move.to] = (uint32_t)next;
                has_room &= pb_radix_queue_push(queue, next, edge.move.to);
            }
        }
        pb_status status = pb_check_in(job->worker, count);
        if (status != PB_OK)
            return status;
    }
    /* A graph's component may have no shore. */
    for (pb_site site = 0; site < map->layout.sites && count < map->nodes; site++)
        if (job->depths[site] == UNSOUNDED && pb_site_is_open(map, site))
            job->order[count++] = site;
    return has_room ? PB_OK : PB_ERR_MEMORY;
}

static uint32_t whole_basin(basin *basins, uint32_t part) {
    while (basins[part].joined != part)
        part = basins[part].joined = basins[basins[part].joined].joined;
    return part;
}

/* Ragged walls leave many shallow dips. Two basins stay apart only if the way between them is
 * clearly narrower than both. */
static void meet(const flooder *job, uint32_t one, uint32_t other, uint32_t level) {
    basin *basins = job->basins;
    one = whole_basin(basins, one);
    other = whole_basin(basins, other);
    uint32_t lesser = basins[one].depth < basins[other].depth ? one : other;
    uint32_t dip = basins[lesser].depth - level;
    if (dip < job->least_dip || dip < level / 4)
        basins[lesser].joined = lesser == one ? other : one;
}

/* Spreads the first `count` wet sites' basins over their level, breadth first. */
static pb_status spread(flooder *job, uint32_t count, uint32_t level) {
    pb_status status = PB_OK;
    for (uint32_t i = 0; status == PB_OK && i < count; i++) {
        pb_site site = job->wet[i];
        uint32_t own = job->basin_of[site];
        for (pb_edge_cursor edge = pb_edges_at(job->edges, site);
             pb_next_edge(job->edges, &edge);) {
            uint32_t *theirs = &job->basin_of[edge.move.to];
            if (*theirs == PB_NO_REGION && job->depths[edge.move.to] == level) {
                *theirs = own;
                job->wet[count++] = edge.move.to;
            } else if (*theirs != PB_NO_REGION && *theirs != own) {
                meet(job, own, *theirs, level);
            }
        }
        status = pb_check_in(job->worker, site);
    }
    return status;
}

static pb_site deepest_around(const flooder *job, pb_site site) {
    pb_site deepest = site;
    for (pb_edge_cursor edge = pb_edges_at(job->edges, site); pb_next_edge(job->edges, &edge);)
        deepest = job->depths[edge.move.to] > job->depths[deepest] ? edge.move.to : deepest;
    return deepest;
}

/* The basins so far rise into the level, and what they don't reach starts new ones. */
static pb_status fill_level(flooder *job, const pb_site *sites, uint32_t count) {
    uint32_t level = job->depths[sites[0]], wet = 0;
    for (uint32_t i = 0; i < count; i++) {
        pb_site deepest = deepest_around(job, sites[i]);
        if (deepest != sites[i]) {
            job->basin_of[sites[i]] = whole_basin(job->basins, job->basin_of[deepest]);
            job->wet[wet++] = sites[i];
        }
    }
    pb_status status = spread(job, wet, level);
    for (uint32_t i = 0; status == PB_OK && i < count; i++) {
        if (job->basin_of[sites[i]] != PB_NO_REGION)
            continue;
        job->basins[job->basin_count] = (basin){job->basin_count, level};
        job->basin_of[sites[i]] = job->basin_count++;
        job->wet[0] = sites[i];
        status = spread(job, 1, level);
    }
    return status;
}

/* Turns basins into regions, numbered by their first sites, and returns how many there are. */
static uint32_t number_regions(flooder *job) {
    uint32_t *numbers = job->wet, count = 0;
    memset(numbers, 0xff, job->basin_count * sizeof *numbers);
    for (pb_site site = 0; site < job->edges->map.layout.sites; site++) {
        if (job->basin_of[site] == PB_NO_REGION)
            continue;
        uint32_t *number = &numbers[whole_basin(job->basins, job->basin_of[site])];
        if (*number == PB_NO_REGION)
            *number = count++;
        job->basin_of[site] = *number;
    }
    return count;
}

static pb_status flood(flooder *job) {
    pb_radix_queue queue;
    if (pb_radix_queue_init(&queue) != PB_OK)
        return PB_ERR_MEMORY;
    queue = pb_radix_queue_emptied(queue, 0);
    pb_status status = sound(job, &queue);
    pb_radix_queue_free(&queue);
    memset(job->basin_of, 0xff, job->edges->map.layout.sites * sizeof *job->basin_of);
    for (uint32_t end = job->edges->map.nodes, begin; status == PB_OK && end > 0; end = begin) {
        uint32_t level = job->depths[job->order[end - 1]];
        for (begin = end - 1; begin > 0 && job->depths[job->order[begin - 1]] == level;)
            begin--;
        status = fill_level(job, job->order + begin, end - begin);
    }
    return status;
}

/* A grid's longest step. A graph's shore is a guess, so there one step is not enough. */
static uint32_t least_dip(const pb_map *map) {
    if (!map->directions)
        return 2 * STRAIGHT;
    return map->rules.moves == PB_MOVES_8 ? DIAGONAL : STRAIGHT;
}

pb_status pb_regions_find(pb_worker *worker, const pb_edges *edges, pb_floor_plan *plan) {
    size_t sites = edges->map.layout.sites, nodes = edges->map.nodes;
    plan->region_of = calloc(sites, sizeof *plan->region_of);
    uint32_t *room = calloc(sites + 2 * nodes, sizeof *room);
    basin *basins = calloc(nodes + 1, sizeof *basins);
    pb_status status = PB_ERR_MEMORY;
    if (plan->region_of && room && basins) {
        flooder job = {worker,
                       edges,
                       .depths = room,
                       .basin_of = plan->region_of,
                       .order = room + sites,
                       .wet = room + sites + nodes,
                       .basins = basins,
                       .least_dip = least_dip(&edges->map)};
        status = flood(&job);
        plan->region_count = status == PB_OK ? number_regions(&job) : 0;
    }
    free(room);
    free(basins);
    return status;
}
