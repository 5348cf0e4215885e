/* Chooses hubs greedily from sampled trees of the paths that no hub covers yet (Delling, Goldberg,
 * Pajor and Werneck, 2014), but many at a time, so that every pass is parallel.
 *
 * A node's score is the sampled paths through it, for each label that would list it. Its credit
 * counts only those on which no node scores more: what it would still cover after all the better
 * ones. Nodes whose credit is near the
 * best do not get in each other's way, and are taken together. */
#include "bake/hubs/order.h"

#include <stdatomic.h>

#include "base/array.h"
#include "base/random.h"
#include "engine/scratch.h"

enum {
    FIRST_TREES = 12,
    SAMPLES_PER_NODE = 4, /* more make the labels only a few hundredths smaller */
    THINNING = 6,         /* a batch leaves one sampled path in so many */
    TWIGS_PER_TASK = 1500,
    WHOLE_PATH = 1 << 12,
    TREE_BITS = 20, /* of a node's sum, for the trees that it is in; its paths are above them */
    TREE_PRIOR = 4, /* added to that count, which may be low by chance */
};

/* The end of a sampled path. A root is its own parent, and stands for no path. */
typedef struct pb_hub_twig {
    uint32_t node, parent;
    uint32_t depth, share; /* in arcs, and WHOLE_PATH over that */
} twig;

typedef pb_hub_forest forest;

typedef struct ranking {
    pb_hub_work *work;
    uint32_t *unranked; /* in order, so that one search after another finds the same nodes cached */
    uint32_t unranked_count;
    uint32_t roots, forest_count;
    uint64_t seed;
    forest *forests;
    _Atomic uint64_t *sums, *credits; /* by node */
} ranking;

static uint64_t read_sum(const _Atomic uint64_t *sum) {
    return atomic_load_explicit(sum, memory_order_relaxed);
}

static void add_to_sum(_Atomic uint64_t *sum, uint64_t more) {
    atomic_fetch_add_explicit(sum, more, memory_order_relaxed);
}

static float per_label(uint64_t paths, uint64_t sum) {
    return (float)(int64_t)paths / (float)((int32_t)(sum % (1 << TREE_BITS)) + TREE_PRIOR);
}

static float score_of(const ranking *r, uint32_t node) {
    uint64_t sum = read_sum(&r->sums[node]);
    return per_label(sum >> TREE_BITS, sum);
}

static float credit_of(const ranking *r, uint32_t node) {
    return per_label(read_sum(&r->credits[node]), read_sum(&r->sums[node]));
}

static size_t twig_count(const ranking *r) {
    size_t count = 0;
    for (size_t i = 0; i < r->forest_count; i++)
        count += r->forests[i].count;
    return count;
}

/* One at random from each of `roots` equal parts of the nodes. */
static uint32_t sampled_root(const ranking *r, uint64_t index) {
    uint64_t first = index * r->unranked_count / r->roots, state = r->seed + index;
    uint64_t end = (index + 1) * r->unranked_count / r->roots;
    return r->unranked[first + pb_random_below(&state, (uint32_t)(end - first))];
}

