/* Walks back from each jump point, and enters it in the list of every run that it crosses. */
#include "bake/corners/lists.h"

#include <stdatomic.h>

#include "base/array.h"
#include "engine/scratch.h"

typedef struct listing {
    pb_corner_grid *grid;
    _Atomic uint32_t *next; /* by list: first a count, and then where its next item goes */
    uint64_t *items;        /* a key, and a jump point below it; NULL while counting */
} listing;

/* `lead` counts the diagonals from south-east. A tail that lies after it, clockwise, is the last
 * of its cell, since that cell reads it from another list. */
static void enter(const listing *l, uint32_t jump_point, pb_site knee, unsigned lead, bool last) {
    const pb_leg_grid *legs = &l->grid->legs;
    uint32_t run = pb_run_at(&legs->leads[lead % 2], knee);
    size_t list = legs->diagonals ? 2 * (size_t)run + lead / 2 : run;
    uint32_t place = atomic_fetch_add_explicit(&l->next[list], 1, memory_order_relaxed);
    if (!l->items)
        return;
    uint64_t behind = lead < 2 ? INT32_MAX - knee : knee;
    l->items[place] = (behind * 2 + last) << 32 | jump_point;
}

static void enter_jump_point(const listing *l, uint32_t number) {
    const pb_corner_grid *grid = l->grid;
    pb_jump_point point = grid->jump_points[number];
    pb_site site = pb_site_of_cell(&grid->legs, grid->corners[point.corner]);
    bool diagonals = grid->legs.diagonals;
    for (unsigned lead = 0; lead < (diagonals ? 4 : 1); lead++)
        if (point.arrivals >> (PB_SOUTH_EAST + lead) & 1)
            enter(l, number, site, lead, false);
    for (unsigned tail = 0; tail < 4; tail += diagonals ? 1 : 2) {
        uint32_t offset = pb_direction_offset(tail, grid->legs.width);
        bool goes_on = point.arrivals >> tail & 1;
        for (pb_site knee = site; goes_on && grid->steps[knee] >> pb_opposite(tail) & 1;) {
            knee -= offset;
            enter(l, number, knee, diagonals ? tail : 0, false);
            if (diagonals)
                enter(l, number, knee, (tail + 3) % 4, true);
            goes_on = !(grid->arrivals[knee] >> tail & 1);
        }
    }
}

static pb_status enter_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    for (size_t number = begin; number < end; number++)
        enter_jump_point(context, (uint32_t)number);
    return pb_advance(worker, 0);
}

static int compare_items(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void sort_items(uint64_t *items, size_t count) {
    if (count > 100) {
        qsort(items, count, sizeof *items, compare_items);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static pb_status store_lists(pb_worker *worker, size_t begin, size_t end, void *context) {
    const listing *l = context;
    const uint8_t *firsts = l->grid->sections[PB_CORNER_LIST_FIRST].bytes;
    uint8_t *lists = l->grid->sections[PB_CORNER_LISTS].bytes;
    for (size_t list = begin; list < end; list++) {
        size_t first = pb_get32(firsts + 4 * list), last = pb_get32(firsts + 4 * list + 4);
        sort_items(l->items + first, last - first);
        for (size_t i = first; i < last; i++)
            pb_put32(lists + 4 * i, (uint32_t)l->items[i]);
    }
    return pb_advance(worker, 0);
}

pb_status pb_list_jump_points(pb_worker *worker, pb_corner_grid *grid) {
    size_t lists = (size_t)grid->run_count * pb_lead_orders(&grid->legs);
    listing l = {grid, PB_TAKE_ZEROED(worker, _Atomic uint32_t, lists), NULL};
    uint8_t *firsts = pb_new_corner_section(grid, PB_CORNER_LIST_FIRST, 4 * ((uint64_t)lists + 1));
    if (!l.next || !firsts)
        return PB_ERR_MEMORY;
    pb_status status = pb_for(worker, grid->jump_count, 128, enter_range, &l);
    if (status != PB_OK)
        return status;
    uint64_t total = 0;
    for (size_t list = 0; list < lists; list++) {
        uint32_t count = atomic_load_explicit(&l.next[list], memory_order_relaxed);
        atomic_store_explicit(&l.next[list], (uint32_t)total, memory_order_relaxed);
        total += count;
        pb_put32(firsts + 4 * list + 4, (uint32_t)total);
    }
    if (total >= UINT32_MAX || lists >= UINT32_MAX - 1)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many corners for a table");
    if (!pb_raw_corner_section(grid, PB_CORNER_LISTS, 4 * total) ||
        !PB_RESIZE(l.items, (size_t)total))
        return PB_ERR_MEMORY;
    status = pb_for(worker, grid->jump_count, 128, enter_range, &l);
    if (status == PB_OK)
        status = pb_for(worker, lists, 2048, store_lists, &l);
    free(l.items);
    return status;
}

enum { NARROWED_AT_ONCE = 1 << 15 };

/* Each block shrinks within its own bytes. */
static pb_status narrow_block(pb_worker *worker, size_t begin, size_t end, void *bytes) {
    (void)worker;
    uint8_t *block = (uint8_t *)bytes + 4 * begin;
    for (size_t i = 0; i < end - begin; i++)
        memmove(block + 2 * i, block + 4 * i, 2);
    return PB_OK;
}

pb_status pb_narrow_lists(pb_worker *worker, pb_corner_grid *grid) {
    pb_corner_bytes *lists = &grid->sections[PB_CORNER_LISTS];
    size_t count = lists->size / 4;
    pb_status status = pb_for(worker, count, NARROWED_AT_ONCE, narrow_block, lists->bytes);
    for (size_t at = NARROWED_AT_ONCE; at < count; at += NARROWED_AT_ONCE)
        memcpy(lists->bytes + 2 * at, lists->bytes + 4 * at,
               2 * (count - at < NARROWED_AT_ONCE ? count - at : NARROWED_AT_ONCE));
    lists->size /= 2;
    return status;
}
