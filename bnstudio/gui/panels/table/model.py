"""Presents a sheet to Qt, either way round. The view paints from the sheet; this serves tooltips and screen readers."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from bnstudio.editor.sheet import Sheet
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.grid_view import Index

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_USABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class SheetModel(QAbstractTableModel):
    sheet: Sheet | None = None
    size = (0, 0)  # down and across
    transposed = False

    def turned(self, first: int, second: int) -> tuple[int, int]:
        """From (line, column) to (down, across), and back."""
        return (second, first) if self.transposed else (first, second)

    def lines_run(self, orientation: Qt.Orientation) -> bool:
        """Whether the header with this orientation has a section for each line."""
        return self.transposed == (orientation == Qt.Orientation.Horizontal)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.size[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.size[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_value = self.sheet and self.turned(index.row(), index.column())[1] < self.sheet.value_count
        return _USABLE if is_value else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not (sheet := self.sheet) or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        line, column = self.turned(index.row(), index.column())
        row = sheet.row(line)
        if role == _Role.DisplayRole:
            return sheet.text(row, column)
        described = sheet.describe(row, column) if column < sheet.value_count else ""
        return tooltip(f"{described}\n{sheet.remark(row)}".strip())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if not (sheet := self.sheet) or role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        if self.lines_run(orientation):
            row = sheet.row(section)
            text = f"{sheet.node.row_condition(row)}\n{sheet.remark(row)}".strip()
        else:
            text = sheet.heading(section)
        return tooltip(text) if role == _Role.ToolTipRole else text
