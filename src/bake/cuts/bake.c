/* Bakes cut labels: dissects the map, decides which nodes get labels, and writes the sections. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bake/cuts/cuts.h"
#include "bake/map_sections.h"
#include "base/error.h"
#include "base/pages.h"
#include "engine/scratch.h"

#define MOST_LABEL_BYTES (UINT64_C(1) << 30) /* for costs, unless `max_size` allows more */

enum {
    FRONTS_AT_ONCE = 128,
    WORKER_NODE_BYTES = 160, /* a flow takes a quarter of this, and the rest needs the room */
    PACKED_ARC_BYTES = 24,   /* at the least, while they are packed */
};

static size_t image_bytes(const pb_cuts_image *image) {
    return (size_t)image->count * image->width;
}

uint8_t *pb_take_image(pb_cuts_bake *bake, pb_cuts_section section, uint64_t count,
                       unsigned width) {
    pb_cuts_image *image = &bake->images[section];
    *image = (pb_cuts_image){NULL, count, width};
    if (count < SIZE_MAX / width)
        image->bytes = pb_pages_alloc(image_bytes(image) + 1);
    return image->bytes;
}

void pb_drop_image(pb_cuts_bake *bake, pb_cuts_section section) {
    pb_cuts_image *image = &bake->images[section];
    pb_pages_free(image->bytes, image_bytes(image) + 1);
    image->bytes = NULL;
    image->count = 0;
}

typedef struct listing {
    pb_cuts_bake *bake;
    const pb_front *front;
    uint32_t index, parent, first_arc;
    uint32_t turns, level; /* from the root, as far as a zone tells them */
} listing;

static pb_status list_fronts(pb_worker *worker, void *context) {
    const listing *at = context;
    const pb_front *front = at->front;
    const unsigned bits = at->bake->zone_bits;
    at->bake->fronts[at->index] = (pb_listed_front){.front = front,
                                                    .parent = at->parent,
                                                    .slot = front->slot,
                                                    .begin = front->begin,
                                                    .zone = at->turns << (bits - at->level),
                                                    .label = PB_UNLABELLED,
                                                    .first_arc = at->first_arc};
    if (!front->halves)
        return PB_OK;
    listing halves[2] = {*at, *at};
    for (unsigned i = 0; i < 2; i++) {
        halves[i].front = &front->halves[i];
        halves[i].parent = front->own || !at->index ? at->index : at->parent;
        halves[i].index += 1 + i * front->halves[0].fronts;
        halves[i].first_arc += (uint32_t)(front->arc_count - front->halves[1].arc_count -
                                          !i * front->halves[0].arc_count);
        halves[i].turns = at->level < bits ? 2 * at->turns + i : at->turns;
        halves[i].level += at->level < bits;
    }
    if (at->level < bits)
        pb_put_sized(at->bake->images[PB_CUTS_ZONES].bytes +
                         2 * (size_t)(1u << at->level | at->turns),
                     2, front->slot + front->own);
    return pb_on_halves(worker, pb_front_is_large(front), list_fronts, &halves[0], &halves[1]);
}

static pb_status store_fronts(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_cuts_bake *bake = context;
    for (size_t index = begin; index < end; index++) {
        const pb_listed_front *at = &bake->fronts[index];
        const uint32_t items[PB_FRONT_ITEMS] = {at->parent, at->slot, at->front->own, at->begin,
                                                at->label};
        for (size_t i = 0; i < PB_FRONT_ITEMS; i++)
            pb_put32(bake->images[PB_CUTS_FRONTS].bytes + (index * PB_FRONT_ITEMS + i) * 4,
                     items[i]);
        for (uint32_t own = 0; own < at->front->own; own++) {
            size_t node = bake->node_at[at->begin + own];
            uint64_t label = at->label == PB_UNLABELLED
                                 ? PB_UNLABELLED
                                 : at->label + pb_lanes_before(at->slot, own);
            pb_put64(bake->images[PB_CUTS_NODES].bytes + node * 8,
                     label | (uint64_t)(at->slot + own + 1) << PB_NODE_LENGTH_SHIFT |
                         (uint64_t)at->zone << PB_NODE_ZONE_SHIFT);
            pb_put32(bake->images[PB_CUTS_NODE_FRONTS].bytes + node * 4, (uint32_t)index);
        }
    }
    return pb_advance(worker, 0);
}

