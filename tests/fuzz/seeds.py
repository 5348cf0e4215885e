"""The inputs that each target starts from: (format, options, file, and perhaps a second file).

Formats and options are numbered as in the target's C file.
"""

import base64
import gzip
import json
import struct
import subprocess
import zlib

from editor_files import (element, entity, level, project, properties, thing, things, tiled, tiles,
                          tileset)
from harness import ROOT, call
from map_files import npy, png

SOLVE, AS_MAP = 64, 32
GRID = "type octile\nheight 3\nwidth 4\nmap\n..S.\n.@T.\nW...\n"
COSTS = "1,2.5,0,1\n3,inf,1e1,1\n1,1,,7\n"
GRAPH = "c four nodes\np sp 4 5\na 1 2 3\na 2 1 0\na 2 3 1.5\na 3 4 9\na 4 3 9\n"
PLACES = "p aux sp co 4\nv 1 0 0\nv 2 -3 1\nv 3 4 2.5\nv 4 9 9\n"
LINKS = "from_x,from_y,to_x,to_y,cost\n0,0,3,2,1.5\n3,0,0,0,0\n"
PGM = b"P5\n# grey\n3 2\n255\n\xff\x00\xcd\xfe\x80\xff"
ROS = ("image: map.pgm\nresolution: 0.05\norigin: [-1.0, 2, 0.5]\nnegate: 0\n"
       "occupied_thresh: 0.65\nfree_thresh: 0.196\n")
MESH = ("mesh\n2\n4 2\n0 0 3 0 1 -1\n2 0 2 0 -1\n2 2 3 0 1 -1\n0 2 2 1 -1\n3 0 1 2 1 -1 -1\n"
        "3 0 2 3 -1 0 -1\n")
OBJ = ("o floor\nv 0 0 0\nv 2 0 0\nv 2 1 2\nv 0 1 2\nv 4 0 1\nvn 0 1 0\nf 1/1/1 2//1 3 4\n"
       "f 2 -1 \\\n3\n")
# With a T-junction, a rounded seam, materials and a link.
RICH_OBJ = ("v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 2.0001 0 1\nv 6 0 1\nv 6 0 2\nv 0 0 3\n"
            "usemtl mud\nf 1 2 3 4\nusemtl pathbake_cost_2\nf 5 6 7 3\nf 4 3 8\n"
            "g pathbake_links_1.5\nl 6 1\n")
AS_LEVEL, TERRAIN = 8, 16


def grids(_):
    return [
        (0, SOLVE, GRID), (0, 2, GRID.replace("\n", "\r\n").encode("utf-16")),
        (0, 8, GRID, "S=3,W=8.5,#=blocked"),
        (0, 6, "type octile-corner\nheight 2\nwidth 2\nmap\n01\n23\n..\n.@\n"),
        (1, SOLVE + 7, COSTS), (1, 1, '\ufeffsep=;\nTitle\n# note\n"1,5";2;\n nan ;4;\n;;\n'),
        (1, SOLVE + 48, "0,-2.5,1\n,9,3\n"), (1, SOLVE + 32, COSTS),
        (1, 0, ",0,1,2,3\n0\t1|2,1,1,1\n1,1,1,1,1\n"),
        (2, 0, "ncols 2\nnrows 2\nxllcorner 0\nyllcenter 1.5\ncellsize 30\nNODATA_value -9999\n"
               "1 -9999\n2.5 3\n"),
        (3, 0, npy("<f8", (2, 2), struct.pack("<4d", 1, 0, 2.5, 1e9))),
        (3, 0, npy(">i2", (1, 3), struct.pack(">3h", 1, 2, 0), True, 2)),
        (3, 0, npy("<f2", (2, 1), struct.pack("<2e", 1, 0.5))),
        (3, 0, npy("<f16", (1, 1), struct.pack("<QH6x", 5 << 61, 0x4000))),
        (3, 0, npy("|b1", (2, 2), b"\1\0\1\1")),
    ]


def graphs(_):
    return [
        (0, SOLVE, GRAPH), (0, SOLVE, GRAPH, PLACES),
        (1, SOLVE, "from,to,cost\n0,1,2\n1,2,0.5\n2,0,0\n"),
        (1, 0, 'Roads\nu;v;"length";oneway;id\n5;6;1,5;false;a\n6;9;2;True;"b\n""c"""\n'),
        (1, 0, "Source\tTarget\tType\tlabel\n1\t2\tUndirected\tx\n2\t3\tdirected\ty\n"),
        (2, SOLVE, 'from,to,cost,reverse_cost\nRome,"Oslo ""S""",2,-1\nLima,Rome,3,4\n'),
        (1, SOLVE, "u,v\n11234567890,7.0\n7,-3\n"), (1, SOLVE, "u,v\nRome,007\n7,Rome\n"),
    ]


