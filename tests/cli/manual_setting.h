/* What the manual's C fragments take for granted. manual_test.py puts each in a block of its own,
 * within a main function that has the variables they use. */
#include <math.h>
#include <pathbake/pathbake.h>
#include <stdio.h>
#include <stdlib.h>

static inline int report(const pb_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

static inline void follow(const void *steps, size_t count) {
    if (!steps || !count)
        abort();
}

static inline void drive_to(pb_point point) {
    printf("%g,%g\n", point.x, point.y);
}

/* A game of counting up to a target. */
typedef int game;

static inline pb_status successors(const void *state, pb_successors *list, void *context) {
    (void)context;
    pb_add_successor(list, &(game){*(const game *)state + 1}, 1, 0);
    return PB_OK;
}

static inline bool is_goal(const void *state, void *target) {
    return *(const game *)state == *(const game *)target;
}

static inline double seconds_left(const void *state, void *target) {
    return *(const game *)target - *(const game *)state;
}
