/* The public calls on a flock: they check, store and give back its agents. */
#include "agents/flock/flock.h"

#include <inttypes.h>
#include <stdlib.h>

#include "agents/flock/walls.h"
#include "agents/range.h"
#include "base/carve.h"
#include "base/error.h"
#include "base/sized.h"
#include "map/surface/surface.h"

#define NO_SLOT UINT32_MAX

enum {
    SIGHT_ARRAYS = sizeof(pb_sights) / sizeof(float *),
    BYTES_PER_AGENT = 3 * sizeof(pb_body) + sizeof(pb_bin) + sizeof(pb_bin_entry) +
                      sizeof(uint32_t) + SIGHT_ARRAYS * sizeof(float),
};

void pb_flock_options_default(pb_flock_options *options, size_t size) {
    const pb_flock_options defaults = {.size = sizeof defaults,
                                       .separation = 1,
                                       .alignment = 0.3,
                                       .cohesion = 0.15,
                                       .avoidance = 0.5,
                                       .sight = 1.5,
                                       .agility = 0.4,
                                       .patience = 100};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_choose_flock_options(const pb_flock_options *given, pb_flock_options *options,
                                  pb_error *error) {
    pb_flock_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    const pb_range ranges[] = {
        {"separation", options->separation, 0, 100},   {"alignment", options->alignment, 0, 100},
        {"cohesion", options->cohesion, 0, 100},       {"avoidance", options->avoidance, 0, 100},
        {"sight", options->sight, 1.25, 16},           {"agility", options->agility, 0.01, 1},
        {"patience", options->patience, 1, UINT16_MAX}};
    return pb_check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
}

/* A wider agent could not pass a gap of one cell. The radius may have been through a float. */
pb_status pb_check_boid_build(const pb_map *map, double radius, double speed, pb_error *error) {
    bool hexes = map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4;
    double least = 0.01, most = hexes ? 0.28 : 0.45;
    bool on_bound = radius == (float)least || radius == (float)most;
    const pb_range ranges[] = {
        {hexes ? "radius on hexes" : "radius", on_bound ? least : radius, least, most},
        {"speed", speed, 0.001, 16}};
    return pb_check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
}

static bool make_grid(pb_flock *flock) {
    const pb_layout *layout = &flock->lattice.map->layout;
    flock->rows_per_cell = 1 / flock->weights.sight;
    flock->columns_per_cell = PB_COLUMNS_IN_SIGHT / flock->weights.sight;
    pb_vector last = pb_centre_of(&flock->lattice, pb_cell_of(&flock->lattice, layout->sites - 1));
    uint32_t rows = (uint32_t)((last.y + 2) * flock->rows_per_cell) + PB_LEAST_STRIPS;
    flock->strips = rows < PB_MOST_STRIPS ? rows : PB_MOST_STRIPS;
    uint32_t last_column = (uint32_t)((last.x + 2) * flock->columns_per_cell);
    for (flock->column_bits = 1; last_column >> flock->column_bits;)
        flock->column_bits++;
    flock->strip_starts = calloc(flock->strips + 1, sizeof(uint32_t));
    flock->tallies = calloc((size_t)(flock->strips + 1) * PB_MOST_SHARES, sizeof(uint32_t));
    return flock->strip_starts && flock->tallies;
}

static bool find_walls(pb_flock *flock) {
    const pb_layout *layout = &flock->lattice.map->layout;
    uint8_t *wall = flock->walls = malloc(layout->sites);
    for (uint32_t y = 0; wall && y < layout->height; y++)
        for (uint32_t x = 0; x < layout->width; x++)
            *wall++ = pb_lattice_walls(&flock->lattice, (pb_grid_cell){(uint16_t)x, (uint16_t)y});
    return wall;
}

pb_status pb_flock_create(const pb_map *map, const pb_flock_options *options, pb_flock **flock,
                          pb_error *error) {
    if (flock)
        *flock = NULL;
    if (!map || !flock)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map and flock must not be NULL");
    pb_flock_options chosen;
    pb_lattice lattice;
    pb_status status = pb_choose_flock_options(options, &chosen, error);
    if (status == PB_OK)
        status = pb_refuse_measures(map, "a flock", error);
    if (status == PB_OK)
        status = pb_lattice_of(map, &lattice, error);
    if (status != PB_OK)
        return status;
    pb_flock *made = malloc(sizeof *made);
    if (made)
        *made = (pb_flock){.lattice = lattice,
                           .weights = {.separation = (float)chosen.separation,
                                       .alignment = (float)chosen.alignment,
                                       .cohesion = (float)chosen.cohesion,
                                       .avoidance = (float)chosen.avoidance,
                                       .sight = (float)chosen.sight,
                                       .agility = (float)chosen.agility},
                           .patience = (uint16_t)chosen.patience};
    if (!made || !make_grid(made) || !find_walls(made)) {
        pb_flock_destroy(made);
        return pb_fail_memory(error);
    }
    *flock = made;
    return PB_OK;
}

void pb_flock_destroy(pb_flock *flock) {
    if (!flock)
        return;
    free(flock->walls);
    free(flock->memory);
    free(flock->strip_starts);
    free(flock->tallies);
    free(flock);
}

/* The items in each of the agents' arrays: so many that carving adds no padding. */
static size_t room_for(uint32_t agents) {
    return (((size_t)agents + PB_SENSE_BLOCK) / PB_CARVE_ALIGNMENT + 1) * PB_CARVE_ALIGNMENT;
}

size_t pb_flock_memory(const pb_map *map, uint32_t agents) {
    size_t rows = (size_t)map->layout.height + 2 * (size_t)PB_LEAST_STRIPS;
    size_t strips = (rows < PB_MOST_STRIPS ? rows : PB_MOST_STRIPS) + 1;
    return sizeof(pb_flock) + map->layout.sites + strips * (PB_MOST_SHARES + 1) * sizeof(uint32_t) +
           room_for(agents) * BYTES_PER_AGENT;
}

/* The next array of a block, with the first `kept` items of `old`. */
static void *moved(pb_carver *to, size_t items, size_t item_size, const void *old, size_t kept) {
    void *array = pb_carve(to, items, item_size);
    return kept ? memcpy(array, old, kept * item_size) : array;
}

bool pb_flock_reserve(pb_flock *flock, uint32_t count) {
    if (count <= flock->capacity)
        return true;
    uint32_t capacity = count > 2 * flock->capacity ? count : 2 * flock->capacity;
    size_t items = room_for(capacity);
    char *memory = calloc(items, BYTES_PER_AGENT);
    pb_carver to = {memory, 0};
    if (!memory)
        return false;
    flock->bodies = moved(&to, items, sizeof(pb_body), flock->bodies, flock->slot_count);
    flock->resting = moved(&to, items, sizeof(pb_body), flock->resting, flock->count);
    flock->spare_bodies = pb_carve(&to, items, sizeof(pb_body));
    flock->bins = moved(&to, items, sizeof(pb_bin), flock->bins, flock->slot_count);
    flock->entries = pb_carve(&to, items, sizeof(pb_bin_entry));
    flock->slots = moved(&to, items, sizeof(uint32_t), flock->slots, flock->count);
    pb_sights *sights = &flock->sights;
    float **arrays[SIGHT_ARRAYS] = {&sights->x, &sights->y, &sights->velocity_x,
                                    &sights->velocity_y, &sights->space};
    for (size_t i = 0; i < SIGHT_ARRAYS; i++)
        *arrays[i] = pb_carve(&to, items, sizeof(float));
    free(flock->memory);
    flock->memory = memory;
    flock->capacity = capacity;
    return true;
}

static pb_status check_values(const pb_flock *flock, const pb_boid *boid, pb_error *error) {
    const pb_layout *layout = &flock->lattice.map->layout;
    const pb_range ranges[] = {{"state", boid->state, PB_BOID_MOVING, PB_BOID_ABSENT},
                               {"x", boid->x, 0, layout->width},
                               {"y", boid->y, 0, layout->height},
                               {"velocity's x", boid->velocity_x, -1e6, 1e6},
                               {"velocity's y", boid->velocity_y, -1e6, 1e6}};
    pb_status status = pb_check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
    return status == PB_OK
               ? pb_check_boid_build(flock->lattice.map, boid->radius, boid->speed, error)
               : status;
}

static pb_status join_course(const pb_flock *flock, pb_body *body, pb_error *error) {
    const pb_course *course = body->course;
    if (course->lattice.map != flock->lattice.map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the course is of another map");
    if (course->path && body->leg >= course->legs)
        return pb_check_range("leg", body->leg, 0, course->legs - 1, error);
    if (!pb_course_admits(course, pb_site_of(&flock->lattice, body->cell), &body->leg))
        return pb_fail(error, PB_ERR_ARGUMENT, "cell %d,%d is off the course", body->cell.x,
                       body->cell.y);
    return PB_OK;
}

static pb_status make_body(const pb_flock *flock, const pb_boid *boid, pb_body *body,
                           pb_error *error) {
    *body = (pb_body){.state = PB_BOID_ABSENT};
    if (boid->state == PB_BOID_ABSENT)
        return PB_OK;
    pb_status status = check_values(flock, boid, error);
    if (status != PB_OK)
        return status;
    const pb_lattice *lattice = &flock->lattice;
    int column = (int)boid->x, row = (int)boid->y;
    pb_site site = pb_cell_site(&lattice->map->layout, column, row);
    if (!pb_map_is_open(lattice->map, site))
        return pb_fail(error, PB_ERR_ARGUMENT, "cell %d,%d is %s", column, row,
                       site == PB_NO_SITE ? "outside the map" : "blocked");
    *body = (pb_body){.course = boid->course,
                      .velocity = {(float)boid->velocity_x, (float)boid->velocity_y},
                      .cell = pb_cell_of(lattice, site),
                      .radius = (float)boid->radius,
                      .speed = (float)boid->speed,
                      .best = INFINITY,
                      .leg = boid->leg,
                      .state = (uint8_t)boid->state};
    body->offset = pb_body_fit(flock, body,
                               (pb_vector){(float)(boid->x - column - 0.5) * lattice->box.x,
                                           (float)(boid->y - row - 0.5) * lattice->box.y});
    return body->course && boid->state == PB_BOID_MOVING ? join_course(flock, body, error) : PB_OK;
}

static pb_status place_body(pb_flock *flock, uint32_t number, const pb_boid *boid, uint32_t slot,
                            pb_error *error) {
    pb_body body;
    pb_status status = make_body(flock, boid, &body, error);
    if (status != PB_OK) {
        pb_prefix_error(error, "agent %" PRIu32, number);
        return status;
    }
    body.number = number;
    flock->bodies[slot] = flock->resting[number] = body;
    flock->bins[slot] = pb_body_bin(flock, &body);
    flock->slots[number] = slot;
    return PB_OK;
}

pb_status pb_flock_add(pb_flock *flock, const pb_boid *boids, size_t count, pb_error *error) {
    if (!flock || (!boids && count))
        return pb_fail(error, PB_ERR_ARGUMENT, "the flock and agents must not be NULL");
    if (count > PB_MAX_FLOCK_AGENTS - flock->count)
        return pb_fail(error, PB_ERR_LIMIT, "a flock holds at most %" PRIu32 " agents",
                       PB_MAX_FLOCK_AGENTS);
    if (!pb_flock_reserve(flock, flock->count + (uint32_t)count))
        return pb_fail_memory(error);
    uint32_t arrived = 0;
    for (uint32_t i = 0; i < count; i++) {
        pb_status status =
            place_body(flock, flock->count + i, &boids[i], flock->slot_count + i, error);
        if (status != PB_OK)
            return status;
        arrived += boids[i].state == PB_BOID_ARRIVED;
    }
    flock->count += (uint32_t)count;
    flock->slot_count += (uint32_t)count;
    flock->arrived += arrived;
    return PB_OK;
}

static void index_slots(pb_flock *flock) {
    for (uint32_t number = 0; number < flock->count; number++)
        flock->slots[number] = NO_SLOT;
    for (uint32_t slot = 0; slot < flock->slot_count; slot++)
        flock->slots[flock->bodies[slot].number] = slot;
    flock->knows_slots = true;
}

pb_status pb_flock_set(pb_flock *flock, uint32_t number, const pb_boid *boid, pb_error *error) {
    if (!flock || !boid)
        return pb_fail(error, PB_ERR_ARGUMENT, "the flock and agent must not be NULL");
    if (number >= flock->count)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "there is no agent %" PRIu32 "; the flock has %" PRIu32, number,
                       flock->count);
    if (!flock->knows_slots)
        index_slots(flock);
    uint32_t slot = flock->slots[number];
    bool rests = slot == NO_SLOT;
    bool had_arrived =
        (rests ? flock->resting[number].state : flock->bodies[slot].state) == PB_BOID_ARRIVED;
    pb_status status = place_body(flock, number, boid, rests ? flock->slot_count : slot, error);
    if (status != PB_OK)
        return status;
    flock->slot_count += rests;
    flock->arrived = flock->arrived - had_arrived + (boid->state == PB_BOID_ARRIVED);
    return PB_OK;
}

static pb_status run_tick(pb_worker *worker, void *context) {
    pb_flock *flock = context;
    pb_begin_stage(worker, "steering", flock->slot_count);
    pb_status status = pb_flock_bin(worker, flock);
    if (status == PB_OK)
        status = pb_flock_steer(worker, flock);
    flock->ticks += status == PB_OK;
    return status;
}

pb_status pb_flock_tick(pb_engine *engine, pb_flock *flock, pb_error *error) {
    if (!engine || !flock)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine and flock must not be NULL");
    return pb_engine_run(engine, 0, run_tick, flock, error);
}

uint32_t pb_flock_count(const pb_flock *flock) {
    return flock->count;
}

uint32_t pb_flock_arrived(const pb_flock *flock) {
    return flock->arrived;
}

/* A body on a face belongs to its own cell, not the next. */
static double coordinate(uint16_t whole, float offset, float box) {
    double fraction = 0.5 + (double)offset / box;
    return whole + (fraction < 0 ? 0 : fraction > 0.999999 ? 0.999999 : fraction);
}

static pb_boid boid_of(const pb_flock *flock, const pb_body *body) {
    return (pb_boid){.x = coordinate(body->cell.x, body->offset.x, flock->lattice.box.x),
                     .y = coordinate(body->cell.y, body->offset.y, flock->lattice.box.y),
                     .velocity_x = body->velocity.x,
                     .velocity_y = body->velocity.y,
                     .radius = body->radius,
                     .speed = body->speed,
                     .course = body->course,
                     .leg = body->leg,
                     .state = (pb_boid_state)body->state};
}

void pb_flock_visit(const pb_flock *flock,
                    void (*take)(uint32_t number, const pb_boid *boid, void *context),
                    void *context) {
    size_t resting = flock->slot_count < flock->count ? flock->count : 0;
    for (size_t i = 0; i < resting + flock->slot_count; i++) {
        const pb_body *body = i < resting ? &flock->resting[i] : &flock->bodies[i - resting];
        pb_boid boid = boid_of(flock, body);
        take(body->number, &boid, context);
    }
}

static void store_boid(uint32_t number, const pb_boid *boid, void *boids) {
    ((pb_boid *)boids)[number] = *boid;
}

void pb_flock_read(const pb_flock *flock, pb_boid *boids) {
    pb_flock_visit(flock, store_boid, boids);
}
