/* Places and paths as the command reads and prints them, whatever their layout. */
#ifndef PB_CLI_PLACES_H
#define PB_CLI_PLACES_H

#include "cli/command.h"
#include "formats/query/places.h"

/* Reads an option's value as a place; a place off the map is PB_NO_SITE. `place` may be NULL. */
pb_status pb_cli_read_place(pb_cli *cli, const pb_layout *layout, const pb_value *value,
                            pb_site *site, pb_place *place);

/* As text, "3,4" or "17"; and as JSON, [3, 4] or 17. */
pb_phrase pb_cli_place_phrase(const pb_layout *layout, pb_place place);
void pb_cli_json_place(pb_json *json, const char *key, const pb_layout *layout, pb_place place);

/* A path of sites, or of a router's points, as a JSON array of places; and as text that follows its
 * status, without a last newline. */
void pb_cli_json_path(pb_json *json, const char *key, const pb_layout *layout, const void *path,
                      size_t length);
void pb_cli_print_path(const pb_layout *layout, double cost, const void *path, size_t length,
                       const char *step_noun);

#endif
