/* Engines, maps from memory, and the files of maps, lists and arrays. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "faults/scenario.h"
#include "formats/array_writer.h"
#include "formats/query/lists.h"
#include "formats/reading.h"

void make_map(map_kind kind, pb_map **map) {
    double costs[SITES], places[SITES][2];
    pb_arc arcs[2 * SITES];
    for (pb_site site = 0; site < SITES; site++) {
        pb_site x = site % SIDE, y = site / SIDE;
        costs[site] = x == 4 && y % 4 != 2 ? 0 : kind == LINKED_TERRAIN ? 1 + site % 3 : 1;
        places[site][0] = x;
        places[site][1] = y;
        arcs[site] = (pb_arc){site, (site + 1) % SITES, 0x1p33}; /* needs 64-bit lanes */
        arcs[SITES + site] = (pb_arc){site, (site + SIDE) % SITES, site % 3};
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = kind == FOUR_WAY_GRID ? PB_MOVES_4 : PB_MOVES_8;
    options.coordinates = kind == GRAPH ? places[0] : NULL;
    options.links = (pb_arc[]){{2 * SIDE, 3, 0}, {6, 3, 50}};
    options.link_count = kind == LINKED_TERRAIN || kind == GRAPH ? 2 : 0;
    options.forbidden = &(pb_query){1, 1 + SIDE};
    options.forbidden_count = options.link_count / 2;
    if (kind == GRAPH)
        TRY(pb_map_from_arcs(SITES, arcs, 2 * SITES, &options, map, &error));
    else
        TRY(pb_map_from_costs(SIDE, SIDE, costs, &options, map, &error));
}

const pb_map *small_map(map_kind kind) {
    static pb_map *maps[MAP_KINDS];
    if (!maps[kind])
        make_map(kind, &maps[kind]);
    return maps[kind];
}

void note_map(const pb_map *map) {
    pb_arc moves[16];
    for (pb_site site = 0; site < pb_map_layout(map)->sites; site++) {
        size_t count = pb_map_moves(map, site, moves, 16);
        note(moves, (count < 16 ? count : 16) * sizeof *moves);
    }
}

static pb_status take_scratch(pb_worker *worker, void *context) {
    (void)context;
    for (size_t bytes = 1; bytes < 1 << 24; bytes *= 16)
        if (!pb_scratch(worker, bytes, 1))
            return PB_ERR_MEMORY;
    return PB_OK;
}

void play_engine(unsigned variant) {
    pb_engine *own;
    TRY(pb_engine_create(
        &(pb_engine_options){.size = sizeof(pb_engine_options), .threads = variant}, &own, &error));
    TRY(pb_engine_run(own, 1, take_scratch, NULL, &error));
    pb_engine_destroy(own);
}

void play_maps(unsigned variant) {
    pb_map *map, *edited;
    pb_map_info info = {.size = sizeof info};
    make_map((map_kind)variant, &map);
    TRY(pb_map_edit(map, (pb_edit[]){{4, 1, 3}, {2 * SIDE, 0, INFINITY}}, 2, &edited, &error));
    TRY(pb_map_describe(edited, &info, &error));
    note_map(edited);
    note_number(info.strong_components);
    pb_map_destroy(edited);
    pb_map_destroy(map);
}

void play_surfaces(unsigned variant) {
    (void)variant;
    const double costs[] = {1, 2, 3, 1, 0, 1, 1, 1, 1}, heights[] = {0, 1, 2, 1, 2, 3, 0, 0, 9};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_16;
    options.elevation = heights;
    options.cell_size = 4;
    options.row_lengths = (const double[]){1, 1, 0.9, 1, 0.8, 1};
    pb_map *map, *kept;
    void *bytes;
    size_t size;
    pb_table table;
    TRY(pb_map_from_costs(3, 3, costs, &options, &map, &error));
    TRY(pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, &error));
    TRY(pb_table_open_memory(&table, bytes, size, 0, &error));
    TRY(pb_map_from_table(&table, &kept, &error));
    note_map(kept);
    pb_map_destroy(kept);
    pb_table_close(&table);
    pb_bake_free(bytes);
    pb_map_destroy(map);
}

