"""Crowds, local repair and curves."""

import itertools
import csv
import math

from harness import MAPS, CommandTest

HALL = ["." * 21] * 9
ACROSS = "--from", "0,4", "--to", "20,4"


class Crowd(CommandTest):
    def test_all_arrive_without_sharing_a_place_at_any_thread_count(self):
        bare = self.write("g.gr", "p sp 5 4", "a 1 3 1", "a 2 3 1", "a 3 4 1", "a 4 5 1")
        for agents, *words in [(12, self.grid(), "--to", "4,0"),
                               (12, self.grid(), "--to", "4,0", "--moves", "hex-odd-q"),
                               (143, MAPS / "roads.gr", "--to", 5, "--trail", "mst"),
                               (4, bare, "--to", 5, "--patience", 0)]:
            for threads in 1, 3:
                result = self.json("simulate", "crowd", *words, "--agents", agents, "--ticks",
                                   2 * agents, "--threads", threads, "-o", f"{threads}.csv")
                self.assertEqual(result["arrived"], agents)
            self.assertEqual(self.read("1.csv"), self.read("3.csv"))
            _, *rows = csv.reader(self.read("1.csv").decode().splitlines())
            places = [(row[0], *row[2:]) for row in rows if row[2:] != rows[-1][2:]]
            self.assertEqual(len(set(places)), len(places))

    def test_fewer_threads_plan_under_a_memory_limit(self):
        words = ["simulate", "crowd", MAPS / "town.map", "--to", "0,0", "--ticks", 5]
        self.call(*words, "--threads", 1, "-o", "1.csv")
        self.call(*words, "--threads", 16, "--max-memory", "8M", "-o", "16.csv")
        self.assertEqual(self.read("1.csv"), self.read("16.csv"))
        self.refused([*words, "--max-memory", "3M"], "the crowd needs", status=3)

    def test_bad_values_are_named(self):
        words = ["simulate", "crowd", self.grid(), "--to", "4,0"]
        self.refused([*words, "--agents", 13], "agents is 13", "only 12")
        self.refused([*words, "--patience", 1001], "--patience", "1001")


class Reshaping(CommandTest):
    def test_a_blocked_path_is_repaired_near_the_block(self):
        edits = self.write("e.csv", "x,y,cost", "10,4,blocked")
        hall = self.grid(HALL)
        for source, algo in itertools.product([hall, self.bake(hall)], ["auto", "astar-trek"]):
            result = self.json("path", source, *ACROSS, "--edit", edits, "--algo", algo)
            old = result["repair"]["old_path"]
            self.assertEqual(old, [[x, 4] for x in range(21)])
            self.assertNotIn([10, 4], result["path"])
            self.assertEqual(result["repair"]["stretches"], 1)
            if algo != "auto":
                self.assertEqual(result["path"][:8] + result["path"][-8:], old[:8] + old[-8:])
            self.assertAlmostEqual(result["cost"], 18 + 2 * math.sqrt(2))

    def test_edits_open_and_close_the_only_way(self):
        graph = self.write("g.gr", "p sp 3 1", "a 1 2 1")
        edits = self.write("e.csv", "from,to,cost", "1,2,blocked", "1,3,4")
        opened = self.json("path", graph, "--from", 1, "--to", 3, "--edit", edits)
        self.assertEqual((opened["repair"]["old_status"], opened["path"], opened["goal"]),
                         ("no-path", [1, 3], 0))
        closed = self.json("path", graph, "--from", 1, "--to", 2, "--edit", edits, "--curve")
        self.assertEqual((closed["status"], closed["path"], closed["curve"]), ("no-path", [], None))

    def test_a_path_and_its_curve_keep_out_of_a_repulsor_and_a_swamp(self):
        repulsor = self.write("r.csv", "x,y,amplitude,sigma", "10,4,1,0.7")
        square = {(x, y) for x in (9, 10, 11) for y in (3, 4, 5)}
        swamp = self.write("e.csv", "x,y,cost", *(f"{x},{y},9" for x, y in sorted(square)))
        for change in ["--repel", repulsor], ["--edit", swamp, "--algo", "astar-trek"]:
            words = self.grid(HALL), *ACROSS, *change, "--curve"
            result = self.json("path", *words)
            points = result["curve"]["points"]
            self.assertEqual([points[0], points[-1]], [[0.5, 4.5], [20.5, 4.5]])
            self.assertFalse(square & {(int(x), int(y)) for x, y in result["path"] + points})
            self.assertGreater(result["curve"]["clearance"], 0.9)
            self.call("draw", *words, "-o", "p.svg")
            for colour in b"f2600c", b"1f6fd6", b"086b3c":
                self.assertIn(colour, self.read("p.svg"))

    def test_bad_uses_are_named(self):
        words = ["path", self.grid(HALL), *ACROSS]
        edits = self.write("e.csv", "x,y,cost", "10,4,-1")
        self.refused([*words, "--edit", edits], "e.csv:2", "-1")
        self.refused([*words, "--repel", edits, "--nearest"], "--nearest")
        self.refused([*words, "--curve", "--clearance", 9], "--clearance", "9")
        self.refused([*words, "--clearance", 2], "needs --curve")
        self.refused([*words, "--curve", "--smooth"], "--smooth")
        self.refused(["draw", self.grid(), "--curve", "-o", "p.png"], "--curve needs --from")
