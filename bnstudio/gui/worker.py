"""A thread for work that would stall the window. The latest request under each key wins.

Work reads only immutable values, so it needs no locks. Everything here runs on the GUI thread except `_run`.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bnstudio import progress
from bnstudio.errors import Error

T = TypeVar("T")
_Job = tuple[int, progress.Monitor, Callable[[], object]]
_PROGRESS_INTERVAL = 0.05  # seconds


@dataclass
class _Request:
    key: Hashable
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    advanced: Callable[[str, float | None], object] | None
    monitor: progress.Monitor = field(default_factory=progress.Monitor)


class Worker(QObject):
    busy_changed = Signal(bool)
    _deliver = Signal(object)

    def __init__(self, name: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[Hashable, _Request] = {}
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()
        # Work starts once the edit that asked for it is painted, instead of competing with that for the GIL.
        self._held: list[_Job] = []
        self._release = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._release.timeout.connect(self._start_held)
        self._requests: dict[int, _Request] = {}  # held here, so that the thread never owns a widget's callback
        self._count = 0
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name=f"bnstudio {name}", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def submit(
        self,
        key: Hashable,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
        advanced: Callable[[str, float | None], object] | None = None,
    ) -> None:
        """Run `work` on the thread and cancel the last request with this key, whose callbacks will then never run.

        The callbacks run on the GUI thread. An exception that is no `bn.Error` is also raised there, as a bug.
        """
        if self._stopped:
            return
        was_busy = self.busy
        self._forget(key)
        self._count += 1
        self._wanted[key] = self._requests[self._count] = request = _Request(key, done, failed, advanced)
        self._held.append((self._count, request.monitor, work))
        if not self._release.isActive():
            self._release.start()
        if not was_busy:
            self.busy_changed.emit(True)

    def cancel(self, key: Hashable) -> None:
        if self._forget(key) and not self.busy:
            self.busy_changed.emit(False)

    def stop(self, wait: float = 0.2) -> None:
        """Cancel everything. The thread may outlive `wait` seconds if it is compiling kernels, which cannot stop."""
        self._stopped = True
        for key in list(self._wanted):
            self._forget(key)
        self._queue.put(None)
        self._thread.join(wait)

    def _start_held(self) -> None:
        for job in self._held:
            self._queue.put(job)
        self._held.clear()

    def _forget(self, key: Hashable) -> bool:
        request = self._wanted.pop(key, None)
        if request:
            request.monitor.cancel()
        return request is not None

    def _run(self) -> None:
        while job := self._queue.get():
            self._run_one(*job)
            del job  # else its network would stay alive until the next request

    def _run_one(self, number: int, monitor: progress.Monitor, work: Callable[[], object]) -> None:
        last_report = 0.0

        def advance(what: str, fraction: float | None) -> None:
            nonlocal last_report
            if fraction is None or time.monotonic() - last_report > _PROGRESS_INTERVAL:
                last_report = time.monotonic()
                self._post(partial(self._advance, number, what, fraction))

        monitor.on_progress = advance
        try:
            with monitor:
                progress.check()
                self._post(partial(self._finish, number, work(), None))
        except Exception as error:
            self._post(partial(self._finish, number, None, error))

    def _post(self, call: Callable[[], None]) -> None:
        if not self._stopped:
            self._deliver.emit(call)

    def _call(self, call: Callable[[], None]) -> None:
        call()

    def _advance(self, number: int, what: str, fraction: float | None) -> None:
        request = self._requests[number]
        if request.advanced and not request.monitor.cancelled:
            request.advanced(what, fraction)

    def _finish(self, number: int, result: object, error: Exception | None) -> None:
        request = self._requests.pop(number)
        if request.monitor.cancelled:
            return
        self.cancel(request.key)
        if error is None:
            request.done(result)
            return
        if request.failed:
            request.failed(error)
        if not request.failed or not isinstance(error, Error):
            raise error
