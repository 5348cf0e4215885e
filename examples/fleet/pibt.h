/* Moves robots a step at a time, without collisions, by priority inheritance with backtracking
 * (Okumura, Machida, Défago and Tamura, 2022). */
#ifndef FLEET_PIBT_H
#define FLEET_PIBT_H

#include "guide.h"

enum { WAYS = 4 }; /* east, south, west and north */

typedef struct robot {
    pb_site cell, goal;
    pb_site next;        /* the cell that it has claimed, or PB_NO_SITE */
    uint8_t heading;     /* a way */
    uint8_t way;         /* to `next` */
    bool is_best;        /* no other way is shorter */
    bool is_stale;       /* `costs` are for another cell or goal */
    char action;         /* in the last step: F, W, R or C, or without headings a way's letter */
    float costs[WAYS];   /* from each neighbour, as it would be entered; infinite for a wall */
    uint32_t checked_at; /* the last step in which `moves` was worked out */
    bool moves;
} robot;

typedef struct fleet {
    const pb_layout *layout;
    guide *guide;
    robot *robots;
    uint32_t count, step;
    uint32_t *order; /* by falling priority: whoever has had its goal longest goes first */
    uint32_t *arrived;
    pb_site (*neighbours)[WAYS]; /* by cell, as are the next two; PB_NO_SITE for a wall */
    robot **standing, **claiming;
    pb_query *queries;
    double *costs;
    uint64_t random;
} fleet;

/* The robots stand on these cells, which are open and distinct, and face east. Give each a goal.
 * False when out of memory; close the fleet then too. */
bool fleet_open(fleet *all, const pb_map *map, guide *costs, const pb_site *cells, uint32_t count);
void fleet_close(fleet *all);

/* Takes a step, and returns how many robots are then at their goals. `arrived` lists them. */
uint32_t fleet_step(fleet *all);

static inline void robot_send(robot *one, pb_site goal) {
    one->goal = goal;
    one->is_stale = true;
}

static inline uint32_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

#endif
