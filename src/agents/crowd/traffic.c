/* Decides who moves where in a tick. Agents choose by rank, and one that stands in a chooser's way
 * chooses next, as in priority inheritance (Okumura and others, 2019), so a queue moves as one.
 *
 * Why all reach a common goal: the first in rank never waits beyond its patience, since the goal is
 * empty when a tick begins, and those before it can always be pushed along its own path. */
#include "agents/crowd/crowd.h"

enum {
    MOST_PUSHED = 256, /* agents to look through for room, unless for the first in rank */
    CLEARED_AHEAD = 8, /* free sites of the pusher's path that it would rather keep so */
};

typedef enum room { ROOM_MADE, ROOM_TAKEN, ROOM_NONE } room;

static pb_walker *occupant_of(const pb_crowd *crowd, pb_site site) {
    uint32_t agent = crowd->stands[site].occupant;
    return agent == PB_NOBODY ? NULL : &crowd->walkers[agent];
}

static bool goes(const pb_crowd *crowd, pb_site from, pb_site to) {
    const pb_walker *walker = occupant_of(crowd, from);
    return walker && walker->to == to;
}

/* Whether someone takes the other diagonal of the same square. */
static bool is_crossed(const pb_crowd *crowd, pb_site from, pb_site to) {
    const pb_layout *layout = &crowd->map->layout;
    if (layout->kind != PB_MAP_GRID || crowd->map->rules.moves != PB_MOVES_8)
        return false;
    uint32_t across = pb_site_x(layout, to) - pb_site_x(layout, from);
    pb_site side = from + across, other_side = to - across;
    if ((across != 1 && across != UINT32_MAX) ||
        (to - side != layout->width && side - to != layout->width))
        return false;
    return goes(crowd, side, other_side) || goes(crowd, other_side, side);
}

static bool is_claimed(const pb_crowd *crowd, pb_site site) {
    return crowd->stands[site].claimed == crowd->info.ticks;
}

static void settle(pb_crowd *crowd, pb_walker *walker, pb_site to) {
    walker->to = to;
    walker->in_line = false;
    crowd->stands[to].claimed = crowd->info.ticks;
}

static void mark_wanted(pb_crowd *crowd, const pb_walker *pusher) {
    for (size_t moves = 1, clear = 0; moves <= pusher->ahead.count && clear < CLEARED_AHEAD;
         moves++) {
        pb_stand *stand = &crowd->stands[pb_walker_ahead(pusher, moves)];
        stand->wanted = crowd->searches;
        clear += clear || stand->occupant == PB_NOBODY;
    }
}

/* Nobody is pushed to where its goal might be out of reach. */
static bool is_safe(const pb_crowd *crowd, const pb_walker *pusher, const pb_walker *walker,
                    pb_site to) {
    return crowd->map->symmetric || to == pb_walker_ahead(walker, 1) ||
           (walker->goal == pusher->goal && crowd->stands[to].wanted == crowd->searches) ||
           pb_has_move(crowd->map, to, walker->site);
}

/* Searches breadth first through the undecided, from the one in the pusher's way, for the nearest
 * free site; off the pusher's path if that is as near. Each on the way there moves up by one. */
