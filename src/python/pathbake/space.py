"""What maps, tables and live maps share: a description, and queries from place to place."""

from __future__ import annotations

import ctypes
import functools
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, decode, defaults, lib
from ._turns import Turns
from .answers import Answers, Path, Paths, Queries
from .engine import Engine, engine_or_default, interruptibly
from .errors import ArgumentError
from .layout import Layout, Sites

_QUERY, _GOALS_QUERY = np.dtype(c.pb_query), np.dtype(c.pb_goals_query)
_ANSWER, _ROW = np.dtype(c.pb_answer), np.dtype(c.pb_query_row)
_ROWS_AT_ONCE = 16384
_TABLE_STEPS = 1000  # a generous guess at the length of a path


@dataclass(frozen=True)
class Info:
    """A map's size and rules. A graph has the default rules."""

    nodes: int  # open places
    components: int  # groups that moves join, in either direction
    strong_components: int  # groups in which every node reaches every other
    terrains: int  # distinct costs of a grid's open cells
    arcs: int  # a graph's arcs or a grid's links
    moves: str
    corners: str
    step_cost: str
    diagonal: float
    agent_size: int
    aspect: float  # a cell's height over its width
    move_error: float  # beyond 1e-6 relative, for each move; 0 unless costs lie very far apart
    unused_links: int  # with an end where the agent does not fit
    slope_cost: str | None = None  # None without an elevation, as is the next
    max_slope: float | None = None

    @classmethod
    def _of(cls, info: c.pb_map_info) -> Info:
        rules = info.rules
        return cls(info.nodes, info.components, info.strong_components, info.terrains, info.arcs,
                   c.MOVES[rules.moves], c.CORNERS[rules.corners], c.STEP_COSTS[rules.step_cost],
                   rules.diagonal, rules.agent_size, rules.aspect or 1.0, info.move_error,
                   info.unused_links, c.SLOPE_COSTS[info.slope_cost] if info.max_slope else None,
                   info.max_slope or None)


class Space:
    """A Map, a Table or a Live.

    The first two never change, so threads and forked processes may share one.
    """

    _is_table = False
    _solver_maker = "pb_solver_from_map"
    _layout: Layout

    def _native(self) -> Handle:
        raise NotImplementedError

    def _shared_turns(self) -> Turns | None:
        """The lock that a solver must hold, if this can change."""
        return None

    def _ends(self, start: ArrayLike, goal: ArrayLike) -> tuple[int, int]:
        return self._layout._site("start", start), self._layout._site("goal", goal)

    def _queries(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.uint32]:
        ends = self._layout._sites("starts", starts), self._layout._sites("goals", goals)
        queries = np.empty((*_common_shape(ends[0].shape, ends[1].shape), 2), np.uint32)
        queries[..., 0], queries[..., 1] = ends
        return queries

    @property
    def layout(self) -> Layout:
        return self._layout

    @property
    def shape(self) -> tuple[int, ...]:
        """(height, width) of a grid, (layers, height, width), or (nodes,) of a graph."""
        return self._layout.shape

    def solve(self, starts: ArrayLike, goals: ArrayLike, *, paths: bool = False,
              algorithm: str = "auto", engine: Engine | None = None) -> Answers:
        """Answers one batch on every core. `starts` and `goals` broadcast against each other.

        A Solver has more options, and keeps its preparation from one batch to the next.
        """
        return Solver(self, algorithm, paths=paths, engine=engine).solve(starts, goals)

    def read_queries(self, path: check.FilePath) -> Queries:
        """Reads a Moving AI scenario, or a CSV with from_x,from_y,to_x,to_y (a graph's from,to)."""
        name, layout = check.file_path("path", path), self._layout

        def read() -> NDArray[Any]:
            reader, count = Handle(lib.pb_query_reader_close), ctypes.c_size_t(_ROWS_AT_ONCE)
            call(lib.pb_query_reader_open, name, layout._struct, reader.out)
            blocks = []
            while count.value == _ROWS_AT_ONCE:
                block = np.empty(_ROWS_AT_ONCE, _ROW)
                call(lib.pb_query_reader_read, reader, block.ctypes, len(block), count)
                blocks.append(block[:count.value])
            return np.concatenate(blocks)

        rows = interruptibly(read)
        meanings = {"nothing": np.nan, "cost": rows["expected"], "no-path": np.inf}
        expected = np.choose(rows["expectation"], [meanings[word] for word in c.EXPECTATIONS])
        return Queries(layout._written(rows["from"]), layout._written(rows["to"]), expected)


