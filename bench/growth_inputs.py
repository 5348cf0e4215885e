"""Generated inputs for the growth suite. Every maker takes the factor by which its input grows."""

import base64
import json
import math
import random
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Iterator, Union

from harness import Bench


def side_of(cells: int) -> int:
    return round(math.sqrt(cells))


def walls(side: int) -> Iterator[list[bool]]:
    """A tenth of the cells, but none in every eighth row or column, so that those are joined."""
    chance = random.Random(side).random
    for y in range(side):
        yield [x % 8 > 0 and y % 8 > 0 and chance() < 0.13 for x in range(side)]


def rows(side: int, symbols: str, gap: str = "", end: str = "\n") -> str:
    """The grid as text, in the symbols of an open cell and a wall."""
    return end.join(gap.join(symbols[wall] for wall in row) for row in walls(side))


def places(side: int, count: int) -> Iterator[str]:
    """Open cells, as x,y."""
    draw = random.Random(count).randrange
    return (f"{draw(0, side, 8)},{draw(side)}" for _ in range(count))


def lattice_arcs(side: int) -> Iterator[tuple[int, int, int]]:
    """Both ways between the neighbours of a square of nodes, which count from 1."""
    for node in range(1, side * side + 1):
        for other in node + 1 if node % side else 0, node + side:
            if 0 < other <= side * side:
                yield from ((node, other, 1 + node % 7), (other, node, 1 + other % 5))


def lines(header: str, body: Iterable[str]) -> str:
    return "\n".join([header, *body, ""])


def tiled_xml(side: int) -> str:
    gids = zlib.compress(b"".join(struct.pack(f"<{side}I", *row) for row in walls(side)), 1)
    return (f'<map width="{side}" height="{side}"><layer><data encoding="base64" '
            f'compression="zlib">{base64.b64encode(gids).decode()}</data></layer></map>')


def tiled_chunks(side: int) -> str:
    chunks = (f'<chunk x="{x}" y="{y}" width="4" height="4">{"0," * 15}1</chunk>'
              for y in range(0, side, 4) for x in range(0, side, 4))
    return lines('<map infinite="1"><layer><data encoding="csv">', chunks) + "</data></layer></map>"


def moving_ai(width: int, height: int, body: str) -> str:
    return f"type octile\nheight {height}\nwidth {width}\nmap\n{body}\n"


def winding_corridor(side: int) -> str:
    floor, left_gap = "." * side, "." + "@" * (side - 1)
    pattern = [floor, left_gap[::-1], floor, left_gap]
    return moving_ai(side, side, "\n".join([*(pattern[y % 4] for y in range(side - 1)), floor]))


def thin_strip(side: int) -> str:
    niches = side * side // 12
    return moving_ai(4 * niches, 3, ("...." * niches + "\n") * 2 + "...@" * niches)


def upright_strip(side: int) -> str:
    niches = side * side // 12
    return moving_ai(3, 4 * niches, "\n".join(["...", "...", "...", "..@"] * niches))


TEXTS: dict[str, Callable[[int], str]] = {
    "map": lambda side: moving_ai(side, side, rows(side, ".@")),
    "winding.map": winding_corridor,
    "strip.map": thin_strip,
    "upright.map": upright_strip,
    "csv": lambda side: rows(side, "20", ","),
    "asc": lambda side: (f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
                         + rows(side, "20", " ")),
    "pgm": lambda side: f"P2 {side} {side} 9\n{rows(side, '90', ' ')}\n",
    "tmx": tiled_xml,
    "chunks.tmx": tiled_chunks,
    "tmj": lambda side: (f'{{"type": "map", "width": {side}, "height": {side}, "layers": '
                         f'[{{"type": "tilelayer", "data": [{rows(side, "01", ",", ",")}]}}]}}'),
    "ldtk": lambda side: ('{"levels": [{"layerInstances": [{"__type": "IntGrid", '
                          f'"__cWid": {side}, "__cHei": {side}, '
                          f'"intGridCsv": [{rows(side, "01", ",", ",")}]}}]}}]}}'),
    "costs.csv": lambda side: "\n".join(",".join(str(1 + (y * side + x) / 2 ** 20)
                                                 for x in range(side)) for y in range(side)),
    "gr": lambda side: lines(f"p sp {side * side} {4 * side * (side - 1)}",
                             ("a %d %d %d" % arc for arc in lattice_arcs(side))),
    "co": lambda side: lines(f"p aux sp co {side * side}", (f"v {i + 1} {i % side} {i // side}"
                                                            for i in range(side * side))),
    "arcs.csv": lambda side: lines("from,to,cost",
                                   ("%d,%d,%d" % arc for arc in lattice_arcs(side))),
    "star.csv": lambda side: lines("from,to,cost", (f"0,{i},{i % 9 + 1}\n{i},0,1"
                                                    for i in range(side * side, 0, -1))),
}


