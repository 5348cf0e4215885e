"""An installed tree, a .deb, and a copy that another project fetches."""

import re
import shlex

from common import BUILD, HERE, MAPS, ROOT, STRICT, WALK_SOURCE, PackagingTest


class Installed(PackagingTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.lib = next(cls.prefix.rglob("libpathbake.a")).parent
        cls.command = cls.prefix / "bin/pathbake"

    def flags(self, *words):
        return shlex.split(self.call("pkg-config", "--cflags", "--libs", *words,
                                     env={"PKG_CONFIG_LIBDIR": str(self.lib / "pkgconfig")}))

    def symbols(self, *words):
        listing = self.call("nm", "--defined-only", "--extern-only", "--format=posix", *words)
        return {line.split()[0] for line in listing.splitlines() if not line.endswith(":")}

    def test_libraries_export_the_api_and_nothing_else(self):
        headers = "".join(path.read_text() for path in self.prefix.glob("include/pathbake/*.h"))
        declared = set(re.findall(r"^PB_API [^(;]*?(\w+)\(", headers, re.MULTILINE))
        self.assertEqual(self.symbols("-D", self.lib / "libpathbake.so"), declared)
        self.assertLess(self.symbols("-D", self.lib / "libpathbake-runtime.so"), declared)
        for name in "libpathbake", "libpathbake-runtime":
            # C++ mangles our own types, and emits the inline members of Recast's context.
            strays = {s for s in self.symbols(self.lib / f"{name}.a")
                      if not re.match(r"pb_|_Z[A-Z]+\d+(pb_|rcContext)", s)}
            self.assertEqual(strays, set())
            self.assertRegex(self.call("objdump", "-p", self.lib / f"{name}.so"),
                             rf"SONAME +{name}\.so\.\d+\n")

    def test_each_header_compiles_alone_as_c_and_cpp(self):
        headers = sorted(self.prefix.glob("include/pathbake/*.h"))
        for language, standard in ("c", "c99"), ("c++", "c++11"):
            self.call("cc", "-x", language, f"-std={standard}", "-pedantic", *STRICT,
                      "-fsyntax-only", "-I", self.prefix / "include", *headers)
        for header in headers:
            if re.search("^PB_API", header.read_text(), re.MULTILINE):
                self.assertIn('extern "C"', header.read_text(), header.name)

    def test_pkg_config_links_shared_and_static(self):
        for options in [], ["--static"]:
            for program, source, name in (("bake", HERE / "game/bake.c", "pathbake"),
                                          ("walk", WALK_SOURCE, "pathbake-runtime")):
                flags = [f"-l:lib{name}.a" if options and flag == f"-l{name}" else flag
                         for flag in self.flags(*options, name)]
                self.call("cc", source, "-o", program, *flags)
                self.assertEqual(f"lib{name}.so" in self.call("ldd", program), not options)
            self.check_bake_and_walk(["./bake"], ["./walk"])

    def test_cmake_package(self):
        self.build_game("-G", "Unix Makefiles", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_no_text_names_the_build(self):
        for path in [*self.lib.rglob("*.cmake"), *self.lib.rglob("*.pc")]:
            for folder in ROOT, self.folder:
                self.assertNotIn(f"{folder}/", path.read_text(), path.name)

    def test_manual_and_completions_have_every_option(self):
        share = self.prefix / "share"
        page = self.call("sh", "-c", 'groff -k -man -Tutf8 -ww -P-cbou "$0" 2>&1',
                         share / "man/man1/pathbake.1")
        self.assertNotIn("warning:", page)
        bash = share / "bash-completion/completions/pathbake"
        zsh = share / "zsh/vendor-completions/_pathbake"
        fish = (share / "fish/vendor_completions.d/pathbake.fish").read_text()
        self.call("zsh", "-n", zsh)

        def offers(line):
            return self.call("bash", "-c", f'. "$0"; COMP_WORDS=(pathbake {line}); '
                             'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pathbake; '
                             'echo "${COMPREPLY[@]}"', bash).split()

        self.assertEqual(offers("bak"), ["bake"])
        self.assertEqual(offers("bake a.map --corners n"), ["never"])
        self.assertEqual(offers("bake a.map --isa = sc"), ["scalar"])
        for command in offers("''"):
            self.assertIn(f"pathbake {command} ", page)
            heads = re.findall(r"^  (?:-\w, )?(--[\w-]+(?:, --[\w-]+)*)",
                               self.call(self.command, command, "-h"), re.MULTILINE)
            options = re.findall(r"--([\w-]+)", " ".join(heads))
            self.assertEqual(offers(f"{command} --"), [f"--{name}" for name in options])
            for name in options:
                self.assertIn(f"--{name}", page)
                self.assertIn(f"--{name}", zsh.read_text())
                self.assertIn(f"from {command}' -l {name} ", fish)


class Debian(PackagingTest):
    def test_unpacked_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake")
        package = next(self.folder.glob("pathbake_*.deb"))
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        for name in "libc6", "libgomp1", "libhwloc", "libcsv", "libpng", "libjansson", "libzstd":
            self.assertIn(name, depends)
        self.assertNotIn("mpi", depends)
        self.call("dpkg-deb", "--extract", package, "root")
        self.assertNotIn("rpath", next(self.folder.glob("root/**/pathbake.pc")).read_text())
        self.build_game("-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")


class Fetched(PackagingTest):
    def test_source_archive_by_git_url(self):
        built = self.build_game("-G", "Ninja", f"-DFETCH_FROM={self.source_repository()}",
                                f"-DCMAKE_C_COMPILER_LAUNCHER={self.reusing_launcher()}")
        self.assertNotRegex((built / "CMakeCache.txt").read_text(),
                            r"(?m)^(PATHBAKE_(TESTS|WERROR|SANITIZE)|CPACK_|CMAKE_INSTALL_LIBDIR)")
        self.assertNotRegex(self.call("ninja", "-C", built, "-t", "targets", "all"),
                            r"unit-tests|benchmarks|walk-table")
        self.call("cmake", "--install", built, "--prefix", "shipped")
        self.assertFalse((self.folder / "shipped").exists())

        command = built / "_deps/pathbake-build/pathbake"
        self.call(command, "solve", MAPS / "hills.csv", MAPS / "hills-queries.csv", "--check")

    def test_missing_libraries_are_named(self):
        complaint = self.call("cmake", "-S", ROOT, "-B", "bare", status=1,
                              env={"PKG_CONFIG_LIBDIR": str(self.folder), "PKG_CONFIG_PATH": ""})
        self.assertRegex(complaint, "apt-get install .*libpng-dev .*libzstd-dev")
