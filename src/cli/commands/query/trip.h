/* A trip is the one query that a command's options give: a start, and one or more goals. */
#ifndef PB_CLI_COMMANDS_QUERY_TRIP_H
#define PB_CLI_COMMANDS_QUERY_TRIP_H

#include "cli/commands/query/finder.h"
#include "solve/tracing.h"

/* Starts as all zero. */
typedef struct pb_trip {
    pb_place from, *goals;
    pb_site *goal_sites;
    pb_goals_query query; /* the same as sites, of which a router's places have none */
    pb_answer answer;
    pb_answer_detail detail;
    const void *path; /* sites or points, until the finder's next query */
    double seconds;
} pb_trip;

/* Free the trip also on failure. */
pb_status pb_trip_read(pb_cli *cli, const pb_layout *layout, const pb_option *from,
                       const pb_option *to, pb_trip *trip);
void pb_trip_free(pb_trip *trip);

/* Goes to the cheapest goal. A solver fills `visited` and a router `trace`, unless that is NULL. */
pb_status pb_trip_find(pb_cli *cli, const pb_finder *finder, pb_trip *trip, uint8_t *visited,
                       pb_route_trace *trace);

/* The answer's outcome, except that a place in a hole of a mesh's graph is blocked. */
pb_outcome pb_trip_outcome(const pb_trip *trip, const pb_layout *layout);

#endif
