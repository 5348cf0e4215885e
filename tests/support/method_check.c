#include "support/method_check.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "search/verifier.h"
#include "support/baked.h"
#include "support/random.h"

enum { MAX_GOALS = 40, QUERIES_PER_START = 4 };

typedef struct preparation {
    const pb_method *method;
    const pb_map *map;
    void *shared;
} preparation;

static pb_status prepare_task(pb_worker *worker, void *context) {
    preparation *job = context;
    return job->method->prepare(worker, job->map, &job->shared);
}

void *prepare_method(const pb_method *method, const pb_map *map, unsigned threads) {
    static pb_engine *serial; /* kept, since making an engine takes longer than most checks */
    if (!serial)
        serial = make_engine(1, PB_ISA_AUTO);
    pb_engine *engine = threads == 1 ? serial : make_engine(threads, PB_ISA_AUTO);
    preparation job = {method, map, NULL};
    pb_error error;
    if (pb_engine_run(engine, 0, prepare_task, &job, &error) != PB_OK)
        cr_assert_fail("%s", error.message);
    if (engine != serial)
        pb_engine_destroy(engine);
    return job.shared;
}

typedef struct checker {
    const pb_method *method;
    const void *shared;
    const pb_map *map;
    pb_verifier *verifier;
    void *state;        /* serves every search */
    pb_weight *weights; /* from the request's start */
    uint8_t *visited;
    pb_site *path; /* a copy of the first answer's */
} checker;

static pb_search_result run(const checker *check, void *state, const pb_search_request *request) {
    pb_search_result result;
    memset(&result, 0xa5, sizeof result);
    if (check->method->search(check->shared, state, request, &result) != PB_OK)
        cr_assert_fail("a search failed");
    return result;
}

/* Each `_fault` function says what is wrong, or returns NULL. */
static const char *answer_fault(const checker *check, const pb_search_request *request,
                                const pb_search_result *result) {
    pb_weight best = PB_WEIGHT_FAR;
    bool is_goal = false;
    for (uint32_t i = 0; i < request->goal_count; i++) {
        if (check->weights[request->goals[i]] < best)
            best = check->weights[request->goals[i]];
        is_goal |= request->goals[i] == result->goal;
    }
    if (result->outcome != (best == PB_WEIGHT_FAR ? PB_NO_PATH : PB_FOUND))
        return "wrong outcome";
    if (result->outcome != PB_FOUND)
        return NULL;
    if (!is_goal)
        return "it ends at no goal";
    if (request->heuristic_weight == 1
            ? result->weight != best
            : (double)result->weight > (double)best * request->heuristic_weight)
        return "wrong weight";
    if (pb_verifier_check_path(check->verifier, request->from, result->goal, result->path,
                               result->length, result->weight) != PB_PATH_RIGHT)
        return "wrong path";
    return NULL;
}

static bool is_same(const pb_search_result *first, const pb_search_result *again, bool with_path) {
    if (first->outcome != again->outcome || first->expansions != again->expansions)
        return false;
    if (first->outcome != PB_FOUND)
        return true;
    return first->goal == again->goal && first->weight == again->weight &&
           (!with_path || (first->length == again->length &&
                           !memcmp(first->path, again->path, first->length * sizeof(pb_site))));
}

static const char *visited_fault(const checker *check, pb_search_request request,
                                 const pb_search_result *first) {
    request.visited = memset(check->visited, 0, check->map->layout.sites);
    pb_search_result again = run(check, check->state, &request);
    if (!is_same(first, &again, true))
        return "asking for `visited` changes the result";
    uint64_t marked = 0;
    for (pb_site site = 0; site < check->map->layout.sites; site++) {
        if (check->visited[site] > pb_site_is_open(check->map, site))
            return "a wall is visited, or a mark is not 1";
        marked += check->visited[site];
    }
    if (marked > first->expansions || (first->expansions && !marked))
        return "`visited` disagrees with the expansions";
    return NULL;
}

static const char *budget_fault(const checker *check, pb_search_request request,
                                const pb_search_result *first, uint64_t *random) {
    request.max_expansions = first->expansions;
    pb_search_result again = run(check, check->state, &request);
    if (!is_same(first, &again, true))
        return "a budget that just suffices changes the result";
    if (first->expansions == 0)
        return NULL;
    request.max_expansions = first->expansions - 1;
    if (random_chance(random, 50))
        request.max_expansions = random_next(random) % first->expansions;
    again = run(check, check->state, &request);
    if (again.outcome != PB_OVER_BUDGET || again.expansions > request.max_expansions)
        return "it overruns its budget";
    return NULL;
}

