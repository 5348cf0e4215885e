// The interface of the Grid-based Path Planning Competition, for our driver. Its start kit has a
// header of this name, which takes this one's place there.
#ifndef PB_GPPC_ENTRY_H
#define PB_GPPC_ENTRY_H

#include <cstdint>
#include <string>
#include <vector>

struct xyLoc {
    int16_t x, y;
};

// `bits` is true for each open cell, row by row. `filename` is where preprocessed data belongs.
void PreprocessMap(const std::vector<bool> &bits, int width, int height,
                   const std::string &filename);

// Returns the `data` for GetPath, which lasts until the process ends.
void *PrepareForSearch(const std::vector<bool> &bits, int width, int height,
                       const std::string &filename);

// Returns whether `path` is complete. It runs from s to g, and is empty if there is no way to go.
bool GetPath(void *data, xyLoc s, xyLoc g, std::vector<xyLoc> &path);

std::string GetName();

#endif
