/* Plays seeded edits and queries on a table, and prints a hash of the answers. It fails unless each
 * path costs what a flow field says, which finds that in another way. */
#include <math.h>
#include <pathbake/live.h>
#include <stdio.h>

enum { FRAMES = 200, ROOM = 4096 };

static uint32_t roll(uint32_t *dice, uint32_t bound) {
    *dice = *dice * 1664525 + 1013904223;
    return (*dice >> 8) % bound;
}

static bool play(pb_live *live, pb_live_searcher *searcher, pb_live_flow *flow, pb_site goal) {
    static pb_site path[ROOM];
    const pb_layout *layout = pb_live_layout(live);
    uint32_t dice = 1, hash = 0, found = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint32_t x = roll(&dice, layout->width - 2), y = roll(&dice, layout->height - 2);
        pb_site from = roll(&dice, layout->sites);
        pb_answer answer;
        if (pb_live_fill(live, x, y, 2, 2, frame < FRAMES / 2 ? 0 : roll(&dice, 9) / 4.0, NULL) ||
            (frame % 8 == 7 && pb_live_restore(live, 0, 0, layout->width, layout->height, NULL)) ||
            pb_live_path(searcher, from, goal, 0, 0, path, ROOM, &answer, NULL))
            return false;
        double expected = pb_live_flow_cost(flow, from);
        if (answer.cost != expected && !(fabs(answer.cost - expected) <= 1e-6 * expected))
            return false;
        found += answer.outcome == PB_FOUND;
        for (uint32_t i = 0; i < answer.length; i++)
            hash = hash * 31 + path[i];
    }
    printf("%u paths, hash %08x\n", (unsigned)found, (unsigned)hash);
    return found > 0;
}

int main(int count, char **words) {
    pb_table table;
    pb_live *live;
    pb_live_searcher *searcher;
    pb_live_flow *flow;
    if (count != 2 || pb_table_open(&table, words[1], 0, NULL) ||
        pb_live_from_table(&table, NULL, &live, NULL) ||
        pb_live_searcher_create(live, &searcher, NULL))
        return 2;
    pb_site goal = pb_live_layout(live)->sites / 2;
    while (!pb_live_is_open(live, goal))
        goal++;
    return pb_live_flow_create(live, &goal, 1, &flow, NULL) || !play(live, searcher, flow, goal);
}
