/* What floors and headings share. */
#ifndef PB_MAP_LAYERS_LAYERS_H
#define PB_MAP_LAYERS_LAYERS_H

#include <pathbake/rules.h>

#include "kernels/steps.h"

/* Repeats a grid's layout, with `gap` rows of wall after each layer. Returns PB_ERR_LIMIT. */
pb_status pb_stack_layers(pb_layout *layout, uint32_t layers, uint8_t gap, pb_error *error);
pb_status pb_stack_floors(pb_layout *layout, uint32_t floors, pb_error *error);

/* Whether a site lies between two layers, where it has no place. */
static inline bool pb_site_is_in_gap(const pb_layout *layout, pb_site site) {
    return layout->layers && pb_site_cell(layout, site) >= layout->width * pb_layer_height(layout);
}

/* What each floor between a site and a goal adds to the measure of nearness: more than any distance
 * on one floor, squared. */
static inline double pb_floor_gap(const pb_layout *layout, const pb_rules *rules) {
    double span = layout->width + pb_layer_height(layout) * pb_step_length(rules, PB_STEP_DOWN);
    return span * span;
}

typedef struct pb_cell_text {
    char text[40];
} pb_cell_text;

/* For messages: "x,y", and ",floor" on a map that has those. */
pb_cell_text pb_name_cell(const pb_layout *layout, pb_site site);

/* PB_OK on a map without layers, and else PB_ERR_ARGUMENT: `work` "can't take" its layers. */
pb_status pb_refuse_layers(const pb_layout *layout, const char *work, pb_error *error);

#endif
