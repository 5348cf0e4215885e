/* The targets that read lists of places: queries, links, edits and the like. */
#include <math.h>
#include <pathbake/field.h>
#include <pathbake/map_edit.h>
#include <pathbake/map_file.h>
#include <pathbake/matrix.h>
#include <pathbake/query_file.h>
#include <pathbake/replay.h>
#include <pathbake/route_file.h>
#include <pathbake/seed_file.h>
#include <stdlib.h>
#include <string.h>

#include "formats/query/lists.h"
#include "formats/query/places.h"
#include "formats/query/scenario.h"
#include "fuzz.h"
#include "solve/path_check.h"

#define LIST "list.csv"

/* A map that a list is for, which the reader finds as the second file. */
typedef struct ground {
    const char *name, *text;
} ground;

static const ground grounds[] = {
    {"grid.map", "type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n....\n"},
    {"graph.csv", "from,to,cost\n1,2,1\n2,3,2\n3,1,0\n3,4,7\n"},
    {"mesh.obj", "v 0 0 0\nv 2 0 0\nv 2 1 2\nv 0 1 2\nf 1 2 3\nf 1 3 4\n"},
};

typedef struct list_job {
    const fuzz_input *input;
    const char *map_name;
    const pb_map *map;
    pb_layout layout;
} list_job;

static void read_queries(const list_job *job, const char *name) {
    pb_query_reader *reader;
    pb_error *error = job->input->error;
    char map_name[16];
    if (strstr(name, ".scen"))
        fuzz_succeeded(job->input, pb_scenario_map_name(name, map_name, sizeof map_name, error));
    if (!fuzz_succeeded(job->input, pb_query_reader_open(name, &job->layout, &reader, error)))
        return;
    pb_path_check paths = {&job->layout, .map = job->map};
    REQUIRE(pb_path_check_start(&paths, reader, error) == PB_OK);
    pb_query_row rows[3];
    for (size_t count = COUNT(rows); count == COUNT(rows);) {
        bool read = fuzz_succeeded(job->input,
                                   pb_query_reader_read(reader, rows, COUNT(rows), &count, error));
        for (size_t i = 0; i < count; i++) {
            char text[PB_PLACE_TEXT_SIZE];
            REQUIRE(pb_format_place(&job->layout, rows[i].from, text) == strlen(text));
            REQUIRE(rows[i].query.to == PB_NO_SITE || rows[i].query.to < job->layout.sites);
            pb_answer right = {rows[i].expected, 2, PB_FOUND};
            REQUIRE(rows[i].expectation != PB_EXPECT_COST || pb_answer_matches(&rows[i], &right));
        }
        count *= read;
    }
    pb_query_reader_close(reader);
}

/* A graph's option stands for a mesh in 3D. */
static pb_up up_of(const list_job *job) {
    return job->layout.kind == PB_MAP_GRAPH ? PB_UP_Y : PB_UP_FLAT;
}

static void read_routes(const list_job *job, const char *name) {
    pb_layout layout = pb_point_layout(up_of(job));
    pb_query_reader *reader;
    pb_error *error = job->input->error;
    if (!fuzz_succeeded(job->input, pb_query_reader_open(name, &layout, &reader, error)))
        return;
    pb_query_row row;
    size_t count;
    while (fuzz_succeeded(job->input, pb_query_reader_read(reader, &row, 1, &count, error)) &&
           count) {
        char text[PB_PLACE_TEXT_SIZE];
        pb_place again;
        pb_site site;
        pb_format_place(&layout, row.from, text);
        REQUIRE(pb_parse_place(text, &layout, &site, &again, error) == PB_OK);
        REQUIRE(pb_place_point(again).x == pb_place_point(row.from).x &&
                pb_place_point(again).y == pb_place_point(row.from).y);
    }
    pb_query_reader_close(reader);
}

static void read_moves(const list_job *job, const char *links, const char *forbidden) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.links_path = links;
    options.forbid_path = forbidden;
    pb_map *map;
    if (fuzz_succeeded(job->input, pb_map_read(job->map_name, &options, &map, job->input->error)))
        fuzz_use_map(job->input, map);
}

static void read_links(const list_job *job, const char *name) {
    read_moves(job, name, NULL);
}

