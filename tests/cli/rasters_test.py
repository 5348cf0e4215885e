"""GeoTIFF and ESRI rasters, their places on Earth and their paths, against GDAL's own tools."""

import json
import math
import struct
import subprocess

from harness import ROOT, CommandTest

WIDTH, HEIGHT = 21, 19  # more than one tile of 16 each way
UTM = ["-a_srs", "EPSG:32632", "-a_ullr", 500000, 5200570, 500630, 5200000]


def value_at(x, y):
    return 99 if (x, y) == (3, 2) else 1 + (x * 7 + y * 3) % 11


class Rasters(CommandTest):
    def setUp(self):
        super().setUp()
        self.esri("plain.asc", "xllcorner 1000", "yllcorner 2000", "cellsize 30")

    def esri(self, name, *header, value=value_at):
        return self.write(name, f"ncols {WIDTH}", f"nrows {HEIGHT}", *header, "NODATA_value 99",
                          *(" ".join(str(value(x, y)) for x in range(WIDTH))
                            for y in range(HEIGHT)))

    def gdal(self, *words, given=None):
        return subprocess.run([*map(str, words)], cwd=self.folder, check=True, text=True,
                              stdout=subprocess.PIPE, input=given).stdout

    def translate(self, *options, source="plain.asc", name="in.tif"):
        self.gdal("gdal_translate", "-q", *options, source, name)
        return name

    def placed(self, name, crs, transform):
        """A GeoTIFF of ones, with any of GDAL's transforms."""
        self.write("a.vrt", f'<VRTDataset rasterXSize="{WIDTH}" rasterYSize="{HEIGHT}">',
                   f"<SRS>{crs}</SRS><GeoTransform>{transform}</GeoTransform>",
                   '<VRTRasterBand dataType="Byte" band="1"/></VRTDataset>')
        return self.translate("-scale", 0, 1, 1, 2, source="a.vrt", name=name)

    def costs(self, name, *options):
        self.call("convert", name, *options, "-o", "costs.csv")
        return [[*map(float, row.split(","))] for row in self.read("costs.csv").decode().split()]

    def cost(self, name, start, goal, *options):
        return self.json("path", name, "--from={},{}".format(*start), "--to={},{}".format(*goal),
                         *options)["cost"]

    def test_every_layout_and_sample_type_reads_alike(self):
        expected = self.costs("plain.asc")
        self.assertEqual(expected[2][2:4], [value_at(2, 2), math.inf])
        tiles = "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16"
        for kind, creation in [
                ("Byte", "NBITS=7 COMPRESS=PACKBITS"), ("Int16", "ENDIANNESS=BIG BLOCKYSIZE=4"),
                ("UInt32", "NBITS=24"), ("Int64", f"{tiles} COMPRESS=LZW PREDICTOR=2 BIGTIFF=YES"),
                ("Float32", "NBITS=16 COMPRESS=ZSTD"),
                ("Float64", f"{tiles} COMPRESS=DEFLATE PREDICTOR=3")]:
            self.translate("-ot", kind, *(word for co in creation.split() for word in ("-co", co)))
            self.assertEqual(self.costs("in.tif"), expected, (kind, creation))
        self.translate("-mask", "mask,1", "-a_nodata", "none", "-a_scale", 0.5, "-a_offset", 1,
                       "--config", "GDAL_TIFF_INTERNAL_MASK", "YES")
        self.assertEqual(self.costs("in.tif"), [[cost / 2 + 1 for cost in row] for row in expected])
        for order in "PIXEL", "BAND":
            self.translate("-b", 1, "-b", 1, "-scale_1", 0, 1, 0, 2, "-scale_2", 0, 1, 0, 1,
                           "-co", f"INTERLEAVE={order}")
            self.assertEqual(self.costs("in.tif", "--layer", 2), expected)
        self.refused(["info", "in.tif"], "2 bands", "--layer")

    def test_bad_files(self):
        whole = self.read(self.translate())
        for content, phrase in (whole[:-200], "bad TIFF"), (b"ncols 1\n", "bad TIFF"):
            (self.folder / "bad.tif").write_bytes(content)
            self.refused(["info", "bad.tif"], "bad.tif", phrase)
        (self.folder / "bad.tif").write_bytes(whole[:-4] + struct.pack("<i", -5))
        self.refused(["info", "bad.tif"], "cell 20,18 is -5")
        self.refused(["info", self.translate("-ot", "CInt16")], "complex")

    def test_a_flood_lies_on_its_input(self):
        self.write("plain.prj", self.gdal("gdalsrsinfo", "-o", "wkt_esri", "EPSG:2263").strip())
        sources = [self.translate(*UTM, "-mo", "AREA_OR_POINT=Point", name="point.tif"),
                   self.placed("turned.tif", "+proj=laea +lat_0=50", "100.1, 24, 9, 7, 18, -12"),
                   self.bake(self.placed("up.tif", "EPSG:4326", "8.1, 0.01, 0, 47, 0, 0.02")),
                   "plain.asc"]
        for source, original in zip(sources, [*sources[:2], "up.tif", "plain.asc"]):
            self.call("flood", source, "--to", "5,4", "-o", "out.tif", "-o", "out.csv")
            made, given = (json.loads(self.gdal("gdalinfo", "-json", "-proj4", name))
                           for name in ("out.tif", original))
            for key in "geoTransform", "size":
                self.assertEqual(made[key], given[key], source)
            self.assertEqual(made["coordinateSystem"]["proj4"], given["coordinateSystem"]["proj4"])
        self.call("flood", "plain.asc", "--to", "5,4", "-o", "out.asc", "--directions", "way.tif")
        for name in "out.tif", "out.asc":
            far, wall = self.gdal("gdallocationinfo", "-valonly", "-geoloc", name,
                                  given="1615 2015\n1105 2495\n").split()
            self.assertAlmostEqual(float(far), float(self.read("out.csv").split(b",")[-1]), 4)
            self.assertIn(wall, ("nan", "-9999"))
        self.assertEqual(self.gdal("gdallocationinfo", "-valonly", "way.tif", 5, 4), "9\n")
        self.refused(["flood", "turned.tif", "--to", "5,4", "-o", "out.asc"], "north up")

    def test_places_and_lengths_on_a_plane(self):
        in_cells = self.cost("plain.asc", (0, 0), (20, 18))
        utm = self.translate(*UTM)
        self.call("convert", utm, "--world", "-o", "again.asc")
        for source in utm, "again.asc", self.bake(utm), self.bake(utm, "--world", name="m.pbt"):
            # A cell owns its top and left edges.
            self.assertAlmostEqual(self.cost(source, (500000, 5200570), (500629, 5200001),
                                             "--world"), 30 * in_cells, 4)
        stored = ROOT / "tests/tables/v1-raster.pbt"
        self.assertAlmostEqual(self.cost(stored, (501, 101), (529, 109)), 30 * 0.3048, 5)
        # Cells of 30 by 15 feet, turned, and with south up.
        turned = self.placed("turned.tif", "EPSG:2222", "100, 24, -9, 7, 18, 12")
        found = self.json("path", turned, "--world", "--from", "107.5,22", "--to", "89.5,46")
        self.assertEqual(found["path"], [[107.5, 22], [98.5, 34], [89.5, 46]])
        self.assertAlmostEqual(found["cost"], 30 * 0.3048, 5)

    def test_steps_in_degrees_and_web_mercator_have_their_lengths_on_the_ground(self):
        def ground(crs, start, goal):
            """By PROJ's projection that keeps all distances from one point."""
            def convert(point, target):
                return self.gdal("gdaltransform", "-s_srs", crs, "-t_srs", target, "-output_xy",
                                 given="{} {}".format(*point)).split()

            centred = "+proj=aeqd +datum=WGS84 +lon_0={} +lat_0={}"
            offset = convert(goal, centred.format(*convert(start, "EPSG:4326")))
            return math.hypot(*map(float, offset))

        for crs, west, north, side in ("EPSG:4326", 10, 70, 0.01), ("EPSG:3857", 0, -7e6, 500):
            name = self.placed("in.tif", crs, f"{west}, {side}, 0, {north}, 0, {-side}")
            table = self.bake(name, "--world")
            for cells in [(0, 0), (1, 0)], [(3, 0), (3, 18)], [(0, 17), (1, 18)]:
                ends = [(west + (x + 0.5) * side, north - (y + 0.5) * side) for x, y in cells]
                length = ground(crs, *ends)
                for source in name, table:
                    self.assertAlmostEqual(self.cost(source, *ends, "--world") / length, 1, 5)
        self.refused(["info", self.bake(name), "--world"], "bake it with --world")

    def test_an_elevation_must_lie_on_its_map(self):
        self.esri("flat.asc", "xllcorner 1000", "yllcorner 2000", "cellsize 30",
                  value=lambda *_: -5)
        heights = self.translate(source="flat.asc")
        self.assertAlmostEqual(self.cost("plain.asc", (0, 0), (1, 0), "--elevation", heights),
                               4.5 * 30 * 0.6 * math.exp(3.5 * 0.05), 3)
        self.refused(["info", "plain.asc", "--elevation", self.translate(*UTM)], "elsewhere")

    def test_a_prj_gives_its_code_and_the_units_of_its_plane_and_its_heights(self):
        self.esri("ramp.asc", "xllcorner 1000", "yllcorner 2000", "cellsize 30",
                  value=lambda x, _: 10 * x)
        climb = ["--elevation", "ramp.asc", "--slope-cost", "distance", "--max-slope", 80]
        foot = 1200 / 3937
        for form, crs, code, unit, height_unit in [
                ("wkt1", "EPSG:2263+5703", 2263, foot, 1),
                ("wkt2", "EPSG:27700+6360", 27700, 1, foot),
                ("wkt_esri", "EPSG:32733+6360", 32733, 1, foot),
                ("wkt1", "+proj=laea +lat_0=50 +datum=WGS84", None, 1, 1),
                (None, "Projection UTM\nZunits FEET\nUnits METERS", None, 1, foot)]:
            self.write("ramp.prj", self.gdal("gdalsrsinfo", "-o", form, crs) if form else crs)
            self.assertEqual(self.json("info", "ramp.asc")["georeference"]["epsg"], code, crs)
            self.assertAlmostEqual(self.cost("ramp.asc", (0, 0), (1, 0), *climb),
                                   math.hypot(30 * unit, 10 * height_unit), 3, crs)
        climb[1] = self.translate("-a_srs", "EPSG:32632+6360", source="ramp.asc")
        self.assertAlmostEqual(self.cost("plain.asc", (0, 0), (1, 0), *climb),
                               4.5 * math.hypot(30, 10 * foot), 3)
        self.translate("-a_srs", "EPSG:2263", source="ramp.asc")
        self.assertIn("taken as metres", self.call("info", "in.tif", *climb).stderr)
        self.translate("-b", 1, "-b", 1, source="ramp.asc")
        self.refused(["info", "plain.asc", *climb], "in.tif", "must have one")

    def test_the_guides_route_lies_on_its_raster(self):
        self.call("convert", ROOT / "maps/valley.asc", "-o", "valley.tif")
        self.call("path", "valley.tif", "--from", "3,32", "--to", "5,32", "-o", "route.geojson")
        self.assertIn("UTM zone 32N", self.gdal("ogrinfo", "-al", "-so", "route.geojson"))

    def test_what_has_no_known_lengths_is_refused(self):
        self.esri("small.asc", "xllcenter 8", "yllcenter 47", "cellsize 0.5", value=lambda *_: 1)
        self.assertEqual(self.cost("small.asc", (8, 47), (9, 47), "--world", "--units=metres"), 1)
        for name, phrase in [
                ("small.asc", "--units"), (self.bake("small.asc"), "bake it with --world"),
                (self.esri("nowhere.asc"), "where it lies"),
                (self.placed("a.tif", "EPSG:32632", "0, 10, 3, 0, 0, -10"), "sheared"),
                (self.placed("b.tif", "EPSG:3395", "0, 10, 0, 0, 0, -10"), "stretches")]:
            self.call("info", name)
            self.refused(["info", name, "--world"], name, phrase)

    def test_a_hint_for_coordinates_that_were_taken_as_cells(self):
        def complaint(place):
            return self.call("path", "plain.asc", "--from", "0,0", "--to", place).stderr

        self.assertIn("give --world", complaint("1100,2100"))
        self.assertEqual(complaint("900,2100"), "")
        self.refused(["flood", "plain.asc", "--to", "1100,2100"], "extent", "--world")
        self.write("goals.csv", "x,y", "2100,1100")
        self.refused(["flood", "plain.asc", "--world", "--goals", "goals.csv"], "easting first")

    def test_paths_as_geojson(self):
        utm = self.translate(*UTM)
        self.write("q.csv", "from_x,from_y,to_x,to_y", *["0,0,1,0", "0,0,3,2", "4,4,4,4"] * 1000)
        self.call("solve", utm, "q.csv", "-o", "all.geojson")
        features = json.loads(self.read("all.geojson"))["features"]
        self.assertEqual([feature["geometry"] and feature["geometry"]["coordinates"]
                          for feature in features],
                         [[[500015, 5200555], [500045, 5200555]], None,
                          [[500135, 5200435]] * 2] * 1000)
        self.assertEqual(features[1]["properties"]["status"], "goal-blocked")
        self.call("path", utm, "--world", "--from", "500001,5200569", "--to", "500031,5200569",
                  "-o", "one.geojson")
        listing = self.gdal("ogrinfo", "-al", "one.geojson")
        for phrase in "UTM zone 32N", "LINESTRING (500015 5200555,500045 5200555)", "= 135":
            self.assertIn(phrase, listing)
        self.refused(["path", self.grid(), "--from", "0,0", "--to", "1,1", "-o", "a.geojson"],
                     "georeference")
