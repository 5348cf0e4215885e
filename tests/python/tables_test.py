"""A table's costs, turning points and cursors, by each method."""

from common import MAPS, PythonTest, np, pb


class Tables(PythonTest):
    def test_every_method_agrees_with_the_scenario(self):
        town = pb.Map.read(MAPS / "town.map")
        queries = town.read_queries(MAPS / "town.map.scen")
        starts, goals, lengths = queries.starts[::20], queries.goals[::20], queries.expected[::20]
        for method in ("moves", "corners", "cuts"):
            table = pb.bake(town, method=method)
            self.assertEqual(table.method, method)
            self.assert_close(table.costs(starts, goals), lengths)
            self.assert_close(table.costs(starts, goals[0]), town.solve(starts, goals[0]).costs)
            legs = np.diff(table.turns(starts[-1], goals[-1]).places, axis=0)
            self.assert_close(np.hypot(*legs.T).sum(), lengths[-1])

            units, walked = table.cursors(starts, goals), np.zeros(len(starts))
            while units.moving.any():
                before = units.places
                walked += np.hypot(*(units.step() - before).T)
            self.assert_close(walked, lengths)
            self.assert_same(units.places, goals)
            units.redirect([0, 1], [starts[0], (-1, 0)])
            self.assertEqual(units.moving.nonzero()[0].tolist(), [0])
            self.assertEqual(units.statuses[1], pb.Status.OUT_OF_BOUNDS)

    def test_a_table_stays_what_it_was_when_its_file_is_overwritten(self):
        path = self.folder / "t.pbt"
        table = pb.bake(pb.Map.from_costs([[1, 1, 1]]), path)
        path.write_bytes(b"")
        self.assertEqual(table.costs((0, 0), (2, 0)), 2)
