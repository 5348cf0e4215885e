"""Commands that take a mesh as the graph of its faces."""

import csv
import heapq
import math

from harness import MAPS, CommandTest

# Three unit squares in an L, and one apart.
SQUARES = [(0, 0), (1, 0), (1, 1), (3, 0)]
CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]


def plain_costs(text, goal):
    """Dijkstra over the triangles of a .mesh, from middle to middle through their edges."""
    rows = [line.split() for line in text.decode().splitlines()]
    count = int(rows[2][0])
    points = [complex(float(row[0]), float(row[1])) for row in rows[3:3 + count]]
    faces = [[int(word) for word in row[1:]] for row in rows[3 + count:]]
    middles = [sum(points[i] for i in face[:3]) / 3 for face in faces]
    costs, queue = [math.inf] * len(faces), [(0, goal)]
    while queue:
        cost, here = heapq.heappop(queue)
        if cost < costs[here]:
            costs[here] = cost
            for i, there in enumerate(faces[here][3:]):
                door = (points[faces[here][(i - 1) % 3]] + points[faces[here][i]]) / 2
                if there >= 0:
                    step = abs(middles[here] - door) + abs(middles[there] - door)
                    heapq.heappush(queue, (cost + step, there))
    return costs, [f"{middle.real},{middle.imag}" for middle in middles]


