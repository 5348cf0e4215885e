"""path and solve with --edit, and replay."""

import csv
import json
import math
import random

from harness import MAPS, ROOT, SAMPLES, CommandTest

TOWN = MAPS / "town.map"
ACROSS = ["--from", "0,0", "--to", "191,127"]
HEADER = ["version 2", "height 3", "width 5", "cost 1 octile", "patch p.patch", "commands"]
PATCHES = ["type patch", "patches 2", "patch 0", "height 2", "width 1", "map", "@", "@",
           "patch 1", "height 1", "width 1", "map", "."]


class Edits(CommandTest):
    def results(self, *words):
        self.call("solve", *words, "-o", "r.csv")
        return list(csv.DictReader(self.read("r.csv").decode().splitlines()))

    def random_edits(self, source, options, costs):
        info, dice = self.json("info", source, *options), random.Random(1)
        if source.suffix == ".gr":
            return self.write("e.csv", "from,to,cost", *(
                f"{node},{node + 1},{dice.choice(costs)}" for node in range(1, 140, 5)))
        return self.write("e.csv", "x,y,cost", *(
            f"{dice.randrange(info['width'])},{dice.randrange(info['height'])},{dice.choice(costs)}"
            for _ in range(info["nodes"] // 20)))

    def test_a_table_answers_as_the_edited_map_does(self):
        for source, queries, options in SAMPLES[1:]:
            table = self.bake(source, *options)
            for costs in ["blocked", 300], ["blocked", 0.5, 2.37]:
                edit = ["--edit", self.random_edits(source, options, costs), "--nearest"]
                expected = self.results(source, queries, *options, *edit, "--algo", "dijkstra")
                for got, want in zip(self.results(table, queries, *edit), expected, strict=True):
                    self.assertEqual(got["status"], want["status"])
                    self.assertTrue(got["cost"] == want["cost"] or
                                    math.isclose(float(got["cost"]), float(want["cost"]),
                                                 rel_tol=2e-6), (source, got, want))

    def test_results_are_the_same_on_any_threads(self):
        table, edits = self.bake(TOWN), self.random_edits(TOWN, [], ["blocked", 2])
        for extra in ["--paths"], ["--budget", 300, "--nearest", "--smooth", "--paths"]:
            outputs = set()
            for threads in 1, 3:
                report = self.json("solve", table, f"{TOWN}.scen", "--edit", edits, *extra,
                                   "--threads", threads, "-o", "r.jsonl")
                outputs.add((self.read("r.jsonl"), report["expansions"], report["algo"]))
            self.assertEqual([algo for _, _, algo in outputs], ["live"])
        statuses = {json.loads(line)["status"] for line in self.read("r.jsonl").splitlines()}
        self.assertLessEqual({"ok", "over-budget"}, statuses)

    def test_one_path_goes_round_a_shut_bridge(self):
        table, edit = self.bake(TOWN), ["--edit", MAPS / "town-edits.csv"]
        walls = {tuple(map(int, line.split(",")[:2]))
                 for line in edit[1].read_text().splitlines()[1:]}
        before = self.json("path", table, "--from", "0,127", "--to", "191,127")
        self.assertTrue(walls & set(map(tuple, before["path"])))
        words = ["--from", "0,127", "--to", "191,127", "--to", "500,0", *edit]
        exact = self.json("path", TOWN, *words, "--algo", "dijkstra")
        for source in table, TOWN:
            found = self.json("path", source, *words)
            self.assertAlmostEqual(found["cost"], exact["cost"], places=5)
            self.assertFalse(walls & set(map(tuple, found["path"])))
            smooth = self.json("path", source, *words, "--smooth")
            self.assertAlmostEqual(smooth["unsmoothed_cost"], exact["cost"], places=5)
            self.assertLess(smooth["cost"], exact["cost"])
            self.assertLess(len(smooth["path"]), len(exact["path"]) / 3)

    def test_the_cheapest_of_several_goals_wins(self):
        table = self.bake(self.grid([".......", "......."]))
        edits = self.write("e.csv", "x,y,cost", "2,0,9", "2,1,9")
        found = self.json("path", table, "--from", "3,0", "--to", "1,0", "--to", "6,0",
                          "--to", "0,0", "--edit", edits)
        self.assertEqual((found["goal"], found["cost"], found["path"][-1]), (1, 3, [6, 0]))

    def test_a_stored_table_has_its_doors(self):
        table = ROOT / "tests/tables/v1-doors.pbt"
        self.assertEqual(self.json("info", table)["doors"], [
            {"name": "north", "cells": [[1, 0]]}, {"name": "süd", "cells": [[1, 1], [2, 1]]}])
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,2,0")
        dear = ["--edit", self.write("e.csv", "x,y,cost", "1,0,2", "1,1,3")]
        for algo in "auto", "astar":
            self.assertEqual([self.results(table, queries, "--algo", algo, *words)[0]["cost"]
                              for words in (["--shut", "north"], [*dear, "--shut", "süd"],
                                            [*dear, "--shut", "north"])], ["4", "3", "6"])
        self.refused(["solve", table, queries, "--shut", "west"], "'west'", "'north', 'süd'")
        self.refused(["path", TOWN, *ACROSS, "--shut", "west"], "town.map", "has none")


class Replay(CommandTest):
    def scenario(self, *commands, header=HEADER, patches=PATCHES):
        self.write("p.patch", *patches)
        return self.write("s.scen", *header, *commands)

    def test_the_sample_matches(self):
        report = self.json("replay", MAPS / "siege.scen", "--check")
        self.assertEqual((report["mismatches"], report["edits"]), (0, 48))
        self.assertEqual(report["checked"], report["queries"])
        self.assertGreater(report["queries"], 200)
        self.assertLess(0, report["edit_seconds"])
        self.assertLess(report["edit_seconds"], report["seconds"])

    def test_patches_shut_and_open_a_way(self):
        scenario = self.scenario("Q 0 0 0 4 0 4", "P 0 0 2 0", "Q 0 0 0 4 0 6.828427", "P 0 0 2 1",
                                 "Q 0 0 0 4 0 inf", "P 0 1 2 0", "Q 0 0 0 4 0 4")
        self.assertEqual(self.json("replay", scenario, "--check")["checked"], 4)

    def test_a_wrong_length_is_named(self):
        scenario = self.scenario("P 0 0 2 0", "Q 0 0 0 4 0 4")
        self.assertIn("s.scen:8: from 0,0 to 4,0: expected 4, got 6.828",
                      self.call("replay", scenario, "--check", status=1).stderr)
        self.call("replay", scenario)

    def test_the_octile_length_is_found_among_others(self):
        header = [line.replace("1 octile", "2 euclidean octile") for line in HEADER]
        self.call("replay", self.scenario("Q 0 0 0 2 1 2.236 2.414", header=header), "--check")

    def test_faults_are_named(self):
        for command, *phrases in [("P 0 2 0 0", "no patch 2"), ("P 0 0 4 2", "does not fit"),
                                  ("Q 0 0 0 4", "5 columns"), ("R 0", "'R'"),
                                  ("Q 0 0 0 x 0 1", "goal x")]:
            self.refused(["replay", self.scenario(command)], "s.scen:7", *phrases)
        self.refused(["replay", self.scenario(patches=PATCHES[:-1])], "p.patch", "ends")
        self.refused(["replay", self.scenario(patches=[*PATCHES, "."])], "p.patch:14")
        self.refused(["replay", self.scenario(header=HEADER[:-1])], "'commands'")
        self.refused(["replay", self.scenario(header=[*HEADER[:4], "patch no.patch"])],
                     "s.scen:5", "no.patch")
        self.refused(["replay", f"{TOWN}.scen"], "version", "2")
        self.refused(["solve", TOWN, MAPS / "siege.scen"], "replay")
