// Runs a map and a scenario through a competition entry, and checks and times every path.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <pathbake/map_file.h>
#include <pathbake/query_file.h>

#include "Entry.h"

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Grid {
    pb_layout layout;
    std::vector<bool> bits;

    pb_site site(xyLoc cell) const {
        return pb_cell_site(&layout, cell.x, cell.y);
    }
    bool is_open(int x, int y) const {
        pb_site at = pb_cell_site(&layout, x, y);
        return at != PB_NO_SITE && bits[at];
    }
    xyLoc cell(pb_site at) const {
        if (at == PB_NO_SITE)
            return {-1, -1};
        return {static_cast<int16_t>(pb_site_x(&layout, at)),
                static_cast<int16_t>(pb_site_y(&layout, at))};
    }
};

void require(pb_status status, const pb_error &error) {
    if (status == PB_OK)
        return;
    std::fprintf(stderr, "gppc-driver: %s\n", error.message);
    std::exit(2);
}

Grid read_grid(const char *path) {
    pb_error error;
    pb_map *map;
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.terrain = "W=blocked"; // an entry is told only which cells are open
    require(pb_map_read(path, &options, &map, &error), error);
    Grid grid = {*pb_map_layout(map), {}};
    for (pb_site site = 0; site < grid.layout.sites; site++)
        grid.bits.push_back(pb_map_is_open(map, site));
    pb_map_destroy(map);
    if (grid.layout.kind != PB_MAP_GRID || grid.layout.width > INT16_MAX ||
        grid.layout.height > INT16_MAX) {
        std::fprintf(stderr, "gppc-driver: %s: not a grid of at most 32767 cells a side\n", path);
        std::exit(2);
    }
    return grid;
}

std::vector<pb_query_row> read_scenario(const char *path, const Grid &grid) {
    pb_error error;
    pb_query_reader *reader;
    require(pb_query_reader_open(path, &grid.layout, &reader, &error), error);
    std::vector<pb_query_row> rows;
    for (size_t count = 1; count;) {
        pb_query_row row;
        require(pb_query_reader_read(reader, &row, 1, &count, &error), error);
        rows.insert(rows.end(), count, row);
    }
    pb_query_reader_close(reader);
    return rows;
}

// What a path amounts to. PB_BAD_TABLE, which matches no row, stands for an illegal one.
pb_answer judge(const Grid &grid, pb_query query, const std::vector<xyLoc> &path) {
    const pb_answer illegal = {INFINITY, 0, PB_BAD_TABLE};
    if (path.empty()) {
        bool there = query.from == query.to && query.from != PB_NO_SITE && grid.bits[query.from];
        return there ? pb_answer{0, 1, PB_FOUND} : pb_answer{INFINITY, 0, PB_NO_PATH};
    }
    if (grid.site(path.front()) != query.from || grid.site(path.back()) != query.to)
        return illegal;
    double cost = 0;
    for (size_t i = 1; i < path.size(); i++) {
        const xyLoc a = path[i - 1], b = path[i];
        const int dx = std::abs(b.x - a.x), dy = std::abs(b.y - a.y);
        if (dx > 1 || dy > 1 || !grid.is_open(a.x, a.y) || !grid.is_open(b.x, b.y) ||
            !grid.is_open(a.x, b.y) || !grid.is_open(b.x, a.y))
            return illegal;
        cost += std::sqrt(dx + dy);
    }
    return {cost, static_cast<uint32_t>(path.size()), PB_FOUND};
}

} // namespace

int main(int argc, char **argv) {
    const bool reuse = argc == 5 && std::string(argv[4]) == "--reuse";
    if (argc != 4 && !reuse) {
        std::fputs("Usage: gppc-driver MAP SCENARIO TABLE [--reuse]\n"
                   "Preprocesses into TABLE, or with --reuse takes it as it is.\n",
                   stderr);
        return 2;
    }
    const Grid grid = read_grid(argv[1]);
    const std::vector<pb_query_row> rows = read_scenario(argv[2], grid);
    const int width = static_cast<int>(grid.layout.width);
    const int height = static_cast<int>(grid.layout.height);

    Clock::time_point start = Clock::now();
    if (!reuse)
        PreprocessMap(grid.bits, width, height, argv[3]);
    const double preprocessing = seconds_since(start);
    void *data = PrepareForSearch(grid.bits, width, height, argv[3]);

    size_t wrong = 0;
    double searching = 0;
    std::vector<xyLoc> path;
    for (const pb_query_row &row : rows) {
        const xyLoc from = grid.cell(row.query.from), to = grid.cell(row.query.to);
        start = Clock::now();
        const bool complete = GetPath(data, from, to, path);
        searching += seconds_since(start);
        const pb_answer answer = judge(grid, row.query, path);
        if (!complete || !pb_answer_matches(&row, &answer)) {
            std::fprintf(stderr, "%s:%s: the path costs %.8g, not %.8g\n", argv[2],
                         std::to_string(row.line).c_str(), answer.cost, row.expected);
            wrong++;
        }
    }
    std::printf("%s: %zu queries, %zu wrong; %.3f s to preprocess, %.2f us a path\n",
                GetName().c_str(), rows.size(), wrong, preprocessing,
                rows.empty() ? 0 : searching * 1e6 / static_cast<double>(rows.size()));
    return wrong ? 1 : 0;
}
