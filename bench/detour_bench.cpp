// detour-bench MESH TABLE QUERIES: the CPU seconds that a query takes on one thread, and the mean
// excess over the file's lengths, for Detour, the search and the table, as JSON.
//
// Each locates both ends and builds the whole straight path. Detour gets the flat mesh's own faces
// as one tile, with a bounding tree, a node for each face, and an area for each cost.
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <pathbake/mesh_file.h>
#include <pathbake/route_file.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

enum { MOST_QUERIES = 100000, MOST_POINTS = 8192, STEPS = 65000, NONE = 0xffff, ROUNDS = 5 };

pb_error error;

void require(bool condition, const char *what) {
    if (condition)
        return;
    std::fprintf(stderr, "detour-bench: %s\n", what);
    std::exit(1);
}

void check(pb_status status) {
    require(status == PB_OK, error.message);
}

class Detour {
  public:
    explicit Detour(const pb_mesh *mesh) {
        pb_mesh_info info = {};
        info.size = sizeof info;
        pb_mesh_describe(mesh, &info);
        require(info.up == PB_UP_FLAT && info.vertices < NONE && info.faces < NONE / 2,
                "the mesh must be flat, and fit one tile");
        step = std::max(info.high.x - info.low.x, info.high.y - info.low.y) / STEPS;
        std::vector<unsigned short> vertices, flags(info.faces, 1);
        for (uint32_t i = 0; i < info.vertices; i++) {
            pb_point at = pb_mesh_vertices(mesh)[i];
            for (double offset : {at.x - info.low.x, 0.0, at.y - info.low.y})
                vertices.push_back(static_cast<unsigned short>(std::lround(offset / step)));
        }
        dtNavMeshCreateParams tile = {};
        std::vector<unsigned short> faces = list_faces(mesh, info.faces, &tile.nvp);
        std::vector<unsigned char> areas = list_areas(mesh, info.faces);
        tile.verts = vertices.data();
        tile.vertCount = static_cast<int>(info.vertices);
        tile.polys = faces.data();
        tile.polyFlags = flags.data();
        tile.polyAreas = areas.data();
        tile.polyCount = static_cast<int>(info.faces);
        place(info.low, tile.bmin);
        place(info.high, tile.bmax);
        tile.cs = tile.ch = tile.bmax[1] = static_cast<float>(step);
        tile.buildBvTree = true;
        unsigned char *data = nullptr;
        int size = 0;
        require(dtCreateNavMeshData(&tile, &data, &size) &&
                    dtStatusSucceed(navmesh.init(data, size, DT_TILE_FREE_DATA)) &&
                    dtStatusSucceed(search.init(&navmesh, tile.polyCount + 1)),
                "Detour refuses the mesh");
    }

    double length(const pb_route_query &query) {
        const float reach[3] = {static_cast<float>(2 * step), 1, static_cast<float>(2 * step)};
        float given[3], from[3], to[3];
        dtPolyRef first = 0, last = 0;
        place(query.from, given);
        search.findNearestPoly(given, reach, &filter, &first, from);
        place(query.to, given);
        search.findNearestPoly(given, reach, &filter, &last, to);
        int faces = 0, count = 0;
        search.findPath(first, last, from, to, &filter, corridor, &faces, MOST_POINTS);
        if (faces == 0 || corridor[faces - 1] != last)
            return INFINITY;
        search.findStraightPath(from, to, corridor, faces, points[0], nullptr, entered, &count,
                                MOST_POINTS, costs.size() > 1 ? DT_STRAIGHTPATH_AREA_CROSSINGS : 0);
        double sum = 0;
        for (int i = 1; i < count; i++) {
            double x = points[i][0] - points[i - 1][0], z = points[i][2] - points[i - 1][2];
            unsigned char area = 0;
            if (costs.size() > 1)
                navmesh.getPolyArea(entered[i - 1], &area);
            sum += costs[area] * std::sqrt(x * x + z * z);
        }
        return sum;
    }

  private:
    static void place(pb_point point, float at[3]) {
        at[0] = static_cast<float>(point.x);
        at[1] = 0;
        at[2] = static_cast<float>(point.y);
    }

    std::vector<unsigned char> list_areas(const pb_mesh *mesh, uint32_t count) {
        std::vector<unsigned char> areas(count);
        for (uint32_t i = 0; i < count; i++) {
            double cost = pb_mesh_face_costs(mesh) ? pb_mesh_face_costs(mesh)[i] : 1;
            auto area = std::find(costs.begin(), costs.end(), cost) - costs.begin();
            require(area < DT_MAX_AREAS, "the mesh has too many costs");
            if (static_cast<size_t>(area) == costs.size())
                costs.push_back(cost);
            filter.setAreaCost(static_cast<int>(area), static_cast<float>(cost));
            areas[i] = static_cast<unsigned char>(area);
        }
        return areas;
    }

