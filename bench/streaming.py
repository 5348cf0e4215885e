"""The target for a file of queries on two threads: the whole command, from a CSV to a CSV."""

import random
from functools import partial

from cuts import open_cells
from harness import Bench, duration, print_row, quickest, side_by_side, start_table, times

DISTINCT_ROWS, COPIES = 250_000, 40
TWO_THREADS = 1.7


def streaming(bench: Bench) -> None:
    start_table("Ten million costs, from a CSV to a CSV", "Map", "One thread", "Two threads",
                "Two processes")
    table, queries = bench.scratch / "costs.pbt", bench.scratch / "queries.csv"
    for grid in bench.maps("movingai", ["lak303d"]):
        bench.pathbake("bake", grid, "--for", "costs", "-o", table)
        choose = partial(random.Random(1).choice, ["%d,%d" % cell for cell in open_cells(grid)])
        rows = "".join(f"{choose()},{choose()}\n" for _ in range(DISTINCT_ROWS))
        queries.write_text("from_x,from_y,to_x,to_y\n" + rows * COPIES)
        solve = partial(bench.pathbake, "solve", table, queries, "-o", bench.scratch / "costs.csv",
                        "--threads")
        runs = bench.in_turn({"one": partial(solve, 1), "two": partial(solve, 2),
                              "pair": partial(side_by_side, partial(solve, 1), partial(solve, 1))})
        one, two, pair = (quickest(runs[name]).wall_seconds for name in ("one", "two", "pair"))
        print_row(grid.stem, duration(one),
                  bench.at_least("a file of queries on two threads", one / two, TWO_THREADS),
                  times(2 * one / pair))


SUITES = {"streaming": streaming}
