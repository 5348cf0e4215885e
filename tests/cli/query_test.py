"""path and solve, on maps and on tables."""

import csv
import json
import math

from harness import MAPS, SAMPLES, SANITIZED, CommandTest, choices

DETOUR = 4 + 2 * math.sqrt(2)  # from 0,0 to 4,0 in the room
HEADER = "from_x,from_y,to_x,to_y"
ALWAYS_EXACT = {"auto", "dijkstra", "astar"}


class OnePath(CommandTest):
    def setUp(self):
        super().setUp()
        self.inputs = [self.grid(), self.bake(self.grid())]

    def path(self, source, start, goal, *options):
        return self.json("path", source, "--from", start, "--to", goal, *options)

    def test_every_step_is_given(self):
        for source in self.inputs:
            found = self.path(source, "0,0", "4,0")
            steps = list(zip(found["path"], found["path"][1:]))
            self.assertEqual((found["status"], steps[0][0], steps[-1][1]), ("ok", [0, 0], [4, 0]))
            self.assertAlmostEqual(found["cost"], DETOUR, 6)
            self.assertAlmostEqual(sum(math.dist(*step) for step in steps), DETOUR)
            self.assertLess(max(math.dist(*step) for step in steps), 1.5)
            self.assertEqual(found["algo"] == "table", source.endswith(".pbt"))

    def test_statuses_in_their_order(self):
        cases = [("-1,0", "2,0", "out-of-bounds"), ("2,0", "7,0", "out-of-bounds"),
                 ("2,0", "2,1", "start-blocked"), ("2,0", "2,0", "start-blocked"),
                 ("0,0", "2,0", "goal-blocked"), ("0,0", "6,0", "no-path")]
        for source in self.inputs:
            for start, goal, status in cases:
                found = self.path(source, start, goal)
                self.assertEqual([found["status"], found["cost"], found["path"]],
                                 [status, None, []])
            found = self.path(source, "1,1", "1,1")
            self.assertEqual([found["status"], found["cost"], found["path"]], ["ok", 0, [[1, 1]]])

    def test_text(self):
        words = ["path", self.grid(), "--from", "0,2", "--to"]
        self.assertEqual(self.call(*words, "2,2").stdout, "ok: cost 2, 2 steps\n0,2 1,2 2,2\n")
        self.assertEqual(self.call(*words, "6,2").stdout, "no-path\n")
        self.assertRegex(self.call(*words, "2,2", "--stats", "--algo", "astar").stdout,
                         r"\nastar: \d+ expansions in ")

    def test_a_graph_keeps_its_numbers_and_exact_costs(self):
        graph = self.write("g.gr", "p sp 3 2", "a 1 2 4000000001", "a 2 3 400000000002")
        for source in (graph, self.bake(graph)):
            found = self.path(source, "1", "3")
            self.assertEqual((found["cost"], found["path"]), (404000000003, [1, 2, 3]))
            self.assertEqual(self.path(source, "3", "1")["status"], "no-path")
            self.assertEqual(self.path(source, "0", "1")["status"], "out-of-bounds")

    def test_a_malformed_place_names_its_option(self):
        self.refused(["path", self.grid(), "--from", "0,0", "--to", "3"], "--to", "x,y")

    def test_the_cheapest_of_several_goals(self):
        for source in self.inputs:
            found = self.path(source, "1,0", "3,0", "--to", "6,0", "--to", "1,2", "--to=9,9")
            self.assertEqual((found["cost"], found["goal"], found["path"][-1]), (2, 2, [1, 2]))

    def test_nearest(self):
        for source in self.inputs:
            found = self.path(source, "0,0", "6,0", "--nearest")
            self.assertEqual((found["status"], found["path"][-1]), ("nearest", [4, 0]))
            self.assertAlmostEqual(found["cost"], DETOUR, 6)

    def test_smooth(self):
        field = self.grid(["." * 5] * 4, "field.map")
        for source in (field, self.bake(field)):
            found = self.path(source, "0,0", "4,3", "--smooth")
            self.assertEqual(found["path"], [[0, 0], [4, 3]])
            self.assertAlmostEqual(found["cost"], 5, 6)
            self.assertAlmostEqual(found["unsmoothed_cost"], 1 + 3 * math.sqrt(2), 6)

    def test_budget(self):
        words = [self.grid(), "0,0", "4,0", "--algo", "dijkstra"]
        needed = self.path(*words)["expansions"]
        self.assertEqual(self.path(*words, "--budget", needed)["status"], "ok")
        self.assertEqual(self.path(*words, "--budget", needed - 1)["status"], "over-budget")

    def test_weighted_search_states_and_keeps_its_bound(self):
        words = [MAPS / "town.map", "0,0", "191,127", "--algo", "astar"]
        exact, weighted = self.path(*words), self.path(*words, "--weight", 1.5)
        self.assertEqual((exact["bound"], weighted["bound"]), (1, 1.5))
        self.assertLessEqual(weighted["cost"], 1.5 * exact["cost"])
        self.assertLess(weighted["expansions"], exact["expansions"])
        words = ["path", self.grid(), "--from", "0,0", "--to", "1,1", "--weight"]
        self.assertIn("at most 1.5 times the optimum", self.call(*words, 1.5).stdout)
        self.refused([*words, 0.5], "--weight", "at least 1")

    def test_an_inexact_algorithm_is_refused(self):
        words = ["path", self.grid(), "--from", "0,0", "--to", "4,0", "--algo", "bfs"]
        self.refused(words, "bfs")
        self.assertEqual(self.json(*words, "--moves", 4)["cost"], 8)


