"""Floods, and the flow fields, labels and paths that are read from them."""

from __future__ import annotations

import ctypes
import math
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from ._turns import Turns
from .engine import Engine, engine_or_default
from .errors import ArgumentError, Error, LimitError, OutOfMemoryError
from .map import Map

_SEED = np.dtype(c.pb_seed)
_USUAL_WALK = 4096  # sites; a longer walk is taken twice


class Flood:
    """The cost from every place to the nearest of `seeds`, which is one place or a list.

    With `outward`, it is the cost from the seeds instead; the two differ where moves are one-way.
    Each seed begins at its `start_values`. Places that cost more than `max_cost` stay unreached.
    The arrays have the map's shape, and each is made when it is first asked for.
    """

    def __init__(self, map: Map, seeds: ArrayLike, *, start_values: ArrayLike = 0.0,
                 max_cost: float = math.inf, outward: bool = False,
                 engine: Engine | None = None) -> None:
        sites = check.instance("map", map, Map).layout._sites_on_map("seeds", seeds)
        planted = np.empty(len(sites), _SEED)
        planted["site"] = sites
        planted["start"] = check.one_each("start_values", start_values, len(sites))
        cap = check.real("max_cost", max_cost)
        self._flood(map, bool(outward), engine_or_default(engine), lambda _, flood: call(
            lib.pb_flood_start, flood, planted.ctypes, len(planted), cap))

    def _flood(self, map: Map, outward: bool, engine: Engine,
               start: Callable[[Handle, Handle], None]) -> None:
        self._maps = [map._handle]  # all that the flood may point into
        options, flood = defaults(c.pb_flood_options), Handle(lib.pb_flood_destroy, self._maps)
        options.direction = c.FLOOD_DIRECTIONS.index("from-sources" if outward else "to-goals")

        def work(native: Handle) -> None:
            call(lib.pb_flood_create, map._handle, options, flood.out)
            start(native, flood)
            call(lib.pb_flood_run, native, flood)

        engine._run(work, map.layout.size)
        self._handle, self._map, self._outward, self._engine = flood, map, outward, engine
        self._arrays: dict[str, NDArray[Any]] = {}
        self._turns, self._is_whole = Turns("flood", flood), True

    def _use(self, function: Callable[..., object], *arguments: object) -> None:
        if not self._is_whole:
            raise Error("the flood's repair was interrupted; repair it again")
        self._turns.take(lambda: function(*arguments))

    def repair(self, edited: Map) -> int:
        """Moves the flood on to an edit of its map, and returns how many places it worked out anew.

        Arrays that it has given out stay as they were.
        """
        new, report = check.instance("edited", edited, Map)._handle, c.pb_repair_report()

        def work(native: Handle) -> None:
            was_whole, self._is_whole = self._is_whole, False
            self._maps.append(new)
            try:
                call(lib.pb_flood_repair, native, self._handle, new, report)
            except (ArgumentError, LimitError, OutOfMemoryError):
                self._is_whole = was_whole
                raise
            self._maps[:], self._map, self._arrays, self._is_whole = [new], edited, {}, True

        self._engine._run(lambda native: self._turns.take(lambda: work(native)), edited.layout.size)
        return int(report.touched)

    def _flow(self, function: str, dtype: DTypeLike) -> NDArray[Any]:
        if function not in self._arrays:
            array = np.empty(self._map.layout.size, dtype)
            self._engine._run(lambda native: self._use(call, getattr(lib, function), native,
                                                       self._handle, array.ctypes), array.size)
            self._arrays[function] = self._map.layout._shaped(array)
        return self._arrays[function]

    @property
    def costs(self) -> NDArray[np.float64]:
        """Infinite where a place is blocked or unreached."""
        if "costs" not in self._arrays:
            costs = np.empty(self._map.layout.size)
            self._use(lib.pb_flood_costs, self._handle, costs.ctypes)
            self._arrays["costs"] = self._map.layout._shaped(costs)
        return self._arrays["costs"]

    @property
    def directions(self) -> NDArray[np.uint8]:
        """Each place's step towards its seed, as a value of Flow."""
        return self._flow("pb_flow_directions", np.uint8)

    @property
    def next_sites(self) -> NDArray[np.int32]:
        """The site that each place steps to: itself at a seed, and -1 if it is unreached."""
        return self._flow("pb_flow_next", np.int32)

    @property
    def labels(self) -> NDArray[np.int32]:
        """The index of the seed that each place leads to, or -1."""
        return self._flow("pb_flow_labels", np.int32)

    def path(self, place: ArrayLike) -> NDArray[Any]:
        """The places from `place` to its seed, or from the seed if `outward`; none if unreached."""
        layout = self._map.layout
        site, length = layout._site("place", place), ctypes.c_size_t(_USUAL_WALK)
        sites = np.empty(0, np.uint32)
        while length.value > len(sites):
            sites = np.empty(length.value, np.uint32)
            self._use(call, lib.pb_flow_path, self._handle, site, sites.ctypes, len(sites), length)
        return layout._places(sites[:length.value][::-1 if self._outward else 1])

    def flee(self, factor: float = c.FLEE_FACTOR) -> Flood:
        """A flood that leads away from the seeds: below -1, past them out of a dead end."""
        fleeing, scale = Flood.__new__(Flood), check.real("factor", factor)
        fleeing._flood(self._map, False, self._engine, lambda native, flood: self._use(
            call, lib.pb_flood_start_fleeing, native, flood, self._handle, scale))
        return fleeing

    def __repr__(self) -> str:
        return f"<pathbake.Flood on a {self._map.layout}>"