def pictures(_):
    grey = png(3, 2, 8, 0, [b"\xff\0\x80", b"\xcd\xff\xff"])
    return [
        (0, 0, PGM), (0, 0, "P2 2 2 9\n9 0 # c\n5 4\n"), (0, 0, "P3 1 1 300 1 2 300\n"),
        (0, 0, b"P6 1 1 65535\n\xff\xff\0\0\x80\0"), (0, 0, grey),
        (0, 0, png(4, 1, 2, 3, [b"\x1b"], [(b"PLTE", bytes(range(0, 240, 20))), (b"tRNS", b"\0")])),
        (0, 0, png(1, 1, 16, 6, [b"\xff" * 8], interlaced=True)),
        (1, 0, ROS, PGM), (1, 8 + 16 + 32, ROS + "mode: scale\n", grey),
        (1, 0, "---\nimage: 'a b'\nmode: raw\nresolution: 1\norigin:\n- 0\n- 0\n- 0\n"
               "more: {a: [[1], &b c], negate: true}\n", PGM),
    ]


def marked_levels():
    shapes = things("", thing("<ellipse/>", x=1, y=1, width=8, height=4, rotation=30))
    solids = tileset(element("tile", shapes, properties(deep="true"), id=0), tileheight=20)
    objects = things(
        "walls", thing('<polygon points="0,0 9,1 2,8"/>', x=20, y=10), thing(gid=1, x=0, y=20),
        thing(properties(target_=2, cost=2), type="warp", x=15, y=5), thing(template="t.tx"),
        thing('<polyline points="0,0 9,0"/>', id=2, name="d", type="door", x=15, y=15), offsetx=1)
    template = element("template", thing("<capsule/>", width=4, height=9, type="wall"))
    tiled_maps = [tiled(3, 3, solids, tiles("a", ["000", "000", "001"]), objects, orientation=shape,
                        staggeraxis="x", staggerindex="even", hexsidelength=4)
                  for shape in ("orthogonal", "isometric", "staggered", "hexagonal")]
    room = tiled(2, 1, properties(depth=1), tiles("walls", ["01"]), things("o", thing(
        properties(target="a", target_map="b"), name="a", type="stairs", x=5, y=5)))
    world = {"maps": [{"fileName": "a.tmx", "x": 0, "y": 0}, {"fileName": "b.tmx", "x": 20}]}
    drawn = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "objectgroup", "name": "walls", "objects": [
            {"x": 1, "y": 1, "polygon": [{"x": 0, "y": 0}, {"x": 5, "y": 1}, {"x": 2, "y": 4}]},
            {"type": "door", "x": 9, "y": 9, "point": True, "properties": {"to": "a"}}]}]}
    floors = project(
        level("A", ["00", "02"], entities=[entity("Warp", "a", 0, 0, to={"entityIid": "b"}),
                                           entity("Lift", "c", 1, 0, to={"cx": 0, "cy": 1})]),
        level("B", ["01"], 1, 1, 2, [entity("Door", "b", 0, 0, name="d")]))
    return [*((0, 0, each, template) for each in tiled_maps),
            (4 + 8 + 16, 0, tiled_maps[0], template),
            (1, SOLVE, json.dumps(world), room), (1, 0, json.dumps(drawn)),
            (3, SOLVE + 32, floors), (7, 32, floors)]


def rasters(folder):
    second_band, world = 16, 32
    grid = ("ncols 3\nnrows 2\nxllcorner 8\nyllcenter 47\ndx 0.5\ndy 2\nNODATA_value 9\n"
            "1 9 2\n3 0 1\n")
    (folder / "grid.asc").write_text(grid)

    def tiff(options):
        subprocess.run(["gdal_translate", "-q", *options.split(), "grid.asc", "grid.tif"],
                       cwd=folder, check=True)
        return (folder / "grid.tif").read_bytes()

    return [
        (0, SOLVE + world, tiff("-a_srs EPSG:4326 -ot Float32 -co COMPRESS=DEFLATE "
                                "-co PREDICTOR=3 -mo AREA_OR_POINT=Point -a_scale 2")),
        (0, world + second_band, tiff("-a_srs EPSG:3857 -ot Byte -b 1 -b 1 -co NBITS=5 "
                                      "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16")),
        (0, world, tiff("-a_srs EPSG:2263 -ot Int16 -mask 1 -co COMPRESS=LZW -co BIGTIFF=YES "
                        "-co ENDIANNESS=BIG -a_ullr 0 0 3 9 --config GDAL_TIFF_INTERNAL_MASK YES")),
        (1, SOLVE + world, grid, 'GEOGCS["a",DATUM["b",SPHEROID["c",6378137.0,298.25]]]'),
        (1, world, grid, 'PROJCS["a",PROJECTION["Transverse_Mercator"],\nUNIT["Foot",0.3048]]'),
    ]


