/* Every header and name that a released manual, example or Python package has shown. Programs rely
 * on these, so this must build against the shared library for good. Add to it at each release. */
#include <pathbake/array_file.h>
#include <pathbake/bake.h>
#include <pathbake/bake_crew.h>
#include <pathbake/blockers.h>
#include <pathbake/chase.h>
#include <pathbake/crowd.h>
#include <pathbake/curve.h>
#include <pathbake/draw.h>
#include <pathbake/drawing.h>
#include <pathbake/engine.h>
#include <pathbake/field.h>
#include <pathbake/flock.h>
#include <pathbake/flood.h>
#include <pathbake/flood_repair.h>
#include <pathbake/flow.h>
#include <pathbake/generate.h>
#include <pathbake/hybrid.h>
#include <pathbake/map.h>
#include <pathbake/map_arrays.h>
#include <pathbake/map_edit.h>
#include <pathbake/map_file.h>
#include <pathbake/map_write.h>
#include <pathbake/matrix.h>
#include <pathbake/mesh.h>
#include <pathbake/mesh_bake.h>
#include <pathbake/mesh_build.h>
#include <pathbake/mesh_file.h>
#include <pathbake/mesh_graph.h>
#include <pathbake/mesh_table.h>
#include <pathbake/particle_simulation.h>
#include <pathbake/particles.h>
#include <pathbake/path_repair.h>
#include <pathbake/pathbake.h>
#include <pathbake/placement.h>
#include <pathbake/point.h>
#include <pathbake/query.h>
#include <pathbake/query_file.h>
#include <pathbake/reading.h>
#include <pathbake/route.h>
#include <pathbake/route_file.h>
#include <pathbake/rules.h>
#include <pathbake/runtime.h>
#include <pathbake/seed_file.h>
#include <pathbake/simulate.h>
#include <pathbake/solver.h>
#include <pathbake/states.h>
#include <pathbake/status.h>
#include <pathbake/sweep.h>
#include <pathbake/sweep_crew.h>
#include <pathbake/trek.h>
#include <pathbake/verify.h>
#include <pathbake/world.h>
#include <pathbake/world_file.h>

#define F(name) (void (*)(void)) pb_##name,
#define T(name) sizeof(pb_##name *),
#define C(name) (size_t)(PB_##name),

/* clang-format off */
void (*const released_functions[])(void) = {
    F(add_successor) F(advance) F(algorithm_name) F(algorithm_parse) F(algorithm_refusal)
    F(bake_file) F(bake_free) F(bake_memory) F(bake_shard) F(begin_stage) F(cell_site)
    F(chase_move_goal) F(chase_relax) F(chase_step) F(course_from_flood) F(course_from_path)
    F(drawing_add_world) F(emitter_join) F(emitter_move) F(engine_cancel) F(engine_create)
    F(engine_destroy) F(engine_isa) F(engine_resume) F(engine_run) F(engine_threads) F(engine_trim)
    F(estimate_bake) F(field_add) F(field_compute) F(field_create) F(field_destroy) F(field_move)
    F(field_remove) F(field_values) F(flock_add) F(flock_arrived) F(flock_count) F(flock_create)
    F(flock_read) F(flock_set) F(flock_tick) F(flood_advance) F(flood_costs) F(flood_create)
    F(flood_destroy) F(flood_memory) F(flood_repair) F(flood_run) F(flood_run_many) F(flood_start)
    F(flood_start_fleeing) F(flow_directions) F(flow_labels) F(flow_next) F(flow_path)
    F(follower_create) F(follower_step) F(for) F(fork) F(generate) F(is_world_file) F(listener_join)
    F(loss_text) F(map_arcs) F(map_costs) F(map_describe) F(map_destroy) F(map_edit)
    F(map_from_arcs) F(map_from_costs) F(map_from_symbols) F(map_from_table) F(map_from_world)
    F(map_layout) F(map_read) F(map_read_noted) F(map_write) F(matrix_fill) F(matrix_measure)
    F(matrix_options_default) F(matrix_write) F(merge_shards) F(mesh_from_grid) F(mesh_from_world)
    F(mesh_graph) F(mesh_read) F(mesh_shrink) F(mesh_table_open) F(mesh_table_path) F(mesh_write)
    F(metres_site) F(outcome_name) F(particle_options_default) F(particles_advance)
    F(particles_create) F(particles_create_on_network) F(picture_add_arrows) F(picture_add_path)
    F(picture_add_values) F(picture_create) F(picture_destroy) F(picture_save) F(place_axes)
    F(place_outcome) F(point_site) F(query_reader_close) F(query_reader_open) F(query_reader_read)
    F(reading_destroy) F(reading_fact) F(reading_node_name) F(reading_warning) F(router_from_world)
    F(scratch) F(simulate_particles) F(site_metres) F(site_point) F(site_x) F(site_y) F(sites_free)
    F(sites_read) F(sites_with_symbols) F(solve) F(solve_file) F(solve_goals) F(solve_states)
    F(solver_copy_paths) F(solver_describe) F(solver_destroy) F(solver_detail) F(solver_from_map)
    F(solver_from_table) F(solver_options_default) F(solver_path) F(solver_update)
    F(sources_to_cells) F(state_options_default) F(state_solver_create) F(state_solver_destroy)
    F(state_solver_path) F(sweep_run) F(table_close) F(table_cost) F(table_describe) F(table_layout)
    F(table_next) F(table_open) F(table_open_memory) F(table_path) F(table_paths) F(table_reach)
    F(table_verify) F(trek_create) F(trekker_create) F(trekker_search) F(version) F(world_area_at)
    F(world_create) F(world_is_walkable) F(world_read) F(world_write)
};

const size_t released_types[] = {
    T(answer) T(arc) T(bake_estimate) T(bake_options) T(boid) T(course) T(edit) T(engine)
    T(engine_options) T(error) T(fact) T(field) T(field_options) T(flock) T(flood) T(flood_options)
    T(goals_query) T(layout) T(map) T(map_info) T(map_options) T(matrix_options) T(matrix_report)
    T(mesh_table) T(outcome) T(particle_options) T(picture) T(place) T(placement) T(point)
    T(progress) T(progress_fn) T(query) T(query_row) T(read_options) T(rules) T(seed) T(site)
    T(solve_report) T(solver) T(solver_info) T(solver_options) T(source) T(state_options)
    T(state_path) T(state_query) T(state_solver) T(status) T(successors) T(table) T(table_info)
    T(trek_options) T(trek_query) T(trek_result) T(verify_options) T(verify_report) T(worker)
    T(write_options) T(write_report)
};

const size_t released_constants[] = {
    C(DTYPE_U16) C(ERR_ARGUMENT) C(ERR_DAMAGED) C(ERR_LIMIT) C(ERR_MEMORY) C(FOUND) C(NO_SITE) C(OK)
    C(OVER_BUDGET) C(TABLE_IN_METRES) C(TABLE_UNCHECKED) C(VERSION)
};
/* clang-format on */

int main(void) {
    return strcmp(pb_version(), PB_VERSION) != 0;
}
