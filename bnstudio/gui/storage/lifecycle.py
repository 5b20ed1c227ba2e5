"""New, Open, Close and Quit: every step that puts the open model away, and so must ask about unsaved work."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from bnstudio.editor.recovery import Stamp, stamp_of
from bnstudio.formats import io
from bnstudio.gui.dialogs.ask import Question, inform
from bnstudio.gui.dialogs.choose_file import choose_to_read, name_filter
from bnstudio.gui.dialogs.choose_table import DATA_FILTER, choose_data, is_data
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.session import Session
from bnstudio.gui.storage import recent
from bnstudio.gui.storage.autosave import Autosave
from bnstudio.gui.storage.notices import tell_notices
from bnstudio.gui.storage.samples import is_sample
from bnstudio.gui.storage.saving import Saver, Then, nothing
from bnstudio.model.network import Network


@dataclass(frozen=True)
class _Opened:
    path: Path
    stamp: Stamp
    loaded: io.Loaded
    net: Network  # with a position for every node


class Storage(QObject):
    open_ended = Signal()  # reading a file has ended, well or not
    data_requested = Signal(object, bool)  # for the Data panel: a file, and whether to make a network from it

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(session)
        self.window, self.session, self.document = window, session, session.document
        self.saver = Saver(window, session)
        self.saver.reload_requested.connect(self.reload)
        self.autosave = Autosave(self.saver)
        self._stamp_told: Stamp = None
        self._released = False  # the user has agreed to close
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self._look_at_file)

    @staticmethod
    def of(session: Session) -> "Storage":
        storage = session.findChild(Storage)
        assert storage is not None
        return storage

    @staticmethod
    def of_all_windows() -> list["Storage"]:
        windows = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
        found = (window.findChild(Storage) for window in windows if isinstance(window, QMainWindow))
        return [storage for storage in found if storage]

    def commit_typing(self) -> None:
        """Text boxes and table cells hand over their text when they lose the keyboard."""
        focused = QApplication.focusWidget()
        if focused is not None and focused.window() is self.window:
            focused.clearFocus()
            if focused.isVisible():
                focused.setFocus()

    def when_safe(self, then: Then) -> None:
        """Run `then` once writing has ended and the work is saved or given up; never, if the user cancels."""
        self.commit_typing()
        again = partial(self.when_safe, then)  # there may be new edits by then
        if self.session.disk.busy:
            self.saver.after_writes(again)
        elif self.document.modified:
            Question(
                self.window,
                f"Save the changes to {self.document.title}?",
                "They will be lost if you do not.",
                ("Save", partial(self.saver.save, again)),
                risky=("Don't save", then),
            ).open()
        else:
            then()

    def may_close(self) -> bool:
        """If not yet, the window is closed later, when it is safe."""
        self.commit_typing()
        if not self.document.modified:
            self.session.disk.cancel(self.autosave)  # nothing to wait for: its file is removed below
        if self._released or not (self.document.modified or self.session.disk.busy):
            self.autosave.close()
            return True
        self.close()
        return False

    def close(self, then: Then = nothing) -> None:
        def release() -> None:
            self._released = True
            self.window.close()
            then()

        self.when_safe(release)

    def quit(self) -> None:
        """Close one window after another, until the user cancels."""

        def close_next() -> None:
            if others := Storage.of_all_windows():
                others[0].window.raise_()
                others[0].window.activateWindow()
                others[0].quit()

        self.close(close_next)

    def new(self) -> None:
        self.when_safe(lambda: self.document.open(Network()))

    def choose_and_open(self) -> None:
        readable = [each for each in io.FORMATS.values() if each.readable]
        suffixes = [suffix for each in readable for suffix in each.suffixes]
        filters = [name_filter(each.title, each.suffixes) for each in readable]
        models = name_filter("Models", [*suffixes, ".gz"])
        choose_to_read(self.window, "Open", [models, *filters, DATA_FILTER], self.open)

    def new_from_data(self) -> None:
        choose_data(self.window, "New network from data", partial(self.open_data, make_network=True))

    def open_data(self, path: Path, make_network: bool = False) -> None:
        self.session.panel_requested.emit("data")  # which builds the panel that listens
        self.data_requested.emit(path, make_network)

    def open(self, path: Path, uai_order: io.UaiOrder | None = None) -> None:
        """Reads first and asks afterwards, so a bad file costs nothing and edits made meanwhile are asked about too."""
        path = path.absolute()
        if is_data(path):
            self.open_data(path)
            self.open_ended.emit()
            return

        def done(opened: _Opened) -> None:
            self.when_safe(partial(self._show, opened))
            self.open_ended.emit()

        work, failed = partial(_read, path, uai_order), partial(self._explain, path)
        # Not behind a long fit; but else not on the disk worker, where a read that hangs would hold up saving.
        worker = self.session.disk if self.session.jobs.busy else self.session.jobs
        run_with_progress(self.window, self.session, f"Opening {path.name}…", work, done, failed, worker)

    def reload(self) -> None:
        if self.document.path:
            self.open(self.document.path)

    def _show(self, opened: _Opened) -> None:
        path, sample = opened.path, is_sample(opened.path)
        if path == self.document.path and self.saver.stamp != opened.stamp and self.saver.stamp == stamp_of(path):
            return  # the question about unsaved work led to a save into this very file
        if opened.loaded.format == "json" and not sample:
            self.saver.stamp = opened.stamp
            self.document.open(opened.net, path)
        else:
            self.document.open(opened.net, source=path)
        if not sample:
            recent.add(path)
        if opened.loaded.notices:
            tell_notices(self.window, self.session, f"Imported {path.name}", opened.loaded.notices)

    def _explain(self, path: Path, error: Exception) -> None:
        if isinstance(error, io.AmbiguousOrder):
            Question(
                self.window,
                f"Which program wrote {path.name}?",
                "Its tables can be read in two orders, which give different models.\n\n"
                + "\n".join(f"• {meaning}." for _, meaning in error.choices),
                ("aGrUM or pyAgrum", partial(self.open, path, "agrum")),
                ("Another program", partial(self.open, path, "standard")),
            ).open()
        else:
            if isinstance(error.__cause__, FileNotFoundError):
                recent.remove(path)
            inform(self.window, f"{path.name} was not opened", error)
        self.open_ended.emit()

    def _look_at_file(self) -> None:
        """Coming back from another program is when its changes to the file matter."""
        path, known = self.document.path, self.saver.stamp
        if path is None or not self.window.isActiveWindow() or self.session.disk.busy:
            return

        def compare(stamp: Stamp) -> None:
            unmoved = (path, known) == (self.document.path, self.saver.stamp) and not self.session.disk.busy
            if unmoved and stamp not in (known, None, self._stamp_told):
                self._stamp_told = stamp
                self.session.tell(f"Another program has changed {path.name}.", "amber", ("Open it again", self.reload))

        self.session.analyses.submit(id(self), partial(stamp_of, path), compare)


def _read(path: Path, uai_order: io.UaiOrder | None) -> _Opened:
    """Runs on a worker."""
    from bnstudio.editor.layout import with_positions

    stamp = stamp_of(path)  # first, so that a change during the reading counts as a change
    loaded = io.read(path, uai_order=uai_order)
    return _Opened(path, stamp, loaded, with_positions(loaded.network))
