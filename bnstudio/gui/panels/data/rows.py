"""The Rows page: the data as it was read."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QCheckBox

from bnstudio.display import counted
from bnstudio.editor.data_rows import data_columns, problem_column
from bnstudio.gui.panels.data.page import Line, Notes, Page
from bnstudio.gui.panels.data.row_table import RowTable
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import column, row

if TYPE_CHECKING:
    from bnstudio.editor.data_matching import Matched


class RowsPage(Page):
    def __init__(self, source: DataSource) -> None:
        super().__init__(source)
        self.status = Line()
        self.notes = Notes("What was skipped or assumed")
        self.only = QCheckBox()
        self.table = RowTable("Rows of data")
        line = row(self.status, self.only, self.notes, spacing=10)
        line.setStretch(0, 1)
        self.setLayout(column(self.table, line, spacing=6))
        self._picked = -1
        self._left_out: np.ndarray | None = None
        self._shown: tuple[Matched, np.ndarray | None] | None = None
        self.only.toggled.connect(self.changed)
        self.table.picked.connect(self._enter)
        source.outdated.connect(self._forget)

    def show_left_out(self, rows: np.ndarray) -> None:
        self._left_out = rows
        self.only.setChecked(True)

    def refresh(self) -> None:
        matched = self.source.matched
        assert matched is not None
        special = matched.problem_rows if self._left_out is None else self._left_out
        kind = "with a problem" if self._left_out is None else "that the fit left out"
        self.only.setText(f"Only the {counted(len(special), 'row')} {kind}")
        self.only.setVisible(bool(len(special)))
        self.notes.show_notes(matched.notices if self.session.net.nodes else matched.mapping.table.notices)
        if self._picked in matched.problems:
            self.status.say(
                f"Row {matched.mapping.table.row_numbers[self._picked]}: {matched.problems[self._picked]}", "red"
            )
        elif problem := self.unsettled():
            self.status.say(problem, "red" if self.session.net.nodes else "muted")
        else:
            self.status.say("Click a row to put it on the canvas as findings.", "muted")
        only = special if self.only.isChecked() and len(special) else None
        if self._shown is None or self._shown[0] is not matched or self._shown[1] is not only:
            self._shown = matched, only
            reasons = [problem_column(matched.problems.get)] if only is matched.problem_rows else []
            self.table.show_rows(reasons + data_columns(matched), matched.mapping.table.row_numbers, only)

    def _forget(self) -> None:
        self._left_out, self._picked = None, -1
        if self.source.matched is None:
            self._shown = None
            self.only.setChecked(False)
            self.table.show_rows((), np.empty(0, int))

    def _enter(self, row: int) -> None:
        if (matched := self.source.matched) and matched.mapping.column_of:
            self._picked = row
            self.put_on_canvas(matched.mapping.findings(row))
            self.changed.emit()