static pb_status sample_forest(pb_worker *worker, size_t index, size_t end, void *context) {
    ranking *r = context;
    forest *into = &r->forests[index];
    into->count = 0;
    for (uint64_t i = (uint64_t)index * r->roots / r->forest_count;
         i < (uint64_t)end * r->roots / r->forest_count; i++) {
        pb_hub_way way = i % r->work->hubs->ways ? PB_FROM_HUB : PB_TO_HUB;
        pb_hub_tree tree = pb_search_from_hub(worker, r->work, way, sampled_root(r, i));
        size_t first = into->count;
        if (!tree.count || first + tree.count > UINT32_MAX ||
            !PB_RESERVE(into->twigs, into->capacity, first + tree.count))
            return PB_ERR_MEMORY;
        twig *twigs = into->twigs + first;
        twigs[0] = (twig){tree.members[0].node, (uint32_t)first, 0, 0};
        for (uint32_t m = 1; m < tree.count; m++) {
            uint32_t parent = tree.members[m].parent, depth = twigs[parent].depth + 1;
            twigs[m] = (twig){tree.members[m].node, (uint32_t)first + parent, depth,
                              WHOLE_PATH / depth + 1};
        }
        into->count += tree.count;
        pb_status status = pb_advance(worker, 0);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

/* Samples trees until they hold enough paths, or all of them. */
static pb_status sample(pb_worker *worker, ranking *r, pb_hub_sampling *sampling) {
    double wanted = (double)SAMPLES_PER_NODE * r->work->hubs->nodes, found = 0;
    while (r->roots < r->unranked_count && found < wanted / 3) {
        double roots = sampling->tree_size > 0 ? wanted / sampling->tree_size + 1 : FIRST_TREES;
        r->roots = roots < r->unranked_count ? (uint32_t)roots : r->unranked_count;
        r->forest_count = r->roots < PB_MOST_FORESTS ? r->roots : PB_MOST_FORESTS;
        r->seed = pb_random_next(&sampling->random);
        pb_status status = pb_for(worker, r->forest_count, 1, sample_forest, r);
        if (status != PB_OK)
            return status;
        found = (double)twig_count(r);
        sampling->tree_size = found / r->roots;
    }
    return PB_OK;
}

/* Drops the paths that the latest hubs cover. `moved` is scratch. */
static void thin_forest(forest *all, const uint32_t *ranks, uint32_t *moved) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        twig t = all->twigs[i];
        moved[i] = kept;
        t.parent = moved[t.parent];
        bool stays = (t.parent != UINT32_MAX) & (ranks[t.node] == PB_UNRANKED);
        all->twigs[kept] = t;
        moved[i] = stays ? kept : UINT32_MAX;
        kept += stays;
    }
    all->count = kept;
}

/* A path counts for a node by how far along it that lies, or else the nodes beside a root would
 * seem important (Geisberger, Sanders and Schultes, 2008). */
static pb_status score_forest(pb_worker *worker, ranking *r, forest *all) {
    uint64_t *beyond = PB_TAKE(worker, uint64_t, all->count);
    uint32_t *moved = PB_TAKE(worker, uint32_t, all->count);
    if (!beyond || !moved)
        return PB_ERR_MEMORY;
    thin_forest(all, r->work->ranks, moved);
    memset(beyond, 0, all->count * sizeof *beyond);
    for (size_t i = all->count; i-- > 0;) {
        twig t = all->twigs[i];
        uint64_t shares = beyond[i] + t.share;
        beyond[t.parent] += shares;
        add_to_sum(&r->sums[t.node], (shares * t.depth << TREE_BITS) + 1);
    }
    return PB_OK;
}

static pb_status credit_forest(pb_worker *worker, ranking *r, forest *all) {
    /* The best twig of each path so far, and the shares of the paths that each is the best of. */
    struct leader {
        uint64_t shares;
        float score;
        uint32_t twig;
    } *best = PB_TAKE(worker, struct leader, all->count);
    if (!best)
        return PB_ERR_MEMORY;
    for (uint32_t i = 0; i < all->count; i++) {
        twig t = all->twigs[i];
        float score = score_of(r, t.node);
        best[i] = (struct leader){0, score, i};
        uint32_t from = best[t.parent].score > score ? t.parent : i;
        best[i].score = best[from].score;
        best[i].twig = best[from].twig;
        best[best[i].twig].shares += t.share;
    }
    for (uint32_t i = 0; i < all->count; i++)
        if (best[i].shares)
            add_to_sum(&r->credits[all->twigs[i].node], best[i].shares * all->twigs[i].depth);
    return PB_OK;
}

typedef struct pass {
    ranking *ranking;
    pb_status (*visit)(pb_worker *worker, ranking *r, forest *all);
} pass;

