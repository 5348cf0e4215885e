"""flood --edit, flood --blockers-from, and follow."""

from harness import MAPS, ROOM, CommandTest


class Edits(CommandTest):
    def test_the_outputs_are_those_of_the_edited_map(self):
        first = self.write("first.csv", "x,y,cost", "5,1,1", "1,1,blocked")
        second = self.write("second.csv", "x,y,cost", "2,0,1")
        edited = self.grid([".....@.", ".@@....", ".....@."], "edited.map")
        for extra in ([], ["--flee"], ["--max-cost", 4]):
            for name in ("a.csv", "a.png"):
                report = self.json("flood", self.grid(), "--to", "0,0", "--edit", first,
                                   "--edit", second, "-o", name, *extra)
                repaired = self.read(name)
                self.call("flood", edited, "--to", "0,0", "-o", name, *extra)
                self.assertEqual(repaired, self.read(name), extra)
        self.assertEqual([(edit["rows"], edit["restarted"]) for edit in report["edits"]],
                         [(2, False), (1, False)])

    def test_a_goal_may_be_blocked(self):
        edits = self.write("edits.csv", "x,y,cost", "0,0,0")
        report = self.json("flood", self.grid(), "--to", "0,0", "--to", "6,0", "--edit", edits,
                           "-o", "a.png", "--labels", "labels.csv", "--path-from", "6,2")
        self.assertEqual((report["reached"], report["paths"][0]["cost"]), (3, 2))

    def test_a_graph(self):
        graph = self.write("g.gr", "p sp 3 2", "a 1 2 5", "a 2 3 1")
        edits = self.write("edits.csv", "from,to,cost", "1,2,blocked", "1,3,2.5")
        self.call("flood", graph, "--from", 1, "--edit", edits, "-o", "a.csv")
        self.assertEqual(self.read("a.csv").split(), [b"0", b"inf", b"2.5"])

    def test_bad_edits(self):
        flood = ["flood", self.grid(), "--to", "0,0", "--edit"]
        self.refused([*flood, self.write("e.csv", "x,y,cost", "9,0,1")], "e.csv:2", "outside")
        self.refused([*flood, self.write("e.csv", "x,y,cost", "1,0,1e200")], "e.csv", "62 bits")
        self.refused([*flood, "e.csv", "--each"], "--each", "--edit")


class Blockers(CommandTest):
    def test_a_detour(self):
        found = self.json("flood", self.grid(), "--to", "0,0", "--blockers-from", "4,0",
                          "--moves", 4, "--bridge-cost", 1.5, "--blockers", "b.csv")["blockers"]
        self.assertEqual(found["cost"], 8)
        self.assertEqual(found["bridges"], [{"cells": [[2, 0]], "cost": 4.5, "saving": 3.5},
                                            {"cells": [[2, 1]], "cost": 6.5, "saving": 1.5}])
        self.assertEqual(self.read("b.csv").decode().split(), [
            "x,y,rank,cost,saving", "2,0,1,4.5,3.5", "2,1,2,6.5,1.5", "5,1,,,", "5,2,,,"])

    def test_a_sealed_place_on_a_table(self):
        found = self.json("flood", self.bake(self.grid()), "--to", "0,0", "--blockers-from", "6,0",
                          "--bridge-length", 2)["blockers"]
        self.assertIsNone(found["cost"])
        self.assertEqual(found["bridges"][0],
                         {"cells": [[2, 0], [5, 0]], "cost": 6, "saving": None})

    def test_bad_usage(self):
        flood = ["flood", self.grid(), "--to", "0,0"]
        self.refused([*flood, "--bridge-length", 2], "needs --blockers-from")
        self.refused([*flood, "--blockers-from", "7,0"], "outside")
        self.refused([*flood, "--blockers-from", "6,0", "--bridge-cost", 0], "above 0")
        self.refused(["flood", MAPS / "roads.gr", "--to", 1, "--blockers-from", 2], "graph")


class Follow(CommandTest):
    def test_it_converges_on_the_flood(self):
        follow = ["follow", MAPS / "town.map", "--track", MAPS / "town-track.csv", "--budget", 2000]
        report = self.json(*follow, "-o", "followed.npy")
        self.call("flood", MAPS / "town.map", "--to", "117,21", "-o", "flooded.npy")
        self.assertEqual(self.read("followed.npy"), self.read("flooded.npy"))
        self.assertEqual(report["frames"], 8 + report["frames_to_converge"])
        self.assertLessEqual(report["frames_to_converge"], report["reached"] / 1000 + 1)
        self.assertFalse(self.json(*follow, "--frames", report["frames"] - 1)["converged"])

    def test_a_jump_out_of_reach_restarts(self):
        track = self.write("track.csv", "x,y", "0,0", "4,0", "6,0")
        report = self.json("follow", self.grid(), "--track", track, "--budget", 100)
        self.assertEqual((report["restarts"], report["reached"]), (1, len(ROOM)))

    def test_bad_tracks(self):
        follow = ["follow", self.grid(), "--budget", 1, "--track"]
        self.refused([*follow, self.write("t.csv", "x,y", "0,0", "2,0")], "t.csv:3", "blocked")
        self.refused([*follow, self.write("t.csv", "x,y")], "no place")
