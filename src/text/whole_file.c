/* Reads whole files, within a limit. */
#include "text/whole_file.h"

#include <errno.h>

#include "base/file_size.h"

pb_status pb_read_bytes(pb_text *file, uint64_t most, pb_list *bytes, pb_error *error) {
    enum { CHUNK = 1 << 18 };
    size_t wanted, got;
    do {
        wanted = most < CHUNK ? (size_t)most : CHUNK;
        char *room = pb_list_extend(bytes, wanted, 1);
        if (!room)
            return pb_fail_memory(error);
        got = fread(room, 1, wanted, file->file);
        bytes->count -= wanted - got;
        most -= got;
    } while (most && got == wanted);
    return ferror(file->file) ? pb_fail_errno(error, errno, file->path, "read") : PB_OK;
}

static pb_status check_size(const pb_text *file, uint64_t size, size_t limit, pb_error *error) {
    if (size <= limit)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_LIMIT, file->path, 0,
                      "the file is past the limit of %zu MiB for its format", limit >> 20);
}

pb_status pb_read_all_bytes(pb_text *file, size_t limit, pb_list *bytes, pb_error *error) {
    pb_status status = check_size(file, pb_file_size(file->file), limit, error);
    if (status == PB_OK)
        status = pb_read_bytes(file, (uint64_t)limit + 1, bytes, error);
    return status == PB_OK ? check_size(file, bytes->count, limit, error) : status;
}

pb_status pb_read_all_text(pb_text *text, size_t limit, pb_list *bytes, pb_error *error) {
    pb_status status = check_size(text, pb_file_size(text->file), limit, error);
    while (status == PB_OK) {
        pb_span line;
        status = pb_text_line(text, &line, error);
        if (status != PB_OK || !line.bytes)
            break;
        char *room = pb_list_extend(bytes, line.size + 1, 1);
        if (!room)
            return pb_fail_memory(error);
        memcpy(room, line.bytes, line.size);
        room[line.size] = '\n';
        status = check_size(text, bytes->count - 1, limit, error);
    }
    if (status == PB_OK && !bytes->count)
        return pb_fail_at(error, PB_ERR_FORMAT, text->path, 0, "the file is empty");
    return status;
}
