/* Works out what edited cells mean for the agent: where it fits, where it may step, and which of
 * the table's paths it can no longer trust. */
#include "live/edit.h"
#include "map/step_rules.h"

bool pb_live_set_cell(pb_live *live, pb_site site, pb_cell_code code) {
    pb_live_costs *costs = &live->costs;
    uint32_t old = live->cells[site] / 2, terrain = code / 2;
    if (live->cells[site] == code)
        return false;
    live->cells[site] = code;
    live->has_changed = true;
    if (code & 1) {
        live->has_had_water = true;
        live->map.water = live->afloat;
    }
    if (old)
        costs->used -= --costs->uses[old] == 0;
    if (terrain && costs->uses[terrain]++ == 0) {
        costs->used++;
        const pb_terrain *terrains = live->map.terrains;
        if (!costs->cheapest || terrains[terrain].cost < terrains[costs->cheapest].cost) {
            costs->cheapest = terrain;
            live->heuristic_is_stale = true;
        }
    }
    return true;
}

void pb_live_note_lowered(pb_live *live, pb_site site) {
    bool is_first = live->lowerings++ == 0;
    if (!pb_live_is_grid(live))
        return;
    const pb_layout *layout = &live->map.layout;
    pb_spot spot = pb_cell_spot(live->map.rules.moves, (int32_t)pb_site_x(layout, site),
                                (int32_t)pb_site_y(layout, site));
    pb_box around = {{spot.u - 1, spot.v - 1}, {spot.u + 1, spot.v + 1}};
    if (is_first)
        live->lowered = around;
    pb_widen_box(&live->lowered, around);
}

static bool is_lowered(const pb_live *live, pb_cell_code baked, pb_cell_code seen) {
    const pb_rules *rules = &live->map.rules;
    if (!seen) /* a mean of four falls when a dear cell drops out of it */
        return baked && pb_sides_are_priced(rules) && rules->corners != PB_CORNERS_NEVER &&
               live->costs.baked_count > 1;
    return pb_medium_of_code(seen) != pb_medium_of_code(baked) ||
           live->map.terrains[seen / 2].cost < live->map.terrains[baked / 2].cost;
}

static void compare_with_table(pb_live *live, pb_area block, pb_site site, pb_cell_code seen) {
    uint8_t *marks = live->marks;
    pb_cell_code baked = marks[site] & PB_MARK_WAS_OPEN ? live->originals[site] : 0;
    live->lowerings -= (marks[site] & PB_MARK_LOWERED) != 0;
    marks[site] &= (uint8_t)~PB_MARK_LOWERED;
    if (is_lowered(live, baked, seen)) {
        marks[site] |= PB_MARK_LOWERED;
        pb_live_note_lowered(live, site);
    }
    int change = (seen != baked) - ((marks[site] & PB_MARK_CHANGED) != 0);
    if (!change)
        return;
    marks[site] ^= PB_MARK_CHANGED;
    live->changes += (size_t)change;
    for (size_t y = block.low_y; y < block.high_y; y++)
        for (size_t x = block.low_x; x < block.high_x; x++)
            marks[y * live->map.layout.width + x] += (uint8_t)change;
}

static void disturb_around(pb_live *live, pb_area block, pb_site site) {
    for (uint32_t y = block.low_y; y < block.high_y; y++)
        for (uint32_t x = block.low_x; x < block.high_x; x++)
            pb_live_disturb(live, y * live->map.layout.width + x);
    uint32_t link = live->link_count ? live->first_link[1][site] : 0;
    for (; link; link = live->links[link].next[1])
        pb_live_disturb(live, live->links[link].ends[0]);
}

/* Shows the agent a cell. If that changes it, `changed` grows to take it in. */
static void show_cell(pb_live *live, uint32_t x, uint32_t y, pb_cell_code seen, pb_area *changed) {
    pb_map *map = &live->map;
    pb_site site = y * map->layout.width + x;
    if (map->terrain32[site] == seen / 2 && live->afloat[site] == (seen & 1))
        return;
    map->terrain32[site] = seen / 2;
    live->afloat[site] = seen & 1;
    changed->low_x = x < changed->low_x ? x : changed->low_x;
    changed->low_y = y < changed->low_y ? y : changed->low_y;
    changed->high_x = x < changed->high_x ? changed->high_x : x + 1;
    changed->high_y = y < changed->high_y ? changed->high_y : y + 1;
    if (!live->revision) {
        live->marks[site] = PB_MARK_WAS_OPEN;
    } else {
        pb_area cell = {x, y, x + 1, y + 1}, block = pb_widen_area(&map->layout, cell, 1, 1);
        if (live->table)
            compare_with_table(live, block, site, seen);
        disturb_around(live, block, site);
    }
}

