"""Which part of the diagram the canvas shows, and at what size."""

from PySide6.QtCore import QMarginsF, QObject, QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QWidget

from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM

_MIN_ZOOM, _MAX_ZOOM = 0.002, 4.0
_LARGEST_FIT = 1.15
_REVEAL_MARGIN = 20
_FIT_MARGINS = QMarginsF(22, 20, 22, 52)  # the legend and the banners need the room below


class Camera(QObject):
    moved = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.zoom = 1.0
        self.origin = QPointF()  # where the diagram's (0, 0) is in the view
        self.fitted: QRectF | None = None  # what it was last fitted to, until the user moves it

    @property
    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self.origin.x(), self.origin.y())

    @property
    def area(self) -> QRectF:
        return QRectF(self.to_diagram(QPointF()), self._view.size().toSizeF() / self.zoom)

    def to_diagram(self, point: QPointF) -> QPointF:
        return (point - self.origin) / self.zoom

    def to_view(self, point: QPointF) -> QPointF:
        return point * self.zoom + self.origin

    def pan(self, pixels: QPointF) -> None:
        self._set(self.zoom, self.origin + pixels)

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        """The diagram stays put under `anchor`, by default the middle of the view."""
        anchor = self._middle if anchor is None else anchor
        zoom = min(max(self.zoom * factor, _MIN_ZOOM), _MAX_ZOOM)
        self._set(zoom, anchor - self.to_diagram(anchor) * zoom)

    def centre_on(self, point: QPointF, zoom: float | None = None) -> None:
        zoom = zoom or self.zoom
        self._set(zoom, self._middle - point * zoom)

    def fit(self, box: QRectF) -> None:
        room = QRectF(self._view.rect()).marginsRemoved(_FIT_MARGINS)
        zoom = 1.0 if box.isEmpty() else min(room.width() / box.width(), room.height() / box.height(), _LARGEST_FIT)
        zoom = max(zoom, _MIN_ZOOM)
        self._set(zoom, room.center() - box.center() * zoom, fitted=box)

    def reveal(self, box: QRectF) -> None:
        """Move only if the box is out of view or too small to read."""
        area = self.area
        if box.isEmpty() or (area.contains(box) and self.zoom >= FULL_DETAIL_ZOOM):
            return
        margin = _REVEAL_MARGIN / self.zoom
        room = area.adjusted(margin, margin, -margin, -margin)
        if self.zoom >= FULL_DETAIL_ZOOM and _fits(box, room.size()) and area.intersects(box):
            # It is nearly in view: a short move keeps the user's bearings.
            dx = max(room.left() - box.left(), 0) + min(room.right() - box.right(), 0)
            dy = max(room.top() - box.top(), 0) + min(room.bottom() - box.bottom(), 0)
            self.pan(QPointF(dx, dy) * self.zoom)
        elif _fits(box, self._view.size().toSizeF() / (zoom := self.zoom if self.zoom >= FULL_DETAIL_ZOOM else 0.8)):
            self.centre_on(box.center(), zoom)
        else:
            self.fit(box)

    @property
    def _middle(self) -> QPointF:
        return QRectF(self._view.rect()).center()

    def _set(self, zoom: float, origin: QPointF, fitted: QRectF | None = None) -> None:
        self.zoom, self.origin, self.fitted = zoom, origin, fitted
        self.moved.emit()


def _fits(box: QRectF, size: QSizeF) -> bool:
    return box.width() < size.width() and box.height() < size.height()