/* A table numbers the open sites in their order. */
static pb_status store_tree(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    const pb_map *map = bake->graph.map;
    if (map->layout.kind == PB_MAP_GRID) {
        uint32_t *node_at = PB_TAKE(worker, uint32_t, map->nodes);
        if (!node_at)
            return PB_ERR_MEMORY;
        for (pb_site site = 0, node = 0; site < map->layout.sites; site++)
            if (pb_site_is_open(map, site))
                node_at[bake->whole.position[site]] = node++;
        bake->node_at = node_at;
    } else {
        bake->node_at = bake->whole.site_at;
    }
    const uint32_t shape[PB_CUTS_SHAPE_ITEMS] = {
        bake->graph.sides, bake->whole.root.depth,
        bake->lane_bytes,  bake->graph.tie_bits,
        bake->zone_bits,   bake->label_lanes == bake->whole.root.label_lanes};
    for (size_t i = 0; i < PB_CUTS_SHAPE_ITEMS; i++)
        pb_put32(bake->images[PB_CUTS_SHAPE].bytes + i * 4, shape[i]);
    return pb_for(worker, bake->whole.root.fronts, FRONTS_AT_ONCE, store_fronts, bake);
}

static pb_status list_tree(pb_worker *worker, pb_cuts_bake *bake) {
    const pb_front *root = &bake->whole.root;
    bake->zone_bits =
        pb_bits_for(root->fronts) < PB_MAX_ZONE_BITS ? pb_bits_for(root->fronts) : PB_MAX_ZONE_BITS;
    bake->arc_count = (uint32_t)root->arc_count;
    bake->fronts = PB_TAKE(worker, pb_listed_front, root->fronts);
    if (!bake->fronts || !pb_take_image(bake, PB_CUTS_SHAPE, PB_CUTS_SHAPE_ITEMS, 4) ||
        !pb_take_image(bake, PB_CUTS_NODES, root->end, 8) ||
        !pb_take_image(bake, PB_CUTS_ZONES, UINT64_C(1) << bake->zone_bits, 2) ||
        !pb_take_image(bake, PB_CUTS_NODE_FRONTS, root->end, 4) ||
        !pb_take_image(bake, PB_CUTS_FRONTS, (uint64_t)root->fronts * PB_FRONT_ITEMS, 4))
        return PB_ERR_MEMORY;
    return list_fronts(worker, &(listing){.bake = bake, .front = root});
}

/* The lanes on one side, if regions of at least `least` nodes get labels for their own nodes. */
static uint64_t lanes_within(const pb_front *front, uint64_t least) {
    if (front->end - front->begin < least)
        return 0;
    return pb_lanes_before(front->slot, front->own) +
           (front->halves
                ? lanes_within(front->halves, least) + lanes_within(front->halves + 1, least)
                : 0);
}

/* Gives labels to the fronts of the largest regions, as far as the bytes go. */
static void choose_labels(pb_cuts_bake *bake, uint64_t bytes) {
    const pb_front *root = &bake->whole.root;
    uint64_t lanes = bytes / bake->lane_bytes / bake->graph.sides, least = 0;
    lanes = lanes < PB_UNLABELLED ? lanes : PB_UNLABELLED - 1;
    if (root->label_lanes > lanes)
        for (least = root->end + UINT64_C(1); lanes_within(root, least - 1 - least / 16) <= lanes;)
            least -= 1 + least / 16;
    for (pb_listed_front *at = bake->fronts; at < bake->fronts + root->fronts;) {
        if (at->front->end - at->begin < least) {
            at += at->front->fronts;
            continue;
        }
        at->label = (uint32_t)bake->label_lanes;
        bake->label_lanes += pb_lanes_before(at->slot, at->front->own);
        at++;
    }
}

uint64_t pb_label_budget(const pb_bake_job *job, uint64_t rest) {
    if (job->options.max_size)
        return job->options.max_size > rest ? job->options.max_size - rest : 0;
    return job->options.purpose == PB_FOR_COSTS ? MOST_LABEL_BYTES : rest / 10;
}

bool pb_labels_suffice(const pb_arc_graph *graph) {
    return !graph->tie_bits && graph->most_moves <= PB_MOST_TRIED_MOVES;
}

/* Of the whole file, without labels. */
static uint64_t bytes_so_far(const pb_cuts_bake *bake) {
    uint64_t bytes = bake->map_bytes + PB_LABEL_SLACK + PB_SECTION_ALIGNMENT;
    for (size_t i = 0; i < PB_CUTS_SECTIONS; i++)
        bytes += pb_padded_bytes(image_bytes(&bake->images[i]));
    return bytes;
}

/* The map's lists, and the dissection without its arcs. */
static size_t tree_bytes(const pb_cuts_bake *bake) {
    return pb_arc_graph_bytes(&bake->graph) + bake->whole.root.tree_bytes +
           3 * sizeof(uint32_t) * bake->graph.map->layout.sites;
}

