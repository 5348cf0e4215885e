/* Writes a table. The rows go first, a wave of blocks at a time, so that they are never all in
 * memory twice; the header goes last, when the sizes and checksums are known. */
#include "bake/table_writer.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "engine/scratch.h"

enum {
    BLOCK_ROWS = 512,
    BLOCKS_PER_WORKER = 16, /* in a wave */
    FRONT_BYTES = PB_HEADER_BYTES + PB_SECTION_COUNT * PB_ENTRY_BYTES,
};

typedef struct placed_block {
    pb_row_block rows;
    uint64_t offset;
    uint32_t crc;
} placed_block;

typedef struct wave {
    pb_table_writer *writer;
    const pb_row_maker *maker;
    uint32_t first_rank;
    placed_block *blocks;
} wave;

/* Adds room at the table's end. */
static pb_status extend(pb_table_writer *writer, uint64_t bytes) {
    writer->size += bytes;
    if (writer->file || writer->size <= writer->capacity)
        return PB_OK;
    size_t capacity = (size_t)(writer->size + writer->size / 4);
    uint8_t *memory = writer->size <= SIZE_MAX / 2 ? realloc(writer->memory, capacity) : NULL;
    if (!memory)
        return PB_ERR_MEMORY;
    writer->memory = memory;
    writer->capacity = capacity;
    return PB_OK;
}

