/* Makes the sections that describe a table's map and index its rows. */
#include "bake/table_writer.h"
#include "base/bytes.h"
#include "engine/scratch.h"

/* A section is listed twice: to count and measure its items, and then to store them. */
typedef struct lister {
    pb_section_image image;
    uint64_t largest;
    uint64_t runs;
    const uint32_t *place_of_rank; /* in the rows; NULL if there are none */
} lister;

static inline void add(lister *list, uint64_t item) {
    if (list->image.bytes)
        pb_put_sized(list->image.bytes + list->image.count * list->image.width, list->image.width,
                     item);
    list->image.count++;
    list->largest |= item;
}

static uint64_t bits_of(double value) {
    uint8_t bytes[sizeof value];
    pb_put_double(bytes, value);
    return pb_get64(bytes);
}

static void list_meta(lister *list, const pb_table_subject *subject) {
    const pb_map *map = subject->map;
    const uint64_t meta[PB_META_COUNT] = {
        [PB_META_ROW_CODING] = subject->rows->coding.coding,
        [PB_META_MOVE_BITS] = subject->rows->coding.move_bits,
        [PB_META_KIND] = map->layout.kind,
        [PB_META_SITES] = map->layout.sites,
        [PB_META_WIDTH] = map->layout.width,
        [PB_META_HEIGHT] = map->layout.height,
        [PB_META_FIRST_NODE] = map->layout.first_node,
        [PB_META_NODES] = map->nodes,
        [PB_META_COMPONENTS] = subject->components->weak_count,
        [PB_META_STRONG_COMPONENTS] = subject->components->strong_count,
        [PB_META_MOVES] = map->rules.moves,
        [PB_META_CORNERS] = map->rules.corners,
        [PB_META_STEP_COST] = map->rules.step_cost,
        [PB_META_AGENT_SIZE] = map->rules.agent_size,
        [PB_META_DIAGONAL] = bits_of(map->rules.diagonal),
        [PB_META_SCALE] = bits_of(map->scale),
        [PB_META_RUNS] = list->runs,
    };
    for (unsigned field = 0; field < PB_META_COUNT; field++)
        add(list, meta[field]);
    const pb_placement *at = &map->layout.placement;
    const double placement[] = {at->cell_size, at->origin_x, at->origin_y, at->cos_yaw,
                                at->sin_yaw};
    if (at->cell_size == 0)
        return;
    for (unsigned i = 0; i < sizeof placement / sizeof *placement; i++)
        add(list, bits_of(placement[i]));
    add(list, map->layout.in_metres);
}

/* ROWS or RANK. */
static void list_places(lister *list, const pb_table_subject *subject, pb_section_id id) {
    if (!list->image.bytes) { /* measuring needs no order, so it takes the quickest */
        for (uint32_t rank = 0; rank < subject->map->nodes; rank++)
            add(list, id == PB_SECTION_ROWS ? subject->rows->places[rank] : rank);
        return;
    }
    for (pb_site site = 0; site < subject->map->layout.sites; site++) {
        if (subject->components->strong[site] == PB_NO_COMPONENT)
            continue;
        uint32_t rank = subject->order->rank_of_site[site];
        add(list, id == PB_SECTION_ROWS ? subject->rows->places[rank]
                  : list->place_of_rank ? list->place_of_rank[rank]
                                        : rank);
    }
}

static void list_open_cells(lister *list, const pb_map *map) {
    uint32_t before = 0, sites = map->layout.kind == PB_MAP_GRID ? map->layout.sites : 0;
    for (pb_site first = 0; first < sites; first += PB_SITES_PER_WORD) {
        uint32_t open = 0;
        for (uint32_t bit = 0; bit < PB_SITES_PER_WORD && first + bit < sites; bit++)
            open |= (uint32_t)(pb_terrain_at(map, first + bit) != 0) << bit;
        add(list, open);
        add(list, before);
        before += pb_count_bits(open);
    }
}

