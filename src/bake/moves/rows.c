/* Turns a block's runs of symbols into runs of moves, and packs them. */
#include "bake/moves/rows.h"

#include <stdlib.h>

#include "bake/moves/fragment.h"
#include "base/crc32c.h"
#include "base/hash_table.h"
#include "engine/scratch.h"
#include "kernels/heading.h"
#include "runtime/moves/view.h"

enum { SLOTS = 2 * PB_BLOCK_ROWS };

pb_row_coding pb_choose_coding(const pb_map *map, bool packed) {
    uint32_t most_arcs = 0;
    for (pb_site site = 0; map->first_arc && site < map->layout.sites; site++) {
        uint32_t arcs = map->first_arc[site + 1] - map->first_arc[site];
        most_arcs = arcs > most_arcs ? arcs : most_arcs;
    }
    bool headed = packed && pb_has_small_cells(map) && !map->first_arc;
    unsigned move_bits = pb_bits_for(most_arcs + (map->directions ? PB_DIRECTIONS : 0) + headed),
             bits = move_bits + pb_bits_for(map->nodes);
    if (!packed)
        return (pb_row_coding){PB_CODING_RUNS, move_bits, bits <= 32 ? 32 : 64, false};
    return (pb_row_coding){headed ? PB_CODING_HEADED : PB_CODING_PACKED, move_bits, bits, headed};
}

/* Lists one row's runs, each as its first target and then its move. */
typedef struct row_lister {
    const pb_row_maker *maker;
    pb_joined joined;
    uint32_t selector_shift; /* from a selector's source number to its number in the block */
    uint64_t *next;
    uint32_t last_move;
} row_lister;

/* The last of the runs from `low` to `high` that starts at or before `rank`. */
static size_t run_over(const uint64_t *runs, size_t low, size_t high, uint32_t rank) {
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(runs[middle] >> PB_SYMBOL_BITS <= rank ? &low : &high) = middle;
    }
    return low;
}

/* Lists a source's runs for the targets from `begin` to `end`. Where its move is to a selector, the
 * selector's runs take its place. */
static void list_through_selectors(row_lister *list, uint32_t source, uint32_t number,
                                   uint32_t begin, uint32_t end) {
    const pb_root_graph *root = list->maker->root;
    const uint32_t *arcs = root->graph.lanes.out.first + source;
    const uint64_t *runs = list->joined.runs;
    size_t last = list->joined.first[number + 1];
    for (size_t at = run_over(runs, list->joined.first[number], last, begin); begin < end; at++) {
        uint32_t stop = at + 1 < last && runs[at + 1] >> PB_SYMBOL_BITS < end
                            ? (uint32_t)(runs[at + 1] >> PB_SYMBOL_BITS)
                            : end;
        uint32_t arc = arcs[0] + (uint32_t)__builtin_ctzll(runs[at]),
                 move = arc < arcs[1] ? root->move_of_arc[arc] : 0;
        if (move & PB_SELECTOR) {
            move &= ~PB_SELECTOR;
            list_through_selectors(list, move, move - list->selector_shift, begin, stop);
        } else if (move != list->last_move) {
            *list->next++ = (uint64_t)begin << list->maker->coding.move_bits | move;
            list->last_move = move;
        }
        begin = stop;
    }
}

/* The heading comes first, since neighbours' rows are then more often the same. Of tied moves the
 * lowest is taken, which is a straight one. */
static void list_directly(row_lister *list, uint32_t number) {
    const pb_row_coding coding = list->maker->coding;
    for (size_t at = list->joined.first[number], last = list->joined.first[number + 1]; at < last;
         at++) {
        uint64_t run = list->joined.runs[at];
        uint32_t symbol = coding.headed && run & PB_HEADING_BIT
                              ? PB_HEADING_SYMBOL
                              : (uint32_t)__builtin_ctzll(run) % PB_DIRECTIONS;
        *list->next++ = run >> PB_SYMBOL_BITS << coding.move_bits | symbol;
    }
}

