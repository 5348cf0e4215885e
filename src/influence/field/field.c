/* Makes influence fields, and adds, moves and removes their sources. */
#include "influence/field/field.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/pages.h"
#include "base/sized.h"
#include "map/layers/layers.h"

static size_t value_bytes(uint32_t sites) {
    return ((size_t)sites + PB_STAMP_SLACK) * sizeof(double);
}

static void release(pb_field *field) {
    pb_pages_free(field->values, value_bytes(field->plane.sites));
    pb_pages_free(field->slots, field->slot_capacity * sizeof *field->slots);
    pb_plane_free(&field->plane);
}

static pb_status reserve_slots(pb_field *field, size_t capacity, pb_error *error) {
    pb_field_slot *slots = pb_pages_alloc(capacity * sizeof *slots);
    if (!slots)
        return pb_fail_memory(error);
    if (field->slots)
        memcpy(slots, field->slots, field->slot_count * sizeof *slots);
    pb_pages_free(field->slots, field->slot_capacity * sizeof *slots);
    field->slots = slots;
    field->slot_capacity = capacity;
    return PB_OK;
}

/* Shapes a batch of stamps before placing any: shorter chains of latency overlap better. */
static pb_status fill_slots(pb_field *field, const pb_source *sources, size_t count,
                            pb_error *error) {
    enum { BATCH = 128 };
    pb_status status = reserve_slots(field, count, error);
    if (status != PB_OK)
        return status;
    pb_field_slot *slots = field->slots;
    for (size_t first = 0; first < count; first += BATCH) {
        size_t end = count - first < BATCH ? count : first + BATCH;
        for (size_t i = first; i < end; i++) {
            status =
                pb_stamp_shape(&field->scale, field->load, &sources[i], &slots[i].stamp, error);
            if (status != PB_OK) {
                pb_prefix_error(error, "source %zu", i);
                return status;
            }
            field->load += fabs(slots[i].stamp.peak);
        }
        for (size_t i = first; i < end; i++)
            slots[i].box =
                pb_plane_place(&field->plane, sources[i].x, sources[i].y, &slots[i].stamp);
    }
    field->slot_count = field->sources = count;
    return PB_OK;
}

static pb_status make_room_for_values(pb_field *field, bool as_floats, pb_error *error) {
    if (as_floats && (field->load > FLT_MAX || field->scale.threshold < FLT_MIN))
        return pb_fail(error, PB_ERR_LIMIT,
                       "the amplitudes' sum or the threshold is outside the range of a float");
    if (as_floats)
        return PB_OK;
    field->values = pb_pages_alloc(value_bytes(field->plane.sites));
    return field->values ? PB_OK : pb_fail_memory(error);
}

/* Sums into `floats`, or else into values of the field's own. Release the field also on failure. */
static pb_status build(pb_field *field, pb_engine *engine, const pb_map *map,
                       const pb_source *sources, size_t count, const pb_field_options *options,
                       float *floats, pb_error *error) {
    *field = (pb_field){.first_free = SIZE_MAX};
    pb_status status = pb_refuse_layers(pb_map_layout(map), "a field", error);
    if (status == PB_OK)
        status = pb_field_scale_choose(options, sources, count, &field->scale, error);
    if (status != PB_OK)
        return status;
    size_t limit = pb_engine_max_memory(engine) ? pb_engine_max_memory(engine) : SIZE_MAX;
    size_t held = pb_plane_bytes(map) + count * sizeof *field->slots +
                  (floats ? 0 : value_bytes(pb_map_layout(map)->sites));
    if (held > limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "the field needs over %zu bytes, and the memory limit is %zu", held, limit);
    status = pb_plane_init(&field->plane, map, pb_engine_isa(engine), error);
    if (status == PB_OK)
        status = fill_slots(field, sources, count, error);
    if (status == PB_OK)
        status = make_room_for_values(field, floats != NULL, error);
    return status == PB_OK ? pb_field_sum(engine, field, floats, limit - held, error) : status;
}

pb_status pb_field_create(pb_engine *engine, const pb_map *map, const pb_source *sources,
                          size_t count, const pb_field_options *options, pb_field **field,
                          pb_error *error) {
    *field = malloc(sizeof **field);
    if (!*field)
        return pb_fail_memory(error);
    pb_status status = build(*field, engine, map, sources, count, options, NULL, error);
    if (status != PB_OK) {
        pb_field_destroy(*field);
        *field = NULL;
    }
    return status;
}

