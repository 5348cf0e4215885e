"""Tiled and LDtk maps, and the depfiles that follow what they name."""

import base64
import gzip
import json
import shutil
import struct
import subprocess
import unittest
import zlib

from harness import SHARED
from map_files import WALL, MapFileTest

GIDS = [0, 1, 0x80000002, 0, 0xF0000003, 0]  # 3 x 2, with flip bits
BYTES = struct.pack("<6I", *GIDS)
PLAIN = [".@@", ".@."]


def zstd(data):
    """One frame of one block that is stored as it is."""
    block = (len(data) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + block + data


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}


def listed(gids=GIDS):
    return f'<data encoding="csv">\n{",".join(map(str, gids))}\n</data>'


def packed(data, compression="zlib"):
    text = base64.b64encode(data).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def layer(data=listed(), name="Walls"):
    return f'<layer name="{name}">{data}</layer>'


def tmx(*parts, size='width="3" height="2"', more=""):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {size} {more}>\n{"".join(parts)}</map>'


def tmj(*layers, **more):
    layers = [{"type": "tilelayer", "name": "Walls", **each} for each in layers]
    return json.dumps({"layers": layers, "width": 3, "height": 2, **more}).replace("/", "\\/")


def chunks(*parts):
    return '<data encoding="csv">' + "".join(
        f'<chunk x="{x}" y="{y}" width="2" height="1">{cells}</chunk>'
        for x, y, cells in parts) + "</data>"


def tile(number, cost, more=""):
    return (f'<tile id="{number}" {more}><properties><property name="cost" value="{cost}"/>'
            "</properties></tile>")


