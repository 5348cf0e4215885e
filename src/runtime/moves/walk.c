/* Answers queries from a table of first moves: a path is a chain of searches in short rows. */
#include "runtime/moves/walk.h"

#include "runtime/moves/compass.h"
#include "runtime/step.h"

/* Functions that take a `kind` of walk are compiled once for each. For the special kinds, that
 * removes every test of a width or a coding from the inner loop. */

enum { CACHE_LINE = 64, FETCHED_LINES = 3 /* of a packed row, whose length is not yet known */ };

/* One path on its way. */
typedef struct walker {
    pb_site at, goal;
    uint32_t node;   /* of `at` */
    uint32_t length; /* so far, with `at` */
    uint64_t key;    /* the greatest run that could cover the goal */
    pb_weight weight;
    const uint8_t *row;
    uint32_t runs, move;
    int32_t dx, dy; /* to the goal, if the rows have headings */
    pb_site *sites;
    pb_answer *answer;
} walker;

static void start_walk(const pb_view *view, const pb_ends *ends, walker *walk) {
    pb_site from = ends->from, to = ends->to;
    uint64_t rank = pb_section_item(&view->as.moves.ranks, ends->to_node);
    uint64_t key = ((rank + 1) << view->as.moves.move_bits) - 1;
    *walk = (walker){.at = from, .goal = to, .node = ends->from_node, .length = 1, .key = key};
    if (view->info.row_coding == PB_CODING_HEADED) {
        const pb_layout *layout = &view->map.layout;
        walk->dx = (int32_t)(pb_site_x(layout, to) - pb_site_x(layout, from));
        walk->dy = (int32_t)(pb_site_y(layout, to) - pb_site_y(layout, from));
    }
}

PB_SPECIALISED bool is_packed(const pb_view *view, pb_walk_kind kind) {
    return kind >= PB_WALK_HEADED ||
           (kind == PB_WALK_ANY && view->info.row_coding != PB_CODING_RUNS);
}

PB_SPECIALISED bool is_headed(const pb_view *view, pb_walk_kind kind) {
    return kind >= PB_WALK_HEADED ||
           (kind == PB_WALK_ANY && view->info.row_coding == PB_CODING_HEADED);
}

PB_SPECIALISED bool find_packed_row(const pb_view *view, walker *walk) {
    const pb_section *runs = &view->as.moves.runs, *rows = &view->as.moves.rows;
    uint64_t offset = rows->width == 4 ? pb_get32(rows->bytes + (size_t)walk->node * 4)
                                       : pb_get64(rows->bytes + (size_t)walk->node * 8);
    if (offset >= runs->count)
        return false;
    walk->row = runs->bytes + offset;
    for (size_t line = 0; line < FETCHED_LINES; line++)
        PB_PREFETCH(walk->row + line * CACHE_LINE);
    return true;
}

PB_SPECIALISED uint64_t search_packed_row(const pb_view *view, const walker *walk, uint64_t runs,
                                          pb_walk_kind kind) {
#ifdef PB_MODERN
    if (kind == PB_WALK_GROUPS)
        return pb_search_groups(walk->row, (uint32_t)runs, (uint32_t)walk->key,
                                view->as.moves.packed_bits, &view->as.moves.group);
#endif
    (void)kind;
    return pb_search_packed_row(walk->row, runs, walk->key, view->as.moves.packed_bits);
}

/* A row that overruns its section is cut to its first run. */
PB_SPECIALISED uint32_t find_symbol(const pb_view *view, const walker *walk, pb_walk_kind kind) {
    const pb_section *all = &view->as.moves.runs;
    unsigned bits = view->as.moves.packed_bits,
             move_bits = is_headed(view, kind) ? 4 : view->as.moves.move_bits;
    uint64_t more = (pb_get64(walk->row) & ((UINT64_C(1) << bits) - 1)) >> move_bits;
    bool within_slack = kind == PB_WALK_GROUPS && more < 2 * (uint64_t)PB_GROUP_RUNS;
    if (!within_slack && more * bits / 8 >= (uint64_t)(all->bytes + all->count - walk->row))
        more = 0;
    return (uint32_t)(search_packed_row(view, walk, more + 1, kind) &
                      ((UINT64_C(1) << move_bits) - 1));
}

