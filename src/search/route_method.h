/* What a way of finding any-angle paths gives the router, which solve/router.h makes from it. */
#ifndef PB_SEARCH_ROUTE_METHOD_H
#define PB_SEARCH_ROUTE_METHOD_H

#include <pathbake/route.h>

#include "base/array.h"

/* Starts as all zero; its owner frees `points`. */
typedef struct pb_point_list {
    pb_point *points;
    size_t count, capacity;
} pb_point_list;

/* Makes room for `more` points after the last. False when out of memory, as is the next. */
static inline bool pb_point_list_reserve(pb_point_list *list, size_t more) {
    return PB_RESERVE(list->points, list->capacity, list->count + more);
}

static inline bool pb_point_list_add(pb_point_list *list, pb_point point) {
    if (!pb_point_list_reserve(list, 1))
        return false;
    list->points[list->count++] = point;
    return true;
}

/* One query and its results. */
typedef struct pb_route_job {
    pb_route_query query;         /* finite, within PB_MAX_COORDINATE, and with z 0 if flat */
    pb_route route;               /* comes as PB_NO_PATH; the router counts its points */
    pb_point_list *path;          /* comes empty; takes the path, both ends included */
    pb_point_list *closed, *open; /* NULL, or empty lists for the nodes that the search reached */
    pb_worker *worker;            /* for pb_advance in a long search; NULL outside a batch */
} pb_route_job;

/* `shared` is what the method prepared from the map and the options; no query writes to it. */
typedef struct pb_route_method {
    const char *name;
    /* A worker's own state, or NULL if there is no memory. */
    void *(*open)(const void *shared);
    void (*close)(void *state);
    /* Sets the route's outcome, length and nodes. The result must not depend on the queries that
     * the state served before. Returns PB_OK, or a failure such as PB_ERR_MEMORY. */
    pb_status (*find)(void *state, pb_route_job *job);
    void (*release)(void *shared);
} pb_route_method;

#endif
