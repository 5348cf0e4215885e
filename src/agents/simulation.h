/* What a kind of simulation provides, and what the frame gives it.
 *
 * To add a kind, write NAME_simulation.c with a pb_simulation_kind and a public pb_simulate_NAME
 * that checks its options and calls pb_simulation_create; chase_simulation.c is a short example.
 * src/cli/commands/simulate/kinds.def adds it to the command. */
#ifndef PB_AGENTS_SIMULATION_H
#define PB_AGENTS_SIMULATION_H

#include <pathbake/flood.h>
#include <pathbake/simulate.h>

#include "agents/range.h"
#include "map/map.h"

typedef struct pb_simulation_kind {
    const char *name;
    bool continuous;   /* agents stand anywhere, not only in the middle of a site */
    size_t state_size; /* the frame allocates `state`, cleared */
    pb_status (*start)(pb_engine *engine, pb_simulation *simulation, const void *options,
                       pb_error *error);
    /* Keeps `goal` and `arrived` up to date. `ticks` counts the ticks before this one. */
    pb_status (*tick)(pb_engine *engine, pb_simulation *simulation, pb_error *error);
    void (*read_poses)(const pb_simulation *simulation, pb_pose *poses);
    /* May be NULL. Writes up to `capacity` sites that an animation shows as specks, such as those
     * of particles, and returns how many it wrote. */
    size_t (*read_specks)(const pb_simulation *simulation, pb_site *sites, size_t capacity);
    /* Frees what the state holds, also after a start that failed. */
    void (*stop)(pb_simulation *simulation);
} pb_simulation_kind;

struct pb_simulation {
    const pb_simulation_kind *kind;
    void *state;
    const pb_map *map;
    uint32_t agents, arrived;
    pb_site goal;
    uint64_t ticks;
    uint64_t random; /* for pb_random_next; it comes from the seed */
    double radius;   /* of an agent, in cells; 0 if it has none */
    pb_site *starts; /* by agent */
    pb_flood *flood; /* to the first goal, and done; NULL once `start` has returned */

    const double *coordinates; /* graphs: the map's, or else those below */
    double *made_coordinates;
    size_t claimed_bytes;
};

pb_status pb_simulation_create(pb_engine *engine, const pb_map *map,
                               const pb_simulation_options *options, const pb_simulation_kind *kind,
                               const void *kind_options, pb_simulation **simulation,
                               pb_error *error);

/* Counts bytes that are about to be allocated. Returns PB_ERR_MEMORY past the engine's limit. */
pb_status pb_simulation_claim(const pb_engine *engine, pb_simulation *simulation, size_t bytes,
                              pb_error *error);

/* In the middle of a site. */
pb_pose pb_pose_at(const pb_simulation *simulation, pb_site site, uint32_t flags);

/* x and y for each node of a graph, in columns by their hops from `root`. The caller frees them.
 * NULL without memory. */
double *pb_lay_out_graph(const pb_map *map, pb_site root);

#endif
