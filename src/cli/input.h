/* Opens a command's map or table, under the movement options. */
#ifndef PB_CLI_INPUT_H
#define PB_CLI_INPUT_H

#include <pathbake/map_file.h>
#include <pathbake/query_file.h>

#include "cli/command.h"

extern const pb_option *const pb_movement_options[]; /* ends with NULL */
extern const pb_option pb_names_option;

/* The names that those options take; NULL past the last. */
const char *pb_cli_moves_name(unsigned moves);
const char *pb_cli_corners_name(unsigned corners);
const char *pb_cli_step_cost_name(unsigned step_cost);

/* The defaults, changed by the movement options that were given. */
pb_read_options pb_cli_read_options(const pb_cli *cli);

typedef struct pb_input {
    const char *path;
    bool is_table; /* by its content, or by the extension .pbt */
    pb_table table;
    pb_map *map; /* for a table, NULL until pb_input_need_map */
    pb_layout layout;
    pb_reading *reading; /* how a map was understood; NULL for a table */
} pb_input;

/* Close the input also on failure. Movement options given with a table are an error. */
pb_status pb_input_open(pb_cli *cli, const char *path, pb_input *input);

/* Makes sure of input->map, taking it out of the table if need be. */
pb_status pb_input_need_map(pb_cli *cli, pb_input *input);

/* Both of the above. */
pb_status pb_input_open_map(pb_cli *cli, const char *path, pb_input *input);

void pb_input_close(pb_input *input);

/* A solver's outcome for the query of these options, which tells a mesh's holes from its bounds. */
pb_outcome pb_input_outcome(const pb_cli *cli, const pb_input *input, const pb_option *from,
                            const pb_option *to, pb_outcome outcome);

/* Reads an option's value as a place; a place off the map is PB_NO_SITE. `place` may be NULL. */
pb_status pb_input_place(pb_cli *cli, const pb_input *input, const pb_value *value, pb_site *site,
                         pb_place *place);

/* A site as its file names it; the same as text, "3,4" or "17"; and as JSON, [3, 4] or 17. */
pb_place pb_cli_site_place(const pb_layout *layout, pb_site site);
pb_phrase pb_cli_place_phrase(const pb_layout *layout, pb_place place);
void pb_cli_json_place(pb_json *json, const char *key, const pb_layout *layout, pb_place place);

/* A path as a JSON array of places; and as text that follows its status, without a last newline. */
void pb_cli_json_path(pb_json *json, const char *key, const pb_layout *layout, const pb_site *sites,
                      size_t length);
void pb_cli_print_path(const pb_layout *layout, double cost, const pb_site *sites, size_t length,
                       const char *step_noun);

#endif
