"""The Python package, installed offline into a virtual environment."""

from common import MAPS, PackagingTest

USE = f"""
import importlib.metadata, pathlib, sys, pathbake
package = pathlib.Path(pathbake.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists()
assert importlib.metadata.version("pathbake") == pathbake.__version__
print(pathbake.bake(pathbake.Map.read("room.map")).path((0, 0), (4, 0)).cost)
print(pathbake.Map.read({str(MAPS / "hills.csv")!r}).shape)
"""


class Pip(PackagingTest):
    def test_install_by_git_url_in_an_isolated_build(self):
        self.call("/usr/bin/python3", "-m", "venv", "--system-site-packages", "--without-pip",
                  "env")
        launcher = self.reusing_launcher()
        pip = ["env/bin/python", "-m", "pip", "--isolated"]
        self.call(*pip, "install", "--no-index", "--no-cache-dir",
                  f"git+{self.source_repository()}",
                  env={"CMAKE_ARGS": f"-G Ninja -DCMAKE_C_COMPILER_LAUNCHER='{launcher}'"})
        self.assertRegex(self.call("env/bin/python", "-I", "-c", USE, env={"PATHBAKE_LIBRARY": ""}),
                         r"^6\.828\d+\n\(30, 40\)\n$")
        self.call(*pip, "uninstall", "--yes", "pathbake")
        self.assertEqual(list(self.folder.glob("env/**/pathbake*")), [])
