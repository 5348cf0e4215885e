"""The two drop-in pairs on each platform, and the command on Windows, against this build."""

import base64
import json
import math
import os
import platform
import re
import shutil
import struct
import unittest
import zlib

from common import ACROSS, BUILD, HERE, MAPS, ROOT, STRICT, WALK_SOURCE, PackagingTest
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
    pair = "pathbake_runtime"
    programs = {"walk": WALK_SOURCE, "route": HERE / "game/route.c"}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for suffix in "c", "h":
            shutil.copy(BUILD / f"{cls.pair}.{suffix}", cls.folder)
        for name, source in cls.programs.items():
            (cls.folder / f"{name}.c").write_text(
                re.sub("<pathbake/.*>", f'"{cls.pair}.h"', source.read_text()))
        cls.call(BINARY, "mesh", "room.map", "-o", "room.mesh")
        cls.call(BINARY, "bake", "room.mesh", "-o", "mesh.pbt")
        cls.trips = []
        for index, (source, _, options) in enumerate(SAMPLES[1:5]):
            table = f"tablé{index}.pbt" if index else "table.pbt"
            cls.call(BINARY, "bake", source, "-o", table, *options)
            queries = SAMPLES[1 + index][1].read_text().splitlines()
            cls.trips += [[table, *query.split(",")[:4]] for query in queries[1:3]]

    def check(self, compiler, runner=(), suffix="", trips=None):
        self.call(*compiler, *STRICT, "-c", f"{self.pair}.c")
        for name in self.programs:
            self.call(*compiler, f"{name}.c", f"{self.pair}.o", "-lm", "-o", name + suffix)
        walk, route = [*runner, f"./walk{suffix}"], [*runner, f"./route{suffix}"]
        for trip in trips or self.trips:
            answer = json.loads(self.call(BINARY, "path", trip[0], "--json", "--from",
                                          ",".join(trip[1:3]), "--to", ",".join(trip[3:])))
            steps = "".join(f" {x},{y}" for x, y in answer["path"][1:])
            self.assertEqual(self.call(*walk, *trip).strip(),
                             f"ok, cost {answer['cost']:.3f}:{steps}")
        self.assertIn("absent.pbt: cannot open", self.call(*walk, "absent.pbt", *ACROSS, status=2))
        # To the wall's corner, along its end, and back up.
        self.assertEqual(self.call(*route, "mesh.pbt", 0.5, 0.5, 4.5, 0.5).strip(),
                         f"ok, cost {2 * math.hypot(1.5, 1.5) + 1:.6f}")

    def test_c(self):
        for compiler in "cc", "clang":
            self.check([compiler, "-std=c11", "-pedantic", "-Wvla"])

    def test_without_gnu_extensions(self):
        self.check(["tcc"])
        # tcc knows some, so look at what a compiler that knows none would be given.
        text = "".join((self.folder / f"{self.pair}.{suffix}").read_text() for suffix in "hc")
        (self.folder / "bare.c").write_text(re.sub(r"(?m)^# *include.*", "", text))
        seen = self.call("cc", "-E", "-P", "-undef", "-D_WIN32", "-D_MSC_VER=1930", "bare.c")
        self.assertIn("pb_table_path", seen)
        self.assertEqual(re.findall(r"\b(?:__[a-z]\w*|typeof|asm|_Atomic)\b", seen), [])

    def test_only_the_second_has_live_maps_and_neither_has_threads(self):
        text = (self.folder / f"{self.pair}.c").read_text()
        self.assertEqual("pb_live" in text or "pb_jps" in text, self.pair == "pathbake_live")
        self.assertNotRegex(text, r"pthread|threads\.h|pragma omp")

    def test_macos_on_arm(self):
        self.call("zig", "cc", "-target", "aarch64-macos", "-std=c11", *STRICT,
                  "-fno-sanitize=undefined", "-c", f"{self.pair}.c", "-o", "macos.o",
                  env={"ZIG_GLOBAL_CACHE_DIR": str(self.folder / "zig")})
        self.assertIn("Mach-O 64-bit arm64", self.call("file", "macos.o"))

    def test_every_declared_function_links_as_the_user_says(self):
        header = (self.folder / f"{self.pair}.h").read_text()
        names = re.findall(r"^PB_API [^(]*?(\w+)\(", header, re.MULTILINE)
        self.assertIn("pb_mesh_table_path", names)
        (self.folder / "all.c").write_text(
            f'#include "{self.pair}.h"\ntypedef void (*any)(void);\n'
            f"any all[] = {{{', '.join('(any)' + name for name in names)}}};\n"
            "int main(void) { return 0; }\n")
        self.call("cc", '-DPB_API=__attribute__((weak))', "all.c", f"{self.pair}.c", "-lm",
                  "-o", "all")
        self.assertLessEqual(set(names), set(re.findall(r" W (\w+)", self.call("nm", "all"))))

    def test_cpp(self):
        self.check(["c++", "-std=c++17"])
        self.call("clang++", "-x", "c++", "-std=c++17", *STRICT, "-fsyntax-only", f"{self.pair}.c")

    def test_webassembly(self):
        self.check(["clang", "--target=wasm32-wasi"],
                   ["node", "--experimental-wasi-unstable-preview1", "--no-warnings",
                    HERE / "run_wasi.mjs"], ".wasm")

    @needs_wine
    def test_windows(self):
        # The example has no manifest, so its arguments are not UTF-8.
        self.check([MINGW], ["wine"], ".exe", self.trips[:2])


