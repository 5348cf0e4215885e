/* A* and Dijkstra as a textbook has them: a binary heap with lazy deletion, generation stamps, and
 * costs in doubles. Speeds are stated as ratios to this, so do not tune it. On a plain grid it does
 * step for step what bench/baselines/yardstick.c does. */
#ifndef PB_SWEEP_CONTENDERS_TEXTBOOK_SEARCH_H
#define PB_SWEEP_CONTENDERS_TEXTBOOK_SEARCH_H

#include "search/heuristic.h"
#include "sweep/plain_grid.h"

/* What the searches share. Its owner frees `open`. */
typedef struct pb_textbook {
    const pb_map *map;
    uint8_t *open; /* a plain grid with a wall all round; or NULL, to follow the map's moves */
    int stride;
    size_t cells;
    double unit;
    pb_heuristic heuristic; /* without `open` */
} pb_textbook;

/* `grid->open` may be NULL. False when out of memory. */
bool pb_textbook_open(pb_textbook *book, const pb_map *map, const pb_plain_grid *grid);
void pb_textbook_change(pb_textbook *book, const pb_grid_change *change);

typedef struct pb_textbook_search {
    struct pb_textbook_entry *heap;
    size_t heap_capacity;
    int heap_size, *parent;
    double *cost;
    unsigned *seen, *closed, generation;
    uint64_t expansions;
    char apart[64]; /* from the next worker's cache line */
} pb_textbook_search;

/* It starts as all zero. False when out of memory; close it even then. */
bool pb_textbook_search_open(const pb_textbook *book, pb_textbook_search *search);
void pb_textbook_search_close(pb_textbook_search *search);
size_t pb_textbook_search_bytes(const pb_textbook *book, const pb_textbook_search *search);

bool pb_textbook_is_open(const pb_textbook *book, pb_site site);

/* From an open site to another, or with PB_NO_SITE everywhere. False when out of memory. */
bool pb_textbook_find(const pb_textbook *book, pb_textbook_search *search, pb_site from,
                      pb_site to);

/* Of the last search: the cost to a site, or infinity unless it was settled. */
double pb_textbook_cost(const pb_textbook *book, const pb_textbook_search *search, pb_site site);

/* The sites on the path to a settled one. The second call writes them. */
uint32_t pb_textbook_length(const pb_textbook *book, const pb_textbook_search *search, pb_site to);
void pb_textbook_trace(const pb_textbook *book, const pb_textbook_search *search, pb_site to,
                       pb_site *path, uint32_t length);

#endif
