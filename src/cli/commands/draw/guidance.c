/* The layers that `draw` adds for influence-guided search. */
#include "cli/commands/draw/guidance.h"

#include <math.h>
#include <stdlib.h>

#include "draw/picture.h"
#include "influence/trek/trek.h"

pb_status pb_cli_draw_regions(pb_cli *cli, pb_picture *picture, const pb_trek *trek) {
    const uint32_t *regions = pb_trek_regions(trek);
    pb_status status = regions ? pb_picture_add_regions(picture, regions, &cli->error) : PB_OK;
    for (uint32_t i = 0; status == PB_OK && pb_trek_door(trek, i); i++) {
        const pb_doorway *door = pb_trek_door(trek, i);
        for (uint32_t k = 0; status == PB_OK && k < door->site_count; k++)
            status = pb_picture_add_mark(picture, door->sites[k], PB_MARK_DOOR, &cli->error);
    }
    return status;
}

pb_status pb_cli_draw_map_regions(pb_cli *cli, pb_picture *picture, const pb_map *map) {
    pb_trek *trek;
    pb_status status = pb_trek_create(cli->engine, map, NULL, &trek, &cli->error);
    if (status == PB_OK)
        status = pb_cli_draw_regions(cli, picture, trek);
    pb_trek_destroy(trek);
    return status;
}

/* Neutral sites keep their colours. A door's repulsors pile up, and would leave the attractors
 * pale, so the scale ends where those do. */
static void keep_what_steers(const pb_trek *trek, double *values, uint32_t sites) {
    pb_trek_info info = {.size = sizeof info};
    pb_trek_describe(trek, &info);
    double deepest = 0;
    for (pb_site site = 0; site < sites; site++)
        deepest = fmax(deepest, -values[site]);
    double most = info.doors && deepest >= info.threshold ? deepest : INFINITY;
    for (pb_site site = 0; site < sites; site++)
        values[site] = fabs(values[site]) < info.threshold ? NAN : fmin(values[site], most);
}

pb_status pb_cli_draw_field(pb_cli *cli, pb_picture *picture, const pb_trek *trek, uint32_t sites,
                            pb_query query) {
    double *values = calloc(sites, sizeof *values);
    if (!values)
        return pb_cli_out_of_memory(&cli->error);
    /* Only the placement is wanted. */
    pb_trek_query asked = {sizeof asked, query.from, query.to, .max_expansions = 1};
    pb_trek_result result = {.size = sizeof result};
    pb_trekker *trekker = NULL;
    pb_status status = pb_trekker_create(trek, &trekker, &cli->error);
    if (status == PB_OK)
        status = pb_trekker_search(trekker, &asked, &result, &cli->error);
    if (status == PB_OK) {
        pb_trekker_read_field(trekker, values);
        keep_what_steers(trek, values, sites);
        status = pb_picture_add_values(picture, values, &cli->error);
    }
    for (uint32_t i = 0; status == PB_OK && i < result.trail_length; i++)
        status = pb_picture_add_mark(picture, result.trail[i], PB_MARK_TRAIL, &cli->error);
    pb_trekker_destroy(trekker);
    free(values);
    return status;
}
