"""New, open and save."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.session import Session
from bnstudio.model.network import Network


class Storage(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self.session, self.document = window, session, session.document

    def commit_typing(self) -> None:
        """Text boxes and table cells hand over their text when they lose the keyboard."""
        focused = QApplication.focusWidget()
        if focused is not None and focused.window() is self.window:
            focused.clearFocus()
            if focused.isVisible():
                focused.setFocus()

    def may_close(self) -> bool:
        return True

    def new(self) -> None:
        self.document.open(Network())

    def choose_and_open(self) -> None:
        if name := QFileDialog.getOpenFileName(self.window, "Open")[0]:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        run_with_progress(
            self.window,
            self.session,
            "Opening…",
            partial(_read, path),
            lambda net: self.document.open(net, source=path),
        )

    def save(self) -> None:
        pass


def _read(path: Path) -> Network:
    from bnstudio.editor.layout import with_positions
    from bnstudio.formats.io import load

    return with_positions(load(path))
