/* The layers that `draw` adds for influence-guided search. */
#ifndef PB_CLI_COMMANDS_DRAW_GUIDANCE_H
#define PB_CLI_COMMANDS_DRAW_GUIDANCE_H

#include <pathbake/draw.h>
#include <pathbake/trek.h>

#include "cli/command.h"

/* Adds the regions and doors, if the trek has any. */
pb_status pb_cli_draw_regions(pb_cli *cli, pb_picture *picture, const pb_trek *trek);

/* The same for a map that no guided search has been prepared for. */
pb_status pb_cli_draw_map_regions(pb_cli *cli, pb_picture *picture, const pb_map *map);

/* Adds the trail of one query, and the field that its search sees. A query that is out of bounds
 * gives the field that all share. */
pb_status pb_cli_draw_field(pb_cli *cli, pb_picture *picture, const pb_trek *trek, uint32_t sites,
                            pb_query query);

#endif
