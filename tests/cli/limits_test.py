"""Small files that claim too much are refused at once, with little memory and time to spare."""

import base64
import json
import os
import resource
import struct
import zlib

from harness import SANITIZED
from map_files import MapFileTest, crc32c, npy, png

BILLION = 10**9
MEMORY = 128 << 20
CPU_SECONDS = 2
LIMIT = "past the limit"


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not SANITIZED:  # a sanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def deflate_bomb():
    """4 MB that unpack to 4 GiB of zeros."""
    packer = zlib.compressobj()
    first, rest = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    return first + rest * 4095


def zstd_zeros(blocks):
    """A frame of blocks that each give 128 KiB from four bytes."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"\x02\x00\x10\x00" * (blocks - 1) + b"\x03\x00\x10\x00"


def tmx(width, height, data, coding='encoding="csv"'):
    return (f'<map width="{width}" height="{height}"><layer name="a"><data {coding}>{data}</data>'
            "</layer></map>")


def packed_tmx(side, method, data):
    return tmx(side, side, base64.b64encode(data).decode(),
               f'encoding="base64" compression="{method}"')


def chunk(x, y, side):
    return f'<chunk x="{x}" y="{y}" width="{side}" height="{side}">1</chunk>'


def ldtk(width, height):
    return json.dumps({"layerInstances": [
        {"__type": "IntGrid", "__cWid": width, "__cHei": height, "intGridCsv": [1]}]})


class Limits(MapFileTest):
    def check(self, cases, command="info", options=()):
        for name, content, phrase in cases:
            with self.subTest(name=name, content=content[:80]):
                self.refused([command, self.save(name, content), *options], name, phrase,
                             preexec_fn=cap)

    def test_a_grid_of_a_billion_rows(self):
        """One column is within the limit on cells, but the rows are not there. Two are past it."""
        for width, short in [(1, True), (2, False)]:
            self.check((name, content, phrase if short else LIMIT) for name, content, phrase in [
                ("a.map", f"type octile\nheight {BILLION}\nwidth {width}\nmap\n.\n", "ends"),
                ("a.asc", f"ncols {width}\nnrows {BILLION}\n1\n", "ends after 1 values"),
                ("a.npy", npy("<f8", (BILLION, width), bytes(8)), "fewer"),
            ])
        self.check([
            ("a.map", f"type octile-corner\nheight 1\nwidth {BILLION}\nmap\n0\n", str(BILLION)),
            ("a.npy", b"\x93NUMPY\2\0" + struct.pack("<I", BILLION), LIMIT),
            ("a.pgm", f"P5 1 {BILLION} 255\n.", LIMIT),
            ("a.png", png(1, BILLION, 1, 0, [b"\0"]), LIMIT),
            ("a.tmx", tmx(1, BILLION, "1"), LIMIT),
            ("a.tmj", json.dumps({"width": 1, "height": BILLION,
                                  "layers": [{"type": "tilelayer"}]}), LIMIT),
            ("a.ldtkl", ldtk(1, BILLION), LIMIT),
        ])

    def test_the_largest_size_without_its_cells(self):
        self.check([
            ("a.pgm", "P2 16384 16384 255\n1\n", "too short"),
            ("a.png", png(16384, 16384, 1, 0, [b"\0"]), "too short"),
            ("a.tmx", tmx(8192, 8192, "1"), "too short"),
            ("a.tmx", tmx(8192, 8192, '<tile gid="1"/>', ""), "too short"),
            ("a.tmx", tmx(1, 1, chunk(0, 0, 8192)), "too short"),
            ("a.tmx", packed_tmx(8192, "", bytes(4)), "too short"),
            ("a.tmx", packed_tmx(8192, "zlib", zlib.compress(bytes(4))), "too short"),
            ("a.tmx", packed_tmx(8192, "zstd", zstd_zeros(1)), "too short"),
            ("a.ldtkl", ldtk(8192, 8192), "1 values"),
        ])

    def test_chunks_and_worlds_that_span_a_billion(self):
        self.check([
            ("a.tmx", tmx(1, 1, chunk(0, 0, BILLION)), LIMIT),
            ("a.tmx", tmx(1, 1, chunk(0, 0, 1) + chunk(0, BILLION, 1)), LIMIT),
        ])
        self.check([("a.json", json.dumps({"pathbake_world": 1, "size": size}), LIMIT)
                    for size in [[1, BILLION], [BILLION, 1], [32000, 32000], [BILLION, BILLION]]],
                   "convert", ["-o", "a.npy"])

    def test_a_billion_nodes_arcs_or_faces(self):
        self.check([
            ("a.gr", f"p sp {BILLION} 1\na 1 2 1\n", LIMIT),
            ("a.gr", f"p sp {BILLION} {BILLION}\na 1 2 1\n", "but the file has 1"),
            ("a.gr", f"p sp 2 {5 * BILLION}\na 1 2 1\n", LIMIT),
            ("a.mesh", f"mesh 2 {BILLION} 1\n", str(BILLION)),
            ("a.mesh", f"mesh 3 3 {BILLION}\n", str(BILLION)),
            ("a.mesh", "mesh 3 268435456 80000000\n0 0\n", "ends"),
            ("a.mesh", f"mesh 3 3 1\n0 0\n1 0\n0 1\n1 {BILLION} 1 2 3\n", str(BILLION)),
            ("a.obj", f"v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 {BILLION}\n", str(BILLION)),
        ])
        self.save("b.co", f"p aux sp co {BILLION}\n")
        self.refused(["info", self.save("b.gr", "p sp 1 0\n")], "b.co", str(BILLION),
                     preexec_fn=cap)

    def test_decompression_bombs(self):
        bomb = deflate_bomb()
        self.check([
            ("a.tmx", packed_tmx(2, "zlib", bomb), "unpacks to more"),
            ("a.tmx", packed_tmx(2, "zstd", zstd_zeros(32768)), "unpacks to more"),
            ("a.png", png(2, 2, 8, 0, [], [(b"IDAT", bomb)]), "unpacks to more"),
            ("a.map", b"\x1f\x8b\x08\0\0\0\0\0\0\3" + bomb[2:], "gzip"),
        ])
        noted = png(1, 1, 8, 0, [b"\xff"], [(b"zTXt", b"note\0\0" + bomb)])
        self.call("info", self.save("noted.png", noted), preexec_fn=cap)

    def test_text_that_expands(self):
        entities = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(9))
        aliases = "".join(f"k{i + 1}: &k{i + 1} [{f'*k{i}, ' * 10}]\n" for i in range(9))
        self.check([
            ("a.tmx", f'<!DOCTYPE map [{entities}<!ENTITY e9 "x">]><map>&e0;</map>', "entities"),
            ("a.yaml", "k0: &k0 x\n" + aliases, "aliases"),
        ])

    def test_deep_nesting(self):
        self.check((name, content, "nested past the limit of 128") for name, content in [
            ("a.json", "[" * 300000), ("a.ldtk", '{"a":' * 129 + "1" + "}" * 129),
            ("a.tmx", "<map>" + "<group>" * 300000), ("a.yaml", "a: " + "[" * 300000),
            ("a.yaml", "a:\n" + "- " * 300000 + "b\n"),
        ])

    def test_a_file_too_large_to_hold_is_not_read(self):
        for name in ["a.tmx", "a.json", "a.yaml", "a.png"]:
            os.truncate(self.folder / self.save(name, ""), 2 * BILLION)
            self.refused(["info", name], name, LIMIT, preexec_fn=cap)

    def test_tilesets_share_one_limit(self):
        self.save("1.tsx", "<tileset/>")
        os.truncate(self.folder / self.save("2.tsx", ""), 256 << 20)
        tilesets = "".join(f'<tileset firstgid="{i}" source="{i}.tsx"/>' for i in [1, 2])
        self.check([("a.tmx", tmx(1, 1, "1").replace("<layer", tilesets + "<layer"), LIMIT)])

    def test_a_name_from_a_file_stays_on_the_line(self):
        self.check([("a.tmx", tmx(1, 1, "1").replace(
            "<layer", '<tileset firstgid="1" source="a&#10;b.tsx"/><layer'), "a?b.tsx")])

    def test_the_best_compression_is_no_bomb(self):
        for method, data in [("zlib", zlib.compress(bytes(4 << 20), 9)), ("zstd", zstd_zeros(32))]:
            self.call("info", self.save("a.tmx", packed_tmx(1024, method, data)), preexec_fn=cap)

    def test_a_table_that_claims_a_billion_of_anything(self):
        """The first section's size, and each count that describes the map, with sound checksums."""
        mesh = self.save("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
        kinds = [(self.grid(), b"META", [3, 4, 5, 7]), (mesh, b"MESH", [2, 3, 4])]
        for source, tag, fields in kinds:
            table = self.read(self.bake(source))
            entry, directory_end = table.index(tag), 32 + 32 * table[12]
            start, count = struct.unpack_from("<QQ", table, entry + 8)
            for offset in [32 + 16, *(start + 8 * field for field in fields)]:
                forged = bytearray(table)
                struct.pack_into("<Q", forged, offset, BILLION)
                for at, first, end in [(entry + 28, start, start + 8 * count),
                                       (24, 32, directory_end), (28, 0, 28)]:
                    struct.pack_into("<I", forged, at, crc32c(forged[first:end]))
                self.check([("a.pbt", forged, "damaged")])

    def test_a_shard_that_claims_a_billion_shards_pieces_or_bytes(self):
        self.call("bake", self.grid(), "--shard", "0/1", "-o", "whole.pbs")
        shard = self.read("whole.pbs")
        fragment = 52 + 4 * shard[20] + struct.unpack_from("<Q", shard, 32)[0]
        for offset in [16, 20, 32, fragment + 8]:
            forged = bytearray(shard)
            struct.pack_into("<I", forged, offset, BILLION)
            struct.pack_into("<I", forged, 48, crc32c(forged[:48]))
            self.check([("a.pbs", forged, "damaged")], "merge", ["-o", "a.pbt", "--threads", 1])
