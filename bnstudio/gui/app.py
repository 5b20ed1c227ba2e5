"""Starts and ends the program."""

import contextlib
import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from bnstudio.editor import warming
from bnstudio.errors import Error
from bnstudio.files import bundled
from bnstudio.gui import theme
from bnstudio.gui.crashes import CrashReporter
from bnstudio.gui.display_check import explaining_failure
from bnstudio.gui.settings import settings
from bnstudio.gui.storage import Storage
from bnstudio.gui.storage.restoring import offer_recovery


def make_application() -> QApplication:
    with explaining_failure():
        app = QApplication(["bnstudio"])
    app.setApplicationName("bnstudio")
    app.setDesktopFileName("bnstudio")
    app.setWindowIcon(QIcon(str(bundled("resources/bnstudio.svg"))))
    # With Python's default of 5 ms, a worker running Python starves every call that painting makes.
    sys.setswitchinterval(0.0002)
    _collect_on_gui_thread(app)
    theme.apply(str(settings().value("theme", "system")))
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(theme.choice()))
    return app


def run(path: Path | None = None) -> NoReturn:
    app = make_application()
    from bnstudio.gui.window import open_window

    window = open_window()
    CrashReporter(app).install()
    warming.start()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _end_on_signal)
    if path is None:
        offer_recovery(window.workspace)
    else:
        window.welcome.stand_by()
        window.storage.open_ended.connect(
            lambda: offer_recovery(window.workspace), Qt.ConnectionType.SingleShotConnection
        )
        window.storage.open(path)
    _exit(app.exec())


def _end_on_signal(number: int, frame: object) -> NoReturn:
    """Nobody may be there to answer a question, so unsaved work goes to the recovery files."""
    signal.signal(number, signal.SIG_DFL)  # a second Ctrl+C ends it at once
    for storage in Storage.of_all_windows():
        with contextlib.suppress(Exception):  # a widget may be halfway through a change
            storage.commit_typing()
        if not storage.document.modified:
            storage.autosave.close()
            continue
        try:
            storage.autosave.write_now()
            outcome = f"The unsaved work on {storage.document.title} will be offered at the next start."
        except Error as error:
            outcome = str(error)
        with contextlib.suppress(OSError):  # the terminal may be gone
            print(f"bnstudio: {outcome}", file=sys.stderr)
    _exit(128 + number)


def _exit(status: int) -> NoReturn:
    """A worker may be inside the compiler, which cannot be interrupted and does not survive Python's shutdown."""
    settings().sync()
    with contextlib.suppress(OSError, AttributeError):  # a windowed program may have no standard output
        sys.stdout.flush()
    os._exit(status)


def _collect_on_gui_thread(app: QApplication) -> None:
    """Left to itself, the cycle collector may run on a worker and free a widget there.

    The timer also lets Python run its signal handlers while Qt is waiting for events.
    """

    def collect() -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=250)
    timer.timeout.connect(collect)
    timer.start()
