"""Rasters that have a transform, and maps of every kind through pickle."""

import json
import pickle
import subprocess
import types

from common import COMMAND, MAPS, PythonTest, np, pb

COSTS = np.random.default_rng(1).uniform(1, 9, (20, 24))


def crs(code, metres=1.0):
    """What is used of rasterio's CRS."""
    return types.SimpleNamespace(is_geographic=code == 4326, to_epsg=lambda: code,
                                 to_wkt=lambda: "", linear_units_factor=("", metres))


class Transforms(PythonTest):
    def test_an_array_and_its_file_are_one_map(self):
        file, written = self.folder / "a.tif", self.folder / "b.tif"
        for transform, system in [((30, 0, 5e5, 0, -20, 52e5, 0, 0, 1), crs(32632)),
                                  ((24, -9, 100, 18, 12, 7), crs(2222, 0.3048)),
                                  ((0.5, 0, 8, 0, -0.25, 60), crs(4326))]:
            made = pb.Map.from_costs(COSTS, transform=transform, crs=system)
            made.write_raster(file, COSTS)
            read = pb.Map.read(file, world=True)
            self.assertEqual(read.layout.transform, transform[:6])
            sites = np.arange(COSTS.size)
            places = made.layout.places(sites)
            self.assert_same(read.layout.sites(places), sites)
            self.assert_close(made.costs(), COSTS)
            flood = pb.Flood(made, places[30]).costs
            self.assert_close(pb.Flood(read, places[30]).costs, flood)
            self.assert_close(pb.bake(read).costs(places, places[30]), flood.reshape(-1))
            subprocess.run([COMMAND, "flood", file, "--world", "--to={},{}".format(*places[30]),
                            "-o", written], check=True, capture_output=True)
            flood[1, 6] = np.inf  # as a cost, 0 is blocked
            self.assert_close(pb.Map.read(written).costs(), flood)

    def test_links_and_slopes_are_in_metres(self):
        map = pb.Map.from_costs(np.ones((1, 3)), transform=(4, 0, 1000, 0, -4, 0),
                                elevation=[[0, 3, 0]], slope_cost="distance",
                                links=[(1009, -1, 1001, -1, 7)])
        self.assert_close(map.solve([(1001, -1), (1009, -1)], [(1009, -1), (1001, -1)]).costs,
                          [10, 7])

    def test_what_has_no_known_lengths_is_refused(self):
        for options, phrase in [(dict(transform=(0.1, 0, 8, 0, -0.1, 47)), "degrees or metres"),
                                (dict(transform=(5e5, 30, 0, 52e5, 0, -30)), "sheared"),
                                (dict(transform=(1, 0, 0, 0, -1, 99), crs="degrees"), "pole"),
                                (dict(transform=(9, 0, 0, 0, -9, 0), aspect=2), "aspect"),
                                (dict(crs="feet"), "needs a transform")]:
            with self.assertRaisesRegex(pb.ArgumentError, phrase):
                pb.Map.from_costs(COSTS, **options)


class Pickles(PythonTest):
    def maps(self):
        yield pb.Map.read(MAPS / "marsh.map", agent_size=2)
        yield pb.Map.read(MAPS / "roads.gr")
        yield pb.Map.read(MAPS / "streets.csv", cost_column="length", names=True)
        yield pb.Map.read(MAPS / "valley.asc", world=True, moves=16,
                          elevation=MAPS / "valley-heights.asc")
        yield pb.Map.from_arcs(["a", "b"], ["b", "c"], [0.1, 2])
        yield pb.Map.from_costs(np.random.default_rng(2).random((300, 300)) + 1)
        yield pb.Map.from_costs(COSTS, transform=(1, 0, 0, 0, -1, 70), crs="degrees")
        yield pb.Map.from_costs(COSTS.round(), turn_cost=2, moves="hex-odd-r")
        yield pb.Map.from_costs([COSTS, COSTS], links=[(0, 0, 0, 5, 5, 1, 2)])
        yield pb.bake(pb.Map.from_costs(COSTS > 2, forbid=[(1, 1, 1, 2)])).to_map()
        (self.folder / "a.obj").write_text("v 0 0 0\nv 9 0 0\nv 9 1 9\nv 0 1 9\nv 20 0 0\n"
                                           "f 1 2 3\nf 1 3 4\nf 2 5 3\n")
        yield pb.Map.read(self.folder / "a.obj", radius=0.5)

    def test_every_kind_of_map_comes_back_whole(self):
        for map in self.maps():
            pickled = pickle.dumps(map)
            copy = pickle.loads(pickled)
            described = [map.info, map.facts, map.names, repr(map)]
            arcs = map.arcs()
            places = map.layout.places(arcs[0][[0, -1]])
            path = map.path(*places)
            del map
            self.assertEqual([copy.info, copy.facts, copy.names, repr(copy)], described)
            self.assert_same(copy.arcs(), arcs)
            self.assert_same(copy.path(*places).places, path.places)
            self.assertEqual(pickle.dumps(copy), pickled)

    def test_what_only_edits_and_files_show(self):
        map = pb.Map.from_costs([[1, 0, 1, 1]], links=[(3, 0, 0, 0, 0.5)], forbid=[(2, 0, 3, 0)],
                                doors={"gate": [(2, 0)], "hatch": [(0, 0), (3, 0)]})
        copy = pickle.loads(pickle.dumps(map))
        self.assert_same(copy.edit((1, 0), 3).arcs(), map.edit((1, 0), 3).arcs())
        self.assertEqual(pickle.dumps(pb.bake(copy)), pickle.dumps(pb.bake(map)))
        valley = pickle.loads(pickle.dumps(pb.Map.read(MAPS / "valley.asc")))
        valley.write(self.folder / "a.tif")
        info = subprocess.run(["gdalinfo", "-json", self.folder / "a.tif"], capture_output=True)
        self.assertIn("32N", json.loads(info.stdout)["coordinateSystem"]["wkt"])

    def test_damage_is_found(self):
        pickled = bytearray(pickle.dumps(pb.Map.from_costs(COSTS)))
        pickled[len(pickled) // 2] ^= 1
        with self.assertRaises(pb.DamagedError):
            pickle.loads(pickled)
