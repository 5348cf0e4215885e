"""Pictures, NumPy arrays and edge lists as maps, and pathbake convert."""

import math
import struct

from harness import MAPS, SAMPLES
from map_files import WALL, MapFileTest, npy, png

PATTERN = [".@..@@...", "@@.@....@", "..@@.@.@.", "@........", "....@@@@."]
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]  # left, top, and the steps across and down


def pack(samples, depth):
    bits = "".join(f"{sample:0{depth}b}" for sample in samples)
    return bytes(int(bits[i:i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))


class Pictures(MapFileTest):
    def test_every_kind_of_png(self):
        kinds = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 2, 4, 8), 4: (8, 16), 6: (8, 16)}
        for colour, depth in ((c, d) for c, depths in kinds.items() for d in depths):
            light, opaque = 1 << depth - 1, [(1 << depth) - 1] * (colour >= 4)
            channels = 3 if colour in (2, 6) else 1
            pixels = {".": [light] * channels + opaque, "@": [light - 1] * channels + opaque}
            extra = [(b"gAMA", struct.pack(">I", 100000))]
            if colour == 3:
                pixels = {".": [0], "@": [1]}
                extra.append((b"PLTE", bytes([0, 255, 0, 0, 0, 255])))
            for passes in [(0, 0, 1, 1)], ADAM7:
                rows = [pack([sample for cell in row[x::across] for sample in pixels[cell]], depth)
                        for x, y, across, down in passes for row in PATTERN[y::down]]
                name = self.save("a.png", png(9, 5, depth, colour, rows, extra, passes is ADAM7))
                self.assertEqual(self.walls(name), PATTERN, (colour, depth, len(passes)))

    def test_what_is_transparent_is_white(self):
        self.save("a.png", png(3, 1, 8, 4, [bytes([0, 255, 0, 100, 0, 0])]))
        self.save("b.png", png(3, 1, 8, 0, [bytes([0, 7, 255])], [(b"tRNS", b"\0\7")]))
        self.assertEqual([self.walls("a.png"), self.walls("b.png")], [["@.."]] * 2)

    def test_every_kind_of_pgm(self):
        for content in (b"P5 3 1 255\n\n\x80\x7f", b"P5\n#c\n3 1\n1000\n\0\1\2\0\1\0",
                        b"\xef\xbb\xbfP2\r\n3 # wide\r\n1\r\n15\r\n7 8\r\n0", b"P5 3 1 1 \0\1\0\n",
                        b"P3 3 1 9  0 0 9  0 9 0  9 0 0"):
            self.assertEqual(self.walls(self.save("a.pgm", content)), ["@.@"], content)

    def test_a_robot_maps_picture_is_refused_if_its_cells_differ(self):
        settings = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\n" \
                   "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
        self.save("a.yaml", "title: a")
        self.call("info", self.save("a.pgm", "P2 2 1 255 205 254"))
        for name in "other.yml", "a.yaml":
            self.save(name, "image: a.pgm\n" + settings)
            self.refused(["info", "a.pgm"], name, "--as-picture")
        self.assertEqual(self.json("info", "a.pgm", "--as-picture")["nodes"], 2)
        self.assertFalse(self.call("info", self.save("a.pgm", "P2 2 1 255 0 254")).stderr)

    def test_transparency_alone_is_refused(self):
        self.save("a.png", png(2, 1, 8, 4, [b"\xff\xff\0\0"]))
        self.refused(["info", "a.png"], "transparency", "--as-picture")
        self.assertEqual(self.json("info", "a.png", "--as-picture")["nodes"], 2)

    def test_bad_pictures(self):
        sound = png(2, 1, 8, 0, [b"\0\0"])
        for content, phrase in [
                (sound[:-16], "cut short"), (sound[:45] + b"\xff" + sound[46:], "bad PNG"),
                (png(10 ** 5, 10 ** 5, 8, 0, []), "limit"), (png(9000, 9000, 8, 0, []), "short"),
                (b"\xff\xd8\xff\xe0", "not a PNG"), (b"", "not a PNG"),
                (b"P5 9000 9000 255\n", "too short"), (b"P5 2 1 255\r\n\0\xff", "CRLF"),
                (b"P2 2 1 9 3 10", "pixel 1,0"), (b"P2 2 1 9 3 4 5", "more pixels"),
                (b"P5 1 1 0\n\0", "largest value")]:
            self.unread("a.png", content, phrase)