static room make_room(pb_crowd *crowd, const pb_walker *pusher, size_t most) {
    uint64_t search = ++crowd->searches;
    mark_wanted(crowd, pusher);
    pb_site first = pusher->to, found = PB_NO_SITE;
    room failure = ROOM_NONE;
    size_t count = 0;
    crowd->queue[count++] = crowd->stands[first].occupant;
    crowd->stands[first].seen = search;
    for (size_t i = 0; i < count && found == PB_NO_SITE; i++) {
        if (i == most)
            return ROOM_TAKEN;
        const pb_walker *walker = &crowd->walkers[crowd->queue[i]];
        for (pb_move_cursor move = pb_moves_from(crowd->map, walker->site);
             pb_next_move(crowd->map, &move);) {
            pb_stand *stand = &crowd->stands[move.to];
            const pb_walker *next = occupant_of(crowd, move.to);
            if (stand->seen == search || (next && next->in_line) ||
                !is_safe(crowd, pusher, walker, move.to))
                continue;
            if (is_claimed(crowd, move.to) || (next && next->to == walker->site) ||
                is_crossed(crowd, walker->site, move.to)) {
                failure = ROOM_TAKEN;
                continue;
            }
            stand->seen = search;
            stand->pushed_from = walker->site;
            if (next && next->to == PB_NO_SITE)
                crowd->queue[count++] = stand->occupant;
            else if (found == PB_NO_SITE || crowd->stands[found].wanted == search)
                found = move.to;
        }
    }
    if (found == PB_NO_SITE)
        return failure;
    for (; found != first; found = crowd->stands[found].pushed_from)
        settle(crowd, occupant_of(crowd, crowd->stands[found].pushed_from), found);
    return ROOM_MADE;
}

static void shorten_line(pb_crowd *crowd, size_t *count, size_t kept) {
    while (*count > kept) {
        pb_walker *walker = &crowd->walkers[crowd->line[--*count]];
        walker->to = PB_NO_SITE;
        walker->in_line = false;
    }
}

/* For a line that has run into itself: its last is pushed aside, or else all but its first. */
static bool push(pb_crowd *crowd, size_t *count, size_t most) {
    pb_walker *first = &crowd->walkers[crowd->line[0]];
    shorten_line(crowd, count, *count - 1);
    room made = make_room(crowd, &crowd->walkers[crowd->line[*count - 1]], most);
    if (made != ROOM_MADE && *count > 1) {
        shorten_line(crowd, count, 1);
        made = make_room(crowd, first, most);
    }
    first->pressing = made == ROOM_MADE;
    first->gives_way = made == ROOM_NONE; /* they must come out of a dead end before it goes in */
    return made == ROOM_MADE;
}

typedef enum line_end { LINE_FREE, LINE_HELD, LINE_KNOTTED } line_end;

/* Lines up an agent, the one in its way, and so on. */
static line_end line_up(pb_crowd *crowd, uint32_t agent, size_t *count) {
    for (;;) {
        pb_walker *walker = &crowd->walkers[agent];
        crowd->line[(*count)++] = agent;
        walker->to = pb_walker_ahead(walker, 1);
        walker->in_line = true;
        const pb_walker *next = occupant_of(crowd, walker->to);
        if (is_claimed(crowd, walker->to))
            return LINE_HELD;
        if (is_crossed(crowd, walker->site, walker->to))
            return *count > 1 ? LINE_KNOTTED : LINE_HELD;
        if (next && next->in_line)
            return LINE_KNOTTED;
        if (!next || next->to != PB_NO_SITE)
            return LINE_FREE;
        agent = crowd->stands[walker->to].occupant;
    }
}

void pb_crowd_decide(pb_crowd *crowd) {
    for (uint32_t i = 0; i < crowd->present; i++) {
        pb_walker *walker = &crowd->walkers[crowd->order[i]];
        walker->to = PB_NO_SITE;
        walker->pressing = false;
        if (walker->paused)
            settle(crowd, walker, walker->site);
    }
    for (uint32_t i = 0; i < crowd->present; i++) {
        const pb_walker *first = &crowd->walkers[crowd->order[i]];
        if (first->to != PB_NO_SITE)
            continue;
        size_t count = 0;
        line_end end = line_up(crowd, crowd->order[i], &count);
        bool moves = end == LINE_FREE || (end == LINE_KNOTTED && first->held >= crowd->patience &&
                                          push(crowd, &count, i ? MOST_PUSHED : SIZE_MAX));
        while (count) {
            pb_walker *walker = &crowd->walkers[crowd->line[--count]];
            settle(crowd, walker, moves ? walker->to : walker->site);
        }
    }
}
