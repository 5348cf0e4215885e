"""pathbake-mpi, with several ranks on the loopback interface."""

import csv
import json
import os
import random
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BINARY, MAPS, PATIENCE, CommandTest

MPI_BINARY = Path(BINARY).with_name("pathbake-mpi")
MPIRUN = ("mpirun --quiet --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
          "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo").split()
# After a failure mpirun otherwise sleeps for two seconds, whether or not any rank is left.
HASTE = ["--mca", "odls_base_sigkill_timeout", "0"]
TOWN = MAPS / "town.map"


@unittest.skipUnless(MPI_BINARY.exists() and shutil.which("mpirun"), "needs Open MPI")
class MpiTest(CommandTest):
    def launch(self, *ranks):
        """Starts a rank for each list of words."""
        line = [word for words in ranks for word in (":", "-n", 1, MPI_BINARY, *words)][1:]
        job = subprocess.Popen([*MPIRUN, *HASTE, *map(str, line)], cwd=self.folder, text=True,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                               stderr=subprocess.PIPE)
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.terminate)
        return job

    def finish(self, job, status=0):
        """Returns its stdout, and its own lines on stderr."""
        out, errors = job.communicate(timeout=PATIENCE)
        self.assertEqual(job.returncode, status, errors)
        return out, [line for line in errors.splitlines() if line.startswith("pathbake")]

    def report(self, ranks, *words, status=0):
        return json.loads(self.finish(self.launch(*[[*words, "--json"]] * ranks), status)[0])

    def fails(self, ranks, pattern, status=2):
        out, notes = self.finish(self.launch(*ranks), status)
        self.assertEqual(out, "")
        self.assertRegex("\n".join(notes), rf"\Apathbake: {pattern}.*\Z")

    def signal_rank(self, job, rank, number):
        for task in Path(f"/proc/{job.pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                if f"PMIX_RANK={rank}\0".encode() in Path(f"/proc/{child}/environ").read_bytes():
                    return os.kill(int(child), number)
        self.fail(f"rank {rank} is gone")

    def await_file(self, job, name, size):
        path, deadline = self.folder / name, time.monotonic() + PATIENCE
        while not path.exists() or path.stat().st_size < size:
            self.assertIsNone(job.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def pipe(self, name):
        """A rank that reads this waits until the test ends it."""
        os.mkfifo(self.folder / name)
        return name


class MpiBakes(MpiTest):
    def test_ranks_share_the_whole_maps_of_a_folder(self):
        maps = [MAPS / "marsh.map", MAPS / "hills.csv", MAPS / "roads.gr"]
        words = ["bake", *maps, "missing.map", "--method=cuts", "-o", "out/"]
        report = self.report(3, *words, status=2)
        self.assertEqual((report["baked"], report["failed"]), (3, 1))
        self.assertEqual(sum(report["pieces_by_rank"]), 4)
        self.assertEqual(self.read("out/hills.pbt"), self.read(self.bake(maps[1], "--method=cuts")))
        self.assertEqual(self.report(2, *words, status=2)["skipped"], 3)

    def test_a_grid_has_the_bytes_of_one_machine(self):
        options = ["--links", MAPS / "town-links.csv", "--optimize", "speed"]
        report = self.report(3, "bake", TOWN, "-o", "t.pbt", "--depfile", "t.d", *options)
        alone = self.json("bake", TOWN, "-o", "one.pbt", *options)
        self.assertEqual(self.read("t.pbt"), self.read("one.pbt"))
        self.assertIn(b"town-links.csv", self.read("t.d"))
        self.assertEqual(set(report) - set(alone), {"ranks", "pieces_by_rank", "threads_by_rank"})
        self.assertEqual((report["ranks"], sum(report["pieces_by_rank"])), (3, alone["pieces"]))
        self.assertTrue(all(report["pieces_by_rank"][1:]), report)
        self.assertEqual(sum(report["threads_by_rank"]), max(3, alone["threads"]))

    def test_a_graph_has_them_too_and_one_report(self):
        words = ["bake", MAPS / "roads.gr", "-o", "t.pbt", "--threads", 2]
        out, notes = self.finish(self.launch(words, words))
        self.assertRegex(out, r"\Abaked .*\nwrote t.pbt.*\n2 ranks .* 4 threads in all\n\Z")
        self.assertEqual(notes, [])
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(MAPS / "roads.gr")))

    def test_ranks_make_room_for_large_pieces_and_lose_none(self):
        graph = self.random_graph(3000)
        report = self.report(2, "bake", graph, "-o", "t.pbt", "--threads", 2, "--max-memory", "56M")
        self.assertGreater(report["pieces_by_rank"][1], 0)
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(graph, "--method=moves")))

    def test_it_runs_without_a_launcher(self):
        def alone(*words):
            return subprocess.run([MPI_BINARY, *words], cwd=self.folder, capture_output=True,
                                  text=True, timeout=PATIENCE)

        self.assertEqual(json.loads(alone("bake", self.grid(), "-o", "t.pbt", "--json").stdout)
                         ["pieces_by_rank"], [1])
        self.assertEqual(self.read("t.pbt"), self.read(self.bake("room.map")))
        self.assertIn("Usage: pathbake-mpi bench", alone("bench", "--help").stdout)
        mesh = self.write("m.obj", "v 0 0 0", "v 1 0 0", "v 0 0 1", "f 1 2 3")
        for words, phrase in ((["bake", mesh, "-o", "m.pbt"], "m.obj: a mesh's table"),
                              (["flood"], "the valid ones are bake, bench")):
            result = alone(*words)
            self.assertEqual(result.returncode, 2)
            self.assertIn(phrase, result.stderr)

    def test_a_rerun_resumes_after_a_killed_rank(self):
        words = ["bake", TOWN, "-o", "t.pbt", "--checkpoint-every", 0]
        job = self.launch(words, words, ["bake", self.pipe("late.map"), *words[2:]])
        self.await_file(job, "t.pbt.checkpoint", 24)
        first_piece = int.from_bytes(self.read("t.pbt.checkpoint")[16:24], "little")
        self.await_file(job, "t.pbt.checkpoint", 8 + first_piece)
        self.signal_rank(job, 2, signal.SIGKILL)
        self.finish(job, 128 + signal.SIGKILL)
        self.assertEqual(self.listing(), ["late.map", "t.pbt.checkpoint"])
        report = self.report(2, *words)
        self.assertTrue(0 < report["resumed_pieces"] < report["pieces"], report)
        self.assertEqual(self.listing(), ["late.map", "t.pbt"])
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(TOWN)))

    def test_an_interrupted_leader_ends_the_job(self):
        words = ["bake", TOWN, "-o", "t.pbt", "--checkpoint-every", 0]
        job = self.launch(words, ["bake", self.pipe("late.map"), *words[2:]])
        self.await_file(job, "t.pbt.checkpoint", 100)
        self.signal_rank(job, 0, signal.SIGTERM)
        self.assertEqual(self.finish(job, 130), ("", ["pathbake: interrupted"]))
        self.assertEqual(self.listing(), ["late.map", "t.pbt.checkpoint"])

    def test_bad_usage_is_reported_once(self):
        self.fails([["bake", TOWN, "-o", "t.pbt", "--moves", 5]] * 3, "--moves")

    def test_one_rank_that_fails_stops_the_others(self):
        words = ["bake", self.slow_grid(), "-o", "t.pbt"]
        self.fails([words, words, [*words, "--max-memory", "1M"]], "rank 2: .*memory", status=3)
        self.assertNotIn("t.pbt", self.listing())

    def test_a_rank_with_other_rules_is_found_out(self):
        words = ["bake", TOWN, "-o", "t.pbt"]
        self.fails([words, [*words, "--corners", "one"]], "rank 1: .*another map")
        self.assertNotIn("t.pbt", self.listing())


