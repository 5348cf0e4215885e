"""Particles: the speed of a tick, and how agents fare as the budget shrinks."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, Bench, duration, print_row, run, start_table

ONE_THREAD = 4
TWO_THREADS = 1.8
BUDGETS = [0, 16, 128, 1024, 8192]
STEPS = 1000


def speed(bench: Bench) -> None:
    start_table("A million particles on 512²", "Map", "Momentum", "Plain loop", "A tick",
                "Over the plain loop", "With AVX2", "Two threads over one")
    for grid in bench.maps("movingai", ["random512-20-0", "maze512-8-0"]):
        for percent in 0, 90:
            best = run(bench.build / "particle-bench", grid, percent, 10 * bench.repeats).json
            what = f"particles on {grid.stem} with momentum {percent}%"
            plain, ours = best["plain"], best["one_thread"]
            print_row(grid.stem, f"{percent / 100:g}", duration(plain), duration(ours),
                      bench.at_least(what, plain / ours, ONE_THREAD),
                      bench.at_least(f"{what}, AVX2", plain / best["avx2"], ONE_THREAD)
                      if "avx2" in best else "",
                      bench.at_least(f"{what}, two threads", ours / best["two_threads"],
                                     TWO_THREADS))


def outcome(bench: Bench, grid: Path, *settings: str) -> str:
    found = run(bench.build / "follower-bench", grid, STEPS, *settings).json
    return f"{found['arrived']:.0%}" + (f", {found['stretch']:.1f}×" if found["arrived"] else "")


def degradation(bench: Bench) -> None:
    start_table("Arrivals and stretch, by the budget", "Map", "Goal", "Scent", "Random walk",
                *(f"{count:,}" for count in BUDGETS[1:]))
    with ThreadPoolExecutor(2) as pool:
        for grid in *bench.maps("movingai", ["arena"]), ROOT / "maps" / "town.map":
            for goal, pace in ("still", 0), ("moving", 0.5):
                for scent in 1, 0:
                    cells = [pool.submit(outcome, bench, grid, f"count={count}", f"scent={scent}",
                                         f"goal_speed={pace}") for count in BUDGETS]
                    print_row(grid.stem, goal, "yes" if scent else "no",
                              *(cell.result() for cell in cells))


SUITES = {"particles": speed, "followers": degradation}
