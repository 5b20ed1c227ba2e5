"""Widgets that scroll, on a panel's background."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from bnstudio.gui.widgets.basic import boxed, column


def scrolled(layout: QLayout, sideways: bool = False) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(page := boxed(layout))
    page.setObjectName("page")
    return area


def scrolling(*parts: QWidget) -> QScrollArea:
    """A column that can be squeezed very low."""
    area = scrolled(column(*parts, None, spacing=4))
    area.setMinimumHeight(40)
    return area
