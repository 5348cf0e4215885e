/* Saves the walls that stop a flood. */
#ifndef PB_FORMATS_QUERY_BLOCKER_WRITER_H
#define PB_FORMATS_QUERY_BLOCKER_WRITER_H

#include <pathbake/blockers.h>

/* Writes a CSV with the columns x,y,rank,cost,saving: a row for each cell of each bridge, ranked
 * from 1, and then one with only x and y for each other cell that stopped the flood. Returns
 * PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY, and leaves any old file as it was. */
pb_status pb_blockers_write(const pb_blockers *blockers, const char *path, pb_error *error);

#endif
