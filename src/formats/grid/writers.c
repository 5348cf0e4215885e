/* Writes a grid's cells: as symbols, as costs, or as a picture. */
#include <inttypes.h>
#include <math.h>
#include <pathbake/array_file.h>

#include "formats/array_writer.h"
#include "formats/grid/image.h"
#include "formats/map_writer.h"
#include "map/arrays.h"

enum { CELLS_AT_ONCE = 1024 };

static uint32_t cells_from(const pb_map *map, pb_site site) {
    uint32_t left = map->layout.sites - site;
    return left < CELLS_AT_ONCE ? left : CELLS_AT_ONCE;
}

/* Writes a cell, and whatever follows it in its row. */
typedef char *cell_putter(char *out, const pb_map *map, pb_site site, bool ends_row);

static pb_status write_text(pb_map_writing *job, const char *header, cell_putter *put_cell) {
    const pb_map *map = job->map;
    pb_printer printer = pb_printer_open(job->path, job->error);
    pb_print(&printer, header);
    uint32_t column = 0;
    for (pb_site site = 0; printer.status == PB_OK && site < map->layout.sites;) {
        char text[CELLS_AT_ONCE * (PB_EXACT_TEXT_SIZE + 1)], *out = text;
        uint32_t count = cells_from(map, site);
        for (pb_site end = site + count; site < end; site++) {
            column = column + 1 == map->layout.width ? 0 : column + 1;
            out = put_cell(out, map, site, !column);
            if (!column)
                *out++ = '\n';
        }
        pb_print_bytes(&printer, text, (size_t)(out - text));
        if (printer.status == PB_OK)
            printer.status = pb_advance(job->worker, count);
    }
    return pb_printer_close(&printer);
}

/* A cell keeps its own symbol where that means the same to a reader without `terrain`. */
static char *put_symbol(char *out, const pb_map *map, pb_site site, bool ends_row) {
    (void)ends_row;
    static const char *const by_medium[] = {"@OTot", ".GSEgse", "Ww"};
    const char *fitting = by_medium[pb_medium_at(map, site)];
    const char *own = map->symbols ? strchr(fitting, map->symbols[site]) : NULL;
    *out = *(own && *own ? own : fitting);
    return out + 1;
}

pb_status pb_write_moving_ai(pb_map_writing *job) {
    char header[64];
    snprintf(header, sizeof header, "type octile\nheight %" PRIu32 "\nwidth %" PRIu32 "\nmap\n",
             job->map->layout.height, job->map->layout.width);
    return write_text(job, header, put_symbol);
}

/* A grid of costs can't keep land and water apart, so it has only the land. */
static double land_cost(const pb_map *map, pb_site site) {
    return pb_site_is_water(map, site) ? INFINITY : pb_map_cell_cost(map, site);
}

static char *put_cost(char *out, const pb_map *map, pb_site site, bool ends_row) {
    out = pb_put_exact(out, land_cost(map, site));
    *out = ',';
    return out + !ends_row;
}

pb_status pb_write_csv_grid(pb_map_writing *job) {
    return write_text(job, "", put_cost);
}

/* Takes the writer, which was opened with this status. */
static pb_status write_costs(pb_map_writing *job, pb_array_writer *writer, pb_status status,
                             double unit) {
    const pb_map *map = job->map;
    for (pb_site site = 0; status == PB_OK && site < map->layout.sites; site += CELLS_AT_ONCE) {
        double costs[CELLS_AT_ONCE];
        uint32_t count = cells_from(map, site);
        for (uint32_t i = 0; i < count; i++)
            costs[i] = land_cost(map, site + i) / unit;
        status = pb_array_writer_append(writer, costs, count, job->error);
        if (status == PB_OK)
            status = pb_advance(job->worker, count);
    }
    if (status == PB_OK)
        return pb_array_writer_commit(writer, job->error);
    pb_array_writer_discard(writer);
    return status;
}

pb_status pb_write_npy_grid(pb_map_writing *job) {
    const uint64_t shape[] = {job->map->layout.height, job->map->layout.width};
    pb_array_writer *writer;
    pb_status status = pb_array_writer_open(job->path, PB_DTYPE_F64, shape, 2, &writer, job->error);
    return write_costs(job, writer, status, 1);
}

/* A raster has its cells' size, so its costs are those of a metre. */
pb_status pb_write_raster(pb_map_writing *job) {
    const pb_layout *layout = &job->map->layout;
    pb_array_writer *writer;
    pb_status status =
        pb_array_writer_open_raster(job->path, PB_DTYPE_F64, job->map, 1, &writer, job->error);
    return write_costs(job, writer, status, layout->in_metres ? layout->placement.cell_size : 1);
}

pb_status pb_write_picture(pb_map_writing *job) {
    const pb_layout *layout = &job->map->layout;
    if (layout->sites > PB_MAX_PIXELS)
        return pb_fail_at(job->error, PB_ERR_LIMIT, job->path, 0,
                          "the grid is past the limit of %" PRIu64 " pixels", PB_MAX_PIXELS);
    uint8_t *greys = pb_scratch(job->worker, layout->sites, 1);
    if (!greys)
        return pb_fail_memory(job->error);
    for (pb_site site = 0; site < layout->sites; site++)
        greys[site] = pb_medium_at(job->map, site) == PB_MEDIUM_LAND ? UINT8_MAX : 0;
    void *bytes = NULL;
    size_t size = 0;
    pb_printer printer = pb_printer_open(job->path, job->error);
    if (printer.status == PB_OK)
        printer.status =
            pb_encode_grey_png(greys, layout->width, layout->height, &bytes, &size, job->error);
    if (printer.status == PB_OK)
        printer.status = pb_advance(job->worker, layout->sites);
    pb_print_bytes(&printer, bytes, size);
    free(bytes);
    return pb_printer_close(&printer);
}
