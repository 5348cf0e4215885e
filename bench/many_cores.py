"""Targets for many cores: two threads measured, and more simulated from the times of the tasks.

On a machine with more cores, the simulation is checked against it.
"""

import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Callable, Optional

from core_model import Steps, keep_least, simulate, span, work
from harness import (Bench, Run, duration, least, print_row, quickest, run, side_by_side,
                     start_table, times)

# Two threads gain this share of what two processes do; and 1.7×, if those gain 1.9×.
SHARE_OF_PAIR, GOOD_PAIR, BESIDE_GOOD_PAIR = 0.9, 1.9, 1.7
LEAST_BAKE_SECONDS = 0.5  # a shorter bake has no target on two threads
FLOODED_SIDE = 4096

CORES = [16, 64, 256]
DEFAULT_MAPS = ["Berlin_0_1024", "TheFrozenSea"]
DEFAULT_BAKE = {16: 0.8, 64: 0.6}  # efficiency
FIRST_MOVES = {256: 16 / 256}
FOLDER = {64: 0.9}
FOLDER_KINDS, FOLDER_SIDES = ["caves", "dungeon", "village", "terrain", "maze"], range(64, 264, 10)


@dataclass
class Case:
    name: str
    maps: list[Path]
    method: str
    targets: dict[int, float]


def small_maps(bench: Bench) -> list[Path]:
    maps = {bench.scratch / f"small-{kind}-{side}.map": (kind, side)
            for kind in FOLDER_KINDS for side in FOLDER_SIDES}
    for grid, (kind, side) in maps.items():
        if not grid.exists():
            bench.pathbake("generate", kind, "--size", f"{side}x{side}", "--seed", side, "-o", grid)
    return list(maps)


def cases(bench: Bench) -> list[Case]:
    def each(maps: list[Path], method: str, targets: dict[int, float]) -> list[Case]:
        return [Case(f"{one.stem}, {method}", [one], method, targets if bench.published else {})
                for one in maps]

    rocks = bench.maps("movingai", ["Aftershock"])
    meshes = bench.maps("navmesh", ["scene_mp_2p_01"], ".mesh")
    found = [*each(bench.maps("movingai", DEFAULT_MAPS) + bench.roads(), "auto", DEFAULT_BAKE),
             *each(rocks, "moves", FIRST_MOVES), *each(rocks, "cuts", {}),
             *each(meshes, "corners", {}), *each(meshes, "moves", {})]
    if not bench.only or "folder" in bench.only:
        found.append(Case("100 small maps", small_maps(bench), "auto", FOLDER))
    return found


def in_new_folder(bench: Bench, action: Callable[[str], Run]) -> Run:
    """A folder's bake skips the tables that it finds."""
    folder = tempfile.mkdtemp(dir=bench.scratch)
    done = action(folder + "/")
    shutil.rmtree(folder)
    return done


def bake(bench: Bench, case: Case, threads: int) -> Run:
    command = partial(bench.pathbake, "bake", *case.maps, "--method", case.method,
                      "--threads", threads, "-o")
    return in_new_folder(bench, command) if len(case.maps) > 1 else command("/dev/null")


def bake_seconds(case: Case, runs: list[Run]) -> float:
    """As the simulation counts them: a lone map has been read."""
    if len(case.maps) > 1:
        return quickest(runs).wall_seconds
    return min(sum(float(one.json[part + "seconds"]) for part in ("prepare_", "", "write_"))
               for one in runs)


def compare_with_pair(bench: Bench, name: str, action: Callable[[int], Run],
                      seconds: Callable[[list[Run]], float], least_seconds: float = 0) -> None:
    alone = partial(action, 1)
    runs = bench.in_turn({"one": alone, "two": partial(action, 2),
                          "pair": partial(side_by_side, alone, alone)})
    one = seconds(runs["one"])
    threads, pair = one / seconds(runs["two"]), min(2 * one / seconds(runs["pair"]), 2)
    target = max(SHARE_OF_PAIR * pair, BESIDE_GOOD_PAIR if pair >= GOOD_PAIR else 0)
    print_row(name, duration(one),
              bench.at_least(f"two threads for {name}", threads,
                             round(target, 2) if one >= least_seconds else 0),
              times(pair), f"{100 * threads / pair:.0f} %")


