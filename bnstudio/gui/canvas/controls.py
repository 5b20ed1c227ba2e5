"""Turns the mouse and the keys on the canvas into gestures and edits."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from bnstudio.editor.alignment import GRID
from bnstudio.editor.marks import NO_MARKS
from bnstudio.editor.selection import Selection
from bnstudio.gui.canvas import gestures
from bnstudio.gui.canvas.gestures import Gesture
from bnstudio.gui.canvas.hits import Hit, hit_at
from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM
from bnstudio.gui.canvas.tips import tip_for
from bnstudio.gui.canvas.view import Canvas
from bnstudio.gui.widgets.basic import tooltip

_DRAG_PIXELS = 4
_EDGE_PIXELS = 12  # a drag this near to the edge scrolls the canvas
_FASTEST_SCROLL = 24  # pixels a frame
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_CURSORS = {
    **dict.fromkeys(("state", "more", "target"), Qt.CursorShape.PointingHandCursor),
    **dict.fromkeys(("connect", "head", "tail"), Qt.CursorShape.CrossCursor),
    "resize": Qt.CursorShape.SizeHorCursor,
}

# The keys and gestures that are no actions, for the shortcut sheet.
CANVAS_HELP = (
    ("Add a node", "Double-click the canvas"),
    ("Draw an arc", "Drag from the dot below a node"),
    ("Move an arc's end", "Select the arc, and drag the end"),
    ("Observe or retract a state", "Click it, or 1 to 9"),
    ("Rule a state out", "Shift+click it"),
    ("Select several", "Drag a box, or Shift+click"),
    ("Select the next node", "Ctrl+arrows; with Shift, add it"),
    ("Nudge", "Arrows; with Shift, further"),
    ("Pan", "Drag with the right or middle button, or with Space held"),
    ("Zoom", "Wheel, or pinch"),
)


class Controls(QObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.canvas, self.session, self.camera = canvas, canvas.session, canvas.camera
        self._pressed: Gesture | None = None
        self._pressed_at = self._mouse = QPointF()
        self._scrolling = QTimer(self, interval=16)
        self._scrolling.timeout.connect(self._scroll)
        self._button = Qt.MouseButton.NoButton
        self._space_held = False
        self._handlers: dict[QEvent.Type, Callable[[Any], object]] = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseButtonDblClick: self._double_click,
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
            QEvent.Type.Wheel: self._wheel,
            QEvent.Type.NativeGesture: self._pinch,
            QEvent.Type.ToolTip: self._show_tip,
            QEvent.Type.ContextMenu: self._menu_key,
            QEvent.Type.KeyPress: self._key,
            QEvent.Type.KeyRelease: self._key_up,
        }
        canvas.installEventFilter(self)
        # An undo in mid-drag may remove what is being dragged.
        self.session.document.changed.connect(self._end_gesture)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave:
            self._hover(Hit())
        elif kind == QEvent.Type.FocusOut:
            self._space_held = False
        handler = self._handlers.get(kind)
        return handler is not None and handler(event) is not False

    def _hit(self, position: QPointF) -> Hit:
        return hit_at(self.canvas.picture, self.camera.to_diagram(position), self.camera.zoom, self.canvas.hover.node)

    def _press(self, event: QMouseEvent) -> None:
        canvas = self.canvas
        canvas.setFocus()
        self._end_gesture()
        hit, point = self._hit(event.position()), self.camera.to_diagram(event.position())
        extend = bool(event.modifiers() & (_SHIFT | _CONTROL))
        self._pressed_at, self._button = event.position(), event.button()
        if event.button() != Qt.MouseButton.LeftButton or self._space_held:
            self._pressed = gestures.Pan(canvas, point)
        elif canvas.tool in ("chance", "deterministic") and not hit.node:
            deterministic = canvas.tool == "deterministic"
            canvas.set_tool("select")
            canvas.naming.add_node(deterministic, point)
        elif hit.node and (canvas.tool == "arc" or hit.part == "connect"):
            self._pressed = gestures.Connect(canvas, point, hit.node)
        elif hit.part in ("head", "tail"):
            self._pressed = gestures.Connect(canvas, point, hit.arc[hit.part == "tail"], hit.arc)
        elif hit.part == "nothing":
            self._pressed = gestures.RubberBand(canvas, point, extend)
        else:
            self._pressed = (gestures.ResizeNote if hit.part == "resize" else gestures.Move)(canvas, point, hit, extend)

    def _double_click(self, event: QMouseEvent) -> None:
        hit = self._hit(event.position())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() and self.canvas.tool == "select"
        if plain and hit.part == "nothing":
            self.canvas.naming.add_node(at=self.camera.to_diagram(event.position()))
        elif plain and hit.node and self.camera.zoom < FULL_DETAIL_ZOOM:
            self.canvas.reveal((hit.node,))
        elif plain and hit.part in ("node", "note", "group"):
            if not self.canvas.naming.editor.isVisible():
                self.canvas.naming.edit(hit.selection)
        else:
            self._press(event)

    def _move(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._hover(self._hit(event.position()))
        elif self.canvas.gesture or (event.position() - self._pressed_at).manhattanLength() >= _DRAG_PIXELS:
            self.canvas.gesture, self._mouse = self._pressed, event.position()
            self._drag()
            if not isinstance(self._pressed, gestures.Pan) and not self._scrolling.isActive():
                self._scrolling.start()

    def _drag(self) -> None:
        if self.canvas.gesture:
            self.canvas.gesture.drag(self.camera.to_diagram(self._mouse))
            self.canvas.update()

    def _scroll(self) -> None:
        """The further out the mouse is, the faster."""
        calm = QRectF(self.canvas.rect()).adjusted(_EDGE_PIXELS, _EDGE_PIXELS, -_EDGE_PIXELS, -_EDGE_PIXELS)
        x, y = self._mouse.x(), self._mouse.y()
        beyond = QPointF(x - min(max(x, calm.left()), calm.right()), y - min(max(y, calm.top()), calm.bottom()))
        if distance := beyond.manhattanLength():
            self.camera.pan(-beyond * min(0.4, _FASTEST_SCROLL / distance))
            self._drag()

    def _release(self, event: QMouseEvent) -> None:
        gesture, dragged = self._pressed, self.canvas.gesture is not None
        if gesture is None or event.button() != self._button:
            return
        self._end_gesture()
        if dragged:
            gesture.drop()
        elif event.button() == Qt.MouseButton.RightButton:
            self._request_menu(self._hit(event.position()), event.position())
        else:
            gesture.click()

    def _end_gesture(self) -> None:
        self._pressed = None
        self._scrolling.stop()
        if self.canvas.gesture:
            self.canvas.gesture = None
            self.session.overlays.show("gesture", NO_MARKS)
            self.canvas.preview(self.session.net)

    def _hover(self, hit: Hit) -> None:
        if hit != self.canvas.hover:
            self.canvas.hover = hit
            if self.canvas.tool == "select":
                self.canvas.setCursor(_CURSORS.get(hit.part, Qt.CursorShape.ArrowCursor))
            self.canvas.update()

    def _wheel(self, event: QWheelEvent) -> None:
        touchpad = (
            event.deviceType() == QInputDevice.DeviceType.TouchPad or event.phase() != Qt.ScrollPhase.NoScrollPhase
        )
        turn = event.angleDelta().toPointF()
        if event.modifiers() & _CONTROL or not (touchpad or event.modifiers() or turn.x()):
            self.camera.zoom_by(1.0015 ** turn.y(), event.position())
        elif event.modifiers() & _SHIFT and not turn.x():
            self.camera.pan(QPointF(turn.y() / 2, 0))
        else:
            self.camera.pan(turn / 2 if event.pixelDelta().isNull() else event.pixelDelta().toPointF())

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.camera.zoom_by(1 + event.value(), event.position())

    def _show_tip(self, event: QHelpEvent) -> bool:
        if self.canvas.childAt(event.pos()):
            return False
        tip = tip_for(self.canvas.picture, self._hit(event.pos().toPointF()))
        QToolTip.showText(event.globalPos(), tooltip(tip), self.canvas)
        return True

    def _menu_key(self, event: QContextMenuEvent) -> None:
        """The mouse's menu waits for the release instead, since the right button also pans."""
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            node = self.session.node
            place = self.canvas.scene.box(node.name).center() if node else self.camera.area.center()
            self._request_menu(Hit("node", node.name) if node else Hit(), self.camera.to_view(place))

    def _request_menu(self, hit: Hit, position: QPointF) -> None:
        if not self.session.selection.covers(hit.selection):
            self.session.select(hit.selection)
        self.canvas.menu_requested.emit(hit, position)

    def _key(self, event: QKeyEvent) -> bool:
        key, node = event.key(), self.session.node
        if key == Qt.Key.Key_Escape:
            if self._pressed is None and self.canvas.tool == "select":
                self.session.select(Selection())
            self._end_gesture()
            self.canvas.set_tool("select")
        elif key == Qt.Key.Key_Space:
            self._space_held = True
        elif key in _DIRECTIONS:
            self._arrow(_DIRECTIONS[key], event.modifiers())
        elif node and 0 <= key - Qt.Key.Key_1 < min(len(node.states), 9):
            self.canvas.node_clicked.emit(Hit("state", node.name, node.states[key - Qt.Key.Key_1]), False)
        else:
            return False
        return True

    def _key_up(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
        return False

    def _arrow(self, direction: tuple[int, int], modifiers: Qt.KeyboardModifier) -> None:
        selection, scene, node = self.session.selection, self.canvas.scene, self.session.node
        if modifiers & _CONTROL:
            name = scene.neighbour(node.name, direction) if node else next(iter(scene.names), None)
            if name:
                kept = [other for other in selection.nodes if other != name] if modifiers & _SHIFT else []
                self.session.select_nodes([*kept, name])
                self.canvas.reveal((name,))
        elif selection:
            step = GRID * (5 if modifiers & _SHIFT else 1) if self.canvas.snap else GRID if modifiers & _SHIFT else 2
            dx, dy = direction
            self.session.document.edit("Nudge", gestures.moved, selection, dx * step, dy * step, merge=selection)
        else:
            self.camera.pan(QPointF(*direction) * -60)
