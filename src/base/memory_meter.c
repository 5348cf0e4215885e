/* This is alone in its file, since the linker can wrap only the calls from other files. */
#include "base/memory_meter.h"

bool pb_meter_memory(ptrdiff_t bytes) {
    (void)bytes;
    return true;
}
