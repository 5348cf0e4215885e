"""Live maps, which are edited in place."""

from __future__ import annotations

import ctypes
import math
from functools import partial
from typing import Any, Callable, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, lib
from ._turns import Turns
from .answers import Path
from .errors import ArgumentError
from .layout import Layout, Sites
from .map import Map, _doors, _edits
from .space import Space
from .table import _USUAL_PATH, Table


def _flags(turns: bool, smooth: bool, nearest: bool = False) -> int:
    return (c.LIVE_TURNS * bool(turns) | c.LIVE_SMOOTH * bool(smooth)
            | c.LIVE_NEAREST * bool(nearest))


class Live(Space):
    """A map that is edited in place, and always answers exactly.

    It starts as a Table, which it uses wherever the edits allow; as a Map; or as an array, as in
    Map.from_costs. Threads take turns at it, and `solve` answers a batch on every core.
    """

    _solver_maker = "pb_solver_from_live"

    def __init__(self, source: Table | Map | ArrayLike) -> None:
        space = source if isinstance(source, (Table, Map)) else Map.from_costs(source)
        native = space._native()
        # The garbage collector may drop a flow field at any time, even in the midst of an edit.
        self._dropped_flows: list[int] = []
        dropped = self._dropped_flows

        def destroy(address: int) -> None:
            _destroy_flows(dropped)
            lib.pb_live_destroy(address)

        self._handle = Handle(destroy, native if space._is_table else None, space.layout)
        call(lib.pb_live_from_table if space._is_table else lib.pb_live_from_map, native, None,
             self._handle.out)
        self._layout: Layout = space.layout
        self._turns: Turns = Turns("live map", self._handle)
        self._searcher = self._new_searcher()

    def _native(self) -> Handle:
        return self._handle

    def _shared_turns(self) -> Turns:
        return self._turns

    def _new_searcher(self) -> Handle:
        searcher = Handle(lib.pb_live_searcher_destroy, self._handle)
        self._turns.take(lambda: call(lib.pb_live_searcher_create, self._handle, searcher.out))
        return searcher

    def _change(self, function: Callable[..., int], *arguments: object) -> None:
        def work() -> None:
            _destroy_flows(self._dropped_flows)
            call(function, self._handle, *arguments)

        self._turns.take(work)

    def _ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        return self._turns.take(partial(function, self._handle, *arguments))

    def _rectangle(self, corner: ArrayLike, width: int, height: int) -> tuple[int, ...]:
        if not self._layout.is_grid:
            raise ArgumentError("a graph has no cells")
        sites = self._layout._of_cells()._sites_on_map("corner", corner)
        if len(sites) != 1:
            raise ArgumentError(f"corner must be one place, not {len(sites)}")
        y, x = divmod(int(sites[0]), self.shape[-1])
        return x, y, check.whole("width", width), check.whole("height", height)

    def _cell_costs(self, costs: NDArray[Any]) -> NDArray[np.float64]:
        exact = check.doubles(costs)
        return check.doubles(np.where(exact > 0, exact * self._layout._cost_unit, exact))

    def edit(self, places: ArrayLike, costs: ArrayLike) -> None:
        """Gives these cells, or a graph's (from, to) arcs, these costs. Infinity blocks."""
        edits = _edits(self._layout, places, costs)
        self._change(lib.pb_live_edit, edits.ctypes, len(edits))

    def fill(self, corner: ArrayLike, width: int = 1, height: int = 1,
             cost: float = math.inf) -> None:
        """Blocks or reprices a rectangle of cells, from its top left corner."""
        self._change(lib.pb_live_fill, *self._rectangle(corner, width, height),
                     float(self._cell_costs(np.array(check.real("cost", cost)))))

    def patch(self, corner: ArrayLike, costs: ArrayLike) -> None:
        """Lays costs[y, x] on the grid, from this top left corner."""
        cells = self._cell_costs(check.numbers("costs", costs))
        if cells.ndim != 2:
            raise ArgumentError(f"costs must have 2 dimensions, not shape {cells.shape}")
        self._change(lib.pb_live_patch, *self._rectangle(corner, *cells.shape[::-1]), cells.ctypes)

    def restore(self, corner: ArrayLike, width: int = 1, height: int = 1) -> None:
        """Gives a rectangle of cells the costs that they started with."""
        self._change(lib.pb_live_restore, *self._rectangle(corner, width, height))

    def set_link(self, start: ArrayLike, end: ArrayLike, cost: float) -> None:
        """Adds or reprices a one-way link or arc. Infinity switches it off."""
        self._change(lib.pb_live_set_link, *self._link_ends(start, end),
                     check.real("cost", cost))

    @property
    def doors(self) -> dict[str, NDArray[Any]]:
        """The cells of each door, by its name."""
        return _doors(self._layout, lib.pb_live_door, self._handle)

    def set_door(self, name: str, shut: bool) -> None:
        """Blocks a door's cells, or gives them the costs that they started with."""
        self._change(lib.pb_live_set_door, check.text("name", name), bool(shut))

    def door_is_shut(self, name: str) -> bool:
        """As `set_door` left it."""
        return bool(self._ask(lib.pb_live_door_is_shut, check.text("name", name)))

    @property
    def revision(self) -> int:
        """Rises with each edit that changes something."""
        return int(self._ask(lib.pb_live_revision))

    def cost(self, place: ArrayLike) -> float:
        """A cell's cost, or WATER; infinite if it is blocked."""
        site = self._layout._of_cells()._site("place", place)
        cost = float(self._ask(lib.pb_live_cell_cost, site))
        return cost if cost < 0 else cost / self._layout._cost_unit

    def link_cost(self, start: ArrayLike, end: ArrayLike) -> float:
        """Infinite if there is no such link, or it is off."""
        return float(self._ask(lib.pb_live_link_cost, *self._link_ends(start, end)))

    def _link_ends(self, start: ArrayLike, end: ArrayLike) -> tuple[int, int]:
        cells = self._layout._of_cells()
        return cells._site("start", start), cells._site("end", end)

    def is_open(self, place: ArrayLike) -> bool:
        """Whether the agent can stand there."""
        return bool(self._ask(lib.pb_live_is_open, self._layout._site("place", place)))

    def line_cost(self, start: ArrayLike, goal: ArrayLike) -> float:
        """The cost of the straight line between two cells: infinite without a line of sight."""
        return float(self._ask(lib.pb_live_line_cost, *self._ends(start, goal)))

    def _find(self, searcher: Handle, ends: tuple[int, int], flags: int, budget: int) -> Path:
        def work() -> Path:
            answer, sites = c.pb_answer(), np.empty(_USUAL_PATH, np.uint32)
            call(lib.pb_live_path, searcher, *ends, flags, budget, sites.ctypes, len(sites), answer)
            if answer.length > len(sites):
                sites = np.empty(answer.length, np.uint32)
                call(lib.pb_live_path, searcher, *ends, flags, 0, sites.ctypes, len(sites), answer)
            return Path(c.Status(answer.outcome), answer.cost,
                        self._layout._places(sites[:answer.length]))

        return self._turns.take(work)

    def path(self, start: ArrayLike, goal: ArrayLike, *, turns: bool = False, smooth: bool = False,
             nearest: bool = False) -> Path:
        """One shortest path: every place, or only its `turns`, or pulled straight if `smooth`.

        With `nearest`, a goal that can't be reached gives the path to the nearest place that can.
        """
        flags = _flags(turns, smooth, nearest)
        return self._find(self._searcher, self._ends(start, goal), flags, 0)

    def search(self, start: ArrayLike, goal: ArrayLike, *, turns: bool = False,
               smooth: bool = False, nearest: bool = False) -> Search:
        """As `path`, in slices that can span frames."""
        return Search(self, self._ends(start, goal), _flags(turns, smooth, nearest))

    def nearest(self, start: ArrayLike, goal: ArrayLike) -> Any:
        """The place nearest to `goal` that `start` reaches; None if the start is blocked."""
        site, ends = ctypes.c_uint32(), self._ends(start, goal)
        self._turns.take(lambda: call(lib.pb_live_nearest, self._searcher, *ends, site))
        return self._layout._place(site.value)

    def check_path(self, places: ArrayLike, *, turns: bool = False, smooth: bool = False) -> int:
        """How many of a path's places, from the first on, can still be walked."""
        sites = np.ascontiguousarray(self._layout._sites("places", places))
        return int(self._ask(lib.pb_live_check_path, sites.ctypes, sites.size,
                             _flags(turns, smooth), None))

    def would_cut(self, starts: ArrayLike, goals: ArrayLike, corner: ArrayLike, width: int = 1,
                  height: int = 1) -> NDArray[np.bool_]:
        """Which starts reach their goals now, but would not if the rectangle were blocked."""
        trips = self._queries(starts, goals)
        cut, wall = np.zeros(trips.shape[:-1], np.bool_), self._rectangle(corner, width, height)
        self._turns.take(lambda: call(lib.pb_live_would_cut, self._searcher, *wall, trips.ctypes,
                                      cut.size, cut.ctypes, ctypes.c_size_t()))
        return cut

    def flow(self, goals: ArrayLike) -> LiveFlow:
        """A flow field to the nearest of one or more goals, which each edit repairs."""
        return LiveFlow(self, goals)

    def __repr__(self) -> str:
        return f"<pathbake.Live: {self._layout}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Live can't be pickled or copied: make another, and edit it alike")


