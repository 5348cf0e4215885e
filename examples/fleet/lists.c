/* Reads the League of Robot Runners' lists of cells, or draws such lists at random. */
#include "lists.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/map_arrays.h>
#include <pathbake/map_file.h>

#include "pibt.h"

static bool add_stop(stop_list *list, pb_site cell, bool ends_row) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        stop *larger = realloc(list->stops, list->capacity * sizeof *larger);
        if (!larger) {
            fprintf(stderr, "out of memory\n");
            return false;
        }
        list->stops = larger;
    }
    list->stops[list->count++] = (stop){cell, ends_row};
    return true;
}

static const char *const spaces = " \t\r\n";

/* Returns what is wrong with the row, or NULL. */
static const char *read_row(char *at, const pb_map *map, stop_list *list) {
    for (bool is_last = false; !is_last; at += strspn(at, ", \t")) {
        if (!isdigit((unsigned char)*at))
            return "expected a cell's number";
        unsigned long long cell = strtoull(at, &at, 10);
        if (cell >= pb_layer_stride(pb_map_layout(map)) || !pb_map_is_open(map, (pb_site)cell))
            return "a cell is blocked, or outside the map";
        is_last = !at[strspn(at, ", \t\r\n")];
        if (!add_stop(list, (pb_site)cell, is_last))
            return "the list is too long";
    }
    return NULL;
}

bool read_stops(const char *path, const pb_map *map, stop_list *list) {
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return false;
    }
    char text[4096];
    const char *fault = NULL;
    unsigned long line = 0, rows = 0, promised = 0;
    while (!fault && fgets(text, sizeof text, file)) {
        char *at = text + (line++ == 0 && strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        at += strspn(at, spaces);
        if (strlen(text) + 1 == sizeof text) {
            fault = "the line is too long";
        } else if (*at && *at != '#' && promised) {
            fault = read_row(at, map, list);
            rows++;
        } else if (*at && *at != '#') {
            promised = strtoul(at, &at, 10);
            fault = promised && !at[strspn(at, spaces)] ? NULL : "expected the number of rows";
        }
    }
    fclose(file);
    if (!fault && (rows != promised || !rows))
        fault = "the rows are not as many as the file says";
    if (fault)
        fprintf(stderr, "%s:%lu: %s\n", path, line, fault);
    return !fault;
}

bool draw_starts(const pb_map *map, size_t count, stop_list *list) {
    for (pb_site cell = 0; cell < pb_layer_stride(pb_map_layout(map)); cell++)
        if (pb_map_is_open(map, cell) && !add_stop(list, cell, true))
            return false;
    if (!count || count > list->count) {
        fprintf(stderr, "the map has room for 1 to %zu robots\n", list->count);
        return false;
    }
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        stop *other = &list->stops[i + random_below(&random, list->count - i)], drawn = *other;
        *other = list->stops[i];
        list->stops[i] = drawn;
    }
    list->count = count;
    return true;
}

/* The stations are told apart by giving them costs of their own. */
static bool list_stations(const char *map_path, stop_list kinds[3]) {
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.terrain = "S=2,E=3";
    pb_map *map;
    if (pb_map_read(map_path, &options, &map, NULL) != PB_OK)
        return false;
    const uint32_t sites = pb_map_layout(map)->sites;
    double *costs = calloc(sites, sizeof *costs);
    bool done = costs && pb_map_costs(map, costs);
    for (pb_site cell = 0; done && cell < sites; cell++)
        if (isfinite(costs[cell]))
            done = add_stop(&kinds[0], cell, true) &&
                   (costs[cell] < 2 || add_stop(&kinds[costs[cell] < 3 ? 1 : 2], cell, true));
    free(costs);
    pb_map_destroy(map);
    return done && kinds[0].count;
}

bool draw_tasks(const char *map_path, size_t count, stop_list *list) {
    stop_list kinds[3] = {{0}}; /* all open cells, S and E */
    bool done = count && list_stations(map_path, kinds);
    if (!done)
        fprintf(stderr, "%s: drawing tasks needs a .map with open cells, and a count\n", map_path);
    uint64_t random = 2;
    for (size_t i = 0; done && i < 2 * count; i++) {
        const stop_list *kind = kinds[1 + i % 2].count ? &kinds[1 + i % 2] : &kinds[0];
        done = add_stop(list, kind->stops[random_below(&random, kind->count)].cell, i % 2);
    }
    for (size_t i = 0; i < 3; i++)
        free(kinds[i].stops);
    return done;
}
