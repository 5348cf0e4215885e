"""Maps, queries and tables in files, and the examples in docs/python.md."""

import doctest
import json
import os
import pickle
import re
import subprocess

from common import COMMAND, MAPS, ROOT, PythonTest, np, pb

SAMPLES = [
    ("town.map", "town.map.scen", {}),
    ("town.map", "town-one-way-queries.csv",
     {"links": MAPS / "town-links.csv", "forbid": MAPS / "town-forbid.csv"}),
    ("marsh.map", "marsh-queries.csv", {"terrain": {"S": 3, "W": 8, "T": np.inf}}),
    ("hills.csv", "hills-queries.csv", {}),
    ("islands.map", "islands-queries.csv", {"moves": "hex-odd-r", "terrain": "S=2"}),
    ("roads.gr", "roads-queries.csv", {}),
]


class Files(PythonTest):
    def test_a_levels_options(self):
        path = self.folder / "a.tmx"
        path.write_text(
            '<map width="3" height="1" tilewidth="8" tileheight="8"><objectgroup name="A">'
            '<object x="8" y="0" width="4" height="8"/></objectgroup><objectgroup name="B">'
            '<object x="20" y="0" width="4" height="4"/><object type="rope" x="1" y="1">'
            '<polyline points="0,0 12,0"/></object></objectgroup></map>')
        level = pb.Map.read(path, layer=["A", "B"], subdivide=2, link_class="rope")
        self.assert_same(np.isinf(level.costs()), [[0, 0, 1, 0, 0, 1], [0, 0, 1, 0, 0, 0]])
        self.assertEqual(level.path((0, 0), (3, 0)).cost, 2)
        self.assertEqual(pb.Map.read(path, layer="A").facts["not_used"], "'B'")

    def test_samples_give_their_files_lengths(self):
        for name, listed, options in SAMPLES:
            map = pb.Map.read(MAPS / name, **options)
            queries = map.read_queries(MAPS / listed)
            known = ~np.isnan(queries.expected)
            self.assertGreater(known.sum(), 10)
            self.assert_close(map.solve(queries.starts, queries.goals).costs[known],
                              queries.expected[known])

    def test_a_long_file_of_queries(self):
        (self.folder / "q.csv").write_text("from,to\n" + "1,2\n" * 16384 + "3,999\n")
        queries = pb.Map.read(MAPS / "roads.gr").read_queries(self.folder / "q.csv")
        self.assertEqual((len(queries.starts), queries.goals[-1]), (16385, 999))

    def test_named_nodes(self):
        (self.folder / "e.csv").write_text("from,to,cost\nRome,Oslo,2\nLima,Rome,3\n")
        map = pb.Map.read(self.folder / "e.csv", names=True)
        path = map.path(map.names.index("Lima") + 1, map.names.index("Oslo") + 1)
        self.assertEqual([map.names[node - 1] for node in path.places], ["Lima", "Rome", "Oslo"])
        self.assertEqual((path.cost, map.edit([(1, 2)], 5).names), (5, map.names))

    def test_options_settle_what_is_in_doubt(self):
        file = self.folder / "e.csv"
        file.write_text("1,2,9,4,F\n2,3,9,5,T\n")
        options = dict(header="u,v,km,time,way", cost_column="time", direction_column="way")
        with self.assertRaisesRegex(ValueError, "directions"):
            pb.Map.read(file, **options)
        map = pb.Map.read(file, **options, directions={"F": "backward", "T": "both"})
        self.assertEqual(map.path(3, 1).cost, 9)

    def test_writing_and_editing(self):
        costs = np.array([[1, 2.5, np.inf], [3, 1, 1]])
        map = pb.Map.from_costs(costs)
        map.write(self.folder / "m.npy")
        self.assert_same(np.load(self.folder / "m.npy"), costs)
        self.assert_same(pb.Map.read(self.folder / "m.npy", agent_size=2).costs(),
                         [[1, np.inf, np.inf], [np.inf] * 3])
        with self.assertWarnsRegex(UserWarning, "m.png.*cost"):
            map.write(self.folder / "m.png")
        self.assert_same(map.edit([(2, 0), (0, 1)], [4, 0]).costs(), [[1, 2.5, 4], [np.inf, 1, 1]])
        self.assert_same(map.costs(), costs)
        self.assertEqual(pb.Map.from_arcs([0, 1], [1, 2]).edit((0, 2), 0.5).path(0, 2).cost, 0.5)
        (self.folder / "edge.csv").write_text("from,to\n1,3\n")
        with self.assertWarnsRegex(UserWarning, "edge.csv: gaps"):
            pb.Map.read(self.folder / "edge.csv")

    def test_tiled_layers(self):
        layers = [{"type": "tilelayer", "name": name, "width": 2, "height": 1, "data": data}
                  for name, data in (("a", [1, 0]), ("b", [0, 1]))]
        level = self.folder / "level.tmj"
        level.write_text(json.dumps({"type": "map", "orientation": "hexagonal", "width": 2,
                                     "height": 1, "staggeraxis": "y", "staggerindex": "odd",
                                     "layers": layers, "tilesets": []}))
        map = pb.Map.read(level, layer="b")
        self.assert_same(map.costs(), [[1, np.inf]])
        self.assertEqual((map.info.moves, map.facts["layer"]), ("hex-odd-r", "b"))
        with self.assertRaisesRegex(pb.ArgumentError, "hex-odd-r"):
            pb.Map.read(level, layer="b", moves=8)

    def test_metres_agree_with_the_command(self):
        (self.folder / "r.pgm").write_bytes(b"P5 8 6 255\n" + bytes([254] * 20 + [205] * 28))
        (self.folder / "r.yaml").write_text("image: r.pgm\nresolution: 0.25\norigin: [1, -2, 0.5]\n"
                                            "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.19\n")
        (self.folder / "s.csv").write_text("x,y,amplitude,sigma\n1.4,-1,2,0.5\n")

        def command(name, *words):
            return subprocess.check_output([COMMAND, name, "r.yaml", "--world", "--unknown", "open",
                                            "--json", *words], cwd=self.folder)

        map = pb.Map.read(self.folder / "r.yaml", world=True, unknown="open")
        want = json.loads(command("path", "--from", "1.1,-1.7", "--to", "2.1,0.1"))
        pb.bake(pb.Map.read(self.folder / "r.yaml", unknown="open"), self.folder / "r.pbt")
        for space in map, pb.Table.open(self.folder / "r.pbt", world=True):
            path = space.path((1.1, -1.7), (2.1, 0.1))
            self.assert_close(path.cost, want["cost"])
            self.assert_close(path.places[[0, -1]], [want["path"][0], want["path"][-1]])
        self.assert_same(map.layout.sites(map.layout.places(range(48))), range(48))
        self.assert_same(map.layout.sites([(np.nan, 0), (1e308, 1e308), (0, 0)]), [pb.NO_SITE] * 3)
        command("field", "--sources", "s.csv", "-o", "f.npy")
        np.testing.assert_allclose(pb.Field(map, (1.4, -1, 2, 0.5)).values,
                                   np.load(self.folder / "f.npy"), atol=1e-6)

    def test_a_mesh_is_a_graph_whose_places_are_points(self):
        corners = "".join(f"v {x} {y} 0\n" for x in (0, 2, 4) for y in (0, 2))
        (self.folder / "m.obj").write_text(corners + "f 1 3 4 2\nf 3 5 6 4\n")
        (self.folder / "q.csv").write_text("from_x,from_y,from_z,to_x,to_y,to_z\n.5,1,0,3,1,.5\n")
        mesh = pb.Map.read(self.folder / "m.obj", up="z", snap=0.75)
        queries = mesh.read_queries(self.folder / "q.csv")
        self.assert_same(queries.starts, [(0.5, 1, 0)])
        self.assert_same(mesh.layout.sites([(1, 1, 0.9), (np.nan, 1, 0)]), [pb.NO_SITE] * 2)
        answers = mesh.solve(queries.starts, queries.goals, paths=True)
        self.assertEqual(mesh.path((1, 1, 0), (9, 9, 0)).places.shape, (0, 3))
        del mesh
        self.assert_close(answers.costs, [2])
        self.assert_close(answers.paths[0], [(1, 1, 0), (3, 1, 0)])

    def test_every_way_to_a_table(self):
        map, file = pb.Map.read(MAPS / "hills.csv"), self.folder / "a.pbt"
        queries = map.read_queries(MAPS / "hills-queries.csv")
        tables = [pb.bake(map, file, checkpoint_seconds=0), pb.bake(map, optimize="speed")]
        shards = [self.folder / f"{i}.shard" for i in range(2)]
        for i, shard in enumerate(shards):
            pb.bake_shard(map, shard, i, 2)
        tables += [pb.merge_shards(shards[::-1], self.folder / "b.pbt"),
                   pb.Table.open(file, mmap=True),
                   pb.Table.from_bytes(bytearray(file.read_bytes()))]
        self.assertEqual(file.read_bytes(), (self.folder / "b.pbt").read_bytes())
        self.assertLess(tables[0].nbytes, tables[1].nbytes)
        self.assertLess(abs(np.log(pb.estimate_bake(map).table_bytes / tables[0].nbytes)), 1.5)
        for table in tables + pickle.loads(pickle.dumps(tables)):
            self.assertEqual(table.info, map.info)
            self.assert_close(table.solve(queries.starts, queries.goals).costs, queries.expected)

    def test_the_manual(self):
        (self.folder / "maps").symlink_to(MAPS)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        for page in ROOT / "docs/python.md", ROOT / "docs/rasters.md":
            text = re.sub("(?m)^```.*", "", page.read_text("utf-8"))
            test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
            result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
            self.assertEqual(result.failed, 0)
            self.assertGreater(result.attempted, 10)