def editors(_):
    gids = struct.pack("<4I", 1, 0, 2, 0x80000003)
    zstd = b"\x28\xb5\x2f\xfd\x20\x10\x81\0\0" + gids  # one raw block
    packed = {"": gids, "zlib": zlib.compress(gids), "gzip": gzip.compress(gids, mtime=0),
              "zstd": zstd}
    swamp = ('<image source="a.png"/><tile id="1" class="swamp"><properties>'
             '<property name="cost" value="2.5"/></properties></tile>')
    json_tiles = {"type": "tileset", "name": "t", "tileproperties": {"0": {"cost": 2}}, "tiles": [
        {"id": 1, "type": "swamp", "properties": [{"name": "cost", "value": "blocked"}]}]}

    def tmx(data, tileset=f'name="t">{swamp}', shape='orientation="orthogonal"'):
        return (f'<?xml version="1.0"?><map {shape} width="2" height="2"><tileset firstgid="1" '
                f'{tileset}</tileset><group name="g"><layer name="walls" offsetx="1"><data {data}'
                '</data></layer></group><objectgroup name="o"/></map>')

    def tmj(tileset, **layer):
        return json.dumps({"type": "map", "width": 2, "height": 2,
                           "tilesets": [{"firstgid": 1, **tileset}],
                           "layers": [{"type": "tilelayer", "name": "walls", **layer}]})

    plain = {"identifier": "L", "layerInstances": [
        {"__type": "IntGrid", "__identifier": "walls", "__cWid": 2, "__cHei": 2,
         "intGridCsv": [0, 1, 2, 0]}]}
    names = {"layers": [{"identifier": "walls",
                         "intGridValues": [{"value": 2, "identifier": "swamp"}]}]}
    outside = {"identifier": "M", "externalRelPath": "a/M.ldtkl"}
    chunk = '<chunk x="{}" y="-1" width="2" height="1">1,2</chunk>'
    return [
        *marked_levels(),
        *((0, 0, tmx(f'encoding="base64" compression="{name}">{base64.b64encode(data).decode()}'))
          for name, data in packed.items()),
        (0, 8 + 16, tmx('encoding="csv">1,0,\n2,3', 'source="t.tsx">'),
         f'<tileset name="t">{swamp}</tileset>'),
        (0, 0, tmx('encoding="csv">1,0,9,3', 'name="u"/><tileset firstgid="8">')),
        (0, 0, "<!DOCTYPE map []><map/>"),
        (0, 0, tmx('><tile gid="1"/><tile/><tile/><tile gid="2"/>')),
        (0, 0, tmx(f'encoding="csv">{chunk.format(0)}{chunk.format(-3)}', shape='infinite="1" '
                   'orientation="hexagonal" staggeraxis="x" staggerindex="odd"')),
        (1, 8, tmj(json_tiles, data=[1, 0, 2.0, 3])),
        (1, 0, tmj({"source": "t.tsj"}, encoding="base64", chunks=[
            {"x": 0, "y": 0, "width": 2, "height": 2, "data": base64.b64encode(gids).decode()}]),
         json.dumps(json_tiles)),
        (1, 8, json.dumps({"defs": names, "levels": [plain]})),
        (1, 32, json.dumps({"worlds": [{"identifier": "W", "levels": [plain, outside]}]}),
         json.dumps(plain)),
    ]


