/* A random walk that tends to keep its heading, and turns back only in a dead end. */
#include "agents/wanderer.h"

#include "base/random.h"

enum { MEAN_STRAIGHT_STEPS = 8, COMPONENT_BYTES_PER_SITE = 24 };

pb_status pb_wanderer_start(const pb_engine *engine, pb_simulation *simulation, double speed,
                            pb_wanderer *wanderer, pb_error *error) {
    const pb_map *map = simulation->map;
    *wanderer = (pb_wanderer){.speed = speed, .previous = PB_NO_SITE, .heading = UINT32_MAX};
    pb_status status = pb_check_range("goal's speed", speed, 0, 1, error);
    if (status != PB_OK || speed == 0 || map->symmetric)
        return status;
    status = pb_simulation_claim(engine, simulation,
                                 (size_t)map->layout.sites * COMPONENT_BYTES_PER_SITE, error);
    return status == PB_OK ? pb_components_find(map, &wanderer->components, error) : status;
}

bool pb_wander(pb_wanderer *wanderer, pb_simulation *simulation) {
    wanderer->credit += wanderer->speed;
    if (wanderer->credit < 1)
        return false;
    wanderer->credit -= 1;
    const pb_map *map = simulation->map;
    const uint32_t *strong = wanderer->components.strong;
    pb_site here = simulation->goal;
    bool keeps_on = map->directions && pb_random_below(&simulation->random, MEAN_STRAIGHT_STEPS);
    pb_move_cursor chosen = {.to = here};
    uint32_t choices = 0;
    for (pb_move_cursor move = pb_moves_from(map, here); pb_next_move(map, &move);) {
        if (strong && strong[move.to] != strong[here])
            continue;
        if (keeps_on && move.number == wanderer->heading) {
            chosen = move;
            break;
        }
        if (move.to == wanderer->previous ? choices == 0
                                          : pb_random_below(&simulation->random, ++choices) == 0)
            chosen = move;
    }
    wanderer->previous = here;
    wanderer->heading = chosen.number;
    simulation->goal = chosen.to;
    return chosen.to != here;
}

void pb_wanderer_stop(pb_wanderer *wanderer) {
    pb_components_free(&wanderer->components);
}
