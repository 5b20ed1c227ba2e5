"""Pens and brushes, made once: a frame may ask for thousands."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from bnstudio.gui import theme

NO_PEN = QPen(Qt.PenStyle.NoPen)
NO_BRUSH = QBrush()


@lru_cache(1024)
def pen(color: str, width: float = 1.0, dashed: bool = False) -> QPen:
    """Width 0 is one pixel at any zoom."""
    made = QPen(QColor(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashed:
        made.setDashPattern([5 / max(width, 1), 3.5 / max(width, 1)])
    return made


@lru_cache(1024)
def brush(color: str) -> QBrush:
    return QBrush(QColor(color))


@lru_cache(1024)
def blend(base: str, other: str, share: float) -> str:
    return theme.mix(base, other, share).name()
