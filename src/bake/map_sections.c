/* Lists the sections that describe a table's map, and those that edits of it need. */
#include "bake/map_sections.h"

#include <inttypes.h>

#include "bake/place_sections.h"
#include "base/compiler.h"
#include "base/error.h"
#include "map/origin.h"

typedef struct map_subject {
    const pb_map *map;
    const pb_components *components;
    const pb_reach *reach;
    pb_table_coding coding;
} map_subject;

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static unsigned measured_flags(const pb_measures *measures) {
    return !measures ? 0
                     : (measures->has_leaps ? PB_MOVES_LEAPING : 0u) |
                           (measures->heights ? PB_MOVES_SLOPED : 0u) |
                           (measures->row_lengths ? PB_MOVES_BY_ROW : 0u);
}

static void list_meta(pb_item_list *list, const map_subject *subject) {
    const pb_map *map = subject->map;
    bool square = pb_cells_are_square(&map->rules),
         has_extras = !square || map->move_error > 0 || map->layout.layers;
    const uint64_t meta[PB_META_COUNT] = {
        [PB_META_ROW_CODING] = subject->coding.coding,
        [PB_META_MOVE_BITS] = subject->coding.move_bits,
        [PB_META_KIND] = map->layout.kind + (map->layout.layers ? PB_KIND_LAYERED : 0u),
        [PB_META_SITES] = map->layout.sites,
        [PB_META_WIDTH] = map->layout.width,
        [PB_META_HEIGHT] = map->layout.height,
        [PB_META_FIRST_NODE] = map->layout.first_node,
        [PB_META_NODES] = map->nodes,
        [PB_META_COMPONENTS] = subject->components->weak_count,
        [PB_META_STRONG_COMPONENTS] = subject->components->strong_count,
        [PB_META_MOVES] =
            map->rules.moves + (square ? 0u : PB_MOVES_NOT_SQUARE) + measured_flags(map->measures),
        [PB_META_CORNERS] = map->rules.corners,
        [PB_META_STEP_COST] = map->rules.step_cost,
        [PB_META_AGENT_SIZE] = map->rules.agent_size,
        [PB_META_DIAGONAL] = bits_of(map->rules.diagonal),
        [PB_META_SCALE] = bits_of(map->scale),
        [PB_META_RUNS] = subject->coding.runs,
    };
    for (unsigned field = 0; field < PB_META_COUNT; field++)
        pb_add_item(list, meta[field]);
    const pb_placement *at = &map->layout.placement;
    const double placement[] = {at->cell_size, at->origin_x, at->origin_y, at->cos_yaw,
                                at->sin_yaw};
    if (at->cell_size == 0 && !has_extras)
        return;
    for (unsigned i = 0; i < sizeof placement / sizeof *placement; i++)
        pb_add_item(list, bits_of(placement[i]));
    pb_add_item(list, map->layout.in_metres);
    if (has_extras) {
        pb_add_item(list, bits_of(map->rules.aspect));
        pb_add_item(list, bits_of(map->move_error));
    }
    if (map->layout.layers) {
        pb_add_item(list, map->layout.layers);
        pb_add_item(list, map->layout.layer_gap);
        pb_add_item(list, map->layout.compass);
        pb_add_item(list, bits_of(map->turn_cost));
    }
}

/* A bit for each. */
static uint32_t nonzero_bytes(uint64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    return (uint32_t)(((((bytes & low) + low) | bytes) & ~low) * UINT64_C(0x0002040810204081) >>
                      56);
}

static void list_open_cells(pb_item_list *list, const pb_map *map) {
    uint32_t before = 0, sites = map->layout.kind == PB_MAP_GRID ? map->layout.sites : 0;
    for (pb_site first = 0; first < sites; first += PB_SITES_PER_WORD) {
        uint32_t open = 0;
        uint32_t bit = 0;
        for (; map->terrain8 && bit < PB_SITES_PER_WORD && first + bit + 8 <= sites; bit += 8)
            open |= nonzero_bytes(pb_get64(map->terrain8 + first + bit)) << bit;
        for (; bit < PB_SITES_PER_WORD && first + bit < sites; bit++)
            open |= (uint32_t)(pb_terrain_at(map, first + bit) != 0) << bit;
        pb_add_item(list, open);
        pb_add_item(list, before);
        before += pb_count_bits(open);
    }
}

