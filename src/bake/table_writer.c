/* Writes a table: its sections in turn, and last the header. */
#include "bake/table_writer.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "engine/scratch.h"

static pb_status extend(pb_table_writer *writer, uint64_t bytes) {
    writer->size += bytes;
    if (writer->file || writer->size <= writer->capacity)
        return PB_OK;
    size_t capacity = (size_t)(writer->size + writer->size / 4);
    bool grown = writer->size <= SIZE_MAX / 2 &&
                 PB_RESERVE_EXACT(writer->memory, writer->capacity, capacity);
    return grown ? PB_OK : PB_ERR_MEMORY;
}

pb_status pb_start_table(pb_table_writer *writer, unsigned sections) {
    return extend(writer, PB_FRONT_BYTES(sections));
}

pb_status pb_write_at(pb_worker *worker, const pb_table_writer *writer, uint64_t offset,
                      const void *bytes, size_t size) {
    if (!size)
        return PB_OK;
    if (!writer->file) {
        memcpy(writer->memory + offset, bytes, size);
        return PB_OK;
    }
    pb_error error;
    pb_status status = pb_output_write_at(writer->file, offset, bytes, size, &error);
    return status == PB_OK ? PB_OK : pb_worker_fail(worker, status, error.message);
}

pb_written_section *pb_begin_section(pb_table_writer *writer, const char *tag, unsigned width) {
    pb_written_section *section = &writer->sections[writer->section_count++];
    *section = (pb_written_section){.tag = tag, .offset = writer->size, .width = width};
    return section;
}

static pb_written_section *last_section(pb_table_writer *writer) {
    return &writer->sections[writer->section_count - 1];
}

pb_status pb_extend_section(pb_table_writer *writer, uint64_t size, uint32_t crc) {
    pb_written_section *section = last_section(writer);
    section->crc = pb_crc32c_join(section->crc, crc, (size_t)size);
    section->bytes += size;
    return extend(writer, size);
}

pb_status pb_append_section(pb_worker *worker, pb_table_writer *writer, const void *bytes,
                            size_t size) {
    if (!size)
        return PB_OK;
    double start = pb_now();
    pb_written_section *section = last_section(writer);
    section->crc = pb_crc32c(section->crc, bytes, size);
    section->bytes += size;
    pb_status status = extend(writer, size);
    if (status == PB_OK)
        status = pb_write_at(worker, writer, writer->size - size, bytes, size);
    writer->seconds += pb_now() - start;
    return status;
}

pb_status pb_end_section(pb_worker *worker, pb_table_writer *writer) {
    static const uint8_t zeros[PB_SECTION_ALIGNMENT];
    size_t padding = (size_t)(pb_padded_bytes(writer->size) - writer->size);
    pb_status status = pb_append_section(worker, writer, zeros, padding);
    last_section(writer)->bytes -= padding;
    return status;
}

pb_status pb_write_section(pb_worker *worker, pb_table_writer *writer, const char *tag,
                           unsigned width, const void *bytes, uint64_t count) {
    pb_begin_section(writer, tag, width);
    pb_status status = pb_append_section(worker, writer, bytes, (size_t)(count * width));
    return status == PB_OK ? pb_end_section(worker, writer) : status;
}

static pb_item_list measure(unsigned least_width, pb_item_lister *lister, const void *context,
                            unsigned which) {
    pb_item_list list = {.width = least_width};
    lister(&list, context, which);
    while (list.width < 8 && list.all_bits >> 8 * list.width)
        list.width *= 2;
    return list;
}

uint64_t pb_measure_items(unsigned least_width, pb_item_lister *lister, const void *context,
                          unsigned which) {
    pb_item_list list = measure(least_width, lister, context, which);
    return pb_padded_bytes(list.count * list.width);
}

pb_status pb_write_items(pb_worker *worker, pb_table_writer *writer, const char *tag,
                         unsigned least_width, pb_item_lister *lister, const void *context,
                         unsigned which) {
    double start = pb_now();
    pb_item_list measured = measure(least_width, lister, context, which);
    pb_item_list list = {.width = measured.width};
    size_t mark = pb_scratch_mark(worker);
    list.bytes = pb_scratch(worker, (size_t)measured.count + 1, list.width);
    if (!list.bytes)
        return PB_ERR_MEMORY;
    lister(&list, context, which);
    writer->seconds += pb_now() - start;
    pb_status status = pb_write_section(worker, writer, tag, list.width, list.bytes, list.count);
    pb_scratch_rewind(worker, mark);
    return status;
}

pb_status pb_finish_table(pb_worker *worker, pb_table_writer *writer) {
    uint8_t front[PB_FRONT_BYTES(PB_MAX_SECTIONS)] = {0};
    pb_put_table_front(front, writer->sections, writer->section_count, writer->size);
    return pb_write_at(worker, writer, 0, front, PB_FRONT_BYTES(writer->section_count));
}
