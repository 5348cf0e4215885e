/* Gathers each source's stretches from the sheets, folds them, and turns them into runs. */
#include "bake/rows.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "engine/scratch.h"

/* The folded stretches of a range of sources. Each has at least one, and its first starts at 0. */
typedef struct folded {
    uint32_t begin;
    size_t *first; /* by source from `begin`, and one more */
    pb_stretch *stretches;
} folded;

typedef struct row_writer {
    const pb_row_maker *maker;
    const folded *selectors;
    uint8_t *next;
    uint32_t last_move;
} row_writer;

static void list_sheets(const pb_region *region, pb_row_maker *maker) {
    for (const pb_sheet *sheet = region->sheets; sheet; sheet = sheet->next) {
        if (maker->sheets)
            maker->sheets[maker->sheet_count] = sheet;
        maker->sheet_count++;
    }
    for (int half = 0; region->halves && half < 2; half++)
        list_sheets(&region->halves[half], maker);
}

/* Enough to number `count` things. */
static unsigned bits_for(uint32_t count) {
    return count > 1 ? 32 - (unsigned)__builtin_clz(count - 1) : 0;
}

pb_status pb_row_maker_open(pb_worker *worker, const pb_root_graph *root, const pb_region *region,
                            pb_row_maker *maker) {
    *maker = (pb_row_maker){.root = root, .move_bits = bits_for(root->most_moves)};
    maker->run_bytes = maker->move_bits + bits_for(root->ranks) <= 32 ? 4 : 8;
    list_sheets(region, maker);
    maker->sheets = PB_TAKE(worker, const pb_sheet *, maker->sheet_count);
    maker->row_ends = PB_TAKE(worker, uint64_t, root->ranks);
    if (!maker->sheets || !maker->row_ends)
        return PB_ERR_MEMORY;
    maker->sheet_count = 0;
    list_sheets(region, maker);
    return PB_OK;
}

/* Folds in place. `to` lies before `from`, so there is room for the run that an empty row gets. */
static size_t fold_row(pb_stretch *stretches, size_t to, size_t from, size_t end) {
    pb_stretch open = PB_ANY_MOVE;
    for (; from < end; from++) {
        pb_stretch next = stretches[from];
        stretches[to] = open;
        to += pb_fold_stretch(&open, next);
    }
    stretches[to] = open;
    return to + 1;
}

static pb_status gather(pb_worker *worker, const pb_row_maker *maker, uint32_t begin, uint32_t end,
                        folded *rows) {
    size_t sheets = begin < end ? maker->sheet_count : 0;
    uint32_t count = end - begin, *starts = PB_TAKE(worker, uint32_t, sheets);
    size_t *first = PB_TAKE(worker, size_t, count + 1),
           *next = PB_TAKE_ZEROED(worker, size_t, count);
    if (!starts || !first || !next)
        return PB_ERR_MEMORY;
    for (size_t s = 0; s < sheets; s++) {
        const pb_sheet *sheet = maker->sheets[s];
        starts[s] = pb_count_below(sheet->sources, sheet->count, begin);
        for (uint32_t at = starts[s]; at < sheet->count && sheet->sources[at] < end; at++)
            next[sheet->sources[at] - begin] += sheet->first[at + 1] - sheet->first[at];
    }
    size_t total = 0;
    for (uint32_t row = 0; row < count; row++) {
        first[row] = total + 1;
        total += next[row] + 1;
        next[row] = first[row];
    }
    pb_stretch *stretches = PB_TAKE(worker, pb_stretch, total);
    if (!stretches)
        return PB_ERR_MEMORY;
    for (size_t s = 0; s < sheets; s++) {
        const pb_sheet sheet = *maker->sheets[s];
        for (uint32_t at = starts[s]; at < sheet.count && sheet.sources[at] < end; at++) {
            size_t *to = &next[sheet.sources[at] - begin],
                   length = sheet.first[at + 1] - sheet.first[at];
            memcpy(stretches + *to, sheet.stretches + sheet.first[at], length * sizeof *stretches);
            *to += length;
        }
    }
    size_t kept = 0;
    for (uint32_t row = 0; row < count; row++) {
        size_t from = first[row];
        first[row] = kept;
        kept = fold_row(stretches, kept, from, next[row]);
    }
    first[count] = kept;
    *rows = (folded){begin, first, stretches};
    return PB_OK;
}

