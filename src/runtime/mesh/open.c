/* Opens a mesh's table: checks that its sections fit together. */
#include "base/error.h"
#include "base/sized.h"
#include "runtime/mesh/format.h"
#include "runtime/mesh/table.h"

static double real_field(const pb_section *meta, unsigned field) {
    return pb_get_double(meta->bytes + (size_t)field * 8);
}

static pb_point point_field(const pb_section *meta, unsigned field) {
    return (pb_point){real_field(meta, field), real_field(meta, field + 1),
                      real_field(meta, field + 2)};
}

static uint32_t count_field(const pb_section *meta, unsigned field) {
    return pb_get32(meta->bytes + (size_t)field * 8);
}

/* Lists of any length have it in 32 bits. */
static uint64_t any_count(const pb_section *sections, unsigned id) {
    return (uint32_t)sections[id].count;
}

static pb_status expect_counts(const pb_section *sections, unsigned first, const uint64_t *counts,
                               unsigned section_count, pb_error *error) {
    for (unsigned id = first; id < first + section_count; id++)
        if (sections[id].count != counts[id - first] ||
            (sections[id].count && sections[id].width != pb_mesh_section_width(id)))
            return pb_fail_section(error, pb_mesh_section_tag(id),
                                   "has the wrong size for its mesh");
    return PB_OK;
}

static pb_status check_mesh_meta(const pb_section *meta, const char *tag, pb_error *error) {
    if (meta->count < PB_MESH_FIELD_COUNT || meta->width != 8)
        return pb_fail_section(error, tag, "is missing or short");
    for (size_t field = 0; field < PB_MESH_FIELD_LOW; field++)
        if (pb_get64(meta->bytes + field * 8) > 3 * (uint64_t)PB_MAX_MESH_CORNERS)
            return pb_fail_section(error, tag, "has a value out of range");
    uint32_t coding = count_field(meta, PB_MESH_FIELD_CODING);
    if (coding < PB_MESH_CODING_PAIRS || coding > PB_MESH_CODING_LABELS ||
        count_field(meta, PB_MESH_FIELD_UP) > PB_UP_Z)
        return pb_fail(error, PB_ERR_VERSION,
                       "the table has a coding or axes that this release does not know" PB_UPGRADE);
    return PB_OK;
}

/* Reads the six sections from `first` on. */
static pb_status take_view(pb_mesh_view *view, const pb_section *sections, unsigned first,
                           pb_error *error) {
    const pb_section *meta = &sections[first];
    pb_status status = check_mesh_meta(meta, pb_mesh_section_tag(first), error);
    if (status != PB_OK)
        return status;
    pb_point low = point_field(meta, PB_MESH_FIELD_LOW);
    *view = (pb_mesh_view){.up = (pb_up)count_field(meta, PB_MESH_FIELD_UP),
                           .vertex_count = count_field(meta, PB_MESH_FIELD_VERTICES),
                           .triangle_count = count_field(meta, PB_MESH_FIELD_TRIANGLES),
                           .vertices = meta[PB_MESH_VERTICES].bytes,
                           .heights = meta[PB_MESH_HEIGHTS].bytes,
                           .triangles = meta[PB_MESH_TRIANGLES].bytes,
                           .low = low,
                           .high = point_field(meta, PB_MESH_FIELD_HIGH),
                           .cells = {.x = low.x,
                                     .y = low.y,
                                     .per_unit = real_field(meta, PB_MESH_FIELD_CELLS_PER_UNIT),
                                     .columns = count_field(meta, PB_MESH_FIELD_COLUMNS),
                                     .rows = count_field(meta, PB_MESH_FIELD_ROWS),
                                     .first = meta[PB_MESH_CELL_FIRST].bytes,
                                     .triangles = meta[PB_MESH_CELL_TRIANGLES].bytes,
                                     .entries = (uint32_t)meta[PB_MESH_CELL_TRIANGLES].count}};
    if (!(view->cells.columns && view->cells.rows && view->cells.per_unit > 0 &&
          isfinite(pb_mesh_tolerance(view)) && (view->vertex_count || !view->triangle_count)))
        return pb_fail_section(error, pb_mesh_section_tag(first), "contradicts itself");
    const uint64_t counts[PB_MESH_PAIRS] = {meta->count,
                                            2 * (uint64_t)view->vertex_count,
                                            view->up == PB_UP_FLAT ? 0 : view->vertex_count,
                                            (uint64_t)view->triangle_count * PB_TRIANGLE_BYTES / 4,
                                            (uint64_t)view->cells.columns * view->cells.rows + 1,
                                            view->cells.entries};
    return expect_counts(sections, first, counts, PB_MESH_PAIRS, error);
}