class Arrays(MapFileTest):
    def test_every_type_in_both_orders(self):
        letters = {"i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I",
                   "u8": "Q", "f2": "e", "f4": "f", "f8": "d"}
        for code, letter in letters.items():
            for order, values, by_columns in ("<", [1, 0, 3, 4, 5, 120], False), \
                                             (">", [1, 4, 0, 5, 3, 120], True):
                data = struct.pack(f"{order}6{letter}", *values)
                self.save("a.npy", npy(order + code, (2, 3), data, by_columns, 1 + by_columns))
                self.assertEqual(self.costs("a.npy"), [[1, WALL, 3], [4, 5, 120]], order + code)
        self.assertEqual(self.walls(self.save("a.npy", npy("|b1", (1, 2), b"\1\0"))), [".@"])
        halves = struct.pack("<4e", 0.5, math.inf, math.nan, 2 ** -16)
        self.assertEqual(self.costs(self.save("a.npy", npy("<f2", (1, 4), halves))),
                         [[0.5, WALL, WALL, 2 ** -16]])

    def test_both_kinds_of_long_double(self):
        x86 = struct.pack("<QH6s", 5 << 61, 0x4000, b"litter") + bytes(16)
        ieee = struct.pack("<12xHH", 0x4000, 0x4000) + bytes(16)
        for data in x86, ieee:
            self.assertEqual(self.costs(self.save("a.npy", npy("<f16", (1, 2), data))),
                             [[2.5, WALL]])

    def test_bad_arrays(self):
        for content, phrase in [
                (npy("|i1", (2, 2), b"\1\xfe\1\1", True), "cell 0,1 is -2"),
                (npy("|u1", (4,), bytes(4)), "(4,)"), (npy("|u1", (1, 2, 2), bytes(4)), "two dim"),
                (npy("<c8", (1, 1), bytes(8)), "'<c8'"), (npy("<U1", (1, 1), bytes(4)), "'<U1'"),
                (npy([("a", "<i4")], (1, 1), bytes(4)), "records"),
                (npy("<f8", (30000, 30000), b""), "fewer"), (npy("|u1", (1, 1), b"\1\1"), "more"),
                (npy("|u1", (10 ** 9, 10 ** 9), b""), "limit"), (npy("|u1", (0, 3), b""), "3 x 0"),
                (npy("|u1", (1, 1), b"")[:20], "ends within"), (b"PK\3\4 and so on", ".npz")]:
            self.unread("a.npy", content, phrase)


