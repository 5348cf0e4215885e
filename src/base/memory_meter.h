/* Tells the program what the library takes from the system without malloc. The library keeps no
 * count, and never refuses; the command links its own meter in place of this one. */
#ifndef PB_BASE_MEMORY_METER_H
#define PB_BASE_MEMORY_METER_H

#include <stdbool.h>
#include <stddef.h>

/* Call it before taking `bytes`, and don't take them if it returns false. A negative number gives
 * bytes back. */
bool pb_meter_memory(ptrdiff_t bytes);

#endif
