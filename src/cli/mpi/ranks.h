/* The processes of one MPI job, and the messages between them.
 *
 * Rank 0 leads, and the others are members. A member sends ASK, which RANGE answers, and PIECE; its
 * last message is DONE, with its outcome. The leader's last to each is END: after a failure at
 * once, and otherwise when the output is written. */
#ifndef PB_CLI_MPI_RANKS_H
#define PB_CLI_MPI_RANKS_H

#include <pathbake/status.h>

typedef struct pb_ranks {
    int rank, count;
    unsigned host_ranks;     /* on this machine, itself included */
    unsigned own_threads;    /* this rank's share of the cores that it may use */
    unsigned leader_threads; /* all the cores that rank 0 may use */
    unsigned least_cores;    /* the fewest that any rank has to itself, which may be 0 */
} pb_ranks;

extern pb_ranks pb_job;

/* Joins the job. A process that no launcher started is a job of one rank, without MPI. */
pb_status pb_ranks_start(int *argc, char ***argv, pb_error *error);

/* Every rank calls it once no message is under way. Later calls do nothing. */
void pb_ranks_stop(void);

typedef enum pb_tag {
    PB_TAG_ASK,   /* unsigned: the member's threads */
    PB_TAG_RANGE, /* pb_piece_range */
    PB_TAG_PIECE, /* uint64_t: the piece's size, and then its bytes as CHUNKs */
    PB_TAG_CHUNK,
    PB_TAG_DONE, /* pb_error */
    PB_TAG_END,
} pb_tag;

enum { PB_CHUNK_BYTES = 1 << 20 }; /* MPI counts in ints */

/* One thread at a time may use the calls below. They sleep while they wait, where MPI's own would
 * spin. */

void pb_send(int rank, pb_tag tag, const void *bytes, size_t size);
void pb_receive(int rank, pb_tag tag, void *bytes, size_t size);

/* Whether a message waits, from any rank; and if so, whose and which. */
bool pb_peek(int *rank, pb_tag *tag);

/* Sleeps a little, and longer the longer it is `since` (by pb_cli_now) something happened. */
void pb_nap(double since);

#endif
