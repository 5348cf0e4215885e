/* A priority queue of numbered items in fixed memory, whose keys can be lowered: a radix heap
 * (Ahuja, Mehlhorn, Orlin and Tarjan, 1990) of linked rings.
 *
 * Keys that agree above `shift` bits are alike, and come out in the order they went in. The 64 such
 * ranks from `base` have a bucket each; a higher one waits by its highest bit that differs. */
#ifndef PB_BASE_BUCKET_QUEUE_H
#define PB_BASE_BUCKET_QUEUE_H

#include "base/bits.h"
#include "kernels/steps.h"

enum { PB_NEAR_BUCKETS = 64, PB_QUEUE_BUCKETS = 128 };

/* An item's place in a ring, or the head of one. All zero for an item that is in no queue. */
typedef struct pb_queue_node {
    uint32_t next, previous;
    uint64_t urgency; /* the complement of its rank */
} pb_queue_node;

/* Several queues may share one array of nodes. */
typedef struct pb_bucket_queue {
    pb_queue_node *nodes;
    uint64_t occupied[2]; /* a bit for each bucket that holds an item */
    uint64_t base;
    uint32_t heads; /* the first of its PB_QUEUE_BUCKETS nodes that are no items */
    unsigned shift;
} pb_bucket_queue;

void pb_queue_init(pb_bucket_queue *queue, pb_queue_node *nodes, uint32_t heads, unsigned shift);

/* Lets keys below those already popped come out in their order. */
void pb_queue_rewind(pb_bucket_queue *queue);

/* Spreads the lowest far bucket over those below it. The near ones must be empty, and it not. */
void pb_queue_refill(pb_bucket_queue *queue);

/* No key in the queue is below this. PB_WEIGHT_FAR if it is empty. */
pb_weight pb_queue_floor(const pb_bucket_queue *queue);

typedef void (*pb_offer_fn)(void *context, uint32_t item, pb_weight key);

/* Empties the queue, and passes each item to `offer` unless that is NULL. */
void pb_queue_drain(pb_bucket_queue *queue, pb_offer_fn offer, void *context);

static inline bool pb_queue_is_empty(const pb_bucket_queue *queue) {
    return !(queue->occupied[0] | queue->occupied[1]);
}

static inline void pb_queue_file(pb_bucket_queue *queue, uint32_t item, uint64_t rank) {
    uint64_t distance = rank < queue->base ? 0 : rank ^ queue->base;
    unsigned bucket =
        distance < PB_NEAR_BUCKETS ? (unsigned)distance : 64 + pb_highest_bit(distance);
    pb_queue_node *nodes = queue->nodes;
    uint32_t head = queue->heads + bucket, last = nodes[head].previous;
    nodes[item] = (pb_queue_node){head, last, ~rank};
    nodes[last].next = item;
    nodes[head].previous = item;
    queue->occupied[bucket / 64] |= UINT64_C(1) << bucket % 64;
}

static inline void pb_queue_remove(pb_bucket_queue *queue, uint32_t item) {
    pb_queue_node *nodes = queue->nodes;
    uint32_t next = nodes[item].next, previous = nodes[item].previous;
    nodes[previous].next = next;
    nodes[next].previous = previous;
    nodes[item].urgency = 0;
    /* If only one node is left in the ring, it is the head. */
    uint32_t bucket = (next - queue->heads) % PB_QUEUE_BUCKETS;
    queue->occupied[bucket / 64] &= ~((uint64_t)(next == previous) << bucket % 64);
}

/* Adds the item, or lowers its key. */
static inline void pb_queue_offer(pb_bucket_queue *queue, uint32_t item, pb_weight key) {
    uint64_t rank = key >> queue->shift, urgency = queue->nodes[item].urgency;
    if (~rank <= urgency)
        return;
    if (urgency)
        pb_queue_remove(queue, item);
    pb_queue_file(queue, item, rank);
}

/* The item that would come out next. A near bucket must be occupied. */
static inline uint32_t pb_queue_peek(const pb_bucket_queue *queue) {
    return queue->nodes[queue->heads + pb_lowest_bit(queue->occupied[0])].next;
}

/* Takes a lowest item, unless there is none whose key may be below `limit`. */
static inline bool pb_queue_pop(pb_bucket_queue *queue, pb_weight limit, uint32_t *item) {
    if (!queue->occupied[0]) {
        if (pb_queue_floor(queue) >= limit)
            return false;
        pb_queue_refill(queue);
    }
    unsigned bucket = pb_lowest_bit(queue->occupied[0]);
    if ((queue->base + bucket) << queue->shift >= limit && bucket > 0)
        return false;
    *item = pb_queue_peek(queue);
    pb_queue_remove(queue, *item);
    return true;
}

#endif
