/* The clock that timings are read from, on Windows. */
#include "base/clock.h"

#include "base/windows/win32.h"

double pb_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}
