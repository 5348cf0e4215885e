#!/usr/bin/env python3
"""Writes the sample maps and their queries, the same bytes every time.

The lengths come from the Dijkstra below, which shares nothing with pathbake.
Usage: generate.py [FOLDER]
"""

import heapq
import math
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

Cell = tuple[int, int]
Costs = dict[Cell, float]  # of the open cells
Node = TypeVar("Node", Cell, int)
Moves = Callable[[Node], Iterable[tuple[Node, float]]]
Canvas = list[list[str]]


class Dice:
    """Uses only random(), whose sequence Python keeps the same across its releases."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        return low + int(self.fraction() * (high - low + 1))

    def pick(self, items: Sequence[Node]) -> Node:
        return items[self.between(0, len(items) - 1)]


def dijkstra(start: Node, moves: Moves[Node]) -> dict[Node, float]:
    settled: dict[Node, float] = {}
    heap = [(0.0, start)]
    while heap:
        cost, node = heapq.heappop(heap)
        if node not in settled:
            settled[node] = cost
            for neighbour, step in moves(node):
                if neighbour not in settled:
                    heapq.heappush(heap, (cost + step, neighbour))
    return settled


def square_moves(costs: Costs) -> Moves[Cell]:
    """Eight moves that never cut a corner, at the mean cost of both cells."""
    def moves(cell: Cell) -> Iterator[tuple[Cell, float]]:
        x, y = cell
        for nx in (x - 1, x, x + 1):
            for ny in (y - 1, y, y + 1):
                if (nx, ny) in costs and (nx, y) in costs and (x, ny) in costs:
                    length = math.sqrt(abs(nx - x) + abs(ny - y))
                    yield (nx, ny), length * (costs[cell] + costs[nx, ny]) / 2
    return moves


def hex_moves(costs: Costs) -> Moves[Cell]:
    """Hexes whose odd rows are shifted right."""
    def moves(cell: Cell) -> Iterator[tuple[Cell, float]]:
        x, y = cell
        left = x - 1 + y % 2
        around = [(x - 1, y), (x + 1, y), (left, y - 1), (left + 1, y - 1),
                  (left, y + 1), (left + 1, y + 1)]
        return ((other, (costs[cell] + costs[other]) / 2) for other in around if other in costs)
    return moves


def queries(nodes: Sequence[Node], moves: Moves[Node], starts: int, goals: int,
            dice: Dice) -> list[tuple[Node, Node, float]]:
    """Random queries and their lengths, which are infinite without a path."""
    rows = []
    for _ in range(starts):
        start = dice.pick(nodes)
        lengths = dijkstra(start, moves)
        for _ in range(goals):
            goal = dice.pick(nodes)
            rows.append((start, goal, lengths.get(goal, math.inf)))
    return rows


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(line + "\n" for line in lines).encode())


def write_map(path: Path, canvas: Canvas) -> None:
    header = ["type octile", f"height {len(canvas)}", f"width {len(canvas[0])}", "map"]
    write(path, header + ["".join(row) for row in canvas])


def write_queries(path: Path, costs: Costs, moves: Moves[Cell], dice: Dice) -> None:
    rows = queries(sorted(costs), moves, 20, 5, dice)
    write(path, ["from_x,from_y,to_x,to_y,cost"] +
          [f"{a[0]},{a[1]},{b[0]},{b[1]},{length:.8f}" for a, b, length in rows])


def priced(canvas: Canvas, legend: dict[str, float]) -> Costs:
    return {(x, y): legend[symbol] for y, row in enumerate(canvas)
            for x, symbol in enumerate(row) if symbol in legend}


def fill(canvas: Canvas, left: int, top: int, right: int, bottom: int, symbol: str) -> None:
    """Right and bottom are included."""
    for y in range(top, bottom + 1):
        canvas[y][left:right + 1] = symbol * (right - left + 1)


def build_lot(canvas: Canvas, left: int, top: int, right: int, bottom: int, dice: Dice) -> None:
    """A park, a solid building, or a house with a door."""
    use = dice.fraction()
    if use < 0.12:
        for y in range(top + 1, bottom, 3):
            for x in range(left + 1, right, 3):
                canvas[y + dice.between(0, 1)][x + dice.between(0, 1)] = "T"
        return
    fill(canvas, left, top, right, bottom, "@")
    if use > 0.4:
        fill(canvas, left + 1, top + 1, right - 1, bottom - 1, ".")
        x = dice.between(left + 1, right - 2)
        y = dice.pick([top, bottom])
        fill(canvas, x, y, x + 1, y, ".")


def build_block(canvas: Canvas, left: int, top: int, right: int, bottom: int, dice: Dice) -> None:
    """Splits the block by a street, wider for a larger block, until it is one lot."""
    width, height = right - left + 1, bottom - top + 1
    street = 1 + max(width, height) // 45
    if max(width, height) <= 18:
        build_lot(canvas, left, top, right, bottom, dice)
    elif width >= height:
        x = left + dice.between(width // 3, 2 * width // 3 - street)
        build_block(canvas, left, top, x - 1, bottom, dice)
        build_block(canvas, x + street, top, right, bottom, dice)
    else:
        y = top + dice.between(height // 3, 2 * height // 3 - street)
        build_block(canvas, left, top, right, y - 1, dice)
        build_block(canvas, left, y + street, right, bottom, dice)


def town(folder: Path) -> None:
    """Two banks of a river, with a ferry that crosses one way and a one-way bridge."""
    dice, width, height = Dice(1), 192, 128
    canvas = [["."] * width for _ in range(height)]
    build_block(canvas, 2, 2, 107, height - 3, dice)
    build_block(canvas, 120, 2, width - 3, height - 3, dice)
    fill(canvas, 110, 0, 117, height - 1, "W")
    for y in (20, 100):
        fill(canvas, 110, y, 117, y + 2, ".")
    write_map(folder / "town.map", canvas)

    costs = priced(canvas, {".": 1})
    moves = square_moves(costs)
    rows = [row for row in queries(sorted(costs), moves, 25, 40, dice) if row[2] < math.inf]
    write(folder / "town.map.scen", ["version 1"] + [
        f"{int(length / 4)}\ttown.map\t{width}\t{height}\t{a[0]}\t{a[1]}\t{b[0]}\t{b[1]}"
        f"\t{length:.8f}" for a, b, length in sorted(rows, key=lambda row: row[2])])

    ferry = {(109, 60): ((118, 60), 12.0), (118, 64): ((109, 64), 30.0)}
    westward = [((114, y), (113, ny)) for y in (20, 21, 22) for ny in (20, 21, 22)
                if abs(ny - y) <= 1]
    write(folder / "town-links.csv", ["from_x,from_y,to_x,to_y,cost"] +
          [f"{a[0]},{a[1]},{b[0]},{b[1]},{cost:g}" for a, (b, cost) in ferry.items()])
    write(folder / "town-forbid.csv", ["from_x,from_y,to_x,to_y"] +
          [f"{a[0]},{a[1]},{b[0]},{b[1]}" for a, b in westward])
    write(folder / "town-sources.csv", [
        "x,y,amplitude,sigma,falloff", "40,30,2,9,gaussian", "62.5,41.5,-1.5,7,gaussian",
        "140,36,1,8,constant", "120,92,-2,10,linear", "150,100,1,3.1623,gaussian",
        "-4,104,1.5,12,gaussian"])
    write(folder / "town-edits.csv",
          ["x,y,cost"] + [f"114,{y},blocked" for y in (100, 101, 102)])
    write(folder / "town-track.csv", ["x,y"] + [f"{x},21" for x in range(110, 118)])

    def ruled_moves(cell: Cell) -> Iterator[tuple[Cell, float]]:
        yield from (move for move in moves(cell) if (cell, move[0]) not in westward)
        if cell in ferry:
            yield ferry[cell]
    write_queries(folder / "town-one-way-queries.csv", costs, ruled_moves, dice)


def landscape(width: int, height: int, spacing: int, dice: Dice) -> list[list[float]]:
    """Heights from 0 to 1, blended between random posts."""
    posts = [[dice.fraction() for _ in range(width // spacing + 2)]
             for _ in range(height // spacing + 2)]

    def level(x: int, y: int) -> float:
        column, row = x // spacing, y // spacing
        u, v = x % spacing / spacing, y % spacing / spacing
        upper, lower = ((1 - u) * line[column] + u * line[column + 1]
                        for line in posts[row:row + 2])
        return (1 - v) * upper + v * lower
    return [[level(x, y) for x in range(width)] for y in range(height)]


def painted(levels: list[list[float]]) -> Canvas:
    """Water, swamp, grass and trees, from low to high."""
    return [["W" if h < 0.25 else "S" if h < 0.4 else "." if h < 0.7 else "T" for h in row]
            for row in levels]


def marsh(folder: Path) -> None:
    dice = Dice(2)
    canvas = painted(landscape(64, 48, 6, dice))
    write_map(folder / "marsh.map", canvas)
    costs = priced(canvas, {".": 1, "S": 3, "W": 8})
    write_queries(folder / "marsh-queries.csv", costs, square_moves(costs), dice)


def hills(folder: Path) -> None:
    dice = Dice(3)
    grid = [[0 if h > 0.8 else round(0.5 + 6 * h * h, 1) for h in row]
            for row in landscape(40, 30, 7, dice)]
    write(folder / "hills.csv", (",".join(f"{cost:g}" for cost in row) for row in grid))
    costs = {(x, y): cost for y, row in enumerate(grid) for x, cost in enumerate(row) if cost}
    write_queries(folder / "hills-queries.csv", costs, square_moves(costs), dice)


def islands(folder: Path) -> None:
    dice = Dice(4)
    canvas = painted(landscape(32, 24, 3, dice))
    write_map(folder / "islands.map", canvas)
    costs = priced(canvas, {".": 1, "S": 2})
    write_queries(folder / "islands-queries.csv", costs, hex_moves(costs), dice)


def roads(folder: Path) -> None:
    """A crooked lattice of roads, of which some are missing and some one-way."""
    dice, side = Dice(5), 12
    places = {1 + y * side + x: (100 * x + dice.between(0, 60), 100 * y + dice.between(0, 60))
              for y in range(side) for x in range(side)}
    arcs = []
    for node in places:
        for other in [node + side] + ([node + 1] if node % side else []):
            if other in places and dice.fraction() < 0.9:
                length = math.ceil(math.dist(places[node], places[other])) + dice.between(0, 40)
                both = [(node, other, length), (other, node, length)]
                arcs += both if dice.fraction() < 0.75 else [both[dice.between(0, 1)]]
    write(folder / "roads.gr", [f"p sp {len(places)} {len(arcs)}"] +
          [f"a {a} {b} {length}" for a, b, length in arcs])
    write(folder / "roads.co", [f"p aux sp co {len(places)}"] +
          [f"v {node} {x} {y}" for node, (x, y) in places.items()])

    def moves(node: int) -> list[tuple[int, float]]:
        return [(b, length) for a, b, length in arcs if a == node]
    rows = queries(list(places), moves, 20, 5, dice)
    write(folder / "roads-queries.csv",
          ["from,to,cost"] + [f"{a},{b},{length:g}" for a, b, length in rows])


def valley(folder: Path) -> None:
    """Rasters of heights and of land cover: two hills, a wood and a lake, in cells of 30 m."""
    def bump(x: int, y: int, centre: Cell, radius: int) -> float:
        return max(0.0, 1 - ((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / radius**2) ** 2

    def height(x: int, y: int) -> int:
        return round(600 + y + 170 * bump(x, y, (22, 10), 15) + 110 * bump(x, y, (38, 29), 12))

    def cover(x: int, y: int) -> int:
        return -9999 if bump(x, y, (13, 27), 6) else 3 if bump(x, y, (33, 17), 8) else 1

    header = ["ncols 48", "nrows 36", "xllcorner 465000", "yllcorner 5200000", "cellsize 30",
              "NODATA_value -9999"]
    for name, value in ("valley.asc", cover), ("valley-heights.asc", height):
        write(folder / name,
              header + [" ".join(str(value(x, y)) for x in range(48)) for y in range(36)])
    write(folder / "valley.prj", [
        'PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",'
        'SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],'
        'UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],'
        'PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],'
        'PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],'
        'PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]'])


def streets(folder: Path) -> None:
    """An edge list as OSMnx exports one, with large ids, and some of its nodes as stops."""
    dice, side = Dice(7), 8
    ids = [dice.between(20_000_000, 12_000_000_000) for _ in range(side * side)]
    lines = ["u,v,oneway,length,travel_time"]
    for at, node in enumerate(ids):
        for other in ids[at + side:][:1] + (ids[at + 1:][:1] if (at + 1) % side else []):
            length, speed = dice.between(80, 140), 14 if at // side == 3 else 8
            lines.append(f"{node},{other},{dice.fraction() < 0.2},{length},{length / speed:.1f}")
    write(folder / "streets.csv", lines)
    write(folder / "streets-stops.csv",
          ["node,name", *(f"{ids[at]},{name}" for at, name
                          in [(9, "Depot"), (30, "Market"), (52, "School")])])


def siege(folder: Path) -> None:
    """A dynamic scenario: walls go up on an open field, and breaches are made in them."""
    dice, width, height = Dice(6), 96, 64
    patches = [["@" * 24] * 2, ["@@"] * 20, ["@" * 7, *["@.....@"] * 4, "@@@.@@@"], ["...."] * 4]
    lines = ["type patch", f"patches {len(patches)}"]
    for number, rows in enumerate(patches):
        lines += [f"patch {number}", f"height {len(rows)}", f"width {len(rows[0])}", "map", *rows]
    write(folder / "siege.patch", lines)
    canvas = [["."] * width for _ in range(height)]
    lines = ["version 2", f"height {height}", f"width {width}", "cost 1 octile",
             "patch siege.patch", "commands"]
    for _ in range(12):
        for _ in range(4):
            number = dice.between(0, len(patches) - 1)
            rows = patches[number]
            x, y = dice.between(0, width - len(rows[0])), dice.between(0, height - len(rows))
            for down, row in enumerate(rows):
                canvas[y + down][x:x + len(row)] = row
            lines.append(f"P 0 {number} {x} {y}")
        costs = priced(canvas, {".": 1})
        lines += [f"Q 0 {a[0]} {a[1]} {b[0]} {b[1]} {length:.8f}" for a, b, length
                  in queries(sorted(costs), square_moves(costs), 2, 10, dice) if length < math.inf]
    write(folder / "siege.scen", lines)


def warehouse(folder: Path) -> None:
    """Shelves between aisles that run east and west by turns, and deliveries down both sides."""
    width, height = 49, 19

    def symbol(x: int, y: int) -> str:
        if 3 < x < width - 4 and x % 10 != 4 and 1 < y < height - 2:
            return "S" if y % 2 else "@"
        return "E" if x in (1, width - 2) and y % 4 == 1 else "."
    write(folder / "warehouse.map", [
        "type octile", f"height {height}", f"width {width}", "map",
        *("".join(symbol(x, y) for x in range(width)) for y in range(height))])
    write(folder / "warehouse-one-way.csv", ["from_x,from_y,to_x,to_y", *(
        f"{x},{y},{x + (1 if y % 4 == 3 else -1)},{y}"
        for y in range(height) for x in range(width) if symbol(x, y) == "S")])


if __name__ == "__main__":
    for make in (town, marsh, hills, islands, roads, valley, streets, siege, warehouse):
        make(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
