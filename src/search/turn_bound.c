/* Tabulates the fewest turns by which an agent can reach a goal in open space. */
#include "search/turn_bound.h"

#include <string.h>

#include "map/layers/headings.h"

/* One step of each heading in turn, between spots. */
static const pb_spot *heading_steps(pb_moves moves) {
    static const pb_spot four[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const pb_spot hex[] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    static const pb_spot eight[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                    {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return moves == PB_MOVES_4 ? four : moves == PB_MOVES_8 ? eight : hex;
}

static void find_bearings(pb_turn_bound *bound, pb_moves moves, int count) {
    const pb_spot *steps = heading_steps(moves);
    memset(bound->bearings, 2 * count, sizeof bound->bearings);
    for (int i = 0; i < count; i++) {
        const pb_spot a = steps[i], b = steps[(i + 1) % count];
        bound->bearings[pb_bearing_index(bound, a.u, a.v)] = (uint8_t)(2 * i);
        for (int share = 1; share < 4; share++)
            bound->bearings[pb_bearing_index(bound, share * a.u + (4 - share) * b.u,
                                             share * a.v + (4 - share) * b.v)] =
                (uint8_t)(2 * i + 1);
    }
}

/* From heading 0, which a walk leaves by up to `left` turns one way and `right` the other. Steps in
 * the headings that it passes lead to any bearing among them, and beyond a half turn to all. */
static int fewest_turns(int count, int bearing, int goal_heading) {
    int fewest = 2 * count;
    for (int left = 0; left < count; left++) {
        for (int right = 0; left + right < count; right++) {
            int span = left + right;
            if (bearing < 2 * count && 2 * span <= count && bearing > 2 * right &&
                bearing < 2 * (count - left))
                continue;
            for (int end = -left; end <= right; end++) {
                int turns = 2 * span - abs(end);
                if ((goal_heading == count || (end + count) % count == goal_heading) &&
                    turns < fewest)
                    fewest = turns;
            }
        }
    }
    return fewest;
}

void pb_turn_bound_init(pb_turn_bound *bound, const pb_map *map) {
    const int count = map->layout.layers;
    bound->weight =
        map->layout.compass && !pb_has_links_beside_turns(map) ? pb_turn_weight(map) : 0;
    if (!bound->weight)
        return;
    bound->is_hex = count == 6;
    find_bearings(bound, map->rules.moves, count);
    for (int goal = 0; goal <= count; goal++) {
        for (int bearing = 0; bearing <= 2 * count; bearing++) {
            uint8_t turns = (uint8_t)fewest_turns(count, bearing, goal);
            for (int heading = 0; heading < count; heading++)
                bound->turns[goal < count ? (goal + heading) % count : goal]
                            [bearing < 2 * count ? (bearing + 2 * heading) % (2 * count) : bearing]
                            [heading] = turns;
        }
    }
}