static pb_status check_memory(pb_worker *worker, const pb_cuts_bake *bake, size_t needed) {
    size_t limit = pb_engine_max_memory(bake->job->engine);
    if (!limit || needed <= limit)
        return PB_OK;
    char message[128];
    snprintf(message, sizeof message,
             "the bake needs at least %zu MiB of memory, which is more than the limit",
             (needed >> 20) + 1);
    return pb_worker_fail(worker, PB_ERR_MEMORY, message);
}

/* Beside the images so far, the bake is to take so much more. */
static pb_status check_images(pb_worker *worker, const pb_cuts_bake *bake, uint64_t more) {
    uint64_t bytes = tree_bytes(bake) + bake->whole.arc_bytes + bytes_so_far(bake) + more +
                     bake->whole.root.fronts * sizeof *bake->fronts;
    return check_memory(worker, bake, bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX);
}

static pb_status fail_for_cuts(pb_worker *worker, uint32_t slots) {
    char message[160];
    snprintf(message, sizeof message,
             "the map has no small cuts: %" PRIu32
             " nodes would lie above one, which is too many for cut labels; use `method` moves",
             slots);
    return pb_worker_fail(worker, PB_ERR_LIMIT, message);
}

static void drop_arcs(pb_cuts_bake *bake) {
    for (unsigned section = PB_CUTS_FIRST_ARCS; section <= PB_CUTS_RUNS; section++)
        pb_drop_image(bake, section);
}

/* A table for costs does without arcs if it can, and one for paths only if it must. */
static pb_status plan_table(pb_worker *worker, pb_cuts_bake *bake) {
    const pb_bake_options *options = &bake->job->options;
    const pb_front *root = &bake->whole.root;
    const uint64_t all_labels = root->label_lanes * bake->lane_bytes * bake->graph.sides;
    const bool labels_will_do = pb_labels_suffice(&bake->graph) &&
                                root->label_lanes < PB_UNLABELLED &&
                                all_labels <= pb_label_budget(bake->job, bytes_so_far(bake));
    if (!labels_will_do || options->purpose == PB_FOR_PATHS) {
        pb_status status = check_images(worker, bake, (uint64_t)bake->arc_count * PACKED_ARC_BYTES);
        if (status == PB_OK)
            status = pb_pack_arcs(worker, bake);
        if (status != PB_OK)
            return status;
        if (labels_will_do && options->max_size && bytes_so_far(bake) > options->max_size)
            drop_arcs(bake);
    }
    choose_labels(bake, pb_label_budget(bake->job, bytes_so_far(bake)));
    return PB_OK;
}

typedef struct section_turn {
    pb_cuts_bake *bake;
    unsigned id;
} section_turn;

static pb_status write_image(pb_worker *worker, void *context) {
    const section_turn *at = context;
    const pb_cuts_image *image = &at->bake->images[at->id];
    return pb_write_section(worker, at->bake->writer, pb_tag_at(PB_CUTS_TAGS, at->id),
                            image->width ? image->width : 1, image->bytes, image->count);
}

static pb_status drop_image_before(pb_worker *worker, void *context) {
    (void)worker;
    const section_turn *at = context;
    if (at->id)
        pb_drop_image(at->bake, at->id - 1);
    return PB_OK;
}

static pb_status write_images(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    uint64_t total = 0;
    for (size_t i = 0; i < PB_CUTS_SECTIONS; i++)
        total += image_bytes(&bake->images[i]);
    pb_begin_stage(worker, "writing", total);
    bake->writer->shows_progress = true;
    pb_status status = PB_OK;
    for (section_turn at = {bake, 0}; at.id < PB_CUTS_SECTIONS && status == PB_OK; at.id++)
        status = pb_fork(worker, drop_image_before, &at, write_image, &at);
    return status;
}

static pb_status free_tree(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    pb_arc_graph_free(&bake->graph);
    return pb_free_fronts(worker, &bake->whole.root);
}

static pb_status narrow(pb_worker *worker, void *graph) {
    return pb_arc_graph_narrow(worker, graph);
}

static pb_status write_map(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    bake->map_bytes = pb_map_table_bytes(bake->job);
    return pb_write_map_sections(worker, bake->job, (pb_table_coding){.coding = PB_CODING_CUTS},
                                 bake->writer);
}

/* This fills the time for which the first cuts leave workers idle. */
static pb_status do_the_rest(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    return pb_fork(worker, narrow, &bake->narrowed, write_map, bake);
}

