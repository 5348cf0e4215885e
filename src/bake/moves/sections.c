/* Writes a table of first moves: its rows, their index, each node's rank, and then the map. */
#include "bake/moves/sections.h"
#include "bake/map_sections.h"
#include "engine/scratch.h"
#include "runtime/moves/view.h"

enum { RUNS, ROWS, RANK };

typedef struct row_index {
    const pb_row_source *source;
    const uint32_t *place_of_rank; /* in the rows; NULL if there are none */
} row_index;

static void list_places(pb_item_list *list, const void *context, unsigned which) {
    const row_index *index = context;
    const pb_row_source *source = index->source;
    const pb_map *map = source->job->map;
    size_t end = pb_part_end(list, map->layout.sites);
    for (size_t site = pb_part_begin(list, map->layout.sites); site < end; site++) {
        if (source->job->components.strong[site] == PB_NO_COMPONENT)
            continue;
        uint32_t rank = source->order->rank_of_site[site];
        pb_add_item(list, which == ROWS          ? source->rows->places[rank]
                          : index->place_of_rank ? index->place_of_rank[rank]
                                                 : rank);
    }
}

/* Each fragment says in what order its piece's targets stand in the rows. */
static uint32_t *find_places(pb_worker *worker, const pb_row_source *source) {
    const pb_pieces *pieces = source->rows->pieces;
    uint32_t *places = PB_TAKE(worker, uint32_t, source->job->map->nodes);
    for (uint32_t piece = 0; places && piece < pieces->count; piece++) {
        const uint8_t *order = source->store->fragments[piece].bytes + PB_FRAGMENT_ORDER;
        for (uint32_t at = 0, begin = pieces->begins[piece]; at < pb_piece_nodes(pieces, piece);
             at++)
            places[begin + pb_get_word(order, at)] = begin + at;
    }
    return places;
}

pb_status pb_write_moves_table(pb_worker *worker, pb_table_writer *writer,
                               const pb_row_source *source, uint64_t *runs) {
    const pb_row_coding *coding = &source->rows->coding;
    bool plain = coding->coding == PB_CODING_RUNS;
    pb_status status = pb_start_map_table(source->job->map, pb_tag_count(PB_MOVES_TAGS), writer);
    pb_begin_section(writer, pb_tag_at(PB_MOVES_TAGS, RUNS), plain ? coding->run_bits / 8 : 1);
    if (status == PB_OK && source->store)
        status = pb_write_rows(worker, writer, source, runs);
    if (status == PB_OK)
        status = pb_end_section(worker, writer);
    if (status != PB_OK)
        return status;
    row_index index = {source, source->store ? find_places(worker, source) : NULL};
    if (source->store && !index.place_of_rank)
        return PB_ERR_MEMORY;
    for (unsigned id = ROWS; id <= RANK && status == PB_OK; id++)
        status = pb_write_items_in_parts(worker, writer, pb_tag_at(PB_MOVES_TAGS, id),
                                         id == RANK ? 1
                                         : plain    ? 8
                                                    : 4,
                                         list_places, &index, id,
                                         pb_parts_for(source->job->map->layout.sites));
    pb_table_coding described = {coding->coding, coding->move_bits, *runs};
    return status == PB_OK ? pb_finish_map_table(worker, source->job, described, writer) : status;
}
