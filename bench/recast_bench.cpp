// recast-bench MAP RADIUS: the CPU seconds in which pathbake and Recast mesh a grid, as JSON.
//
// Recast gets a voxel for each open cell, so it rasterises nothing, and it makes no detail mesh.
// Its other settings are those of its demo. It is timed with its default regions, by watershed, and
// with its fastest, which are monotone. A time is null where it fails.
#include <Recast.h>
#include <pathbake/map_file.h>
#include <pathbake/mesh_build.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>

namespace {

enum {
    AGENT_HEIGHT = 4,
    LONGEST_EDGE = 40,
    LEAST_REGION = 0, // pathbake keeps every island too
    MERGED_REGION = 400,
    MOST_CORNERS = 6,
};
const float CONTOUR_ERROR = 1.3F;

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *object, void (*release)(T *)) {
    return {object, release};
}

double seconds_since(std::clock_t start) {
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void time_recast(const pb_map *map, int radius, bool monotone) {
    const pb_layout *layout = pb_map_layout(map);
    int width = static_cast<int>(layout->width), height = static_cast<int>(layout->height);
    const float low[3] = {0, 0, 0};
    const float high[3] = {static_cast<float>(width), 2 * AGENT_HEIGHT, static_cast<float>(height)};
    rcContext context(false);
    auto voxels = own(rcAllocHeightfield(), rcFreeHeightField);
    auto floor = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
    bool built = rcCreateHeightfield(&context, *voxels, width, height, low, high, 1, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; built && x < width; x++)
            if (pb_map_is_open(map, pb_cell_site(layout, x, y)))
                built = rcAddSpan(&context, *voxels, x, y, 0, 1, RC_WALKABLE_AREA, 1);

    std::clock_t start = std::clock();
    built = built && rcBuildCompactHeightfield(&context, AGENT_HEIGHT, 1, *voxels, *floor) &&
            (!radius || rcErodeWalkableArea(&context, radius, *floor));
    if (monotone)
        built = built && rcBuildRegionsMonotone(&context, *floor, 0, LEAST_REGION, MERGED_REGION);
    else
        built = built && rcBuildDistanceField(&context, *floor) &&
                rcBuildRegions(&context, *floor, 0, LEAST_REGION, MERGED_REGION);
    built = built && rcBuildContours(&context, *floor, CONTOUR_ERROR, LONGEST_EDGE, *contours) &&
            rcBuildPolyMesh(&context, *contours, MOST_CORNERS, *mesh);
    std::printf(", \"%s\": ", monotone ? "monotone" : "watershed");
    if (built)
        std::printf("%.6f", seconds_since(start));
    else
        std::printf("null");
}

bool time_pathbake(const pb_map *map, int radius, pb_error *error) {
    pb_engine *engine = nullptr;
    if (pb_engine_create(nullptr, &engine, error) != PB_OK)
        return false;
    pb_mesh_build_options options;
    pb_mesh_build_options_default(&options, sizeof options);
    options.radius = radius;
    pb_mesh *mesh = nullptr;
    std::clock_t start = std::clock();
    bool built = pb_mesh_from_grid(engine, map, &options, &mesh, error) == PB_OK;
    if (built)
        std::printf("{\"pathbake\": %.6f", seconds_since(start));
    pb_mesh_destroy(mesh);
    pb_engine_destroy(engine);
    return built;
}

} // namespace

int main(int count, char **words) {
    if (count != 3) {
        std::fputs("usage: recast-bench MAP RADIUS\n", stderr);
        return 2;
    }
    int radius = static_cast<int>(std::strtol(words[2], nullptr, 10));
    pb_map *map = nullptr;
    pb_error error;
    if (pb_map_read(words[1], nullptr, &map, &error) != PB_OK ||
        !time_pathbake(map, radius, &error)) {
        std::fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    time_recast(map, radius, false);
    time_recast(map, radius, true);
    std::puts("}");
    pb_map_destroy(map);
}
