"""Known hard cases and published maps, from the folder `shared` beside the project."""

import json
import os
import unittest

from harness import SANITIZED, SHARED, CommandTest, choices, commands

DATA = SHARED / "data"
ALL_MAPS = os.environ.get("PATHBAKE_ALL_MAPS") == "1"
MOST_NODES = 250000
SLOW_MAPS = {"random512-20-0.map"}


@unittest.skipUnless((SHARED / "cases").is_dir(), "needs the hard cases in ../shared/cases")
class Cases(CommandTest):
    def cases(self, command):
        cases = [case for case in json.loads((SHARED / "cases/cases.json").read_text())
                 if case["command"] == command]
        return [(case["name"], SHARED / "cases" / case["file"], case["args"], case["expect"])
                for case in cases]

    def assert_cost(self, cost, expected):
        if expected in (None, float("inf")) or isinstance(expected, int):
            self.assertEqual(cost, expected)
        else:
            self.assertAlmostEqual(cost, expected, delta=1e-6 * expected)

    def assert_answer(self, answer, expected):
        self.assertEqual(answer["status"], expected["status"])
        self.assert_cost(answer["cost"], expected["cost"])

    def check_path(self, map_path, words, expected):
        if "error" in expected:
            self.refused(["path", map_path, *words], expected["error"])
            self.refused(["bake", map_path, "-o", "t.pbt"], expected["error"])
            return
        for algorithm in choices("--algo"):
            result = self.call("path", map_path, *words, "--algo", algorithm, "--json", status=None)
            if result.returncode == 2 and algorithm not in ("auto", "dijkstra", "astar"):
                self.assertIn(algorithm, result.stderr)
            elif result.returncode == 0 and json.loads(result.stdout)["bound"] is None:
                answer = json.loads(result.stdout)
                self.assertEqual(answer["status"], expected["status"])
                self.assertGreaterEqual(answer["cost"] or 0, (expected["cost"] or 0) * (1 - 1e-6))
            else:
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assert_answer(json.loads(result.stdout), expected)
        query, movement = [], []
        for option, value in zip(words[::2], words[1::2]):
            (query if option in ("--from", "--to") else movement).extend([option, value])
        self.assert_answer(self.json("path", self.bake(map_path, *movement), *query), expected)

    def check_flood(self, map_path, words, expected):
        self.call("flood", map_path, *words, "-o", "f.csv")
        rows = [line.split(",") for line in self.read("f.csv").decode().splitlines()]
        self.assertEqual(list(map(len, rows)), list(map(len, expected["grid"])))
        for cost, wanted in zip(sum(rows, []), sum(expected["grid"], [])):
            self.assert_cost(float(cost), float(wanted))

    def test_every_case_whose_command_exists(self):
        checked = 0
        for command in commands():
            for name, *case in self.cases(command):
                with self.subTest(name):
                    getattr(self, "check_" + command)(*case)
                checked += 1
        self.assertGreater(checked, 0)


@unittest.skipUnless(DATA.is_dir(), "needs the published maps")
@unittest.skipIf(SANITIZED, "too slow under sanitizers")
class PublishedMaps(CommandTest):
    def check_map(self, map_path, needs_scenario):
        table = self.bake(map_path)
        self.assertEqual(self.json("verify", table, "--samples", 8)["wrong"], 0)
        scenarios = [*map_path.parent.glob(map_path.name + ".scen"),
                     *map_path.parent.glob(map_path.stem + "-*.scen")]
        self.assertEqual(bool(scenarios), needs_scenario)
        for scenario in scenarios:
            for source in (table, map_path):
                report = self.json("solve", source, scenario, "--check")
                self.assertGreater(report["checked"], 0)
                self.assertEqual(report["mismatches"], 0)

    def check_folder(self, pattern, needs_scenario):
        maps = [path for path in sorted(DATA.glob(pattern)) if ALL_MAPS or (
            path.name not in SLOW_MAPS and self.json("info", path)["nodes"] < MOST_NODES)]
        self.assertTrue(maps)
        for map_path in maps:
            with self.subTest(map_path.name):
                self.check_map(map_path, needs_scenario)

    def test_moving_ai(self):
        self.check_folder("movingai/*.map", needs_scenario=True)

    def test_mapf(self):
        self.check_folder("mapf/*.map", needs_scenario=True)

    def test_esri(self):
        self.check_folder("esri/*.asc", needs_scenario=False)

    def test_dimacs(self):
        self.check_folder("dimacs/*.gr", needs_scenario=False)
