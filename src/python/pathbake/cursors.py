"""Units that step along a table's paths."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, lib
from .layout import Layout


class Cursors:
    """Each unit's place on its path. Get them from Table.cursors."""

    def __init__(self, table: Handle, layout: Layout, queries: NDArray[np.uint32]) -> None:
        self._table, self._layout = table, layout
        self._shape = queries.shape[:-1]
        self._sites = queries[..., 0].flatten()
        self._goals = queries[..., 1].flatten()
        self._statuses = np.empty(len(self._sites), np.int32)
        self._room = (c.pb_cursor * len(self._sites))()
        self._start(np.arange(len(self._sites)))

    def _start(self, units: NDArray[Any]) -> None:
        for unit in units.tolist():
            self._statuses[unit] = lib.pb_cursor_start(
                self._room[unit], self._table, int(self._sites[unit]), int(self._goals[unit]))

    @property
    def places(self) -> NDArray[Any]:
        return self._layout.places(self._sites.reshape(self._shape))

    @property
    def statuses(self) -> NDArray[np.int32]:
        """Values of Status. A unit without a path stays where it is."""
        return self._statuses.reshape(self._shape).copy()

    @property
    def moving(self) -> NDArray[np.bool_]:
        """Which units have a path, and have not arrived."""
        return np.reshape((self._statuses == c.Status.OK) & (self._sites != self._goals),
                          self._shape)

    def step(self) -> NDArray[Any]:
        """Moves each unit that is on its way by one step, and returns all the places."""
        reached = np.empty_like(self._sites)
        lib.pb_cursors_next(ctypes.addressof(self._room), len(reached), self._table, reached.ctypes)
        np.copyto(self._sites, reached, where=reached != c.NO_SITE)
        return self.places

    def redirect(self, units: ArrayLike, goals: ArrayLike) -> None:
        """Gives new goals to the units with these flat indices, or those of a mask."""
        chosen = np.asarray(units).reshape(-1)
        chosen = np.arange(len(self._sites))[chosen if chosen.size else slice(0)]
        self._goals[chosen] = check.one_each("goals", self._layout._sites("goals", goals),
                                             len(chosen))
        self._start(chosen)

    def __repr__(self) -> str:
        return f"<pathbake.Cursors: {self.moving.sum()} of {len(self._sites)} moving>"
