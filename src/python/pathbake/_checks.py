"""Turns arguments into what C takes. ctypes itself would wrap a number or cut a string silently."""

from __future__ import annotations

import operator
import os
from typing import Any, Sequence, SupportsIndex, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError

FilePath = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
T = TypeVar("T")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")
    return value


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**32 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ArgumentError(f"{name} must be from {least} to {most}, not {number}")
    return number


def real(name: str, value: float) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def choice(name: str, value: object, words: Sequence[str]) -> int:
    if str(value) not in words:
        raise ArgumentError(f"{name} is {value!r}; the valid ones are {', '.join(words)}")
    return words.index(str(value))


def _without_nul(name: str, encoded: bytes) -> bytes:
    if b"\0" in encoded:
        raise ArgumentError(f"{name} has a NUL in it: {encoded!r}")
    return encoded


def text(name: str, value: str) -> bytes:
    return _without_nul(name, instance(name, value, str).encode(errors="backslashreplace"))


def file_path(name: str, value: FilePath) -> bytes:
    return _without_nul(name, os.fsencode(value))


def numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    """An array of booleans, integers or reals, without a copy. What is masked becomes NaN."""
    try:
        array = np.asarray(value)
    except ValueError as failure:
        raise ArgumentError(f"{name} is not a regular array: {failure}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers of at most 64 bits, not {array.dtype}")
    mask = _mask_of(value, array.shape)
    return array if mask is None else np.where(mask, np.nan, array)


def _mask_of(value: object, shape: tuple[int, ...]) -> NDArray[Any] | None:
    """Of a masked array, or of lists of them, whose masks numpy.asarray drops."""
    if isinstance(value, np.ndarray):
        return getattr(value, "mask", None)
    if len(shape) < 2 or not isinstance(value, (list, tuple)):
        return None
    if len(shape) == 2 and not any(issubclass(kind, np.ndarray) for kind in set(map(type, value))):
        return None  # spares a long list of places a call for each
    masks = [_mask_of(row, shape[1:]) for row in value]
    if all(mask is None for mask in masks):
        return None
    return np.array([np.broadcast_to(False if mask is None else mask, shape[1:]) for mask in masks])


def rows(name: str, value: ArrayLike, *columns: str) -> NDArray[Any]:
    """A 2-D array with these columns, from any number of rows or from one alone."""
    array = numbers(name, value)
    if array.shape != (0,) and (array.ndim > 2 or array.shape[-1:] != (len(columns),)):
        raise ArgumentError(f"{name} must be rows of ({', '.join(columns)}), "
                            f"not of shape {array.shape}")
    return array.reshape(-1, len(columns))


def one_each(name: str, value: ArrayLike, count: int) -> NDArray[Any]:
    """An array that can be assigned to `count` items: one number for all, or one for each."""
    array = numbers(name, value).reshape(-1)
    if array.size not in (1, count):
        raise ArgumentError(f"{name} must have one value or {count}, not {array.size}")
    return array


def doubles(array: NDArray[Any]) -> NDArray[np.float64]:
    """Copies only an array that C can't read as it is."""
    return np.require(array, np.float64, ["C", "A"])
