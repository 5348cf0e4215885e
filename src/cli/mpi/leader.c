/* The leader's side of the messages. */
#include "leader.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "ranks.h"

typedef struct rank_account {
    pb_piece_range reserved; /* its first pieces, until it asks for them */
    unsigned threads;
    uint64_t pieces;
} rank_account;

static rank_account *accounts; /* by rank */
static int members_done;

static pb_status receive(int rank, pb_tag tag, void *bytes, size_t size) {
    return pb_receive(rank, tag, bytes, size) ? PB_OK : PB_ERR_CANCELLED;
}

/* In these three, `work` is NULL once the job has ended, and what comes is dropped. */

static pb_status answer(int rank, const pb_shared_work *work) {
    unsigned threads;
    pb_piece_range range = {0};
    if (receive(rank, PB_TAG_ASK, &threads, sizeof threads) != PB_OK)
        return PB_ERR_CANCELLED;
    if (work) {
        rank_account *account = &accounts[rank];
        range = account->reserved.count ? account->reserved
                                        : work->assign(work->leader, (uint32_t)rank, threads);
        account->reserved.count = 0;
        account->threads = threads;
    }
    pb_send(rank, PB_TAG_RANGE, &range, sizeof range);
    return PB_OK;
}

static pb_status take_piece(int rank, const pb_shared_work *work, pb_error *error) {
    static char dropped[PB_CHUNK_BYTES];
    uint64_t size = 0;
    pb_status status = receive(rank, PB_TAG_PIECE, &size, sizeof size);
    char *bytes = work && size < SIZE_MAX ? malloc((size_t)size + 1) : NULL;
    for (uint64_t at = 0; status == PB_OK && at < size; at += PB_CHUNK_BYTES)
        status = receive(rank, PB_TAG_CHUNK, bytes ? bytes + at : dropped,
                         size - at < PB_CHUNK_BYTES ? (size_t)(size - at) : PB_CHUNK_BYTES);
    if (status == PB_OK && work && !bytes)
        return pb_cli_out_of_memory(error);
    if (status == PB_OK && work) {
        accounts[rank].pieces++;
        status = work->accept(work->leader, bytes, (size_t)size, error);
    }
    free(bytes);
    if (status == PB_ERR_DAMAGED)
        pb_cli_set_error(error, status, "rank %d: %s", rank, error->message);
    return status;
}

static pb_status serve(int rank, pb_tag tag, const pb_shared_work *work, pb_error *error) {
    if (tag == PB_TAG_ASK)
        return answer(rank, work);
    if (tag == PB_TAG_PIECE)
        return take_piece(rank, work, error);
    pb_error outcome;
    if (receive(rank, PB_TAG_DONE, &outcome, sizeof outcome) != PB_OK)
        return PB_ERR_CANCELLED;
    members_done++;
    if (outcome.status == PB_OK || !work)
        return PB_OK;
    return pb_cli_fail(error, outcome.status, "rank %d: %s", rank, outcome.message);
}

/* Until every member is done, or *stop is not PB_OK. */
static pb_status serve_all(const pb_shared_work *work, const _Atomic pb_status *stop,
                           pb_error *error) {
    pb_status status = PB_OK;
    for (double since = pb_cli_now();
         status == PB_OK && members_done < pb_job.count - 1 && atomic_load(stop) == PB_OK;) {
        int rank;
        pb_tag tag;
        if (work && pb_cli_interrupted())
            return PB_ERR_CANCELLED;
        if (pb_peek(&rank, &tag)) {
            status = serve(rank, tag, work, error);
            since = pb_cli_now();
        } else {
            pb_nap(since);
        }
    }
    return status;
}

typedef struct own_share {
    const pb_shared_work *work;
    _Atomic pb_status status;
    pb_error error;
} own_share;

static void *do_own_share(void *context) {
    own_share *own = context;
    atomic_store(&own->status, own->work->work(own->work->leader, &own->error));
    return NULL;
}

pb_status pb_lead(pb_cli *cli, const pb_shared_work *work) {
    accounts = calloc((size_t)pb_job.count, sizeof *accounts);
    if (!accounts)
        return pb_cli_out_of_memory(&cli->error);
    accounts[0].threads = pb_engine_threads(cli->engine);
    /* A rank with other inputs is found out by its pieces, so even a late one gets some. */
    for (int rank = 1; rank < pb_job.count; rank++)
        accounts[rank].reserved = work->assign(work->leader, (uint32_t)rank, accounts[0].threads);

    own_share own = {.work = work};
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, do_own_share, &own);
    if (failure)
        return pb_cli_fail(&cli->error, PB_ERR_SYSTEM, "cannot start a thread: %s",
                           strerror(failure));
    pb_status status = serve_all(work, &own.status, &cli->error);
    if (status != PB_OK)
        pb_engine_cancel(cli->engine);
    pthread_join(thread, NULL);
    if (status != PB_OK || own.status == PB_OK)
        return status;
    cli->error = own.error;
    return own.status;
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
    pb_error unused;
    return serve_all(NULL, &(_Atomic pb_status){PB_OK}, &unused) == PB_OK;
}
