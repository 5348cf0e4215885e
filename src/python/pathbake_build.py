"""The PEP 517 backend that builds the wheel: CMake's shared library, and the package beside it.

It needs only the standard library, so pip has nothing to download, even for an isolated build.
CMAKE_ARGS adds to the options that CMake is configured with.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "src/python/pathbake"
SOURCES = ("CMakeLists.txt", "README.md", "pyproject.toml", "bench", "cmake", "docs", "examples",
           "include", "kernels", "src")
VERSION = re.findall(r'define PB_VERSION "(.*)"',
                     (ROOT / "include/pathbake/status.h").read_text("utf-8"))[0]
NAME = f"pathbake-{VERSION}"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())  # ctypes suits any Python 3
METADATA = f"""\
Metadata-Version: 2.2
Name: pathbake
Version: {VERSION}
Summary: Exact shortest paths in bulk, on grids, hexes and graphs
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: pathbake\nRoot-Is-Purelib: false\nTag: {}\n"


def compile_library() -> bytes:
    if not shutil.which("cmake"):
        raise SystemExit("pathbake needs CMake and a C compiler; see docs/installing.md")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    with tempfile.TemporaryDirectory(prefix="pathbake-build-") as folder:
        subprocess.run(["cmake", "-S", str(ROOT), "-B", folder, "-DPATHBAKE_INSTALL=OFF",
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        subprocess.run(["cmake", "--build", folder, "--target", "pathbake-shared", "-j", jobs],
                       check=True)
        return Path(folder, "libpathbake.so").read_bytes()


def package_files() -> dict[str, bytes]:
    return {f"pathbake/{path.name}": path.read_bytes()
            for path in [*sorted(PACKAGE.glob("*.py")), PACKAGE / "py.typed"]}


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder: str, files: dict[str, bytes], tag: str = TAG) -> str:
    info, name = f"{NAME}.dist-info", f"{NAME}-{tag}.whl"
    files = {**files, f"{info}/METADATA": METADATA.encode(),
             f"{info}/WHEEL": WHEEL.format(tag).encode()}
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, content in {**files, f"{info}/RECORD": record.encode()}.items():
            entry = zipfile.ZipInfo(path)  # with a fixed date
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    """Lets pip find that NumPy is missing before anything is compiled."""
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(METADATA)
    (info / "WHEEL").write_text(WHEEL.format(TAG))
    return info.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    return write_wheel(wheel_directory,
                       {**package_files(), "pathbake/libpathbake.so": compile_library()})


def build_editable(wheel_directory: str, config_settings: object = None,
                   metadata_directory: str | None = None) -> str:
    """Edits to the Python take effect at once; the library is compiled into the checkout."""
    library = PACKAGE / "libpathbake.so"
    content = compile_library()
    library.unlink(missing_ok=True)  # a running interpreter may have the old one mapped
    library.write_bytes(content)
    return write_wheel(wheel_directory, {"pathbake.pth": os.fsencode(PACKAGE.parent) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    def wanted(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        built = entry.name.endswith(("__pycache__", ".so", "/node_modules", "/js/dist"))
        return None if built else entry

    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for source in SOURCES:
            archive.add(ROOT / source, f"{NAME}/{source}", filter=wanted)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"
