/* The memory of a hash table, which is kept at most half full. */
#include "base/hash_table.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 32 };

size_t pb_hash_slots_for(size_t items) {
    size_t slots = FEWEST_SLOTS;
    while (slots / 2 < items && slots <= SIZE_MAX / 2)
        slots *= 2;
    return slots;
}

bool pb_hash_table_grow(pb_hash_table *table, size_t items) {
    pb_hash_table grown = {.slot_count = pb_hash_slots_for(items)};
    if (grown.slot_count <= table->slot_count)
        return true;
    grown.slots = calloc(grown.slot_count, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->slot_count; i++)
        if (table->slots[i].item_after)
            pb_hash_table_add(&grown, table->slots[i].hash, table->slots[i].item_after - 1);
    free(table->slots);
    *table = grown;
    return true;
}
