"""Agents that turn, and ROS maps with Nav2's costs."""

import tempfile
import unittest
from pathlib import Path

from common import np, pb

AISLES = [[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 1, 1]]


class Headings(unittest.TestCase):
    def test_maps_tables_floods_and_matrices_agree(self):
        floor = pb.Map.from_costs(AISLES, moves=4, turn_cost=2)
        self.assertEqual(floor.layout.headings, ("E", "S", "W", "N"))
        starts = [(0, 0, heading) for heading in "ESWN"] + [(0, 0)]
        costs = [10, 8, 10, 12, 8]
        for space in floor, pb.bake(floor, method="cuts"), pb.bake(floor, method="moves"):
            self.assertEqual([space.path(start, (4, 2, "E")).cost for start in starts], costs)
            self.assertEqual(space.path((0, 2), (0, 1)).places.tolist(), [[0, 2, 3], [0, 1, 3]])
            self.assertEqual(space.solve(starts, [(4, 2, "E")] * 5).costs.tolist(), costs)
        self.assertEqual(pb.Flood(floor, [(4, 2, "E")]).costs[:, 0, 0].tolist(), costs[:4])
        self.assertEqual(pb.matrix(floor, starts, [(4, 2, "E"), (0, 0)]).tolist(),
                         [[cost, 0] for cost in costs])

    def test_refusals(self):
        with self.assertRaisesRegex(pb.ArgumentError, "floors"):
            pb.Map.from_costs([AISLES] * 2, turn_cost=1)
        with self.assertRaisesRegex(pb.ArgumentError, "0 or more"):
            pb.Map.from_costs(AISLES, turn_cost=np.nan)

    def test_a_ros_map(self):
        with tempfile.TemporaryDirectory() as folder:
            for name, cells in ("a", [100, 0, 0, 0, 0]), ("m", [0, 0, 0, 0, 50]):
                Path(folder, f"{name}.pgm").write_bytes(b"P5 5 1 255\n" + bytes(cells))
                Path(folder, f"{name}.yaml").write_text(
                    f"image: {name}.pgm\nresolution: 1\norigin: [0, 0, 0]\nmode: raw\n")
            depot = pb.Map.read(Path(folder, "a.yaml"), radius=1, inflate=2, cost_scaling=0,
                                speed=Path(folder, "m.yaml"))
        self.assertEqual(depot.costs().tolist(), [[np.inf, np.inf, 3, 1, 2]])
