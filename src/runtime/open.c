/* Opens the table of a grid or a graph: checks that its sections fit together. */
#include <inttypes.h>
#include <math.h>
#include <pathbake/placement.h> /* so that the drop-in runtime has it */

#include "base/error.h"
#include "base/sized.h"
#include "runtime/method.h"
#include "runtime/node_ids.h"

static const pb_table_reader *const readers[] = {&pb_moves_reader, &pb_corners_reader,
                                                 &pb_cuts_reader};
enum { READERS = sizeof readers / sizeof readers[0] };

enum { FIRST_PLACES_SECTION = PB_SECTION_COUNT + READERS * PB_MAX_METHOD_SECTIONS };

/* The map's sections, a block for each reader's, and those that name places. */
static const char *any_section_tag(unsigned section) {
    if (section < PB_SECTION_COUNT)
        return pb_tag_at(PB_MAP_TAGS, section);
    if (section >= FIRST_PLACES_SECTION)
        return pb_tag_at(PB_PLACES_TAGS, section - FIRST_PLACES_SECTION);
    const char *tags = readers[(section - PB_SECTION_COUNT) / PB_MAX_METHOD_SECTIONS]->tags;
    unsigned index = (section - PB_SECTION_COUNT) % PB_MAX_METHOD_SECTIONS;
    return index < pb_tag_count(tags) ? pb_tag_at(tags, index) : "";
}

const char *pb_table_method_name(pb_table_method method) {
    static const char *const names[] = {"auto", "moves", "corners", "cuts"};
    return (size_t)method < sizeof names / sizeof *names ? names[method] : NULL;
}

/* READERS if no method has this coding. */
static unsigned reader_of(uint32_t coding) {
    uint32_t method = coding > PB_CODING_HEADED ? coding - PB_CODING_CORNERS + PB_TABLE_CORNERS
                      : coding                  ? (uint32_t)PB_TABLE_MOVES
                                                : (uint32_t)PB_TABLE_AUTO;
    unsigned index = 0;
    while (index < READERS && (uint32_t)readers[index]->method != method)
        index++;
    return index;
}

static bool meta_is_sound(const pb_view *view) {
    const pb_map_info *map = &view->map;
    const pb_layout *layout = &map->layout;
    bool shaped =
        layout->kind == PB_MAP_GRID
            ? layout->sites > 0 && layout->sites == (uint64_t)layout->width * layout->height
            : layout->sites == map->nodes && !layout->width && !layout->height;
    return shaped && layout->sites < PB_NO_SITE && map->nodes <= layout->sites &&
           map->rules.agent_size > 0 && isfinite(map->scale) && map->scale > 0 &&
           isfinite(map->rules.diagonal) && map->rules.diagonal > 0 &&
           isnormal(map->rules.aspect) && map->rules.aspect > 0 && isfinite(map->move_error);
}

static bool read_layers(pb_view *view) {
    pb_layout *layout = &view->map.layout;
    if (view->sections[PB_SECTION_META].count <= PB_META_TURN_COST)
        return false;
    uint64_t layers = pb_item(view, PB_SECTION_META, PB_META_LAYERS);
    uint64_t gap = pb_item(view, PB_SECTION_META, PB_META_GAP);
    uint64_t compass = pb_item(view, PB_SECTION_META, PB_META_COMPASS);
    layout->layers = (uint16_t)layers;
    layout->layer_gap = (uint8_t)gap;
    layout->compass = (uint8_t)compass;
    view->map.turn_cost = pb_double_item(view, PB_SECTION_META, PB_META_TURN_COST);
    return layers > 0 && layers <= UINT16_MAX && layout->height % layers == 0 && gap <= 2 &&
           gap < layout->height / layers && layout->sites <= UINT32_MAX / 2 &&
           (!compass || (compass == pb_compass_of(view->map.rules.moves) &&
                         layers == pb_count_bits(layout->compass))) &&
           isfinite(view->map.turn_cost) && view->map.turn_cost >= 0;
}

static bool read_measures(pb_view *view) {
    pb_section slopes = pb_find_section(view->bytes, pb_tag_at(PB_MEASURE_TAGS, PB_MEASURE_SLOPES));
    if (view->measured & PB_MOVES_SLOPED) {
        if (slopes.count != 3 || slopes.width != 8 ||
            pb_section_item(&slopes, 2) > PB_SLOPE_DISTANCE)
            return false;
        view->map.cell_size = pb_get_double(slopes.bytes);
        view->map.max_slope = pb_get_double(slopes.bytes + 8);
        view->map.slope_cost = (pb_slope_cost)pb_section_item(&slopes, 2);
    }
    return view->map.layout.kind == PB_MAP_GRID && !view->map.layout.compass &&
           (!(view->measured & PB_MOVES_LEAPING) || view->map.rules.moves == PB_MOVES_8);
}

