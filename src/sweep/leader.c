/* Hands out a sweep's jobs, and puts their records in order. A sweep on one machine is a leader
 * without members. */
#include <pathbake/sweep.h>

#include "base/clock.h"
#include "engine/budget.h"
#include "engine/leader.h"
#include "sweep/cluster.h"
#include "sweep/piece.h"

enum { SYNC_SECONDS = 5 };

struct pb_sweep_leader {
    pb_job_leader jobs;
    pb_engine *engine;
    pb_sweep_options options;
    pb_sweep *sweep;
    pb_printer *printers;
    uint32_t count; /* of the jobs */

    pb_mutex lock;     /* for the rest, and the sweep's records */
    uint8_t **waiting; /* by job: a piece that came in before its turn */
    uint32_t recorded; /* the jobs below this are in the sweep */
    pb_journal checkpoint;
};

static pb_sweep_job *job_at(const pb_sweep *sweep, uint32_t index) {
    return (pb_sweep_job *)sweep->jobs.items + index;
}

/* Adds a record to the job whose turn it is. */
static pb_status add_record(const pb_sweep_record *given, void *context, pb_error *error) {
    pb_sweep_leader *leader = context;
    pb_sweep *sweep = leader->sweep;
    pb_sweep_record record = *given;
    record.message = pb_sweep_keep(sweep, "", 0, record.message);
    record.algorithm = pb_sweep_keep(sweep, "", 0, record.algorithm);
    record.chosen = pb_sweep_keep(sweep, "", 0, record.chosen);
    record.cpu = pb_sweep_keep(sweep, "", 0, record.cpu);
    pb_sweep_record *slot = record.message && record.cpu && record.algorithm && record.chosen
                                ? pb_list_extend(&sweep->records, 1, sizeof *slot)
                                : NULL;
    if (!slot)
        return pb_fail_memory(error);
    *slot = record;
    pb_sweep_job *job = job_at(sweep, leader->recorded);
    if (job->record_count++ == 0)
        job->first_record = sweep->records.count - 1;
    if (leader->options.on_record)
        leader->options.on_record(slot, leader->options.record_context);
    return PB_OK;
}

static pb_status record_waiting(pb_sweep_leader *leader, pb_error *error) {
    while (leader->recorded < leader->count && leader->waiting[leader->recorded]) {
        pb_sweep_job *job = job_at(leader->sweep, leader->recorded);
        leader->sweep->records.count -= job->record_count; /* of a try that ran out of memory */
        job->record_count = 0;
        pb_status status = pb_sweep_piece_replay(leader->waiting[leader->recorded], job, add_record,
                                                 leader, error);
        if (status != PB_OK)
            return status;
        free(leader->waiting[leader->recorded]);
        leader->waiting[leader->recorded++] = NULL;
    }
    return PB_OK;
}

static bool has_come_in(const pb_sweep_leader *leader, uint32_t job) {
    return job < leader->recorded || leader->waiting[job];
}

static pb_status refuse_failure(const pb_sweep_record *record, void *context, pb_error *error) {
    (void)context, (void)error;
    return record->status;
}

/* A job with a failure is left out, so that a rerun tries it again. */
static pb_status save(pb_sweep_leader *leader, const uint8_t *bytes, pb_error *error) {
    const pb_sweep_job *job = job_at(leader->sweep, pb_entry_job(bytes));
    if (pb_entry_key(bytes) == PB_KEY_UNKNOWN ||
        pb_sweep_piece_replay(bytes, job, refuse_failure, NULL, NULL) != PB_OK)
        return PB_OK;
    uint64_t offset;
    pb_status status = pb_journal_append(&leader->checkpoint, bytes, &offset, error);
    bool is_due = status == PB_OK && pb_now() - leader->checkpoint.synced_at >= SYNC_SECONDS;
    return is_due ? pb_journal_sync(&leader->checkpoint, error) : status;
}

static pb_status take_in(pb_sweep_leader *leader, const uint8_t *bytes, size_t size,
                         pb_error *error) {
    pb_status status = PB_OK;
    pb_mutex_lock(&leader->lock);
    if (!has_come_in(leader, pb_entry_job(bytes))) {
        uint8_t *copy = malloc(size);
        if (copy) {
            leader->waiting[pb_entry_job(bytes)] = memcpy(copy, bytes, size);
            status = save(leader, bytes, error);
        } else {
            status = pb_fail_memory(error);
        }
    }
    if (status == PB_OK)
        status = record_waiting(leader, error);
    pb_mutex_unlock(&leader->lock);
    return status;
}

