/* Best-first search through an influence field, by the rules of xTrek, of risk-adverse pathfinding
 * (RAP, Paanakker) or of constraint-aware navigation (CAN, Kapadia and others). One loop, compiled
 * for each rule and kind of domain. docs/influence.md gives the formulas.
 *
 * Away from sources and changes of terrain, a cell tries only the steps that search/pruning.h
 * keeps. That ordering is only known to reach every cell at true weights, which attractors reset.
 * So before the search enters a repulsor or gives up, it tries the dropped steps too. */
#include "influence/trek/trek.h"
#include "kernels/ref/vec_scalar.h"

#include "kernels/reals.h"

enum {
    KEYS_PER_STEP = 32,     /* at least; closer keys tie */
    RANKS_PER_VARIANCE = 6, /* tells a placed attractor's centre from the next cell */
};

/* RAP's, in typical steps. */
#define RAP_DISCOUNT 0.1
#define RAP_SURCHARGE 100

/* CAN multiplies a step's cost by 1.1^(base + gain * field), where the gain is 1 / k1^2. */
#define CAN_BASE 1.0
#define CAN_GAIN 6.25
#define LOG2_OF_1_1 0.13750352374993502

typedef enum guide { UNGUIDED, BY_OCTILE, BY_BOUND } guide;

typedef struct search {
    const pb_trek *trek;
    const pb_aim *aim;
    const double *values, *changes;
    const uint8_t *kinds;
    pb_nodes nodes;
    pb_window_queue *open;
    pb_pruned *pruned;
    size_t pruned_count;
    guide by;
    unsigned key_shift;
    uint64_t last_key; /* that came out of the list */
    pb_site next;      /* ties with its parent, and so skips the list; or PB_NO_SITE */
    uint64_t held;
    double threshold, minimum, unit;
    double per_depth;      /* xTrek: from the field above its minimum to a share of 1 */
    double last_rank;      /* xTrek: that of a share of 1 */
    double repulsion[2];   /* xTrek: N d, straight and diagonal */
    double neutral_factor; /* CAN */
} search;

/* Past the limit g stops rising, which spoils the order and nothing else. */
static pb_weight plus(pb_weight weight, double more) {
    pb_weight sum = weight + (more < 0x1p62 ? (pb_weight)(int64_t)more : PB_WEIGHT_FAR);
    return sum < PB_WEIGHT_FAR ? sum : PB_WEIGHT_FAR;
}

static double can_factor(double value) {
    double power = LOG2_OF_1_1 * (CAN_BASE + CAN_GAIN * value);
    return power > 0 ? 1 / pb_rexp2((pb_reals){power < 64 ? -power : -64})[0] : 1;
}

typedef struct move {
    pb_site from, to;
    pb_spot cell; /* of `to` */
    unsigned arrival;
    pb_weight weight;
} move;

/* Returns whether `g` is an improvement. A closed site's is 0, so it is never reopened. */
PB_SPECIALISED bool reach(search *run, const move *step, pb_weight g) {
    pb_weight known = pb_nodes_weight(&run->nodes, step->to);
    if (g >= known)
        return false;
    run->held += known > PB_WEIGHT_FAR;
    pb_nodes_reach(&run->nodes, step->to, g, step->arrival, step->from);
    return true;
}

PB_SPECIALISED void put_off_next(search *run) {
    if (run->next != PB_NO_SITE)
        pb_window_queue_push(run->open, run->last_key, run->next);
    run->next = PB_NO_SITE;
}

/* The cost so far is dropped: the deeper in the attractor, the sooner. */
PB_SPECIALISED void attract(search *run, const move *step, double value) {
    double share = (value - run->minimum) * run->per_depth;
    share = share < 0 ? 0 : share < 1 ? share : 1;
    if (!reach(run, step, (pb_weight)(int64_t)(share * run->unit)))
        return;
    pb_window_queue_push_ranked(run->open, (uint32_t)(share * run->last_rank), step->to);
    put_off_next(run);
    run->last_key = UINT64_MAX; /* nothing may skip ahead of it */
}

/* N d F alone can be less than a long or dear way round, so a path pays a toll too, once. */
PB_SPECIALISED void repel(search *run, const move *step, pb_weight g, double value) {
    bool diagonal = step->arrival != PB_BY_ARC && pb_is_diagonal(step->arrival);
    pb_weight toll = run->trek->toll;
    g = plus(g < toll ? g + toll : g, run->repulsion[diagonal] * value);
    if (reach(run, step, g))
        pb_window_queue_push(run->open, g >> run->key_shift, step->to);
}

PB_SPECIALISED double value_at(const search *run, pb_site site) {
    return run->values[site] + run->changes[site];
}

