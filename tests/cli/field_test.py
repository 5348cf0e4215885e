"""pathbake field. The unit tests check the sums; these check the files, options and errors."""

import math
import struct

from harness import MAPS, CommandTest

HEADER = "x,y,amplitude,sigma"


class Field(CommandTest):
    def words(self, *rows, header=HEADER):
        return ["field", self.grid(), "--sources", self.write("sources.csv", header, *rows)]

    def rows(self, name):
        return [[float(word) for word in line.split(b",")] for line in self.read(name).split()]

    def test_csv_and_npy_hold_the_bare_grid_walls_included(self):
        result = self.json(*self.words("1,0,1,1", "7.5,2,-2,1"), "-o", "f.csv", "-o", "f.npy")
        self.assertEqual((result["sources"], result["maximum"]), (2, 1))
        self.assertEqual((result["repelling"], result["attracting"]), (8, 2))
        rows, array = self.rows("f.csv"), self.read("f.npy")
        self.assertEqual([len(row) for row in rows], [7] * 3)
        self.assertAlmostEqual(rows[0][2], math.exp(-0.5), delta=1e-7)
        self.assertAlmostEqual(rows[2][6], -2 * math.exp(-1.125), delta=1e-7)
        self.assertEqual(rows[0][4], 0)
        self.assertIn(b"(3, 7)", array)
        for text, binary in zip(sum(rows, []), struct.unpack("<21d", array[-21 * 8:])):
            self.assertAlmostEqual(text, binary, delta=1e-9)

    def test_moves_and_removals_equal_a_fresh_field(self):
        result = self.json(*self.words("1,0,1,1", "2,2,3,2", "5,1,-2,1"), "--move", "1=9,9",
                           "--remove", "0", "--move", "2=-0.5,1.25", "--move=1=4,0", "-o", "a.npy")
        self.assertEqual((result["sources"], result["updates"]), (2, 4))
        self.call(*self.words("-0.5,1.25,-2,1", "4,0,3,2"), "-o", "b.npy")
        self.assertEqual(self.read("a.npy"), self.read("b.npy"))

    def test_the_threshold_and_falloff(self):
        words = self.words("0,0,0.05,1,constant", header=HEADER + ",falloff")
        self.assertIn("no effect from 1 source", self.call(*words).stderr)
        self.assertFalse(self.call(*words, "--threshold", "0.02", "-o", "f.csv").stderr)
        self.assertEqual([round(value, 7) for value in self.rows("f.csv")[0][:3]], [0.05, 0.05, 0])

    def test_no_sources_give_zeroes(self):
        self.assertEqual(self.json(*self.words(), "-o", "f.csv", "-o", "f.png")["sources"], 0)
        self.assertEqual(self.rows("f.csv"), [[0] * 7] * 3)

    def test_a_graph_has_a_value_for_each_node_and_needs_coordinates(self):
        words = ["field", self.write("g.gr", "p sp 2 1", "a 1 2 5"), "--sources",
                 self.write("sources.csv", HEADER, "100,7,1,50"), "-o", "f.csv"]
        self.refused(words, "no coordinates")
        self.write("g.co", "p aux sp co 2", "v 1 130 47", "v 2 100 7")
        self.call(*words)
        first, second = self.rows("f.csv")
        self.assertAlmostEqual(first[0], math.exp(-0.5), delta=1e-7)
        self.assertEqual(second, [1])

    def test_a_picture_shows_the_field(self):
        words = ["field", MAPS / "town.map", "--sources", MAPS / "town-sources.csv", "--scale=1"]
        self.call(*words, "-o", "a.png", "-o", "a.svg")
        self.call(*words, "--remove", "4", "-o", "b.png")
        self.assertNotEqual(self.read("a.png"), self.read("b.png"))
        self.assertIn(b"<svg", self.read("a.svg"))

    def test_bad_sources_are_named_by_line_and_value(self):
        for row, name, value in [("1,1,1,0", "sigma", "0"), ("1,1,1,-2", "sigma", "-2"),
                                 ("1,1,NaN,1", "amplitude", "NaN"), ("inf,1,1,1", "x", "inf"),
                                 ("1,3m,1,1", "y", "3m"), ("1,1,1", "sigma", "missing"),
                                 ("1,1,1,1,cubic", "falloff", "cubic")]:
            words = self.words("0,0,1,1", row, header=HEADER + ",falloff")
            self.refused([*words, "-o", "f.csv"], f"sources.csv:3: {name} is", value)
        self.refused(self.words("1,1,1", header="x,y,amplitude"), "no column sigma")
        self.refused(self.words("1,1,1e30,1", "1,1,1,1"), "sources.csv: source 1", "too small")
        self.assertNotIn("f.csv", self.listing())

    def test_bad_options(self):
        words = [*self.words("0,0,1,1"), "-o", "f.csv"]
        for move in ["0", "0=1", "0=1,2,3", "0.5=1,1", "-1=1,1", "nan=1,1", "a=1,1"]:
            self.refused([*words, "--move", move], f"--move {move}: expected")
        self.refused([*words, "--move", "0=nan,1"], "x is nan")
        self.refused([*words, "--remove", "1"], "no source 1")
        self.refused([*words, "--remove", "0", "--move", "0=1,1"], "has been removed")
        self.refused([*words, "--threshold", "0"], "threshold is 0")
        self.refused([*words, "--scale", "2"], "--scale needs")
        self.refused([*words, "-o", "f.txt"], "f.txt", ".npy")
        self.refused([*words, "-o", "sources.csv"], "sources.csv")
        self.assertNotIn("f.csv", self.listing())
