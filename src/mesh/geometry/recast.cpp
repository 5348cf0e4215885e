// Runs Recast's stages, with the settings of its own sample where the level gives none.
#include "mesh/geometry/recast.h"

#include <Recast.h>

namespace {

// In cells, or their areas.
const int LEAST_ISLAND = 8 * 8, LEAST_REGION = 20 * 20, LONGEST_WALL = 40, MOST_SPANS = 1 << 24;
const float WALL_ERROR = 1.3f, SAMPLE_SPACING = 6, HEIGHT_ERROR = 1;

pb_status voxelise(rcContext *context, const pb_recast_level &level, rcCompactHeightfield &open) {
    rcHeightfield solid;
    const float low[3] = {0, 0, 0};
    const float high[3] = {static_cast<float>(level.columns) * level.cell_width,
                           static_cast<float>(level.layers) * level.cell_height,
                           static_cast<float>(level.rows) * level.cell_width};
    if (!rcCreateHeightfield(context, solid, level.columns, level.rows, low, high, level.cell_width,
                             level.cell_height) ||
        !rcRasterizeTriangles(context, level.corners, level.areas, level.triangle_count, solid,
                              level.climb))
        return PB_ERR_MEMORY;
    rcFilterLowHangingWalkableObstacles(context, level.climb, solid);
    rcFilterLedgeSpans(context, level.height, level.climb, solid);
    rcFilterWalkableLowHeightSpans(context, level.height, solid);
    if (rcGetHeightFieldSpanCount(context, solid) >= MOST_SPANS)
        return PB_ERR_LIMIT;
    if (!rcBuildCompactHeightfield(context, level.height, level.climb, solid, open))
        return PB_ERR_MEMORY;
    for (int span = 0; span < open.spanCount; span++)
        if (open.areas[span] == PB_RECAST_BLOCKED)
            open.areas[span] = RC_NULL_AREA;
    if (!rcErodeWalkableArea(context, level.radius, open))
        return PB_ERR_MEMORY;
    return level.check(level.context);
}

pb_status make_polygons(rcContext *context, const pb_recast_level &level,
                        rcCompactHeightfield &open, rcPolyMesh &polygons) {
    if (!rcBuildDistanceField(context, open))
        return PB_ERR_MEMORY;
    // A small level may be no more than an island.
    if (!rcBuildRegions(context, open, 0, rcMin(LEAST_ISLAND, open.spanCount / 64), LEAST_REGION))
        return PB_ERR_LIMIT;
    pb_status status = level.check(level.context);
    if (status != PB_OK)
        return status;
    rcContourSet contours;
    if (!rcBuildContours(context, open, WALL_ERROR, LONGEST_WALL, contours) ||
        (contours.nconts && !rcBuildPolyMesh(context, contours, PB_RECAST_CORNERS, polygons)))
        return PB_ERR_LIMIT;
    return level.check(level.context);
}

} // namespace

pb_status pb_recast_run(const pb_recast_level *level, pb_recast_mesh *mesh) {
    rcContext context(false);
    rcCompactHeightfield open;
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    mesh->owners[0] = polygons;
    mesh->owners[1] = detail;
    pb_status status = polygons && detail ? voxelise(&context, *level, open) : PB_ERR_MEMORY;
    if (status == PB_OK && open.spanCount)
        status = make_polygons(&context, *level, open, *polygons);
    if (status != PB_OK || polygons->npolys == 0)
        return status;
    if (!rcBuildPolyMeshDetail(&context, *polygons, open, SAMPLE_SPACING * level->cell_width,
                               HEIGHT_ERROR * level->cell_height, *detail))
        return PB_ERR_MEMORY;
    mesh->polygon_count = static_cast<uint32_t>(polygons->npolys);
    mesh->vertices = polygons->verts;
    mesh->polygons = polygons->polys;
    mesh->areas = polygons->areas;
    mesh->details = detail->meshes;
    mesh->samples = detail->verts;
    return level->check(level->context);
}

void pb_recast_free(pb_recast_mesh *mesh) {
    rcFreePolyMesh(static_cast<rcPolyMesh *>(mesh->owners[0]));
    rcFreePolyMeshDetail(static_cast<rcPolyMeshDetail *>(mesh->owners[1]));
}
