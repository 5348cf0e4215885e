"""Elevations and knight's moves, through every command that takes them."""

import math

from harness import MAPS, ROOT, CommandTest

HEIGHTS = [[0, -2, 3, 6, 9], [4, 0, 40, 7, 8], [2, 3, 4, 5, 6]]


def seconds(run, rise):
    return run * 0.6 * math.exp(3.5 * abs(rise / run + 0.05))


class Slopes(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("ones.csv", *["1,1,1,1,1"] * 3)
        self.write("dem.csv", *(",".join(map(str, row)) for row in HEIGHTS))
        self.hill = ["ones.csv", "--elevation", "dem.csv", "--cell-size", 10]

    def cost(self, *words, start="0,0", goal="4,1"):
        return self.json("path", *words, "--from", start, "--to", goal)["cost"]

    def assert_close(self, got, want):
        self.assertAlmostEqual(got / want, 1, delta=1e-6)

    def test_a_step_costs_by_its_slope_and_direction(self):
        self.assert_close(self.cost(*self.hill, goal="1,0"), seconds(10, -2))
        self.assert_close(self.cost(*self.hill, start="1,0", goal="0,0"), seconds(10, 2))
        self.assert_close(self.cost(*self.hill, "--slope-cost", "distance", goal="1,0"),
                          math.hypot(10, 2))
        summit = ["path", *self.hill, "--from", "1,1", "--to", "2,1"]
        self.assertEqual(self.json(*summit)["status"], "no-path")
        self.assertEqual(self.json(*summit, "--max-slope", 70)["status"], "ok")

    def test_any_raster_is_an_elevation_and_may_be_its_own_map(self):
        cutting = "--corners", "always"  # so that a gap is no worse than a peak
        want = self.cost(*self.hill, *cutting)
        raised = [" ".join(str(height + 2) for height in row) for row in HEIGHTS]
        self.write("dem.pgm", "P2", "5 3", "255", *raised)
        self.write("dem.asc", "ncols 5", "nrows 3", "xllcorner 500000", "yllcorner 4000000",
                   "cellsize 10", "NODATA_value 42", *raised)
        for name in "dem.csv", "dem.pgm", "dem.asc":
            for grid in "ones.csv", name:
                self.assertEqual(self.cost(grid, "--elevation", name, "--cell-size", 10, *cutting),
                                 want)
        self.assertEqual(self.json("info", "dem.asc", "--elevation", "dem.asc", "--cell-size",
                                   10)["nodes"], 14)

    def test_every_command_agrees(self):
        self.write("start.csv", "x,y", "0,0")
        self.write("goal.csv", "x,y", "4,1")
        self.write("wall.csv", "x,y,cost", "2,0,blocked")
        for given in self.hill, ["ones.csv", "--moves", 16], [*self.hill, "--moves", 16]:
            want = self.cost(*given)
            for way, seed, walker in ("--to", "4,1", "0,0"), ("--from", "0,0", "4,1"):
                ends = way, seed, "--path-from", walker
                self.assert_close(self.json("flood", *given, *ends)["paths"][0]["cost"], want)
            self.call("matrix", *given, "--sources", "start.csv", "--targets", "goal.csv",
                      "-o", "matrix.csv")
            self.assert_close(float(self.read("matrix.csv").split(b",")[-1]), want)
            self.call("draw", *given, "-o", "map.png")
            edited = ["--edit", "wall.csv", "--to", "4,1", "--path-from", "0,0"]
            for method in "moves", "cuts":
                table = self.bake(*given, "--method", method)
                self.call("verify", table)
                self.assertEqual(self.cost(table), want)
                self.assertEqual(self.json("flood", table, *edited)["paths"],
                                 self.json("flood", *given, *edited)["paths"])
            described = self.json("info", table)
            self.assertEqual(described["moves"], "16" if 16 in given else "8")
            self.assertEqual(described.get("max_slope"), 45 if "--elevation" in given else None)

    def test_a_georeference_gives_the_same_seconds_in_cells_and_in_metres(self):
        valley = MAPS / "valley.asc", "--elevation", MAPS / "valley-heights.asc", "--moves", 16
        ends = {"start": "465100,5200100", "goal": "466360,5200910"}
        want = self.cost(*valley, "--world", **ends)
        self.assert_close(self.cost(*valley, start="3,32", goal="45,5"), want)
        table = self.bake(*valley, "--world")
        self.call("verify", table)
        self.assertEqual(self.cost(table, **ends), want)

    def test_a_stored_table_opens(self):
        table = ROOT / "tests" / "tables" / "v1-measured.pbt"
        self.call("verify", table)
        self.assert_close(self.cost(table, goal="2,1"), seconds(10 * math.sqrt(5), 5))

    def test_what_cannot_be_done_is_refused(self):
        ends = ["--from", "0,0", "--to", "4,1"]
        self.refused(["info", "ones.csv", "--elevation", "dem.csv"], "--cell-size")
        self.refused(["info", "ones.csv", "--max-slope", 9], "--elevation")
        self.refused(["info", *self.hill, "--max-slope", 0], "--max-slope")
        self.refused(["info", self.grid(), *self.hill[1:]], "dem.csv", "5 x 3", "7 x 3")
        self.refused(["info", "ones.csv", "--elevation", "room.map"], "room.map", "raster")
        self.refused(["info", "ones.csv", "--elevation", self.write("up.csv", *["1,inf,4,2,7"] * 3),
                      "--cell-size", 1], "up.csv", "cell 1,0")
        self.refused(["info", MAPS / "valley.asc", "--elevation", MAPS / "valley-heights.asc",
                      "--world", "--cell-size", 5], "--cell-size")
        self.refused(["path", *self.hill, *ends, "--smooth"], "--elevation")
        self.refused(["path", "ones.csv", "--moves", 16, *ends, "--algo", "jps"], "16 --moves")
        self.refused(["bake", *self.hill, "--method", "corners", "-o", "a.pbt"], "--elevation")
