/* Finds a strategy game's fastest build order with A* over the game's own states.
 *
 *     build-order 6 20 40
 *
 * prints, for each power level, the quickest way to an army that strong. The player does one thing
 * at a time: gather gold, build, or train. A search needs four things from us: a state, its
 * successors, a goal test and, to be fast, a heuristic. */
#include <pathbake/states.h>
#include <stdio.h>
#include <stdlib.h>

enum { GOLD_PER_WORKER = 10, MAX_GOLD = 200, MAX_WORKERS = 6, MAX_POWER = 1000, MAX_TARGETS = 64 };
enum { BARRACKS = 1, STABLE = 2 };

/* 1. The state. It is compared byte for byte, so it has no padding. The time is not part of it:
 * that is the cost of the path, and two ways to the same position should meet. */
typedef struct game {
    uint16_t gold, workers, buildings, power;
} game;

typedef struct action {
    const char *name;
    uint16_t seconds, price;
    uint16_t needs;                  /* buildings */
    uint16_t workers, builds, power; /* what it adds */
} action;

enum { GATHER, ACTIONS = 6 };
static const action actions[ACTIONS] = {
    [GATHER] = {"gather", .seconds = 5},
    {"train worker", .seconds = 6, .price = 20, .workers = 1},
    {"build barracks", .seconds = 15, .price = 60, .builds = BARRACKS},
    {"build stable", .seconds = 25, .price = 120, .needs = BARRACKS, .builds = STABLE},
    {"train soldier", .seconds = 8, .price = 30, .needs = BARRACKS, .power = 2},
    {"train knight", .seconds = 10, .price = 70, .needs = STABLE, .power = 7},
};

static bool is_allowed(const game *now, const action *act) {
    return now->gold >= act->price && (now->buildings & act->needs) == act->needs &&
           !(now->buildings & act->builds) && now->workers + act->workers <= MAX_WORKERS;
}

/* 2. The successors: each action that is allowed, with its cost and a number to know it by. */
static pb_status successors(const void *state, pb_successors *out, void *context) {
    (void)context;
    const game *now = state;
    for (uint32_t i = 0; i < ACTIONS; i++) {
        const action *act = &actions[i];
        if (!is_allowed(now, act))
            continue;
        int gold = now->gold - act->price + (i == GATHER ? now->workers * GOLD_PER_WORKER : 0);
        game next = {
            .gold = (uint16_t)(gold < MAX_GOLD ? gold : MAX_GOLD),
            .workers = (uint16_t)(now->workers + act->workers),
            .buildings = now->buildings | act->builds,
            .power = (uint16_t)(now->power + act->power),
        };
        pb_add_successor(out, &next, act->seconds, i);
    }
    return PB_OK;
}

/* 3. The goal. Each query brings its own context: here, the power to reach. */
static bool is_goal(const void *state, void *context) {
    const game *now = state;
    const long *target = context;
    return now->power >= *target;
}

/* 4. The heuristic, which must never overestimate. Pretend that gold and buildings are free, and
 * that the missing power comes at the best rate of any unit. */
static double seconds_left(const void *state, void *context) {
    const game *now = state;
    const long *target = context;
    double best_rate = 0;
    for (size_t i = 0; i < ACTIONS; i++) {
        double rate = (double)actions[i].power / actions[i].seconds;
        best_rate = rate > best_rate ? rate : best_rate;
    }
    return is_goal(state, context) ? 0 : (double)(*target - now->power) / best_rate;
}

static void print_order(const pb_state_solver *solver, size_t query) {
    pb_state_path path = {.size = sizeof path};
    pb_state_solver_path(solver, query, &path);
    const game *states = path.states;
    double clock = 0;
    for (uint32_t i = 0; i + 1 < path.length; i++) {
        clock += path.costs[i];
        printf("%6g s  %-15s gold %3d, workers %d, power %d\n", clock,
               actions[path.actions[i]].name, states[i + 1].gold, states[i + 1].workers,
               states[i + 1].power);
    }
}

/* Solves all the targets as one batch, which the engine spreads over the cores. */
static pb_status plan(long *targets, size_t count, pb_error *error) {
    const game start = {.workers = 1};
    pb_state_query queries[MAX_TARGETS];
    pb_answer answers[MAX_TARGETS];
    for (size_t i = 0; i < count; i++)
        queries[i] = (pb_state_query){&start, &targets[i]};

    pb_state_options options;
    pb_state_options_default(&options, sizeof options);
    options.state_size = sizeof(game);
    options.successors = successors;
    options.is_goal = is_goal;
    options.heuristic = seconds_left;

    pb_engine *engine = NULL;
    pb_state_solver *solver = NULL;
    pb_status status = pb_engine_create(NULL, &engine, error);
    if (status == PB_OK)
        status = pb_state_solver_create(engine, &options, &solver, error);
    if (status == PB_OK)
        status = pb_solve_states(solver, queries, count, answers, error);
    for (size_t i = 0; i < count && status == PB_OK; i++) {
        printf("power %ld takes %g s\n", targets[i], answers[i].cost);
        print_order(solver, i);
    }
    pb_state_solver_destroy(solver);
    pb_engine_destroy(engine);
    return status;
}

int main(int argc, char **argv) {
    long targets[MAX_TARGETS];
    size_t count = (size_t)argc - 1;
    bool is_valid = count >= 1 && count <= MAX_TARGETS;
    for (size_t i = 0; i < count && is_valid; i++) {
        char *end;
        targets[i] = strtol(argv[i + 1], &end, 10);
        is_valid = !*end && targets[i] >= 1 && targets[i] <= MAX_POWER;
    }
    if (!is_valid) {
        fprintf(stderr, "usage: build-order POWER...  (up to %d levels, each from 1 to %d)\n",
                MAX_TARGETS, MAX_POWER);
        return 2;
    }
    pb_error error;
    if (plan(targets, count, &error) != PB_OK) {
        fprintf(stderr, "build-order: %s\n", error.message);
        return 1;
    }
    return 0;
}
