"""One elimination, a slide at a time: the formula, and the factors that go in and come out."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from bnstudio.display import Grid
from bnstudio.editor.marks import NO_MARKS
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.grid_view import GridView
from bnstudio.gui.widgets.scrolling import scrolled
from bnstudio.gui.widgets.stepper import Stepper
from bnstudio.gui.widgets.task import TaskBar

if TYPE_CHECKING:
    from bnstudio.editor.elimination_slides import Slide, Slides

_WIDEST_TABLE = 760


def _mathematics(widget: QLabel) -> QLabel:
    """For the slides' HTML, in which users' names are escaped."""
    widget.setTextFormat(Qt.TextFormat.RichText)
    return widget


class _CaptionedTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.caption = _mathematics(label(role="heading", wrap=False))
        self.view = GridView("Factor")
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.setMinimumHeight(70)
        self.setLayout(column(self.caption, self.view, spacing=1))

    def show_grid(self, grid: Grid) -> None:
        self.caption.setText(grid.caption)
        self.caption.ensurePolished()
        self.caption.setFixedHeight(self.caption.fontMetrics().height() + 5)  # with or without a subscript
        self.view.set_grid(grid)
        self.setFixedWidth(min(max(self.view.wanted_width + 20, self.caption.sizeHint().width()), _WIDEST_TABLE))


class StepsView(QWidget):
    marked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.stepper = Stepper(pause_ms=2600)
        self.stepper.setFixedWidth(330)
        self.task = TaskBar(session.analyses)
        self.heading, self.remark = label(role="title"), label(role="hint")
        self.formula = _mathematics(label(role="title"))
        self.formula.setAccessibleName("Formula")
        self.tables: list[_CaptionedTable] = []
        self._shelf = row(None, spacing=14)
        area = scrolled(self._shelf, sideways=True)
        area.setMinimumHeight(110)
        top = row(self.stepper, self.heading, spacing=14)
        layout = column(top, self.task, self.formula, self.remark, spacing=3)
        layout.addWidget(area, 1)
        self.setLayout(layout)
        self.slides: Slides | None = None
        self.stepper.stepped.connect(self._request)
        self.task.outdated.connect(self._clear)
        self.hide()

    def show_slides(self, slides: "Slides") -> None:
        """Keeps its place if the order is the same, so that a changed number can be followed through a step."""
        same = self.slides is not None and self.slides.derivation.plan.order == slides.derivation.plan.order
        self.slides = slides
        self.stepper.reset(slides.last, min(self.stepper.step, slides.last) if same else 0)
        self._request()
        self.show()

    def _request(self) -> None:
        if self.slides:
            self.task.run(partial(self.slides.slide, self.stepper.step), self._show, "Eliminating…")

    def _clear(self) -> None:
        for widget in (self.formula, self.remark, *self.tables):
            widget.hide()
        self.heading.clear()
        self.marked.emit(NO_MARKS)

    def _show(self, slide: "Slide") -> None:
        self.heading.setText(slide.heading)
        for widget, text in ((self.formula, slide.formula), (self.remark, slide.remark)):
            widget.setText(text)
            widget.setVisible(bool(text))
        while len(self.tables) < len(slide.tables):
            self.tables.append(_CaptionedTable())
            self._shelf.insertWidget(len(self.tables) - 1, self.tables[-1])
        for number, table in enumerate(self.tables):
            if number < len(slide.tables):
                table.show_grid(slide.tables[number])
            table.setVisible(number < len(slide.tables))
        self.marked.emit(slide.marks)
