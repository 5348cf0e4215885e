/* The columns that name two places, which files of queries, results, links and moves share. */
#ifndef PB_FORMATS_QUERY_PLACES_H
#define PB_FORMATS_QUERY_PLACES_H

#include <pathbake/query_file.h>

#include "runtime/node_ids.h"
#include "text/csv_table.h"
#include "text/writer.h"

/* Whether a place's numbers count billionths. */
static inline bool pb_has_real_places(const pb_layout *layout) {
    return layout->in_metres || layout->mesh;
}

/* Whether they are the bits of a router's doubles. */
static inline bool pb_has_points(const pb_layout *layout) {
    return layout->kind >= PB_MAP_POINTS_2D;
}

/* The place of a step of a path, which is of sites or, with such a layout, of points. */
pb_place pb_path_place(const pb_layout *layout, const void *path, size_t step);

static inline int64_t *pb_place_axis(pb_place *place, size_t axis) {
    return axis == 0 ? &place->x : axis == 1 ? &place->y : &place->z;
}

/* Each stores columns and returns how many: x,y or node; and from_x,from_y,to_x,to_y or from,to. A
 * 3D mesh adds a z to each place, and a grid in layers a floor or a heading. */
size_t pb_site_columns(const pb_layout *layout, pb_column columns[3]);
size_t pb_query_columns(const pb_layout *layout, pb_column columns[6]);
size_t pb_place_columns(size_t axes, pb_column columns[6]); /* for a map without layers */

/* Reads one of a place's numbers from the current line, and calls it `name` if it is bad. */
pb_status pb_read_coordinate(pb_text *text, const pb_layout *layout, pb_span word, const char *name,
                             int64_t *value, pb_error *error);

/* Reads a place from the current row, from this column on. */
pb_status pb_read_place(pb_csv_table *table, const pb_layout *layout, size_t column,
                        pb_place *place, pb_error *error);

/* Reads the current row of a table whose first columns are those of pb_query_columns. */
pb_status pb_read_places(pb_csv_table *table, const pb_layout *layout, pb_place *from, pb_place *to,
                         pb_error *error);

/* Fails at the current line if the place is outside the map. */
pb_status pb_find_site(const pb_text *text, const pb_layout *layout, pb_place place, pb_site *site,
                       pb_error *error);

/* Writes one of a place's numbers in at most PB_PLACE_TEXT_SIZE / 3 bytes, and returns the end. */
char *pb_put_metres(char *out, int64_t nanometres);
static inline char *pb_put_coordinate(const pb_layout *layout, char *out, int64_t value) {
    if (pb_has_points(layout))
        return pb_put_exact(out, pb_place_point((pb_place){.x = value}).x);
    return pb_has_real_places(layout) ? pb_put_metres(out, value) : pb_put_integer(out, value);
}

/* PB_NO_SITE off the map. */
pb_site pb_place_site(const pb_layout *layout, pb_place place);

/* For a place that is out of bounds: "", or the end of a sentence that says what may be meant. */
const char *pb_place_hint(const pb_layout *layout, pb_place place);

/* A site as files name it: in metres a cell's centre, and on a mesh a face's middle. */
pb_place pb_site_place(const pb_layout *layout, pb_site site);

#define PB_PLACE_TEXT_SIZE 100

/* Writes "x,y", "x,y,z" or a node's id, and a NUL, and returns its length. A name may be cut. */
size_t pb_format_place(const pb_layout *layout, pb_place place, char text[PB_PLACE_TEXT_SIZE]);

/* Reads "x,y" for a grid, a node's number for a graph, or a point for a mesh. A place out of bounds
 * gives PB_NO_SITE and is no error. `place` may be NULL. Returns PB_ERR_ARGUMENT for malformed
 * text. */
pb_status pb_parse_place(const char *text, const pb_layout *layout, pb_site *site, pb_place *place,
                         pb_error *error);
/* As pb_format_place, without the NUL, and with `quote` on both sides of a heading. */
char *pb_put_place(const pb_layout *layout, char *out, pb_place place, const char *quote);

/* On a graph whose nodes have names. */
pb_place pb_named_place(const pb_layout *layout, pb_span name);

/* A node of a graph: its id, or its name as text. */
void pb_json_node(pb_json *json, const char *key, const pb_layout *layout, pb_place place);

/* A floor's number, a heading's name, or null for any heading. */
void pb_json_layer(pb_json *json, const char *key, const pb_layout *layout, int64_t layer);

#endif
