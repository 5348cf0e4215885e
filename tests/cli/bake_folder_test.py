"""Baking many maps into a folder."""

import os
import shutil

from harness import MAPS, CommandTest

SOURCES = ["town.map", "hills.csv", "roads.gr", "marsh.map"]


class Folders(CommandTest):
    def setUp(self):
        super().setUp()
        for name in SOURCES:
            shutil.copy(MAPS / name, self.folder)

    def counts(self, *words, **options):
        report = self.json("bake", *words, "-o", "out/", **options)
        return report["baked"], report["skipped"], report["failed"]

    def test_tables_are_those_of_single_bakes_at_any_thread_count(self):
        self.call("mesh", self.grid(), "-o", "floor.mesh")
        sources = [*SOURCES, "floor.mesh"]
        expected = {name: self.read(self.bake(name)) for name in sources}
        for more in (["--threads=1"], ["--threads=3"], ["--threads=8", "--max-memory=40M"]):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.assertEqual(self.counts(*sources, *more), (5, 0, 0))
            self.assertEqual(len(os.listdir(self.folder / "out")), 5)
            for name, table in expected.items():
                self.assertEqual(self.read(f"out/{name.split('.')[0]}.pbt"), table, name)

    def test_only_a_table_that_is_up_to_date_is_skipped(self):
        maps = [self.grid(), "marsh.map"]
        links = ["--links", self.write("l.csv", "from_x,from_y,to_x,to_y,cost", "0,0,6,0,2")]
        for options in ([], ["--optimize=speed"], ["--method=cuts"],
                        ["--for=costs", "--method=cuts"],
                        ["--for=costs", "--method=cuts", "--max-size=400K"], ["--method=corners"],
                        ["--moves=4"]):
            self.assertEqual(self.counts(*maps, *options), (2, 0, 0), options)
            self.assertEqual(self.counts(*maps, *options), (0, 2, 0), options)
        self.assertEqual(self.counts(maps[0], *links), (1, 0, 0))
        self.write("l.csv", "from_x,from_y,to_x,to_y,cost", "0,0,6,0,3")
        self.assertEqual(self.counts(maps[0], *links), (1, 0, 0))
        os.utime(self.folder / maps[0])
        self.assertEqual(self.counts(maps[0], *links), (0, 1, 0))
        table = bytearray(self.read("out/room.pbt"))
        table[len(table) // 2] ^= 1
        (self.folder / "out/room.pbt").write_bytes(table)
        self.assertEqual(self.counts(maps[0], *links), (1, 0, 0))

    def test_a_bad_map_stops_no_other(self):
        bad = [self.write("bad.map", "type octile"), self.grid(["@@"], "walls.map"), "missing.map"]
        result = self.call("bake", *bad, "marsh.map", "-o", "out/", status=2)
        self.assertEqual([line.split(":")[1].strip() for line in result.stderr.splitlines()],
                         [*bad, "3 of 4 maps could not be baked"])
        self.assertEqual(os.listdir(self.folder / "out"), ["marsh.pbt"])
        self.assertEqual(self.counts("roads.gr", "marsh.map", "--moves=4", status=2), (1, 0, 1))

    def test_refusals(self):
        self.refused(["bake", "town.map", "marsh.map", "-o", "t.pbt"], "FOLDER/")
        self.refused(["bake", "town.map", self.write("Town.csv", "1"), "-o", "out/"], "both")
        self.refused(["bake", "town.map", "-o", "no/such/"], "no/such")
        self.refused(["bake", "town.map", "-o", "out/", "--shard=0/2"], "--shard")
        self.assertNotIn("out", self.listing())
