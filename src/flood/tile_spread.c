/* Visits a grid's tiles in the order of their keys. A kernel settles each, and this carries what
 * fell over the borders, corners and links, and queues just the tiles that gained by it. */
#include "flood/tiles.h"

#include "kernels/vec.h"

enum { LAST = PB_TILE_SIDE - 1, LAST_ROW = LAST * PB_TILE_SIDE };

/* By direction: the first cell of the neighbour there that touches this tile. */
static const uint8_t touching[PB_DIRECTIONS] = {
    0, 0, LAST, LAST_ROW, 0, LAST, LAST_ROW + LAST, LAST_ROW};

/* One thread's place in a flood. */
typedef struct front {
    pb_flood *flood;
    pb_bucket_queue *queue;
    pb_slot_run *spare;
    pb_tile_region *region; /* NULL if it has the whole map */
    pb_tile_kernel kernel;
    uint32_t offsets[PB_DIRECTIONS]; /* to a tile's neighbours */
    unsigned foreign; /* the directions from the present tile that leave the region */
} front;

static front front_of(pb_isa isa, pb_flood *flood, pb_tile_region *region, pb_slot_run *spare) {
    front f = {
        .flood = flood,
        .queue = region ? &region->queue : &flood->queue,
        .spare = spare,
        .region = region,
        .kernel = pb_tile_kernel_for(isa, &flood->tiles.rules.grid, flood->tiles.wide),
    };
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        f.offsets[direction] = pb_direction_offset(direction, flood->tiles.tiling.across);
    return f;
}

static void post(pb_tile_region *region, uint32_t tile, pb_weight key) {
    region->mail[region->mail_count++] = (pb_tile_mail){key, tile};
}

PB_INLINE void wake(front *f, unsigned direction, uint32_t tile, pb_weight key) {
    if (f->foreign >> direction & 1)
        post(f->region, tile, key);
    else
        pb_queue_offer(f->queue, tile, key);
}

PB_INLINE void cross_side(front *f, uint32_t tile, const pb_tile_visit *visit, unsigned side,
                          bool wide) {
    uint32_t neighbour = tile + f->offsets[side];
    void *cells = pb_tile_claim(&f->flood->tiles, f->spare, neighbour, wide);
    size_t first = touching[side], stride = side % 2 ? 1 : PB_TILE_SIDE;
    pb_weight nearest = 0;
    PB_EACH_VECTOR (i, PB_TILE_SIDE) {
        pb_weight gain = pb_nearness_at(&visit->gains[side], i, wide);
        nearest = gain > nearest ? gain : nearest;
        pb_set_nearness(cells, first + i * stride, pb_nearness_at(&visit->borders[side], i, wide),
                        wide);
    }
    wake(f, side, neighbour, PB_TILE_FAR(wide) - nearest);
}

/* The corners whose neighbour may fall, going by the lowest price that a diagonal step has. */
PB_INLINE unsigned promising_corners(const front *f, uint32_t tile, const void *cells, bool wide) {
    const pb_tile_store *store = &f->flood->tiles;
    unsigned corners = 0;
    PB_EACH_VECTOR (i, PB_DIRECTIONS - PB_TILE_SIDES) {
        unsigned corner = PB_TILE_SIDES + i;
        const void *other = pb_tile_cells(store, tile + f->offsets[corner], wide);
        pb_weight own = pb_nearness_at(cells, touching[pb_opposite(corner)], wide);
        corners |=
            (unsigned)(own > pb_nearness_at(other, touching[corner], wide) + store->prices[1])
            << corner;
    }
    return corners;
}

static pb_weight corner_price(const pb_flood *flood, const pb_tile_visit *visit, unsigned corner) {
    const pb_tile_rules *rules = &flood->tiles.rules;
    uint32_t width = rules->grid.width, cell = touching[pb_opposite(corner)];
    pb_site site = (visit->y + cell / PB_TILE_SIDE) * width + visit->x + cell % PB_TILE_SIDE;
    if (rules->backwards) {
        site += pb_direction_offset(corner, width);
        corner = pb_opposite(corner);
    }
    return pb_grid_step_weight(flood->view.map, site, corner) * rules->multiplier;
}

PB_INLINE void cross_corner(front *f, uint32_t tile, const pb_tile_visit *visit, unsigned corner,
                            bool wide) {
    pb_tile_store *store = &f->flood->tiles;
    uint32_t neighbour = tile + f->offsets[corner];
    pb_weight far = PB_TILE_FAR(wide);
    pb_weight weight = far - pb_nearness_at(visit->cells, touching[pb_opposite(corner)], wide);
    weight += store->prices[1] ? store->prices[1] : corner_price(f->flood, visit, corner);
    pb_weight old = pb_nearness_at(pb_tile_cells(store, neighbour, wide), touching[corner], wide);
    if (weight > store->rules.cap || far - weight <= old)
        return;
    pb_set_nearness(pb_tile_claim(store, f->spare, neighbour, wide), touching[corner], far - weight,
                    wide);
    wake(f, corner, neighbour, weight);
}

