"""The frame of `simulate`, its files, the chase and the flock."""

import base64
import csv
import math
import re
import shutil
import zlib

from harness import MAPS, ROOM, CommandTest


def numbers(page):
    """The numbers of an animation's frames."""
    text = re.search('id="frames"[^>]*>([^<]*)<', page)[1]
    value = shift = 0
    for byte in zlib.decompress(base64.b64decode(text, validate=True)):
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value
            value = shift = 0


class Simulate(CommandTest):
    def simulate(self, *words):
        """The JSON, and each agent's rows without their first two columns."""
        result = self.json("simulate", *words, "-o", "t.csv")
        header, *rows = csv.reader(self.read("t.csv").decode().splitlines())
        self.assertEqual(header[:4], ["tick", "agent", "x", "y"])
        agents = result["agents"]
        self.assertEqual([row[:2] for row in rows],
                         [[str(tick), str(agent)] for tick in range(result["ticks"] + 1)
                          for agent in range(agents)])
        return result, [[tuple(map(float, row[2:])) for row in rows[agent::agents]]
                        for agent in range(agents)]

    def test_agents_start_where_they_can_reach_the_goal_and_walk_there(self):
        reaching = {(x, y) for y, row in enumerate(ROOM) for x in range(5) if row[x] == "."}
        for kind, *options in ["chase", "--goal-speed", 0], ["flock"]:
            for moves in "8", "4", "hex-even-r", "hex-odd-q":
                result, tracks = self.simulate(kind, self.grid(), "--to", "4,0", "--agents", 12,
                                               "--ticks", 60, "--moves", moves, *options)
                self.assertEqual(result["arrived"], 12)
                self.assertLessEqual({"seconds", "prepare_seconds", "threads", "isa"}, set(result))
                cells = [[(int(x), int(y)) for x, y in track] for track in tracks]
                self.assertEqual({track[0] for track in cells}, reaching - {(4, 0)})
                for track in cells:
                    self.assertLessEqual(set(track), reaching)
                    self.assertLess(max(map(math.dist, track, track[1:])), 1.5)
                    self.assertEqual(track[-1], (4, 0))

    def test_chasers_catch_a_goal_that_moves(self):
        result, tracks = self.simulate("chase", MAPS / "islands.map", "--to", self.island_cell(),
                                       "--agents", 5, "--ticks", 400)
        self.assertEqual(result["arrived"], 5)
        self.assertEqual({track[-1] for track in tracks}, {tuple(result["goal"])})
        self.assertGreater(len(set(tracks[0][-50:])), 5)

    def island_cell(self):
        return ",".join((MAPS / "islands-queries.csv").read_text().split()[1].split(",")[:2])

    def test_the_goal_never_wanders_where_it_could_not_come_back_from(self):
        graph = self.write("g.gr", "p sp 4 4", "a 1 2 1", "a 2 1 1", "a 2 3 1", "a 4 1 1")
        result, tracks = self.simulate("chase", graph, "--to", 1, "--agents", 2, "--ticks", 40)
        self.assertEqual({row[2] for track in tracks for row in track}, {1, 2, 4})

    def test_a_flock_on_a_graph_keeps_its_distance(self):
        graph = self.write("g.gr", "p sp 3 2", "a 1 2 30", "a 2 3 10")
        self.write("g.co", "p aux sp co 3", "v 1 0 7", "v 2 30 7", "v 3 40 7")
        result, tracks = self.simulate("flock", graph, "--to", 3, "--agents", 8, "--ticks", 90,
                                       "--speed", 0.1, "--radius", 0.1)
        self.assertEqual(result["arrived"], 8)
        self.assertEqual({track[-1] for track in tracks}, {(40, 7, 3)})
        for rows in zip(*tracks):
            for node in 1, 2:
                places = sorted(x for x, _, at in rows if at == node and x not in (0, 30))
                for behind, ahead in zip(places, places[1:]):
                    self.assertGreater(ahead - behind, 3.999)

    def test_the_seed_alone_chooses_the_bytes(self):
        def output(kind, *options):
            self.call("simulate", kind, MAPS / "town.map", "--to", "0,0", "--agents", 3000,
                      "--ticks", 9, "--every", 4, "-o", "t.csv", *options)
            return self.read("t.csv")
        for kind in "chase", "flock":
            first = output(kind, "--threads", 1, "--isa", "scalar")
            self.assertEqual(set(re.findall(rb"\n(\d+),", first)), {b"0", b"4", b"8", b"9"})
            self.assertEqual(output(kind, "--threads", 3), first)
            self.assertNotEqual(output(kind, "--seed", 2), first)

    def test_the_animation_shows_what_the_trajectories_say(self):
        name = self.grid(name="<script>&.map")
        result, tracks = self.simulate("flock", name, "--to", "4,0", "--agents", 900, "--ticks", 12,
                                       "-o", "t.html")
        page = self.read("t.html").decode()
        self.assertIn("<h1>&#60;script&#62;&#38;.map</h1>", page)
        steps_per_cell = 8 * int(re.search(r'<svg[^>]* width="(\d+)', page)[1]) / len(ROOM[0])
        frames, places = numbers(page), [[0, 0] for _ in tracks]
        for tick in range(13):
            header = [next(frames) for _ in range(4)]
            self.assertEqual(header[0], tick)
            for place, track in zip(places, tracks):
                for axis in 0, 1:
                    change = next(frames)
                    place[axis] += ~(change >> 1) if change & 1 else change >> 1
                    self.assertLess(abs(place[axis] / steps_per_cell - track[tick][axis]), 0.003)
                header[1] -= next(frames)
            self.assertEqual((header[1], next(frames)), (0, 0))
        self.assertEqual(list(frames), [])

    def test_a_graph_without_coordinates_is_laid_out(self):
        shutil.copy(MAPS / "roads.gr", self.folder)
        result, tracks = self.simulate("flock", "roads.gr", "--to", 5, "--agents", 40, "--ticks", 0,
                                       "-o", "t.html")
        self.assertEqual(len({track[0][:2] for track in tracks}), 40)

    def test_a_map_in_metres_gives_trajectories_in_metres(self):
        self.write("r.pgm", "P2", "4 2", "255", "255 255 255 255", "255 0 255 255")
        robot = self.write("r.yaml", "image: r.pgm", "resolution: 0.5", "origin: [10, 20, 0]",
                           "negate: 0", "occupied_thresh: 0.65", "free_thresh: 0.2")
        for kind, *options in ["chase", "--goal-speed", 0], ["flock"]:
            result, tracks = self.simulate(kind, robot, "--world", "--to", "10.2,20.2", "--agents",
                                           6, "--ticks", 40, *options)
            self.assertEqual(result["goal"], [10.25, 20.25])
            for x, y in (track[-1] for track in tracks):
                self.assertTrue(10 <= x <= 10.5 and 20 <= y <= 20.5, (x, y))

    def test_bad_values_are_named_and_leave_no_file(self):
        room = self.grid()
        for words, *phrases in [(["--to", "2,0"], "2,0", "blocked"),
                                (["--to", "9,0"], "9,0", "outside"),
                                (["--agents", "0"], "--agents", "'0'"),
                                (["--radius", "0.7"], "radius", "0.7"),
                                (["--speed", "0"], "speed", "not 0"),
                                (["--cohesion", "nan"], "--cohesion", "'nan'"),
                                (["--sight", "99"], "sight", "99"),
                                (["--budget", "5"], "--budget", "chase"),
                                (["-o", "t.gif"], "t.gif", ".html")]:
            goal = [] if "--to" in words else ["--to", "0,0"]
            self.refused(["simulate", "flock", room, "-o", "t.csv", *goal, *words], *phrases)
        self.refused(["simulate", "herd", room, "--to", "0,0"], "'herd'", "flock, chase")
        self.refused(["simulate", "flock", room, "--to", "0,0", "--agents", 10 ** 6,
                      "--max-memory", "64M", "-o", "t.csv"], "memory limit", status=3)
        self.assertEqual(self.listing(), [room])
