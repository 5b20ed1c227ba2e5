"""A small map of a large diagram, which shows where the view is and moves it."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from bnstudio.gui import theme
from bnstudio.gui.canvas.paint_nodes import paint_specks
from bnstudio.gui.canvas.pens import pen
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.canvas.view import Canvas

_FEWEST_NODES = 25
_REDRAW_AFTER_MS = 150


class Minimap(QWidget):
    """Appears when a model of some size does not fit in the view."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.canvas = canvas
        self.setFixedSize(180, 124)
        self.setAccessibleName("Map of the diagram")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._map: tuple[QPixmap, QTransform, theme.Colors] | None = None
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_AFTER_MS)  # not on every frame of a drag
        self._redraw.timeout.connect(self._forget_map)
        canvas.scene_changed.connect(self._redraw.start)
        canvas.session.document.opened.connect(self._forget_map)
        canvas.camera.moved.connect(self._follow)
        self.hide()

    def _forget_map(self) -> None:
        self._map = None
        self._follow()

    def _follow(self) -> None:
        scene = self.canvas.scene
        self.setVisible(len(scene.names) >= _FEWEST_NODES and not self.canvas.camera.area.contains(scene.extent))
        self.update()

    def _drawn_map(self) -> tuple[QPixmap, QTransform, theme.Colors]:
        colors, scene = theme.colors(), self.canvas.scene
        if self._map is None or self._map[2] is not colors:
            extent = scene.extent
            zoom = min((self.width() - 12) / max(extent.width(), 1), (self.height() - 12) / max(extent.height(), 1))
            shift = QRectF(self.rect()).center() - extent.center() * zoom
            transform = QTransform(zoom, 0, 0, zoom, shift.x(), shift.y())
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(QColor(colors.surface))
            with QPainter(pixmap) as painter:
                painter.setTransform(transform)
                paint_specks(painter, Picture(scene), list(range(len(scene.names))), zoom)
            self._map = pixmap, transform, colors
        return self._map

    def paintEvent(self, event: QPaintEvent) -> None:
        pixmap, transform, colors = self._drawn_map()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, pixmap)
            painter.setPen(pen(colors.line))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setPen(pen(colors.accent, 2))
            painter.drawRect(transform.mapRect(self.canvas.camera.area))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point: QPointF = self._drawn_map()[1].inverted()[0].map(event.position())
        self.canvas.camera.centre_on(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
