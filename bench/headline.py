"""The tables of docs/benchmarks.md, without targets. A slow baseline runs only once."""

from functools import partial
from statistics import median

import crowds
import floods
import searches
import worlds
from harness import Bench, duration, least, print_row, quickest, run, start_table, times

PATH_MAPS = ["lak303d", "den520d", "brc202d", "Aftershock", "Berlin_0_1024"]
FLOOD_MAPS = ["brc202d", "Aftershock", "maze512-8-0", "8room_000"]
SEARCHES = ["astar", "jps", "jps+"]
LONG_BAKE_SECONDS = 5


def whole_paths(bench: Bench) -> None:
    start_table("Whole paths", "Map", "Open cells", "Textbook A*",
                *(f"`{name}`" for name in SEARCHES), "From a table", "Baked in", "Table")
    table = bench.scratch / "headline.pbt"
    for grid in bench.maps("movingai", PATH_MAPS):
        bake = partial(bench.pathbake, "bake", grid, "-o", table, "--threads", 1)
        baked = bake()
        if baked.wall_seconds < LONG_BAKE_SECONDS:
            baked = quickest([baked, *(bake() for _ in range(bench.repeats - 1))])
        rows = bench.yardstick_rows(grid)
        textbook = run(bench.baseline("yardstick"), "astar", grid, rows).figure("us/query") * 1e-6
        runs = bench.in_turn({
            "table": partial(searches.solve, bench, table, rows, "auto"),
            **{name: partial(searches.solve, bench, grid, rows, name) for name in SEARCHES}})
        each = {name: least(done, "seconds") / done[0].json["queries"]
                for name, done in runs.items()}
        print_row(grid.stem, f"{baked.json['nodes']:,}", duration(textbook),
                  *(times(textbook / each[name]) for name in SEARCHES), duration(each["table"]),
                  duration(baked.wall_seconds), f"{baked.json['bytes'] / 1e6:.1f} MB")


def floods_and_matrices(bench: Bench) -> None:
    start_table("Floods and matrices", "Map", "Textbook, a cell", *floods.PEERS, "Flood",
                "Flood, costs 1 to 10", "Matrix", "Its time")
    for grid in bench.maps("movingai", FLOOD_MAPS):
        textbook = floods.yardstick(bench, grid)
        cell = floods.per_cell([textbook])
        peers = floods.peers(grid)
        runs = bench.in_turn({
            "uniform": partial(floods.flood, bench, grid),
            "terrain": partial(floods.flood, bench, floods.with_terrain(bench, grid)),
            "matrix": partial(floods.matrix_to_places(bench, grid), "--sources",
                              floods.random_places(bench, grid, 2))})
        matrix = floods.matrix_seconds(runs["matrix"])
        print_row(grid.stem, duration(cell), *(times(cell / peers[name]) for name in floods.PEERS),
                  *(times(cell / least(runs[kind], "seconds_per_cell"))
                    for kind in ("uniform", "terrain")),
                  times(cell * textbook.figure("cells/flood") * floods.MATRIX_PLACES / matrix),
                  duration(matrix))


def compare(work: str, baseline: str, theirs: float, ours: float) -> None:
    print_row(work, baseline, duration(theirs), duration(ours), times(theirs / ours))


def beside_recast(bench: Bench) -> None:
    if not (bench.build / "recast-bench").exists():
        print_row("Meshes are skipped: they need Recast and a C++ compiler", "", "", "", "")
        return
    for name, radius in ("Aftershock", 0), ("Aftershock", 1), ("8room_000", 1):
        for grid in bench.maps("movingai", [name]):
            runs = bench.repeated(bench.build / "recast-bench", grid, radius)
            compare(f"Building the mesh of {grid.stem}, radius {radius}", "Recast",
                    least(runs, "watershed"), least(runs, "pathbake"))


def other_work(bench: Bench) -> None:
    start_table("Other work", "Work", "Baseline", "Its time", "pathbake", "Speed-up")
    beside_recast(bench)
    for grid in bench.maps("warcraft3", ["battleground", "divideandconquer"]):
        records = searches.sweep(bench, grid, "--terrain", "S=3")
        each = {one["algorithm"]: one["seconds"] / one["queries"] for one in records}
        compare(f"A path by `bhpa` on {grid.stem}, where swamps cost 3", "Our `astar`",
                each["astar"], each["bhpa"])
    for grid in bench.maps("movingai", ["Aftershock"]):
        pairs = [crowds.block_middle(bench, grid, query) for query in crowds.long_queries(grid)]
        pairs = [(ours, fresh) for ours, fresh in pairs if fresh["path"]]
        compare(f"Repairing a long path on {grid.stem}, blocked by 3 × 3 cells", "Our `astar`",
                median(fresh["seconds"] for _, fresh in pairs),
                median(ours["repair"]["seconds"] for ours, _ in pairs))

    world = bench.scratch / "world.json"
    bench.pathbake("generate", *worlds.VILLAGE, "--seed", 1, "-o", world)
    runs = bench.repeated(bench.build / "hybrid-bench", world, 0, worlds.QUERIES)
    compare("The first path in a village of 100 buildings", "Its raster, and our `astar`",
            least(runs, "grid_first"), least(runs, "hybrid_first"))

    field = run(bench.build / "field-bench", 4096, 100000, 1).json["cases"][0]
    compare(f"A field of 100,000 sources on 4096², σ {field['least_sigma']:.2f}",
            "A plain loop with `expf`", field["plain_seconds"], field["compute_seconds"])
    for grid in bench.maps("movingai", ["maze512-8-0"]):
        tick = run(bench.build / "particle-bench", grid, 90, 10 * bench.repeats).json
        compare(f"A tick of a million particles on {grid.stem}", "A plain loop", tick["plain"],
                tick["one_thread"])


def headline(bench: Bench) -> None:
    whole_paths(bench)
    floods_and_matrices(bench)
    other_work(bench)


SUITES = {"headline": headline}
