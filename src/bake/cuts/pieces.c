/* Packs a hierarchy's arcs, and finds the moves that each stands for.
 *
 * An arc is a move, or two arcs that meet at a lower node. Pruning leaves such a pair: that of the
 * highest node on any of the arc's shortest paths. Short arcs store their moves outright. */
#include <stdatomic.h>

#include "bake/cuts/cuts.h"
#include "base/pages.h"
#include "engine/scratch.h"
#include "map/step.h"

#define NO_HALVES UINT64_MAX

enum {
    FRONTS_AT_ONCE = 64,
    LONGEST_RUN = 12,
    UNJOINED = 100, /* in place of a count of moves: a pair, or a move that joins no others */
};

typedef struct packing {
    pb_cuts_bake *bake;
    bool on_grid;
    unsigned run_width;
    uint8_t *first_arcs, *pieces;
    /* By arc: the arcs from the lower node to its two ends, in the high and the low half, or 0 for
     * a move. Of several pairs the least stays, in whatever order they are found. */
    _Atomic uint64_t *halves;
    uint8_t *moves; /* by arc: how many it has, or UNJOINED */
} packing;

static uint32_t first_arc_of(const packing *work, size_t list) {
    return pb_get32(work->first_arcs + list * 4);
}

static uint64_t piece_of(const packing *work, size_t arc) {
    return pb_get64(work->pieces + arc * 8);
}

static uint64_t halves_of(const packing *work, size_t arc) {
    return atomic_load_explicit(&work->halves[arc], memory_order_relaxed);
}

static size_t arcs_in(const packing *work, const pb_front *front) {
    return front->arc_first[(size_t)front->own * work->bake->graph.sides];
}

/* On the backward side, the move goes from `upper` to `lower`. */
static uint64_t piece_for_move(const pb_map *map, pb_site lower, pb_site upper, unsigned side) {
    unsigned direction =
        side ? pb_step_direction(map, upper, lower) : pb_step_direction(map, lower, upper);
    if (direction == PB_DIRECTIONS)
        return pb_make_piece(PB_PIECE_MOVE, 1, upper - lower);
    return pb_make_piece(PB_PIECE_STEPS, 1, side ? pb_opposite(direction) : direction);
}

static bool is_short_move(uint32_t difference) {
    return difference + INT16_MAX <= 2 * INT16_MAX;
}

/* Runs take two bytes a move where nearly all moves lead to a node with a number close by. */
static unsigned choose_run_width(const pb_arc_graph *graph) {
    enum { STRIDE = 61 };
    const pb_arc_lists arcs = graph->arcs[PB_FORWARD];
    size_t tried = 0, fit = 0;
    for (size_t site = 0; site < graph->map->layout.sites; site += STRIDE)
        for (size_t arc = arcs.first[site]; arc < arcs.first[site + 1]; arc++, tried++)
            fit += is_short_move(arcs.other_end[arc] - (pb_site)site);
    return fit >= tried - tried / 16 ? 2 : 4;
}

static bool can_join(const packing *work, uint64_t move) {
    return work->on_grid ? pb_kind_of_piece(move) == PB_PIECE_STEPS
                         : work->run_width == 4 || is_short_move((uint32_t)pb_piece_content(move));
}

/* `arc_to` is by slot. Only the items for this node's heads are meaningful. */
static void match_moves(const packing *work, const pb_listed_front *at, uint32_t node,
                        unsigned side, uint32_t *arc_to) {
    const pb_cuts_bake *bake = work->bake;
    const pb_arc_lists moves = bake->graph.arcs[side];
    const pb_site site = bake->whole.site_at[at->begin + node];
    size_t count;
    const pb_row_arc *arcs = pb_arcs_up(&bake->whole, at->front, node, side, &count);
    for (uint32_t i = 0; i < count; i++)
        arc_to[arcs[i].row] = i;
    for (size_t move = moves.first[site]; move < moves.first[site + 1]; move++) {
        uint32_t slot = bake->whole.slot[moves.other_end[move]], i = arc_to[slot];
        if (i >= count || arcs[i].row != slot ||
            arcs[i].weight != pb_lane_at(moves.weights, move, bake->graph.wide))
            continue;
        size_t arc = at->first_arc + (size_t)(arcs + i - at->front->arcs);
        uint64_t piece = piece_for_move(bake->graph.map, site, moves.other_end[move], side);
        atomic_store_explicit(&work->halves[arc], 0, memory_order_relaxed);
        pb_put64(work->pieces + arc * 8, piece);
        work->moves[arc] = can_join(work, piece) ? 1 : UNJOINED;
    }
}

