/* Checks a graph's arcs or a grid's links, and files them by tail and head. */
#include <inttypes.h>
#include <string.h>

#include "map/builder.h"
#include "map/layers/layers.h"
#include "map/node_ids.h"
#include "map/origin.h"
#include "map/stances.h"

#define MAX_ARCS (UINT32_MAX - PB_DIRECTIONS) /* so that every move's number fits in 32 bits */

pb_status pb_check_arc_counts(size_t arcs, size_t links, pb_error *error) {
    if (arcs > MAX_ARCS || links > MAX_ARCS - arcs)
        return pb_fail(error, PB_ERR_LIMIT, "a map holds at most %" PRIu32 " arcs and links",
                       MAX_ARCS);
    return PB_OK;
}

/* `cells` is NULL on a graph. */
static pb_status check_end(const pb_layout *layout, const pb_cells *cells, pb_site site,
                           const char *verb, pb_error *error) {
    if (site >= layout->sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "it %s outside the map", verb);
    if (cells && !pb_cost_is_open(pb_cell_cost(cells, site)))
        return pb_fail(error, PB_ERR_ARGUMENT, "it %s on the blocked cell %s", verb,
                       pb_name_cell(layout, site).text);
    return PB_OK;
}

static pb_status check_arc(const pb_layout *layout, const pb_cells *cells, const pb_arc *arc,
                           pb_error *error) {
    if (!isfinite(arc->cost) || arc->cost < 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "its cost must be finite and 0 or more, not %g",
                       arc->cost);
    pb_status status = check_end(layout, cells, arc->from, "starts", error);
    return status == PB_OK ? check_end(layout, cells, arc->to, "ends", error) : status;
}

static pb_status check_links(pb_map_builder *builder, const pb_cells *cells) {
    for (size_t i = 0; i < builder->options.link_count; i++) {
        pb_status status =
            check_arc(&builder->map->layout, cells, &builder->options.links[i], builder->error);
        if (status != PB_OK) {
            builder->fault = (pb_map_fault){PB_FAULT_LINK, i};
            return status;
        }
    }
    return PB_OK;
}

uint32_t pb_count_open_stances(const pb_map *map, pb_site cell) {
    pb_stances stances = pb_stances_over(&map->layout, pb_link_reach(map), cell);
    uint32_t count = 0;
    for (uint32_t i = 0; i < stances.count; i++)
        count += pb_site_is_open(map, pb_stance(&stances, i));
    return count;
}

/* Appends the moves that the links give where the agent fits. */
static void gather_links(const pb_map_builder *builder, pb_arc *list, size_t *count) {
    const pb_map *map = builder->map;
    for (size_t i = 0; i < builder->options.link_count; i++) {
        const pb_arc *link = &builder->options.links[i];
        pb_link_ways ways = pb_ways_of_link(&map->layout, pb_link_reach(map), link->from, link->to);
        for (uint32_t tail = 0; ways.count && tail < ways.tails.count; tail++) {
            pb_site from = pb_stance(&ways.tails, tail);
            for (uint32_t head = 0; head < ways.heads.count && pb_site_is_open(map, from); head++) {
                pb_site to = pb_stance(&ways.heads, head);
                if (from != to && pb_site_is_open(map, to))
                    list[(*count)++] = (pb_arc){from, to, link->cost};
            }
        }
    }
}

/* The forbidden moves of a graph, sorted and distinct, and whether an arc has matched each. */
typedef struct ban {
    pb_query move;
    bool matched;
} ban;

typedef struct ban_list {
    ban *bans;
    size_t count;
} ban_list;

static int compare_bans(const void *a, const void *b) {
    pb_query left = ((const ban *)a)->move, right = ((const ban *)b)->move;
    if (left.from != right.from)
        return left.from < right.from ? -1 : 1;
    return (left.to > right.to) - (left.to < right.to);
}

static ban_list list_bans(const pb_map_options *options) {
    ban_list list = {pb_map_array(options->forbidden_count, sizeof(ban)), 0};
    if (!list.bans)
        return list;
    for (size_t i = 0; i < options->forbidden_count; i++)
        list.bans[i].move = options->forbidden[i];
    qsort(list.bans, options->forbidden_count, sizeof(ban), compare_bans);
    for (size_t i = 0; i < options->forbidden_count; i++)
        if (i == 0 || compare_bans(&list.bans[i], &list.bans[list.count - 1]) != 0)
            list.bans[list.count++] = list.bans[i];
    return list;
}

static ban *find_ban(const ban_list *list, pb_site from, pb_site to) {
    ban key = {.move = {from, to}};
    return bsearch(&key, list->bans, list->count, sizeof key, compare_bans);
}

static pb_status check_bans_matched(pb_map_builder *builder, const ban_list *bans) {
    const pb_layout *layout = &builder->map->layout;
    for (size_t i = 0; i < builder->options.forbidden_count; i++) {
        pb_query move = builder->options.forbidden[i];
        const ban *found = find_ban(bans, move.from, move.to);
        if (found && found->matched)
            continue;
        builder->fault = (pb_map_fault){PB_FAULT_FORBIDDEN, i};
        pb_status status =
            check_arc(layout, NULL, &(pb_arc){move.from, move.to, 0}, builder->error);
        if (status != PB_OK)
            return status;
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "there is no arc from node %s to node %s",
                       pb_label_node(layout, move.from).text, pb_label_node(layout, move.to).text);
    }
    return PB_OK;
}