PB_SPECIALISED void relax(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                          const move *step, pb_weight so_far, bool may_skip) {
    unsigned pull = kind == PB_DOMAIN_GRAPH
                        ? pb_kind_of_value(value_at(run, step->to), run->threshold)
                        : run->kinds[step->to] & (PB_ATTRACTS | PB_REPELS);
    pb_weight g = so_far + step->weight;
    g = g < PB_WEIGHT_FAR ? g : PB_WEIGHT_FAR;
    if (rule == PB_TREK_XTREK && pull) {
        if (pull == PB_REPELS)
            repel(run, step, g, value_at(run, step->to));
        else
            attract(run, step, value_at(run, step->to));
        return;
    }
    double cost = (double)(int64_t)step->weight;
    if (rule == PB_TREK_CAN)
        g = plus(so_far, cost * (pull ? can_factor(value_at(run, step->to)) : run->neutral_factor));
    else if (pull == PB_REPELS)
        g = plus(g, RAP_SURCHARGE * run->unit);
    else if (pull == PB_ATTRACTS)
        g -= (pb_weight)(int64_t)(RAP_DISCOUNT * (cost < run->unit ? cost : run->unit));
    if (!reach(run, step, g))
        return;
    pb_weight h = by == UNGUIDED ? 0
                                 : pb_domain_bound(&run->trek->heuristic, run->aim, kind,
                                                   by == BY_OCTILE, step->to, step->cell);
    uint64_t key = (g + h) >> run->key_shift;
    if (may_skip && key == run->last_key) {
        put_off_next(run);
        run->next = step->to;
    } else {
        pb_window_queue_push(run->open, key, step->to);
    }
}

/* `prices` are those of a straight step and a diagonal one, on a uniform grid; else NULL. */
PB_SPECIALISED void relax_steps(search *run, pb_trek_rule rule, guide by, pb_site site,
                                pb_weight so_far, unsigned directions, const pb_weight *prices) {
    const pb_domain *domain = &run->trek->domain;
    pb_spot cell = pb_domain_cell(domain, site);
    for (; directions; directions &= directions - 1) {
        unsigned direction = (unsigned)__builtin_ctz(directions);
        move step = {site,
                     site + domain->offsets[direction],
                     {cell.u + pb_direction_x(direction), cell.v + pb_direction_y(direction)},
                     direction % PB_DIRECTIONS,
                     prices ? prices[pb_step_kind(direction)]
                            : pb_grid_step_weight(&domain->map, site, direction)};
        pb_nodes_prefetch(&run->nodes, step.to + domain->offsets[direction]);
        relax(run, rule, PB_DOMAIN_TERRAIN, by, &step, so_far, prices && by != UNGUIDED);
    }
}

/* The steps out of a closed cell that end where g is above a bound, by whether they are diagonal.
 * Few do, and which is hard to predict, so there is no branch: a step that is not allowed stays on
 * its cell, and fails. */
PB_SPECIALISED unsigned steps_to_above(const search *run, pb_site site, pb_weight straight,
                                       pb_weight diagonal) {
    const pb_domain *domain = &run->trek->domain;
    unsigned allowed = domain->map.directions[site], found = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        pb_site to = site + (domain->offsets[direction] & -(allowed >> direction & 1));
        pb_weight bound = pb_is_diagonal(direction) ? diagonal : straight;
        found |= (unsigned)(pb_nodes_weight(&run->nodes, to) > bound) << direction;
    }
    return found;
}

/* An attracting neighbour casts no shadow in xTrek, as it is expanded at once and in full. */
PB_SPECIALISED bool may_prune(const search *run, pb_trek_rule rule, pb_site site) {
    const uint8_t *left = run->kinds + site - 1;
    size_t width = run->trek->domain.map.layout.width;
    uint32_t above, beside, below; /* each with a fourth cell, which does no harm */
    memcpy(&above, left - width, sizeof above);
    memcpy(&beside, left, sizeof beside);
    memcpy(&below, left + width, sizeof below);
    uint32_t hindering = rule == PB_TREK_XTREK ? PB_REPELS : PB_REPELS | PB_ATTRACTS;
    return !(((above | beside | below) & hindering * 0x01010101) | left[1]);
}

