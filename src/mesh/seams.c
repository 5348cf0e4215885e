/* Closes a mesh's seams. Two open edges form one if they run against each other within the seam
 * width. Their ends that are that near are welded, and any other end divides the edge that it lies
 * on, so that both faces come to have the same edges. */
#include "mesh/seams.h"

#include "base/box_tree.h"
#include "base/error.h"
#include "base/list.h"
#include "mesh/mesh.h"

typedef struct open_edge {
    uint32_t face, corner, vertices[2];
    pb_point ends[2]; /* in the plan's axes */
} open_edge;

/* A vertex to put into the edge that starts at a corner. */
typedef struct junction {
    uint32_t corner, vertex;
    double along;
} junction;

typedef struct seam_job {
    const pb_mesh *mesh;
    const bool *walls;
    double width;
    pb_list edges, junctions;
    uint32_t *welded; /* by vertex: a lower one that replaces it, or itself */
    bool found;
} seam_job;

static uint32_t welded_vertex(const seam_job *job, uint32_t vertex) {
    while (job->welded[vertex] != vertex)
        vertex = job->welded[vertex] = job->welded[job->welded[vertex]];
    return vertex;
}

static bool list_open_edges(seam_job *job) {
    const pb_mesh *mesh = job->mesh;
    for (uint32_t face = 0, corner = 0; face < mesh->info.faces; face++)
        for (; corner < mesh->first_corner[face + 1]; corner++) {
            if (mesh->neighbours[corner] != PB_NO_FACE || (job->walls && job->walls[corner]))
                continue;
            open_edge *edge = pb_list_extend(&job->edges, 1, sizeof *edge);
            if (!edge)
                return false;
            uint32_t from = mesh->corners[corner];
            uint32_t to = mesh->corners[pb_mesh_next_corner(mesh, face, corner)];
            *edge = (open_edge){face,
                                corner,
                                {from, to},
                                {pb_mesh_plan_vertex(mesh, from), pb_mesh_plan_vertex(mesh, to)}};
        }
    return true;
}

static pb_xy_box edge_box(const void *items, size_t index) {
    const open_edge *edge = (const open_edge *)items + index;
    return pb_xy_box_around(pb_xy_of(edge->ends[0]), pb_xy_of(edge->ends[1]), 0);
}

static double edge_length(const open_edge *edge) {
    return sqrt(pb_space_distance_squared(edge->ends[0], edge->ends[1]));
}

/* How far along the edge's line a point is. */
static double along_edge(const open_edge *edge, pb_point point) {
    pb_point a = edge->ends[0], b = edge->ends[1];
    return ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y) +
            (point.z - a.z) * (b.z - a.z)) /
           edge_length(edge);
}

static bool touches(const seam_job *job, const open_edge *edge, pb_point point) {
    pb_point nearest =
        pb_point_between(edge->ends[0], edge->ends[1], along_edge(edge, point) / edge_length(edge));
    return pb_space_distance_squared(nearest, point) <= job->width * job->width;
}

/* At each end of their overlap, one edge must end on the other. */
static bool form_seam(const seam_job *job, const open_edge *edge, const open_edge *other) {
    double from = fmax(0, along_edge(edge, other->ends[1]));
    double to = fmin(edge_length(edge), along_edge(edge, other->ends[0]));
    return edge->face != other->face && to - from > 2 * job->width &&
           (touches(job, edge, other->ends[1]) || touches(job, other, edge->ends[0])) &&
           (touches(job, edge, other->ends[0]) || touches(job, other, edge->ends[1]));
}

/* Gives an edge the ends of the other edge of its seam. */
static bool take_ends(seam_job *job, const open_edge *edge, const open_edge *other) {
    job->found = true;
    for (unsigned end = 0; end < 2; end++) {
        pb_point point = other->ends[end];
        double along = along_edge(edge, point);
        if (pb_space_distance_squared(point, edge->ends[!end]) <= 2 * job->width * job->width) {
            uint32_t one = welded_vertex(job, other->vertices[end]);
            uint32_t two = welded_vertex(job, edge->vertices[!end]);
            job->welded[one > two ? one : two] = one > two ? two : one;
        } else if (along > 0 && along < edge_length(edge)) {
            junction *added = pb_list_extend(&job->junctions, 1, sizeof *added);
            if (!added)
                return false;
            *added = (junction){edge->corner, other->vertices[end], along};
        }
    }
    return true;
}

