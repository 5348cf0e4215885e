/* Codes a mesh's moves, and lays them out with the mesh as a table. */
#include "bake/mesh/image.h"

#include <inttypes.h>

#include "bake/table_front.h"
#include "base/crc32c.h"
#include "base/error.h"
#include "runtime/mesh/format.h"

static void put_meta(uint8_t *meta, const pb_mesh_info *mesh, const pb_mesh_view *view,
                     pb_mesh_coding coding, double radius) {
    const uint32_t counts[PB_MESH_FIELD_LOW] = {coding,
                                                view->up,
                                                view->vertex_count,
                                                view->triangle_count,
                                                view->cells.columns,
                                                view->cells.rows,
                                                mesh->vertices,
                                                mesh->faces,
                                                mesh->components};
    const double reals[PB_MESH_FIELD_COUNT - PB_MESH_FIELD_LOW] = {
        view->low.x,  view->low.y,          view->low.z, view->high.x, view->high.y,
        view->high.z, view->cells.per_unit, mesh->area,  radius};
    for (size_t field = 0; field < PB_MESH_FIELD_COUNT; field++)
        if (field < PB_MESH_FIELD_LOW)
            pb_put64(meta + 8 * field, counts[field]);
        else
            pb_put_double(meta + 8 * field, reals[field - PB_MESH_FIELD_LOW]);
}

/* Adds to an item of `rows`, and returns what it was. */
static uint32_t add_to_row(uint8_t *rows, size_t index, uint32_t more) {
    uint32_t was = pb_get32(rows + 4 * index);
    pb_put32(rows + 4 * index, was + more);
    return was;
}

/* A counting sort by triangle, in which each row's start moves on to the next one's place. */
static void put_runs(const pb_move_changes *changes, uint32_t triangles, uint8_t *rows,
                     uint8_t *runs) {
    const pb_list *end = changes->blocks + changes->block_count;
    for (const pb_list *block = changes->blocks; block < end; block++)
        for (size_t i = 0; i < block->count; i++)
            add_to_row(rows, ((const pb_move_change *)block->items)[i].triangle + 1, 1);
    for (uint32_t row = 1, start = 0; row <= triangles; row++) {
        uint32_t length = pb_get32(rows + 4 * (size_t)row);
        pb_put32(rows + 4 * (size_t)row, start);
        start += length;
    }
    for (const pb_list *block = changes->blocks; block < end; block++)
        for (size_t i = 0; i < block->count; i++) {
            pb_move_change change = ((const pb_move_change *)block->items)[i];
            pb_put32(runs + 4 * (size_t)add_to_row(rows, change.triangle + 1, 1), change.run);
        }
}

static unsigned get_pair(const uint8_t *pairs, uint64_t pair) {
    return pairs[pair / 4] >> pair % 4 * 2 & 3;
}

static void set_pair(uint8_t *pairs, uint64_t pair, unsigned move) {
    pairs[pair / 4] ^= (uint8_t)((get_pair(pairs, pair) ^ move) << pair % 4 * 2);
}

/* Each goal's moves are those to the goal before, but for its changes. */
static void put_pairs(const pb_move_changes *changes, const pb_mesh_view *view, uint8_t *pairs) {
    uint64_t count = view->triangle_count;
    const pb_list *block = changes->blocks, *end = block + changes->block_count;
    size_t next = 0;
    for (uint32_t goal = 0; goal < count; goal++) {
        for (uint32_t from = 0; from < count; from++)
            set_pair(pairs, goal * count + from,
                     goal > 0 && pb_triangles_connect(view, from, goal)
                         ? get_pair(pairs, (goal - 1) * count + from)
                         : PB_ARRIVED);
        for (; block < end; block++, next = 0) {
            const pb_move_change *list = block->items;
            for (; next < block->count && list[next].run / 4 == goal; next++)
                set_pair(pairs, goal * count + list[next].triangle, list[next].run % 4);
            if (next < block->count)
                break;
        }
    }
    for (uint32_t goal = 0; goal < count; goal++)
        set_pair(pairs, goal * count + goal, PB_ARRIVED);
}

typedef struct part {
    uint64_t count;
    const uint8_t *ready; /* or NULL, if it is made in place */
} part;