def lists(_):
    scenario = "version 1\n0\tin.map\t4\t3\t0\t0\t3\t2\t4.41421\n1\ta b.map\t4\t3\t1\t1\t9\t0\t0\n"
    points = "from_x,from_y,from_z,to_x,to_y,to_z,cost\n1.5,0,0.5,0.5,1,15e-1,2\n"
    arcs = "from,to,cost\n1,2,4\n3,4,0.5\n"
    return [
        (0, 0, LINKS), (0, 1, arcs), (0, 4, "start_x,start_y,goal_x,goal_y\n-0.9,2.5,1e-3,3\n"),
        (0, 0, 'Title\nFrom X;From Y;To X;To Y;status;length\n0;0;1;1;no-path;\n"1";0;2;0;ok;1,5'),
        (0, 0, 'from_x,from_y,to_x,to_y,cost,path\n0,0,2,0,2,"[[0,0],(1, 0),[2,0]]"\n'),
        (0, 1, 'from,to,cost,path\n1,3,3,"[1,2,3]"\n'),
        (1, 0, scenario), (1, 0, "0 in.map 0 0 3 2 4.41\n"), (2, 0, scenario), (2, 0, LINKS),
        (3, SOLVE, LINKS), (3, SOLVE + 1, arcs),
        (4, SOLVE, "from_x,from_y,to_x,to_y\n0,0,1,0\n2,1,3,2\n"), (4, 1, arcs),
        (5, SOLVE, "x,y,cost\n1,1,2.5\n0,0,blocked\n"), (5, SOLVE + 1, arcs + "2,3,inf\n"),
        (6, 0, "x,y,start\n0,0,\n3,2,-1.5\n"), (6, 1, "node,start\n2,1\n"),
        (7, 0, "x,y\n0,0\n3,2\n"), (7, 1, "node\n4\n"),
        (8, 0, "x,y,amplitude,sigma,falloff\n1.5,2,-1,3,gaussian\n0,0,1,2,linear\n"),
        (9, 0, "3,2=1.5"), (9, 1, "2=-1"), (9, 4, "-0.5, 2.25"), (9, 2, "1,0.5,1"),
        (10, 0, scenario), (10, 0, LINKS),
        (10, 1, points), (0, 2, points), (3, 2, points), (6, 2, "x,y,z\n1,0.5,1\n"),
    ]


def replays(_):
    scenario = ("version 2\nheight 4\nwidth 6\ncost 1 octile\npatch a.patch\ncommands\n"
                "Q 0 0 0 5 3 6.24264\nP 0 0 2 0\nQ 0 0 0 5 0 8.41\nP 1 1 1 2\nQ 1 0 0 9 9 inf\n")
    patches = ("type patch\npatches 2\npatch 0\nheight 3\nwidth 1\nmap\n@\n@\nT\n"
               "patch 1\nheight 2\nwidth 3\nmap\n.W.\n@@.\n")
    return [(0, 0, scenario, patches)]


def meshes(_):
    return [
        (0, SOLVE + AS_MAP, MESH),
        (0, 0, "mesh 3 5 3 # v3\n0 0\n2 0\n2 2\n0 2\n4 1.5\n1 3 1 2 3 2 0 -3\n1 3 1 3 4 0 1 0\n"
               "0 3 2 5 3 -1 0 0\n"),
        *((1, SOLVE + up, OBJ) for up in range(3)),
        (1, AS_MAP + 1, OBJ + "g pathbake_walls\nl 2 3\n"),
        (0, SOLVE + AS_MAP, MESH + "costs 1 2.5\nlinks 1\n0.5 1.5 2 0 0.25\n"),
        (1, SOLVE + AS_MAP + 1, RICH_OBJ),
        (1, SOLVE + AS_LEVEL + 1, "v 0 0 0\nv 0 0 6\nv 3 0 6\nv 3 0 3\nv 6 1 3\nv 6 1 0\nv 1 3 1\n"
                                  "f 1 2 3 4 5 6\nusemtl pathbake_cost_2\nf 1 4 7\n"),
        (1, SOLVE + TERRAIN + 1, RICH_OBJ,
         "from_x,from_y,from_z,to_x,to_y,to_z,cost,oneway\n1,0,1,5,0,1.5,2,no\n"),
    ]


def worlds(_):
    def box(left, top, right, bottom):
        return {"corners": [[left, top], [right, top], [right, bottom], [left, bottom]]}

    world = {"pathbake_world": 1, "size": [9, 7], "note": "",
             "areas": [{"name": "hall", **box(1, 1, 4, 5)}, box(4, 2, 8, 4)],
             "exits": [{"from": [4, 2.5], "to": [4, 3.5]}, {"from": [1, 2], "to": [1, 3]}],
             "obstacles": [{"corners": [[2, 2], [3, 2.5], [2, 3]]}]}
    return [(0, SOLVE + AS_MAP, json.dumps(world | more, separators=",:"))
            for more in [{}, {"outside": "solid", "origin": [0.5, 0]}, {"areas": [], "exits": []}]]


