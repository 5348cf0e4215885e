/* Opens the table of a grid or a graph: checks that its sections fit together. */
#include <inttypes.h>
#include <math.h>
#include <pathbake/placement.h> /* so that the drop-in runtime has it */

#include "base/error.h"
#include "base/sized.h"
#include "kernels/heading.h"
#include "runtime/row_search.h"
#include "runtime/view.h"

static bool meta_is_sound(const pb_view *view) {
    const pb_map_info *map = &view->map;
    const pb_layout *layout = &map->layout;
    bool shaped =
        layout->kind == PB_MAP_GRID
            ? layout->sites > 0 && layout->sites == (uint64_t)layout->width * layout->height
            : layout->sites == map->nodes && !layout->width && !layout->height;
    bool coded = view->info.row_coding == PB_CODING_RUNS || view->packed_bits <= PB_MAX_PACKED_BITS;
    if (view->info.row_coding == PB_CODING_HEADED)
        coded &= layout->kind == PB_MAP_GRID && !map->arcs && view->move_bits == 4 &&
                 layout->width <= PB_HEADING_MAX_SIDE && layout->height <= PB_HEADING_MAX_SIDE;
    return shaped && coded && layout->sites < PB_NO_SITE && map->nodes <= layout->sites &&
           view->move_bits <= 32 && isfinite(map->scale) && map->scale > 0 &&
           isfinite(map->rules.diagonal) && map->rules.diagonal > 0;
}

static pb_status read_meta(pb_view *view, pb_error *error) {
    const char *tag = pb_section_tag(PB_SECTION_META);
    if (view->sections[PB_SECTION_META].count < PB_META_RUNS ||
        view->sections[PB_SECTION_META].width != 8)
        return pb_fail_section(error, tag, "is missing or short");
    uint32_t meta[PB_META_DIAGONAL];
    for (unsigned field = 0; field < PB_META_DIAGONAL; field++) {
        if (pb_item(view, PB_SECTION_META, field) > UINT32_MAX)
            return pb_fail_section(error, tag, "has a value out of range");
        meta[field] = (uint32_t)pb_item(view, PB_SECTION_META, field);
    }
    if (meta[PB_META_ROW_CODING] < PB_CODING_RUNS || meta[PB_META_ROW_CODING] > PB_CODING_HEADED)
        return pb_fail(error, PB_ERR_VERSION,
                       "the table has row coding %" PRIu32
                       ", which this release does not know" PB_UPGRADE,
                       meta[PB_META_ROW_CODING]);
    if (meta[PB_META_KIND] > PB_MAP_GRAPH || meta[PB_META_MOVES] > PB_MOVES_HEX_EVEN_Q ||
        meta[PB_META_CORNERS] > PB_CORNERS_ALWAYS || meta[PB_META_STEP_COST] > PB_STEP_MEAN4)
        return pb_fail(
            error, PB_ERR_VERSION,
            "the table has a kind of map or movement that this release does not know" PB_UPGRADE);

    view->info.row_coding = meta[PB_META_ROW_CODING];
    view->info.runs = view->sections[PB_SECTION_META].count > PB_META_RUNS
                          ? pb_item(view, PB_SECTION_META, PB_META_RUNS)
                          : view->sections[PB_SECTION_RUNS].count;
    view->move_bits = meta[PB_META_MOVE_BITS];
    view->packed_bits = view->move_bits + pb_bits_for(meta[PB_META_NODES]);
    view->map = (pb_map_info){
        .size = sizeof view->map,
        .layout = {.kind = (pb_map_kind)meta[PB_META_KIND],
                   .sites = meta[PB_META_SITES],
                   .width = meta[PB_META_WIDTH],
                   .height = meta[PB_META_HEIGHT],
                   .first_node = meta[PB_META_FIRST_NODE]},
        .rules = {.moves = (pb_moves)meta[PB_META_MOVES],
                  .corners = (pb_corners)meta[PB_META_CORNERS],
                  .step_cost = (pb_step_cost)meta[PB_META_STEP_COST],
                  .agent_size = meta[PB_META_AGENT_SIZE],
                  .diagonal = pb_double_item(view, PB_SECTION_META, PB_META_DIAGONAL)},
        .nodes = meta[PB_META_NODES],
        .components = meta[PB_META_COMPONENTS],
        .strong_components = meta[PB_META_STRONG_COMPONENTS],
        .terrains = (uint32_t)(view->sections[PB_SECTION_PRICES].count / PB_PRICE_ITEMS),
        .arcs = (uint32_t)view->sections[PB_SECTION_ARC_HEAD].count,
        .scale = pb_double_item(view, PB_SECTION_META, PB_META_SCALE),
    };
    return meta_is_sound(view) ? PB_OK : pb_fail_section(error, tag, "contradicts itself");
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
            return pb_fail_section(error, pb_section_tag(PB_SECTION_META), "contradicts itself");
    }
    if (!(flags & PB_TABLE_IN_METRES) || layout->in_metres)
        return PB_OK;
    if (layout->placement.cell_size == 0)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "metres (`in_metres`) need a table that was baked from a ROS map's .yaml");
    layout->in_metres = 1;
    view->cost_factor = layout->placement.cell_size;
    view->map.scale /= view->cost_factor;
    return PB_OK;
}

