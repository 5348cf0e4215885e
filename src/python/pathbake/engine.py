"""The engine, and running work so that Ctrl-C stops it.

Python handles signals only on the main thread, and only between C calls. So long work goes to a
thread of its own, while the main thread waits where a signal can reach it, and then cancels.
"""

from __future__ import annotations

import threading
from typing import Any, Callable, Generic, TypeVar

from . import _abi as c
from . import _checks as check
from ._library import Handle, call, decode, defaults, lib
from ._turns import Turns
from .errors import Error

T = TypeVar("T")

LONG = 2**62  # steps, for work of unknown length
_BRIEF = 2**21  # steps (visits to a site, roughly) that end too soon to be worth a thread
_POLL_SECONDS = 0.05  # a signal that lands on another thread does not end the main thread's wait


class _Job(Generic[T]):
    """Work on its own thread. It holds all that the work needs, so it may be left behind."""

    result: T

    def __init__(self, work: Callable[[], T]) -> None:
        self.failure: BaseException | None = None
        self.ended = False
        self._work = work
        self._bell = threading.Lock()
        self._bell.acquire()

    def run(self) -> None:
        try:
            self.result = self._work()
        except BaseException as failure:
            self.failure = failure
        self.ended = True
        self._bell.release()

    def wait(self) -> None:
        while not self.ended:
            self._bell.acquire(timeout=_POLL_SECONDS)


def interruptibly(work: Callable[[], T], steps: int = LONG,
                  cancel: Callable[[], None] | None = None) -> T:
    """Returns work(). An interrupt calls `cancel`, if there is one, and then leaves the work."""
    if steps <= _BRIEF or threading.current_thread() is not threading.main_thread():
        return work()
    job = _Job(work)
    try:
        threading.Thread(target=job.run, name="pathbake", daemon=True).start()
        job.wait()
    except BaseException:
        if cancel:
            cancel()
        raise
    if job.failure:
        try:
            raise job.failure
        finally:
            job.failure = None  # its traceback holds the job
    return job.result


class _Reporter:
    """Passes progress on. An exception can't cross the library, so it cancels and is kept."""

    def __init__(self, progress: Callable[[str, int, int], object]) -> None:
        self.progress = progress
        self.failures: list[BaseException] = []

    def __call__(self, report: Any, _context: object) -> bool:
        try:
            self.progress(decode(report[0].stage), report[0].done, report[0].total)
        except BaseException as failure:
            self.failures.append(failure)
        return not self.failures


class Engine:
    """The threads that do bulk work. Calls on one engine take turns.

    `threads` is one for each usable core by default, and `max_memory` is the bytes that a job may
    plan on. `progress(stage, done, total)` is called up to twenty times a second, perhaps on
    another thread; an exception from it stops the work and reaches the caller. Results depend on
    none of these, nor on `isa`.
    """

    def __init__(self, threads: int | None = None, *, isa: str = "auto",
                 max_memory: int | None = None,
                 progress: Callable[[str, int, int], object] | None = None) -> None:
        options = defaults(c.pb_engine_options)
        if threads is not None:
            options.threads = check.whole("threads", threads, 0, c.MAX_THREADS)
        if max_memory is not None:
            options.max_memory = check.whole("max_memory", max_memory, 1, 2**63 - 1)
        options.isa = check.choice("isa", isa, c.ISAS)
        self._reporter = None
        if progress is not None:
            if not callable(progress):
                raise TypeError(f"progress must be callable, not {progress!r}")
            self._reporter = _Reporter(progress)
            options.progress = c.pb_progress_fn(self._reporter)
        self._options = options  # holds the callback, which only _run can lead to
        self._handle = Handle(lib.pb_engine_destroy)
        call(lib.pb_engine_create, options, self._handle.out)
        self._turns = Turns("engine")

    @property
    def threads(self) -> int:
        return int(lib.pb_engine_threads(self._handle))

    @property
    def isa(self) -> str:
        """The instruction set in use, such as "avx2"."""
        return c.ISAS[int(lib.pb_engine_isa(self._handle))]

    def __repr__(self) -> str:
        return f"<pathbake.Engine: {self.threads} threads, {self.isa}>"

    def _run(self, work: Callable[[Handle], T], steps: int = LONG, private: bool = False) -> T:
        """Returns work(the C engine), in this engine's turn.

        `private` work writes nothing that the caller can see, so an interrupt need not see it end.
        """
        state = threading.Condition()
        running = cancelled = False

        def in_turn() -> T:
            nonlocal running
            with state:
                if cancelled:
                    raise Error("cancelled")
                lib.pb_engine_resume(self._handle)
                running = True
            try:
                return work(self._handle)
            finally:
                with state:
                    running = False
                    state.notify()
                if self._reporter and self._reporter.failures:
                    raise self._reporter.failures.pop() from None

        def cancel() -> None:
            """Spares another thread's work. The wait lets files be tidied; Ctrl-C ends it too."""
            nonlocal cancelled
            with state:
                cancelled = True
                if running:
                    lib.pb_engine_cancel(self._handle)
                while running and not private:
                    state.wait(_POLL_SECONDS)

        # An interrupt at the door of a callback would be lost, so none runs on the main thread.
        return interruptibly(lambda: self._turns.take(in_turn), LONG if self._reporter else steps,
                             cancel)


_default: list[Engine] = []


def engine_or_default(engine: Engine | None) -> Engine:
    if engine is not None:
        return check.instance("engine", engine, Engine)
    if not _default:
        _default.append(Engine())
    return _default[0]
