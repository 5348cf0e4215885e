/* Works out which cells an edit changes for the agent, and gives them their terrains. */
#include <string.h>

#include "map/edit/edit.h"

static double edited_cost(const pb_editing *editing, pb_site site) {
    const pb_edit *edit =
        bsearch(&site, editing->edits, editing->edit_count, sizeof *edit, pb_compare_sites);
    if (edit)
        return edit->cost;
    return pb_site_is_water(editing->old, site)
               ? PB_WATER
               : pb_origin_cell_cost(editing->origin, editing->old, site);
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Notes, for every position whose footprint covers `site`, whether the agent fits there now.
 * `open` has room for all the cells of those footprints. */
static bool refit_around(const pb_editing *editing, pb_site site, uint8_t *open, uint8_t *fit_at) {
    const pb_layout *layout = &editing->old->layout;
    uint32_t reach = editing->origin->agent_size - 1;
    uint32_t x = pb_site_x(layout, site), y = pb_site_y(layout, site);
    uint32_t before = smaller(x, reach), above = smaller(y, reach);
    pb_layout window = {.width = before + 1 + smaller(layout->width - 1 - x, reach),
                        .height = above + 1 + smaller(layout->height - 1 - y, reach)};
    pb_site corner = site - above * layout->width - before;
    for (uint32_t row = 0; row < window.height; row++)
        for (uint32_t column = 0; column < window.width; column++)
            open[row * window.width + column] =
                pb_medium_of_cost(edited_cost(editing, corner + row * layout->width + column));
    if (!pb_erode(&window, reach + 1, open))
        return false;
    for (uint32_t row = 0; row <= above; row++)
        for (uint32_t column = 0; column <= before; column++)
            fit_at[corner + row * layout->width + column] =
                1 + (open[row * window.width + column] != PB_MEDIUM_BLOCKED);
    return true;
}

/* By site: 0 if the edit leaves it alone, 1 if the agent does not fit, and 2 if it does. */
static uint8_t *refit_footprints(const pb_editing *editing) {
    const pb_layout *layout = &editing->old->layout;
    uint32_t span = 2 * smaller(editing->origin->agent_size, PB_MAX_SITES) - 1;
    uint8_t *open =
        pb_map_array((size_t)smaller(span, layout->width) * smaller(span, layout->height), 1);
    uint8_t *fit_at = pb_map_array(layout->sites, 1);
    bool done = open && fit_at;
    for (size_t i = 0; done && i < editing->edit_count; i++)
        done = refit_around(editing, editing->edits[i].site, open, fit_at);
    free(open);
    if (done)
        return fit_at;
    free(fit_at);
    return NULL;
}

/* The first site from `site` on that was refitted, or `sites`. */
static pb_site next_refitted(const uint8_t *fit_at, pb_site site, uint32_t sites) {
    static const uint8_t none[256];
    while (site % sizeof none && site < sites && !fit_at[site])
        site++;
    while (sites - site >= sizeof none && !memcmp(fit_at + site, none, sizeof none))
        site += sizeof none;
    while (site < sites && !fit_at[site])
        site++;
    return site;
}

static bool apply_fits(pb_editing *editing, const uint8_t *fit_at) {
    const pb_map_origin *old = editing->origin;
    pb_map_origin *origin = editing->builder.map->origin;
    uint32_t sites = editing->old->layout.sites;
    size_t refitted = 0, passed = 0;
    for (pb_site site = 0; (site = next_refitted(fit_at, site, sites)) < sites; site++)
        refitted++;
    editing->changes = pb_map_array(refitted, sizeof(pb_site_cost));
    origin->cramped = pb_map_array(old->cramped_count + refitted, sizeof(pb_site_cost));
    if (!editing->changes || !origin->cramped)
        return false;
    for (pb_site site = 0;; site++) {
        site = next_refitted(fit_at, site, sites);
        for (; passed < old->cramped_count && old->cramped[passed].site <= site; passed++)
            if (old->cramped[passed].site < site)
                origin->cramped[origin->cramped_count++] = old->cramped[passed];
        if (site == sites)
            return true;
        double cost = edited_cost(editing, site);
        bool fits = fit_at[site] == 2;
        editing->changes[editing->change_count++] = (pb_site_cost){site, fits ? cost : 0};
        if (!fits && cost != 0)
            origin->cramped[origin->cramped_count++] = (pb_site_cost){site, cost};
    }
}

bool pb_edit_footprints(pb_editing *editing) {
    if (editing->origin->agent_size > 1) {
        uint8_t *fit_at = refit_footprints(editing);
        bool done = fit_at && apply_fits(editing, fit_at);
        free(fit_at);
        return done;
    }
    editing->changes = pb_map_array(editing->edit_count, sizeof(pb_site_cost));
    for (size_t i = 0; editing->changes && i < editing->edit_count; i++)
        editing->changes[editing->change_count++] =
            (pb_site_cost){editing->edits[i].site, editing->edits[i].cost};
    return editing->changes != NULL;
}

static void set_terrain(const pb_map *map, pb_site site, uint32_t terrain) {
    if (map->terrain8)
        map->terrain8[site] = (uint8_t)terrain;
    else
        map->terrain32[site] = terrain;
}

/* Copies the old cells' terrains, with the changed cells blocked. Sets `kept`, by old terrain, to
 * whether any cell still has it. */
static bool copy_unchanged(const pb_editing *editing, uint32_t *kept) {
    const pb_map *old = editing->old;
    pb_map *map = editing->builder.map;
    size_t sites = old->layout.sites;
    if (old->terrain8)
        map->terrain8 = pb_map_copy_array(old->terrain8, sites, sizeof *map->terrain8);
    else
        map->terrain32 = pb_map_copy_array(old->terrain32, sites, sizeof *map->terrain32);
    if (!map->terrain8 && !map->terrain32)
        return false;
    for (uint32_t terrain = 1; terrain <= old->terrain_count; terrain++)
        kept[terrain] = map->terrain8 != NULL;
    for (size_t i = 0; i < editing->change_count; i++) {
        uint32_t terrain = pb_terrain_at(old, editing->changes[i].site);
        kept[terrain] = false;
        map->nodes -= terrain != 0;
        set_terrain(map, editing->changes[i].site, 0);
    }
    if (map->terrain8) {
        for (uint32_t terrain = 1; terrain <= old->terrain_count; terrain++)
            kept[terrain] = kept[terrain] || memchr(map->terrain8, (int)terrain, sites);
    } else {
        for (size_t site = 0; site < sites; site++)
            kept[map->terrain32[site]] = true;
    }
    kept[0] = false;
    return true;
}

static int compare_terrains(const void *a, const void *b) {
    double left = ((const pb_terrain *)a)->cost, right = ((const pb_terrain *)b)->cost;
    return (left > right) - (left < right);
}

static uint32_t append_terrain(pb_map *map, double cost) {
    if (cost != map->terrains[map->terrain_count].cost)
        map->terrains[++map->terrain_count].cost = cost;
    return map->terrain_count;
}

/* Merges the changed cells' costs with the kept terrains, and turns `kept` into new numbers. */
static bool merge_terrains(const pb_editing *editing, uint32_t *kept) {
    const pb_map *old = editing->old;
    pb_map *map = editing->builder.map;
    size_t count = editing->change_count, next = 0;
    pb_terrain *added = pb_map_array(count, sizeof *added);
    map->terrains = pb_map_array(old->terrain_count + count + 1, sizeof *map->terrains);
    if (!added || !map->terrains) {
        free(added);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        added[i].cost = pb_unit_cost(editing->changes[i].cost);
    qsort(added, count, sizeof *added, compare_terrains);
    for (uint32_t terrain = 1; terrain <= old->terrain_count; terrain++) {
        while (next < count && added[next].cost < old->terrains[terrain].cost)
            append_terrain(map, added[next++].cost);
        if (kept[terrain])
            kept[terrain] = append_terrain(map, old->terrains[terrain].cost);
    }
    while (next < count)
        append_terrain(map, added[next++].cost);
    free(added);
    return true;
}

/* Gives the cells their new numbers, in the width that the count of terrains now needs. */
static bool renumber(pb_map *map, const uint32_t *numbers, uint32_t old_count) {
    const pb_map before = *map;
    bool narrow = map->terrain_count <= UINT8_MAX, resized = narrow != (before.terrain8 != NULL);
    bool same = !resized;
    for (uint32_t terrain = 1; same && terrain <= old_count; terrain++)
        same = !numbers[terrain] || numbers[terrain] == terrain;
    if (same)
        return true;
    if (resized) {
        void *cells = pb_map_array(map->layout.sites, narrow ? sizeof(uint8_t) : sizeof(uint32_t));
        if (!cells)
            return false;
        map->terrain8 = narrow ? cells : NULL;
        map->terrain32 = narrow ? NULL : cells;
    }
    const pb_map after = *map; /* a copy, which no store can alias */
    for (pb_site site = 0; site < after.layout.sites; site++)
        set_terrain(&after, site, numbers[pb_terrain_at(&before, site)]);
    if (resized) {
        free(before.terrain8);
        free(before.terrain32);
    }
    return true;
}

static bool edit_water(const pb_editing *editing) {
    const uint8_t *old = editing->old->water;
    pb_map *map = editing->builder.map;
    bool needed = old != NULL;
    for (size_t i = 0; i < editing->change_count; i++)
        needed |= editing->changes[i].cost == PB_WATER;
    if (!needed)
        return true;
    map->water = old ? pb_map_copy_array(old, map->layout.sites, 1) : calloc(map->layout.sites, 1);
    for (size_t i = 0; map->water && i < editing->change_count; i++)
        map->water[editing->changes[i].site] = editing->changes[i].cost == PB_WATER;
    return map->water != NULL;
}

bool pb_edit_terrain(pb_editing *editing) {
    pb_map *map = editing->builder.map;
    uint32_t old_count = editing->old->terrain_count;
    uint32_t *numbers = pb_map_array((size_t)old_count + 1, sizeof *numbers);
    bool done = numbers && copy_unchanged(editing, numbers) && merge_terrains(editing, numbers) &&
                renumber(map, numbers, old_count) && edit_water(editing);
    free(numbers);
    for (size_t i = 0; done && i < editing->change_count; i++) {
        pb_terrain key = {.cost = pb_unit_cost(editing->changes[i].cost)};
        const pb_terrain *terrain = bsearch(&key, map->terrains, (size_t)map->terrain_count + 1,
                                            sizeof key, compare_terrains);
        set_terrain(map, editing->changes[i].site, (uint32_t)(terrain - map->terrains));
        map->nodes += key.cost > 0;
    }
    return done;
}