static pb_status check_section_sizes(const pb_view *view, pb_error *error) {
    const pb_map_info *map = &view->map;
    const pb_section *sections = view->sections;
    bool grid = map->layout.kind == PB_MAP_GRID, packed = view->info.row_coding != PB_CODING_RUNS;
    uint64_t nodes = map->nodes, intervals = sections[PB_SECTION_REACH].count / 2;
    uint64_t words = ((uint64_t)map->layout.sites + PB_SITES_PER_WORD - 1) / PB_SITES_PER_WORD;
    const struct {
        uint64_t count;
        unsigned widths; /* each that is allowed, ORed */
    } expected[PB_SECTION_COUNT] = {
        [PB_SECTION_RUNS] = {sections[PB_SECTION_RUNS].count, packed ? 1u : 4u | 8u},
        [PB_SECTION_ROWS] = {nodes, packed ? 4u | 8u : 8u},
        [PB_SECTION_META] = {sections[PB_SECTION_META].count, 8},
        [PB_SECTION_OPEN] = {grid ? 2 * words : 0, 4},
        [PB_SECTION_RANK] = {nodes, 1 | 2 | 4},
        [PB_SECTION_COMPONENT] = {map->strong_components > 1 ? nodes : 0, 1 | 2 | 4},
        [PB_SECTION_REACH_FIRST] = {intervals ? (uint64_t)map->strong_components + 1 : 0,
                                    1 | 2 | 4 | 8},
        [PB_SECTION_REACH] = {2 * intervals, 1 | 2 | 4},
        [PB_SECTION_DIRECTIONS] = {grid ? nodes : 0, 1},
        [PB_SECTION_TERRAIN] = {map->terrains > 1 ? nodes : 0, 1 | 2 | 4},
        [PB_SECTION_PRICES] = {grid ? (uint64_t)map->terrains * PB_PRICE_ITEMS : 0, 8},
        [PB_SECTION_ARC_FIRST] = {!grid || map->arcs ? nodes + 1 : 0, 1 | 2 | 4},
        [PB_SECTION_ARC_HEAD] = {map->arcs, 1 | 2 | 4},
        [PB_SECTION_ARC_WEIGHT] = {map->arcs, 1 | 2 | 4 | 8},
        [PB_SECTION_COORDINATES] = {!grid && sections[PB_SECTION_COORDINATES].count ? 2 * nodes : 0,
                                    8},
    };
    for (unsigned id = 0; id < PB_SECTION_COUNT; id++)
        if (sections[id].count != expected[id].count ||
            (sections[id].count && !(sections[id].width & expected[id].widths)))
            return pb_fail_section(error, pb_section_tag(id), "has the wrong size for its map");
    return PB_OK;
}

