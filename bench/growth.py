"""Every command at ten times its input: CPU time and peak memory against what the job needs."""

import resource
from dataclasses import dataclass
from typing import Callable, Sequence

from growth_inputs import Inputs
from harness import Bench, Word, print_row, run, start_table

FACTOR = 10
# Room for a logarithm, and for data that leaves the caches. A hidden square shows as 100.
TIME_SLACK = 2.5
MEMORY_SLACK = 1.25
LOG_LINEAR = 1.1  # n log n, as a power at these sizes
SMALL, MEDIUM, LARGE = 6_000, 40_000, 250_000  # cells


@dataclass
class Case:
    command: str
    grows: str
    words: Callable[[Inputs], Sequence[Word]]  # that follow the command
    output: str = ""  # its extension
    time: float = 1  # the power of the input that the job needs
    memory: float = 1


def reading(kind: str, cells: int, grows: str = "cells") -> Case:
    return Case("info", f"{grows} of a `.{kind.split('.')[-1]}`", lambda i: [i.map(cells, kind)])


def searching(options: str, cells: int, kind: str = "map", power: float = 1) -> Case:
    return Case(f"path {options}", "cells" if kind == "map" else "a winding path",
                lambda i: [i.map(cells, kind), "--from", "0,0", "--to", i.corner(cells)],
                time=power, memory=power)


def simulating(kind: str, agents: int, ticks: int) -> list[Case]:
    def words(cells: Inputs, more_agents: int, more_ticks: int) -> list[Word]:
        return [cells.map(MEDIUM), "--to", "0,0", "--agents", agents * more_agents,
                "--ticks", ticks * more_ticks]
    command = f"simulate {kind}"
    return [Case(command, "agents", lambda i: words(i.fixed(), i.factor, 1), "csv"),
            Case(command, "ticks", lambda i: words(i.fixed(), 1, i.factor), "html", memory=0),
            Case(command, "cells", lambda i: words(i, 1, 1))]


def generating(kind: str) -> Case:
    return Case(f"generate {kind}", "area", lambda i: ["--size", i.size(LARGE)], "json")


def converting(kind: str, cells: int) -> Case:
    return Case("convert", "cells", lambda i: [i.map(cells)], kind)


def on_medium(option: str, make: Callable[[Inputs], Word], *more: Word
              ) -> Callable[[Inputs], Sequence[Word]]:
    """An option whose file grows, on a map that does not."""
    return lambda i: [i.fixed().map(MEDIUM), option, make(i), *more]