/* The sections with an item for each node, which is each open site in turn. */
static void list_nodes(lister *list, const pb_table_subject *subject, pb_section_id id) {
    const pb_map *map = subject->map;
    const uint32_t *strong = subject->components->strong;
    for (pb_site site = 0, sites = map->layout.sites; site < sites; site++)
        if (strong[site] != PB_NO_COMPONENT)
            add(list, id == PB_SECTION_COMPONENT    ? strong[site]
                      : id == PB_SECTION_DIRECTIONS ? map->directions[site]
                      : id == PB_SECTION_TERRAIN    ? pb_terrain_at(map, site) - 1
                                                    : map->first_arc[site]);
}

static void list_section(lister *list, const pb_table_subject *subject, pb_section_id id) {
    const pb_map *map = subject->map;
    const pb_reach *reach = subject->reach;
    bool grid = map->layout.kind == PB_MAP_GRID;
    switch (id) {
    case PB_SECTION_ROWS:
    case PB_SECTION_RANK:
        list_places(list, subject, id);
        break;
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
            add(list, 2 * reach->first_interval[at]);
        break;
    case PB_SECTION_REACH:
        for (uint64_t at = 0; reach->intervals && at < reach->interval_count; at++) {
            add(list, reach->intervals[at].first);
            add(list, reach->intervals[at].last);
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
            add(list, map->terrains[at].price[0]);
            add(list, map->terrains[at].price[1]);
            add(list, bits_of(map->terrains[at].cost));
        }
        break;
    case PB_SECTION_ARC_FIRST:
        if (!grid || map->arc_count) {
            list_nodes(list, subject, id);
            add(list, map->arc_count);
        }
        break;
    case PB_SECTION_ARC_HEAD:
    case PB_SECTION_ARC_WEIGHT:
        for (uint32_t arc = 0; arc < map->arc_count; arc++)
            add(list, id == PB_SECTION_ARC_HEAD ? map->arc_head[arc] : map->arc_weight[arc]);
        break;
    case PB_SECTION_COORDINATES:
        for (size_t at = 0; map->coordinates && at < 2 * (size_t)map->nodes; at++)
            add(list, bits_of(map->coordinates[at]));
        break;
    case PB_SECTION_RUNS:
    case PB_SECTION_COUNT:
        break;
    }
}

/* As narrow as the items allow, except where queries or doubles need a fixed width. */
static unsigned item_width(const pb_table_subject *subject, pb_section_id id, uint64_t largest) {
    bool plain_rows = id == PB_SECTION_ROWS && subject->rows->coding.coding == PB_CODING_RUNS;
    if (plain_rows || id == PB_SECTION_META || id == PB_SECTION_PRICES ||
        id == PB_SECTION_COORDINATES)
        return 8;
    unsigned width = id == PB_SECTION_OPEN || id == PB_SECTION_ROWS ? 4 : 1;
    while (width < 8 && largest >> 8 * width)
        width *= 2;
    return width;
}

/* Each sheet says in what order its piece's targets stand in the rows. */
static uint32_t *find_places(pb_worker *worker, const pb_table_subject *subject) {
    const pb_pieces *pieces = subject->rows->pieces;
    uint32_t *places = PB_TAKE(worker, uint32_t, subject->map->nodes);
    for (uint32_t piece = 0; places && piece < pieces->count; piece++) {
        const uint8_t *order = subject->store->sheets[piece].bytes + PB_SHEET_ORDER;
        for (uint32_t at = 0, begin = pieces->begins[piece]; at < pb_piece_nodes(pieces, piece);
             at++)
            places[begin + pb_get_word(order, at)] = begin + at;
    }
    return places;
}

pb_status pb_make_section(pb_worker *worker, const pb_table_subject *subject, uint64_t runs,
                          pb_section_id id, pb_section_image *image) {
    lister list = {.runs = runs};
    if (id == PB_SECTION_RANK && subject->store) {
        list.place_of_rank = find_places(worker, subject);
        if (!list.place_of_rank)
            return PB_ERR_MEMORY;
    }
    list_section(&list, subject, id);
    unsigned width = item_width(subject, id, list.largest);
    list.image = (pb_section_image){
        PB_TAKE_ZEROED(worker, uint8_t, (size_t)pb_padded_bytes(list.image.count * width)), 0,
        width};
    if (!list.image.bytes)
        return PB_ERR_MEMORY;
    list_section(&list, subject, id);
    *image = list.image;
    return PB_OK;
}
