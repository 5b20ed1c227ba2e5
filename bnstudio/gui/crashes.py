"""An unexpected exception, on any thread, is logged and shown once. The program goes on, so work can be saved."""

import contextlib
import faulthandler
import platform
import sys
import threading
import traceback
from datetime import datetime
from pathlib import Path
from typing import TextIO

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from bnstudio.editor.recovery import state_folder
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.storage import Storage

_LARGEST_LOG = 2**20  # bytes; a larger one is started anew


def log_path() -> Path:
    return state_folder() / "errors.log"


class CrashReporter(QObject):
    _caught = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._seen: set[object] = set()
        self._showing = False
        self._log = _open_log()
        # Queued even on the GUI thread: no dialog may open in the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda caught: self.report(caught.exc_value or caught.exc_type())
        if self._log:
            faulthandler.enable(self._log)  # for a crash outside Python

    def report(self, error: BaseException) -> None:
        """Any thread may call this."""
        place = (
            type(error),
            tuple((frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__))[-1:],
        )
        if place in self._seen:
            return
        self._seen.add(place)
        details = "".join(traceback.format_exception(error))
        heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, Python {platform.python_version()} on {platform.platform()}"
        for stream in filter(None, (self._log, sys.stderr)):
            with contextlib.suppress(OSError):
                print(heading, details, sep="\n", file=stream, flush=True)
        self._caught.emit(f"{type(error).__name__}: {error}"[:300], details)

    def _show(self, summary: str, details: str) -> None:
        if self._showing:  # one fault often brings others; they are in the log
            return
        storages = Storage.of_all_windows()
        active = QApplication.activeWindow()
        storage = min(storages, key=lambda each: each.window is not active, default=None)
        if storage is None:
            return
        logged = f" The details are in {log_path()}." if self._log else ""
        question = Question(
            QApplication.activeModalWidget() or storage.window,
            "Something went wrong",
            f"{summary}\n\nThis is a fault in bnstudio. Your model is still open, and can be saved.{logged}",
            *((("Save", storage.saver.save),) if storage.document.modified else ()),
            dismiss="Continue",
            details=details,
        )
        self._showing = True
        question.destroyed.connect(self._allow_next)
        question.open()

    def _allow_next(self) -> None:
        self._showing = False


def _open_log() -> TextIO | None:
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _LARGEST_LOG
        return path.open("w" if full else "a", encoding="utf-8", errors="backslashreplace")
    except OSError:
        return None
