"""Slopes, knight's moves and rasters of many costs, against SciPy on a graph that is built here."""

import math

import scipy.sparse.csgraph
from common import PythonTest, np, pb


def walking_seconds(costs, heights, cell_size, start):
    graph = np.zeros((costs.size, costs.size))
    for one, here in enumerate(np.ndindex(costs.shape)):
        for other, there in enumerate(np.ndindex(costs.shape)):
            run = math.dist(here, there) * cell_size
            slope = (heights[there] - heights[here]) / (run or 1)
            if 0 < run < 1.5 * cell_size and abs(slope) <= math.tan(math.radians(25)):
                speed = 6 / 3.6 * math.exp(-3.5 * abs(slope + 0.05))
                graph[one, other] = (costs[here] + costs[there]) / 2 * run / speed
    return [scipy.sparse.csgraph.dijkstra(way, indices=start).reshape(costs.shape)
            for way in (graph, graph.T)]


class Slopes(PythonTest):
    def test_a_walk_out_and_one_back_take_their_own_times(self):
        dice = np.random.default_rng(1)
        costs, heights = dice.uniform(1, 3, (9, 11)), dice.uniform(-10, 10, (9, 11))
        heights[4, 4] = np.nan
        out, back = walking_seconds(costs, heights, 30, 0)
        grid = pb.Map.from_costs(costs, elevation=np.ma.masked_invalid(heights), cell_size=30,
                                 max_slope=25, corners="always")
        self.assert_close(pb.Flood(grid, (0, 0), outward=True).costs, out)
        self.assert_close(pb.Flood(grid, (0, 0)).costs, back)
        self.assert_close(grid.path((0, 0), (10, 8)).cost, out[8, 10])
        self.assertEqual((grid.info.slope_cost, grid.info.max_slope), ("tobler", 25))

        np.save(self.folder / "costs.npy", costs)
        np.save(self.folder / "heights.npy", heights)
        read = pb.Map.read(self.folder / "costs.npy", elevation=self.folder / "heights.npy",
                           cell_size=30, max_slope=25, corners="always")
        self.assert_same(read.arcs(), grid.arcs())

    def test_knights_cut_the_grids_bias(self):
        distances = np.hypot(*np.indices((40, 40)))
        grid = pb.Map.from_costs(np.ones((40, 40)), moves=16)
        flood = pb.Flood(grid, (0, 0))
        self.assertLess((flood.costs[1:] / distances[1:]).max(), 1.028)
        self.assertEqual((flood.directions[1, 2], flood.directions[2, 1]), (12, 16))
        self.assertEqual(grid.info.moves, "16")

    def test_a_raster_of_many_costs_keeps_them(self):
        costs = np.random.default_rng(1).random((50, 60))
        grid = pb.Map.from_costs(costs)
        self.assert_same(grid.costs(), costs)
        self.assertEqual(grid.info.terrains, costs.size)
        costs[3, 7] = 9
        self.assert_same(grid.edit([(7, 3)], 9).arcs(), pb.Map.from_costs(costs).arcs())

    def test_what_slopes_lack_is_named(self):
        flat = np.ones((2, 3))
        for options, words in [({"elevation": flat}, "cell_size"),
                               ({"elevation": flat.T, "cell_size": 1}, "shape"),
                               ({"elevation": flat, "cell_size": 1, "max_slope": 0}, "max_slope"),
                               ({"slope_cost": "distance"}, "elevation")]:
            with self.assertRaisesRegex(pb.ArgumentError, words):
                pb.Map.from_costs(flat, **options)