class MeshGraphs(CommandTest):
    def floors(self):
        """The squares at height 0, and the first again at height 5."""
        squares = [(x, 0, z) for x, z in SQUARES] + [(0, 5, 0)]
        return self.write("floors.obj", *(line for x, y, z in squares for line in (
            *(f"v {x + i} {y} {z + j}" for i, j in CORNERS), "f -4 -3 -2 -1")))

    def village(self):
        self.call("generate", "village", "--size", "70x70", "-o", "v.json")
        self.call("mesh", "v.json", "-o", "v.mesh")
        return plain_costs(self.read("v.mesh"), 0)

    def numbers(self, name):
        return [float(word) for word in self.read(name).decode().replace(",", " ").split()]

    def test_floods_tell_floors_apart(self):
        mesh, far = self.floors(), math.inf
        for place, costs in (("0.2,0.3,0.7", [0, 1, 2, far, far]), ("0.2,4.5,0.7", [far] * 4 + [0]),
                             ("1.5,0,1.9=2", [4, 3, 2, far, far])):
            self.call("flood", mesh, "--to", place, "-o", "f.csv")
            self.assertEqual(self.numbers("f.csv"), costs)
        walk, = self.json("flood", mesh, "--to", "0,0,0", "--path-from", "1.2,0,1.7")["paths"]
        self.assertEqual(walk["path"], [[1.5, 0, 1.5], [1.5, 0, 0.5], [0.5, 0, 0.5]])
        self.refused(["flood", mesh, "--to", "0.5,0.5"], "'0.5,0.5'", "x,y,z")
        self.refused(["flood", mesh, "--to", "0.5,2.5,0.5"], "not on the mesh")
        self.call("flood", mesh, "--to", "0.5,2.4,0.5", "--snap", 3)
        self.refused(["flood", mesh, "--to", "0,0,0", "--up", "z"], "floors.obj:5", "face 1")
        self.refused(["flood", MAPS / "town.map", "--to", "0,0", "--snap", 1], "--snap")

    def test_files_name_points(self):
        mesh, far = self.floors(), math.inf
        self.write("sites.csv", "x,y,z", "0.5,0,0.5", "0.5,5,0.5")
        self.write("ladder.csv", "from_x,from_y,from_z,to_x,to_y,to_z,cost", "1.5,0,1.5,.5,5,.5,7")
        self.call("matrix", mesh, "--sources", "sites.csv", "--links", "ladder.csv", "-o", "m.csv")
        self.assertEqual(self.numbers("m.csv"), [0, 1, 2, far, 9, far, far, far, far, 0])
        self.write("edit.csv", "from_x,from_y,from_z,to_x,to_y,to_z,cost", "1.5,0,.5,.5,0,.5,4")
        self.call("flood", mesh, "--goals", "sites.csv", "--edit", "edit.csv", "-o", "f.csv")
        self.assertEqual(self.numbers("f.csv"), [0, 4, 5, far, 0])
        self.call("follow", mesh, "--track", "sites.csv", "--budget", 100, "-o", "f.csv")
        self.assertEqual(self.numbers("f.csv"), [far] * 4 + [0])
        self.write("off.csv", "x,y,z", "9,0,9")
        self.refused(["matrix", mesh, "--sources", "off.csv", "-o", "m.csv"], "off.csv:2", "9,0,9")

    def test_fields_are_seen_from_above(self):
        self.write("s.csv", "x,y,amplitude,sigma", "1.5,1.5,2,0.1")
        self.call("field", self.floors(), "--sources", "s.csv", "-o", "f.csv")
        self.assertEqual([round(value) for value in self.numbers("f.csv")], [0, 0, 2, 0, 0])

    def test_holes_are_blocked_and_not_out_of_bounds(self):
        self.call("mesh", self.write("ring.map", "type octile", "height 3", "width 3", "map",
                                     "...", ".@.", "..."), "-o", "ring.mesh")
        cases = [("1.5,1.5", "0.5,0.5", "start-blocked"), ("0.5,0.5", "1.5,1.5", "goal-blocked"),
                 ("1.5,1.5", "9,9", "out-of-bounds"), ("0.5,0.5", "2.5,2.5", "ok")]
        self.write("q.csv", "from_x,from_y,to_x,to_y", *(f"{a},{b}" for a, b, _ in cases))
        for options in ["--algo", "astar"], ["--algo", "dj-trek"]:
            self.call("solve", "ring.mesh", "q.csv", *options, "-o", "r.csv")
            rows = csv.DictReader(self.read("r.csv").decode().splitlines())
            for (start, goal, status), row in zip(cases, rows, strict=True):
                self.assertEqual(row["status"], status)
                query = ["ring.mesh", "--from", start, "--to", goal, *options]
                self.assertEqual(self.json("path", *query)["status"], status)
                self.assertEqual(self.json("draw", *query, "-o", "p.svg")["paths"], status == "ok")
            found = self.json("path", "ring.mesh", "--from", "0.5,0.5", "--to", "9,9",
                              "--to", "0.1,0.1", "--radius", 0.2, *options)
            self.assertEqual(found["status"], "goal-blocked")
        walk, = self.json("flood", "ring.mesh", "--to", "0,0", "--path-from", "1.5,1.5")["paths"]
        self.assertEqual(walk["status"], "start-blocked")

    def test_a_radius_gives_the_faces_that_the_mesh_command_does(self):
        self.village()
        for mesh, goal in ("v.mesh", "1,1"), (self.floors(), "0.5,0,0.5"):
            shrunk = f"shrunk.{mesh.split('.')[1]}"
            self.call("mesh", mesh, "--radius", 0.3, "-o", shrunk)
            self.call("flood", shrunk, "--to", goal, "-o", "a.csv")
            self.call("flood", mesh, "--radius", 0.3, "--to", goal, "-o", "b.csv")
            for first, second in zip(self.numbers("a.csv"), self.numbers("b.csv"), strict=True):
                self.assertAlmostEqual(first, second, 5)

    def test_pictures_lie_as_the_mesh_is_drawn(self):
        """The goal is in the top left square, and the mesh is 400 x 200 pixels, above a legend."""
        self.call("draw", self.floors(), "--from", "1.5,0,1.5", "--to", "0.5,0,0.5", "--algo",
                  "dj-trek", "--scale", 100, "-o", "p.svg")
        picture = self.read("p.svg").decode()
        self.assertIn('width="448" height="304"', picture)
        self.assertRegex(picture, r'#d92d3a"[^>]*d="\s*M74 74\b')

    def test_a_flood_is_exact(self):
        costs, middles = self.village()
        self.call("flood", "v.mesh", "--to", middles[0], "-o", "f.csv")
        for got, wanted in zip(self.numbers("f.csv"), costs, strict=True):
            self.assertAlmostEqual(got, wanted, delta=1e-6 * wanted)
        self.assertEqual(self.json("convert", "v.mesh", "-o", "v.gr")["nodes"], len(costs))
        self.refused(["flood", "v.mesh", "--to", middles[0], "--up", "z"], "--up", "flat")
        self.call("bench", "v.mesh", "--algo", "astar,dj-trek", "--random", 10)

    def test_xtrek_finds_its_way(self):
        costs, middles = self.village()
        farthest = costs.index(max(costs))
        self.write("q.csv", "from_x,from_y,to_x,to_y", "-5,0,0.25,0.5",
                   *(f"{middle},{middles[0]}" for middle in middles[::7]))
        for algorithm in "dj-trek", "astar-trek", "dj-rap", "astar-can":
            found = self.json("path", "v.mesh", "--from", middles[farthest], "--to", middles[0],
                              "--algo", algorithm)
            self.assertGreaterEqual(found["cost"], costs[farthest] * 0.999999, algorithm)
            self.assertAlmostEqual(found["path"][-1][0], float(middles[0].split(",")[0]), 6)
            self.call("solve", "v.mesh", "q.csv", "--algo", algorithm, "-o", "r.csv")
            off, *rows = csv.DictReader(self.read("r.csv").decode().splitlines())
            self.assertEqual((off["to_x"], off["status"]), ("0.25", "out-of-bounds"))
            for row, least in zip(rows, costs[::7], strict=True):
                self.assertGreaterEqual(float(row["cost"]), least * 0.999999)

    def test_particles_lead_agents_home(self):
        middles = self.village()[1]
        words = ["simulate", "particles", "v.mesh", "--to", middles[0], "--agents", 40,
                 "--ticks", 100]
        self.assertGreaterEqual(self.json(*words)["arrived"], 36)
        self.assertLess(self.json(*words, "--count", 0)["arrived"], 20)
