"""pathbake matrix: places, types, files and refusals."""

import struct

from harness import MAPS, CommandTest

DEPOT = ["E.@S",
         "..@@",
         "S..."]


class MatrixTest(CommandTest):
    def table(self, *words):
        self.call("matrix", *words, "-o", "m.csv")
        return self.read("m.csv").decode().split()

    def test_every_open_cell_row_by_row(self):
        name = self.grid([".@.", "..@"])
        self.assertEqual(self.table(name), ["0,inf,1,2", "inf,0,inf,inf", "1,inf,0,1", "2,inf,1,0"])
        report = self.json("matrix", name, "--dtype", "u16", "--scale", "10", "-o", "m.npy")
        self.assertEqual((report["rows"], report["columns"]), (4, 4))
        self.assertIn(b"'<u2'", self.read("m.npy"))
        self.assertEqual(struct.unpack("<4H", self.read("m.npy")[-8:]), (20, 65535, 10, 0))

    def test_symbols_pick_cells_row_by_row(self):
        self.assertEqual(self.table(self.grid(DEPOT), "--sources-symbol", "E",
                                    "--targets-symbol", "SE"), ["0,inf,2"])
        for name, phrase in (("room.map", "no cell has"), (MAPS / "hills.csv", "no symbols")):
            self.refused(["matrix", name, "--targets-symbol", "Q", "-o", "n.csv"], phrase)

    def test_repeats_are_kept_and_walls_reach_nothing(self):
        places = self.write("p.csv", "name,y,x", "a,2,3", "wall,0,2", "a,2,3", "b,2,0")
        words = [self.grid(DEPOT), "--sources", places, "--targets", places]
        self.assertEqual(self.table(*words),
                         ["0,inf,0,3", "inf,inf,inf,inf", "0,inf,0,3", "3,inf,3,0"])
        self.assertIn("1 source and 1 target", self.call("matrix", *words, "-o", "m.npy").stderr)

    def test_a_graph_is_one_way_and_counts_from_one(self):
        graph = self.write("g.gr", "p sp 3 2", "a 1 2 4000000000", "a 2 3 4000000001")
        self.assertEqual(self.table(graph, "--sources", self.write("s.csv", "node", "2", "1")),
                         ["inf,0,4000000001", "0,4000000000,8000000001"])
        self.refused(["matrix", graph, "--dtype", "u32", "-o", "m.csv"], "u32 can't hold")
        self.assertEqual(self.read("m.csv").count(b"\n"), 2)

    def test_refusals_leave_nothing(self):
        words = ["matrix", self.grid(DEPOT), "-o", "m.npy"]
        places = self.write("p.csv", "x,y", "0,0", "4,0")
        self.refused(words + ["--targets", places], "p.csv:3", "4,0 is outside")
        self.refused(words + ["--targets", places, "--targets-symbol", "E"], "can't be used with")
        self.refused(words + ["--dtype", "u16", "--scale", "1e5"], "u16 can't hold")
        self.refused(words + ["--scale", "2"], "only to u32 and u16")
        self.refused(words + ["--dtype", "u8"], "f64, f32, u32, u16")
        self.refused(words[:-1] + ["m.png"], ".npy")
        self.assertEqual(self.listing(), ["p.csv", "room.map"])

    def test_the_size_is_given_if_the_disk_is_too_small(self):
        graph = self.write("g.gr", "p sp 4000000 0")
        self.refused(["matrix", graph, "-o", "m.npy"], "128000000000000 bytes", status=3)
        self.assertEqual(self.listing(), ["g.gr"])
