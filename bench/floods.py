"""Targets for floods, dense matrices and influence fields."""

import platform
import random
from functools import partial
from pathlib import Path
from typing import Any, Callable

from harness import ROOT, Bench, Run, duration, least, print_row, run, start_table, times

DENSE_MAPS = ["Aftershock", "maze512-8-0", "8room_000", "random512-20-0", "Berlin_0_1024",
              "TheFrozenSea"]
SPARSE_MAPS = ["brc202d", "orz900d"]
MATRIX_MAPS = ["Berlin_0_256", "den520d", "brc202d", *DENSE_MAPS[:4]]
PEERS = ["SciPy", "scikit-image", "libtcod"]
DEBIAN_PYTHON = "/usr/bin/python3"  # the one that sees Debian's SciPy

UNIFORM = {"avx512": 25}
UNIFORM_OTHERWISE = 18
SPARSE = 12
TERRAIN = 8
FOUR_WAY = 25
FIRST_OVER_WARM = 1.5
GROWTH = 2
MATRIX_PLACES = 1000
EVERY_CELL = 60
CHOSEN_CELLS = 30
FIELD = 8


def flood(bench: Bench, grid: Path, moves: int = 8) -> Run:
    return run(bench.build / "flood-bench", grid, moves, 1)


def yardstick(bench: Bench, grid: Path) -> Run:
    return run(bench.baseline("yardstick"), "flood", grid)


def peers(grid: Path) -> Any:
    """Each peer's seconds for a cell."""
    return run(DEBIAN_PYTHON, ROOT / "bench" / "flood_peers.py", grid).json


def over_tiled_baseline(bench: Bench, grid: Path, seconds_per_cell: float) -> str:
    if platform.machine() != "x86_64":
        return "needs AVX2"
    return times(run(bench.baseline("tiled_flood"), grid).figure("tiled") * 1e-9 / seconds_per_cell)


def per_cell(runs: list[Run]) -> float:
    return min(one.figure("ns/cell") for one in runs) * 1e-9


def open_rows(grid: Path) -> list[list[bool]]:
    return [[symbol in ".GS" for symbol in row] for row in grid.read_text().split()[7:]]


def with_terrain(bench: Bench, grid: Path) -> Path:
    """The same walls, with a random cost from 1 to 10 on each open cell."""
    dice, costs = random.Random(1), bench.scratch / f"{grid.stem}.csv"
    costs.write_text("".join(",".join(str(dice.randint(1, 10) * cell) for cell in row) + "\n"
                             for row in open_rows(grid)))
    return costs


def single_floods(bench: Bench) -> None:
    start_table("One flood, over the yardstick", "Map", "Yardstick, a cell", *PEERS, "Uniform",
                "Costs 1 to 10", "4-way", "Over the tiled baseline", "Created in", "First to warm")
    for grid in bench.maps("movingai", DENSE_MAPS + SPARSE_MAPS):
        name, sparse = grid.stem, grid.stem in SPARSE_MAPS
        runs = bench.in_turn({"yardstick": partial(yardstick, bench, grid),
                              "uniform": partial(flood, bench, grid),
                              "terrain": partial(flood, bench, with_terrain(bench, grid)),
                              "4-way": partial(flood, bench, grid, 4)})
        baseline = per_cell(runs["yardstick"])
        theirs = peers(grid)
        uniform = UNIFORM.get(runs["uniform"][0].json["isa"], UNIFORM_OTHERWISE)
        targets = {"uniform": SPARSE if sparse else uniform, "terrain": TERRAIN, "4-way": FOUR_WAY}
        print_row(
            name, duration(baseline), *(times(baseline / theirs[peer]) for peer in PEERS),
            *(bench.at_least(f"{kind} flood on {name}",
                             baseline / least(runs[kind], "seconds_per_cell"), target)
              for kind, target in targets.items()),
            over_tiled_baseline(bench, grid, least(runs["uniform"], "seconds_per_cell")),
            duration(least(runs["uniform"], "create_seconds")),
            bench.at_most(f"first flood on {name}", least(runs["uniform"], "first_seconds") /
                          least(runs["uniform"], "again_seconds"), FIRST_OVER_WARM))


