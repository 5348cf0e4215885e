/* Prepares the boundary hierarchy, from nothing or from that of the map before an edit. */
#include <stdatomic.h>
#include <string.h>

#include "search/bhpa/state.h"

enum {

    FORK_SIDE = 32,
    LINK_ENTRIES_PER_SITE = 16, /* as many as the tiles' sides take */
};

static const char *refusal(const pb_map *map) {
    if (map->leaps)
        return pb_measures_refusal(map);
    if (map->layout.compass)
        return "the agent has a heading";
    return map->layout.kind == PB_MAP_GRID ? NULL : "it needs a grid to cut into blocks";
}

/* Every level takes the same memory for each cell, and more time than the one below, so larger
 * maps keep fewer. */
static pb_bhpa_shape shape_for(const pb_map *map) {
    static const struct {
        uint32_t max_sites;
        pb_bhpa_shape shape;
    } sizes[] = {
        {640 << 10, {PB_BHPA_LEAF_SIDE, 64, 1024}},
        {1280 << 10, {16, 128, 2048}},
        {6 << 20, {32, 128, 128}},
        {UINT32_MAX, {64, 128, 128}},
    };
    size_t size = 0;
    while (map->layout.sites > sizes[size].max_sites)
        size++;
    return sizes[size].shape;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void set_tile_side(pb_bhpa *bhpa, uint32_t side) {
    const pb_layout *layout = &bhpa->input.map->layout;
    bhpa->input.shape = (pb_bhpa_shape){smaller(bhpa->wanted.floor_side, side),
                                        smaller(bhpa->wanted.edit_side, side), side};
    bhpa->tile_columns = layout->width < 2 ? 1 : (layout->width - 2) / side + 1;
    bhpa->tile_rows = layout->height < 2 ? 1 : (layout->height - 2) / side + 1;
    bhpa->tile_count = bhpa->tile_columns * bhpa->tile_rows;
}

static pb_bhpa_rect tile_rect(const pb_bhpa *bhpa, size_t tile) {
    const pb_layout *layout = &bhpa->input.map->layout;
    uint32_t side = bhpa->input.shape.tile_side;
    uint32_t left = (uint32_t)(tile % bhpa->tile_columns) * side;
    uint32_t top = (uint32_t)(tile / bhpa->tile_columns) * side;
    return (pb_bhpa_rect){left, top, smaller(left + side, layout->width - 1),
                          smaller(top + side, layout->height - 1)};
}

static bool mark_link_ends(pb_bhpa_input *input) {
    const pb_map *map = input->map;
    input->link_ends = calloc(map->layout.sites, 1);
    if (!input->link_ends)
        return false;
    for (pb_site site = 0; site < map->layout.sites; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            input->link_ends[site] = input->link_ends[map->arc_head[arc]] = 1;
    return true;
}

/* A tile's matrix grows with the square of its link ends. */
static bool links_crowd_tiles(const pb_bhpa *bhpa) {
    const pb_layout *layout = &bhpa->input.map->layout;
    uint64_t entries = 0;
    for (uint32_t tile = 0; tile < bhpa->tile_count; tile++) {
        pb_bhpa_rect rect = tile_rect(bhpa, tile);
        uint64_t ends = 0;
        for (uint32_t y = rect.top; y <= rect.bottom; y++)
            for (uint32_t x = rect.left; x <= rect.right; x++)
                ends += bhpa->input.link_ends[y * layout->width + x];
        entries += ends * ends;
    }
    return entries > (uint64_t)layout->sites * LINK_ENTRIES_PER_SITE;
}

static bool lay_out_tiles(pb_bhpa *bhpa) {
    set_tile_side(bhpa, bhpa->wanted.tile_side);
    if (bhpa->input.map->first_arc) {
        if (!mark_link_ends(&bhpa->input))
            return false;
        while (bhpa->input.shape.tile_side > PB_BHPA_LEAF_SIDE && links_crowd_tiles(bhpa))
            set_tile_side(bhpa, bhpa->input.shape.tile_side / 2);
    }
    bhpa->tiles = calloc(bhpa->tile_count, sizeof(pb_bhpa_block *));
    return bhpa->tiles;
}

static bool have_same_tiles(const pb_bhpa *bhpa, const pb_bhpa *other) {
    return other && bhpa->input.shape.tile_side == other->input.shape.tile_side;
}

/* Spares the blocks that it shares with `kept`, which may be NULL. */
static void free_hierarchy(pb_bhpa *bhpa, const pb_bhpa *kept) {
    if (!bhpa)
        return;
    for (uint32_t tile = 0; bhpa->tiles && tile < bhpa->tile_count; tile++)
        pb_bhpa_block_free(bhpa->tiles[tile],
                           have_same_tiles(bhpa, kept) ? kept->tiles[tile] : NULL);
    free(bhpa->tiles);
    free(bhpa->input.link_ends);
    free(bhpa);
}

typedef struct build {
    pb_bhpa *bhpa;
    const pb_bhpa *old; /* or NULL */
    pb_bhpa_ratio ratio;
    atomic_uint built; /* blocks of the size that an edit rebuilds */
} build;

typedef struct block_job {
    build *build;
    pb_bhpa_rect rect;
    pb_bhpa_block *old;    /* or NULL */
    bool is_counted;       /* as part of a larger block */
    pb_bhpa_block **block; /* for the caller to free, on failure too */
} block_job;

static pb_status make_block(pb_worker *worker, void *context);

static pb_status make_halves(pb_worker *worker, const block_job *job, bool is_whole) {
    pb_bhpa_rect rects[2];
    pb_bhpa_split(job->rect, rects);
    block_job jobs[2];
    for (unsigned side = 0; side < 2; side++)
        jobs[side] = (block_job){.build = job->build,
                                 .rect = rects[side],
                                 .old = job->old && !is_whole ? job->old->halves[side] : NULL,
                                 .is_counted = is_whole,
                                 .block = &(*job->block)->halves[side]};
    if (!pb_bhpa_fits(job->rect, FORK_SIDE))
        return pb_fork(worker, make_block, &jobs[0], make_block, &jobs[1]);
    pb_status status = make_block(worker, &jobs[0]);
    return status == PB_OK ? make_block(worker, &jobs[1]) : status;
}

static pb_status make_block(pb_worker *worker, void *context) {
    const block_job *job = context;
    build *b = job->build;
    const pb_bhpa_input *input = &b->bhpa->input;
    if (job->old && pb_bhpa_is_unedited(&b->old->input, input, b->ratio, job->rect)) {
        bool same_scale = b->ratio.above == b->ratio.below;
        *job->block = same_scale ? job->old : pb_bhpa_block_rescale(job->old, b->ratio);
        return *job->block ? pb_advance(worker, 0) : PB_ERR_MEMORY;
    }
    *job->block = calloc(1, sizeof **job->block);
    if (!*job->block)
        return PB_ERR_MEMORY;
    (*job->block)->rect = job->rect;
    bool is_whole = pb_bhpa_fits(job->rect, input->shape.edit_side);
    if (is_whole && !job->is_counted)
        atomic_fetch_add_explicit(&b->built, 1, memory_order_relaxed);
    pb_status status = PB_OK;
    if (!pb_bhpa_fits(job->rect, PB_BHPA_LEAF_SIDE))
        status = make_halves(worker, job, is_whole);
    return status == PB_OK ? pb_bhpa_block_build(worker, input, *job->block) : status;
}

static pb_status make_tiles(pb_worker *worker, size_t begin, size_t end, void *context) {
    build *b = context;
    pb_status status = PB_OK;
    for (size_t tile = begin; tile < end && status == PB_OK; tile++) {
        block_job job = {.build = b,
                         .rect = tile_rect(b->bhpa, tile),
                         .old = have_same_tiles(b->bhpa, b->old) ? b->old->tiles[tile] : NULL,
                         .block = &b->bhpa->tiles[tile]};
        status = make_block(worker, &job);
    }
    return status;
}

static size_t count_bytes(const pb_bhpa *bhpa) {
    size_t bytes = sizeof *bhpa + (bhpa->input.link_ends ? bhpa->input.map->layout.sites : 0);
    for (uint32_t tile = 0; tile < bhpa->tile_count; tile++)
        bytes += sizeof(pb_bhpa_block *) + pb_bhpa_block_bytes(bhpa->tiles[tile]);
    return bytes;
}

static pb_status make_hierarchy(pb_worker *worker, const pb_map *map, pb_bhpa_shape shape,
                                build *b) {
    pb_bhpa *bhpa = b->bhpa = calloc(1, sizeof *bhpa);
    if (!bhpa)
        return PB_ERR_MEMORY;
    bhpa->input.map = map;
    bhpa->input.min_plus = pb_min_plus_for(pb_worker_isa(worker));
    bhpa->wanted = shape;
    pb_status status =
        lay_out_tiles(bhpa) ? pb_for(worker, bhpa->tile_count, 1, make_tiles, b) : PB_ERR_MEMORY;
    if (status != PB_OK) {
        free_hierarchy(bhpa, b->old);
        return status;
    }
    pb_heuristic_init(&bhpa->heuristic, map);
    bhpa->bytes = count_bytes(bhpa);
    return PB_OK;
}

pb_status pb_bhpa_prepare_shaped(pb_worker *worker, const pb_map *map, pb_bhpa_shape shape,
                                 void **shared) {
    build b = {0};
    pb_status status = make_hierarchy(worker, map, shape, &b);
    *shared = status == PB_OK ? b.bhpa : NULL;
    return status;
}

static pb_status prepare(pb_worker *worker, const pb_map *map, void **shared) {
    return pb_bhpa_prepare_shaped(worker, map, shape_for(map), shared);
}

static pb_status update(pb_worker *worker, void **shared, const pb_map *edited,
                        uint32_t *blocks_rebuilt) {
    pb_bhpa *old = *shared;
    build b = {.old = old, .ratio = pb_bhpa_edit_ratio(old->input.map, edited)};
    pb_status status = make_hierarchy(worker, edited, old->wanted, &b);
    if (status != PB_OK)
        return status;
    free_hierarchy(old, b.bhpa);
    *shared = b.bhpa;
    *blocks_rebuilt = atomic_load_explicit(&b.built, memory_order_relaxed);
    return PB_OK;
}

static void release(void *shared) {
    free_hierarchy(shared, NULL);
}

static size_t shared_bytes(const void *shared) {
    return ((const pb_bhpa *)shared)->bytes;
}

const pb_method pb_method_bhpa = {
    .refusal = refusal,
    .prepare = prepare,
    .update = update,
    .release = release,
    .new_state = pb_bhpa_new_state,
    .free_state = pb_bhpa_free_state,
    .match_state = pb_bhpa_match_state,
    .search = pb_bhpa_search,
    .shared_bytes = shared_bytes,
    .state_bytes = pb_bhpa_state_bytes,
};