def flooded_maps(bench: Bench) -> list[Path]:
    side = FLOODED_SIDE
    maps = {kind: bench.scratch / f"{kind}-{side}.map" for kind in ("open", "caves", "terrain")
            if not bench.only or f"{kind}-{side}" in bench.only}
    for kind, grid in maps.items():
        if kind == "open":
            grid.write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n" +
                            ("." * side + "\n") * side)
        else:
            bench.pathbake("generate", kind, "--size", f"{side}x{side}", "-o", grid)
    return list(maps.values())


def two_cores(bench: Bench) -> None:
    """Two separate processes show what the machine's second core is worth."""
    start_table("Two threads over one, measured", "Work", "One thread", "Two threads",
                "Two processes", "Share of that")
    for grid in flooded_maps(bench):
        compare_with_pair(bench, f"a cell of {grid.stem}, flooded",
                          partial(run, bench.build / "flood-bench", grid, 8),
                          partial(least, name="seconds_per_cell"))
    for case in cases(bench):
        compare_with_pair(bench, case.name, partial(bake, bench, case), partial(bake_seconds, case),
                          LEAST_BAKE_SECONDS)


def record(bench: Bench, case: Case, cores: int) -> list[Steps]:
    """Each step's least time, since a core that is disturbed makes one step long."""
    timer = partial(run, bench.build / "task-times", cores, case.method)
    tasks: Optional[list[Steps]] = None
    for _ in range(bench.repeats):
        again = (in_new_folder(bench, lambda folder: timer(folder, *case.maps))
                 if len(case.maps) > 1 else timer(*case.maps)).json
        tasks = keep_least(tasks or again, again)
    return tasks or []


def simulated_gain(tasks: list[Steps], cores: int) -> float:
    return sum(map(work, tasks)) / simulate(tasks, cores)


def many_cores(bench: Bench) -> None:
    start_table("Speed-up and efficiency, simulated", "Bake", "Work", "Longest chain",
                *(f"{cores} cores" for cores in CORES))
    for case in cases(bench):
        tasks, cells = record(bench, case, CORES[1]), []
        for cores in CORES:
            gain = simulated_gain(tasks, cores)
            cells.append(bench.judge(f"simulated efficiency of {case.name} at {cores} cores",
                                     f"{times(gain)}, {100 * gain / cores:.0f} %",
                                     gain / cores >= case.targets.get(cores, 0)))
        print_row(case.name, duration(sum(map(work, tasks))), duration(max(map(span, tasks))),
                  *cells)


def check_model(bench: Bench) -> None:
    """Multiply a simulated speed-up by the correction, for a machine like this one."""
    usable = len(os.sched_getaffinity(0))
    counts = sorted({*(cores for cores in (4, *CORES) if cores < usable), usable})
    start_table("Speed-up measured, and simulated", "Bake", *(f"{n} threads" for n in counts))
    ratios: dict[int, list[float]] = {cores: [] for cores in counts}
    for case in cases(bench):
        runs = bench.in_turn({cores: partial(bake, bench, case, cores) for cores in (1, *counts)})
        cells = []
        for cores in counts:
            measured = bake_seconds(case, runs[1]) / bake_seconds(case, runs[cores])
            simulated = simulated_gain(record(bench, case, cores), cores)
            ratios[cores].append(measured / simulated)
            cells.append(f"{times(measured)} ({times(simulated)} simulated)")
        print_row(case.name, *cells)
    print_row("Correction", *(f"{geometric_mean(found):.2f} ({min(found):.2f} to {max(found):.2f})"
                              for found in ratios.values() if found))


SUITES = {"two-cores": two_cores, "cores": many_cores, "core-model": check_model}
