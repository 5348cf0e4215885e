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

    def test_refusals_leave_no_file(self):
        room = self.grid()
        self.refused(["mesh", room, "-o", "a.stl"], "a.stl", ".mesh or .obj")
        self.refused(["mesh", room, "--radius", -1, "-o", "a.mesh"], "--radius", "-1")
        self.refused(["mesh", room, "--radius", 1, "-o", "a.mesh"], "room.map", "fits nowhere")
        self.refused(["mesh", room, "--moves", "hex-odd-r", "-o", "a.mesh"], "hexes")
        self.refused(["mesh", MAPS / "roads.gr", "-o", "a.mesh"], "roads.gr", "a graph")
        self.refused(["mesh", MAPS / "town.map", "--max-memory", "16K", "-o", "a.mesh"],
                     "memory limit", status=3)
        self.assertEqual(self.listing(), [room])
