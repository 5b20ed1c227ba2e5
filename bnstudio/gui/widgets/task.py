"""Runs one piece of work on a worker, and shows its progress, a Cancel button and its error."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.worker import Worker

T = TypeVar("T")
_SHOW_AFTER_MS = 150


class TaskBar(QWidget):
    """Takes no room until the work is slow or has failed."""

    outdated = Signal()  # the work is slow, failed or was cancelled, so an earlier result should leave the screen
    failed = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.worker = worker
        self.running = False
        self.status = label(role="hint")
        self.error = label(role="error")
        self.bar = QProgressBar(textVisible=False)
        self.cancel_button = button("Cancel", self._cancel_by_user)
        self.retry_button = button("Try again", lambda: self.run(*self._request))
        self.setLayout(row(column(self.status, self.bar, self.error, spacing=4), self.cancel_button, self.retry_button))
        self._request: tuple[Any, ...] = ()
        self._slow = QTimer(self, singleShot=True, interval=_SHOW_AFTER_MS)
        self._slow.timeout.connect(lambda: self._appear(self.status, self.bar, self.cancel_button))
        self.hide()

    def run(self, work: Callable[[], T], done: Callable[[T], object], doing: str = "Working…") -> None:
        """Replaces the work under way, if any. `work` runs on the worker and must touch no widget."""
        self._request = work, done, doing
        self._advance(doing, None)
        if not self.running:
            self._slow.start()
        self.running = True

        def finish(result: T) -> None:
            self.cancel()
            done(result)

        self.worker.submit(id(self), work, finish, self._fail, self._advance)

    def forget(self) -> None:
        """Drop the work under way, because `run` or `cancel` is about to follow."""
        self.worker.cancel(id(self))

    def cancel(self) -> None:
        self.forget()
        self.running = False
        self._slow.stop()
        self.hide()

    def _advance(self, what: str, fraction: float | None) -> None:
        self.status.setText(what)
        self.bar.setRange(0, 0 if fraction is None else 1000)
        self.bar.setValue(round(1000 * (fraction or 0)))

    def _cancel_by_user(self) -> None:
        self.cancel()
        self.status.setText("Cancelled.")
        self._appear(self.status, self.retry_button)

    def _fail(self, error: Exception) -> None:
        self.cancel()
        self.error.setText(str(error))
        self._appear(self.error)
        self.failed.emit(error)

    def _appear(self, *parts: QWidget) -> None:
        for part in (self.status, self.bar, self.error, self.cancel_button, self.retry_button):
            part.setVisible(part in parts)
        self.show()
        self.outdated.emit()
