"""The wheel that carries its libraries, installed where there is no compiler."""

import re
import zipfile
from pathlib import Path

from common import BUILD, MAPS, ROOT, PackagingTest

USE = f"""
import pathbake
with open("/proc/self/maps") as loaded:
    print(*(line.split()[-1] for line in loaded if ".so" in line))
pathbake.Map.read({str(MAPS / "hills.csv")!r}).write("hills.tif")
assert pathbake.Map.read("hills.tif").shape == (30, 40)
table = pathbake.bake(pathbake.Map.read("room.map"), engine=pathbake.Engine(threads=3))
assert round(table.path((0, 0), (4, 0)).cost, 3) == 6.828
"""
NUMPY_ALONE = """
import numpy
print(open("/proc/self/maps").read())
"""


class Wheel(PackagingTest):
    def test_it_needs_only_numpy_and_the_c_libraries(self):
        wheel = self.call("/usr/bin/python3", "-B", ROOT / "src/python/pathbake_wheel.py",
                          BUILD / "libpathbake.so", "dist").strip()
        self.assertRegex(wheel, r"py3-none-manylinux_2_\d+_\w+\.whl$")
        self.call("/usr/bin/python3", "-m", "venv", "--without-pip", "env")
        bare = {"PATH": "/nowhere", "PATHBAKE_LIBRARY": "", "LD_LIBRARY_PATH": ""}
        self.call("/usr/bin/python3", "-m", "pip", "--isolated", "--python", "env/bin/python",
                  "install", "--no-index", "--no-deps", "--no-compile", wheel, env=bare)
        packages = next(self.folder.glob("env/lib/*/site-packages"))
        numpy = self.call("/usr/bin/python3", "-c", "import numpy; print(numpy.__path__[0])")
        (packages / "numpy").symlink_to(numpy.strip())

        before = self.call("env/bin/python", "-I", "-c", NUMPY_ALONE, env=bare)
        loaded = set(self.call("env/bin/python", "-I", "-c", USE, env=bare).split())
        outside = {Path(path).name.split(".")[0] for path in loaded
                   if not path.startswith(str(packages)) and path not in before
                   and "lib-dynload" not in path}
        self.assertLessEqual(outside, {"libstdc++", "libgcc_s", "libffi"})

        with zipfile.ZipFile(self.folder / wheel) as archive:
            names = "\n".join(archive.namelist())
            for path, library in re.findall(r"(pathbake/libraries/(.*)-\w+\.so.*)", names):
                if library == "libjbig":  # whose code is under the GPL, and must stay out
                    self.assertNotIn(b"JBIG-KIT", archive.read(path))
                else:
                    self.assertIn(f"licenses/{library}.txt", names)
