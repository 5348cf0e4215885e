/* Best-first search through an influence field, by the rules of xTrek, of risk-adverse pathfinding
 * (RAP, Paanakker) or of constraint-aware navigation (CAN, Kapadia and others). One loop, compiled
 * for each rule and kind of domain. docs/xtrek.md gives the formulas. */
#include "influence/trek.h"
#include "kernels/ref/vec_scalar.h"

#include "kernels/reals.h"

enum { KEYS_PER_STEP = 32 }; /* at least; closer keys tie */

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
    const double *values, *changes;
    pb_nodes nodes;
    pb_open_list *open;
    pb_aim aim;
    guide by;
    unsigned key_shift;
    uint64_t held;
    double threshold, minimum;
    double unit, per_depth;         /* xTrek: from the field above its minimum to a share of 1 */
    double repulsion[2];            /* xTrek: N d, straight and diagonal */
    double neutral_factor;          /* CAN */
    pb_weight least[PB_DIRECTIONS]; /* that a step can add to g */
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

/* `cell` is the site's column and row, on a grid. */
PB_SPECIALISED pb_weight bound_at(const search *run, pb_domain_kind kind, guide by, pb_site site,
                                  pb_spot cell) {
    const pb_heuristic *heuristic = &run->trek->heuristic;
    if (by == UNGUIDED)
        return 0;
    pb_spot goal = run->aim.targets[0].box.low;
    if (by == BY_OCTILE)
        return pb_heuristic_octile(heuristic, cell.u - goal.u, cell.v - goal.v);
    pb_spot spot = kind == PB_DOMAIN_GRAPH ? pb_heuristic_spot(heuristic, site)
                                           : pb_heuristic_cell_spot(heuristic, cell.u, cell.v);
    return pb_heuristic_bound_from(heuristic, &run->aim, (pb_box){spot, spot});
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

PB_SPECIALISED void relax_influenced(search *run, const move *step, pb_weight g, double value) {
    if (value > 0) {
        bool diagonal = step->arrival != PB_BY_ARC && pb_is_diagonal(step->arrival);
        g = plus(g, run->repulsion[diagonal] * value);
        if (reach(run, step, g))
            pb_open_list_push(run->open, g >> run->key_shift, step->to);
        return;
    }
    /* The cost so far is dropped: the deeper in the attractor, the sooner. */
    double share = (value - run->minimum) * run->per_depth;
    share = share < 0 ? 0 : share < 1 ? share : 1;
    if (reach(run, step, (pb_weight)(int64_t)(share * run->unit)))
        pb_open_list_push_ranked(run->open, (uint32_t)(share * (PB_OPEN_RANKS - 1)), step->to);
}

PB_SPECIALISED void relax(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                          const move *step, pb_weight so_far) {
    double value = run->values[step->to] + run->changes[step->to];
    bool is_neutral = fabs(value) < run->threshold;
    pb_weight g = so_far + step->weight;
    g = g < PB_WEIGHT_FAR ? g : PB_WEIGHT_FAR;
    if (rule == PB_TREK_XTREK && !is_neutral) {
        relax_influenced(run, step, g, value);
        return;
    }
    double cost = (double)(int64_t)step->weight;
    if (rule == PB_TREK_CAN)
        g = plus(so_far, cost * (value == 0 ? run->neutral_factor : can_factor(value)));
    else if (!is_neutral && value > 0)
        g = plus(g, RAP_SURCHARGE * run->unit);
    else if (!is_neutral)
        g -= (pb_weight)(int64_t)(RAP_DISCOUNT * (cost < run->unit ? cost : run->unit));
    if (!reach(run, step, g))
        return;
    pb_weight key = g + bound_at(run, kind, by, step->to, step->cell);
    pb_open_list_push(run->open, key >> run->key_shift, step->to);
}

PB_SPECIALISED void relax_steps(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                                pb_site site, pb_weight so_far) {
    const pb_domain *domain = &run->trek->domain;
    unsigned allowed = domain->map.directions[site], promising = 0;
    /* Few steps improve on what is known, and which is hard to predict, so there is no branch: one
     * that is not allowed stays on this closed cell, and fails. */
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
        pb_site to = site + (domain->offsets[direction] & -(allowed >> direction & 1));
        promising |= (unsigned)(so_far + run->least[direction] < pb_nodes_weight(&run->nodes, to))
                     << direction;
    }
    pb_spot cell = pb_domain_cell(domain, site);
    for (; promising; promising &= promising - 1) {
        unsigned direction = (unsigned)__builtin_ctz(promising);
        move step = {site,
                     site + domain->offsets[direction],
                     {cell.u + pb_direction_x(direction), cell.v + pb_direction_y(direction)},
                     direction % PB_DIRECTIONS,
                     pb_grid_step_weight(&domain->map, site, direction)};
        relax(run, rule, kind, by, &step, so_far);
    }
}

PB_SPECIALISED void relax_arcs(search *run, pb_trek_rule rule, pb_domain_kind kind, guide by,
                               pb_site site, pb_weight so_far) {
    const pb_domain *domain = &run->trek->domain;
    const pb_map *map = &domain->map;
    for (uint32_t arc = map->first_arc[site], end = map->first_arc[site + 1]; arc < end; arc++) {
        pb_site to = map->arc_head[arc];
        move step = {site, to, pb_domain_cell(domain, to), PB_BY_ARC, map->arc_weight[arc]};
        if (pb_nodes_weight(&run->nodes, to) > so_far)
            relax(run, rule, kind, by, &step, so_far);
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
            relax_steps(run, rule, kind, by, site, so_far);
        if (has_arcs)
            relax_arcs(run, rule, kind, by, site, so_far);
    } while (pb_open_list_pop(run->open, &site));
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

static void set_up(search *run, pb_trekker *trekker, const pb_search_request *request) {
    const pb_trek *trek = trekker->trek;
    const pb_map *map = &trek->domain.map;
    double unit = (double)trek->unit, depth = -trek->options.threshold - trekker->minimum;
    *run = (search){
        .trek = trek,
        .values = trek->values,
        .changes = trekker->changes,
        .nodes = trekker->nodes,
        .open = &trekker->open,
        .key_shift = 63 - (unsigned)__builtin_clzll(trek->unit / KEYS_PER_STEP | 1),
        .held = 1,
        .threshold = trek->options.threshold,
        .minimum = trekker->minimum,
        .unit = unit,
        .per_depth = depth > 0 ? 1 / depth : 0,
        .repulsion = {map->nodes * unit, map->nodes * unit},
        .neutral_factor = can_factor(0),
    };
    if (map->terrain_count) {
        const pb_weight *price = map->terrains[1].price;
        run->repulsion[1] *= (double)price[1] / (double)price[0];
        for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
            pb_weight least = price[pb_is_diagonal(direction)];
            run->least[direction] = least - (trek->options.rule == PB_TREK_RAP ? least / 8 : 0);
        }
    }
    if (trek->options.heuristic && trek->heuristic.metric != PB_METRIC_NONE) {
        pb_heuristic_aim(&trek->heuristic, request->goals, 1, &run->aim);
        bool is_octile = trek->heuristic.metric == PB_METRIC_OCTILE && run->aim.count == 1;
        run->by = is_octile ? BY_OCTILE : BY_BOUND;
    }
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
    pb_open_list_clear(&trekker->open);
    search run;
    set_up(&run, trekker, request);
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