class EdgeLists(MapFileTest):
    def cost(self, name, start, goal, *options):
        return self.json("path", name, "--from", start, "--to", goal, *options)["cost"]

    def test_nodes_keep_their_numbers_however_the_file_was_saved(self):
        for content in ("from,to,cost\n5,6,1.5\n6,8,0\n".encode(),
                        'Roads, from A to B\r\n\r\n"Weight";Target;Source\r\n1,5;6;5\r\n;;\r\n0;8;6'
                        .encode("utf-16"), b"name\tu\tv\tlength\na\t5\t6\t1.5\nb\t6\t8\t0"):
            name = self.save("a.csv", content)
            self.assertEqual([self.cost(name, 5, 8), self.cost(name, 8, 5)], [1.5, None])
        self.assertEqual(self.json("info", name)["read_as"]["format"], "CSV edge list")
        self.assertIn("without arcs: 1 of 4", self.call("info", name).stderr)

    def test_arcs_without_costs_or_in_both_directions(self):
        for header, rows in ("oneway", ["no", "TRUE"]), ("Type", ["Undirected", "Directed"]), \
                            ("Bidirectional", ["1", ""]), ("two-way", ["Y", "N"]), \
                            ("undirected", ["t", "f"]):
            name = self.write("a.csv", "from,to," + header, "0,1," + rows[0], "1,2," + rows[1])
            self.assertEqual([self.cost(name, 1, 0), self.cost(name, 2, 1)], [1, None])

    def test_the_way_back_has_its_own_cost(self):
        name = self.write("a.tsv", "source\ttarget\tcost\treverse_cost\toneway", "1\t2\t3\t4\t?",
                          "2\t3\t5\t-1\t?", "2\t4\t-1\t6\t?", "2\t5\t7")
        costs = [[self.cost(name, 2, end), self.cost(name, end, 2)] for end in (1, 3, 4, 5)]
        self.assertEqual(costs, [[4, 3], [5, None], [None, 6], [7, None]])

    def test_links_and_forbidden_moves_may_go_both_ways(self):
        name = self.grid(["..@.."])
        links = self.write("l.csv", "from_x,from_y,to_x,to_y,cost,oneway", "1,0,3,0,7,false")
        self.assertEqual(self.cost(name, "4,0", "0,0", "--links", links), 9)
        forbid = self.write("f.csv", "from_x,from_y,to_x,to_y,both ways", "0,0,1,0,yes",
                            "1,0,0,0,yes", "3,0,4,0,no")
        self.assertEqual([self.cost(name, start, goal, "--forbid", forbid)
                          for start, goal in (("1,0", "0,0"), ("3,0", "4,0"), ("4,0", "3,0"))],
                         [None, None, 1])

    def test_named_nodes_are_numbered_by_their_first_use(self):
        name = self.write("a.csv", "from;to;cost", 'Zürich;"the ""Hub"", east";1,5',
                          "-53424217310; Zürich ;2", "Zür;-53424217310;3")
        self.call("convert", name, "--names", "n.csv", "-o", "a.gr")
        self.assertEqual(self.read("a.gr"), b"p sp 4 3\na 1 2 1.5\na 3 1 2\na 4 3 3\n")
        self.assertEqual(self.read("n.csv").decode().splitlines(),
                         ["node,name", '1,"Zürich"', '2,"the ""Hub"", east"', '3,"-53424217310"',
                          '4,"Zür"'])
        self.write("ring.csv", "u,v", *(f"n{i},n{(i + 1) % 1000}" for i in range(1000)))
        self.call("convert", "ring.csv", "--names", "n.csv", "-o", "a.gr")
        self.assertEqual(self.cost("a.gr", 3, 2), 999)
        for source in "a.gr", self.bake("a.gr"), self.write("grid.csv", "1,1"):
            self.refused(["convert", source, "--names", "m.csv", "-o", "b.gr"], "--names")
        self.refused(["convert", name, "--names", name, "-o", "b.gr"], "overwrite")
        self.refused(["convert", name, "--names", "m.txt", "-o", "b.gr"], ".csv")
        self.assertNotIn("b.gr", self.listing())

    def test_bad_lists(self):
        for content, phrase in [
                ("from,to,lanes\n1,2,3", "to 'lanes'"), ("from,to\nParis,", "to is missing"),
                ("from,to,cost\n1,2,-3", "a.csv:2"), ("from,to,cost\n1,2,", "missing"),
                ("from,to\n1,1.23457E+11", "lost its last digits"),
                ("from,to,oneway,bidirectional\n1,2,1,1", "both say"),
                ("from,to\n", "no arc"), ("from,to,oneway\n1,2,maybe", "'maybe'")]:
            self.unread("a.csv", content, phrase)


