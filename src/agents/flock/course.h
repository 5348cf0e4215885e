/* A course is the flow field or the path that agents follow. A signpost is what it says in a cell.
 */
#ifndef PB_AGENTS_FLOCK_COURSE_H
#define PB_AGENTS_FLOCK_COURSE_H

#include <pathbake/flock.h>
#include <pathbake/flow.h>

#include "agents/flock/lattice.h"

enum { PB_HEADING_UNIT = 127 };

typedef struct pb_signpost {
    float remaining; /* it falls towards the course's end */
    uint8_t flow;    /* the next move, as a pb_flow */
    /* The way on across open space, which is smoother than the moves. */
    int8_t heading_x, heading_y;
} pb_signpost;

struct pb_course {
    pb_lattice lattice;
    pb_signpost *signposts; /* by site for a flow field, and by leg for a path */
    pb_site *next;          /* a flow field's steps, if the map has links */
    pb_site *path;          /* NULL for a flow field */
    uint32_t legs;
};

/* As the two below, for paths. */
bool pb_path_admits(const pb_course *course, pb_site site, uint32_t *leg);
pb_signpost pb_path_signpost(const pb_course *course, pb_site site, uint32_t leg);

/* Whether an agent may enter the site. If so, this advances its leg. */
static inline bool pb_course_admits(const pb_course *course, pb_site site, uint32_t *leg) {
    return course->path ? pb_path_admits(course, site, leg)
                        : course->signposts[site].flow != PB_FLOW_NONE;
}

/* For a site that the course has admitted. */
static inline pb_signpost pb_course_signpost(const pb_course *course, pb_site site, uint32_t leg) {
    return course->path ? pb_path_signpost(course, site, leg) : course->signposts[site];
}

/* Where the link leads that a signpost's PB_FLOW_ARC stands for. */
static inline pb_site pb_course_link(const pb_course *course, pb_site site, uint32_t leg) {
    return course->path ? course->path[leg + 1] : course->next[site];
}

#endif
