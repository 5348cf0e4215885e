"""Estimates, checkpoints, memory limits and shards."""

import json
import random
import re
import resource
import signal
import subprocess
import time
import unittest

from harness import BINARY, MAPS, PATIENCE, ROOT, SANITIZED, CommandTest

TOWN = MAPS / "town.map"


class Checkpoints(CommandTest):
    def setUp(self):
        super().setUp()
        self.checkpoint = self.folder / "t.pbt.checkpoint"
        self.words = ["bake", TOWN, "-o", "t.pbt", "--checkpoint-every", 0, "--threads", 1]

    def start_until_saved(self):
        """Leaves it stopped, with a whole piece in its checkpoint."""
        while True:
            process = self.start(*self.words, "--isa", "scalar")
            while process.poll() is None and not self.has_whole_piece():
                time.sleep(0.001)
            process.send_signal(signal.SIGSTOP)
            if self.has_whole_piece() and not (self.folder / "t.pbt").exists():
                return process
            process.send_signal(signal.SIGCONT)
            self.assertEqual(process.wait(PATIENCE), 0)  # it was too quick for us
            (self.folder / "t.pbt").unlink()

    def has_whole_piece(self):
        try:
            saved = self.checkpoint.read_bytes()
        except FileNotFoundError:
            return False
        return len(saved) > 24 and len(saved) >= 8 + int.from_bytes(saved[16:24], "little")

    def assert_resumes(self):
        report = self.json(*self.words)
        self.assertTrue(0 < report["resumed_pieces"] <= report["pieces"], report)
        self.assertEqual(self.listing(), ["t.pbt"])
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(TOWN)))

    def stop_with(self, number, status):
        process = self.start_until_saved()
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(PATIENCE), status)

    def test_an_interrupted_bake_resumes(self):
        self.stop_with(signal.SIGINT, 130)
        self.assert_resumes()

    def test_a_version_1_checkpoint_is_taken_up_whole(self):
        self.checkpoint.write_bytes((ROOT / "tests/tables/v1.checkpoint").read_bytes())
        words = ["bake", self.grid(["...@.", "@..@S", "...@."]), "--terrain", "S=3", "-o"]
        report = self.json(*words, "t.pbt")
        self.assertTrue(0 < report["resumed_pieces"] == report["pieces"], report)
        self.call(*words, "fresh.pbt")
        self.assertEqual(self.read("t.pbt"), self.read("fresh.pbt"))

    def test_a_bake_says_why_it_did_not_resume(self):
        saved = (ROOT / "tests/tables/v1.checkpoint").read_bytes()
        self.checkpoint.write_bytes(saved)
        words = ["bake", self.grid(["...@.", "@..@S", "...@."]), "-o", "t.pbt"]
        done = self.call(*words, "--terrain", "S=3", "--method", "cuts")
        self.assertIn("only --method moves", done.stderr)
        self.assertEqual(self.checkpoint.read_bytes(), saved)
        self.assertIn("no piece of this map", self.call(*words).stderr)
        self.assertEqual(self.call(*words).stderr, "")

    def test_a_killed_bake_resumes(self):
        self.stop_with(signal.SIGKILL, -signal.SIGKILL)
        self.assert_resumes()

    def test_a_bake_resumes_after_a_full_disk(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (400000, 400000))

        self.refused(self.words, "t.pbt.checkpoint", status=3, preexec_fn=small_disk)
        self.assertRegex(self.call(*self.words).stdout, r"^resumed \d+ of \d+ pieces")
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(TOWN)))

    def test_two_bakes_to_one_output_each_leave_a_whole_table(self):
        first = self.start_until_saved()
        self.assertEqual(self.json(*self.words, "--moves", 4)["resumed_pieces"], 0)
        self.call("verify", "t.pbt", "--samples", 2)
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(PATIENCE), 0)
        self.assertEqual(self.listing(), ["t.pbt"])
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(TOWN)))


