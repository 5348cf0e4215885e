/* Threads, and ways for them to wait for each other, on POSIX threads, which MinGW has too. */
#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#define EVENT_CLOCK CLOCK_REALTIME /* the only one that its condition variables take */
#else
#define EVENT_CLOCK CLOCK_MONOTONIC
#endif

bool pb_thread_start(pb_thread *thread, void *(*body)(void *), void *context) {
#ifdef _WIN32
    return pthread_create(thread, NULL, body, context) == 0;
#else
    /* Crash handlers and profilers need these on the thread that caused them. */
    static const int unblocked[] = {SIGABRT, SIGBUS,  SIGFPE, SIGILL,
                                    SIGPROF, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof unblocked / sizeof *unblocked; i++)
        sigdelset(&blocked, unblocked[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, body, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
#endif
}

void pb_thread_join(pb_thread thread) {
    pthread_join(thread, NULL);
}

uintptr_t pb_thread_id(void) {
    return (uintptr_t)pthread_self();
}

static void *pass_gate(void *gate) {
    pb_mutex_lock(gate);
    pb_mutex_unlock(gate);
    return NULL;
}

unsigned pb_threads_possible(unsigned wanted) {
    pb_thread *threads = wanted ? malloc(wanted * sizeof *threads) : NULL;
    if (!threads)
        return 0;
    pb_mutex gate;
    pb_mutex_init(&gate);
    pb_mutex_lock(&gate);
    unsigned started = 0;
    while (started < wanted && pb_thread_start(&threads[started], pass_gate, &gate))
        started++;
    pb_mutex_unlock(&gate);
    for (unsigned i = 0; i < started; i++)
        pb_thread_join(threads[i]);
    pb_mutex_destroy(&gate);
    free(threads);
    return started;
}

void pb_thread_yield(void) {
    sched_yield();
}

long pb_process_id(void) {
    return getpid();
}

void pb_mutex_init(pb_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void pb_mutex_destroy(pb_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void pb_mutex_lock(pb_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void pb_mutex_unlock(pb_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void pb_event_init(pb_event *event) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, EVENT_CLOCK);
    pthread_cond_init(&event->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pb_mutex_init(&event->mutex);
    event->raised = false;
}

void pb_event_destroy(pb_event *event) {
    pthread_cond_destroy(&event->changed);
    pb_mutex_destroy(&event->mutex);
}

void pb_event_raise(pb_event *event) {
    pb_mutex_lock(&event->mutex);
    event->raised = true;
    pb_mutex_unlock(&event->mutex);
    pthread_cond_signal(&event->changed);
}

void pb_event_wait(pb_event *event, double seconds) {
    struct timespec deadline;
    clock_gettime(EVENT_CLOCK, &deadline);
    double end = (double)deadline.tv_sec + (double)deadline.tv_nsec * 1e-9 + seconds;
    deadline.tv_sec = (time_t)end;
    deadline.tv_nsec = (long)((end - (double)deadline.tv_sec) * 1e9);
    pb_mutex_lock(&event->mutex);
    for (int timed_out = 0; !event->raised && !timed_out;)
        timed_out = seconds > 0 ? pthread_cond_timedwait(&event->changed, &event->mutex, &deadline)
                                : pthread_cond_wait(&event->changed, &event->mutex);
    event->raised = false;
    pb_mutex_unlock(&event->mutex);
}
