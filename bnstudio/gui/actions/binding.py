"""Turns the records into Qt's actions and menus, and keeps them in step with the session."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from bnstudio.gui import theme
from bnstudio.gui.actions.base import Action, Menu, Workspace
from bnstudio.gui.widgets.basic import tooltip


class Binder(QObject):
    def __init__(self, workspace: Workspace, menus: Sequence[Menu]) -> None:
        super().__init__(workspace.window)
        self.workspace = workspace
        self.submenus: dict[str, QMenu] = {}  # by title, for context menus
        self._bound: list[tuple[Action, QAction]] = []
        for menu in menus:
            self._fill(workspace.window.menuBar().addMenu(menu.title), menu, menu.title.replace("&", ""))
        workspace.window.menuBar().installEventFilter(self)
        session = workspace.session
        for signal in (
            session.document.status_changed,
            session.document.history.indexChanged,
            session.selection_changed,
            session.targets_changed,
            session.assumed_changed,
            session.live.changed,
            workspace.canvas.mode_changed,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for record, action in self._bound:
            self._update(record, action)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In an open menu a letter is a mnemonic, but Qt would give it to the action that has it as a shortcut."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and not event.modifiers():
            event.accept()
            return True
        return False

    def add_passing(self, menu: QMenu, records: Sequence[Action | None]) -> None:
        """Actions that live only as long as the menu holds them."""
        for record in records:
            if record is None:
                menu.addSeparator()
            else:
                menu.addAction(action := self._make(record, menu))
                self._update(record, action)

    def _fill(self, target: QMenu, menu: Menu, path: str) -> None:
        self.submenus[menu.title.replace("&", "")] = target
        target.setToolTipsVisible(True)
        target.installEventFilter(self)
        if callable(items := menu.items):

            def refill() -> None:
                target.clear()
                self.add_passing(target, items(self.workspace))

            target.aboutToShow.connect(refill)
            return
        target.aboutToShow.connect(self.refresh)
        for item in items:
            if item is None:
                target.addSeparator()
            elif isinstance(item, Menu):
                self._fill(target.addMenu(item.title), item, f"{path} › {item.title.replace('&', '')}")
            else:
                action = self.workspace.actions[item.key] = self._make(item, self)
                action.setData(path)
                action.setProperty("lasting_name", item.text.replace("&", ""))  # "Undo", not "Undo Move"
                target.addAction(action)
                self._bound.append((item, action))
                if item.canvas_keys:
                    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                    self.workspace.canvas.addAction(action)

    def _make(self, record: Action, parent: QObject) -> QAction:
        action = QAction(record.text, parent, checkable=record.checked is not None)
        wanted = record.keys if isinstance(record.keys, tuple) else (record.keys,)
        choices = ([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys) for keys in wanted)
        action.setShortcuts(list({keys.toString(): keys for choice in choices for keys in choice}.values()))
        action.setShortcutVisibleInContextMenu(True)
        if record.icon:
            action.setIcon(theme.icon(record.icon))
            action.setIconVisibleInMenu(False)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if record.tip or record.icon:
            action.setToolTip(tooltip((record.tip or action.iconText()) + (f" ({shortcut})" if shortcut else "")))
        action.triggered.connect(lambda: self._run(record))
        return action

    def _run(self, record: Action) -> None:
        # Text that is being typed belongs to the model before anything, such as Save, looks at it.
        self.workspace.storage.commit_typing()
        if record.enabled is None or record.enabled(self.workspace):
            record.run(self.workspace)
        self.refresh()

    def _update(self, record: Action, action: QAction) -> None:
        if record.enabled:
            action.setEnabled(bool(record.enabled(self.workspace)))
        if record.checked:
            action.setChecked(bool(record.checked(self.workspace)))
        if record.live_text:
            action.setText(record.live_text(self.workspace))
