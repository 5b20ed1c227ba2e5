"""Text boxes that hand over what was typed when they lose the keyboard, and are never overwritten before that."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bnstudio.gui import theme

_PAUSE_MS = 1500  # after which a long note joins the model, and so the recovery file


class Field(QObject):
    """`store(text, merge)` returns whether the model took the text. One spell of typing is one undo step."""

    def __init__(self, box: QLineEdit | QPlainTextEdit, name: str, store: Callable[[str, object], bool]) -> None:
        super().__init__(box)
        self.box, self.store = box, store
        self.stored = ""  # what the model holds
        self._settled = ""  # the last text that was shown, stored or refused
        self._step = object()
        self._style = box.styleSheet()
        box.setAccessibleName(name)
        box.installEventFilter(self)
        if isinstance(box, QPlainTextEdit):
            box.setTabChangesFocus(True)
            pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
            pause.timeout.connect(self.commit)
            box.textChanged.connect(pause.start)

    @property
    def text(self) -> str:
        return self.box.text() if isinstance(self.box, QLineEdit) else self.box.toPlainText()

    def show_text(self, text: str, anew: bool) -> None:
        """`anew` says that the box now stands for something else. Otherwise what was typed stays."""
        if anew or (text != self.stored and self.text == self._settled):
            self._set(text)
            self._step = object()
        self.stored = text

    def commit(self) -> None:
        if (text := self.text) == self._settled:
            return
        self._settled = text
        stored, self.stored = self.stored, text
        taken = self.store(text, self._step)
        if not taken:
            self.stored = stored
        self._mark(not taken)

    def _set(self, text: str) -> None:
        if text != self.text:
            if isinstance(self.box, QLineEdit):
                self.box.setText(text)
                self.box.setCursorPosition(0)
            else:
                self.box.setPlainText(text)
        self._settled = self.text
        self._mark(False)

    def _mark(self, refused: bool) -> None:
        style = self._style + (f"QLineEdit {{ border-color: {theme.colors().red} }}" if refused else "")
        if style != self.box.styleSheet():
            self.box.setStyleSheet(style)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit()
            self._step = object()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # With nothing typed, Undo and Redo are the model's.
            keys = QKeySequence.StandardKey
            return (event.matches(keys.Undo) or event.matches(keys.Redo)) and self.text == self.stored
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and isinstance(self.box, QLineEdit):
            if event.key() == Qt.Key.Key_Escape:
                self._set(self.stored)
            elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.commit()
                self._step = object()
        return False
