"""Imports the package from the checkout, with the library that lies beside the command."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAPS = ROOT / "maps"
COMMAND = Path(os.environ["PATHBAKE"])
os.environ["PATHBAKE_LIBRARY"] = str(COMMAND.with_name("libpathbake.so"))
os.environ["PYTHONPATH"] = str(ROOT / "src/python")
sys.path.insert(0, os.environ["PYTHONPATH"])

import numpy as np  # noqa: E402
import pathbake as pb  # noqa: E402


def noisy_map(side):
    """The hardest kind to bake. Its corners are open."""
    cells = np.random.default_rng(1).random((side, side)) > 0.2
    cells[:3, :3] = cells[-3:, -3:] = True
    return pb.Map.from_costs(cells)


class PythonTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pathbake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def assert_close(self, got, want):
        self.assertEqual(np.shape(got), np.shape(want))
        np.testing.assert_allclose(got, want, rtol=1e-6, atol=1e-9)

    def assert_same(self, got, want):
        self.assertEqual(np.shape(got), np.shape(want))
        np.testing.assert_array_equal(got, want)
