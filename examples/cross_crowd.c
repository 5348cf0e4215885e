/* A crowd: two groups of three swap rooms through one door, and no two ever share a cell. */
#include <stdio.h>

#include <pathbake/crowd.h>

enum { WIDTH = 11, HEIGHT = 5, AGENTS = 6, MOST_TICKS = 200 };

static const uint8_t rooms[] = ".....#....."
                               ".....#....."
                               "..........."
                               ".....#....."
                               ".....#.....";

static pb_status play(pb_engine *engine, pb_crowd *crowd, const pb_layout *layout,
                      pb_error *error) {
    pb_crowd_info info = {.size = sizeof info};
    while (info.arrived < AGENTS && info.ticks < MOST_TICKS) {
        pb_status status = pb_crowd_tick(engine, crowd, error);
        if (status != PB_OK)
            return status;
        pb_site sites[AGENTS];
        pb_crowd_read(crowd, sites, NULL);
        for (int i = 0; i < AGENTS; i++)
            printf("%u,%u%c", pb_site_x(layout, sites[i]), pb_site_y(layout, sites[i]),
                   i + 1 < AGENTS ? ' ' : '\n');
        pb_crowd_describe(crowd, &info);
    }
    printf("%u of %u arrived in %u ticks\n", info.arrived, info.agents, (unsigned)info.ticks);
    return PB_OK;
}

int main(void) {
    const double costs[256] = {['.'] = 1}; /* any other symbol is blocked */
    pb_query trips[AGENTS];
    for (pb_site i = 0; i < AGENTS / 2; i++) {
        pb_site west = 2 * i * WIDTH, east = west + WIDTH - 1;
        trips[i] = (pb_query){west, east};
        trips[AGENTS / 2 + i] = (pb_query){east, west};
    }

    pb_engine *engine = NULL;
    pb_map *map = NULL;
    pb_crowd *crowd = NULL;
    pb_error error;
    pb_status status = pb_engine_create(NULL, &engine, &error);
    if (status == PB_OK)
        status = pb_map_from_symbols(WIDTH, HEIGHT, rooms, costs, NULL, &map, &error);
    if (status == PB_OK)
        status = pb_crowd_create(engine, map, trips, AGENTS, NULL, &crowd, &error);
    if (status == PB_OK)
        status = play(engine, crowd, pb_map_layout(map), &error);
    if (status != PB_OK)
        fprintf(stderr, "%s\n", error.message);
    pb_crowd_destroy(crowd);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status != PB_OK;
}