class Batch(CommandTest):
    def rows(self, name):
        return list(csv.DictReader(self.read(name).decode().splitlines()))

    def test_the_samples_with_every_algorithm_and_from_a_table(self):
        for map_path, queries, options in SAMPLES[1:] if SANITIZED else SAMPLES:
            count = len(queries.read_text().splitlines()) - 1
            table = self.bake(map_path, *options)
            self.assertEqual(self.json("verify", table, "--samples", 8)["wrong"], 0)
            report = self.json("solve", table, queries, "--check")
            self.assertEqual((report["checked"], report["mismatches"]), (count, 0))
            for algorithm in choices("--algo"):
                result = self.call("solve", map_path, queries, *options, "--check", "--json",
                                   "--algo", algorithm, status=None)
                exact = ALWAYS_EXACT | ({"bhpa"} if map_path.suffix != ".gr" else set())
                if result.returncode == 2 and algorithm not in exact:
                    self.assertIn(algorithm, result.stderr)
                else:
                    self.assertEqual(result.returncode, 0, f"{algorithm}: {result.stderr}")
                    self.assertEqual(json.loads(result.stdout)["checked"], count)

    def test_results_keep_the_order_and_go_on_past_walls(self):
        queries = self.write("q.csv", HEADER, "0,2,2,2", "-1,0,1,1", "0,0,2,0", "0,0,6,0")
        for source in (self.grid(), self.bake(self.grid())):
            report = self.json("solve", source, queries, "-o", "r.csv")
            self.assertEqual(self.read("r.csv").decode().splitlines(), [
                HEADER + ",status,cost", "0,2,2,2,ok,2", "-1,0,1,1,out-of-bounds,",
                "0,0,2,0,goal-blocked,", "0,0,6,0,no-path,"])
            self.assertEqual((report["queries"], report["mismatches"]), (4, 0))
            self.assertEqual(report["statuses"],
                             {"ok": 1, "out-of-bounds": 1, "goal-blocked": 1, "no-path": 1})

    def test_nearest_says_where_each_path_ends(self):
        queries = self.write("q.csv", HEADER, "3,0,6,0", "0,2,2,2", "2,0,0,0")
        for source in (self.grid(), self.bake(self.grid())):
            self.call("solve", source, queries, "--nearest", "-o", "r.csv")
            self.assertEqual(self.read("r.csv").decode().splitlines(), [
                HEADER + ",status,cost,end_x,end_y", "3,0,6,0,nearest,1,4,0", "0,2,2,2,ok,2,2,2",
                "2,0,0,0,start-blocked,,,"])
            self.call("solve", source, "r.csv", "--nearest", "--check")
            self.assertEqual(self.json("solve", source, "r.csv", "--check")["checked"], 3)
        self.write("g.co", "p aux sp co 3", "v 1 0 0", "v 2 5 0", "v 3 6 0")
        self.call("solve", self.write("g.gr", "p sp 3 1", "a 1 2 7"),
                  self.write("q.csv", "from,to", "1,3", "1,4"), "--nearest", "-o", "r.jsonl")
        self.assertEqual([json.loads(row)["end"] for row in self.read("r.jsonl").splitlines()],
                         [2, None])

    def test_paths_and_effort(self):
        queries = self.write("q.csv", HEADER, "0,2,2,2")
        report = self.json("solve", self.grid(), queries, "-o", "r.jsonl", "--paths", "--stats",
                           "--algo", "dijkstra")
        result = json.loads(self.read("r.jsonl"))
        self.assertEqual(result["path"], [[0, 2], [1, 2], [2, 2]])
        self.assertEqual(result["expansions"], report["expansions"])
        self.assertGreater(min(result["expansions"], result["seconds"]), 0)

    def test_the_same_results_at_any_thread_count(self):
        results = set()
        for threads in (1, 2, 3, 8):
            self.call("solve", MAPS / "town.map", MAPS / "town.map.scen", "--paths", "-o", "r.csv",
                      "--threads", threads)
            results.add(self.read("r.csv"))
        self.assertEqual(len(results), 1)

    def test_mismatches_are_named_by_line(self):
        queries = self.write("q.csv", HEADER + ",cost", "0,2,2,2,2", "0,0,6,0,9", "0,2,1,2,inf",
                             *["0,2,2,2,3"] * 20)
        words = ["solve", self.grid(), queries]
        messages = self.call(*words, "--check", "-o", "r.csv", status=1).stderr.splitlines()
        self.assertEqual(messages[:3] + messages[10:], [
            "pathbake: q.csv:3: from 0,0 to 6,0: expected 9, got no-path",
            "pathbake: q.csv:4: from 0,2 to 1,2: expected no path, got 1",
            "pathbake: q.csv:5: from 0,2 to 2,2: expected 3, got 2",
            "pathbake: q.csv: and 12 more"])
        self.assertEqual(len(self.rows("r.csv")), 23)
        self.assertEqual(self.json(*words, "--check", status=1)["mismatches"], 22)
        self.assertEqual(self.json(*words)["mismatches"], 0)

    def test_a_check_needs_lengths(self):
        self.refused(["solve", self.grid(), self.write("q.csv", HEADER, "0,0,1,1"), "--check"],
                     "q.csv")

    def test_a_bad_row_is_named_and_leaves_the_old_results(self):
        queries = self.write("q.csv", HEADER, "0,0,1,1", "0,zero,1,1")
        self.refused(["solve", self.grid(), queries, "-o", self.write("r.csv", "old")], "q.csv:3")
        self.assertEqual(self.read("r.csv"), b"old\n")

    def test_the_extension_picks_the_format(self):
        queries = self.write("q.csv", HEADER, "0,0,1,1")
        self.refused(["solve", self.grid(), queries, "-o", "r.txt"], "r.txt", ".csv", ".jsonl")

    def test_queries_from_a_pipe_and_none_at_all(self):
        words = ["solve", self.grid(), "/dev/stdin"]
        self.assertEqual(self.json(*words, input=HEADER + "\n0,0,1,1\n")["queries"], 1)
        self.assertIn("solved 0 queries", self.call(*words, input=HEADER + "\n").stdout)