/* Starts loading what tells where a tile's data is, and its neighbours'. */
PB_INLINE void prefetch_index(const pb_tile_store *store, const pb_queue_node *nodes,
                              uint32_t tile) {
    __builtin_prefetch(&store->tiling.forms[tile]);
    PB_EACH_VECTOR (row, 3) {
        uint32_t middle = tile + (row - 1) * store->tiling.across;
        __builtin_prefetch(&store->slots[middle]);
        __builtin_prefetch(&nodes[middle]);
    }
}

/* A surface's values for a tile and the cells round it, from the one above its first. */
PB_INLINE void prefetch_values(const double *above, size_t width) {
    for (size_t row = 0; row < PB_TILE_SIDE + 2; row++, above += width) {
        __builtin_prefetch(above - 1);
        __builtin_prefetch(above + PB_TILE_SIDE / 2);
        __builtin_prefetch(above + PB_TILE_SIDE);
    }
}

PB_INLINE void prefetch_terrain(const pb_tile_store *store, uint32_t tile) {
    const pb_tile_grid *grid = &store->rules.grid;
    size_t x = pb_tile_x(&store->tiling, tile), y = pb_tile_y(&store->tiling, tile);
    size_t width = grid->width, cell_bytes = grid->terrain8 ? 1 : sizeof *grid->terrain32;
    const char *cells =
        grid->terrain8 ? (const char *)grid->terrain8 : (const char *)grid->terrain32;
    if (y == 0 || y + PB_TILE_SIDE >= grid->height)
        return;
    if (grid->surface) {
        prefetch_values(grid->surface->costs + (y - 1) * width + x, width);
        if (grid->surface->measures && grid->surface->measures->heights)
            prefetch_values(grid->surface->measures->heights + (y - 1) * width + x, width);
        return;
    }
    PB_EACH_VECTOR (row, PB_TILE_SIDE + 2)
        __builtin_prefetch(cells + ((y + row - 1) * width + x) * cell_bytes);
}

PB_INLINE void prefetch_data(const front *f, uint32_t tile, bool wide) {
    const pb_tile_store *store = &f->flood->tiles;
    const char *shape = (const char *)&store->tiling.shapes[store->tiling.forms[tile].shape];
    __builtin_prefetch(shape);
    __builtin_prefetch(shape + PB_CACHE_LINE);
    const char *own = pb_tile_cells(store, tile, wide);
    const char *east = pb_tile_cells(store, tile + 1, wide);
    const char *west = pb_tile_cells(store, tile - 1, wide);
    size_t lines = pb_tile_bytes(wide) / PB_CACHE_LINE;
    PB_EACH_VECTOR (line, lines) {
        __builtin_prefetch(own + (size_t)line * PB_CACHE_LINE);
        __builtin_prefetch(east + (size_t)line * PB_CACHE_LINE);
        __builtin_prefetch(west + (size_t)line * PB_CACHE_LINE);
    }
    __builtin_prefetch(pb_tile_cells(store, tile + f->offsets[PB_SOUTH], wide));
    __builtin_prefetch((const char *)pb_tile_cells(store, tile + f->offsets[PB_NORTH], wide) +
                       pb_tile_bytes(wide) - PB_CACHE_LINE);
    if (!store->prices[0])
        prefetch_terrain(store, tile);
}

/* Tiles that follow each other lie far apart, so load ahead for the next two. */
PB_INLINE void prefetch(const front *f, bool wide) {
    const pb_bucket_queue *queue = f->queue;
    if (!queue->occupied[0])
        return;
    uint32_t next = pb_queue_peek(queue), second = queue->nodes[next].next;
    if (second < f->flood->tiles.tiling.count)
        prefetch_index(&f->flood->tiles, queue->nodes, second);
    prefetch_data(f, next, wide);
}