/* The sections with an item for each node, which is each open site in turn. */
PB_SPECIALISED void list_nodes(pb_item_list *list, const map_subject *subject, pb_section_id id) {
    const pb_map *map = subject->map;
    const uint32_t *strong = subject->components->strong;
    pb_item_list own = *list; /* which the compiler can keep in registers */
    size_t end = pb_part_end(list, map->layout.sites);
    for (pb_site site = (pb_site)pb_part_begin(list, map->layout.sites); site < end; site++)
        if (strong[site] != PB_NO_COMPONENT)
            pb_add_item(&own, id == PB_SECTION_COMPONENT    ? strong[site]
                              : id == PB_SECTION_DIRECTIONS ? map->directions[site]
                              : id == PB_SECTION_TERRAIN    ? pb_terrain_at(map, site) - 1
                                                            : map->first_arc[site]);
    *list = own;
}

static void list_section(pb_item_list *list, const void *context, unsigned which) {
    const map_subject *subject = context;
    pb_section_id id = (pb_section_id)which;
    const pb_map *map = subject->map;
    const pb_reach *reach = subject->reach;
    bool grid = map->layout.kind == PB_MAP_GRID;
    switch (id) {
    case PB_SECTION_META:
        list_meta(list, subject);
        break;
    case PB_SECTION_OPEN:
        list_open_cells(list, map);
        break;
    case PB_SECTION_COMPONENT:
        if (subject->components->strong_count > 1)
            list_nodes(list, subject, id);
        break;
    case PB_SECTION_REACH_FIRST:
        for (uint32_t at = 0; reach->intervals && at <= subject->components->strong_count; at++)
            pb_add_item(list, 2 * reach->first_interval[at]);
        break;
    case PB_SECTION_REACH:
        for (uint64_t at = 0; reach->intervals && at < reach->interval_count; at++) {
            pb_add_item(list, reach->intervals[at].first);
            pb_add_item(list, reach->intervals[at].last);
        }
        break;
    case PB_SECTION_DIRECTIONS:
        if (grid)
            list_nodes(list, subject, id);
        break;
    case PB_SECTION_TERRAIN:
        if (map->terrain_count > 1)
            list_nodes(list, subject, id);
        break;
    case PB_SECTION_PRICES:
        for (uint32_t at = 1; at <= map->terrain_count; at++) {
            pb_add_item(list, map->terrains[at].price[0]);
            pb_add_item(list, map->terrains[at].price[1]);
            pb_add_item(list, bits_of(map->terrains[at].cost));
            if (!pb_cells_are_square(&map->rules))
                pb_add_item(list, map->terrains[at].price[PB_STEP_DOWN]);
        }
        break;
    case PB_SECTION_ARC_FIRST:
        if (!grid || map->arc_count) {
            list_nodes(list, subject, id);
            if (list->part + 1 == list->parts)
                pb_add_item(list, map->arc_count);
        }
        break;
    case PB_SECTION_ARC_HEAD:
    case PB_SECTION_ARC_WEIGHT:
        for (size_t arc = pb_part_begin(list, map->arc_count),
                    end = pb_part_end(list, map->arc_count);
             arc < end; arc++)
            pb_add_item(list,
                        id == PB_SECTION_ARC_HEAD ? map->arc_head[arc] : map->arc_weight[arc]);
        break;
    case PB_SECTION_COORDINATES:
        for (size_t at = 0; map->coordinates && at < 2 * (size_t)map->nodes; at++)
            pb_add_item(list, bits_of(map->coordinates[at]));
        break;
    case PB_SECTION_COUNT:
        break;
    }
}

static void list_cramped(pb_item_list *list, const pb_map_origin *origin, bool costs) {
    size_t count = origin->cramped_count, alike = 1;
    while (costs && alike < count && origin->cramped[alike].cost == origin->cramped[0].cost)
        alike++;
    for (size_t i = 0; costs && i < (alike == count ? 1 : count); i++)
        pb_add_double(list, origin->cramped[i].cost);
    for (size_t i = 0; !costs && i < count; i++)
        pb_add_item(list, origin->cramped[i].site - (i ? origin->cramped[i - 1].site + 1 : 0));
}

