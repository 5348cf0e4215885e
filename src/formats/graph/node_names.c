/* Numbers the nodes of a graph whose file names them, and writes the list of their names. */
#include "formats/graph/node_names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/reading.h"
#include "text/writer.h"

const char *pb_node_names_at(const pb_node_names *names, size_t site) {
    if (site >= names->starts.count)
        return NULL;
    return (const char *)names->bytes.items + ((const size_t *)names->starts.items)[site];
}

pb_site pb_node_names_site(pb_node_names *names, pb_span name) {
    pb_site site = (pb_site)names->starts.count;
    if (!pb_hash_table_reserve(&names->sites, (size_t)site + 1))
        return PB_NO_SITE;
    pb_lookup lookup = pb_hash_table_find(&names->sites, XXH3_64bits(name.bytes, name.size));
    while (pb_lookup_next(&lookup)) {
        const char *held = pb_node_names_at(names, lookup.item);
        if (strncmp(held, name.bytes, name.size) == 0 && strlen(held) == name.size)
            return lookup.item;
    }
    char *copy = pb_list_extend(&names->bytes, name.size + 1, 1);
    size_t *start = copy ? pb_list_extend(&names->starts, 1, sizeof *start) : NULL;
    if (!start)
        return PB_NO_SITE;
    memcpy(copy, name.bytes, name.size);
    copy[name.size] = '\0';
    *start = names->bytes.count - name.size - 1;
    pb_lookup_add(&lookup, site);
    return site;
}

void pb_node_names_free(pb_node_names *names) {
    free(names->bytes.items);
    free(names->starts.items);
    free(names->sites.slots);
}

const char *pb_reading_node_name(const pb_reading *reading, size_t site) {
    return reading ? pb_node_names_at(&reading->node_names, site) : NULL;
}

pb_status pb_write_node_names(const pb_reading *reading, const char *path, pb_error *error) {
    if (!path || !pb_reading_node_name(reading, 0))
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "this needs a path, and an edge list that was read with named_nodes");
    if (!pb_has_extension(path, ".csv"))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "the names are written as .csv");
    pb_printer printer = pb_printer_open(path, error);
    pb_print(&printer, "node,name\n");
    pb_json rows = {.printer = &printer, .syntax = PB_CSV_ROWS};
    const char *name;
    for (size_t site = 0; (name = pb_reading_node_name(reading, site)); site++) {
        pb_json_begin_object(&rows, NULL);
        pb_json_count(&rows, NULL, site + 1);
        pb_json_name(&rows, NULL, name);
        pb_json_end_object(&rows);
    }
    pb_json_flush(&rows);
    return pb_printer_close(&printer);
}
