/* A flood's goals or sources are each a pb_seed, in flood.h. */
#ifndef PATHBAKE_SEED_FILE_H
#define PATHBAKE_SEED_FILE_H

#include <pathbake/flood.h>

#endif
