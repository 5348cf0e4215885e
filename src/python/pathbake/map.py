"""Maps: from files, arrays and arcs, and back."""

from __future__ import annotations

import ctypes
import itertools
import math
import os
import warnings
from typing import Any, Callable, Iterator, Mapping, NoReturn, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._georeference import georeference_of
from ._library import Handle, call, decode, defaults, lib
from ._node_ids import as_array, as_ids, set_ids
from .answers import Path
from .engine import LONG, Engine, engine_or_default, interruptibly
from .errors import ArgumentError, LimitError
from .layout import Layout, Sites, cell_sites, layout_of, node_sites, on_map
from .space import Info, Solver, Space

_ARC, _EDIT, _QUERY = np.dtype(c.pb_arc), np.dtype(c.pb_edit), np.dtype(c.pb_query)
_TRUE_IS_OPEN = np.array([0.0] + [1.0] * 255)


class Map(Space):
    """A grid, hex grid or directed graph, with its rules of movement.

    Make one with Map.read, Map.from_costs, Map.from_arcs or Map.from_sparse.
    """

    _handle: Handle
    _facts: dict[str, str]
    _names: tuple[str, ...] = ()
    _path_solver: Solver | None

    def __init__(self, *_arguments: NoReturn) -> None:
        raise TypeError("make a Map with Map.read, Map.from_costs or Map.from_arcs")

    @classmethod
    def _make(cls, maker: Callable[[object], None], steps: int) -> Map:
        """`maker` takes the place for the C map, and must itself hold all that it reads."""
        made = cls.__new__(cls)
        made._handle, made._facts, made._path_solver = Handle(lib.pb_map_destroy), {}, None
        interruptibly(lambda: maker(made._handle.out), steps)
        made._layout = layout_of(made._handle)
        return made

    def _native(self) -> Handle:
        return self._handle

    @classmethod
    def read(cls, path: check.FilePath, *, moves: int | str | None = None, corners: str = "never",
             step_cost: str = "mean", diagonal: float | None = None, agent_size: int = 1,
             aspect: float = 1.0, elevation: check.FilePath | None = None,
             cell_size: float | None = None, max_slope: float | None = None,
             slope_cost: str = "tobler",
             terrain: str | Mapping[Any, float | str] | None = None,
             links: check.FilePath | None = None, forbid: check.FilePath | None = None,
             layer: str | Sequence[str] | None = None, level: str | None = None,
             solid: str | None = None, subdivide: int = 1,
             link_class: str | None = None, door_class: str | None = None, unknown: str = "blocked",
             world: bool = False, up: str | None = None, snap: float | None = None,
             radius: float | None = None, names: bool = False, header: str | None = None,
             cost_column: str | None = None, direction_column: str | None = None,
             directions: str | Mapping[Any, str] | None = None, as_picture: bool = False,
             turn_cost: float | None = None, inflate: float | None = None,
             cost_scaling: float | None = None, cost_multiplier: float | None = None,
             keepout: check.FilePath | None = None, speed: check.FilePath | None = None,
             speed_base: float | None = None, speed_multiplier: float | None = None,
             ids: bool = False, units: str | None = None) -> Map:
        """Reads any file that the command does, under the options of the same names.

        `moves` is 8, 4, 16, or hexes such as "hex-odd-r". `terrain` prices symbols, tiles or
        values, as in {"S": 3, "T": "blocked"}. `links` and `forbid` are CSV files. With `world`,
        a ROS map's places and costs are in metres. A mesh, which takes `up`, `snap` and `radius`,
        is read as the graph of its faces. An edge list's nodes keep their ids or names, unless
        `names` numbers them from 1; with `ids`, gaps between small numbers are no nodes.
        `layer` may be a list. With level="all", levels at several depths are floors.
        A file that may have two meanings is refused, and the error names the option that settles
        it. What is legal but odd gives a warning. With `turn_cost`, places have a heading. A ROS
        map takes `radius`, `inflate` and the rest as Nav2's costmap does.
        """
        name, options = check.file_path("path", path), defaults(c.pb_read_options)
        _set_rules(options.rules, 8 if moves is None else moves, corners, step_cost, diagonal,
                   agent_size, aspect)
        if isinstance(terrain, Mapping):
            words: dict[float | str, str] = {math.inf: "blocked", c.WATER: "water"}
            terrain = ",".join(f"{key}={words.get(cost, cost)}"
                               for key, cost in terrain.items()) or None
        if isinstance(directions, Mapping):
            directions = ",".join(f"{key}={way}" for key, way in directions.items()) or None
        for key, text in dict(terrain=terrain, level=level, header=header, solid=solid,
                              link_class=link_class, door_class=door_class,
                              cost_column=cost_column, direction_column=direction_column,
                              directions=directions, units=units).items():
            setattr(options, key, None if text is None else check.text(key, text))
        layers = layer if isinstance(layer, (list, tuple)) else [] if layer is None else [layer]
        options.layers = (ctypes.c_char_p * len(layers))(*(check.text("layer", each)
                                                           for each in layers))
        options.layer_count = len(layers)
        options.subdivide = check.whole("subdivide", subdivide, 1)
        _set_slopes(options, cell_size, max_slope, slope_cost)
        for key, file in dict(links=links, forbid=forbid, elevation=elevation, keepout=keepout,
                              speed=speed).items():
            setattr(options, f"{key}_path", None if file is None else check.file_path(key, file))
        options.unknown, options.in_metres = check.choice("unknown", unknown, c.UNKNOWNS), world
        options.named_nodes, options.ids, options.as_picture = names, ids, as_picture
        if up is not None:
            options.up = check.choice("up", up, c.UPS)
        for key, number in dict(snap=snap, radius=radius, inflate=inflate,
                                cost_scaling=cost_scaling, cost_multiplier=cost_multiplier,
                                speed_base=speed_base, speed_multiplier=speed_multiplier).items():
            if number is not None:
                setattr(options, key, check.real(key, number))
        _set_turns(options, turn_cost)

        reading = Handle(lib.pb_reading_destroy)
        made = cls._make(lambda out: call(lib.pb_map_read_noted, name, options, out, reading.out),
                         LONG)
        made._facts = {decode(fact[0].key): decode(fact[0].text)
                       for fact in _listed(lib.pb_reading_fact, reading)}
        made._names = tuple(map(decode, _listed(lib.pb_reading_node_name, reading)))
        if moves is not None and made._facts.get("moves", str(moves)) != str(moves):
            raise ArgumentError(f"{os.fsdecode(name)}: the map's hexagons call for moves="
                                f"{made._facts['moves']!r}; leave that option out")
        for warning in _listed(lib.pb_reading_warning, reading):
            warnings.warn(f"{os.fsdecode(name)}: {decode(warning)}", stacklevel=2)
        return made

    @classmethod
    def from_costs(cls, costs: ArrayLike, *, moves: int | str = 8, corners: str = "never",
                   step_cost: str = "mean", diagonal: float | None = None, agent_size: int = 1,
                   elevation: ArrayLike | None = None, cell_size: float | None = None,
                   max_slope: float | None = None, slope_cost: str = "tobler",
                   aspect: float = 1.0, links: ArrayLike = (), forbid: ArrayLike = (),
                   doors: Mapping[str, ArrayLike] | None = None,
                   turn_cost: float | None = None, transform: Any = None, crs: Any = None) -> Map:
        """A grid from costs[y, x] per unit length. 0, False, infinity, NaN and masked are blocked.

        `links` has rows of (from_x, from_y, to_x, to_y, cost), and `forbid` the same without the
        cost. A C-ordered array of float64 or bool is read in place. With costs[floor, y, x],
        places are (x, y, floor), in those rows too. `doors` gives the cells of each by its name.

        With `elevation`, an array of heights in metres on cells that are `cell_size` wide, slopes
        price the moves: by default in seconds of walking, up to a `max_slope` of 45 degrees.
        With `turn_cost`, places are (x, y, heading) or (x, y) for any, but those rows name cells.

        With rasterio's `transform`, places are in the raster's coordinates and costs are those of a
        metre. `crs` is rasterio's or pyproj's, or "metres", "feet" or "degrees".
        """
        cells = check.numbers("costs", costs)
        if cells.ndim not in (2, 3):
            raise ArgumentError("costs must have 2 dimensions, or 3 with floors, "
                                f"not shape {cells.shape}")
        *floors, height, width = cells.shape
        if max(cells.size, width, height) > c.MAX_SITES:
            raise LimitError(f"{width} x {height} cells are too many; the limit is {c.MAX_SITES}")
        stacked, axes = c.pb_layout(), cells.ndim
        if floors:
            call(lib.pb_floors_layout, width, height, floors[0], stacked)
        if transform is not None and not floors:
            call(lib.pb_raster_layout, width, height,
                 georeference_of(transform, crs, width, height), stacked)
        elif transform is not None or crs is not None:
            raise ArgumentError("a transform is for one floor, and crs needs a transform")

        def sites(name: str, places: ArrayLike) -> Sites:
            if stacked.sites:
                return Layout(stacked)._sites_on_map(name, places)
            return on_map(name, places, cell_sites(name, places, width, height))

        columns = [f"{end}_{axis}" for end in ("from", "to") for axis in ("x", "y", "floor")[:axes]]
        added = check.rows("links", links, *columns, "cost")
        removed = check.rows("forbid", forbid, *columns)
        arcs = _records(_ARC, sites("links", added[:, :axes]), sites("links", added[:, axes:-1]),
                        added[:, -1])
        pairs = _records(_QUERY, sites("forbid", removed[:, :axes]),
                         sites("forbid", removed[:, axes:]))
        door_cells = [(check.text("doors", name), np.ascontiguousarray(sites("doors", places)))
                      for name, places in (doors or {}).items()]
        options = defaults(c.pb_map_options)
        _set_rules(options.rules, moves, corners, step_cost, diagonal, agent_size, aspect)
        _set_slopes(options, cell_size, max_slope, slope_cost)
        heights = None if elevation is None else _heights(elevation, cells.shape)
        _set_turns(options, turn_cost)

        def make(out: object) -> None:
            options.elevation = None if heights is None else heights.ctypes.data
            options.links, options.link_count = arcs.ctypes.data, len(arcs)
            options.forbidden, options.forbidden_count = pairs.ctypes.data, len(pairs)
            named = (c.pb_door * len(door_cells))()
            for door, (name, places) in zip(named, door_cells):
                door.name, door.cells, door.cell_count = name, places.ctypes.data, places.size
            options.doors, options.door_count = ctypes.addressof(named), len(named)
            if floors:
                call(lib.pb_map_from_floors, width, height, floors[0], check.doubles(cells).ctypes,
                     options, out)
            elif stacked.in_metres:
                call(lib.pb_map_from_raster, width, height, check.doubles(cells).ctypes,
                     stacked.georeference, options, out)
            elif cells.dtype == np.bool_:
                call(lib.pb_map_from_symbols, width, height, np.ascontiguousarray(cells).ctypes,
                     _TRUE_IS_OPEN.ctypes, options, out)
            else:
                call(lib.pb_map_from_costs, width, height, check.doubles(cells).ctypes, options,
                     out)

        made = cls._make(make, cells.size + len(arcs))
        unused = made.info.unused_links if len(arcs) and agent_size > 1 else 0
        if unused:
            warnings.warn(f"the agent does not fit at an end of {unused} of the {len(arcs)} links",
                          stacklevel=2)
        return made

    @classmethod
    def from_arcs(cls, tails: ArrayLike, heads: ArrayLike, costs: ArrayLike = 1.0, *,
                  nodes: int | None = None, first_node: int = 0, directed: bool = True,
                  coordinates: ArrayLike | None = None, ids: ArrayLike | bool = False) -> Map:
        """A graph with an arc from each tail to its head, and back too unless it is `directed`.

        It has `nodes` nodes: by default, up to the highest that is named or has coordinates.
        `coordinates` has a row of (x, y) for each, which fields and `nearest` need.

        Nodes that are strings, or too large to count up to, keep their own ids, in rising order.
        So do any if `ids` is True, or lists every node in an order of your own.
        """
        first_node = check.whole("first_node", first_node)
        own = _own_ids(tails, heads, ids, first_node) if nodes is None or ids is not False else None
        if own is None:
            return cls._from_numbers(tails, heads, costs, nodes, first_node, directed, coordinates)
        if nodes is not None or first_node:
            raise ArgumentError("nodes that have ids take neither `nodes` nor `first_node`")
        if coordinates is not None and isinstance(ids, bool):
            raise ArgumentError("list the nodes as `ids`, in the order of their coordinates")
        listed, starts, ends = own
        return cls._from_numbers(starts, ends, costs, len(listed), 0, directed, coordinates, listed)

    @classmethod
    def from_sparse(cls, matrix: Any, *, directed: bool = True, ids: ArrayLike | None = None,
                    coordinates: ArrayLike | None = None) -> Map:
        """A graph from a square SciPy sparse matrix or array, whose [i, j] prices the arc i to j.

        As in scipy.sparse.csgraph, a stored 0 is a free arc, and infinity is none. `ids` gives
        each row its id or name.
        """
        if not hasattr(matrix, "tocoo"):
            raise TypeError(f"matrix must be a SciPy sparse matrix, not {type(matrix).__name__}")
        count = matrix.shape[0]
        if matrix.shape != (count, count):
            raise ArgumentError(f"matrix must be square, not of shape {matrix.shape}")
        rows = matrix.tocsr(copy=True)
        rows.sum_duplicates()
        if matrix.format in ("bsr", "dia"):  # whose zeros only fill their blocks and diagonals
            rows.eliminate_zeros()
        entries = rows.tocoo()
        kept = entries.data != np.inf
        listed = None if ids is None else as_ids("ids", ids)
        if listed is not None and len(listed) != count:
            raise ArgumentError(f"there are {count} nodes but {len(listed)} ids")
        return cls._from_numbers(entries.row[kept], entries.col[kept], entries.data[kept], count, 0,
                                 directed, coordinates, listed)

    @classmethod
    def _from_numbers(cls, tails: ArrayLike, heads: ArrayLike, costs: ArrayLike, nodes: int | None,
                      first_node: int, directed: bool, coordinates: ArrayLike | None,
                      ids: NDArray[Any] | None = None) -> Map:
        options = defaults(c.pb_map_options)
        options.first_node = first = first_node
        limit = c.MAX_SITES if nodes is None else check.whole("nodes", nodes, 0, c.MAX_SITES)
        starts = on_map("tails", tails, node_sites("tails", tails, first, limit))
        ends = on_map("heads", heads, node_sites("heads", heads, first, limit))
        if len(starts) != len(ends):
            raise ArgumentError(f"there are {len(starts)} tails but {len(ends)} heads")
        prices = check.one_each("costs", costs, len(starts))
        arcs = _records(_ARC, starts, ends, prices)
        if not directed:
            arcs = np.concatenate([arcs, _records(_ARC, ends, starts, prices)])

        points = None
        count = limit
        if nodes is None:
            count = int(max(starts.max(), ends.max())) + 1 if len(arcs) else 0
        if coordinates is not None:
            points = check.doubles(check.rows("coordinates", coordinates, "x", "y"))
            if nodes is None:
                count = check.whole("nodes", max(count, len(points)), 0, c.MAX_SITES)
            if len(points) != count:
                raise ArgumentError(f"there are {count} nodes but {len(points)} coordinates")

        kept = None if ids is None else set_ids(options, ids)

        def make(out: object, _alive: object = kept) -> None:
            options.coordinates = None if points is None else points.ctypes.data
            call(lib.pb_map_from_arcs, count, arcs.ctypes, len(arcs), options, out)

        return cls._make(make, count + len(arcs))

    @property
    def facts(self) -> dict[str, str]:
        """How the map's file was understood, such as its format and layer."""
        return dict(self._facts)

    @property
    def names(self) -> tuple[str, ...]:
        """Of an edge list that was read with `names`: node 1's name, then node 2's, and so on."""
        return self._names

    @property
    def doors(self) -> dict[str, NDArray[Any]]:
        """The cells of each door, by its name. A Live shuts and opens them."""
        return _doors(self._layout, lib.pb_map_door, self._handle)

    @property
    def info(self) -> Info:
        """It counts the components, so it takes time in proportion to the map."""
        info = c.pb_map_info()
        interruptibly(lambda: call(lib.pb_map_describe, self._handle, info), self._layout.size)
        return Info._of(info)

    def costs(self) -> NDArray[np.float64]:
        """A new array of a grid's costs per unit length, which in metres is a metre.

        It has infinity where the agent can't stand, and WATER for water.
        """
        costs = np.empty(self._layout.size)
        if not lib.pb_map_costs(self._handle, costs.ctypes):
            raise ArgumentError("a graph has no cells; arcs() gives its costs")
        costs, unit = self._layout._shaped(costs), self._layout._cost_unit
        if unit == 1:
            return costs
        short = np.round(costs / unit, 9)  # as it was given, without the noise of a division
        return np.select([costs < 0, short * unit == costs], [costs, short], costs / unit)

    def arcs(self) -> tuple[Sites, Sites, NDArray[np.float64]]:
        """Every move, as the sites of the tails, the sites of the heads, and the costs."""
        arcs: NDArray[Any] = np.empty(lib.pb_map_arcs(self._handle, None, 0), _ARC)
        lib.pb_map_arcs(self._handle, arcs.ctypes, len(arcs))
        return arcs["from"], arcs["to"], arcs["cost"]

    def edit(self, places: ArrayLike, costs: ArrayLike) -> Map:
        """A new map in which these cells, or a graph's (from, to) arcs, have these costs.

        Infinity blocks a cell or removes an arc, and WATER floods a cell. In metres, a place is
        the cell that holds it, and a cost is that of a metre.
        """
        edits = _edits(self._layout, places, costs)
        made = self._make(lambda out: call(lib.pb_map_edit, self._handle, edits.ctypes, len(edits),
                                           out), self._layout.size + len(edits))
        made._names = self._names
        return made

    def write(self, path: check.FilePath, *, scale: float | None = None,
              engine: Engine | None = None) -> None:
        """Writes a .map, .csv, .npy, .tif, .asc, .png or .gr, and warns of what it can't hold.

        With `scale`, the weights of a .gr are multiplied by it and rounded.
        """
        name = check.file_path("path", path)
        options, report = defaults(c.pb_write_options), c.pb_write_report()
        if scale is not None:
            options.scale = check.real("scale", scale)
        engine_or_default(engine)._run(
            lambda native: call(lib.pb_map_write, native, self._handle, name, options, report))
        for bit in range(report.lost.bit_length()):
            if report.lost >> bit & 1:
                warnings.warn(f"{os.fsdecode(name)}: {decode(lib.pb_loss_text(1 << bit))}",
                              stacklevel=2)

    def write_raster(self, path: check.FilePath, values: ArrayLike) -> None:
        """Writes values[y, x], such as a flood's costs, as a .tif or .asc that lies on this grid.

        Further dimensions in front become a .tif's bands. Infinity and NaN are no data.
        """
        name, cells = check.file_path("path", path), check.doubles(check.numbers("values", values))
        if not self._layout.is_grid or cells.shape[-2:] != self.shape[-2:]:
            raise ArgumentError(f"values of shape {cells.shape} do not fit a {self._layout}")
        interruptibly(lambda: call(lib.pb_raster_write, self._handle, name, cells.ctypes,
                                   math.prod(cells.shape[:-2])), cells.size)

    def path(self, start: ArrayLike, goal: ArrayLike) -> Path:
        """Searches for one shortest path. For many, `solve` is far quicker than a loop."""
        if self._path_solver is None or self._path_solver._turns.torn:
            self._path_solver = Solver(self, paths=True)
        return self._path_solver._path(start, goal)

    def __repr__(self) -> str:
        return f"<pathbake.Map: {self._layout}>"

    def __copy__(self) -> Map:
        return self

    def __deepcopy__(self, _memo: object) -> Map:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        packed = np.empty(lib.pb_map_pack(self._handle, None), np.uint8)
        lib.pb_map_pack(self._handle, packed.ctypes)
        return type(self)._unpack, (packed,), {"_facts": self._facts, "_names": self._names}

    @classmethod
    def _unpack(cls, packed: NDArray[np.uint8]) -> Map:
        return cls._make(lambda out: call(lib.pb_map_unpack, packed.ctypes, packed.size, out),
                         packed.size)