static void take_description(pb_baked_mesh *baked, const pb_section *meta) {
    const pb_mesh_view *view = &baked->view;
    uint32_t faces = count_field(meta, PB_MESH_FIELD_FACES);
    baked->info.coding = (pb_mesh_coding)count_field(meta, PB_MESH_FIELD_CODING);
    baked->info.method =
        baked->info.coding == PB_MESH_CODING_LABELS ? PB_TABLE_CORNERS : PB_TABLE_MOVES;
    baked->info.radius = real_field(meta, PB_MESH_FIELD_RADIUS);
    baked->mesh = (pb_mesh_info){.size = sizeof baked->mesh,
                                 .up = view->up,
                                 .vertices = count_field(meta, PB_MESH_FIELD_WELDED_VERTICES),
                                 .faces = faces,
                                 .corners = view->triangle_count + 2 * faces,
                                 .triangles = view->triangle_count,
                                 .components = count_field(meta, PB_MESH_FIELD_COMPONENTS),
                                 .low = pb_from_plan(view->up, view->low),
                                 .high = pb_from_plan(view->up, view->high),
                                 .area = real_field(meta, PB_MESH_FIELD_AREA)};
}

static pb_status take_moves(pb_baked_mesh *baked, const pb_section *sections, pb_error *error) {
    uint64_t triangles = baked->view.triangle_count;
    pb_mesh_coding coding = baked->info.coding;
    const uint64_t counts[] = {coding == PB_MESH_CODING_PAIRS ? (triangles * triangles + 3) / 4 : 0,
                               coding == PB_MESH_CODING_RUNS ? triangles + 1 : 0,
                               coding == PB_MESH_CODING_RUNS ? any_count(sections, PB_MESH_RUNS)
                                                             : 0};
    baked->moves = (pb_mesh_moves){.coding = coding,
                                   .pairs = sections[PB_MESH_PAIRS].bytes,
                                   .rows = sections[PB_MESH_ROWS].bytes,
                                   .runs = sections[PB_MESH_RUNS].bytes,
                                   .run_count = (uint32_t)counts[2]};
    baked->info.runs = counts[2];
    return expect_counts(sections, PB_MESH_PAIRS, counts, 3, error);
}

static pb_status take_mesh_labels(pb_baked_mesh *baked, const pb_section *sections,
                                  pb_error *error) {
    uint32_t triangles = baked->view.triangle_count;
    uint32_t nodes = (uint32_t)any_count(sections, PB_MESH_NODES) / (PB_NODE_BYTES / 8);
    uint32_t links = (uint32_t)any_count(sections, PB_MESH_LINK_COSTS);
    uint32_t wedges = (uint32_t)any_count(sections, PB_MESH_WEDGES) / (PB_WEDGE_BYTES / 4);
    uint32_t entries = (uint32_t)any_count(sections, PB_MESH_HUBS) / 2;
    uint64_t labels = (uint64_t)nodes + triangles;
    bool two_ways = sections[PB_MESH_FIRST_ENTRY].count > PB_LABEL_PARTS * labels + 1;
    bool costs = sections[PB_MESH_AREA_COSTS].count > 0;
    const uint64_t counts[] = {(uint64_t)nodes * (PB_NODE_BYTES / 8),
                               links <= nodes / 2 ? links : 0,
                               costs ? triangles : 0,
                               (uint64_t)triangles + 1,
                               (uint64_t)wedges * (PB_WEDGE_BYTES / 4),
                               PB_LABEL_PARTS * (labels + (two_ways ? nodes : 0)) + 1,
                               2 * (uint64_t)entries,
                               2 * (uint64_t)entries};
    baked->sight = (pb_mesh_sight){.node_count = nodes,
                                   .wedge_count = wedges,
                                   .link_count = links,
                                   .nodes = sections[PB_MESH_NODES].bytes,
                                   .first_wedge = sections[PB_MESH_FIRST_WEDGE].bytes,
                                   .wedges = sections[PB_MESH_WEDGES].bytes,
                                   .link_costs = sections[PB_MESH_LINK_COSTS].bytes,
                                   .area_costs = costs ? sections[PB_MESH_AREA_COSTS].bytes : NULL};
    baked->moves.labels = (pb_mesh_labels){.of_triangles = nodes,
                                           .inward = two_ways ? (uint32_t)labels : 0,
                                           .entry_count = entries,
                                           .first = sections[PB_MESH_FIRST_ENTRY].bytes,
                                           .hubs = sections[PB_MESH_HUBS].bytes,
                                           .steps = sections[PB_MESH_STEPS].bytes};
    baked->mesh.links = links;
    baked->mesh.has_costs = costs;
    return expect_counts(sections, PB_MESH_NODES, counts, PB_MESH_SECTION_COUNT - PB_MESH_NODES,
                         error);
}

