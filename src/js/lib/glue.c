/* Reads and fills the structs that may grow, so that the JavaScript need not know their offsets. */
#include <pathbake/live.h>

size_t pb_js_table_size(void) {
    return sizeof(pb_table);
}

size_t pb_js_cursor_size(void) {
    return sizeof(pb_cursor);
}

pb_moves pb_js_table_moves(const pb_table *table) {
    pb_map_info info = {.size = sizeof info};
    pb_table_describe(table, NULL, &info);
    return info.rules.moves;
}

/* In the order that layout.ts reads them. */
void pb_js_read_layout(const pb_layout *layout, uint32_t *fields) {
    *fields++ = layout->kind == PB_MAP_GRID;
    *fields++ = layout->sites;
    *fields++ = layout->width;
    *fields++ = pb_layer_height(layout);
    *fields++ = layout->layers ? layout->layers : 1;
    *fields++ = layout->layer_gap;
    *fields = layout->compass;
}

pb_status pb_js_live_from_costs(uint32_t width, uint32_t height, uint32_t floors,
                                const double *costs, pb_moves moves, pb_corners corners,
                                pb_step_cost step_cost, uint32_t agent_size, double diagonal,
                                double aspect, const pb_query *forbidden, size_t forbidden_count,
                                pb_live **live, pb_error *error) {
    pb_live_options options;
    pb_live_options_default(&options, sizeof options);
    options.floors = floors > 1 ? floors : 0;
    options.rules.moves = moves;
    options.rules.corners = corners;
    options.rules.step_cost = step_cost;
    options.rules.agent_size = agent_size;
    options.rules.diagonal = diagonal;
    options.rules.aspect = aspect;
    options.forbidden = forbidden;
    options.forbidden_count = forbidden_count;
    return pb_live_from_costs(width, height, costs, &options, live, error);
}