def _set_turns(options: c.pb_map_options | c.pb_read_options, turn_cost: float | None) -> None:
    if turn_cost is not None:
        options.turn_cost, options.headings = check.real("turn_cost", turn_cost), True


def _set_rules(rules: c.pb_rules, moves: int | str, corners: str, step_cost: str,
               diagonal: float | None, agent_size: int, aspect: float) -> None:
    rules.moves = check.choice("moves", moves, c.MOVES)
    rules.corners = check.choice("corners", corners, c.CORNERS)
    rules.step_cost = check.choice("step_cost", step_cost, c.STEP_COSTS)
    rules.agent_size = check.whole("agent_size", agent_size, 1)
    rules.aspect = check.real("aspect", aspect)
    if diagonal is not None:
        rules.diagonal = check.real("diagonal", diagonal)


def _set_slopes(options: c.pb_map_options | c.pb_read_options, cell_size: float | None,
                max_slope: float | None, slope_cost: str) -> None:
    options.slope_cost = check.choice("slope_cost", slope_cost, c.SLOPE_COSTS)
    for name, number in ("cell_size", cell_size), ("max_slope", max_slope):
        if number is not None:  # C takes 0 for "not given"
            if not check.real(name, number) > 0:
                raise ArgumentError(f"{name} must be above 0, not {number}")
            setattr(options, name, number)


