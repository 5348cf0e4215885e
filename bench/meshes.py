"""The targets for navigation meshes: short paths, their speed and reach beside Detour's."""

import random
from pathlib import Path

from harness import ROOT, Bench, duration, least, print_row, run, start_table

PUBLISHED = ["scene_mp_2p_01"]  # with any-angle lengths of their own
BUILT = ["brc202d", "den520d"]  # meshed here; the search gives their lengths
QUERIES = 2000
MOST_EXCESS = 0.03  # of a table of moves
TABLE_OVER_SEARCH, MOST_BYTES = 8, 8e6  # on the published mesh
TERRAIN, FINER, COSTED_QUERIES = "S=3,W=8", 4, 300
LEVELS = ["dungeon", "nav_test"]
LEAST_AGREEMENT = 0.99


def mesh_table(bench: Bench, mesh: Path) -> Path:
    return bench.scratch / f"{mesh.stem}-mesh.pbt"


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


def excess(bench: Bench, what: str, source: Path, queries: Path, most: float) -> str:
    report = bench.pathbake("solve", source, queries, "--check", "--max-excess", "1e9").json
    text = f"{100 * report['mean_excess']:.2f} % (worst {100 * report['worst_excess']:.0f} %)"
    return bench.judge(f"{what}, limit {100 * most:g} %", text, report["mean_excess"] < most)


def exact_tables(bench: Bench, cases: list[tuple[Path, Path]]) -> None:
    start_table("Tables of meshes", "Mesh", "Triangles", "Method", "Bake", "Size", "Excess")
    for mesh, queries in cases:
        for method, most in ("moves", MOST_EXCESS), ("corners", 1e-6):
            table = mesh_table(bench, mesh)
            baked = bench.pathbake("bake", mesh, "--method", method, "-o", table).json
            print_row(mesh.stem, f"{baked['nodes']:,}", method, duration(baked["seconds"]),
                      bench.judge(f"size of {mesh.stem}'s table", f"{baked['bytes'] / 1e6:.2f} MB",
                                  mesh.stem not in PUBLISHED or baked["bytes"] < MOST_BYTES),
                      excess(bench, f"excess of {method} on {mesh.stem}", table, queries, most))

    start_table("A query on a mesh, on one thread", "Mesh", "Detour", "Its excess", "Search",
                "Over Detour", "Table", "Over Detour", "Over the search")
    for mesh, queries in cases:
        runs = bench.repeated(bench.build / "detour-bench", mesh, mesh_table(bench, mesh), queries)
        theirs = least(runs, "detour")
        cells = [mesh.stem, duration(theirs), f"{100 * least(runs, 'detour_excess'):.2f} %"]
        for method, target in ("search", 1), ("table", 10):
            ours = least(runs, method)
            cells += [duration(ours),
                      bench.at_least(f"{method} on {mesh.stem}", theirs / ours, target)]
        print_row(*cells, bench.at_least(f"table over search on {mesh.stem}",
                                         least(runs, "search") / least(runs, "table"),
                                         TABLE_OVER_SEARCH if mesh.stem in PUBLISHED else 1))


def fine_grid_queries(bench: Bench, grid: Path) -> Path:
    """Random queries, with their costs on the same map in cells that are FINER times finer."""
    costs, asked, answered = (bench.scratch / f"fine-{end}.csv" for end in ("map", "in", "out"))
    bench.pathbake("convert", grid, "--terrain", TERRAIN, "-o", costs)
    rows = [[cost for cost in line.split(",") for _ in range(FINER)]
            for line in costs.read_text().splitlines() for _ in range(FINER)]
    costs.write_text("".join(",".join(row) + "\n" for row in rows))
    cells = [(x, y) for y, row in enumerate(rows) for x, cost in enumerate(row) if cost != "inf"]
    dice = random.Random(1)
    asked.write_text("from_x,from_y,to_x,to_y\n" + "".join(
        "{},{},{},{}\n".format(*dice.choice(cells), *dice.choice(cells))
        for _ in range(COSTED_QUERIES)))
    bench.pathbake("solve", costs, asked, "-o", answered)
    results = [line.split(",") for line in answered.read_text().splitlines()[1:]]
    answered.write_text("from_x,from_y,to_x,to_y,cost\n" + "".join(
        ",".join(str((int(at) + 0.5) / FINER) for at in row[:4]) + f",{float(row[5]) / FINER}\n"
        for row in results if row[4] == "ok" and float(row[5]) > 0))
    return answered


def area_costs(bench: Bench) -> None:
    start_table(f"Area costs ({TERRAIN}), and mean excess over a grid {FINER} times finer", "Map",
                "Detour", "Its excess", "Search", "Table", "Their excess")
    for grid in ROOT / "maps" / "marsh.map", ROOT / "maps" / "town.map":
        mesh = bench.scratch / f"{grid.stem}-costs.mesh"
        bench.pathbake("mesh", grid, "--terrain", TERRAIN, "-o", mesh)
        bench.pathbake("bake", mesh, "-o", mesh_table(bench, mesh))
        runs = bench.repeated(bench.build / "detour-bench", mesh, mesh_table(bench, mesh),
                              fine_grid_queries(bench, grid))
        theirs = least(runs, "detour_excess")
        ours = max(least(runs, "search_excess"), least(runs, "table_excess"))
        print_row(grid.stem, duration(least(runs, "detour")), f"{theirs:+.2%}",
                  duration(least(runs, "search")), duration(least(runs, "table")),
                  bench.judge(f"excess on {grid.stem}, under Detour's", f"{ours:+.2%}",
                              ours < theirs))


def levels(bench: Bench) -> None:
    start_table("Level geometry, and whether random pairs are joined", "Level", "Faces", "Meshing",
                "Pairs", "Joined", "As in Detour")
    for level in [ROOT / "maps" / "yard.obj", *bench.maps("levels/geometry", LEVELS, ".obj")]:
        mesh = bench.scratch / level.name
        built = bench.pathbake("mesh", level, "--geometry", "-o", mesh).json
        bench.pathbake("bake", mesh, "-o", mesh_table(bench, mesh))
        pairs = run(bench.build / "level-bench", level, mesh_table(bench, mesh)).json
        share = pairs["agreed"] / pairs["pairs"]
        print_row(level.stem, f"{built['faces']:,}", duration(built["seconds"]),
                  f"{pairs['pairs']:,}", f"{pairs['reachable']:,}",
                  bench.judge(f"reach in {level.stem}", f"{share:.2%}", share >= LEAST_AGREEMENT))


def queries_on_meshes(bench: Bench) -> None:
    if not (bench.build / "detour-bench").exists():
        print("\nMeshes are skipped: they need Detour and a C++ compiler.")
        return
    cases = [(mesh, Path(f"{mesh}.scen")) for mesh in bench.maps("navmesh", PUBLISHED, ".mesh")]
    cases += [built_case(bench, grid) for grid in bench.maps("movingai", BUILT)]
    exact_tables(bench, cases)
    area_costs(bench)
    levels(bench)


SUITES = {"meshes": queries_on_meshes}
