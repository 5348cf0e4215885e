"""Live maps, and floods that are repaired."""

import gc
import math
import threading

from common import MAPS, PythonTest, np, pb


class Live(PythonTest):
    def test_every_source_follows_its_edits(self):
        town = pb.Map.read(MAPS / "town.map")
        queries = town.read_queries(MAPS / "town.map.scen")
        costs = town.costs()
        costs[20:60, 50:53], costs[70:72, 100:103], costs[5, 6] = math.inf, [1, 2, 3.5], 7
        expected = pb.Map.from_costs(costs).solve(queries.starts, queries.goals)
        for source in pb.bake(town), town, town.costs():
            live = pb.Live(source)
            solver, flow = pb.Solver(live, paths=True), live.flow((0, 0))
            live.fill((0, 0), 100, 100)
            live.restore((0, 0), 100, 100)
            live.fill((50, 20), 3, 40)
            live.patch((100, 70), costs[70:72, 100:103])
            live.edit((6, 5), 7)
            answers = solver.solve(queries.starts, queries.goals)
            self.assert_close(answers.costs, expected.costs)
            self.assert_same(answers.statuses, expected.statuses)
            self.assert_close(flow.costs, pb.Flood(pb.Map.from_costs(costs), (0, 0)).costs)
            self.assertEqual((live.cost((6, 5)), live.is_open((50, 20))), (7, False))

    def test_the_questions_of_a_frame(self):
        live = pb.Live(np.ones((3, 9)))
        path = live.path((0, 1), (8, 1))
        self.assertEqual(live.path((0, 1), (8, 1), turns=True).places.tolist(), [[0, 1], [8, 1]])
        self.assertAlmostEqual(live.path((0, 0), (8, 2), smooth=True).cost, math.hypot(8, 2))
        self.assertEqual(live.would_cut([(0, 0), (7, 0)], (8, 1), (4, 0), 1, 3).tolist(),
                         [True, False])
        revision = live.revision
        live.fill((4, 0), 1, 3)
        self.assertGreater(live.revision, revision)
        self.assertEqual(live.check_path(path.places), 4)
        self.assertEqual(live.path((0, 1), (8, 1)).status, pb.Status.NO_PATH)
        self.assertEqual(live.nearest((0, 1), (8, 1)), (3, 1))
        self.assertIsNone(live.nearest((4, 1), (8, 1)))
        self.assertEqual((live.line_cost((0, 1), (3, 1)), live.line_cost((0, 1), (5, 1))),
                         (3, math.inf))
        live.set_link((0, 1), (8, 1), 2.5)
        self.assertEqual(live.path((0, 1), (8, 1)).cost, 2.5)
        self.assertEqual(live.link_cost((0, 1), (8, 1)), 2.5)
        self.assertEqual(live.flow((8, 1)).next((0, 1)), (8, 1))
        with self.assertRaisesRegex(pb.ArgumentError, "do not lie on the grid"):
            live.fill((8, 2), 2, 1)

    def test_doors_and_floors(self):
        house = pb.Map.from_costs(np.ones((2, 2, 5)), links=[(4, 1, 0, 4, 1, 1, 3)],
                                  doors={"tür": [(2, 1, 1), (2, 0, 1)]})
        self.assertEqual(house.doors["tür"].tolist(), [[2, 0, 1], [2, 1, 1]])
        live = pb.Live(pb.bake(house))
        flow = live.flow((0, 1, 1))
        self.assertEqual((flow.costs.shape, flow.costs[0, 1, 0]), ((2, 2, 5), 11))
        live.set_door("tür", True)
        self.assertTrue(live.door_is_shut("tür") and list(live.doors) == ["tür"])
        self.assertEqual(flow.costs[0, 1, 0], math.inf)
        live.restore((2, 1, 1))
        self.assertEqual(live.path((0, 1, 0), (0, 1, 1)).cost, 11)
        with self.assertRaisesRegex(pb.ArgumentError, "do not lie on a floor"):
            live.fill((0, 1, 0), 1, 2)

    def test_a_search_spans_calls(self):
        live = pb.Live(pb.Map.read(MAPS / "hills.csv"))
        queries = live.read_queries(MAPS / "hills-queries.csv")
        far = np.argmax(np.where(np.isfinite(queries.expected), queries.expected, 0))
        search, calls = live.search(queries.starts[far], queries.goals[far]), 1
        while (path := search.advance(10)).status == pb.Status.OVER_BUDGET:
            calls += 1
        self.assertGreater(calls, 5)
        self.assert_close(path.cost, queries.expected[far])

    def test_a_table_has_sight_and_nearness_too(self):
        table = pb.bake(pb.Map.from_costs([[1, 1, 1, 0, 1], [1, 1, 1, 0, 1]]))
        self.assertAlmostEqual(table.line_cost((0, 0), (2, 1)), math.hypot(2, 1))
        self.assertEqual(table.path((0, 0), (2, 1), smooth=True).places.tolist(), [[0, 0], [2, 1]])
        self.assertEqual(table.nearest((0, 0), (4, 1)), (2, 1))

    def test_headings_are_refused(self):
        table = pb.bake(pb.Map.from_costs(np.ones((3, 3)), turn_cost=1))
        with self.assertRaisesRegex(pb.ArgumentError, "headings"):
            pb.Live(table)
        with self.assertRaisesRegex(pb.ArgumentError, "headings"):
            table.path((0, 0, 0), (2, 1, 0), smooth=True)

    def test_flows_may_be_dropped_while_another_thread_edits(self):
        live = pb.Live(np.ones((60, 60)))
        editor = threading.Thread(target=lambda edited: [edited.fill((30, 0), 1, 59, cost=i % 2)
                                                         for i in range(200)], args=[live])
        editor.start()
        kept = [live.flow((0, 0)) for _ in range(2)][0]
        while editor.is_alive():
            live.flow((59, 0))
        editor.join()
        del live
        gc.collect()
        self.assertEqual(kept.costs[0, 59], 59)


