/* Writes a table. The rows go first, and the header last, when the sizes and checksums are known.
 */
#include "bake/table_writer.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "engine/scratch.h"

enum { FRONT_BYTES = PB_FRONT_BYTES(PB_SECTION_COUNT) };

pb_status pb_extend_table(pb_table_writer *writer, uint64_t bytes) {
    writer->size += bytes;
    if (writer->file || writer->size <= writer->capacity)
        return PB_OK;
    size_t capacity = (size_t)(writer->size + writer->size / 4);
    bool grown = writer->size <= SIZE_MAX / 2 &&
                 PB_RESERVE_EXACT(writer->memory, writer->capacity, capacity);
    return grown ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_write_at(pb_worker *worker, const pb_table_writer *writer, uint64_t offset,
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
    pb_status status = pb_extend_table(writer, size);
    return status == PB_OK && size ? pb_write_at(worker, writer, writer->size - size, bytes, size)
                                   : status;
}

static pb_status write_runs(pb_worker *worker, pb_table_writer *writer,
                            const pb_table_subject *subject, const pb_memory_plan *memory) {
    const pb_row_coding *coding = &subject->rows->coding;
    pb_written_section *runs = &writer->sections[PB_SECTION_RUNS];
    *runs =
        (pb_written_section){.offset = writer->size,
                             .width = coding->coding == PB_CODING_RUNS ? coding->run_bits / 8 : 1};
    pb_status status = subject->store ? pb_write_rows(worker, writer, subject, memory) : PB_OK;
    static const uint8_t padding[PB_SECTION_ALIGNMENT];
    return status == PB_OK ? append(worker, writer, runs, padding,
                                    (size_t)(pb_padded_bytes(writer->size) - writer->size))
                           : status;
}

static pb_status write_front(pb_worker *worker, const pb_table_writer *writer) {
    uint8_t front[FRONT_BYTES] = {0};
    pb_put_table_front(front, writer->sections, PB_SECTION_COUNT, pb_section_tag, writer->size);
    return pb_write_at(worker, writer, 0, front, sizeof front);
}

pb_status pb_write_table(pb_worker *worker, pb_table_writer *writer,
                         const pb_table_subject *subject, const pb_memory_plan *memory) {
    pb_status status = pb_extend_table(writer, FRONT_BYTES);
    if (status == PB_OK)
        status = write_runs(worker, writer, subject, memory);
    double start = pb_now();
    for (pb_section_id id = PB_SECTION_RUNS + 1; id < PB_SECTION_COUNT && status == PB_OK; id++) {
        size_t mark = pb_scratch_mark(worker);
        pb_section_image image;
        status = pb_make_section(worker, subject, writer->runs, id, &image);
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
