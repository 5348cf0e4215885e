"""Influence fields."""

from __future__ import annotations

import ctypes
from typing import Any, Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from ._turns import Turns
from .engine import Engine, engine_or_default
from .errors import ArgumentError
from .map import Map

_SOURCE = np.dtype(c.pb_source)


class _Values:
    """Lends a field's values to NumPy, whose array then keeps the field alive."""

    def __init__(self, field: Handle, shape: tuple[int, ...]) -> None:
        self._field = field
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": np.dtype(float).str,
                                    "data": (lib.pb_field_values(field), True)}


class Field:
    """At each place, the sum of what nearby sources give it, by straight-line distance.

    `sources` has rows of (x, y, amplitude, sigma); a positive amplitude repels. Source i gets the
    id i. `falloff` is "gaussian", "constant" or "linear": one for all, or one for each. A source is
    cut to 0 below `threshold`. `capacity` is the sum of the amplitudes' sizes to leave room for.
    """

    def __init__(self, map: Map, sources: ArrayLike = (), *,
                 falloff: str | Sequence[str] = "gaussian", threshold: float | None = None,
                 capacity: float | None = None, engine: Engine | None = None) -> None:
        self._layout = check.instance("map", map, Map).layout
        given, options = self._sources(sources, falloff), defaults(c.pb_field_options)
        if threshold is not None:
            options.threshold = check.real("threshold", threshold)
        if capacity is not None:
            options.capacity = check.real("capacity", capacity)
        field = Handle(lib.pb_field_destroy)
        engine_or_default(engine)._run(
            lambda native: call(lib.pb_field_create, native, map._handle, given.ctypes, len(given),
                                options, field.out), (len(given) + 1) * self._layout.size)
        self._handle, self._turns = field, Turns("field", field)

    @property
    def values(self) -> NDArray[np.float64]:
        """A read-only view in the map's shape, which shows each later update."""
        return np.asarray(_Values(self._handle, self._layout.shape))

    def add(self, x: float, y: float, amplitude: float, sigma: float,
            falloff: str = "gaussian") -> int:
        """Returns the new source's id. That of a removed source may be given out again."""
        source = self._sources([check.real("x", x), check.real("y", y),
                                check.real("amplitude", amplitude), check.real("sigma", sigma)],
                               falloff)
        added = ctypes.c_size_t()
        self._update(lib.pb_field_add, source.ctypes, added)
        return added.value

    def move(self, id: int, x: float, y: float) -> None:
        self._update(lib.pb_field_move, check.whole("id", id),
                     *self._position(check.real("x", x), check.real("y", y)))

    def remove(self, id: int) -> None:
        """Leaves exactly the values that the field would have had without that source."""
        self._update(lib.pb_field_remove, check.whole("id", id))

    def __repr__(self) -> str:
        return f"<pathbake.Field on a {self._layout}>"

    def _update(self, function: Callable[..., int], *arguments: object) -> None:
        self._turns.take(lambda: call(function, self._handle, *arguments))

    def _position(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The library's fields count in cells, with whole numbers at their centres."""
        if not self._layout.in_metres:
            return x, y
        right, up = self._layout._from_metres(x, y)
        return right - 0.5, self._layout.shape[0] - up - 0.5

    def _sources(self, sources: ArrayLike, falloff: str | Sequence[str]) -> NDArray[Any]:
        rows = check.rows("sources", sources, "x", "y", "amplitude", "sigma")
        falloffs = [falloff] if isinstance(falloff, str) else list(falloff)
        if len(falloffs) not in (1, len(rows)):
            raise ArgumentError(f"there are {len(rows)} sources but {len(falloffs)} falloffs")
        records: NDArray[Any] = np.zeros(len(rows), _SOURCE)
        records["x"], records["y"] = self._position(rows[:, 0], rows[:, 1])
        records["amplitude"], records["sigma"] = rows[:, 2], rows[:, 3]
        if self._layout.in_metres:
            records["sigma"] /= self._layout._struct.placement.cell_size
        records["falloff"] = [check.choice("falloff", word, c.FALLOFFS) for word in falloffs]
        return records
