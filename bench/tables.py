"""Targets for baking tables of first moves and for reading them."""

import hashlib
from functools import partial
from pathlib import Path

from harness import (Bench, Run, duration, least, print_row, quickest, run, side_by_side,
                     start_table, times)

BAKE = ["bake", "--method", "moves"]
MAPS = ["lak303d", "den520d", "brc202d", "orz900d", "maze512-8-0", "Aftershock"]
PATH_MAPS = MAPS[:3]
HARD_MAPS = ["Berlin_0_1024", "TheFrozenSea", "random512-20-0"]
TERRAIN_MAPS = ["battleground", "blastedlands", "divideandconquer", "dragonfire", "frostsabre",
                "gardenofwar", "harvestmoon", "isleofdread", "thecrucible", "tranquilpaths"]

OVER_BASELINE = 1.5
TWO_THREADS = 1.7
SERIAL_SHARE = {"Aftershock": 0.02}
RUNS_OVER_BASELINE = 1.05
BYTES_PER_CELL_AND_THREAD = 600  # on top of twice the table
AVX2_OVER_AVX512 = 1.5
TERRAIN_OVER_UNIFORM = 2.0
PATHS_OVER_ASTAR = 200

# The tables of Chiari and others (2019), counted at 4 bytes a run and 16 a cell.
PUBLISHED_BYTES = {"lak303d": 0.82e6, "den520d": 1.53e6, "brc202d": 2.17e6, "Berlin_0_256": 8.10e6,
                   "Aftershock": 9.15e6}
UNDER_PUBLISHED = 1.3
PACKED_BAKE_OVER_PLAIN = 2.0
PACKED_PATHS_OVER_PLAIN = 1.25
HARD_OVER_BASELINE = {"Berlin_0_1024": 2.0, "TheFrozenSea": 2.0}
ESTIMATED_MAPS = ["brc202d", "maze512-8-0", "Berlin_0_256", "Aftershock", "8room_000"]
ESTIMATE_WITHIN = 2.0


def table_of(bench: Bench, grid: Path) -> Path:
    return bench.scratch / f"{grid.stem}.pbt"


def bake(bench: Bench, grid: Path, threads: int, *options: str) -> Run:
    table_of(bench, grid).unlink(missing_ok=True)
    return bench.pathbake(*BAKE, grid, "-o", table_of(bench, grid), "--threads", threads, *options)


def serial_share(two: Run) -> float:
    """Of the work of a bake on two threads, the share done while the other thread had none."""
    report = two.json
    idle = 2 * report["run_seconds"] - report["busy_seconds"]
    return float((idle + report["prepare_seconds"]) /
                 (report["busy_seconds"] + report["prepare_seconds"]))


def memory_share(runs: list[Run]) -> float:
    report = runs[0].json
    allowed = 2 * report["bytes"] + BYTES_PER_CELL_AND_THREAD * report["nodes"] * report["threads"]
    return float(max(one.peak_bytes for one in runs) / allowed)


def bake_speed(bench: Bench) -> None:
    start_table("Baking on one thread", "Map", "Cells", "Whole command", "Over the baseline",
                "Runs per row", "To the baseline's", "File", "Memory to its limit")
    for grid in bench.maps("movingai", MAPS):
        name = grid.stem
        runs = bench.in_turn({"baseline": partial(run, bench.baseline("recursive_bake"), grid),
                              "ours": partial(bake, bench, grid, 1)})
        baseline_seconds = min(one.figure("total") for one in runs["baseline"])
        ours = quickest(runs["ours"])
        per_row = ours.json["runs"] / ours.json["nodes"]
        print_row(
            name, f"{ours.json['nodes']:,}", duration(ours.wall_seconds),
            bench.at_least(f"bake {name}", baseline_seconds / ours.wall_seconds, OVER_BASELINE),
            f"{per_row:.1f}",
            bench.at_most(f"runs on {name}", per_row / runs["baseline"][0].figure("runs/row"),
                          RUNS_OVER_BASELINE),
            f"{ours.json['bytes'] / 1e6:.1f} MB",
            bench.at_most(f"memory on {name}", memory_share(runs["ours"]), 1))


