/* Influence-guided search: xTrek, and its rivals RAP and CAN. They find a path whenever there is
 * one, and give its true cost, which may be above the optimum.
 *
 * A pb_trek is what is worked out once for a map: its regions and doors, its spanning tree, and a
 * field with a repulsor on every door. A pb_trekker runs one query at a time on it: it finds a
 * trail between the ends, switches off the doors on that trail, strings attractors along it, and
 * searches. For batches, give pb_solver one of the six algorithms that do this (solver.h). */
#ifndef PATHBAKE_TREK_H
#define PATHBAKE_TREK_H

#include <pathbake/field.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How the field steers the search. */
typedef enum pb_trek_rule {
    PB_TREK_XTREK = 0, /* attracting sites come first, and repelling ones last */
    PB_TREK_RAP = 1,   /* a flat discount or surcharge within each source's radius */
    PB_TREK_CAN = 2,   /* costs are multiplied, by more near repulsors and less near attractors */
} pb_trek_rule;

typedef enum pb_trail {
    PB_TRAIL_SHORTEST = 0, /* a shortest path, which takes a search of its own */
    PB_TRAIL_MST = 1,      /* the path in the minimum spanning tree */
    PB_TRAIL_NONE = 2,     /* no trail and no doors: only the caller's sources */
} pb_trail;

typedef struct pb_trek_options {
    size_t size;
    pb_trek_rule rule;
    pb_trail trail;
    /* The caller's own attractors and repulsors, beside those that are placed. They are copied.
     * RAP and CAN keep each one's radius, and use their own falloff. */
    const pb_source *sources;
    size_t source_count;
    double threshold; /* as in pb_field_options; 0.1 by default */
    /* The sources that are placed. A step is 1 on a grid, and on a graph its median arc's length.
     */
    double amplitude;   /* above the threshold; 1 by default */
    double sigma_steps; /* above 0; 1.5 by default */
    uint32_t spacing;   /* trail sites between attractors, from the goal back; 25 by default */
    bool heuristic;     /* A* rather than Dijkstra; true by default */
} pb_trek_options;

PB_API void pb_trek_options_default(pb_trek_options *options, size_t size);

/* Never changes once made, so any number of threads may share it. */
typedef struct pb_trek pb_trek;

/* The map must outlive the trek. Takes NULL for the default options; *trek is NULL on failure.
 * Returns PB_ERR_ARGUMENT naming a bad option or source, or for a graph without coordinates;
 * PB_ERR_LIMIT as pb_field_create does; PB_ERR_MEMORY or PB_ERR_CANCELLED. */
PB_API pb_status pb_trek_create(pb_engine *engine, const pb_map *map,
                                const pb_trek_options *options, pb_trek **trek, pb_error *error);

PB_API void pb_trek_destroy(pb_trek *trek); /* takes NULL too */

/* One thread's room for searching. Once warm, a search allocates nothing. */
typedef struct pb_trekker pb_trekker;

/* The trek must outlive the trekker. Returns PB_ERR_MEMORY, with *trekker NULL. */
PB_API pb_status pb_trekker_create(const pb_trek *trek, pb_trekker **trekker, pb_error *error);

PB_API void pb_trekker_destroy(pb_trekker *trekker); /* takes NULL too */

/* Set `size`, and leave what is not wanted as 0. */
typedef struct pb_trek_query {
    size_t size;
    pb_site from, to;
    const pb_source *sources; /* for this search alone, such as the shields of other agents */
    size_t source_count;
    /* Sites to use as the trail, such as an earlier path or this trekker's last one. */
    const pb_site *trail;
    uint32_t trail_length;
    uint64_t max_expansions; /* 0 for no limit */
    uint8_t *visited;        /* by site: set to 1 where a node is expanded, and never cleared */
} pb_trek_query;

/* Set `size`. The arrays last until the trekker's next search. */
typedef struct pb_trek_result {
    size_t size;
    pb_answer answer;
    const pb_site *path; /* as many sites as the answer's length */
    const pb_site *trail;
    uint32_t trail_length;
    uint32_t attractors, doors_passed;
    uint64_t held; /* nodes that ever entered the open list */
    uint64_t expansions;
    double
        trail_seconds; /* of the search for a shortest trail, which counts and limits leave out */
} pb_trek_result;

/* A query without a path is an answer, not a failure. Returns PB_ERR_ARGUMENT naming a bad source
 * or a trail that does not fit the map, PB_ERR_LIMIT as pb_field_add does, or PB_ERR_MEMORY; the
 * trekker stays usable. */
PB_API pb_status pb_trekker_search(pb_trekker *trekker, const pb_trek_query *query,
                                   pb_trek_result *result, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
