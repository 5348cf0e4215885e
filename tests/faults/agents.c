/* xTrek, path repair, curves, crowds, flocks, particles, and their simulations. */
#include <math.h>

#include "agents/kinds.h"
#include "draw/picture.h"
#include "draw/recording.h"
#include "faults/scenario.h"
#include "influence/trek/trek.h"

enum { TICKS = 6, FOLLOWERS = 20 };

void play_treks(unsigned variant) {
    const pb_source repulsor = {.x = 2, .y = 2, .amplitude = 2, .sigma = 1};
    pb_trek_options options;
    pb_trek_options_default(&options, sizeof options);
    options.trail = variant == LINKED_TERRAIN ? PB_TRAIL_SHORTEST : PB_TRAIL_MST;
    options.sources = &repulsor;
    options.source_count = 1;
    options.spacing = 2;
    pb_trek *trek;
    pb_trekker *trekker;
    pb_trek_query query = {
        .size = sizeof query, .to = LAST, .sources = &repulsor, .source_count = 1};
    pb_trek_result result = {.size = sizeof result};
    double field[SITES];
    TRY(pb_trek_create(engine, small_map((map_kind)variant), &options, &trek, &error));
    TRY(pb_trekker_create(trek, &trekker, &error));
    TRY(pb_trekker_search(trekker, &query, &result, &error));
    note(result.path, result.answer.length * sizeof *result.path);
    WARM(pb_trekker_search(trekker, &query, &result, &error));
    pb_trekker_read_field(trekker, field);
    note(field, sizeof field);
    pb_trekker_destroy(trekker);
    pb_trek_destroy(trek);
}

void play_path_repair(unsigned variant) {
    const pb_map *map = small_map((map_kind)variant);
    pb_site path[SITES];
    size_t length;
    pb_map *edited;
    pause_faults();
    pb_flood *flood = flood_to(map, LAST);
    TRY(pb_flow_path(flood, 0, path, SITES, &length, &error));
    pb_flood_destroy(flood);
    pb_edit edits[] = {{path[length - 2], LAST, INFINITY}, {4 + 3 * SIDE, 1, 1}};
    TRY(pb_map_edit(map, edits, 2, &edited, &error));
    resume_faults();

    pb_repair_request request;
    pb_repair_request_default(&request, sizeof request);
    request.path = path;
    request.length = (uint32_t)length;
    request.edits = edits;
    request.edit_count = 2;
    request.field = (double[SITES]){[LAST] = 1};
    pb_repairer *repairer;
    pb_repair_result result = {.size = sizeof result};
    TRY(pb_repairer_create(map, &repairer, &error));
    TRY(pb_repairer_update(repairer, edited, &error));
    TRY(pb_repair_path(repairer, &request, &result, &error));
    require(result.stretches, "nothing was repaired");
    note(result.path, result.answer.length * sizeof *result.path);

    pb_curve *curve;
    pb_picture *picture;
    TRY(pb_curve_create(edited, result.path, result.answer.length, NULL, &curve, &error));
    note(curve->points, curve->point_count * sizeof *curve->points);
    TRY(pb_picture_create(edited, NULL, &picture, &error));
    TRY(pb_picture_add_curve(picture, curve, &error));
    TRY(pb_picture_save(picture, output("a.svg"), &error));
    pb_picture_destroy(picture);
    pb_curve_destroy(curve);
    pb_repairer_destroy(repairer);
    pb_map_destroy(edited);
}

void play_crowds(unsigned variant) {
    enum { AGENTS = 4 };
    const pb_query trips[AGENTS] = {{16, 23}, {23, 16}, {8, 22}, {19, LAST}};
    pb_crowd *crowd;
    pb_site sites[AGENTS];
    TRY(pb_crowd_create(engine, small_map((map_kind)variant), trips, AGENTS, NULL, &crowd, &error));
    TRY(pb_crowd_pause(crowd, 3, true, &error));
    for (int tick = 0; tick < 2 * TICKS; tick++) {
        TRY(pb_crowd_tick(engine, crowd, &error));
        pb_crowd_read(crowd, sites, NULL);
        note(sites, sizeof sites);
    }
    pb_crowd_destroy(crowd);
}

