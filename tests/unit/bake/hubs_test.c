/* Hub labels against Floyd and Warshall's weights. */
#include "bake/hubs/hubs.h"

#include <criterion/criterion.h>

#include "base/random.h"
#include "support/baked.h"
#include "support/seeds.h"

enum { MOST_NODES = 90 };

typedef struct sample {
    pb_hub_graph graph;
    uint32_t first[MOST_NODES + 1], head[MOST_NODES * MOST_NODES];
    pb_weight weight[MOST_NODES * MOST_NODES];
    pb_weight arcs[MOST_NODES][MOST_NODES], paths[MOST_NODES][MOST_NODES];
} sample;

/* Some have few distinct weights, and so many ties; some have weights near the limit. */
static void make_sample(uint64_t seed, sample *s) {
    uint32_t nodes = (uint32_t)(seed % MOST_NODES), arcs = 0, spread = seed % 3 ? 2 : 1000;
    pb_weight unit = seed % 5 ? 1 : UINT64_C(1) << 44;
    s->graph = (pb_hub_graph){nodes, s->first, s->head, s->weight, seed % 2};
    for (uint32_t a = 0; a < nodes; a++) {
        for (uint32_t b = 0; b < nodes; b++) {
            bool joined = a != b && pb_random_below(&seed, nodes) < 3;
            s->arcs[a][b] = s->graph.symmetric && b < a ? s->arcs[b][a]
                            : joined ? unit * (1 + pb_random_below(&seed, spread))
                                     : PB_WEIGHT_FAR;
            s->paths[a][b] = a == b ? 0 : s->arcs[a][b];
            s->head[arcs] = b;
            s->weight[arcs] = s->arcs[a][b];
            arcs += s->arcs[a][b] < PB_WEIGHT_FAR;
        }
        s->first[a + 1] = arcs;
    }
    for (uint32_t via = 0; via < nodes; via++)
        for (uint32_t a = 0; a < nodes; a++)
            for (uint32_t b = 0; b < nodes; b++)
                if (s->paths[a][via] + s->paths[via][b] < s->paths[a][b])
                    s->paths[a][b] = s->paths[a][via] + s->paths[via][b];
}

typedef struct labelling {
    const pb_hub_graph *graph;
    pb_hubs hubs;
} labelling;

static pb_status label_task(pb_worker *worker, void *context) {
    labelling *l = context;
    return pb_label_hubs(worker, l->graph, &l->hubs);
}

static pb_hubs label(pb_engine *engine, const pb_hub_graph *graph) {
    labelling l = {.graph = graph};
    cr_assert_eq(pb_engine_run(engine, 0, label_task, &l, NULL), PB_OK);
    return l.hubs;
}

static bool outranks_its_paths(const sample *s, const pb_hubs *hubs, uint32_t rank, uint32_t from,
                               uint32_t to) {
    for (uint32_t better = 0; better < rank; better++)
        if (s->paths[from][hubs->order[better]] + s->paths[hubs->order[better]][to] ==
            s->paths[from][to])
            return false;
    return s->paths[from][to] < PB_WEIGHT_FAR;
}

static bool label_is_right(const sample *s, const pb_hubs *hubs, pb_hub_way way, uint32_t node) {
    pb_hub_label own = hubs->labels[way][node];
    uint32_t listed = 0;
    for (uint32_t rank = 0; rank < hubs->nodes; rank++) {
        uint32_t hub = hubs->order[rank];
        uint32_t from = way == PB_TO_HUB ? node : hub, to = way == PB_TO_HUB ? hub : node;
        if (!outranks_its_paths(s, hubs, rank, from, to))
            continue;
        if (listed == own.count || own.entries[listed].hub != rank)
            return false;
        pb_hub_entry entry = own.entries[listed++];
        const pb_hub_member *members = hubs->trees[way][rank].members;
        pb_hub_member me = members[entry.member], up = members[me.parent];
        pb_weight arc = way == PB_TO_HUB ? s->arcs[node][up.node] : s->arcs[up.node][node];
        if (entry.weight != s->paths[from][to] || me.node != node || me.weight != entry.weight ||
            (node != hub && (me.parent >= entry.member || up.weight + arc != me.weight)))
            return false;
    }
    return listed == own.count && own.entries[listed - 1].weight == 0;
}

Test(hubs, list_just_the_hubs_that_outrank_their_paths_at_any_thread_count) {
    static sample s;
    pb_engine *one = make_engine(1, PB_ISA_AUTO), *several = make_engine(3, PB_ISA_AUTO);
    for (uint64_t seed = 0; seed < TRIED(200); seed++) {
        make_sample(seed, &s);
        pb_hubs hubs = label(one, &s.graph), again = label(several, &s.graph);
        cr_assert_arr_eq(hubs.order, again.order, hubs.nodes * sizeof *hubs.order);
        for (pb_hub_way way = PB_TO_HUB; way <= PB_FROM_HUB; way++)
            for (uint32_t node = 0; node < hubs.nodes; node++) {
                cr_assert(label_is_right(&s, &hubs, way, node), "seed %d", (int)seed);
                pb_hub_tree tree = hubs.trees[way][node];
                cr_assert_eq(tree.count, again.trees[way][node].count);
                cr_assert_arr_eq(tree.members, again.trees[way][node].members,
                                 tree.count * sizeof *tree.members);
            }
        pb_hubs_free(&hubs);
        pb_hubs_free(&again);
    }
    pb_engine_destroy(one);
    pb_engine_destroy(several);
}
