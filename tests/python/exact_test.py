"""Every kind of answer, against a plain Dijkstra on arcs that are worked out here."""

import heapq
import itertools
import math

from common import PythonTest, np, pb


def grid_arcs(costs, moves, corners, step_cost, diagonal):
    height, width = costs.shape

    def is_open(x, y):
        return 0 <= x < width and 0 <= y < height and costs[y, x] > 0

    arcs = {}
    for y, x, dx, dy in itertools.product(range(height), range(width), (-1, 0, 1), (-1, 0, 1)):
        if not (dx or dy) or not is_open(x, y) or not is_open(x + dx, y + dy):
            continue
        length = 1
        if dx and dy and moves == "hex-odd-r":
            if dx != (1 if y % 2 else -1):
                continue
        elif dx and dy:
            sides = int(is_open(x + dx, y)) + int(is_open(x, y + dy))
            if moves == 4 or sides < {"never": 2, "one": 1, "always": 0}[corners]:
                continue
            length = diagonal or math.sqrt(2)
        here, there = costs[y, x], costs[y + dy, x + dx]
        price = there if step_cost == "enter" else (here + there) / 2
        arcs[y * width + x, (y + dy) * width + x + dx] = length * price
    return arcs


def all_pairs(arcs, is_open):
    out = [[] for _ in is_open]
    for (tail, head), cost in arcs.items():
        out[tail].append((head, float(cost)))
    table = np.full((len(out), len(out)), np.inf)
    for source in np.flatnonzero(is_open).tolist():
        queue, settled = [(0.0, source)], {}
        while queue:
            cost, site = heapq.heappop(queue)
            if site not in settled:
                settled[site] = cost
                for head, step in out[site]:
                    heapq.heappush(queue, (cost + step, head))
        table[source, list(settled)] = list(settled.values())
    return table


def cases():
    """Each map with its places, which of those are open, and its arcs."""
    dice = np.random.default_rng(7)
    places = np.array([(x, y) for y in range(6) for x in range(9)])
    for rules in [(8, "never", "mean", None), (4, "never", "enter", None), (8, "one", "enter", 1.5),
                  (8, "always", "mean", None), ("hex-odd-r", "never", "mean", None)]:
        costs = dice.choice([0, 0, 1, 1, 1, 2.5, 7], (6, 9))
        costs[0, :2] = costs[5, 8] = 1
        arcs = grid_arcs(costs, *rules)
        del arcs[0, 1]
        arcs[53, 0] = 0.25
        options = dict(zip(("moves", "corners", "step_cost", "diagonal"), rules))
        yield (pb.Map.from_costs(costs, links=[(8, 5, 0, 0, 0.25)], forbid=[(0, 0, 1, 0)],
                                 **options), places, costs.ravel() > 0, arcs)
    arcs = {(a, b): cost for a, b, cost in dice.integers(0, 30, (70, 3)).tolist() if a != b}
    tails, heads = np.array(list(arcs)).T + 5
    yield (pb.Map.from_arcs(tails, heads, list(arcs.values()), nodes=30, first_node=5),
           np.arange(5, 35), np.ones(30, bool), arcs)


CASES = [(*case, all_pairs(case[3], case[2])) for case in cases()]


