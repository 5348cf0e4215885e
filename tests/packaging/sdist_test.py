"""The source distribution has the metadata that its specification asks for."""

import email
import runpy
import tarfile

from harness import ROOT, CommandTest


class Sdist(CommandTest):
    def test_its_metadata_is_of_version_2_2_or_later(self):
        name = runpy.run_path(ROOT / "src/python/pathbake_build.py")["build_sdist"](self.folder)
        with tarfile.open(self.folder / name) as archive:
            info = archive.extractfile(name.replace(".tar.gz", "/PKG-INFO"))
            version = email.message_from_binary_file(info)["Metadata-Version"]
        self.assertGreaterEqual([*map(int, version.split("."))], [2, 2])