PB_SPECIALISED void expand_cell(search *run, pb_trek_rule rule, guide by, pb_site site,
                                pb_weight so_far, unsigned arrival) {
    const pb_domain *domain = &run->trek->domain;
    const pb_map *map = &domain->map;
    if (!map->surface && may_prune(run, rule, site)) {
        run->pruned[run->pruned_count++] = (pb_pruned){so_far, site};
        uint32_t terrain = map->terrain_count == 1 ? 1 : pb_terrain_at(map, site);
        relax_steps(run, rule, by, site, so_far,
                    domain->pruning.kept[arrival][map->directions[site]],
                    map->terrains[terrain].price);
        return;
    }
    const pb_weight *least = map->terrains[1].price;
    pb_weight straight = least[PB_STEP_ACROSS], diagonal = least[PB_STEP_DIAGONAL];
    straight = least[PB_STEP_DOWN] < straight ? least[PB_STEP_DOWN] : straight;
    if (rule == PB_TREK_RAP) {
        straight -= straight / 8; /* more than the discount */
        diagonal -= diagonal / 8;
    }
    relax_steps(run, rule, by, site, so_far,
                steps_to_above(run, site, so_far + straight, so_far + diagonal), NULL);
}

/* Opens any cell that pruning has left out. */
PB_SPECIALISED void try_dropped_steps(search *run, pb_trek_rule rule, guide by) {
    for (size_t i = 0; i < run->pruned_count; i++) {
        pb_pruned cell = run->pruned[i];
        relax_steps(run, rule, by, cell.site, cell.g,
                    steps_to_above(run, cell.site, PB_WEIGHT_FAR, PB_WEIGHT_FAR), NULL);
    }
    run->pruned_count = 0;
}

PB_SPECIALISED void relax_arcs(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                               pb_site site, pb_weight so_far) {
    const pb_domain *domain = &run->trek->domain;
    const pb_map *map = &domain->map;
    for (uint32_t arc = map->first_arc[site], end = map->first_arc[site + 1]; arc < end; arc++) {
        pb_site to = map->arc_head[arc];
        move step = {site, to, pb_domain_cell(domain, to), PB_BY_ARC, map->arc_weight[arc]};
        if (pb_nodes_weight(&run->nodes, to) > so_far)
            relax(run, rule, kind, by, &step, so_far, false);
    }
}

PB_SPECIALISED bool pop(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                        pb_site *site) {
    if (by != UNGUIDED && run->next != PB_NO_SITE) {
        *site = run->next;
        run->next = PB_NO_SITE;
        return true;
    }
    for (;;) {
        bool found = pb_window_queue_pop(run->open, &run->last_key, site);
        if (kind == PB_DOMAIN_GRAPH || !run->pruned_count)
            return found;
        if (found && (rule != PB_TREK_XTREK || !(run->kinds[*site] & PB_REPELS)))
            return true;
        if (found)
            pb_window_queue_push(run->open, run->last_key, *site);
        try_dropped_steps(run, rule, by);
    }
}

PB_SPECIALISED pb_search_result explore(search *run, pb_trek_rule rule, pb_domain_kind kind,
                                        guide by, const pb_search_request *request) {
    uint64_t expansions = 0, budget = request->max_expansions;
    uint8_t *visited = request->visited;
    bool has_arcs = run->trek->domain.map.arc_count > 0;
    pb_site site = request->from, goal = request->goals[0];
    do {
        unsigned arrival = run->nodes.arrivals[site];
        if (arrival & PB_CLOSED)
            continue;
        if (site == goal)
            return (pb_search_result){.outcome = PB_FOUND, .expansions = expansions, .goal = site};
        if (expansions == budget)
            return (pb_search_result){.outcome = PB_OVER_BUDGET, .expansions = expansions};
        expansions++;
        pb_weight so_far = pb_nodes_weight(&run->nodes, site);
        run->nodes.marks[site] = run->nodes.base;
        run->nodes.arrivals[site] = (uint8_t)(arrival | PB_CLOSED);
        if (visited)
            visited[site] = 1;
        if (kind != PB_DOMAIN_GRAPH)
            expand_cell(run, rule, by, site, so_far, arrival);
        if (has_arcs)
            relax_arcs(run, rule, kind, by, site, so_far);
    } while (pop(run, rule, kind, by, &site));
    return (pb_search_result){.outcome = PB_NO_PATH, .expansions = expansions};
}

PB_SPECIALISED pb_search_result explore_by(search *run, pb_trek_rule rule,
                                           const pb_search_request *request) {
    if (run->trek->domain.kind == PB_DOMAIN_GRAPH)
        return explore(run, rule, PB_DOMAIN_GRAPH, run->by == UNGUIDED ? UNGUIDED : BY_BOUND,
                       request);
    if (run->by == UNGUIDED)
        return explore(run, rule, PB_DOMAIN_TERRAIN, UNGUIDED, request);
    if (run->by == BY_OCTILE)
        return explore(run, rule, PB_DOMAIN_TERRAIN, BY_OCTILE, request);
    return explore(run, rule, PB_DOMAIN_TERRAIN, BY_BOUND, request);
}

