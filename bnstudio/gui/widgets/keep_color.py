"""Keeps the colour of a cell that has one, such as a failure's red, while its row is selected."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from bnstudio.gui import theme
from bnstudio.gui.widgets.grid_view import Index


class KeepColor(QStyledItemDelegate):
    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.state & QStyle.StateFlag.State_Selected and index.data(Qt.ItemDataRole.ForegroundRole):
            option.state &= ~QStyle.StateFlag.State_Selected
            option.backgroundBrush = QColor(theme.colors().selected)
