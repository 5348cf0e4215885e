/* The calls between the two files that read a table of first moves. */
#ifndef PB_RUNTIME_MOVES_WALK_H
#define PB_RUNTIME_MOVES_WALK_H

#include "runtime/method.h"

pb_status pb_open_moves(pb_view *view, const pb_section *sections, pb_error *error);

#endif
