"""Runs the command in a scratch folder, and knows where the sample maps are."""

import functools
import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = os.environ["PATHBAKE"]
SANITIZED = os.environ.get("PATHBAKE_SANITIZED") == "1"
ROOT = Path(__file__).resolve().parents[2]
MAPS = ROOT / "maps"
SHARED = ROOT.parent / "shared"
PATIENCE = 600  # seconds after which a command counts as hung

# Each sample: its map, its queries, and the options that their lengths assume.
SAMPLES = [
    (MAPS / "town.map", MAPS / "town.map.scen", []),
    (MAPS / "town.map", MAPS / "town-one-way-queries.csv",
     ["--links", MAPS / "town-links.csv", "--forbid", MAPS / "town-forbid.csv"]),
    (MAPS / "marsh.map", MAPS / "marsh-queries.csv", ["--terrain", "S=3,W=8"]),
    (MAPS / "hills.csv", MAPS / "hills-queries.csv", []),
    (MAPS / "islands.map", MAPS / "islands-queries.csv",
     ["--moves", "hex-odd-r", "--terrain", "S=2"]),
    (MAPS / "roads.gr", MAPS / "roads-queries.csv", []),
]

# The right column is sealed off, and the wall at 2,0 and 2,1 forces a detour.
ROOM = ["..@..@.",
        "..@..@.",
        ".....@."]


def call(*words, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([BINARY, *map(str, words)], stderr=subprocess.PIPE, encoding="utf-8",
                          errors="surrogateescape", timeout=PATIENCE, **options)


@functools.cache
def commands():
    listing = call("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


@functools.cache
def choices(option):
    """The values of one of path's options, as its error lists them."""
    return re.search("the valid ones are (.*)", call("path", option, "?").stderr)[1].split(", ")


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pathbake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def call(self, *words, status=0, **options):
        """Runs the command in the scratch folder; `status` may be None for any."""
        result = call(*words, cwd=self.folder, **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{words}: {result.stderr}")
        return result

    def json(self, *words, **options):
        text = self.call(*words, "--json", **options).stdout
        text.encode("utf-8")  # fails on bytes that were not UTF-8
        return json.loads(text, parse_constant=refuse_constant)

    def refused(self, words, *phrases, status=2, **options):
        """The command fails with one line on stderr that has each phrase, and prints no result."""
        result = self.call(*words, status=status, **options)
        self.assertFalse(result.stdout)
        self.assertRegex(result.stderr, r"\Apathbake: .*\n\Z")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def start(self, *words, stderr=subprocess.PIPE):
        process = subprocess.Popen([BINARY, *map(str, words)], cwd=self.folder, text=True,
                                   stdout=subprocess.DEVNULL, stderr=stderr)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def write(self, name, *lines):
        (self.folder / name).write_text("".join(line + "\n" for line in lines),
                                        errors="surrogateescape")
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def listing(self):
        return sorted(os.listdir(self.folder))

    def grid(self, rows=ROOM, name="room.map"):
        return self.write(name, "type octile", f"height {len(rows)}", f"width {len(rows[0])}",
                          "map", *rows)

    def slow_grid(self):
        """A noisy map that takes far longer to bake than any test waits."""
        dice = random.Random(1)
        return self.grid(["".join(dice.choices(".@", [4, 1], k=500)) for _ in range(500)],
                         "slow.map")

    def random_graph(self, nodes=4000):
        """It has no short boundaries, so its pieces are far larger than those of any grid."""
        dice = random.Random(1)
        return self.write("random.gr", f"p sp {nodes} {4 * nodes}",
                          *(f"a {arc // 4 + 1} {dice.randint(1, nodes)} {dice.randint(1, 100)}"
                            for arc in range(4 * nodes)))

    def bake(self, map_path, *options, name="table.pbt"):
        self.call("bake", map_path, "-o", name, *options)
        return name
