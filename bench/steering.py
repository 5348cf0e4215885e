"""Targets for steering: growth with the flock, two threads, and the agents that fit in a frame."""

from functools import partial

from harness import Bench, duration, least, print_row, run, start_table

FLOCKS = [10_000, 100_000, 1_000_000]
TEN_TIMES = 12
TWO_THREADS = 1.8
FRAME_SECONDS = 0.016


def steering(bench: Bench) -> None:
    start_table("A flock's tick, with an agent for every two cells", "Agents", "One thread",
                "Over a tenth of the agents", "Two threads", "Agents in 16 ms, one thread",
                "Two threads")
    runs = bench.in_turn({(agents, threads): partial(run, bench.build / "flock-bench", agents,
                                                     threads)
                          for agents in FLOCKS for threads in (1, 2)})
    tick = {key: least(found, "tick_seconds") for key, found in runs.items()}
    for agents in FLOCKS:
        name, one, two = f"{agents:,} agents", tick[agents, 1], tick[agents, 2]
        tenth = tick.get((agents // 10, 1))
        print_row(f"{agents:,}", duration(one),
                  bench.at_most(f"{name} over a tenth", one / tenth, TEN_TIMES) if tenth else "",
                  bench.at_least(f"{name} on two threads", one / two, TWO_THREADS),
                  *(f"{round(agents * FRAME_SECONDS / took, -3):,.0f}" for took in (one, two)))


SUITES = {"steering": steering}
