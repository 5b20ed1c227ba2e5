"""A text box laid over the canvas, for naming things in place."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget


class InlineEditor(QPlainTextEdit):
    """Enter or a click elsewhere commits, and Escape abandons. In a paragraph, Shift+Enter starts a new line."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas, tabChangesFocus=True)
        self.setAccessibleName("Text on the canvas")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self._canvas = canvas
        self._commit: Callable[[str], bool] | None = None
        self._paragraph = False
        self.hide()

    def open(self, place: QRect, text: str, commit: Callable[[str], bool], paragraph: bool = False) -> None:
        """`commit` returns False to refuse the text, which then stays for the user to mend."""
        self._commit, self._paragraph = commit, paragraph
        self.setLineWrapMode(self.LineWrapMode.WidgetWidth if paragraph else self.LineWrapMode.NoWrap)
        line = self.fontMetrics().height()
        height = max(place.height(), 4 * line) if paragraph else line + 12
        self.setGeometry(place.x(), place.y(), max(place.width(), 140), height)
        self.setPlainText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self, insist: bool = False) -> None:
        commit, self._commit = self._commit, None
        if commit is None:
            return
        text = self.toPlainText()
        if not commit(text.strip() if self._paragraph else " ".join(text.split())) and insist:
            self._commit = commit
            self.selectAll()
        else:
            self.abandon()

    def abandon(self) -> None:
        self._commit = None
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == event.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        new_line = self._paragraph and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == Qt.Key.Key_Escape:
            self.abandon()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not new_line:
            self.finish(insist=True)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finish()
