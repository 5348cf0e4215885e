/* Fills a matrix by sweeping a dissection. */
#ifndef PB_MATRIX_SWEEP_H
#define PB_MATRIX_SWEEP_H

#include "hierarchy/dissection.h"
#include "matrix/job.h"

/* Both take a job whose `prepared` is a dissection with its arcs. */
pb_status pb_sweep_block(pb_worker *worker, const pb_matrix_block *block);
void pb_sweep_bytes(const pb_matrix_job *job, size_t *shared_bytes, size_t *worker_bytes);

#endif
