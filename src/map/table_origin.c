/* Reads what a table keeps of its map's input for edits, and checks it. */
#include <math.h>
#include <stdlib.h>

#include "map/origin.h"
#include "map/table_items.h"

typedef struct origin_reader {
    const pb_view *view;
    const pb_map *map;
    pb_section sections[PB_ORIGIN_SECTIONS];
    bool sound;
} origin_reader;

static pb_site site_item(origin_reader *reader, pb_origin_section id, uint64_t index) {
    uint64_t site = pb_section_item(&reader->sections[id], index);
    reader->sound &= site < reader->map->layout.sites;
    return (pb_site)site;
}

static double cost_item(origin_reader *reader, pb_origin_section id, uint64_t index) {
    double cost = pb_origin_cost(reader->view, &reader->sections[id], index);
    reader->sound &= cost >= 0 || (cost == PB_WATER && id == PB_ORIGIN_CRAMPED_COSTS);
    return cost;
}

static void read_pairs(origin_reader *reader, pb_map_origin *origin) {
    for (size_t i = 0; i < origin->forbidden_count; i++) {
        pb_query *move = &origin->forbidden[i];
        move->from = site_item(reader, PB_ORIGIN_FORBIDDEN, 2 * i);
        move->to = site_item(reader, PB_ORIGIN_FORBIDDEN, 2 * i + 1);
        reader->sound &= !i || pb_compare_site_pairs(move - 1, move) <= 0;
    }
    for (size_t i = 0; i < origin->link_count; i++) {
        pb_arc *link = &origin->links[i];
        link->from = site_item(reader, PB_ORIGIN_LINKS, 3 * i);
        link->to = site_item(reader, PB_ORIGIN_LINKS, 3 * i + 1);
        link->cost = cost_item(reader, PB_ORIGIN_LINKS, 3 * i + 2);
        reader->sound &= !i || pb_compare_site_pairs(link - 1, link) <= 0;
    }
}

static void read_cramped(origin_reader *reader, pb_map_origin *origin) {
    bool alike = reader->sections[PB_ORIGIN_CRAMPED_COSTS].count == 1;
    uint64_t site = 0;
    for (size_t i = 0; i < origin->cramped_count && reader->sound; i++, site++) {
        site += site_item(reader, PB_ORIGIN_CRAMPED, i);
        origin->cramped[i].site = (pb_site)site;
        origin->cramped[i].cost = cost_item(reader, PB_ORIGIN_CRAMPED_COSTS, alike ? 0 : i);
        reader->sound &= site < reader->map->layout.sites && origin->agent_size > 1 &&
                         origin->cramped[i].cost != 0 &&
                         !pb_site_is_open(reader->map, (pb_site)site);
    }
}

static void read_arc_costs(origin_reader *reader, pb_map_origin *origin) {
    const pb_map *map = reader->map;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        origin->arc_costs[arc] = reader->sections[PB_ORIGIN_ARC_COSTS].count
                                     ? cost_item(reader, PB_ORIGIN_ARC_COSTS, arc)
                                     : (double)map->arc_weight[arc] / map->scale;
}

pb_status pb_origin_from_table(const pb_table *table, pb_map *map) {
    origin_reader reader = {.view = pb_view_of(table), .map = map, .sound = true};
    for (unsigned id = 0; id < PB_ORIGIN_SECTIONS; id++)
        reader.sections[id] = pb_find_section(reader.view->bytes, pb_tag_at(PB_ORIGIN_TAGS, id));
    if (!reader.sections[PB_ORIGIN_FORBIDDEN].bytes)
        return PB_OK;
    pb_map_origin *origin = map->origin = calloc(1, sizeof *origin);
    if (!origin)
        return PB_ERR_MEMORY;
    origin->agent_size = map->rules.agent_size;
    origin->forbidden_count = (size_t)reader.sections[PB_ORIGIN_FORBIDDEN].count / 2;
    origin->link_count = (size_t)reader.sections[PB_ORIGIN_LINKS].count / 3;
    origin->cramped_count = (size_t)reader.sections[PB_ORIGIN_CRAMPED].count;
    origin->forbidden = calloc(origin->forbidden_count + 1, sizeof *origin->forbidden);
    origin->links = calloc(origin->link_count + 1, sizeof *origin->links);
    origin->cramped = calloc(origin->cramped_count + 1, sizeof *origin->cramped);
    if (map->first_arc)
        origin->arc_costs = calloc((size_t)map->arc_count + 1, sizeof *origin->arc_costs);
    if (!origin->forbidden || !origin->links || !origin->cramped ||
        (map->first_arc && !origin->arc_costs))
        return PB_ERR_MEMORY;
    read_pairs(&reader, origin);
    read_cramped(&reader, origin);
    if (origin->arc_costs)
        read_arc_costs(&reader, origin);
    return reader.sound ? pb_doors_from_table(reader.view, NULL, &origin->doors) : PB_ERR_DAMAGED;
}