def two_threads(bench: Bench) -> None:
    """Two separate bakes at once show what the machine's second core is worth."""
    start_table("Baking on two threads, over one", "Map", "Work", "Whole command",
                "Two processes", "Serial share", "Memory to its limit")
    for grid in bench.maps("movingai", MAPS):
        name = grid.stem
        alone = partial(bench.pathbake, *BAKE, grid, "-o", "/dev/null", "--threads", 1)
        runs = bench.in_turn({"one": partial(bake, bench, grid, 1),
                              "two": partial(bake, bench, grid, 2),
                              "pair": partial(side_by_side, alone, alone)})
        one = least(runs["one"], "seconds")
        serial = min(map(serial_share, runs["two"]))
        print_row(
            name, bench.at_least(f"two threads on {name}", one / least(runs["two"], "seconds"),
                                 TWO_THREADS),
            times(quickest(runs["one"]).wall_seconds / quickest(runs["two"]).wall_seconds),
            times(2 * one / least(runs["pair"], "seconds")),
            bench.judge(f"serial share on {name}", f"{100 * serial:.1f} %",
                        serial < SERIAL_SHARE.get(name, 1)),
            bench.at_most(f"memory on {name}, two threads", memory_share(runs["two"]), 1))


def instruction_sets(bench: Bench) -> None:
    start_table("Instruction sets and threads", "Map", "Scalar to the best", "AVX2 to AVX-512",
                "Different files")
    for grid in bench.maps("movingai", MAPS):
        best = bake(bench, grid, 1).json["isa"]
        sets = dict.fromkeys(["scalar", "avx2" if best == "avx512" else best, best])
        digests, seconds = set(), {}
        for isa, threads in [*((isa, 1) for isa in sets), (best, 2), (best, 3), (best, 8)]:
            seconds[isa, threads] = bake(bench, grid, threads, "--isa", isa).wall_seconds
            digests.add(hashlib.sha256(table_of(bench, grid).read_bytes()).digest())
        print_row(
            grid.stem, times(seconds["scalar", 1] / seconds[best, 1]),
            bench.at_most(f"AVX2 on {grid.stem}", seconds["avx2", 1] / seconds[best, 1],
                          AVX2_OVER_AVX512) if best == "avx512" else "no AVX-512 here",
            bench.judge(f"different files for {grid.stem}", str(len(digests)), len(digests) == 1))


def terrain(bench: Bench) -> None:
    start_table("Terrain costs", "Map", "Uniform", "`S=3` to uniform")
    for grid in bench.maps("warcraft3", TERRAIN_MAPS):
        runs = bench.in_turn({1: partial(bake, bench, grid, 1),
                              3: partial(bake, bench, grid, 1, "--terrain", "S=3")})
        uniform, swampy = quickest(runs[1]).wall_seconds, quickest(runs[3]).wall_seconds
        print_row(grid.stem, duration(uniform),
                  bench.at_most(f"terrain on {grid.stem}", swampy / uniform, TERRAIN_OVER_UNIFORM))
        table_of(bench, grid).unlink()


def paths(bench: Bench) -> None:
    start_table("Whole paths from a table", "Map", "Yardstick A*", "Table", "Over the yardstick")
    for grid in bench.maps("movingai", PATH_MAPS):
        bake(bench, grid, 2)
        solve = partial(bench.pathbake, "solve", table_of(bench, grid), bench.yardstick_rows(grid),
                        "--paths", "--check", "--threads", 1)
        runs = bench.in_turn({
            "astar": partial(run, bench.baseline("yardstick"), "astar", grid, f"{grid}.scen"),
            "table": solve})
        astar = min(one.figure("us/query") for one in runs["astar"]) * 1e-6
        ours = least(runs["table"], "seconds") / runs["table"][0].json["queries"]
        print_row(grid.stem, duration(astar), duration(ours),
                  bench.at_least(f"paths on {grid.stem}", astar / ours, PATHS_OVER_ASTAR))


