/* Lists of sources and targets: from a CSV file, or by map symbol. */
#include <pathbake/matrix.h>

#include "base/error.h"
#include "base/list.h"
#include "formats/query/places.h"
#include "map/map.h"

static pb_status add_site(pb_list *list, pb_site site, pb_error *error) {
    pb_site *item = pb_list_extend(list, 1, sizeof *item);
    if (!item)
        return pb_fail_memory(error);
    *item = site;
    return PB_OK;
}

static pb_status hand_over(pb_status status, pb_list *list, pb_site **sites, size_t *count,
                           pb_error *error) {
    if (status == PB_OK && !pb_list_extend(list, 0, sizeof **sites))
        status = pb_fail_memory(error);
    if (status != PB_OK) {
        free(list->items);
        return status;
    }
    *sites = list->items;
    *count = list->count;
    return PB_OK;
}

static pb_status read_site(pb_csv_table *table, const pb_layout *layout, pb_list *list,
                           pb_error *error) {
    pb_place place;
    pb_status status = pb_read_place(table, layout, 0, &place, error);
    pb_site site = PB_NO_SITE;
    if (status == PB_OK)
        status = pb_find_site(table->csv.text, layout, place, &site, error);
    return status == PB_OK ? add_site(list, site, error) : status;
}

pb_status pb_sites_read(const char *path, const pb_layout *layout, pb_site **sites, size_t *count,
                        pb_error *error) {
    if (sites)
        *sites = NULL;
    if (!path || !layout || !sites || !count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the path, layout, sites and count must not be NULL");
    pb_column columns[PB_MAX_COLUMNS];
    bool more = true;
    pb_list list = {0};
    pb_csv_table table = {0};
    pb_text text;
    pb_status status = pb_text_open(&text, path, NULL, error);
    if (status == PB_OK)
        status = pb_csv_table_open(&table, &text, columns, pb_site_columns(layout, columns), error);
    while (status == PB_OK && (status = pb_csv_table_next(&table, &more, error)) == PB_OK && more)
        status = read_site(&table, layout, &list, error);
    pb_csv_close(&table.csv);
    pb_text_close(&text);
    return hand_over(status, &list, sites, count, error);
}

pb_status pb_sites_with_symbols(const pb_map *map, const char *symbols, pb_site **sites,
                                size_t *count, pb_error *error) {
    if (sites)
        *sites = NULL;
    if (!map || !symbols || !sites || !count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the map, symbols, sites and count must not be NULL");
    if (!map->symbols)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "this map has no symbols; of map files, only a .map has them");
    bool wanted[256] = {false};
    for (; *symbols; symbols++)
        wanted[(unsigned char)*symbols] = true;
    pb_list list = {0};
    pb_status status = PB_OK;
    for (pb_site site = 0; site < map->layout.sites && status == PB_OK; site++)
        if (wanted[map->symbols[site]])
            status = add_site(&list, site, error);
    return hand_over(status, &list, sites, count, error);
}

void pb_sites_free(pb_site *sites) {
    free(sites);
}
