"""Exact shortest paths in bulk, on grids, hexes and graphs.

    town = pathbake.Map.read("town.map")
    table = pathbake.bake(town, "town.pbt")
    answers = table.solve(starts, goals, paths=True)

A place is (x, y) on a grid and a node's number on a graph. Arrays over a grid are indexed [y, x].
"""

from . import _library
from ._abi import NO_SITE, WATER, Flow, Status
from .answers import Answers, Path, Paths, Queries
from .baking import Estimate, bake, bake_shard, estimate_bake, merge_shards
from .cursors import Cursors
from .engine import Engine
from .errors import (ArgumentError, DamagedError, Error, FormatError, LimitError, OutOfMemoryError,
                     PathError, SystemFailure, VersionError)
from .field import Field
from .flood import Flood
from .layout import Layout
from .live import Live, LiveFlow, Search
from .map import Map
from .matrices import matrix
from .space import Info, Solver, Space
from .table import Table

__version__ = _library.decode(_library.lib.pb_version())

__all__ = [
    "NO_SITE", "Answers", "ArgumentError", "Cursors", "DamagedError", "Engine", "Error", "Estimate",
    "Field", "Flood", "Flow", "FormatError", "Info", "Layout", "LimitError", "Live", "LiveFlow",
    "Map", "OutOfMemoryError", "Path", "PathError", "Paths", "Queries", "Search", "Solver", "Space",
    "Status", "SystemFailure", "Table", "VersionError", "WATER", "bake", "bake_shard",
    "estimate_bake", "matrix", "merge_shards",
]
