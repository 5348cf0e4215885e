#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/map_file.h>
#include <stdio.h>
#include <string.h>

#include "map/map.h"
#include "support/scratch_dir.h"

static scratch_dir *dir;
static pb_read_options options;
static pb_map *map;

static void set_up(void) {
    dir = scratch_dir_create();
    pb_read_options_default(&options, sizeof options);
}

static void tear_down(void) {
    pb_map_destroy(map);
    scratch_dir_remove(dir);
}

TestSuite(map_file, .init = set_up, .fini = tear_down);

static void read_path(const char *path) {
    pb_error error;
    pb_map_destroy(map);
    cr_assert_eq(pb_map_read(path, &options, &map, &error), PB_OK, "%s", error.message);
}

static void read_text(const char *name, const char *text) {
    read_path(scratch_dir_write_text(dir, name, text));
}

/* `want` has each row's costs, 0 where blocked, with '/' between rows. */
static void expect_cells(const char *want, const char *source) {
    char got[256] = "";
    for (pb_site site = 0; site < map->layout.sites; site++) {
        const char *gap = site % map->layout.width ? " " : "/";
        snprintf(got + strlen(got), sizeof got - strlen(got), "%s%g", site ? gap : "",
                 map->terrains[pb_terrain_at(map, site)].cost);
    }
    cr_expect_str_eq(got, want, "got %s, not %s, from:\n%s", got, want, source);
}

static void expect_grid(const char *name, const char *text, const char *want) {
    read_text(name, text);
    expect_cells(want, text);
}

static void expect_path_fails(const char *path, pb_status status, const char *message) {
    pb_error error = {0};
    pb_map *none;
    cr_expect_eq(pb_map_read(path, &options, &none, NULL), status, "%s", message);
    cr_expect_eq(pb_map_read(path, &options, &none, &error), error.status);
    cr_expect_null(none);
    cr_expect_not_null(strstr(error.message, message), "'%s' lacks '%s'", error.message, message);
}

static void expect_fails(const char *name, const char *text, pb_status status,
                         const char *message) {
    expect_path_fails(scratch_dir_write_text(dir, name, text), status, message);
}

static void expect_bad(const char *name, const char *text, const char *message) {
    expect_fails(name, text, PB_ERR_FORMAT, message);
}

static double move_cost(pb_site from, pb_site to) {
    pb_arc moves[16];
    size_t count = pb_map_moves(map, from, moves, 16);
    double cost = INFINITY;
    for (size_t i = 0; i < count; i++)
        if (moves[i].to == to)
            cost = fmin(cost, moves[i].cost);
    return cost;
}

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"

Test(map_file, moving_ai_dialects) {
    const char *want = "1 1 1 1/0 0 0 1";
    expect_grid("a.map", HEADER ".GSE\n@OTW\n", want);
    expect_grid("a.MAP", "Type Octile\r\nwidth\t4\r\n\r\nheight 2\r\nmap\r\n.GSE \r\n@OTW", want);
    expect_grid("a.map", "\xEF\xBB\xBFtype octile\rheight 2\rwidth 4\rmap\r.GSE\r@OTW\r\r", want);
    expect_grid("a.map", HEADER ".gse\n@otw\n", want);
    expect_grid(
        "a.map",
        "type octile-corner\nheight 3\nwidth 5\nmap\n01234\n44444\n44444\nGgSGO\nOOTWG\nGGGGG\n",
        want);
}

Test(map_file, terrain_reprices_and_defines_symbols) {
    options.terrain = "S=3, W = 8.5,.=Blocked,#=2,,=4";
    expect_grid("a.map", HEADER ".GS#\n@,TW\n", "0 1 3 2/0 4 0 8.5");
    const char *bad[] = {"S", "S=", "S=-1", "S=nan", "SW=2", "S=1,5", "S=fast"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        options.terrain = bad[i];
        expect_fails("a.map", HEADER "....\n....\n", PB_ERR_ARGUMENT, "`terrain`: cannot read");
    }
    options.terrain = "S=1,S=2";
    expect_fails("a.map", HEADER "....\n....\n", PB_ERR_ARGUMENT, "'S' is given twice");
}

Test(map_file, bad_moving_ai_maps) {
    expect_bad("a.map", HEADER "....\n..#.\n",
               "a.map:6: cell 2,1 has the unknown symbol '#'; give it a meaning with `terrain` "
               "'#=1'");
    expect_bad("a.map", HEADER "....\n.\x1b..\n", "cell 1,1 is '\\x1B'");
    expect_bad("a.map", HEADER "....\n...\n", ":6: the row has 3 cells, but the map's width is 4");
    expect_bad("a.map", HEADER "....\n", "ends after 1 rows of cells, but its height is 2");
    expect_bad("a.map", HEADER "....\n....\n....\n", ":7: the map has more rows");
    expect_bad("a.map", "type hex\n", "unknown type 'hex'");
    expect_bad("a.map", "type octile\nheight 2\nmap\n", "no 'width' line");
    expect_bad("a.map", "height 0\nwidth 3\nmap\n", "both sides must be 1 or more");
    expect_bad("a.map", "type octile-corner\nheight 1\nwidth 2\nmap\nGG\n", "rows of digits");
    expect_bad("a.map", "", "a.map: the file ends before");
    expect_bad("a.map", "0123456789012345678901234567890123456789012345\n", "456789...'");
}

