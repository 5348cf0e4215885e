"""Targets for live maps, on one thread."""

import random
from pathlib import Path

import generated_maps
from harness import ROOT, Bench, duration, print_row, run, start_table, times
from tables import TERRAIN_MAPS

EDIT_OVER_COPYING = 1000
REPLAY_OVER_JPS = 1.5
WALLS_OVER_ASTAR = 5
WALLS_AT_WORST = 2
UNEDITED_OVER_TABLE = 1.2
QUERIES = 400


def measure(bench: Bench, *words: str | Path) -> dict[str, float]:
    return dict(run(bench.build / "live-bench", *words).json)


def one_cell(bench: Bench) -> None:
    start_table("Changing one cell", "Map", "A new map and `jps`", "Live", "Faster by")
    grids = bench.maps("movingai", ["Berlin_0_1024"]) if bench.published else []
    if not bench.published:
        grids = [bench.scratch / "village-1024.map"]
        bench.pathbake("generate", "village", "--size", "1024x1024", "-o", grids[0])
    for grid in grids:
        took = measure(bench, "edit", grid)
        print_row(grid.stem, duration(took["copying"]), duration(took["live"]),
                  bench.at_least(f"an edit of {grid.stem}", took["copying"] / took["live"],
                                 EDIT_OVER_COPYING))


def replays(bench: Bench) -> None:
    start_table("Dynamic scenarios, for each query", "Scenario", "`jps`, prepared", "`replay`",
                "Of which edits", "Ratio", "Mismatches")
    for scenario in (bench.maps("dynamic", ["dao_arena2"], ".scen") if bench.published
                     else [ROOT / "maps/siege.scen"]):
        took = measure(bench, "replay", scenario)
        print_row(scenario.stem, *(duration(took[name]) for name in ("jps", "live", "edits")),
                  bench.at_most(f"replay of {scenario.stem}", took["live"] / took["jps"],
                                REPLAY_OVER_JPS),
                  bench.judge(f"mismatches in {scenario.stem}", f"{took['mismatches']:g}",
                              not took["mismatches"]))


def random_queries(bench: Bench, grid: Path) -> Path:
    rows, dice = grid.read_text().splitlines()[4:], random.Random(1)
    queries = bench.scratch / "live.csv"
    cells = [f"{x},{y}" for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in ".S"]
    generated_maps.write_lines(queries, [
        "from_x,from_y,to_x,to_y", *(",".join(dice.sample(cells, 2)) for _ in range(QUERIES))])
    return queries


def walls(bench: Bench) -> None:
    start_table("Twenty fresh walls of 3 × 3, and none", "Map", "Method", "`astar`", "Live",
                "Faster by", "Searched", "Over twice `astar`", "Worst query",
                "No edits, over table")
    ratios = []
    for grid in bench.maps("warcraft3", TERRAIN_MAPS):
        table, queries = bench.scratch / "live.pbt", random_queries(bench, grid)
        method = bench.pathbake("bake", grid, "--terrain", "S=3", "-o", table).json["method"]
        took, plain = (measure(bench, mode, table, queries) for mode in ("walls", "unedited"))
        ratios.append(took["astar"] / took["live"])
        print_row(grid.stem, method, duration(took["astar"]), duration(took["live"]),
                  bench.at_least(f"walls on {grid.stem}", ratios[-1], 1 / WALLS_AT_WORST),
                  f"{took['searched']:.0%}", f"{took['slow']:.1%}", times(took["worst"]),
                  bench.at_most(f"no edits on {grid.stem}", plain["live"] / plain["table"],
                                UNEDITED_OVER_TABLE))
    if ratios:
        print_row("Mean", "", "", "", bench.at_least("walls", sum(ratios) / len(ratios),
                                                     WALLS_OVER_ASTAR), "", "", "", "")


def live_maps(bench: Bench) -> None:
    one_cell(bench)
    replays(bench)
    walls(bench)


SUITES = {"live": live_maps}
