/* The memory of a radix queue. */
#include "base/radix_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum { FIRST_CAPACITY = 1024 };

pb_status pb_radix_queue_init(pb_radix_queue *queue) {
    *queue = (pb_radix_queue){.buckets = calloc(1, sizeof *queue->buckets)};
    if (!queue->buckets)
        return PB_ERR_MEMORY;
    memset(queue->buckets->least, UINT8_MAX, sizeof queue->buckets->least);
    return PB_OK;
}

void pb_radix_queue_free(pb_radix_queue *queue) {
    free(queue->entries);
    free(queue->buckets);
}

size_t pb_radix_queue_bytes(const pb_radix_queue *queue) {
    return sizeof *queue->buckets + queue->capacity * sizeof *queue->entries;
}

static void empty_bucket(pb_radix_queue *queue, unsigned level, unsigned digit) {
    pb_radix_buckets *buckets = queue->buckets;
    uint32_t last = buckets->first[level][digit];
    while (queue->entries[last].next)
        last = queue->entries[last].next;
    queue->entries[last].next = queue->spare;
    queue->spare = buckets->first[level][digit];
    buckets->first[level][digit] = 0;
    buckets->least[level][digit] = UINT64_MAX;
}

pb_radix_queue pb_radix_queue_emptied(pb_radix_queue queue, uint64_t floor) {
    uint64_t *occupied = queue.buckets->occupied;
    for (unsigned level = 0; level < PB_RADIX_LEVELS; level++)
        for (; occupied[level]; occupied[level] &= occupied[level] - 1)
            empty_bucket(&queue, level, (unsigned)__builtin_ctzll(occupied[level]));
    queue.floor = floor;
    return queue;
}

pb_radix_queue pb_radix_queue_grown(pb_radix_queue queue) {
    uint64_t capacity = queue.capacity ? 2 * (uint64_t)queue.capacity : FIRST_CAPACITY;
    if (capacity > UINT32_MAX || !PB_RESIZE(queue.entries, (size_t)capacity))
        return queue;
    for (uint32_t entry = (uint32_t)capacity - 1; entry > 0 && entry >= queue.capacity; entry--) {
        queue.entries[entry].next = queue.spare;
        queue.spare = entry;
    }
    queue.capacity = (uint32_t)capacity;
    return queue;
}

void pb_radix_queue_match(pb_radix_queue *queue, const pb_radix_queue *model) {
    while (queue->capacity < model->capacity) {
        uint32_t before = queue->capacity;
        *queue = pb_radix_queue_grown(*queue);
        if (queue->capacity == before)
            return;
    }
}
