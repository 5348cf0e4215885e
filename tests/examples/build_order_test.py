"""Checks the build-order example against every game that can be played, second by second."""
import collections
import re
import subprocess
import sys

TARGETS = [1, 2, 5, 6, 13, 14, 20, 21, 29, 40]
START = (0, 1, 0, 0)


def moves(state):
    """The game's rules, written afresh: each action's seconds and the state after it."""
    gold, workers, buildings, power = state
    allowed = {"gather": (5, (min(200, gold + 10 * workers), workers, buildings, power))}
    if gold >= 20 and workers < 6:
        allowed["train worker"] = (6, (gold - 20, workers + 1, buildings, power))
    if gold >= 60 and buildings == 0:
        allowed["build barracks"] = (15, (gold - 60, workers, 1, power))
    if gold >= 120 and buildings == 1:
        allowed["build stable"] = (25, (gold - 120, workers, 2, power))
    if gold >= 30 and buildings >= 1:
        allowed["train soldier"] = (8, (gold - 30, workers, buildings, power + 2))
    if gold >= 70 and buildings == 2:
        allowed["train knight"] = (10, (gold - 70, workers, buildings, power + 7))
    return allowed


def earliest_seconds():
    states_at = collections.defaultdict(set, {0: {START}})
    earliest = {}
    second = 0
    while len(earliest) < len(TARGETS):
        for state in states_at.pop(second, ()):
            earliest.update({t: second for t in TARGETS if t <= state[3] and t not in earliest})
            for seconds, after in moves(state).values():
                states_at[second + seconds].add(after)
        second += 1
    return earliest


def replay(steps):
    state, clock = START, 0
    for shown_clock, name, *shown in re.findall(
            r"(\d+) s  (.+?) +gold +(\d+), workers (\d+), power (\d+)", steps):
        seconds, state = moves(state)[name]
        clock += seconds
        assert [clock, state[0], state[1], state[3]] == [int(n) for n in (shown_clock, *shown)]
    return clock, state[3]


def main(program):
    output = subprocess.check_output([program, *map(str, TARGETS)], text=True)
    plans = re.findall(r"^power (\d+) takes (\d+) s\n((?: .*\n)*)", output, re.MULTILINE)
    assert {int(target): int(seconds) for target, seconds, _ in plans} == earliest_seconds()
    for target, seconds, steps in plans:
        clock, power = replay(steps)
        assert clock == int(seconds) and power >= int(target), steps
    for arguments in ([], ["0"], ["many"]):
        assert subprocess.run([program, *arguments], capture_output=True).returncode == 2


if __name__ == "__main__":
    main(sys.argv[1])
