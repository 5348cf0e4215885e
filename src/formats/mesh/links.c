/* Reads a CSV of a mesh's links, whose columns are as those of any list of arcs. */
#include "base/hash_table.h"
#include "formats/graph/arc_rows.h"
#include "formats/mesh/builder.h"
#include "formats/query/places.h"
#include "mesh/mesh.h"

/* The distinct ends stand in for sites, so that a row can state the way back of another. */
typedef struct link_ends {
    pb_list points;
    pb_hash_table by_place;
} link_ends;

static pb_status read_end(pb_csv_table *table, size_t column, size_t axes, link_ends *ends,
                          pb_site *site, pb_error *error) {
    double values[3] = {0};
    uint64_t hash = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        pb_number number;
        pb_status status = pb_text_number(table->csv.text, pb_csv_table_field(table, column + axis),
                                          table->columns[column + axis].name, &number, error);
        if (status != PB_OK)
            return status;
        hash = pb_hash_double(hash, values[axis] = number.value);
    }
    pb_point point = {values[0], values[1], values[2]};
    if (!pb_hash_table_reserve(&ends->by_place, ends->points.count + 1))
        return pb_fail_memory(error);
    pb_lookup lookup = pb_hash_table_find(&ends->by_place, hash);
    while (pb_lookup_next(&lookup)) {
        *site = lookup.item;
        if (pb_space_distance_squared(((const pb_point *)ends->points.items)[*site], point) == 0)
            return PB_OK;
    }
    pb_point *added = pb_list_extend(&ends->points, 1, sizeof *added);
    if (!added)
        return pb_fail_memory(error);
    *added = point;
    pb_lookup_add(&lookup, *site = (pb_site)ends->points.count - 1);
    return PB_OK;
}

static pb_status read_rows(pb_text *text, size_t axes, pb_column_choice *choice, link_ends *ends,
                           pb_arc_rows *rows, pb_error *error) {
    pb_column columns[PB_MAX_COLUMNS];
    pb_csv_table table = {0};
    pb_status status =
        pb_csv_table_open(&table, text, columns, pb_place_columns(axes, columns), error);
    if (status == PB_OK)
        status = pb_arc_rows_start(rows, &table, PB_LINKS, choice, error);
    for (bool found = true; status == PB_OK && found;) {
        pb_site sites[2] = {0};
        status = pb_csv_table_next(&table, &found, error);
        for (size_t end = 0; status == PB_OK && found && end < 2; end++)
            status = read_end(&table, end * axes, axes, ends, &sites[end], error);
        if (status == PB_OK && found)
            status = pb_arc_rows_add(rows, sites[0], sites[1], error);
    }
    if (status == PB_OK)
        status = pb_arc_rows_finish(rows, error);
    pb_csv_close(&table.csv);
    return status;
}

pb_status pb_add_links_of_file(const char *path, const pb_mesh_link *links, const uint64_t *lines,
                               size_t count, double snap, pb_mesh *mesh, pb_error *error) {
    size_t bad;
    pb_error cause;
    pb_status status = pb_mesh_add_links(mesh, links, count, snap, &bad, &cause);
    if (status == PB_ERR_ARGUMENT)
        return pb_fail_at(error, PB_ERR_FORMAT, path, lines[bad], "bad link: %s", cause.message);
    return status == PB_OK ? PB_OK : pb_fail_at(error, status, path, 0, "%s", cause.message);
}

static pb_status add_rows(const pb_mesh_read_options *options, const pb_point *points,
                          const pb_arc_rows *rows, pb_mesh *mesh, pb_error *error) {
    const pb_arc *arcs = rows->arcs.items;
    pb_mesh_link *links = calloc(rows->arcs.count + 1, sizeof *links);
    if (!links)
        return pb_fail_memory(error);
    for (size_t i = 0; points && i < rows->arcs.count; i++)
        links[i] = (pb_mesh_link){points[arcs[i].from], points[arcs[i].to], arcs[i].cost};
    pb_status status = pb_add_links_of_file(options->links_path, links, rows->lines.items,
                                            rows->arcs.count, options->snap, mesh, error);
    free(links);
    return status;
}

pb_status pb_read_mesh_links(const pb_mesh_read_options *options, pb_mesh *mesh, pb_error *error) {
    pb_read_options columns = {.cost_column = options->cost_column,
                               .direction_column = options->direction_column,
                               .directions = options->directions};
    pb_column_choice choice = {.options = &columns};
    link_ends ends = {0};
    pb_arc_rows rows = {0};
    pb_text text;
    pb_status status = pb_text_open(&text, options->links_path, NULL, error);
    if (status == PB_OK)
        status =
            read_rows(&text, mesh->info.up == PB_UP_FLAT ? 2 : 3, &choice, &ends, &rows, error);
    if (status == PB_OK)
        status = pb_check_column_choice(options->links_path, &choice, error);
    if (status == PB_OK)
        status = add_rows(options, ends.points.items, &rows, mesh, error);
    pb_text_close(&text);
    pb_arc_rows_free(&rows);
    free(ends.points.items);
    free(ends.by_place.slots);
    return status;
}