static void list_arc_costs(pb_item_list *list, const pb_map *map) {
    const double *costs = map->origin->arc_costs;
    uint32_t exact = 0;
    while (exact < map->arc_count && (double)map->arc_weight[exact] / map->scale == costs[exact])
        exact++;
    for (uint32_t arc = 0; exact < map->arc_count && arc < map->arc_count; arc++)
        pb_add_double(list, costs[arc]);
}

static void list_water(pb_item_list *list, const pb_map *map) {
    uint32_t sites = map->layout.sites;
    for (pb_site first = 0; first < sites; first += 8) {
        unsigned bits = 0;
        for (unsigned bit = 0; bit < 8 && first + bit < sites; bit++)
            bits |= (unsigned)map->water[first + bit] << bit;
        pb_add_item(list, bits);
    }
}

static void list_doors(pb_item_list *list, const pb_door_list *doors, bool names) {
    for (const pb_door *door = doors->items; door < doors->items + doors->count; door++) {
        for (const char *at = door->name; names && *at; at++)
            pb_add_item(list, (uint8_t)*at);
        pb_add_item(list, names ? 0 : door->cell_count);
        for (size_t i = 0; !names && i < door->cell_count; i++)
            pb_add_item(list, door->cells[i]);
    }
}

/* The doors' sections count on from the origin's. */
static void list_origin(pb_item_list *list, const void *context, unsigned which) {
    const pb_map *map = context;
    const pb_map_origin *origin = map->origin;
    for (size_t i = 0; which == PB_ORIGIN_FORBIDDEN && i < origin->forbidden_count; i++) {
        pb_add_item(list, origin->forbidden[i].from);
        pb_add_item(list, origin->forbidden[i].to);
    }
    for (size_t i = 0; which == PB_ORIGIN_LINKS && i < origin->link_count; i++) {
        pb_add_item(list, origin->links[i].from);
        pb_add_item(list, origin->links[i].to);
        pb_add_double(list, origin->links[i].cost);
    }
    if (which == PB_ORIGIN_CRAMPED || which == PB_ORIGIN_CRAMPED_COSTS)
        list_cramped(list, origin, which == PB_ORIGIN_CRAMPED_COSTS);
    if (which == PB_ORIGIN_ARC_COSTS && !map->measures)
        list_arc_costs(list, map);
    if (which == PB_ORIGIN_WATER && map->water)
        list_water(list, map);
    if (which >= PB_ORIGIN_SECTIONS)
        list_doors(list, &origin->doors, which == PB_ORIGIN_SECTIONS + PB_DOOR_NAMES);
}

static void list_measures(pb_item_list *list, const void *context, unsigned which) {
    const pb_map *map = context;
    const pb_measures *measures = map->measures;
    if (which == PB_MEASURE_SLOPES && measures->heights) {
        pb_add_double(list, measures->cell_size);
        pb_add_double(list, measures->max_slope);
        pb_add_item(list, measures->slope_cost);
    }
    if (which == PB_MEASURE_HEIGHTS && measures->heights)
        for (pb_site site = 0; site < map->layout.sites; site++)
            pb_add_double(list, measures->heights[site]);
    if (which == PB_MEASURE_ROW_LENGTHS && measures->row_lengths)
        for (size_t i = 0; i < 2 * (size_t)map->layout.height; i++)
            pb_add_double(list, measures->row_lengths[i]);
}

static unsigned measure_sections(const pb_map *map) {
    return map->measures ? PB_MEASURE_SECTIONS : 0;
}

/* Queries and doubles need a fixed width. */
static unsigned least_width(unsigned id) {
    return id == PB_SECTION_META || id == PB_SECTION_PRICES || id == PB_SECTION_COORDINATES ? 8
           : id == PB_SECTION_OPEN                                                          ? 4
                                                                                            : 1;
}

