/* Recordings of simulations. */
#ifndef PB_DRAW_RECORDING_H
#define PB_DRAW_RECORDING_H

#include <pathbake/simulate.h>

/* A file of a simulation's ticks: trajectories as .csv, or an animation as .html. It is written as
 * it goes, so its memory does not grow with the ticks. */
typedef struct pb_recording pb_recording;

/* The simulation must outlive the recording. `title` heads an animation; it may be any text, or
 * NULL. Returns PB_ERR_ARGUMENT for another extension, PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_MEMORY,
 * or as pb_picture_create, with *recording NULL. */
pb_status pb_recording_open(const char *path, const pb_simulation *simulation, const char *title,
                            pb_recording **recording, pb_error *error);

/* Adds the simulation as it stands. Returns PB_ERR_SYSTEM, and then so does every later call. */
pb_status pb_recording_add(pb_recording *recording, pb_error *error);

/* Puts the file in place; PB_ERR_ARGUMENT if nothing was added. Frees `recording`, also on
 * failure. */
pb_status pb_recording_commit(pb_recording *recording, pb_error *error);

/* Frees `recording` and leaves nothing behind. Takes NULL too. */
void pb_recording_discard(pb_recording *recording);

#endif
