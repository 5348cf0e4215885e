/* Takes a path from a table's method, leg by leg, and stores it in the form that was asked for. */
#ifndef PB_RUNTIME_PATH_WRITER_H
#define PB_RUNTIME_PATH_WRITER_H

#include "base/compiler.h"
#include "kernels/steps.h"

enum { PB_LEG_ARC = PB_DIRECTIONS }; /* in place of a direction: a link, or an arc of a graph */

typedef enum pb_path_form {
    PB_FORM_SITES, /* every site */
    PB_FORM_TURNS, /* the ends of the path, and of each straight line and arc on it */
    PB_FORM_LEGS,  /* where each leg ends, and its direction; the first few are enough */
} pb_path_form;

typedef struct pb_path_writer {
    pb_path_form form;
    pb_moves moves;
    uint32_t width;
    pb_site at;
    unsigned heading; /* of the last leg; PB_LEG_ARC before the first */
    uint64_t length;  /* the items of the path so far, stored or not */
    size_t capacity;
    pb_site *sites;
    uint8_t *directions; /* for PB_FORM_LEGS */
} pb_path_writer;

static inline void pb_start_path(pb_path_writer *writer, const pb_map_info *map, pb_path_form form,
                                 pb_site from, pb_site *sites, size_t capacity) {
    writer->form = form;
    writer->moves = map->rules.moves;
    writer->width = map->layout.width;
    writer->at = from;
    writer->heading = PB_LEG_ARC;
    writer->length = form != PB_FORM_LEGS;
    writer->capacity = capacity;
    writer->sites = sites;
    writer->directions = NULL;
    if (writer->length && capacity)
        sites[0] = from;
}

/* Whether the method may stop here, and return any weight. */
static inline bool pb_path_is_enough(const pb_path_writer *writer) {
    return writer->form == PB_FORM_LEGS && writer->length >= writer->capacity;
}

/* Whether the path has come to one of the rows or columns of hexes that are shifted. */
static inline bool pb_is_at_shifted_hex(const pb_path_writer *writer) {
    bool by_rows = writer->moves <= PB_MOVES_HEX_EVEN_R;
    bool shifts_odd = writer->moves == PB_MOVES_HEX_ODD_R || writer->moves == PB_MOVES_HEX_ODD_Q;
    return ((by_rows ? writer->at / writer->width : writer->at % writer->width) & 1) == shifts_odd;
}

/* A hex touches only two of the four cells at its diagonals: those towards which it is shifted. */
static inline bool pb_touches_cell(const pb_path_writer *writer, unsigned direction) {
    if (writer->moves < PB_MOVES_HEX_ODD_R || direction < PB_SOUTH_EAST)
        return true;
    bool by_rows = writer->moves <= PB_MOVES_HEX_EVEN_R;
    return ((by_rows ? pb_direction_x(direction) : pb_direction_y(direction)) > 0) ==
           pb_is_at_shifted_hex(writer);
}

/* A straight line across shifted rows or columns of hexes alternates between two directions. This
 * gives both the diagonal that they approach. */
static inline unsigned pb_true_heading(const pb_path_writer *writer, unsigned direction) {
    if (writer->moves < PB_MOVES_HEX_ODD_R || direction >= PB_SOUTH_EAST)
        return direction;
    bool by_rows = writer->moves <= PB_MOVES_HEX_EVEN_R, shifted = pb_is_at_shifted_hex(writer);
    if (by_rows && direction == PB_SOUTH)
        return shifted ? PB_SOUTH_WEST : PB_SOUTH_EAST;
    if (by_rows && direction == PB_NORTH)
        return shifted ? PB_NORTH_WEST : PB_NORTH_EAST;
    if (!by_rows && direction == PB_EAST)
        return shifted ? PB_NORTH_EAST : PB_SOUTH_EAST;
    if (!by_rows && direction == PB_WEST)
        return shifted ? PB_NORTH_WEST : PB_SOUTH_WEST;
    return direction;
}

/* A leg that keeps the last one's heading only moves its end. */
static inline void pb_end_leg(pb_path_writer *writer, unsigned heading, pb_site to) {
    writer->length += heading != writer->heading || heading == PB_LEG_ARC;
    writer->heading = heading;
    writer->at = to;
    if (writer->length > writer->capacity)
        return;
    writer->sites[writer->length - 1] = to;
    if (writer->directions)
        writer->directions[writer->length - 1] = (uint8_t)heading;
}

/* Goes on by `steps` steps in one direction, perhaps none. On hexes, give one at a time. */
PB_SPECIALISED void pb_write_steps(pb_path_writer *writer, unsigned direction, uint32_t steps) {
    uint32_t offset = pb_direction_offset(direction, writer->width);
    pb_site at = writer->at;
    if (writer->form != PB_FORM_SITES) {
        if (steps)
            pb_end_leg(writer,
                       writer->form == PB_FORM_TURNS ? pb_true_heading(writer, direction)
                                                     : direction,
                       at + steps * offset);
        return;
    }
    uint64_t length = writer->length,
             room = length < writer->capacity ? writer->capacity - length : 0;
    uint32_t stored = steps < room ? steps : (uint32_t)room;
    for (uint32_t step = 0; step < stored; step++)
        writer->sites[length + step] = at + (step + 1) * offset;
    writer->at = at + steps * offset;
    writer->length = length + steps;
}

/* Goes on along a link, or an arc of a graph. */
PB_SPECIALISED void pb_write_arc(pb_path_writer *writer, pb_site to) {
    pb_end_leg(writer, PB_LEG_ARC, to);
}

/* Goes on by one move of any kind. A link between cells that touch counts as a step. */
static inline void pb_write_move(pb_path_writer *writer, pb_site to) {
    if (writer->form != PB_FORM_SITES && writer->width) {
        int64_t across = (int64_t)(to % writer->width) - writer->at % writer->width;
        for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
            if (across == pb_direction_x(direction) &&
                to - writer->at == pb_direction_offset(direction, writer->width) &&
                pb_touches_cell(writer, direction)) {
                pb_write_steps(writer, direction, 1);
                return;
            }
        }
    }
    pb_write_arc(writer, to);
}

#endif
