/* Grows the open list, and moves its window. */
#include "influence/trek/open_list.h"

#include "base/pages.h"
#include "search/method.h"

/* Kept below the least key, so that keys which fall a little don't move the window. */
enum { MARGIN = PB_OPEN_WINDOW / 8 };

pb_status pb_open_list_init(pb_open_list *list) {
    *list = (pb_open_list){.buckets = pb_pages_alloc(sizeof *list->buckets)};
    return list->buckets && pb_open_list_grow(list) ? PB_OK : PB_ERR_MEMORY;
}

void pb_open_list_free(pb_open_list *list) {
    pb_pages_free(list->buckets, sizeof *list->buckets);
    free(list->entries);
    free(list->beyond.entries);
}

size_t pb_open_list_bytes(const pb_open_list *list) {
    return sizeof *list->buckets + list->capacity * sizeof *list->entries +
           list->beyond.capacity * sizeof *list->beyond.entries;
}

bool pb_open_list_grow(pb_open_list *list) {
    uint32_t capacity = list->capacity ? 2 * list->capacity : 1024;
    pb_open_entry *entries =
        capacity ? realloc(list->entries, capacity * sizeof *list->entries) : NULL;
    list->out_of_memory |= !entries;
    if (!entries)
        return false;
    for (uint32_t entry = capacity - 1; entry > 0 && entry >= list->capacity; entry--) {
        entries[entry].next = list->spare;
        list->spare = entry;
    }
    list->entries = entries;
    list->capacity = capacity;
    return true;
}

void pb_open_list_match(pb_open_list *list, const pb_open_list *model) {
    while (list->capacity < model->capacity && pb_open_list_grow(list))
        continue;
    list->beyond.entries = pb_match_room(list->beyond.entries, &list->beyond.capacity,
                                         model->beyond.capacity, sizeof(pb_heap_entry));
}

/* Points `word` at the first bottom word in use, and unflags the empty ones before it. */
static bool find_word(pb_open_list *list) {
    pb_open_buckets *buckets = list->buckets;
    for (; buckets->top; buckets->top &= buckets->top - 1) {
        uint32_t group = (uint32_t)__builtin_ctzll(buckets->top);
        for (uint64_t *words = &buckets->middle[group]; *words; *words &= *words - 1) {
            list->word = 64 * group + (uint32_t)__builtin_ctzll(*words);
            if (buckets->bottom[list->word])
                return true;
        }
    }
    return false;
}

static uint32_t first_bucket(const pb_open_list *list, uint32_t word) {
    return 64 * word + (uint32_t)__builtin_ctzll(list->buckets->bottom[word]);
}

void pb_open_list_clear(pb_open_list *list) {
    while (find_word(list))
        while (list->buckets->bottom[list->word])
            pb_open_list_take(list, first_bucket(list, list->word));
    list->floor = 0;
    list->beyond.count = 0;
    list->out_of_memory = false;
}

static void push_beyond(pb_open_list *list, uint64_t key, pb_site site) {
    list->out_of_memory |= !pb_heap_push_growing(&list->beyond, (pb_heap_entry){key, site, site});
}

static void empty_window(pb_open_list *list) {
    const pb_open_buckets *buckets = list->buckets;
    for (uint32_t group = PB_OPEN_RANKS / 64 / 64; group < 64; group++) {
        for (uint64_t words = buckets->middle[group]; words; words &= words - 1) {
            uint32_t word = 64 * group + (uint32_t)__builtin_ctzll(words);
            while (buckets->bottom[word]) {
                uint32_t bucket = first_bucket(list, word);
                push_beyond(list, list->floor + (bucket - PB_OPEN_RANKS),
                            pb_open_list_take(list, bucket));
            }
        }
    }
}

/* Moves the empty window to the heap's least key, and fills it. */
static void fill_window(pb_open_list *list) {
    pb_heap *beyond = &list->beyond;
    list->floor = beyond->entries[0].key > MARGIN ? beyond->entries[0].key - MARGIN : 0;
    while (beyond->count && beyond->entries[0].key - list->floor < PB_OPEN_WINDOW) {
        pb_heap_entry entry = pb_heap_pop(beyond);
        pb_open_list_push(list, entry.key, entry.item);
    }
}

void pb_open_list_push_outside(pb_open_list *list, uint64_t key, pb_site site) {
    push_beyond(list, key, site);
    if (key < list->floor && !list->out_of_memory) {
        empty_window(list);
        fill_window(list);
    }
}

bool pb_open_list_advance(pb_open_list *list) {
    if (find_word(list))
        return true;
    if (list->beyond.count)
        fill_window(list);
    return find_word(list);
}
