"""Places as users name them, and the library's sites."""

from __future__ import annotations

from typing import Any, NoReturn, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, lib
from ._node_ids import NodeIds
from .errors import ArgumentError

Sites = NDArray[np.uint32]

_COMPASS = ("E", "SE", "S", "SW", "W", "NW", "N", "NE")
_SLACK = 1e-6  # of a cell, as in pb_metres_site


class Layout:
    """How a map's places are named.

    A place is (x, y) on a grid: a column and a row from the top left, or metres if `in_metres`. On
    a graph it is a node's id or name: one of `nodes`. An array with a value for each place has
    `shape`, and is indexed [y, x] or in the order of `nodes`. A site is a flat index into one.

    A grid in layers adds a third part, and its arrays are indexed [layer, y, x]. That is a floor,
    or a heading: one of `headings` by name or index, or -1 or nothing for whichever is cheapest.
    Its sites count rows of wall between the layers too, so name them with `places`.
    """

    def __init__(self, layout: c.pb_layout | bytes, ids: NodeIds | None = None) -> None:
        self._struct = c.pb_layout.from_buffer_copy(layout)
        self._grid = c.KINDS[int(self._struct.kind)] == "grid"
        self._ids = ids
        if self._struct.ids:
            self._ids = ids or NodeIds(self._struct.ids, self.size)
            self._struct.ids = self._ids.block.ctypes.data

    @property
    def is_grid(self) -> bool:
        return self._grid

    @property
    def shape(self) -> tuple[int, ...]:
        """(height, width), (layers, height, width) or (nodes,)."""
        if not self._grid:
            return (self.size,)
        plane = (self._height, int(self._struct.width))
        return (self._layers, *plane) if self._layers else plane

    @property
    def headings(self) -> tuple[str, ...]:
        """Their names, clockwise; none without a turn cost. North is up."""
        return tuple(name for bit, name in enumerate(_COMPASS) if self._struct.compass >> bit & 1)

    @property
    def _layers(self) -> int:
        return int(self._struct.layers)

    @property
    def _height(self) -> int:
        """Of one layer."""
        return int(self._struct.height // max(self._layers, 1) - self._struct.layer_gap)

    def _shaped(self, by_site: NDArray[Any]) -> NDArray[Any]:
        if not self._layers:
            return by_site.reshape(self.shape)
        return by_site.reshape(self._layers, -1, self._struct.width)[:, :self._height]

    @property
    def size(self) -> int:
        return int(self._struct.sites)

    @property
    def first_node(self) -> int:
        return int(self._struct.first_node)

    @property
    def nodes(self) -> NDArray[Any]:
        """A graph's ids or names, by site."""
        if self._grid:
            raise ArgumentError("a grid has cells, not nodes")
        return self._ids.by_site if self._ids else np.arange(self.size) + self.first_node

    @property
    def in_metres(self) -> bool:
        return bool(self._struct.in_metres)

    @property
    def transform(self) -> tuple[float, ...] | None:
        """A raster's six numbers, in the order of rasterio's Affine."""
        numbers = tuple(self._struct.georeference.transform)
        return numbers if any(numbers) else None

    @property
    def _centre_offset(self) -> float:
        return max(int(self._struct.agent_size) - 1, 0) / 2

    @property
    def _cost_unit(self) -> float:
        """The library's cost of a cell that costs 1 for each unit of length."""
        return float(self._struct.placement.cell_size) if self.in_metres else 1.0

    def _of_cells(self) -> Layout:
        """The layout whose places are single cells, whatever the agent's size."""
        cells = Layout(self._struct)
        cells._struct.agent_size = 1
        return cells

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, (bytes(self._struct), self._ids)

    def __str__(self) -> str:
        if not self._grid:
            return f"graph of {self.size} nodes"
        layers = f" with {self._layers} {'headings' if self.headings else 'floors'}"
        return (f"{self._struct.width} x {self._height} grid" + layers * bool(self._layers) +
                " in metres" * self.in_metres)

    def __repr__(self) -> str:
        return f"<pathbake.Layout: {self}>"

    def sites(self, places: ArrayLike) -> Sites:
        """The site of each place, or NO_SITE for one that is off the map."""
        return self._sites("places", places)

    def places(self, sites: ArrayLike) -> NDArray[Any]:
        """Each site's place: in metres, the agent's centre. Off the map: -1, NaN or None."""
        given = _whole_numbers("sites", sites)
        inside = (given >= 0) & (given < self.size + self.size // (len(self.headings) or 2**32))
        places = self._places(np.where(inside, given, 0).astype(np.uint32))
        places[~inside] = {"f": np.nan, "O": None}.get(places.dtype.kind, -1)
        return places

    def _places(self, sites: Sites) -> NDArray[Any]:
        if self._ids:
            return np.array(self._ids.by_site[sites], self._ids.by_site.dtype, copy=True)
        if not self._grid:
            nodes = sites.astype(np.int64)
            nodes += self.first_node
            return nodes
        places = np.empty((*sites.shape, len(self.shape)),
                          np.float64 if self.in_metres else np.int32)
        if self._layers:
            layers, sites = np.divmod(sites, np.uint32(self.size // self._layers))
            places[..., 2] = np.where(layers < self._layers, layers, -1)
        x, y = places[..., 0], places[..., 1]
        width = np.uint32(max(self._struct.width, 1))
        rows = sites // width
        y[...], x[...] = rows, sites - rows * width
        if self.in_metres and (t := self.transform):
            column, row = x + 0.5 + self._centre_offset, y + 0.5 + self._centre_offset
            x[...] = t[2] + (t[0] * column + t[1] * row)
            y[...] = t[5] + (t[3] * column + t[4] * row)
        elif self.in_metres:
            at = self._struct.placement
            half = 0.5 + self._centre_offset
            right, up = (x + half) * at.cell_size, (self._height - (y + half)) * at.cell_size
            x[...] = at.origin_x + (right * at.cos_yaw - up * at.sin_yaw)
            y[...] = at.origin_y + (right * at.sin_yaw + up * at.cos_yaw)
        return places

    def _place(self, site: int) -> Any:
        """One place as plain numbers, or None for NO_SITE."""
        if site == c.NO_SITE:
            return None
        place = self._places(np.array(site, np.uint32)).tolist()
        return tuple(place) if isinstance(place, list) else place

    def _written(self, places: NDArray[Any]) -> NDArray[Any]:
        """The places in an array of pb_place."""
        if not self._grid:
            return self._ids.written(places) if self._ids else np.array(places["x"])
        pairs: NDArray[Any] = np.stack([places["x"], places["y"]], axis=-1)
        pairs = pairs / c.PLACE_METRE if self.in_metres else pairs
        return np.concatenate([pairs, places["z"][..., None]], axis=-1) if self._layers else pairs

    def _from_metres(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Cells to the right of, and up from, the grid's bottom left corner."""
        at = self._struct.placement
        with np.errstate(all="ignore"):
            if t := self.transform:
                x, y, area = np.float64(x) - t[2], np.float64(y) - t[5], t[0] * t[4] - t[1] * t[3]
                return (x * t[4] - y * t[1]) / area, self._height - (y * t[0] - x * t[3]) / area
            x, y = np.float64(x) - at.origin_x, np.float64(y) - at.origin_y
            return ((x * at.cos_yaw + y * at.sin_yaw) / at.cell_size,
                    (y * at.cos_yaw - x * at.sin_yaw) / at.cell_size)

    def _sites(self, name: str, places: ArrayLike) -> Sites:
        if self._ids:
            return self._ids.sites(name, places)
        if not self._grid:
            return node_sites(name, places, self.first_node, self.size)
        return (self._layered_sites if self._layers else self._cell_sites)(name, places)

    def _layered_sites(self, name: str, places: ArrayLike) -> Sites:
        headings = self.headings
        given = self._numbered(name, places) if headings else check.numbers(name, places)
        if headings and given.shape[-1:] == (2,):
            given = np.concatenate([given, np.full((*given.shape[:-1], 1), -1)], axis=-1)
        given = _points(name, given, ("x", "y", "heading" if headings else "floor"))
        cells, layers = self._cell_sites(name, given[..., :2]), _whole_numbers(name, given[..., 2])
        inside = (cells != c.NO_SITE) & (layers >= -bool(headings)) & (layers < self._layers)
        layers = np.where(inside, layers, 0).astype(np.int64) % (self._layers + 1)
        sites = layers * (self.size // self._layers) + cells
        return np.where(inside, sites, c.NO_SITE).astype(np.uint32)

    def _numbered(self, name: str, places: Any) -> NDArray[Any]:
        """The places as numbers, where headings may be names and some may be left out."""
        def number(item: Any) -> Any:
            if isinstance(item, str):
                if item.upper() not in self.headings:
                    raise ArgumentError(f"{name} has the heading {item!r}; the map's are "
                                        f"{', '.join(self.headings)}")
                return self.headings.index(item.upper())
            if not isinstance(item, (tuple, list)):
                return item
            is_cell = len(item) == 2 and all(np.isscalar(part) for part in item)
            return [number(part) for part in item] + [-1] * is_cell

        return check.numbers(name, number(places))

    def _cell_sites(self, name: str, places: ArrayLike) -> Sites:
        if not self.in_metres:
            return cell_sites(name, places, self._struct.width, self._height)
        points = _points(name, places)
        right, up = self._from_metres(points[..., 0], points[..., 1])
        width, height, offset = self._struct.width, self._height, self._centre_offset
        right, up = right + _SLACK, up + (-_SLACK if self.transform else _SLACK)
        inside = (right >= 0) & (right < width) & (up >= 0) & (up < height)
        cells = np.stack([np.floor(right - offset), height - 1 - np.floor(up + offset)], axis=-1)
        cells[(cells < 0).any(axis=-1)] = width - 1, height - 1  # as in pb_metres_site
        cells[~inside] = -1
        return cell_sites(name, cells, width, height)

    def _site(self, name: str, place: Any) -> int:
        plain = self._grid and not self._struct.layers and not self._struct.in_metres
        if plain and type(place) is tuple and len(place) == 2:
            x, y = place  # the usual case, which NumPy would take ten times as long over
            if type(x) is int and type(y) is int:
                width, height = self._struct.width, self._struct.height
                return int(y * width + x) if 0 <= x < width and 0 <= y < height else c.NO_SITE
        sites = self._sites(name, place)
        if sites.size != 1:
            raise ArgumentError(f"{name} must be one place, not {sites.size}")
        return int(sites.flat[0])

    def _sites_on_map(self, name: str, places: ArrayLike) -> Sites:
        sites = self._sites(name, places)
        return on_map(name, self._numbered(name, places) if self.headings else places, sites)


class MeshLayout(Layout):
    """A mesh's faces as nodes. A place is a point, and a face's own place is its middle."""

    def __init__(self, layout: c.pb_layout, map: Handle) -> None:
        super().__init__(layout)
        self._map = map  # which the struct points into
        self._axes = "xyz"[:lib.pb_place_axes(layout)]

    def __reduce__(self) -> NoReturn:
        raise TypeError("a mesh's layout can't be pickled, nor Paths on it: send their places")

    def __str__(self) -> str:
        return f"mesh of {self.size} faces"

    def _places(self, sites: Sites) -> NDArray[Any]:
        layout = lib.pb_map_layout(self._map)
        faces, order = np.unique(sites.reshape(-1), return_inverse=True)
        points = b"".join(lib.pb_site_point(layout, face) for face in faces.tolist())
        middles = np.frombuffer(points).reshape(-1, 3)[order, :len(self._axes)]
        return middles.reshape(*sites.shape, len(self._axes))

    def _written(self, places: NDArray[Any]) -> NDArray[Any]:
        billionths: NDArray[Any] = np.stack([places[axis] for axis in self._axes], axis=-1)
        return billionths / c.PLACE_METRE

    def _sites(self, name: str, places: ArrayLike) -> Sites:
        layout, given = lib.pb_map_layout(self._map), _points(name, places, self._axes)
        points = np.zeros((*given.shape[:-1], 3))
        points[..., :len(self._axes)] = given
        sites = [lib.pb_point_site(layout, c.pb_point.from_buffer(point))
                 for point in points.reshape(-1, 3)]
        return np.array(sites, np.uint32).reshape(given.shape[:-1])


def layout_of(map: Handle) -> Layout:
    layout = lib.pb_map_layout(map)[0]
    return MeshLayout(layout, map) if layout.mesh else Layout(layout)


def on_map(name: str, places: ArrayLike, sites: Sites) -> Sites:
    """The places' sites as a flat list, if none is off the map."""
    sites = sites.reshape(-1)
    outside = np.flatnonzero(sites == c.NO_SITE)
    if outside.size:
        place = np.reshape(places, (sites.size, -1))[outside[0]]
        parts = (f"{part:.15g}" if place.dtype.kind == "f" else str(part) for part in place)
        raise ArgumentError(f"{name}[{outside[0]}], at {','.join(parts)}, is out of bounds")
    return sites


def cell_sites(name: str, places: ArrayLike, width: int, height: int) -> Sites:
    cells = _points(name, _whole_numbers(name, places))
    x, y = cells[..., 0], cells[..., 1]
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    with np.errstate(all="ignore"):  # what wraps is outside
        sites = y.astype(np.uint32) * np.uint32(width) + x.astype(np.uint32)
    return np.where(inside, sites, np.uint32(c.NO_SITE))


def node_sites(name: str, places: ArrayLike, first_node: int, count: int) -> Sites:
    nodes = _whole_numbers(name, places)
    inside = (nodes >= first_node) & (nodes < first_node + count)
    with np.errstate(all="ignore"):
        sites = (nodes.astype(np.int64) - first_node).astype(np.uint32)
    return np.where(inside, sites, np.uint32(c.NO_SITE))


def _points(name: str, places: ArrayLike, axes: Sequence[str] = "xy") -> NDArray[Any]:
    points = check.numbers(name, places)
    if points.shape == (0,):
        return points.reshape(0, len(axes))
    if points.shape[-1:] != (len(axes),):
        raise ArgumentError(f"{name} must be ({', '.join(axes)}) or an array of those, "
                            f"not of shape {points.shape}")
    return points


def _whole_numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = check.numbers(name, values)
    if array.dtype.kind == "b":
        raise TypeError(f"{name} must hold places, not booleans; "
                        "layout.places(numpy.flatnonzero(mask)) gives those of a mask")
    if array.dtype.kind == "f":
        array = array.astype(np.float64, copy=False)  # narrower ones can't hold the bounds
        broken = array != np.floor(array)
        if broken.any():
            raise ArgumentError(f"{name} must hold whole numbers, not {array[broken].flat[0]}")
    return array