class FloodRepair(PythonTest):
    def test_a_repaired_flood_is_a_fresh_one(self):
        town = pb.Map.read(MAPS / "town.map")
        flood = pb.Flood(town, (0, 0))
        before = flood.costs
        edited = town.edit([(x, 100) for x in range(60, 130)], math.inf)
        fresh = pb.Flood(edited, (0, 0))
        self.assertGreater(flood.repair(edited), 0)
        expected = fresh.costs, fresh.directions
        del town, edited, fresh
        gc.collect()
        self.assert_close(flood.costs, expected[0])
        self.assert_same(flood.directions, expected[1])
        self.assertFalse(np.array_equal(before, flood.costs))
        with self.assertRaises(pb.ArgumentError):
            flood.repair(pb.Map.from_costs([[1]]))
        self.assertEqual(flood.path((0, 0)).tolist(), [[0, 0]])


class Hexes(PythonTest):
    def test_turning_points_keep_both_ends_of_a_link_to_a_near_hex(self):
        for moves, hop in [("hex-odd-r", (2, 2)), ("hex-even-r", (1, 1)), ("hex-odd-q", (2, 2)),
                           ("hex-even-q", (1, 1))]:
            end, goal = (hop[0] + 1, hop[1] + 1), (hop[0] + 2, hop[1] + 2)
            field = pb.Map.from_costs(np.ones((5, 5)), moves=moves, links=[(*hop, *end, 1)])
            live = pb.Live(field)
            tables = [pb.bake(field, method=method) for method in ("moves", "cuts")]
            for path in live.path(hop, goal, turns=True), *(t.turns(hop, goal) for t in tables):
                self.assertEqual(path.places.tolist(), [[*hop], [*end], [*goal]])
                self.assertEqual(live.check_path(path.places, turns=True), 3)


class LargeAgents(PythonTest):
    def test_a_link_is_taken_wherever_the_agent_covers_its_end(self):
        costs = np.ones((2, 7))
        costs[:, 3] = math.inf
        links = [(2, 1, 6, 1, 4), (2, 0, 6, 0, 9)]  # no top left cell can be on these ends
        rooms = pb.Map.from_costs(costs, agent_size=2, links=links)
        self.assertEqual(rooms.path((0, 0), (4, 0)).cost, 6)
        self.assertEqual(rooms.edit((1, 0), 0).info.unused_links, 2)
        for source in rooms, pb.bake(rooms):
            live = pb.Live(source)
            for link, cost, total in [(0, math.inf, 11), (0, 1, 3), (1, math.inf, 3),
                                      (0, math.inf, math.inf)]:
                ends = links[link][:2], links[link][2:4]
                live.set_link(*ends, cost)
                self.assertEqual((live.link_cost(*ends), live.path((0, 0), (4, 0)).cost),
                                 (cost, total))
