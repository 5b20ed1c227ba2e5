"""Paints the inside of a node: its title, and a line with a bar for each state."""

from collections import defaultdict

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bnstudio.editor.marks import NodeMark
from bnstudio.gui.canvas import text
from bnstudio.gui.canvas.pens import NO_BRUSH, NO_PEN, blend, brush, pen
from bnstudio.gui.canvas.picture import Picture, StateLine
from bnstudio.model.diagram import STATE_HEIGHT, TITLE_HEIGHT, TITLE_LINE_HEIGHT, state_label_width

_PADDING = 11
_NUMBER_WIDTH = 50
_BASELINE = 13.2
_BAR_HEIGHT = STATE_HEIGHT - 8
_ROUNDED_ZOOM = 0.65  # below it, round corners cannot be seen, and cost a quarter of the frame


def _bar_ink(picture: Picture, name: str) -> str:
    colors = picture.colors
    return colors.arc if picture.observed_state(name) is not None else colors.stale if picture.stale else colors.accent


def paint_from_afar(painter: QPainter, picture: Picture, name: str, box: QRectF, zoom: float) -> None:
    """A title that can still be read, over bare bars."""
    title, width = picture.scene.net.nodes[name].title, box.width() - 12
    style = text.legible(title, width, zoom)
    middle = box.center().y() if picture.scene.ovals else box.top() + 0.7 * style[0]
    text.draw_centred(painter, QPointF(box.center().x(), middle), (text.elided(title, style, width),), style)
    if not picture.scene.ovals and (shares := picture.probabilities(name)):
        left, top, full = box.left() + _PADDING, box.top() + 1.35 * style[0], box.width() - 2 * _PADDING
        step = max(box.bottom() - 6 - top, 0) / len(shares)
        painter.setPen(NO_PEN)
        painter.setBrush(brush(_bar_ink(picture, name)))
        visible = ((n, full * share) for n, share in enumerate(shares) if full * share * zoom > 0.3)
        painter.drawRects([QRectF(left, top + step * n, length, 0.7 * step) for n, length in visible])


def paint_bars(painter: QPainter, picture: Picture, name: str, box: QRectF, mark: NodeMark, zoom: float) -> None:
    node, lines, colors = picture.scene.net.nodes[name], picture.state_lines(name), picture.colors
    left, width, top = box.left() + _PADDING, box.width() - 2 * _PADDING, picture.state_box(name, 0).top()
    title_lines = round((top - box.top() - TITLE_HEIGHT) / TITLE_LINE_HEIGHT) + 1
    painter.setFont(text.font(text.TITLE))
    for number, title in enumerate(text.wrapped(node.title, text.TITLE, width, title_lines)):
        painter.drawText(QPointF(left, box.top() + 20 + number * TITLE_LINE_HEIGHT), title)

    placed = [(line, top + STATE_HEIGHT * number) for number, line in enumerate(lines)]
    for line, y in placed:
        chosen = line.state is not None and line.state == mark.chosen_state
        if chosen or picture.hovered == (name, line.state):
            painter.setPen(pen(colors.green, 1.4) if chosen else NO_PEN)
            painter.setBrush(brush(blend(colors.surface, colors.green, 0.16) if chosen else colors.selected))
            painter.drawRoundedRect(QRectF(left - 5, y + 0.5, width + 10, STATE_HEIGHT - 1), 4, 4)
    label_width = state_label_width(node)
    _paint_words(painter, picture, name, placed, left, width, label_width)
    _paint_tracks(painter, picture, name, placed, left + label_width + 8, width - label_width - 8 - _NUMBER_WIDTH, zoom)


def _is_impossible(picture: Picture, name: str, line: StateLine) -> bool:
    return line.probability == 0 and not (picture.observed_state(name) or picture.stale or picture.approximate)


def _paint_words(
    painter: QPainter,
    picture: Picture,
    name: str,
    placed: list[tuple[StateLine, float]],
    left: float,
    width: float,
    label_width: float,
) -> None:
    colors, has_finding = picture.colors, picture.observed_state(name) is not None
    words: dict[str, list[tuple[float, float, str]]] = defaultdict(list)  # by colour, since changing pens is slow
    for line, y in placed:
        quiet = line.ruled_out or line.state is None or (has_finding and not line.observed)
        color = colors.muted if quiet or _is_impossible(picture, name, line) else colors.text
        label = text.elided(line.label, text.BODY, width - _NUMBER_WIDTH if line.state is None else label_width + 6)
        words[color].append((left, y, label))
        number_color = colors.stale if picture.stale and not has_finding else color
        words[number_color].append((left + width - text.width_of(line.number, text.BODY), y, line.number))
        if line.ruled_out:
            painter.setPen(pen(color))
            painter.drawLine(QLineF(left, y + 9, left + text.width_of(label, text.BODY), y + 9))
    painter.setFont(text.font(text.BODY))
    for color, each in words.items():
        painter.setPen(pen(color))
        for x, y, word in each:
            painter.drawText(QPointF(x, y + _BASELINE), word)


def _paint_tracks(
    painter: QPainter,
    picture: Picture,
    name: str,
    placed: list[tuple[StateLine, float]],
    left: float,
    width: float,
    zoom: float,
) -> None:
    colors = picture.colors
    tracks: list[QRectF] = []
    hollow: list[QRectF] = []
    bars, ticks = [], []
    for line, y in placed:
        if line.state is None:
            continue
        (hollow if _is_impossible(picture, name, line) else tracks).append(QRectF(left, y + 4, width, _BAR_HEIGHT))
        if line.probability:
            bars.append(QRectF(left, y + 4, max(width * line.probability, 1.5), _BAR_HEIGHT))
        if line.before is not None and not picture.stale:
            ticks.append(QLineF(x := left + width * line.before, y + 2, x, y + STATE_HEIGHT - 2))
    track = blend(colors.observed, colors.node_line, 0.25) if picture.observed_state(name) else colors.track
    for boxes, outline, fill in (
        (hollow, pen(colors.node_line, 0.8, dashed=True), NO_BRUSH),
        (tracks, NO_PEN, brush(track)),
        (bars, NO_PEN, brush(_bar_ink(picture, name))),
    ):
        if not boxes:
            continue
        painter.setPen(outline)
        painter.setBrush(fill)
        if zoom < _ROUNDED_ZOOM:
            painter.drawRects(boxes)
        else:
            for box in boxes:
                painter.drawRoundedRect(box, 3, 3)
    if ticks:
        painter.setPen(pen(colors.text, 1.2))
        painter.drawLines(ticks)
