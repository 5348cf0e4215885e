/* Shares numbered jobs between processes, over whatever carries their messages. A leader deals out
 * the numbers. Each member asks for some, does those jobs, and delivers each result as bytes. */
#ifndef PB_ENGINE_LEADER_H
#define PB_ENGINE_LEADER_H

#include <pathbake/bake.h>

#include "base/threads.h"
#include "engine/link.h"

typedef struct pb_job_leader pb_job_leader;

/* What differs between the kinds of work. Each embeds a pb_job_leader as its first field, so a
 * pb_bake_leader or a pb_sweep_leader can be cast to one. */
typedef struct pb_job_kind {
    bool (*is_done)(const pb_job_leader *leader, uint32_t job); /* asked only at the start */
    /* Takes a copy of a result, from any thread. PB_ERR_DAMAGED blames the member. */
    pb_status (*accept)(pb_job_leader *leader, const void *bytes, size_t size, pb_error *error);
    /* Works as this member on the leader's own engine, until no job is left for it. */
    pb_status (*work)(pb_job_leader *leader, uint32_t member, pb_error *error);
} pb_job_kind;

/* Places in the list of the jobs to do. */
typedef struct pb_job_share {
    uint32_t next, end;
} pb_job_share;

struct pb_job_leader {
    const pb_job_kind *kind;
    uint32_t job_count;
    uint32_t *to_do, to_do_count; /* the jobs that were not done at the start, rising */
    pb_job_share *shares;         /* by member, or one for all */
    uint32_t members;
    pb_mutex lock; /* for the shares */
};

/* Any number of members, who get the jobs singly and in order. */
enum { PB_ANY_MEMBERS = 0 };

/* With a count of `members`, each gets runs of neighbouring jobs, for work that neighbours share.
 * The leader must be zeroed. Stop it afterwards, also on failure or if it never started. */
pb_status pb_job_leader_start(pb_job_leader *leader, const pb_job_kind *kind, uint32_t job_count,
                              uint32_t members, pb_error *error);
void pb_job_leader_stop(pb_job_leader *leader);

/* The next jobs for a member that has done its last, and that runs so many threads. A count of 0
 * dismisses it. Any thread may call it. */
pb_piece_range pb_job_leader_assign(pb_job_leader *leader, uint32_t member, unsigned threads);

/* A member in the leader's own process. */
typedef struct pb_local_member {
    pb_job_leader *leader;
    uint32_t number;
} pb_local_member;

pb_leader_link pb_local_link(pb_local_member *member);

/* A member's end of a link. Any thread may use it. */
typedef struct pb_job_member {
    pb_leader_link link;
    uint32_t job_count;
    pb_mutex turn;
} pb_job_member;

/* Only after success, leave afterwards. */
pb_status pb_job_member_join(pb_job_member *member, const pb_leader_link *link, uint32_t job_count,
                             pb_error *error);
void pb_job_member_leave(pb_job_member *member);

/* These two need an `error`. Returns PB_ERR_ARGUMENT if the leader has jobs that the member lacks.
 */
pb_status pb_job_member_ask(pb_job_member *member, unsigned threads, pb_piece_range *jobs,
                            pb_error *error);
pb_status pb_job_member_deliver(pb_job_member *member, const void *bytes, size_t size,
                                pb_error *error);

/* Does a job, and delivers its result. */
typedef pb_status pb_member_job_fn(pb_job_member *member, uint32_t job, void *context,
                                   pb_error *error);

/* All of a member's work, where the jobs are done one at a time. */
pb_status pb_work_for_leader(const pb_leader_link *link, uint32_t job_count, unsigned threads,
                             pb_member_job_fn *run, void *context, pb_error *error);

#endif