class Exact(PythonTest):
    def check_walk(self, map, arcs, walk, ends, cost):
        sites = map.layout.sites(walk).tolist()
        if math.isinf(cost):
            self.assertEqual(sites, [])
        else:
            self.assertEqual((sites[0], sites[-1]), ends)
            self.assertAlmostEqual(sum(arcs[step] for step in zip(sites, sites[1:])), cost, 5)

    def test_arcs(self):
        for map, _, _, arcs, _ in CASES:
            tails, heads, costs = map.arcs()
            self.assertCountEqual(zip(tails, heads), arcs)
            self.assert_close(costs, [arcs[pair] for pair in zip(tails, heads)])

    def test_batches_on_maps_and_tables(self):
        for map, places, is_open, arcs, truth in CASES:
            statuses = np.where(np.isinf(truth), pb.Status.NO_PATH, pb.Status.OK)
            statuses[:, ~is_open] = pb.Status.GOAL_BLOCKED
            statuses[~is_open] = pb.Status.START_BLOCKED
            table = pb.bake(map)
            self.assertEqual(table.verify(None), is_open.sum() ** 2)
            for space, algorithm in (map, "auto"), (table, "auto"), (table.to_map(), "dijkstra"):
                answers = space.solve(places[:, None], places, paths=True, algorithm=algorithm)
                self.assert_close(answers.costs, truth)
                self.assert_same(answers.statuses, statuses)
                self.assert_same(answers.found, np.isfinite(truth))
                for i in range(0, truth.size, 97):
                    a, b = divmod(i, len(places))
                    self.check_walk(map, arcs, answers.paths[i], (a, b), truth[a, b])
                    one = space.path(places[a], places[b])
                    self.check_walk(map, arcs, one.places, (a, b), truth[a, b])
                    self.assertEqual((one.status, bool(one)), (statuses[a, b], one.cost < np.inf))
                    if space is table and len(one.places) > 1:
                        self.assert_same(table.next(places[a], places[b]), one.places[1])
                    elif space is table and not one:
                        self.assertIsNone(table.next(places[a], places[b]))

    def test_any_of_several_goals(self):
        for map, places, _, _, truth in CASES:
            solver = pb.Solver(map)
            self.assert_close(solver.solve_any(places, places[[3, 9, 20]]).costs,
                              truth[:, [3, 9, 20]].min(axis=1))
            own = np.random.default_rng(1).integers(0, len(places), (len(places), 2))
            self.assert_close(solver.solve_any(places, places[own]).costs,
                              np.take_along_axis(truth, own, 1).min(axis=1))

    def test_floods(self):
        for (map, places, is_open, arcs, truth), outward in itertools.product(CASES, (False, True)):
            seeds, values = np.flatnonzero(is_open)[[0, 11, -1]], np.array([0, 1.5, -1])
            to_seeds = (truth.T if outward else truth)[:, seeds]
            best = (to_seeds + values).min(axis=1)
            flood = pb.Flood(map, places[seeds], start_values=values, outward=outward)
            self.assert_close(flood.costs, best.reshape(map.shape))
            self.assert_same(flood.directions.ravel() == pb.Flow.NONE, np.isinf(best))
            self.assert_same(flood.labels.ravel() < 0, np.isinf(best))
            for site in np.flatnonzero(np.isfinite(best)):
                label, walk = flood.labels.flat[site], flood.path(places[site])
                self.check_walk(map, arcs, walk, (site, seeds[label])[::-1 if outward else 1],
                                best[site] - values[label])
                downhill = map.layout.sites(walk)[::-1 if outward else 1]
                self.assertEqual(flood.next_sites.flat[site], downhill[:2][-1])
            capped = pb.Flood(map, places[seeds], start_values=values, outward=outward,
                              max_cost=3.1)
            self.assert_close(capped.costs.ravel(), np.where(best <= 3.1, best, np.inf))

    def test_fleeing(self):
        map, places, _, _, truth = CASES[0]
        threat = truth[:, 0]
        refuges = np.where(np.isfinite(threat), -1.5 * threat, np.inf)
        np.testing.assert_allclose(pb.Flood(map, places[0]).flee(-1.5).costs.ravel(),
                                   (truth + refuges).min(axis=1), atol=1e-3)

    def test_matrices(self):
        for map, places, is_open, _, truth in CASES:
            self.assert_close(pb.matrix(map), truth[is_open][:, is_open])
            out = np.empty((4, len(places)), np.float32)
            self.assertIs(pb.matrix(map, places[:4], places, out=out, method="floods"), out)
            self.assert_close(out, truth[:4])
            scaled = pb.matrix(map, places, places[:2], dtype=np.uint16, scale=100)
            want = np.minimum(truth[:, :2] * 100, 65535)
            self.assertLessEqual(np.abs(scaled - want).max(), 0.501)
            self.assertEqual(pb.matrix(map, [], places).shape, (0, len(places)))

    def test_fields(self):
        y, x = np.mgrid[:20, :30]

        def bump(at_x, at_y, amplitude, sigma):
            values = amplitude * np.exp(-((x - at_x) ** 2 + (y - at_y) ** 2) / (2 * sigma ** 2))
            return np.where(np.abs(values) >= 0.01, values, 0)

        first, second = (4.5, 3, 2, 3), (20, 12, -1, 5)
        field = pb.Field(pb.Map.from_costs(np.ones((20, 30))), [first], threshold=0.01)
        values, before = field.values, field.values.copy()
        added = field.add(*second)
        np.testing.assert_allclose(values, bump(*first) + bump(*second), atol=1e-5)
        field.move(added, 7, 8)
        np.testing.assert_allclose(values, bump(*first) + bump(7, 8, -1, 5), atol=1e-5)
        field.remove(added)
        self.assert_same(values, before)
        field.add(25, 15, 3, 1, "constant")
        self.assertAlmostEqual(values[16, 26], 3)

    def test_solver_options(self):
        map = pb.Map.from_costs([[1, 1, 1, 0, 1]] * 2)
        near = pb.Solver(map, nearest=True, paths=True).solve((0, 0), (4, 0))
        self.assertEqual((near.statuses, near.paths[0][-1].tolist()), (pb.Status.NEAREST, [2, 0]))
        self.assert_close(pb.Solver(map, smooth=True).solve((0, 0), (2, 1)).costs, math.sqrt(5))
        hasty = pb.Solver(map, "dijkstra", max_expansions=1)
        self.assertEqual(hasty.solve((0, 0), (2, 1)).statuses, pb.Status.OVER_BUDGET)
        self.assertEqual(pb.Solver(map, weight=2, expected_queries=1).algorithm, "astar")
        self.assertEqual(pb.Solver(pb.bake(map)).algorithm, "table")

    def test_paths_longer_than_the_first_buffer(self):
        line = pb.Map.from_arcs(range(4999), range(1, 5000), directed=False)
        self.assert_same(pb.Flood(line, 0).path(4999), np.arange(5000)[::-1])
        self.assert_same(pb.bake(line).path(0, 4999).places, np.arange(5000))