static unsigned parts_of(const pb_map *map, unsigned id) {
    if (id == PB_SECTION_ARC_HEAD || id == PB_SECTION_ARC_WEIGHT)
        return pb_parts_for(map->arc_count);
    bool by_node = id == PB_SECTION_COMPONENT || id == PB_SECTION_DIRECTIONS ||
                   id == PB_SECTION_TERRAIN || id == PB_SECTION_ARC_FIRST;
    return by_node ? pb_parts_for(map->layout.sites) : 1;
}

static unsigned least_origin_width(unsigned id) {
    return id == PB_ORIGIN_LINKS || id == PB_ORIGIN_CRAMPED_COSTS || id == PB_ORIGIN_ARC_COSTS ? 8
                                                                                               : 1;
}

/* A map from a table that had none must not pass for one with nothing to tell. */
static unsigned origin_sections(const pb_map *map) {
    if (!map->origin || map->origin->inferred)
        return 0;
    return PB_ORIGIN_SECTIONS + (map->origin->doors.count ? PB_DOOR_SECTIONS : 0);
}

pb_status pb_start_map_table(const pb_map *map, unsigned sections, pb_table_writer *writer) {
    return pb_start_table(writer, sections + PB_SECTION_COUNT + measure_sections(map) +
                                      origin_sections(map) + pb_place_section_count(map));
}

pb_status pb_write_map_sections(pb_worker *worker, const pb_bake_job *job, pb_table_coding coding,
                                pb_table_writer *writer) {
    map_subject subject = {job->map, &job->components, &job->reach, coding};
    pb_status status = PB_OK;
    for (unsigned id = 0; id < PB_SECTION_COUNT && status == PB_OK; id++)
        status =
            pb_write_items_in_parts(worker, writer, pb_tag_at(PB_MAP_TAGS, id), least_width(id),
                                    list_section, &subject, id, parts_of(job->map, id));
    for (unsigned id = 0; id < measure_sections(job->map) && status == PB_OK; id++) {
        status = pb_write_items(worker, writer, pb_tag_at(PB_MEASURE_TAGS, id), sizeof(double),
                                list_measures, job->map, id);
        writer->sections[writer->section_count - 1].skippable = true;
    }
    for (unsigned id = 0; id < origin_sections(job->map) && status == PB_OK; id++) {
        status = pb_write_items(worker, writer, pb_tag_at(PB_ORIGIN_TAGS " " PB_DOOR_TAGS, id),
                                least_origin_width(id), list_origin, job->map, id);
        writer->sections[writer->section_count - 1].skippable = true;
    }
    return status == PB_OK ? pb_write_place_sections(worker, job->map, writer) : status;
}

pb_status pb_finish_map_table(pb_worker *worker, const pb_bake_job *job, pb_table_coding coding,
                              pb_table_writer *writer) {
    bool has_map = memcmp(writer->sections[0].tag, PB_MAP_TAGS, PB_TAG_BYTES) == 0;
    pb_status status = has_map ? PB_OK : pb_write_map_sections(worker, job, coding, writer);
    if (status != PB_OK || !job->options.max_size || writer->size <= job->options.max_size)
        return status == PB_OK ? pb_finish_table(worker, writer) : status;
    pb_error error;
    pb_set_error(&error, PB_ERR_LIMIT,
                 "a table by the method %s takes %" PRIu64 " bytes, and `max_size` is %" PRIu64,
                 pb_table_method_name(job->report.method), writer->size, job->options.max_size);
    return pb_worker_fail(worker, PB_ERR_LIMIT, error.message);
}

uint64_t pb_map_table_bytes(const pb_bake_job *job) {
    map_subject subject = {job->map, &job->components, &job->reach, {0}};
    uint64_t bytes = PB_HEADER_BYTES + (uint64_t)PB_MAX_SECTIONS * PB_ENTRY_BYTES;
    for (unsigned id = 0; id < PB_SECTION_COUNT; id++)
        bytes += pb_measure_items(least_width(id), list_section, &subject, id);
    for (unsigned id = 0; id < measure_sections(job->map); id++)
        bytes += pb_measure_items(sizeof(double), list_measures, job->map, id);
    for (unsigned id = 0; id < origin_sections(job->map); id++)
        bytes += pb_measure_items(least_origin_width(id), list_origin, job->map, id);
    return bytes + pb_place_section_bytes(job->map);
}
