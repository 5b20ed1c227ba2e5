"""One case: its findings, its notes, and its expectations with their outcomes."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QPlainTextEdit, QWidget

from bnstudio.display import Cell, Grid, percent
from bnstudio.gui import theme
from bnstudio.gui.dialogs.expectation import ExpectationDialog
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column, label, row, tooltip
from bnstudio.gui.widgets.field import Field
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.keep_color import KeepColor
from bnstudio.gui.widgets.tools import tool
from bnstudio.model import edits
from bnstudio.model.cases import Case
from bnstudio.model.findings import describe

_SIGNS = {">=": "≥", "<=": "≤"}
_OUTCOMES = {"passes": ("✓", "green"), "fails": ("✕", "red"), "checking": ("…", "muted"), "unchecked": ("?", "muted")}
_Role = Qt.ItemDataRole


class _Model(GridModel):
    """Columns: the expectation, its probability and its outcome."""

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = self.grid.rows[index.row()][index.column()]
        if role == _Role.DisplayRole and isinstance(cell, float):
            return percent(cell)
        if index.column() == 2 and role in (_Role.DisplayRole, _Role.ForegroundRole):
            sign, tone = _OUTCOMES[str(cell)]
            return f"{sign} {cell}" if role == _Role.DisplayRole else QColor(getattr(theme.colors(), tone))
        return super().data(index, role)


class CaseDetails(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.case: Case | None = None
        self.findings = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.findings.setAccessibleName("The case's findings")
        self.findings.setStyleSheet("QPlainTextEdit { border: none; padding: 0 }")
        self.findings.document().setDocumentMargin(0)
        notes = QPlainTextEdit(placeholderText="Notes on this case")
        self.notes = Field(notes, "Notes on this case", self._store_notes)
        self.table = GridView("Expectations", _Model())
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setShowGrid(False)
        self.table.setItemDelegate(KeepColor(self))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # the bound is at the end
        self.table.horizontalHeader().hide()
        self.table.activated.connect(self._change)
        self.hint = label(role="hint")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.change = tool("pencil-outline", "Change the expectation", self._change)
        self.remove = tool("minus", "Remove the expectation", self._remove)
        add = tool("plus", "Add an expectation", self._add, "Add")
        for box in (self.findings, notes, self.table):
            box.setMinimumSize(60, 28)

        heading = label("Findings", "heading", wrap=False)
        heading.setFixedHeight(add.sizeHint().height())
        left = column(heading, self.findings, notes, spacing=3)
        left.setStretch(1, 3)
        left.setStretch(2, 2)
        tools = row(label("Expectations", "heading", wrap=False), None, add, self.change, self.remove, spacing=2)
        right = column(tools, self.table, self.hint, spacing=3)
        layout = row(left, right, spacing=16)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_case(self, case: Case) -> None:
        anew = self.case is None or case.name != self.case.name
        self.case, nodes = case, self.session.net.nodes
        self.notes.show_text(case.notes, anew)
        findings = "\n".join(describe(nodes[name], finding) for name, finding in case.evidence.items()) or "None"
        if findings != self.findings.toPlainText():
            self.findings.setPlainText(findings)
        self._show_expectations(case, 0 if anew else max(self.table.currentIndex().row(), 0))

    def _show_expectations(self, case: Case, current: int) -> None:
        checks, nodes = self.session.checks, self.session.net.nodes
        results = checks.expectations.checks if checks.expectations is not None else ()
        found = {check.expectation: check for check in results if check.case == case.name}
        rows: list[tuple[Cell, ...]] = []
        for each in case.expectations:
            relation = _SIGNS.get(each.relation, each.relation)
            words = f"P({nodes[each.node].title} = {each.state}) {relation} {100 * each.bound:.10g}%"
            if check := found.get(each):
                rows.append((words, check.probability, "passes" if check.passed else "fails"))
            else:
                rows.append((words, None, "checking" if checks.pending else "unchecked"))
        self.table.set_grid(Grid(("expectation", "probability", "outcome"), rows))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, widest in ((1, ">99.9%"), (2, "? unchecked")):
            self.table.setColumnWidth(place, self.fontMetrics().horizontalAdvance(widest) + 12)
        self.table.selectRow(min(current, len(rows) - 1))
        for widget in (self.table, self.change, self.remove):
            widget.setVisible(bool(rows))
        if not rows:
            hint = "An expectation tests the model: it says what a belief should be in this case, such as above 60%."
        elif any(check.probability is None for check in found.values()):
            hint = "This case's findings are impossible."
        else:
            hint = checks.obstacle
        self.hint.setText(hint)
        self.hint.setToolTip(tooltip(hint))
        self.hint.setVisible(bool(hint))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self.table.hasFocus():
            self._remove()
        else:
            super().keyPressEvent(event)

    def _store_notes(self, text: str, merge: object) -> bool:
        case, document = self.case, self.session.document
        return case is not None and document.edit("Edit notes", edits.set_case_notes, case.name, text, merge=merge)

    def _add(self) -> None:
        if self.case:
            ExpectationDialog(self, self.session, self.case).open()

    def _change(self) -> None:
        if self.case and (index := self.table.currentIndex().row()) >= 0:
            ExpectationDialog(self, self.session, self.case, index).open()

    def _remove(self) -> None:
        if self.case and (index := self.table.currentIndex().row()) >= 0:
            kept = self.case.expectations[:index] + self.case.expectations[index + 1 :]
            self.session.document.edit("Remove expectation", edits.set_expectations, self.case.name, kept)