static guide take_aim(const pb_trek *trek, const pb_site *goal, pb_aim *aim) {
    if (!trek->options.heuristic || trek->heuristic.metric == PB_METRIC_NONE)
        return UNGUIDED;
    pb_heuristic_aim(&trek->heuristic, goal, 1, aim);
    return trek->heuristic.metric == PB_METRIC_OCTILE && aim->count == 1 ? BY_OCTILE : BY_BOUND;
}

/* Without a heuristic, sites less than a move apart can't improve each other (Dinitz, 1978). */
static unsigned key_shift(const pb_trek *trek, guide by) {
    pb_weight width = trek->unit / KEYS_PER_STEP, lightest = trek->domain.lightest;
    lightest = lightest < trek->unit ? lightest - lightest / 8 : trek->unit - trek->unit / 8;
    return 63 -
           (unsigned)__builtin_clzll((by == UNGUIDED && lightest > width ? lightest : width) | 1);
}

/* Few ranks are faster to go through, but the caller's attractors may be of any width. */
static double last_rank(const pb_trekker *trekker) {
    double sigma = trekker->trek->options.sigma_steps;
    double needed = trekker->has_own_attractors ? INFINITY : RANKS_PER_VARIANCE * sigma * sigma;
    return fmin(fmax(needed, 63), PB_WINDOW_RANKS - 1);
}

PB_SPECIALISED search set_up(pb_trekker *trekker, guide by, const pb_aim *aim) {
    const pb_trek *trek = trekker->trek;
    const pb_map *map = &trek->domain.map;
    double unit = (double)trek->unit, depth = -trek->options.threshold - trekker->minimum;
    double diagonal = map->directions && map->rules.moves == PB_MOVES_8 ? map->rules.diagonal : 1;
    return (search){
        .trek = trek,
        .aim = aim,
        .values = trek->values,
        .changes = trekker->changes,
        .kinds = trekker->kinds,
        .nodes = trekker->nodes,
        .open = &trekker->open,
        .pruned = trekker->pruned,
        .by = by,
        .key_shift = key_shift(trek, by),
        .last_key = UINT64_MAX,
        .next = PB_NO_SITE,
        .held = 1,
        .threshold = pb_trek_threshold(trek),
        .minimum = trekker->minimum,
        .unit = unit,
        .per_depth = depth > 0 ? 1 / depth : 0,
        .last_rank = last_rank(trekker),
        .repulsion = {map->nodes * unit, map->nodes * unit * diagonal},
        .neutral_factor = can_factor(0),
    };
}

/* What a path costs, which its g does not tell. */
static pb_weight true_weight(const pb_nodes *nodes, const pb_site *path, uint32_t length) {
    const pb_map *map = nodes->map;
    pb_weight sum = 0;
    for (uint32_t i = 1; i < length; i++) {
        unsigned arrival = nodes->arrivals[path[i]] & (PB_CLOSED - 1u);
        if (!map->arc_count) {
            sum += pb_grid_step_weight(map, path[i - 1], arrival);
            continue;
        }
        pb_weight least = PB_WEIGHT_FAR; /* a link may run beside a step */
        for (pb_move_cursor way = pb_moves_from(map, path[i - 1]); pb_next_move(map, &way);)
            least = way.to == path[i] && way.weight < least ? way.weight : least;
        sum += least;
    }
    return sum;
}

pb_status pb_trekker_explore(pb_trekker *trekker, const pb_search_request *request,
                             pb_search_result *result) {
    pb_search_request with_path = *request;
    with_path.wants_path = true;
    if (pb_nodes_begin(&trekker->nodes, request) != PB_OK)
        return PB_ERR_MEMORY;
    pb_window_queue_clear(&trekker->open);
    pb_aim aim;
    search run = set_up(trekker, take_aim(trekker->trek, request->goals, &aim), &aim);
    pb_trek_rule rule = trekker->trek->options.rule;
    *result = rule == PB_TREK_XTREK ? explore_by(&run, PB_TREK_XTREK, request)
              : rule == PB_TREK_RAP ? explore_by(&run, PB_TREK_RAP, request)
                                    : explore_by(&run, PB_TREK_CAN, request);
    result->held = run.held;
    trekker->nodes.heaviest = run.nodes.heaviest;
    pb_nodes_end(&trekker->nodes, &with_path, result);
    if (result->outcome == PB_FOUND)
        result->weight = true_weight(&trekker->nodes, result->path, result->length);
    return trekker->open.out_of_memory ? PB_ERR_MEMORY : PB_OK;
}