static pb_status read_meta(pb_view *view, pb_error *error) {
    const char *tag = "META";
    if (view->sections[PB_SECTION_META].count < PB_META_RUNS ||
        view->sections[PB_SECTION_META].width != 8)
        return pb_fail_section(error, tag, "is missing or short");
    uint32_t meta[PB_META_DIAGONAL];
    for (unsigned field = 0; field < PB_META_DIAGONAL; field++) {
        if (pb_item(view, PB_SECTION_META, field) > UINT32_MAX)
            return pb_fail_section(error, tag, "has a value out of range");
        meta[field] = (uint32_t)pb_item(view, PB_SECTION_META, field);
    }
    if (reader_of(meta[PB_META_ROW_CODING]) == READERS)
        return pb_fail(error, PB_ERR_VERSION,
                       "the table has row coding %" PRIu32
                       ", which this release does not know" PB_UPGRADE,
                       meta[PB_META_ROW_CODING]);
    bool square = !(meta[PB_META_MOVES] & PB_MOVES_NOT_SQUARE);
    bool has_extras = view->sections[PB_SECTION_META].count > PB_META_MOVE_ERROR;
    bool layered = meta[PB_META_KIND] == PB_MAP_GRID + PB_KIND_LAYERED;
    meta[PB_META_KIND] -= layered ? PB_KIND_LAYERED : 0;
    view->measured = meta[PB_META_MOVES] & (PB_MOVES_LEAPING | PB_MOVES_SLOPED | PB_MOVES_BY_ROW);
    meta[PB_META_MOVES] &= ~(view->measured | PB_MOVES_NOT_SQUARE);
    view->price_items = square ? PB_PRICE_DOWN : PB_PRICE_ITEMS;
    if (meta[PB_META_KIND] > PB_MAP_GRAPH || meta[PB_META_MOVES] > PB_MOVES_HEX_EVEN_Q ||
        meta[PB_META_CORNERS] > PB_CORNERS_ALWAYS || meta[PB_META_STEP_COST] > PB_STEP_MEAN4)
        return pb_fail(
            error, PB_ERR_VERSION,
            "the table has a kind of map or movement that this release does not know" PB_UPGRADE);

    view->info.row_coding = meta[PB_META_ROW_CODING];
    view->reader = readers[reader_of(view->info.row_coding)];
    view->info.method = view->reader->method;
    if (view->sections[PB_SECTION_META].count > PB_META_RUNS)
        view->info.runs = pb_item(view, PB_SECTION_META, PB_META_RUNS);
    view->map = (pb_map_info){
        .size = sizeof view->map,
        .layout = {.kind = (pb_map_kind)meta[PB_META_KIND],
                   .sites = meta[PB_META_SITES],
                   .width = meta[PB_META_WIDTH],
                   .height = meta[PB_META_HEIGHT],
                   .first_node = meta[PB_META_FIRST_NODE],
                   .agent_size = meta[PB_META_KIND] == PB_MAP_GRID ? meta[PB_META_AGENT_SIZE] : 0},
        .rules = {.moves = (pb_moves)meta[PB_META_MOVES],
                  .corners = (pb_corners)meta[PB_META_CORNERS],
                  .step_cost = (pb_step_cost)meta[PB_META_STEP_COST],
                  .agent_size = meta[PB_META_AGENT_SIZE],
                  .diagonal = pb_double_item(view, PB_SECTION_META, PB_META_DIAGONAL),
                  .aspect = !square && has_extras
                                ? pb_double_item(view, PB_SECTION_META, PB_META_ASPECT)
                                : 1},
        .nodes = meta[PB_META_NODES],
        .components = meta[PB_META_COMPONENTS],
        .strong_components = meta[PB_META_STRONG_COMPONENTS],
        .terrains = (uint32_t)(view->sections[PB_SECTION_PRICES].count / view->price_items),
        .arcs = (uint32_t)view->sections[PB_SECTION_ARC_HEAD].count,
        .scale = pb_double_item(view, PB_SECTION_META, PB_META_SCALE),
        .move_error = has_extras ? pb_double_item(view, PB_SECTION_META, PB_META_MOVE_ERROR) : 0,
    };
    return meta_is_sound(view) && (!layered || read_layers(view)) &&
                   (!view->measured || read_measures(view))
               ? PB_OK
               : pb_fail_section(error, tag, "contradicts itself");
}

