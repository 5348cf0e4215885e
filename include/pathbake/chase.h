/* A flood to a goal that moves, for any number of chasers.
 *
 * Each frame, move the goal if it has moved, relax by a budget, and then let the chasers read. Any
 * number of threads may read at once, but a call that takes the chase without `const` needs it
 * alone. Only pb_chase_create allocates.
 *
 * Between calls, the steps from every site that has one lead to the goal where it is now, at no
 * more than that site's cost. Once the goal stops, the costs become those of an exact flood within
 * a total budget of twice the map's nodes. */
#ifndef PATHBAKE_CHASE_H
#define PATHBAKE_CHASE_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_chase pb_chase;

/* Makes a chase without a goal. The map must outlive it. Returns PB_ERR_ARGUMENT for a NULL, or
 * PB_ERR_MEMORY, with *chase NULL. */
PB_API pb_status pb_chase_create(const pb_map *map, pb_chase **chase, pb_error *error);

PB_API void pb_chase_destroy(pb_chase *chase); /* takes NULL too */

typedef struct pb_chase_move {
    size_t size;
    uint64_t searched; /* sites that it took to find the way from the old goal to the new */
    bool restarted;    /* there was no way, so no site has a step until relaxing reaches it again */
} pb_chase_move;

/* Puts the goal on a site. This searches the sites that are nearer to the old goal than the new one
 * is: a handful for a step, and many for a long jump. `move` may be NULL. Returns PB_ERR_ARGUMENT
 * for a site that is out of bounds or blocked, and then the goal stays where it was. */
PB_API pb_status pb_chase_move_goal(pb_chase *chase, pb_site goal, pb_chase_move *move,
                                    pb_error *error);

/* Spreads costs from at most `budget` sites, and returns whether all costs are now exact. */
PB_API bool pb_chase_relax(pb_chase *chase, uint64_t budget);

/* Where to go next: the site itself at the goal, and PB_NO_SITE if no way is known. */
PB_API pb_site pb_chase_step(const pb_chase *chase, pb_site site);

/* In map units, and never below the true cost. Infinite if no way is known. */
PB_API double pb_chase_cost(const pb_chase *chase, pb_site site);

#ifdef __cplusplus
}
#endif
#endif
