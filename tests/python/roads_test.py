"""Graphs whose nodes keep their ids, and graphs from SciPy."""

import pickle

from common import PythonTest, np, pb
from scipy import sparse
from scipy.sparse import csgraph


class Roads(PythonTest):
    def test_ids_and_names_are_the_places(self):
        for a, b, c, missing in (2**53 + 1, 5, -3, 6), ("Rome", "Oslo", "Lima", "Bern"):
            (self.folder / "e.csv").write_text(f"from,to,cost\n{a},{b},2\n{c},{a},3\n")
            (self.folder / "q.csv").write_text(f"from,to\n{c},{b}\n{missing},{a}\n")
            made = pb.Map.from_arcs([a, c], [b, a], [2, 3])
            self.assertEqual(made.layout.nodes.tolist(), [c, b, a])
            self.assert_same(pb.matrix(made, [c], [b, a]), [[5, 3]])
            self.assertEqual(made.edit([(c, b)], 1).path(c, b).places.tolist(), [c, b])
            table = pickle.loads(pickle.dumps(pb.bake(made)))
            self.assertEqual(table.next(c, b), a)
            for space in made, pb.Map.read(self.folder / "e.csv"), table:
                queries = space.read_queries(self.folder / "q.csv")
                self.assertEqual(queries.starts.tolist(), [c, missing])
                answers = space.solve(queries.starts, queries.goals, paths=True)
                answers = pickle.loads(pickle.dumps(answers))
                self.assertEqual(answers.paths[0].tolist(), [c, a, b])
                self.assertEqual(answers.statuses[1], pb.Status.OUT_OF_BOUNDS)

    def test_ids_in_an_order_of_ones_own(self):
        map = pb.Map.from_arcs([7], [3], ids=[7, 9, 3], coordinates=[(0, 0), (1, 1), (2, 2)])
        self.assert_same(pb.matrix(map, [7]), [[0, np.inf, 1]])
        for ids, phrase in ([7], "lacks the node 3"), ([7, 3, 7], "two nodes are called 7"):
            with self.assertRaisesRegex(pb.ArgumentError, phrase):
                pb.Map.from_arcs([7], [3], ids=ids)
        with self.assertRaisesRegex(pb.ArgumentError, "no exact id"):
            map.path(2.0**60, 3)

    def test_a_sparse_matrix_means_what_it_does_to_scipy(self):
        matrix = sparse.random(40, 40, 0.08, "csr", random_state=1)
        matrix.data[::7], matrix.data[1::9] = 0, np.inf
        for form in matrix, matrix.tocsc(), matrix.tocoo():
            for directed in True, False:
                self.assert_close(pb.matrix(pb.Map.from_sparse(form, directed=directed)),
                                  csgraph.dijkstra(matrix, directed))
        twice = sparse.coo_matrix(([1, 2], ([0, 0], [1, 1])), (2, 2))
        for form in twice, twice.tobsr((2, 2)):
            self.assert_same(pb.matrix(pb.Map.from_sparse(form, ids=["b", "a"]), ["a", "b"]),
                             [[np.inf, 0], [0, 3]])
