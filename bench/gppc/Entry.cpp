// pathbake's entry for the Grid-based Path Planning Competition: bakes a table, and reads whole
// shortest paths from it. The competition's rules of movement are pathbake's defaults.
#include "Entry.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <pathbake/bake.h>
#include <pathbake/runtime.h>

namespace {

struct Search {
    pb_table table;
    pb_layout layout;
    std::vector<pb_site> sites = std::vector<pb_site>(16384); // a longer path is walked twice
};

// The interface has no way to report a failure.
[[noreturn]] void fail(const std::string &message) {
    std::fprintf(stderr, "pathbake: %s\n", message.c_str());
    std::exit(2);
}

bool is_table_of(const Search &search, const std::vector<bool> &bits, int width) {
    if (search.layout.width != static_cast<uint32_t>(width) || search.layout.sites != bits.size())
        return false;
    for (pb_site site = 0; site < search.layout.sites; site++)
        if ((pb_table_reach(&search.table, site, site) == PB_FOUND) != bits[site])
            return false;
    return true;
}

} // namespace

void PreprocessMap(const std::vector<bool> &bits, int width, int height,
                   const std::string &filename) {
    const std::vector<uint8_t> symbols(bits.begin(), bits.end());
    const double legend[256] = {0, 1};
    pb_error error;
    pb_map *map = nullptr;
    pb_engine *engine = nullptr;
    bool baked = pb_map_from_symbols(static_cast<uint32_t>(width), static_cast<uint32_t>(height),
                                     symbols.data(), legend, nullptr, &map, &error) == PB_OK &&
                 pb_engine_create(nullptr, &engine, &error) == PB_OK &&
                 pb_bake_file(engine, map, nullptr, filename.c_str(), nullptr, &error) == PB_OK;
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    if (!baked)
        fail(error.message);
}

void *PrepareForSearch(const std::vector<bool> &bits, int width, int /*height*/,
                       const std::string &filename) {
    Search *search = new Search;
    pb_error error;
    // Testing the checksums also reads the file in, so that no query waits for the disk.
    if (pb_table_open(&search->table, filename.c_str(), 0, &error) != PB_OK)
        fail(error.message + std::string("; preprocess the map first"));
    search->layout = *pb_table_layout(&search->table);
    if (!is_table_of(*search, bits, width))
        fail(filename + " is the table of another map; preprocess this one");
    return search;
}

bool GetPath(void *data, xyLoc s, xyLoc g, std::vector<xyLoc> &path) {
    Search &search = *static_cast<Search *>(data);
    const pb_layout *layout = &search.layout;
    const pb_site from = pb_cell_site(layout, s.x, s.y), to = pb_cell_site(layout, g.x, g.y);
    path.clear();
    if (from == to)
        return true;
    auto walk = [&] {
        return pb_table_path(&search.table, from, to, search.sites.data(), search.sites.size());
    };
    const uint32_t length = walk().length;
    if (length > search.sites.size()) {
        search.sites.resize(2 * size_t{length});
        walk();
    }
    path.resize(length);
    for (uint32_t i = 0; i < length; i++) {
        path[i].x = static_cast<int16_t>(pb_site_x(layout, search.sites[i]));
        path[i].y = static_cast<int16_t>(pb_site_y(layout, search.sites[i]));
    }
    return true;
}

std::string GetName() {
    return "pathbake";
}
