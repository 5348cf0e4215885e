"""Runs the competition entry through its driver. Usage: gppc_test.py PATH/TO/gppc-driver"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DRIVER = Path(sys.argv[1]).resolve()
MAPS = Path(__file__).resolve().parents[2] / "maps"


class Entry(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pathbake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def drive(self, status, *words):
        result = subprocess.run([DRIVER, *words], cwd=self.folder, text=True, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def drive_grid(self, status, rows, queries, *options):
        (self.folder / "m.map").write_text(
            f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows))
        (self.folder / "q.csv").write_text("\n".join(["from_x,from_y,to_x,to_y,cost", *queries]))
        return self.drive(status, "m.map", "q.csv", "index", *options)

    def test_a_scenario(self):
        self.assertRegex(self.drive(0, MAPS / "town.map", MAPS / "town.map.scen", "index"),
                         r"^pathbake: [1-9]\d+ queries, 0 wrong")

    def test_corners_and_queries_without_a_path(self):
        queries = ["0,0,1,1,2", "0,0,0,0,0", "0,0,3,0,inf", "0,0,1,0,inf", "0,0,9,9,inf"]
        self.assertIn("5 queries, 0 wrong", self.drive_grid(0, [".@@.", "..@."], queries))

    def test_a_very_long_path(self):
        self.assertIn("0 wrong", self.drive_grid(0, ["." * 17000], ["0,0,16999,0,16999"]))

    def test_the_driver_catches_a_wrong_length(self):
        self.assertIn("q.csv:2: the path costs 2, not 3",
                      self.drive_grid(1, ["..."], ["0,0,2,0,3"]))

    def test_only_the_same_maps_table_is_reused(self):
        self.assertIn("preprocess the map first", self.drive_grid(2, ["..@"], [], "--reuse"))
        self.drive_grid(0, ["..@"], [])
        self.drive_grid(0, ["..@"], ["0,0,1,0,1"], "--reuse")
        self.assertIn("another map", self.drive_grid(2, ["@.."], [], "--reuse"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
