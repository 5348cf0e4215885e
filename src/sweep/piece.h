/* One job's records as bytes, which a member delivers and a checkpoint keeps. */
#ifndef PB_SWEEP_PIECE_H
#define PB_SWEEP_PIECE_H

#include "base/work_file.h"
#include "sweep/sweep.h"

/* Where the head's fields are. The CRC-32C at 0 covers all that follows it. */
enum { PB_PIECE_JOB = 4, PB_PIECE_SIZE = 8, PB_PIECE_KEY = 16, PB_PIECE_RECORDS = 24 };

/* A pb_record_sink whose context is a pb_list of bytes, empty at first. */
pb_status pb_sweep_piece_add(const pb_sweep_record *record, void *piece, pb_error *error);

/* Fills in the head, after at least one record. */
void pb_sweep_piece_seal(pb_list *piece, uint32_t job, uint64_t key);

/* Whether the bytes are whole, and hold the records of one job of such a sweep. */
bool pb_sweep_piece_is_sound(const pb_sweep *sweep, const uint8_t *bytes, size_t size);

/* Gives a sound piece's records to the sink, as those of this job. */
pb_status pb_sweep_piece_replay(const uint8_t *bytes, const pb_sweep_job *job, pb_record_sink *sink,
                                void *context, pb_error *error);

/* sweep_key.c: a hash of the options that shape the records; and one of those and a job's files. */
uint64_t pb_sweep_options_key(const pb_engine *engine, const pb_sweep_options *options);
pb_status pb_sweep_job_key(const pb_engine *engine, const pb_sweep_options *options,
                           const pb_sweep_job *job, uint64_t *key, pb_error *error);

/* The key of a job that reads a pipe or a device, whose content can't be looked at twice. */
#define PB_KEY_UNKNOWN 0

/* sweep_checkpoint.c */

typedef struct pb_sweep_checkpoint {
    const char *path; /* NULL if there is to be none */
    uint64_t key;
    pb_work_file *file; /* NULL until there is something in it */
    uint64_t end;
    double synced_at;
} pb_sweep_checkpoint;

typedef pb_status pb_saved_piece_fn(const uint8_t *bytes, size_t size, void *context,
                                    pb_error *error);

/* Given `path` and `key`, visits the sound pieces that an earlier sweep with that key left. */
pb_status pb_sweep_checkpoint_read(pb_sweep_checkpoint *checkpoint, const pb_sweep *sweep,
                                   pb_saved_piece_fn *visit, void *context, pb_error *error);
pb_status pb_sweep_checkpoint_add(pb_sweep_checkpoint *checkpoint, const uint8_t *bytes,
                                  size_t size, pb_error *error);
void pb_sweep_checkpoint_close(pb_sweep_checkpoint *checkpoint, bool remove);

#endif
