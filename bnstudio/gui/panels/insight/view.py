"""What the three views of the insight panel share: a heading, a few words, and a chart that scrolls."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bnstudio.editor.marks import Marks
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.bar_chart import BarChart, Bars
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.scrolling import scrolling

MOST_BARS = 25


class ChartView(QWidget):
    changed = Signal()  # one of its own settings

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session, self.title = session, title
        self.chart = BarChart(title)
        self.export = self.chart.export_button()
        self.meaning, self.rest = label(role="hint"), label(role="hint")
        self.rest.setIndent(6)
        self.heading = row(label(title, "heading", wrap=False), None, self.export)
        self.body = column(self.heading, self.meaning, spacing=4)
        self.body.addWidget(scrolling(self.chart, self.rest), 1)
        self.setLayout(self.body)

    def work(self, target: str, state: str) -> Callable[[], Any]:
        """The analysis, for a worker."""
        raise NotImplementedError

    def show_result(self, result: Any, state: str) -> Marks:
        raise NotImplementedError

    def show_chart(self, bars: Bars, meaning: str, rest: str = "") -> None:
        self.chart.show_bars(bars)
        self.chart.setVisible(bool(bars.bars))
        self.export.setEnabled(bool(bars.bars))
        self.meaning.setText(meaning)
        self.rest.setText(rest)

    def select(self, name: str) -> None:
        self.session.select_nodes([name], reveal=True)
