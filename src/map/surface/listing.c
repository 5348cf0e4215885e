/* Numbers a surface's costs as terrains, and lists a measured grid's moves as arcs. */
#include "map/surface/listing.h"

#include "kernels/surface_prices.h"
#include "map/builder.h"
#include "map/origin.h"

/* Puts a move among a site's arcs, which rise by head, unless a cheaper one has that head. */
static void file_move(pb_map *listing, uint32_t first, const pb_move_cursor *move) {
    uint32_t at = listing->arc_count;
    while (at > first && listing->arc_head[at - 1] > move->to)
        at--;
    if (at > first && listing->arc_head[at - 1] == move->to) {
        if (move->weight < listing->arc_weight[at - 1])
            listing->arc_weight[at - 1] = move->weight;
        return;
    }
    for (uint32_t later = listing->arc_count++; later > at; later--) {
        listing->arc_head[later] = listing->arc_head[later - 1];
        listing->arc_weight[later] = listing->arc_weight[later - 1];
    }
    listing->arc_head[at] = move->to;
    listing->arc_weight[at] = move->weight;
}

static pb_status list_moves(const pb_map *map, pb_map *listing, pb_error *error) {
    const uint32_t sites = map->layout.sites;
    size_t moves = 0;
    for (pb_site site = 0; site < sites; site++)
        moves += pb_move_count(map, site);
    pb_status status = pb_check_arc_counts(moves, 0, error);
    if (status != PB_OK)
        return status;
    listing->directions = pb_map_array(sites, 1);
    if (!moves)
        return listing->directions ? PB_OK : pb_fail_memory(error);
    listing->first_arc = pb_map_array((size_t)sites + 1, sizeof(uint32_t));
    listing->arc_head = pb_map_array(moves, sizeof(pb_site));
    listing->arc_weight = pb_map_array(moves, sizeof(pb_weight));
    if (!listing->directions || !listing->first_arc || !listing->arc_head || !listing->arc_weight)
        return pb_fail_memory(error);
    for (pb_site site = 0; site < sites; site++) {
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            file_move(listing, listing->first_arc[site], &move);
        listing->first_arc[site + 1] = listing->arc_count;
    }
    return PB_OK;
}

/* A measured grid has no steps left to price. */
static void price_terrains(const pb_map *listing) {
    for (uint32_t index = 1; index <= listing->terrain_count; index++) {
        pb_terrain *terrain = &listing->terrains[index];
        for (unsigned kind = 0; kind < PB_STEP_KINDS; kind++)
            terrain->price[kind] =
                listing->measures
                    ? 1
                    : pb_surface_price(terrain->cost, pb_step_length(&listing->rules, kind),
                                       listing->scale);
    }
}

pb_status pb_list_surface(const pb_map *map, pb_map **listing, pb_error *error) {
    pb_map *made = *listing = pb_map_copy_array(map, 1, sizeof *map);
    if (!made)
        return pb_fail_memory(error);
    made->surface = NULL;
    made->terrains = NULL;
    made->terrain8 = pb_map_copy_array(map->terrain8, map->layout.sites, 1);
    if (map->measures) {
        made->directions = made->leaps = NULL;
        made->first_arc = made->arc_head = NULL;
        made->arc_weight = NULL;
        made->arc_count = 0;
    }
    pb_status status = made->terrain8 && pb_number_terrains(made, map->surface->costs)
                           ? PB_OK
                           : pb_fail_memory(error);
    if (status == PB_OK && map->measures)
        status = list_moves(map, made, error);
    if (status == PB_OK) {
        price_terrains(made);
        return PB_OK;
    }
    pb_free_listing(made);
    *listing = NULL;
    return status;
}

void pb_free_listing(pb_map *listing) {
    if (!listing)
        return;
    free(listing->terrains);
    free(listing->terrain8);
    free(listing->terrain32);
    if (listing->measures) {
        free(listing->directions);
        free(listing->first_arc);
        free(listing->arc_head);
        free(listing->arc_weight);
    }
    free(listing);
}
