/* Puts the ends of a mesh's links onto its surface. */
#include "base/array.h"
#include "base/error.h"
#include "mesh/layout.h"

/* Adds the distance that it moves the point by to *moved. */
static bool place_end(const pb_mesh_layout *layout, double snap, pb_point *end, double *moved) {
    pb_mesh_place place;
    if (pb_mesh_view_locate(&layout->view, &layout->floor, *end, snap, &place) != PB_FOUND)
        return false;
    pb_point placed = pb_from_plan(layout->view.up, place.point);
    *moved += sqrt(pb_space_distance_squared(*end, placed));
    *end = placed;
    return true;
}

static pb_status place_link(const pb_mesh_layout *layout, double snap, pb_mesh_link *link,
                            pb_error *error) {
    if (!(link->cost >= 0 && link->cost <= PB_MAX_COORDINATE))
        return pb_fail(error, PB_ERR_ARGUMENT, "its cost is %g; it must be 0 to %g", link->cost,
                       PB_MAX_COORDINATE);
    double moved = 0;
    link->cost += 0.0;
    for (int end = 0; end < 2; end++)
        if (!place_end(layout, snap, end ? &link->to : &link->from, &moved))
            return pb_fail(error, PB_ERR_ARGUMENT, "its %s is not on the mesh, or within %g of it",
                           end ? "end" : "start", pb_snap_distance(layout->view.up, snap));
    return PB_OK;
}

pb_status pb_mesh_add_links(pb_mesh *mesh, const pb_mesh_link *links, size_t count, double snap,
                            size_t *bad, pb_error *error) {
    if (count == 0)
        return PB_OK;
    if (count > PB_MAX_MESH_CORNERS / 4 - mesh->info.links)
        return pb_fail(error, PB_ERR_LIMIT, "a mesh may have %u links", PB_MAX_MESH_CORNERS / 4);
    pb_mesh_layout layout;
    pb_status status = PB_OK;
    if (!pb_mesh_layout_make(mesh, mesh, &layout) ||
        !PB_RESIZE(mesh->links, mesh->info.links + count))
        status = pb_fail_memory(error);
    for (size_t i = 0; status == PB_OK && i < count; i++) {
        pb_mesh_link *link = &mesh->links[mesh->info.links];
        *link = links[*bad = i];
        status = place_link(&layout, snap, link, error);
        mesh->info.links += status == PB_OK;
    }
    pb_mesh_layout_free(&layout);
    return status;
}

/* A link mostly starts at a ledge, which the agent's centre can't get to. So each end moves in by
 * up to twice the radius, and the link costs that much more. */
bool pb_mesh_inherit_links(pb_mesh *shrunk, const pb_mesh *whole, double radius) {
    if (whole->info.links == 0)
        return true;
    pb_mesh_layout layout;
    bool made =
        pb_mesh_layout_make(shrunk, whole, &layout) && PB_RESIZE(shrunk->links, whole->info.links);
    double snap = 2 * radius + pb_mesh_seam_width(whole);
    for (uint32_t i = 0; made && i < whole->info.links; i++) {
        pb_mesh_link *link = &shrunk->links[i];
        *link = whole->links[i];
        if (!place_end(&layout, snap, &link->from, &link->cost) ||
            !place_end(&layout, snap, &link->to, &link->cost))
            link->cost = INFINITY;
    }
    shrunk->info.links = made ? whole->info.links : 0;
    pb_mesh_layout_free(&layout);
    return made;
}
