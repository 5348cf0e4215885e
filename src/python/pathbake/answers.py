"""What queries give back. These hold NumPy arrays, and nothing of the library's."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Any, Iterator, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._abi import Status
from .layout import Layout, Sites


@dataclass(frozen=True, eq=False)
class Path:
    """One query's answer. It is true if it reaches the goal."""

    status: Status
    cost: float  # infinite without a path
    places: NDArray[Any]  # both ends included; empty without a path

    def __bool__(self) -> bool:
        return self.status == Status.OK


class Paths:
    """A batch's paths, end to end. paths[i] is the places of query i, counting in flat order."""

    def __init__(self, layout: Layout, sites: Sites, offsets: NDArray[np.int64]) -> None:
        self._layout = layout
        self.sites = sites
        self.offsets = offsets  # path i is sites[offsets[i]:offsets[i + 1]]

    @property
    def places(self) -> NDArray[Any]:
        """All the paths' places, which `offsets` divides as it does `sites`."""
        return self._layout._places(self.sites)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: SupportsIndex) -> NDArray[Any]:
        i = range(len(self))[operator.index(index)]
        return self._layout._places(self.sites[self.offsets[i]:self.offsets[i + 1]])

    def __iter__(self) -> Iterator[NDArray[Any]]:
        places, offsets = self.places, self.offsets.tolist()
        return (places[begin:end] for begin, end in zip(offsets, offsets[1:]))

    def __repr__(self) -> str:
        return f"<pathbake.Paths: {len(self)} paths of {len(self.sites)} places in all>"


@dataclass(frozen=True, eq=False)
class Answers:
    """A batch's answers, in the shape of its queries."""

    costs: NDArray[np.float64]  # infinite without a path
    statuses: NDArray[np.int32]  # values of Status
    _paths: Paths | None

    @property
    def found(self) -> NDArray[np.bool_]:
        return np.asarray(self.statuses == Status.OK)

    @property
    def paths(self) -> Paths:
        if self._paths is None:
            raise AttributeError("these answers have no paths: ask for them with paths=True")
        return self._paths

    def __repr__(self) -> str:
        statuses, counts = np.unique(self.statuses, return_counts=True)
        tally = ", ".join(f"{n} {Status(status).name}" for status, n in zip(statuses, counts))
        return f"<pathbake.Answers: {tally or 'none'}>"


@dataclass(frozen=True, eq=False)
class Queries:
    """A file's queries. An expected cost is infinite for no path, and NaN if there is none."""

    starts: NDArray[Any]
    goals: NDArray[Any]
    expected: NDArray[np.float64]
