"""The rarer corners of the map formats' specifications: old versions, and gaps in rasters."""

import json

from map_files import WALL, MapFileTest


class Editors(MapFileTest):
    def test_an_oblique_tiled_map_is_a_square_grid(self):
        name = self.write("a.tmx", '<map orientation="oblique" skewx="8" width="2" height="1">',
                          '<layer name="a"><data encoding="csv">0,1</data></layer></map>')
        self.assertEqual(self.walls(name), [".@"])

    def test_a_tileset_from_before_tiled_1_2(self):
        tiles = {"firstgid": 1, "name": "t", "tiles": {"0": {"type": "mud"}, "1": {"type": "ice"}},
                 "tileproperties": {"1": {"cost": 2}}}
        name = self.save("a.json", json.dumps({
            "width": 3, "height": 1, "tilesets": [tiles],
            "layers": [{"type": "tilelayer", "name": "a", "data": [1, 2, 3]}]}))
        self.assertEqual(self.costs(name, "--terrain", "mud=5"), [[5, 2, WALL]])

    def ldtk(self, cells):
        values = [{"identifier": "wall"}, {"identifier": "mud"}]
        layer = {"__type": "IntGrid", "__identifier": "a", "__cWid": 2, "__cHei": 2,
                 "intGrid": [{"coordId": site, "v": value} for site, value in cells]}
        return self.save("a.ldtk", json.dumps({
            "jsonVersion": "0.7.2", "levels": [{"identifier": "L", "layerInstances": [layer]}],
            "defs": {"layers": [{"identifier": "a", "intGridValues": values}]}}))

    def test_ldtk_from_before_0_8(self):
        self.assertEqual(self.costs(self.ldtk([(1, 0), (2, 1)]), "--terrain", "mud=3"),
                         [[1, WALL], [3, 1]])
        self.assertEqual(self.walls(self.ldtk([])), ["..", ".."])
        self.refused(["info", self.ldtk([(4, 0)])], "a.ldtk", "coordId")


class Rasters(MapFileTest):
    def test_no_data_matches_at_the_precision_of_the_cells(self):
        for no_data, gap, cost in [(None, "-9999", "9999"), ("9999.9", "9999.900390625", "9999.91"),
                                   ("-9999.9", "-9999.90039", "1"), ("0.1", "0.100000001", "0.2"),
                                   ("1e30", "1.00000002e+30", "1"),
                                   ("-3.40282e+38", "-3.4028234663852886e+38", "1"),
                                   ("2147483647", "2147483648", "2147483646")]:
            name = self.write("a.asc", "ncols 2", "nrows 1",
                              f"NODATA_value {no_data}" if no_data else "", f"{gap} {cost}")
            self.assertEqual(self.costs(name), [[WALL, float(cost)]])