    // Each face's vertices and then its neighbours, in Detour's winding, which is the reverse.
    static std::vector<unsigned short> list_faces(const pb_mesh *mesh, uint32_t count, int *width) {
        size_t most = 3;
        for (uint32_t i = 0; i < count; i++)
            most = std::max<size_t>(most, pb_mesh_face(mesh, i).corner_count);
        std::vector<unsigned short> list(2 * most * count, NONE);
        for (uint32_t i = 0; i < count; i++) {
            pb_face face = pb_mesh_face(mesh, i);
            for (uint32_t k = 0, size = face.corner_count; k < size; k++) {
                list[2 * most * i + k] =
                    static_cast<unsigned short>(face.vertices[(size - k) % size]);
                list[2 * most * i + most + k] =
                    static_cast<unsigned short>(face.neighbours[size - 1 - k]);
            }
        }
        *width = static_cast<int>(most);
        return list;
    }

    double step;
    dtNavMesh navmesh;
    dtNavMeshQuery search;
    dtQueryFilter filter;
    dtPolyRef corridor[MOST_POINTS], entered[MOST_POINTS];
    std::vector<double> costs; // by area
    float points[MOST_POINTS][3];
};

struct Result {
    double seconds = INFINITY, excess = 0;
};

// `solve` sets every length. The result keeps the best time of its rounds.
template <typename Solve>
void measure(const std::vector<pb_query_row> &rows, Result *result, Solve solve) {
    std::vector<double> lengths(rows.size());
    double count = static_cast<double>(rows.size());
    std::clock_t start = std::clock();
    solve(lengths.data());
    double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    result->seconds = std::min(result->seconds, seconds / count);
    result->excess = 0;
    for (size_t i = 0; i < rows.size(); i++) {
        require(std::isfinite(lengths[i]) && rows[i].expected > 0, "a query has no length");
        result->excess += (lengths[i] / rows[i].expected - 1) / count;
    }
}

std::vector<pb_query_row> read_rows(const char *path) {
    std::vector<pb_query_row> rows(MOST_QUERIES);
    pb_query_reader *reader = nullptr;
    size_t count = 0;
    const pb_layout layout = pb_point_layout(PB_UP_FLAT);
    check(pb_query_reader_open(path, &layout, &reader, &error));
    check(pb_query_reader_read(reader, rows.data(), rows.size(), &count, &error));
    pb_query_reader_close(reader);
    rows.resize(count);
    return rows;
}

} // namespace

int main(int argc, char **argv) {
    require(argc == 4, "usage: detour-bench MESH TABLE QUERIES");
    pb_mesh *mesh = nullptr;
    pb_mesh_table table;
    pb_engine *engine = nullptr;
    pb_router *router = nullptr;
    check(pb_mesh_read(argv[1], nullptr, &mesh, &error));
    check(pb_mesh_table_open(&table, argv[2], 0, &error));
    check(pb_engine_create(nullptr, &engine, &error));
    check(pb_router_from_mesh(engine, mesh, nullptr, &router, &error));
    const std::vector<pb_query_row> rows = read_rows(argv[3]);
    static Detour detour(mesh);
    static pb_point points[MOST_POINTS];

    Result by_detour, by_search, by_table;
    for (int round = 0; round < ROUNDS; round++) {
        measure(rows, &by_detour, [&](double *length) {
            for (const pb_query_row &row : rows)
                *length++ = detour.length(pb_row_route(&row));
        });
        measure(rows, &by_search, [&](double *length) {
            for (const pb_query_row &row : rows) {
                pb_route route;
                const pb_route_query query = pb_row_route(&row);
                check(pb_route_one(router, &query, &route, &error));
                *length++ = route.length;
            }
        });
        measure(rows, &by_table, [&](double *length) {
            for (const pb_query_row &row : rows)
                *length++ = pb_mesh_table_path(&table, pb_place_point(row.from),
                                               pb_place_point(row.to), 0, points, MOST_POINTS)
                                .cost;
        });
    }
    std::printf("{\"detour\": %g, \"search\": %g, \"table\": %g, \"detour_excess\": %g, "
                "\"search_excess\": %g, \"table_excess\": %g}\n",
                by_detour.seconds, by_search.seconds, by_table.seconds, by_detour.excess,
                by_search.excess, by_table.excess);
    pb_router_destroy(router);
    pb_engine_destroy(engine);
    pb_mesh_table_close(&table);
    pb_mesh_destroy(mesh);
    return 0;
}