def _destroy_flows(addresses: list[int]) -> None:
    while addresses:
        lib.pb_live_flow_destroy(addresses.pop())


class Search:
    """A query under way, from Live.search. An edit makes it start again."""

    def __init__(self, live: Live, ends: tuple[int, int], flags: int) -> None:
        self._live, self._ends, self._flags = live, ends, flags
        self._searcher = live._new_searcher()

    def advance(self, budget: int) -> Path:
        """Expands up to `budget` places. Until it is done, the status is OVER_BUDGET."""
        return self._live._find(self._searcher, self._ends, self._flags,
                                check.whole("budget", budget, 1))


class LiveFlow:
    """A flow field that is always up to date with its live map. Get one from Live.flow."""

    def __init__(self, live: Live, goals: ArrayLike) -> None:
        self._live, self._layout = live, live.layout
        self._handle = Handle(live._dropped_flows.append, live._handle)
        sites = self._goal_sites(goals)
        live._change(lib.pb_live_flow_create, sites.ctypes, len(sites), self._handle.out)

    def _goal_sites(self, goals: ArrayLike) -> Sites:
        return np.ascontiguousarray(self._layout._sites_on_map("goals", goals))

    def aim(self, goals: ArrayLike) -> None:
        """Gives it other goals."""
        sites = self._goal_sites(goals)
        self._live._turns.take(
            lambda: call(lib.pb_live_flow_aim, self._handle, sites.ctypes, len(sites)))

    def next(self, place: ArrayLike) -> Any:
        """The next place on the way: the place itself at a goal, and None without a way."""
        site = self._layout._site("place", place)
        return self._layout._place(
            self._live._turns.take(partial(lib.pb_live_flow_next, self._handle, site)))

    @property
    def costs(self) -> NDArray[np.float64]:
        """A new array of each place's cost to its goal, or infinity."""
        costs = np.empty(self._layout.size)
        self._live._turns.take(partial(lib.pb_live_flow_read, self._handle, None, costs.ctypes))
        return self._layout._shaped(costs)

    @property
    def next_sites(self) -> NDArray[np.int32]:
        """A new array of the site that each place steps to, or -1."""
        sites = np.empty(self._layout.size, np.int32)
        self._live._turns.take(partial(lib.pb_live_flow_read, self._handle, sites.ctypes, None))
        return self._layout._shaped(sites)

    def __repr__(self) -> str:
        return f"<pathbake.LiveFlow on a {self._layout}>"
