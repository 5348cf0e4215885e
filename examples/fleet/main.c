/* Runs a warehouse's robots, each taking the next task when it has done the last.
 *
 *     run-fleet MAP TABLE.pbt AGENTS TASKS STEPS [--turn] [--actions]
 *
 * It bakes TABLE.pbt first. AGENTS and TASKS are the League of Robot Runners' files, or how many to
 * draw at random. With
 * --turn the robots have headings, and a quarter turn takes a step. --actions prints where they
 * start, and then a line for each step with a letter for each robot. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/map_file.h>

#include "lists.h"
#include "pibt.h"

typedef struct job {
    pb_map *map;
    const char *table_path;
    stop_list starts, tasks;
    size_t steps;
    bool turns, prints_actions;
    size_t *stop_of; /* by robot: its place among the tasks' stops */
    size_t next_task;
} job;

static bool parse_count(const char *text, size_t *count) {
    *count = strtoul(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && strlen(text) < 10;
}

/* So that a slip in the order of the words writes over no list. */
static bool names_table(const char *path) {
    return strlen(path) > 4 && strcmp(path + strlen(path) - 4, ".pbt") == 0;
}

static bool parse_flags(int argc, char **argv, job *run) {
    for (int i = 6; i < argc; i++) {
        if (strcmp(argv[i], "--turn") == 0)
            run->turns = true;
        else if (strcmp(argv[i], "--actions") == 0)
            run->prints_actions = true;
        else
            return false;
    }
    return argc >= 6 && names_table(run->table_path = argv[2]) && parse_count(argv[5], &run->steps);
}

static bool read_files(char **argv, job *run) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.rules.moves = PB_MOVES_4;
    options.turn_cost = run->turns;
    pb_error error;
    if (pb_map_read(argv[1], &options, &run->map, &error) != PB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    size_t count;
    return (parse_count(argv[3], &count) ? draw_starts(run->map, count, &run->starts)
                                         : read_stops(argv[3], run->map, &run->starts)) &&
           (parse_count(argv[4], &count) ? draw_tasks(argv[1], count, &run->tasks)
                                         : read_stops(argv[4], run->map, &run->tasks));
}

/* When the tasks run out, they start again. */
static void give_task(job *run, fleet *all, uint32_t index) {
    const stop *stops = run->tasks.stops;
    robot_send(&all->robots[index], stops[run->stop_of[index] = run->next_task].cell);
    while (!stops[run->next_task++].ends_row)
        continue;
    run->next_task %= run->tasks.count;
}

static void simulate(job *run, fleet *all) {
    size_t tasks = 0, errands = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        give_task(run, all, i);
        if (run->prints_actions)
            printf("%u%c", all->robots[i].cell, i + 1 < all->count ? ' ' : '\n');
    }
    for (size_t step = 0; step < run->steps; step++) {
        const uint32_t arrivals = fleet_step(all);
        errands += arrivals;
        for (const uint32_t *index = all->arrived; index < all->arrived + arrivals; index++) {
            const stop *reached = &run->tasks.stops[run->stop_of[*index]++];
            tasks += reached->ends_row;
            if (reached->ends_row)
                give_task(run, all, *index);
            else
                robot_send(&all->robots[*index], reached[1].cell);
        }
        for (uint32_t i = 0; run->prints_actions && i <= all->count; i++)
            putchar(i < all->count ? all->robots[i].action : '\n');
    }
    printf("robots %u steps %zu errands %zu tasks %zu\n", all->count, run->steps, errands, tasks);
}

static bool run_fleet(job *run) {
    const uint32_t count = (uint32_t)run->starts.count;
    pb_site *cells = calloc(count, sizeof *cells);
    run->stop_of = calloc(count, sizeof *run->stop_of);
    for (uint32_t i = 0; cells && i < count; i++)
        cells[i] = run->starts.stops[i].cell;
    pb_error error = {.message = "out of memory"};
    guide *costs = cells && run->stop_of ? guide_open(run->map, run->table_path, &error) : NULL;
    fleet all = {0};
    const char *fault =
        costs && fleet_open(&all, run->map, costs, cells, count) ? NULL : error.message;
    for (uint32_t i = 0; !fault && i < count; i++)
        if (all.standing[cells[i]] != &all.robots[i])
            fault = "two robots start on one cell";
    if (fault)
        fprintf(stderr, "%s\n", fault);
    else
        simulate(run, &all);
    fleet_close(&all);
    guide_close(costs);
    free(cells);
    return !fault;
}

int main(int argc, char **argv) {
    job run = {0};
    if (!parse_flags(argc, argv, &run)) {
        fprintf(stderr, "usage: run-fleet MAP TABLE.pbt AGENTS TASKS STEPS [--turn] [--actions]\n");
        return 2;
    }
    bool done = read_files(argv, &run) && run_fleet(&run);
    free(run.stop_of);
    free(run.starts.stops);
    free(run.tasks.stops);
    pb_map_destroy(run.map);
    return done ? 0 : 2;
}
