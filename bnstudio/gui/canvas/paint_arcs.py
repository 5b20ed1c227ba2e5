"""Paints arcs and extra edges, in one batch for each look."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from bnstudio.editor.marks import ArcMark
from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM
from bnstudio.gui.canvas.pens import NO_PEN, blend, brush, pen
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.theme import Colors

_TONED = 2.6  # the width of a marked line
_BEND_UP_TO = 1200  # extra edges times nodes; in a larger tangle no way is clear anyway
_SMOOTH_UP_TO = 140  # thin lines in view; smoothing such a tangle would take a quarter of the frame
_PLAIN = ArcMark()
_SELECTED = ArcMark("accent")


def paint_arcs(
    painter: QPainter, picture: Picture, segments: np.ndarray, area: QRectF, zoom: float, heads: bool
) -> None:
    """`segments` has a line for each arc of the scene."""
    scene, marks = picture.scene, picture.marks
    visible = scene.arcs_in(area)
    if not heads:  # one that is only a pixel or two long is lost between its nodes
        spans = np.maximum(*np.abs(segments[visible, :2] - segments[visible, 2:]).T)
        visible = visible[spans * zoom > 2.5]
    special = {**marks.arcs, **dict.fromkeys(picture.selection.arcs, _SELECTED)}
    looks: dict[ArcMark, list[int] | np.ndarray] = {_PLAIN: visible}
    if special:
        arcs, by_identity = scene.net.arcs, defaultdict(list)
        for number in visible.tolist():  # marks are mostly shared objects, and hashing each is slow
            by_identity[id(special.get(arcs[number], _PLAIN))].append(number)
        looks = {}
        for numbers in by_identity.values():
            mark = special.get(arcs[numbers[0]], _PLAIN)
            looks[mark] = [*looks.get(mark, ()), *numbers]
    for mark in sorted(looks, key=lambda mark: (mark.tone is not None, not mark.faded)):
        paint_segments(painter, segments[looks[mark]], mark, picture.colors, zoom, heads, area)

    edges: dict[ArcMark, list[list[int]]] = defaultdict(list)
    for edge in marks.edges:
        if edge.ends[0] not in scene.index or edge.ends[1] not in scene.index:
            continue
        if len(marks.edges) * len(scene.names) <= _BEND_UP_TO and (control := scene.bend(*edge.ends)):
            curve = QPainterPath(scene.box(edge.ends[0]).center())  # its ends lie under the nodes
            curve.quadTo(control, scene.box(edge.ends[1]).center())
            painter.strokePath(curve, pen(getattr(picture.colors, edge.mark.tone or "arc"), _TONED, edge.mark.dashed))
        else:
            edges[edge.mark].append([scene.index[end] for end in edge.ends])
    for mark, ends in edges.items():
        paint_segments(painter, scene.segments_between(np.array(ends)), mark, picture.colors, zoom, heads)


def paint_segments(
    painter: QPainter,
    segments: np.ndarray,
    mark: ArcMark,
    colors: Colors,
    zoom: float = 1,
    heads: bool = True,
    area: QRectF | None = None,
) -> None:
    """`segments` has a row (x1, y1, x2, y2) for each line. Heads outside `area` are left out."""
    hairlines = zoom < FULL_DETAIL_ZOOM and not mark.tone  # much quicker to draw, and as wide as they would be
    color = getattr(colors, mark.tone) if mark.tone else colors.arc
    width = (_TONED if mark.tone else 1.5) if mark.weight is None else round(0.7 + 5.3 * mark.weight, 1)
    if mark.faded and not mark.tone:  # a path through irrelevant nodes must still stand out
        color, width = blend(colors.canvas, color, 0.3), min(width, 1.3)
    elif mark.tone:
        width = max(width, round(1.5 / zoom))
    elif hairlines:
        color = blend(colors.canvas, color, 0.25 + 0.75 * round(0.4 if mark.weight is None else mark.weight, 1))
    start, tip = segments[:, :2], segments[:, 2:]
    if heads and not mark.headless:
        length = max(8.5 + 2 * width, 5.5 / zoom)
        back = (start - tip) / np.maximum(np.hypot(*(start - tip).T), 1e-9)[:, None] * length
        side = back[:, ::-1] * (0.4, -0.4)
        painter.setPen(NO_PEN)
        painter.setBrush(brush(color))
        corners = np.hstack([tip, tip + back + side, tip + back - side])
        if area is not None:
            corners = corners[((tip >= area.topLeft().toTuple()) & (tip <= area.bottomRight().toTuple())).all(axis=1)]
        for x1, y1, x2, y2, x3, y3 in corners.tolist():
            painter.drawConvexPolygon([QPointF(x1, y1), QPointF(x2, y2), QPointF(x3, y3)])
        tip = tip + back * 0.9
    painter.save()
    if len(segments) > _SMOOTH_UP_TO and width * zoom <= 1 and mark.weight is None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        color = color if hairlines else blend(colors.canvas, color, 0.6)  # as light as a smoothed line looks
    painter.setPen(pen(color, 0 if hairlines else width, mark.dashed and not hairlines))
    painter.drawLines([QLineF(x1, y1, x2, y2) for x1, y1, x2, y2 in np.hstack([start, tip]).tolist()])
    painter.restore()
