"""Baked path tables."""

from __future__ import annotations

import ctypes
import os
from typing import Any, Callable, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from .answers import Path
from .cursors import Cursors
from .engine import Engine, engine_or_default, interruptibly
from .errors import ArgumentError, DamagedError, Error, SystemFailure
from .layout import Layout
from .map import Map
from .space import Info, Space

_USUAL_PATH = 4096  # sites; a longer path is walked twice


def _open(opener: Callable[..., int], content: bytes | None, *arguments: object) -> Handle:
    room = c.pb_table()
    table = Handle(lib.pb_table_close, room, content)
    table.pointer.value = ctypes.addressof(room)
    interruptibly(lambda: call(opener, table, *arguments))
    return table


def _flags(checked: bool, world: bool) -> int:
    return (0 if checked else c.TABLE_UNCHECKED) | (c.TABLE_IN_METRES if world else 0)


class Table(Space):
    """A map's shortest paths between all pairs. Get one from bake, Table.open or Table.from_bytes.

    A table can be pickled: as its bytes, or as its file's name if it is mapped.
    """

    _is_table = True
    _solver_maker = "pb_solver_from_table"
    _opened: tuple[Handle, bytes | str] | None  # with its content, or the name of its mapped file
    _flags: int
    _info: Info
    _nbytes: int
    _method: str

    def __init__(self, *_arguments: NoReturn) -> None:
        raise TypeError("get a Table from bake, Table.open or Table.from_bytes")

    @classmethod
    def _make(cls, source: bytes | str, flags: int) -> Table:
        if isinstance(source, bytes):
            handle = _open(lib.pb_table_open_memory, source, source, len(source), flags)
        else:
            handle = _open(lib.pb_table_open, None, os.fsencode(source), flags | c.TABLE_MAPPED)
            source = os.path.abspath(source)
        info, map_info = c.pb_table_info(), c.pb_map_info()
        lib.pb_table_describe(handle, info, map_info)
        made = cls.__new__(cls)
        made._opened, made._flags, made._nbytes = (handle, source), flags, info.bytes
        made._method = c.TABLE_METHODS[info.method]
        made._layout, made._info = Layout(map_info.layout), Info._of(map_info)
        return made

    @classmethod
    def open(cls, path: check.FilePath, *, mmap: bool = False, checked: bool = True,
             world: bool = False) -> Table:
        """Reads a table's file. With `world`, a ROS map's places and costs are in metres.

        With `mmap` the file is mapped instead, so processes share it. It may then be replaced, as a
        bake does, but truncating it in place kills the process. Unless `checked`, only the header's
        checksum is tested, and damage may give wrong answers or Status.BAD_TABLE.
        """
        name = os.fsdecode(check.file_path("path", path))
        if mmap:
            return cls._make(name, _flags(checked, world))
        cls._make(name, _flags(False, world))  # refuses what is no table, before all of it is read
        try:
            with open(name, "rb") as file:
                return cls._make(file.read(), _flags(checked, world))
        except Error as failure:
            raise type(failure)(f"{name}: {failure}") from None
        except OSError as failure:
            raise SystemFailure(f"{name}: {failure.strerror}") from None

    @classmethod
    def from_bytes(cls, content: bytes | bytearray | memoryview, *, checked: bool = True,
                   world: bool = False) -> Table:
        """Reads `bytes` in place. Any other buffer might change, so it is copied."""
        if type(content) is not bytes:
            content = memoryview(content).tobytes()
        return cls._make(content, _flags(checked, world))

    def _parts(self) -> tuple[Handle, bytes | str]:
        opened = self._opened
        if opened is None:
            raise ArgumentError("the table is closed")
        return opened

    def _native(self) -> Handle:
        return self._parts()[0]

    def close(self) -> None:
        """Lets go of the memory or mapping, which lasts while a Solver or a call still uses it."""
        self._opened = None

    def __enter__(self) -> Table:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[..., Table], tuple[bytes | str, int]]:
        return Table._make, (self._parts()[1], self._flags)

    def __repr__(self) -> str:
        return f"<pathbake.Table: {self._layout}, {self._nbytes} bytes>"

    @property
    def info(self) -> Info:
        return self._info

    @property
    def nbytes(self) -> int:
        return self._nbytes

    @property
    def method(self) -> str:
        """One of "moves", "corners" and "cuts"."""
        return self._method

    def to_map(self) -> Map:
        """The map that the table was baked from."""
        table = self._native()
        return Map._make(lambda out: call(lib.pb_map_from_table, table, out), self._layout.size)

    def path(self, start: ArrayLike, goal: ArrayLike, *, smooth: bool = False) -> Path:
        """Looks up one shortest path, without an engine. For many, `solve` is quicker.

        With `smooth` it is pulled straight, which needs a grid with 8 moves.
        """
        if smooth and not (self._layout.is_grid and self._info.moves == "8"):
            raise ArgumentError("smoothing needs a grid with 8 moves")
        return self._look_up(lib.pb_table_path, start, goal, smooth)

    def turns(self, start: ArrayLike, goal: ArrayLike) -> Path:
        """As `path`, but its places are only its ends, its turns and the ends of its links."""
        return self._look_up(lib.pb_table_turns, start, goal)

    def _look_up(self, query: Callable[..., Any], start: ArrayLike, goal: ArrayLike,
                 smooth: bool = False) -> Path:
        table, layout, ends = self._native(), self._layout, self._ends(start, goal)
        sites = np.empty(_USUAL_PATH, np.uint32)
        answer = query(table, *ends, sites.ctypes, len(sites))
        if answer.length > len(sites):
            sites = np.empty(answer.length, np.uint32)
            query(table, *ends, sites.ctypes, len(sites))
        if smooth:
            length = ctypes.c_uint32(answer.length)
            cost = lib.pb_table_smooth(table, sites.ctypes, length)
            if answer.length and cost == np.inf:
                raise ArgumentError("smoothing can't take headings, slopes or rows that differ")
            answer.cost = min(answer.cost, cost)
            answer.length = length
        return Path(c.Status(answer.outcome), answer.cost, layout._places(sites[:answer.length]))

    def costs(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.float64]:
        """Costs alone, on this thread: pairwise, or from many places to one goal.

        Starts and goals broadcast against each other. Without a path, a cost is infinite.
        """
        table, queries = self._native(), self._queries(starts, goals)
        costs = np.empty(queries.shape[:-1])
        if costs.size > 1 and self._layout._sites("goals", goals).size == 1:
            sites = np.ascontiguousarray(queries[..., 0])
            lib.pb_table_costs_to(table, sites.ctypes, costs.size, int(queries.flat[1]),
                                  costs.ctypes)
        else:
            lib.pb_table_costs(table, queries.ctypes, costs.size, costs.ctypes)
        return costs

    def cursors(self, starts: ArrayLike, goals: ArrayLike) -> Cursors:
        """Units that step from their starts to their goals, without a query for each step."""
        return Cursors(self._native(), self._layout, self._queries(starts, goals))

    def next(self, start: ArrayLike, goal: ArrayLike) -> Any:
        """The place after `start` on a shortest path: the goal on arrival, None without a path."""
        layout, site = self._layout, ctypes.c_uint32()
        outcome = lib.pb_table_next(self._native(), layout._site("start", start),
                                    layout._site("goal", goal), site)
        if outcome == c.Status.BAD_TABLE:
            raise DamagedError("the table contradicts itself")
        return layout._place(site.value)

    def line_cost(self, start: ArrayLike, goal: ArrayLike) -> float:
        """The cost of the straight line between two cells: infinite without a line of sight."""
        return float(lib.pb_table_line_cost(self._native(), *self._ends(start, goal)))

    def nearest(self, start: ArrayLike, goal: ArrayLike) -> Any:
        """The place nearest to `goal` that `start` reaches; None if the start is blocked."""
        return self._layout._place(lib.pb_table_nearest(self._native(), *self._ends(start, goal)))

    def verify(self, samples: int | None = 64, *, seed: int = 0,
               engine: Engine | None = None) -> int:
        """Checks every move towards `samples` goals (None for all) against a plain Dijkstra.

        Returns the number of pairs checked, or raises DamagedError if any is wrong.
        """
        table, options, report = self._native(), defaults(c.pb_verify_options), c.pb_verify_report()
        options.samples = c.VERIFY_ALL if samples is None else check.whole("samples", samples, 1)
        options.seed = check.whole("seed", seed, 0, 2**64 - 1)
        engine_or_default(engine)._run(
            lambda native: call(lib.pb_table_verify, native, table, options, report))
        if report.wrong:
            start, goal = self._layout.places(np.frombuffer(report.first_wrong, np.uint32)).tolist()
            raise DamagedError(f"{report.wrong} of {report.pairs} pairs are wrong, the first from "
                               f"{start} to {goal}")
        return int(report.pairs)
