"""Keeps a window's unsaved work in its recovery file."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from bnstudio.editor.recovery import RecoveryFile
from bnstudio.gui.storage.saving import Saver, Then, nothing

_DELAY_MS = 1500  # after the first edit that is not in the file, so steady editing cannot put it off


class Autosave(QObject):
    def __init__(self, saver: Saver) -> None:
        super().__init__(saver)
        self.saver, self.session, self.document = saver, saver.session, saver.document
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
        net, path = self.document.net, self.document.path
        return partial(self.file.write, net, path or self.document.source, self.saver.stamp if path else None)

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