CASES = [
    *(reading(kind, LARGE) for kind in "map csv asc npy png pgm yaml tmx tmj ldtk".split()),
    reading("chunks.tmx", LARGE, "chunks"),
    reading("costs.csv", MEDIUM, "distinct costs"),
    reading("gr", MEDIUM // 2, "arcs"),
    reading("arcs.csv", MEDIUM // 2, "arcs"),
    reading("star.csv", MEDIUM // 2, "arcs at one node"),
    reading("mesh", MEDIUM // 2, "faces"),
    reading("obj", MEDIUM // 2, "faces"),
    Case("info", "rooms of a world", lambda i: [i.world(LARGE)]),
    Case("info", "cells of a table", lambda i: [i.map(SMALL, "pbt")], time=1.5, memory=1.5),
    Case("info", "links", on_medium("--links", lambda i: i.pairs(MEDIUM, 20_000, ",cost", ",9"))),
    Case("bake --method moves", "cells", lambda i: [i.map(SMALL)], "pbt", 2, 1.5),
    Case("bake --method moves", "nodes", lambda i: [i.graph(SMALL // 4)], "pbt", 2, 1.5),
    Case("bake", "faces", lambda i: [i.map(SMALL // 8, "mesh")], "pbt", 2, 2),
    Case("bake --method moves --estimate", "cells", lambda i: [i.map(SMALL)], time=1.5),
    Case("merge", "cells", lambda i: i.shards(SMALL, 2), "pbt", 1.5, 1.5),
    Case("merge", "shards", lambda i: i.fixed().shards(SMALL, 4 * i.factor), "pbt"),
    Case("verify", "cells", lambda i: [i.map(SMALL, "pbt"), "--samples", 16], memory=1.5),
    Case("verify", "faces", lambda i: [i.mesh_table(SMALL // 8)], time=2, memory=2),
    *(searching(f"--algo {name}", LARGE) for name in ("dijkstra", "astar", "jps")),
    *(searching(f"--algo {name}", MEDIUM) for name in ("jps+", "astar-trek")),
    Case("path --algo jps+ --from 0,0 --to 1,1", "a thin strip",
         lambda i: [i.map(MEDIUM, "strip.map")]),
    Case("path --algo jps+ --moves 4 --from 0,0 --to 1,1", "an upright strip",
         lambda i: [i.map(MEDIUM, "upright.map")]),
    searching("--algo bhpa", MEDIUM, power=LOG_LINEAR),
    searching("--smooth", LARGE, "winding.map"),
    searching("--curve", MEDIUM, "winding.map"),
    Case("path", "edits", lambda i: [
        i.fixed().map(MEDIUM), "--from", "0,0", "--to", i.fixed().corner(MEDIUM),
        "--edit", i.sites(MEDIUM, 20_000, ",cost", ",3")]),
    Case("path", "faces", lambda i: [i.map(MEDIUM // 2, "mesh"), "--from", "0.5,0.5",
                                     "--to", f"{i.side(MEDIUM // 2) - 1},0.5"]),
    Case("solve --paths", "queries on a table",
         lambda i: [i.fixed().map(SMALL, "pbt"), i.pairs(SMALL, 66_000)], "csv", memory=0),
    Case("solve", "queries on a map", lambda i: [i.fixed().map(SMALL), i.pairs(SMALL, 10_000)],
         "jsonl"),
    Case("solve", "queries on a mesh",
         lambda i: [i.fixed().map(SMALL, "mesh"), i.pairs(SMALL, 3000)], "csv"),
    Case("solve", "queries in a world", lambda i: [i.fixed().world(MEDIUM), i.pairs(MEDIUM, 300)],
         "csv"),
    Case("solve", "rooms", lambda i: [i.world(LARGE), i.fixed().pairs(LARGE, 20)]),
    Case("flood", "cells", lambda i: [i.map(LARGE), "--to", "0,0", "--labels", i.path("l.npy"),
                                      "--directions", i.path("d.csv")], "npy"),
    Case("flood --scale 2", "cells", lambda i: [i.map(MEDIUM), "--to", "0,0"], "png"),
    Case("flood", "nodes", lambda i: [i.graph(MEDIUM // 2), "--to", 1], "csv"),
    Case("flood", "goals", on_medium("--goals", lambda i: i.sites(MEDIUM, 50_000)), "npy"),
    Case("flood --each", "goals", on_medium("--goals", lambda i: i.sites(MEDIUM, 30)), "npy"),
    Case("flood --flee -1.2", "cells", lambda i: [i.map(LARGE), "--to", "0,0"], "npy"),
    Case("flood", "edits",
         on_medium("--edit", lambda i: i.sites(MEDIUM, 20_000, ",cost", ",3"), "--to", "0,0")),
    Case("flood --blockers-from 0,0", "cells", lambda i: [i.map(LARGE), "--to", i.corner(LARGE)]),
    Case("follow --budget 500", "frames", on_medium("--track", lambda i: i.track(1000))),
    Case("follow --budget 500", "cells", lambda i: [i.map(MEDIUM), "--track", i.fixed().track(9)]),
    Case("matrix", "cells, all to all", lambda i: [i.map(400)], "npy", 2, 2),
    Case("matrix", "sources", lambda i: [i.fixed().map(SMALL), "--sources", i.sites(SMALL, 200)],
         "npy"),
    Case("matrix", "cells", lambda i: [i.map(MEDIUM), "--sources", i.fixed().sites(MEDIUM, 32),
                                       "--targets", i.fixed().sites(MEDIUM, 32)], "csv"),
    Case("field", "sources",
         on_medium("--sources", lambda i: i.sites(MEDIUM, 20_000, ",amplitude,sigma", ",1,3")),
         "npy"),
    Case("field", "cells", lambda i: [
        i.map(LARGE), "--sources", i.fixed().sites(LARGE, 99, ",amplitude,sigma", ",1,3")], "csv"),
    *simulating("chase", 4000, 100),
    *simulating("flock", 1000, 100),
    *simulating("particles", 4000, 30),
    *simulating("crowd", 50, 20),
    Case("simulate chase --to 1 --ticks 9", "nodes without places",
         lambda i: [i.map(SMALL, "arcs.csv")], "html"),
    *map(generating, "dungeon village maze caves terrain".split()),
    Case("generate dungeon", "area", lambda i: ["--size", i.size(LARGE)], "map"),
    Case("generate caves", "queries", lambda i: ["--size", "99x99", "--queries", 5000 * i.factor,
                                                 "--scenario", i.path("out.scen")], "map"),
    Case("mesh --radius 0.3", "cells", lambda i: [i.map(SMALL)], "mesh"),
    Case("mesh --radius 0.3", "a thin strip", lambda i: [i.map(MEDIUM, "strip.map")], "mesh"),
    Case("mesh --radius 0.3", "rooms", lambda i: [i.world(MEDIUM)], "obj"),
    Case("mesh --radius 0.3", "a cave's sides", lambda i: [i.world(MEDIUM, "caves")], "mesh"),
    Case("mesh --radius 0.3", "faces", lambda i: [i.map(SMALL, "mesh")], "mesh"),
    *(converting(kind, LARGE) for kind in "map csv npy png".split()),
    converting("gr", MEDIUM),
    Case("draw --scale 2", "cells", lambda i: [i.map(MEDIUM)], "png"),
    Case("draw", "cells", lambda i: [i.map(LARGE)], "svg"),
    Case("draw", "paths", on_medium("--queries", lambda i: i.pairs(MEDIUM, 200)), "png"),
    Case("draw", "arcs", lambda i: [i.graph(SMALL)], "png"),
    Case("draw", "faces", lambda i: [i.map(SMALL, "mesh")], "png"),
    Case("draw", "rooms", lambda i: [i.world(LARGE)], "png"),
    Case("bench", "queries", lambda i: [i.fixed().map(SMALL), "--random", 50 * i.factor], "html"),
    Case("bench --random 4", "maps", lambda i: [i.folder_of_maps(50)], "html"),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(case: Case, inputs: Inputs, repeats: int) -> tuple[float, int]:
    """The least CPU time and peak memory."""
    output: list[Word] = ["-o", inputs.path(f"out.{case.output}")] if case.output else []
    words: list[Word] = [*case.command.split(), *case.words(inputs), *output, "--threads", 1]
    seconds, peaks = [], []
    for _ in range(repeats):
        start = children_seconds()
        peaks.append(run(inputs.bench.build / "pathbake", *words).peak_bytes)
        seconds.append(children_seconds() - start)
    return min(seconds), min(peaks)


def growth(bench: Bench) -> None:
    start_table("Ten times the input", "Command", "What grows", "CPU time", "Needed", "Memory",
                "Needed")
    for case in CASES:
        name = f"`{case.command}`" + (f" to `.{case.output}`" if case.output else "")
        seconds, peak = measure(case, Inputs(bench, 1), bench.repeats)
        more_seconds, higher_peak = measure(case, Inputs(bench, FACTOR), 1)
        time, memory = FACTOR ** case.time, FACTOR ** case.memory
        print_row(name, case.grows,
                  bench.at_most(f"{name}, {case.grows}: time", more_seconds / seconds,
                                TIME_SLACK * time), f"{time:.0f}×",
                  bench.at_most(f"{name}, {case.grows}: memory", higher_peak / peak,
                                MEMORY_SLACK * memory), f"{memory:.0f}×")


SUITES = {"growth": growth}