/* The lists were made in the hope that narrow lanes would do. */
static pb_status settle_width(pb_worker *worker, pb_cuts_bake *bake) {
    bake->graph.path_bound = bake->narrowed.path_bound;
    if (bake->graph.wide == bake->narrowed.wide)
        return PB_OK;
    pb_arc_graph_free(&bake->graph);
    bake->graph.wide = true;
    pb_total_fronts(&bake->whole.root, true);
    pb_status status = check_memory(worker, bake, tree_bytes(bake));
    return status == PB_OK ? pb_arc_graph_list(worker, &bake->graph) : status;
}

static pb_status make_tree(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    const pb_front *root = &bake->whole.root;
    pb_status status = pb_arc_graph_tally(worker, &bake->graph);
    bake->narrowed = bake->graph;
    if (status == PB_OK)
        status = check_memory(worker, bake, tree_bytes(bake) + pb_dissection_bytes(&bake->whole));
    if (status == PB_OK)
        status = pb_arc_graph_list(worker, &bake->graph);
    if (status == PB_OK)
        status = pb_fork(worker, pb_dissect, &bake->whole, do_the_rest, bake);
    if (status == PB_OK)
        status = settle_width(worker, bake);
    if (status != PB_OK)
        return status;
    bake->lane_bytes = pb_lane_bytes_for(&bake->graph);
    if (pb_climb_bytes(root->depth, bake->lane_bytes) > PB_MAX_CLIMB_BYTES)
        return fail_for_cuts(worker, root->depth);
    return check_memory(worker, bake, tree_bytes(bake) + pb_shortcut_bytes(&bake->whole, 1));
}

static pb_status sweep_labels(pb_worker *worker, void *bake) {
    return pb_sweep_labels(worker, bake);
}

static pb_status bake_sections(pb_worker *worker, void *context) {
    pb_cuts_bake *bake = context;
    if (bake->whole.root.arc_count >= UINT32_MAX)
        return pb_worker_fail(worker, PB_ERR_LIMIT,
                              "the map has too many shortcuts for cut labels");
    pb_status status = list_tree(worker, bake);
    if (status == PB_OK)
        status = plan_table(worker, bake);
    if (status == PB_OK)
        status =
            check_images(worker, bake, bake->label_lanes * bake->lane_bytes * bake->graph.sides);
    if (status == PB_OK)
        status = pb_fork(worker, sweep_labels, bake, store_tree, bake);
    return status == PB_OK ? pb_fork(worker, write_images, bake, free_tree, bake) : status;
}

/* Under a limit, one stage's scratch must not stay on into the next. */
static pb_status run_stage(const pb_bake_job *job, pb_task_fn stage, void *context,
                           pb_error *error) {
    pb_status status = pb_engine_run(job->engine, job->report.workers, stage, context, error);
    if (pb_engine_max_memory(job->engine))
        pb_engine_trim(job->engine);
    return status;
}

static pb_status bake_cuts(pb_bake_job *job, pb_table_writer *writer, pb_error *error) {
    pb_cuts_bake bake = {
        .job = job, .writer = writer, .graph = {.map = job->map, .for_labels = true}};
    bake.whole =
        (pb_dissection){.graph = &bake.graph, .effort = PB_CUT_BY_FLOW, .arc_room = SIZE_MAX};
    const size_t limit = pb_engine_max_memory(job->engine);
    while (limit && job->report.workers > 1 &&
           job->report.workers * (size_t)WORKER_NODE_BYTES * job->map->nodes > limit)
        job->report.workers--;
    pb_status status = run_stage(job, make_tree, &bake, error);
    while (status == PB_OK && limit && job->report.workers > 1 &&
           tree_bytes(&bake) + pb_shortcut_bytes(&bake.whole, job->report.workers) > limit)
        job->report.workers--;
    if (status == PB_OK)
        status = run_stage(job, pb_find_shortcuts, &bake.whole, error);
    if (status == PB_OK)
        status = run_stage(job, bake_sections, &bake, error);
    for (unsigned section = 0; section < PB_CUTS_SECTIONS; section++)
        pb_drop_image(&bake, section);
    pb_dissection_free(&bake.whole);
    pb_arc_graph_free(&bake.graph);
    return status;
}

const pb_label_baker pb_cuts_baker = {.method = PB_TABLE_CUTS,
                                      .coding = PB_CODING_CUTS,
                                      .tags = PB_CUTS_TAGS,
                                      .forecast = pb_forecast_cuts,
                                      .bake = bake_cuts,
                                      .heeds_goal = true};
