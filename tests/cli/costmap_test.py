"""A round robot, inflation and filter masks on ROS maps, held to Nav2's formulas cell by cell."""

import math
import random
import unittest

from harness import SHARED
from map_files import WALL, MapFileTest

FREE, OCCUPIED, UNKNOWN = 254, 0, 205


class Costmap(MapFileTest):
    def ros(self, name, rows, resolution=0.05, origin=(0, 0), mode="trinary"):
        self.save(f"{name}.pgm", b"P5 %d %d 255\n" % (len(rows[0]), len(rows))
                  + b"".join(map(bytes, rows)))
        return self.write(f"{name}.yaml", f"image: {name}.pgm", f"resolution: {resolution}",
                          f"origin: {[*origin, 0]}", f"mode: {mode}", "occupied_thresh: 0.65",
                          "free_thresh: 0.196")

    def assert_costs(self, words, expected):
        found = self.costs(*words)
        self.assertEqual([len(row) for row in found], [len(row) for row in expected])
        for y, row in enumerate(expected):
            for x, cost in enumerate(row):
                if found[y][x] != cost:
                    self.assertAlmostEqual(found[y][x], cost, 7, f"{words} at {x},{y}")

    def test_radius_and_inflation_follow_the_distance_to_the_nearest_wall(self):
        dice = random.Random(1)
        for width, height, radius, reach, rate in [(31, 23, 0.12, 0.42, 3), (40, 9, 0.07, 0.55, 10),
                                                   (1, 30, 0.21, 0, 10), (25, 25, 0, 0.3, 0.5)]:
            rows = [dice.choices([FREE, OCCUPIED, UNKNOWN], [80, 1, 1], k=width)
                    for _ in range(height)]
            rows[0][0] = OCCUPIED
            walls = [(x, y) for y in range(height) for x in range(width) if not rows[y][x]]

            def cost(x, y):
                cells = min(math.dist((x, y), wall) for wall in walls)
                if rows[y][x] != FREE or cells * 0.05 <= radius:
                    return WALL
                inflated = int(252 * math.exp(-rate * (cells * 0.05 - radius)))
                return 1 + 2 * inflated / 252 if cells <= math.ceil(reach / 0.05) else 1
            self.assert_costs([self.ros("a", rows), "--radius", radius, "--inflate", reach,
                               "--cost-scaling", rate],
                              [[cost(x, y) for x in range(width)] for y in range(height)])

    def test_a_cell_at_just_the_radius_is_blocked_and_the_edge_is_no_wall(self):
        self.assertEqual(self.walls(self.ros("a", [[OCCUPIED] + [FREE] * 5]), "--radius", 0.15),
                         ["@@@@.."])
        self.assertEqual(self.walls(self.ros("a", [[FREE] * 3]), "--radius", 9), ["..."])

    def test_a_keepout_mask_lies_in_its_own_frame_and_is_not_inflated(self):
        mask = self.ros("m", [[100, 50, 255, 0]], 0.1, (0.1, 0), "raw")
        self.ros("a", [[FREE] * 11] * 3)
        half = 1 + 127 / 252
        self.assert_costs(["a.yaml", "--keepout", mask, "--radius", 0.1, "--cost-multiplier", 1],
                          [[1] * 11] + [[1, 1, WALL, WALL, half, half] + [1] * 5] * 2)
        self.assertIn("unknown over 4 cells", self.call("info", "a.yaml", "--keepout", mask).stderr)
        self.refused(["convert", "a.yaml", "--keepout", mask, "-o", "m.pgm"], "m.pgm")

    def test_a_speed_limit_makes_a_cost_a_time(self):
        words = [self.ros("a", [[FREE] * 4]), "--speed",
                 self.ros("m", [[0, 20, 75, 100]], mode="raw")]
        self.assert_costs(words, [[1, 1.25, 4, 1]])
        self.assert_costs([*words, "--speed-base", 0, "--speed-multiplier", 2], [[1, 2.5, 1, 1]])
        table = self.bake(*words, "--world")
        self.assertAlmostEqual(
            self.json("path", table, "--from", "0.01,0.01", "--to", "0.19,0.01")["cost"], 0.3125)

    def test_refusals(self):
        self.ros("a", [[FREE] * 4])
        for words, phrase in [
                (["--radius", 0.3, "--inflate", 0.2], "at least --radius"),
                (["--radius", 0.1, "--agent-size", 2], "give one"),
                (["--inflate", 1e9], "65,000"), (["--cost-scaling", 3], "needs --inflate"),
                (["--speed-base", 0], "need --speed"), (["--keepout", "gone.yaml"], "gone.yaml"),
                (["--speed", self.ros("far", [[0]], origin=(9, 9))], "outside the map")]:
            self.refused(["info", "a.yaml", *words], phrase)
        self.refused(["info", self.grid(), "--radius", 1], "ROS map")
        self.refused(["info", self.grid(), "--keepout", "a.yaml"], "ROS map")

    @unittest.skipUnless((SHARED / "data").is_dir(), "needs the published maps")
    def test_the_depots_masks(self):
        depot, data = SHARED / "data/ros/depot.yaml", SHARED / "data"
        keepout = data / "ros-filters/depot_keepout.yaml"
        self.assertEqual(
            self.walls(depot, "--keepout", keepout),
            ["".join(max(pair) for pair in zip(*rows))
             for rows in zip(self.walls(depot), self.walls(keepout, "--unknown", "open"))])
        slowed = self.costs(depot, "--speed", data / "ros/depot_speed.yaml")
        self.assertGreater(len({cost for row in slowed for cost in row}), 2)
