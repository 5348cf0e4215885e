"""Maps that stand in for the published ones, so that the benchmarks run from a clone.

A map is named KIND-SIDE, and is the same on every machine. Each grid has a scenario beside it.
"""

import math
import random
from pathlib import Path
from typing import Callable, Iterable, Optional

QUERIES = 1000

BY_FOLDER = {"movingai": "dungeon-256", "warcraft3": "swamps-384", "esri": "raster-384",
             "lorr": "shelves-256"}
BY_NAME = {"arena": "caves-64", "lak303d": "caves-192", "den520d": "caves-256",
           "Berlin_0_256": "village-256", "Aftershock": "caves-512", "orz900d": "dungeon-512",
           "8room_000": "dungeon-512", "maze512-8-0": "maze-512", "random512-20-0": "noise-512",
           "Berlin_0_1024": "village-384", "TheFrozenSea": "terrain-384"}

Pathbake = Callable[..., object]


def stand_in(folder: str, name: str) -> Optional[str]:
    """The generated map that is most like a published one, if any is."""
    return BY_NAME.get(name) or BY_FOLDER.get(folder)


def hills(x: int, y: int) -> float:
    """From -1 to 1, in patches some 40 cells wide."""
    return math.sin(x / 13 + 2 * math.sin(y / 31)) * math.sin(y / 11 + 2 * math.sin(x / 37))


def own_rows(kind: str, side: int, grid: Path, pathbake: Pathbake) -> list[str]:
    """The kinds of grid that `pathbake generate` does not make."""
    if kind == "swamps":
        pathbake("generate", "terrain", "--size", f"{side}x{side}", "-o", grid)
        return ["".join("S" if cell == "." and hills(x, y) > 0.3 else cell
                        for x, cell in enumerate(row))
                for y, row in enumerate(grid.read_text().splitlines()[4:])]
    dice = random.Random(side)
    blocked: Callable[[int, int], bool] = {
        "noise": lambda x, y: dice.random() < 0.2,
        "shelves": lambda x, y: 0 < x % 12 < 11 and y % 3 == 1}[kind]
    return ["".join(".@"[blocked(x, y)] for x in range(side)) for y in range(side)]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines))


def write_scenario(grid: Path, rows: list[str], pathbake: Pathbake) -> None:
    """Random pairs that are joined, shortest first."""
    side, dice = len(rows), random.Random(1)
    cells = [f"{x},{y}" for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in ".S"]
    asked, answered = grid.with_suffix(".asked.csv"), grid.with_suffix(".answered.csv")
    write_lines(asked, ["from_x,from_y,to_x,to_y",
                        *(",".join(dice.sample(cells, 2)) for _ in range(QUERIES))])
    pathbake("solve", grid, asked, "-o", answered)
    answers = [line.split(",") for line in answered.read_text().splitlines() if ",ok," in line]
    write_lines(Path(f"{grid}.scen"), [
        "version 1", *("\t".join(["0", grid.name, str(side), str(side), *answer[:4], answer[5]])
                       for answer in sorted(answers, key=lambda answer: float(answer[5])))])


def make(name: str, folder: Path, pathbake: Pathbake) -> Path:
    kind, side = name.split("-")[0], int(name.split("-")[1])
    grid = folder / (name + (".asc" if kind == "raster" else ".map"))
    if grid.exists():
        return grid
    if kind == "raster":
        write_lines(grid, [f"ncols {side}", f"nrows {side}", "xllcorner 0", "yllcorner 0",
                           "cellsize 1", *(" ".join(f"{50 + 49 * hills(x, y):.0f}"
                                                    for x in range(side)) for y in range(side))])
    elif kind in ("swamps", "noise", "shelves"):
        rows = own_rows(kind, side, grid, pathbake)
        write_lines(grid, ["type octile", f"height {side}", f"width {side}", "map", *rows])
        write_scenario(grid, rows, pathbake)
    else:
        pathbake("generate", kind, "--size", f"{side}x{side}", "-o", grid,
                 "--scenario", f"{grid}.scen", "--queries", QUERIES)
    return grid
