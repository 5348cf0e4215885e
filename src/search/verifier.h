/* The plain Dijkstra that every solver is checked against. It shares nothing with them. */
#ifndef PB_SEARCH_VERIFIER_H
#define PB_SEARCH_VERIFIER_H

#include "map/map.h"

/* Never changes once made, so threads may share it. Its map must outlive it. */
typedef struct pb_verifier pb_verifier;

/* Returns PB_ERR_MEMORY, with *verifier NULL. */
pb_status pb_verifier_create(const pb_map *map, pb_verifier **verifier, pb_error *error);
void pb_verifier_destroy(pb_verifier *verifier); /* takes NULL too */

/* The room that one flood needs, aligned as malloc's and with any content. Never 0. */
size_t pb_verifier_scratch_bytes(const pb_verifier *verifier);

/* Sets each site's weight to that of a shortest path from `site`, or to it if `towards`, and to
 * PB_WEIGHT_FAR where there is none: everywhere, if `site` is blocked or out of bounds. */
void pb_verifier_flood(const pb_verifier *verifier, pb_site site, bool towards,
                       pb_weight *weights_by_site, void *scratch);

/* Reads such weights, at a site that may have any heading. */
pb_weight pb_verifier_weight_at(const pb_verifier *verifier, const pb_weight *weights_by_site,
                                pb_site site);

/* The weight of the cheapest move between any two sites, or PB_WEIGHT_FAR if there is none. */
pb_weight pb_verifier_step(const pb_verifier *verifier, pb_site from, pb_site to);

typedef enum pb_path_verdict {
    PB_PATH_RIGHT = 0,
    PB_PATH_WRONG_ENDS,   /* it is empty, or does not lead from an open `from` to `to` */
    PB_PATH_ILLEGAL_STEP, /* no move joins two sites that follow each other */
    PB_PATH_WRONG_WEIGHT, /* its steps do not sum to `weight` */
} pb_path_verdict;

/* Walks a path of `length` sites, both ends included. */
pb_path_verdict pb_verifier_check_path(const pb_verifier *verifier, pb_site from, pb_site to,
                                       const pb_site *sites, size_t length, pb_weight weight);

#endif