void play_flocks(unsigned variant) {
    enum { AGENTS = 40 };
    const pb_map *map = small_map((map_kind)variant);
    pb_flood *flood = flood_to(map, LAST);
    pb_course *courses[2];
    pb_flock *flock;
    TRY(pb_course_from_flood(engine, flood, &courses[0], &error));
    TRY(pb_course_from_path(map, (pb_site[]){0, 1, 2, 3}, 4, &courses[1], &error));
    TRY(pb_flock_create(map, NULL, &flock, &error));
    pb_boid boids[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        boids[i] = (pb_boid){
            .x = 0.3 + i / 100.0, .y = 0.5, .radius = 0.2, .speed = 0.3, .course = courses[i % 2]};
        TRY(pb_flock_add(flock, &boids[i], 1, &error));
    }
    TRY(pb_flock_tick(engine, flock, &error));
    TRY(pb_flock_set(flock, 1, &boids[0], &error));
    TRY(pb_flock_tick(engine, flock, &error));
    pb_flock_read(flock, boids);
    for (int i = 0; i < AGENTS; i++)
        note_number(boids[i].x);
    pb_flock_destroy(flock);
    pb_course_destroy(courses[0]);
    pb_course_destroy(courses[1]);
    pb_flood_destroy(flood);
}

static uint32_t ring_degree(pb_site site, pb_way way, void *context) {
    (void)site, (void)way, (void)context;
    return 2;
}

static pb_site ring_neighbour(pb_site site, pb_way way, uint32_t index, void *context) {
    (void)way, (void)context;
    return (site + (index ? 1 : LAST)) % SITES;
}

static void hear(uint32_t listener, const pb_particle *heard, size_t count, void *context) {
    (void)listener, (void)context;
    note(heard, count * sizeof *heard);
}

/* On a network of the caller's, a grid and a graph. */
void play_particles(unsigned variant) {
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    options.count = 50;
    options.scent_types = variant % 2;
    pb_network ring = {sizeof ring, SITES, ring_degree, ring_neighbour, NULL};
    pb_particles *particles;
    pb_follower *followers[FOLLOWERS];
    if (variant)
        TRY(pb_particles_create(engine, small_map((map_kind)variant), &options, &particles,
                                &error));
    else
        TRY(pb_particles_create_on_network(engine, &ring, &options, &particles, &error));
    for (size_t i = 0; i < FOLLOWERS; i++) {
        TRY(pb_emitter_join(particles, 0, 0, NULL, &error));
        TRY(pb_listener_join(particles, 1, hear, NULL, NULL, &error));
        TRY(pb_follower_create(particles, 3, 0, &followers[i], &error));
    }
    TRY(pb_particles_set_count(particles, 100, &error));
    TRY(pb_emitter_move(particles, 1, LAST, &error));
    TRY(pb_emitter_leave(particles, 2, &error));
    TRY(pb_listener_move(particles, 0, LAST, &error));
    TRY(pb_listener_leave(particles, 0, &error));
    TRY(pb_follower_move(followers[0], 2, &error));
    for (size_t i = 0; i < FOLLOWERS; i++) {
        WARM(pb_particles_tick(particles, 1, &error));
        note_number(pb_follower_step(followers[i]));
        pb_follower_destroy(followers[i]);
    }
    pb_particles_destroy(particles);
}

static pb_status record(const pb_simulation *simulation, const char *path) {
    pb_recording *recording;
    pb_status status = pb_recording_open(path, simulation, "a title", &recording, &error);
    for (int frame = 0; status == PB_OK && frame < 2; frame++)
        status = pb_recording_add(recording, &error);
    if (status == PB_OK)
        return pb_recording_commit(recording, &error);
    pb_recording_discard(recording);
    return status;
}

/* Each kind on a grid, and on a graph whose nodes have to be laid out. */
void play_simulations(unsigned variant) {
    pb_arc arcs[SIDE];
    for (pb_site site = 0; site < SIDE; site++)
        arcs[site] = (pb_arc){site, (site + 1) % SIDE, site % 3};
    pb_map *ring;
    TRY(pb_map_from_arcs(SIDE, arcs, SIDE, NULL, &ring, &error));
    const pb_map *map = variant % 2 ? ring : small_map(LINKED_TERRAIN);
    pb_simulation_options options = {sizeof options, 0, 5, 1};
    pb_particle_simulation_options few;
    pb_particle_simulation_options_default(&few, sizeof few);
    few.count = 64;
    pb_simulation *simulation;
    if (variant / 2 == 0)
        TRY(pb_simulate_chase(engine, map, &options, NULL, &simulation, &error));
    else if (variant / 2 == 1)
        TRY(pb_simulate_flock(engine, map, &options, NULL, &simulation, &error));
    else if (variant / 2 == 2)
        TRY(pb_simulate_particles(engine, map, &options, &few, &simulation, &error));
    else
        TRY(pb_simulate_crowd(engine, map, &options, NULL, &simulation, &error));
    for (int tick = 0; tick < TICKS; tick++)
        TRY(pb_simulation_tick(engine, simulation, &error));
    TRY(record(simulation, output(variant == 0 || variant == 3 ? "a.html" : "a.csv")));
    pb_simulation_destroy(simulation);
    pb_map_destroy(ring);
}
