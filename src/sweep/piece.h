/* One job's records as a journal entry, which a member delivers and a checkpoint keeps. */
#ifndef PB_SWEEP_PIECE_H
#define PB_SWEEP_PIECE_H

#include "base/journal.h"
#include "sweep/sweep.h"

#define PB_SWEEP_SIGNATURE "\x89PBW\r\n\x1a\n" /* of a sweep's journal */

/* A pb_record_sink whose context is a pb_list of bytes, empty at first. Seal it after the last. */
pb_status pb_sweep_piece_add(const pb_sweep_record *record, void *piece, pb_error *error);

/* Whether the bytes are whole, and hold the records of one job of such a sweep. */
bool pb_sweep_piece_is_sound(const pb_sweep *sweep, const uint8_t *bytes, size_t size);

/* Gives a sound piece's records to the sink, as those of this job. */
pb_status pb_sweep_piece_replay(const uint8_t *bytes, const pb_sweep_job *job, pb_record_sink *sink,
                                void *context, pb_error *error);

/* key.c: a hash of the options that shape the records; and one of those and a job's files. */
uint64_t pb_sweep_options_key(const pb_engine *engine, const pb_sweep_options *options);
pb_status pb_sweep_job_key(const pb_engine *engine, const pb_sweep_options *options,
                           const pb_sweep_job *job, uint64_t *key, pb_error *error);

/* A job's key has this xored into it, so that no other release's times are taken up. One that goes
 * with the first layout lacks it; a report tells those records by their having no warm-up. */
uint64_t pb_sweep_release_key(void);
bool pb_sweep_piece_has_first_layout(const uint8_t *bytes); /* for a sound piece */

/* The key of a job that reads a pipe or a device, whose content can't be looked at twice. */
#define PB_KEY_UNKNOWN 0

#endif
