"""Agents that turn, through each command."""

import csv
import shutil

from harness import ROOT, CommandTest

AISLES = [".....", ".@@@.", "....."]
TURNS = ("--moves", 4, "--turn-cost", 2)


class Headings(CommandTest):
    def path(self, source, start, goal, *words):
        found = self.json("path", source, "--from", start, "--to", goal, *words)
        return found["cost"], found["path"]

    def test_maps_and_tables_give_the_same_paths(self):
        grid = self.grid(AISLES)
        sources = [(grid, *TURNS), (grid, *TURNS, "--algo", "dijkstra"),
                   *((self.bake(grid, *TURNS, "--method", method, name=f"{method}.pbt"),)
                     for method in ("cuts", "moves")),
                   (shutil.copy(ROOT / "tests/tables/v1-turns.pbt", self.folder),)]
        for source, *words in sources:
            self.assertEqual(self.path(source, "0,0,E", "1,0,s", *words),
                             (3, [[0, 0, "E"], [1, 0, "E"], [1, 0, "S"]]))
            self.assertEqual(self.path(source, "0,2", "0,1", *words),
                             (1, [[0, 2, "N"], [0, 1, "N"]]))
            self.assertEqual(self.path(source, "2,0,W", "2,0", *words), (0, [[2, 0, "W"]]))
            self.assertEqual([self.path(source, f"0,0,{heading}", "4,2,E", *words)[0]
                              for heading in "ESWN"], [10, 8, 10, 12])
            if source.endswith(".pbt"):
                self.call("verify", source, "--all")

    def test_eight_headings_and_hexes(self):
        grid = self.grid(["..."] * 3)
        self.assertAlmostEqual(self.path(grid, "0,0,N", "2,2", "--turn-cost", 1)[0], 3 + 8 ** 0.5)
        self.assertEqual(self.path(grid, "0,0,E", "1,2", "--turn-cost", 1, "--moves", "hex-odd-r"),
                         (3, [[0, 0, "E"], [0, 0, "SE"], [0, 1, "SE"], [1, 2, "SE"]]))
        self.assertEqual(self.path(grid, "0,0,E", "0,0,W", "--turn-cost", 0)[0], 0)

    def test_one_way_aisles_and_links(self):
        grid = self.grid(AISLES)
        self.write("way.csv", "from_x,from_y,to_x,to_y", "1,0,2,0")
        self.write("lift.csv", "from_x,from_y,to_x,to_y,cost", "1,0,3,0,0.5")
        self.assertEqual(self.path(grid, "1,0,W", "3,0", *TURNS, "--forbid", "way.csv")[0], 18)
        self.assertEqual(self.path(grid, "1,0,N", "3,0", *TURNS, "--links", "lift.csv"),
                         (0.5, [[1, 0, "N"], [3, 0, "N"]]))
        self.assertEqual(self.json("info", grid, *TURNS, "--links", "lift.csv")["links"], 1)

    def test_batches_floods_and_matrices(self):
        grid = self.grid(AISLES)
        self.write("asked.csv", "from_x,from_y,from_heading,to_x,to_y", "0,0,N,4,0", "0,0,,4,2",
                   "1,1,E,0,0")
        self.call("solve", grid, "asked.csv", *TURNS, "--paths", "-o", "told.csv")
        rows = list(csv.DictReader(self.read("told.csv").decode().splitlines()))
        self.assertEqual([(row["status"], row["cost"]) for row in rows[:2]],
                         [("ok", "6"), ("ok", "8")])
        self.call("solve", grid, "told.csv", *TURNS, "--check")
        self.call("flood", grid, *TURNS, "--to", "4,0", "--path-from", "0,2", "-o", "costs.csv")
        self.assertEqual(self.read("costs.csv").decode().split()[::2], ["4,3,2,1,0", "8,7,6,5,2"])
        self.write("places.csv", "x,y,heading", "0,0,", "4,0,W", "4,2,")
        for method in "auto", "lanes", "dissection":
            self.call("matrix", grid, *TURNS, "--sources", "places.csv", "--targets", "places.csv",
                      "--method", method, "-o", "all.csv")
            self.assertEqual(self.read("all.csv").decode().split(), ["0,8,8", "4,0,4", "8,4,0"])

    def test_a_grid_where_every_cell_differs(self):
        costs = [1 + x ** 0.5 / 7 for x in range(5000)]
        self.write("row.csv", ",".join(map(repr, costs)))
        cost = self.path("row.csv", "0,0,N", "4999,0", *TURNS, "--step-cost", "enter")[0]
        self.assertAlmostEqual(cost / (2 + sum(costs[1:])), 1, 6)

    def test_a_picture_shows_one_plane(self):
        grid = self.grid(AISLES)
        for name, words in ("plain.svg", TURNS[:2]), ("turns.svg", TURNS):
            self.call("draw", grid, *words, "--from", "0,0", "--to", "4,1", "-o", name)
        self.assertEqual(self.read("plain.svg"), self.read("turns.svg"))

    def test_refusals(self):
        grid = self.grid(AISLES)
        ends = "--from", "0,0", "--to", "4,2"
        self.write("edits.csv", "x,y,cost", "1,0,0")
        self.write("graph.csv", "from,to,cost", "1,2,1")
        for words, phrase in [
                (["path", grid, *TURNS, "--from", "0,0,NE", "--to", "1,0"], "E, S, W or N"),
                (["path", grid, "--turn-cost", 1, *ends, "--smooth"], "heading"),
                (["path", grid, *TURNS, *ends, "--algo", "jps"], "heading"),
                (["path", grid, "--turn-cost", -1, *ends], "--turn-cost"),
                (["flood", grid, *TURNS, "--to", "1,1"], "blocked"),
                (["flood", grid, *TURNS, "--to", "0,0", "--edit", "edits.csv"], "headings"),
                (["bake", grid, *TURNS, "--method", "corners", "-o", "a.pbt"], "heading"),
                (["convert", grid, "--turn-cost", 1, "-o", "a.map"], "--turn-cost"),
                (["info", "graph.csv", "--turn-cost", 1], "--turn-cost")]:
            self.refused(words, phrase)
