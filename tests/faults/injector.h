/* Stands between the library and the system: counts what is held, and fails calls on request. */
#ifndef TESTS_FAULTS_INJECTOR_H
#define TESTS_FAULTS_INJECTOR_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum fault_kind {
    NO_FAULT,
    FAULT_MEMORY, /* the allocator, mappings, streams and the workers' arenas */
    FAULT_DISK,   /* creating, writing, shortening, syncing, linking and renaming files */
} fault_kind;

typedef struct fault_plan {
    fault_kind kind;
    long first;   /* the call of that kind that fails, from 1; 0 for none */
    bool lasting; /* all later ones fail too */
} fault_plan;

extern fault_plan planned;         /* change it only while no work is under way */
extern atomic_long fallible_calls; /* of the planned kind, so far */
extern atomic_long allocations;    /* from the system, so far */

typedef struct holdings {
    long blocks, pages, descriptors;
} holdings;

holdings held_now(void);

#endif