def baked(folder, *words):
    files = {"grid.map": GRID, "costs.csv": COSTS, "graph.gr": GRAPH, "graph.co": PLACES,
             "links.csv": LINKS, "ros.yaml": ROS, "map.pgm": PGM, "mesh.obj": OBJ,
             "one-way.csv": "from_x,from_y,to_x,to_y\n1,0,0,0\n2,0,1,0\n",
             "names.csv": "u,v\nRome,Oslo\nLima,Rome\n", "ids.csv": "u,v\n-1,5000000000\n",
             "placed.asc": "ncols 2\nnrows 1\nxllcorner 500\nyllcorner 0\ncellsize 3\n1 2\n",
             "placed.prj": 'PROJCS["a",UNIT["Foot",0.3048]]',
             "heights.csv": "1,2,4\n2,3,9\n1,1,2\n",
             "open.csv": "1,1,1,1,1,1,1\n1,0,0,0,0,1,1\n" * 4}
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    name = "baked.pbs" if "--shard" in words else "baked.pbt"
    call("bake", *words, "-o", name, "--threads", 1, cwd=folder, check=True)
    return (folder / name).read_bytes()


BAKES = [["grid.map"], ["open.csv"], ["open.csv", "--optimize", "speed"], ["graph.gr"],
         ["graph.gr", "--optimize", "speed"], ["costs.csv", "--links", "links.csv"],
         ["grid.map", "--forbid", "one-way.csv"], ["costs.csv", "--moves", "hex-odd-r"],
         ["ros.yaml"], ["open.csv", "--method", "cuts", "--for", "costs"],
         ["graph.gr", "--method", "cuts"], ["open.csv", "--method", "cuts", "--max-size", "1M"],
         ["costs.csv", "--links", "links.csv", "--method", "cuts"],
         ["open.csv", "--method", "corners"], ["open.csv", "--moves", "4", "--method", "corners"],
         ["open.csv", "--links", "links.csv", "--method", "corners"],
         ["names.csv"], ["ids.csv"], ["placed.asc"],
         ["costs.csv", "--moves", "16"],
         ["heights.csv", "--elevation", "heights.csv", "--cell-size", "9", "--method", "cuts"],
         ["open.csv", "--turn-cost", "1", "--moves", "4", "--method", "cuts"]]


def tables(folder):
    return [*((0, 4 * (index % 2), baked(folder, *words)) for index, words in enumerate(BAKES)),
            (0, 4, (ROOT / "tests/tables/v1-doors.pbt").read_bytes())]


def mesh_tables(folder):
    """The strip is long enough for its rows to be coded as runs."""
    vertices = "".join(f"v {x} 0 0\nv {x} 0 1\n" for x in range(41))
    faces = "".join(f"f {i} {i + 1} {i + 3} {i + 2}\n" for i in range(1, 80, 2))
    (folder / "strip.obj").write_text(vertices + faces)
    (folder / "flat.mesh").write_text(MESH)
    (folder / "bend.obj").write_text(RICH_OBJ.replace("pathbake_cost_2", "mud"))
    (folder / "costs.obj").write_text(RICH_OBJ + "v 99 0 0\nv 99 0 99\nv 200 0 0\nf -1 -2 -3\n")
    return [*((0, 4, baked(folder, name, "--method", "moves"))
              for name in ["mesh.obj", "flat.mesh", "strip.obj"]),
            (0, 4, baked(folder, "bend.obj")), (0, 4, baked(folder, "costs.obj")),
            (0, 4, baked(folder, "mesh.obj", "--radius", 0.1))]


def shards(folder):
    whole = [baked(folder, *words, "--shard", "0/1") for words in BAKES[:6]]
    halves = [baked(folder, "open.csv", "--shard", f"{index}/2") for index in range(2)]
    records = (bytes(16) + struct.pack("<15Q", *[1] * 15) + b"auto\0astar\0\0" +
               struct.pack("<I12x86Q", 1 << 16, *[1] * 86) + b"auto\0astar\0\0cpu\0")
    sweep = b"\x89PBW\r\n\x1a\n" + bytes(8) + struct.pack("<8xQ8x", 24 + len(records)) + records
    return [*((0, 0, shard) for shard in whole), (1, 0, whole[0]), (1, 0, whole[3]),
            (0, 0, *halves), (2, 1, sweep)]


TARGETS = {make.__name__.replace("_", "-"): make for make in [
    grids, graphs, pictures, rasters, editors, lists, replays, meshes, worlds, tables, mesh_tables,
    shards]}
