/* A worker's jobs on offer: the Chase-Lev deque, in a ring of fixed size.
 *
 * The owner pushes and pops at the bottom, and thieves take the oldest job from the top. The
 * accesses that race are sequentially consistent rather than fenced, so ThreadSanitizer can check
 * them. */
#ifndef PB_ENGINE_DEQUE_H
#define PB_ENGINE_DEQUE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Keeps apart what different threads write. CPUs fetch cache lines in pairs. */
#define PB_OWN_LINE _Alignas(128)

enum { PB_DEQUE_SLOTS = 256 };

typedef struct pb_job pb_job;

typedef struct pb_deque {
    PB_OWN_LINE _Atomic int64_t top;
    PB_OWN_LINE _Atomic int64_t bottom;
    struct {
        _Atomic(pb_job *) job;
        atomic_uint depth; /* here too, as a job may be gone until a thief has claimed it */
    } slots[PB_DEQUE_SLOTS];
} pb_deque;

/* What a thief saw at the top. */
typedef struct pb_offer {
    int64_t position;
    pb_job *job;
    unsigned depth;
} pb_offer;

/* For the owner. Thieves may have lowered it since. */
static inline unsigned pb_deque_size(pb_deque *deque) {
    return (unsigned)(atomic_load_explicit(&deque->bottom, memory_order_relaxed) -
                      atomic_load_explicit(&deque->top, memory_order_acquire));
}

/* For the owner. False if the deque is full. */
static inline bool pb_deque_push(pb_deque *deque, pb_job *job, unsigned depth) {
    if (pb_deque_size(deque) >= PB_DEQUE_SLOTS)
        return false;
    int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);
    uint64_t slot = (uint64_t)bottom % PB_DEQUE_SLOTS;
    atomic_store_explicit(&deque->slots[slot].job, job, memory_order_relaxed);
    atomic_store_explicit(&deque->slots[slot].depth, depth, memory_order_relaxed);
    atomic_store(&deque->bottom, bottom + 1);
    return true;
}

/* For the owner: takes back the newest job. False if a thief has it. */
static inline bool pb_deque_pop(pb_deque *deque) {
    int64_t last = atomic_load_explicit(&deque->bottom, memory_order_relaxed) - 1;
    atomic_store(&deque->bottom, last);
    int64_t top = atomic_load(&deque->top);
    if (top < last)
        return true;
    bool won = top == last && atomic_compare_exchange_strong(&deque->top, &top, top + 1);
    atomic_store(&deque->bottom, last + 1);
    return won;
}

/* False if the deque is empty. */
static inline bool pb_deque_peek(pb_deque *deque, pb_offer *offer) {
    offer->position = atomic_load(&deque->top);
    if (offer->position >= atomic_load(&deque->bottom))
        return false;
    uint64_t slot = (uint64_t)offer->position % PB_DEQUE_SLOTS;
    offer->job = atomic_load_explicit(&deque->slots[slot].job, memory_order_relaxed);
    offer->depth = atomic_load_explicit(&deque->slots[slot].depth, memory_order_relaxed);
    return true;
}

/* False if someone else has taken the job since the peek. */
static inline bool pb_deque_claim(pb_deque *deque, const pb_offer *offer) {
    int64_t top = offer->position;
    return atomic_compare_exchange_strong(&deque->top, &top, top + 1);
}

#endif
