/* Writes any map's moves as a DIMACS .gr, and its coordinates as a .co. */
#include <inttypes.h>
#include <math.h>
#include <pathbake/point.h>
#include <pathbake/query_file.h>

#include "base/folder.h"
#include "formats/map_writer.h"
#include "formats/query/places.h"
#include "map/origin.h"

enum { SITES_AT_ONCE = 1 << 12, LINE_SIZE = 8 + PB_INTEGER_TEXT_SIZE + 2 * PB_EXACT_TEXT_SIZE };

/* Finding a fraction's digits is slow, and a grid repeats a few weights. */
typedef struct weight_text {
    double weight;
    size_t size; /* 0 while unused */
    char text[PB_EXACT_TEXT_SIZE];
} weight_text;
enum { WEIGHT_BITS = 8 };

typedef struct graph_writer {
    pb_map_writing *job;
    uint32_t *numbers; /* by site; 0 if it is blocked */
    pb_printer arcs, points;
    weight_text recent[1 << WEIGHT_BITS];
} graph_writer;

/* An arc's cost as it was given, if the map has kept that; its weight may be rounded. */
static double cost_of(const pb_map *map, const pb_move_cursor *move) {
    bool is_arc = !map->directions || move->number >= pb_grid_move_count(map);
    if (is_arc && map->origin && map->origin->arc_costs)
        return map->origin->arc_costs[move->arc - 1];
    return (double)move->weight / map->scale;
}

static char *put_weight(graph_writer *writer, char *out, double weight) {
    uint8_t bits[sizeof weight];
    pb_put_double(bits, weight);
    weight_text *known =
        &writer->recent[pb_get64(bits) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - WEIGHT_BITS)];
    if (!known->size || known->weight != weight) {
        known->weight = weight;
        known->size = (size_t)(pb_put_exact(known->text, weight) - known->text);
    }
    return (char *)memcpy(out, known->text, known->size) + known->size;
}

static double scale_weight(graph_writer *writer, double cost) {
    pb_map_writing *job = writer->job;
    if (job->options.scale == 0) {
        job->report.fractions |= cost != floor(cost);
        return cost;
    }
    double scaled = cost * job->options.scale, whole = round(scaled);
    if (fabs(whole - scaled) > 1e-12 * scaled)
        job->report.lost |= PB_LOST_FRACTIONS;
    if (whole > 0x1p53)
        writer->arcs.status =
            pb_fail_at(job->error, PB_ERR_LIMIT, job->path, 0,
                       "the scale %g takes a weight past 2^53", job->options.scale);
    return whole;
}

static void print_arcs(graph_writer *writer, pb_site site) {
    const pb_map *map = writer->job->map;
    char line[LINE_SIZE] = "a ", *after_tail = pb_put_unsigned(line + 2, writer->numbers[site]);
    *after_tail++ = ' ';
    for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);) {
        char *out = pb_put_unsigned(after_tail, writer->numbers[move.to]);
        *out++ = ' ';
        out = put_weight(writer, out, scale_weight(writer, cost_of(map, &move)));
        *out++ = '\n';
        pb_print_bytes(&writer->arcs, line, (size_t)(out - line));
    }
}

static pb_point point_of(const pb_map *map, pb_site site) {
    const pb_layout *layout = &map->layout;
    if (map->coordinates)
        return (pb_point){map->coordinates[2 * (size_t)site],
                          map->coordinates[2 * (size_t)site + 1], 0};
    if (!layout->in_metres)
        return (pb_point){pb_site_x(layout, site), pb_site_y(layout, site), 0};
    pb_place place = pb_site_place(layout, site);
    return (pb_point){(double)place.x / PB_PLACE_METRE, (double)place.y / PB_PLACE_METRE, 0};
}

static void print_point(graph_writer *writer, pb_site site) {
    pb_point point = point_of(writer->job->map, site);
    char line[LINE_SIZE] = "v ", *out = pb_put_unsigned(line + 2, writer->numbers[site]);
    *out++ = ' ';
    out = pb_put_exact(out, point.x);
    *out++ = ' ';
    out = pb_put_exact(out, point.y);
    *out++ = '\n';
    pb_print_bytes(&writer->points, line, (size_t)(out - line));
}

/* Opens the .co, or for a graph that has no coordinates makes sure that there is none. */
static pb_status start_points(graph_writer *writer) {
    pb_map_writing *job = writer->job;
    size_t size = strlen(job->path) + 1;
    char *path = pb_scratch(job->worker, size, 1);
    if (!path)
        return pb_fail_memory(job->error);
    memcpy(path, job->path, size);
    memcpy(path + size - sizeof "co", "co", sizeof "co");
    job->report.coordinates = job->map->coordinates || job->map->layout.kind == PB_MAP_GRID;
    if (job->report.coordinates) {
        writer->points = pb_printer_open(path, job->error);
        pb_printf(&writer->points, "p aux sp co %" PRIu32 "\n", job->map->nodes);
        return writer->points.status;
    }
    if (pb_identify_file(path).kind != PB_FILE_MISSING)
        return pb_fail_at(job->error, PB_ERR_PATH, path, 0,
                          "this would be read as the coordinates of the new graph, which has none; "
                          "remove it, or choose another name");
    return PB_OK;
}

static pb_status print_graph(graph_writer *writer) {
    pb_map_writing *job = writer->job;
    const pb_map *map = job->map;
    for (uint32_t site = 0, count = 0; site < map->layout.sites; site++) {
        writer->numbers[site] = pb_site_is_open(map, site) ? ++count : 0;
        job->report.arcs += pb_move_count(map, site);
    }
    pb_printf(&writer->arcs, "p sp %" PRIu32 " %" PRIu64 "\n", map->nodes, job->report.arcs);
    pb_status status = writer->arcs.status == PB_OK ? start_points(writer) : writer->arcs.status;
    for (pb_site site = 0; status == PB_OK && site < map->layout.sites; site++) {
        if (writer->numbers[site])
            print_arcs(writer, site);
        if (writer->numbers[site] && job->report.coordinates)
            print_point(writer, site);
        status = writer->arcs.status == PB_OK ? writer->points.status : writer->arcs.status;
        if (status == PB_OK && (site + 1) % SITES_AT_ONCE == 0)
            status = pb_advance(job->worker, SITES_AT_ONCE);
    }
    return status;
}

pb_status pb_write_dimacs(pb_map_writing *job) {
    if (!job->map->nodes)
        return pb_fail_at(job->error, PB_ERR_ARGUMENT, job->path, 0,
                          "the map has no open cell, and a graph needs a node");
    graph_writer writer = {.job = job};
    writer.numbers = pb_scratch(job->worker, job->map->layout.sites, sizeof *writer.numbers);
    if (!writer.numbers)
        return pb_fail_memory(job->error);
    writer.arcs = pb_printer_open(job->path, job->error);
    writer.points.status = print_graph(&writer);
    /* The graph goes last, so that a build never finds it newer than its coordinates. */
    writer.arcs.status = pb_printer_close(&writer.points);
    return pb_printer_close(&writer.arcs);
}
