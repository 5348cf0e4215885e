"""Local repair beside a new search, the clearance of curves, and crowds at a common goal."""

from pathlib import Path
from statistics import mean, median
from typing import Any

from harness import Bench, duration, least, print_row, start_table

MAPS = ["den520d", "brc202d", "Berlin_0_256", "Aftershock", "8room_000"]
QUERIES = 20
CROWD = 500


def long_queries(grid: Path) -> list[list[str]]:
    """Evenly spaced rows from the longer half of a map's scenario, as --from and --to."""
    rows = [line.split() for line in Path(f"{grid}.scen").read_text().splitlines()[1:] if line]
    chosen = (rows[len(rows) // 2 + i * len(rows) // (2 * QUERIES)] for i in range(QUERIES))
    return [["--from", ",".join(row[4:6]), "--to", ",".join(row[6:8])] for row in chosen]


def block_middle(bench: Bench, grid: Path, query: list[str]) -> tuple[Any, Any]:
    """Drops a block of 3 by 3 on a path. Gives the repair, and A* on the edited map."""
    path = bench.pathbake("path", grid, *query, "--algo", "astar").json["path"]
    lines = grid.read_text().splitlines()
    header, rows = lines[:4], [list(line) for line in lines[4:]]
    x, y = path[len(path) // 2]
    cells = [(i, j) for i in range(max(x - 1, 0), min(x + 2, len(rows[0])))
             for j in range(max(y - 1, 0), min(y + 2, len(rows)))]
    for i, j in cells:
        rows[j][i] = "@"
    edits, edited = bench.scratch / "block.csv", bench.scratch / "blocked.map"
    edits.write_text("x,y,cost\n" + "".join(f"{i},{j},blocked\n" for i, j in cells))
    edited.write_text("\n".join(header + ["".join(row) for row in rows]))
    return (bench.pathbake("path", grid, *query, "--algo", "astar", "--edit", edits).json,
            bench.pathbake("path", edited, *query, "--algo", "astar").json)


def repair(bench: Bench) -> None:
    start_table("Local repair, after a block of 3 by 3 falls on a long path", "Map",
                "Median expansions", "A*'s", "Fewer in all", "Median time", "A*'s",
                "Cost over optimum")
    for grid in bench.maps("movingai", MAPS):
        pairs = [block_middle(bench, grid, query) for query in long_queries(grid)]
        pairs = [(ours, fresh) for ours, fresh in pairs if fresh["path"]]
        local = [ours["repair"]["expansions"] for ours, _ in pairs]
        whole = [fresh["expansions"] for _, fresh in pairs]
        print_row(grid.stem, f"{median(local):,.0f}", f"{median(whole):,.0f}",
                  bench.at_least(f"repair on {grid.stem}", sum(whole) / sum(local), 5),
                  duration(median(ours["repair"]["seconds"] for ours, _ in pairs)),
                  duration(median(fresh["seconds"] for _, fresh in pairs)),
                  f"{mean(ours['cost'] / fresh['cost'] for ours, fresh in pairs):.4f}")


def curves(bench: Bench) -> None:
    start_table("Curves, at a clearance of 1", "Map", "Nearest corner, mean", "The path's",
                "Length over the path's")
    for grid in bench.maps("movingai", MAPS):
        results = [bench.pathbake("path", grid, *query, "--curve").json
                   for query in long_queries(grid)]
        ours, raw = (mean(one["curve"][name] for one in results if one["curve"][name] is not None)
                     for name in ("clearance", "path_clearance"))
        print_row(grid.stem,
                  bench.judge(f"curves on {grid.stem}", f"{ours:.2f}", ours > 0.96 * raw),
                  f"{raw:.2f}",
                  f"{mean(one['curve']['length'] / one['cost'] for one in results):.3f}")


def crowds(bench: Bench) -> None:
    ticks = 4 * CROWD
    start_table(f"A crowd of {CROWD}, with one goal", "Map", "Arrived", "Planning",
                f"{ticks:,} ticks")
    for grid in bench.maps("movingai", MAPS):
        runs = [bench.pathbake("simulate", "crowd", grid, *long_queries(grid)[0][2:], "--agents",
                               CROWD, "--ticks", ticks) for _ in range(bench.repeats)]
        arrived = runs[0].json["arrived"]
        print_row(grid.stem,
                  bench.judge(f"arrivals on {grid.stem}", f"{arrived}", arrived == CROWD),
                  duration(least(runs, "prepare_seconds")), duration(least(runs, "seconds")))


SUITES = {"path-repair": repair, "curves": curves, "crowds": crowds}
