"""Tables of cut labels: costs beside the baseline's, and whole paths beside the other ways."""

import re
from functools import partial
from pathlib import Path
from typing import Sequence

from harness import Bench, Run, Word, duration, least, print_row, run, start_table

OCTILE_MAPS = ["lak303d", "den520d", "brc202d"]
WAREHOUSES = ["warehouse_large", "sortation_large"]
TERRAIN_MAPS = ["battleground", "gardenofwar"]
SEARCHES = ["astar", "jps", "jps+", "bhpa"]
MATRIX_TARGETS = 1000
PATH_QUERIES = 300
ROAD_BYTES = 40e6
STRAIGHT, DIAGONAL = 13860, 19601  # as pathbake weighs steps where there are diagonal ones


def open_cells(grid: Path) -> list[tuple[int, int]]:
    rows = grid.read_text().splitlines()[4:]
    return [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in ".GSE"]


def write_graph(grid: Path, moves: int, stem: Path) -> list[Path]:
    """The grid as the baseline reads it: DIMACS arcs and coordinates."""
    number = {cell: index + 1 for index, cell in enumerate(open_cells(grid))}
    steps = [(dx, dy, DIAGONAL if dx and dy else STRAIGHT if moves == 8 else 1)
             for dx in (-1, 0, 1) for dy in (-1, 0, 1)
             if (dx or dy) and (moves == 8 or not (dx and dy))]
    arcs = [f"a {node} {number[x + dx, y + dy]} {weight}\n"
            for (x, y), node in number.items() for dx, dy, weight in steps
            if (x + dx, y + dy) in number and (x + dx, y) in number and (x, y + dy) in number]
    files = [stem.with_suffix(".gr"), stem.with_suffix(".co")]
    files[0].write_text(f"p sp {len(number)} {len(arcs)}\n" + "".join(arcs))
    files[1].write_text("".join(f"v {node} {x} {y}\n" for (x, y), node in number.items()))
    return files


def spread_cells(grid: Path, count: int) -> list[str]:
    cells = open_cells(grid)
    return ["%d,%d" % cells[i * len(cells) // count] for i in range(count)]


def baseline_figure(runs: Sequence[Run], pattern: str) -> float:
    return min(float(re.findall(pattern, one.output)[0]) for one in runs)


def work_seconds(runs: Sequence[Run]) -> float:
    """Of a bake or a matrix, without reading the map or writing the result."""
    return min(float(one.json["prepare_seconds"] + one.json["seconds"]) for one in runs)


def compare_costs(bench: Bench, grid: Path, moves: int) -> None:
    table, targets = bench.scratch / "cuts.pbt", bench.scratch / "targets.csv"
    targets.write_text("x,y\n" + "\n".join(spread_cells(grid, MATRIX_TARGETS)))
    baseline = bench.baseline("cut_labels", *(["-DCOST=uint16_t"] if moves == 4 else []))
    given: list[Word] = [grid, "--moves", moves, "--threads", 1]
    runs = bench.in_turn({
        "bake": partial(bench.pathbake, "bake", *given, "--method", "cuts", "--for", "costs",
                        "-o", table),
        "matrix": partial(bench.pathbake, "matrix", *given, "--targets", targets,
                          "-o", bench.scratch / "matrix.npy"),
        "ours": partial(run, bench.build / "cuts-bench", table),
        "baseline": partial(run, baseline, *write_graph(grid, moves, bench.scratch / "graph"))})
    seconds = 1e-9 * baseline_figure(runs["baseline"], r"pair: (\d+)")
    size = 1e6 * baseline_figure(runs["baseline"], r"([\d.]+) MB")
    cost, bake = least(runs["ours"], "cost"), work_seconds(runs["bake"])
    print_row(
        grid.stem, duration(cost),
        *(bench.at_least(f"{what} on {grid.stem}", seconds / least(runs["ours"], name), target)
          for what, name, target in [("one cost", "cost", 1), ("pairwise costs", "pairwise", 1.5),
                                     ("costs to one", "to_one", 1.5)]),
        f"{table.stat().st_size / 1e6:.1f} MB",
        bench.at_most(f"size on {grid.stem}", table.stat().st_size / size, 1), duration(bake),
        bench.at_most(f"bake on {grid.stem}", bake / work_seconds(runs["matrix"]), 1))


def costs(bench: Bench) -> None:
    start_table("Costs from cut labels", "Map", "One cost", "Speed by the baseline's", "Pairwise",
                "To one", "File", "By the baseline's", "Bake", "By a matrix to 1,000")
    for grid in bench.maps("movingai", OCTILE_MAPS):
        compare_costs(bench, grid, 8)
    for grid in bench.maps("lorr", WAREHOUSES):
        compare_costs(bench, grid, 4)


def compare_paths(bench: Bench, grid: Path, searches: list[str], *rules: str) -> None:
    table, queries = bench.scratch / "cuts.pbt", bench.scratch / "queries.csv"
    cells = spread_cells(grid, PATH_QUERIES)
    queries.write_text("from_x,from_y,to_x,to_y\n" +
                       "".join(f"{cell},{cells[(i * 131 + 7) % len(cells)]}\n"
                               for i, cell in enumerate(cells)))
    bake = bench.pathbake("bake", grid, *rules, "--method", "cuts", "--threads", 1, "-o", table)
    path = least(bench.repeated(bench.build / "cuts-bench", table), "path")
    search = min(bench.pathbake("solve", grid, queries, *rules, "--algo", name, "--threads", 1)
                 .json["seconds"] for name in searches) / PATH_QUERIES
    print_row(grid.stem, f"{bake.json['bytes'] / 1e6:.1f} MB", duration(work_seconds([bake])),
              duration(path), bench.at_least(f"paths on {grid.stem}", search / path, 1))


def paths(bench: Bench) -> None:
    start_table("Whole paths from cut labels", "Map", "File", "Bake", "Path",
                "Speed by the best search's")
    for grid in bench.maps("movingai", ["random512-20-0"]):
        compare_paths(bench, grid, SEARCHES)
    for grid in bench.maps("warcraft3", TERRAIN_MAPS):
        compare_paths(bench, grid, ["astar", "bhpa"], "--terrain", "S=3")


def roads(bench: Bench) -> None:
    start_table("Roads, by default", "Map", "File", "Bake", "Speed by first moves'", "Path",
                "Speed by first moves'")
    for graph in bench.roads():
        table = bench.scratch / "roads.pbt"
        bakes, path = {}, {}
        for method in "moves", "auto":
            bakes[method] = work_seconds([bench.pathbake("bake", graph, "--method", method,
                                                         "--threads", 1, "-o", table)])
            path[method] = run(bench.build / "cuts-bench", table).json["path"]
        size = table.stat().st_size
        print_row(graph.stem, bench.judge("size of roads", f"{size / 1e6:.1f} MB",
                                          size < ROAD_BYTES),
                  duration(bakes["auto"]),
                  bench.at_least("bake of roads", bakes["moves"] / bakes["auto"], 5),
                  duration(path["auto"]),
                  bench.at_least("paths on roads", path["moves"] / path["auto"], 5))


SUITES = {"cuts-costs": costs, "cuts-paths": paths, "cuts-roads": roads}
