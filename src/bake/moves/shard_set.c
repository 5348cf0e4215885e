/* Reads shard files, and finds what is wrong with a set of them. */
#include "bake/moves/shard_set.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/error.h"
#include "base/file_size.h"
#include "base/input_file.h"

pb_status pb_shard_damaged(const pb_shard_reader *shard, const char *fault, pb_error *error) {
    return pb_fail(error, PB_ERR_DAMAGED, "%s: the shard is damaged: %s; bake it again",
                   shard->path, fault);
}

pb_status pb_shard_open(const char *path, pb_shard_reader *shard, pb_error *error) {
    *shard = (pb_shard_reader){path, pb_open_input(path), 0, {0}};
    size_t got = shard->file ? fread(shard->header, 1, sizeof shard->header, shard->file) : 0;
    if (!shard->file || ferror(shard->file))
        return pb_fail_errno(error, errno, path, "read");
    if (memcmp(shard->header, PB_SHARD_MAGIC, PB_SHARD_VERSION) != 0)
        return pb_fail(error, PB_ERR_FORMAT,
                       "%s: not a shard of a bake: it does not start with the "
                       "signature",
                       path);
    uint32_t version = pb_get32(shard->header + PB_SHARD_VERSION);
    if (version > PB_SHARD_FORMAT)
        return pb_fail(error, PB_ERR_VERSION,
                       "%s: the shard has format version %u, and this release reads up to version "
                       "%d; upgrade pathbake",
                       path, version, PB_SHARD_FORMAT);
    uint64_t size = pb_file_size(shard->file);
    if (got < sizeof shard->header || size < got)
        return pb_shard_damaged(shard, "it is truncated", error);
    shard->left = size - got;
    uint32_t count = pb_get32(shard->header + PB_SHARD_COUNT);
    if (pb_crc32c(0, shard->header, PB_SHARD_HEADER_CRC) !=
            pb_get32(shard->header + PB_SHARD_HEADER_CRC) ||
        count > PB_MAX_SHARDS || pb_get32(shard->header + PB_SHARD_INDEX) >= count)
        return pb_shard_damaged(shard, "its header fails its checks", error);
    return PB_OK;
}

pb_status pb_shard_take(pb_shard_reader *shard, const uint8_t *start, size_t kept, uint64_t size,
                        uint8_t **bytes, pb_error *error) {
    *bytes = NULL;
    if (size < kept || size - kept > shard->left)
        return pb_shard_damaged(shard, "it is truncated", error);
    uint8_t *taken = size < SIZE_MAX ? malloc((size_t)size + 1) : NULL;
    if (!taken)
        return pb_fail_memory(error);
    if (kept)
        memcpy(taken, start, kept);
    if (fread(taken + kept, 1, (size_t)size - kept, shard->file) != size - kept) {
        int failure = ferror(shard->file) ? errno : EIO;
        free(taken);
        return pb_fail_errno(error, failure, shard->path, "read");
    }
    shard->left -= size - kept;
    *bytes = taken;
    return PB_OK;
}

void pb_shard_close(pb_shard_reader *shard) {
    if (shard->file)
        fclose(shard->file);
    shard->file = NULL;
}

/* The part of a header that tells one bake from another. */
static int compare_bakes(const pb_shard_reader *a, const pb_shard_reader *b) {
    return memcmp(a->header + PB_SHARD_COUNT, b->header + PB_SHARD_COUNT,
                  PB_SHARD_HEADER_CRC - PB_SHARD_COUNT);
}

static uint32_t index_of(const pb_shard_reader *shard) {
    return pb_get32(shard->header + PB_SHARD_INDEX);
}

static uint32_t count_of(const pb_shard_reader *shard) {
    return pb_get32(shard->header + PB_SHARD_COUNT);
}

static int by_bake_and_index(const void *left, const void *right) {
    const pb_shard_reader *a = left, *b = right;
    int order = compare_bakes(a, b);
    if (!order)
        order = (index_of(a) > index_of(b)) - (index_of(a) < index_of(b));
    return order ? order : strcmp(a->path, b->path);
}