static pb_status write_at(pb_worker *worker, const pb_table_writer *writer, uint64_t offset,
                          const void *bytes, size_t size) {
    if (!writer->file) {
        memcpy(writer->memory + offset, bytes, size);
        return PB_OK;
    }
    pb_error error;
    pb_status status = pb_output_write_at(writer->file, offset, bytes, size, &error);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

static pb_status append(pb_worker *worker, pb_table_writer *writer, pb_written_section *section,
                        const void *bytes, size_t size) {
    section->crc = pb_crc32c(section->crc, bytes, size);
    pb_status status = extend(writer, size);
    return status == PB_OK && size ? write_at(worker, writer, writer->size - size, bytes, size)
                                   : status;
}

static pb_status make_block(pb_worker *worker, size_t begin, size_t end, void *context) {
    const wave *w = context;
    placed_block *block = &w->blocks[begin / BLOCK_ROWS];
    pb_status status = pb_make_rows(worker, w->maker, w->first_rank + (uint32_t)begin,
                                    w->first_rank + (uint32_t)end, &block->rows);
    if (status != PB_OK)
        return status;
    block->crc = pb_crc32c(0, block->rows.bytes, block->rows.size);
    return pb_advance(worker, end - begin);
}

static pb_status write_blocks(pb_worker *worker, size_t begin, size_t end, void *context) {
    const wave *w = context;
    pb_status status = PB_OK;
    for (const placed_block *block = w->blocks + begin; block < w->blocks + end && status == PB_OK;
         block++)
        status = write_at(worker, w->writer, block->offset, block->rows.bytes, block->rows.size);
    return status;
}

static pb_status write_wave(pb_worker *worker, wave *w, uint32_t rows) {
    pb_written_section *runs = &w->writer->sections[PB_SECTION_RUNS];
    size_t blocks = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
    memset(w->blocks, 0, blocks * sizeof *w->blocks);
    pb_status status = pb_for(worker, rows, BLOCK_ROWS, make_block, w);
    double start = pb_now();
    for (placed_block *block = w->blocks; block < w->blocks + blocks && status == PB_OK; block++) {
        block->offset = w->writer->size;
        runs->crc = pb_crc32c_join(runs->crc, block->crc, block->rows.size);
        uint32_t first = (uint32_t)(block - w->blocks) * BLOCK_ROWS;
        for (uint32_t row = first; row < first + BLOCK_ROWS && row < rows; row++)
            w->maker->row_ends[w->first_rank + row] += runs->count;
        runs->count += block->rows.size / runs->width;
        status = extend(w->writer, block->rows.size);
    }
    if (status == PB_OK)
        status = pb_for(worker, blocks, 1, write_blocks, w);
    for (size_t block = 0; block < blocks; block++)
        free(w->blocks[block].rows.bytes);
    w->writer->seconds += pb_now() - start;
    return status;
}

static pb_status write_runs(pb_worker *worker, pb_table_writer *writer, const pb_row_maker *maker,
                            unsigned workers) {
    pb_written_section *runs = &writer->sections[PB_SECTION_RUNS];
    *runs = (pb_written_section){.offset = writer->size, .width = maker->run_bytes};
    uint32_t ranks = maker->root->ranks, wave_rows = workers * BLOCKS_PER_WORKER * BLOCK_ROWS;
    wave w = {writer, maker, 0, PB_TAKE(worker, placed_block, wave_rows / BLOCK_ROWS)};
    pb_status status = w.blocks ? PB_OK : PB_ERR_MEMORY;
    pb_begin_stage(worker, "writing", ranks);
    for (; w.first_rank < ranks && status == PB_OK; w.first_rank += wave_rows)
        status = write_wave(worker, &w,
                            ranks - w.first_rank < wave_rows ? ranks - w.first_rank : wave_rows);
    static const uint8_t padding[PB_SECTION_ALIGNMENT];
    return status == PB_OK ? append(worker, writer, runs, padding,
                                    (size_t)(pb_padded_bytes(writer->size) - writer->size))
                           : status;
}

static pb_status write_front(pb_worker *worker, const pb_table_writer *writer) {
    uint8_t front[FRONT_BYTES] = PB_TABLE_MAGIC, *directory = front + PB_HEADER_BYTES;
    for (pb_section_id id = 0; id < PB_SECTION_COUNT; id++) {
        uint8_t *entry = directory + id * PB_ENTRY_BYTES;
        const pb_written_section *section = &writer->sections[id];
        memcpy(entry, pb_section_tag(id), PB_ENTRY_FLAGS);
        pb_put64(entry + PB_ENTRY_OFFSET, section->offset);
        pb_put64(entry + PB_ENTRY_COUNT, section->count);
        pb_put32(entry + PB_ENTRY_WIDTH, section->width);
        pb_put32(entry + PB_ENTRY_CRC, section->crc);
    }
    pb_put32(front + PB_HEADER_VERSION, PB_TABLE_VERSION);
    pb_put32(front + PB_HEADER_SECTIONS, PB_SECTION_COUNT);
    pb_put64(front + PB_HEADER_FILE_BYTES, writer->size);
    pb_put32(front + PB_HEADER_DIRECTORY_CRC,
             pb_crc32c(0, directory, FRONT_BYTES - PB_HEADER_BYTES));
    pb_put32(front + PB_HEADER_CRC, pb_crc32c(0, front, PB_HEADER_CRC));
    return write_at(worker, writer, 0, front, sizeof front);
}

pb_status pb_write_table(pb_worker *worker, pb_table_writer *writer,
                         const pb_table_subject *subject, const pb_row_maker *rows,
                         unsigned workers) {
    pb_status status = extend(writer, FRONT_BYTES);
    if (status == PB_OK)
        status = write_runs(worker, writer, rows, workers);
    double start = pb_now();
    for (pb_section_id id = PB_SECTION_RUNS + 1; id < PB_SECTION_COUNT && status == PB_OK; id++) {
        size_t mark = pb_scratch_mark(worker);
        pb_section_image image;
        status = pb_make_section(worker, subject, rows, id, &image);
        if (status != PB_OK)
            break;
        writer->sections[id] = (pb_written_section){writer->size, image.count, image.width, 0};
        status = append(worker, writer, &writer->sections[id], image.bytes,
                        (size_t)pb_padded_bytes(image.count * image.width));
        pb_scratch_rewind(worker, mark);
    }
    if (status == PB_OK)
        status = write_front(worker, writer);
    writer->seconds += pb_now() - start;
    return status;
}
