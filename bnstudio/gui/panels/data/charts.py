"""The curves of the Data panel: ROC, calibration, and EM's log-likelihood."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from bnstudio.display import Grid
from bnstudio.gui.theme import Colors
from bnstudio.gui.widgets.chart_export import Chart

if TYPE_CHECKING:
    from bnstudio.learning.scores import Calibration, Roc

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Ticks = Sequence[tuple[float, str]]  # where along the axis, from 0 to 1, and what to write there
_SHARES: Ticks = ((0, "0"), (0.5, "0.5"), (1, "1"))


class _Curve(Chart):
    """A line through points in the unit square."""

    x_ticks, y_ticks = _SHARES, _SHARES
    diagonal = True

    def __init__(self, name: str, x_title: str, y_title: str) -> None:
        super().__init__(name)
        self.heading, self.x_title, self.y_title = "", x_title, y_title
        self.points: list[tuple[float, float]] = []
        self.radii: list[float] = []  # of a dot at each point, if it has one
        self.numbers = Grid((), ())
        self.setMinimumSize(60, 40)

    def grid(self) -> Grid:
        return self.numbers

    def export_size(self) -> QSize:
        return QSize(420, 400)

    def paint(self, painter: QPainter, area: QRectF, colors: Colors) -> None:
        font = QFont(painter.font())
        fitting = area.width() / (1.35 * painter.fontMetrics().horizontalAdvance(self.x_title))  # beside the y axis
        font.setPointSizeF(font.pointSizeF() * min(max(fitting, 0.6), 0.88))
        painter.setFont(font)
        metrics = painter.fontMetrics()
        line, ticks = metrics.height(), max(metrics.horizontalAdvance(text) for _, text in self.y_ticks) + 4
        plot = area.adjusted(line + ticks + 2, line + 4, -10, -2 * line - 2)
        if plot.isEmpty():
            return

        def at(x: float, y: float) -> QPointF:
            return QPointF(plot.left() + x * plot.width(), plot.bottom() - y * plot.height())

        def write(box: QRectF, text: str, alignment: Qt.AlignmentFlag = _CENTRE, color: str = colors.muted) -> None:
            painter.setPen(QColor(color))
            painter.drawText(box, alignment | Qt.TextFlag.TextDontClip, text)

        painter.setPen(QColor(colors.line))
        painter.drawRect(plot)
        for share, text in self.x_ticks:
            write(QRectF(at(share, 0).x(), plot.bottom() + 2, 0, line), text)
        for share, text in self.y_ticks:
            write(QRectF(plot.left() - ticks - 4, at(0, share).y(), ticks, 0), text, _RIGHT)
        write(QRectF(plot.left(), area.top(), plot.width(), line), self.heading, color=colors.text)
        write(QRectF(plot.left(), area.bottom() - line, plot.width(), line), self.x_title)
        painter.save()
        painter.translate(area.left(), plot.center().y())
        painter.rotate(-90)
        write(QRectF(0, 0, 0, line), self.y_title)
        painter.restore()
        if self.diagonal:
            painter.setPen(QPen(QColor(colors.stale), 1, Qt.PenStyle.DashLine))
            painter.drawLine(at(0, 0), at(1, 1))
        points = [at(x, y) for x, y in self.points]
        painter.setPen(QPen(QColor(colors.accent), 2, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(points))
        painter.setPen(QColor(colors.surface))
        painter.setBrush(QColor(colors.accent))
        for point, radius in zip(points, self.radii, strict=False):
            painter.drawEllipse(point, radius, radius)


class RocChart(_Curve):
    def __init__(self) -> None:
        super().__init__("ROC curve", "False positive rate", "True positive rate")

    def show_curve(self, event: str, roc: "Roc") -> None:
        x, y = roc.false_positive_rates.tolist(), roc.true_positive_rates.tolist()
        undefined = math.isnan(roc.area)
        self.caption = f"ROC curve for {event}"
        self.heading = "No ROC: one class only" if undefined else f"ROC, area {roc.area:.3f}"
        self.points = [] if undefined else list(zip(x, y, strict=True))
        lines = list(zip(roc.thresholds.tolist(), x, y, strict=True))
        self.numbers = Grid(("Threshold", self.x_title, self.y_title), lines)
        self.setAccessibleDescription(self.heading)
        self.update()


class CalibrationChart(_Curve):
    def __init__(self) -> None:
        super().__init__("Calibration plot", "Predicted probability", "Observed share")
        self.heading = "Calibration"
        self.setToolTip("A larger dot stands for more rows")

    def show_curve(self, event: str, bins: "Calibration") -> None:
        x, y = bins.predicted.tolist(), bins.observed.tolist()
        self.caption = f"Calibration for {event}"
        self.points = list(zip(x, y, strict=True))
        self.radii = (2.5 + 3.5 * np.sqrt(bins.counts / bins.counts.max(initial=1))).tolist()
        self.numbers = Grid((self.x_title, self.y_title, "Rows"), list(zip(x, y, bins.counts.tolist(), strict=True)))
        self.update()


class LikelihoodChart(_Curve):
    diagonal = False

    def __init__(self, values: Sequence[float]) -> None:
        super().__init__("Log-likelihood", "Iteration", "Log-likelihood")
        low, high, last = min(values), max(values), max(len(values) - 1, 1)
        self.points = [(step / last, (value - low) / (high - low or 1)) for step, value in enumerate(values)]
        decimals = min(max(1 - math.floor(math.log10(high - low or 1)), 0), 8)  # enough to tell the ends apart
        self.x_ticks = (0, "0"), (1, f"{last:,}")
        self.y_ticks = (0, f"{low:,.{decimals}f}"), (1, f"{high:,.{decimals}f}")
        self.numbers = Grid((self.x_title, self.y_title), list(enumerate(values)))
        self.setMinimumHeight(280)
