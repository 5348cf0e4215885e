/* The memory of a radix queue. */
#include "base/radix_queue.h"

#include "base/allocator.h"

enum { FIRST_CAPACITY = 1024 };

pb_status pb_radix_queue_init(pb_radix_queue *queue) {
    return pb_radix_queue_init_in(queue, NULL);
}

pb_status pb_radix_queue_init_in(pb_radix_queue *queue, const pb_allocator *allocator) {
    *queue = (pb_radix_queue){.buckets = PB_ALLOCATE(allocator, pb_radix_buckets, 1)};
    if (!queue->buckets)
        return PB_ERR_MEMORY;
    queue->buckets->allocator = allocator;
    memset(queue->buckets->least, UINT8_MAX, sizeof queue->buckets->least);
    return PB_OK;
}

void pb_radix_queue_free(pb_radix_queue *queue) {
    if (!queue->buckets)
        return;
    pb_deallocate(queue->buckets->allocator, queue->entries);
    pb_deallocate(queue->buckets->allocator, queue->buckets);
}

size_t pb_radix_queue_bytes(const pb_radix_queue *queue) {
    return sizeof *queue->buckets + queue->capacity * sizeof *queue->entries;
}

static void empty_radix_bucket(pb_radix_queue *queue, unsigned level, unsigned digit) {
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
            empty_radix_bucket(&queue, level, pb_lowest_bit(occupied[level]));
    queue.floor = floor;
    return queue;
}

pb_radix_queue pb_radix_queue_grown(pb_radix_queue queue) {
    uint64_t capacity = queue.capacity ? 2 * (uint64_t)queue.capacity : (uint64_t)FIRST_CAPACITY;
    if (capacity > UINT32_MAX ||
        !PB_GROW_IN(queue.buckets->allocator, queue.entries, queue.capacity, (size_t)capacity))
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
