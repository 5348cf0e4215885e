/* Turns what a search of the boundary hierarchy found into a path of cells. No parents are stored:
 * a leg's weight is known, so a cell lies on it if the weights to and from it add up to that. */
#include "search/bhpa/state.h"

/* A cell as seen from a seam, for lower bounds that spare a look at the matrix. */
typedef struct bearing {
    int32_t away;
    uint32_t abreast;
    pb_weight straight, slant; /* what a step weighs, and what a diagonal one adds */
} bearing;

static bearing bearing_of(const pb_bhpa_state *state, const pb_bhpa_block *block, pb_site site) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    uint32_t x = pb_site_x(&heuristic->map->layout, site),
             y = pb_site_y(&heuristic->map->layout, site);
    return (bearing){
        abs((int32_t)(block->seam_line - (block->seam_is_row ? y : x))), block->seam_is_row ? x : y,
        heuristic->straight,
        heuristic->metric == PB_METRIC_OCTILE ? heuristic->diagonal - heuristic->straight : 0};
}

static pb_weight bound_to(const bearing *b, uint32_t offset) {
    int32_t along = abs((int32_t)(offset - b->abreast));
    return b->straight * (pb_weight)(along > b->away ? along : b->away) +
           b->slant * (pb_weight)(along > b->away ? b->away : along);
}

/* The seam cell nearest the middle of a leg, other than its ends, or PB_BHPA_NOWHERE. */
static uint32_t find_waypoint(const pb_bhpa_state *state, const pb_bhpa_block *block,
                              pb_bhpa_leg leg, pb_weight *before) {
    const pb_bhpa_matrix to_seam = *pb_bhpa_seam_matrix(block, true), from_seam = block->from_seam;
    const bearing start = bearing_of(state, block, leg.from),
                  end = bearing_of(state, block, leg.to);
    uint32_t *rows = state->rows, count = 0;
    for (uint32_t i = 0; i < block->seam_count; i++) {
        rows[count] = i;
        count +=
            bound_to(&start, block->offsets[i]) + bound_to(&end, block->offsets[i]) <= leg.weight;
    }
    if (count == 0)
        return PB_BHPA_NOWHERE;
    uint32_t from = pb_bhpa_column(block, leg.from), to = pb_bhpa_column(block, leg.to);
    uint32_t found = PB_BHPA_NOWHERE;
    pb_weight widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        pb_weight first = pb_bhpa_get(&to_seam, rows[i], from),
                  second = pb_bhpa_get(&from_seam, rows[i], to);
        if (first + second == leg.weight && first > widest && second > widest) {
            widest = first < second ? first : second;
            found = rows[i];
            *before = first;
        }
    }
    return found;
}

static bool holds_leg(const pb_bhpa_state *state, pb_bhpa_rect rect, pb_bhpa_leg leg) {
    const pb_layout *layout = &state->bhpa->input.map->layout;
    return pb_bhpa_holds(rect, pb_site_x(layout, leg.from), pb_site_y(layout, leg.from)) &&
           pb_bhpa_holds(rect, pb_site_x(layout, leg.to), pb_site_y(layout, leg.to));
}

static bool descend(pb_bhpa_state *state, const pb_bhpa_block *block, pb_bhpa_leg leg) {
    if (!block->halves[0])
        return pb_bhpa_refine_cells(state, block->rect, leg);
    pb_weight before = 0;
    uint32_t waypoint = find_waypoint(state, block, leg, &before);
    if (waypoint != PB_BHPA_NOWHERE) {
        pb_site site = block->seam[waypoint];
        return pb_bhpa_refine(state, block, (pb_bhpa_leg){leg.from, site, before}) &&
               pb_bhpa_refine(state, block, (pb_bhpa_leg){site, leg.to, leg.weight - before});
    }
    for (unsigned side = 0; side < 2; side++) {
        const pb_bhpa_block *half = block->halves[side];
        if (holds_leg(state, half->rect, leg) && descend(state, half, leg))
            return true;
    }
    return false;
}

bool pb_bhpa_refine(pb_bhpa_state *state, const pb_bhpa_block *block, pb_bhpa_leg leg) {
    return leg.from == leg.to || pb_bhpa_refine_simply(state, leg) || descend(state, block, leg);
}

static pb_bhpa_leg leg_from_end(const pb_bhpa_end *end, pb_site near, pb_site far,
                                pb_weight weight) {
    return end->is_goal ? (pb_bhpa_leg){far, near, weight} : (pb_bhpa_leg){near, far, weight};
}

