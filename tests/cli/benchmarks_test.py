"""The benchmarks run from a clone, and say which published maps they lack."""

import subprocess
import sys
import unittest
from pathlib import Path

from harness import BINARY, PATIENCE, ROOT, SANITIZED, CommandTest


@unittest.skipIf(SANITIZED, "the benchmarks use the ordinary build")
class Benchmarks(CommandTest):
    def bench(self, *words):
        return subprocess.run(
            [sys.executable, "-B", ROOT / "bench/run.py", "--build", Path(BINARY).parent,
             "--repeats", "1", *words], capture_output=True, text=True, timeout=PATIENCE)

    def test_a_suite_runs_on_a_generated_map(self):
        done = self.bench("paths", "--map", "caves-192")
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, r"\| caves-192 \| .*×")

    def test_a_missing_published_map_is_named(self):
        done = self.bench("paths", "--map", "lak303d", "--published", self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stdout, r"SKIPPED.*\n- .*movingai/lak303d.map")
