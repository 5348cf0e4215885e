/* The child process in which an entry runs, and what it says to its parent. */
#ifndef PB_SWEEP_CONTENDERS_ENTRY_HOST_H
#define PB_SWEEP_CONTENDERS_ENTRY_HOST_H

#include "base/child.h"
#include "sweep/contenders/classic.h"
#include "sweep/workload.h"

/* The competition never preprocesses and searches in one process. */
typedef enum pb_host_task { PB_HOST_INTRODUCE, PB_HOST_PREPROCESS, PB_HOST_SEARCH } pb_host_task;

typedef struct pb_host_brief {
    pb_host_task task;
    const char *library, *file; /* the second is for what it preprocesses */
    const pb_sweep_workload *workload;
} pb_host_brief;

/* The child's mark is one of these, or PB_HOST_ANSWERING plus a query's index. */
enum {
    PB_HOST_LOADING,
    PB_HOST_PREPROCESSING,
    PB_HOST_PREPARING,
    PB_HOST_CHANGING,
    PB_HOST_ANSWERING
};

/* Its first message, once the task is done or it is ready to search. */
typedef struct pb_host_greeting {
    double seconds;
    uint8_t is_entry, takes_changes;
    char text[300]; /* the entry's name, or why it is none */
} pb_host_greeting;

/* A searching child is then sent these, until one has a count of 0. */
typedef struct pb_host_request {
    size_t first, count;
} pb_host_request;

/* It sends one of these for each query, followed by the points. */
typedef struct pb_host_reply {
    double seconds, edit_seconds;
    size_t points;
    /* The child now waits for a byte, so that it is never timed while the parent is at work. */
    uint8_t is_waiting;
} pb_host_reply;

/* A path that has more is cut off there: it must be going in circles. */
static inline size_t pb_most_entry_points(const pb_plain_grid *grid) {
    return 4 * (size_t)grid->width * grid->height + 64;
}

/* A pb_child_fn whose context is a brief. */
void pb_host_entry(pb_child *child, void *context);

#endif
