"""Starts and ends the program."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from bnstudio.gui import theme
from bnstudio.gui.settings import settings


def make_application() -> QApplication:
    app = QApplication(["bnstudio"], applicationName="bnstudio")
    # With Python's default of 5 ms, a worker running Python starves every call that painting makes.
    sys.setswitchinterval(0.0002)
    _collect_on_gui_thread(app)
    theme.apply(str(settings().value("theme", "system")))
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(theme.choice()))
    return app


def run(path: Path | None = None) -> NoReturn:
    from bnstudio.gui.window import open_window

    app = make_application()
    window = open_window()
    if path is not None:
        window.storage.open(path)
    status = app.exec()
    settings().sync()
    # A worker may be inside the compiler, which cannot be interrupted and does not survive Python's shutdown.
    sys.stdout.flush()
    os._exit(status)


def _collect_on_gui_thread(app: QApplication) -> None:
    """Left to itself, the cycle collector may run on a worker and free a widget there."""

    def collect() -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=250)
    timer.timeout.connect(collect)
    timer.start()