Test(map_file, claimed_sizes_are_not_trusted) {
    expect_fails("a.map", "height 1000000000\nwidth 9000000000000\nmap\n", PB_ERR_LIMIT, "limit");
    expect_bad("a.map", "height 32768\nwidth 32768\nmap\n.\n", "the row has 1 cells");
    expect_fails("a.asc", "ncols 100000\nnrows 100000\n1\n", PB_ERR_LIMIT, "limit");
    expect_bad("a.asc", "ncols 32768\nnrows 32768\n1\n", "ends after 1 values");
    expect_fails("a.gr", "p sp 1000000000 0\n", PB_ERR_LIMIT, "no arc can touch");
    expect_bad("a.gr", "p sp 1000000000 1000000000\na 1 2 3\n", "but the file has 1");
}

Test(map_file, names_and_options_must_fit) {
    expect_bad("a.txt", "1", "a.txt: unknown extension; a map's name ends in .map, .csv, .tsv");
    expect_bad("a.pbt", "1", "a baked table");
    expect_bad("a.map", "\x89PBT\r\n", "a baked table");
    expect_bad("a.csv", "PK\x03\x04", "save it as CSV");
    expect_path_fails(scratch_dir_write(dir, "a.csv", "1,2\n\0\0", 6), PB_ERR_FORMAT, "NUL byte");
    expect_path_fails(scratch_dir_path(dir, "none.map"), PB_ERR_PATH, "none.map: cannot open");
    expect_path_fails(scratch_dir_path(dir, "none"), PB_ERR_PATH, "none: found no such file");
    expect_path_fails(scratch_dir_path(dir, "."), PB_ERR_FORMAT, "this is a folder, not a map");
    options.rules.moves = PB_MOVES_4;
    expect_fails("a.gr", "p sp 1 0\n", PB_ERR_ARGUMENT, "applies to grids");
    options.terrain = "S=3";
    expect_fails("a.csv", "1\n", PB_ERR_ARGUMENT, "`terrain`");
}

