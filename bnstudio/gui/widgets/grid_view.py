"""Shows a `Grid` of results, which copies to a spreadsheet."""

import math
import re
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from bnstudio.display import Grid, cell_text
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.copy_key import CopyKey
from bnstudio.gui.widgets.tools import add_choice, pop_up

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_QUANTITY = re.compile(r"[\d.,]+(e[+-]\d+)?( bytes| [kMGT]B|%)?")
_MEASURED_ROWS = 50
_WIDEST_COLUMN, _NARROWEST_SQUEEZED = 320, 84


class GridModel(QAbstractTableModel):
    grid = Grid((), ())

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.grid.headers)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return cell_text(self.grid.rows[index.row()][index.column()])
        if role == _ALIGNMENT:
            return self._alignment(index.row(), index.column())
        return tooltip(self.data(index)) if role == _TIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.headers):
            return None
        if role == _ALIGNMENT and len(self.grid.rows):
            return self._alignment(0, section)
        return self.grid.headers[section] if role == _DISPLAY else None

    def _alignment(self, row: int, column: int) -> Qt.AlignmentFlag:
        """A column that ends in a number, such as states over their probability, is on the right as a whole."""
        cell, last = self.grid.rows[row][column], self.grid.rows[min(len(self.grid.rows), _MEASURED_ROWS) - 1][column]
        numeric = isinstance(cell, int | float) or (column and _QUANTITY.fullmatch(cell or ""))
        return _RIGHT if numeric or isinstance(last, float) else _LEFT


class GridView(QTableView):
    """`grid.rows` may be any sequence, so a long result can make its rows on demand."""

    def __init__(self, name: str, model: GridModel | None = None) -> None:
        super().__init__()
        self.grid_model = model or GridModel()
        self.wanted_widths: list[int] = []  # of each column
        self.grid_model.setParent(self)
        self.setModel(self.grid_model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        CopyKey(self, lambda: self.copy(everything=False))
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    @property
    def grid(self) -> Grid:
        return self.grid_model.grid

    @property
    def wanted_width(self) -> int:
        return sum(self.wanted_widths)

    def sizeHint(self) -> QSize:
        """Small, so that a scrolling panel shrinks the table instead of scrolling it out of sight."""
        return QSize(200, 80)

    def set_grid(self, grid: Grid) -> None:
        self.grid_model.beginResetModel()
        self.grid_model.grid = grid
        self.grid_model.endResetModel()
        # Qt's own measuring asks Python for every role of every cell, which takes ten times as long.
        rows = [grid.rows[index] for index in range(min(len(grid.rows), _MEASURED_ROWS))]
        self.ensurePolished()
        metrics, self.wanted_widths = self.fontMetrics(), []
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        for column, header in enumerate(grid.headers):
            longest = max([header, *(cell_text(row[column]) for row in rows)], key=len)
            self.setColumnWidth(column, width := min(metrics.horizontalAdvance(longest) + 22, _WIDEST_COLUMN))
            self.wanted_widths.append(width)

    def copy(self, everything: bool = True) -> None:
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        picked = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        rows = self.grid.rows if everything or len(picked) < 2 else [self.grid.rows[row] for row in picked]
        QGuiApplication.clipboard().setText(Grid(self.grid.headers, rows).tsv())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self.viewport(), lambda menu: add_choice(menu, "Copy table", self.copy), event.pos())


class SqueezedGridView(GridView):
    """For a narrow place: long names are cut, so that the numbers after them stay in view."""

    def set_grid(self, grid: Grid) -> None:
        super().set_grid(grid)
        self._squeeze()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._squeeze()

    def _squeeze(self) -> None:
        spares = [max(width - _NARROWEST_SQUEEZED, 0) for width in self.wanted_widths[:-1]]
        share = min(max(self.wanted_width - self.viewport().width(), 0) / max(sum(spares), 1), 1)
        for column, spare in enumerate(spares):
            self.setColumnWidth(column, self.wanted_widths[column] - math.ceil(share * spare))
