"""Keeps a window's unsaved work in its recovery file."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from bnstudio.editor.recovery import RecoveryFile
from bnstudio.gui.session import Session
from bnstudio.gui.storage.saving import Then, nothing

_DELAY_MS = 1500  # after the first edit that is not in the file, so steady editing cannot put it off


class Autosave(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.document = session, session.document
        self.file = RecoveryFile()
        self._failing = False
        self._used = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write)
        self.document.status_changed.connect(self._follow)

    def write(self, then: Then = nothing) -> None:
        """In the background. `then` runs once the work is on the disk."""

        def done(_: None) -> None:
            self._failing = False
            then()

        self._used = True
        self.session.disk.submit(self, self._writing(), done, self._warn)

    def write_now(self) -> None:
        """On this thread, for when the program is about to end. Raises `FileError` if it cannot."""
        self._writing()()

    def close(self) -> None:
        self._timer.stop()
        self.file.close()

    def _writing(self) -> partial[None]:
        return partial(self.file.write, self.document.net, self.document.path or self.document.source)

    def _follow(self) -> None:
        if self.document.modified:
            if not self._timer.isActive():
                self._timer.start()
            return
        self._timer.stop()
        if self._used:
            self._used = False
            self.session.disk.submit(self, self.file.clear, lambda _: None)

    def _warn(self, error: Exception) -> None:
        if not self._failing:
            self.session.tell(f"{error} Save often: a crash would lose the unsaved work.", "amber")
        self._failing = True