PB_SPECIALISED void find_packed_move(const pb_view *view, walker *walk, pb_walk_kind kind) {
    walk->move = find_symbol(view, walk, kind);
    if (!is_headed(view, kind))
        return;
    uint32_t heading = pb_heading_move(view->sections[PB_SECTION_DIRECTIONS].bytes[walk->node],
                                       walk->dx, walk->dy);
    /* A choice would become a branch, which is a coin toss. */
    walk->move ^= (walk->move ^ heading) & (0 - walk->move / PB_HEADING_SYMBOL);
    walk->dx -= pb_direction_x(walk->move);
    walk->dy -= pb_direction_y(walk->move);
}

/* Finds the walker's row and starts to fetch it. False, here and below, if the table is damaged. */
PB_SPECIALISED bool find_row(const pb_view *view, walker *walk, pb_walk_kind kind) {
    if (is_packed(view, kind))
        return find_packed_row(view, walk);
    const pb_section *runs = &view->as.moves.runs;
    uint64_t span = pb_get64(view->as.moves.rows.bytes + (size_t)walk->node * 8);
    uint64_t first = span >> PB_ROW_LENGTH_BITS, more = span & ((1U << PB_ROW_LENGTH_BITS) - 1);
    if (first + more >= runs->count)
        return false;
    unsigned width = kind == PB_WALK_PLAIN ? 4 : runs->width;
    const uint8_t *row = runs->bytes + first * width;
    PB_PREFETCH(row);
    PB_PREFETCH(row + more / 2 * width);
    PB_PREFETCH(row + more * width);
    walk->row = row;
    walk->runs = (uint32_t)more + 1;
    return true;
}

PB_SPECIALISED void find_move(const pb_view *view, walker *walk, pb_walk_kind kind) {
    if (is_packed(view, kind)) {
        find_packed_move(view, walk, kind);
        return;
    }
    bool plain = kind == PB_WALK_PLAIN;
    uint64_t run = plain
                       ? pb_search_plain_row(walk->row, walk->runs, (uint32_t)walk->key)
                       : pb_search_row(walk->row, walk->runs, walk->key, view->as.moves.runs.width);
    walk->move = (uint32_t)(run & ((UINT64_C(1) << (plain ? 3 : view->as.moves.move_bits)) - 1));
}

static bool follow_arc(const pb_view *view, walker *walk, uint64_t index) {
    uint64_t begin, end;
    if (!view->map.arcs ||
        !pb_item_range(view, PB_SECTION_ARC_FIRST, walk->node, PB_SECTION_ARC_HEAD, &begin, &end) ||
        index >= end - begin)
        return false;
    walk->weight += pb_item(view, PB_SECTION_ARC_WEIGHT, begin + index);
    walk->at = (pb_site)pb_item(view, PB_SECTION_ARC_HEAD, begin + index);
    walk->node = pb_site_node(view, walk->at);
    return true;
}

/* Takes the move that was found. No shortest path is longer than the map has nodes,
 * which ends a walk round a damaged table's loop. */
PB_SPECIALISED bool take_step(const pb_view *view, walker *walk, pb_walk_kind kind) {
    uint64_t move = walk->move;
    bool uniform = kind != PB_WALK_ANY;
    uint64_t directions = uniform || view->map.layout.kind == PB_MAP_GRID ? PB_DIRECTIONS : 0;
    if (move < directions) {
        pb_site to = walk->at + view->offsets[move];
        uint32_t node = pb_cell_node(view, to);
        walk->weight +=
            uniform || view->map.terrains == 1
                ? view->as.moves.prices[move]
                : pb_table_step_weight(view, walk->at, walk->node, (unsigned)move, node);
        walk->at = to;
        walk->node = node;
    } else if (uniform || !follow_arc(view, walk, move - directions)) {
        return false;
    }
    return walk->node != PB_NO_NODE && walk->length++ < view->map.nodes;
}

