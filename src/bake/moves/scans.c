/* Sorts a leaf's cells into scans. */
#include "bake/moves/scans.h"

#include <string.h>

/* A stable sort by the keys' low bytes. Keys further apart than that, which only a scattered leaf
 * has, merely make a worse scan. */
static void sort_by(const uint8_t *keys, uint32_t count, const pb_scan *from, pb_scan *to) {
    uint16_t starts[UINT8_MAX + 2] = {0};
    for (uint32_t at = 0; at < count; at++)
        starts[keys[at] + 1]++;
    for (uint32_t key = 0, passed = 0; passed < count; key++)
        passed = starts[key + 1] += starts[key];
    for (uint32_t at = 0; at < count; at++)
        to->targets[starts[keys[from->targets[at]]]++] = from->targets[at];
}

static void measure_along(const pb_small_cell *cells, uint32_t count, int x, int y, uint8_t *keys) {
    int least = INT32_MAX;
    for (uint32_t at = 0; at < count; at++) {
        int key = x * cells[at].x + y * cells[at].y;
        least = key < least ? key : least;
    }
    for (uint32_t at = 0; at < count; at++)
        keys[at] = (uint8_t)(x * cells[at].x + y * cells[at].y - least);
}

static void reverse(uint8_t *first, uint32_t count) {
    for (uint8_t *last = first + count - 1; first < last; first++, last--) {
        uint8_t target = *first;
        *first = *last;
        *last = target;
    }
}

static void turn_odd_lines(const uint8_t *lines, uint32_t count, pb_scan *scan) {
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        uint8_t line = lines[scan->targets[begin]];
        while (end < count && lines[scan->targets[end]] == line)
            end++;
        if (line % 2)
            reverse(scan->targets + begin, end - begin);
    }
}

unsigned pb_list_scans(const pb_small_cell *cells, uint32_t count, pb_scan scans[PB_SCANS]) {
    for (uint32_t at = 0; at < count; at++)
        scans[0].targets[at] = (uint8_t)at;
    if (!cells)
        return 1;
    enum { ROW, COLUMN, RISING, FALLING, DIRECTIONS };
    static const int across[DIRECTIONS][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    uint8_t lines[DIRECTIONS][PB_LEAF_NODES];
    for (unsigned way = 0; way < DIRECTIONS; way++)
        measure_along(cells, count, across[way][0], across[way][1], lines[way]);
    pb_scan by_row, by_column;
    sort_by(lines[ROW], count, &scans[0], &by_row);
    sort_by(lines[COLUMN], count, &by_row, &by_column);
    for (unsigned way = 0; way < DIRECTIONS; way++) {
        pb_scan *forwards = &scans[1 + 2 * way], *backwards = forwards + 1;
        sort_by(lines[way], count, &by_column, forwards);
        turn_odd_lines(lines[way], count, forwards);
        memcpy(backwards->targets, forwards->targets, count);
        reverse(backwards->targets, count);
    }
    return PB_SCANS;
}
