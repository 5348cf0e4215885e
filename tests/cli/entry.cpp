// An entry with the interface that DYNAMIC, CLASSIC or EARLY (2014) selects. It gives a path's
// turns alone, one for each call, and misbehaves in the way that the variable PATHBAKE_FAULT names.
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
#include <vector>

#ifdef CLASSIC
namespace GPPC {
#endif
struct xyLoc {
    int16_t x, y;
};
#ifdef CLASSIC
}
using GPPC::xyLoc;
#endif

namespace {

std::vector<bool> cells;
int width, height, queries;
std::vector<xyLoc> turns;
size_t given;
std::string hoard;

bool fault_is(const char *name) {
    const char *fault = getenv("PATHBAKE_FAULT");
    return fault && strcmp(fault, name) == 0;
}

bool is_open(int x, int y) {
    return x >= 0 && y >= 0 && x < width && y < height && cells[y * width + x];
}

void preprocess(const char *file) {
    puts("the entry's own words");
    if (fault_is("exit"))
        exit(7);
    fprintf(fopen(file, "w"), "%1000s", ""); // it is left open
    width = -1;
}

void prepare(const char *file, int columns, int rows) {
    if (width == -1 || access(file, R_OK) != 0) // preprocessing belongs to another process
        abort();
    width = columns;
    height = rows;
}

// Bellman and Ford's search, from the goal.
void search(xyLoc start, xyLoc goal) {
    std::vector<double> costs(cells.size(), INFINITY);
    std::vector<int> steps(cells.size(), 4);
    costs[goal.y * width + goal.x] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 9 * width * height; i++) {
            int at = i / 9, x = at % width, y = at / width, dx = i % 3 - 1, dy = i % 9 / 3 - 1;
            if (!is_open(x, y) || !is_open(x + dx, y + dy) ||
                (!fault_is("corner") && !(is_open(x + dx, y) && is_open(x, y + dy))))
                continue;
            double cost = costs[at + dy * width + dx] + hypot(dx, dy);
            if (cost < costs[at] - 1e-9) {
                costs[at] = cost;
                steps[at] = i % 9;
                changed = true;
            }
        }
    }
    turns.clear();
    if (std::isinf(costs[start.y * width + start.x]))
        return;
    for (int last = -1, step; last != 4; last = step) {
        step = steps[start.y * width + start.x];
        if (step != last)
            turns.push_back(start);
        start = {int16_t(start.x + step % 3 - 1), int16_t(start.y + step / 3 - 1)};
    }
}

void misbehave() {
    queries++;
    if (fault_is("crash") && width > 3)
        raise(SIGSEGV);
    while (fault_is("hang") && width > 3)
        pause();
    if (fault_is("greed"))
        hoard.assign(64 << 20, 1);
    if (turns.size() > 2 && (fault_is("jump") || (fault_is("late") && queries == 3)))
        turns.erase(turns.begin() + 1, turns.end() - 1);
    if (turns.size() > 1 && fault_is("detour"))
        turns.insert(turns.begin(), {turns[0], turns[1]});
    if (fault_is("none"))
        turns.clear();
}

// Sets *turn to the next, if there is one, and returns whether that is all.
bool next_turn(xyLoc start, xyLoc goal, const xyLoc **turn) {
    if (given == 0) {
        search(start, goal);
        misbehave();
    }
    *turn = turns.empty() ? nullptr : &turns[given++ % turns.size()];
    if (given < turns.size() || fault_is("circles"))
        return false;
    given = 0;
    return true;
}

} // namespace

#ifdef DYNAMIC
struct Patch {
    const uint8_t *bits;
    uint16_t width, height;
    xyLoc corner;
};

struct Part {
    const xyLoc *points;
    uint32_t count;
    uint8_t is_incomplete;
};

static void lay(const Patch &patch) {
    for (int i = 0; i < patch.width * patch.height; i++)
        cells[(patch.corner.y + i / patch.width) * width + patch.corner.x + i % patch.width] =
            patch.bits[i / 8] >> i % 8 & 1;
}

extern "C" {
void gppc_preprocess_init_map(Patch, const char *file) {
    preprocess(file);
}

void *gppc_search_init(Patch map, const char *file) {
    prepare(file, map.width, map.height);
    cells.resize(width * height);
    lay(map);
    return new Patch(map);
}

// The whole map must have changed just as the patches say.
void gppc_map_change(void *map, const Patch *changes, uint32_t count) {
    if (fault_is("stale"))
        return;
    for (uint32_t i = 0; i < count; i++)
        lay(changes[i]);
    const std::vector<bool> patched = cells;
    lay(*static_cast<Patch *>(map));
    if (cells != patched)
        abort();
}

Part gppc_get_path(void *, xyLoc start, xyLoc goal) {
    const xyLoc *turn;
    bool is_done = next_turn(start, goal, &turn);
    return {turn, turn != nullptr, !is_done};
}

void gppc_free_data(void *map) {
    delete static_cast<Patch *>(map);
}

const char *gppc_get_name() {
    return "<b>turns";
}
}
#else
#ifdef CLASSIC
using Bits = const std::vector<bool> &;
using File = const std::string &;
using Name = std::string;
#else
using Bits = std::vector<bool> &;
using File = const char *;
using Name = const char *;
#endif

void PreprocessMap(Bits, int, int, File file) {
    preprocess(std::string(file).c_str());
}

void *PrepareForSearch(Bits bits, int columns, int rows, File file) {
    prepare(std::string(file).c_str(), columns, rows);
    cells = bits;
    return nullptr;
}

bool GetPath(void *, xyLoc start, xyLoc goal, std::vector<xyLoc> &path) {
    const xyLoc *turn;
    bool is_done = next_turn(start, goal, &turn);
    if (turn)
        path.push_back(*turn);
    return is_done;
}

Name GetName() {
    return "<b>turns";
}
#endif