PB_SPECIALISED pb_answer arrival(const pb_view *view, const walker *walk) {
    return (pb_answer){(double)walk->weight / view->map.scale, walk->length, PB_FOUND};
}

PB_SPECIALISED void note_site(const walker *walk, size_t capacity) {
    if (walk->length <= capacity)
        walk->sites[walk->length - 1] = walk->at;
}

PB_SPECIALISED bool step_alone(const pb_view *view, walker *walk, pb_walk_kind kind) {
    if (!find_row(view, walk, kind))
        return false;
    find_move(view, walk, kind);
    return take_step(view, walk, kind);
}

/* Notes where the walker is. If it has further to go, finds its row; if not, gives its answer. */
PB_SPECIALISED bool goes_on(const pb_view *view, walker *walk, size_t capacity, pb_walk_kind kind) {
    note_site(walk, capacity);
    if (walk->at != walk->goal)
        return find_row(view, walk, kind);
    *walk->answer = arrival(view, walk);
    return false;
}

/* Until it arrives, a walker's answer is that the table is bad. */
PB_SPECIALISED bool sets_out(const pb_view *view, const pb_path_batch *work, size_t index,
                             walker *walk, pb_walk_kind kind) {
    pb_ends ends;
    pb_query query = work->queries[index];
    pb_outcome outcome = pb_find_ends(view, query.from, query.to, &ends);
    work->answers[index] = pb_answer_without_path(outcome == PB_FOUND ? PB_BAD_TABLE : outcome);
    if (outcome != PB_FOUND)
        return false;
    start_walk(view, &ends, walk);
    walk->answer = &work->answers[index];
    walk->sites = work->capacity ? work->sites + index * work->capacity : NULL;
    return goes_on(view, walk, work->capacity, kind);
}

/* The walkers of a batch that are on their way. */
typedef struct party {
    walker walkers[PB_WALKERS];
    pb_compass compass; /* for PB_WALK_GROUPS, in place of the walkers' own offsets */
} party;

PB_SPECIALISED void find_moves(const pb_view *view, party *all, size_t count, pb_walk_kind kind) {
    if (kind != PB_WALK_GROUPS) {
        for (size_t i = 0; i < count; i++)
            find_move(view, &all->walkers[i], kind);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const walker *walk = &all->walkers[i];
        all->compass.moves[i] = (uint16_t)(1U << find_symbol(view, walk, kind));
        all->compass.directions[i] = view->sections[PB_SECTION_DIRECTIONS].bytes[walk->node];
    }
    pb_compass_steer(&all->compass, count);
}

/* Returns how many walkers are left. */
PB_SPECIALISED size_t take_steps(const pb_view *view, party *all, size_t count, size_t capacity,
                                 pb_walk_kind kind) {
    for (size_t i = count; i-- > 0;) {
        walker *walk = &all->walkers[i];
        if (kind == PB_WALK_GROUPS)
            walk->move = pb_compass_move(&all->compass, i);
        if (take_step(view, walk, kind) && goes_on(view, walk, capacity, kind))
            continue;
        *walk = all->walkers[--count];
        all->compass.dx[i] = all->compass.dx[count];
        all->compass.dy[i] = all->compass.dy[count];
    }
    return count;
}

/* Moves the walkers a step each in turn, so that one's row arrives from memory while the others
 * search theirs. A lone walker is better off in registers. */
PB_SPECIALISED void walk_batch(const pb_view *view, const pb_path_batch *work, pb_walk_kind kind) {
    party all;
    memset(&all.compass, 0, sizeof all.compass);
    size_t started = 0, count = 0, capacity = work->capacity;
    for (;;) {
        while (count < PB_WALKERS && started < work->count) {
            walker *walk = &all.walkers[count];
            if (!sets_out(view, work, started++, walk, kind))
                continue;
            all.compass.dx[count] = (int16_t)walk->dx;
            all.compass.dy[count++] = (int16_t)walk->dy;
        }
        if (count <= 1)
            break;
        find_moves(view, &all, count, kind);
        count = take_steps(view, &all, count, capacity, kind);
    }
    if (!count)
        return;
    walker last = all.walkers[0];
    if (kind == PB_WALK_GROUPS) {
        last.dx = all.compass.dx[0];
        last.dy = all.compass.dy[0];
    }
    do
        find_move(view, &last, kind);
    while (take_step(view, &last, kind) && goes_on(view, &last, capacity, kind));
}