def _heights(elevation: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    heights = check.doubles(check.numbers("elevation", elevation))
    if heights.shape != shape:
        raise ArgumentError(f"the elevation has shape {heights.shape}, but the costs have {shape}")
    return heights


def _own_ids(tails: ArrayLike, heads: ArrayLike, ids: ArrayLike | bool,
             first_node: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]] | None:
    """Every node's id, and the sites of the tails and the heads; or None if nodes count up."""
    def too_large(nodes: NDArray[Any]) -> bool:
        return nodes.dtype.kind in "iu" and not first_node and nodes.max(initial=0) >= c.MAX_SITES

    if ids is False and not any(nodes.dtype.kind in "OUT" or too_large(nodes)
                                for nodes in (as_array("tails", tails), as_array("heads", heads))):
        return None
    parts = [as_ids("ids", () if isinstance(ids, bool) else ids), as_ids("tails", tails),
             as_ids("heads", heads)]
    if any(part.dtype.kind != "i" for part in parts):
        parts = [np.array(list(map(str, part.tolist())), str) for part in parts]
    listed, sites = np.unique(np.concatenate(parts), return_inverse=True)
    given = len(parts[0])
    if not isinstance(ids, bool):
        order = np.full(len(listed), -1)
        order[sites[:given]] = np.arange(given)
        if (order < 0).any():
            raise ArgumentError(f"ids lacks the node {listed[order < 0][0]}")
        listed, sites = parts[0], order[sites]
    return listed, sites[given:given + len(parts[1])], sites[given + len(parts[1]):]


