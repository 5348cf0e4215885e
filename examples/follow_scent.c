/* Particles: a hunter with no map finds its prey by the scent of the particles that it emits. */
#include <stdio.h>

#include <pathbake/particles.h>

enum { WIDTH = 12, HEIGHT = 5, PREY = 0, TICKS_PER_STEP = 16, MOST_STEPS = 1000 };

static const uint8_t maze[] = "...#........"
                              "...#...#...."
                              "...#...#...."
                              "...#...#...."
                              ".......#....";

static pb_status hunt(pb_particles *particles, const pb_layout *layout, pb_error *error) {
    pb_site prey = pb_cell_site(layout, 11, 4), hunter = pb_cell_site(layout, 0, 0);
    pb_follower *follower = NULL;
    pb_status status = pb_emitter_join(particles, prey, PREY, NULL, error);
    if (status == PB_OK)
        status = pb_follower_create(particles, hunter, PREY, &follower, error);
    int steps = 0;
    for (; status == PB_OK && hunter != prey && steps < MOST_STEPS; steps++) {
        status = pb_particles_tick(particles, TICKS_PER_STEP, error);
        hunter = pb_follower_step(follower);
    }
    if (status == PB_OK)
        printf("%s the prey in %d steps\n", hunter == prey ? "found" : "missed", steps);
    pb_follower_destroy(follower);
    return status;
}

int main(void) {
    const double costs[256] = {['.'] = 1}; /* any other symbol is blocked */
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    options.count = 2048;
    options.momentum = 0.9;
    options.scent_types = PREY + 1;

    pb_engine *engine = NULL;
    pb_map *map = NULL;
    pb_particles *particles = NULL;
    pb_error error;
    pb_status status = pb_engine_create(NULL, &engine, &error);
    if (status == PB_OK)
        status = pb_map_from_symbols(WIDTH, HEIGHT, maze, costs, NULL, &map, &error);
    if (status == PB_OK)
        status = pb_particles_create(engine, map, &options, &particles, &error);
    if (status == PB_OK)
        status = hunt(particles, pb_map_layout(map), &error);
    if (status != PB_OK)
        fprintf(stderr, "%s\n", error.message);
    pb_particles_destroy(particles);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status != PB_OK;
}
