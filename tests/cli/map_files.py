"""What the tests of the map formats share: looking at the grid that a file was read as."""

import math
import struct
import zlib

from harness import CommandTest

WALL = math.inf


def png(width, height, depth, colour, rows, extra=(), interlaced=False):
    """A PNG of rows that are already packed, with `extra` chunks before them."""
    def chunk(tag, data):
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))
    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    chunks = [(b"IHDR", header), *extra, (b"IDAT", pixels), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def npy(descr, shape, values, by_columns=False, version=1):
    header = repr({"descr": descr, "fortran_order": by_columns, "shape": shape}).encode() + b"\n"
    size = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + size + header + values


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


class MapFileTest(CommandTest):
    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def costs(self, *words):
        """Each cell's cost, row by row."""
        self.call("convert", *words, "-o", "costs.csv")
        return [[float(cell) for cell in row.split(b",")] for row in self.read("costs.csv").split()]

    def walls(self, *words):
        return ["".join("@" if cost == WALL else "." for cost in row) for row in self.costs(*words)]

    def unread(self, name, content, *phrases, options=()):
        self.refused(["info", self.save(name, content), *options], name, *phrases)
