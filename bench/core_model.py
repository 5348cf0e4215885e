"""Replays recorded tasks on any number of cores, by the rules of the engine's scheduler.

It knows nothing of memory, caches or the disk: a task takes as long as it did alone.
"""

import heapq
import itertools
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Iterator, Optional, Union

SPIN_SECONDS = 250e-6  # that an idle worker looks for a job, before it sleeps
STEAL_SECONDS = 1e-6  # for a worker that spins to take a job, or to see that a join is done
WAKE_SECONDS = 30e-6  # for one that sleeps
SIGNAL_SECONDS = 3e-6  # for the worker that wakes it
NESTED_DEPTH = 64

Steps = list[Any]  # as task_times.c prints a task


def work(steps: Steps) -> float:
    return float(sum(steps[::2]) + sum(work(task) for forked in steps[1::2] for task in forked))


def span(steps: Steps) -> float:
    return float(sum(steps[::2]) + sum(max(map(span, forked), default=0) for forked in steps[1::2]))


def keep_least(steps: Steps, again: Steps) -> Steps:
    """Of two recordings of the same tasks."""
    return [keep_least(one, other) if isinstance(one, list) else min(one, other)
            for one, other in zip(steps, again)]


@dataclass
class Job:
    """Some tasks of a loop, on offer. Without a loop, it stands for so many takers of maps."""

    loop: Optional[list[Steps]]
    begin: int
    end: int
    depth: int
    owner: "Core"
    done: bool = False


# What a core does: it yields the seconds that it works, or that it is idle until it is roused.
Activity = Iterator[Union[float, None]]


@dataclass
class Core:
    offers: deque[Job] = field(default_factory=deque)
    depth: int = 0
    idle_since: float = -1.0  # so that it begins asleep


class Machine:
    """Each core runs src/engine/tasks.c and stealing.c, as a generator."""

    def __init__(self, maps: list[Steps], cores: int) -> None:
        self.maps = deque(maps)
        self.cores = [Core() for _ in range(cores)]
        self.most_offers = 2 * (cores - 1).bit_length()
        self.idle: dict[int, Core] = {}
        self.roused: list[tuple[Core, float]] = []
        self.now = 0.0
        self.next_victim = 0

    def rouse(self, core: Core) -> float:
        """Returns what it costs the caller."""
        if self.idle.pop(id(core), None) is None:
            return 0.0
        sleeps = self.now - core.idle_since > SPIN_SECONDS
        self.roused.append((core, WAKE_SECONDS if sleeps else STEAL_SECONDS))
        return SIGNAL_SECONDS if sleeps else 0.0

    def announce(self, owner: Core) -> float:
        """Of the cores that would take its oldest job, the last to fall idle sees it first."""
        for core in reversed(self.idle.values()) if owner.offers else ():
            if core.depth < owner.offers[0].depth:
                return self.rouse(core)
        return 0.0

    def run_task(self, core: Core, steps: Steps) -> Activity:
        yield steps[0]
        for at in range(1, len(steps), 2):
            yield from self.run_range(core, steps[at], 0, len(steps[at]))
            yield steps[at + 1]

    def take_maps(self, core: Core) -> Activity:
        core.depth += NESTED_DEPTH
        while self.maps:
            yield from self.run_task(core, self.maps.popleft())
        core.depth -= NESTED_DEPTH

    def run_range(self, core: Core, loop: Optional[list[Steps]], begin: int, end: int) -> Activity:
        while begin < end and (end - begin == 1 or len(core.offers) >= self.most_offers):
            yield from self.take_maps(core) if loop is None else self.run_task(core, loop[begin])
            begin += 1
        if begin == end:
            return
        core.depth += 1
        job = Job(loop, (begin + end) // 2, end, core.depth, core)
        core.offers.append(job)
        if signal := self.announce(core):
            yield signal
        yield from self.run_range(core, loop, begin, job.begin)
        if core.offers:
            core.offers.pop()
            yield from self.run_range(core, loop, job.begin, end)
            job.done = True
        core.depth -= 1
        yield from self.help_until(core, job)

    def steal(self, thief: Core) -> Optional[Job]:
        self.next_victim = (self.next_victim + 1) % len(self.cores)
        for victim in self.cores[self.next_victim:] + self.cores[:self.next_victim]:
            if victim.offers and victim.offers[0].depth > thief.depth:
                return victim.offers.popleft()
        return None

    def help_until(self, core: Core, awaited: Optional[Job]) -> Activity:
        while not (awaited and awaited.done):
            job = self.steal(core)
            if job is None:
                yield None
                continue
            yield STEAL_SECONDS + self.announce(job.owner)
            depth, core.depth = core.depth, job.depth
            yield from self.run_range(core, job.loop, job.begin, job.end)
            core.depth, job.done = depth, True
            if signal := self.rouse(job.owner):
                yield signal

    def run(self) -> float:
        first, order = self.cores[0], itertools.count()
        activities = {id(core): self.help_until(core, None) for core in self.cores[1:]}
        activities[id(first)] = self.run_range(first, None, 0, min(len(self.maps), len(self.cores)))
        self.idle = {id(core): core for core in self.cores[1:]}
        events = [(0.0, next(order), first)]
        while True:
            self.now, _, core = heapq.heappop(events)
            try:
                seconds = next(activities[id(core)])
            except StopIteration:
                return self.now
            if seconds is None:
                core.idle_since = self.now
                self.idle[id(core)] = core
            else:
                self.roused.append((core, seconds))
            for core, seconds in self.roused:
                heapq.heappush(events, (self.now + seconds, next(order), core))
            self.roused.clear()


def simulate(maps: list[Steps], cores: int) -> float:
    """The seconds until all are baked."""
    return Machine(maps, cores).run()
