"""Dense matrices of costs."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, defaults, lib
from .engine import Engine, engine_or_default
from .errors import ArgumentError
from .map import Map


def matrix(map: Map, sources: ArrayLike | None = None, targets: ArrayLike | None = None, *,
           dtype: DTypeLike = None, scale: float = 1.0, method: str = "auto",
           out: NDArray[Any] | None = None, engine: Engine | None = None) -> NDArray[Any]:
    """The cost from each source (a row) to each target (a column). None means every open place.

    float64 and float32 hold infinity where there is no path. uint32 and uint16 hold the rounded
    cost * scale, and their largest value where there is no path. The result is written straight
    into `out` if that is given, which may be a numpy.memmap.
    """
    layout = check.instance("map", map, Map).layout
    if out is not None:
        out = check.instance("out", out, np.ndarray)
    kind = np.dtype(out.dtype if dtype is None and out is not None else dtype)
    options, report = defaults(c.pb_matrix_options), c.pb_matrix_report()
    options.type = check.choice("dtype", str(kind), c.MATRIX_TYPES)
    options.scale = check.real("scale", scale)
    options.method = check.choice("method", method, c.MATRIX_METHODS)
    rows = None if sources is None else layout._sites_on_map("sources", sources)
    columns = None if targets is None else layout._sites_on_map("targets", targets)
    if rows is not None:
        options.sources, options.source_count = rows.ctypes.data, len(rows)
    if columns is not None:
        options.targets, options.target_count = columns.ctypes.data, len(columns)

    call(lib.pb_matrix_measure, map._handle, options, report)
    shape = (report.rows, report.columns)
    values = np.empty(shape, kind) if out is None else out
    if (values.shape, values.dtype) != (shape, kind) or not values.flags.carray:
        raise ArgumentError(f"out must be a writable, aligned, C-ordered array of {kind} with "
                            f"shape {shape}; it has {values.dtype} and {values.shape}")

    def fill(native: Handle, _alive: object = (rows, columns)) -> None:
        call(lib.pb_matrix_fill, native, map._handle, options, values.ctypes, values.nbytes, None)

    engine_or_default(engine)._run(fill, max(shape) * layout.size + values.size,
                                   private=out is None)
    return values
