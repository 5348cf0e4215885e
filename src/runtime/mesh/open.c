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

static pb_status read_mesh_meta(pb_baked_mesh *baked, const pb_section *meta, pb_error *error) {
    const char *tag = pb_mesh_section_tag(PB_MESH_META);
    if (meta->count < PB_MESH_FIELD_COUNT || meta->width != 8)
        return pb_fail_section(error, tag, "is missing or short");
    uint32_t counts[PB_MESH_FIELD_LOW];
    for (size_t field = 0; field < PB_MESH_FIELD_LOW; field++) {
        if (pb_get64(meta->bytes + field * 8) > 3 * (uint64_t)PB_MAX_MESH_CORNERS)
            return pb_fail_section(error, tag, "has a value out of range");
        counts[field] = pb_get32(meta->bytes + field * 8);
    }
    uint32_t coding = counts[PB_MESH_FIELD_CODING];
    if ((coding != PB_MESH_CODING_PAIRS && coding != PB_MESH_CODING_RUNS) ||
        counts[PB_MESH_FIELD_UP] > PB_UP_Z)
        return pb_fail(error, PB_ERR_VERSION,
                       "the table has a coding or axes that this release does not know" PB_UPGRADE);

    pb_point low = point_field(meta, PB_MESH_FIELD_LOW);
    pb_mesh_view *view = &baked->view;
    *view = (pb_mesh_view){.up = (pb_up)counts[PB_MESH_FIELD_UP],
                           .vertex_count = counts[PB_MESH_FIELD_VERTICES],
                           .triangle_count = counts[PB_MESH_FIELD_TRIANGLES],
                           .low = low,
                           .high = point_field(meta, PB_MESH_FIELD_HIGH),
                           .cells = {.x = low.x,
                                     .y = low.y,
                                     .per_unit = real_field(meta, PB_MESH_FIELD_CELLS_PER_UNIT),
                                     .columns = counts[PB_MESH_FIELD_COLUMNS],
                                     .rows = counts[PB_MESH_FIELD_ROWS]}};
    baked->info.coding = baked->moves.coding = (pb_mesh_coding)coding;
    baked->info.radius = real_field(meta, PB_MESH_FIELD_RADIUS);
    baked->mesh = (pb_mesh_info){.size = sizeof baked->mesh,
                                 .up = view->up,
                                 .vertices = counts[PB_MESH_FIELD_WELDED_VERTICES],
                                 .faces = counts[PB_MESH_FIELD_FACES],
                                 .corners = view->triangle_count + 2 * counts[PB_MESH_FIELD_FACES],
                                 .triangles = view->triangle_count,
                                 .components = counts[PB_MESH_FIELD_COMPONENTS],
                                 .low = pb_from_plan(view->up, view->low),
                                 .high = pb_from_plan(view->up, view->high),
                                 .area = real_field(meta, PB_MESH_FIELD_AREA)};
    bool sound = view->cells.columns && view->cells.rows && view->cells.per_unit > 0 &&
                 isfinite(pb_mesh_tolerance(view)) && (view->vertex_count || !view->triangle_count);
    return sound ? PB_OK : pb_fail_section(error, tag, "contradicts itself");
}

static pb_status take_sections(pb_baked_mesh *baked, const pb_section *sections, pb_error *error) {
    pb_mesh_view *view = &baked->view;
    uint64_t triangles = view->triangle_count;
    bool runs = baked->moves.coding == PB_MESH_CODING_RUNS;
    /* Lists of any length have it in 32 bits. */
    const uint64_t expected[PB_MESH_SECTION_COUNT] = {
        [PB_MESH_META] = sections[PB_MESH_META].count,
        [PB_MESH_VERTICES] = 2 * (uint64_t)view->vertex_count,
        [PB_MESH_HEIGHTS] = view->up == PB_UP_FLAT ? 0 : view->vertex_count,
        [PB_MESH_TRIANGLES] = triangles * PB_TRIANGLE_BYTES / 4,
        [PB_MESH_CELL_FIRST] = (uint64_t)view->cells.columns * view->cells.rows + 1,
        [PB_MESH_CELL_TRIANGLES] = (uint32_t)sections[PB_MESH_CELL_TRIANGLES].count,
        [PB_MESH_PAIRS] = runs ? 0 : (triangles * triangles + 3) / 4,
        [PB_MESH_ROWS] = runs ? triangles + 1 : 0,
        [PB_MESH_RUNS] = runs ? (uint32_t)sections[PB_MESH_RUNS].count : 0,
    };
    for (unsigned id = 0; id < PB_MESH_SECTION_COUNT; id++)
        if (sections[id].count != expected[id] ||
            (sections[id].count && sections[id].width != pb_mesh_section_width(id)))
            return pb_fail_section(error, pb_mesh_section_tag(id),
                                   "has the wrong size for its mesh");
    view->vertices = sections[PB_MESH_VERTICES].bytes;
    view->heights = sections[PB_MESH_HEIGHTS].bytes;
    view->triangles = sections[PB_MESH_TRIANGLES].bytes;
    view->cells.first = sections[PB_MESH_CELL_FIRST].bytes;
    view->cells.triangles = sections[PB_MESH_CELL_TRIANGLES].bytes;
    view->cells.entries = (uint32_t)expected[PB_MESH_CELL_TRIANGLES];
    baked->moves.pairs = sections[PB_MESH_PAIRS].bytes;
    baked->moves.rows = sections[PB_MESH_ROWS].bytes;
    baked->moves.runs = sections[PB_MESH_RUNS].bytes;
    baked->info.runs = baked->moves.run_count = (uint32_t)expected[PB_MESH_RUNS];
    return PB_OK;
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
    status = read_mesh_meta(&baked, &sections[PB_MESH_META], error);
    if (status == PB_OK)
        status = take_sections(&baked, sections, error);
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
