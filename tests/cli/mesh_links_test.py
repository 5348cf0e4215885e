"""Off-mesh links, area costs, and the methods of a mesh's table."""

import csv
import json
import math

from harness import CommandTest

# A floor, and a ledge 3 above it that nothing joins it to.
LEVEL = ["v 0 0 0", "v 10 0 0", "v 10 0 4", "v 0 0 4", "v 0 3 4", "v 10 3 4", "v 10 3 8", "v 0 3 8",
         "f 1 2 3 4", "f 5 6 7 8"]
HEADER = "from_x,from_y,from_z,to_x,to_y,to_z,cost"
# Three strips along x, with a pond in the middle of the middle one.
POND = [*(f"v {x} 0 {z}" for z in (0, 1, 5, 6) for x in (0, 2, 8, 10)), "usemtl grass",
        *(f"f {i} {i + 1} {i + 5} {i + 4}" for i in (1, 2, 3, 5, 7, 9, 10, 11)),
        "usemtl deep water", "f 6 7 11 10"]
MARSH = ["type octile", "height 5", "width 9", "map",
         ".........", "..SSSSS..", "..SSSSS..", "..SSSSS..", "@@@@@@@@."]


class MeshLinks(CommandTest):
    def path(self, level, start, goal, *options):
        return self.json("path", level, "--from", start, "--to", goal, *options)

    def both(self, level, *options):
        """The search with its options, and the table that was baked with them."""
        return [(level, options), (self.bake(level, *options), ())]

    def test_a_path_says_where_it_takes_a_link(self):
        links = self.write("links.csv", HEADER + ",oneway",
                           "1,0.2,4,1,3,4,6,no", "9,3,4,9,0,3,1,yes")
        for level, options in self.both(self.write("level.obj", *LEVEL), "--links", links):
            up = self.path(level, "9,0,4", "9,3,4", *options)
            self.assertEqual((up["path"], up["cost"], up["links"]),
                             ([[9, 0, 4], [1, 0, 4], [1, 3, 4], [9, 3, 4]], 22, [[1, 0]]))
            down = self.path(level, "9,3,6", "9,0,1", *options)
            self.assertEqual((down["cost"], down["links"]), (5, [[1, 2]]))
            self.assertEqual(self.path(level, "1,0,1", "2,0,1", *options)["links"], [])
            self.assertIn("takes link 2 from 9,3,4 to 9,0,3\n",
                          self.call("path", level, "--from", "9,3,6", "--to", "9,0,1",
                                    *options).stdout)
            self.assertEqual(self.json("info", level, *options)["links"], 3)
            queries = self.write("q.csv", HEADER[:-5], "9,3,6,9,0,1")
            self.call("solve", level, queries, "--paths", "-o", self.folder / "r.csv", *options)
            with open(self.folder / "r.csv") as results:
                self.assertEqual(json.loads(next(csv.DictReader(results))["links"]), [[1, 2]])

    def test_a_drop_goes_one_way_and_a_wide_agent_takes_it_too(self):
        links = self.write("links.csv", HEADER, "5,3,4,5,0,4,1")
        for level, options in self.both(self.write("level.obj", *LEVEL), "--links", links,
                                        "--radius", 0.5):
            self.assertEqual(self.path(level, "5,0,1", "5,3,6", *options)["status"], "no-path")
            answer = self.path(level, "5,3,6", "5,0,1", *options)
            self.assertEqual((answer["cost"], answer["path"][1:3]), (6, [[5, 3, 4.5], [5, 0, 3.5]]))

    def test_bad_links_are_named(self):
        level = self.write("level.obj", *LEVEL)
        for row, words in [("1,0,1,1,9,1,2", ["links.csv:3", "its end", "not on the mesh"]),
                           ("1,0,1,1,3,5,-2", ["links.csv:3"]),
                           ("1,0,1,1,nan,5,2", ["links.csv:3"])]:
            links = self.write("links.csv", HEADER, "1,0,1,1,3,5,2", row)
            self.refused(["info", level, "--links", links], *words)
        links = self.write("links.csv", HEADER, "1,0,1,1,3,5,2")
        self.refused(["bake", level, "--links", links, "--method", "moves", "-o",
                      self.folder / "t.pbt"], "links")
        self.refused(["path", level, "--links", links, "--no-smooth", "--from", "1,0,1",
                      "--to", "1,3,5"], "smooth")
        self.refused(["info", self.write("bad.obj", *LEVEL, "g pathbake_links_2", "v 50 0 0",
                                         "l 1 9")], "bad.obj:13", "bad link")

    def test_materials_have_costs(self):
        pond = self.write("pond.obj", *POND)
        around = 6 + 2 * math.hypot(1, 2)
        for cost, expected in (1.1, 2 + 6.6), (4, around), ("blocked", around):
            for level, options in self.both(pond, "--terrain", f"deep water={cost}"):
                self.assertAlmostEqual(self.path(level, "1,0,3", "9,0,3", *options)["cost"],
                                       expected)
        self.refused(["info", pond, "--terrain", "lava=3"], "lava", "deep water", "grass")
        self.refused(["info", pond, "--terrain", "other=blocked"], "every face")

    def test_a_grid_gives_its_costs_and_links_to_its_mesh(self):
        grid = self.write("marsh.map", *MARSH)
        links = self.write("links.csv", "from_x,from_y,to_x,to_y,cost", "8,4,0,0,0.5")
        for name, place in ("m.mesh", "{},{}"), ("m.obj", "{},0,{}"):
            mesh, copy = self.folder / name, self.folder / f"copy-{name}"
            self.call("mesh", grid, "--terrain", "S=5", "--links", links, "-o", mesh)
            self.call("mesh", mesh, "-o", copy)
            for level in mesh, copy, self.bake(mesh):
                answer = self.path(level, place.format(1, 3), place.format(8, 3))
                self.assertAlmostEqual(answer["cost"], 5 + 2 * math.hypot(1, 2))
                answer = self.path(level, place.format(8.5, 4), place.format(0.5, 1))
                self.assertEqual((answer["cost"], answer["links"]), (1.5, [[1, 0]]))
            self.call("mesh", grid, "--terrain", "S=5", "--radius", 0.25, "-o", copy)
            for level, options in (mesh, ["--radius", 0.25]), (copy, []):
                answer = self.path(level, place.format(1, 3), place.format(8, 3), *options)
                self.assertAlmostEqual(answer["cost"], 5 + 2 * math.hypot(1, 2))
            by_faces = self.path(mesh, place.format(8.5, 4.5), place.format(0.5, 0.5),
                                 "--algo", "dj-trek")
            self.assertEqual(len(by_faces["path"]), 2)

    def test_a_wall_stays_between_two_costs(self):
        grid = self.write("two.csv", "1,2", "1,2", "1,2")
        forbid = self.write("forbid.csv", "from_x,from_y,to_x,to_y", "0,0,1,0", "0,1,1,1")
        self.call("mesh", grid, "--forbid", forbid, "-o", self.folder / "m.mesh")
        answer = self.path(self.folder / "m.mesh", "0.5,0.5", "1.5,0.5")
        self.assertEqual(answer["path"], [[0.5, 0.5], [1, 2], [1.5, 0.5]])

    def test_a_table_of_moves_says_that_it_is_approximate(self):
        mesh, table = self.folder / "m.mesh", self.folder / "t.pbt"
        self.call("mesh", self.write("marsh.map", *MARSH), "-o", mesh)
        for method, name in ("auto", "corners"), ("corners", "corners"), ("moves", "moves"):
            done = self.call("bake", mesh, "--method", method, "-o", table)
            info = self.json("info", table)
            self.assertEqual((info["method"], info["approximate"], "approximate" in done.stderr,
                              self.path(table, "1,1", "8,1")["exact"]),
                             (name, name == "moves", name == "moves", name != "moves"))
            self.assertEqual(self.json("verify", table, "--all")["wrong"], 0)
        self.refused(["bake", mesh, "--method", "cuts", "-o", table], "corners or moves")
        self.refused(["bake", mesh, "--max-size", "100", "-o", table], "--max-size")