static bool find_seams(seam_job *job) {
    const open_edge *edges = job->edges.items;
    pb_box_tree tree;
    bool has_room = pb_box_tree_build(&tree, edges, job->edges.count, edge_box);
    for (uint32_t i = 0; has_room && i < job->edges.count; i++) {
        pb_box_walk walk = pb_walk_segment(&tree, pb_xy_of(edges[i].ends[0]),
                                           pb_xy_of(edges[i].ends[1]), job->width);
        for (uint32_t other; has_room && pb_walk_next(&walk, &other);)
            if (other > i && form_seam(job, &edges[i], &edges[other]))
                has_room = take_ends(job, &edges[i], &edges[other]) &&
                           take_ends(job, &edges[other], &edges[i]);
    }
    free(tree.nodes);
    return has_room;
}

static int compare_junctions(const void *left, const void *right) {
    const junction *a = left, *b = right;
    if (a->corner != b->corner)
        return a->corner < b->corner ? -1 : 1;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Lists each face's corners with its junctions, and says which of the new edges are walls. */
static void list_faces(const seam_job *job, uint32_t *sizes, uint32_t *corners, bool *walls) {
    const pb_mesh *mesh = job->mesh;
    const junction *junctions = job->junctions.items;
    size_t next = 0;
    for (uint32_t face = 0, corner = 0; face < mesh->info.faces; face++) {
        uint32_t size = 0;
        for (; corner < mesh->first_corner[face + 1]; corner++)
            for (uint32_t vertex = mesh->corners[corner];; vertex = junctions[next++].vertex) {
                vertex = welded_vertex(job, vertex);
                if (size == 0 || corners[size - 1] != vertex)
                    corners[size++] = vertex;
                walls[size - 1] = job->walls && job->walls[corner];
                if (next == job->junctions.count || junctions[next].corner != corner)
                    break;
            }
        sizes[face] = size - (corners[size - 1] == corners[0]);
        corners += sizes[face];
        walls += sizes[face];
    }
}

static pb_status make_joined(const seam_job *job, pb_mesh **joined, pb_error *error) {
    const pb_mesh *mesh = job->mesh;
    size_t most = mesh->info.corners + job->junctions.count;
    uint32_t *sizes = calloc(mesh->info.faces + most, sizeof *sizes);
    bool *walls = calloc(most, sizeof *walls);
    pb_status status = sizes && walls ? PB_OK : pb_fail_memory(error);
    if (sizes && walls) {
        if (job->junctions.count)
            qsort(job->junctions.items, job->junctions.count, sizeof(junction), compare_junctions);
        list_faces(job, sizes, sizes + mesh->info.faces, walls);
        pb_mesh_source source = {.size = sizeof source,
                                 .up = mesh->info.up,
                                 .vertex_count = mesh->info.vertices,
                                 .face_count = mesh->info.faces,
                                 .vertices = mesh->vertices,
                                 .corners = sizes + mesh->info.faces,
                                 .face_sizes = sizes,
                                 .first_number = 1,
                                 .face_costs = mesh->costs};
        status = pb_mesh_create(&source, joined, error);
    }
    if (status == PB_OK && job->walls && !pb_mesh_add_walls(*joined, walls)) {
        pb_mesh_destroy(*joined);
        *joined = NULL;
        status = pb_fail_memory(error);
    }
    free(sizes);
    free(walls);
    return status;
}

pb_status pb_mesh_close_seams(const pb_mesh *mesh, const bool *walls, pb_mesh **joined,
                              pb_error *error) {
    *joined = NULL;
    seam_job job = {.mesh = mesh,
                    .walls = walls,
                    .width = pb_mesh_seam_width(mesh),
                    .welded = calloc((size_t)mesh->info.vertices + 1, sizeof *job.welded)};
    for (uint32_t vertex = 0; job.welded && vertex < mesh->info.vertices; vertex++)
        job.welded[vertex] = vertex;
    pb_status status = PB_OK;
    if (!job.welded || !list_open_edges(&job) || !find_seams(&job))
        status = pb_fail_memory(error);
    else if (job.found)
        status = make_joined(&job, joined, error);
    free(job.welded);
    free(job.edges.items);
    free(job.junctions.items);
    return status;
}
