/* Makes a live map from a map. The drop-in pair has no maps, and leaves this file out. */
#include <pathbake/map_edit.h>

#include "live/edit.h"
#include "map/origin.h"
#include "map/surface/surface.h"

static bool copy_cells(pb_live *live, const pb_map *map, const pb_map_origin *origin) {
    bool done = true;
    for (pb_site site = 0; live->cells && done && site < map->layout.sites; site++)
        done = pb_live_code_for(
            live, pb_site_is_water(map, site) ? PB_WATER : pb_origin_cell_cost(origin, map, site),
            &live->originals[site]);
    return done;
}

static bool copy_moves(pb_live *live, const pb_map *map, const pb_map_origin *origin) {
    bool done = true;
    for (size_t i = 0; done && i < origin->forbidden_count; i++)
        done = pb_live_forbid(live, origin->forbidden[i], NULL) != PB_ERR_MEMORY;
    for (size_t i = 0; done && i < origin->link_count; i++)
        done = pb_live_enter_link(live, origin->links[i], true);
    for (pb_site site = 0; map->first_arc && site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; done && arc < map->first_arc[site + 1]; arc++)
            done = pb_live_enter_link(
                live, (pb_arc){site, map->arc_head[arc], origin->arc_costs[arc]}, false);
    return done;
}

static bool copy_coordinates(pb_live *live, const pb_map *map) {
    if (!map->coordinates)
        return true;
    size_t count = 2 * (size_t)map->nodes;
    live->map.coordinates = PB_ALLOCATE(&live->allocator, double, count);
    return live->map.coordinates &&
           memcpy(live->map.coordinates, map->coordinates, count * sizeof(double));
}

pb_status pb_live_from_map(const pb_map *map, const pb_live_options *given, pb_live **live,
                           pb_error *error) {
    *live = NULL;
    if (map->measures)
        return pb_refuse_measures(map, "a live map", error);
    pb_map_origin *inferred = map->origin ? NULL : pb_origin_infer(map);
    const pb_map_origin *origin = map->origin ? map->origin : inferred;
    if (!origin)
        return pb_fail_memory(error);
    pb_rules rules = map->rules;
    rules.agent_size = origin->agent_size;
    pb_live_options options;
    pb_status status = pb_live_take_options(given, &options, error);
    if (status == PB_OK)
        status = pb_live_begin(&options.allocator, &map->layout, &rules, live, error);
    if (status == PB_OK && !(copy_cells(*live, map, origin) && copy_moves(*live, map, origin) &&
                             copy_coordinates(*live, map) &&
                             pb_copy_doors(origin->doors.items, origin->doors.count,
                                           &options.allocator, &(*live)->doors)))
        status = pb_fail_memory(error);
    status = pb_live_end(live, status, error);
    if (status == PB_OK) {
        (*live)->lacks_origin = origin->inferred;
        (*live)->map.rules.agent_size = map->rules.agent_size;
    }
    pb_origin_destroy(inferred);
    return status;
}