/* The medium of the agent's height in cells, from x,y down; blocked unless they all share it. */
static pb_medium column_medium(const pb_live *live, uint32_t x, uint32_t y) {
    size_t width = live->map.layout.width, size = live->map.rules.agent_size;
    if (size > live->map.layout.height - y)
        return PB_MEDIUM_BLOCKED;
    const pb_cell_code *cell = live->cells + y * width + x;
    pb_medium medium = pb_medium_of_code(*cell);
    for (size_t row = 1; row < size; row++)
        if (pb_medium_of_code(cell[row * width]) != medium)
            return PB_MEDIUM_BLOCKED;
    return medium;
}

/* Returns the box round the cells that now look different, which is inside out if none does. */
static pb_area show_cells(pb_live *live, pb_area edited) {
    const pb_layout *layout = &live->map.layout;
    uint32_t size = live->map.rules.agent_size;
    pb_area area = pb_widen_area(layout, edited, size - 1, 0);
    pb_area changed = {UINT32_MAX, UINT32_MAX, 0, 0};
    uint32_t end = pb_widen_area(layout, edited, 0, size - 1).high_x;
    for (uint32_t y = area.low_y; y < area.high_y; y++) {
        const pb_cell_code *row = live->cells + (size_t)y * layout->width;
        pb_medium east = PB_MEDIUM_BLOCKED;
        for (uint32_t x = end, run = 1; x-- > area.low_x;) {
            if (size > 1) {
                pb_medium medium = column_medium(live, x, y);
                run = medium == east ? run + 1 : 1;
                east = medium;
            }
            bool fits = size == 1 || (east != PB_MEDIUM_BLOCKED && run >= size);
            if (x < area.high_x)
                show_cell(live, x, y, fits ? row[x] : 0, &changed);
        }
    }
    return changed;
}

enum { STRIP = 64 }; /* columns that are directed at once */

/* As pb_direct_row wants them: which cells of row y are in a medium, from the one before x on. */
static void load_strip(const pb_map *map, int64_t x, int64_t y, size_t count, pb_medium medium,
                       uint8_t *strip) {
    int64_t width = map->layout.width;
    memset(strip, 0, STRIP + 2);
    if (y < 0 || y >= map->layout.height)
        return;
    int64_t first = x ? x - 1 : 0,
            end = x + (int64_t)count < width ? x + (int64_t)count + 1 : width;
    const uint32_t *terrains = map->terrain32 + y * width;
    for (int64_t at = first; at < end; at++)
        strip[at - x + 1] = pb_mask_of(terrains[at] != 0);
    for (int64_t at = first; map->water && at < end; at++)
        strip[at - x + 1] &= pb_mask_of(map->water[y * width + at] == (medium == PB_MEDIUM_WATER));
}

static void direct_strip(const pb_live *live, pb_area area, pb_medium medium) {
    const pb_map *map = &live->map;
    size_t count = area.high_x - area.low_x;
    uint8_t rows[3][STRIP + 2], *above = rows[0], *here = rows[1], *below = rows[2];
    load_strip(map, area.low_x, (int64_t)area.low_y - 1, count, medium, above);
    load_strip(map, area.low_x, area.low_y, count, medium, here);
    for (uint32_t y = area.low_y; y < area.high_y; y++) {
        size_t first = (size_t)y * map->layout.width + area.low_x;
        uint8_t *directions = map->directions + first, *spare = above;
        if (medium == PB_MEDIUM_LAND)
            memset(directions, 0, count);
        load_strip(map, area.low_x, (int64_t)y + 1, count, medium, below);
        pb_direct_row(above, here, below, count, pb_corner_rule(&map->rules), directions);
        for (size_t i = 0; map->rules.moves != PB_MOVES_8 && i < count; i++)
            directions[i] &= pb_neighbours(map->rules.moves, area.low_x + i, y);
        for (size_t i = 0; live->forbidden && i < count; i++)
            directions[i] &= (uint8_t)~live->forbidden[first + i];
        above = here;
        here = below;
        below = spare;
    }
}

void pb_live_refresh(pb_live *live, pb_area edited) {
    pb_area changed = show_cells(live, edited);
    if (!changed.high_x)
        return;
    pb_area area = pb_widen_area(&live->map.layout, changed, 1, 1), strip = area;
    for (; strip.low_x < area.high_x; strip.low_x = strip.high_x) {
        strip.high_x = area.high_x - strip.low_x > STRIP ? strip.low_x + STRIP : area.high_x;
        direct_strip(live, strip, PB_MEDIUM_LAND);
        if (live->map.water)
            direct_strip(live, strip, PB_MEDIUM_WATER);
    }
    if (live->jumps.open) {
        pb_jps_point low = {(int32_t)area.low_x, (int32_t)area.low_y};
        pb_jps_point high = {(int32_t)area.high_x, (int32_t)area.high_y};
        pb_jps_grid_refresh(&live->jumps, low, high);
    }
}

double pb_live_cell_cost(const pb_live *live, pb_site site) {
    pb_cell_code code = live->cells && site < live->map.layout.sites ? live->cells[site] : 0;
    return !code ? INFINITY : code & 1 ? PB_WATER : live->map.terrains[code / 2].cost;
}

bool pb_live_is_open(const pb_live *live, pb_site site) {
    return site < live->map.layout.sites && pb_site_is_open(&live->map, site);
}
