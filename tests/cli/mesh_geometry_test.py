"""Navigation meshes from level geometry, and refusing that geometry as a mesh."""

import itertools
from pathlib import Path

from harness import SHARED, CommandTest

YARD = Path(__file__).parents[2] / "maps" / "yard.obj"
FIX = "pathbake mesh LEVEL.obj --geometry"


def floor(x0, z0, x1, z1, height=0, rise=0):
    return [(x0, height, z0), (x0, height, z1), (x1, height + rise, z1), (x1, height + rise, z0)]


def wall(x, z0, z1, low, high):
    return [(x, low, z0), (x, low, z1), (x, high, z1), (x, high, z0)]


class LevelGeometry(CommandTest):
    def level(self, *faces, heading="# a level"):
        numbers = itertools.count(1)
        return self.write("level.obj", heading,
                          *("v {} {} {}".format(*at) for face in faces for at in face),
                          *("f " + " ".join(str(next(numbers)) for _ in face) for face in faces))

    def meshed(self, level, *options):
        self.call("mesh", level, "--geometry", "-o", self.folder / "mesh.obj", *options)
        return self.folder / "mesh.obj"

    def path(self, mesh, start, goal, *options):
        return self.json("path", mesh, "--from", start, "--to", goal, *options)

    def crossing(self, faces, goal, *options):
        return self.path(self.meshed(self.level(*faces), *options), "3,0,5", goal)["status"]

    def test_the_agent_decides_what_is_in_the_way(self):
        left, right = floor(0, 0, 8, 10), floor(8, 0, 20, 10)
        for faces, goal, passing, failing in [
            ([left, wall(8, 0, 10, 0, 0.6), floor(8, 0, 20, 10, 0.6)], "15,0.6,5",
             [], ["--climb", 0.3]),
            ([left, right, floor(9, 0, 11, 10, 1.5)[::-1]], "15,0,5", ["--height", 1.2], []),
            ([left, floor(8, 0, 12, 10, 0, 3), floor(12, 0, 20, 10, 3)], "15,3,5",
             [], ["--slope", 30]),
            ([left, right, wall(9, 0, 4, 0, 3), wall(9, 6.4, 10, 0, 3)], "15,0,5",
             [], ["--radius", 1.3]),
        ]:
            self.assertEqual(self.crossing(faces, goal, *passing), "ok")
            self.assertEqual(self.crossing(faces, goal, *failing), "no-path")

    def test_a_path_takes_the_ramp_and_the_bridge(self):
        mesh = self.meshed(YARD)
        table = self.bake(mesh)
        self.assertEqual(self.json("verify", table)["wrong"], 0)
        searched, tabled = (self.path(where, "2,0,2", "26,4,4") for where in (mesh, table))
        self.assertAlmostEqual(searched["cost"], tabled["cost"])
        self.assertGreater(max(z for _, _, z in tabled["path"]), 19)
        self.assertEqual(self.path(mesh, "20,0,13", "29,0,13")["path"], [[20, 0, 13], [29, 0, 13]])
        self.assertEqual(self.path(mesh, "2,0,2", "6,3.3,18")["status"], "no-path")

    def test_materials_and_links_are_kept(self):
        links = self.write("drop.csv", "from_x,from_y,from_z,to_x,to_y,to_z,cost",
                           "22,4,4,21,0,4,2")
        self.assertLess(self.path(self.meshed(YARD), "7,0,11", "19,0,11")["cost"], 12.1)
        for cost in 9, "blocked":
            mesh = self.meshed(YARD, "--terrain", f"water={cost}", "--links", links)
            self.assertAlmostEqual(self.path(mesh, "7,0,11", "19,0,11")["cost"], 14.5, delta=1.2)
            self.assertEqual(len(self.path(mesh, "26,4,4", "19,0,4")["links"]), 1)

    def test_axes_distance_and_concave_floors(self):
        corner = [(20, 0, 6), (20, 0, 0), (0, 0, 0), (0, 0, 20), (6, 0, 20), (6, 0, 6)]
        area = self.json("info", self.meshed(self.level(corner)))["area"]
        self.assertTrue(130 < area < 204, area)
        moved = self.level([(z + 5e6, x + 5e5, y) for x, y, z in corner])
        mesh = self.meshed(moved, "--up", "z")
        self.assertAlmostEqual(self.json("info", mesh, "--up", "z")["area"], area, places=5)

    def test_bad_levels_and_agents_are_named(self):
        def refused(level, options, *words):
            self.refused(["mesh", level, "-o", self.folder / "m.obj", *options], *words)
        refused(self.level(floor(0, 0, 9, 9)[::-1]), ["--geometry"], "level.obj", "faces down")
        refused(self.level(floor(0, 0, 9e4, 9e4)), ["--geometry"], "too many", "--cell-size")
        level = self.level(floor(0, 0, 9, 9))
        refused(level, ["--geometry", "--radius", 5], "fits nowhere")
        refused(level, ["--geometry", "--slope", 90], "--slope")
        refused(level, ["--height", 1], "--geometry")
        refused(self.write("m.mesh", "mesh 2 0 0"), ["--geometry"], ".obj")

    def test_geometry_is_no_navigation_mesh(self):
        ground = floor(0, 0, 10, 10)
        mound = [[(4, 0, 3), (6, 0, 3), (5, 0.5, 4)], [(6, 0, 3), (6, 0, 5), (5, 0.5, 4)]]
        sunk = [[(x, y * 2 - 0.3, z) for x, y, z in face] for face in mound]
        for faces, cause in [([ground, wall(5, 0, 4, 0, 3)], "no area"),
                             ([ground, floor(10, 0, 10.01, 10, 0, 6)], "89.9 degrees"),
                             ([ground, *mound], "stands on face 1"), ([ground, *sunk], "face 1")]:
            self.refused(["info", self.level(*faces)], "level.obj:", cause, FIX)
        self.call("info", self.level(ground, *mound, heading="# A navigation mesh"))
        self.call("info", self.level(ground, floor(10, 0, 13, 10, 0, 5), floor(0, 0, 9, 9, 0.2)))

    def test_published_levels(self):
        for name, least in ("dungeon", 1500), ("nav_test", 3800):
            level = SHARED / "data" / "levels" / "geometry" / f"{name}.obj"
            if not level.exists():
                self.skipTest("the published levels are not there")
            self.refused(["info", level], FIX)
            table = self.bake(self.meshed(level))
            self.assertGreater(self.json("info", table)["area"], least)
            self.assertEqual(self.json("verify", table, "--samples", 8)["wrong"], 0)
