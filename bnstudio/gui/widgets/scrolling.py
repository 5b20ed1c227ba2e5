"""A column of widgets that scrolls up and down, on a panel's background."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from bnstudio.gui.widgets.basic import boxed, column


def scrolling(*parts: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setMinimumHeight(40)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(page := boxed(column(*parts, None, spacing=4)))
    page.setObjectName("page")
    return area
