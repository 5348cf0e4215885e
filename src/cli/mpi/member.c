/* A member's side of the messages. */
#include "cli/mpi/member.h"

#include <pthread.h>

#include "cli/messages.h"
#include "cli/mpi/ranks.h"

/* The progress callback may come while another thread delivers. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static pb_status ask(unsigned threads, pb_piece_range *range, void *context, pb_error *error) {
    (void)context, (void)error;
    pthread_mutex_lock(&turn);
    pb_send(0, PB_TAG_ASK, &threads, sizeof threads);
    pb_receive(0, PB_TAG_RANGE, range, sizeof *range);
    pthread_mutex_unlock(&turn);
    return PB_OK;
}

static pb_status deliver(const void *bytes, size_t size, void *context, pb_error *error) {
    (void)context, (void)error;
    pthread_mutex_lock(&turn);
    pb_send(0, PB_TAG_PIECE, &(uint64_t){size}, sizeof(uint64_t));
    for (size_t at = 0; at < size; at += PB_CHUNK_BYTES)
        pb_send(0, PB_TAG_CHUNK, (const char *)bytes + at,
                size - at < PB_CHUNK_BYTES ? size - at : PB_CHUNK_BYTES);
    pthread_mutex_unlock(&turn);
    return PB_OK;
}

const pb_leader_link pb_link_to_leader = {sizeof pb_link_to_leader, ask, deliver, NULL};

bool pb_member_may_go_on(const pb_progress *progress, void *context) {
    (void)progress, (void)context;
    if (pthread_mutex_trylock(&turn) != 0)
        return true;
    int rank;
    pb_tag tag;
    bool has_ended = pb_peek(&rank, &tag) && tag == PB_TAG_END;
    pthread_mutex_unlock(&turn);
    return !has_ended;
}

void pb_member_leave(pb_status status, const pb_error *error) {
    pb_error outcome = {0};
    if (status != PB_OK)
        pb_cli_set_error(&outcome, status, "%s",
                         error->message[0] ? error->message : pb_status_name(status));
    pb_send(0, PB_TAG_DONE, &outcome, sizeof outcome);
    pb_receive(0, PB_TAG_END, NULL, 0);
}
