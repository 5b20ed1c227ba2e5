"""Paints a whole picture, back to front. The screen, the minimap and every export come through here."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.paint_arcs import paint_arcs
from bnstudio.gui.canvas.paint_nodes import (
    BADGE_HEIGHT,
    FULL_DETAIL_ZOOM,
    badge_width,
    paint_badge,
    paint_node,
    paint_specks,
    place_badges,
)
from bnstudio.gui.canvas.pens import blend, brush, pen
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.canvas.scene import NOTE_PADDING, Scene

_TITLES_ZOOM = 0.15
_TITLES_UP_TO = 160  # nodes in view
_LARGEST_BADGE_SCALE = 1.4
_BALL_STOPS_SHORT = 28  # of its node, so as not to hide the marks
_BADGE_REACH = 60  # how far a node's marks may stick out of its box
_SMOOTH_UP_TO = 300  # nodes in view; beyond that antialiasing alone would take the frame's time


def paint_diagram(painter: QPainter, picture: Picture, area: QRectF, zoom: float = 1.0) -> None:
    """The painter is in diagram units. Only what touches `area` is painted, in the detail that `zoom` can show."""
    scene = picture.scene
    area = area.adjusted(-_BADGE_REACH, -_BADGE_REACH, _BADGE_REACH, _BADGE_REACH)
    numbers = scene.nodes_in(area).tolist()
    readable = zoom >= FULL_DETAIL_ZOOM or (zoom >= _TITLES_ZOOM and len(numbers) <= _TITLES_UP_TO)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, readable or len(numbers) <= _SMOOTH_UP_TO)
    _paint_groups(painter, picture, area)
    names = [scene.names[number] for number in numbers] if readable else []
    scale = min(max(0.95 / zoom, 1), _LARGEST_BADGE_SCALE)  # badges shrink less than their nodes
    marked = (name for name in names if name in picture.marks.nodes and picture.marks.nodes[name].badges)
    badges = [(scene.index[name], *placed) for name in marked for placed in place_badges(picture, name, scale)]
    segments = scene.segments
    if badges:
        boxes = [(x, y - BADGE_HEIGHT / 2, x + badge_width(badge), y + BADGE_HEIGHT / 2) for _, badge, x, y in badges]
        segments = scene.segments_stopping_at(np.array(boxes) * scale, np.array([owner for owner, *_ in badges]))
    paint_arcs(painter, picture, segments, area, zoom, heads=readable)
    _paint_notes(painter, picture, area, readable)
    if not readable:
        paint_specks(painter, picture, numbers, zoom)
    else:
        selected = set(picture.selection.nodes)
        for name in names:
            paint_node(painter, picture, name, zoom, name in selected)
        painter.save()
        painter.scale(scale, scale)
        for _, badge, left, middle in badges:
            paint_badge(painter, badge, left, middle, picture.colors)
        painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_ball(painter, picture, zoom)


def _paint_groups(painter: QPainter, picture: Picture, area: QRectF) -> None:
    colors = picture.colors
    boxes = [(picture.scene.group_box(group), n, group) for n, group in enumerate(picture.scene.net.diagram.groups)]
    for box, number, group in sorted(boxes, key=lambda entry: -entry[0].width() * entry[0].height()):
        if not box.intersects(area):
            continue
        tone = group.color or colors.node_line
        selected = number in picture.selection.groups
        painter.setPen(pen(colors.accent, 2) if selected else pen(blend(colors.canvas, tone, 0.5)))
        painter.setBrush(brush(blend(colors.canvas, tone, 0.08)))
        painter.drawRoundedRect(box, 12, 12)
        painter.setPen(pen(colors.muted))
        painter.setFont(text.font(text.TITLE))
        painter.drawText(box.topLeft() + QPointF(14, 20), text.elided(group.label, text.TITLE, box.width() - 28))


def _paint_notes(painter: QPainter, picture: Picture, area: QRectF, readable: bool) -> None:
    colors, pad = picture.colors, NOTE_PADDING
    for number, note in enumerate(picture.scene.net.diagram.notes):
        if not (box := Scene.note_box(note)).intersects(area):
            continue
        selected = number in picture.selection.notes
        painter.setPen(pen(colors.accent, 2) if selected else pen(blend(colors.surface, "#e0b030", 0.45)))
        painter.setBrush(brush(blend(colors.surface, "#f5c842", 0.14)))
        painter.drawRoundedRect(box, 4, 4)
        if readable:
            painter.setPen(pen(colors.text))
            painter.setFont(text.font(text.BODY))
            painter.drawText(box.adjusted(pad, pad, -pad, 0), text.WRAPPED, note.text)


def _paint_ball(painter: QPainter, picture: Picture, zoom: float) -> None:
    ball, scene = picture.marks.ball, picture.scene
    if ball is None or ball.node not in scene.index:
        return
    box = scene.box(ball.node)
    place = QPointF(box.center().x(), box.bottom() + 14)  # as if it came from a child
    if ball.sender is not None and ball.sender != ball.node and ball.sender in scene.index:
        start, end = scene.segment((ball.sender, ball.node))
        length = max(QLineF(start, end).length(), 1)
        place = start + (end - start) * picture.ball_progress * max(1 - _BALL_STOPS_SHORT / length, 0.5)
    radius = max(10, 5 / zoom)
    painter.setPen(pen(picture.colors.surface, radius / 4))
    painter.setBrush(brush(picture.colors.red))
    painter.drawEllipse(place, radius, radius)
