"""A lock for the library's objects that serve one thread at a time, which outlives a fork."""

from __future__ import annotations

import os
import threading
import weakref
from typing import Callable, TypeVar

from ._library import Handle
from .errors import Error

T = TypeVar("T")


class Turns:
    """If `guarded` is in use at a fork, the child's half-changed copy is neither used nor freed."""

    def __init__(self, name: str, guarded: Handle | None = None) -> None:
        self.torn = False
        self._name = name
        self._guarded = guarded
        self._lock = threading.Lock()
        self._owner: int | None = None
        _all.add(self)

    def take(self, work: Callable[[], T]) -> T:
        if self.torn:
            raise Error(f"another thread was using this {self._name} when the process forked")
        if self._lock.locked() and self._owner == threading.get_ident():
            raise Error(f"a callback cannot use the {self._name} that is calling it")
        with self._lock:
            try:
                self._owner = threading.get_ident()
                return work()
            finally:
                self._owner = None

    def _after_fork(self) -> None:
        if self._lock.locked() and self._guarded:
            self.torn = True
            self._guarded.finalizer.detach()
        self._lock, self._owner = threading.Lock(), None


_all: weakref.WeakSet[Turns] = weakref.WeakSet()


def _after_fork() -> None:
    for turns in list(_all):
        turns._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
