"""Paints nodes: as boxes with belief bars or as textbook ovals, in less detail the smaller they appear."""

from collections import defaultdict

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bnstudio.editor.marks import Badge, NodeMark
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.pens import NO_BRUSH, NO_PEN, blend, brush, pen
from bnstudio.gui.canvas.picture import Picture, StateLine
from bnstudio.gui.theme import Colors
from bnstudio.model.diagram import STATE_HEIGHT, TITLE_HEIGHT, TITLE_LINE_HEIGHT, state_label_width

FULL_DETAIL_ZOOM = 0.42  # below it, states are neither written out nor clickable
BADGE_HEIGHT = 16
_UNMARKED = NodeMark()
_PADDING = 11
_NUMBER_WIDTH = 50
_MARK_WIDTH = 36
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
        _paint_from_afar(painter, picture, name, box, zoom)
    elif scene.ovals:
        _paint_oval_text(painter, picture, name, box, mark)
    else:
        _paint_bars(painter, picture, name, box, mark)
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


def paint_specks(painter: QPainter, picture: Picture, numbers: list[int]) -> None:
    """Nodes too small to read, as plain rectangles in one call for each look."""
    scene, colors, selected = picture.scene, picture.colors, set(picture.selection.nodes)
    special = selected.union(picture.marks.nodes, scene.net.evidence, scene.net.diagram.colors)
    plain = colors.node_line, colors.surface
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


def paint_badges(painter: QPainter, picture: Picture, name: str, scale: float) -> None:
    """Badges sit on the node's top and bottom edges, and spread beyond a node too narrow for them.

    They are painted `scale` times their size, as the painter already is.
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
                paint_badge(painter, badge, x, middle, picture.colors)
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
    width = box.width() - 40
    title = picture.scene.net.nodes[name].title
    state = picture.observed_state(name) or mark.chosen_state
    if state is None:
        text.draw_centred(painter, box.center(), text.wrapped(title, text.OVAL, width, 2), text.OVAL)
        return
    lines = text.wrapped(title, text.OVAL, width, 2 if box.height() > 64 else 1)
    text.draw_centred(painter, box.center() - QPointF(0, 7), lines, text.OVAL)
    painter.setPen(pen(picture.colors.green if state == mark.chosen_state else picture.colors.text))
    below = box.center() + QPointF(0, 2 + 8 * len(lines))
    text.draw_centred(painter, below, (text.elided(f"= {state}", text.BADGE, max(width - 20, 40)),), text.BADGE)


def _bar_ink(picture: Picture, name: str) -> str:
    colors = picture.colors
    return colors.arc if picture.observed_state(name) is not None else colors.stale if picture.stale else colors.accent


def _paint_from_afar(painter: QPainter, picture: Picture, name: str, box: QRectF, zoom: float) -> None:
    """A title that can still be read, over bare bars."""
    title, width = picture.scene.net.nodes[name].title, box.width() - 12
    style = text.legible(title, width, zoom)
    middle = box.center().y() if picture.scene.ovals else box.top() + 0.7 * style[0]
    text.draw_centred(painter, QPointF(box.center().x(), middle), (text.elided(title, style, width),), style)
    if not picture.scene.ovals:
        area, lines = box.adjusted(_PADDING, 1.35 * style[0], -_PADDING, -6), picture.state_lines(name)
        step = max(area.height(), 0) / len(lines)
        painter.setPen(NO_PEN)
        painter.setBrush(brush(_bar_ink(picture, name)))
        widths = (area.width() * (line.probability or 0) for line in lines)
        painter.drawRects([QRectF(area.left(), area.top() + step * n, w, 0.7 * step) for n, w in enumerate(widths)])


def _paint_bars(painter: QPainter, picture: Picture, name: str, box: QRectF, mark: NodeMark) -> None:
    node, lines = picture.scene.net.nodes[name], picture.state_lines(name)
    left, inner_width, top = box.left() + _PADDING, box.width() - 2 * _PADDING, picture.state_box(name, 0).top()
    title_lines = round((top - box.top() - TITLE_HEIGHT) / TITLE_LINE_HEIGHT) + 1
    painter.setFont(text.font(text.TITLE))
    for number, line in enumerate(text.wrapped(node.title, text.TITLE, inner_width, title_lines)):
        painter.drawText(QPointF(left, box.top() + 20 + number * TITLE_LINE_HEIGHT), line)

    colors, ink, has_finding = picture.colors, _bar_ink(picture, name), picture.observed_state(name) is not None
    label_width = state_label_width(node)
    painter.setFont(text.font(text.BODY))
    for number, state_line in enumerate(lines):
        area = QRectF(left, top + STATE_HEIGHT * number, inner_width, STATE_HEIGHT)
        chosen = state_line.state is not None and state_line.state == mark.chosen_state
        if chosen or picture.hovered == (name, state_line.state):
            painter.setPen(pen(colors.green, 1.4) if chosen else NO_PEN)
            painter.setBrush(brush(blend(colors.surface, colors.green, 0.16) if chosen else colors.selected))
            painter.drawRoundedRect(area.adjusted(-5, 0.5, 5, -0.5), 4, 4)
        _paint_state(painter, picture, state_line, area, label_width, ink, has_finding)


def _paint_state(
    painter: QPainter, picture: Picture, line: StateLine, area: QRectF, label_width: float, ink: str, has_finding: bool
) -> None:
    colors, baseline = picture.colors, area.top() + 13.2
    impossible = line.probability == 0 and not (has_finding or picture.stale or picture.approximate)
    quiet = impossible or line.ruled_out or line.state is None or (has_finding and not line.observed)
    painter.setPen(pen(colors.muted if quiet else colors.text))
    label = text.elided(line.label, text.BODY, area.width() - _NUMBER_WIDTH if line.state is None else label_width + 6)
    painter.drawText(QPointF(area.left(), baseline), label)
    if line.ruled_out:
        painter.drawLine(QLineF(area.left(), baseline - 4, area.left() + text.width_of(label, text.BODY), baseline - 4))
    if picture.stale and not has_finding:
        painter.setPen(pen(colors.stale))
    painter.drawText(QPointF(area.right() - text.width_of(line.number, text.BODY), baseline), line.number)
    if line.state is None:
        return

    track = area.adjusted(label_width + 8, 4, -_NUMBER_WIDTH, -4)
    if impossible:
        painter.setPen(pen(colors.node_line, 0.8, dashed=True))
        painter.setBrush(NO_BRUSH)
    else:
        painter.setPen(NO_PEN)
        painter.setBrush(brush(blend(colors.observed, colors.node_line, 0.25) if has_finding else colors.track))
    painter.drawRoundedRect(track, 3, 3)
    if line.probability:
        painter.setBrush(brush(ink))
        bar = QRectF(track.left(), track.top(), max(track.width() * line.probability, 1.5), track.height())
        painter.drawRoundedRect(bar, 3, 3, Qt.SizeMode.AbsoluteSize)
    if line.before is not None and not picture.stale:
        x = track.left() + track.width() * line.before
        painter.setPen(pen(colors.text, 1.2))
        painter.drawLine(QLineF(x, track.top() - 2, x, track.bottom() + 2))