/* Returns PB_ERR_DAMAGED unless a sound piece came from the leader's own files and options. */
static pb_status check_origin(const pb_sweep_leader *leader, const uint8_t *bytes,
                              pb_error *error) {
    uint32_t index = pb_entry_job(bytes);
    if (index >= leader->count)
        return pb_fail(error, PB_ERR_DAMAGED, "a piece belongs to a sweep of other files");
    const pb_sweep_job *job = job_at(leader->sweep, index);
    uint64_t key;
    pb_status status = pb_sweep_job_key(leader->engine, &leader->options, job, &key, error);
    if (pb_sweep_piece_has_first_layout(bytes))
        key ^= pb_sweep_release_key();
    if (status != PB_OK || key == pb_entry_key(bytes))
        return status;
    return pb_fail(error, PB_ERR_DAMAGED,
                   "%s: it was swept from other files, or with other options, than the leader has",
                   *job->map ? job->map : job->scenario);
}

static pb_status resume_piece(uint8_t *piece, uint64_t offset, void *context, pb_error *error) {
    (void)offset, (void)error;
    pb_sweep_leader *leader = context;
    bool is_sound = pb_sweep_piece_is_sound(leader->sweep, piece, pb_entry_bytes(piece));
    if (is_sound && check_origin(leader, piece, NULL) == PB_OK &&
        !has_come_in(leader, pb_entry_job(piece))) {
        leader->sweep->resumed_jobs++;
        leader->waiting[pb_entry_job(piece)] = piece;
    } else {
        free(piece);
    }
    return is_sound ? PB_OK : PB_ERR_DAMAGED;
}

static pb_status resume(pb_sweep_leader *leader, pb_error *error) {
    /* Members may differ in these, but times that were measured under others are not wanted. */
    const uint64_t setting = pb_engine_memory_option(leader->engine) * 8 + leader->sweep->isa;
    leader->checkpoint =
        (pb_journal){.path = leader->count > 1 ? leader->options.checkpoint : NULL,
                     .signature = PB_SWEEP_SIGNATURE,
                     .key = pb_sweep_options_key(leader->engine, &leader->options) + setting,
                     .key_in_head = true};
    pb_status status = pb_journal_resume(&leader->checkpoint, resume_piece, leader, error);
    return status == PB_OK ? record_waiting(leader, error) : status;
}

void pb_sweep_leader_abandon(pb_sweep_leader *leader) {
    if (!leader)
        return;
    pb_journal_close(&leader->checkpoint, false);
    for (size_t i = 0; leader->printers && i < leader->options.report_count; i++)
        pb_output_discard(leader->printers[i].output);
    for (uint32_t job = 0; leader->waiting && job < leader->count; job++)
        free(leader->waiting[job]);
    pb_job_leader_stop(&leader->jobs);
    free(leader->printers);
    free(leader->waiting);
    pb_sweep_destroy(leader->sweep);
    pb_mutex_destroy(&leader->lock);
    free(leader);
}

static bool is_done(const pb_job_leader *jobs, uint32_t job) {
    return has_come_in((const pb_sweep_leader *)jobs, job);
}

static pb_status accept_piece(pb_job_leader *jobs, const void *bytes, size_t size,
                              pb_error *error) {
    return pb_sweep_leader_accept((pb_sweep_leader *)jobs, bytes, size, error);
}

static pb_status work(pb_job_leader *jobs, uint32_t member, pb_error *error) {
    (void)member;
    return pb_sweep_leader_work((pb_sweep_leader *)jobs, error);
}

static const pb_job_kind sweeping = {is_done, accept_piece, work};

static pb_status prepare(pb_sweep_leader *leader, pb_error *error) {
    leader->count = (uint32_t)leader->sweep->jobs.count;
    leader->waiting = calloc(leader->count, sizeof *leader->waiting);
    leader->printers = calloc(leader->options.report_count + 1, sizeof *leader->printers);
    if (!leader->waiting || !leader->printers)
        return pb_fail_memory(error);
    pb_status status =
        pb_sweep_open_reports(leader->sweep, &leader->options, leader->printers, error);
    if (status == PB_OK)
        status = resume(leader, error);
    if (status == PB_OK)
        status =
            pb_job_leader_start(&leader->jobs, &sweeping, leader->count, PB_ANY_MEMBERS, error);
    return status;
}

