"""Picking nodes by typing their names."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, clear, column, icon_button, shortened
from bnstudio.gui.widgets.flow import FlowLayout
from bnstudio.model.node import Node

_MOST_CHIPS = 24


def _entry(node: Node) -> str:
    return node.name if node.title == node.name else f"{node.title} ({node.name})"


class NodeSearch(QLineEdit):
    """Lists the nodes whose name or label holds what was typed. Enter takes the best match."""

    picked = Signal(str)

    def __init__(self, session: Session, prompt: str, offered: Callable[[], Iterable[str]] | None = None) -> None:
        super().__init__(placeholderText=prompt)
        self.setAccessibleName(prompt)
        self.session, self.offered = session, offered
        self._names: list[str] = []
        self._entries = QStringListModel(self)
        self._completer = QCompleter(self._entries, self, maxVisibleItems=14)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated[QModelIndex].connect(lambda index: self._pick(index.row()))  # type: ignore[index]
        self.textEdited.connect(self._offer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._offer()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        assert popup is not None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if popup.isVisible():
                self._pick(max(popup.currentIndex().row(), 0))
            elif self.text():
                self._match()
                self._pick(0)
        elif event.key() == Qt.Key.Key_Down and not popup.isVisible():
            self._offer()
        else:
            super().keyPressEvent(event)

    def _match(self) -> None:
        nodes, typed = self.session.net.nodes, self.text().strip().casefold()

        def rank(name: str) -> tuple[bool, bool, str]:
            spellings = nodes[name].title.casefold(), name.casefold()
            return typed not in spellings, not any(text.startswith(typed) for text in spellings), spellings[0]

        offered = self.offered() if self.offered else nodes
        self._names = sorted((name for name in offered if typed in _entry(nodes[name]).casefold()), key=rank)
        self._entries.setStringList([_entry(nodes[name]) for name in self._names])

    def _offer(self) -> None:
        self._match()
        self._completer.complete()

    def _pick(self, row: int) -> None:
        if popup := self._completer.popup():
            popup.hide()
        if row < len(self._names) and (name := self._names[row]) in self.session.net.nodes:
            self._names = []
            self.clear()
            self.picked.emit(name)


class NodePicker(QWidget):
    """A set of nodes as removable chips, with a search box. Its owner keeps the set and calls `show_names`."""

    edited = Signal(tuple)

    def __init__(self, session: Session, prompt: str) -> None:
        super().__init__()
        self.session = session
        self.names: tuple[str, ...] = ()
        self._titles: list[str] = []
        self.search = NodeSearch(session, prompt, lambda: (n for n in session.net.nodes if n not in self.names))
        self.search.picked.connect(lambda name: self.edited.emit((*self.names, name)))
        self._chips = FlowLayout()
        self._chip_box = boxed(self._chips)
        self.setLayout(column(self.search, self._chip_box, spacing=4))
        self._chip_box.hide()

    def show_names(self, names: tuple[str, ...]) -> None:
        titles = [self.session.net.nodes[name].title for name in names]
        if (names, titles) == (self.names, self._titles):
            return
        self.names, self._titles = names, titles
        clear(self._chips)
        for name, title in list(zip(names, titles, strict=True))[:_MOST_CHIPS]:
            self._add_chip(title, f"Remove {title}", tuple(other for other in names if other != name))
        if len(names) > _MOST_CHIPS:
            self._add_chip(f"{len(names) - _MOST_CHIPS:,} more", "Remove the rest", names[:_MOST_CHIPS])
        self._chip_box.setVisible(bool(names))

    def _add_chip(self, text: str, action: str, remaining: tuple[str, ...]) -> None:
        chip = icon_button("close", action, lambda: self.edited.emit(remaining), shortened(text, 32))
        chip.setObjectName("chip")
        chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._chips.addWidget(chip)


class TargetPicker(NodePicker):
    """Shows and edits the session's targets."""

    def __init__(self, session: Session, prompt: str = "Add a target…") -> None:
        super().__init__(session, prompt)
        self.edited.connect(session.set_targets)
        session.targets_changed.connect(self._follow)
        session.document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.show_names(self.session.targets)