class LiveDropIn(DropIn):
    """The second pair does all that the first does, and plays as the library does."""

    pair = "pathbake_live"
    programs = {**DropIn.programs, "play": HERE / "game/play.c"}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call("cc", HERE / "game/play.c", "-I", ROOT / "include", "-L", BUILD, "-lpathbake",
                 f"-Wl,-rpath,{BUILD}", "-o", "library")
        cls.games = {}
        for method, terrain in ("moves", "S=3,W=8"), ("corners", "W=1"), ("cuts", "S=3"):
            cls.call(BINARY, "bake", MAPS / "marsh.map", "--terrain", terrain, "--method", method,
                     "-o", f"{method}.pbt")
            cls.games[f"{method}.pbt"] = cls.call("./library", f"{method}.pbt").strip()

    def check(self, compiler, runner=(), suffix="", trips=None):
        super().check(compiler, runner, suffix, self.trips[:1])
        for table, expected in self.games.items():
            self.assertEqual(self.call(*runner, f"./play{suffix}", table).strip(), expected)


@needs_wine
@unittest.skipIf(os.environ.get("PATHBAKE_BRIEF"), "the Windows command takes minutes to build")
class Windows(PackagingTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call(ROOT / "cmake/windows-libraries.sh", ROOT / "build-windows-libraries")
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

    def test_shards_from_both_systems_merge(self):
        marsh = MAPS / "marsh.map"
        self.call(BINARY, "bake", marsh, "-o", "whole.pbt")
        self.call(BINARY, "bake", marsh, "--shard", "0/2", "-o", "0.pbs")
        self.call("wine", self.command, "bake", marsh, "--shard", "1/2", "-o", "1.pbs")
        self.call("wine", self.command, "merge", "0.pbs", "1.pbs", "-o", "merged.pbt")
        self.assert_same_file("whole.pbt", "merged.pbt")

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

    def test_every_library_reads_its_format(self):
        tiles = struct.pack("<6I", 0, 1, 0, 0, 0, 0)
        stored = b"\x28\xb5\x2f\xfd\x20\x18" + (24 << 3 | 1).to_bytes(3, "little") + tiles
        self.call("wine", self.command, "convert", "room.map", "-o", "room.png")
        files = {
            f"{method}.tmx": '<map orientation="orthogonal" width="3" height="2" tilewidth="8" '
            'tileheight="8"><tileset firstgid="1" name="t"/><layer name="a" width="3" height="2">'
            f'<data encoding="base64" compression="{method}">{base64.b64encode(packed).decode()}'
            '</data></layer></map>'
            for method, packed in [("zlib", zlib.compress(tiles)), ("zstd", stored)]}
        files["a.ldtk"] = json.dumps({"defs": {"layers": []}, "levels": [{
            "identifier": "L", "layerInstances": [{
                "__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 2,
                "intGridCsv": [0, 1, 0, 0, 0, 0]}]}]})
        files["a.yaml"] = ("image: room.png\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\n"
                           "occupied_thresh: 0.65\nfree_thresh: 0.196\n")
        for name, text in files.items():
            (self.folder / name).write_text(text)
        (self.folder / "wide.csv").write_text("# 地図 🗺\n1;0\n2,5;1\n", encoding="utf-16")
        for name in *files, "room.png", "wide.csv":
            self.check_same_output("pbt", "bake", name)

    def test_only_libcsv_is_a_dll_and_its_source_comes_along(self):
        imports = self.call("x86_64-w64-mingw32-objdump", "-p", self.command)
        self.assertEqual(re.findall(r"DLL Name: ((?:lib|zlib).*)", imports), ["libcsv.dll"])
        for name in "COPYING.LESSER", "libcsv.c":
            self.assertTrue(next(self.folder.glob(f"windows/**/licences/libcsv/{name}"), None))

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
                               ("bake room.map -o .\\ROOM.map", "would overwrite the input")]:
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
