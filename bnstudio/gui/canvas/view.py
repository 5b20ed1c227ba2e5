"""The canvas widget: keeps a picture of the session and paints it. `controls` gives it mouse and keys."""

import math
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from bnstudio.editor.alignment import GRID
from bnstudio.editor.marks import Ball
from bnstudio.editor.selection import Selection
from bnstudio.gui import theme
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.banners import BeliefsBanner, NoticeBanner
from bnstudio.gui.canvas.camera import Camera
from bnstudio.gui.canvas.gestures import Gesture
from bnstudio.gui.canvas.hits import HANDLE_RADIUS, Hit, node_handles
from bnstudio.gui.canvas.naming import Naming
from bnstudio.gui.canvas.paint import paint_diagram
from bnstudio.gui.canvas.paint_legend import legend_size, paint_legend
from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM
from bnstudio.gui.canvas.pens import NO_BRUSH, brush, pen
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.canvas.scene import Scene
from bnstudio.gui.session import Session
from bnstudio.model.network import Network

Tool = Literal["select", "chance", "deterministic", "arc"]
BALL_TRIP_MS = 420
_EMPTY_HINT = ("Double-click to add a node.", "Then drag from the dot below a node to another one, to draw an arc.")


class Canvas(QWidget):
    mode_changed = Signal()  # the tool, the view, or snapping
    scene_changed = Signal()
    node_clicked = Signal(Hit, bool)  # on a state or a handle; whether Shift or Ctrl was held
    menu_requested = Signal(Hit, QPointF)  # at a point in the view

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Network diagram")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)
        self.session = session
        self.camera = Camera(self)
        self.scene = Scene(session.net)
        self.naming = Naming(self)
        self.banners = NoticeBanner(session), BeliefsBanner(session)
        self.tool: Tool = "select"
        self.snap = False
        self.hover = Hit()
        self.gesture: Gesture | None = None  # once it has become a drag
        self._ball: Ball | None = None
        self._trip = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=BALL_TRIP_MS)
        self._trip.setEasingCurve(QEasingCurve.Type.InOutQuad)
        for signal in (self.camera.moved, session.live.changed, session.selection_changed, self._trip.valueChanged):
            signal.connect(self._repaint)
        session.overlays.changed.connect(self._follow_marks)
        session.document.changed.connect(lambda: self.preview(session.net))
        session.document.opened.connect(self.fit)
        session.reveal_requested.connect(self.reveal)

    @property
    def picture(self) -> Picture:
        live = self.session.live
        shown = live.last_good
        travelling = self._trip.state() == QVariantAnimation.State.Running
        return Picture(
            self.scene,
            shown.beliefs,
            shown.baseline,
            self.session.overlays.marks,
            stale=live.overdue or live.answer is not shown,
            approximate=shown.sampling_error is not None,
            selection=self.session.selection,
            hovered=(self.hover.node, self.hover.state) if self.hover.part in ("state", "more") else None,
            ball_progress=self._trip.currentValue() if travelling else 1.0,
        )

    @property
    def still_picture(self) -> Picture:
        """For export: the picture without the selection and the mouse's highlight."""
        return replace(self.picture, selection=Selection(), hovered=None, ball_progress=1.0)

    def preview(self, net: Network) -> None:
        """Show a network, which during a drag is not yet the document's."""
        self._show(Scene(net, self.scene.ovals, self.scene))

    def set_ovals(self, ovals: bool) -> None:
        self._show(Scene(self.session.net, ovals, self.scene))
        self.mode_changed.emit()

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.setCursor(Qt.CursorShape.ArrowCursor if tool == "select" else Qt.CursorShape.CrossCursor)
        self.mode_changed.emit()

    def set_snap(self, snap: bool) -> None:
        self.snap = snap
        self.mode_changed.emit()

    def fit(self) -> None:
        self.camera.fit(self.scene.extent)

    def reveal(self, names: tuple[str, ...]) -> None:
        self.camera.reveal(self.scene.box_around(names))

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        if self.hover.node not in scene.index:
            self.hover = Hit()
        self.scene_changed.emit()
        self.update()

    def _repaint(self) -> None:
        self.update()

    def _follow_marks(self) -> None:
        if (ball := self.session.overlays.marks.ball) != self._ball:
            self._ball = ball
            self._trip.stop()
            if ball:
                self._trip.start()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.camera.fitted is not None:
            self.camera.fit(self.camera.fitted)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, camera = self.picture, self.camera
        with QPainter(self) as painter:
            self._paint_paper(painter, picture.colors)
            painter.setTransform(camera.transform)
            area = QRectF(
                camera.to_diagram(event.rect().topLeft().toPointF()), event.rect().size().toSizeF() / camera.zoom
            )
            paint_diagram(painter, picture, area, camera.zoom)
            if self.gesture:
                self.gesture.paint(painter)
            else:
                self._paint_handles(painter, picture)
            painter.resetTransform()
            self._paint_legend(painter, picture)
            if self.gesture and self.gesture.hint:
                self._paint_hint(painter, self.gesture, picture.colors)
            if self.scene.extent.isEmpty():
                painter.setPen(pen(picture.colors.muted))
                text.draw_centred(painter, QRectF(self.rect()).center(), _EMPTY_HINT, text.LONG_OVAL)

    def _paint_legend(self, painter: QPainter, picture: Picture) -> None:
        """It gives its place to a banner, unless that one is there to stay."""
        passing, lasting = self.banners
        if passing.isVisible() or (lasting.notice and lasting.notice.tone == "red"):
            return
        legend, widest = picture.marks.legend, self.width() - 20
        floor = lasting.y() if lasting.isVisible() else self.height()
        corner = QPointF(10.5, floor - 9.5 - legend_size(legend, widest).height())
        paint_legend(painter, legend, corner, widest, picture.colors)

    def _paint_paper(self, painter: QPainter, colors: theme.Colors) -> None:
        painter.fillRect(self.rect(), QColor(colors.canvas))
        step = GRID * self.camera.zoom
        if step < 12:
            return
        # One row of dots, stamped for each line: a thousand separate dots would cost more than the nodes.
        ratio, origin = self.devicePixelRatioF(), self.camera.origin
        dots = QPixmap(math.ceil(self.width() * ratio), math.ceil(ratio))
        dots.fill(QColor(colors.canvas))
        with QPainter(dots) as stamp:
            ink = theme.mix(colors.canvas, colors.node_line, 0.5)
            for column in range(int(self.width() / step) + 1):
                stamp.fillRect(round((origin.x() % step + column * step) * ratio), 0, dots.height(), dots.height(), ink)
        dots.setDevicePixelRatio(ratio)
        for line in range(int(self.height() / step) + 1):
            painter.drawPixmap(QPointF(0, round(origin.y() % step + line * step)), dots)

    def _paint_handles(self, painter: QPainter, picture: Picture) -> None:
        colors, zoom = picture.colors, self.camera.zoom
        painter.setPen(pen(colors.accent, 1.5 / zoom))
        painter.setBrush(brush(colors.surface))
        if len(picture.selection.arcs) == 1:
            for end in self.scene.segment(picture.selection.arcs[0]):
                painter.drawEllipse(end, 4.5 / zoom, 4.5 / zoom)
        if not self.hover.node or self.tool != "select" or zoom < FULL_DETAIL_ZOOM:
            return
        for part, place in node_handles(self.scene, self.hover.node).items():
            active = part == self.hover.part
            painter.setPen(pen(colors.accent, 1.3))
            painter.setBrush(brush(colors.accent if active else colors.surface))
            painter.drawEllipse(place, HANDLE_RADIUS, HANDLE_RADIUS)
            painter.setPen(pen(colors.on_tone if active else colors.accent, 1.5))
            painter.setBrush(NO_BRUSH)
            if part == "target":
                painter.drawEllipse(place, 3.2, 3.2)
            else:
                painter.drawLine(place + QPointF(0, -4.5), place + QPointF(0, 4))
                painter.drawPolyline([place + QPointF(-3.5, 0.5), place + QPointF(0, 4), place + QPointF(3.5, 0.5)])

    def _paint_hint(self, painter: QPainter, gesture: Gesture, colors: theme.Colors) -> None:
        width = min(text.width_of(gesture.hint, text.BODY) + 2, 340)
        box = QRectF(0, 0, width + 16, text.paragraph_height(gesture.hint, width) + 12)
        at = self.camera.to_view(gesture.point) + QPointF(14, 20)
        box.moveTo(max(min(at.x(), self.width() - box.width() - 4), 4), min(at.y(), self.height() - box.height() - 4))
        painter.setPen(pen(colors.red))
        painter.setBrush(brush(colors.surface))
        painter.drawRoundedRect(box, 5, 5)
        painter.setFont(text.font(text.BODY))
        painter.drawText(box.adjusted(8, 6, -8, 0), text.WRAPPED, gesture.hint)