static pb_status copy_arcs(pb_worker *worker, size_t begin, size_t end, void *context) {
    const packing *work = context;
    const pb_cuts_bake *bake = work->bake;
    const unsigned sides = bake->graph.sides, width = bake->lane_bytes;
    uint8_t *heads = bake->images[PB_CUTS_HEADS].bytes,
            *weights = bake->images[PB_CUTS_WEIGHTS].bytes;
    uint32_t *arc_to = PB_TAKE_ZEROED(worker, uint32_t, bake->whole.root.depth);
    if (!arc_to)
        return PB_ERR_MEMORY;
    for (const pb_listed_front *at = bake->fronts + begin; at < bake->fronts + end; at++) {
        const pb_front *front = at->front;
        for (size_t i = 0, arc = at->first_arc, count = arcs_in(work, front); i < count;
             i++, arc++) {
            pb_put_sized(heads + arc * 2, 2, front->arcs[i].row);
            pb_put_sized(weights + arc * width, width, front->arcs[i].weight);
            atomic_init(&work->halves[arc], NO_HALVES);
        }
        for (uint32_t node = 0; node < front->own; node++)
            for (unsigned side = 0; side < sides; side++) {
                pb_put32(work->first_arcs + (((size_t)at->begin + node) * sides + side) * 4,
                         at->first_arc + (uint32_t)front->arc_first[(size_t)node * sides + side]);
                match_moves(work, at, node, side, arc_to);
            }
    }
    return pb_advance(worker, end - begin);
}

static void offer_halves(const packing *work, size_t arc, uint64_t halves) {
    for (uint64_t old = halves_of(work, arc); halves < old;)
        if (atomic_compare_exchange_weak_explicit(&work->halves[arc], &old, halves,
                                                  memory_order_relaxed, memory_order_relaxed))
            break;
}

typedef struct onward_arc {
    uint64_t weight; /* PB_WEIGHT_FAR if the node has no arc to this slot */
    uint32_t arc;
} onward_arc;

/* Offers each pair of a node's arcs to the arc between their heads. */
static void offer_pairs(const packing *work, const pb_listed_front *at, uint32_t node,
                        unsigned side, onward_arc *onward) {
    const pb_cuts_bake *bake = work->bake;
    const unsigned sides = bake->graph.sides, width = bake->lane_bytes;
    const uint8_t *heads = bake->images[PB_CUTS_HEADS].bytes,
                  *weights = bake->images[PB_CUTS_WEIGHTS].bytes;
    size_t count, back_count;
    const pb_row_arc *arcs = pb_arcs_up(&bake->whole, at->front, node, side, &count);
    const pb_row_arc *back = pb_arcs_up(&bake->whole, at->front, node, !side, &back_count);
    const uint32_t first = at->first_arc + (uint32_t)(arcs - at->front->arcs);
    const uint64_t first_back = at->first_arc + (uint32_t)(back - at->front->arcs);
    for (uint32_t i = 0; i < count; i++)
        onward[arcs[i].row] = (onward_arc){arcs[i].weight, first + i};
    for (size_t i = 0; i < back_count && count && back[i].row > arcs[count - 1].row; i++) {
        at = pb_front_with_slot(bake, at, back[i].row);
        const size_t list = ((size_t)at->begin + back[i].row - at->slot) * sides + side;
        const uint64_t back_weight = back[i].weight;
        for (size_t arc = first_arc_of(work, list), end = first_arc_of(work, list + 1); arc < end;
             arc++) {
            const onward_arc *other = &onward[pb_get_sized(heads + arc * 2, 2)];
            if (back_weight + other->weight == pb_get_sized(weights + arc * width, width))
                offer_halves(work, arc, (first_back + i) << 32 | other->arc);
        }
    }
    for (size_t i = 0; i < count; i++)
        onward[arcs[i].row].weight = PB_WEIGHT_FAR;
}

