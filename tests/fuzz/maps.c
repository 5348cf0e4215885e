/* The targets that read a map. */
#include <pathbake/bake.h>
#include <pathbake/map_file.h>
#include <pathbake/verify.h>
#include <string.h>
#include <zlib.h>

#include "fuzz.h"

/* The low three bits of the options choose the rules. */
enum { TERRAIN = 8, FIRST_CHOICE = 16, SECOND_CHOICE = 32 };

static void bake_and_verify(const fuzz_input *input, const pb_map *map) {
    void *bytes;
    size_t size;
    pb_table table;
    pb_verify_report report = {.size = sizeof report};
    if (!fuzz_succeeded(
            input, pb_bake_memory(input->engine, map, NULL, &bytes, &size, NULL, input->error)))
        return;
    REQUIRE(pb_table_open_memory(&table, bytes, size, 0, input->error) == PB_OK);
    if (fuzz_had_memory(input, pb_table_verify(input->engine, &table, NULL, &report, input->error)))
        REQUIRE(report.wrong == 0);
    pb_bake_free(bytes);
}

void fuzz_use_map(const fuzz_input *input, pb_map *map) {
    enum { MOST_CHECKED = 256, MOST_BAKED = 24 };
    uint32_t sites = pb_map_layout(map)->sites;
    for (pb_site site = 0; site < sites && site < MOST_CHECKED; site++) {
        pb_arc moves[8];
        size_t count = pb_map_moves(map, site, moves, COUNT(moves));
        for (size_t i = 0; i < count && i < COUNT(moves); i++)
            REQUIRE(pb_map_is_open(map, site) && pb_map_is_open(map, moves[i].to) &&
                    moves[i].cost >= 0);
    }
    pb_map_info info = {.size = sizeof info};
    if (sites <= MOST_CHECKED && fuzz_had_memory(input, pb_map_describe(map, &info, input->error)))
        REQUIRE(info.components <= info.strong_components && info.strong_components <= info.nodes);
    if (sites <= MOST_BAKED && (input->options & FUZZ_SOLVE))
        bake_and_verify(input, map);
    pb_map_destroy(map);
}

static pb_read_options options_of(const fuzz_input *input) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    pb_rules *rules = &options.rules;
    unsigned choice = input->options % 8;
    rules->moves = choice <= PB_MOVES_HEX_EVEN_Q ? (pb_moves)choice : PB_MOVES_8;
    if (choice == 6)
        rules->agent_size = 2;
    if (choice == 7) {
        rules->corners = PB_CORNERS_ALWAYS;
        rules->step_cost = PB_STEP_MEAN4;
    }
    return options;
}

static void read_map(const fuzz_input *input, const char *name, const pb_read_options *options) {
    pb_map *map;
    pb_reading *reading;
    sandbox_save(input, name);
    if (!fuzz_succeeded(input, pb_map_read_noted(name, options, &map, &reading, input->error))) {
        REQUIRE(!map && !reading);
        return;
    }
    REQUIRE(strcmp(pb_reading_file(reading, 0), name) == 0);
    for (size_t i = 0; pb_reading_fact(reading, i); i++)
        REQUIRE(!strchr(pb_reading_fact(reading, i)->text, '\n'));
    pb_reading_destroy(reading);
    fuzz_use_map(input, map);
}

/* With TERRAIN, the second file is that option's text. With FIRST_CHOICE the grid is its own
 * elevation, and with SECOND_CHOICE it has 16 moves. */
void fuzz_grids(const fuzz_input *input) {
    static const char *const names[] = {"in.map", "in.csv", "in.asc", "in.npy"};
    char terrain[256] = "";
    pb_read_options options = options_of(input);
    if ((input->options & TERRAIN) && input->second.bytes && input->second.size < sizeof terrain)
        options.terrain = memcpy(terrain, input->second.bytes, input->second.size);
    static const char *const headers[] = {NULL, "none", "row", "column", "both", "u,v,cost,dir"};
    if (input->format % COUNT(names) == 1)
        options.header = headers[input->format / COUNT(names) % COUNT(headers)];
    if (input->options & FIRST_CHOICE) {
        options.elevation_path = names[input->format % COUNT(names)];
        options.cell_size = 10;
    }
    if (input->options & SECOND_CHOICE)
        options.rules.moves = PB_MOVES_16;
    read_map(input, names[input->format % COUNT(names)], &options);
}

void fuzz_graphs(const fuzz_input *input) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.named_nodes = input->format % 3 == 2;
    read_map(input, input->format % 3 ? "in.csv" : "in.gr", &options);
}

static void seal_png(fuzz_bytes file) {
    enum { SIGNATURE = 8, LENGTH = 4, TAG = 4, FRAME = 12 };
    if (file.size < SIGNATURE || memcmp(file.bytes, "\x89PNG", 4) != 0)
        return;
    for (size_t at = SIGNATURE, size; file.size - at >= FRAME; at += size + FRAME) {
        uint8_t *chunk = file.bytes + at;
        size = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (size > file.size - at - FRAME)
            return;
        uLong sum = crc32(0, chunk + LENGTH, (uInt)size + TAG);
        for (size_t i = 0; i < 4; i++)
            chunk[LENGTH + TAG + size + i] = (uint8_t)(sum >> (24 - 8 * i));
    }
}

void fuzz_pictures(const fuzz_input *input) {
    pb_read_options options = options_of(input);
    bool ros = input->format % 2;
    seal_png(input->file);
    seal_png(input->second);
    options.terrain = ros && (input->options & TERRAIN) ? "free=2,1-50=3,unknown=9" : NULL;
    options.unknown = ros && (input->options & FIRST_CHOICE) ? PB_UNKNOWN_OPEN : PB_UNKNOWN_BLOCKED;
    options.in_metres = ros && (input->options & SECOND_CHOICE);
    if (ros && (input->options & TERRAIN) && (input->options & FIRST_CHOICE)) {
        options.radius = 0.06;
        options.inflate = 0.2;
    }
    read_map(input, ros ? "in.yaml" : "in.png", &options);
}

/* An .asc's second file is its .prj. */
void fuzz_rasters(const fuzz_input *input) {
    pb_read_options options = options_of(input);
    bool text = input->format % 2;
    options.layer = !text && (input->options & FIRST_CHOICE) ? "2" : NULL;
    options.in_metres = input->options & SECOND_CHOICE;
    read_map(input, text ? "in.asc" : "in.tif", &options);
}

void fuzz_editors(const fuzz_input *input) {
    pb_read_options options = options_of(input);
    options.terrain = input->options & TERRAIN ? "0-1=2,swamp=3" : NULL;
    options.layer = input->options & FIRST_CHOICE ? "walls" : NULL;
    options.level = !(input->options & SECOND_CHOICE) ? NULL : input->format & 2 ? "all" : "#2";
    options.subdivide = input->format & 4 ? 3 : 1;
    options.solid = input->format & 8 ? "deep" : NULL;
    options.link_class = options.door_class = input->format & 16 ? "warp,door" : NULL;
    read_map(input, input->format % 2 ? "in.json" : "in.tmx", &options);
}