pb_status pb_sweep_leader_open(pb_engine *engine, const char *const *paths, size_t path_count,
                               const pb_sweep_options *options, pb_sweep_leader **leader,
                               pb_error *error) {
    *leader = NULL;
    pb_sweep_leader *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    made->engine = engine;
    pb_mutex_init(&made->lock);
    pb_status status =
        pb_sweep_start(engine, paths, path_count, options, &made->options, &made->sweep, error);
    if (status == PB_OK)
        status = prepare(made, error);
    if (status == PB_OK)
        *leader = made;
    else
        pb_sweep_leader_abandon(made);
    return status;
}

pb_piece_range pb_sweep_leader_assign(pb_sweep_leader *leader) {
    return pb_job_leader_assign(&leader->jobs, 0, 1);
}

pb_status pb_sweep_leader_accept(pb_sweep_leader *leader, const void *bytes, size_t size,
                                 pb_error *error) {
    if (!pb_sweep_piece_is_sound(leader->sweep, bytes, size))
        return pb_fail(error, PB_ERR_DAMAGED,
                       "a piece is damaged, or was swept with other options");
    pb_status status = check_origin(leader, bytes, error);
    return status == PB_OK ? take_in(leader, bytes, size, error) : status;
}

/* A job that the leader runs itself. */
typedef struct own_job {
    pb_sweep_leader *leader;
    bool in_turn; /* its records go into the sweep as they come */
    pb_list piece;
} own_job;

static pb_status add_own_record(const pb_sweep_record *record, void *context, pb_error *error) {
    own_job *own = context;
    pb_status status = pb_sweep_piece_add(record, &own->piece, error);
    return status == PB_OK && own->in_turn ? add_record(record, own->leader, error) : status;
}

static pb_status run_own_job(pb_sweep_leader *leader, uint32_t index, bool in_turn,
                             pb_error *error) {
    const pb_sweep_job *job = job_at(leader->sweep, index);
    own_job own = {.leader = leader, .in_turn = in_turn};
    uint64_t key = PB_KEY_UNKNOWN;
    if (leader->options.checkpoint && leader->count > 1) /* without a key it is only not saved */
        (void)pb_sweep_job_key(leader->engine, &leader->options, job, &key, NULL);
    pb_status status = pb_sweep_run_job(leader->engine, &leader->options, &leader->sweep->lineup,
                                        job, add_own_record, &own, error);
    if (status == PB_OK) {
        pb_entry_seal(own.piece.items, index, key);
        if (in_turn)
            leader->recorded++;
        status = in_turn ? save(leader, own.piece.items, error)
                         : take_in(leader, own.piece.items, own.piece.count, error);
    }
    free(own.piece.items);
    return status;
}

pb_status pb_sweep_leader_work(pb_sweep_leader *leader, pb_error *error) {
    pb_status status = PB_OK;
    for (pb_piece_range next; status == PB_OK && (next = pb_sweep_leader_assign(leader)).count;)
        status = run_own_job(leader, next.first, false, error);
    return status;
}

pb_status pb_sweep_leader_finish(pb_sweep_leader *leader, pb_sweep **sweep, pb_error *error) {
    *sweep = NULL;
    pb_status status = record_waiting(leader, error);
    while (status == PB_OK && leader->recorded < leader->count) {
        status = run_own_job(leader, leader->recorded, true, error);
        if (status == PB_OK)
            status = record_waiting(leader, error);
    }
    if (status == PB_OK)
        status = pb_sweep_summarise(leader->sweep, error);
    if (status == PB_OK)
        status = pb_sweep_write_reports(leader->sweep, &leader->options, leader->printers, error);
    if (status == PB_OK) {
        pb_journal_close(&leader->checkpoint, true);
        *sweep = leader->sweep;
        leader->sweep = NULL;
    }
    pb_sweep_leader_abandon(leader);
    return status;
}

pb_status pb_sweep_run(pb_engine *engine, const char *const *paths, size_t path_count,
                       const pb_sweep_options *options, pb_sweep **sweep, pb_error *error) {
    *sweep = NULL;
    pb_sweep_leader *leader;
    pb_status status = pb_sweep_leader_open(engine, paths, path_count, options, &leader, error);
    return status == PB_OK ? pb_sweep_leader_finish(leader, sweep, error) : status;
}
