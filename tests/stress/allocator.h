/* An allocator that counts its calls, and fails one on request. */
#ifndef TESTS_STRESS_ALLOCATOR_H
#define TESTS_STRESS_ALLOCATOR_H

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_long allocations;        /* so far */
extern atomic_long failing_allocation; /* the count at which one fails; 0 for never */

/* Counts one more, and says whether it may succeed. */
bool allocation_allowed(void);

/* Aborts unless the condition holds, naming the allocation that was to fail. */
void require(bool condition, const char *what);

#endif