#ifdef PB_MODERN
/* The same code is a fifth faster where it may count and shift bits in one instruction each. */
PB_MODERN __attribute__((flatten)) static void walk_modern(const pb_view *restrict view,
                                                           const pb_path_batch *work) {
    if (view->as.moves.walk == PB_WALK_PLAIN)
        walk_batch(view, work, PB_WALK_PLAIN);
    else
        walk_batch(view, work, PB_WALK_GROUPS);
}
#endif

static void walk_queries(const pb_view *restrict view, const pb_path_batch *work) {
#ifdef PB_MODERN
    if (view->as.moves.walk != PB_WALK_ANY && pb_cpu_is_modern()) {
        walk_modern(view, work);
        return;
    }
#endif
    if (view->as.moves.walk == PB_WALK_PLAIN)
        walk_batch(view, work, PB_WALK_PLAIN);
    else if (view->as.moves.walk == PB_WALK_HEADED)
        walk_batch(view, work, PB_WALK_HEADED);
    else
        walk_batch(view, work, PB_WALK_ANY);
}

static void walk_for_costs(const pb_view *view, const pb_query *queries, size_t count,
                           double *costs) {
    enum { PART = 256 };
    pb_answer answers[PART];
    for (size_t first = 0; first < count; first += PART) {
        size_t part = count - first < PART ? count - first : (size_t)PART;
        pb_path_batch work = {queries + first, part, answers, NULL, 0};
        walk_queries(view, &work);
        for (size_t i = 0; i < part; i++)
            costs[first + i] = answers[i].cost;
    }
}

/* Stops after `most` steps. `writer` may be NULL. */
PB_SPECIALISED pb_weight walk_alone(const pb_view *view, walker *walk, uint32_t most,
                                    pb_path_writer *writer, pb_walk_kind kind) {
    for (; most && walk->at != walk->goal && !(writer && pb_path_is_enough(writer)); most--) {
        if (!step_alone(view, walk, kind))
            return PB_DAMAGED_WEIGHT;
        if (writer && walk->move < PB_DIRECTIONS && view->map.layout.kind == PB_MAP_GRID)
            pb_write_steps(writer, walk->move, 1);
        else if (writer)
            pb_write_move(writer, walk->at);
    }
    return walk->weight;
}

PB_SPECIALISED pb_weight walk_from(const pb_view *view, const pb_ends *ends, uint32_t most,
                                   pb_path_writer *writer, pb_site *end) {
    walker walk;
    start_walk(view, ends, &walk);
    pb_weight weight = view->as.moves.walk == PB_WALK_PLAIN
                           ? walk_alone(view, &walk, most, writer, PB_WALK_PLAIN)
                       : view->as.moves.walk == PB_WALK_HEADED
                           ? walk_alone(view, &walk, most, writer, PB_WALK_HEADED)
                           : walk_alone(view, &walk, most, writer, PB_WALK_ANY);
    *end = walk.at;
    return weight;
}

static pb_weight walk_path(const pb_view *view, const pb_ends *ends, pb_path_writer *writer) {
    pb_site end;
    return walk_from(view, ends, UINT32_MAX, writer, &end);
}

static pb_weight walk_for_weight(const pb_view *view, const pb_ends *ends) {
    return walk_path(view, ends, NULL);
}

static pb_site walk_one_step(const pb_view *view, const pb_ends *ends) {
    pb_site end;
    return walk_from(view, ends, 1, NULL, &end) == PB_DAMAGED_WEIGHT ? PB_NO_SITE : end;
}

const pb_table_reader pb_moves_reader = {
    PB_TABLE_MOVES, PB_MOVES_TAGS, pb_open_moves,  walk_path, walk_for_weight,
    walk_one_step,  walk_queries,  walk_for_costs, NULL,      NULL};
