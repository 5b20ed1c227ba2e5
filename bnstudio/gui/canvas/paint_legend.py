"""Paints the legend of the marks: a strip of samples and their meanings, which wraps."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from bnstudio.editor.marks import ArcMark, Badge, LegendEntry
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.paint_arcs import paint_segments
from bnstudio.gui.canvas.paint_nodes import badge_width, paint_badge, paint_frame
from bnstudio.gui.canvas.pens import blend, brush, pen
from bnstudio.gui.theme import Colors

_LINE_HEIGHT = 24
_PADDING = 10
_SAMPLE_WIDTH = 30


def legend_size(entries: Sequence[LegendEntry], widest: float) -> QSizeF:
    places = _places(entries, widest)
    if not places:
        return QSizeF(0, 0)
    return QSizeF(max(place.right() for place in places) + _PADDING, places[-1].bottom() + 3)


def paint_legend(
    painter: QPainter, entries: Sequence[LegendEntry], corner: QPointF, widest: float, colors: Colors
) -> None:
    """`corner` is the top left."""
    if not entries:
        return
    painter.setPen(pen(colors.line))
    painter.setBrush(brush(colors.surface))
    painter.drawRoundedRect(QRectF(corner, legend_size(entries, widest)), 6, 6)
    for entry, place in zip(entries, _places(entries, widest), strict=True):
        sample, left, middle = entry.sample, corner.x() + place.left(), corner.y() + place.center().y()
        if isinstance(sample, Badge):
            paint_badge(painter, sample, left, middle, colors)
        elif isinstance(sample, ArcMark):
            paint_segments(painter, np.array([[left, middle, left + _SAMPLE_WIDTH, middle]]), sample, colors)
        else:
            fill = blend(colors.surface, colors.amber, 0.5 * sample.tint)
            paint_frame(painter, QRectF(left, middle - 7, _SAMPLE_WIDTH, 14), colors, sample, fill)
        painter.setPen(pen(colors.text))
        painter.setFont(text.font(text.BODY))
        painter.drawText(QPointF(left + _sample_width(entry) + 6, middle + 4.2), entry.meaning)


def _sample_width(entry: LegendEntry) -> float:
    return badge_width(entry.sample) if isinstance(entry.sample, Badge) else _SAMPLE_WIDTH


def _places(entries: Sequence[LegendEntry], widest: float) -> list[QRectF]:
    places, x, y = [], float(_PADDING), 3.0
    for entry in entries:
        width = _sample_width(entry) + 6 + text.width_of(entry.meaning, text.BODY)
        if x > _PADDING and x + width + _PADDING > widest:
            x, y = _PADDING, y + _LINE_HEIGHT
        places.append(QRectF(x, y, width, _LINE_HEIGHT))
        x += width + 16
    return places