/* Writes up to eight bytes past the row, whose length it returns. */
static size_t pack(const uint64_t *runs, size_t count, unsigned bits, uint8_t *bytes) {
    uint8_t *next = bytes;
    uint64_t pending = 0;
    unsigned held = 0;
    for (size_t at = 0; at < count; at++) {
        pending |= runs[at] << held;
        pb_put64(next, pending);
        held += bits;
        next += held / 8;
        pending = held < 64 ? pending >> held / 8 * 8 : 0;
        held %= 8;
    }
    return (size_t)(next - bytes) + (held != 0);
}

/* The distinct rows of a block so far. Each ends where the next begins. */
typedef struct known_rows {
    pb_hash_slot slots[SLOTS];
    size_t offsets[PB_BLOCK_ROWS + 1];
    uint32_t count;
} known_rows;

/* The offset of an earlier row that is the same as this one, or else its own. */
static size_t share_row(known_rows *known, const uint8_t *bytes, size_t offset, size_t size) {
    pb_lookup lookup = pb_hash_table_find(&(pb_hash_table){known->slots, SLOTS},
                                          pb_crc32c(0, bytes + offset, size));
    while (pb_lookup_next(&lookup)) {
        const size_t *row = &known->offsets[lookup.item];
        if (row[1] - row[0] == size && memcmp(bytes + row[0], bytes + offset, size) == 0)
            return row[0];
    }
    pb_lookup_add(&lookup, known->count);
    known->offsets[known->count] = offset;
    known->offsets[++known->count] = offset + size;
    return offset;
}

/* Returns the row's place. */
static uint64_t add_row(const pb_row_coding *coding, uint64_t *runs, size_t count,
                        known_rows *known, pb_row_block *block) {
    size_t offset = block->size;
    block->runs += count;
    if (coding->coding == PB_CODING_RUNS) {
        block->size += pack(runs, count, coding->run_bits, block->bytes + offset);
        return (uint64_t)offset / (coding->run_bits / 8) << PB_ROW_LENGTH_BITS | (count - 1);
    }
    runs[0] |= (uint64_t)(count - 1) << coding->move_bits;
    size_t size = pack(runs, count, coding->run_bits, block->bytes + offset),
           place = size ? share_row(known, block->bytes, offset, size) : offset;
    block->size += place == offset ? size : 0;
    return place;
}

pb_status pb_make_rows(pb_worker *worker, const pb_row_maker *maker, uint32_t begin, uint32_t end,
                       const pb_slice *slices, pb_row_block *block) {
    const pb_root_graph *root = maker->root;
    uint32_t rows = end - begin, first_selector = root ? pb_first_selector(root, begin) : 0,
             sources = rows + (root ? pb_first_selector(root, end) - first_selector : 0);
    row_lister list = {maker, .selector_shift = first_selector - rows};
    pb_status status = pb_join_block(worker, maker->pieces, slices, sources, &list.joined);
    if (status == PB_ERR_DAMAGED)
        return pb_worker_fail(worker, status, "a baked piece contradicts itself; bake it again");
    if (status != PB_OK)
        return status;
    /* Every run starts where one of the source's or of its selectors' does. */
    size_t most = list.joined.first[sources];
    uint64_t *runs = PB_TAKE(worker, uint64_t, most);
    known_rows *known = PB_TAKE_ZEROED(worker, known_rows, 1);
    block->bytes = malloc(most * ((maker->coding.run_bits + 7) / 8) + sizeof(uint64_t));
    if (!runs || !known || !block->bytes)
        return PB_ERR_MEMORY;

    for (uint32_t number = 0; number < rows; number++) {
        list.next = runs;
        list.last_move = PB_SELECTOR;
        if (root)
            list_through_selectors(&list, begin + number, number, 0, root->ranks);
        else
            list_directly(&list, number);
        maker->places[begin + number] =
            add_row(&maker->coding, runs, (size_t)(list.next - runs), known, block);
    }
    return PB_OK;
}

void pb_place_rows(const pb_row_maker *maker, uint32_t begin, uint32_t end, uint64_t offset) {
    if (maker->coding.coding == PB_CODING_RUNS)
        offset = offset / (maker->coding.run_bits / 8) << PB_ROW_LENGTH_BITS;
    for (uint32_t rank = begin; rank < end; rank++)
        maker->places[rank] += offset;
}