/* Returns false if the tile saturated, and is queued again. */
PB_INLINE bool visit_tile(front *f, uint32_t tile, bool wide) {
    const pb_tile_store *store = &f->flood->tiles;
    pb_tile_form form = store->tiling.forms[tile];
    pb_tile_visit visit;
    visit.cells = pb_tile_cells(store, tile, wide);
    visit.shape = &store->tiling.shapes[form.shape];
    visit.is_open = form.shape == store->open_shape;
    visit.is_plain = form.flags & store->plain_flag;
    PB_EACH_VECTOR (side, PB_TILE_SIDES)
        visit.neighbours[side] = pb_tile_cells(store, tile + f->offsets[side], wide);
    visit.x = store->prices[0] ? 0 : pb_tile_x(&store->tiling, tile);
    visit.y = store->prices[0] ? 0 : pb_tile_y(&store->tiling, tile);

    prefetch(f, wide);
    unsigned sides = f->kernel(&store->rules, &visit);
    if (sides == PB_TILE_SATURATED) {
        pb_queue_offer(f->queue, tile, 0);
        return false;
    }
    unsigned corners =
        form.corners ? form.corners & promising_corners(f, tile, visit.cells, wide) : 0;
    for (; sides; sides &= sides - 1)
        cross_side(f, tile, &visit, (unsigned)__builtin_ctz(sides), wide);
    for (; corners; corners &= corners - 1)
        cross_corner(f, tile, &visit, (unsigned)__builtin_ctz(corners), wide);
    if (form.flags & PB_TILE_LINKED) {
        if (f->region)
            post(f->region, tile, PB_WEIGHT_FAR);
        else
            pb_tiles_follow_links(f->flood, tile, pb_tiles_lower, f->flood);
    }
    return true;
}

void pb_tiles_offer(void *flood, uint32_t tile, pb_weight key) {
    pb_queue_offer(&((pb_flood *)flood)->queue, tile, key);
}

bool pb_tiles_lower(void *flood, pb_site site, pb_weight weight) {
    if (weight < pb_tiles_weight(flood, site)) {
        pb_tiles_set_weight(flood, site, weight);
        pb_tiles_offer(flood, pb_tile_of_site(flood, site), weight);
    }
    return true;
}

static bool follow_links_from(const pb_flood *flood, pb_site site, pb_lower_fn lower,
                              void *context) {
    pb_flood_cursor link = pb_flood_uphill(&flood->view, site);
    pb_weight own = pb_tiles_weight(flood, site);
    link.move.directions_left = 0;
    while (pb_flood_next(&flood->view, &link)) {
        pb_weight weight = own + link.weight;
        if (weight <= flood->view.units.cap && !lower(context, link.site, weight))
            return false;
    }
    return true;
}

bool pb_tiles_follow_links(const pb_flood *flood, uint32_t tile, pb_lower_fn lower, void *context) {
    const pb_layout *layout = &flood->view.map->layout;
    const uint32_t *first_link = pb_spread_of(&flood->view).first_link;
    uint32_t x = pb_tile_x(&flood->tiles.tiling, tile), y = pb_tile_y(&flood->tiles.tiling, tile);
    for (unsigned i = 0; i < PB_TILE_CELLS; i++) {
        pb_site site = pb_cell_site(layout, x + i % PB_TILE_SIDE, y + i / PB_TILE_SIDE);
        if (site != PB_NO_SITE && first_link[site] != first_link[site + 1] &&
            !follow_links_from(flood, site, lower, context))
            return false;
    }
    return true;
}

/* Stops early if the cells widen. Returns the visits that are left. */
PB_INLINE uint64_t advance(pb_isa isa, pb_flood *flood, uint64_t visits, bool wide) {
    front f = front_of(isa, flood, NULL, &flood->spare);
    uint32_t tile;
    while (visits && flood->tiles.wide == wide && pb_queue_pop(f.queue, PB_WEIGHT_FAR, &tile)) {
        if (visit_tile(&f, tile, wide))
            visits--;
        else
            pb_tiles_configure(flood, true);
    }
    return visits;
}

void pb_tiles_advance(pb_isa isa, pb_flood *flood, uint64_t visits) {
    if (!flood->tiles.wide)
        visits = advance(isa, flood, visits, false);
    if (flood->tiles.wide)
        advance(isa, flood, visits, true);
}

static unsigned directions_leaving(const pb_tile_region *region, uint32_t column, uint32_t row) {
    return (column == region->column ? PB_WESTWARDS : 0) |
           (row == region->row ? PB_NORTHWARDS : 0) |
           (column == region->column + PB_REGION_SIDE - 1 ? PB_EASTWARDS : 0) |
           (row == region->row + PB_REGION_SIDE - 1 ? PB_SOUTHWARDS : 0);
}

uint32_t pb_tiles_advance_region(pb_isa isa, pb_flood *flood, pb_tile_region *region,
                                 pb_slot_run *spare, pb_weight limit) {
    front f = front_of(isa, flood, region, spare);
    uint32_t tile, across = flood->tiles.tiling.across, visits = 0;
    bool wide = flood->tiles.wide;
    while (region->mail_count + PB_DIRECTIONS < PB_REGION_MAIL &&
           pb_queue_pop(f.queue, limit, &tile)) {
        f.foreign = directions_leaving(region, tile % across, tile / across);
        if (!(wide ? visit_tile(&f, tile, true) : visit_tile(&f, tile, false))) {
            atomic_store(&flood->wavefront.saturated, true);
            break;
        }
        visits++;
    }
    return visits;
}
