"""The File menu."""

from pathlib import Path

from PySide6.QtGui import QKeySequence

from bnstudio.gui.actions.base import Action, Menu, Workspace
from bnstudio.gui.storage import recent
from bnstudio.gui.storage.samples import samples
from bnstudio.gui.widgets.basic import menu_text

Key = QKeySequence.StandardKey


def _opener(text: str, path: Path, tip: str) -> Action:
    return Action("", menu_text(text), lambda w: w.storage.open(path), tip=tip)


def _recent_files(workspace: Workspace) -> list[Action | None]:
    files = [_opener(f"{path.name} – {recent.folder_text(path)}", path, str(path)) for path in recent.paths()]
    return [*files, None, Action("", "Clear the list", lambda w: recent.clear(), enabled=lambda w: files)]


def _samples(workspace: Workspace) -> list[Action]:
    return [_opener(sample.net.name, sample.path, sample.summary) for sample in samples()]


MENU = Menu(
    "&File",
    (
        Action("new", "&New", lambda w: w.storage.new(), Key.New),
        Action("new_window", "New &window", lambda w: w.open_window(), "Ctrl+Shift+N"),
        Action("open", "&Open…", lambda w: w.storage.choose_and_open(), Key.Open, "folder-open-outline"),
        Menu("Open &recent", _recent_files),
        Menu("Sa&mples", _samples),
        None,
        Action("save", "&Save", lambda w: w.storage.saver.save(), Key.Save, "content-save-outline"),
        Action("save_as", "Save &as…", lambda w: w.storage.saver.save_as(), "Ctrl+Shift+S"),
        None,
        Action("close", "&Close window", lambda w: w.window.close(), "Ctrl+W"),
        Action("quit", "&Quit", lambda w: w.storage.quit(), "Ctrl+Q"),
    ),
)
