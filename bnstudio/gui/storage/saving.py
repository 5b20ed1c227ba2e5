"""Save and Save as, and the choices when a save fails or would overwrite another program's work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from bnstudio import files
from bnstudio.editor.recovery import Stamp, stamp_of
from bnstudio.errors import FileError
from bnstudio.formats import io
from bnstudio.formats.native import dumps
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.dialogs.choose_file import choose_to_write, last_folder
from bnstudio.gui.session import Session
from bnstudio.gui.storage import recent
from bnstudio.gui.storage.samples import is_sample
from bnstudio.model.network import Network

Then = Callable[[], object]
_SAVED_SHOWN_MS = 2000


def nothing() -> None:
    """The default of a step that may follow a save."""


class _ChangedElsewhere(FileError):
    pass


class Saver(QObject):
    """`then` runs only if the model was written."""

    reload_requested = Signal()

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self.window, self.session, self.document = window, session, session.document
        self.stamp: Stamp = None  # of the document's file, as this window last read or wrote it
        self._writing = False

    def save(self, then: Then = nothing) -> None:
        if self._writing:  # the path and the stamp are about to change
            self.after_writes(partial(self.save, then), key="save again")
        elif self.document.path is None:
            self.save_as(then)
        else:
            self.save_to(self.document.path, then, expected=self.stamp)

    def save_as(self, then: Then = nothing) -> None:
        def chosen(path: Path) -> None:
            source = self.document.source
            if is_sample(path) or (source and stamp_of(path) and stamp_of(source) and path.samefile(source)):
                text = f"{path} is a sample or the file that was imported, and saving leaves those as they are."
                again = ("Choose another name…", partial(self.save_as, then))
                Question(self.window, "Save under another name", text, again).open()
            else:
                self.save_to(path, then)

        suggested = self.document.path or self.suggested_path(".json")
        choose_to_write(self.window, "Save as", io.FORMATS["json"].title, (".json", ".json.gz"), suggested, chosen)

    def save_to(self, path: Path, then: Then = nothing, expected: Stamp = None) -> None:
        """Asks first if a stamp is expected and the file has another."""
        net = self.document.net

        def done(stamp: Stamp) -> None:
            self._writing, self.stamp = False, stamp
            self.document.mark_saved(net, path)
            recent.add(path)
            self.window.statusBar().showMessage(f"Saved {path}", _SAVED_SHOWN_MS)
            then()

        self._writing = True
        self.session.disk.submit(
            object(), partial(_write, net, path, expected), done, partial(self._offer_choices, path, then, expected)
        )

    def suggested_path(self, suffix: str) -> Path:
        """Beside the model's own file, and never the file that was imported."""
        origin = self.document.path or self.document.source
        folder = origin.parent if origin and not is_sample(origin) else last_folder()
        stem = Path(origin.name.removesuffix(".gz")).stem if origin else self.document.title
        path = folder / f"{stem}{suffix}"
        return folder / f"{stem}-copy{suffix}" if path == self.document.source else path

    def after_writes(self, then: Then, key: str = "next step") -> None:
        """Once all that is being written is on the disk. A failed write calls `drop_next_steps`."""
        self.session.disk.submit(key, nothing, lambda _: then())

    def drop_next_steps(self) -> None:
        for key in ("save again", "next step"):
            self.session.disk.cancel(key)

    def _offer_choices(self, path: Path, then: Then, expected: Stamp, error: Exception) -> None:
        self._writing = False
        self.drop_next_steps()
        elsewhere = ("Save as…", partial(self.save_as, then))
        if isinstance(error, _ChangedElsewhere):
            question = Question(
                self.window,
                f"Another program has changed {path.name}",
                "Save your version under another name to keep both. Replacing the file loses the other changes.",
                elsewhere,
                ("Open the other version", self.reload_requested.emit),
                risky=("Replace", partial(self.save_to, path, then)),
            )
        else:
            question = Question(
                self.window,
                "The model was not saved",
                f"{error}\n\nThe model is still open, and any earlier file is as it was.",
                elsewhere,
                ("Try again", partial(self.save_to, path, then, expected)),
            )
        question.open()


def _write(net: Network, path: Path, expected: Stamp) -> Stamp:
    """Runs on the disk worker."""
    if expected and stamp_of(path) not in (expected, None):
        raise _ChangedElsewhere
    files.write_bytes(path, dumps(net))  # not io.save: a native file may have any suffix
    return stamp_of(path)
