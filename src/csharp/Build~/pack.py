#!/usr/bin/env python3
"""Builds the native libraries, and packs the C# with them: for Unity, and as a NuGet package."""

import argparse
import json
import os
import platform
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[1]
MANIFEST = json.loads((SOURCE / "package.json").read_text("utf-8"))
C_FLAGS = ["-std=c11", "-O2", "-ffp-contract=off", "-fvisibility=hidden", "-fPIC", "-shared", "-s",
           *shlex.split(os.environ.get("CFLAGS", ""))]


class Desktop(NamedTuple):
    zig_target: str
    library: str
    system: str  # this and the next two in Unity's words
    player: str
    cpu: str


# By .NET's names for them.
DESKTOPS = {
    "linux-x64": Desktop("x86_64-linux-gnu.2.17", "libpathbake_live.so", "Linux", "Linux64",
                         "x86_64"),
    "linux-arm64": Desktop("aarch64-linux-gnu.2.17", "libpathbake_live.so", "Linux", "", "ARM64"),
    "win-x64": Desktop("x86_64-windows-gnu", "pathbake_live.dll", "Windows", "Win64", "x86_64"),
    "osx-arm64": Desktop("aarch64-macos.11.0", "libpathbake_live.dylib", "OSX", "OSXUniversal",
                         "ARM64"),
    "osx-x64": Desktop("x86_64-macos.10.15", "libpathbake_live.dylib", "OSX", "OSXUniversal",
                       "x86_64"),
}
HOST = "-".join([{"Windows": "win", "Darwin": "osx"}.get(platform.system(), "linux"),
                 "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"])
# These players are built with the C source, as Native.cs expects.
FROM_SOURCE: dict[str, dict[str, str]] = {
    "Android: Android": {"CPU": "AnyCPU"}, "iPhone: iOS": {}, "WebGL: WebGL": {}}


def zig_for(desktop: Desktop) -> list[str]:
    # zig switches crc32 off even in a function that asks for SSE 4.2. No other code gets to use it.
    for_x86 = ["-mcrc32", str(SOURCE / "Build~/cpu_model.c")] if desktop.cpu == "x86_64" else []
    return ["zig", "cc", "-target", desktop.zig_target, *for_x86]


def compile_library(pair: Path, name: str, compiler: list[str], runtimes: Path) -> None:
    library = runtimes / name / "native" / DESKTOPS[name].library
    library.parent.mkdir(parents=True)
    exports = ["-DPB_API=__declspec(dllexport)"] if name.startswith("win") else []
    with tempfile.TemporaryDirectory() as scratch:  # linkers leave other files beside it
        built = Path(scratch, library.name)
        subprocess.run([*compiler, *C_FLAGS, *exports, pair / "pathbake_live.c", "-o", built,
                        "-lm"], check=True)
        shutil.copy(built, library)


def write_meta(asset: Path, package: Path, importer: str) -> None:
    """Unity ignores an asset of an immutable package that has none."""
    name = f"{MANIFEST['name']}/{asset.relative_to(package).as_posix()}"
    Path(f"{asset}.meta").write_text(
        f"fileFormatVersion: 2\nguid: {uuid.uuid5(uuid.NAMESPACE_URL, name).hex}\n{importer}")


def add_plugin(file: Path, folder: Path, package: Path,
               platforms: dict[str, dict[str, str]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    importer = "PluginImporter:\n  serializedVersion: 2\n  platformData:\n"
    for name in "Any: ", *platforms:
        settings = platforms.get(name, {})
        values = "".join(f"\n        {key}: {value}" for key, value in settings.items())
        importer += (f"  - first:\n      {name}\n    second:\n"
                     f"      enabled: {int(name in platforms)}\n"
                     f"      settings:{values or ' {}'}\n")
    write_meta(Path(shutil.copy(file, folder)), package, importer)


def pack_for_unity(pair: Path, runtimes: Path, package: Path) -> Path:
    shutil.copytree(SOURCE, package, ignore=shutil.ignore_patterns("Build~"))
    plugins = package / "Runtime/Plugins"
    for suffix in "c", "h":
        add_plugin(pair / f"pathbake_live.{suffix}", plugins / "Source", package, FROM_SOURCE)
    for name, desktop in DESKTOPS.items():
        if desktop.player and (runtimes / name).exists():
            add_plugin(runtimes / name / "native" / desktop.library, plugins / name, package, {
                "Editor: Editor": {"CPU": desktop.cpu, "DefaultValueInitialized": "true",
                                   "OS": desktop.system},
                f"Standalone: {desktop.player}": {"CPU": desktop.cpu}})
    for folder in plugins, *plugins.iterdir():
        write_meta(folder, package, "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n")
    packed = package.with_name(f"{MANIFEST['name']}-{MANIFEST['version']}.tgz")
    with tarfile.open(packed, "w:gz") as archive:
        archive.add(package, "package")
    return packed


def pack_for_nuget(runtimes: Path, scratch: Path) -> Path:
    subprocess.run(["dotnet", "pack", SOURCE / "Build~/Pathbake.csproj", "--nologo", "-v:q",
                    "--disable-build-servers", "--artifacts-path", scratch / "dotnet",
                    "-o", scratch, f"-p:Runtimes={runtimes}", f"-p:Version={MANIFEST['version']}",
                    f"-p:Description=\"{MANIFEST['description']}\""], check=True)
    return scratch / f"Pathbake.{MANIFEST['version']}.nupkg"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", type=Path, help="the folder that has pathbake_live.c and .h")
    parser.add_argument("output", type=Path, help="the folder for the two packages")
    parser.add_argument("--host", action="store_true",
                        help="only for this computer, with cc; by default, zig builds for "
                             + ", ".join(DESKTOPS))
    options = parser.parse_args()
    compilers = {HOST: ["cc"]} if options.host else {
        name: zig_for(desktop) for name, desktop in DESKTOPS.items()}
    options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        scratch = Path(folder)
        runtimes = scratch / "runtimes"
        for job in [pool.submit(compile_library, options.pair, name, compiler, runtimes)
                    for name, compiler in compilers.items()]:
            job.result()
        for packed in (pack_for_unity(options.pair, runtimes, scratch / "package"),
                       pack_for_nuget(runtimes, scratch)):
            print(shutil.copy(packed, options.output))


if __name__ == "__main__":
    main()
