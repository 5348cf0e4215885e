"""The targets for queries on navigation meshes: short paths, and their speed beside Detour's."""

import random
from functools import partial
from pathlib import Path

from harness import Bench, duration, least, print_row, run, start_table

PUBLISHED = ["scene_mp_2p_01"]  # with any-angle lengths of their own
BUILT = ["brc202d", "den520d"]  # meshed here; the search gives their lengths
QUERIES = 2000
MOST_EXCESS = 0.03


def built_case(bench: Bench, grid: Path) -> tuple[Path, Path]:
    """A mesh of a grid, and queries between the cells of its scenario."""
    mesh, asked, answered = (bench.scratch / f"{grid.stem}{end}"
                             for end in (".mesh", "-asked.csv", ".csv"))
    bench.pathbake("mesh", grid, "-o", mesh)
    rows = [row.split()[4:8] for row in Path(f"{grid}.scen").read_text().splitlines()[1:]]
    rows = [row for row in rows if row[:2] != row[2:]]
    asked.write_text("from_x,from_y,to_x,to_y\n" + "".join(
        ",".join(f"{cell}.5" for cell in row) + "\n"
        for row in random.Random(1).choices(rows, k=QUERIES)))
    bench.pathbake("solve", mesh, asked, "-o", answered)
    return mesh, answered


def excess(bench: Bench, what: str, ground: Path, queries: Path) -> str:
    report = bench.pathbake("solve", ground, queries, "--check").json
    text = f"{100 * report['mean_excess']:.2f} % (worst {100 * report['worst_excess']:.0f} %)"
    return bench.judge(f"{what}, limit {100 * MOST_EXCESS:g} %", text,
                       report["mean_excess"] < MOST_EXCESS)


def queries_on_meshes(bench: Bench) -> None:
    cases = [(mesh, Path(f"{mesh}.scen")) for mesh in bench.maps("navmesh", PUBLISHED, ".mesh")]
    cases += [built_case(bench, grid) for grid in bench.maps("movingai", BUILT)]
    tables = {mesh: bench.scratch / f"{mesh.stem}-mesh.pbt" for mesh, _ in cases}
    start_table("Paths on meshes", "Mesh", "Triangles", "Bake", "Table", "Excess, search",
                "Excess, table")
    for mesh, queries in cases:
        baked = bench.pathbake("bake", mesh, "-o", tables[mesh]).json
        print_row(mesh.stem, f"{baked['nodes']:,}", duration(baked["seconds"]),
                  f"{baked['bytes'] / 1e3:,.0f} kB",
                  excess(bench, f"search's excess on {mesh.stem}", mesh, queries),
                  excess(bench, f"table's excess on {mesh.stem}", tables[mesh], queries))

    driver = bench.build / "detour-bench"
    if not driver.exists():
        print("\nThe comparison with Detour is skipped: it needs Detour and a C++ compiler.")
        return
    start_table("A query on a mesh, on one thread", "Mesh", "Detour", "Its excess", "Search",
                "Speed-up", "Table", "Speed-up")
    for mesh, queries in cases:
        runs = bench.in_turn({"all": partial(run, driver, mesh, tables[mesh], queries)})["all"]
        theirs = least(runs, "detour")
        cells = [mesh.stem, duration(theirs), f"{100 * least(runs, 'detour_excess'):.2f} %"]
        for method, target in ("search", 1), ("table", 10):
            ours = least(runs, method)
            cells += [duration(ours),
                      bench.at_least(f"{method} on {mesh.stem}", theirs / ours, target)]
        print_row(*cells)


SUITES = {"meshes": queries_on_meshes}
