"""A search box over the canvas that jumps to a node."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from bnstudio.gui.session import Session
from bnstudio.gui.widgets.node_picker import NodeSearch


class FindBox(NodeSearch):
    def __init__(self, session: Session, canvas: QWidget) -> None:
        super().__init__(session, "Find a node…")
        self.canvas = canvas
        self.setParent(canvas)
        self.picked.connect(self._jump)

    def open(self) -> None:
        width = min(340, self.canvas.width() - 20)
        self.setGeometry((self.canvas.width() - width) // 2, 12, width, self.sizeHint().height() + 8)
        self.show()
        self.setFocus()

    def _jump(self, name: str) -> None:
        self.session.select_nodes([name], reveal=True)
        self.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()
            self.deleteLater()
