/* The growable array, the hash table, the carver and the heap of sites. */
#include <criterion/criterion.h>

#include "base/array.h"
#include "base/carve.h"
#include "base/hash_table.h"
#include "base/site_heap.h"

Test(containers, an_array_keeps_its_items_as_it_grows_and_when_it_cannot) {
    uint32_t *items = NULL;
    size_t capacity = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        cr_assert(PB_RESERVE(items, capacity, i + 1));
        items[i] = i;
    }
    size_t before = capacity;
    cr_expect_not(PB_RESERVE(items, capacity, SIZE_MAX / 2));
    cr_expect_not(PB_RESERVE_EXACT(items, capacity, SIZE_MAX / sizeof *items + 2));
    cr_expect_eq(capacity, before);
    for (uint32_t i = 0; i < 1000; i++)
        cr_assert_eq(items[i], i);
    free(items);
}

Test(containers, a_lookup_yields_each_item_of_its_hash_and_no_other) {
    enum { ITEMS = 600, HASHES = 200 };
    pb_hash_table table = {0};
    for (uint32_t item = 0; item < ITEMS; item++) {
        cr_assert(pb_hash_table_reserve(&table, item + 1));
        /* These crowd the last slots, so that lookups wrap around. */
        pb_hash_table_add(&table, UINT32_MAX - item % HASHES, item);
    }
    for (uint32_t hash = 0; hash <= HASHES; hash++) {
        pb_lookup lookup = pb_hash_table_find(&table, UINT32_MAX - hash);
        unsigned found = 0;
        for (; pb_lookup_next(&lookup); found++)
            cr_assert_eq(lookup.item % HASHES, hash);
        cr_assert_eq(found, hash < HASHES ? ITEMS / HASHES : 0);
    }
    free(table.slots);
    cr_expect_eq(pb_hash_double(7, -0.0), pb_hash_double(7, 0.0));
}

Test(containers, carved_arrays_are_aligned_and_too_much_is_told) {
    char block[3 * PB_CARVE_ALIGNMENT];
    pb_carver from = {block, 0}, measure = {0};
    cr_expect_eq(pb_carve(&from, PB_CARVE_ALIGNMENT + 1, 1), block);
    cr_expect_eq(pb_carve(&from, 3, 4), block + 2 * PB_CARVE_ALIGNMENT);
    cr_expect_eq(from.used, sizeof block);
    cr_expect_null(pb_carve(&measure, SIZE_MAX / 2, 4));
    pb_carve(&measure, 1, 1);
    cr_expect_eq(measure.used, SIZE_MAX);
}

Test(containers, a_heap_breaks_a_tie_as_it_is_asked_to) {
    for (int newest_first = 0; newest_first < 2; newest_first++) {
        pb_site_entry entries[3];
        uint32_t places[3] = {0};
        pb_site_heap heap = {entries, places, 0, newest_first};
        pb_site_heap_lower(&heap, 0, 5);
        pb_site_heap_lower(&heap, 1, 5);
        pb_site_heap_lower(&heap, 1, 9);
        cr_expect_eq(pb_site_heap_take(&heap, 0).site, (pb_site)newest_first);
        cr_expect_eq(pb_site_heap_take(&heap, 0).key, 5);
    }
}
