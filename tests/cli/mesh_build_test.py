"""The mesh command."""

from harness import MAPS, CommandTest


class MeshBuilding(CommandTest):
    def test_a_grid_in_both_formats(self):
        room = self.grid()
        for name in "room.mesh", "room.obj":
            report = self.json("mesh", room, "-o", name)
            self.assertEqual((report["area"], report["components"]), (16, 2))
            self.assertEqual(self.json("mesh", name, "-o", "again.mesh")["area"], 16)

    def test_a_radius_closes_narrow_ways(self):
        room = self.grid()
        self.assertEqual(self.json("mesh", room, "--radius", 0.49, "-o", "a.mesh")["components"], 2)
        report = self.json("mesh", room, "--radius", 0.5, "--corner-steps", 1, "-o", "b.mesh")
        self.assertEqual((report["components"], report["faces"]), (2, 4))
        self.assertAlmostEqual(report["area"], 4, 3)

    def test_thin_walls_survive_the_files(self):
        self.call("generate", "village", "--size", "60x60", "-o", "w.json")
        self.call("mesh", "w.json", "-o", "w.mesh")
        self.call("mesh", "w.json", "-o", "w.obj")
        areas = [self.json("mesh", name, "--radius", 0.5, "-o", "out.mesh")["area"]
                 for name in ("w.json", "w.mesh", "w.obj")]
        self.assertIn(b"g pathbake_walls", self.read("w.obj"))
        for area in areas:
            self.assertAlmostEqual(area, areas[0], delta=0.05)

    def test_a_mesh_keeps_its_axes_and_heights(self):
        self.write("level.obj", "v 0 0 5", "v 4 0 5", "v 4 2 5", "v 0 2 5", "f 1 2 3 4")
        self.write("ramp.obj", "v 0 0 5", "v 4 0 7", "v 4 2 7", "v 0 2 5", "f 1 2 3 4")
        self.refused(["mesh", "level.obj", "-o", "out.obj"], "face 1", "with y up")
        for name, radius, box in (("level.obj", 0.5, [0.5, 0.5, 5, 3.5, 1.5, 5]),
                                  ("ramp.obj", 0.5, [0.5, 0.5, 5.25, 3.5, 1.5, 6.75]),
                                  ("ramp.obj", 0, [0, 0, 5, 4, 2, 7])):
            self.call("mesh", name, "--up", "z", "--radius", radius, "-o", "out.obj")
            info = self.json("info", "out.obj", "--up", "z")
            for got, wanted in zip(info["low"] + info["high"], box):
                self.assertAlmostEqual(got, wanted, 4)
        self.refused(["mesh", "ramp.obj", "--up", "z", "-o", "out.mesh"], "needs a flat mesh")

    def test_a_table_needs_room_for_its_agent(self):
        self.call("mesh", self.grid(), "-o", "a.mesh")
        for method in "corners", "moves":
            self.refused(["bake", "a.mesh", "--radius", 9, "--method", method, "-o", "a.pbt"],
                         "nothing to bake", "fits nowhere")
        self.assertNotIn("a.pbt", self.listing())

    def test_refusals_leave_no_file(self):
        room = self.grid()
        self.refused(["mesh", room, "-o", "a.stl"], "a.stl", ".mesh or .obj")
        self.refused(["mesh", room, "--radius", -1, "-o", "a.mesh"], "--radius", "-1")
        self.refused(["mesh", room, "--radius", 1, "-o", "a.mesh"], "room.map", "fits nowhere")
        self.refused(["mesh", room, "--aspect", 2, "-o", "a.mesh"], "square cells", "--aspect")
        self.refused(["mesh", room, "--moves", "hex-odd-r", "-o", "a.mesh"], "hexes")
        self.refused(["mesh", MAPS / "roads.gr", "-o", "a.mesh"], "roads.gr", "a graph")
        self.refused(["mesh", MAPS / "town.map", "--max-memory", "16K", "-o", "a.mesh"],
                     "memory limit", status=3)
        self.assertEqual(self.listing(), [room])