pb_status pb_field_compute(pb_engine *engine, const pb_map *map, const pb_source *sources,
                           size_t count, const pb_field_options *options, float *values,
                           pb_error *error) {
    if (!values)
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no array for the field's values");
    pb_field field;
    pb_status status = build(&field, engine, map, sources, count, options, values, error);
    release(&field);
    return status;
}

void pb_field_destroy(pb_field *field) {
    if (field)
        release(field);
    free(field);
}

const double *pb_field_values(const pb_field *field) {
    return field->values;
}

/* Adds a source's terms to the values, or with a `sign` of -1 takes exactly those away. */
static void apply(pb_field *field, const pb_field_slot *slot, double sign) {
    pb_stamp stamp = slot->stamp;
    stamp.peak *= sign;
    pb_plane_add(&field->plane, &stamp, field->scale.capacity, slot->box, field->values);
}

static pb_status take_slot(pb_field *field, size_t *id, pb_error *error) {
    if (field->first_free != SIZE_MAX) {
        *id = field->first_free;
        field->first_free = field->slots[*id].next_free;
        return PB_OK;
    }
    if (field->slot_count == field->slot_capacity) {
        pb_status status = reserve_slots(field, 2 * field->slot_capacity + 64, error);
        if (status != PB_OK)
            return status;
    }
    *id = field->slot_count++;
    return PB_OK;
}

pb_status pb_field_add(pb_field *field, const pb_source *source, size_t *id, pb_error *error) {
    pb_stamp stamp;
    size_t taken;
    pb_status status = pb_source_check(source, error);
    if (status == PB_OK)
        status = pb_stamp_shape(&field->scale, field->load, source, &stamp, error);
    if (status == PB_OK)
        status = take_slot(field, &taken, error);
    if (status != PB_OK)
        return status;
    pb_field_slot *slot = &field->slots[taken];
    slot->stamp = stamp;
    slot->box = pb_plane_place(&field->plane, source->x, source->y, &slot->stamp);
    field->load += fabs(stamp.peak);
    field->sources++;
    apply(field, slot, 1);
    if (id)
        *id = taken;
    return PB_OK;
}

static pb_status check_id(const pb_field *field, size_t id, pb_error *error) {
    if (id >= field->slot_count)
        return pb_fail(error, PB_ERR_ARGUMENT, "there is no source %zu; they count from 0", id);
    if (isnan(field->slots[id].stamp.peak))
        return pb_fail(error, PB_ERR_ARGUMENT, "source %zu has been removed", id);
    return PB_OK;
}

pb_status pb_field_move(pb_field *field, size_t id, double x, double y, pb_error *error) {
    pb_status status = check_id(field, id, error);
    if (status == PB_OK)
        status = pb_source_check(&(pb_source){.x = x, .y = y, .sigma = 1}, error);
    if (status != PB_OK)
        return status;
    pb_field_slot *slot = &field->slots[id];
    apply(field, slot, -1);
    slot->box = pb_plane_place(&field->plane, x, y, &slot->stamp);
    apply(field, slot, 1);
    return PB_OK;
}

pb_status pb_field_remove(pb_field *field, size_t id, pb_error *error) {
    pb_status status = check_id(field, id, error);
    if (status != PB_OK)
        return status;
    pb_field_slot *slot = &field->slots[id];
    apply(field, slot, -1);
    field->load -= fabs(slot->stamp.peak);
    field->sources--;
    slot->stamp.peak = NAN;
    slot->next_free = field->first_free;
    field->first_free = id;
    return PB_OK;
}

void pb_field_describe(const pb_field *field, pb_field_info *info) {
    pb_field_info own = {.size = sizeof own,
                         .sources = field->sources,
                         .threshold = field->scale.threshold,
                         .capacity = field->scale.capacity,
                         .resolution = field->scale.resolution,
                         .minimum = field->values[0],
                         .maximum = field->values[0]};
    for (size_t site = 0; site < field->plane.sites; site++) {
        double value = field->values[site];
        own.minimum = value < own.minimum ? value : own.minimum;
        own.maximum = value > own.maximum ? value : own.maximum;
        own.attracting += value <= -own.threshold;
        own.repelling += value >= own.threshold;
    }
    pb_copy_sized(info, &own);
}
