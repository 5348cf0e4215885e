"""Targets for fleets: a flood with headings, and the example's whole run on a table of cut labels.

Both are set against bench/baselines/cached_searches.c, whose fleet takes several gigabytes.
"""

from functools import partial

from harness import Bench, duration, least, print_row, quickest, run, start_table, times

FLOOD = 3
WHOLE_RUN = 2
MEMORY = 10
ROBOTS, TASKS, STEPS = 5000, 100_000, 2000


def headings(bench: Bench) -> None:
    start_table("A flood with four headings", "Map", "Breadth-first search", "Flood", "Faster",
                "With its costs copied out")
    for grid in bench.maps("lorr", ["warehouse_large", "sortation_large"]):
        runs = bench.repeated(bench.build / "heading-bench", grid)
        plain, flood, copied = (least(runs, f"{name}_seconds")
                                for name in ("plain", "flood", "copied"))
        print_row(grid.stem, duration(plain), duration(flood),
                  bench.at_least(f"headings on {grid.stem}", plain / flood, FLOOD),
                  times(plain / copied))


def fleet(bench: Bench) -> None:
    start_table(f"{ROBOTS:,} robots for {STEPS:,} steps, the bake included", "Map", "Headings",
                "Cached searches", "Table", "Faster", "Less memory")
    for grid in bench.maps("lorr", ["warehouse_large"]):
        for flags in map(str.split, ["", "--turn"]):
            runs = bench.in_turn({
                program: partial(run, bench.build / program, grid, bench.scratch / "fleet.pbt",
                                 ROBOTS, TASKS, STEPS, *flags)
                for program in ("fleet-baseline", "run-fleet")})
            cached, table = map(quickest, runs.values())
            if cached.output != table.output:
                raise SystemExit(f"the two fleets differ: {cached.output} and {table.output}")
            name = " ".join([f"a fleet on {grid.stem}", *flags])
            print_row(grid.stem, "4" if flags else "none",
                      *(f"{duration(one.wall_seconds)}, {one.peak_bytes / 1e6:,.0f} MB"
                        for one in (cached, table)),
                      bench.at_least(name, cached.wall_seconds / table.wall_seconds, WHOLE_RUN),
                      bench.at_least(f"{name}, memory", cached.peak_bytes / table.peak_bytes,
                                     MEMORY))


SUITES = {"headings": headings, "fleet": fleet}