def _edits(layout: Layout, places: ArrayLike, costs: ArrayLike) -> NDArray[Any]:
    layout = layout._of_cells() if layout.is_grid else layout
    sites = layout._sites("places", places)
    if not layout.is_grid:
        check.rows("places", sites, "from", "to")
    sites = on_map("places", places, sites)
    tails, heads = (sites, sites) if layout.is_grid else (sites[::2], sites[1::2])
    edits = _records(_EDIT, tails, heads, check.one_each("costs", costs, len(tails)))
    edits["cost"][edits["cost"] > 0] *= layout._cost_unit
    return edits


def _doors(layout: Layout, door_at: Callable[[Handle, int], Any],
           owner: Handle) -> dict[str, NDArray[Any]]:
    doors = [door[0] for door in _listed(door_at, owner)]
    return {decode(door.name): layout._of_cells()._places(
        np.frombuffer(ctypes.string_at(door.cells, 4 * door.cell_count), np.uint32))
        for door in doors}


def _records(dtype: np.dtype[Any], *columns: NDArray[Any]) -> NDArray[Any]:
    records = np.empty(len(columns[0]), dtype)
    for name, column in zip(dtype.names or (), columns):
        records[name] = column
    return records


def _listed(item: Callable[[Handle, int], Any], reading: Handle) -> Iterator[Any]:
    return itertools.takewhile(bool, (item(reading, index) for index in itertools.count()))
