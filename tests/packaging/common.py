"""What the packaging tests share: a folder outside the checkout, and a user's project."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MAPS = ROOT / "maps"
BUILD = Path(os.environ["PATHBAKE"]).parent
WALK_SOURCE = ROOT / "examples/walk_table.c"
STRICT = ["-Wall", "-Wextra", "-Werror"]

ROOM = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n"
ACROSS = [0, 0, 4, 0]  # round the wall: four straight steps and two diagonals


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


# A compiler launcher that takes pathbake's objects from the build, so that CMake only links.
REUSE = f"""#!/bin/sh
for word; do
    built="{BUILD}/${{word#_deps/pathbake-build/}}"
    [ "$previous" = -o ] && [ -f "$built" ] && exec cp "$built" "$word"
    previous=$word
done
exec "$@"
"""


class PackagingTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="pathbake-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        start = cpu_seconds()
        cls.addClassCleanup(
            lambda: print(f"\n{cls.__name__}: {cpu_seconds() - start:.1f} s of CPU", flush=True))
        (cls.folder / "room.map").write_text(ROOM)

    @classmethod
    def call(cls, *words, status=0, env=None):
        """Returns stdout, or stderr if the command is meant to fail."""
        # Files, since the servers that Wine starts would keep pipes open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            code = subprocess.call([*map(str, words)], cwd=cls.folder, stdout=out, stderr=err,
                                   stdin=subprocess.DEVNULL, env={**os.environ, **(env or {})},
                                   timeout=1200)
            out.seek(0)
            err.seek(0)
            printed, complaints = out.read().decode(), err.read().decode()
        if code != status:
            raise AssertionError(f"{words} gave {code}:\n{printed[-4000:]}\n{complaints[-4000:]}")
        return complaints if status else printed

    def assert_same_file(self, one, other):
        self.assertTrue((self.folder / one).read_bytes() == (self.folder / other).read_bytes(),
                        f"{one} and {other} differ")

    def reusing_launcher(self):
        launcher = self.folder / "reuse"
        launcher.write_text(REUSE)
        launcher.chmod(0o755)
        return launcher

    def source_repository(self):
        """The URL of a git repository that holds the source archive."""
        self.call("cpack", "--config", BUILD / "CPackSourceConfig.cmake")
        archive = next(self.folder.glob("pathbake-*.tar.gz"))
        self.assertNotRegex(self.call("tar", "tf", archive), r"CMakeCache|/\.git[/\n]|\.pyc")
        (self.folder / "repository").mkdir()
        self.call("tar", "xf", archive, "-C", "repository", "--strip-components=1")
        for words in "init -b main", "add .", "-c user.name=t -c user.email=t@t commit -m source":
            self.call("git", "-C", "repository", *words.split())
        return f"file://{self.folder}/repository"

    def check_bake_and_walk(self, bake, walk):
        (self.folder / "room.pbt").unlink(missing_ok=True)
        self.call(*bake, "room.map", "room.pbt")
        self.assertRegex(self.call(*walk, "room.pbt", *ACROSS), r"^ok, cost 6\.828: .* 4,0\r?\n$")

    def build_game(self, *options):
        """Builds tests/packaging/game, and checks its programs and when its table is baked."""
        game = Path(tempfile.mkdtemp(prefix="my game ", dir=self.folder))
        shutil.copytree(HERE / "game", game, dirs_exist_ok=True)
        shutil.copy(WALK_SOURCE, game)
        (game / "assets").mkdir()
        level, links = game / "assets/town square.map", game / "assets/links.csv"
        level.write_text(ROOM)
        links.write_text("from_x,from_y,to_x,to_y,cost\n0,0,4,0,2\n")
        built = game / "build"
        table = built / "tables/level.pbt"
        self.call("cmake", "-S", game, "-B", built, *options)

        def bakes():
            before = table.exists() and table.stat().st_mtime_ns
            self.call("cmake", "--build", built, "-j", os.cpu_count())
            time.sleep(0.02)  # the next edit must be later by the file system's clock
            return table.stat().st_mtime_ns != before

        self.assertTrue(bakes())
        for linkage in "", "-static":
            self.check_bake_and_walk([built / f"bake{linkage}"], [built / f"walk{linkage}"])
        self.assertIn("cost 2.000", self.call(built / "walk", table, *ACROSS))
        self.assertFalse(bakes())
        links.write_text("from_x,from_y,to_x,to_y,cost\n0,0,4,0,9\n")
        self.assertTrue(bakes())
        self.assertIn("cost 6.828", self.call(built / "walk", table, *ACROSS))
        level.write_text(ROOM.replace("@", "."))
        self.assertTrue(bakes())
        self.assertIn("cost 4.000", self.call(built / "walk", table, *ACROSS))
        self.assertFalse(bakes())
        return built
