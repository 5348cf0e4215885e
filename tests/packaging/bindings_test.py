"""The C# and JavaScript packages: packed, installed in a clean folder, and tested there."""

import json
import re
import shutil
import tarfile
import zipfile

from common import BUILD, HERE, MAPS, ROOT, PackagingTest
from harness import BINARY, SAMPLES

STRUCT_CHECKS = """#include "pathbake_live.h"
#define SIZE(type, bytes) _Static_assert(sizeof(type) == bytes, #type)
#define OFFSET(type, field, at) _Static_assert(offsetof(type, field) == at, #type "." #field)
#define allocate allocator.allocate
#define release allocator.release
#define context allocator.context
"""


class Binding(PackagingTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.version = re.search(r"\d+\.\d+\.\d+", cls.call(BINARY, "--version"))[0]
        for index, method in (0, "corners"), (2, "moves"), (4, "cuts"), (5, "cuts"):
            source, queries, options = SAMPLES[index]
            cls.call(BINARY, "bake", source, "-o", f"{source.stem}.pbt", "--method", method,
                     *options)
            shutil.copy(queries, cls.folder)
        cls.call(BINARY, "bake", "room.map", "-o", "room.pbt")
        cls.call(BINARY, "bake", "room.map", "--moves", 4, "--turn-cost", 1, "-o", "turning.pbt")
        for name, arc in ("names", "Rome,Malmö"), ("ids", f"77,{2 ** 53 + 1}"):
            (cls.folder / f"{name}.csv").write_text(f"from,to,cost\n{arc},2\n", "utf-8")
            cls.call(BINARY, "bake", f"{name}.csv", "-o", f"{name}.pbt")
        cls.call("cc", HERE / "bake_keep.c", "-I", ROOT / "include", "-L", BUILD, "-lpathbake",
                 f"-Wl,-rpath,{BUILD}", "-o", "bake-keep")
        cls.call("./bake-keep", "keep.pbt")

    def check_example(self, source, language, printed):
        """It takes the detour that the command does, and the manual has the same lines."""
        detour = json.loads(self.call(BINARY, "path", "town.pbt", "--from", "109,101", "--to",
                                      "118,101", "--edit", MAPS / "town-edits.csv", "--json"))
        self.assertRegex(printed, rf"^9\n{detour['cost']:g}\b")
        page = (ROOT / "docs/bindings.md").read_text()
        quoted = re.search(rf"^```{language}\n(.*?)^```", page, re.M | re.S)[1]
        self.assertIn(" ".join(quoted.split()), " ".join(source.read_text().split()))


class CSharp(Binding):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.env = {"NUGET_PACKAGES": str(cls.folder / "nuget"),  # which holds no older build
                   # These halve the time of the builds.
                   "CFLAGS": "-O0", "DOTNET_TieredPGO": "0", "DOTNET_gcServer": "0",
                   "DOTNET_TC_CallCountThreshold": "FFFF"}
        cls.call(ROOT / "src/csharp/Build~/pack.py", BUILD, "packed", "--host", env=cls.env)
        with tarfile.open(cls.folder / f"packed/com.pathbake.runtime-{cls.version}.tgz") as archive:
            archive.extractall(cls.folder / "unity")
        cls.package = cls.folder / "unity/package"
        shutil.copytree(ROOT / "tests/csharp", cls.folder / "tests")
        shutil.copytree(cls.package / "Samples~", cls.folder / "tests/samples")
        cls.call("dotnet", "build", "tests", "--disable-build-servers", "-o", "bin",
                 "--source", cls.folder / "packed", env=cls.env)

    def run_tests(self, *words):
        return self.call("dotnet", "bin/Tests.dll", *words, env=self.env)

    def test_the_library(self):
        self.assertGreater(self.run_tests().count("ok "), 15)

    def test_the_example(self):
        self.check_example(self.package / "Samples~/Bridge/Bridge.cs", "csharp",
                           self.run_tests("example"))

    def test_its_structs_are_those_of_the_header(self):
        checks = self.run_tests("structs")
        self.assertIn("OFFSET(pb_answer, outcome, 12)", checks)
        (self.folder / "structs.c").write_text(STRUCT_CHECKS + checks)
        self.call("cc", "-fsyntax-only", "-I", self.package / "Runtime/Plugins/Source", "structs.c")

    def test_it_is_for_net_standard(self):
        with zipfile.ZipFile(self.folder / f"packed/Pathbake.{self.version}.nupkg") as archive:
            self.assertIn("lib/netstandard2.1/Pathbake.dll", archive.namelist())

    def test_unity_sees_every_asset(self):
        seen = {str(path) for path in self.package.rglob("*")
                if "~" not in str(path.relative_to(self.package))}
        metas = {name for name in seen if name.endswith(".meta")}
        self.assertEqual({f"{name}.meta" for name in seen - metas}, metas)
        guids = {re.search(r"^guid: ([0-9a-f]{32})$", (self.package / name).read_text(), re.M)[1]
                 for name in metas}
        self.assertEqual(len(guids), len(metas))
        for sample in json.loads((self.package / "package.json").read_text())["samples"]:
            self.assertTrue((self.package / sample["path"]).is_dir())


class JavaScript(Binding):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.source = ROOT / "src/js"
        cls.call("node", cls.source / "build.js", BUILD)
        npm = ["npm", "--offline", "--no-update-notifier", "--cache", "npm-cache"]
        cls.call(*npm, "pack", cls.source)
        (cls.folder / "package.json").write_text('{"type": "module"}')
        cls.call(*npm, "install", "--no-audit", f"./pathbake-{cls.version}.tgz")
        (cls.folder / "node_modules/playwright-core").symlink_to(
            cls.source / "node_modules/playwright-core")
        shutil.copytree(ROOT / "tests/js", cls.folder, dirs_exist_ok=True)

    def run_tests(self, name):
        printed = self.call("node", "--expose-gc", "--test-reporter=tap", f"{name}.test.mjs",
                            env={"CHROMIUM": shutil.which("chromium") or "chromium"})
        self.assertRegex(printed, "# pass [1-9]")

    def test_tables(self):
        self.run_tests("table")

    def test_live_maps(self):
        self.run_tests("live")

    def test_the_playground(self):
        self.run_tests("playground")

    def test_the_example(self):
        example = self.folder / "node_modules/pathbake/examples/bridge.js"
        self.check_example(example, "js", self.call("node", example))

    def test_typescript_finds_its_types(self):
        (self.folder / "game.ts").write_text(
            'import { LiveMap } from "pathbake";\n'
            "const cost: number = new LiveMap({ width: 2, height: 2 }).path(0, 3).cost;\n"
            "// @ts-expect-error\nnew LiveMap({ width: 2, height: 2, moves: 6 });\n")
        self.call(self.source / "node_modules/.bin/tsc", "--noEmit", "--strict", "--lib", "es2020",
                  "--module", "nodenext", "game.ts")

    def test_the_lock_file_names_no_registry(self):
        self.assertNotIn('"resolved"', (self.source / "package-lock.json").read_text())
