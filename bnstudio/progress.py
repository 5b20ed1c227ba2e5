"""Progress and cancellation for long work, without a parameter on every function.

The thread that does the work runs it inside `with Monitor(...)`, and the work calls `report` or `check` now and then.
Any thread may call `cancel`.
"""

from collections.abc import Callable
from contextvars import ContextVar

import numpy as np

from bnstudio.errors import Cancelled


class Monitor:
    """Receives `on_progress(what, fraction)`, where the fraction is None if the end is unknown."""

    def __init__(self, on_progress: Callable[[str, float | None], object] | None = None) -> None:
        self.on_progress = on_progress
        self.flag = np.zeros(1, np.uint8)  # an array, so that compiled kernels can poll it

    @property
    def cancelled(self) -> bool:
        return bool(self.flag[0])

    def cancel(self) -> None:
        self.flag[0] = 1

    def part(self, on_progress: Callable[[str, float | None], object] | None) -> "Monitor":
        """A monitor for a part of the work, which reports in its own way and is cancelled with the whole."""
        part = Monitor(on_progress)
        part.flag = self.flag
        return part

    def __enter__(self) -> "Monitor":
        self._token = _current.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _current.reset(self._token)


_UNWATCHED = Monitor()
_current: ContextVar[Monitor] = ContextVar("monitor", default=_UNWATCHED)


def current() -> Monitor:
    return _current.get()


def check() -> None:
    """Raise `Cancelled` if this thread's work is no longer wanted."""
    if _current.get().flag[0]:
        raise Cancelled


def report(what: str, fraction: float | None = None) -> None:
    """Say what is being done and how far it is; also a `check`."""
    check()
    if on_progress := _current.get().on_progress:
        on_progress(what, fraction)
