"""simulate particles: agents arrive by legal steps, and fewer do with fewer particles."""

import csv
import random

from harness import MAPS, CommandTest


def maze(side):
    """Corridors one cell wide, with one way between any two cells."""
    dice = random.Random(side)
    cells = [["@"] * side for _ in range(side)]
    cells[1][1] = "."
    trail = [(1, 1)]
    while trail:
        x, y = trail[-1]
        ahead = [(u, v) for u, v in [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
                 if 0 < u < side and 0 < v < side and cells[v][u] == "@"]
        if ahead:
            u, v = dice.choice(ahead)
            cells[v][u] = cells[(y + v) // 2][(x + u) // 2] = "."
            trail.append((u, v))
        else:
            trail.pop()
    return ["".join(row) for row in cells]


class SimulateParticles(CommandTest):
    def arrived(self, grid, goal, ticks, *options):
        return self.json("simulate", "particles", grid, "--to", goal, "--agents", 20,
                         "--ticks", ticks, *options)["arrived"]

    def test_agents_cross_a_maze_by_legal_steps(self):
        rows = maze(25)
        self.assertEqual(self.arrived(self.grid(rows), "1,1", 300, "-o", "t.csv"), 20)
        places = {}
        for row in csv.DictReader(self.read("t.csv").decode().splitlines()):
            x, y = int(float(row["x"])), int(float(row["y"]))
            u, v = places.get(row["agent"], (x, y))
            self.assertTrue(rows[y][x] == "." and abs(x - u) + abs(y - v) <= 1, row)
            places[row["agent"]] = x, y
        self.assertEqual(set(places.values()), {(1, 1)})

    def test_more_particles_bring_more_agents(self):
        grid = self.grid(["." * 40] * 40)
        for options in [], ["--no-scent"], ["--goal-speed", 0.5], ["--moves", "hex-odd-q"]:
            counts = [self.arrived(grid, "5,5", 120, "--count", count, *options)
                      for count in (0, 8192)]
            self.assertTrue(counts[0] < 6 and counts[1] > 17, f"{options}: {counts}")

    def test_a_graph_with_one_way_roads(self):
        self.assertEqual(self.arrived(MAPS / "roads.gr", 1, 100), 20)

    def test_only_the_seed_changes_the_output(self):
        grid = self.grid(maze(15))
        outputs = []
        for options in ["--threads", 1, "--isa", "scalar"], ["--threads", 3], ["--seed", 2]:
            self.arrived(grid, "1,1", 5, "--count", 30000, "--rate", 5000, "--tick-rate", 2,
                         "--warm-up", 3, "--goal-speed", 1, "-o", "t.html", *options)
            outputs.append(self.read("t.html"))
        self.assertEqual(outputs[0], outputs[1])
        self.assertNotEqual(outputs[0], outputs[2])

    def test_bad_values_are_named(self):
        words = ["simulate", "particles", self.grid(), "-o", "t.csv", "--to"]
        self.refused([*words, "2,0"], "2,0", "blocked")
        for option, value in [("--count", "-1"), ("--rate", "0"), ("--rate", "nan"),
                              ("--momentum", "1.5"), ("--scent-fade", "0.001"),
                              ("--tick-rate", "-3")]:
            self.refused([*words, "0,0", option, value], value)
        self.assertEqual(self.listing(), ["room.map"])