static pb_status find_halves(pb_worker *worker, size_t begin, size_t end, void *context) {
    const packing *work = context;
    const pb_cuts_bake *bake = work->bake;
    onward_arc *onward = PB_TAKE(worker, onward_arc, bake->whole.root.depth);
    if (!onward)
        return PB_ERR_MEMORY;
    for (uint32_t slot = 0; slot < bake->whole.root.depth; slot++)
        onward[slot].weight = PB_WEIGHT_FAR;
    for (const pb_listed_front *at = bake->fronts + begin; at < bake->fronts + end; at++)
        for (uint32_t node = 0; node < at->front->own; node++)
            for (unsigned side = 0; side < bake->graph.sides; side++)
                offer_pairs(work, at, node, side, onward);
    return pb_advance(worker, end - begin);
}

/* Leaves the front's own pairs and moves in runs in `first_pair` and `first_run`. */
static bool measure_front(const packing *work, pb_listed_front *at) {
    const unsigned most = work->on_grid ? PB_MAX_PIECE_STEPS : LONGEST_RUN;
    for (size_t arc = at->first_arc + arcs_in(work, at->front); arc-- > at->first_arc;) {
        const uint64_t halves = halves_of(work, arc);
        if (halves == NO_HALVES)
            return false;
        if (!halves)
            continue;
        const unsigned moves = (unsigned)work->moves[halves >> 32] + work->moves[(uint32_t)halves];
        work->moves[arc] = (uint8_t)(moves <= most ? moves : UNJOINED);
        at->first_pair += moves > most;
        at->first_run += moves <= most && !work->on_grid ? moves : 0;
    }
    return true;
}

static uint64_t join_steps(uint64_t back, uint64_t onward) {
    uint64_t steps = pb_piece_content(onward), back_steps = pb_piece_content(back);
    for (uint32_t i = pb_piece_count(back); i; i--, back_steps >>= 3)
        steps = steps << 3 | pb_opposite(back_steps & 7);
    return pb_make_piece(PB_PIECE_STEPS, pb_piece_count(back) + pb_piece_count(onward), steps);
}

/* Of a run, or of a single move. */
static uint32_t move_in(const pb_cuts_image *runs, uint64_t piece, uint32_t index) {
    return pb_kind_of_piece(piece) == PB_PIECE_RUN
               ? pb_get_run_move(runs->bytes, pb_piece_content(piece) + index, runs->width)
               : (uint32_t)pb_piece_content(piece);
}

static uint64_t join_runs(const pb_cuts_image *runs, uint64_t back, uint64_t onward,
                          uint64_t *end) {
    const pb_cuts_image all = *runs;
    const uint64_t start = *end;
    uint8_t *item = all.bytes + start * all.width;
    for (uint32_t i = pb_piece_count(back); i--; item += all.width)
        pb_put_sized(item, all.width, 0 - move_in(&all, back, i));
    for (uint32_t i = 0; i < pb_piece_count(onward); i++, item += all.width)
        pb_put_sized(item, all.width, move_in(&all, onward, i));
    *end += pb_piece_count(back) + pb_piece_count(onward);
    return pb_make_piece(PB_PIECE_RUN, (uint32_t)(*end - start), start);
}

static bool fill_front(const packing *work, pb_listed_front *at) {
    uint8_t *pairs = work->bake->images[PB_CUTS_PAIRS].bytes;
    const pb_cuts_image *runs = &work->bake->images[PB_CUTS_RUNS];
    uint64_t pair = at->first_pair, run = at->first_run;
    for (size_t arc = at->first_arc + arcs_in(work, at->front); arc-- > at->first_arc;) {
        const uint64_t halves = halves_of(work, arc);
        if (!halves)
            continue;
        uint64_t back = piece_of(work, halves >> 32), onward = piece_of(work, (uint32_t)halves),
                 piece;
        if (work->moves[arc] == UNJOINED) {
            pb_put64(pairs + pair * 16, back);
            pb_put64(pairs + pair * 16 + 8, onward);
            piece = pb_make_piece(PB_PIECE_PAIR, 1, pair++);
        } else {
            piece = work->on_grid ? join_steps(back, onward) : join_runs(runs, back, onward, &run);
        }
        pb_put64(work->pieces + arc * 8, piece);
    }
    return true;
}