/* One kind of fault. Each kind has its own room, so that a long list hides no other kind. */
typedef struct fault_list {
    char text[300];
    size_t length, left_out;
} fault_list;

static void add_fault(fault_list *list, const char *format, ...) PB_PRINTF(2);

static void add_fault(fault_list *list, const char *format, ...) {
    char item[sizeof list->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    if (list->length && (list->left_out || list->length + strlen(item) + 2 >= sizeof list->text)) {
        list->left_out++;
        return;
    }
    list->length += (size_t)snprintf(list->text + list->length, sizeof list->text - list->length,
                                     "%s%s", list->length ? ", " : "", item);
}

static void add_missing(fault_list *list, uint32_t first, uint32_t end, uint32_t count) {
    for (; end - first <= 8 && first < end; first++)
        add_fault(list, "%u/%u", first, count);
    if (first < end)
        add_fault(list, "%u/%u to %u/%u", first, count, end - 1, count);
}

/* The bake that has the most of its shards here is taken for the right one. */
static const pb_shard_reader *main_bake(const pb_shard_reader *shards, size_t count) {
    const pb_shard_reader *best = shards;
    for (size_t first = 0, end = 0, most = 0; first < count; first = end) {
        size_t distinct = 0;
        for (; end < count && compare_bakes(&shards[first], &shards[end]) == 0; end++)
            distinct += end == first || index_of(&shards[end]) != index_of(&shards[end - 1]);
        best = distinct > most ? &shards[first] : best;
        most = distinct > most ? distinct : most;
    }
    return best;
}

static pb_status report_faults(const pb_shard_reader *shards, size_t count, pb_error *error) {
    enum { FOREIGN, REPEATED, MISSING, KINDS };
    static const char *const titles[KINDS] = {"foreign", "repeated", "missing"};
    fault_list lists[KINDS] = {0};
    const pb_shard_reader *bake = main_bake(shards, count);
    uint32_t next = 0, total = count_of(bake);
    for (const pb_shard_reader *shard = shards; shard < shards + count; shard++) {
        if (compare_bakes(shard, bake) != 0) {
            add_fault(&lists[FOREIGN], "%s (%s than %s)", shard->path,
                      count_of(shard) != total ? "another number of shards"
                                               : "another map, other options or another release",
                      bake->path);
        } else if (index_of(shard) < next) {
            add_fault(&lists[REPEATED], "%u/%u (%s and %s)", index_of(shard), total, shard[-1].path,
                      shard->path);
        } else {
            add_missing(&lists[MISSING], next, index_of(shard), total);
            next = index_of(shard) + 1;
        }
    }
    add_missing(&lists[MISSING], next, total, total);

    char message[sizeof error->message + 100];
    int length = 0;
    for (unsigned kind = 0; kind < KINDS; kind++) {
        if (lists[kind].length)
            length += snprintf(message + length, sizeof message - (size_t)length, "%s%s shard %s",
                               length ? "; " : "", titles[kind], lists[kind].text);
        if (lists[kind].left_out)
            length += snprintf(message + length, sizeof message - (size_t)length, " and %zu more",
                               lists[kind].left_out);
    }
    return length ? pb_fail(error, PB_ERR_ARGUMENT, "cannot merge: %s", message) : PB_OK;
}

pb_status pb_check_shard_set(const char *const *paths, size_t count, pb_error *error) {
    pb_shard_reader *shards = calloc(count, sizeof *shards);
    pb_status status = shards ? PB_OK : pb_fail_memory(error);
    for (size_t at = 0; at < count && status == PB_OK; at++) {
        status = pb_shard_open(paths[at], &shards[at], error);
        pb_shard_close(&shards[at]);
    }
    if (status == PB_OK) {
        qsort(shards, count, sizeof *shards, by_bake_and_index);
        status = report_faults(shards, count, error);
    }
    free(shards);
    return status;
}
