/* What every method of baking is given, and what each offers. */
#ifndef PB_BAKE_JOB_H
#define PB_BAKE_JOB_H

#include <pathbake/bake.h>

#include "bake/table_writer.h"
#include "map/components.h"

typedef struct pb_bake_job {
    pb_engine *engine;
    const pb_map *map;
    pb_bake_options options;
    pb_components components;
    pb_reach reach;
    pb_bake_report report; /* a method sets `workers` if it uses fewer than the engine has */
    pb_map *listing;       /* of the caller's map, if that has a surface; `map` is then this */
} pb_bake_job;

/* Checks the map and the options, and finds the components. Close the job afterwards, on failure
 * too. */
pb_status pb_bake_job_open(pb_bake_job *job, pb_engine *engine, const pb_map *map,
                           const pb_bake_options *options, pb_error *error);
void pb_bake_job_close(pb_bake_job *job);

/* Ends a job that had this status: commits its file, which may be NULL, or discards it. On success,
 * fills in the caller's report. */
pb_status pb_bake_job_commit(pb_bake_job *job, pb_output *file, pb_status status,
                             pb_bake_report *report, pb_error *error);

/* What a method would make of a map. The times are those of one core of a typical machine, worked
 * out and not measured, so that a choice by them is the same everywhere. */
typedef struct pb_forecast {
    double table_bytes;                      /* of the method's own sections */
    double memory_bytes;                     /* at the bake's peak, without the map */
    double serial_seconds, parallel_seconds; /* of the bake */
    double path_seconds, cost_seconds;       /* of a query between random sites */
} pb_forecast;

/* A method that bakes labels. First moves are baked by pieces, and have a plan of their own. */
typedef struct pb_label_baker {
    pb_table_method method;
    unsigned coding;
    const char *tags;

    /* Fails with PB_ERR_ARGUMENT and the reason if it can't take the map. May be NULL. */
    pb_status (*check)(const pb_map *map, pb_error *error);

    /* Takes a small part of the bake's time. */
    pb_status (*forecast)(const pb_bake_job *job, pb_forecast *forecast, pb_error *error);

    /* Writes one section for each of its tags, to a table that has been started. */
    pb_status (*bake)(pb_bake_job *job, pb_table_writer *writer, pb_error *error);

    bool heeds_goal; /* its sections depend on `purpose` and `max_size` */
} pb_label_baker;

#endif