class Convert(MapFileTest):
    def lost(self, *words):
        result = self.call("convert", *words)
        lost = self.json("convert", *words)["lost"]
        self.assertEqual(len(result.stderr.splitlines()), len(lost))
        return lost

    def test_costs_come_back_exactly(self):
        costs = [[WALL, 1, 2, 3], [0.1 + 0.2, 1 / 3, 1234.5678901234567, 0.001]]
        self.write("a.csv", *(",".join(map(repr, row)) for row in costs))
        self.assertEqual(self.lost("a.csv", "-o", "b.npy"), [])
        self.assertEqual(self.costs("b.npy"), costs)
        for name in "b.map", "b.png":
            self.assertEqual(self.lost("b.npy", "-o", name), ["costs"])
            self.assertEqual(self.walls(name), ["@...", "...."])

    def test_a_map_keeps_the_symbols_that_still_fit(self):
        name = self.grid(["GT#W", "S.@E"])
        self.call("convert", name, "--terrain", "#=blocked,W=1", "-o", "b.map")
        self.assertEqual(self.read("b.map"), self.read(self.grid(["GT@.", "S.@E"])))

    def test_what_a_grid_cannot_hold_is_said(self):
        town, _, options = SAMPLES[1]
        self.call("bake", town, *options, "--moves", "4", "-o", "town.pbt")
        self.assertEqual(self.lost("town.pbt", "-o", "a.npy"),
                         ["rules", "links", "forbidden", "water"])
        self.refused(["convert", town, *options, "-o", "a.npy"], "--links", ".gr")
        self.assertEqual(self.walls(self.grid(["...", "..@"]), "--agent-size", 2), [".@@", "@@@"])

    def test_a_graph_holds_every_move(self):
        costs = self.write("a.csv", "1,2.5,0", "3,1,7", "0,1,1")
        links = self.write("l.csv", "from_x,from_y,to_x,to_y,cost", "0,0,2,2,0.25")
        forbid = self.write("f.csv", "from_x,from_y,to_x,to_y", "1,1,1,2")
        options = ["--links", links, "--forbid", forbid, "--step-cost", "enter"]
        for source in [costs, *options], [self.bake(costs, *options)]:
            self.assertEqual(self.lost(*source, "-o", "a.gr"), [])
            matrices = []
            for words in source, ["a.gr"]:
                self.call("matrix", *words, "-o", "m.csv")
                matrices.append([float(x) for x in self.read("m.csv").replace(b",", b" ").split()])
            for direct, converted in zip(*matrices):
                self.assertAlmostEqual(direct, converted, delta=1e-6 * direct)
            self.assertEqual(len(matrices[1]), 49)
        self.assertEqual(self.read("a.co").splitlines()[3], b"v 3 0 1")

    def test_a_mesh_becomes_a_graph_of_its_faces(self):
        corners = [f"v {x} {y} 0" for x in (0, 2, 6) for y in (0, 2)]
        name = self.write("a.obj", *corners, "f 1 3 4 2", "f 3 5 6 4")
        self.assertEqual(self.lost(name, "--up", "z", "-o", "a.gr"), ["shapes"])
        self.assertEqual(self.read("a.gr"), b"p sp 2 2\na 1 2 3\na 2 1 3\n")
        self.assertEqual(self.read("a.co"), b"p aux sp co 2\nv 1 1 1\nv 2 4 1\n")

    def test_graphs(self):
        name = self.write("a.csv", "from,to,cost", "0,1,0.25", "1,2,9007199254740991")
        self.assertEqual(self.lost(name, "-o", "a.gr"), ["numbers"])
        self.assertEqual(self.read("a.gr"), b"p sp 3 2\na 1 2 0.25\na 2 3 9007199254740991\n")
        self.assertEqual(self.lost(self.grid(["..", ".."]), "--scale", 100, "-o", "b.gr"),
                         ["fractions"])
        self.assertIn(b"a 1 4 141\n", self.read("b.gr"))
        before = self.listing()
        self.refused(["convert", name, "-o", "b.gr"], "b.co", "coordinates")
        self.refused(["convert", name, "-o", "c.gr", "--scale", 4], "2^53")
        self.refused(["convert", MAPS / "roads.gr", "-o", "c.png"], "is a graph")
        self.refused(["convert", name, "-o", "c.txt"], ".map, .csv, .npy, .tif, .asc, .png or .gr")
        self.assertEqual(self.listing(), before)
