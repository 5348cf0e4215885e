/* Writes version 2 of Polyanya's .mesh, which lists the faces around each vertex in order. */
#include <math.h>

#include "formats/mesh/builder.h"
#include "mesh/mesh.h"

/* A face at one of its vertices. */
typedef struct wedge {
    double angle; /* of the side at which it starts, going counter-clockwise */
    uint32_t face;
    bool after_wall;
} wedge;

/* From 0 to 4, rising with the direction's true angle. */
static double rough_angle(pb_point from, pb_point to) {
    double x = to.x - from.x, y = to.y - from.y, slope = x / (fabs(x) + fabs(y));
    return y < 0 ? 3 + slope : 1 - slope;
}

static int compare_wedges(const void *left, const void *right) {
    const wedge *a = left, *b = right;
    if (a->angle != b->angle)
        return a->angle < b->angle ? -1 : 1;
    return (a->face > b->face) - (a->face < b->face);
}

/* Groups the wedges by vertex. Those of vertex v start at first[v]. */
static void gather_wedges(const pb_mesh *mesh, wedge *wedges, uint32_t *first) {
    for (uint32_t corner = 0; corner < mesh->info.corners; corner++)
        first[mesh->corners[corner] + 2]++;
    for (uint32_t vertex = 0; vertex < mesh->info.vertices; vertex++)
        first[vertex + 2] += first[vertex + 1];
    for (uint32_t face = 0; face < mesh->info.faces; face++)
        for (uint32_t corner = mesh->first_corner[face]; corner < mesh->first_corner[face + 1];
             corner++) {
            uint32_t from = mesh->corners[corner],
                     to = mesh->corners[pb_mesh_next_corner(mesh, face, corner)];
            wedges[first[from + 1]++] =
                (wedge){rough_angle(mesh->vertices[from], mesh->vertices[to]), face,
                        mesh->neighbours[corner] == PB_NO_FACE};
        }
}

static void print_vertex(pb_printer *printer, pb_point at, wedge *wedges, uint32_t count) {
    qsort(wedges, count, sizeof *wedges, compare_wedges);
    uint32_t walls = 0;
    for (uint32_t i = 0; i < count; i++)
        walls += wedges[i].after_wall;
    pb_print_coordinate(printer, "", at.x);
    pb_print_coordinate(printer, " ", at.y);
    pb_print_index(printer, " ", count + walls);
    for (uint32_t i = 0; i < count; i++)
        pb_print_index(printer, wedges[i].after_wall ? " -1 " : " ", wedges[i].face);
    pb_print(printer, "\n");
}

static void print_face(pb_printer *printer, pb_face face) {
    pb_print_index(printer, "", face.corner_count);
    for (uint32_t i = 0; i < face.corner_count; i++)
        pb_print_index(printer, " ", face.vertices[i]);
    for (uint32_t i = 0; i < face.corner_count; i++) {
        uint32_t neighbour = face.neighbours[(i ? i : face.corner_count) - 1];
        pb_print_index(printer, " ", neighbour == PB_NO_FACE ? -1 : (int64_t)neighbour);
    }
    pb_print(printer, "\n");
}

static void print_costs_and_links(pb_printer *printer, const pb_mesh *flat) {
    for (uint32_t face = 0; flat->costs && face < flat->info.faces; face++) {
        pb_print_coordinate(printer, face ? "" : "costs\n", flat->costs[face]);
        pb_print(printer, "\n");
    }
    uint32_t usable = 0;
    for (uint32_t i = 0; i < flat->info.links; i++)
        usable += flat->links[i].cost < INFINITY;
    if (usable)
        pb_printf(printer, "links %u\n", usable);
    for (uint32_t i = 0; i < flat->info.links; i++) {
        pb_mesh_link link = flat->links[i];
        const double values[] = {link.from.x, link.from.y, link.to.x, link.to.y, link.cost};
        for (size_t k = 0; k < 5 && link.cost < INFINITY; k++) {
            pb_print_coordinate(printer, "", values[k]);
            pb_print(printer, k < 4 ? " " : "\n");
        }
    }
}

void pb_print_polyanya(pb_printer *printer, const pb_mesh *flat) {
    const pb_mesh_info *info = &flat->info;
    wedge *wedges = calloc((size_t)info->corners + 1, sizeof *wedges);
    uint32_t *first = calloc((size_t)info->vertices + 2, sizeof *first);
    if (wedges && first) {
        gather_wedges(flat, wedges, first);
        pb_printf(printer, "mesh\n2\n%u %u\n", info->vertices, info->faces);
        for (uint32_t i = 0; i < info->vertices; i++)
            print_vertex(printer, flat->vertices[i], wedges + first[i], first[i + 1] - first[i]);
        for (uint32_t face = 0; face < info->faces; face++)
            print_face(printer, pb_mesh_face(flat, face));
        print_costs_and_links(printer, flat);
    } else {
        printer->status = pb_fail_memory(printer->error);
    }
    free(wedges);
    free(first);
}
