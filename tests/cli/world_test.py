"""Generated and hand-written worlds, through the command."""

import csv
import hashlib
import json
import math

from harness import ROOT, CommandTest

INN = ROOT / "tests" / "worlds" / "v1-inn.json"
KINDS = ["dungeon", "village", "maze", "caves", "terrain"]


class Generate(CommandTest):
    def test_a_seed_gives_the_same_bytes_on_every_machine(self):
        digest = hashlib.sha256()
        for kind in KINDS:
            self.call("generate", kind, "--seed", 5, "--size", "90x70", "-o", "one.json")
            self.call("generate", kind, "--seed", 6, "--size", "90x70", "-o", "other.json")
            self.assertNotEqual(self.read("one.json"), self.read("other.json"))
            digest.update(self.read("one.json"))
        self.assertEqual(digest.hexdigest()[:16], "7987a60da98b4e67")

    def test_a_raster_is_connected_has_true_lengths_and_is_what_its_world_reads_as(self):
        for kind in KINDS:
            same = ["generate", kind, "--size", "80x50"]
            self.call(*same, "-o", "w.json")
            self.call(*same, "-o", "w.map", "--scenario", "w.scen", "--queries", 20)
            world, raster = self.json("info", "w.json"), self.json("info", "w.map", "--moves", 4)
            for field, value in ("width", 80), ("height", 50), ("components", 1):
                self.assertEqual((world[field], raster[field]), (value, value), kind)
            solved = self.json("solve", "w.map", "w.scen", "--check", "--algo", "dijkstra")
            self.assertEqual((solved["queries"], solved["mismatches"]), (20, 0))
            self.call("convert", "w.json", "-o", "read.map")
            self.assertEqual(self.read("read.map"), self.read("w.map"))

    def test_a_village_has_the_buildings_asked_for(self):
        self.call("generate", "village", "--size", "120x100", "--buildings", 20, "-o", "w.json")
        buildings = []
        for area in json.loads(self.read("w.json"))["areas"]:
            corners = set(map(tuple, area["corners"]))
            joined = [other for other in buildings if other & corners]
            buildings = [other for other in buildings if other not in joined]
            buildings.append(corners.union(*joined))
        self.assertEqual(len(buildings), 20)

    def test_bad_usage_writes_nothing(self):
        for words, phrase in [
                (["city"], "dungeon, village"), (["maze", "--size", "64"], "'64'"),
                (["maze", "--size", "4x64"], "4x64"), (["maze", "--size", "9000x9000"], "limit"),
                (["maze", "--size", "99999999999x9"], "'99999999999x9'"),
                (["maze", "--buildings", 3], "only a village"),
                (["village", "--size", "50x50", "--buildings", 90], "of 90 buildings"),
                (["maze", "--queries", 3], "--scenario"), (["maze", "--scenario", "s"], ".map")]:
            self.refused(["generate", *words, "-o", "w.json"], phrase)
        self.refused(["generate", "maze", "-o", "w.png"], "w.png", ".json")
        self.refused(["generate", "maze", "-o", "w.map", "--scenario", "no/s.scen"], "no/s.scen")
        self.refused(["generate", "maze", "-o", "no/w.map", "--scenario", "s.scen"], "no/w.map")
        self.assertEqual(self.listing(), [])


class HandWritten(CommandTest):
    def route(self, start, goal, *options):
        return self.json("path", INN, "--from", start, "--to", goal, *options)

    def test_a_wide_agent_goes_around(self):
        self.assertEqual(self.route("5,9.5", "35,9.5", "--radius", 0.5)["cost"], 30)
        self.assertGreater(self.route("5,9.5", "35,9.5", "--radius", 0.51)["cost"], 32)
        self.assertEqual(self.route("5,9.5", "16,20")["status"], "goal-blocked")
        self.assertEqual(self.route("5,9.5", "15,10", "--radius", 2.1)["status"], "no-path")

    def test_smoothing_pulls_a_path_off_the_middles_of_exits(self):
        taut = math.hypot(5, 6) + math.hypot(10, 7) + math.hypot(8, 3)
        self.assertAlmostEqual(self.route("5,2", "28,18")["cost"], taut, delta=0.001)
        self.assertGreater(self.route("5,2", "28,18", "--no-smooth")["cost"], taut + 0.5)

    def test_a_batch_and_a_picture(self):
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "5,9.5,35,9.5", "5,5,50,5")
        self.call("solve", INN, queries, "-o", "r.csv")
        rows = csv.DictReader(self.read("r.csv").decode().splitlines())
        self.assertEqual([row["status"] for row in rows], ["ok", "out-of-bounds"])
        self.call("draw", INN, "--from", "5,2", "--to", "28,18", "-o", "nodes.svg")
        self.call("draw", INN, "--from", "5,2", "--to", "28,18", "--no-visited", "-o", "bare.svg")
        open_nodes = b"#e8a013"
        self.assertIn(open_nodes, self.read("nodes.svg"))
        self.assertLess(len(self.read("bare.svg")), len(self.read("nodes.svg")))

    def test_a_flood_reads_the_raster(self):
        self.call("flood", INN, "--to", "5,9", "-o", "f.csv")
        row = self.read("f.csv").decode().splitlines()[9].split(",")
        self.assertEqual((len(row), row[25]), (40, "20"))

    def test_faults_name_the_file_the_item_and_the_cause(self):
        for old, new, phrases in [
                ('_world": 1', '_world": 2', ["version 2"]),
                ('"size": [40, 30],', "", ['"size" is missing']),
                ('"walkable"', '"open"', ['"walkable" or "solid"']),
                ('"walkable"', '"solid"', ["exit 0", "front door", "solid"]),
                ('"obstacles"', '"obstacle"', ["'obstacle'", "obstacles"]),
                ("[27.5, 5]", "[27.5, 5, 1]", ["area 1", "kitchen", "corner 1"]),
                ("[27.5, 5]", "[47.5, 5]", ["area 1", "beyond"]),
                ("[[20, 5], [27.5", "[[18, 6], [27.5", ["area 1", "overlaps area 0"]),
                ('"to": [20, 10]', '"to": [21, 10]', ["exit 1", "hatch", "along a wall"]),
                ('"to": [20, 10]', '"to": 20', ["exit 1", '"to" must be two numbers']),
                ("[14, 21]]", "[14, 21]", ["bad.json:16"])]:
            self.write("bad.json", INN.read_text().replace(old, new))
            self.refused(["info", "bad.json"], "bad.json", *phrases)
            self.refused(["flood", "bad.json", "--to", "1,1", "-o", "f.csv"], "bad.json", *phrases)

    def test_a_world_below_zero_has_paths_but_no_raster(self):
        self.write("w.json", '{"pathbake_world": 1, "origin": [-10, -10], "size": [20, 20]}')
        self.assertEqual(self.json("path", "w.json", "--from=-3,-4", "--to", "0,0")["cost"], 5)
        self.refused(["convert", "w.json", "-o", "w.map"], "w.json", "starts at 0,0")
