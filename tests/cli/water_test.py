"""Moving AI's water, which joins only water."""

import math

from harness import CommandTest

LAKE = ["...WWW",
        "..wWWW",
        "......"]


class Water(CommandTest):
    def cost(self, file, start, goal, *options):
        return self.json("path", file, "--from", start, "--to", goal, *options)["cost"]

    def test_land_and_water_are_walls_to_each_other(self):
        lake = self.grid(LAKE)
        solvers = [(lake, "--algo", algo) for algo in ("dijkstra", "jps", "jps+", "bhpa")]
        for file, *options in [*solvers, (self.bake(lake),)]:
            self.assertIsNone(self.cost(file, "2,0", "3,0", *options))
            self.assertEqual(self.cost(file, "2,1", "3,0", *options), 2)
            self.assertEqual(self.cost(file, "2,0", "2,2", *options), 4)
        self.assertAlmostEqual(self.cost(lake, "2,1", "3,0", "--corners", "one"), math.sqrt(2))

    def test_terrain_prices_blocks_and_defines_water(self):
        lake = self.grid(LAKE)
        self.assertEqual(self.cost(lake, "1,1", "3,1", "--terrain", "W=3", "--moves", 4), 5)
        self.assertEqual(self.json("info", lake, "--terrain", "W=blocked")["nodes"], 11)
        sea = self.grid([".~~"])
        self.assertEqual(self.json("info", sea, "--terrain", "~=water")["components"], 2)

    def test_a_large_agent_never_straddles_the_shore(self):
        self.assertEqual(self.json("info", self.grid(LAKE), "--agent-size", 2)["nodes"], 4)

    def test_an_edit_with_a_cost_makes_land(self):
        lake = self.grid(["..W.W"])
        bridge = self.write("bridge.csv", "x,y,cost", "2,0,1")
        canal = self.write("canal.csv", "x,y,cost", "3,0,water")
        self.call("flood", lake, "--to", "0,0", "--edit", bridge, "-o", "f.csv")
        self.assertEqual(self.read("f.csv"), b"0,1,2,3,inf\n")
        self.call("flood", lake, "--to", "4,0", "--edit", canal, "-o", "f.csv")
        self.assertEqual(self.read("f.csv"), b"inf,inf,2,1,0\n")

    def test_convert_keeps_water_or_blocks_it(self):
        lake = self.grid([".Ww"])
        for options, row in [((), b".Ww"), (("--terrain", "W=blocked"), b".@@"),
                             (("--terrain", "W=1"), b"...")]:
            self.call("convert", lake, "-o", "out.map", *options)
            self.assertEqual(self.read("out.map").split()[-1], row)
        self.assertEqual(self.json("convert", lake, "-o", "out.csv")["lost"], ["water"])
        self.assertEqual(self.read("out.csv"), b"1,inf,inf\n")
