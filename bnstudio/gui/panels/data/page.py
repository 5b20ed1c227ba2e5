"""What the pages of the Data panel have in common."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from bnstudio.display import counted
from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.scrolling import scrolling
from bnstudio.model.network import Network

_OPTIONS_WIDTH = 14  # lines of text


class Page(QWidget):
    changed = Signal()  # it wants to be refreshed

    def __init__(self, source: DataSource) -> None:
        super().__init__()
        self.source, self.session = source, source.session

    def refresh(self) -> None:
        """Called only while the page is visible and the data is matched."""
        raise NotImplementedError

    def marks(self) -> Marks:
        return NO_MARKS

    def options_column(self, *parts: QWidget) -> QScrollArea:
        area = scrolling(*parts)
        area.setFixedWidth(_OPTIONS_WIDTH * self.fontMetrics().height())
        return area

    def put_on_canvas(self, findings: Mapping[str, str]) -> None:
        """Going from row to row is one undo step."""
        net = self.session.net
        if self.source.fresh and (net.evidence != findings or net.muted):
            self.session.document.edit("Enter a row of data", Network.replace, evidence=findings, muted={}, merge="row")

    def unsettled(self) -> str:
        """Why the data cannot be used yet."""
        if not self.session.net.nodes:
            return "There is no model yet. Open one, or make one from this data with New network."
        reason = self.source.matched.unsettled if self.source.matched else ""
        return reason and f"{reason} Settle this under Columns."


class Line(QLabel):
    """One line of plain text, cut short if need be; the whole of it is its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, text: str, tone: str = "") -> None:
        self.setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))
        self.setProperty("tone", tone)
        self.style().polish(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Notes(QPushButton):
    """Counts what was skipped or assumed, and lists it on a click. Hidden if there is nothing."""

    def __init__(self, title: str) -> None:
        super().__init__(autoDefault=False)
        self.notes: Sequence[str] = ()
        self.clicked.connect(lambda: inform(self.window(), title, "\n\n".join(self.notes)))
        self.hide()

    def show_notes(self, notes: Sequence[str]) -> None:
        self.notes = notes
        self.setText(f"{counted(len(notes), 'note')}…")
        self.setToolTip(tooltip("\n".join(notes)[:600]))
        self.setVisible(bool(notes))
