/* The rarer operations of the flood's queue. */
#include "base/bucket_queue.h"

/* The queue must not be empty. */
static unsigned lowest_bucket(const pb_bucket_queue *queue) {
    return queue->occupied[0] ? pb_lowest_bit(queue->occupied[0])
                              : PB_NEAR_BUCKETS + pb_lowest_bit(queue->occupied[1]);
}

static uint64_t lowest_rank(const pb_bucket_queue *queue) {
    const pb_queue_node *nodes = queue->nodes;
    unsigned bucket = lowest_bucket(queue);
    if (bucket > 0 && bucket < PB_NEAR_BUCKETS)
        return queue->base + bucket;
    uint32_t head = queue->heads + bucket;
    uint64_t urgency = 0;
    for (uint32_t item = nodes[head].next; item != head; item = nodes[item].next)
        urgency = nodes[item].urgency > urgency ? nodes[item].urgency : urgency;
    return ~urgency;
}

static void empty_bucket(pb_bucket_queue *queue, unsigned bucket) {
    uint32_t head = queue->heads + bucket;
    queue->nodes[head] = (pb_queue_node){head, head, 0};
    queue->occupied[bucket / 64] &= ~(UINT64_C(1) << bucket % 64);
}

static void refile_bucket(pb_bucket_queue *queue, unsigned bucket) {
    uint32_t head = queue->heads + bucket, item = queue->nodes[head].next;
    empty_bucket(queue, bucket);
    while (item != head) {
        pb_queue_node node = queue->nodes[item];
        pb_queue_file(queue, item, ~node.urgency);
        item = node.next;
    }
}

void pb_queue_init(pb_bucket_queue *queue, pb_queue_node *nodes, uint32_t heads, unsigned shift) {
    *queue = (pb_bucket_queue){.nodes = nodes, .heads = heads, .shift = shift};
    for (unsigned bucket = 0; bucket < PB_QUEUE_BUCKETS; bucket++)
        empty_bucket(queue, bucket);
}

void pb_queue_rewind(pb_bucket_queue *queue) {
    if (queue->base == 0)
        return;
    queue->base = 0;
    for (unsigned bucket = PB_QUEUE_BUCKETS; bucket-- > 0;)
        refile_bucket(queue, bucket);
}

void pb_queue_refill(pb_bucket_queue *queue) {
    queue->base = lowest_rank(queue) / PB_NEAR_BUCKETS * PB_NEAR_BUCKETS;
    refile_bucket(queue, lowest_bucket(queue));
}

pb_weight pb_queue_floor(const pb_bucket_queue *queue) {
    return pb_queue_is_empty(queue) ? PB_WEIGHT_FAR : lowest_rank(queue) << queue->shift;
}

void pb_queue_drain(pb_bucket_queue *queue, pb_offer_fn offer, void *context) {
    while (!pb_queue_is_empty(queue)) {
        uint32_t item = queue->nodes[queue->heads + lowest_bucket(queue)].next;
        pb_weight key = ~queue->nodes[item].urgency << queue->shift;
        pb_queue_remove(queue, item);
        if (offer)
            offer(context, item, key);
    }
    queue->base = 0;
}
