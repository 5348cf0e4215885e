/* Chooses a picture's scale and size, and places sites in it. */
#include "draw/frame.h"

#include <math.h>
#include <pathbake/draw.h>
#include <pathbake/query_file.h>

#include "base/error.h"
#include "draw/mesh_floor.h"

enum { USUAL_SIDE = 1280, LARGEST_CHOSEN_SIDE = 4096, LARGEST_CELL = 48, LEAST_HEX = 4 };

/* These measure the map in its own units, and set what the frame knows before it has a scale. */

static pb_pixel measure_hexes(pb_frame *frame) {
    const pb_layout *layout = &frame->map->layout;
    pb_moves moves = frame->map->rules.moves;
    frame->tiling = PB_HEXES;
    frame->margin = 4;
    frame->in_columns = moves == PB_MOVES_HEX_ODD_Q || moves == PB_MOVES_HEX_EVEN_Q;
    frame->shifted_parity = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    double along = (frame->in_columns ? layout->height : layout->width) + 0.5;
    double lines = frame->in_columns ? layout->width : layout->height;
    double across = (lines - 1) * PB_HEX_PITCH + 2 * PB_HEX_RADIUS;
    return frame->in_columns ? (pb_pixel){across, along} : (pb_pixel){along, across};
}

static pb_pixel measure_nodes(pb_frame *frame) {
    const double *xy = frame->map->coordinates;
    pb_pixel least = {xy[0], xy[1]}, most = least;
    for (size_t node = 1; node < frame->map->layout.sites; node++) {
        least = (pb_pixel){fmin(least.x, xy[2 * node]), fmin(least.y, xy[2 * node + 1])};
        most = (pb_pixel){fmax(most.x, xy[2 * node]), fmax(most.y, xy[2 * node + 1])};
    }
    if (frame->map->layout.mesh) {
        const pb_mesh_view *view = pb_mesh_sites_view(frame->map->layout.mesh);
        least = pb_floor_coordinates(view, view->low);
        most = pb_floor_coordinates(view, view->high);
        frame->y_down = view->up != PB_UP_Z;
    }
    frame->tiling = PB_NODES;
    frame->margin = 24;
    frame->corner = (pb_pixel){least.x, frame->y_down ? least.y : most.y};
    return (pb_pixel){most.x - least.x, most.y - least.y};
}

static double choose_scale(const pb_frame *frame, double side) {
    if (frame->tiling == PB_NODES) {
        double pixels = pb_clamp(120 * sqrt(frame->map->layout.sites), 320, USUAL_SIDE);
        return isfinite(pixels / side) ? pixels / side : 1;
    }
    /* Whole pixels keep the cells' edges sharp. */
    double least = frame->tiling == PB_HEXES ? LEAST_HEX : 1;
    double scale = pb_clamp(floor(USUAL_SIDE / side), least, LARGEST_CELL);
    return fmin(scale, LARGEST_CHOSEN_SIDE / side);
}

static pb_status size_frame(pb_frame *frame, pb_pixel extent, double scale, pb_error *error) {
    if (!(scale >= 0) || isinf(scale))
        return pb_fail(error, PB_ERR_ARGUMENT, "the scale must be a positive number of pixels");
    frame->scale = scale;
    double width = fmax(1, round(extent.x * frame->scale + 2 * frame->margin));
    double height = fmax(1, round(extent.y * frame->scale + 2 * frame->margin));
    if (fmax(width, height) > PB_MAX_PICTURE_SIDE) {
        char side[PB_COST_TEXT_SIZE];
        pb_format_cost(fmax(width, height), side);
        return pb_fail(
            error, PB_ERR_LIMIT,
            "the picture would be %s pixels across, and the limit is %d; lower the scale", side,
            PB_MAX_PICTURE_SIDE);
    }
    frame->width = (uint32_t)width;
    frame->height = (uint32_t)height;
    return PB_OK;
}

pb_status pb_frame_fit(const pb_map *map, double scale, pb_frame *frame, pb_error *error) {
    *frame = (pb_frame){.map = map, .tiling = PB_SQUARES};
    pb_pixel extent = {map->layout.width, map->layout.height};
    if (map->layout.kind == PB_MAP_GRAPH) {
        if (!map->coordinates || !map->layout.sites)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "the graph has no coordinates to draw it by; a .gr file takes them "
                           "from a .co file of the same name");
        extent = measure_nodes(frame);
    } else if (map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4) {
        extent = measure_hexes(frame);
    }
    if (isinf(extent.x) || isinf(extent.y))
        return pb_fail(error, PB_ERR_LIMIT, "the graph's coordinates lie too far apart to draw");
    pb_status status = size_frame(
        frame, extent, scale != 0 ? scale : choose_scale(frame, fmax(extent.x, extent.y)), error);
    frame->spacing = frame->tiling == PB_NODES
                         ? 0.4 * sqrt((double)frame->width * frame->height / map->layout.sites)
                         : frame->scale;
    return status;
}

pb_status pb_frame_fit_box(pb_pixel extent, double margin, double scale, pb_frame *frame,
                           pb_error *error) {
    double usual = USUAL_SIDE / fmax(extent.x, extent.y);
    *frame = (pb_frame){.tiling = PB_NODES, .margin = margin};
    return size_frame(frame, extent, scale != 0 ? scale : isfinite(usual) ? usual : 1, error);
}

pb_pixel pb_frame_centre(const pb_frame *frame, pb_site site) {
    const pb_map *map = frame->map;
    if (frame->tiling == PB_NODES) {
        const double *xy = map->coordinates + 2 * (size_t)site;
        return pb_frame_place(frame, xy[0], xy[1]);
    }
    uint32_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    pb_pixel at = {x + 0.5, y + 0.5};
    if (frame->tiling == PB_HEXES) {
        uint32_t line = frame->in_columns ? x : y;
        double shift = line % 2 == frame->shifted_parity ? 0.5 : 0;
        double across = line * PB_HEX_PITCH + PB_HEX_RADIUS;
        at =
            frame->in_columns ? (pb_pixel){across, at.y + shift} : (pb_pixel){at.x + shift, across};
    }
    return (pb_pixel){at.x * frame->scale + frame->margin, at.y * frame->scale + frame->margin};
}
