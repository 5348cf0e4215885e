"""Targets for tables of corner labels."""

import re
from functools import partial

from harness import Bench, Run, duration, least, print_row, run, start_table, times

MAPS = {"movingai": ["brc202d", "Aftershock", "8room_000", "Berlin_0_1024", "TheFrozenSea"],
        "large/iron-harvest": ["scene_mp_2p_01"]}
PATHS_OVER_BASELINE = 2.0
BAKE_OVER_BASELINE = 3.0


def numbers(baseline: Run, unit: str) -> float:
    """The sum of the baseline's figures in one unit."""
    return sum(map(float, re.findall(rf"([0-9.]+) {unit}\b", baseline.output)))


def corners(bench: Bench) -> None:
    start_table("Corner labels on one thread", "Map", "Bake", "Over the baseline", "File",
                "To the baseline's count", "Path", "Over the baseline", "In a batch",
                "Over `jps+`", "Turning points", "Cost")
    for grid in (grid for folder, names in MAPS.items() for grid in bench.maps(folder, names)):
        name, scenario = grid.stem, f"{grid}.scen"
        runs = bench.in_turn({
            "baseline": partial(run, bench.baseline("corner_labels"), grid, scenario),
            "ours": partial(run, bench.build / "corners-bench", grid, scenario),
            "jps+": partial(bench.pathbake, "solve", grid, scenario, "--algo", "jps+", "--paths",
                            "--threads", 1)})
        bake, size, path, batch, turns, cost = (
            least(runs["ours"], field)
            for field in ("bake", "bytes", "path", "batch", "turns", "cost"))
        baseline_bake = min(numbers(one, "s") for one in runs["baseline"])
        baseline_path = min(one.figure("path") for one in runs["baseline"]) * 1e-6
        search = least(runs["jps+"], "seconds") / runs["jps+"][0].json["queries"]
        print_row(
            name, duration(bake),
            bench.at_least(f"bake {name}", baseline_bake / bake, BAKE_OVER_BASELINE),
            f"{size / 1e6:.2f} MB",
            bench.at_most(f"size of {name}", size / 1e6 / numbers(runs["baseline"][0], "MB"), 1),
            duration(path),
            bench.at_least(f"paths on {name}", baseline_path / path, PATHS_OVER_BASELINE),
            times(baseline_path / batch),
            bench.at_least(f"jps+ on {name}", search / max(path, batch), 1),
            duration(turns), duration(cost))


SUITES = {"corners": corners}
