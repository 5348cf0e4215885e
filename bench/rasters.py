"""A whole job on a raster in Python, from arrays to a flood's costs, on one thread."""

from floods import DEBIAN_PYTHON
from harness import ROOT, Bench, duration, print_row, run, start_table, times

SIDE = 2000
# Each job of raster_peers.py: its name here, its peer, and the target if it has one.
JOBS = {"costs": ("Every cell differs", "scikit-image's MCP_Geometric", 8),
        "slopes": ("Slopes", "SciPy's Dijkstra on the built graph", 5),
        "knights": ("16 moves", "SciPy's Dijkstra on the built graph", None)}


def rasters(bench: Bench) -> None:
    start_table(f"From arrays of {SIDE}² to costs", "Job", "pathbake", "Peer", "Its time", "Ratio")
    for job, (name, peer, target) in JOBS.items():
        seconds = run("env", f"PYTHONPATH={ROOT / 'src' / 'python'}",
                      f"PATHBAKE_LIBRARY={bench.build / 'libpathbake.so'}", DEBIAN_PYTHON,
                      ROOT / "bench" / "raster_peers.py", job, SIDE, bench.repeats).json
        ratio = seconds["peer"] / seconds["pathbake"]
        print_row(name, duration(seconds["pathbake"]), peer, duration(seconds["peer"]),
                  bench.at_least(name, ratio, target) if target else times(ratio))


SUITES = {"rasters": rasters}
