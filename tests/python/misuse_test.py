"""Odd arrays, bad arguments, and objects that outlive what they were made from."""

import gc
import pickle
import tracemalloc
import warnings

from common import MAPS, PythonTest, np, pb

COSTS = np.array([[1, 2, 0], [3, 1, 1]])
ODD = [None, -1, 0, 2**32, 2**70, np.nan, np.inf, 1.5, "", "a\0b", b"x", (), [[]], [(0, 0)] * 3,
       [[1, 2], [3]], [(-1, 2**40)], np.zeros((0, 2)), np.zeros((2, 2, 2)), np.ones(2, complex),
       np.ones(2, bool), object()]


class Misuse(PythonTest):
    def setUp(self):
        super().setUp()
        self.map = pb.Map.from_costs(COSTS)

    def test_any_array_of_numbers(self):
        want = np.where(COSTS, COSTS, np.inf)
        unaligned = np.frombuffer(b"." + COSTS.astype(float).tobytes(), offset=1).reshape(2, 3)
        for costs in (COSTS.astype(">f8"), COSTS.astype("f2"), COSTS.astype("u1"), COSTS.tolist(),
                      np.asfortranarray(COSTS, float), COSTS[::-1].astype(float)[::-1], unaligned,
                      np.ma.masked_equal(np.where(COSTS, COSTS, 9), 9)):
            self.assert_same(pb.Map.from_costs(costs).costs(), want)
        self.assert_same(pb.Map.from_costs((COSTS > 0).T).costs(), np.where(COSTS, 1, np.inf).T)
        for kind in "i1", "u8", ">i4", "f2", "f8":
            self.assert_same(self.map.layout.sites(np.array([(2, 1), (3, 0)], kind)),
                             [5, pb.NO_SITE])

    def test_far_places_do_not_wrap_onto_the_map(self):
        graph = pb.Map.from_arcs([1], [2], first_node=1)
        for far in -1, 2**32, 2**32 + 1, -2**63, 1e300, np.inf, np.uint64(2**64 - 1):
            self.assertEqual(self.map.path((far, 0), (0, 0)).status, pb.Status.OUT_OF_BOUNDS)
            self.assertEqual(self.map.solve([0, 0], [0, far]).statuses, pb.Status.OUT_OF_BOUNDS)
            self.assertEqual(graph.path(far, 1).status, pb.Status.OUT_OF_BOUNDS)
        self.assert_same(self.map.layout.places([4, -1, pb.NO_SITE]), [(1, 1), (-1, -1), (-1, -1)])
        self.assertEqual(list(self.map.solve([], [], paths=True).paths), [])

    def test_arrays_are_not_copied(self):
        costs, out = np.ones((300, 300)), np.empty((2, 90000))
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        map = pb.Map.from_costs(costs)
        pb.matrix(map, [(0, 0), (1, 1)], out=out)
        self.assertEqual(pb.Field(map).values.shape, costs.shape)
        self.assertLess(tracemalloc.get_traced_memory()[1], costs.nbytes / 4)

    def test_errors_have_a_kind_and_name_the_cause(self):
        cut, map = self.folder / "cut.pbt", self.map
        pb.bake(map, cut)
        cut.write_bytes(cut.read_bytes()[:-9] + b"\xff" * 9)
        frozen = np.empty((5, 5))
        frozen.flags.writeable = False
        for kind, phrase, attempt in [
            (pb.PathError, "nowhere.map", lambda: pb.Map.read(self.folder / "nowhere.map")),
            (pb.FormatError, "town.map", lambda: pb.Table.open(MAPS / "town.map")),
            (pb.DamagedError, "cut.pbt", lambda: pb.Table.open(cut)),
            (pb.LimitError, "65536 x 65536",
             lambda: pb.Map.from_costs(np.broadcast_to(1, (65536, 65536)))),
            (pb.OutOfMemoryError, "memory", lambda: pb.bake(map, engine=pb.Engine(max_memory=1))),
            (pb.ArgumentError, "-2", lambda: pb.Map.from_costs([[1, -2]])),
            (pb.ArgumentError, "never, one", lambda: pb.Map.from_costs(COSTS, corners="some")),
            (pb.ArgumentError, "4294967297",
             lambda: pb.Map.from_costs(COSTS, agent_size=2**32 + 1)),
            (pb.ArgumentError, "NUL", lambda: pb.Map.read(f"{MAPS}/town.map\0")),
            (pb.ArgumentError, "0.5", lambda: map.path((0.5, 0), (0, 0))),
            (pb.ArgumentError, r"seeds\[1\], at 7,0", lambda: pb.Flood(map, [(0, 0), (7, 0)])),
            (pb.ArgumentError, "pair up", lambda: map.solve([(0, 0)] * 2, [(0, 0)] * 3)),
            (pb.ArgumentError, "one goal|goals", lambda: pb.Solver(map).solve_any((0, 0), [])),
            (pb.ArgumentError, r"\(5, 5\)", lambda: pb.matrix(map, out=np.empty((5, 4)))),
            (pb.ArgumentError, "C-ordered", lambda: pb.matrix(map, out=np.empty((5, 5)).T)),
            (pb.ArgumentError, "writable", lambda: pb.matrix(map, out=frozen)),
            (pb.ArgumentError, ">f8", lambda: pb.matrix(map, dtype=">f8")),
            (pb.ArgumentError, "coordinates",
             lambda: pb.Map.from_arcs([0], [2], coordinates=[(0, 0)])),
            (pb.ArgumentError, "graph", lambda: pb.Map.from_arcs([0], [1]).costs()),
            (TypeError, "Map.read", lambda: pb.Map("town.map")),
            (TypeError, "Map, not Table", lambda: pb.Flood(pb.bake(map), (0, 0))),
        ]:
            with self.subTest(phrase), self.assertRaisesRegex(kind, phrase) as caught:
                attempt()
            self.assertEqual(str(pickle.loads(pickle.dumps(caught.exception))),
                             str(caught.exception))

    def test_no_argument_does_worse_than_raise(self):
        map, table, field = self.map, pb.bake(self.map), pb.Field(self.map, (0, 0, 1, 1))
        ends = {"starts": (0, 0), "goals": (1, 1)}
        calls = [
            (pb.Engine, {}, "threads isa max_memory progress"),
            (pb.Map.from_costs, {"costs": COSTS}, "moves diagonal agent_size links forbid"),
            (pb.Map.from_arcs, {"tails": [0], "heads": [1]}, "costs nodes first_node coordinates"),
            (pb.Map.read, {"path": MAPS / "hills.csv"}, "terrain layer level links"),
            (map.edit, {"places": (0, 0), "costs": 2}, ""),
            (map.solve, ends, "algorithm engine"),
            (pb.Solver(table, paths=True).solve_any, ends, ""),
            (table.path, {"start": (0, 0), "goal": (1, 1)}, ""),
            (pb.Solver, {"space": map}, "weight max_expansions expected_queries"),
            (pb.Flood, {"map": map, "seeds": (0, 0)}, "start_values max_cost"),
            (pb.Flood(map, (0, 0)).path, {"place": (0, 0)}, ""),
            (pb.Flood(map, (0, 0)).flee, {}, "factor"),
            (pb.matrix, {"map": map}, "sources targets scale out"),
            (pb.Field, {"map": map}, "sources falloff threshold capacity"),
            (field.move, {"id": 0, "x": 0, "y": 0}, ""),
            (field.add, {"x": 0, "y": 0, "amplitude": 1, "sigma": 1}, ""),
            (pb.Table.from_bytes, {}, "content"),
            (pb.bake, {"map": map}, "checkpoint_seconds"),
            (table.verify, {}, "samples seed"),
        ]
        for function, given, more in calls:
            for name in [*given, *more.split()]:
                refused = 0
                for value in ODD:
                    with self.subTest(function=function, name=name, value=value):
                        try:
                            with warnings.catch_warnings():
                                warnings.simplefilter("ignore")  # old NumPy's, of ragged lists
                                function(**{**given, name: value})
                        except (pb.Error, TypeError):
                            refused += 1
                self.assertGreater(refused, 5, (function, name))

    def test_objects_keep_what_they_need(self):
        file = self.folder / "t.pbt"
        copied = pb.bake(self.map, file)
        with pb.Table.open(file, mmap=True) as mapped:
            solvers = [pb.Solver(space, engine=pb.Engine(2)) for space in (mapped, self.map)]
        with self.assertRaisesRegex(pb.ArgumentError, "closed"):
            mapped.path((0, 0), (1, 0))
        flood, values = pb.Flood(self.map, (1, 0)), pb.Field(self.map, (0, 0, 2, 1)).values[0]
        del self.map, mapped
        gc.collect()
        others = [pb.Field(pb.Map.from_costs(COSTS * 9)) for _ in range(20)]  # take what was freed
        self.assertEqual([solver.solve((0, 0), (1, 0)).costs for solver in solvers], [1.5, 1.5])
        self.assertEqual((flood.costs[0, 0], values[0], others[0].values[0, 0]), (1.5, 2, 0))
        self.assertFalse(values.flags.writeable)
        del solvers
        file.write_bytes(b"")
        self.assertEqual(copied.path((0, 0), (1, 0)).cost, 1.5)

    def test_a_map_brought_back_from_the_garbage_is_refused(self):
        saved = []

        class Keeper:
            def __del__(self):
                saved.append(self.map)

        keeper = Keeper()
        keeper.cycle, keeper.map = keeper, pb.Map.from_costs(COSTS)
        del keeper
        gc.collect()
        with self.assertRaisesRegex(Exception, "freed"):
            saved[0].costs()
