"""Paints nodes: as boxes with belief bars or as textbook ovals, in less detail the smaller they appear."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from bnstudio.editor.marks import Badge, NodeMark
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.paint_bars import paint_bars, paint_from_afar
from bnstudio.gui.canvas.pens import NO_BRUSH, NO_PEN, blend, brush, pen
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.theme import Colors

FULL_DETAIL_ZOOM = 0.42  # below it, states are neither written out nor clickable
BADGE_HEIGHT = 16
_UNMARKED = NodeMark()
_MARK_WIDTH = 36
_DOTS_ZOOM = 0.025
_FADED = 0.45


def paint_node(painter: QPainter, picture: Picture, name: str, zoom: float, selected: bool) -> None:
    scene, colors = picture.scene, picture.colors
    node, box, mark = scene.net.nodes[name], scene.box(name), picture.marks.nodes.get(name, _UNMARKED)
    if selected:
        painter.setPen(NO_PEN)
        painter.setBrush(brush(blend(colors.canvas, colors.accent, 0.35)))
        _draw_shape(painter, box, scene.ovals, grow=max(5, 3 / zoom))
    double, weight = node.kind == "deterministic", max(round(0.6 / zoom, 1), 1)
    paint_frame(painter, box, colors, mark, _fill(picture, name, mark), scene.ovals, double, weight)
    if mark.faded:
        painter.setOpacity(_FADED)
    painter.setPen(pen(colors.text))
    if zoom < FULL_DETAIL_ZOOM:
        paint_from_afar(painter, picture, name, box, zoom)
    elif scene.ovals:
        _paint_oval_text(painter, picture, name, box, mark)
    else:
        paint_bars(painter, picture, name, box, mark, zoom)
    painter.setOpacity(1)


def paint_frame(
    painter: QPainter,
    box: QRectF,
    colors: Colors,
    mark: NodeMark,
    fill: str,
    oval: bool = False,
    double: bool = False,
    weight: float = 1,
) -> None:
    """`weight` thickens the lines, so that they show from afar."""
    line = getattr(colors, mark.outline) if mark.outline else colors.arc if oval else colors.node_line
    if mark.faded and not mark.outline:
        line = blend(colors.canvas, line, 0.75)
    painter.setPen(pen(line, weight * (2.4 if mark.outline else 1.3 if mark.dashed or oval else 1.0), mark.dashed))
    painter.setBrush(brush(fill))
    _draw_shape(painter, box, oval)
    if double:
        painter.setPen(pen(line, weight, mark.dashed))
        painter.setBrush(NO_BRUSH)
        _draw_shape(painter, box, oval, grow=-2 - 2 * weight)
    for shown, y, tone in ((mark.top_mark, box.top(), colors.violet), (mark.bottom_mark, box.bottom(), colors.amber)):
        if shown:
            width = min(box.width() * 0.5, _MARK_WIDTH)
            painter.setPen(NO_PEN)
            painter.setBrush(brush(tone))
            painter.drawRoundedRect(QRectF(box.center().x() - width / 2, y - 3.5, width, 7), 3.5, 3.5)


def paint_specks(painter: QPainter, picture: Picture, numbers: list[int], zoom: float) -> None:
    """Nodes too small to read, as plain rectangles in one call for each look."""
    scene, colors, selected = picture.scene, picture.colors, set(picture.selection.nodes)
    special = selected.union(picture.marks.nodes, scene.net.evidence, scene.net.diagram.colors)
    plain = colors.node_line, colors.surface
    if zoom < _DOTS_ZOOM:  # thousands may be in view, so those that are plain go in one call, with no loop
        dots = QPen(QColor(colors.node_line), 2)
        dots.setCosmetic(True)
        painter.setPen(dots)
        painter.drawPointsNp(*np.ascontiguousarray(scene.centres[numbers].T))
        numbers = [scene.index[name] for name in scene.index.keys() & special]
    looks: dict[tuple[str, str], list[QRectF]] = defaultdict(list)
    corners, sizes = scene.bounds[numbers, :2].tolist(), scene.sizes[numbers].tolist()
    for number, (x, y), (width, height) in zip(numbers, corners, sizes, strict=True):
        name, look = scene.names[number], plain
        if name in special:
            mark = picture.marks.nodes.get(name, _UNMARKED)
            tone = "accent" if name in selected else mark.outline or (mark.badges[0].tone if mark.badges else None)
            if tone or name in scene.net.evidence:
                look = (getattr(colors, tone) if tone else colors.text,) * 2
            else:
                look = (colors.line, colors.canvas) if mark.faded else (colors.node_line, _fill(picture, name, mark))
        looks[look].append(QRectF(x, y, width, height))
    for (line, fill), boxes in looks.items():
        painter.setPen(pen(line, 0))
        painter.setBrush(brush(fill))
        painter.drawRects(boxes)


def badge_width(badge: Badge) -> float:
    return text.width_of(badge.text, text.BADGE) + 14


def paint_badge(painter: QPainter, badge: Badge, left: float, middle: float, colors: Colors) -> None:
    box = QRectF(left, middle - BADGE_HEIGHT / 2, badge_width(badge), BADGE_HEIGHT)
    painter.setPen(NO_PEN)
    painter.setBrush(brush(getattr(colors, badge.tone)))
    painter.drawRoundedRect(box, BADGE_HEIGHT / 2, BADGE_HEIGHT / 2)
    painter.setPen(pen(colors.on_tone))
    text.draw_centred(painter, box.center(), (badge.text,), text.BADGE)


def place_badges(picture: Picture, name: str, scale: float) -> Iterator[tuple[Badge, float, float]]:
    """Each badge, its left end and its middle line, for a painter that enlarges them `scale` times.

    Badges sit on the node's top and bottom edges, and spread beyond a node too narrow for them.
    """
    box, mark = picture.scene.box(name), picture.marks.nodes[name]
    box = QRectF(box.topLeft() / scale, box.size() / scale)
    lift = 8 - 7 / scale  # a larger badge grows outwards, not over the text
    for edge, middle in (("top", box.top() - lift), ("bottom", box.bottom() + lift)):
        sides = [[b for b in mark.badges if b.corner == f"{edge}-{side}"] for side in ("left", "right")]
        left_width, right_width = (sum(badge_width(badge) + 3 for badge in side) for side in sides)
        marked = mark.top_mark if edge == "top" else mark.bottom_mark
        spread = min(6, (box.width() - left_width - right_width) / 2)
        starts = [box.left() + spread, box.right() - spread - right_width + 3]
        if marked:
            centre, clear = box.center().x(), _MARK_WIDTH / 2 / scale + 3
            starts = [min(starts[0], centre - clear - left_width + 3), max(starts[1], centre + clear)]
        for side, x in zip(sides, starts, strict=True):
            for badge in side:
                yield badge, x, middle
                x += badge_width(badge) + 3


def _draw_shape(painter: QPainter, box: QRectF, oval: bool, grow: float = 0) -> None:
    box = box.adjusted(-grow, -grow, grow, grow)
    if oval:
        painter.drawEllipse(box)
    else:
        radius = min(8 + grow, box.height() / 4)
        painter.drawRoundedRect(box, radius, radius)


def _fill(picture: Picture, name: str, mark: NodeMark) -> str:
    colors, fill = picture.colors, picture.colors.surface
    if mark.shaded or picture.observed_state(name) is not None:
        fill = blend(colors.observed, colors.node_line, 0.3) if picture.scene.ovals else colors.observed
    # Among tints, a node's own colour would be read as one.
    if not picture.marks.tinted and (own := picture.scene.net.diagram.colors.get(name)):
        fill = blend(fill, own, 0.22)  # a wash, so that text stays readable on any colour in either theme
    return blend(fill, colors.amber, round(0.5 * mark.tint, 2)) if mark.tint else fill


def _paint_oval_text(painter: QPainter, picture: Picture, name: str, box: QRectF, mark: NodeMark) -> None:
    width = box.width() - 36
    title = picture.scene.net.nodes[name].title
    state = picture.observed_state(name) or mark.chosen_state
    room = width * (1 if state else 1.6)
    style = text.OVAL if text.width_of(title, text.OVAL) <= room else text.LONG_OVAL
    lines = text.wrapped(title, style, width, 2)
    text.draw_centred(painter, box.center() - QPointF(0, 8 if state else 0), lines, style)
    if state:
        painter.setPen(pen(picture.colors.green if state == mark.chosen_state else picture.colors.text))
        below = box.center() + QPointF(0, 4 + 8 * len(lines))
        text.draw_centred(painter, below, (text.elided(f"= {state}", text.TITLE, max(width - 20, 56)),), text.TITLE)