class Tiled(MapFileTest):
    def test_every_encoding_gives_one_grid(self):
        elements = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
        files = [("a.tmx", tmx(layer())), ("a.tmx", tmx(layer(f"<data>{elements}</data>"))),
                 ("a.json", tmj({"data": GIDS})), ("a.tmj", tmj({"data": list(map(float, GIDS))}))]
        for name, pack in PACKERS.items():
            text = base64.b64encode(pack(BYTES)).decode()
            files += [("a.tmx", tmx(layer(packed(pack(BYTES), name)))),
                      ("a.tmj", tmj({"data": text, "encoding": "base64", "compression": name}))]
        for name, content in files:
            self.assertEqual(self.costs(self.save(name, content), "--terrain", "1=2,2=3"),
                             [[1, WALL, 2], [1, 3, 1]], content)

    def test_files_saved_on_windows(self):
        for name, text in ("a.tmx", tmx(layer())), ("a.tmj", tmj({"data": GIDS})):
            for encoding in "utf-8-sig", "utf-16":
                self.save(name, text.replace("\n", "\r\n").encode(encoding))
                self.assertEqual(self.walls(name), PLAIN)

    def test_layers_are_chosen_by_name_group_or_number(self):
        name = self.save("a.tmx", tmx(
            layer(listed([1] * 6), "Böden"), '<objectgroup name="Things"/>',
            f'<group name="Up">{layer()}</group>', layer(listed([0] * 6))))
        self.assertEqual(self.walls(name), PLAIN)
        self.unread("b.tmx", tmx(layer(name="A"), layer(name="B")), "2 tile layers", "'A', 'B'")
        self.refused(["info", name, "--layer", "walls"], "no layer is called", "'Up/Walls'")
        self.refused(["info", name, "--layer", "Walls"], "'Up/Walls' (#2), 'Walls' (#3)")
        self.assertEqual(self.walls(name, "--layer", "Things"), ["...", "..."])
        self.refused(["info", name, "--level", "1"], "--level is for LDtk")
        self.assertEqual(self.walls(name, "--layer", "Up/Walls"), PLAIN)
        self.assertEqual(self.walls(name, "--layer", "#3"), ["...", "..."])
        self.refused(["info", name, "--layer", "Böden"], "every cell", "--terrain: 0=blocked")
        self.assertEqual(self.json("info", name, "--layer", "#2")["read_as"]["layer"], "Up/Walls")

    def test_an_infinite_map_spans_the_chunks_of_all_layers(self):
        name = self.save("a.tmx", tmx(layer(chunks((-2, -1, "1,0"), (0, 0, "0,1"))),
                                      layer(chunks((0, 1, "1,1")), "Floor"), more='infinite="1"'))
        self.assertEqual(self.walls(name, "--layer", "Walls"), ["@...", "...@", "...."])
        self.assertEqual(self.walls(name, "--layer", "Floor"), ["....", "....", "..@@"])
        facts = self.json("info", name, "--layer", "Floor")["read_as"]
        self.assertEqual((facts["left"], facts["top"]), (-2, -1))

    def test_hexagons_set_the_moves(self):
        for axis, index, data, moves in [
                ("y", "odd", listed(), "odd-r"), ("y", "even", listed(), "even-r"),
                ("x", "odd", listed(), "odd-q"), ("x", "even", listed(), "even-q"),
                ("y", "odd", chunks((0, -1, "0,0")), "even-r"),
                ("x", "odd", chunks((0, -1, "0,0")), "odd-q")]:
            more = f'orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}"'
            name = self.save("a.tmx", tmx(layer(data), more=more))
            self.assertEqual(self.json("info", name)["moves"], "hex-" + moves)
        self.refused(["info", name, "--moves", "4"], "hex-odd-q")
        self.refused(["info", name, "--moves", "8"], "hex-odd-q")

    def test_tiles_are_priced_by_property_and_then_by_terrain(self):
        self.save("sets/a.tsx", '<tileset name="a">' + tile(0, 2.5, 'type="mud"') + "</tileset>")
        self.save("sets/b.tsj", json.dumps({"name": "b", "tiles": [
            {"id": 0, "properties": [{"name": "Cost", "type": "float", "value": 0.1}]}]}))
        name = self.save("a.tmx", tmx('<tileset firstgid="3" source="sets\\b.tsj"/>',
                                      '<tileset firstgid="1" source="sets/a.tsx"/>', layer()))
        self.assertEqual(self.costs(name), [[1, 2.5, WALL], [1, 0.1, 1]])
        for terrain, costs in [("b:0=7,1=4", [[1, 2.5, 4], [1, 7, 1]]),
                               ("empty=blocked,other=6", [[WALL, 2.5, 6], [WALL, 0.1, WALL]]),
                               ("mud=blocked,gid:1-3=9", [[1, WALL, 9], [1, 9, 1]])]:
            self.assertEqual(self.costs(name, "--terrain", terrain), costs)
        for terrain, phrase in [("0=2", "tilesets 'a' and 'b'"), ("sand=2", "a:0 mud=2.5"),
                                ("1=2,1=3", "the same cells"), ("1=-2", "'1=-2'")]:
            self.refused(["info", name, "--terrain", terrain], phrase)
        self.assertIn("'40', which no cell has", self.call("info", name, "--terrain=40=2").stderr)
        old = tmj({"data": GIDS}, tilesets=[{"firstgid": 1, "tileproperties": {"1": {"cost": 4}}}])
        self.assertEqual(self.costs(self.save("old.json", old))[0], [1, WALL, 4])

    def test_bad_maps_are_refused_with_the_cause(self):
        for content, phrase in [
                (tmx(layer(listed(GIDS[1:]))), "5 values"),
                (tmx(layer(listed([1, 2, -3, 4, 5, 6]))), "value 3 is '-3'"),
                (tmx(layer(listed([2 ** 32] * 6))), "value 1"),
                (tmx(layer(packed(BYTES[4:], ""))), "20 bytes"),
                (tmx(layer(packed(zlib.compress(BYTES)[:-6]))), "damaged"),
                (tmx(layer(packed(zlib.compress(BYTES[4:])))), "fewer"),
                (tmx(layer(packed(BYTES, "lzma"))), "'lzma'"),
                (tmx(layer(chunks((0, 0, "1,1"), (1, 0, "1,1")))), "overlaps"),
                (tmx('<tileset firstgid="1" source="gone.tsx"/>', layer()), "gone.tsx"),
                (tmx('<tileset firstgid="1" source="."/>', layer()), "not a plain file"),
                (tmx('<tileset firstgid="2"/>', layer()), "in no tileset"),
                (tmx(f'<tileset firstgid="1">{tile(0, -1)}</tileset>', layer()), "cost '-1'"),
                (tmx(layer())[:-3], "bad XML"), (tmx(), "no tile layer"), ("", "empty")]:
            self.unread("a.tmx", content, phrase)
        self.unread("a.tmj", tmj({"data": [1.5] * 6}), "whole numbers")
        self.unread("a.tmj", '{"layers": [}', "a.tmj:1: bad JSON")

    def test_small_files_that_claim_much_are_refused(self):
        for name, content, phrase in [
                ("a.tmx", tmx(layer(), size='width="30000" height="30000"'), "limit"),
                ("a.tmx", tmx(layer(chunks((0, 0, "1,1"), (10 ** 9, 10 ** 9, "1,1")))), "limit"),
                ("a.tmx", tmx(layer(packed(zlib.compress(bytes(1 << 20))))), "more than the 24"),
                ("a.tmx", tmx(layer(packed(zstd(BYTES * 2), "zstd"))), "more than the 24"),
                ("a.tmx", tmx("<group>" * 5000), "nested"),
                ("a.tmx", '<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>', "entities"),
                ("a.tmj", "[" * 200 + "]" * 200, "nested"), ("a.tmj", "[" * 5000, "nested")]:
            self.unread(name, content, phrase)


