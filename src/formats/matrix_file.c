/* Writes a dense matrix to a .npy or a .csv. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/free_space.h"
#include "base/sized.h"
#include "base/span.h"
#include "formats/array_writer.h"
#include "matrix/stream.h"

/* A CSV's size is not known until it is written, but each value has a digit and a separator. */
static pb_status check_disk(const pb_matrix_report *size, const char *path, pb_error *error) {
    bool text = pb_has_extension(path, ".csv");
    uint64_t needed = text ? 2 * size->rows * size->columns : size->bytes,
             room = pb_free_space(path);
    if (needed <= room)
        return PB_OK;
    return pb_fail(error, PB_ERR_SYSTEM,
                   "%s: a matrix of %" PRIu64 " x %" PRIu64 " values takes %s%" PRIu64
                   " bytes (%" PRIu64 " GB), but its disk has %" PRIu64 " free",
                   path, size->rows, size->columns, text ? "at least " : "", needed,
                   (needed + 500000000) / 1000000000, room);
}

static pb_status append(void *writer, const void *values, size_t count, pb_error *error) {
    return pb_array_writer_append(writer, values, count, error);
}

pb_status pb_matrix_write(pb_engine *engine, const pb_map *map, const pb_matrix_options *options,
                          const char *path, pb_matrix_report *report, pb_error *error) {
    if (!engine || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine and path must not be NULL");
    pb_matrix_report whole = {.size = sizeof whole};
    pb_status status = pb_matrix_measure(map, options, &whole, error);
    if (status != PB_OK)
        return status;
    pb_matrix_options chosen;
    pb_matrix_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    pb_array_writer *writer;
    status = pb_array_writer_open(path, chosen.type, (uint64_t[]){whole.rows, whole.columns}, 2,
                                  &writer, error);
    if (status == PB_OK)
        status = check_disk(&whole, path, error);
    const pb_array_nodes nodes = {
        .layout = pb_map_layout(map), .rows = chosen.sources, .columns = chosen.targets};
    if (status == PB_OK)
        status = pb_array_writer_label(writer, nodes, error);
    if (status == PB_OK)
        status = pb_matrix_stream(engine, map, &chosen, append, writer, &whole, error);
    if (status != PB_OK) {
        pb_array_writer_discard(writer);
        return status;
    }
    double start = pb_now();
    status = pb_array_writer_commit(writer, error);
    whole.write_seconds += pb_now() - start;
    if (status == PB_OK)
        pb_copy_sized(report, &whole);
    return status;
}
