"""Simulates a bake on more cores than the machine has, from the times of its tasks."""

import heapq
import itertools
from dataclasses import dataclass
from typing import Any, Optional

from harness import Bench, duration, print_row, run, start_table, times

MAPS = ["Aftershock", "Berlin_0_1024"]
CORES = [16, 64, 256]
EFFICIENCY = {("Berlin_0_1024", 64): 0.8}
STEAL_SECONDS = 20e-6  # to wake a worker and hand it a task

Steps = list[Any]  # as task_times.c prints a task


@dataclass
class Task:
    steps: Steps
    parent: Optional["Task"]
    depth: int
    done: int = 0
    waiting_for: int = 0


def work(steps: Steps) -> float:
    return float(sum(steps[::2]) + sum(work(task) for forked in steps[1::2] for task in forked))


def span(steps: Steps) -> float:
    return float(sum(steps[::2]) + sum(max(map(span, forked), default=0) for forked in steps[1::2]))


def simulate(steps: Steps, cores: int) -> float:
    """A core goes on with its own first fork, and an idle one steals the shallowest task."""
    serial = itertools.count()
    running = [(float(steps[0]), next(serial), Task(steps, None, 0))]
    offered: list[tuple[int, int, Task]] = []
    now = 0.0

    def go_on(task: Task, delay: float = 0.0) -> None:
        heapq.heappush(running, (now + delay + task.steps[task.done], next(serial), task))

    while running:
        now, _, task = heapq.heappop(running)
        if task.done + 1 < len(task.steps):
            forked = [Task(child, task, task.depth + 1) for child in task.steps[task.done + 1]]
            task.done += 2
            task.waiting_for = len(forked)
            go_on(forked[0] if forked else task)
            for child in forked[1:]:
                heapq.heappush(offered, (child.depth, next(serial), child))
        elif task.parent:
            task.parent.waiting_for -= 1
            if not task.parent.waiting_for:
                go_on(task.parent)
        while offered and len(running) < cores:
            go_on(heapq.heappop(offered)[2], STEAL_SECONDS)
    return now


def many_cores(bench: Bench) -> None:
    start_table("Simulated speed-up, and efficiency", "Map", "Work", "Longest chain",
                *(f"{cores} cores" for cores in CORES))
    for grid in bench.maps("movingai", MAPS):
        steps = run(bench.build / "task-times", grid, CORES[1]).json
        total, cells = work(steps), []
        for cores in CORES:
            gain = total / simulate(steps, cores)
            cells.append(bench.judge(f"efficiency on {grid.stem} at {cores} cores",
                                     f"{times(gain)}, {100 * gain / cores:.0f} %",
                                     gain / cores >= EFFICIENCY.get((grid.stem, cores), 0)))
        print_row(grid.stem, duration(total), duration(span(steps)), *cells)


SUITES = {"cores": many_cores}
