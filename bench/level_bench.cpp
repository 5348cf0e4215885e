// level-bench LEVEL.obj TABLE: on how many random pairs of points the table and Detour agree about
// whether there is a path, as JSON.
//
// Detour's mesh is made here from the level itself, as Recast's own sample makes it, and shares no
// code with `pathbake mesh --geometry`. The points are Detour's, spread evenly over its mesh.
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <pathbake/mesh_table.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

enum { PAIRS = 5000, MOST_POLYGONS = 8192 };
const float CELL_WIDTH = 0.3f, CELL_HEIGHT = 0.2f;
const int RADIUS = 2, HEIGHT = 10, CLIMB = 4; // in cells

void require(bool condition, const char *what) {
    if (condition)
        return;
    std::fprintf(stderr, "level-bench: %s\n", what);
    std::exit(1);
}

struct Level {
    std::vector<float> vertices;
    std::vector<int> triangles;
};

Level read_level(const char *path) {
    Level level;
    std::ifstream file(path);
    for (std::string line, word; std::getline(file, line);) {
        std::istringstream words(line);
        std::string keyword;
        words >> keyword;
        std::vector<int> face;
        while (words >> word)
            if (keyword == "v")
                level.vertices.push_back(std::stof(word));
            else if (keyword == "f")
                face.push_back(std::stoi(word) - 1);
        for (size_t k = 2; k < face.size(); k++)
            level.triangles.insert(level.triangles.end(), {face[0], face[k - 1], face[k]});
    }
    require(!level.triangles.empty(), "the level has no faces");
    return level;
}

void find_open_space(rcContext *context, const Level &level, rcCompactHeightfield &open) {
    const float *vertices = level.vertices.data();
    int vertex_count = static_cast<int>(level.vertices.size() / 3), columns, rows;
    std::vector<unsigned char> areas(level.triangles.size() / 3);
    int count = static_cast<int>(areas.size());
    float low[3], high[3];
    rcCalcBounds(vertices, vertex_count, low, high);
    rcCalcGridSize(low, high, CELL_WIDTH, &columns, &rows);
    rcMarkWalkableTriangles(context, 45, vertices, vertex_count, level.triangles.data(), count,
                            areas.data());
    rcHeightfield solid;
    require(
        rcCreateHeightfield(context, solid, columns, rows, low, high, CELL_WIDTH, CELL_HEIGHT) &&
            rcRasterizeTriangles(context, vertices, vertex_count, level.triangles.data(),
                                 areas.data(), count, solid, CLIMB),
        "Recast refuses the level");
    rcFilterLowHangingWalkableObstacles(context, CLIMB, solid);
    rcFilterLedgeSpans(context, HEIGHT, CLIMB, solid);
    rcFilterWalkableLowHeightSpans(context, HEIGHT, solid);
    require(rcBuildCompactHeightfield(context, HEIGHT, CLIMB, solid, open) &&
                rcErodeWalkableArea(context, RADIUS, open),
            "Recast refuses the voxels");
}

void build(const Level &level, dtNavMesh &navmesh) {
    rcContext context(false);
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh mesh;
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    find_open_space(&context, level, open);
    require(rcBuildDistanceField(&context, open) && rcBuildRegions(&context, open, 0, 64, 400) &&
                rcBuildContours(&context, open, 1.3f, 40, contours) &&
                rcBuildPolyMesh(&context, contours, 6, mesh) &&
                rcBuildPolyMeshDetail(&context, mesh, open, 6 * CELL_WIDTH, CELL_HEIGHT, *detail),
            "Recast makes no mesh");
    std::vector<unsigned short> flags(static_cast<size_t>(mesh.npolys), 1);
    dtNavMeshCreateParams tile = {};
    tile.verts = mesh.verts;
    tile.vertCount = mesh.nverts;
    tile.polys = mesh.polys;
    tile.polyAreas = mesh.areas;
    tile.polyFlags = flags.data();
    tile.polyCount = mesh.npolys;
    tile.nvp = mesh.nvp;
    tile.detailMeshes = detail->meshes;
    tile.detailVerts = detail->verts;
    tile.detailVertsCount = detail->nverts;
    tile.detailTris = detail->tris;
    tile.detailTriCount = detail->ntris;
    rcVcopy(tile.bmin, mesh.bmin);
    rcVcopy(tile.bmax, mesh.bmax);
    tile.cs = CELL_WIDTH;
    tile.ch = CELL_HEIGHT;
    unsigned char *data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size) &&
                dtStatusSucceed(navmesh.init(data, size, DT_TILE_FREE_DATA)),
            "Detour refuses the mesh");
    rcFreePolyMeshDetail(detail);
}

float random_share() {
    static std::mt19937 dice(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same pairs in each run
    return static_cast<float>(dice() >> 8) / (1 << 24);
}

} // namespace

int main(int argc, char **argv) {
    require(argc == 3, "usage: level-bench LEVEL.obj TABLE");
    pb_mesh_table table;
    pb_error error;
    require(pb_mesh_table_open(&table, argv[2], 0, &error) == PB_OK, error.message);
    dtNavMesh navmesh;
    dtNavMeshQuery search;
    dtQueryFilter filter;
    build(read_level(argv[1]), navmesh);
    require(dtStatusSucceed(search.init(&navmesh, MOST_POLYGONS)), "out of memory");
    int agreed = 0, reachable = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        static dtPolyRef corridor[MOST_POLYGONS];
        dtPolyRef first = 0, last = 0;
        float a[3], b[3];
        int count = 0;
        search.findRandomPoint(&filter, random_share, &first, a);
        search.findRandomPoint(&filter, random_share, &last, b);
        search.findPath(first, last, a, b, &filter, corridor, &count, MOST_POLYGONS);
        bool found = count > 0 && corridor[count - 1] == last;
        pb_outcome outcome =
            pb_mesh_table_path(&table, {a[0], a[1], a[2]}, {b[0], b[1], b[2]}, -1, nullptr, 0)
                .outcome;
        agreed += outcome == (found ? PB_FOUND : PB_NO_PATH);
        reachable += found;
    }
    std::printf("{\"pairs\": %d, \"reachable\": %d, \"agreed\": %d}\n", PAIRS, reachable, agreed);
    pb_mesh_table_close(&table);
    return 0;
}
