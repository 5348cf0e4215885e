"""Baking tables: whole, or in shards that several machines share."""

from __future__ import annotations

import ctypes
import math
import os
from dataclasses import dataclass
from typing import Iterable

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from .engine import Engine, engine_or_default
from .map import Map
from .table import Table


def _options(optimize: str | None, checkpoint_seconds: float | None, method: str = "auto",
             purpose: str = "paths", max_size: int | None = None) -> c.pb_bake_options:
    options = defaults(c.pb_bake_options)
    options.method = check.choice("method", method, c.TABLE_METHODS)
    options.purpose = check.choice("purpose", purpose, c.PURPOSES)
    if max_size is not None:
        options.max_size = check.whole("max_size", max_size, 1, 2**64 - 1)
    if optimize is not None:
        options.optimize = check.choice("optimize", optimize, c.OPTIMIZE)
    if checkpoint_seconds is not None:
        options.checkpoint_seconds = check.real("checkpoint_seconds", checkpoint_seconds)
    saves = checkpoint_seconds is not None and options.checkpoint_seconds != math.inf
    if not options.method and (saves or optimize is not None):
        options.method = c.TABLE_METHODS.index("moves")
    return options


def bake(map: Map, path: check.FilePath | None = None, *, method: str = "auto",
         purpose: str = "paths", max_size: int | None = None, optimize: str | None = None,
         checkpoint_seconds: float | None = None, engine: Engine | None = None) -> Table:
    """Bakes the paths between all pairs, into a file or else in memory, and returns the table.

    `method` is "auto", "moves", "corners" or "cuts". The table is quickest for its `purpose`,
    "paths" or "costs", and has at most `max_size` bytes.

    The other two imply "moves". `optimize` is "size" or "speed". A bake to a file saves its work
    every `checkpoint_seconds` (30 by default; infinity for never), and takes that up again after an
    interrupt.
    """
    source = check.instance("map", map, Map)._handle
    options = _options(optimize, checkpoint_seconds, method, purpose, max_size)
    runner = engine_or_default(engine)
    if path is not None:
        name = check.file_path("path", path)
        runner._run(lambda native: call(lib.pb_bake_file, native, source, options, name, None))
        return Table.open(name)

    baked, size = Handle(lib.pb_bake_free), ctypes.c_size_t()
    runner._run(lambda native: call(lib.pb_bake_memory, native, source, options, baked.out, size,
                                    None))
    content = ctypes.cast(baked.pointer, ctypes.POINTER(ctypes.c_char))[:size.value]
    return Table.from_bytes(check.instance("content", content, bytes), checked=False)


@dataclass(frozen=True)
class Estimate:
    """What a bake would take, to within a factor of about two."""

    seconds: float
    memory_bytes: int
    table_bytes: int
    method: str


def estimate_bake(map: Map, *, method: str = "auto", purpose: str = "paths",
                  max_size: int | None = None, optimize: str | None = None,
                  engine: Engine | None = None) -> Estimate:
    """Predicts what `bake` would take on this engine, and the method that it would use."""
    source = check.instance("map", map, Map)._handle
    options, found = _options(optimize, None, method, purpose, max_size), c.pb_bake_estimate()
    engine_or_default(engine)._run(
        lambda native: call(lib.pb_estimate_bake, native, source, options, found))
    return Estimate(found.seconds, found.memory_bytes, found.table_bytes,
                    c.TABLE_METHODS[found.method])


def bake_shard(map: Map, path: check.FilePath, index: int, count: int, *, optimize: str = "size",
               checkpoint_seconds: float | None = None, engine: Engine | None = None) -> None:
    """Bakes part `index`, from 0, of `count` into a file for merge_shards."""
    source, name = check.instance("map", map, Map)._handle, check.file_path("path", path)
    options, count = _options(optimize, checkpoint_seconds), check.whole("count", count, 1)
    index = check.whole("index", index, 0, count - 1)
    engine_or_default(engine)._run(
        lambda native: call(lib.pb_bake_shard, native, source, options, index, count, name, None))


def merge_shards(shards: Iterable[check.FilePath], path: check.FilePath, *,
                 engine: Engine | None = None) -> Table:
    """Joins all the shards of a bake, in any order, into the file that `bake` would have made."""
    if isinstance(shards, (str, bytes, os.PathLike)):
        raise TypeError(f"shards must be a list of paths, not {shards!r}")
    names = [check.file_path("shards", shard) for shard in shards]
    listed, name = (ctypes.c_char_p * len(names))(*names), check.file_path("path", path)
    engine_or_default(engine)._run(
        lambda native: call(lib.pb_merge_shards, native, listed, len(listed), name, None))
    return Table.open(name)
