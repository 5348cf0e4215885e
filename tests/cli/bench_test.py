"""pathbake bench: what it finds, checks, records and writes."""

import csv
import io
import json
import os
import signal
import subprocess
import time
import unittest
from html.parser import HTMLParser
from pathlib import Path

from harness import BINARY, MAPS, PATIENCE, SHARED, CommandTest, choices

FAULTY = Path(BINARY).parent / "tests" / "pathbake-faulty"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


class Bench(CommandTest):
    def records(self, *words, status=0):
        self.result = self.call("bench", "-o", "report.json", *words, status=status)
        return json.loads(self.read("report.json"))["records"]

    def fields(self, names, *words, **options):
        return [tuple(record[name] for name in names.split())
                for record in self.records(*words, **options)]

    def scenario(self, name, rows=("0 0 1 0 1",), column="room.map"):
        return self.write(name, "version 1", *(f"0 {column} 7 3 {row}" for row in rows))

    def test_every_algorithm_is_right_on_the_samples(self):
        algorithms = [*choices("--algo"), "table"]
        records = self.records(MAPS / "roads.gr", MAPS / "hills.csv", self.grid(), "--random", 20,
                               "--algo", ",".join(algorithms), "--threads", "1,3")
        self.assertEqual([(record["algorithm"], record["threads"]) for record in records],
                         [(name, threads) for name in algorithms for threads in (1, 3)] * 3)
        for record in records:
            if record["verdict"] == "skipped":
                self.assertTrue(record["message"])
                self.assertIsNone(record["seconds"])
                continue
            self.assertEqual([record[name] for name in ("verdict", "queries", "found", "wrong")],
                             ["ok", 20, 20, 0])
            self.assertNotEqual(record["chosen"], "auto")
            self.assertEqual(record["expansions"] == 0, record["algorithm"] == "table")
            self.assertLessEqual(record["median_seconds"], record["p99_seconds"])
            for name in ("seconds", "mean_seconds", "memory_bytes"):
                self.assertGreater(record[name], 0)
        self.assertEqual({record["verdict"] for record in records if record["algorithm"] == "bfs"},
                         {"skipped"})

    def test_scenarios_find_their_maps(self):
        for folder in ("set/b", "set/a", "set/scens", "set/.hidden"):
            (self.folder / folder).mkdir(parents=True)
        for name in ("b/room", "b/bare", "a/room", "a/hall", "a/far", ".hidden/x"):
            self.grid(name=f"set/{name}.map")
        (self.folder / "set/a/loop").symlink_to("..")
        self.write("set/a/earlier-report.csv", "map,scenario")
        self.scenario("set/b/room.map.scen", column="maps/dao/bare.map")
        self.scenario("set/a/mine.scen", column="maps/dao/room.map")
        self.scenario("set/a/hall-random-12.scen", column="gone.map")
        self.scenario("set/scens/far-even-1.scen", column="far.map")
        pairs = [("set/a/far.map", "set/scens/far-even-1.scen"),
                 ("set/a/hall.map", "set/a/hall-random-12.scen"),
                 ("set/a/room.map", "set/a/mine.scen"), ("set/b/bare.map", ""),
                 ("set/b/room.map", "set/b/room.map.scen")]
        self.assertEqual(self.fields("map scenario", "set/", "set/b/room.map"), pairs)
        self.assertEqual(self.fields("map scenario", "set/a/room.map"), [pairs[2]])
        self.assertEqual(self.fields("map scenario", "set/a/mine.scen"), [pairs[2]])
        self.records("set", self.scenario("which.scen"), status=2)
        self.assertIn("several", self.result.stderr)

    def test_limit_keeps_evenly_spaced_rows(self):
        kept = {0, 2, 5, 7}  # i * 10 // 4
        self.scenario("room.map.scen", ["0 0 1 0 1" if i in kept else "0 0 6 0 0"
                                        for i in range(10)])
        self.assertEqual(self.fields("queries found", self.grid(), "--limit", 4), [(4, 4)])
        self.assertEqual(self.fields("queries found", "room.map", "--limit", 99), [(10, 4)])

    def test_random_queries_follow_their_seed(self):
        def work(seed):
            return self.fields("queries expansions", self.grid(), "--algo=dijkstra", "--seed", seed,
                               "--random", 17000)
        self.assertEqual(work(5), work(5))
        self.assertNotEqual(work(5), work(6))

    def test_a_bad_row_is_the_scenarios_fault(self):
        self.scenario("room.map.scen", ["0 0 1 1 1.41421", "0 0 1 0 2", "2 0 2 1 1", "0 0 9 9 0"])
        names = "verdict wrong bad_rows"
        self.assertEqual(self.fields(names, self.grid(), "--algo=astar,table"), [("ok", 0, 2)] * 2)
        self.assertEqual(self.result.stderr.count("room.map.scen:3: "), 1)
        self.assertEqual(self.fields(names, "room.map", "--moves=4"), [("ok", 0, 0)])

    @unittest.skipUnless(SHARED.is_dir(), "needs the published maps")
    def test_the_bad_rows_of_gardenofwar(self):
        self.assertEqual(self.fields("queries wrong bad_rows",
                                     SHARED / "data/warcraft3/gardenofwar.map"), [(1280, 0, 6)])
        self.assertIn("gardenofwar.map.scen:115: ", self.result.stderr)

    def lie(self, fault, *words):
        return subprocess.run([FAULTY, "bench", self.grid(), *words], cwd=self.folder, text=True,
                              env={**os.environ, "PATHBAKE_FAULT": fault}, capture_output=True,
                              timeout=PATIENCE)

    @unittest.skipUnless(FAULTY.exists(), "needs pathbake-faulty")
    def test_a_wrong_answer_is_caught(self):
        self.scenario("room.map.scen", ["0 2 4 2 4", "0 0 1 0 1"])
        self.assertEqual(self.lie("none").returncode, 0)
        for fault, phrase in [("cost", "not that of the path"), ("status", "got no-path"),
                              ("ends", "does not join"), ("step", "illegal step"),
                              ("detour", "not a shortest one: got 6, and the verifier gives 4")]:
            for words in (["--algo=astar"], ["--algo=table", "--moves=4", "missing.map"]):
                result = self.lie(fault, *words, "-o", "r.json", "-o", "r.html")
                self.assertEqual(result.returncode, 1, fault)
                record = json.loads(self.read("r.json"))["records"][-1]
                self.assertEqual((record["verdict"], record["wrong"], record["bad_rows"]),
                                 ("wrong", 1, 0))
                for text in (result.stderr, record["message"], self.read("r.html").decode()):
                    self.assertIn(phrase, text)

    @unittest.skipUnless(FAULTY.exists(), "needs pathbake-faulty")
    def test_verify_all_catches_a_solver_as_wrong_as_its_scenario(self):
        self.scenario("room.map.scen", ["0 2 4 2 6"])
        self.assertEqual(self.lie("detour", "--verify-all").returncode, 1)

    def test_failures_do_not_stop_the_sweep(self):
        self.write("a.map", "type octile", "height x")
        self.grid(["@"], "b.map")
        self.scenario(self.grid(name="c.map") + ".scen", ["0 0 1 x 1"])
        self.scenario("orphan.scen", column="gone.map")
        self.grid()
        records = self.records(".", status=2)
        self.assertEqual([record["verdict"] for record in records], ["failed"] * 4 + ["ok"])
        for record, phrase in zip(records, ["gone.map", "a.map:2", "no open", "c.map.scen:2"]):
            self.assertIn(phrase, record["message"])
            self.assertIn(phrase, self.result.stderr)
        totals = self.json("bench", "a.map", MAPS / "town.map", "--algo=table", "--max-memory=1K",
                           status=3)
        self.assertEqual((totals["failed"], totals["runs"]), (2, 0))

    def test_names_stay_text(self):
        names = sorted(["=1+1.map", "+a.map", "-a.map", "@a.map", " =a.map", 'q"\\,\n.map',
                        "<script>&amp;.map", "é\udcff\udced\udca0\udc80.map"], key=os.fsencode)
        shown = [os.fsencode(name).decode(errors="replace") for name in names]
        records = self.records("-o", "r.csv", "-o", "r.html", "--threads=1,2", "--",
                               *(self.grid(name=name) for name in names))
        self.assertEqual([record["map"] for record in records[::2]], shown)
        rows = list(csv.DictReader(io.StringIO(self.read("r.csv").decode())))
        self.assertEqual([row["map"] for row in rows[::2]],
                         ["'" * (name[0] in "=+-@ ") + name for name in shown])
        self.assertEqual(list(rows[0]), list(records[0]))
        self.assertEqual(float(rows[0]["seconds"]), records[0]["seconds"])
        page = Page(self.read("r.html").decode())
        for name in shown:
            self.assertIn(name, page.text)
        self.assertLessEqual({"svg", "circle", "table"}, page.tags)
        self.assertFalse(page.tags & {"script", "link", "img"} or page.attributes & {"src", "href"})

    def test_bad_usage_is_refused_before_any_work(self):
        self.refused(["bench", "."], "nothing to sweep")
        room = self.grid()
        for words, phrase in [(["--algo", "astar,"], "or table"), (["--threads", "1,0"], "'0'"),
                              (["-o", "r.txt"], ".html"), (["-o", "no/r.csv"], "no/r.csv")]:
            self.refused(["bench", room, "-o", "r.json", *words], phrase)
        self.assertEqual(self.listing(), [room])
        self.scenario(self.write("costs.csv", *["1,1,1,1,1,1,1"] * 3) + ".scen")
        self.refused(["bench", ".", "-o", "costs.csv"], "overwrite")

    def test_an_interrupt_leaves_no_report(self):
        process = self.start("bench", "a.map", self.slow_grid(), "--algo=table", "-o", "r.csv")
        self.assertIn("a.map", process.stderr.readline())
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertEqual(self.listing(), ["slow.map"])