static pb_status visit_forests(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pass *p = context;
    pb_status status = PB_OK;
    for (size_t i = begin, mark = pb_scratch_mark(worker); i < end && status == PB_OK; i++) {
        status = p->visit(worker, p->ranking, &p->ranking->forests[i]);
        pb_scratch_rewind(worker, mark);
    }
    return status;
}

static pb_status run_pass(pb_worker *worker, pass p) {
    size_t forests = p.ranking->forest_count;
    return pb_for(worker, forests, forests * TWIGS_PER_TASK / (twig_count(p.ranking) + 1) + 1,
                  visit_forests, &p);
}

static void give_rank(pb_hub_work *work, uint32_t node) {
    work->hubs->order[work->ranked] = node;
    work->ranks[node] = work->ranked++;
}

/* Ranks the nodes whose credit stands out, and clears the sums. False if there were none. Every
 * worker waits for this, so most nodes get only a glance. */
static bool take_best(ranking *r) {
    pb_hub_work *work = r->work;
    uint32_t nodes = work->hubs->nodes, *likely = work->hubs->order + work->ranked, count = 0;
    float most = 0;
    uint64_t too_few = 0; /* paths to give half of that */
    for (uint32_t node = 0; node < nodes; node++) {
        if (read_sum(&r->credits[node]) <= too_few)
            continue;
        float credit = credit_of(r, node);
        likely[count] = node;
        count += credit > most / 2;
        most = credit > most ? credit : most;
        too_few = (uint64_t)(most / 2 * TREE_PRIOR);
    }
    for (uint32_t i = 0; i < count; i++)
        if (credit_of(r, likely[i]) > most / 2)
            give_rank(work, likely[i]);
    memset((void *)r->credits, 0, nodes * sizeof *r->credits);
    memset((void *)r->sums, 0, nodes * sizeof *r->sums);
    return most > 0;
}

/* Takes hubs until too few of the sampled paths are left to choose by. */
static pb_status choose(pb_worker *worker, ranking *r, pb_hub_sampling *sampling) {
    bool has_all_paths = r->roots == r->unranked_count;
    size_t enough = has_all_paths ? 0 : (size_t)((double)twig_count(r) / THINNING);
    for (;;) {
        pb_status status = run_pass(worker, (pass){r, score_forest});
        size_t left = twig_count(r);
        if (status != PB_OK || left <= enough) {
            sampling->tree_size = (double)(left > r->roots ? left : r->roots) / r->roots;
            return status;
        }
        status = run_pass(worker, (pass){r, credit_forest});
        if (status != PB_OK)
            return status;
        if (!take_best(r))
            break;
    }
    /* No sampled path is left, so the order of the rest hardly matters. */
    for (uint32_t i = 0; i < r->unranked_count; i++)
        if (r->work->ranks[r->unranked[i]] == PB_UNRANKED)
            give_rank(r->work, r->unranked[i]);
    return PB_OK;
}

pb_status pb_rank_hubs(pb_worker *worker, pb_hub_work *work, pb_hub_sampling *sampling) {
    size_t mark = pb_scratch_mark(worker);
    uint32_t nodes = work->hubs->nodes;
    ranking r = {.work = work,
                 .forests = sampling->forests,
                 .unranked = PB_TAKE(worker, uint32_t, nodes),
                 .sums = PB_TAKE_ZEROED(worker, _Atomic uint64_t, nodes),
                 .credits = PB_TAKE_ZEROED(worker, _Atomic uint64_t, nodes)};
    if (!r.unranked || !r.sums || !r.credits)
        return PB_ERR_MEMORY;
    for (uint32_t node = 0; node < nodes; node++)
        if (work->ranks[node] == PB_UNRANKED)
            r.unranked[r.unranked_count++] = node;
    pb_status status = sample(worker, &r, sampling);
    if (status == PB_OK)
        status = choose(worker, &r, sampling);
    pb_scratch_rewind(worker, mark);
    return status;
}

void pb_hub_sampling_free(pb_hub_sampling *sampling) {
    for (size_t i = 0; i < PB_MOST_FORESTS; i++)
        free(sampling->forests[i].twigs);
}
