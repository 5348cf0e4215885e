/* Bakes a path table: a compressed path database (Strasser, Botea and Harabor, "Compressing Optimal
 * Paths with Run Length Encoding", 2015), built by the recursion that docs/tables.md describes. */
#include <stdlib.h>

#include "bake/moves/plan.h"
#include "base/array.h"
#include "base/error.h"

/* `path` is NULL if the writer has no file. */
static pb_status bake(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                      const char *path, pb_table_writer *writer, pb_bake_report *report,
                      pb_error *error) {
    pb_plan plan;
    pb_sheet_store store = {0};
    pb_status status = pb_plan_open(&plan, engine, map, options, error);
    if (status == PB_OK)
        status = pb_plan_order(&plan, error);
    if (status == PB_OK)
        status = pb_plan_open_store(&plan, path, &store, error);
    if (status == PB_OK)
        status = pb_plan_bake(&plan, 0, plan.pieces.count, &store, error);
    if (status == PB_OK)
        status = pb_plan_write(&plan, &store, writer, error);
    return pb_plan_conclude(&plan, &store, writer->file, status, report, error);
}

pb_status pb_bake_file(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                       const char *path, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "a bake needs an engine, a map and a path");
    pb_table_writer writer = {0};
    pb_status status = pb_output_open(path, &writer.file, error);
    return status == PB_OK ? bake(engine, map, options, path, &writer, report, error) : status;
}

pb_status pb_bake_memory(pb_engine *engine, const pb_map *map, const pb_bake_options *options,
                         void **bytes, size_t *size, pb_bake_report *report, pb_error *error) {
    if (!engine || !map || !bytes || !size)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a bake needs an engine, a map and a place for the table");
    *bytes = NULL;
    *size = 0;
    pb_table_writer writer = {0};
    pb_status status = bake(engine, map, options, NULL, &writer, report, error);
    if (status != PB_OK) {
        free(writer.memory);
        return status;
    }
    *size = (size_t)writer.size;
    if (*size)
        (void)PB_RESIZE(writer.memory, *size); /* if this fails, the spare room stays */
    *bytes = writer.memory;
    return PB_OK;
}

void pb_bake_free(void *bytes) {
    free(bytes);
}
