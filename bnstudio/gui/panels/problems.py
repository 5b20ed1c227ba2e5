"""The problems list: bad rows, failed expectations and rows that await review. A click goes to the place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from bnstudio.analysis.cases import Check
from bnstudio.display import Grid
from bnstudio.gui import theme
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, label
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.keep_color import KeepColor
from bnstudio.model import edits
from bnstudio.model.problems import Problem

_Role = Qt.ItemDataRole
# For each kind of entry, its tone and its icon.
_KINDS = {
    "Stops inference": ("red", "alert-circle-outline"),
    "Expectation fails": ("red", "close-circle-outline"),
    "Not checked": ("muted", "help-circle-outline"),
    "To review": ("amber", "flag-outline"),
}


@dataclass(frozen=True)
class _Entry:
    kind: str
    subject: str
    message: str
    visit: Callable[[], object]
    stale: bool = False


class _Model(GridModel):
    entries: tuple[_Entry, ...] = ()

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        tone, icon = _KINDS[entry.kind]
        if role == _Role.ForegroundRole and (entry.stale or index.column() == 0):
            return QColor(getattr(theme.colors(), "stale" if entry.stale else tone))
        if role == _Role.DecorationRole and index.column() == 0:
            return theme.icon(icon)
        return super().data(index, role)


class ProblemsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = _Model()
        self.list = GridView("Problems", self.model)
        self.list.setStyleSheet("QTableView { border: none }")
        self.list.setShowGrid(False)
        self.list.setItemDelegate(KeepColor(self.list))
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._visit)
        self.list.activated.connect(self._visit)
        self.empty = label("No problems. Bad rows, rows to review and failed expectations are listed here.", "hint")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self.list, self.empty))
        self.watch(session.checks.changed)

    def refresh(self) -> None:
        checks = self.session.checks
        entries = [self._for_problem(problem) for problem in checks.problems if problem.blocks_inference]
        entries += map(self._for_failure, checks.failures)
        if checks.obstacle:
            show_cases = partial(self.session.panel_requested.emit, "cases")
            entries.append(_Entry("Not checked", "The cases' expectations", checks.obstacle, show_cases))
        entries += (self._for_problem(problem) for problem in checks.problems if not problem.blocks_inference)

        place = self.list.verticalScrollBar().value()
        self.model.entries = tuple(entries)
        self.list.set_grid(Grid(("Kind", "Where", "Problem"), [(e.kind, e.subject, e.message) for e in entries]))
        self.list.setColumnWidth(0, self.list.columnWidth(0) + 24)  # for the icon
        self.list.verticalScrollBar().setValue(place)
        self.list.setVisible(bool(entries))
        self.empty.setVisible(not entries)

    def _for_problem(self, problem: Problem) -> _Entry:
        return _Entry(
            "Stops inference" if problem.blocks_inference else "To review",
            self.session.net.nodes[problem.node].title,
            problem.message[0].upper() + problem.message[1:],
            partial(self.session.go_to_cell, problem.node, problem.row),
        )

    def _for_failure(self, check: Check) -> _Entry:
        return _Entry(
            "Expectation fails", check.case, str(check), partial(self._show_case, check), self.session.checks.pending
        )

    def _show_case(self, check: Check) -> None:
        """The findings on the canvas are the user's own, so the case's are offered rather than entered."""
        session = self.session
        session.select_nodes([check.expectation.node], reveal=True)
        enter = partial(session.document.edit, "Switch case", edits.apply_case, check.case)
        session.tell(str(check), "amber", ("Enter its findings", enter))

    def _visit(self, index: QModelIndex) -> None:
        self.model.entries[index.row()].visit()
