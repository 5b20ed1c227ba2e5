"""The File menu."""

from PySide6.QtGui import QKeySequence

from bnstudio.gui.actions.base import Action, Menu

Key = QKeySequence.StandardKey

MENU = Menu(
    "&File",
    (
        Action("new", "&New", lambda w: w.storage.new(), Key.New),
        Action("new_window", "New &window", lambda w: w.open_window(), "Ctrl+Shift+N"),
        Action("open", "&Open…", lambda w: w.storage.choose_and_open(), Key.Open, "folder-open-outline"),
        None,
        Action("save", "&Save", lambda w: w.storage.save(), Key.Save, "content-save-outline"),
        None,
        Action("quit", "&Quit", lambda w: w.window.close(), "Ctrl+Q"),
    ),
)