static pb_status take_mesh_sections(pb_baked_mesh *baked, const pb_section *sections,
                                    pb_error *error) {
    pb_status status = take_view(&baked->view, sections, PB_MESH_META, error);
    if (status != PB_OK)
        return status;
    take_description(baked, &sections[PB_MESH_META]);
    if (sections[PB_MESH_FLOOR].count)
        status = take_view(&baked->floor.view, sections, PB_MESH_FLOOR, error);
    else
        baked->floor.longest_snap = baked->info.radius;
    if (status == PB_OK)
        status = take_moves(baked, sections, error);
    if (status == PB_OK && baked->info.coding == PB_MESH_CODING_LABELS)
        status = take_mesh_labels(baked, sections, error);
    return status;
}

pb_status pb_mesh_table_open_memory(pb_mesh_table *table, const void *bytes, size_t size,
                                    unsigned flags, pb_error *error) {
    /* A table that failed to open has no triangles, so that queries on it find nothing. */
    memset(table, 0, sizeof *table);
    static const pb_table_kind kind = {true, PB_TABLE_UNCHECKED | PB_TABLE_MAPPED,
                                       PB_MESH_SECTION_COUNT, PB_MESH_META, pb_mesh_section_tag};
    pb_section sections[PB_MESH_SECTION_COUNT] = {{0}};
    pb_status status =
        pb_read_container((const uint8_t *)bytes, size, flags, &kind, sections, error);
    if (status != PB_OK)
        return status;
    pb_baked_mesh baked = {.info = {.size = sizeof baked.info,
                                    .version = pb_get32((const uint8_t *)bytes + PB_HEADER_VERSION),
                                    .bytes = size}};
    status = take_mesh_sections(&baked, sections, error);
    if (status == PB_OK)
        memcpy(table, &baked, sizeof baked);
    return status;
}

pb_status pb_mesh_table_open(pb_mesh_table *table, const char *path, unsigned flags,
                             pb_error *error) {
    memset(table, 0, sizeof *table);
    pb_file_image file;
    pb_status status = pb_file_image_open(
        path, flags & PB_TABLE_MAPPED ? PB_MAP_FILE : PB_READ_WHOLE, &file, error);
    if (status != PB_OK)
        return status;
    status = pb_mesh_table_open_memory(table, file.bytes, file.size, flags, error);
    return pb_keep_image(status, path, &file, &((pb_baked_mesh *)table)->file, error);
}

void pb_mesh_table_close(pb_mesh_table *table) {
    pb_file_image file = pb_baked_mesh_of(table)->file;
    pb_file_image_close(&file);
    memset(table, 0, sizeof *table);
}

bool pb_is_mesh_table_file(const char *path) {
    pb_file_image file;
    bool table = pb_file_image_open(path, PB_HEADER_BYTES + PB_ENTRY_BYTES, &file, NULL) == PB_OK &&
                 pb_holds_mesh((const uint8_t *)file.bytes, file.size);
    pb_file_image_close(&file);
    return table;
}

void pb_mesh_table_describe(const pb_mesh_table *table, pb_mesh_table_info *info,
                            pb_mesh_info *mesh_info) {
    pb_copy_sized(info, &pb_baked_mesh_of(table)->info);
    pb_copy_sized(mesh_info, &pb_baked_mesh_of(table)->mesh);
}
