"""Times one job on a raster, from NumPy arrays to an array of costs, beside a peer. Prints JSON.

    raster_peers.py costs|slopes|knights SIDE REPEATS

pathbake's time includes making the map, and so does scikit-image's. SciPy's graph is built outside
its time. The results must agree.
"""

import json
import math
import sys
import time
from typing import Any, Callable, Optional

import numpy
import pathbake
import scipy.sparse.csgraph
import skimage.graph

CELL_SIZE = 30.0

Job = Callable[[], Any]


def hills(side: int) -> Any:
    """Fractal ground with a mean slope of about 11 degrees."""
    waves = numpy.hypot(numpy.fft.rfftfreq(side, 1), numpy.fft.fftfreq(side, 1)[:, None])
    phases = numpy.exp(2j * math.pi * numpy.random.default_rng(2).random(waves.shape))
    heights = numpy.fft.irfft2(phases / (waves + 1 / side) ** 2, (side, side))
    return heights * 0.2 * CELL_SIZE / numpy.hypot(*numpy.gradient(heights)).mean()


def graph_of(costs: Any, heights: Optional[Any], knights: bool) -> Any:
    side = len(costs)
    sites = numpy.arange(side * side, dtype=numpy.int32).reshape(side, side)
    tails, heads, weights = [], [], []
    for x, y in ((x, y) for x in range(-2, 3) for y in range(-2, 3)):
        if x * x + y * y not in ((1, 2, 5) if knights else (1, 2)):
            continue

        def at(cells: Any, share: float) -> Any:
            across, down = round(x * share), round(y * share)
            return cells[max(0, -y) + down:side - max(0, y) + down,
                         max(0, -x) + across:side - max(0, x) + across]

        weight = math.hypot(x, y) * sum(at(costs, share) for share in (0, 0.375, 0.625, 1)) / 4
        legal = numpy.ones(weight.shape, bool)
        if heights is not None:
            slope = (at(heights, 1) - at(heights, 0)) / (CELL_SIZE * math.hypot(x, y))
            weight *= CELL_SIZE * 0.6 * numpy.exp(3.5 * abs(slope + 0.05))
            legal = abs(slope) <= 1
        tails.append(at(sites, 0)[legal])
        heads.append(at(sites, 1)[legal])
        weights.append(weight[legal])
    ends = numpy.concatenate(tails), numpy.concatenate(heads)
    return scipy.sparse.csr_matrix((numpy.concatenate(weights), ends), shape=(sites.size,) * 2)


def contestants(job: str, side: int) -> dict[str, Job]:
    costs = numpy.random.default_rng(1).uniform(1, 10, (side, side))
    middle, engine = side // 2, pathbake.Engine(threads=1)
    options: dict[str, Any] = {"moves": 16} if job == "knights" else {}
    if job == "slopes":
        costs, options = numpy.ones_like(costs), {"elevation": hills(side), "cell_size": CELL_SIZE}

    def ours() -> Any:
        grid = pathbake.Map.from_costs(costs, **options)
        return pathbake.Flood(grid, (middle, middle), outward=True, engine=engine).costs

    if job == "costs":
        return {"pathbake": ours, "peer": lambda: skimage.graph.MCP_Geometric(costs).find_costs(
            [(middle, middle)])[0]}
    graph = graph_of(costs, options.get("elevation"), job == "knights")
    return {"pathbake": ours, "peer": lambda: scipy.sparse.csgraph.dijkstra(
        graph, indices=middle * side + middle).reshape(side, side)}


def main() -> None:
    jobs = contestants(sys.argv[1], int(sys.argv[2]))
    seconds, results = dict.fromkeys(jobs, math.inf), {}
    for _ in range(int(sys.argv[3])):
        for name, job in jobs.items():
            start = time.perf_counter()
            results[name] = job()
            seconds[name] = min(seconds[name], time.perf_counter() - start)
    numpy.testing.assert_allclose(results["pathbake"], results["peer"], rtol=1e-6)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
