"""The hybrid navigator beside a grid and a mesh, on the same villages and dungeons."""

from functools import partial

from harness import Bench, duration, least, print_row, start_table, times

VILLAGE = ["village", "--size", "330x330", "--buildings", "100"]
WORLDS = {
    "village, 100 buildings": VILLAGE,
    "dungeon, 256 × 256": ["dungeon", "--size", "256x256"],
}
SEEDS = [1, 2]
RADII = ["0", "0.4"]  # a raster's agent is one cell
QUERIES = 60
MOST_EXCESS = 0.03


def compare(bench: Bench, name: str, seed: int, radius: str) -> None:
    world = bench.scratch / "world.json"
    bench.pathbake("generate", *WORLDS[name], "--seed", seed, "-o", world)
    figure = partial(least, bench.repeated(bench.build / "hybrid-bench", world, radius, QUERIES))
    case = f"{name}, seed {seed}, radius {radius}"
    for method in "hybrid", "grid", "mesh":
        sooner = figure(f"{method}_first") / figure("hybrid_first")
        fewer = figure(f"{method}_considered") / figure("hybrid_considered")
        excess = figure(f"{method}_length") - 1
        ratios, length = [times(sooner), times(fewer)], f"{excess:+.2%}"
        if method == "hybrid":
            ratios = ["", ""]
            length = bench.judge(f"length in {case}, limit 3 %", length, excess <= MOST_EXCESS)
        elif name.startswith("village"):
            ratios[0] = bench.at_least(f"first path in {case}, against the {method}", sooner, 5)
        elif method == "grid":
            ratios[1] = bench.at_least(f"nodes in {case}", fewer, 10)
        heading = f"{case} (made in {duration(figure('world'))})" if method == "hybrid" else ""
        print_row(heading, method, duration(figure(f"{method}_setup")),
                  duration(figure(f"{method}_first")), ratios[0],
                  f"{figure(f'{method}_considered'):,.0f}", f"{figure(f'{method}_expanded'):,.0f}",
                  ratios[1], length)


def first_paths(bench: Bench) -> None:
    start_table("The first path in a world that is in memory", "World", "Method", "Set-up",
                "First path", "Hybrid is sooner", "Nodes considered", "Expanded",
                "Hybrid has fewer", "Length over the shortest")
    for name in WORLDS:
        for seed in SEEDS:
            for radius in RADII:
                compare(bench, name, seed, radius)


SUITES = {"hybrid": first_paths}
