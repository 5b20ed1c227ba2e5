"""One object for each drag. It previews as the mouse moves, and changes the document once, on release."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from bnstudio.editor import removal
from bnstudio.editor.alignment import nudge, snapped
from bnstudio.editor.marks import NO_MARKS, Arc, ArcMark, Marks, NodeMark, cycle_marks
from bnstudio.editor.selection import Selection
from bnstudio.errors import Error
from bnstudio.gui import theme
from bnstudio.gui.canvas.hits import Hit
from bnstudio.gui.canvas.paint_arcs import paint_segments
from bnstudio.gui.canvas.pens import pen
from bnstudio.gui.panels.editing import edit, edit_with_priors
from bnstudio.model import edits
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.gui.canvas.view import Canvas

_NARROWEST_NOTE = 80


class Gesture:
    """Points are in diagram units. With no `drag` between press and release it was a click, and `click` is called."""

    hint = ""  # shown beside the mouse

    def __init__(self, canvas: "Canvas", start: QPointF) -> None:
        self.canvas, self.session = canvas, canvas.session
        self.start = self.point = start

    def drag(self, point: QPointF) -> None:
        self.point = point

    def drop(self) -> None:
        """The button was released after a drag."""

    def click(self) -> None:
        """The button was released where it was pressed."""

    def paint(self, painter: QPainter) -> None:
        """Paint whatever the gesture adds to the diagram."""


class Pan(Gesture):
    def drag(self, point: QPointF) -> None:
        self.canvas.camera.pan((point - self.start) * self.canvas.camera.zoom)


class RubberBand(Gesture):
    def __init__(self, canvas: "Canvas", start: QPointF, extend: bool) -> None:
        super().__init__(canvas, start)
        self.base = self.session.selection if extend else Selection()

    def drag(self, point: QPointF) -> None:
        self.point = point
        scene, band = self.canvas.scene, QRectF(self.start, point).normalized()
        nodes = tuple(scene.names[number] for number in scene.nodes_in(band))
        notes = tuple(n for n, note in enumerate(scene.net.diagram.notes) if band.intersects(scene.note_box(note)))
        self.session.select(self.base | Selection(nodes, notes=notes))

    def click(self) -> None:
        self.session.select(self.base)

    def paint(self, painter: QPainter) -> None:
        wash = QColor(theme.colors().accent)
        wash.setAlpha(28)
        painter.setPen(pen(theme.colors().accent, 0))
        painter.setBrush(wash)
        painter.drawRect(QRectF(self.start, self.point).normalized())


def moved(net: Network, selection: Selection, dx: float, dy: float) -> Network:
    """Groups carry their members along."""
    diagram = net.diagram
    names = {*selection.nodes, *(member for number in selection.groups for member in diagram.groups[number].members)}
    net = nudge(net, names, dx, dy)
    for number in selection.notes:
        x, y = diagram.notes[number].position
        net = edits.set_note(net, number, position=(x + dx, y + dy))
    return net


class Move(Gesture):
    """Pressing on anything that can be selected. A click on a state enters a finding instead."""

    def __init__(self, canvas: "Canvas", start: QPointF, hit: Hit, extend: bool) -> None:
        super().__init__(canvas, start)
        self.hit, self.extend = hit, extend
        self.result = self.session.net

    def drag(self, point: QPointF) -> None:
        selection, net = self.session.selection, self.session.net
        if not selection.covers(self.hit.selection):
            self.session.select(selection | self.hit.selection if self.extend else self.hit.selection)
        shift = np.round((point - self.start).toTuple())
        if self.canvas.snap:
            anchor = np.array(net.diagram.positions.get(self.hit.node, (0, 0)))
            shift = snapped(anchor + shift) - anchor
        self.result = moved(net, self.session.selection, *shift.tolist())
        self.canvas.preview(self.result)

    def drop(self) -> None:
        self.session.document.apply("Move", self.result)

    def click(self) -> None:
        hit, selection = self.hit, self.session.selection
        if hit.part in ("state", "more", "target"):
            self.canvas.node_clicked.emit(hit, self.extend)
        elif not self.extend:
            self.session.select(hit.selection)
        else:
            self.session.select(
                selection - hit.selection if selection.covers(hit.selection) else selection | hit.selection
            )


class ResizeNote(Move):
    def drag(self, point: QPointF) -> None:
        left = self.session.net.diagram.notes[self.hit.number].position[0]
        self.result = edits.set_note(
            self.session.net, self.hit.number, width=max(round(point.x() - left), _NARROWEST_NOTE)
        )
        self.canvas.preview(self.result)

    def drop(self) -> None:
        self.session.document.apply("Resize note", self.result)


class Connect(Gesture):
    """Draws a new arc from `anchor`, or moves the other end of the arc `replacing`."""

    def __init__(self, canvas: "Canvas", start: QPointF, anchor: str, replacing: Arc | None = None) -> None:
        super().__init__(canvas, start)
        self.anchor, self.replacing = anchor, replacing
        self.from_anchor = replacing is None or replacing[0] == anchor
        self.over: str | None = None

    @property
    def arc(self) -> Arc | None:
        if self.over is None:
            return None
        return (self.anchor, self.over) if self.from_anchor else (self.over, self.anchor)

    def drag(self, point: QPointF) -> None:
        self.point = point
        over = self.canvas.scene.node_at(point)
        over = None if over == self.anchor else over
        if over != self.over:
            self.over = over
            self.hint, marks = self._verdict()
            self.session.overlays.show("gesture", marks)

    def _verdict(self) -> tuple[str, Marks]:
        if (arc := self.arc) is None or self.over is None or arc == self.replacing:
            return "", NO_MARKS
        try:
            edits.check_arc(self.session.net, *arc)
        except Error as refusal:
            cycle = self.session.net.dag.path(arc[1], arc[0])
            return str(refusal), cycle_marks(cycle) if cycle else Marks({self.over: NodeMark(outline="red")})
        return "", Marks({self.over: NodeMark(outline="green")})

    def drop(self) -> None:
        if (arc := self.arc) is None or arc == self.replacing:
            return
        if self.replacing:
            move = partial(removal.move_arc, old_arc=self.replacing, new_arc=arc)
            edit_with_priors(self.canvas, self.session, "Move arc", move)
        else:
            edit(self.session, "Add arc", edits.add_arc, *arc)

    def click(self) -> None:
        if not self.replacing:
            self.session.select_nodes([self.anchor])
            self.session.tell("To draw an arc, drag from the parent to the child.")

    def paint(self, painter: QPainter) -> None:
        scene = self.canvas.scene
        if self.arc:
            ends = scene.segment(self.arc)
        else:
            centre = scene.box(self.anchor).center()
            start = self.start if self.replacing is None else centre
            ends = (start, self.point) if self.from_anchor else (self.point, start)
        segment = np.array([[ends[0].x(), ends[0].y(), ends[1].x(), ends[1].y()]])
        paint_segments(painter, segment, ArcMark("red" if self.hint else "accent", dashed=True), theme.colors())