/* Adds the cells between an end and a site of the front that it climbed to. */
static void trace_end(pb_bhpa_state *state, const pb_bhpa_end *end, uint32_t level, pb_site site,
                      pb_weight weight) {
    const pb_bhpa_block *block = end->blocks[level];
    if (level == end->floor) {
        pb_bhpa_refine(state, block, leg_from_end(end, end->site, site, weight));
        return;
    }
    const pb_bhpa_block *half = end->blocks[level + 1];
    uint32_t index = pb_bhpa_find(half->boundary, half->boundary_count, site);
    if (index != PB_BHPA_NOWHERE &&
        pb_bhpa_boundary_weights(state, end, level + 1)[index] == weight) {
        trace_end(state, end, level + 1, site, weight);
        return;
    }
    const pb_weight *within = pb_bhpa_within(state, end, level);
    const pb_bhpa_matrix *matrix = pb_bhpa_seam_matrix(block, end->is_goal);
    uint32_t column = pb_bhpa_column(block, site), via = 0;
    const bearing b = bearing_of(state, block, site);
    while (within[via] + bound_to(&b, block->offsets[via]) > weight || within[via] == weight ||
           within[via] + pb_bhpa_get(matrix, via, column) != weight)
        via++;
    pb_bhpa_leg leg = leg_from_end(end, block->seam[via], site, weight - within[via]);
    if (end->is_goal)
        pb_bhpa_refine(state, block, leg);
    trace_end(state, end, level, block->seam[via], within[via]);
    if (!end->is_goal)
        pb_bhpa_refine(state, block, leg);
}

void pb_bhpa_trace_meeting(pb_bhpa_state *state, uint32_t level, uint32_t seam_index) {
    pb_site site = state->start.blocks[level]->seam[seam_index];
    pb_weight before = pb_bhpa_within(state, &state->start, level)[seam_index];
    trace_end(state, &state->start, level, site, before);
    trace_end(state, &state->goal, level, site, state->best - before);
}

static size_t label_index(const pb_bhpa_state *state, pb_bhpa_label label) {
    return state->crossing.first_label[label.tile] + label.index;
}

static pb_bhpa_label label_before(const pb_bhpa_state *state, pb_bhpa_label label) {
    const pb_bhpa_crossing *c = &state->crossing;
    const pb_weight *weights = c->weights + c->first_label[label.tile];
    const uint8_t *arrivals = c->arrivals + c->first_label[label.tile];
    if (arrivals[label.index] != PB_BHPA_ACROSS)
        return c->parents[label_index(state, label)];
    const pb_bhpa_matrix *across = &state->bhpa->tiles[label.tile]->across;
    uint32_t entry = 0;
    while (arrivals[entry] == PB_BHPA_ACROSS ||
           weights[entry] + pb_bhpa_get(across, entry, label.index) != weights[label.index])
        entry++;
    return (pb_bhpa_label){label.tile, entry};
}

/* Lists the labels of the path, last first, as pairs of numbers. */
static bool list_trail(pb_bhpa_state *state, pb_bhpa_label label) {
    state->crossing.trail.count = 0;
    for (; label.tile != PB_BHPA_NOWHERE; label = label_before(state, label)) {
        uint32_t *pair = pb_bhpa_extend(state, &state->crossing.trail, 2);
        if (!pair)
            return false;
        pair[0] = label.tile;
        pair[1] = label.index;
    }
    return true;
}

void pb_bhpa_trace_crossing(pb_bhpa_state *state, uint32_t last_index) {
    const pb_bhpa_crossing *c = &state->crossing;
    if (!list_trail(state, (pb_bhpa_label){state->goal.tile, last_index}))
        return;
    pb_site site = PB_NO_SITE;
    pb_weight weight = 0;
    for (size_t left = c->trail.count; left > 0; left -= 2) {
        pb_bhpa_label label = {c->trail.items[left - 2], c->trail.items[left - 1]};
        const pb_bhpa_block *tile = state->bhpa->tiles[label.tile];
        pb_bhpa_leg leg = {site, tile->boundary[label.index],
                           c->weights[label_index(state, label)] - weight};
        if (site == PB_NO_SITE) {
            trace_end(state, &state->start, 0, leg.to, leg.weight);
        } else if (c->arrivals[label_index(state, label)] == PB_BHPA_ACROSS) {
            pb_bhpa_refine(state, tile, leg);
        } else if (leg.to != site) {
            pb_site *link_head = pb_bhpa_extend(state, &state->path, 1);
            if (link_head)
                *link_head = leg.to;
        }
        site = leg.to;
        weight += leg.weight;
    }
    trace_end(state, &state->goal, 0, site, state->best - weight);
}