static const char *history_fault(const checker *check, pb_search_request request,
                                 const pb_search_result *first, bool on_new_state) {
    request.wants_path = on_new_state;
    void *state = check->state;
    if (on_new_state && check->method->new_state(check->shared, &state) != PB_OK)
        return "no state can be made";
    pb_search_result again = run(check, state, &request);
    bool same = is_same(first, &again, request.wants_path);
    if (!on_new_state)
        return same ? NULL : "leaving out the path changes the result";
    check->method->free_state(state);
    return same ? NULL : "a new state gives another result";
}

static const char *search_fault(const checker *check, const pb_search_request *request,
                                uint64_t *random) {
    pb_search_result first = run(check, check->state, request);
    const char *fault = answer_fault(check, request, &first);
    if (fault)
        return fault;
    if (first.outcome == PB_FOUND) {
        if (first.length > check->map->nodes)
            return "the path has a loop";
        first.path = memcpy(check->path, first.path, first.length * sizeof(pb_site));
    }
    switch (random_below(random, 4)) {
    case 0:
        return visited_fault(check, *request, &first);
    case 1:
        return budget_fault(check, *request, &first, random);
    default:
        return history_fault(check, *request, &first, random_chance(random, 50));
    }
}

static pb_site random_open_site(const pb_map *map, uint64_t *random) {
    pb_site site;
    do
        site = random_below(random, map->layout.sites);
    while (!pb_site_is_open(map, site));
    return site;
}

static void choose_goals(const checker *check, pb_search_request *request, pb_site *goals,
                         uint64_t *random) {
    static const double weights[] = {1.01, 1.5, 3, 1e30};
    request->goals = goals;
    request->goal_count = 1;
    if (check->method->takes_several_goals && random_chance(random, 30))
        request->goal_count += random_below(random, random_chance(random, 70) ? 4 : MAX_GOALS);
    for (uint32_t i = 0; i < request->goal_count; i++)
        goals[i] = random_open_site(check->map, random);
    if (random_chance(random, 3))
        goals[0] = request->from;
    request->heuristic_weight = 1;
    if (check->method->takes_weights && random_chance(random, 25))
        request->heuristic_weight = weights[random_below(random, 4)];
}

void check_prepared_method(const pb_method *method, const void *shared, const pb_map *map,
                           uint64_t seed, uint32_t queries, const char *what) {
    if (map->nodes == 0)
        return;
    checker check = {.method = method, .shared = shared, .map = map};
    if (pb_verifier_create(map, &check.verifier, NULL) != PB_OK ||
        method->new_state(shared, &check.state) != PB_OK)
        abort();
    check.weights = calloc(map->layout.sites, sizeof *check.weights);
    check.visited = malloc(map->layout.sites);
    check.path = calloc(map->nodes, sizeof *check.path);
    void *scratch = malloc(pb_verifier_scratch_bytes(check.verifier));
    if (!check.weights || !check.visited || !check.path || !scratch)
        abort();

    pb_site goals[MAX_GOALS] = {0};
    pb_search_request request = {.wants_path = true, .max_expansions = UINT64_MAX};
    for (uint32_t query = 0; query < queries; query++) {
        if (query % QUERIES_PER_START == 0) {
            request.from = random_open_site(map, &seed);
            pb_verifier_flood(check.verifier, request.from, false, check.weights, scratch);
        }
        choose_goals(&check, &request, goals, &seed);
        const char *fault = search_fault(&check, &request, &seed);
        if (fault)
            cr_assert_fail("%s: from site %u to site %u (of %u goals, weighted %g): %s", what,
                           request.from, goals[0], request.goal_count, request.heuristic_weight,
                           fault);
    }
    free(scratch);
    free(check.path);
    free(check.visited);
    free(check.weights);
    method->free_state(check.state);
    pb_verifier_destroy(check.verifier);
}

bool check_method(const pb_method *method, const sample_map *sample, uint64_t seed,
                  uint32_t queries) {
    if (method->refusal(sample->map))
        return false;
    void *shared = prepare_method(method, sample->map, 1);
    check_prepared_method(method, shared, sample->map, seed, queries, sample->description);
    method->release(shared);
    return true;
}
