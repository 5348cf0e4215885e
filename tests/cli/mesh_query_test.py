"""path, solve, draw, info, bake and verify on navigation meshes and their tables."""

import csv
import json
import math
import unittest
from xml.etree import ElementTree

from harness import SHARED, CommandTest

# An L of three squares, 2 wide, whose inner corner is at 2,2; and an island.
CORNER = ["mesh", "3", "11 4",
          "0 0", "2 0", "4 0", "0 2", "2 2", "4 2", "0 4", "2 4", "6 0", "7 0", "7 1",
          "1 4 1 2 5 4 0 0 2 3", "1 4 2 3 6 5 1 0 0 0", "1 4 4 5 8 7 0 1 0 0", "1 3 9 10 11 0 0 0"]
AROUND = 2 * math.hypot(1.5, 0.5)  # from 3.5,1.5 to 1.5,3.5
# A floor 4 long, and a ramp that climbs 3 in the next 4.
RAMP = [(0, 0, 0), (4, 0, 0), (4, 0, 2), (0, 0, 2), (8, 3, 0), (8, 3, 2)]
SCENE = SHARED / "data" / "navmesh" / "scene_mp_2p_01.mesh"


class MeshQueries(CommandTest):
    def setUp(self):
        super().setUp()
        self.mesh = self.write("corner.mesh", *CORNER)

    def ramp(self, order=(0, 1, 2)):
        return self.write("ramp.obj", *("v " + " ".join(str(at[i]) for i in order) for at in RAMP),
                          "f 1 2 3 4", "f 2 5 6 3")

    def path(self, ground, start, goal, *options):
        return self.json("path", ground, "--from", start, "--to", goal, *options)

    def test_a_path_is_taut_with_or_without_a_table(self):
        for ground, algo in (self.mesh, "mesh"), (self.bake(self.mesh), "table"):
            answer = self.path(ground, "3.5,1.5", "1.5,3.5")
            self.assertEqual(answer["path"], [[3.5, 1.5], [2, 2], [1.5, 3.5]])
            self.assertAlmostEqual(answer["cost"], AROUND)
            self.assertEqual((answer["algo"], answer["exact"]), (algo, True))
            self.assertGreater(self.path(ground, "3.5,1.5", "1.5,3.5", "--no-smooth")["cost"], 4)
            for goal, status in [("3,3", "goal-blocked"), ("7,1", "no-path"),
                                 ("-1,0", "out-of-bounds")]:
                answer = self.path(ground, "1,1", goal)
                self.assertEqual((answer["status"], answer["cost"], answer["path"]),
                                 (status, None, []))
            self.assertEqual(self.path(ground, "1,1", "-1,1", "--snap", 1.5)["path"][-1], [0, 1])

    def test_the_nearest_of_several_goals_wins(self):
        answer = self.path(self.mesh, "1,1", "7,1", "--to", "1,2", "--to", "1,4")
        self.assertEqual((answer["goal"], answer["path"]), (1, [[1, 1], [1, 2]]))
        self.assertEqual(self.call("path", self.mesh, "--from", "1,1", "--to", "1,2.5").stdout,
                         "ok: cost 1.5, 1 segment\n1,1 1,2.5\n")

    def test_a_3d_path_lies_on_the_surface(self):
        answer = self.path(self.ramp(), "0,0.5,1", "8,3,1")
        self.assertEqual((answer["path"], answer["cost"]), ([[0, 0, 1], [4, 0, 1], [8, 3, 1]], 9))
        self.assertEqual(self.path(self.ramp(), "0,0.5,1", "8,3,1", "--snap", 0.4)["status"],
                         "start-blocked")
        table = self.bake(self.ramp((0, 2, 1)), "--up", "z")
        self.assertEqual(self.path(table, "0,1,0", "8,1,3")["cost"], 9)
        self.refused(["path", table, "--from", "0,1", "--to", "8,1,3"], "--from", "x,y,z")

    def test_a_radius_keeps_clear_and_stays_with_its_table(self):
        table = self.bake(self.mesh, "--radius", 0.4)
        for ground in self.mesh, table:
            points = self.path(ground, "3.5,1.5", "1.5,3.5", "--radius", 0.4)["path"]
            self.assertAlmostEqual(min(math.dist(at, (2, 2)) for at in points), 0.41, delta=0.011)
        self.assertEqual(self.path(table, "0.3,1", "1,1")["status"], "start-blocked")
        self.refused(["path", table, "--from", "1,1", "--to", "1,3", "--radius", 0.5], "0.4", "0.5")

    def test_results_read_back_as_queries(self):
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "3.5,1.5,1.5,3.5", "1,1,3,3")
        self.call("solve", self.mesh, queries, "-o", "r.csv", "--paths")
        rows = list(csv.DictReader(self.read("r.csv").decode().splitlines()))
        self.assertEqual([row["status"] for row in rows], ["ok", "goal-blocked"])
        self.assertEqual(json.loads(rows[0]["path"])[1], [2, 2])
        report = self.json("solve", self.bake(self.mesh), "r.csv", "--check", "-o", "r.jsonl")
        self.assertEqual([report[key] for key in ("checked", "mismatches", "mean_excess")],
                         [2, 0, 0])
        self.assertEqual(json.loads(self.read("r.jsonl").splitlines()[1]),
                         {"from_x": 1, "from_y": 1, "to_x": 3, "to_y": 3, "status": "goal-blocked",
                          "cost": None})
        queries = self.write("q.csv", "from_x,from_y,from_z,to_x,to_y,to_z,cost", "0,0,1,8,3,1,9")
        self.assertEqual(self.json("solve", self.ramp(), queries, "--check")["mismatches"], 0)

    def test_queries_are_read_as_on_a_grid(self):
        """With the same other names, and a length as precise as those after it."""
        name = self.write("q.csv", "start_x,start_y,goal_x,goal_y,length", "1,1,1,2.03,1.0",
                          "0,0,1,1,1.41421")
        self.assertEqual(self.json("solve", self.mesh, name, "--check", status=1)["mismatches"], 1)

    def test_checking_reports_the_excess(self):
        def scenario(length):
            return self.write("q.scen", "version 1", f"0 m 8 4 0.5 1 3.5 1 {length}",
                              "0 m 8 4 1 1 1 3 2.000")

        table = self.bake(self.mesh, "--method", "moves")
        report = self.json("solve", table, scenario("2.500"), "--check")
        self.assertAlmostEqual(report["worst_excess"], 0.2)
        self.assertAlmostEqual(report["mean_excess"], 0.1)
        self.call("solve", table, "q.scen", "--check", "--max-excess", 19, status=1)
        self.call("solve", self.mesh, "q.scen", "--check", "--max-excess", 21)
        self.assertIn("q.scen:2: from 0.5,1 to 3.5,1: expected 2.5, got 3",
                      self.call("solve", self.mesh, "q.scen", "--check", status=1).stderr)
        self.call("solve", table, scenario("3.100"), "--check", status=1)

    def test_bad_input_is_refused_and_writes_nothing(self):
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "1,1,1,2", "1,one,1,2")
        self.refused(["solve", self.mesh, queries, "-o", "r.csv"], "q.csv:3", "from_y", "one")
        self.refused(["solve", self.ramp(), queries], "from_z")
        self.refused(["solve", self.mesh, queries, "--check"], "nothing to check")
        self.refused(["solve", self.mesh, queries, "--moves", "4"], "--moves", "a mesh")
        self.refused(["solve", self.mesh, queries, "--algo", "jps"], "--algo jps", "a mesh",
                     "dj-trek")
        self.refused(["solve", self.mesh, queries, "--up", "z"], "--up", "flat")
        self.refused(["solve", self.grid(), queries, "--no-smooth"], "--no-smooth", "a grid")
        self.refused(["bake", self.mesh, "--shard", "0/2", "-o", "t.pbs"], "--shard", "a mesh")
        self.refused(["bake", self.mesh, "--snap", 1, "-o", "t.pbt"], "--snap")
        self.refused(["info", self.mesh, "--radius", 1], "--radius")
        self.refused(["draw", self.mesh, "--radius", 1, "-o", "p.png"], "--radius", "--from")
        self.assertEqual(self.listing(), ["corner.mesh", "q.csv", "ramp.obj", "room.map"])

    def test_info_and_verify(self):
        table = self.bake(self.mesh)
        for ground, kind in (self.mesh, "map"), (table, "table"):
            info = self.json("info", ground)
            keys = "type", "faces", "triangles", "components", "area"
            self.assertEqual([info[key] for key in keys], [kind, 4, 7, 2, 12.5])
        report = self.json("verify", table, "--all")
        self.assertEqual((report["pairs"], report["wrong"]), (49, 0))
        (self.folder / table).write_bytes(self.read(table)[:-1] + b"!")
        self.assertTrue(self.json("verify", table, status=1)["damaged"])
        self.refused(["info", table], "table.pbt", "damaged")

    def test_a_drawing_shows_floors_and_the_path(self):
        self.call("draw", self.mesh, "--from", "3.5,1.5", "--to", "1.5,3.5", "--scale", 10,
                  "-o", "p.svg", "-o", "p.png")
        shapes = [shape.get("d") for shape in ElementTree.fromstring(self.read("p.svg")).iter()]
        self.assertIn("M47 27 32 32 27 47", shapes)
        self.assertTrue(any("M12 12 32 12 32 32 12 32" in (shape or "") for shape in shapes))
        self.assertEqual(self.read("p.png")[16:24], bytes([0, 0, 0, 94, 0, 0, 0, 64]))

    @unittest.skipUnless(SCENE.exists(), "needs the published meshes")
    def test_the_search_matches_published_lengths(self):
        report = self.json("solve", SCENE, f"{SCENE}.scen", "--check")
        self.assertEqual((report["checked"], report["worst_excess"]), (2000, 0))