class MpiSweeps(MpiTest):
    OPTIONS = ["--algo", "bfs,astar,table", "--random", 5]

    def setUp(self):
        super().setUp()
        dice = random.Random(1)
        self.maps = [self.grid(["".join(dice.choices(".@", [4, 1], k=9)) for _ in range(9)],
                               f"{name}.map") for name in "abcde"]

    def rows(self, name, ignored=("speed_up",)):
        with open(self.folder / name, newline="") as file:
            return [{key: value for key, value in row.items()
                     if not key.endswith("seconds") and key not in ignored}
                    for row in csv.DictReader(file)]

    def test_the_rows_and_the_status_are_those_of_one_machine(self):
        words = ["bench", *self.maps, self.write("bad.map", "?"), *self.OPTIONS, "--threads", 1]
        report = self.report(3, *words, "-o", "r.csv", "-o", "r.html", status=2)
        alone = self.json(*words, "-o", "one.csv", status=2)
        self.assertEqual(self.rows("r.csv"), self.rows("one.csv"))
        for key in ("runs", "answers", "skipped", "failed", "pieces"):
            self.assertEqual(report[key], alone[key])
        self.assertEqual(sum(report["pieces_by_rank"]), 6)
        self.assertTrue(all(report["pieces_by_rank"][1:]), report)
        self.assertIn(b"e.map", self.read("r.html"))

    def test_every_rank_runs_an_entry(self):
        entry = MPI_BINARY.resolve().parent / "tests/libclassic-entry.so"
        if not entry.exists():
            self.skipTest("needs the test entries")
        words = ["bench", *self.maps, "--entry", entry, "--baseline=textbook", "--random=5",
                 "--repeats=2"]
        report = self.report(3, *words, "-o", "r.csv")
        self.assertEqual((report["runs"], report["failed"]), (10, 0))
        self.call(*words, "-o", "one.csv")
        self.assertEqual(*(self.rows(name, ["speed_up", "memory_bytes"])
                           for name in ("r.csv", "one.csv")))

    def test_a_rerun_skips_what_was_finished_before_a_rank_was_killed(self):
        words = ["bench", *self.maps, *self.OPTIONS, "--threads", 1]
        stuck = ["bench", self.pipe("0.map"), *words[2:]]
        job = self.launch([*words, "-o", "r.csv"], stuck)
        self.await_file(job, "r.csv.checkpoint", 1000)
        self.signal_rank(job, 1, signal.SIGKILL)
        self.finish(job, 128 + signal.SIGKILL)
        report = self.report(2, *words, "-o", "r.csv")
        self.assertTrue(0 < report["resumed_pieces"] < 5, report)
        self.assertEqual(sum(report["pieces_by_rank"]), 5 - report["resumed_pieces"])
        self.assertNotIn("r.csv.checkpoint", self.listing())
        self.call(*words, "-o", "one.csv")
        self.assertEqual(self.rows("r.csv"), self.rows("one.csv"))