def level(name, *layers):
    return {"identifier": name, "layerInstances": [
        {"__identifier": "Things", "__type": "Entities", "intGridCsv": []},
        *({"__identifier": each, "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "intGridCsv": cells}
          for each, cells in layers)]}


class Ldtk(MapFileTest):
    def project(self, **parts):
        values = [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "mud"},
                  {"value": 3, "identifier": "lava"}]
        defs = {"layers": [{"identifier": "Main", "intGridValues": values}]}
        return self.save("a.ldtk", json.dumps({"defs": defs, "levels": [], **parts}))

    def test_levels_layers_and_named_values(self):
        name = self.project(levels=[level("A", ("Main", [0, 1, 2])),
                                    level("B", ("Main", [1, 0, 0]), ("Roof", [0, 0]))])
        self.refused(["info", name], "--level: 'A', 'B'")
        self.refused(["info", name, "--level", "B"], "--layer: 'Main', 'Roof'")
        self.refused(["info", name, "--level", "B", "--layer", "Roof"], "'Roof'", "2 values")
        self.assertEqual(self.walls(name, "--level", "B", "--layer", "Main"), ["@.."])
        self.assertEqual(self.costs(name, "--level", "A", "--terrain", "mud=3,0=2,lava=9"),
                         [[2, WALL, 3]])

    def test_worlds_and_external_levels(self):
        self.save("a/far.ldtkl", json.dumps(level("A", ("Main", [0, 0, 2]))))
        far = {"identifier": "A", "layerInstances": None, "externalRelPath": "a/far.ldtkl"}
        name = self.project(worlds=[
            {"identifier": "Near", "levels": [level("A", ("Main", [1, 0, 0]))]},
            {"identifier": "Far", "levels": [far]}])
        self.refused(["info", name, "--level", "A"], "'Near/A' (#1), 'Far/A' (#2)")
        self.assertEqual(self.costs(name, "--level", "Far/A", "--terrain", "mud=4"), [[1, 1, 4]])
        self.assertEqual(self.json("info", name, "--level", "#2")["files"], [name, "a/far.ldtkl"])
        self.assertEqual(self.walls("a/far.ldtkl"), ["..@"])


class Depfiles(MapFileTest):
    def awkward_map(self):
        self.save("my sets/#1 $x:.tsx", '<tileset><image source="art.png"/></tileset>')
        self.save("my sets/art.png", "art")
        return self.save("a.tmx", tmx('<tileset firstgid="1" source="my sets/#1 $x:.tsx"/>',
                                      '<tileset firstgid="9"><image source="gone.png"/></tileset>',
                                      layer()))

    def test_every_file_is_listed_and_escaped(self):
        links = self.write("l.csv", "from_x,from_y,to_x,to_y,cost", "0,0,2,1,1")
        forbid = self.write("f.csv", "from_x,from_y,to_x,to_y", "0,0,0,1")
        self.bake(self.awkward_map(), "--links", links, "--forbid", forbid, "--depfile", "t.d")
        self.assertEqual(self.read("t.d").decode().split(" \\\n  "), [
            "table.pbt: a.tmx", r"my\ sets/\#1\ $$x\:.tsx", r"my\ sets/art.png", links,
            forbid + "\n"])
        self.write("g.co", "p aux sp co 1", "v 1 0 0")
        self.bake(self.write("g.gr", "p sp 1 0"), "--depfile", "t.d")
        self.assertEqual(self.read("t.d"), b"table.pbt: g.gr \\\n  g.co\n")
        self.refused(["bake", "g.gr", "-o", "a\nb.pbt", "--depfile", "t.d"], "can't spell")

    @unittest.skipUnless(shutil.which("make"), "needs make")
    def test_make_understands_the_rule(self):
        self.bake(self.awkward_map(), "--depfile", "t.d")
        self.write("Makefile", "table.pbt:", "\t@echo stale", "include t.d")
        for changed, status in ([], 0), (["-W", "my sets/#1 $x:.tsx"], 1):
            made = subprocess.run(["make", "-q", *changed], cwd=self.folder, capture_output=True)
            self.assertEqual(made.returncode, status, made.stderr)

    def test_no_output_replaces_a_file_that_the_map_names(self):
        self.refused(["convert", self.awkward_map(), "-o", "my sets/art.png"], "overwrite")
        self.assertEqual(self.read("my sets/art.png"), b"art")


@unittest.skipUnless((SHARED / "data").is_dir(), "needs the published maps")
class PublishedEditorMaps(MapFileTest):
    def test_sizes_and_open_cells(self):
        same = ["csv", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"]
        grids = [self.walls(SHARED / f"data/tiled/rs-tiled/tiled_{name}.tmx") for name in same]
        self.assertEqual("".join(grids[0]).count("@"), 161)
        self.assertEqual(grids, [grids[0]] * len(same))
        for name, options, expected in [
                ("tiled/rs-tiled/tiled_xml.tmx", [], (100, 100, 9930)),
                ("tiled/json/infinite_map/map.json", [], (8, 8, 16)),
                ("tiled/examples/test_hexagonal_tile_60x60x30.tmx", [], (20, 20, 386)),
                ("ldtk/SeparateLevelFiles.ldtk", ["--level", "World_Level_0"], (15, 15, 207))]:
            info = self.json("info", SHARED / "data" / name, *options)
            self.assertEqual((info["width"], info["height"], info["nodes"]), expected)
