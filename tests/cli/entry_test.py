"""pathbake bench with outside solvers, and on dynamic scenarios."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BINARY, MAPS, PATIENCE, SANITIZED, CommandTest

DYNAMIC, CLASSIC, EARLY = (Path(BINARY).resolve().parent / "tests" / f"lib{name}-entry.so"
                           for name in ("dynamic", "classic", "early"))


@unittest.skipUnless(DYNAMIC.exists(), "needs the test entries")
class Entries(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()
        self.grid()
        self.write("one.scen", "version 1", "0 room.map 7 3 0 0 4 0 6.82843")

    def environment(self, fault):
        return {**os.environ, "PATHBAKE_FAULT": fault, "TMPDIR": str(self.folder / "tmp")}

    def sweep(self, *words, fault="", status=0):
        self.result = self.call("bench", *words, "-o", "r.json", "--json", status=status,
                                env=self.environment(fault))
        json.loads(self.result.stdout)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        return json.loads(self.read("r.json"))["records"]

    def test_each_interface(self):
        self.write("odd.scen", "version 1", *(f"0 room.map 7 3 {row} 0" for row in
                                              ("0 0 0 0", "0 0 6 0", "2 0 0 0", "0 0 9 9")))
        self.grid(name="random.map")
        entries = [word for entry in (DYNAMIC, CLASSIC, EARLY) for word in ("--entry", entry)]
        records = self.sweep(".", *entries, "--baseline", CLASSIC.name, "--max-excess=0",
                             "--random=2500", "--warm-ups=0", "-o", "r.html")
        self.assertEqual([(one["verdict"], one["chosen"], one["threads"], one["table_bytes"],
                           one["found"], one["stretch"]) for one in records],
                         [("ok", "<b>turns", 1, 1000, found, 1)
                          for found in (2500, 1, 1) for _ in range(3)])
        self.assertEqual(records[1]["speed_up"], 1)
        self.assertIn("the entry's own words", self.result.stderr)
        self.assertNotIn(b"<b>turns", self.read("r.html"))

    def test_its_paths_are_walked(self):
        for entry in DYNAMIC, CLASSIC:
            for fault, phrase in [("jump", "illegal step"), ("corner", "illegal step"),
                                  ("none", "got no-path"), ("late", "illegal step"),
                                  ("circles", "the path")]:
                record, = self.sweep("one.scen", "--entry", entry, "--repeats=3", "--warm-ups=0",
                                     fault=fault, status=1)
                self.assertEqual((record["verdict"], record["wrong"]), ("wrong", 1), fault)
                self.assertIn(phrase, record["message"])

    def test_a_longer_path_is_wrong_only_past_the_limit(self):
        words = ["one.scen", "--entry", DYNAMIC]
        record, = self.sweep(*words, fault="detour")
        self.assertEqual((record["verdict"], record["longer"]), ("ok", 1))
        self.assertGreater(record["stretch"], 1.2)
        self.assertIn("is not exact", self.result.stderr)
        for excess, status in (0, 1), (20, 1), (90, 0):
            self.sweep(*words, "--max-excess", excess, fault="detour", status=status)

    def test_a_crash_or_a_hang_is_that_runs_failure(self):
        self.grid(["..."], "small.map")
        for fault, limit, phrase in [
                ("crash", PATIENCE, "crashed (Segmentation fault) on the query from 0,0 to 4,0"),
                ("hang", 1, "ran past the time limit of 1 s")]:
            records = self.sweep(".", "--entry", CLASSIC, "--algo=astar", "--random=2",
                                 "--time-limit", limit, fault=fault, status=3)
            self.assertEqual([one["verdict"] for one in records], ["ok", "failed", "ok", "ok"])
            self.assertIn(phrase, records[1]["message"])
        record, = self.sweep("one.scen", "--entry", EARLY, fault="exit", status=3)
        self.assertEqual(record["message"], "it exited with status 7 while preprocessing")

    @unittest.skipIf(SANITIZED, "the sanitizers have memory of their own")
    def test_its_memory_is_measured_and_limited(self):
        words = ["one.scen", "--entry", DYNAMIC, "--warm-ups=0"]
        record, = self.sweep(*words, fault="greed")
        self.assertAlmostEqual(record["memory_bytes"] >> 20, 64, delta=3)
        record, = self.sweep(*words, "--max-memory=32M", fault="greed", status=3)
        self.assertIn("memory limit", record["message"])

    def test_an_interrupt_ends_it(self):
        with subprocess.Popen([BINARY, "bench", "one.scen", "--entry", DYNAMIC], cwd=self.folder,
                              env=self.environment("hang"), stderr=subprocess.PIPE) as process:
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=PATIENCE)  # the child holds the pipe while it lives
        self.assertEqual(process.returncode, 130)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_other_maps_are_skipped(self):
        for words in [MAPS / "roads.gr"], [MAPS / "hills.csv"], ["room.map", "--corners=always"]:
            self.assertEqual(self.sweep(*words, "--entry", DYNAMIC)[0]["verdict"], "skipped")

    def test_what_is_no_entry_is_refused_before_any_work(self):
        self.refused(["bench", "room.map", "--entry", "gone.so"], "gone.so: cannot load")
        self.refused(["bench", "room.map", "--entry", "one.scen"], "one.scen: cannot load")
        (self.folder / "renamed.so").write_bytes(
            DYNAMIC.read_bytes().replace(b"gppc_free_data", b"gppc_free_date"))
        self.refused(["bench", "room.map", "--entry", "renamed.so"], "has no gppc_free_data")
        self.refused(["bench", "room.map", "--time-limit=1"], "--entry")

    def dynamic_scenario(self):
        self.write("d.patch", "type patch", "patches 2", "patch 0", "height 2", "width 1", "map",
                   "@", "@", "patch 1", "height 1", "width 1", "map", ".")
        return self.write("d.scen", "version 2", "height 3", "width 5", "cost 1 octile",
                          "patch d.patch", "commands", "P 0 0 2 0", "Q 0 0 0 4 0 6.82843",
                          "P 1 0 2 1", "Q 1 0 0 4 0 -1", "Q 1 2 0 0 0 -1", "P 2 1 2 0", "P 2 1 2 1",
                          "Q 2 0 0 4 0 4", "Q 2 0 0 1 0 9")

    def test_a_dynamic_scenario(self):
        words = [self.dynamic_scenario(), "--algo=auto,textbook,jps", "--entry", DYNAMIC,
                 "--entry", CLASSIC, "--repeats=2"]
        for more, found, bad in ([], 3, 1), (["--verify-all"], 3, 1), (["--limit=2"], 1, 0):
            ok, skipped = ("ok", found, bad), ("skipped", None, None)
            self.assertEqual([(one["verdict"], one["found"], one["bad_rows"])
                              for one in self.sweep(*words, *more)], [ok, ok, skipped, ok, skipped])
        self.assertEqual(self.sweep(*words, fault="stale", status=1)[3]["wrong"], 2)
        self.assertEqual(self.json("replay", "d.scen", "--check", status=1)["mismatches"], 1)

    def test_a_rebuilt_entry_is_not_resumed(self):
        shutil.copy(DYNAMIC, self.folder / "mine.so")
        self.grid(["..."], "a.map")
        words = ["bench", ".", "--entry", "mine.so", "-o", "r.csv"]
        for is_rebuilt in False, True:
            with subprocess.Popen([BINARY, *words], cwd=self.folder, env=self.environment("hang"),
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                process.stderr.readline()
                process.stderr.readline()  # the second map's
                process.send_signal(signal.SIGINT)
                process.communicate(timeout=PATIENCE)
            with open(self.folder / "mine.so", "ab") as file:
                file.write(b"\0" * is_rebuilt)
            self.assertEqual(self.json(*words)["resumed_pieces"], not is_rebuilt)
