"""Qt aborts the process if it cannot reach a display. This says why in one line instead."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, QtMsgType, qInstallMessageHandler


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Make the QApplication inside this."""
    heard: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        heard.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"bnstudio: {_cause(heard)}", file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts when this handler returns

    before = qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(before)
    for message in heard:
        print(message, file=sys.stderr)


def _cause(heard: list[str]) -> str:
    if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "") in ("", "xcb"):
        display = os.environ.get("DISPLAY")
        if not display and not os.environ.get("WAYLAND_DISPLAY"):
            return "The editor needs a display, and there is none. The commands work without: see bnstudio --help."
        if display and any("could not connect to display" in message for message in heard):
            return f"The editor cannot connect to the display {display}."
        # Qt blames libxcb-cursor for every failure; the system's loader knows what is really missing.
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            library = Path(str(error).partition(":")[0]).name
            advice = "Install the package that provides it."
            if library.startswith("libxcb-cursor"):
                advice = "Install libxcb-cursor0 (Debian, Ubuntu, openSUSE) or xcb-util-cursor (Fedora, Arch)."
            return f"The editor cannot load the system library {library}. {advice}"
    return f"The editor cannot open a window: {' '.join(heard[0].split())}"
