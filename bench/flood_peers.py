"""Times other libraries' floods on a Moving AI map, and prints seconds per reached cell as JSON.

SciPy gets the same moves as pathbake. scikit-image and libtcod cut corners, and can't be told not
to. Building each one's graph is left out of its time.
"""

import ctypes
import ctypes.util
import json
import math
import sys
import time
from pathlib import Path
from typing import Any, Callable

import numpy
import scipy.sparse.csgraph
import skimage.graph

SOURCES = 16

Flood = Callable[[int, int], object]


def scipy_graph(open_cells: Any) -> Any:
    height, width = open_cells.shape
    walled = numpy.pad(open_cells, 1)
    sites = numpy.arange(height * width).reshape(height, width)
    tails, heads, lengths = [], [], []
    for dx, dy in ((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y):
        legal = open_cells.copy()
        for x, y in (dx, dy), (dx, 0), (0, dy):
            legal &= walled[1 + y:1 + y + height, 1 + x:1 + x + width]
        tails.append(sites[legal])
        heads.append(sites[legal] + dy * width + dx)
        lengths.append(numpy.full(legal.sum(), math.hypot(dx, dy)))
    return scipy.sparse.csr_matrix(
        (numpy.concatenate(lengths), (numpy.concatenate(tails), numpy.concatenate(heads))),
        shape=(sites.size, sites.size))


def tcod_flood(open_cells: Any) -> Flood:
    tcod = ctypes.CDLL(ctypes.util.find_library("tcod"))
    tcod.TCOD_map_new.restype = tcod.TCOD_dijkstra_new.restype = ctypes.c_void_p
    grid = ctypes.c_void_p(tcod.TCOD_map_new(*reversed(open_cells.shape)))
    for y, x in numpy.argwhere(open_cells).tolist():
        tcod.TCOD_map_set_properties(grid, x, y, True, True)
    dijkstra = ctypes.c_void_p(tcod.TCOD_dijkstra_new(grid, ctypes.c_float(math.sqrt(2))))
    return lambda y, x: tcod.TCOD_dijkstra_compute(dijkstra, x, y)


def main() -> None:
    rows = Path(sys.argv[1]).read_text().split()[7:]
    open_cells = numpy.array([[symbol in ".GS" for symbol in row] for row in rows])
    cells, width = numpy.argwhere(open_cells), open_cells.shape[1]
    sources = [cells[(2 * k + 1) * len(cells) // (2 * SOURCES)].tolist() for k in range(SOURCES)]
    graph = scipy_graph(open_cells)
    parts = scipy.sparse.csgraph.connected_components(graph)[1]
    reached = sum(int((parts == parts[y * width + x]).sum()) for y, x in sources)
    image = skimage.graph.MCP_Geometric(numpy.where(open_cells, 1.0, -1.0))
    floods: dict[str, Flood] = {
        "SciPy": lambda y, x: scipy.sparse.csgraph.dijkstra(graph, indices=y * width + x),
        "scikit-image": lambda y, x: image.find_costs([(y, x)]),
        "libtcod": tcod_flood(open_cells),
    }
    seconds = {}
    for name, flood in floods.items():
        start = time.process_time()
        for y, x in sources:
            flood(y, x)
        seconds[name] = (time.process_time() - start) / reached
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