class Solver:
    """Answers batches on a map, a table or a live map, and keeps what it prepared for the next one.

    `algorithm` is one of the command's, such as "astar", "jps+" or "bhpa". "auto" reads a table,
    and on a map chooses by `expected_queries` over the solver's life, or else by the first batch.
    `paths` builds the paths as well as the costs, and `smooth` pulls them straight. With `nearest`,
    a query whose goal can't be reached goes as near as it can. A `weight` above 1 finds paths
    sooner that cost at most that many times the optimum. A query gives up at `max_expansions`.
    """

    def __init__(self, space: Space, algorithm: str = "auto", *, paths: bool = False,
                 smooth: bool = False, nearest: bool = False, weight: float = 1.0,
                 max_expansions: int | None = None, expected_queries: int | None = None,
                 engine: Engine | None = None) -> None:
        source = check.instance("space", space, Space)._native()
        options, chosen = defaults(c.pb_solver_options), ctypes.c_int()
        call(lib.pb_algorithm_parse, check.text("algorithm", algorithm), chosen)
        options.algorithm = chosen
        options.paths, options.smooth, options.nearest = paths, smooth, nearest
        options.heuristic_weight = check.real("weight", weight)
        if max_expansions is not None:
            options.max_expansions = check.whole("max_expansions", max_expansions, 1, 2**64 - 1)
        if expected_queries is not None:
            options.expected_queries = check.whole("expected_queries", expected_queries, 0, 2**63)

        self._layout, self._paths = space.layout, bool(options.paths)
        self._engine = engine_or_default(engine)
        self._handle = Handle(lib.pb_solver_destroy, source, self._engine._handle)
        self._turns = space._shared_turns() or Turns("solver", self._handle)
        make = getattr(lib, space._solver_maker)
        looks_up = space._is_table and algorithm == "auto" and not nearest
        self._query_steps = _TABLE_STEPS if looks_up else self._layout.size
        self._engine._run(lambda native: call(make, native, source, options, self._handle.out),
                          16 * self._query_steps)

    @property
    def algorithm(self) -> str:
        """The one in use: "table", an algorithm's name, or "auto" until that has chosen."""
        info = c.pb_solver_info()
        self._turns.take(functools.partial(lib.pb_solver_describe, self._handle, info))
        return "table" if info.uses_table else decode(lib.pb_algorithm_name(info.algorithm))

    def __repr__(self) -> str:
        return f"<pathbake.Solver on a {self._layout}>"

    def solve(self, starts: ArrayLike, goals: ArrayLike) -> Answers:
        """Answers each start with its goal. The two broadcast, so either may be a single place."""
        tails, heads = self._layout._sites("starts", starts), self._layout._sites("goals", goals)
        queries = np.empty(_common_shape(tails.shape, heads.shape), _QUERY)
        queries["from"], queries["to"] = tails, heads
        return self._answer(lib.pb_solve, queries, heads)

    def solve_any(self, starts: ArrayLike, goals: ArrayLike) -> Answers:
        """Takes each start to the cheapest of a list of goals: one list for all, or one each."""
        tails = self._layout._sites("starts", starts)
        heads = np.ascontiguousarray(self._layout._sites("goals", goals))
        lists, length = heads.shape[:-1], check.whole("the number of goals", heads.shape[-1], 1)
        queries = np.empty(_common_shape(tails.shape, lists), _GOALS_QUERY)
        queries["from"], queries["goal_count"] = tails, length
        firsts = np.arange(0, heads.size, length).reshape(lists)
        queries["goals"] = heads.ctypes.data + firsts * heads.itemsize
        return self._answer(lib.pb_solve_goals, queries, heads, length)

    def _path(self, start: ArrayLike, goal: ArrayLike) -> Path:
        query = np.array((self._layout._site("start", start), self._layout._site("goal", goal)),
                         _QUERY)
        answers = self._answer(lib.pb_solve, query, None)
        return Path(c.Status(int(answers.statuses)), float(answers.costs), answers.paths.places)

    def _answer(self, solve: Callable[..., int], queries: NDArray[Any], goals: Sites | None,
                goals_each: int = 1) -> Answers:
        """`goals` is what the queries may point into."""
        answers: NDArray[Any] = np.empty(queries.shape, _ANSWER)

        def work(_alive: object = goals) -> Paths | None:
            call(solve, self._handle, queries.ctypes, queries.size, answers.ctypes)
            if not self._paths:
                return None
            offsets = np.zeros(answers.size + 1, np.int64)
            np.cumsum(answers["length"], dtype=np.int64, out=offsets[1:])
            sites = np.empty(offsets[-1], np.uint32)
            lib.pb_solver_copy_paths(self._handle, answers.ctypes, sites.ctypes)
            return Paths(self._layout, sites, offsets)

        paths = self._engine._run(lambda _: self._turns.take(work),
                                  queries.size * goals_each * self._query_steps)
        return Answers(answers["cost"], answers["outcome"], paths)


def _common_shape(starts: tuple[int, ...], goals: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(starts, goals)
    except ValueError:
        raise ArgumentError(f"starts of shape {starts} do not pair up with goals of shape {goals}"
                            ) from None