def scattered_blocks(bench: Bench, side: int) -> Path:
    """A map about a fifth covered by rectangles, equally dense at every size."""
    dice, cells = random.Random(side), [bytearray(b"." * side) for _ in range(side)]
    for _ in range(side * side // 1500):
        width, height = dice.randint(4, 32), dice.randint(4, 32)
        left, top = dice.randrange(side - width), dice.randrange(side - height)
        for row in cells[top:top + height]:
            row[left:left + width] = b"@" * width
    grid = bench.scratch / f"blocks-{side}.map"
    grid.write_bytes(b"\n".join([b"type octile\nheight %d\nwidth %d\nmap" % (side, side), *cells]))
    return grid


def large_floods(bench: Bench) -> None:
    start_table("Large floods", "A cell at 1024²", "At 8192², to that")
    runs = bench.in_turn({side: partial(flood, bench, scattered_blocks(bench, side))
                          for side in (1024, 8192)})
    cell = {side: least(done, "seconds_per_cell") for side, done in runs.items()}
    print_row(duration(cell[1024]),
              bench.at_most("growth to 8192²", cell[8192] / cell[1024], GROWTH))


def random_places(bench: Bench, grid: Path, seed: int) -> Path:
    cells = [f"{x},{y}\n" for y, row in enumerate(open_rows(grid))
             for x, cell in enumerate(row) if cell]
    places = bench.scratch / f"places-{seed}.csv"
    places.write_text("x,y\n" + "".join(random.Random(seed).sample(cells, MATRIX_PLACES)))
    return places


def matrix_to_places(bench: Bench, grid: Path) -> Callable[..., Run]:
    """The rows are made, and written to nowhere."""
    nowhere = bench.scratch / "nowhere.npy"
    if not nowhere.is_symlink():
        nowhere.symlink_to("/dev/null")
    return partial(bench.pathbake, "matrix", grid, "-o", nowhere, "--threads", 1,
                   "--targets", random_places(bench, grid, 1))


def matrix_seconds(runs: list[Run]) -> float:
    return min(float(one.json["seconds"] + one.json["prepare_seconds"]) for one in runs)


def matrices(bench: Bench) -> None:
    start_table("Matrices, over the yardstick", "Map", "Every cell to 1,000", "Time",
                "1,000 to 1,000", "Time")
    for grid in bench.maps("movingai", MATRIX_MAPS):
        matrix = matrix_to_places(bench, grid)
        runs = bench.in_turn({
            "yardstick": partial(yardstick, bench, grid), "every cell": matrix,
            "chosen cells": partial(matrix, "--sources", random_places(bench, grid, 2))})
        baseline = per_cell(runs["yardstick"]) * MATRIX_PLACES
        cells = []
        for kind, size, target in (
                ("every cell", runs["every cell"][0].json["rows"], EVERY_CELL),
                ("chosen cells", runs["yardstick"][0].figure("cells/flood"), CHOSEN_CELLS)):
            seconds = matrix_seconds(runs[kind])
            cells += [bench.at_least(f"matrix of {kind} on {grid.stem}", baseline * size / seconds,
                                     target), duration(seconds)]
        print_row(grid.stem, *cells)


def fields(bench: Bench) -> None:
    start_table("100,000 sources on 4096²", "σ", "Plain loop", "Field, over it",
                "Both into new memory", "Moving one source")
    for case in run(bench.build / "field-bench", 4096, 100000, bench.repeats).json["cases"]:
        sigma = " to ".join(dict.fromkeys(f"{case[end]:.3g}"
                                          for end in ("least_sigma", "most_sigma")))
        print_row(sigma, duration(case["plain_seconds"]),
                  bench.at_least(f"field with σ {sigma}",
                                 case["plain_seconds"] / case["compute_seconds"], FIELD),
                  times(case["plain_cold_seconds"] / case["create_seconds"]),
                  duration(case["seconds_per_move"]))


SUITES = {"flood": single_floods, "large": large_floods, "matrix": matrices, "field": fields}
