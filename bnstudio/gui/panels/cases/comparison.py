"""Several cases side by side: the beliefs of the targets under each."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QMenu, QStyledItemDelegate, QWidget

from bnstudio.analysis.cases import compare_cases
from bnstudio.analysis.engines import Model
from bnstudio.display import Grid, percent
from bnstudio.gui import theme
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, label, row, tooltip
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.node_picker import TargetPicker
from bnstudio.gui.widgets.scrolling import scrolling
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.gui.widgets.tools import add_choice, menu_tool, tool
from bnstudio.model.cases import Case

_Role = Qt.ItemDataRole
_NAMES = 2  # columns before the numbers
_NARROWEST, _WIDEST, _BAR_WIDTH = 116, 190, 48
_NO_FINDINGS, _PRESENT = "No findings", "Present findings"


class _Model(GridModel):
    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        rows, number, place = self.grid.rows, index.row(), index.column()
        cell = rows[number][place]
        if role == _Role.DisplayRole and place >= _NAMES:
            return percent(cell) if isinstance(cell, float) else "impossible"
        if role == _Role.DisplayRole and place == 0 and number and rows[number - 1][0] == cell:
            return ""
        if role == _Role.ForegroundRole and cell is None:
            return QColor(theme.colors().red)
        return cell if role == _Role.UserRole else super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ToolTipRole:
            return tooltip(super().headerData(section, orientation) or "")
        return super().headerData(section, orientation, role)


class _BarDelegate(QStyledItemDelegate):
    """A bar beside each probability."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        if isinstance(probability := index.data(_Role.UserRole), float):
            box, colors = QRectF(option.rect), theme.colors()
            left = box.right() - option.fontMetrics.horizontalAdvance("<0.01%") - 10 - _BAR_WIDTH
            for share, color in ((1, colors.track), (probability, colors.accent)):
                painter.fillRect(QRectF(left, box.center().y() - 4, share * _BAR_WIDTH, 8), QColor(color))


class ComparisonView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._left_out = {_PRESENT}
        self._shown: object = None  # the question that the table answers
        self.table = GridView("Comparison of cases", _Model())
        self.table.setItemDelegate(_BarDelegate(self))
        self.table.setMinimumSize(60, 40)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.hint = label(role="hint")
        self.task = TaskBar(session.analyses)
        self.task.outdated.connect(partial(self._show_grid, None))
        self.copy = tool("content-copy", "Copy table", self.table.copy, "Copy table")
        self.tools = row(
            menu_tool("view-column-outline", "Choose the cases", self._offer_cases, "Choose cases"), self.copy
        )
        self.stand_in = label("Until you add one, these are the nodes of the expectations.", "hint")
        nodes = scrolling(TargetPicker(session, "Add a node to compare…"), self.stand_in)
        nodes.setFixedWidth(200)
        result = column(self.task, self.hint, spacing=4)
        result.addWidget(self.table, 1)
        result.addStretch()
        self.setLayout(row(nodes, result, spacing=12))
        session.document.opened.connect(self._forget_choice)

    def refresh(self) -> None:
        """With no targets, it shows the nodes that the cases' expectations are about."""
        net = self.session.net
        nodes = self.session.targets or [each.node for case in net.cases for each in case.expectations]
        cases = [case for case in self._columns() if case.name not in self._left_out]
        self.hint.setText("Choose at least one case." if nodes else "Add the nodes whose beliefs you want to compare.")
        self.stand_in.setVisible(bool(nodes) and not self.session.targets)
        self.hint.setVisible(not (nodes and cases))
        question = net.nodes, nodes, cases
        if not (nodes and cases):
            self.forget()
        elif question == self._shown:
            self.task.cancel()
        else:
            work = with_engine(self.session, _titled_comparison, nodes, cases)
            self.task.run(work, partial(self._show_grid, question=question), "Comparing…")

    def forget(self) -> None:
        self.task.cancel()
        self._show_grid(None)

    def _columns(self) -> list[Case]:
        net = self.session.net
        saved = {case.name for case in net.cases}
        extra = Case(_NO_FINDINGS), Case(_PRESENT, net.evidence)
        return [*(case for case in extra if case.name not in saved), *net.cases]

    def _offer_cases(self, menu: QMenu) -> None:
        for case in self._columns():
            add_choice(menu, case.name, partial(self._toggle, case.name), checked=case.name not in self._left_out)

    def _toggle(self, name: str) -> None:
        self._left_out ^= {name}
        self.changed.emit()

    def _forget_choice(self) -> None:
        self._left_out = {_PRESENT}

    def _show_grid(self, grid: Grid | None, question: object = None) -> None:
        self._shown = question
        self.table.setVisible(grid is not None)
        self.copy.setEnabled(grid is not None)
        if grid is not None:
            self.table.set_grid(grid)
            for place in range(len(grid.headers)):
                least = _NARROWEST if place >= _NAMES else 0
                self.table.setColumnWidth(place, min(max(self.table.columnWidth(place), least), _WIDEST))


def _titled_comparison(engine: Model, nodes: list[str], cases: list[Case]) -> Grid:
    """Runs on the worker."""
    result = compare_cases(engine, nodes, cases)
    rows = [(result.net.nodes[str(name)].title, *rest) for name, *rest in result.grid().rows]
    return Grid(("Node", "State", *result.beliefs), rows)
