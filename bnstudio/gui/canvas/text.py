"""The canvas's fonts, and text fitted to a width. Sizes are in diagram units, so they scale with the zoom."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication, QPainter, QTextLayout, QTextOption

Style = tuple[int, bool]  # size and boldness
TITLE: Style = (12, True)
BODY: Style = (12, False)
BADGE: Style = (10, True)
OVAL: Style = (17, False)
LONG_OVAL: Style = (14, False)
WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop


@cache
def font(style: Style) -> QFont:
    made = QFont(QGuiApplication.font())
    made.setPixelSize(style[0])
    made.setBold(style[1])
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # widths then scale evenly
    return made


@cache
def _metrics(style: Style) -> QFontMetricsF:
    return QFontMetricsF(font(style))


@lru_cache(8192)
def width_of(text: str, style: Style) -> float:
    return _metrics(style).horizontalAdvance(text)


@lru_cache(8192)
def elided(text: str, style: Style, width: float) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    return _metrics(style).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, width)


@lru_cache(8192)
def wrapped(text: str, style: Style, width: float, most_lines: int) -> tuple[str, ...]:
    text = " ".join(text.split())
    if most_lines == 1 or width_of(text, style) <= width:
        return (elided(text, style, width),)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(text, font(style))
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width)
    layout.endLayout()
    first = text.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le")  # Qt counts UTF-16 units
    rest = text[len(first) :]
    return (first.rstrip(), *(wrapped(rest, style, width, most_lines - 1) if rest else ()))


def legible(text: str, width: float, zoom: float) -> Style:
    """For a title seen from afar: about 10 pixels high on the screen, or down to 7 if it then fits the width."""
    fitting = width / max(width_of(text, BODY), 1) * BODY[0]
    return int(min(max(fitting, 7 / zoom), 10 / zoom)), False


@lru_cache(512)
def paragraph_height(text: str, width: float) -> float:
    return _metrics(BODY).boundingRect(QRectF(0, 0, width, 1e6), WRAPPED, text or " ").height()


def draw_centred(painter: QPainter, centre: QPointF, lines: tuple[str, ...], style: Style) -> None:
    painter.setFont(font(style))
    step = style[0] * 1.2
    baseline = centre.y() - step * (len(lines) - 1) / 2 + style[0] * 0.35
    for number, line in enumerate(lines):
        painter.drawText(QPointF(centre.x() - width_of(line, style) / 2, baseline + number * step), line)
