/* The list of algorithms, by name. */
#include "solve/algorithms.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "influence/trek/trek.h"

static const struct {
    const char *name;
    const pb_method *method;
    pb_trek_rule rule; /* these two are for a guided one */
    bool heuristic;
} algorithms[] = {
    [PB_ALGORITHM_AUTO] = {"auto", .method = NULL},
    [PB_ALGORITHM_BFS] = {"bfs", .method = &pb_method_bfs},
    [PB_ALGORITHM_DIJKSTRA] = {"dijkstra", .method = &pb_method_dijkstra},
    [PB_ALGORITHM_ASTAR] = {"astar", .method = &pb_method_astar},
    [PB_ALGORITHM_JPS] = {"jps", .method = &pb_method_jps},
    [PB_ALGORITHM_JPS_PLUS] = {"jps+", .method = &pb_method_jps_plus},
    [PB_ALGORITHM_BHPA] = {"bhpa", .method = &pb_method_bhpa},
    [PB_ALGORITHM_DJ_TREK] = {"dj-trek", &pb_method_trek, PB_TREK_XTREK, false},
    [PB_ALGORITHM_ASTAR_TREK] = {"astar-trek", &pb_method_trek, PB_TREK_XTREK, true},
    [PB_ALGORITHM_DJ_RAP] = {"dj-rap", &pb_method_trek, PB_TREK_RAP, false},
    [PB_ALGORITHM_ASTAR_RAP] = {"astar-rap", &pb_method_trek, PB_TREK_RAP, true},
    [PB_ALGORITHM_DJ_CAN] = {"dj-can", &pb_method_trek, PB_TREK_CAN, false},
    [PB_ALGORITHM_ASTAR_CAN] = {"astar-can", &pb_method_trek, PB_TREK_CAN, true},
};

enum { ALGORITHMS = sizeof algorithms / sizeof *algorithms };

const char *pb_algorithm_name(pb_algorithm algorithm) {
    return (unsigned)algorithm < ALGORITHMS ? algorithms[algorithm].name : NULL;
}

const pb_method *pb_algorithm_method(pb_algorithm algorithm) {
    return (unsigned)algorithm < ALGORITHMS ? algorithms[algorithm].method : NULL;
}

bool pb_algorithm_is_guided(pb_algorithm algorithm) {
    return pb_algorithm_method(algorithm) == &pb_method_trek;
}

void pb_algorithm_guide(pb_algorithm algorithm, pb_trek_options *options) {
    options->rule = algorithms[algorithm].rule;
    options->heuristic = algorithms[algorithm].heuristic;
}

pb_status pb_algorithm_parse(const char *name, pb_algorithm *algorithm, pb_error *error) {
    if (!name || !algorithm)
        return pb_fail(error, PB_ERR_ARGUMENT, "the name and algorithm must not be NULL");
    char valid[ALGORITHMS * 16] = "";
    for (unsigned i = 0; i < ALGORITHMS; i++) {
        if (strcmp(name, algorithms[i].name) == 0) {
            *algorithm = (pb_algorithm)i;
            return PB_OK;
        }
        size_t used = strlen(valid);
        snprintf(valid + used, sizeof valid - used, "%s%s", i ? ", " : "", algorithms[i].name);
    }
    return pb_fail(error, PB_ERR_ARGUMENT, "unknown algorithm '%.100s'; the valid ones are %s",
                   name, valid);
}

const char *pb_algorithm_refusal(pb_algorithm algorithm, const pb_map *map) {
    if (algorithm == PB_ALGORITHM_AUTO)
        return NULL;
    const pb_method *method = pb_algorithm_method(algorithm);
    if (!method)
        return "this release has no such algorithm";
    return method->refusal ? method->refusal(map) : NULL;
}
