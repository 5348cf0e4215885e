/* Shrinks a mesh by cutting a band away around each wall. The band is followed from piece to piece,
 * starting at the wall, so it never touches a floor above or below. */
#include "mesh/erode.h"

#include <stdlib.h>

#include "mesh/serial.h"
#include "mesh/subdivision.h"

/* A band's ends are rounded by the same directions for every wall, so that where two walls meet,
 * their cuts coincide. */
enum { DIRECTIONS = 16, BAND_SIDES = DIRECTIONS + 2, WALLS_PER_CHECK = 16 };
static const double QUARTER_TURN[DIRECTIONS / 4][2] = {{1, 0},
                                                       {0.9238795325112867, 0.3826834323650898},
                                                       {0.7071067811865476, 0.7071067811865476},
                                                       {0.3826834323650898, 0.9238795325112867}};

typedef struct wall {
    pb_point from, to;
    uint32_t edge; /* that starts at `from`, however it has been divided */
} wall;

typedef struct erosion {
    pb_subdivision pieces;
    double reach;
    wall *walls;
    uint32_t wall_count, removed_count;
    pb_half_plane band[BAND_SIDES];
    uint32_t *found; /* the pieces that the band touches */
    size_t found_room;
} erosion;

static pb_half_plane band_side(const wall *around, double x, double y, double reach) {
    pb_half_plane plane = {x, y, 0};
    plane.limit =
        reach + fmax(pb_outside_by(plane, around->from), pb_outside_by(plane, around->to));
    return plane;
}

static void shape_band(erosion *job, const wall *around) {
    double length = sqrt(pb_plan_distance_squared(around->from, around->to));
    double x = (around->to.x - around->from.x) / length,
           y = (around->to.y - around->from.y) / length;
    job->band[0] = band_side(around, -y, x, job->reach);
    job->band[1] = band_side(around, y, -x, job->reach);
    for (unsigned i = 0; i < DIRECTIONS / 4; i++) {
        pb_half_plane *four = &job->band[2 + 4 * i];
        x = QUARTER_TURN[i][0];
        y = QUARTER_TURN[i][1];
        four[0] = band_side(around, x, y, job->reach);
        four[1] = band_side(around, -y, x, job->reach);
        four[2] = band_side(around, -x, -y, job->reach);
        four[3] = band_side(around, y, -x, job->reach);
    }
}

/* Narrows the span, in shares of the way from a to b, to what lies in the half plane. */
static void clip_span(pb_half_plane plane, pb_point a, pb_point b, double span[2]) {
    double before = pb_outside_by(plane, a), after = pb_outside_by(plane, b);
    if (before > 0 && after > 0)
        span[1] = -1;
    else if (before > 0)
        span[0] = fmax(span[0], before / (before - after));
    else if (after > 0)
        span[1] = fmin(span[1], before / (before - after));
}

/* Whether any of an edge lies within the band. */
static bool band_meets(const erosion *job, uint32_t edge) {
    pb_point from = job->pieces.edges[edge].start, to = pb_piece_edge_end(&job->pieces, edge);
    double span[2] = {0, 1};
    for (unsigned side = 0; side < BAND_SIDES && span[0] <= span[1]; side++) {
        pb_half_plane plane = job->band[side];
        plane.limit -= job->pieces.tolerance;
        clip_span(plane, from, to, span);
    }
    return span[0] <= span[1];
}

/* Lists the pieces that the band of wall number `mark` touches, and returns how many. */
static uint32_t find_pieces(erosion *job, uint32_t first, uint32_t mark) {
    const pb_piece_edge *edges = job->pieces.edges;
    pb_piece *pieces = job->pieces.pieces;
    uint32_t count = 1;
    job->found[0] = first;
    pieces[first].mark = mark;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t edge = pieces[job->found[at]].edge;
        do {
            uint32_t twin = edges[edge].twin;
            if (twin == PB_NO_EDGE || pieces[edges[twin].piece].mark == mark ||
                !band_meets(job, edge))
                continue;
            pieces[job->found[count++] = edges[twin].piece].mark = mark;
        } while ((edge = edges[edge].next) != pieces[job->found[at]].edge);
    }
    return count;
}

/* Whether the band's own part of one of its sides' borders runs through a piece. Cutting along
 * the others too would only make more pieces. */