static inline void write_run(row_writer *writer, uint32_t rank, uint32_t move) {
    pb_put_sized(writer->next, writer->maker->run_bytes,
                 (uint64_t)rank << writer->maker->move_bits | move);
    writer->next += writer->maker->run_bytes;
}

/* The last of the stretches from `low` to `high` that starts at or before `rank`. */
static size_t stretch_over(const pb_stretch *stretches, size_t low, size_t high, uint32_t rank) {
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(stretches[middle] >> 8 <= rank ? &low : &high) = middle;
    }
    return low;
}

/* Writes a source's runs for the targets from `begin` to `end`. Where its move is to a selector,
 * the selector's runs take its place. */
static void write_through_selectors(row_writer *writer, const folded *rows, uint32_t source,
                                    uint32_t begin, uint32_t end) {
    const pb_root_graph *root = writer->maker->root;
    const uint32_t *arcs = root->graph.lanes.out.first + source;
    size_t last = rows->first[source - rows->begin + 1];
    for (size_t at = stretch_over(rows->stretches, rows->first[source - rows->begin], last, begin);
         begin < end; at++) {
        uint32_t stop = at + 1 < last && rows->stretches[at + 1] >> 8 < end
                            ? rows->stretches[at + 1] >> 8
                            : end;
        uint32_t move =
            arcs[0] < arcs[1]
                ? root->move_of_arc[arcs[0] + (uint32_t)__builtin_ctz(rows->stretches[at])]
                : 0;
        if (move & PB_SELECTOR) {
            write_through_selectors(writer, writer->selectors, move & ~PB_SELECTOR, begin, stop);
        } else if (move != writer->last_move) {
            write_run(writer, begin, move);
            writer->last_move = move;
        }
        begin = stop;
    }
}

pb_status pb_make_rows(pb_worker *worker, const pb_row_maker *maker, uint32_t begin, uint32_t end,
                       pb_row_block *block) {
    const pb_root_graph *root = maker->root;
    uint32_t first_selector = pb_first_selector(root, begin),
             selector_end = pb_first_selector(root, end);
    folded rows, selectors;
    pb_status status = gather(worker, maker, begin, end, &rows);
    if (status == PB_OK)
        status = gather(worker, maker, first_selector, selector_end, &selectors);
    if (status != PB_OK)
        return status;
    /* Every run starts where a stretch of the source or of one of its selectors does. */
    size_t most = rows.first[end - begin] + selectors.first[selector_end - first_selector];
    block->bytes = malloc(most * maker->run_bytes);
    if (!block->bytes)
        return PB_ERR_MEMORY;

    const pb_row_maker local = *maker;
    row_writer writer = {&local, &selectors, block->bytes, 0};
    for (uint32_t rank = begin; rank < end; rank++) {
        writer.last_move = PB_SELECTOR;
        /* Of tied moves the lowest is taken: on a grid, a straight one. */
        if (root->move_of_arc)
            write_through_selectors(&writer, &rows, rank, 0, root->ranks);
        else
            for (size_t at = rows.first[rank - begin], last = rows.first[rank - begin + 1];
                 at < last; at++)
                write_run(&writer, rows.stretches[at] >> 8,
                          (uint32_t)__builtin_ctz(rows.stretches[at]));
        maker->row_ends[rank] = (uint64_t)(writer.next - block->bytes) / maker->run_bytes;
    }
    block->size = (size_t)(writer.next - block->bytes);
    return PB_OK;
}