#define GRID "type octile\nheight 2\nwidth 3\nmap\n.S.\n.@.\n"
#define TILED(data)                                                                                \
    "<map width='2' height='1'><tileset firstgid='1' source='a.tsx'/><layer>" data "</layer></"    \
    "map>"
#define TILESET                                                                                    \
    "<tileset name='a'><tile id='0' type='mud'><properties><property name='cost' value='2'/>"      \
    "</properties></tile></tileset>"

void play_map_readers(unsigned variant) {
    static const struct {
        const char *name, *text, *terrain, *second_name, *second_text;
    } files[] = {
        {"a.map", GRID, "S=3", "links.csv", "from_x,from_y,to_x,to_y,cost\n0,0,1,0,1\n"},
        {"a.map", "type octile-corner\nheight 2\nwidth 2\nmap\n01\n23\n..\n.@\n", 0, 0, 0},
        {"a.csv", "1,2.5\n\"3\",inf\n", 0, 0, 0},
        {"a.csv", "from,to,cost,oneway\n1,2,3,no\n", 0, 0, 0},
        {"a.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 3\n1 2\n", 0, 0, 0},
        {"a.gr", "p sp 2 1\na 1 2 3\n", 0, "a.co", "p aux sp co 2\nv 1 0 0\nv 2 1 1\n"},
        {"a.pgm", "P2 3 1 9 9 9 0", 0, "a.yaml",
         "{image: a.pgm, resolution: 1, origin: [0,0,0], occupied_thresh: 0.6, free_thresh: 0.2}"},
        {"a.yaml",
         "{image: a.pgm, resolution: 1, origin: [0,0,0], occupied_thresh: 1, "
         "free_thresh: 0}",
         "unknown=2", "a.pgm", "P2 3 1 9 9 0 9"},
        {"a.tmx",
         TILED("<data encoding='base64'><chunk x='0' y='0' width='2' height='1'>"
               "AQAAAAAAAAA=</chunk></data>"),
         "mud=3,9=1", "a.tsx", TILESET},
        {"a.tmx", TILED("<data encoding='base64' compression='zlib'>eJxjZIAAAAAQAAI=</data>"), 0,
         "a.tsx", TILESET},
        {"a.tmx",
         TILED("<data encoding='base64' compression='zstd'>KLUv/SAIQQAAAQAAAAAAAAA="
               "</data>"),
         0, "a.tsx", TILESET},
        {"a.json",
         "{\"type\": \"map\", \"width\": 2, \"height\": 1, \"tilesets\": [], "
         "\"layers\": [{\"type\": \"tilelayer\", \"data\": [0, 0]}]}",
         0, 0, 0},
        {"a.ldtk",
         "{\"levels\": [{\"layerInstances\": [{\"__type\": \"IntGrid\", \"__cWid\": 3, "
         "\"__cHei\": 1, \"intGridCsv\": [0, 0, 1]}]}]}",
         0, 0, 0},
        {"a.obj", "v 0 0 0\nv 2 0 0\nv 2 1 2\nv 0 1 2\nf 1 2 3\nf 1 3 4\n", 0, 0, 0},
        {"a.mesh", "mesh 3 4 2\n0 0\n2 0\n2 2\n0 2\n1 3 1 2 3 2 0 0\n1 3 1 3 4 0 1 0\n", 0, 0, 0},
        {"a.json", "{\"pathbake_world\": 1, \"size\": [3, 2]}", 0, 0, 0},
        {"a.world", "{\"maps\": [{\"fileName\": \"a.tmx\"}, {\"fileName\": \"a.tmx\", \"x\": 3}]}",
         0, "a.tmx",
         "<map width='3' height='1' tilewidth='1' tileheight='1'><objectgroup name='walls'>"
         "<object x='1' y='0' width='1' height='1'/><object id='1' type='door' x='2.5' y='0.5'/>"
         "<object type='stairs' x='0.5' y='0.5'><polyline points='0,0 2,0'/></object>"
         "</objectgroup></map>"},
    };
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.terrain = files[variant].terrain;
    options.named_nodes = variant == 3;
    if (files[variant].second_name)
        input(files[variant].second_name, files[variant].second_text);
    if (variant == 0)
        options.links_path = options.forbid_path = "links.csv";
    const char *path = input(files[variant].name, files[variant].text);
    pb_map *map;
    pb_reading *reading;
    TRY(pb_map_read_noted(path, &options, &map, &reading, &error));
    note_map(map);
    for (size_t i = 0; pb_reading_fact(reading, i); i++)
        note_number(pb_reading_fact(reading, i)->text[0]);
    for (size_t i = 0; pb_reading_file(reading, i); i++)
        note_number(pb_reading_file(reading, i)[0]);
    pb_reading_destroy(reading);
    pb_map_destroy(map);
}

