"""Costs that lie far apart, caps as they are printed, and cells that are not square."""

import math

from harness import CommandTest


class CostsFarApart(CommandTest):
    def test_residue_is_rounded_and_the_bound_is_stated(self):
        graph = self.write("g.csv", "from,to,cost", "1,2,5e-17", "2,3,1205.3412345678912",
                           "3,4,3882.000000000002")
        grid = self.write("c.csv", "5e-17,1000.25,3,7", "0,0,0,0")
        for name, start, goal, cost in (graph, 1, 4, 5087.341234568), (grid, "0,0", "3,0", 1006.75):
            for file in name, self.bake(name):
                self.assertTrue(0 < self.json("info", file)["move_error"] < 1e-9)
                for algo in "auto", "dijkstra", "astar":
                    found = self.json("path", file, "--from", start, "--to", goal, "--algo", algo)
                    self.assertAlmostEqual(found["cost"], cost, 5)
        self.assertEqual(self.json("flood", grid, "--to", "0,0=0.1", "--max-cost", 1002)["reached"],
                         3)
        self.assertEqual(self.json("info", self.grid())["move_error"], 0)

    def test_a_huge_cost_may_not_flatten_the_ordinary_ones(self):
        self.refused(["info", self.write("c.csv", "1.5,2,1e30")], "too far apart")

    def test_a_fractional_start_value_beside_dear_cells(self):
        grid = self.write("c.csv", "1,1e12,1e12,1e12,1e12,1e12")
        self.call("flood", grid, "--to", "0,0=0.123456789", "--to", "5,0", "-o", "f.csv")
        self.assertAlmostEqual(float(self.read("f.csv").split(b",")[0]), 0.123456789, 5)

    def test_a_cap_as_it_is_printed_keeps_that_cell(self):
        for rows in ["1,1,1", "1,1,1"], ["0.1234567,2.7182818284,3", "31415.926535897,1e-3,2"]:
            grid = self.write("c.csv", *rows)
            goal = ["--to", "0,0=0.33333333333333"]
            self.call("flood", grid, *goal, "-o", "f.csv")
            costs = self.read("f.csv").decode().replace(",", " ").split()
            for cap in costs:
                self.assertEqual(self.json("flood", grid, *goal, "--max-cost", cap)["reached"],
                                 sum(float(cost) <= float(cap) for cost in costs))

    def test_an_integer_matrix_never_rounds_a_cost_to_nothing(self):
        graph = self.write("g.csv", "from,to,cost", "1,2,0.4", "2,3,0.4")
        for method in "floods", "lanes", "dissection", "floyd-warshall":
            words = ["matrix", graph, "--dtype", "u16", "--method", method, "-o", "m.csv"]
            self.refused(words, "--scale")
            self.call(*words, "--scale", 10)
        ends = self.write("ends.csv", "node", "1", "3")
        self.call("matrix", graph, "--dtype", "u32", "--sources", ends, "--targets", ends, "-o",
                  "m.csv")


class CellsThatAreNotSquare(CommandTest):
    def test_a_step_costs_its_true_length_in_cell_widths(self):
        raster = self.write("a.asc", "ncols 3", "nrows 3", "dx 10", "dy 30", "1 1 1 1 1 1 1 1 1")
        wall = self.write("wall.csv", "x,y,cost", "1,0,blocked")
        self.assertEqual(self.json("info", raster)["aspect"], 3)
        for file in raster, self.bake(raster):
            self.call("flood", file, "--to", "0,0", "--edit", wall, "-o", "f.csv")
            self.assertEqual(self.read("f.csv").split()[:2], [b"0,inf,8", b"3,4,5"])
            self.assertAlmostEqual(self.json("path", file, "--from", "0,0", "--to", "1,2")["cost"],
                                   3 + math.sqrt(10), 5)
        line = self.json("path", raster, "--from", "0,0", "--to", "1,2", "--smooth")
        self.assertAlmostEqual(line["cost"], math.sqrt(37))
        self.refused(["path", raster, "--from", "0,0", "--to", "1,2", "--algo", "jps"], "square")
        self.refused(["info", self.write("b.asc", "ncols 1", "nrows 1", "dx 2", "1")], "dy")