static bool side_crosses(const erosion *job, unsigned side, uint32_t piece) {
    const pb_subdivision *pieces = &job->pieces;
    pb_point chord[2];
    unsigned ends = 0;
    uint32_t edge = pieces->pieces[piece].edge;
    do {
        pb_point from = pieces->edges[edge].start, to = pb_piece_edge_end(pieces, edge);
        double before = pb_outside_by(job->band[side], from);
        double after = pb_outside_by(job->band[side], to);
        if ((before > 0) == (after > 0))
            continue;
        chord[before > 0] = pb_point_between(from, to, before / (before - after));
        ends |= 1u << (before > 0);
    } while ((edge = pieces->edges[edge].next) != pieces->pieces[piece].edge);
    if (ends != 3)
        return false;
    double span[2] = {0, 1};
    for (unsigned other = 0; other < BAND_SIDES && span[0] <= span[1]; other++) {
        pb_half_plane plane = job->band[other];
        plane.limit += pieces->tolerance / 2;
        clip_span(plane, chord[0], chord[1], span);
    }
    return span[0] <= span[1];
}

static bool remove_band(erosion *job, uint32_t piece) {
    bool inside = true;
    for (int all_sides = 0; all_sides < 2; all_sides++)
        for (unsigned side = 0; side < BAND_SIDES && inside; side++)
            if ((all_sides || side_crosses(job, side, piece)) &&
                !pb_subdivision_cut(&job->pieces, piece, job->band[side], &inside))
                return false;
    job->pieces.pieces[piece].removed = inside;
    job->removed_count += inside;
    return true;
}

static pb_status erode_walls(pb_worker *worker, void *context) {
    erosion *job = context;
    pb_serial_stage(worker, "shrinking", job->wall_count);
    for (uint32_t index = 0;
         index < job->wall_count && job->removed_count < job->pieces.piece_count; index++) {
        if (job->found_room < job->pieces.piece_count) {
            job->found_room = 2 * (size_t)job->pieces.piece_count;
            free(job->found);
            if (!(job->found = malloc(job->found_room * sizeof *job->found)))
                return PB_ERR_MEMORY;
        }
        const wall *at = &job->walls[index];
        shape_band(job, at);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the job holds the walls
        uint32_t count = find_pieces(job, job->pieces.edges[at->edge].piece, index + 1);
        for (uint32_t i = 0; i < count; i++)
            if (!job->pieces.pieces[job->found[i]].removed && !remove_band(job, job->found[i]))
                return PB_ERR_MEMORY;
        pb_status status =
            index % WALLS_PER_CHECK ? PB_OK : pb_serial_advance(worker, WALLS_PER_CHECK);
        if (status != PB_OK)
            return status;
    }
    return PB_OK;
}

static bool list_walls(erosion *job) {
    const pb_subdivision *pieces = &job->pieces;
    job->walls = calloc(pieces->edge_count + 1, sizeof *job->walls);
    for (uint32_t edge = 0; job->walls && edge < pieces->edge_count; edge++)
        if (pieces->edges[edge].twin == PB_NO_EDGE)
            job->walls[job->wall_count++] =
                (wall){pieces->edges[edge].start, pb_piece_edge_end(pieces, edge), edge};
    return job->walls != NULL;
}

pb_status pb_check_agent_radius(double radius, pb_error *error) {
    if (radius >= 0 && radius <= PB_MAX_COORDINATE)
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "the radius must be from 0 to %g, not %g",
                   PB_MAX_COORDINATE, radius);
}

pb_status pb_mesh_erode(pb_engine *engine, const pb_mesh *mesh, double radius, pb_mesh **eroded,
                        pb_error *error) {
    *eroded = NULL;
    pb_status status;
    /* Far above rounding, so that the shortest edges still have a direction. */
    pb_point low = mesh->info.low, high = mesh->info.high;
    pb_point size = {high.x - low.x, high.y - low.y, high.z - low.z};
    double tolerance = fmax(0x1p10 * pb_mesh_tolerance(&(pb_mesh_view){.high = size}),
                            0x1p4 * pb_mesh_tolerance(&(pb_mesh_view){.low = low, .high = high}));
    erosion job = {.reach = fmax(radius, 4 * tolerance)};
    if (pb_subdivision_start(&job.pieces, mesh, tolerance) && list_walls(&job))
        status = pb_run_serial(engine, erode_walls, &job, error);
    else
        status = pb_fail_memory(error);
    if (status == PB_OK) {
        status = pb_subdivision_to_mesh(&job.pieces, mesh->info.up, eroded, error);
        if (status != PB_OK)
            pb_prefix_error(error, "cannot shrink the mesh by %g", radius);
    }
    pb_subdivision_free(&job.pieces);
    free(job.walls);
    free(job.found);
    return status;
}