void play_map_writers(unsigned variant) {
    static const char *const names[] = {"a.gr", "a.map", "a.csv", "a.npy", "a.png"};
    pb_map *map;
    if (variant == 0)
        output("a.co");
    TRY(pb_map_write(engine, small_map(LINKED_TERRAIN), output(names[variant]), NULL, NULL,
                     &error));
    TRY(pb_map_read(names[variant], NULL, &map, &error));
    note_map(map);
    pb_map_destroy(map);
}

void play_lists(unsigned variant) {
    const pb_map *map = small_map((map_kind)variant);
    const char *path = input("a.csv", "x,y,cost,start,amplitude,sigma\n1,2,3,4,5,6\n2,1,1,1,1,1\n");
    size_t count;
    pb_site *sites;
    TRY(pb_sites_read(path, pb_map_layout(map), &sites, &count, &error));
    note(sites, count * sizeof *sites);
    pb_sites_free(sites);
    pb_seed *seeds;
    TRY(pb_seeds_read(path, map, &seeds, &count, &error));
    note_number(seeds[count - 1].site);
    free(seeds);
    pb_edit *edits;
    TRY(pb_edits_read(path, pb_map_layout(map), &edits, &count, &error));
    note_number(edits[count - 1].site);
    free(edits);
    pb_source *sources;
    TRY(pb_sources_read(path, &sources, &count, &error));
    note(sources, count * sizeof *sources);
    free(sources);
    pb_map *lettered;
    TRY(pb_map_from_symbols(3, 1, (const uint8_t *)"aba", (double[256]){['a'] = 1}, NULL, &lettered,
                            &error));
    TRY(pb_sites_with_symbols(lettered, "a", &sites, &count, &error));
    note(sites, count * sizeof *sites);
    pb_sites_free(sites);
    pb_map_destroy(lettered);
    TRY(pb_write_depfile(output("a.d"), "a b.pbt", &path, 1, &error));
}

/* It is larger than an output's buffer, so that it takes several writes. */
static pb_status write_array(const char *path, bool at_offsets) {
    enum { ROWS = 12, COLUMNS = 4000 };
    static const uint32_t row[COLUMNS] = {1, 2, 3};
    pb_array_writer *writer;
    pb_status status =
        pb_array_writer_open(path, PB_DTYPE_U32, (uint64_t[]){ROWS, COLUMNS}, 2, &writer, &error);
    for (uint64_t i = 0; status == PB_OK && i < ROWS; i++)
        status = at_offsets ? pb_array_writer_write_at(writer, i * COLUMNS, row, COLUMNS, &error)
                            : pb_array_writer_append(writer, row, COLUMNS, &error);
    if (status == PB_OK)
        return pb_array_writer_commit(writer, &error);
    require(!writer || pb_array_writer_commit(writer, NULL) != PB_OK, "a torn array was committed");
    return status;
}

void play_arrays(unsigned variant) {
    TRY(write_array(output(variant ? "a.npy" : "a.csv"), variant == 2));
}
