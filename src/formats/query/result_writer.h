/* Streams the results of queries to a file. A writer belongs to one thread at a time. */
#ifndef PB_FORMATS_QUERY_RESULT_WRITER_H
#define PB_FORMATS_QUERY_RESULT_WRITER_H

#include <pathbake/engine.h>
#include <pathbake/query_file.h>

/* Which fields follow the places, `status` and `cost`. */
typedef struct pb_result_options {
    bool expansions;
    bool seconds;
    bool paths;
    bool ends; /* where each path ends: end_x and end_y, or a graph's `end` */
    /* If not NULL, a path of points is followed by its `links`, which this finds among `links`. */
    uint32_t (*link_between)(const void *links, pb_point from, pb_point to);
    const void *links;
} pb_result_options;

typedef struct pb_result {
    pb_place from, to;
    pb_answer answer;
    const void *path; /* answer.length sites, or points; needed only if paths are written */
    uint64_t expansions;
    double seconds;
    pb_site end; /* needed only if ends are written, for an answer that has a cost */
} pb_result;

typedef struct pb_results {
    size_t count;
    uint64_t steps;                                     /* about how many their paths have in all */
    pb_result (*at)(const void *context, size_t index); /* called on any thread */
    const void *context;
} pb_results;

typedef struct pb_result_writer pb_result_writer;

/* Starts a .csv, .jsonl or .geojson file, which takes its name only when committed. Takes NULL for
 * no further fields, and keeps no pointer to its arguments; *writer is NULL on failure. Returns
 * PB_ERR_ARGUMENT for another extension, PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
pb_status pb_result_writer_open(const char *path, const pb_layout *layout,
                                const pb_result_options *options, pb_result_writer **writer,
                                pb_error *error);

/* Appends results, which up to `workers` workers print. After a failure, discard the writer. */
pb_status pb_result_writer_write(pb_worker *worker, unsigned workers, pb_result_writer *writer,
                                 pb_results results);

/* Puts the file in place. Frees `writer`, also on failure, which leaves any old file as it was. */
pb_status pb_result_writer_commit(pb_result_writer *writer, pb_error *error);

/* Frees `writer` and leaves nothing behind. Takes NULL too. */
void pb_result_writer_discard(pb_result_writer *writer);

#endif
