/* Writes a table: its sections in turn, and last the header. */
#include "bake/table_writer.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/crc32c.h"
#include "engine/scratch.h"

enum { CHUNK_BYTES = 1 << 19 };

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

typedef struct chunks {
    const pb_table_writer *writer;
    const uint8_t *bytes;
    uint64_t offset;
    uint32_t *crcs;
} chunks;

static pb_status write_chunk(pb_worker *worker, size_t begin, size_t end, void *context) {
    const chunks *work = context;
    work->crcs[begin / CHUNK_BYTES] = pb_crc32c(0, work->bytes + begin, end - begin);
    pb_status status =
        pb_write_at(worker, work->writer, work->offset + begin, work->bytes + begin, end - begin);
    return status == PB_OK && work->writer->shows_progress ? pb_advance(worker, end - begin)
                                                           : status;
}

pb_status pb_append_section(pb_worker *worker, pb_table_writer *writer, const void *bytes,
                            size_t size) {
    if (!size)
        return PB_OK;
    double start = pb_now();
    size_t mark = pb_scratch_mark(worker);
    pb_written_section *section = last_section(writer);
    chunks work = {writer, bytes, writer->size, PB_TAKE(worker, uint32_t, size / CHUNK_BYTES + 1)};
    section->bytes += size;
    pb_status status = work.crcs ? extend(writer, size) : PB_ERR_MEMORY;
    if (status == PB_OK)
        status = pb_for(worker, size, CHUNK_BYTES, write_chunk, &work);
    for (size_t at = 0; status == PB_OK && at < size; at += CHUNK_BYTES)
        section->crc = pb_crc32c_join(section->crc, work.crcs[at / CHUNK_BYTES],
                                      size - at < CHUNK_BYTES ? size - at : CHUNK_BYTES);
    pb_scratch_rewind(worker, mark);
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

static unsigned width_for(uint64_t all_bits, unsigned width) {
    while (width < 8 && all_bits >> 8 * width)
        width *= 2;
    return width;
}

uint64_t pb_measure_items(unsigned least_width, pb_item_lister *lister, const void *context,
                          unsigned which) {
    pb_item_list list = {.parts = 1};
    lister(&list, context, which);
    return pb_padded_bytes(list.count * width_for(list.all_bits, least_width));
}

typedef struct listing {
    pb_item_lister *lister;
    const void *context;
    unsigned which;
    pb_item_list parts[PB_MAX_ITEM_PARTS];
} listing;

static pb_status list_part(pb_worker *worker, size_t part, size_t end, void *context) {
    (void)worker, (void)end;
    listing *job = context;
    pb_item_list list = job->parts[part];
    job->lister(&list, job->context, job->which);
    job->parts[part] = list;
    return PB_OK;
}

pb_status pb_write_items_in_parts(pb_worker *worker, pb_table_writer *writer, const char *tag,
                                  unsigned least_width, pb_item_lister *lister, const void *context,
                                  unsigned which, unsigned parts) {
    double start = pb_now();
    listing job = {.lister = lister, .context = context, .which = which};
    for (unsigned part = 0; part < parts; part++)
        job.parts[part] = (pb_item_list){.part = part, .parts = parts};
    pb_status status = pb_for(worker, parts, 1, list_part, &job);
    uint64_t count = 0, all_bits = 0;
    for (pb_item_list *list = job.parts; list < job.parts + parts; list++) {
        count += list->count;
        list->count = count - list->count;
        all_bits |= list->all_bits;
    }
    unsigned width = width_for(all_bits, least_width);
    size_t mark = pb_scratch_mark(worker);
    uint8_t *bytes = pb_scratch(worker, (size_t)count + 1, width);
    if (!bytes)
        return PB_ERR_MEMORY;
    for (pb_item_list *list = job.parts; list < job.parts + parts; list++) {
        list->bytes = bytes;
        list->width = width;
    }
    if (status == PB_OK && count)
        status = pb_for(worker, parts, 1, list_part, &job);
    writer->seconds += pb_now() - start;
    if (status == PB_OK)
        status = pb_write_section(worker, writer, tag, width, bytes, count);
    pb_scratch_rewind(worker, mark);
    return status;
}

pb_status pb_write_items(pb_worker *worker, pb_table_writer *writer, const char *tag,
                         unsigned least_width, pb_item_lister *lister, const void *context,
                         unsigned which) {
    return pb_write_items_in_parts(worker, writer, tag, least_width, lister, context, which, 1);
}

pb_status pb_finish_table(pb_worker *worker, pb_table_writer *writer) {
    uint8_t front[PB_FRONT_BYTES(PB_MAX_SECTIONS)] = {0};
    pb_put_table_front(front, writer->sections, writer->section_count, writer->size);
    return pb_write_at(worker, writer, 0, front, PB_FRONT_BYTES(writer->section_count));
}
