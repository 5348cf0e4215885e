/* Grows a window queue, and moves its window. */
#include "base/window_queue.h"

#include "base/pages.h"

/* Kept below the least key, so that keys which fall a little don't move the window. */
enum { MARGIN = PB_WINDOW_KEYS / 8 };

pb_status pb_window_queue_init(pb_window_queue *queue) {
    *queue = (pb_window_queue){.buckets = pb_pages_alloc(sizeof *queue->buckets)};
    return queue->buckets && pb_window_queue_grow(queue) ? PB_OK : PB_ERR_MEMORY;
}

void pb_window_queue_free(pb_window_queue *queue) {
    pb_pages_free(queue->buckets, sizeof *queue->buckets);
    free(queue->entries);
    free(queue->beyond.entries);
}

size_t pb_window_queue_bytes(const pb_window_queue *queue) {
    return sizeof *queue->buckets + queue->capacity * sizeof *queue->entries +
           queue->beyond.capacity * sizeof *queue->beyond.entries;
}

bool pb_window_queue_grow(pb_window_queue *queue) {
    uint32_t capacity = queue->capacity ? 2 * queue->capacity : 1024;
    if (!capacity || !PB_RESIZE(queue->entries, capacity)) {
        queue->out_of_memory = true;
        return false;
    }
    for (uint32_t entry = capacity - 1; entry > 0 && entry >= queue->capacity; entry--) {
        queue->entries[entry].next = queue->spare;
        queue->spare = entry;
    }
    queue->capacity = capacity;
    return true;
}

void pb_window_queue_match(pb_window_queue *queue, const pb_window_queue *model) {
    while (queue->capacity < model->capacity && pb_window_queue_grow(queue))
        continue;
    (void)PB_RESERVE_EXACT(queue->beyond.entries, queue->beyond.capacity, model->beyond.capacity);
}

/* Points `word` at the first bottom word in use, and unflags the empty ones before it. */
static bool find_word(pb_window_queue *queue) {
    pb_window_buckets *buckets = queue->buckets;
    for (; buckets->top; buckets->top &= buckets->top - 1) {
        uint32_t group = (uint32_t)__builtin_ctzll(buckets->top);
        for (uint64_t *words = &buckets->middle[group]; *words; *words &= *words - 1) {
            queue->word = 64 * group + (uint32_t)__builtin_ctzll(*words);
            if (buckets->bottom[queue->word])
                return true;
        }
    }
    return false;
}

static uint32_t first_bucket(const pb_window_queue *queue, uint32_t word) {
    return 64 * word + (uint32_t)__builtin_ctzll(queue->buckets->bottom[word]);
}

void pb_window_queue_clear(pb_window_queue *queue) {
    while (find_word(queue))
        while (queue->buckets->bottom[queue->word])
            pb_window_queue_take(queue, first_bucket(queue, queue->word));
    queue->floor = 0;
    queue->beyond.count = 0;
    queue->out_of_memory = false;
}

static void push_beyond(pb_window_queue *queue, uint64_t key, pb_site site) {
    queue->out_of_memory |= !pb_heap_push_growing(&queue->beyond, (pb_heap_entry){key, site, site});
}

static void empty_window(pb_window_queue *queue) {
    const pb_window_buckets *buckets = queue->buckets;
    for (uint32_t group = PB_WINDOW_RANKS / 64 / 64; group < 64; group++) {
        for (uint64_t words = buckets->middle[group]; words; words &= words - 1) {
            uint32_t word = 64 * group + (uint32_t)__builtin_ctzll(words);
            while (buckets->bottom[word]) {
                uint32_t bucket = first_bucket(queue, word);
                push_beyond(queue, queue->floor + (bucket - PB_WINDOW_RANKS),
                            pb_window_queue_take(queue, bucket));
            }
        }
    }
}

/* Moves the empty window to the heap's least key, and fills it. */
static void fill_window(pb_window_queue *queue) {
    pb_heap *beyond = &queue->beyond;
    queue->floor = beyond->entries[0].key > MARGIN ? beyond->entries[0].key - MARGIN : 0;
    while (beyond->count && beyond->entries[0].key - queue->floor < PB_WINDOW_KEYS) {
        pb_heap_entry entry = pb_heap_pop(beyond);
        pb_window_queue_push(queue, entry.key, entry.item);
    }
}

void pb_window_queue_push_outside(pb_window_queue *queue, uint64_t key, pb_site site) {
    push_beyond(queue, key, site);
    if (key < queue->floor && !queue->out_of_memory) {
        empty_window(queue);
        fill_window(queue);
    }
}

bool pb_window_queue_advance(pb_window_queue *queue) {
    if (find_word(queue))
        return true;
    if (queue->beyond.count)
        fill_window(queue);
    return find_word(queue);
}
