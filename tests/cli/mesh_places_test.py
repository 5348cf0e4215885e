"""Places on meshes and in worlds: snapping, seams, distant coordinates, and printed points."""

import itertools
import json
import math

from harness import CommandTest

FAR = (500000, 5000000)


def box(x0, z0, x1, z1, height=0):
    return [(x0, height, z0), (x1, height, z0), (x1, height, z1), (x0, height, z1)]


def text(point):
    return ",".join(map(repr, point))


class MeshPlaces(CommandTest):
    def obj(self, *faces, offset=(0, 0), extra=()):
        """Each face has vertices of its own."""
        numbers = itertools.count(1)
        return self.write("level.obj",
                          *(f"v {x + offset[0]!r} {y!r} {z + offset[1]!r}"
                            for face in faces for x, y, z in face),
                          *("f " + " ".join(str(next(numbers)) for _ in face) for face in faces),
                          *extra)

    def path(self, level, start, goal, *options):
        return self.json("path", level, "--from", start, "--to", goal, *options)

    def statuses(self, level, start, goal, radius):
        """By the search, a table, and the graph of faces."""
        return [self.path(level, start, goal, "--radius", radius)["status"],
                self.path(self.bake(level, "--radius", radius), start, goal)["status"],
                self.path(level, start, goal, "--radius", radius, "--algo", "dj-trek")["status"]]

    def test_a_place_does_not_snap_through_a_wall(self):
        for gap, walls in (0.05, []), (0, ["g pathbake_walls", "l 3 4"]):
            level = self.obj(box(0, 0, 9, 0.5), box(0, 0.5 + gap, 9, 6), extra=walls)
            self.assertEqual(self.statuses(level, "2,0,0.25", "7,0,4", 0.3), ["start-blocked"] * 3)
            self.assertEqual(self.statuses(level, "2,0,0.6", "7,0,4", 0.3), ["ok"] * 3)

    def test_a_place_does_not_snap_to_another_floor(self):
        level = self.obj(box(0, 0, 9, 9), box(0, 4, 9, 4.5, height=0.6))
        self.assertEqual(self.statuses(level, "7,0,7", "4,0.6,4.2", 0.3), ["goal-blocked"] * 3)
        self.assertEqual(self.statuses(level, "7,0,7", "4,0.1,4.2", 0.3), ["ok"] * 3)

    def test_a_place_snaps_to_its_own_floor_though_another_is_nearer(self):
        level = self.obj(box(0, 0, 9, 9), box(2, 2, 7, 7, height=0.3))
        answer = self.path(level, "2,0.3,4", "5,0.3,4", "--radius", 0.7)
        self.assertEqual(answer["path"], [[2.7, 0.3, 4], [5, 0.3, 4]])

    def test_junctions_and_rounded_seams_are_joined(self):
        for offset, slip in itertools.product([(0, 0), FAR], [0, 1e-6, -1e-4, 5e-4]):
            level = self.obj(box(0, 0, 3, 9), box(3 + slip, 1, 6, 4, height=slip), box(3, 4, 6, 9),
                             box(6 - slip, 0, 9, 7), offset=offset)
            self.assertEqual(self.json("info", level)["components"], 1)
            answer = self.path(level, text((offset[0] + 1, 0, offset[1] + 2)),
                               text((offset[0] + 8, 0, offset[1] + 2)), "--radius", 0.5)
            self.assertAlmostEqual(answer["cost"], 7, places=5)

    def test_gaps_steps_and_listed_walls_stay(self):
        for other, extra in [(box(3.005, 1, 6, 4), []), (box(3, 1, 6, 4, height=0.01), []),
                             (box(3, 9, 6, 12), []),
                             (box(3, 1, 6, 4), ["g pathbake_walls", "l 2 3"])]:
            level = self.obj(box(0, 0, 3, 9), other, extra=extra)
            self.assertEqual(self.json("info", level)["components"], 2)

    def test_a_written_mesh_keeps_walls_that_look_like_seams(self):
        level = self.obj(box(0, 0, 3, 9), box(3, 1, 6, 4), box(9, 0, 12, 3, height=1),
                         extra=["g pathbake_walls", "l 2 3"])
        self.call("mesh", level, "-o", self.folder / "copy.obj")
        self.assertEqual(self.json("info", self.folder / "copy.obj")["components"], 3)

    def test_a_radius_is_kept_far_from_the_origin(self):
        for rise in 0, 1:
            answers = []
            for x, z in (0, 0), FAR:
                level = self.obj(box(0, 0, 4, 4), box(0, 4, 4, 8),
                                 [(4, 0, 0), (8, rise, 0), (8, rise, 4), (4, 0, 4)], offset=(x, z))
                answer = self.path(level, text((x + 3.7, 0, z + 7)), text((x + 7, rise, z + 3.7)),
                                   "--radius", 0.5)
                answers.append([(at[0] - x, at[1], at[2] - z) for at in answer["path"]])
                self.assertGreater(min(math.dist(at[::2], (4, 4)) for at in answers[-1]), 0.4999999)
            self.assertEqual(len(answers[0]), len(answers[1]))
            self.assertLess(max(map(math.dist, *answers)), 1e-6)

    def test_a_straight_line_has_two_points(self):
        for x, z in (0.1, 0.3), (FAR[0] + 0.1, FAR[1] + 0.3):
            def turned(u, v):
                return round(x + 0.8 * u - 0.6 * v, 6), 0, round(z + 0.6 * u + 0.8 * v, 6)
            level = self.obj(*([turned(u, v) for u, _, v in box(i, j, i + 1, j + 1)]
                               for i in range(5) for j in range(3)))
            for where in level, self.bake(level):
                for start, goal in [((0.5, 1), (5, 1)), ((0, 0), (5, 0)), ((3, 3), (0.5, 0.5))]:
                    answer = self.path(where, text(turned(*start)), text(turned(*goal)))
                    self.assertEqual(len(answer["path"]), 2)

    def test_printed_points_can_be_typed_back_in(self):
        self.call("generate", "village", "--seed", 2, "--size", "80x80",
                  "-o", self.folder / "w.json")
        self.call("mesh", self.folder / "w.json", "--radius", 1 / 3, "-o", self.folder / "w.mesh")
        for level, options in [("w.mesh", []), ("w.mesh", ["--radius", 0.1234567]),
                               ("w.json", ["--radius", 1 / 3])]:
            level = self.folder / level
            points = self.call("path", level, "--from", "1,1", "--to", "79,79",
                               *options).stdout.splitlines()[1].split()
            self.assertGreater(len(points), 2)
            queries = self.write("q.csv", "from_x,from_y,to_x,to_y",
                                 *(f"1,1,{at}" for at in points))
            for algo in ["auto", "dj-trek"][:2 if level.suffix == ".mesh" else 1]:
                report = self.json("solve", level, queries, "--algo", algo, *options)
                self.assertEqual(report["statuses"], {"ok": len(points)})

    def test_a_world_is_the_same_far_from_the_origin(self):
        def moved(value):
            if isinstance(value, dict):
                return {name: moved(item) for name, item in value.items()}
            if isinstance(value, list) and value and isinstance(value[0], (int, float)):
                return [number + FAR[i % 2] for i, number in enumerate(value)]
            return [moved(item) for item in value] if isinstance(value, list) else value
        near = self.folder / "w.json"
        self.call("generate", "village", "--seed", 2, "--size", "80x80", "-o", near)
        far = self.write("far.json", json.dumps(moved(json.loads(near.read_text()))))
        for radius in 0, 0.5:
            one = self.path(near, "1,1", "79,79", "--radius", radius)
            other = self.path(far, text((FAR[0] + 1, FAR[1] + 1)), text((FAR[0] + 79, FAR[1] + 79)),
                              "--radius", radius)
            self.assertAlmostEqual(one["cost"], other["cost"], places=6)
            self.assertEqual(len(one["path"]), len(other["path"]))