/* Appends the arcs that are neither loops nor forbidden. */
static pb_status gather_arcs(pb_map_builder *builder, const pb_arc *arcs, size_t arc_count,
                             const ban_list *bans, pb_arc *list, size_t *count) {
    for (size_t i = 0; i < arc_count; i++) {
        pb_status status = check_arc(&builder->map->layout, NULL, &arcs[i], builder->error);
        if (status != PB_OK) {
            pb_prefix_error(builder->error, "arc %zu", i);
            return status;
        }
        ban *found = find_ban(bans, arcs[i].from, arcs[i].to);
        if (found)
            found->matched = true;
        else if (arcs[i].from != arcs[i].to)
            list[(*count)++] = arcs[i];
    }
    return check_bans_matched(builder, bans);
}

static int compare_heads_then_costs(const void *a, const void *b) {
    const pb_arc *left = a, *right = b;
    if (left->to != right->to)
        return left->to < right->to ? -1 : 1;
    return (left->cost > right->cost) - (left->cost < right->cost);
}

/* A counting sort, which leaves in `first` where each site's arcs start. */
static void sort_by_tail(const pb_arc *list, size_t count, uint32_t sites, uint32_t *first,
                         pb_arc *sorted) {
    for (size_t i = 0; i < count; i++)
        first[list[i].from]++;
    for (pb_site site = 0; site < sites; site++)
        first[site + 1] += first[site];
    for (size_t i = count; i-- > 0;)
        sorted[--first[list[i].from]] = list[i];
}

static void keep_cheapest(pb_map_builder *builder, pb_arc *sorted) {
    pb_map *map = builder->map;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        pb_arc *out = sorted + map->first_arc[site];
        size_t degree = map->first_arc[site + 1] - map->first_arc[site];
        if (degree > 1)
            qsort(out, degree, sizeof *out, compare_heads_then_costs);
        map->first_arc[site] = map->arc_count;
        for (size_t i = 0; i < degree; i++) {
            if (i > 0 && out[i].to == out[i - 1].to)
                continue;
            map->arc_head[map->arc_count] = out[i].to;
            builder->arc_costs[map->arc_count++] = out[i].cost;
        }
    }
    map->first_arc[map->layout.sites] = map->arc_count;
}

bool pb_builder_reserve_arcs(pb_map_builder *builder, size_t count) {
    pb_map *map = builder->map;
    map->first_arc = pb_map_array((size_t)map->layout.sites + 1, sizeof *map->first_arc);
    map->arc_head = pb_map_array(count, sizeof *map->arc_head);
    map->arc_weight = pb_map_array(count, sizeof *map->arc_weight);
    builder->arc_costs = pb_map_array(count, sizeof *builder->arc_costs);
    return map->first_arc && map->arc_head && map->arc_weight && builder->arc_costs;
}

static pb_status file_arcs(pb_map_builder *builder, const pb_arc *list, size_t count) {
    pb_map *map = builder->map;
    pb_arc *sorted = pb_map_array(count, sizeof *sorted);
    bool allocated = sorted && pb_builder_reserve_arcs(builder, count);
    if (allocated) {
        sort_by_tail(list, count, map->layout.sites, map->first_arc, sorted);
        keep_cheapest(builder, sorted);
    }
    free(sorted);
    return allocated ? PB_OK : pb_fail_memory(builder->error);
}

pb_status pb_builder_links(pb_map_builder *builder, const pb_cells *cells) {
    pb_status status = pb_check_arc_counts(0, builder->options.link_count, builder->error);
    if (status == PB_OK)
        status = check_links(builder, cells);
    uint64_t most = 0;
    for (size_t i = 0; status == PB_OK && i < builder->options.link_count; i++) {
        const pb_arc *link = &builder->options.links[i];
        most += (uint64_t)pb_count_open_stances(builder->map, link->from) *
                pb_count_open_stances(builder->map, link->to);
        status = pb_check_arc_counts(0, most < SIZE_MAX ? (size_t)most : SIZE_MAX, builder->error);
    }
    if (status != PB_OK)
        return status;
    pb_arc *list = pb_map_array((size_t)most, sizeof *list);
    if (!list)
        return pb_fail_memory(builder->error);
    size_t kept = 0;
    gather_links(builder, list, &kept);
    status = kept ? file_arcs(builder, list, kept) : PB_OK;
    free(list);
    return status;
}

pb_status pb_builder_arcs(pb_map_builder *builder, const pb_arc *arcs, size_t count) {
    pb_status status = pb_check_arc_counts(count, builder->options.link_count, builder->error);
    if (status != PB_OK)
        return status;
    pb_arc *list = pb_map_array(count + builder->options.link_count, sizeof *list);
    ban_list bans = list_bans(&builder->options);
    size_t kept = 0;
    if (list && bans.bans)
        status = gather_arcs(builder, arcs, count, &bans, list, &kept);
    else
        status = pb_fail_memory(builder->error);
    if (status == PB_OK)
        status = check_links(builder, NULL);
    if (status == PB_OK) {
        gather_links(builder, list, &kept);
        status = file_arcs(builder, list, kept);
    }
    free(bans.bans);
    free(list);
    return status;
}