static void list_view(const pb_mesh_view *view, part *parts) {
    const pb_mesh_cells *cells = &view->cells;
    parts[PB_MESH_META] = (part){PB_MESH_FIELD_COUNT, NULL};
    parts[PB_MESH_VERTICES] = (part){2 * (uint64_t)view->vertex_count, view->vertices};
    parts[PB_MESH_HEIGHTS] = (part){view->up == PB_UP_FLAT ? 0 : view->vertex_count, view->heights};
    parts[PB_MESH_TRIANGLES] =
        (part){(uint64_t)view->triangle_count * PB_TRIANGLE_BYTES / 4, view->triangles};
    parts[PB_MESH_CELL_FIRST] = (part){(uint64_t)cells->columns * cells->rows + 1, cells->first};
    parts[PB_MESH_CELL_TRIANGLES] = (part){cells->entries, cells->triangles};
}

pb_status pb_mesh_image_make(const pb_mesh *mesh, const pb_mesh_layout *layout,
                             const pb_move_changes *changes, const pb_mesh_bake_options *options,
                             size_t most_bytes, pb_mesh_image *image, pb_error *error) {
    const pb_mesh_view *view = &layout->view;
    uint64_t triangles = view->triangle_count, pair_bytes = (triangles * triangles + 3) / 4;
    bool runs = options->coding ? options->coding == PB_MESH_CODING_RUNS
                                : 4 * (changes->count + triangles + 1) < pair_bytes;
    if (runs && changes->count > UINT32_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "the table has %" PRIu64 " runs; the limit is 2^32 - 1",
                       changes->count);
    part parts[PB_MESH_SECTION_COUNT] = {
        [PB_MESH_PAIRS] = {runs ? 0 : pair_bytes, NULL},
        [PB_MESH_ROWS] = {runs ? triangles + 1 : 0, NULL},
        [PB_MESH_RUNS] = {runs ? changes->count : 0, NULL},
    };
    list_view(view, parts);
    unsigned count = layout->whole ? PB_MESH_SECTION_COUNT : PB_MESH_FLOOR;
    if (layout->whole)
        list_view(&layout->floor.view, parts + PB_MESH_FLOOR);
    pb_written_section sections[PB_MESH_SECTION_COUNT];
    uint64_t size = PB_FRONT_BYTES(count);
    for (unsigned id = 0; id < count; id++) {
        unsigned width = pb_mesh_section_width(id);
        sections[id] = (pb_written_section){.tag = pb_mesh_section_tag(id),
                                            .offset = size,
                                            .width = width,
                                            .bytes = parts[id].count * width};
        size += pb_padded_bytes(sections[id].bytes);
    }
    uint8_t *bytes = size <= most_bytes ? calloc((size_t)size, 1) : NULL;
    if (!bytes)
        return pb_fail(error, PB_ERR_MEMORY, "out of memory for a table of %" PRIu64 " bytes",
                       size);

    pb_mesh_coding coding = runs ? PB_MESH_CODING_RUNS : PB_MESH_CODING_PAIRS;
    put_meta(bytes + sections[PB_MESH_META].offset, &mesh->info, view, coding,
             options->radius + 0.0);
    if (layout->whole)
        put_meta(bytes + sections[PB_MESH_FLOOR].offset, &(pb_mesh_info){0}, &layout->floor.view,
                 coding, 0);
    if (runs)
        put_runs(changes, view->triangle_count, bytes + sections[PB_MESH_ROWS].offset,
                 bytes + sections[PB_MESH_RUNS].offset);
    else
        put_pairs(changes, view, bytes + sections[PB_MESH_PAIRS].offset);
    for (unsigned id = 0; id < count; id++) {
        size_t length = (size_t)sections[id].bytes;
        if (parts[id].ready)
            memcpy(bytes + sections[id].offset, parts[id].ready, length);
        sections[id].crc =
            pb_crc32c(0, bytes + sections[id].offset, (size_t)pb_padded_bytes(length));
    }
    pb_put_table_front(bytes, sections, count, size);
    *image = (pb_mesh_image){bytes, (size_t)size};
    return PB_OK;
}
