"""ROS occupancy maps, and places and costs in metres."""

import json
import math
import struct
import unittest

from harness import SHARED
from map_files import WALL, MapFileTest, png


class RobotMapTest(MapFileTest):
    def ros(self, rows, **changes):
        self.save("a.pgm", b"P5\n# saved\n%d %d\n255\n" % (len(rows[0]), len(rows))
                  + b"".join(map(bytes, rows)))
        keys = {"image": "a.pgm", "resolution": 0.05, "origin": [-1, 2, 0], "negate": 0,
                "occupied_thresh": 0.65, "free_thresh": 0.196, "extra": "{a: [[1]]}", **changes}
        return self.write("a.yaml", *(f"{k}: {v}" for k, v in keys.items() if v is not None))


class Occupancy(RobotMapTest):
    def test_modes_and_thresholds(self):
        greys = [[255, 206, 205, 90, 89, 0]]
        self.assertEqual(self.walls(self.ros(greys)), ["..@@@@"])
        self.assertEqual(self.walls("a.yaml", "--unknown", "open"), ["....@@"])
        self.assertEqual(self.costs("a.yaml", "--terrain", "unknown=5")[0][1:5], [1, 5, 5, WALL])
        self.assertEqual(self.walls(self.ros(greys, free_thresh=0.25)), ["...@@@"])
        self.assertEqual(self.walls(self.ros(greys, negate="True")), ["@@@@@."])
        scale = self.ros([[255, 204, 51, 0]], mode='"scale"', free_thresh=0, occupied_thresh=1)
        self.assertEqual(self.costs(scale), [[1, 1.2, 1.8, WALL]])
        self.assertEqual(self.walls(scale, "--terrain", "50-99=blocked"), ["..@@"])
        raw = self.ros([[0, 30, 100, 255]], mode="raw")
        self.assertEqual(self.costs(raw, "--unknown", "open"), [[1, 1.3, WALL, 1]])

    def test_colours_are_weighted_and_transparency_is_unknown(self):
        self.save("b.png", png(3, 1, 8, 6, [bytes([255, 255, 0, 255, 255, 0, 0, 255, *[0] * 4])]))
        name = self.ros([[0]], image="b.png")
        self.assertEqual(self.costs(name, "--terrain", "unknown=2"), [[1, WALL, 2]])

    def test_scale_rounds_up_to_occupied(self):
        scale = self.ros([[2, 1]], mode="scale", free_thresh=0, occupied_thresh=1)
        self.assertEqual(self.costs(scale), [[1.99, WALL]])

    def test_bitmaps(self):
        def bmp(bits, coding, pixels, height=2):
            greys = b"".join(bytes([g, g, g, 0]) for g in (0, 254, 205)) if bits == 8 else b""
            at = 54 + len(greys)
            return (struct.pack("<2sI4xIIiiHHI12xII", b"BM", at + len(pixels), at, 40, 3, height, 1,
                                bits, coding, len(greys) // 4, 0) + greys + pixels)
        name = self.ros([[0]], image="b.bmp")
        colours = bytes([254] * 9 + [0] * 3 + [0] * 3 + [254] * 3 + [205] * 3 + [0] * 3)
        for picture in (bmp(8, 0, bytes([1, 1, 1, 0, 0, 1, 2, 0])), bmp(24, 0, colours),
                        bmp(8, 0, bytes([0, 1, 2, 0, 1, 1, 1, 0]), height=-2),
                        bmp(8, 1, bytes([4, 1, 0, 0, 0, 3, 0, 1, 2, 0, 0, 1]))):
            self.save("b.bmp", picture)
            self.assertEqual(self.walls(name), ["@.@", "..."])
            for size in range(2, len(picture) - 2, 7):
                self.save("b.bmp", picture[:size])
                self.refused(["info", name], "b.bmp")

    def test_bad_files_are_refused_with_the_cause(self):
        for changes, phrase in [
                ({"resolution": None}, "'resolution' is missing"), ({"resolution": 0}, "yaml:2"),
                ({"resolution": "0,05"}, "'0,05'"), ({"origin": [0, 0]}, "[x, y, yaw]"),
                ({"mode": "binary"}, "trinary, scale, raw"), ({"negate": 2}, "'negate' is '2'"),
                ({"free_thresh": 0.9}, "above"), ({"occupied_thresh": 65}, "from 0 to 1"),
                ({"image": "gone.pgm"}, "gone.pgm"), ({"extra": "1\nnegate: 1"}, "one value"),
                ({"extra": "&a [*a]"}, "aliases"), ({"extra": "[" * 999}, "nested"),
                ({"extra": "{"}, "bad YAML"), ({"extra": "x" * (1 << 20)}, "1 MiB")]:
            self.refused(["info", self.ros([[255]], **changes)], "a.yaml", phrase)
        self.refused(["info", "a.pgm", "--world"], "--world is for a ROS map")
        self.refused(["info", "a.pgm", "--unknown", "open"], "--unknown is for a ROS map")

    @unittest.skipUnless((SHARED / "data").is_dir(), "needs the published maps")
    def test_published_maps(self):
        for name, free in ("depot", 179481), ("tb3_sandbox", 7903), ("map_circular", 7930):
            self.assertEqual(self.json("info", SHARED / f"data/ros/{name}.yaml")["nodes"], free)


class LargeAgents(RobotMapTest):
    """A corridor of 6 x 3 cells of 1 m, from 0,0, with a wall along its top."""

    def setUp(self):
        super().setUp()
        self.map = self.ros([[0] * 6, *[[255] * 6] * 3], resolution=1, origin=[0, 0, 0])

    def test_places_in_metres_are_the_centre(self):
        for size, y, path in (3, 1.5, [1.5, 2.5, 3.5]), (2, 2, [2, 3, 4]):
            words = [self.map, "--agent-size", size]
            for file in words, [self.bake(*words)]:
                ends = "--from", f"1.7,{y}", "--to", f"3.7,{y}"
                found = self.json("path", *file, "--world", *ends)
                self.assertEqual(found["path"], [[x, y] for x in path])
                for start, status in ("0.2,1.5", "start-blocked"), ("6.2,1.5", "out-of-bounds"):
                    found = self.json("path", *file, "--world", "--from", start, "--to", "3,1.6")
                    self.assertEqual(found["status"], status)

    def test_an_edit_names_the_cell_itself(self):
        crate = self.write("crate.csv", "x,y,cost", "5.5,0.5,blocked")
        self.assertEqual(self.json("flood", self.map, "--world", "--agent-size", 3, "--edit", crate,
                                   "--to", "1.5,1.5")["reached"], 3)

    def test_links_that_the_agent_cannot_use_are_counted(self):
        self.map = self.ros([[0, 0, 255, 0, 0, 0], *[[255] * 6] * 3], resolution=1,
                            origin=[0, 0, 0])
        links = self.write("links.csv", "from_x,from_y,to_x,to_y,cost", "0.2,0.5,5.5,2.5,1",
                           "1.5,1.5,2.5,3.5,1", "2.5,3.5,3.5,1.5,1")
        words = [self.map, "--world", "--agent-size", 3, "--links", links]
        self.assertEqual(self.json("path", *words, "--from", "1.5,1.5", "--to", "4.5,1.5")["cost"],
                         1)
        self.assertEqual(self.json("info", *words)["unused_links"], 2)
        self.assertIn("2 of the 3 links", self.call("bake", *words, "-o", "t.pbt").stderr)


class Metres(RobotMapTest):
    """The map is 4 x 2 cells of 5 cm, from -1,2; its top left cell is a wall."""

    def setUp(self):
        super().setUp()
        self.map = self.ros([[0, 255, 255, 255], [255] * 4])

    def test_a_path_on_the_map_and_on_its_tables(self):
        cells = self.bake(self.map, name="cells.pbt")
        metres = self.bake(self.map, "--world", name="metres.pbt")
        for words in ([self.map, "--world"], [metres], [metres, "--world"], [cells, "--world"],
                      [cells, "--world", "--algo", "astar"]):
            found = self.json("path", *words, "--from", "-1,2", "--to", "-0.85,2.04")
            self.assertEqual(found["path"], [[x, 2.025] for x in (-0.975, -0.925, -0.875, -0.825)])
            self.assertAlmostEqual(found["cost"], 0.15)
        self.assertEqual(self.json("path", cells, "--from", "0,1", "--to", "3,1")["cost"], 3)
        self.assertEqual(self.json("info", metres)["world"],
                         {"in_metres": True, "resolution": 0.05, "origin": [-1, 2, 0]})
        self.call("verify", metres, "--all")
        self.refused(["info", self.bake(self.grid()), "--world"], "baked from a ROS map")

    def test_the_yaw_turns_the_map_about_its_origin(self):
        for yaw in 1.0, -2.5, math.pi, 40.0:
            name = self.ros([[0, 255, 255, 255], [255] * 4], origin=[-1, 2, yaw])
            x = -1 + 0.175 * math.cos(yaw) - 0.075 * math.sin(yaw)  # the top right cell
            y = 2 + 0.175 * math.sin(yaw) + 0.075 * math.cos(yaw)
            place = f"{x + 0.01},{y - 0.01}"
            [centre] = self.json("path", name, "--world", "--from", place, "--to", place)["path"]
            self.assertLess(math.dist(centre, (x, y)), 2e-9)

    def test_a_batch_keeps_its_places_as_they_were_given(self):
        queries = self.write("q.csv", "from_x;from_y;to_x;to_y", "\u22120,99;2,01;-0,93;2",
                             "-0,99;2,06;-0,93;2", "-1,001;2;-0,9;2", "-0,8;2;-0,9;2")
        self.call("solve", self.map, queries, "--world", "-o", "r.csv")
        self.assertEqual(self.read("r.csv").decode().split()[1:], [
            "-0.99,2.01,-0.93,2,ok,0.05", "-0.99,2.06,-0.93,2,start-blocked,",
            "-1.001,2,-0.9,2,out-of-bounds,", "-0.8,2,-0.9,2,out-of-bounds,"])
        self.call("solve", self.map, "r.csv", "--world", "--check", "--paths", "-o", "r.jsonl")
        self.assertEqual(json.loads(self.read("r.jsonl").split()[0])["path"],
                         [[-0.975, 2.025], [-0.925, 2.025]])
        self.refused(["solve", self.map, self.write("q.scen", "version 1"), "--world"], "in cells")

    def test_sources_steer_searches_and_repairs_in_metres(self):
        ring = self.ros([[255] * 5, [255, 0, 0, 0, 255], [255] * 5])
        sources = self.write("s.csv", "x,y,amplitude,sigma", "-0.875,2.025,1,0.02")
        guided = ["--algo", "dj-trek", "--sources", sources]
        for words in guided, ["--repel", sources]:
            answer = self.json("path", ring, "--world", "--from", "-0.99,2.01", "--to",
                               "-0.76,2.01", *words)
            self.assertAlmostEqual(answer["cost"], 0.4)
        stretches = []
        for words in ["--world", *guided], [*guided[:3], self.write("c.csv", "x,y,amplitude,sigma",
                                                                    "2,2,1,0.4")]:
            self.call("bench", ring, *words, "-o", "r.json")
            stretches.append(json.loads(self.read("r.json"))["records"][0]["stretch"])
        self.assertGreater(stretches[0], 1)
        self.assertAlmostEqual(*stretches)

    def test_edited_and_opened_cells_are_priced_by_the_metre(self):
        flood = ["flood", self.ros([[255, 0, 255, 255]]), "--world", "--to", "-0.99,2.01"]
        edits = self.write("e.csv", "x,y,cost", "-0.93,2.01,1")
        self.call(*flood, "--edit", edits, "--max-cost", "0.15", "-o", "f.csv")
        self.assertEqual(self.read("f.csv"), b"0,0.05,0.1,0.15\n")
        self.call(*flood, "--blockers-from", "-0.81,2.01", "--blockers", "b.csv")
        self.assertEqual(self.read("b.csv").split()[1], b"-0.925,2.025,1,0.15,inf")

    def test_floods_matrices_links_and_fields(self):
        world = [self.map, "--world", "--moves", "4"]
        self.call("flood", *world, "--to", "-0.99,2.01=1", "--max-cost", "1.16", "-o", "f.csv")
        self.assertEqual(self.read("f.csv").split(), [b"inf,1.1,1.15,inf", b"1,1.05,1.1,1.15"])
        places = self.write("p.csv", "x,y", "-0.99,2.01", "-0.81,2.09")
        links = self.write("l.csv", "from_x,from_y,to_x,to_y,cost", "-0.99,2.01,-0.81,2.09,0.01")
        self.call("matrix", *world, "--sources", places, "--targets", places, "--links", links,
                  "-o", "m.csv")
        self.assertEqual(self.read("m.csv").split(), [b"0,0.01", b"0.2,0"])
        sources = self.write("s.csv", "x,y,amplitude,sigma", "-0.975,2.025,1,0.05")
        self.call("field", *world, "--sources", sources, "-o", "f.csv")
        bottom = [float(value) for value in self.read("f.csv").split()[1].split(b",")]
        self.assertAlmostEqual(bottom[0], 1, places=5)
        self.assertAlmostEqual(bottom[1], math.exp(-0.5), places=5)
