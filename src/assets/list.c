/* Names each map's table, and puts the largest maps first. */
#include "assets/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/span.h"

static char *table_name(const char *folder, const char *map) {
    const char *name = pb_last_name(map), *dot = strrchr(name, '.');
    size_t stem = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    size_t size = strlen(folder) + stem + sizeof "/.pbt";
    char *table = malloc(size);
    if (table)
        snprintf(table, size, "%s%s%.*s.pbt", folder, *pb_last_name(folder) ? "/" : "", (int)stem,
                 name);
    return table;
}

/* Without regard to case, as many file systems compare them. */
static int compare_tables(const void *a, const void *b) {
    const char *left = ((const pb_asset *)a)->table, *right = ((const pb_asset *)b)->table;
    for (; *left && pb_lower(*left) == pb_lower(*right); left++)
        right++;
    return (unsigned char)pb_lower(*left) - (unsigned char)pb_lower(*right);
}

static int compare_largest_first(const void *a, const void *b) {
    const pb_asset *left = a, *right = b;
    if (left->bytes != right->bytes)
        return left->bytes > right->bytes ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

pb_status pb_list_assets(const char *const *maps, size_t count, const char *folder,
                         pb_asset **assets, pb_error *error) {
    pb_asset *list = *assets = calloc(count + 1, sizeof *list);
    if (!list)
        return pb_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        pb_file_id file = pb_identify_file(maps[i]);
        list[i] = (pb_asset){maps[i], table_name(folder, maps[i]), i, file.bytes};
        if (!list[i].table)
            return pb_fail_memory(error);
        if (pb_same_file(file, pb_identify_file(list[i].table)))
            return pb_fail(error, PB_ERR_ARGUMENT, "%s would be replaced by its own table",
                           maps[i]);
    }
    qsort(list, count, sizeof *list, compare_tables);
    for (size_t i = 1; i < count; i++)
        if (compare_tables(&list[i - 1], &list[i]) == 0)
            return pb_fail(error, PB_ERR_ARGUMENT, "%s and %s would both be baked to %s",
                           list[i - 1].map, list[i].map, list[i].table);
    qsort(list, count, sizeof *list, compare_largest_first);
    return pb_make_folder(folder, error);
}

void pb_assets_free(pb_asset *assets, size_t count) {
    for (size_t i = 0; assets && i < count; i++)
        free(assets[i].table);
    free(assets);
}
