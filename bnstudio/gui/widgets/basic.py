"""Labels, buttons and layouts, made so that users' text stays text and every control has an accessible name."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bnstudio.gui import theme

Role = Literal["", "hero", "title", "lead", "heading", "hint", "error"]
Part = QWidget | QLayout | None  # None is a stretch
_Box = TypeVar("_Box", bound=QBoxLayout)


def label(text: str = "", role: Role = "", wrap: bool = True) -> QLabel:
    """Plain text, whatever it holds."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if wrap:  # a long name must not widen its panel
        widget.setMinimumWidth(40)
    return widget


def tooltip(text: str) -> str:
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def menu_text(text: str) -> str:
    """For menus, tabs and buttons, where & marks a mnemonic and a tab a shortcut."""
    return shortened(" ".join(text.split()), 60).replace("&", "&&")


def button(text: str, clicked: Callable[[], object], tip: str = "", primary: bool = False) -> QPushButton:
    widget = QPushButton(menu_text(text))
    widget.setToolTip(tooltip(tip))
    widget.setAutoDefault(False)
    widget.setProperty("primary", primary)
    widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(icon: str, name: str, clicked: Callable[[], object], text: str = "") -> QToolButton:
    """`name` is its tooltip and accessible name."""
    widget = QToolButton()
    widget.setIcon(theme.icon(icon))
    widget.setToolTip(tooltip(name))
    widget.setAccessibleName(name)
    if text:
        widget.setText(menu_text(text))
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.clicked.connect(lambda: clicked())
    return widget


def rule() -> QWidget:
    line = QWidget()
    line.setFixedHeight(1)
    line.setStyleSheet("background: palette(mid)")
    line.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return line


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def boxed(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be shown and hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()  # it may be the one whose click led here
        elif inner := item.layout():
            clear(inner)


def _filled(box: _Box, parts: tuple[Part, ...], spacing: int, margin: int) -> _Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