static pb_status read_node_ids(pb_layout *layout, const pb_section *section, pb_error *error) {
    layout->ids = section->bytes;
    return !layout->ids || (layout->kind == PB_MAP_GRAPH && section->width == 1 &&
                            pb_ids_are_sound(layout->ids, section->count, layout->sites))
               ? PB_OK
               : pb_fail_section(error, "NIDS", "has the wrong size for its map");
}

static pb_status read_georeference(pb_layout *layout, const pb_section *section, pb_error *error) {
    if (!section->bytes)
        return PB_OK;
    if (layout->kind != PB_MAP_GRID || section->width != 8 || section->count < PB_GEOR_ITEMS)
        return pb_fail_section(error, "GEOR", "has the wrong size for its map");
    pb_georeference *at = &layout->georeference;
    uint64_t projection = pb_section_item(section, PB_GEOR_PROJECTION);
    bool sound = projection <= PB_PROJECTION_WEB_MERCATOR;
    for (size_t i = 0; i <= PB_GEOR_UNIT; i++) {
        double *item = i < PB_GEOR_UNIT ? &at->transform[i] : &at->unit;
        *item = pb_get_double(section->bytes + 8 * i);
        sound = sound && isfinite(*item);
    }
    if (!sound ||
        !isnormal(at->transform[0] * at->transform[4] - at->transform[1] * at->transform[3]))
        return pb_fail_section(error, "GEOR", "contradicts itself");
    at->projection = (pb_projection_kind)projection;
    at->epsg = (uint32_t)pb_section_item(section, PB_GEOR_EPSG);
    return PB_OK;
}

static pb_status read_placement(pb_view *view, unsigned flags, pb_error *error) {
    pb_layout *layout = &view->map.layout;
    view->cost_factor = 1;
    if (view->sections[PB_SECTION_META].count > PB_META_IN_METRES) {
        double at[PB_META_IN_METRES - PB_META_PLACEMENT];
        bool sound = true;
        for (unsigned i = 0; i < sizeof at / sizeof *at; i++) {
            at[i] = pb_double_item(view, PB_SECTION_META, PB_META_PLACEMENT + i);
            sound = sound && isfinite(at[i]);
        }
        layout->placement = (pb_placement){at[0], at[1], at[2], at[3], at[4]};
        layout->in_metres = pb_item(view, PB_SECTION_META, PB_META_IN_METRES) != 0;
        if (!sound || (at[0] > 0 ? layout->kind != PB_MAP_GRID : at[0] < 0 || layout->in_metres))
            return pb_fail_section(error, "META", "contradicts itself");
    }
    if (!(flags & PB_TABLE_IN_METRES) || layout->in_metres)
        return PB_OK;
    if (pb_has_georeference(layout) && (layout->georeference.projection != PB_PROJECTION_PLANE ||
                                        layout->placement.cell_size == 0))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the raster's steps have no one length in metres, so its paths in cells are "
                       "not those on the ground; bake it with `in_metres`");
    if (layout->placement.cell_size == 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "metres (`in_metres`) need a table that was baked from a ROS map's .yaml, "
                       "or from a raster with a georeference");
    if (view->measured & PB_MOVES_SLOPED)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a table with an elevation takes `in_metres` only if it was baked with it");
    layout->in_metres = 1;
    view->cost_factor = layout->placement.cell_size;
    view->map.scale /= view->cost_factor;
    view->map.move_error *= view->cost_factor;
    view->map.turn_cost *= view->cost_factor;
    return PB_OK;
}

