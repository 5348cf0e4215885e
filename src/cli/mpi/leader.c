/* The leader's side of the messages.
 *
 * A second thread serves the members, since MPI may never return from a call once a rank has died.
 * The main thread can then leave it behind, and save the checkpoint. */
#include "cli/mpi/leader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/mpi/ranks.h"

typedef struct rank_account {
    pb_piece_range reserved; /* its first pieces, until it asks for them */
    unsigned threads;
    uint64_t pieces;
} rank_account;

static int members_done;
static atomic_bool server_should_stop, server_has_stopped;

/* The server uses the rest only with this lock, and only while there is work. It never holds the
 * lock during a call to MPI. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pb_job_leader *work; /* NULL after a failure or the end: what comes is dropped */
static pb_engine *engine;
static rank_account *accounts; /* by rank */
static pb_error failure;

static void fail_job(int rank, pb_status status, const char *message) {
    if (rank > 0)
        pb_cli_set_error(&failure, status, "rank %d: %s", rank, message);
    else
        pb_cli_set_error(&failure, status, "%s", message);
    pb_engine_cancel(engine);
    work = NULL;
    atomic_store(&server_should_stop, true);
}

static void answer(int rank) {
    unsigned threads;
    pb_piece_range range = {0};
    pb_receive(rank, PB_TAG_ASK, &threads, sizeof threads);
    pthread_mutex_lock(&lock);
    if (work) {
        rank_account *account = &accounts[rank];
        range = account->reserved.count ? account->reserved
                                        : pb_job_leader_assign(work, (uint32_t)rank, threads);
        account->reserved.count = 0;
        account->threads = threads;
    }
    pthread_mutex_unlock(&lock);
    pb_send(rank, PB_TAG_RANGE, &range, sizeof range);
}

/* NULL if there is no memory for it. The sender is let finish all the same. */
static char *receive_piece(int rank, uint64_t *size) {
    static char dropped[PB_CHUNK_BYTES];
    pb_receive(rank, PB_TAG_PIECE, size, sizeof *size);
    char *bytes = *size < SIZE_MAX ? malloc((size_t)*size + 1) : NULL;
    for (uint64_t at = 0; at < *size; at += PB_CHUNK_BYTES)
        pb_receive(rank, PB_TAG_CHUNK, bytes ? bytes + at : dropped,
                   *size - at < PB_CHUNK_BYTES ? (size_t)(*size - at) : PB_CHUNK_BYTES);
    return bytes;
}

static void take_piece(int rank) {
    uint64_t size;
    char *bytes = receive_piece(rank, &size);
    pthread_mutex_lock(&lock);
    if (work) {
        pb_error error = {.message = "out of memory"};
        pb_status status =
            bytes ? work->kind->accept(work, bytes, (size_t)size, &error) : PB_ERR_MEMORY;
        accounts[rank].pieces++;
        if (status != PB_OK)
            fail_job(status == PB_ERR_DAMAGED ? rank : 0, status, error.message);
    }
    pthread_mutex_unlock(&lock);
    free(bytes);
}

static void take_outcome(int rank) {
    pb_error outcome;
    pb_receive(rank, PB_TAG_DONE, &outcome, sizeof outcome);
    members_done++;
    pthread_mutex_lock(&lock);
    if (work && outcome.status != PB_OK)
        fail_job(rank, outcome.status, outcome.message);
    pthread_mutex_unlock(&lock);
}

static void *serve(void *unused) {
    double since = pb_cli_now();
    while (members_done < pb_job.count - 1 && !atomic_load(&server_should_stop)) {
        int rank;
        pb_tag tag;
        if (!pb_peek(&rank, &tag)) {
            pb_nap(since);
            continue;
        }
        if (tag == PB_TAG_ASK)
            answer(rank);
        else if (tag == PB_TAG_PIECE)
            take_piece(rank);
        else
            take_outcome(rank);
        since = pb_cli_now();
    }
    atomic_store(&server_has_stopped, true);
    return unused;
}

static pb_status await_server(pthread_t server) {
    for (double since = pb_cli_now(); !atomic_load(&server_has_stopped); pb_nap(since)) {
        if (pb_cli_interrupted()) {
            pthread_detach(server);
            return PB_ERR_CANCELLED;
        }
    }
    pthread_join(server, NULL);
    return PB_OK;
}

static pb_status work_beside_server(pb_error *error) {
    pb_job_leader *leader = work;
    pthread_t server;
    int cause = pthread_create(&server, NULL, serve, NULL);
    if (cause)
        return pb_cli_fail(error, PB_ERR_SYSTEM, "cannot start a thread: %s", strerror(cause));
    pb_status status = leader->kind->work(leader, 0, error);
    if (status != PB_OK)
        atomic_store(&server_should_stop, true);
    return await_server(server) == PB_OK ? status : PB_ERR_CANCELLED;
}

pb_status pb_lead(pb_cli *cli, pb_job_leader *leader) {
    accounts = calloc((size_t)pb_job.count, sizeof *accounts);
    if (!accounts)
        return pb_cli_out_of_memory(&cli->error);
    work = leader;
    engine = cli->engine;
    accounts[0].threads = pb_engine_threads(engine);
    /* A rank with other inputs is found out by its pieces, so even a late one gets some. */
    for (int rank = 1; rank < pb_job.count; rank++)
        accounts[rank].reserved = pb_job_leader_assign(work, (uint32_t)rank, accounts[0].threads);

    pb_status status = work_beside_server(&cli->error);
    pthread_mutex_lock(&lock);
    work = NULL;
    pthread_mutex_unlock(&lock);
    if (failure.status == PB_OK)
        return status;
    cli->error = failure;
    return failure.status;
}

uint64_t pb_lead_threads(void) {
    uint64_t threads = 0;
    for (int rank = 0; rank < pb_job.count; rank++)
        threads += accounts[rank].threads;
    return threads;
}

static void add_json(pb_json *json) {
    pb_json_count(json, "ranks", (uint64_t)pb_job.count);
    pb_json_begin_array(json, "pieces_by_rank");
    for (int rank = 0; rank < pb_job.count; rank++)
        pb_json_count(json, NULL, accounts[rank].pieces);
    pb_json_end_array(json);
    pb_json_begin_array(json, "threads_by_rank");
    for (int rank = 0; rank < pb_job.count; rank++)
        pb_json_count(json, NULL, accounts[rank].threads);
    pb_json_end_array(json);
}

void pb_lead_report(pb_cli *cli, uint64_t pieces) {
    accounts[0].pieces = pieces;
    for (int rank = 1; rank < pb_job.count; rank++)
        accounts[0].pieces -= accounts[rank].pieces;
    cli->add_json = add_json;
}

bool pb_lead_dismiss(void) {
    free(accounts);
    accounts = NULL;
    if (pb_cli_interrupted())
        return false;
    for (int rank = 1; rank < pb_job.count; rank++)
        pb_send(rank, PB_TAG_END, NULL, 0);
    atomic_store(&server_should_stop, false);
    serve(NULL);
    return true;
}
