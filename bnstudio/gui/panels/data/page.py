"""What the pages of the Data panel have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from bnstudio.display import counted
from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.dialogs.waiting import run_in_turn
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import boxed, column, label, row, tooltip
from bnstudio.gui.widgets.scrolling import scrolling
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model.network import Network

_OPTIONS_WIDTH = 13  # lines of text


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


class JobPage(Page):
    """Options on the left. On the right a message, the job's progress, or its outcome."""

    def __init__(self, source: DataSource) -> None:
        super().__init__(source)
        self.task = TaskBar(self.session.jobs)
        self.task.outdated.connect(self.changed)
        self.message = label(role="hint")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def set_parts(self, options: Sequence[QWidget], outcome: QLayout) -> None:
        self._options, self.outcome = scrolling(*options), boxed(outcome)
        main = column(self.task, self.message)
        main.addWidget(self.outcome, 100)
        main.addStretch(1)
        self.setLayout(row(self._options, main, spacing=14))
        self._fit_options_to_text()

    def run(self, work: Callable[[], Any], done: Callable[[Any], object], doing: str) -> None:
        run_in_turn(self.task, work, done, doing)

    def enable(self, button: QPushButton, enabled: bool) -> None:
        """Qt would pass the keyboard of a disabled button on, as far as a text box of another panel."""
        if self.window().focusWidget() is button and not enabled:
            self.setFocus()
        button.setEnabled(enabled)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._fit_options_to_text()

    def _fit_options_to_text(self) -> None:
        self._options.setFixedWidth(_OPTIONS_WIDTH * self.fontMetrics().height())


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
