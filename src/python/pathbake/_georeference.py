"""A raster's transform and coordinate system, as rasterio gives them."""

from __future__ import annotations

import re
from typing import Any

from . import _abi as c
from . import _checks as check
from .errors import ArgumentError

_UNITS = {"metres": 1.0, "meters": 1.0, "feet": 0.3048}
# The projections that the library refuses in a file.
_STRETCHED = re.compile(r'\["Mercator|Cylindrical|Equirect|Plate_Carree|Sinusoidal|Mollweide')


def georeference_of(transform: Any, crs: Any, width: int, height: int) -> c.pb_georeference:
    numbers = check.numbers("transform", tuple(transform)).reshape(-1)
    if numbers.size != 6 and numbers[6:].tolist() != [0, 0, 1]:
        raise ArgumentError("transform must be an Affine, or its first six numbers")
    made = c.pb_georeference()
    made.transform[:], made.unit = numbers[:6].tolist(), 1
    made.projection = c.PROJECTIONS.index(_read_crs(crs, made) if crs else
                                          _guess(made, width, height))
    return made


def _read_crs(crs: Any, made: c.pb_georeference) -> str:
    if isinstance(crs, str) and (crs == "degrees" or crs in _UNITS):
        made.unit = _UNITS.get(crs, 1)
        return "degrees" if crs == "degrees" else "plane"
    if not hasattr(crs, "is_geographic"):
        raise ArgumentError(f"crs is {crs!r}; give a CRS of rasterio's or pyproj's, or one of "
                            "metres, feet and degrees")
    made.epsg = crs.to_epsg() or 0
    if crs.is_geographic:
        return "degrees"
    if made.epsg == 3857:
        return "web-mercator"
    if _STRETCHED.search(crs.to_wkt()):
        raise ArgumentError("the projection stretches lengths, as Mercator's does; warp it, "
                            'or give crs="metres" to take its lengths as they are')
    made.unit = (crs.linear_units_factor[1] if hasattr(crs, "linear_units_factor")
                 else crs.axis_info[0].unit_conversion_factor)
    return "plane"


def _guess(made: c.pb_georeference, width: int, height: int) -> str:
    """As for a file that does not say: metres, unless they could as well be degrees."""
    a, b, east, d, e, north = made.transform
    centres = [(east + a * x + b * y, north + d * x + e * y)
               for x, y in ((0.5, 0.5), (width - 0.5, height - 0.5))]
    if (all(abs(x) <= 360 and abs(y) <= 90 for x, y in centres)
            and (abs(a) < 1 or (abs(a) <= 5 and abs(a) * width == 360))):
        raise ArgumentError("the transform's numbers may be degrees or metres; give crs")
    return "plane"
