"""A table of any number of rows, numbered as in their file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from bnstudio.display import Grid
from bnstudio.editor.data_rows import RowColumn
from bnstudio.editor.marks import Tone
from bnstudio.gui import theme
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.tools import add_choice, pop_up

_Role = Qt.ItemDataRole
_DISPLAY, _COLOR, _TIP, _ALIGNMENT = _Role.DisplayRole, _Role.ForegroundRole, _Role.ToolTipRole, _Role.TextAlignmentRole
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_ROOT = QModelIndex()
_WIDEST_COLUMN = 280
_MEASURED_COLUMNS = 500
_LONGEST_TEXT = 300  # characters; a cell may hold a whole document


def _color(tone: Tone | None) -> QColor | None:
    return QColor(getattr(theme.colors(), tone)) if tone else None


class _RowModel(GridModel):
    columns: Sequence[RowColumn] = ()
    numbers: np.ndarray = np.empty(0, int)
    rows: Sequence[int] | np.ndarray = ()  # the indices of those that are shown

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].numeric else None
        if role not in (_DISPLAY, _COLOR, _TIP):
            return None
        cell = self.columns[index.column()].cell(int(self.rows[index.row()]))
        if role == _COLOR:
            return _color(cell.tone)
        return cell.text[:_LONGEST_TEXT] if role == _DISPLAY else tooltip((cell.tip or cell.text)[:_LONGEST_TEXT])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            shown = role == _DISPLAY and section < len(self.rows)
            return str(self.numbers[self.rows[section]]) if shown else _RIGHT if role == _ALIGNMENT else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.numeric else _LEFT
        return column.header if role == _DISPLAY else tooltip(column.tip) if role == _TIP else None


class RowTable(GridView):
    picked = Signal(int)  # a row's index in the data

    def __init__(self, name: str) -> None:
        self.row_model = _RowModel()
        super().__init__(name, self.row_model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().show()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.selectionModel().selectionChanged.connect(self._pick)
        self.clicked.connect(self._pick)  # the selected row again, after its findings were changed

    def show_rows(self, columns: Sequence[RowColumn], numbers: np.ndarray, only: np.ndarray | None = None) -> None:
        model = self.row_model
        self.ensurePolished()
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance(str(numbers[-1:].sum())) + 26)
        model.beginResetModel()
        model.columns, model.numbers, model.rows = columns, numbers, range(len(numbers)) if only is None else only
        model.endResetModel()
        for position, column in enumerate(columns[:_MEASURED_COLUMNS]):
            width = max(metrics.horizontalAdvance(text[:60]) for text in (column.header, column.longest))
            self.setColumnWidth(position, min(width + 22, _WIDEST_COLUMN))

    def copy(self, everything: bool = True) -> None:
        """Only the current row: the whole table may be too much for a clipboard."""
        model = self.row_model
        rows = model.rows[max(self.currentIndex().row(), 0) :][:1]
        lines = [[column.cell(int(row)).text for column in model.columns] for row in rows]
        QGuiApplication.clipboard().setText(Grid([column.header for column in model.columns], lines).tsv())

    def contextMenuEvent(self, event: Any) -> None:
        pop_up(self, lambda menu: add_choice(menu, "Copy row", self.copy), event.pos())

    def _pick(self) -> None:
        if (selection := self.selectionModel().selection()).count():
            self.picked.emit(int(self.row_model.rows[selection.at(0).top()]))