static pb_status check_section_sizes(const pb_view *view, pb_error *error) {
    const pb_map_info *map = &view->map;
    const pb_section *sections = view->sections;
    bool grid = map->layout.kind == PB_MAP_GRID;
    uint64_t nodes = map->nodes, intervals = sections[PB_SECTION_REACH].count / 2;
    uint64_t words = ((uint64_t)map->layout.sites + PB_SITES_PER_WORD - 1) / PB_SITES_PER_WORD;
    const struct {
        uint64_t count;
        unsigned widths; /* each that is allowed, ORed */
    } expected[PB_SECTION_COUNT] = {
        [PB_SECTION_META] = {sections[PB_SECTION_META].count, 8},
        [PB_SECTION_OPEN] = {grid ? 2 * words : 0, 4},
        [PB_SECTION_COMPONENT] = {map->strong_components > 1 ? nodes : 0, 1 | 2 | 4},
        [PB_SECTION_REACH_FIRST] = {intervals ? (uint64_t)map->strong_components + 1 : 0,
                                    1 | 2 | 4 | 8},
        [PB_SECTION_REACH] = {2 * intervals, 1 | 2 | 4},
        [PB_SECTION_DIRECTIONS] = {grid ? nodes : 0, 1},
        [PB_SECTION_TERRAIN] = {map->terrains > 1 ? nodes : 0, 1 | 2 | 4},
        [PB_SECTION_PRICES] = {grid ? (uint64_t)map->terrains * view->price_items : 0, 8},
        [PB_SECTION_ARC_FIRST] = {!grid || map->arcs ? nodes + 1 : 0, 1 | 2 | 4},
        [PB_SECTION_ARC_HEAD] = {map->arcs, 1 | 2 | 4},
        [PB_SECTION_ARC_WEIGHT] = {map->arcs, 1 | 2 | 4 | 8},
        [PB_SECTION_COORDINATES] = {!grid && sections[PB_SECTION_COORDINATES].count ? 2 * nodes : 0,
                                    8},
    };
    pb_status status = PB_OK;
    for (unsigned id = 0; id < PB_SECTION_COUNT && status == PB_OK; id++)
        status = pb_check_section(&sections[id], any_section_tag(id), expected[id].count,
                                  expected[id].widths, error);
    return status;
}

pb_status pb_table_open_memory(pb_table *table, const void *bytes, size_t size, unsigned flags,
                               pb_error *error) {
    /* A table that failed to open has no sites, so that queries on it are out of bounds. */
    memset(table, 0, sizeof *table);
    enum { SECTIONS = FIRST_PLACES_SECTION + PB_PLACES_SECTIONS };
    static const pb_table_kind kind = {false,
                                       PB_TABLE_UNCHECKED | PB_TABLE_IN_METRES | PB_TABLE_MAPPED,
                                       SECTIONS, PB_SECTION_META, any_section_tag};
    pb_section sections[SECTIONS];
    pb_view view;
    memset(sections, 0, sizeof sections);
    memset(&view, 0, sizeof view);
    view.bytes = (const uint8_t *)bytes;
    pb_status status = pb_read_container(view.bytes, size, flags, &kind, sections, error);
    if (status != PB_OK)
        return status;
    memcpy(view.sections, sections, sizeof view.sections);
    view.info.size = sizeof view.info;
    view.info.bytes = size;
    view.info.version = pb_get32(view.bytes + PB_HEADER_VERSION);
    status = read_meta(&view, error);
    const pb_section *places = sections + FIRST_PLACES_SECTION;
    if (status == PB_OK)
        status = read_node_ids(&view.map.layout, &places[PB_PLACES_IDS], error);
    if (status == PB_OK)
        status = read_georeference(&view.map.layout, &places[PB_PLACES_GEOREFERENCE], error);
    if (status == PB_OK)
        status = read_placement(&view, flags, error);
    if (status == PB_OK)
        status = check_section_sizes(&view, error);
    if (status != PB_OK)
        return status;
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        view.offsets[direction] = pb_direction_offset(direction, view.map.layout.width);
    size_t own = PB_SECTION_COUNT + reader_of(view.info.row_coding) * PB_MAX_METHOD_SECTIONS;
    status = view.reader->open(&view, sections + own, error);
    if (status == PB_OK)
        memcpy(table, &view, sizeof view);
    return status;
}

pb_status pb_table_open(pb_table *table, const char *path, unsigned flags, pb_error *error) {
    memset(table, 0, sizeof *table);
    pb_file_image file;
    pb_status status = pb_file_image_open(
        path, flags & PB_TABLE_MAPPED ? PB_MAP_FILE : PB_READ_WHOLE, &file, error);
    if (status != PB_OK)
        return status;
    status = pb_table_open_memory(table, file.bytes, file.size, flags, error);
    return pb_keep_image(status, path, &file, &((pb_view *)table)->file, error);
}

void pb_table_close(pb_table *table) {
    pb_file_image file = pb_view_of(table)->file;
    pb_file_image_close(&file);
    memset(table, 0, sizeof *table);
}

const pb_layout *pb_table_layout(const pb_table *table) {
    return &pb_view_of(table)->map.layout;
}

void pb_table_describe(const pb_table *table, pb_table_info *info, pb_map_info *map_info) {
    pb_copy_sized(info, &pb_view_of(table)->info);
    pb_map_info map = pb_view_of(table)->map;
    if (pb_view_of(table)->measured & PB_MOVES_LEAPING)
        map.rules.moves = PB_MOVES_16;
    pb_copy_sized(map_info, &map);
}
