"""The two-file runtime on each platform, and the command on Windows, against this build."""

import json
import os
import platform
import shutil
import unittest

from common import BUILD, HERE, MAPS, ROOT, STRICT, WALK_SOURCE, PackagingTest
from harness import BINARY, SAMPLES

WINDOWS_BUILD = ROOT / "build-windows"
MINGW = "x86_64-w64-mingw32-gcc"
WINE = {"WINEPREFIX": str(WINDOWS_BUILD / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}  # no add-ons or menu entries
needs_wine = unittest.skipUnless(platform.machine() == "x86_64", "Wine needs an x86 CPU")


def setUpModule():
    WINDOWS_BUILD.mkdir(exist_ok=True)
    os.environ.update(WINE)


class DropIn(PackagingTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for suffix in "c", "h":
            shutil.copy(BUILD / f"pathbake_runtime.{suffix}", cls.folder)
        (cls.folder / "walk.c").write_text(
            WALK_SOURCE.read_text().replace("<pathbake/runtime.h>", '"pathbake_runtime.h"'))
        cls.trips = []
        for index, (source, _, options) in enumerate(SAMPLES[1:5]):
            table = f"tablé{index}.pbt" if index else "table.pbt"
            cls.call(BINARY, "bake", source, "-o", table, *options)
            queries = SAMPLES[1 + index][1].read_text().splitlines()
            cls.trips += [[table, *query.split(",")[:4]] for query in queries[1:3]]

    def check(self, program, trips=None):
        for trip in trips or self.trips:
            answer = json.loads(self.call(BINARY, "path", trip[0], "--json", "--from",
                                          ",".join(trip[1:3]), "--to", ",".join(trip[3:])))
            steps = "".join(f" {x},{y}" for x, y in answer["path"][1:])
            self.assertEqual(self.call(*program, *trip).strip(),
                             f"ok, cost {answer['cost']:.3f}:{steps}")
        self.assertIn("absent.pbt: cannot open",
                      self.call(*program, "absent.pbt", 0, 0, 0, 0, status=2))

    def compile(self, *words):
        self.call(*words, *STRICT, "pathbake_runtime.c", "walk.c", "-lm")

    def test_c(self):
        self.compile("cc", "-std=c11", "-pedantic", "-o", "walk")
        self.check(["./walk"])

    def test_cpp(self):
        self.compile("c++", "-std=c++17", "-o", "walk")
        self.check(["./walk"])
        self.call("clang++", "-x", "c++", "-std=c++17", *STRICT, "-fsyntax-only",
                  "pathbake_runtime.c")

    def test_webassembly(self):
        self.compile("clang", "--target=wasm32-wasi", "-o", "walk.wasm")
        self.check(["node", "--experimental-wasi-unstable-preview1", "--no-warnings",
                    HERE / "run_wasi.mjs", "walk.wasm"])

    @needs_wine
    def test_windows(self):
        self.compile(MINGW, "-o", "walk.exe")
        # The example has no manifest, so its arguments are not UTF-8.
        self.check(["wine", "walk.exe"], self.trips[:2])


@needs_wine
class Windows(PackagingTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call("cmake", "-S", ROOT, "-B", WINDOWS_BUILD, "-G", "Ninja", "--toolchain",
                 ROOT / "cmake/mingw-w64.cmake", "-DCMAKE_BUILD_TYPE=None", "-DPATHBAKE_WERROR=ON")
        cls.call("cmake", "--build", WINDOWS_BUILD, "-j", os.cpu_count(),
                 "--target", "pathbake-products")
        cls.call("cmake", "--install", WINDOWS_BUILD, "--prefix", "windows")
        cls.command = "windows/bin/pathbake.exe"

    def check_same_output(self, suffix, *words):
        self.call(BINARY, *words, "-o", f"linux.{suffix}")
        self.call("wine", self.command, *words, "-o", f"windows.{suffix}", "--threads", 3)
        self.assert_same_file(f"linux.{suffix}", f"windows.{suffix}")

    def test_tables_and_answers_are_the_same_bytes(self):
        for source, queries, options in SAMPLES[2:]:
            self.check_same_output("pbt", "bake", source, *options)
            self.check_same_output("csv", "solve", "windows.pbt", queries, "--check", "--paths")

    def test_other_work_is_the_same_bytes(self):
        town = MAPS / "town.map"
        self.check_same_output("csv", "solve", town, f"{town}.scen", "--check", "--algo", "jps")
        self.check_same_output("csv", "solve", *SAMPLES[3][:2], "--check", "--algo", "bhpa")
        self.check_same_output("npy", "flood", town, "--to", "0,0")
        self.check_same_output("csv", "matrix", MAPS / "roads.gr")
        self.check_same_output("csv", "field", town, "--sources", MAPS / "town-sources.csv")
        self.check_same_output("map", "generate", "village", "--size", "120x90")
        self.check_same_output("mesh", "mesh", "linux.map", "--radius", 0.3)
        self.check_same_output("csv", "simulate", "flock", town, "--to", "0,0", "--ticks", 20)

    def test_paths_are_unicode_and_stdout_is_binary(self):
        (self.folder / "地図 é").mkdir()
        shutil.copy(self.folder / "room.map", self.folder / "地図 é/部屋.map")
        self.call("wine", self.command, "bake", "地図 é\\部屋.map", "-o", "地図 é\\表.pbt")
        self.assertEqual(sorted(os.listdir(self.folder / "地図 é")), ["表.pbt", "部屋.map"])
        words = ["info", "地図 é/表.pbt", "--json"]
        self.assertEqual(self.call("wine", self.command, *words), self.call(BINARY, *words))

    def test_failures_are_explained_and_leave_nothing(self):
        before = set(self.folder.iterdir())
        for words, message in [("bake absent.map -o t.pbt", "absent.map: cannot open"),
                               ("bake room.map -o absent/t.pbt", "t.pbt: cannot write"),
                               ("bake room.map -o .\\ROOM.map", "would overwrite the input"),
                               ("draw room.map -o t.png", "built without libpng")]:
            self.assertIn(message, self.call("wine", self.command, *words.split(), status=2))
        self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_program_links_with_the_dlls(self):
        exports = self.call("x86_64-w64-mingw32-objdump", "-p", "windows/bin/libpathbake.dll")
        self.assertNotIn("pb_set_error", exports)
        for program, source, name in (("bake", HERE / "game/bake.c", "pathbake"),
                                      ("walk", WALK_SOURCE, "pathbake-runtime")):
            self.call(MINGW, source, "-Iwindows/include", f"windows/lib/lib{name}.dll.a",
                      "-o", f"windows/bin/{program}.exe")
        self.check_bake_and_walk(["wine", "windows/bin/bake.exe"], ["wine", "windows/bin/walk.exe"])