@dataclass
class Inputs:
    """Makes each file once. Sizes are given for 1×."""

    bench: Bench
    factor: int

    def path(self, name: str) -> Path:
        return self.bench.scratch / f"growth-{name}"

    def written(self, name: str, text: Callable[[], str]) -> Path:
        if not self.path(name).exists():
            self.path(name).write_text(text())
        return self.path(name)

    def made(self, name: str, *words: Union[str, int, Path]) -> Path:
        if not self.path(name).exists():
            self.bench.pathbake(*words, "-o", self.path(name))
        return self.path(name)

    def fixed(self) -> "Inputs":
        """For the parts of a job that don't grow."""
        return Inputs(self.bench, 1)

    def side(self, cells: int) -> int:
        return side_of(cells * self.factor)

    def map(self, cells: int, kind: str = "map") -> Path:
        side = self.side(cells)
        if kind in TEXTS:
            return self.written(f"{side}.{kind}", lambda: TEXTS[kind](side))
        if kind == "yaml":
            return self.written(f"{side}.yaml", lambda: json.dumps({
                "image": self.map(cells, "pgm").name, "resolution": 0.05, "origin": [0, 0, 0],
                "occupied_thresh": 0.6, "free_thresh": 0.2}))
        if kind == "pbt":
            return self.made(f"{side}.pbt", "bake", self.map(cells), "--method", "moves")
        command = "mesh" if kind in ("mesh", "obj") else "convert"
        return self.made(f"{side}.{kind}", command, self.map(cells))

    def graph(self, nodes: int) -> Path:
        self.map(nodes, "co")
        return self.map(nodes, "gr")

    def mesh_table(self, cells: int) -> Path:
        return self.made(f"{self.side(cells)}.mesh.pbt", "bake", self.map(cells, "mesh"))

    def shards(self, cells: int, count: int) -> list[Path]:
        return [self.made(f"{self.side(cells)}-{i}-{count}.pbs", "bake", self.map(cells),
                          "--method", "moves", "--shard", f"{i}/{count}") for i in range(count)]

    def size(self, cells: int) -> str:
        return f"{self.side(cells)}x{self.side(cells)}"

    def world(self, cells: int, kind: str = "village") -> Path:
        return self.made(f"{kind}{self.side(cells)}.json", "generate", kind,
                         "--size", self.size(cells))

    def corner(self, cells: int) -> str:
        """The open cell that is farthest from 0,0."""
        return f"{(self.side(cells) - 1) // 8 * 8},{self.side(cells) - 1}"

    def sites(self, cells: int, count: int, columns: str = "", values: str = "") -> Path:
        """So many more open cells of a map that does not grow, each followed by `values`."""
        count *= self.factor
        return self.written(f"{cells}-{count}{columns}{values}.csv", lambda: lines(
            "x,y" + columns, (place + values for place in places(side_of(cells), count))))

    def pairs(self, cells: int, count: int, columns: str = "", values: str = "") -> Path:
        """As `sites`, for queries and links."""
        count *= self.factor
        ends = places(side_of(cells), 2 * count)
        return self.written(f"{cells}-{count}-pairs{columns}.csv", lambda: lines(
            "from_x,from_y,to_x,to_y" + columns, (f"{end},{next(ends)}{values}" for end in ends)))

    def track(self, frames: int) -> Path:
        frames *= self.factor
        return self.written(f"track{frames}.csv", lambda: lines(
            "x,y", (f"{abs(frame % 100 - 50)},0" for frame in range(frames))))

    def folder_of_maps(self, count: int) -> Path:
        folder = self.path(f"maps{count * self.factor}")
        folder.mkdir(exist_ok=True)
        for i in range(count * self.factor):
            (folder / f"{i}.map").write_text(TEXTS["map"](8))
        return folder