typedef struct ascent {
    const packing *work;
    const pb_listed_front *at;
    bool (*visit)(const packing *work, pb_listed_front *at);
} ascent;

/* Visits each front after those below it. */
static pb_status ascend(pb_worker *worker, void *context) {
    const ascent *up = context;
    pb_listed_front *fronts = up->work->bake->fronts;
    const pb_front *front = up->at->front;
    if (pb_front_is_large(front) && front->halves) {
        ascent first = {up->work, pb_listed_half(up->at, 0), up->visit};
        ascent second = {up->work, pb_listed_half(up->at, 1), up->visit};
        pb_status status = pb_fork(worker, ascend, &first, ascend, &second);
        if (status != PB_OK)
            return status;
    }
    const size_t index = (size_t)(up->at - fronts),
                 count = pb_front_is_large(front) ? 1 : front->fronts;
    for (size_t i = count; i--;)
        if (!up->visit(up->work, &fronts[index + i]))
            return pb_worker_fail(worker, PB_ERR_LIMIT, "a shortcut stands for no path of the map");
    return pb_advance(worker, count);
}

static pb_status take_pairs_and_runs(pb_worker *worker, pb_cuts_bake *bake, unsigned run_width) {
    uint64_t pairs = 0, runs = 0;
    for (pb_listed_front *at = bake->fronts; at < bake->fronts + bake->whole.root.fronts; at++) {
        pairs += at->first_pair;
        runs += at->first_run;
        at->first_pair = (uint32_t)pairs - at->first_pair;
        at->first_run = (uint32_t)runs - at->first_run;
    }
    if (pairs > INT32_MAX || runs > UINT32_MAX)
        return pb_worker_fail(worker, PB_ERR_LIMIT,
                              "the map has too many shortcuts for cut labels");
    return pb_take_image(bake, PB_CUTS_PAIRS, 2 * pairs, 8) &&
                   pb_take_image(bake, PB_CUTS_RUNS, runs, run_width)
               ? PB_OK
               : PB_ERR_MEMORY;
}

static pb_status pack(pb_worker *worker, packing *work) {
    pb_cuts_bake *bake = work->bake;
    const size_t fronts = bake->whole.root.fronts;
    pb_begin_stage(worker, "packing shortcuts", 4 * (uint64_t)fronts);
    pb_status status = pb_for(worker, fronts, FRONTS_AT_ONCE, copy_arcs, work);
    if (status == PB_OK)
        status = pb_for(worker, fronts, FRONTS_AT_ONCE, find_halves, work);
    if (status == PB_OK)
        status = ascend(worker, &(ascent){work, bake->fronts, measure_front});
    if (status == PB_OK)
        status = take_pairs_and_runs(worker, bake, work->run_width);
    return status == PB_OK ? ascend(worker, &(ascent){work, bake->fronts, fill_front}) : status;
}

pb_status pb_pack_arcs(pb_worker *worker, pb_cuts_bake *bake) {
    const size_t arcs = bake->arc_count, lists = (size_t)bake->whole.root.end * bake->graph.sides;
    const size_t bytes = arcs * (sizeof(uint64_t) + 1) + 1;
    packing work = {.bake = bake,
                    .on_grid = bake->graph.map->layout.kind == PB_MAP_GRID,
                    .run_width = choose_run_width(&bake->graph),
                    .first_arcs = pb_take_image(bake, PB_CUTS_FIRST_ARCS, lists + 1, 4),
                    .pieces = pb_take_image(bake, PB_CUTS_PIECES, arcs, 8),
                    .halves = pb_pages_alloc(bytes)};
    pb_status status = PB_ERR_MEMORY;
    if (work.first_arcs && work.pieces && work.halves &&
        pb_take_image(bake, PB_CUTS_HEADS, arcs, 2) &&
        pb_take_image(bake, PB_CUTS_WEIGHTS, arcs, bake->lane_bytes)) {
        work.moves = (uint8_t *)(work.halves + arcs);
        pb_put32(work.first_arcs + lists * 4, bake->arc_count);
        status = pack(worker, &work);
    }
    pb_pages_free((void *)work.halves, bytes);
    return status;
}
