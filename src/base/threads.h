/* Threads, and ways for them to wait for each other. */
#ifndef PB_BASE_THREADS_H
#define PB_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef pthread_t pb_thread;

/* The thread leaves asynchronous signals to the host's threads, and so do those that it starts. */
bool pb_thread_start(pb_thread *thread, void *(*body)(void *), void *context);
void pb_thread_join(pb_thread thread);

/* Never 0, and unlike that of any other living thread. */
uintptr_t pb_thread_id(void);

/* How many more threads, up to `wanted`, the system lets us have at once. Finds out by trying. */
unsigned pb_threads_possible(unsigned wanted);

void pb_thread_yield(void);

/* Eases off the core for a moment, in a loop that waits for another. */
static inline void pb_spin_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Positive, and different in a forked child. */
long pb_process_id(void);

typedef pthread_mutex_t pb_mutex;

void pb_mutex_init(pb_mutex *mutex);
void pb_mutex_destroy(pb_mutex *mutex);
void pb_mutex_lock(pb_mutex *mutex);
void pb_mutex_unlock(pb_mutex *mutex);

/* A flag that one thread waits for and any may raise. */
typedef struct pb_event {
    pb_mutex mutex;
    pthread_cond_t changed;
    bool raised;
} pb_event;

void pb_event_init(pb_event *event);
void pb_event_destroy(pb_event *event);
void pb_event_raise(pb_event *event);

/* Waits until the flag is up, and lowers it. A positive `seconds` limits the wait. */
void pb_event_wait(pb_event *event, double seconds);

#endif
