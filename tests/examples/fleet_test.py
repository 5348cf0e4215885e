"""Runs the fleet example in a small warehouse, and replays its robots' actions under the rules."""

import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
WIDTH, HEIGHT = 38, 17
STEPS = {"E": 1, "S": WIDTH, "W": -1, "N": -WIDTH}


def symbol(x, y):
    if x in (0, WIDTH - 1) or y in (0, HEIGHT - 1) or (y % 2 == 0 and 3 < x < 34 and x % 5):
        return "@"
    return "E" if x in (1, WIDTH - 2) else "S" if y % 2 and 3 < x < 34 and x % 5 else "."


CELLS = [symbol(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
OPEN = [cell for cell, kind in enumerate(CELLS) if kind != "@"]


class Fleet(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        rows = ["".join(CELLS[y * WIDTH:][:WIDTH]) for y in range(HEIGHT)]
        (self.folder / "a.map").write_text(
            "\n".join(["type octile", f"height {HEIGHT}", f"width {WIDTH}", "map", *rows]))

    def listed(self, name, rows, start="", end="\n"):
        lines = ["# version for LoRR 2024", str(len(rows)), *(",".join(map(str, r)) for r in rows)]
        (self.folder / name).write_bytes((start + end.join(lines) + end).encode())
        return name

    def run_fleet(self, *words, status=0):
        done = subprocess.run([PROGRAM, "a.map", "a.pbt", *map(str, words)], cwd=self.folder,
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def replay(self, output, turns):
        """Yields the robots' cells after each step."""
        first, *lines, _ = output.splitlines()
        cells = list(map(int, first.split()))
        headings = [0] * len(cells)
        for line in lines:
            self.assertLessEqual(set(line), set("FWRC" if turns else "ESWN-"))
            after = [cell + STEPS.get({"F": "ESWN"[heading]}.get(action) if turns else action, 0)
                     for cell, heading, action in zip(cells, headings, line)]
            headings = [(heading + {"R": 1, "C": -1}.get(action, 0)) % 4
                        for heading, action in zip(headings, line)]
            moves = {move for move in zip(cells, after) if move[0] != move[1]}
            self.assertEqual(len(set(after)), len(cells), "two robots met")
            self.assertFalse(moves & {(b, a) for a, b in moves}, "two robots swapped")
            self.assertNotIn("@", [CELLS[cell] for cell in after])
            cells = after
            yield cells

    def test_a_crowd_does_its_tasks_without_collisions(self):
        dice = random.Random(1)
        starts, tasks = dice.sample(OPEN, 80), [dice.sample(OPEN, 2) for _ in range(2000)]
        files = self.listed("a.agents", [[cell] for cell in starts]), self.listed("a.tasks", tasks)
        for flags in [], ["--turn"]:
            output, done = self.run_fleet(*files, 600, "--actions", *flags), 0
            pool = (list(task) for task in tasks)
            errands, order = [next(pool) for _ in starts], list(range(len(starts)))
            for cells in self.replay(output, flags):
                arrived = [robot for robot in order if cells[robot] == errands[robot][0]]
                order = [robot for robot in order if robot not in arrived] + arrived
                for robot in arrived:
                    done += len(errands[robot]) == 1
                    errands[robot] = errands[robot][1:] or next(pool)
            self.assertEqual(int(output.split()[-1]), done)
            self.assertGreater(done, 150)

    def test_a_robot_alone_takes_the_quickest_way(self):
        files = (self.listed("a.agents", [[WIDTH + 5]], "\ufeff", "\r\n"),
                 self.listed("a.tasks", [[3 * WIDTH + 2]]))
        self.assertEqual(self.run_fleet(*files, 7, "--actions", "--turn").split()[1:9],
                         [*"RFFRFFF", "robots"])

    def test_robots_and_tasks_may_be_drawn(self):
        output = self.run_fleet(60, 500, 300, "--actions")
        self.assertEqual(len(list(self.replay(output, False))), 300)
        self.assertGreater(int(output.split()[-1]), 100)

    def test_bad_lists(self):
        for rows, phrase in [([[0]], "a.agents:3: a cell is blocked"), ([["x"]], "a cell's number"),
                             ([[OPEN[0]]] * 2, "one cell"), ([[1 << 40]], "outside"),
                             ([[OPEN[0]], []], "not as many")]:
            self.assertIn(phrase, self.run_fleet(self.listed("a.agents", rows), 9, 9, status=2))
        self.assertIn("room for", self.run_fleet(len(OPEN) + 1, 9, 9, status=2))


if __name__ == "__main__":
    unittest.main()
