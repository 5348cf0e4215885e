"""pathbake flood. The unit tests check the costs; these check what the command makes of them."""

import array
import ast
import math
from xml.etree import ElementTree

from harness import MAPS, SAMPLES, CommandTest

INF = math.inf
CODES = {"<f8": "d", "|i1": "b", "<i4": "i", "<i8": "q"}


class Flood(CommandTest):
    def csv(self, name):
        return [[float(word) for word in line.split(",")]
                for line in self.read(name).decode().splitlines()]

    def npy(self, name):
        content = self.read(name)
        header = ast.literal_eval(content[10:128].decode())
        return header["shape"], list(array.array(CODES[header["descr"]], content[128:]))

    def costs(self, *words):
        self.call("flood", *words, "-o", "f.csv")
        return self.csv("f.csv")

    def room(self):
        return [self.grid(), "--moves", "4"]

    def graph(self):
        """2 and 3 are joined by free arcs, and nothing leaves 5."""
        return self.write("g.gr", "p sp 5 5", "a 1 2 4", "a 2 3 0", "a 3 2 0", "a 3 4 1", "a 4 5 2")

    def test_every_output_at_once(self):
        report = self.json("flood", *self.room(), "--to", "0,0", "--to", "4,0=1", "-o", "c.csv",
                           "-o", "c.npy", "--directions", "d.csv", "--labels", "l.csv",
                           "--next", "n.npy")
        self.assertEqual((report["reached"], report["done"], report["frontier"]), (13, True, None))
        self.assertEqual(self.read("c.csv"),
                         b"0,1,inf,2,1,inf,inf\n1,2,inf,3,2,inf,inf\n2,3,4,4,3,inf,inf\n")
        self.assertEqual(self.npy("c.npy"), ((3, 7), sum(self.csv("c.csv"), [])))
        self.assertEqual(self.csv("d.csv"), [[9, 2, -1, 0, 9, -1, -1], [3, 2, -1, 0, 3, -1, -1],
                                             [3, 2, 2, 0, 3, -1, -1]])
        self.assertEqual(self.csv("l.csv")[2], [0, 0, 0, 1, 1, -1, -1])
        self.assertEqual(self.npy("n.npy")[1][14:], [7, 14, 15, 18, 11, -1, -1])

    def test_a_graph_both_ways(self):
        graph = self.graph()
        self.assertEqual(self.costs(graph, "--to", "4", "--directions", "d.npy"),
                         [[5], [1], [1], [0], [INF]])
        self.assertEqual(self.npy("d.npy"), ((5,), [2, 3, 4, 4, -1]))
        self.assertEqual(self.costs(graph, "--from", "2=-1", "--next", "n.npy"),
                         [[INF], [-1], [-1], [0], [2]])
        self.assertEqual(self.npy("n.npy")[1], [-1, 2, 2, 3, 4])
        self.assertEqual(self.costs(graph, "--to", "2", "--to", "5", "--each"),
                         [[4, 0, 0, INF, INF], [7, 3, 3, 2, 0]])

    def test_a_goal_just_past_the_cap_gives_no_label(self):
        self.call("flood", self.graph(), "--to", "1=0.25", "--to", "1", "--max-cost", 0,
                  "--labels", "l.csv")
        self.assertEqual(self.csv("l.csv")[0], [1])

    def test_start_values_far_below_a_step_keep_their_digits(self):
        for start in (0.0001234567, 1e-9, -3.21e-6):
            costs = self.costs(self.grid(), "--to", "0,0=-0.5", "--to", f"6,0={start}")
            self.assertAlmostEqual(costs[0][6], start, delta=abs(start) * 1e-6)
        self.assertEqual(self.costs(self.grid(), "--to", "0,0", "--to", "6,0=1e-300")[2][6], 2)

    def test_the_cap_is_inclusive_in_the_finest_units(self):
        graph = self.write("g.gr", "p sp 3 1", "a 1 2 16162")
        for start in (0.015109002938138275, 0.1234567891, 0.7654321987, 0.000270618678921):
            costs = self.costs(graph, "--from", "3=3.1e-12", "--from", f"1={start}",
                               "--max-cost", 16162 + start)
            self.assertAlmostEqual(costs[1][0], 16162 + start, delta=1e-4)

    def test_huge_start_values(self):
        room = [*self.room(), "--to", "6,0=0.5"]
        self.assertEqual(self.costs(*room, "--to", "0,0=1e12")[1][::6], [1e12 + 1, 1.5])
        self.assertEqual(self.costs(*room, "--to", "0,0=1e300", "--max-cost", 9)[1][::6],
                         [INF, 1.5])
        self.refused(["flood", *room, "--to", "0,0=1e300"], "1e+300", "closer together")

    def test_the_cap_is_inclusive(self):
        costs = self.costs(*self.room(), "--to", "0,0", "--max-cost", "2")
        self.assertEqual(costs[2][:2], [2, INF])
        report = self.json("flood", *self.room(), "--to=0,0=-3", "--max-cost=-2")
        self.assertEqual(report["reached"], 3)

    def test_goals_from_a_file_count_on_from_the_others(self):
        goals = self.write("goals.csv", "name,y,x,start", "a,0,4,1", "b,1,6,")
        costs = self.costs(*self.room(), "--to", "0,0", "--goals", goals, "--labels", "l.csv")
        self.assertEqual(costs[0], [0, 1, INF, 2, 1, INF, 1])
        self.assertEqual(self.csv("l.csv")[0], [0, 0, -1, 1, 1, -1, 2])
        nodes = self.write("nodes.csv", "node", "4")
        self.assertEqual(self.json("flood", self.graph(), "--sources", nodes)["reached"], 2)

    def test_paths(self):
        starts = [f"--path-from={place}" for place in ("3,2", "6,0", "2,0", "7,0")]
        paths = self.json("flood", *self.room(), "--to", "0,2", *starts)["paths"]
        self.assertEqual(paths[0], {"from": [3, 2], "status": "ok", "cost": 3,
                                    "path": [[3, 2], [2, 2], [1, 2], [0, 2]]})
        self.assertEqual([(path["status"], path["cost"], path["path"]) for path in paths[1:]],
                         [(status, None, []) for status in
                          ("no-path", "start-blocked", "out-of-bounds")])
        self.assertIn("from 1: ok: cost 5, 3 steps\n1 2 3 4\n",
                      self.call("flood", self.graph(), "--to", "4", "--path-from", "1").stdout)

    def test_the_samples_agree_with_path_at_any_thread_count(self):
        for map_path, _, options in SAMPLES:
            with self.subTest(map_path.name):
                graph = map_path.suffix == ".gr"
                start, goal = ("1", "99") if graph else self.open_cells(map_path, options)
                outputs = set()
                for engine in (["--threads=1", "--isa=scalar"], ["--threads=3"]):
                    report = self.json("flood", map_path, *options, "--to", goal, *engine, "-o",
                                       "c.npy", "--next", "n.npy", "--path-from", start)
                    outputs.add((self.read("c.npy"), self.read("n.npy")))
                self.assertEqual(len(outputs), 1)
                wanted = self.json("path", map_path, *options, "--from", start, "--to", goal)
                self.assertEqual(wanted["status"], "ok")
                self.assertEqual(report["paths"][0]["cost"], wanted["cost"])

    def open_cells(self, map_path, options):
        """The ends of one of the sample's queries that has a path."""
        queries = next(sample[1] for sample in SAMPLES if sample[::2] == (map_path, options))
        self.call("solve", map_path, queries, *options, "-o", "r.csv")
        row = next(line.split(",") for line in self.read("r.csv").decode().splitlines()[::-1]
                   if ",ok," in line)
        return ",".join(row[:2]), ",".join(row[2:4])

    def test_fleeing_runs_past_the_threat_out_of_a_dead_end(self):
        hall = [self.grid(["." * 40], "hall.map"), "--from", "2,0", "--path-from", "1,0"]
        for words, end in [(["--flee"], 39), (["--flee", "-1.2"], 39), (["--flee=-0.5"], 1),
                           (["--flee", "--max-cost", "2"], 0)]:
            self.assertEqual(self.json("flood", *hall, *words)["paths"][0]["path"][-1], [end, 0])
        self.assertAlmostEqual(self.costs("--flee", *hall)[0][0], -1.2 * 37 + 39)

    def test_a_budget_writes_what_is_known(self):
        town = [MAPS / "town.map", "--to", "0,0"]
        whole = sum(self.costs(*town), [])
        report = self.json("flood", *town, "--budget", 3000, "-o", "part.npy",
                           "--path-from", "191,127")
        self.assertEqual((report["done"], report["paths"][0]["status"]), (False, "over-budget"))
        self.assertGreater(report["reached"], 1)
        for known, true in zip(self.npy("part.npy")[1], whole):
            if true < report["frontier"] - 1e-6:
                self.assertAlmostEqual(known, true, 6)
            elif known < true - 1e-6:
                self.fail(f"{known} is below {true}")
        self.assertEqual(sum(self.costs(*town, "--budget", 10**12), []), whole)

    def test_each_goal_gets_a_plane(self):
        goals = ["0,0", "4,0=2", "6,1", "1,2", "3,1"]
        for extra in ([], ["--flee"]):
            words = [*self.room(), *extra]
            report = self.json("flood", *words, *(f"--to={goal}" for goal in goals), "--each",
                               "-o", "all.npy", "--directions", "d.npy", "--threads=1")
            self.assertEqual((report["floods"], report["reached"]), (5, 4 * 13 + 3))
            planes = [cost for goal in goals for row in self.costs(*words, "--to", goal)
                      for cost in row]
            shape, costs = self.npy("all.npy")
            self.assertEqual((shape, [round(cost, 6) for cost in costs]), ((5, 3, 7), planes))
            self.assertEqual(self.npy("d.npy")[0], shape)

    def test_pictures_and_tables(self):
        table = self.bake(self.grid())
        self.call("flood", table, "--to", "4,0", "--path-from", "0,0", "-o", "f.svg", "-o", "f.png")
        self.assertTrue(self.read("f.png").startswith(b"\x89PNG"))
        shapes = ElementTree.fromstring(self.read("f.svg")).iterfind(".//{*}path")
        self.assertLessEqual({"#f2600c", "#12a05c", "#d92d3a"},
                             {shape.get("stroke") for shape in shapes})

    def test_solve_shares_a_flood_however_the_file_is_cut_into_batches(self):
        rows = [f"{1 + i * 7 % 144},{1 + (i % 3 if i % 50 else i % 144)}" for i in range(5000)]
        batch = [MAPS / "roads.gr", self.write("q.csv", "from,to", *rows)]
        self.call("solve", *batch, "--algo", "dijkstra", "-o", "true.csv")
        outputs = set()
        for threads in (1, 3):
            report = self.json("solve", *batch[:1], "true.csv", "--check", "--paths", "-o",
                               "r.jsonl", "--threads", threads)
            outputs.add((report["floods"], report["flooded_queries"], self.read("r.jsonl")))
        self.assertEqual(len(outputs), 1)
        self.assertGreaterEqual(report["floods"], 3)
        self.assertGreater(report["flooded_queries"], 4000)

    def test_the_memory_limit_counts_the_seeds_of_fleeing(self):
        """Under a cap nearly each of a million cells is a seed, for 41 MB beside the floods' 24."""
        words = ["flood", self.grid(["." * 1000] * 1000), "--from", "0,0", "--max-cost", 5]
        self.call(*words, "--max-memory", "40M")
        self.refused([*words, "--flee", "--max-memory", "40M"], "memory limit", status=3)

    def test_refusals_leave_no_file(self):
        room, goal = self.grid(), ["--to", "0,0"]
        bad = self.write("bad.csv", "x,y", "0,0", "2,1")
        endless = self.write("endless.csv", "x,y,start", "0,0,inf")
        empty = self.write("empty.csv", "x,y")
        before = self.listing()
        for words, phrase in [
                ([], "give either"), ([*goal, "--from", "0,0"], "give either"),
                (["--to", "2,0"], "--to: '2,0' is blocked"), (["--from", "7,0"], "outside the map"),
                (["--to", "0,0=1,5"], "start value"), (["--to", "0,0="], "start value"),
                (["--goals", bad], "bad.csv:3: cell 2,1 is blocked"),
                (["--goals", endless], "endless.csv:2"), (["--goals", empty], "no place"),
                ([*goal, "--flee", "1.2"], "negative"),
                ([*goal, "--max-cost", "x"], "not a number"),
                ([*goal, "--each", "--labels", "l.npy"], "--labels"),
                ([*goal, "--each", "-o", "f.csv"], ".npy"),
                ([*goal, "--each", "-o", "f.png"], ".npy"),
                ([*goal, "-o", "f.txt"], ".png"), ([*goal, "--labels", "first.npy"], "two outputs"),
                ([*goal, "--scale", "2"], "picture"), ([*goal, "-o", "no/f.png"], "no/f.png"),
                ([*goal, "--directions", "no/d.npy"], "no/d.npy")]:
            self.refused(["flood", room, "-o", "first.npy", *words], phrase)
        self.refused(["flood", MAPS / "town.map", *goal, "-o", "f.npy", "--max-memory=10K"],
                     "memory limit", status=3)
        self.assertEqual(self.listing(), before)
