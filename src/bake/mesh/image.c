/* Lays a mesh out as a table, with its labels or its coded moves. */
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

static void list_labels(const pb_mesh_labelling *labels, part *parts) {
    const pb_mesh_sight *sight = &labels->graph.sight;
    uint64_t triangles = labels->graph.view->triangle_count;
    parts[PB_MESH_NODES] = (part){(uint64_t)sight->node_count * PB_NODE_BYTES / 8, sight->nodes};
    parts[PB_MESH_LINK_COSTS] = (part){sight->link_count, sight->link_costs};
    parts[PB_MESH_AREA_COSTS] = (part){sight->area_costs ? triangles : 0, sight->area_costs};
    parts[PB_MESH_FIRST_WEDGE] = (part){triangles + 1, sight->first_wedge};
    parts[PB_MESH_WEDGES] =
        (part){(uint64_t)sight->wedge_count * PB_WEDGE_BYTES / 4, sight->wedges};
    parts[PB_MESH_FIRST_ENTRY] = (part){labels->first.count, labels->first.items};
    parts[PB_MESH_HUBS] = (part){2 * (uint64_t)labels->hubs.count, labels->hubs.items};
    parts[PB_MESH_STEPS] = (part){2 * (uint64_t)labels->steps.count, labels->steps.items};
}

/* Returns the coding. */
static pb_mesh_coding list_moves(const pb_mesh_contents *contents, part *parts) {
    uint64_t triangles = contents->layout.view.triangle_count, runs = contents->changes.count;
    uint64_t pair_bytes = (triangles * triangles + 3) / 4;
    if (contents->options.coding ? contents->options.coding == PB_MESH_CODING_PAIRS
                                 : 4 * (runs + triangles + 1) >= pair_bytes) {
        parts[PB_MESH_PAIRS].count = pair_bytes;
        return PB_MESH_CODING_PAIRS;
    }
    parts[PB_MESH_ROWS].count = triangles + 1;
    parts[PB_MESH_RUNS].count = runs;
    return PB_MESH_CODING_RUNS;
}

/* Returns the table's size. */
static uint64_t place_sections(const part *parts, unsigned count, pb_written_section *sections) {
    uint64_t size = PB_FRONT_BYTES(count);
    for (unsigned id = 0; id < count; id++) {
        unsigned width = pb_mesh_section_width(id);
        sections[id] = (pb_written_section){.tag = pb_mesh_section_tag(id),
                                            .offset = size,
                                            .width = width,
                                            .bytes = parts[id].count * width};
        size += pb_padded_bytes(sections[id].bytes);
    }
    return size;
}

static void put_unready(const pb_mesh_contents *contents, pb_mesh_coding coding,
                        const pb_written_section *sections, uint8_t *bytes) {
    const pb_mesh_layout *layout = &contents->layout;
    put_meta(bytes + sections[PB_MESH_META].offset, &contents->mesh->info, &layout->view, coding,
             contents->options.radius + 0.0);
    if (layout->whole)
        put_meta(bytes + sections[PB_MESH_FLOOR].offset, &(pb_mesh_info){0}, &layout->floor.view,
                 coding, 0);
    if (coding == PB_MESH_CODING_RUNS)
        put_runs(&contents->changes, layout->view.triangle_count,
                 bytes + sections[PB_MESH_ROWS].offset, bytes + sections[PB_MESH_RUNS].offset);
    if (coding == PB_MESH_CODING_PAIRS)
        put_pairs(&contents->changes, &layout->view, bytes + sections[PB_MESH_PAIRS].offset);
}

pb_status pb_mesh_image_make(const pb_mesh_contents *contents, size_t most_bytes,
                             pb_mesh_image *image, pb_error *error) {
    part parts[PB_MESH_SECTION_COUNT] = {{0}};
    pb_mesh_coding coding = PB_MESH_CODING_LABELS;
    unsigned count = PB_MESH_SECTION_COUNT;
    list_view(&contents->layout.view, parts);
    if (contents->layout.whole)
        list_view(&contents->layout.floor.view, parts + PB_MESH_FLOOR);
    if (contents->options.method == PB_TABLE_CORNERS) {
        list_labels(&contents->labels, parts);
    } else {
        coding = list_moves(contents, parts);
        count = contents->layout.whole ? PB_MESH_NODES : PB_MESH_FLOOR;
    }
    if (parts[PB_MESH_RUNS].count > UINT32_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "the table has %" PRIu64 " runs; the limit is 2^32 - 1",
                       parts[PB_MESH_RUNS].count);
    pb_written_section sections[PB_MESH_SECTION_COUNT];
    uint64_t size = place_sections(parts, count, sections);
    if (contents->options.max_size && size > contents->options.max_size)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the table has %" PRIu64 " bytes, and `max_size` is %" PRIu64, size,
                       contents->options.max_size);
    uint8_t *bytes = size <= most_bytes ? calloc((size_t)size, 1) : NULL;
    if (!bytes)
        return pb_fail(error, PB_ERR_MEMORY, "out of memory for a table of %" PRIu64 " bytes",
                       size);
    put_unready(contents, coding, sections, bytes);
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
