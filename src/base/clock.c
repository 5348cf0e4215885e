/* The clock that timings are read from. */
#include "base/clock.h"

#include <time.h>

double pb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
