/* The clock that timings are read from. */
#ifndef PB_BASE_CLOCK_H
#define PB_BASE_CLOCK_H

/* Seconds of wall time since some fixed moment. It never goes back. */
double pb_now(void);

#endif
