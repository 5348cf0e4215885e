/* Every call to MPI. Its default error handler ends the job, so none of them returns a failure. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for affinity */
#include "cli/mpi/ranks.h"

#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "cli/command.h"

#define SHORTEST_NAP 20e-6
#define LONGEST_NAP 2e-3
#define NAP_SHARE 8 /* of the wait so far, which bounds the time that naps add to it */

pb_ranks pb_job = {.count = 1};
static bool is_joined;

/* Started alone, MPI would launch a daemon and open ports, for nothing. */
static bool has_launcher(void) {
    return getenv("OMPI_COMM_WORLD_RANK") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static unsigned usable_cores(void) {
    pb_engine *engine;
    if (pb_engine_create(NULL, &engine, NULL) != PB_OK)
        return 1;
    unsigned cores = pb_engine_threads(engine);
    pb_engine_destroy(engine);
    return cores;
}

/* The ranks of this host that are bound as this one is. Launchers bind ranks to the same cores or
 * to separate ones, so the lowest core tells. */
static MPI_Comm neighbours(void) {
    cpu_set_t allowed;
    size_t lowest = 0;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        while (lowest < CPU_SETSIZE && !CPU_ISSET(lowest, &allowed))
            lowest++;
    MPI_Comm host, alike;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    int host_ranks;
    MPI_Comm_size(host, &host_ranks);
    pb_job.host_ranks = (unsigned)host_ranks;
    MPI_Comm_split(host, (int)lowest, 0, &alike);
    MPI_Comm_free(&host);
    return alike;
}

static void share_cores(void) {
    int cores = (int)pb_job.leader_threads, place, sharers;
    MPI_Comm alike = neighbours();
    MPI_Comm_rank(alike, &place);
    MPI_Comm_size(alike, &sharers);
    MPI_Comm_free(&alike);
    int share = cores / sharers + (place < cores % sharers);
    pb_job.own_threads = share ? (unsigned)share : 1;

    MPI_Bcast(&pb_job.leader_threads, 1, MPI_UNSIGNED, 0, MPI_COMM_WORLD);
    MPI_Allreduce(&(unsigned){(unsigned)share}, &pb_job.least_cores, 1, MPI_UNSIGNED, MPI_MIN,
                  MPI_COMM_WORLD);
}

pb_status pb_ranks_start(int *argc, char ***argv, pb_error *error) {
    pb_job.host_ranks = 1;
    pb_job.own_threads = pb_job.leader_threads = usable_cores();
    if (!has_launcher())
        return PB_OK;
    int level;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &level);
    is_joined = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &pb_job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &pb_job.count);
    if (level < MPI_THREAD_SERIALIZED)
        return pb_cli_fail(error, PB_ERR_SYSTEM, "this MPI library was built without threads");
    share_cores();
    return PB_OK;
}

void pb_ranks_stop(void) {
    if (is_joined)
        MPI_Finalize();
    is_joined = false;
}

void pb_nap(double since) {
    double seconds = fmin(SHORTEST_NAP + (pb_cli_now() - since) / NAP_SHARE, LONGEST_NAP);
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

static void nap_until_complete(MPI_Request request) {
    int complete;
    for (double since = pb_cli_now();; pb_nap(since)) {
        MPI_Request_get_status(request, &complete, MPI_STATUS_IGNORE);
        if (complete)
            return;
    }
}

void pb_send(int rank, pb_tag tag, const void *bytes, size_t size) {
    MPI_Request request;
    MPI_Isend(bytes, (int)size, MPI_BYTE, rank, (int)tag, MPI_COMM_WORLD, &request);
    nap_until_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void pb_receive(int rank, pb_tag tag, void *bytes, size_t size) {
    MPI_Request request;
    MPI_Irecv(bytes, (int)size, MPI_BYTE, rank, (int)tag, MPI_COMM_WORLD, &request);
    nap_until_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

bool pb_peek(int *rank, pb_tag *tag) {
    MPI_Status status;
    int found = 0;
    /* Open MPI reads the network only after a probe has found nothing. */
    for (int tries = 0; tries < 2 && !found; tries++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    if (found) {
        *rank = status.MPI_SOURCE;
        *tag = (pb_tag)status.MPI_TAG;
    }
    return found;
}