static void read_forbidden(const list_job *job, const char *name) {
    read_moves(job, NULL, name);
}

static void read_edits(const list_job *job, const char *name) {
    pb_edit *edits;
    size_t count;
    pb_map *edited;
    pb_error *error = job->input->error;
    if (fuzz_succeeded(job->input, pb_edits_read(name, &job->layout, &edits, &count, error)) &&
        fuzz_succeeded(job->input, pb_map_edit(job->map, edits, count, &edited, error)))
        fuzz_use_map(job->input, edited);
    free(edits);
}

static void read_seeds(const list_job *job, const char *name) {
    pb_seed *seeds;
    size_t count;
    if (fuzz_succeeded(job->input,
                       pb_seeds_read(name, job->map, &seeds, &count, job->input->error)))
        for (size_t i = 0; i < count; i++)
            REQUIRE(pb_map_is_open(job->map, seeds[i].site));
    free(seeds);
}

static void read_sites(const list_job *job, const char *name) {
    pb_site *sites;
    size_t count;
    if (fuzz_succeeded(job->input,
                       pb_sites_read(name, &job->layout, &sites, &count, job->input->error)))
        for (size_t i = 0; i < count; i++)
            REQUIRE(sites[i] < job->layout.sites);
    pb_sites_free(sites);
}

static void read_sources(const list_job *job, const char *name) {
    pb_source *sources;
    size_t count;
    if (fuzz_succeeded(job->input, pb_sources_read(name, &sources, &count, job->input->error)))
        for (size_t i = 0; i < count; i++)
            REQUIRE(isfinite(sources[i].x) && isfinite(sources[i].y));
    free(sources);
}

/* As it would be typed after an option. */
static void read_word(const list_job *job, const char *name) {
    (void)name;
    const fuzz_input *input = job->input;
    char text[256] = "";
    memcpy(text, input->file.bytes, input->file.size % sizeof text);
    pb_site site;
    pb_seed seed;
    if (fuzz_succeeded(input, pb_parse_place(text, &job->layout, &site, NULL, input->error)))
        REQUIRE(site == PB_NO_SITE || site < job->layout.sites);
    if (fuzz_succeeded(input, pb_parse_seed(text, job->map, &seed, input->error)))
        REQUIRE(pb_map_is_open(job->map, seed.site));
}

/* The second file is the patches. */
void fuzz_replays(const fuzz_input *input) {
    sandbox_save(input, "dynamic.scen");
    pb_solve_file_options options;
    pb_solve_file_options_default(&options, sizeof options);
    options.check = true;
    pb_replay_report report = {.size = sizeof report};
    if (fuzz_succeeded(input,
                       pb_replay(input->engine, "dynamic.scen", &options, &report, input->error)))
        REQUIRE(report.mismatches <= report.checked && report.checked <= report.queries);
}

void fuzz_lists(const fuzz_input *input) {
    enum { IN_METRES = 4 };
    static const struct {
        void (*read)(const list_job *job, const char *name);
        const char *name;
    } formats[] = {
        {read_queries, LIST}, {read_queries, "list.scen"}, {read_queries, "pipe"},
        {read_links, LIST},   {read_forbidden, LIST},      {read_edits, LIST},
        {read_seeds, LIST},   {read_sites, LIST},          {read_sources, LIST},
        {read_word, LIST},    {read_routes, "pipe"},
    };
    static pb_map *maps[COUNT(grounds)];
    size_t format = input->format % COUNT(formats), which = input->options % 4 % COUNT(grounds);
    fuzz_input both = *input;
    both.second = (fuzz_bytes){(uint8_t *)grounds[which].text, strlen(grounds[which].text)};
    sandbox_save(&both, formats[format].name);
    if (!maps[which])
        REQUIRE(pb_map_read(grounds[which].name, NULL, &maps[which], input->error) == PB_OK);
    list_job job = {input, grounds[which].name, maps[which], *pb_map_layout(maps[which])};
    if (job.layout.kind == PB_MAP_GRID && (input->options & IN_METRES)) {
        job.layout.in_metres = 1;
        job.layout.placement = (pb_placement){0.5, -1, 2, 0.8, 0.6};
    }
    formats[format].read(&job, formats[format].name);
}
