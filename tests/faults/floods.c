/* Floods and what is read from them, matrices, fields and pictures. */
#include <math.h>

#include "draw/picture.h"
#include "faults/scenario.h"
#include "formats/query/blocker_writer.h"

pb_flood *flood_to(const pb_map *map, pb_site goal) {
    pb_flood *flood;
    TRY(pb_flood_create(map, NULL, &flood, &error));
    WARM(pb_flood_start(flood, &(pb_seed){goal, 0}, 1, INFINITY, &error));
    TRY(pb_flood_run(engine, flood, &error));
    return flood;
}

static void note_costs(const pb_flood *flood) {
    double costs[SITES];
    pb_flood_costs(flood, costs);
    note(costs, sizeof costs);
}

void play_floods(unsigned variant) {
    const pb_map *map = small_map((map_kind)variant);
    pb_flood *floods[2] = {flood_to(map, 3)};
    uint8_t directions[SITES];
    pb_site sites[SITES];
    size_t length;
    TRY(pb_flow_directions(engine, floods[0], directions, &error));
    note(directions, sizeof directions);
    TRY(pb_flow_next(engine, floods[0], sites, &error));
    note(sites, sizeof sites);
    TRY(pb_flow_labels(engine, floods[0], sites, &error));
    note(sites, sizeof sites);
    TRY(pb_flow_path(floods[0], 2 * SIDE, sites, SITES, &length, &error));
    note(sites, length * sizeof *sites);

    pb_flood_options options = {.size = sizeof options, .seed_capacity = 1, .share = floods[0]};
    TRY(pb_flood_create(map, &options, &floods[1], &error));
    TRY(pb_flood_start(floods[1], (pb_seed[]){{0, 1}, {1, -1}, {LAST, 0}}, 3, 9, &error));
    TRY(pb_flood_run_many(engine, floods, 2, &error));
    note_costs(floods[1]);
    TRY(pb_flood_start_fleeing(engine, floods[1], floods[0], PB_FLEE_FACTOR, &error));
    TRY(pb_flood_run(engine, floods[1], &error));
    note_costs(floods[1]);
    pb_flood_destroy(floods[1]);
    pb_flood_destroy(floods[0]);
}

void play_changing_floods(unsigned variant) {
    const pb_map *map = small_map((map_kind)variant);
    pb_flood *flood = flood_to(map, 0);
    pb_map *edited, *rescaled;
    TRY(pb_map_edit(map, (pb_edit[]){{4, 1, 1}, {LAST - 1, LAST, INFINITY}}, 2, &edited, &error));
    TRY(pb_flood_repair(engine, flood, edited, NULL, &error));
    note_costs(flood);
    TRY(pb_map_edit(edited, &(pb_edit){1, 2, 1234.5}, 1, &rescaled, &error));
    TRY(pb_flood_repair(engine, flood, rescaled, NULL, &error));
    note_costs(flood);
    pb_flood_destroy(flood);
    pb_map_destroy(rescaled);
    pb_map_destroy(edited);

    pb_chase *chase;
    TRY(pb_chase_create(map, &chase, &error));
    long before_frames = allocations;
    for (pb_site goal = 0; goal < 2; goal++) {
        TRY(pb_chase_move_goal(chase, goal, NULL, &error));
        pb_chase_relax(chase, SITES);
    }
    require(allocations == before_frames, "a frame allocated");
    note_number(pb_chase_cost(chase, LAST));
    pb_chase_destroy(chase);
}

void play_blockers(unsigned variant) {
    pb_map_options rules;
    pb_map_options_default(&rules, sizeof rules);
    rules.rules.agent_size = 2;
    double costs[SITES];
    pb_map_costs(small_map(LINKED_TERRAIN), costs);
    pb_map *wide;
    TRY(pb_map_from_costs(SIDE, SIDE, costs, &rules, &wide, &error));
    pb_flood *flood = flood_to(variant ? wide : small_map(LINKED_TERRAIN), 0);
    pb_blockers_options options = {sizeof options, 1, 4, 10};
    pb_blockers *blockers;
    TRY(pb_blockers_find(engine, flood, 5, &options, &blockers, &error));
    TRY(pb_blockers_write(blockers, output("a.csv"), &error));
    pb_blockers_destroy(blockers);
    pb_flood_destroy(flood);
    pb_map_destroy(wide);
}

/* Each method, on a grid and on a graph: square, wide and tall. */
void play_matrices(unsigned variant) {
    static const pb_site few[] = {0, SITES / 2, LAST};
    static double values[SITES * SITES];
    pb_matrix_options options;
    pb_matrix_options_default(&options, sizeof options);
    options.method = (pb_matrix_method)(variant / 6);
    options.sources = variant % 3 == 1 ? few : NULL;
    options.source_count = options.sources ? 3 : 0;
    options.targets = variant % 3 == 2 ? few : NULL;
    options.target_count = options.targets ? 3 : 0;
    pb_matrix_report report = {.size = sizeof report};
    TRY(pb_matrix_fill(engine, small_map(variant % 2 ? GRAPH : LINKED_TERRAIN), &options, values,
                       sizeof values, &report, &error));
    note(values, (size_t)report.bytes);
}

void play_matrix_files(unsigned variant) {
    pb_matrix_report report = {.size = sizeof report};
    TRY(pb_matrix_measure(small_map(PLAIN_GRID), NULL, &report, &error));
    TRY(pb_matrix_write(engine, small_map(PLAIN_GRID), NULL, output(variant ? "a.csv" : "a.npy"),
                        NULL, &error));
}

void play_fields(unsigned variant) {
    const pb_map *map = small_map((map_kind)variant);
    const pb_source source = {.x = 3, .y = 4, .amplitude = 2, .sigma = 2};
    float rounded[SITES];
    TRY(pb_field_compute(engine, map, &source, 1, NULL, rounded, &error));
    note(rounded, sizeof rounded);
    pb_field *field;
    TRY(pb_field_create(engine, map, &source, 1, NULL, &field, &error));
    for (int i = 0; i < 70; i++)
        TRY(pb_field_add(field, &source, NULL, &error));
    TRY(pb_field_move(field, 1, 0, 0, &error));
    TRY(pb_field_remove(field, 2, &error));
    note(pb_field_values(field), sizeof(double[SITES]));
    pb_field_destroy(field);
}

/* pb_picture_save drives the picture writer. */
void play_pictures(unsigned variant) {
    double values[SITES];
    uint32_t regions[SITES], next[SITES];
    uint8_t visited[SITES];
    for (pb_site site = 0; site < SITES; site++) {
        values[site] = regions[site] = site % 3;
        visited[site] = site % 2;
        next[site] = site / 2;
    }
    pb_picture *picture;
    pb_picture_options options = {sizeof options, 4};
    TRY(pb_picture_create(small_map(variant / 2 ? GRAPH : LINKED_TERRAIN), &options, &picture,
                          &error));
    TRY(pb_picture_add_regions(picture, regions, &error));
    TRY(pb_picture_add_values(picture, values, &error));
    TRY(pb_picture_add_visited(picture, visited, &error));
    TRY(pb_picture_add_arrows(picture, next, &error));
    TRY(pb_picture_add_links(picture, &error));
    TRY(pb_picture_add_path(picture, next, 6, &error));
    TRY(pb_picture_add_mark(picture, 0, PB_MARK_START, &error));
    TRY(pb_picture_save(picture, output(variant % 2 ? "a.svg" : "a.png"), &error));
    pb_picture_destroy(picture);
}
