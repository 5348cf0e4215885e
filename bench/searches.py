"""Targets for answering queries without a table."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from harness import Bench, Run, duration, least, print_row, run, start_table
from tables import TERRAIN_MAPS

# Warthog's best, as multiples of the yardstick: scanning, and with precomputed jumps.
WARTHOG = {"lak303d": (15, 21), "den520d": (48, 81), "brc202d": (24, 36), "Aftershock": (70, 125),
           "maze512-8-0": (89, 170), "Berlin_0_1024": (279, 761)}
OVER_WARTHOG = 1.3
ASTAR_OVER_YARDSTICK = 2
BHPA_OVER_ASTAR = 5
TWO_THREADS = 1.85
RANDOM_QUERIES = 300


def solve(bench: Bench, grid: Path, queries: Path, algorithm: str, threads: int = 1) -> Run:
    return bench.pathbake("solve", grid, queries, "--algo", algorithm, "--paths", "--check",
                          "--threads", threads)


def uniform_grids(bench: Bench) -> None:
    start_table("Searches", "Map", "Yardstick", "`astar`", "`jps`", "Target", "Prepared in",
                "`jps+`", "Target", "Prepared in")
    for grid in bench.maps("movingai", list(WARTHOG)):
        rows = bench.yardstick_rows(grid)
        runs = bench.in_turn({
            "yardstick": partial(run, bench.baseline("yardstick"), "astar", grid, f"{grid}.scen"),
            **{name: partial(solve, bench, grid, rows, name) for name in ("astar", "jps", "jps+")}})
        yardstick = min(one.figure("us/query") for one in runs["yardstick"]) * 1e-6
        batch = yardstick * runs["astar"][0].json["queries"]
        cells = [bench.at_least(f"astar on {grid.stem}", batch / least(runs["astar"], "seconds"),
                                ASTAR_OVER_YARDSTICK)]
        for name, warthog in zip(("jps", "jps+"), WARTHOG.get(grid.stem, (0, 0))):
            target = OVER_WARTHOG * warthog
            cells += [bench.at_least(f"{name} on {grid.stem}",
                                     batch / least(runs[name], "seconds"), target),
                      f"{target:.0f}×" if target else "",
                      duration(least(runs[name], "prepare_seconds"))]
        print_row(grid.stem, duration(yardstick), *cells)


def sweep(bench: Bench, grid: Path, *options: str) -> list[Any]:
    """Records of checked runs on random queries. A link hides any scenario beside the map."""
    alone, report = bench.scratch / f"random-{grid.name}", bench.scratch / "sweep.json"
    if not alone.exists():
        alone.symlink_to(grid)
    bench.pathbake("bench", alone, "--algo", "astar,bhpa", "--threads", 1, "--random",
                   RANDOM_QUERIES, "-o", report, *options)
    return list(json.loads(report.read_text())["records"])


def hierarchy(bench: Bench) -> None:
    start_table("Terrain", "Map", "`astar`", "`bhpa` over it", "Prepared in")
    for grid in (bench.maps("warcraft3", TERRAIN_MAPS) +
                 bench.maps("esri", ["resistance_TestArea1"], ".asc")):
        options = ["--terrain", "S=3"] if grid.suffix == ".map" else []
        records = [one for _ in range(bench.repeats) for one in sweep(bench, grid, *options)]
        astar, bhpa = (min((one for one in records if one["algorithm"] == name),
                           key=lambda one: float(one["seconds"])) for name in ("astar", "bhpa"))
        print_row(grid.stem, duration(astar["seconds"] / RANDOM_QUERIES),
                  bench.at_least(f"bhpa on {grid.stem}", astar["seconds"] / bhpa["seconds"],
                                 BHPA_OVER_ASTAR),
                  duration(bhpa["prepare_seconds"]))


def two_threads(bench: Bench) -> None:
    """A scenario's rows rise in length, so its long queries are bunched at the end."""
    start_table("Batches on two threads", "Map", "`astar`", "`jps`")
    for grid in bench.maps("movingai", ["brc202d", "Aftershock"]):
        cells = []
        for name in "astar", "jps":
            runs = bench.in_turn({count: partial(solve, bench, grid, Path(f"{grid}.scen"), name,
                                                 count) for count in (1, 2)})
            cells.append(bench.at_least(f"{name} with two threads on {grid.stem}",
                                        least(runs[1], "seconds") / least(runs[2], "seconds"),
                                        TWO_THREADS))
        print_row(grid.stem, *cells)


SUITES = {"search": uniform_grids, "bhpa": hierarchy, "batches": two_threads}
