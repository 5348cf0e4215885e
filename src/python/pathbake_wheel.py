"""Makes a wheel that carries its libraries, from a libpathbake.so that was built on Debian.

    python3 src/python/pathbake_wheel.py build/libpathbake.so dist

Each library gets a name of its own, so that it can't be mistaken for another package's copy.
"""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from hashlib import sha256
from pathlib import Path

from pathbake_build import NAME, package_files, write_wheel

# What the manylinux standard lets a wheel expect of the system.
SYSTEM = {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}
# Those whose licences let a program of any licence carry them. Read a new one's before adding it.
PERMISSIVE = {"libLerc", "libRecast", "libdeflate", "libexpat", "libhwloc", "libjansson", "libjpeg",
              "liblzma", "libpng16", "libsharpyuv", "libtiff", "libwebp", "libyaml-0", "libz",
              "libzstd", "libcap"}
REPLACEABLE = {"libcsv", "libudev", "libgomp"}  # LGPL, or GPL with the runtime exception
# libtiff links with this, which is under the GPL, for a fax format that pathbake refuses.
LEFT_OUT = "libjbig"

NOTICE = """\
The files in pathbake/libraries are Debian's builds of these packages, with only their names
changed. Each is loaded as a file of its own, and may be replaced.
`apt-get source PACKAGE=VERSION`, or https://snapshot.debian.org, gives their sources.
The file named for libjbig has none of that library: its functions are empty.
This software is based in part on the work of the Independent JPEG Group.

"""


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def stem(soname: str) -> str:
    return soname.split(".so")[0]


def libraries_of(library: Path) -> dict[str, Path]:
    """All that it loads, directly or not, by the names that it asks for."""
    listed = re.findall(r"(\S+) => (/.*) \(", run("ldd", library))
    found = {name: Path(path) for name, path in listed if stem(name) not in SYSTEM}
    unknown = {stem(name) for name in found} - PERMISSIVE - REPLACEABLE - {LEFT_OUT}
    if unknown:
        raise SystemExit(f"check the licence of {', '.join(sorted(unknown))}, and list it in "
                         f"{__file__}")
    return found


def write_empty_jbig(tiff: Path, target: Path) -> None:
    """The loader wants each function that libtiff names, though none is ever called."""
    names = re.findall(r"\bjbg_\w+", run("nm", "--dynamic", "--undefined-only", tiff))
    source = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names)
    subprocess.run(["cc", "-shared", "-fPIC", "-nostdlib", "-s", "-x", "c", "-", "-o", target],
                   input=source, text=True, check=True)


def licences_of(libraries: dict[str, Path]) -> dict[str, bytes]:
    files, notice = {}, NOTICE
    for name, path in sorted(libraries.items()):
        if stem(name) == LEFT_OUT:
            continue
        package = run("dpkg-query", "--search", f"*/{path.parent.name}/{name}").split(": ")[0]
        source = run("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}",
                     package)
        notice += f"{name}: {source}\n"
        text = Path("/usr/share/doc", package.split(":")[0], "copyright").read_bytes()
        files[f"{stem(name)}.txt"] = text
        for common in set(re.findall(rb"/usr/share/common-licenses/[\w.+-]*\w", text)):
            if (full := Path(common.decode())).exists():
                files[f"common-licenses/{full.name}"] = full.read_bytes()
    return dict(sorted({**files, "README.txt": notice.encode()}.items()))


def gather(library: Path, libraries: dict[str, Path], folder: Path) -> list[Path]:
    """Copies them all into the package's folder, and points each at the others there."""
    (folder / "libraries").mkdir(parents=True)
    marks = {name: sha256(path.read_bytes()).hexdigest() for name, path in libraries.items()}
    renamed = {name: name.replace(".so", f"-{mark[:8]}.so", 1) for name, mark in marks.items()}
    copies = [folder / "libpathbake.so"]
    run("strip", "--strip-unneeded", library, "-o", copies[0])
    for name, path in sorted(libraries.items()):
        copies.append(folder / "libraries" / renamed[name])
        if stem(name) == LEFT_OUT:
            write_empty_jbig(next(path for name, path in libraries.items()
                                  if stem(name) == "libtiff"), copies[-1])
        else:
            shutil.copyfile(path, copies[-1])
        run("patchelf", "--set-soname", renamed[name], copies[-1])
    for copy in copies:
        for name in sorted(renamed.keys() & run("patchelf", "--print-needed", copy).split()):
            run("patchelf", "--replace-needed", name, renamed[name], copy)
        run("patchelf", "--force-rpath", "--set-rpath",
            "$ORIGIN/libraries" if copy == copies[0] else "$ORIGIN", copy)
    return copies


def make_wheel(library: Path, output: Path) -> Path:
    libraries = libraries_of(library)
    with tempfile.TemporaryDirectory(prefix="pathbake-wheel-") as folder:
        copies = gather(library, libraries, Path(folder, "pathbake"))
        glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", run("readelf", "-V", *copies))))
        files = {str(copy.relative_to(folder)): copy.read_bytes() for copy in copies}
    licences = {f"{NAME}.dist-info/licenses/{name}": text
                for name, text in licences_of(libraries).items()}
    output.mkdir(parents=True, exist_ok=True)
    return output / write_wheel(str(output), {**package_files(), **files, **licences},
                                f"py3-none-manylinux_2_{glibc}_{platform.machine()}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    print(make_wheel(Path(sys.argv[1]), Path(sys.argv[2])))
