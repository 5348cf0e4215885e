/* pathbake-mpi bake, for a folder: whole maps go to whichever rank is free. Each rank writes its
 * own tables, and rank 0 makes sure that it sees the same files. */
#include <string.h>

#include "assets/list.h"
#include "base/error.h"
#include "base/file_image.h"
#include "cli/mpi/commands.h"
#include "cli/mpi/leader.h"
#include "cli/mpi/member.h"
#include "cli/mpi/ranks.h"
#include "runtime/format.h"

typedef struct delivery {
    uint32_t job;
    uint8_t header[PB_HEADER_BYTES]; /* of the table, whose checksums it covers */
    pb_baked_map result;
} delivery;

typedef struct shared_folder {
    pb_job_leader leader;
    pb_engine *engine;
    const pb_bake_folder_options *options;
    pb_asset *assets;
    uint32_t count;
    pb_baked_map *results;
} shared_folder;

/* All zeros if there is no such file. */
static void read_header(const char *path, uint8_t header[PB_HEADER_BYTES]) {
    pb_file_image file;
    memset(header, 0, PB_HEADER_BYTES);
    if (pb_file_image_open(path, PB_HEADER_BYTES, &file, NULL) == PB_OK && file.size)
        memcpy(header, file.bytes, file.size);
    pb_file_image_close(&file);
}

static pb_status bake_one(pb_job_member *member, uint32_t job, void *context, pb_error *error) {
    const shared_folder *work = context;
    delivery done = {.job = job};
    pb_bake_asset(work->engine, &work->assets[job], work->options, &done.result);
    if (done.result.error.status == PB_ERR_CANCELLED) {
        *error = done.result.error;
        return PB_ERR_CANCELLED;
    }
    read_header(work->assets[job].table, done.header);
    return pb_job_member_deliver(member, &done, sizeof done, error);
}

static pb_status bake_for(const pb_leader_link *link, shared_folder *work, pb_error *error) {
    return pb_work_for_leader(link, work->count, pb_engine_threads(work->engine), bake_one, work,
                              error);
}

static bool is_done(const pb_job_leader *leader, uint32_t job) {
    (void)leader;
    (void)job;
    return false;
}

static pb_status accept(pb_job_leader *leader, const void *bytes, size_t size, pb_error *error) {
    shared_folder *work = (shared_folder *)leader;
    delivery done = {.job = work->count};
    if (size == sizeof done)
        memcpy(&done, bytes, size);
    if (done.job >= work->count)
        return pb_fail(error, PB_ERR_DAMAGED, "it has other maps, or is of another release");
    const pb_asset *asset = &work->assets[done.job];
    uint8_t header[PB_HEADER_BYTES];
    read_header(asset->table, header);
    if (done.result.error.status == PB_OK && memcmp(header, done.header, sizeof header) != 0)
        return pb_fail(error, PB_ERR_DAMAGED,
                       "%s: rank 0 does not see the table that this rank wrote; the folder must be "
                       "on a file system that all ranks share",
                       asset->table);
    work->results[asset->index] = done.result;
    return PB_OK;
}

static pb_status work_as_leader(pb_job_leader *leader, uint32_t member, pb_error *error) {
    pb_local_member self = {leader, member};
    pb_leader_link link = pb_local_link(&self);
    return bake_for(&link, (shared_folder *)leader, error);
}

pb_status pb_mpi_bake_folder(pb_cli *cli, const char *folder, const pb_bake_folder_options *options,
                             pb_baked_map *results, bool *reports) {
    static const pb_job_kind kind = {is_done, accept, work_as_leader};
    shared_folder work = {.engine = cli->engine,
                          .options = options,
                          .count = (uint32_t)cli->arguments.operand_count,
                          .results = results};
    *reports = pb_job.rank == 0;
    pb_status status =
        pb_list_assets(cli->arguments.operands, work.count, folder, &work.assets, &cli->error);
    if (status == PB_OK && !*reports)
        status = bake_for(&pb_link_to_leader, &work, &cli->error);
    if (status == PB_OK && *reports) {
        status = pb_job_leader_start(&work.leader, &kind, work.count, PB_ANY_MEMBERS, &cli->error);
        if (status == PB_OK)
            status = pb_lead(cli, &work.leader);
        if (status == PB_OK)
            pb_lead_report(cli, work.count);
        pb_job_leader_stop(&work.leader);
    }
    pb_assets_free(work.assets, work.count);
    return status;
}