Test(map_file, csv_grids_as_people_save_them) {
    const char *forms[] = {
        "1,2.5,0\n,3,4\n",
        "1, 2.5 ,inf\r\nNaN,3,4",
        "1;2,5;\n;3;4\n",
        "1;2.5;0\n0;3;4\n",
        "1\t2,5\t\n\t3\t4\n",
        "1,\t2.5,\t0\n0,\t3,\t4\n",
        "\"1\",\"2,5\",\"\"\n\"\",\"3\",\"4\"\n",
        "sep=:\n1:25e-1:-0\n0:+3:4.\n",
        "Costs, level 1\n\n1,2.5,0\n\n0,3,4\n\n",
        ",,\nCosts of \"level\" 1,,\n1,2.5,0\n0,3,4\n",
        "# made by a script\n1,2.5,0\n# half way, so far\n0,\u00A03,4\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        expect_grid("a.csv", forms[i], "1 2.5 0/0 3 4");
    expect_grid("a.csv", ",,\n,1,\n,,\n", "0 0 0/0 1 0/0 0 0");
    expect_grid("a.csv", "\t\n\t2\n", "0 0/0 2");
    expect_grid("a.csv", "1,1,\n,,\n1,,\n", "1 1 0/0 0 0/1 0 0");
    expect_grid("a.csv", "1\n2\n\n", "1/2");
    expect_grid("a.csv", "1,2,3,4\n2,1,1,1\n3,1,1,1\n", "1 2 3 4/2 1 1 1/3 1 1 1");
    expect_grid("a.csv", "1,250;2\n", "1.25 2");
    expect_grid("a.csv", "1.250;2.5\n", "1.25 2.5");
}

Test(map_file, empty_rows_and_columns_are_walls_unless_padding) {
    expect_grid("a.csv", "1,0,\n2,3,\n", "1 0/2 3");
    expect_grid("a.csv", "1;0\n1;1\n;\n;\n", "1 0/1 1");
    expect_grid("a.csv", "1,2\n,\n3,4\n", "1 2/0 0/3 4");
    expect_grid("a.csv", "1,,2\n3,,4\n", "1 0 2/3 0 4");
}

Test(map_file, doubtful_csv_grids_are_refused) {
    expect_bad("a.csv", "1,1,1\n1,1,-2\n", "a.csv:2: cell 2,1 is '-2', which is negative");
    expect_bad("a.csv", "1,1,1\n1,1\n",
               ":2: the row has 2 cells, but the first row (line 1) has 3");
    expect_bad("a.csv", "1,1,1\n,\n", ":2: the row has 2 cells");
    expect_bad("a.csv", "1,1\n1,x\n", "cell 1,1 is 'x'");
    expect_bad("a.csv", "1,1\n#N/A,1\n", "cell 0,1 is '#N/A'");
    expect_bad("a.csv", "#,#,#\n1,1,1\n", ":1: the row holds text");
    expect_bad("a.csv", "1,1,1\n#,,\n", "cell 0,1 is '#'");
    expect_bad("a.csv", "wall,1,1\n1,1,1\n", "cell 0,0 is 'wall'");
    expect_bad("a.csv", "1,1e999\n", "cell 1,0");
    expect_bad("a.csv", "1,1e-999\n", "cell 1,0");
    expect_bad("a.csv", "one,two,three\n1,1,1\n", "set `header` to row");
    expect_bad("a.csv", ",0,1\n0,5,5\n1,5,5\n", "row and column count up like labels");
    expect_bad("a.csv", "0,1,2,3\n5,5,5,5\n", "first row counts up like labels");
    expect_bad("a.csv", "0,5\n1,5\n2,5\n3,5\n", "first column counts up like labels");
    expect_bad("a.csv", "Costs,,\n,,\n1,1,1\n", ":2: this empty row may be blocked cells");
    expect_bad("a.csv", "1,0\n,\n1,1\n", ":2: this empty row may be blocked cells");
    expect_bad("a.csv", "1,1\n,\n1,nan\n,\n", ":2: this empty row may be blocked cells");
    expect_bad("a.csv", ",\n1,1\n", ":1: this empty row may be blocked cells");
    expect_bad("a.csv", "1.0e+00 2.5e+00\n1.0e+00 0.0e+00\n", ":1: the row has spaces between");
    expect_bad("a.csv", "1,1\n1\n", ":2: the row has 1 cells");
    expect_bad("a.csv", "1\n\n2\n", ":2: in a grid of one column");
    expect_bad("a.csv", "1;2\n1.250;2\n", ":2: the '.' in '1.250' may mark decimals or thousands");
    expect_bad("a.csv", "\"1,250\",2\n", "may mark decimals or thousands");
    expect_bad("a.csv", "1,5;2\n1.250;2\n", ":2: '1.250' has another decimal mark than '1,5'");
    expect_bad("a.csv", "1,2\n1,\"2\n3,4\n", ":2: a quote in this row is not closed");
    expect_bad("a.csv", "\n\n", "no row of costs");
}

Test(map_file, utf16_in_either_order_with_or_without_a_mark) {
    const uint16_t units[] = {0xFEFF, '#', ' ',  0xD83D, 0xDE00, '\r', '\n', '1',
                              '\t',   '2', '\r', '\n',   0xA0,   '3',  '\t', '4'};
    for (size_t form = 0; form < 4; form++) {
        unsigned char bytes[sizeof units];
        for (size_t i = 0; i < sizeof units / 2; i++) {
            bytes[2 * i + form % 2] = (unsigned char)units[i];
            bytes[2 * i + 1 - form % 2] = (unsigned char)(units[i] >> 8);
        }
        size_t skipped = form / 2 * 2;
        read_path(scratch_dir_write(dir, "a.csv", bytes + skipped, sizeof bytes - skipped));
        expect_cells("1 2/3 4", "UTF-16");
    }
}

Test(map_file, utf16_pairs_may_straddle_a_chunk_but_not_be_cut) {
    enum { UNITS = 40000 };
    static uint16_t units[UNITS] = {0xFEFF, '#', ' '};
    for (size_t i = 3; i < UNITS - 3; i++)
        units[i] = i % 2 ? 0xD83D : 0xDE00;
    memcpy(units + UNITS - 3, (uint16_t[]){'\n', '7', '\n'}, 3 * sizeof *units);
    read_path(scratch_dir_write(dir, "a.csv", units, sizeof units));
    expect_cells("7", "UTF-16");
    units[4] = 'x';
    expect_path_fails(scratch_dir_write(dir, "a.csv", units, sizeof units), PB_ERR_FORMAT,
                      "a.csv: the file is damaged UTF-16");
}

Test(map_file, esri_grids) {
    expect_grid("a.asc",
                "NCOLS 3\t\r\nnrows 2\nxllcenter -1.5\nyllcenter 2\ncellsize 30\n"
                "NoData_Value -9999\n1 -9999.000 2.5\t3\n\n4 -9999",
                "1 0 2.5/3 4 0");
    expect_grid("a.asc", "nrows 1\nncols 3\nnan 1,5 0\n", "0 1.5 0");
    expect_grid("a.asc", "ncols 2\nnrows 1\nnodata_value 255\n255 7\n", "0 7");
    expect_grid("a.asc", "ncols 2\nnrows 1\nnodata_value -3.40282e38\n-3.4028235e+38 7\n", "0 7");
    expect_bad("a.asc", "ncols 2\nnrows 2\n1 1\n-9998 1\n",
               ":4: cell 0,1 is '-9998', which is neg");
    expect_bad("a.asc", "ncols 2\nnrows 1\n1 1 1\n", "more values than");
    expect_bad("a.asc", "ncols 2\n1 1\n", "'nrows N'");
    expect_bad("a.asc", "ncols 2\nncols 2\n", "given twice");
    expect_bad("a.asc", "ncols 1\nnrows 1\nnodata 5\n5\n", "'nodata' is neither");
}

Test(map_file, dimacs_graphs) {
    const char *graph = "c a graph\np sp 3 4\na 1 2 7\nc again\na 1 2 5\na 2 3 5000000001\na 3 3 0";
    read_text("a.gr", graph);
    cr_expect(map->layout.sites == 3 && map->layout.first_node == 1 && !map->coordinates);
    cr_expect(move_cost(0, 1) == 5 && move_cost(1, 2) == 5000000001 && isinf(move_cost(1, 0)));
    scratch_dir_write_text(dir, "a.co", "p aux sp co 3\nv 3 5 6\nv 1 -1 2.5\nv 2 3 4\n");
    read_text("a.gr", graph);
    cr_expect_arr_eq(map->coordinates, ((double[]){-1, 2.5, 3, 4, 5, 6}), 6 * sizeof(double));
    scratch_dir_write_text(dir, "a.co", "p aux sp co 3\nv 3 5 6\nv 1 -1 2.5\n");
    expect_bad("a.gr", graph, "a.co:3: the file ends without node 2");
    scratch_dir_write_text(dir, "a.co", "p aux sp co 4\n");
    expect_bad("a.gr", graph, "a.co:1: these are coordinates of 4 nodes");

    expect_bad("b.gr", "p sp 2 1\na 0 1 1\n", "b.gr:2: there is no node 0; nodes are 1 to 2");
    expect_bad("b.gr", "p sp 2 1\na 1 2 -1\n", ":2: the cost is '-1'");
    expect_bad("b.gr", "p sp 2 1\na 1 2\n", ":2: expected 'a FROM TO WEIGHT'");
    expect_bad("b.gr", "a 1 2 1\n", ":1: expected 'p sp NODES ARCS'");
    expect_fails("b.gr", "p sp 2 1\na 1 2 9007199254740993\n", PB_ERR_LIMIT, "would be rounded");
}

Test(map_file, links_and_forbidden_moves) {
    const char *grid = HEADER "..@.\n..@.\n";
    options.links_path = scratch_dir_write_text(
        dir, "links.csv", "Portals\nCost;From X;From Y;To X;To Y\n2,5;0;0;3;1\n");
    options.forbid_path =
        scratch_dir_write_text(dir, "forbid.csv", "from_x,from_y,to_x,to_y\n0,0,1,0\n");
    read_text("a.map", grid);
    cr_expect_float_eq(move_cost(0, 7), 2.5, 1e-9);
    cr_expect(isinf(move_cost(7, 0)) && isinf(move_cost(0, 1)) && move_cost(1, 0) == 1);

    scratch_dir_write_text(dir, "forbid.csv", "from_x,from_y,to_x,to_y\n0,0,1,0\n\n0,0,3,0\n");
    expect_bad("a.map", grid, "forbid.csv:4: bad forbidden move: cells 0,0 and 3,0");
    options.forbid_path = NULL;
    scratch_dir_write_text(dir, "links.csv", "from_x,from_y,to_x,to_y,cost\n\n0,0,2,0,1\n");
    expect_bad("a.map", grid, "links.csv:3: bad link: it ends on the blocked cell 2,0");
    scratch_dir_write_text(dir, "links.csv", "from_x,from_y,to_x,to_y,cost\n0,0,4,0,1\n");
    expect_bad("a.map", grid, "links.csv:2: cell 4,0 is outside the 4 x 2 map");
    scratch_dir_write_text(dir, "links.csv", "from_x,from_y,to_x,to_y\n0,0,1,0\n");
    expect_bad("a.map", grid, "links.csv:1: the header has no column cost");

    scratch_dir_write_text(dir, "links.csv", "from,to,cost\n2,1,4\n");
    options.forbid_path = scratch_dir_write_text(dir, "forbid.csv", "from,to\n1,2\n");
    read_text("a.gr", "p sp 2 1\na 1 2 1\n");
    cr_expect(move_cost(1, 0) == 4 && isinf(move_cost(0, 1)));
}
