"""Baking tables: whole, or in shards that several machines share."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass
from typing import Iterable

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from .engine import Engine, engine_or_default
from .map import Map
from .table import Table


def _options(optimize: str, checkpoint_seconds: float | None) -> c.pb_bake_options:
    options = defaults(c.pb_bake_options)
    options.optimize = check.choice("optimize", optimize, c.OPTIMIZE)
    if checkpoint_seconds is not None:
        options.checkpoint_seconds = check.real("checkpoint_seconds", checkpoint_seconds)
    return options


def bake(map: Map, path: check.FilePath | None = None, *, optimize: str = "size",
         checkpoint_seconds: float | None = None, engine: Engine | None = None) -> Table:
    """Bakes the paths between all pairs, into a file or else in memory, and returns the table.

    `optimize` is "size" or "speed". A bake to a file saves its work every `checkpoint_seconds` (30
    by default; infinity for never), and takes that up again after an interrupt.
    """
    source = check.instance("map", map, Map)._handle
    options, runner = _options(optimize, checkpoint_seconds), engine_or_default(engine)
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


def estimate_bake(map: Map, *, optimize: str = "size", engine: Engine | None = None) -> Estimate:
    """Bakes a few pieces, and predicts the whole on this engine from those."""
    source = check.instance("map", map, Map)._handle
    options, found = _options(optimize, None), c.pb_bake_estimate()
    engine_or_default(engine)._run(
        lambda native: call(lib.pb_estimate_bake, native, source, options, found))
    return Estimate(found.seconds, found.memory_bytes, found.table_bytes)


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
