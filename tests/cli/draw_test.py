"""pathbake draw. The unit tests look at the pixels; these look at what the command puts in."""

import struct
from xml.etree import ElementTree

from harness import MAPS, SAMPLES, CommandTest

PATH, START, GOAL, LINK = "#f2600c", "#12a05c", "#d92d3a", "#8e5bd0"
QUERY = ["--from", "0,0", "--to", "4,0"]


class Draw(CommandTest):
    def shapes(self, *words):
        self.call("draw", *words, "-o", "p.svg")
        return list(ElementTree.fromstring(self.read("p.svg")).iterfind(".//{*}path"))

    def strokes(self, *words):
        return {shape.get("stroke"): shape.get("d") for shape in self.shapes(*words, "--scale=10")}

    def shows_visited(self, *words):
        return len({shape.get("fill") for shape in self.shapes(*words)} - {None}) == 3

    def test_a_path_and_its_marks(self):
        strokes = self.strokes(self.grid(), *QUERY, "--algo", "astar")
        self.assertRegex(strokes[PATH], r"\AM5 5 .*15 25 35 25 .*45 5\Z")
        self.assertEqual((strokes[START], strokes[GOAL]), ("M5 5 5 5", "M45 5 45 5"))

    def test_smooth_and_nearest(self):
        open_map = self.grid(["....."] * 3, "open.map")
        self.assertEqual(self.strokes(open_map, "--from=0,0", "--to=4,1", "--smooth")[PATH],
                         "M5 5 45 15")
        sealed = [self.grid(), "--from", "3,0", "--to", "6,0"]
        self.assertNotIn(PATH, self.strokes(*sealed))
        self.assertEqual(self.strokes(*sealed, "--nearest")[PATH], "M35 5 45 5")
        self.assertIn("out-of-bounds", self.call("draw", open_map, "--from=0,0", "--to=9,9",
                                                 "-o", "p.png").stdout)

    def test_a_path_through_a_link_follows_its_curve(self):
        links = self.write("links.csv", "from_x,from_y,to_x,to_y,cost", "0,2,6,2,1")
        strokes = self.strokes(self.grid(), "--links", links, "--from", "0,2", "--to", "6,2")
        self.assertGreater(len(strokes[PATH].split()), 4)
        self.assertTrue(strokes[LINK].startswith(strokes[PATH]))

    def test_when_visited_cells_show(self):
        room = self.grid()
        table = self.bake(room)
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,4,0", "0,1,1,1")
        for words, shown in [([room], False), ([room, *QUERY], True),
                             ([room, *QUERY, "--no-visited"], False),
                             ([room, "--queries", queries], False),
                             ([room, "--queries", queries, "--visited"], True),
                             ([table, *QUERY], False), ([table, *QUERY, "--algo=astar"], True)]:
            self.assertEqual(self.shows_visited(*words), shown, words)
        self.refused(["draw", table, *QUERY, "--visited", "-o", "p.png"], "--algo")

    def test_samples_give_the_same_bytes_on_any_threads(self):
        for map_path, queries, options in SAMPLES:
            words = ["draw", map_path, "--queries", queries, *options]
            self.assertGreater(self.json(*words, "-o", "1.svg", "--threads", 1)["paths"], 0)
            self.call(*words, "-o", "3.svg", "--threads", 3)
            self.assertEqual(self.read("1.svg"), self.read("3.svg"))
            ElementTree.fromstring(self.read("1.svg"))

    def test_scale(self):
        self.call("draw", MAPS / "town.map", "--scale", "0.5", "-o", "p.PNG", "-o", "p.svg")
        self.assertEqual(struct.unpack(">II", self.read("p.PNG")[16:24]), (96, 64))
        self.assertEqual(ElementTree.fromstring(self.read("p.svg")).get("width"), "96")

    def test_refusals_leave_no_picture(self):
        room = self.grid()
        graph = self.write("g.gr", "p sp 2 1", "a 1 2 1")
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,4,0", "0,x,1,1")
        for words, phrase in [([room, "-o", "p.jpg"], ".png or .svg"), ([graph], "coordinates"),
                              ([room, "--from", "0,0"], "--to"), ([room, "--smooth"], "--queries"),
                              ([room, "--scale", "0"], "above 0"), ([room, "--scale=9e9"], "16384"),
                              ([room, "--queries", queries], "q.csv:3")]:
            self.refused(["draw", "-o", "p.png", *words], phrase)
        self.assertEqual(self.listing(), ["g.gr", "q.csv", "room.map"])