@unittest.skipIf(SANITIZED, "the sanitizer's own memory would count")
class Memory(CommandTest):
    def measure(self, *words):
        """Returns the report, and the peak memory."""
        timed = subprocess.run(["/usr/bin/time", "-f", "%M", BINARY, *map(str, words), "--json"],
                               cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE,
                               check=True)
        return json.loads(timed.stdout), int(timed.stderr.split()[-1]) << 10

    def noisy_costs(self):
        dice = random.Random(1)
        return self.write("c.csv", *(",".join(str(dice.randint(1, 5)) for _ in range(150))
                                     for _ in range(150)))

    def test_a_table_larger_than_the_limit_bakes_within_it(self):
        limit = 25 << 20
        words = ["bake", self.noisy_costs(), "--optimize", "speed", "-o"]
        report, peak = self.measure(*words, "t.pbt", "--max-memory", limit)
        self.assertLess(peak, limit)
        self.assertGreater(report["bytes"], limit)
        self.call(*words, "free.pbt")
        self.assertEqual(self.read("t.pbt"), self.read("free.pbt"))

    def test_fine_one_way_costs_keep_to_the_least_limit(self):
        dice = random.Random(1)
        costs = self.write("f.csv", *(",".join(f"{dice.uniform(1, 10):.6f}" for _ in range(256))
                                      for _ in range(256)))
        words = ["bake", costs, "--step-cost", "enter", "--shard", "5/40", "-o", "s.pbs",
                 "--max-memory"]
        least = re.search(r"more than (\d+) bytes", self.call(*words, "1M", status=3).stderr)[1]
        limit = int(least) + (24 << 20)
        report, peak = self.measure(*words, limit)
        self.assertEqual(report["lane_bits"], 64)
        self.assertLess(peak, limit)

    def test_a_graph_that_hardly_compresses_keeps_to_the_limit_or_is_refused(self):
        words = ["bake", self.random_graph(), "--method=moves", "--threads", 4, "-o"]
        for more in ([], ["--estimate"]):
            self.refused([*words, "t.pbt", "--max-memory", "16M", *more], "compress", status=3)
        limit = 56 << 20
        report, peak = self.measure(*words, "t.pbt", "--max-memory", limit)
        self.assertLess(peak, limit)
        self.assertLess(report["workers"], 4)
        self.call(*words, "free.pbt")
        self.assertEqual(self.read("t.pbt"), self.read("free.pbt"))

    def test_an_estimate_is_within_twice_the_peak(self):
        for path in (TOWN, self.noisy_costs(), self.random_graph()):
            words = ["bake", path, "--threads", 1, "-o", "t.pbt"]
            estimate = self.json(*words, "--estimate")["estimated_memory"]
            _, peak = self.measure(*words)
            self.assertTrue(peak / 2 < estimate < peak * 2, (path, estimate, peak))


class Shards(CommandTest):
    def test_shards_merge_into_the_same_table(self):
        options = ["--links", MAPS / "town-links.csv", "--forbid", MAPS / "town-forbid.csv"]
        pieces = [self.json("bake", TOWN, *options, "--shard", f"{i}/3", "-o", f"{i}.pbs")["pieces"]
                  for i in range(3)]
        self.refused(["merge", "0.pbs", "2.pbs", "2.pbs", "-o", "t.pbt"],
                     "missing shard 1/3", "repeated shard 2/3")
        self.assertNotIn("t.pbt", self.listing())
        self.assertEqual(self.json("merge", "2.pbs", "0.pbs", "1.pbs", "-o", "t.pbt")["pieces"],
                         sum(pieces))
        self.assertEqual(self.read("t.pbt"), self.read(self.bake(TOWN, *options)))

    def test_bad_shard_numbers_and_names(self):
        for text in ("3/3", "1", "0/0", "-1/2", "0/2x", "1/99999999999"):
            self.refused(["bake", self.grid(), "--shard", text, "-o", "s.pbs"], "--shard", text)
        self.refused(["bake", self.grid(), "--shard", "0/2", "-o", "s.pbt"], ".pbs")
        self.refused(["merge", self.bake(self.grid()), "-o", "t.pbt"], "table.pbt: not a shard")


class Estimates(CommandTest):
    def test_an_estimate_writes_nothing_and_is_near_the_size(self):
        estimate = self.json("bake", TOWN, "--estimate", "-o", "t.pbt")
        self.assertEqual(self.listing(), [])
        size = len(self.read(self.bake(TOWN)))
        self.assertTrue(size / 2 < estimate["estimated_bytes"] < size * 2, estimate)
        self.assertRegex(self.call("bake", TOWN, "--estimate").stdout, "would take about .* memory")
