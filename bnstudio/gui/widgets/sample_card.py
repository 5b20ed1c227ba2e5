"""A button that shows a sample: a sketch of its graph, its name and what it is about."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from bnstudio.display import counted
from bnstudio.editor.marks import ArcMark
from bnstudio.gui import theme
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.paint_arcs import paint_segments
from bnstudio.gui.canvas.pens import NO_BRUSH, blend, brush, pen
from bnstudio.gui.canvas.scene import Scene
from bnstudio.gui.storage.samples import Sample

CARD_WIDTH = 196  # at least
_HEIGHT = 222
_SKETCH_HEIGHT = 128
_PADDING = 14
_MOST_LINES = 3
_NAME: text.Style = (14, True)
_NODE_RADIUS = 15  # in the sketch's own units, in which arcs are drawn as on the canvas


def _first_lines(summary: str, width: float) -> tuple[str, ...]:
    lines = text.wrapped(summary, text.BODY, width, _MOST_LINES + 1)
    if len(lines) <= _MOST_LINES:
        return lines
    return (*lines[: _MOST_LINES - 1], lines[_MOST_LINES - 1].rpartition(" ")[0] + " …")


class SampleCard(QAbstractButton):
    def __init__(self, sample: Sample) -> None:
        super().__init__()
        self.sample = sample
        self.setAccessibleName(sample.net.name)
        self.setAccessibleDescription(f"{sample.summary} {counted(len(sample.net.nodes), 'node')}.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(CARD_WIDTH, _HEIGHT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, box = theme.colors(), QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
        lit = self.underMouse() or self.hasFocus()
        outline = QPainterPath()
        outline.addRoundedRect(box, 9, 9)
        sketch, upper = QRectF(box.left(), box.top(), box.width(), _SKETCH_HEIGHT), QPainterPath()
        upper.addRect(sketch)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, brush(colors.surface))
            painter.fillPath(outline & upper, brush(blend(colors.surface, colors.accent, 0.13 if lit else 0.06)))
            painter.strokePath(outline, pen(colors.accent if lit else colors.line, 2 if self.hasFocus() else 1))
            left, top, width = box.left() + _PADDING, sketch.bottom() + 24, box.width() - 2 * _PADDING
            painter.setPen(pen(colors.text))
            painter.setFont(text.font(_NAME))
            painter.drawText(QPointF(left, top), text.elided(self.sample.net.name, _NAME, width))
            painter.setPen(pen(colors.muted))
            painter.setFont(text.font(text.BODY))
            for number, line in enumerate(_first_lines(self.sample.summary, width)):
                painter.drawText(QPointF(left, top + 21 + 16 * number), line)
            self._paint_sketch(painter, sketch.adjusted(26, 22, -26, -22), colors)

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self.sample.net)

    def _paint_sketch(self, painter: QPainter, box: QRectF, colors: theme.Colors) -> None:
        """The nodes as discs, spread over the box."""
        scene = self._scene
        zoom = min(0.62, 1.6 / len(scene.names) ** 0.5)
        low, high = scene.centres.min(0), scene.centres.max(0)
        scale = np.array(box.size().toTuple()) / zoom / np.maximum(high - low, 1)
        centres = (scene.centres - (low + high) / 2) * np.minimum(scale, 1.3 * scale.min())
        start, end = centres[scene.arc_ends[:, 0]], centres[scene.arc_ends[:, 1]]
        gap = (end - start) / np.hypot(*(end - start).T)[:, None] * (_NODE_RADIUS + 3)
        painter.translate(box.center())
        painter.scale(zoom, zoom)
        paint_segments(painter, np.hstack([start + gap, end - gap]), ArcMark("muted", weight=0.2), colors)
        for node, (x, y) in zip(self.sample.net.nodes.values(), centres.tolist(), strict=True):
            painter.setPen(pen(colors.accent, 2.4))
            painter.setBrush(brush(colors.surface if node.parents else colors.accent))
            painter.drawEllipse(QPointF(x, y), _NODE_RADIUS, _NODE_RADIUS)
            if node.kind == "deterministic":
                painter.setBrush(NO_BRUSH)
                painter.drawEllipse(QPointF(x, y), _NODE_RADIUS - 5.5, _NODE_RADIUS - 5.5)
