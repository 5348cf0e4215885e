"""The ids or names that a graph's nodes keep."""

from __future__ import annotations

import ctypes
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as c
from . import _checks as check
from .errors import ArgumentError

_HEADER_BYTES = 8


def _decode(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


class NodeIds:
    """A copy of a layout's block of ids, which docs/formats.md describes."""

    def __init__(self, address: int, count: int) -> None:
        text_bytes = int.from_bytes(ctypes.string_at(address, _HEADER_BYTES), "little")
        self._count, self._text = count, _HEADER_BYTES + 8 * count + 4 * (2 * count + 1)
        self.block = np.empty(self._text + text_bytes, np.uint8)
        ctypes.memmove(self.block.ctypes.data, address, self.block.size)
        self.named = text_bytes > 0

    @cached_property
    def by_site(self) -> NDArray[Any]:
        ids = np.frombuffer(self.block.data, np.int64, self._count, _HEADER_BYTES)
        if self.named:
            names = _decode(self.block[self._text:].tobytes()).split("\0")
            ids = np.resize(np.array(names, object), self._count)
        ids.flags.writeable = False
        return ids

    @cached_property
    def _sites_by_name(self) -> dict[str, int]:
        return dict(zip(self.by_site.tolist(), range(self._count)))

    @cached_property
    def _sorted(self) -> tuple[NDArray[Any], NDArray[np.uint32]]:
        order = np.argsort(self.by_site, kind="stable").astype(np.uint32)
        return self.by_site[order], order

    def sites(self, name: str, places: ArrayLike) -> NDArray[np.uint32]:
        if self.named:
            given, find = np.asarray(places, object), self._sites_by_name.get
            return np.array([find(str(node), c.NO_SITE) for node in given.flat],
                            np.uint32).reshape(given.shape)
        wanted, (ids, order) = whole_ids(name, places), self._sorted
        if not self._count:
            return np.full(wanted.shape, c.NO_SITE, np.uint32)
        nearest = np.minimum(np.searchsorted(ids, wanted), self._count - 1)
        return np.where(ids[nearest] == wanted, order[nearest], np.uint32(c.NO_SITE))

    def written(self, places: NDArray[Any]) -> NDArray[Any]:
        """The nodes in an array of pb_place, which holds a name itself if no node has it."""
        if not self.named:
            return np.array(places["x"])
        unknown = places["z"] != 0
        names: NDArray[Any] = self.by_site[np.where(unknown, 0, places["x"])]
        names[unknown] = [_decode(place.tobytes().split(b"\0")[0]) for place in places[unknown]]
        return names


def whole_ids(name: str, values: ArrayLike) -> NDArray[np.int64]:
    ids = check.numbers(name, values)
    if ids.dtype.kind == "b":
        raise TypeError(f"{name} must hold ids, not booleans")
    if ids.dtype.kind == "f":
        exact = (ids == np.floor(ids)) & (np.abs(ids) < 2.0 ** (np.finfo(ids.dtype).nmant + 1))
        if not exact.all():
            raise ArgumentError(f"{name} has {ids[~exact].flat[0]}, which is no exact id; "
                                "keep ids as integers")
    elif ids.size and int(ids.max()) >= 2**63:
        raise ArgumentError(f"{name} has {ids.max()}; give ids from 2**63 on as strings")
    return ids.astype(np.int64, copy=False)


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError as failure:
        raise ArgumentError(f"{name} is not a regular array: {failure}") from None


def as_ids(name: str, values: ArrayLike) -> NDArray[Any]:
    """A flat array of int64, or of strings if any is one."""
    given = as_array(name, values).reshape(-1)
    if given.dtype.kind == "O":
        given = np.array(given.tolist())
    return given if given.dtype.kind in "UT" else whole_ids(name, given)


def set_ids(options: c.pb_map_options, ids: NDArray[Any]) -> object:
    """Returns what the options point into."""
    if ids.dtype.kind == "i":
        numbers = np.ascontiguousarray(ids)
        options.ids = numbers.ctypes.data
        return numbers
    names = (ctypes.c_char_p * len(ids))(*(check.file_path("ids", name.encode(
        errors="surrogateescape")) for name in ids.tolist()))
    options.names = ctypes.addressof(names)
    return names