def packing(bench: Bench) -> None:
    start_table("Packed rows against plain ones", "Map", "Runs per row", "File", "Plain file",
                "Under the published", "Bake to plain", "Paths to plain")
    for grid in bench.maps("movingai", list(PUBLISHED_BYTES)):
        name = grid.stem
        tables = {goal: bench.scratch / f"{goal}.pbt" for goal in ("size", "speed")}
        baked = bench.in_turn({
            goal: partial(bench.pathbake, *BAKE, grid, "-o", table, "--optimize", goal,
                          "--threads", 1)
            for goal, table in tables.items()})
        walked = bench.in_turn({
            goal: partial(bench.pathbake, "solve", table, f"{grid}.scen", "--paths", "--check",
                          "--threads", 1)
            for goal, table in tables.items()})
        packed, plain = quickest(baked["size"]), quickest(baked["speed"])
        size = packed.json["bytes"]
        print_row(
            name, f"{packed.json['runs'] / packed.json['nodes']:.1f}", f"{size / 1e6:.2f} MB",
            f"{plain.json['bytes'] / 1e6:.1f} MB",
            bench.at_least(f"size of {name}", PUBLISHED_BYTES[name] / size, UNDER_PUBLISHED)
            if name in PUBLISHED_BYTES else "",
            bench.at_most(f"packed bake of {name}", packed.wall_seconds / plain.wall_seconds,
                          PACKED_BAKE_OVER_PLAIN),
            bench.at_most(f"packed paths on {name}",
                          least(walked["size"], "seconds") / least(walked["speed"], "seconds"),
                          PACKED_PATHS_OVER_PLAIN))


def estimate_cells(bench: Bench, grid: Path, baked: Run) -> list[str]:
    """An estimate for one thread, against the bake."""
    guess = bench.pathbake(*BAKE, grid, "--estimate", "--threads", 1)
    ratios = {"time": guess.json["estimated_seconds"] / baked.wall_seconds,
              "memory": guess.json["estimated_memory"] / baked.peak_bytes,
              "size": guess.json["estimated_bytes"] / baked.json["bytes"]}
    return [*(bench.judge(f"estimated {what} of {grid.stem}", times(ratio),
                          1 / ESTIMATE_WITHIN <= ratio <= ESTIMATE_WITHIN)
              for what, ratio in ratios.items()),
            f"{100 * guess.wall_seconds / baked.wall_seconds:.0f} %"]


def estimates(bench: Bench) -> None:
    start_table("Estimates to the truth", "Map", "Time", "Memory", "Size", "Share of the bake")
    for grid in bench.maps("movingai", ESTIMATED_MAPS):
        print_row(grid.stem, *estimate_cells(bench, grid, bake(bench, grid, 1)))


def hard_maps(bench: Bench) -> None:
    start_table("Hard maps on one thread", "Map", "Cells", "Whole command", "Over the baseline",
                "Runs per row", "File", "Peak memory", "Estimate: time, memory, size, share")
    for grid in bench.maps("movingai", HARD_MAPS):
        name = grid.stem
        baseline_seconds = run(bench.baseline("recursive_bake"), grid).figure("total")
        baked = bake(bench, grid, 1)
        bench.pathbake("verify", table_of(bench, grid), "--samples", 16)
        bench.pathbake("solve", table_of(bench, grid), f"{grid}.scen", "--check")
        table_of(bench, grid).unlink()
        report = baked.json
        print_row(name, f"{report['nodes']:,}", duration(baked.wall_seconds),
                  bench.at_least(f"bake {name}", baseline_seconds / baked.wall_seconds,
                                 HARD_OVER_BASELINE.get(name, 0)),
                  f"{report['runs'] / report['nodes']:.0f}", f"{report['bytes'] / 1e6:.0f} MB",
                  f"{baked.peak_bytes / 1e6:.0f} MB", ", ".join(estimate_cells(bench, grid, baked)))


SUITES = {"bake": bake_speed, "threads": two_threads, "isa": instruction_sets,
          "terrain": terrain, "paths": paths, "packing": packing, "estimate": estimates,
          "hard": hard_maps}
