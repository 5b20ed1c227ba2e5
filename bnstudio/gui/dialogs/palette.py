"""The command palette: every action of the menus, found by typing a part of its name."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from bnstudio.gui import theme
from bnstudio.gui.widgets.basic import column, label

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def action_name(action: QAction) -> str:
    """Its menu text without the mark of its mnemonic."""
    return "&".join(part.replace("&", "") for part in action.text().split("&&"))


def action_keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def matches(actions: Iterable[QAction], typed: str) -> list[QAction]:
    """Those whose name, menu and keys hold every word. The available come first, then those named by the words."""
    words = typed.casefold().split()

    def rank(action: QAction) -> tuple[bool, ...]:
        name = action_name(action).casefold()
        in_name = all(word in name for word in words)
        return not action.isEnabled(), not name.startswith(" ".join(words)), not in_name

    def holds_words(action: QAction) -> bool:
        text = f"{action_name(action)} {action.data()} {action_keys(action)}".casefold()
        return all(word in text for word in words)

    return sorted(filter(holds_words, actions), key=rank)


class Palette(QDialog):
    def __init__(self, window: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(window)
        self.setWindowTitle("Commands")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._all, self._shown = list(actions), list[QAction]()
        self.box = QLineEdit(placeholderText="Type a command…")
        self.box.setAccessibleName("Command")
        self.box.setMinimumHeight(34)
        self.list = QTreeWidget(columnCount=3)
        self.list.setAccessibleName("Matching commands")
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setStyleSheet("QTreeView::item { padding: 4px 6px; }")
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 190)
        header.resizeSection(2, 120)
        self.nothing = label("No command has these words.", "hint")
        self.setLayout(column(self.box, self.nothing, self.list, margin=12))
        self.resize(660, 420)
        self.box.textChanged.connect(self._fill)
        self.box.returnPressed.connect(lambda: self._run(self.list.currentItem()))
        self.box.installEventFilter(self)
        self.list.itemClicked.connect(self._run)
        self._fill("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.list, event)
        return False

    def _fill(self, typed: str) -> None:
        self._shown = matches(self._all, typed)
        self.list.clear()
        for action in self._shown:
            name = action_name(action) + ("  ✓" if action.isChecked() else "")
            item = QTreeWidgetItem(self.list, [name, action.data(), action_keys(action)])
            item.setDisabled(not action.isEnabled())
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if action.isEnabled():
                for part in (1, 2):
                    item.setForeground(part, QColor(theme.colors().muted))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self.nothing.setVisible(not self._shown)

    def _run(self, item: QTreeWidgetItem | None) -> None:
        if item is None or item.isDisabled():
            return
        action = self._shown[self.list.indexOfTopLevelItem(item)]
        self.accept()
        action.trigger()
