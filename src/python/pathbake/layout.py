"""Places as users name them, and the library's sites."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, lib
from .errors import ArgumentError

Sites = NDArray[np.uint32]

_SLACK = 1e-6  # of a cell, as in pb_metres_site


class Layout:
    """How a map's places are named.

    A place is (x, y) on a grid: a column and a row from the top left, or metres if `in_metres`. On
    a graph it is a node's number, from `first_node`. An array with a value for each place has
    `shape`, and is indexed [y, x] or [node - first_node]. A site is a flat index into one.
    """

    def __init__(self, layout: c.pb_layout | bytes) -> None:
        self._struct = c.pb_layout.from_buffer_copy(layout)
        self._grid = c.KINDS[int(self._struct.kind)] == "grid"

    @property
    def is_grid(self) -> bool:
        return self._grid

    @property
    def shape(self) -> tuple[int, ...]:
        """(height, width) or (nodes,)."""
        return (self._struct.height, self._struct.width) if self._grid else (self.size,)

    @property
    def size(self) -> int:
        return int(self._struct.sites)

    @property
    def first_node(self) -> int:
        return int(self._struct.first_node)

    @property
    def in_metres(self) -> bool:
        return bool(self._struct.in_metres)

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
        return Layout, (bytes(self._struct),)

    def __str__(self) -> str:
        if not self._grid:
            return f"graph of {self.size} nodes"
        return f"{self._struct.width} x {self._struct.height} grid" + " in metres" * self.in_metres

    def __repr__(self) -> str:
        return f"<pathbake.Layout: {self}>"

    def sites(self, places: ArrayLike) -> Sites:
        """The site of each place, or NO_SITE for one that is off the map."""
        return self._sites("places", places)

    def places(self, sites: ArrayLike) -> NDArray[Any]:
        """The place of each site: in metres, the agent's centre. Off the map, -1 or NaN."""
        given = _whole_numbers("sites", sites)
        inside = (given >= 0) & (given < self.size)
        places = self._places(np.where(inside, given, 0).astype(np.uint32))
        places[~inside] = np.nan if places.dtype.kind == "f" else -1
        return places

    def _places(self, sites: Sites) -> NDArray[Any]:
        if not self._grid:
            nodes = sites.astype(np.int64)
            nodes += self.first_node
            return nodes
        places = np.empty((*sites.shape, 2), np.float64 if self.in_metres else np.int32)
        x, y = places[..., 0], places[..., 1]
        width = np.uint32(max(self._struct.width, 1))
        rows = sites // width
        y[...], x[...] = rows, sites - rows * width
        if self.in_metres:
            at = self._struct.placement
            half = 0.5 + self._centre_offset
            right, up = (x + half) * at.cell_size, (self._struct.height - (y + half)) * at.cell_size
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
            return np.array(places["x"])
        pairs: NDArray[Any] = np.stack([places["x"], places["y"]], axis=-1)
        return pairs / c.PLACE_METRE if self.in_metres else pairs

    def _from_metres(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Cells to the right of, and up from, the grid's bottom left corner."""
        at = self._struct.placement
        with np.errstate(all="ignore"):
            x, y = np.float64(x) - at.origin_x, np.float64(y) - at.origin_y
            return ((x * at.cos_yaw + y * at.sin_yaw) / at.cell_size,
                    (y * at.cos_yaw - x * at.sin_yaw) / at.cell_size)

    def _sites(self, name: str, places: ArrayLike) -> Sites:
        if not self._grid:
            return node_sites(name, places, self.first_node, self.size)
        if not self.in_metres:
            return cell_sites(name, places, self._struct.width, self._struct.height)
        points = _points(name, places)
        right, up = self._from_metres(points[..., 0], points[..., 1])
        width, height, offset = self._struct.width, self._struct.height, self._centre_offset
        right, up = right + _SLACK, up + _SLACK
        inside = (right >= 0) & (right < width) & (up >= 0) & (up < height)
        cells = np.stack([np.floor(right - offset), height - 1 - np.floor(up + offset)], axis=-1)
        cells[(cells < 0).any(axis=-1)] = width - 1, height - 1  # as in pb_metres_site
        cells[~inside] = -1
        return cell_sites(name, cells, width, height)

    def _site(self, name: str, place: Any) -> int:
        if self._grid and type(place) is tuple and len(place) == 2 and not self.in_metres:
            x, y = place  # the usual case, which NumPy would take ten times as long over
            if type(x) is int and type(y) is int:
                width, height = self._struct.width, self._struct.height
                return int(y * width + x) if 0 <= x < width and 0 <= y < height else c.NO_SITE
        sites = self._sites(name, place)
        if sites.size != 1:
            raise ArgumentError(f"{name} must be one place, not {sites.size}")
        return int(sites.flat[0])

    def _sites_on_map(self, name: str, places: ArrayLike) -> Sites:
        return on_map(name, places, self._sites(name, places))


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
        raise ArgumentError(f"{name}[{outside[0]}], at {','.join(f'{n:.15g}' for n in place)}, "
                            "is out of bounds")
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


def _points(name: str, places: ArrayLike, axes: str = "xy") -> NDArray[Any]:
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