static pb_status choose_walk(pb_view *view, const uint8_t *end, pb_error *error) {
    const pb_section *runs = &view->sections[PB_SECTION_RUNS];
    ptrdiff_t slack = runs->bytes ? end - (runs->bytes + runs->count * runs->width) : 0;
    bool uniform = view->map.terrains == 1 && view->map.arcs == 0;
    if (view->info.row_coding != PB_CODING_RUNS && slack < PB_PACKED_OVERREAD)
        return pb_fail_section(error, pb_section_tag(PB_SECTION_RUNS), "is missing or comes last");
    if (uniform && view->info.row_coding == PB_CODING_HEADED &&
        view->packed_bits <= PB_MAX_GROUP_BITS && slack >= PB_GROUP_OVERREAD) {
        view->walk = PB_WALK_HEADED;
        pb_lay_out_group(view->packed_bits, &view->group);
    }
    if (uniform && view->info.row_coding == PB_CODING_RUNS && view->move_bits == 3 &&
        view->map.nodes <= INT32_MAX >> 3 && runs->width == 4 && slack >= PB_PLAIN_OVERREAD)
        view->walk = PB_WALK_PLAIN;
    return PB_OK;
}

static void prepare_steps(pb_view *view) {
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        view->offsets[direction] = pb_direction_offset(direction, view->map.layout.width);
        if (view->map.terrains == 1)
            view->prices[direction] = pb_item(view, PB_SECTION_PRICES, pb_is_diagonal(direction));
    }
}

pb_status pb_table_open_memory(pb_table *table, const void *bytes, size_t size, unsigned flags,
                               pb_error *error) {
    /* A table that failed to open has no sites, so that queries on it are out of bounds. */
    memset(table, 0, sizeof *table);
    static const pb_table_kind kind = {false, PB_TABLE_UNCHECKED | PB_TABLE_IN_METRES,
                                       PB_SECTION_COUNT, PB_SECTION_META, pb_section_tag};
    const uint8_t *start = (const uint8_t *)bytes;
    pb_view view = {.info = {.size = sizeof view.info, .bytes = size}};
    pb_status status = pb_read_container(start, size, flags, &kind, view.sections, error);
    if (status != PB_OK)
        return status;
    view.info.version = pb_get32(start + PB_HEADER_VERSION);
    status = read_meta(&view, error);
    if (status == PB_OK)
        status = read_placement(&view, flags, error);
    if (status == PB_OK)
        status = check_section_sizes(&view, error);
    if (status == PB_OK)
        status = choose_walk(&view, start + size, error);
    if (status != PB_OK)
        return status;
    prepare_steps(&view);
    memcpy(table, &view, sizeof view);
    return PB_OK;
}

pb_status pb_table_open(pb_table *table, const char *path, unsigned flags, pb_error *error) {
    memset(table, 0, sizeof *table);
    pb_mapped_file file;
    pb_status status = pb_mapped_file_open(path, &file, error);
    if (status != PB_OK)
        return status;
    status = pb_table_open_memory(table, file.bytes, file.size, flags, error);
    return pb_keep_mapping(status, path, &file, &((pb_view *)table)->file, error);
}

void pb_table_close(pb_table *table) {
    pb_mapped_file file = pb_view_of(table)->file;
    pb_mapped_file_close(&file);
    memset(table, 0, sizeof *table);
}

const pb_layout *pb_table_layout(const pb_table *table) {
    return &pb_view_of(table)->map.layout;
}

void pb_table_describe(const pb_table *table, pb_table_info *info, pb_map_info *map_info) {
    pb_copy_sized(info, &pb_view_of(table)->info);
    pb_copy_sized(map_info, &pb_view_of(table)->map);
}
